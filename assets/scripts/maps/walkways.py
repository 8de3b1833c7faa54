"""Floors above the ground and the ways up to them. Ramps and steps descend along their frame's +x."""

import math
from itertools import product

from . import colours, fittings
from .scene import FINE_M, Scene
from .shapes import Frame, Vec, box, extrusion, plate, spread, walls, wedge

WIDTH_M = 3.4
TREAD_M = 0.6
SLAB_M = 0.4
PARAPET_M = 1.1


def catwalk(scene: Scene, frame: Frame, length: float, height: float, pillars: tuple[float, ...]) -> None:
    underside = frame.move(y=height - SLAB_M)
    scene.solid(underside, (length, SLAB_M, WIDTH_M), colours.SLATE, spacing_m=2)
    for x in spread(length, 2):
        tile = frame.move(x, height + fittings.COAT_M, 1.4).pitch(-90)
        scene.draw(tile, plate(1.9, 2.8), colours.PAVING, FINE_M)
    for wall, _ in walls(underside, length, WIDTH_M)[:2]:
        fittings.hazard(scene, wall.move(y=0.03), length, SLAB_M - 0.06)
    for x in pillars:
        scene.solid(frame.move(x), (0.8, height - SLAB_M, 0.8), colours.RUST, 0.1)
        scene.draw(frame.move(x), box((0.9, 0.7, 0.9), 0.1), colours.CONCRETE)
        scene.draw(underside.move(x, -0.16), box((0.9, 0.16, WIDTH_M - 0.1)), colours.RUST)
    for x in spread(length, 10):
        scene.glow(underside.move(x * 0.7, -0.08), box((2, 0.08, 0.25)), colours.SIGNAL)
        scene.light(frame.move(x * 0.7, 1.5), 5, colours.SIGNAL)


def parapet(scene: Scene, frame: Frame, length: float) -> None:
    scene.block(frame, (length, PARAPET_M, 0.12))
    scene.draw(frame, box((length - 0.02, PARAPET_M - 0.05, 0.08)), colours.BLUE, 3)
    scene.draw(frame.move(y=PARAPET_M - 0.12), box((length + 0.02, 0.12, 0.2), 0.04), colours.OCHRE)
    bays = math.ceil(length / 2)
    for i in range(bays + 1):
        post = frame.move((length - 0.14) * (i / bays - 0.5))
        scene.draw(post, box((0.14, PARAPET_M - 0.12, 0.16)), colours.SLATE)


def platform(scene: Scene, frame: Frame, size: Vec, fronts: tuple[int, ...] = ()) -> None:
    """A raised floor. `fronts` picks the sides that get a door and a window, in the order of `walls`."""
    width, height, depth = size
    scene.block(frame, size)
    scene.draw(frame, box((width - 0.1, height - 0.3, depth - 0.1)), colours.CONCRETE, FINE_M)
    scene.draw(frame.move(y=height - 0.3), box((width, 0.3, depth)), colours.STEEL, FINE_M)
    for wall, length in walls(frame, width - 0.1, depth - 0.1):
        scene.draw(
            wall.move(length / 2 - 0.22, z=-0.22), box((0.56, height - 0.3, 0.56), 0.06), colours.STEEL
        )
        fittings.paint(scene, wall, length, min(0.9, height / 3), colours.BLUE)
    for side in fronts:
        wall, _ = walls(frame, width - 0.1, depth - 0.1)[side]
        fittings.window(scene, wall.move(-0.9, 1.4), 2.4, 0.9)
        fittings.door(scene, wall.move(1.6, z=0.02), 1.1, 2.2, colours.RUST)


def dock(scene: Scene, frame: Frame, size: Vec) -> None:
    scene.solid(frame, size, colours.STEEL, spacing_m=5)
    for x, z in product(spread(size[0], 2.3), spread(size[2], 2.3)):
        tile = frame.move(x, size[1] + fittings.COAT_M, z + 1.08).pitch(-90)
        scene.draw(tile, plate(2.24, 2.16), colours.CONCRETE, 1.2)
    for wall, length in walls(frame, size[0], size[2]):
        fittings.hazard(scene, wall.move(y=0.03), length, size[1] - 0.06)


def ramp(scene: Scene, frame: Frame, height: float, degrees: float) -> None:
    size = (height / math.tan(math.radians(degrees)), height, WIDTH_M)
    scene.slope(frame, size)
    scene.draw(frame, wedge(size), colours.CONCRETE, FINE_M)

    length = math.hypot(size[0], height)
    surface = frame.move(size[0]).yaw(90).pitch(degrees - 90)
    scene.draw(surface.move(z=0.008), plate(WIDTH_M, length), colours.STEEL, FINE_M)
    for side in (-1, 1):
        fittings.paint(scene, surface.move(side * (WIDTH_M / 2 - 0.12), z=0.008), 0.24, length, colours.OCHRE)
        for along in spread(length, 1.5):
            arrow = surface.move(side * 0.7, length / 2 + along - 0.4, 0.02).roll(side * 90)
            scene.draw(arrow, plate(0.26, 0.7, side * 0.55), colours.CREAM)
    _flanks(scene, frame, size[0], height)


def steps(scene: Scene, frame: Frame, height: float, risers: int) -> None:
    for i in range(1, risers):
        top = height - i * height / risers
        step = frame.move((i - 0.5) * TREAD_M)
        scene.solid(step, (TREAD_M, top, WIDTH_M), colours.STEEL, spacing_m=4)
        nosing = step.move(TREAD_M / 2 - 0.05, top - 0.05)
        scene.draw(nosing, box((0.13, 0.06, WIDTH_M + 0.02)), colours.OCHRE)
    _flanks(scene, frame, (risers - 1) * TREAD_M, height - height / risers)


def _flanks(scene: Scene, frame: Frame, run: float, height: float) -> None:
    """Steelwork on both sides of a ramp or a flight of steps."""
    beam = min(0.4, height / 4)
    toe = run * (1 - beam / height)
    for side in (-1, 1):
        flank = frame.move(z=side * WIDTH_M / 2)
        stringer = [(0, height - beam), (toe, 0), (run, 0), (0, height - 0.02)]
        scene.draw(flank, extrusion(stringer, 0.12), colours.RUST)
        scene.draw(flank, wedge((toe, height - beam, 0.03)), colours.BLUE)
        for x in spread(toe, 1.6):
            along = toe / 2 + x
            scene.draw(
                flank.move(along), box((0.2, (height - beam) * (1 - along / toe) + 0.1, 0.1)), colours.SLATE
            )
