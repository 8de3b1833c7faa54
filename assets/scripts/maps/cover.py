"""Things to hide behind. Each is longest along its frame's x."""

import math
from collections.abc import Sequence
from itertools import product

from . import colours, fittings
from .scene import FINE_M, Scene
from .shapes import Frame, Vec, box, lathe, plate, scaled, spread, walls

LOW_M = 1.1
CONTAINER_HEIGHT_M, CONTAINER_WIDTH_M = 2.6, 2.5


def barrier(scene: Scene, frame: Frame) -> None:
    scene.block(frame, (3.6, LOW_M, 0.7))
    scene.draw(frame, box((3.6, 0.28, 0.76), 0.08), scaled(colours.CONCRETE, 0.8))
    scene.draw(frame, box((3.56, LOW_M, 0.62), 0.1), colours.CONCRETE, FINE_M)
    for wall, _ in walls(frame, 3.6, 0.62)[:2]:
        fittings.hazard(scene, wall.move(y=0.6), 3.1, 0.3)


def crates(scene: Scene, frame: Frame) -> None:
    _crate(scene, frame.move(-0.6), (2, 2.3, 2))
    _crate(scene, frame.move(1), (1.2, LOW_M, 1.2))


def _crate(scene: Scene, frame: Frame, size: Vec) -> None:
    width, height, depth = size
    batten = 0.1 + 0.05 * width
    scene.block(frame, size)
    scene.draw(frame, box((width - 0.12, height - 0.05, depth - 0.12)), scaled(colours.WOOD, 0.6))
    for y in (0, height - batten):
        scene.draw(frame.move(y=y), box((width, batten, depth), 0.03), colours.WOOD)
    rise = height - 2 * batten
    for wall, length in walls(frame.move(y=batten), width, depth):
        scene.draw(wall.move((length - batten) / 2, z=-batten / 2), box((batten, rise, batten)), colours.WOOD)
        lean = length - 3.4 * batten
        scene.draw(wall.move(-lean / 2, z=-0.03), plate(batten * 1.4, rise, lean), colours.WOOD)


def generator(scene: Scene, frame: Frame) -> None:
    scene.solid(frame, (3.6, 2.4, 2), colours.OCHRE, 0.16)
    scene.draw(frame, box((3.68, 0.35, 2.08), 0.08), colours.SLATE)
    scene.draw(frame.move(0.55), box((0.14, 2.43, 2.06), 0.03), colours.SLATE)
    front, back, *ends = (wall for wall, _ in walls(frame, 3.6, 2))
    for wall, side in ((front, 1), (back, -1)):
        fittings.louvre(scene, wall.move(-0.6 * side, 0.7), 1.7, 1.3)
        fittings.paint(scene, wall.move(1.12 * side, 1.1), 0.7, 0.9, colours.INK)
        scene.glow(wall.move(1.12 * side, 1.6, 0.03), plate(0.5, 0.28), colours.SIGNAL)
    for wall in ends:
        fittings.fan(scene, wall.move(y=1.3, z=-0.08), 0.62)


def drums(scene: Scene, frame: Frame) -> None:
    scene.block(frame, (2.4, LOW_M, 0.8))
    scene.draw(frame, box((2.4, 0.12, 0.8)), colours.WOOD)
    for x, colour in ((-0.8, colours.BLUE), (0, colours.GREEN), (0.8, colours.BLUE)):
        drum = frame.move(x)
        scene.draw(drum, lathe([(0.4, 0.12), (0.4, 0.5)], 8), colour)
        scene.draw(drum, lathe([(0.4, 0.5), (0.4, 0.74)], 8), colours.CREAM)
        scene.draw(drum, lathe([(0.4, 0.74), (0.4, LOW_M), (0.35, LOW_M)], 8), colour)
        scene.draw(drum, lathe([(0.35, LOW_M), (0, LOW_M - 0.04)], 8), scaled(colour, 0.6))


