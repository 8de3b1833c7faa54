"""Raised floors, stairs and walls. Stairs descend along their frame's +x, and walls run along it."""

from .. import colours, fittings
from ..cover import LOW_M
from ..scene import Scene
from ..shapes import Frame, Vec, box, extrusion, lathe, mix, plate, scaled, spread, walls
from . import lamps, paints
from .outlines import shell
from .plan import Plot

RISER_M = 0.28
RUN_PER_RISE = 1.7
SLAB_M = 0.4
SCREEN_M = 3.6


def terrace(scene: Scene, plot: Plot, height: float, colour: Vec = paints.STONE) -> None:
    """A raised floor. Its pale edge shows that a player can climb it."""
    scene.block(plot.frame, plot.size(height))
    scene.draw(plot.frame, box(plot.size(height)), scaled(colour, 0.7), 2.5)
    for side, (wall, length) in enumerate(walls(plot.frame, plot.length, plot.breadth)):
        lip = wall.move(y=height - 0.25, z=0.03)
        scene.draw(lip, plate(length + 0.06, 0.27), paints.WHITE, 30)
        edge = plate(length + (0.06 if side < 2 else -0.74), 0.4)
        scene.draw(lip.move(y=0.27).pitch(-90), edge, paints.WHITE, 30)
        for x in spread(length, 3):
            fittings.paint(scene, wall.move(x, 0.3), 2.2, height - 0.85, scaled(paints.COBALT, 0.9))


def stairs(scene: Scene, top: Frame, height: float, width: float = 3.4) -> None:
    """A flight whose collision is a smooth ramp. `top` is on the lower floor, under the highest step."""
    run = height * RUN_PER_RISE
    scene.slope(top, (run, height, width))
    risers = round(height / RISER_M)
    rise, tread = height / risers, run / risers
    for i in range(risers + 1):
        back, front = max(0, (i - 0.5) * tread), (i + 0.5) * tread
        if i < risers:
            edge = top.move(front, height - i * rise).yaw(90)
            scene.draw(edge.pitch(-90), plate(width, front - back), paints.STONE)
            scene.draw(edge.move(y=-rise), plate(width, rise), colours.STEEL)
    for side in (-1, 1):
        cheek = [(0, 0), (run + 0.2, 0), (0, height + 0.15)]
        scene.draw(top.move(z=side * (width / 2 - 0.08)), extrusion(cheek, 0.2), scaled(paints.STONE, 0.7))


def bridge(scene: Scene, plot: Plot) -> None:
    """A walkway at the height of its plot, with a rail on each side."""
    underside = plot.frame.move(y=-SLAB_M)
    scene.solid(underside, plot.size(SLAB_M), colours.STEEL, spacing_m=3.5)
    for side in (-1, 1):
        rail(scene, plot.frame.move(z=side * (plot.breadth / 2 - 0.1)), plot.length)
    for wall, length in walls(underside, plot.length, plot.breadth)[:2]:
        scene.glow(wall.move(y=0.14, z=0.03), plate(length, 0.1), paints.NEON)
    for x in spread(plot.length, 12):
        lamps.pool(scene, plot.frame.move(x, 1.5), 6, 0.7)
        lamps.overhead(scene, underside.move(x), plot.y - SLAB_M)


def rail(scene: Scene, frame: Frame, length: float, colour: Vec = paints.COBALT) -> None:
    """A steel parapet, which is low cover."""
    scene.block(frame, (length, LOW_M, 0.2))
    scene.draw(frame, shell((length, LOW_M - 0.1, 0.14), has_top=False), colour, 6)
    scene.draw(frame.move(y=LOW_M - 0.12), box((length + 0.04, 0.12, 0.26)), paints.WHITE, 40)
    for wall, _ in walls(frame, length, 0.14)[:2]:
        for x in spread(length, 4):
            fittings.paint(scene, wall.move(x), 0.14, LOW_M - 0.12, scaled(colour, 0.5))


def screen(scene: Scene, frame: Frame, length: float) -> None:
    """A wall that is too high to climb. A long one has a lamp on one side and a lifebuoy on the other."""
    wall(scene, frame, length, SCREEN_M)
    if length >= 4.5:
        front, back = (face for face, _ in walls(frame, length, 0.6)[:2])
        lamps.bracket(scene, front.move(y=2.8))
        for i, quad in enumerate(lathe([(0.5, 0), (0.3, 0)], 8)):
            scene.draw(back.move(y=2.3, z=0.05).pitch(90), [quad], paints.POWDER if i % 2 else paints.WHITE)


def wall(scene: Scene, frame: Frame, length: float, height: float, colour: Vec = paints.STONE) -> None:
    """A masonry wall with a coping. One that can be climbed has a pale coping, and any other a dark one."""
    scene.block(frame, (length, height, 0.6))
    scene.draw(frame, shell((length, height - 0.2, 0.56), has_top=False), scaled(colour, 0.75), 3.5)
    coping = paints.WHITE if height < 2.3 else paints.ROOF
    scene.draw(frame.move(y=height - 0.2), box((length + 0.12, 0.2, 0.72)), coping, 40)
    if height > LOW_M:
        for face, _ in walls(frame, length, 0.56)[:2]:
            for x in spread(length, 4):
                panel = plate(length / len(spread(length, 4)) - 0.7, height - 1.1)
                scene.draw(face.move(x, 0.6, 0.02), panel, scaled(mix(colour, paints.COBALT, 0.5), 0.55))
