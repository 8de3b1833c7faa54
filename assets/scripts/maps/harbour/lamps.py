"""Lamps, with the pools of light that they throw, and windows."""

from .. import colours, fittings
from ..scene import Pool, Scene
from ..shapes import Frame, box, extrusion, lathe, plate, scaled
from . import paints


def pool(scene: Scene, frame: Frame, reach_m: float, strength: float = 1) -> None:
    scene.pools.append(Pool(frame.origin, reach_m, scaled(paints.LAMPLIGHT, strength)))


def post(scene: Scene, frame: Frame) -> None:
    height = 4.6
    scene.block(frame, (0.24, height, 0.24))
    scene.draw(frame, lathe([(0.2, 0), (0.09, 1.1), (0.07, height)], 4), colours.STEEL)
    head = frame.move(y=height)
    scene.glow(head, lathe([(0, 0), (0.16, 0), (0.28, 0.55)], 4), paints.FLOODLIGHT)
    scene.draw(head, lathe([(0.38, 0.55), (0, 0.9)], 4), colours.INK)
    pool(scene, frame.move(y=1.8), 11)


def bracket(scene: Scene, wall: Frame) -> None:
    """A lamp on a wall, about 3 m above the floor."""
    fittings.paint(scene, wall.move(y=-0.08, z=0.05), 0.76, 0.42, colours.INK)
    shade = extrusion([(0, 0), (0.3, 0.26), (0, 0.26)], 0.56)
    scene.glow(wall.yaw(-90), [face for face in shade if any(x for x, _, _ in face)], paints.FLOODLIGHT)
    pool(scene, wall.move(y=-1.3, z=2.2), 7.5)


def overhead(scene: Scene, ceiling: Frame, drop_m: float) -> None:
    """A lamp under a roof, which lights the floor `drop_m` below it."""
    scene.glow(ceiling.move(y=-0.14), box((2, 0.14, 0.5)), paints.FLOODLIGHT)
    pool(scene, ceiling.move(y=2 - drop_m), 10)


def window(scene: Scene, wall: Frame, width: float, height: float, is_lit: bool) -> None:
    fittings.paint(scene, wall.move(y=-0.1, z=0.02), width + 0.2, height + 0.2, paints.ROOF)
    if not is_lit:
        scene.backdrop += [(face, paints.NAVY) for face in wall.move(z=0.06).place(plate(width, height))]
        return
    for side in (-1, 1):
        scene.glow(wall.move(side * (width / 4 + 0.02), z=0.06), plate(width / 2 - 0.04, height), paints.PANE)