def pipe_stack(scene: Scene, frame: Frame) -> None:
    scene.block(frame, (5, LOW_M, 1.65))
    bore = LOW_M / 4
    for z, y in product((-2 * bore, 0, 2 * bore), (bore, 3 * bore)):
        axis = frame.move(-2.5, y, z).roll(-90)
        scene.draw(axis, lathe([(bore - 0.07, 0), (bore, 0), (bore, 5), (bore - 0.07, 5)], 8), colours.SILVER)
        for end in (axis.move(y=5), axis.roll(180)):
            scene.draw(end, lathe([(bore - 0.07, 0), (0, -0.3)], 8), colours.INK)
    for x in (-1.6, 1.6):
        scene.draw(frame.move(x), box((0.24, LOW_M + 0.03, 1.71), 0.06), colours.RUST)


def thin_wall(scene: Scene, frame: Frame, length: float) -> None:
    scene.solid(frame, (length, 2.6, 0.05), colours.SILVER)
    bays = math.ceil(length / 1.6)
    for i in range(bays + 1):
        post = frame.move((length - 0.1) * (i / bays - 0.5))
        scene.draw(post, box((0.12, 2.64, 0.13)), colours.SLATE)
        scene.draw(post, box((0.3, 0.08, 0.7)), colours.SLATE)
    scene.draw(frame.move(y=2.52), box((length, 0.1, 0.1)), colours.SLATE)
    for wall, _ in walls(frame, length, 0.05)[:2]:
        fittings.paint(scene, wall, length, 1.0, colours.BLUE)
        fittings.hazard(scene, wall.move(y=1.0), length, 0.25)


def containers(scene: Scene, frame: Frame, paints: Sequence[Vec], length: float = 6) -> None:
    """A stack of shipping containers, whose colours are given from the bottom up."""
    scene.block(frame, (length, CONTAINER_HEIGHT_M * len(paints), CONTAINER_WIDTH_M))
    for level, colour in enumerate(paints):
        _container(scene, frame.move(y=level * CONTAINER_HEIGHT_M).yaw(180 * level), colour, length)


def _container(scene: Scene, frame: Frame, colour: Vec, length: float) -> None:
    height, width, rail = CONTAINER_HEIGHT_M, CONTAINER_WIDTH_M, 0.2
    dark = scaled(colour, 0.62)
    scene.draw(frame, box((length - 0.2, height - 0.02, width - 0.2)), scaled(colour, 0.85), 3)
    for side, (wall, span) in enumerate(walls(frame, length, width)):
        for y in (0, height - rail):
            scene.draw(wall.move(y=y, z=-0.12), box((span - 0.5, rail, 0.2)), dark)
        scene.draw(wall.move(span / 2 - 0.14, z=-0.14), box((0.28, height, 0.28)), dark)
        sheet = wall.move(y=rail, z=-0.1)
        if side == 2:
            _container_doors(scene, sheet, height - 2 * rail)
        else:
            fittings.corrugate(scene, sheet, (span - 0.6, height - 2 * rail, 0.08), 0.68, colour)
        if side < 2:
            _shipping_mark(scene, wall.move(1.4 - span / 2, 1.45, -0.02), colour)
    for x in spread(length - 0.6, 0.9):
        scene.draw(
            frame.move(x, height - 0.008, width / 2 - 0.3).pitch(-90), plate(0.45, width - 0.6), colour
        )


def _container_doors(scene: Scene, sheet: Frame, height: float) -> None:
    fittings.paint(scene, sheet, 0.06, height, colours.INK)
    for x in (-0.7, -0.25, 0.25, 0.7):
        scene.draw(sheet.move(x), box((0.06, height, 0.12)), colours.SILVER)
    for x in (-0.47, 0.47):
        fittings.paint(scene, sheet.move(x, 0.85, 0.06), 0.55, 0.09, colours.SLATE)


def _shipping_mark(scene: Scene, wall: Frame, colour: Vec) -> None:
    fittings.paint(scene, wall, 1.5, 0.66, colours.SLATE if colour == colours.CREAM else colours.CREAM)
    for x in (-0.48, -0.1, 0.28):
        scene.draw(wall.move(x, 0.12, 0.024), plate(0.24, 0.21, 0.22), colour)
        scene.draw(wall.move(x + 0.22, 0.33, 0.024), plate(0.24, 0.21, -0.22), colour)
