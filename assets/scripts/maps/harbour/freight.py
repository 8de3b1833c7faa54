"""Containers, wagons and cargo. They have few faces, as the harbour holds hundreds of them."""

import random
from itertools import product

from .. import colours, fittings
from ..cover import CONTAINER_HEIGHT_M, CONTAINER_WIDTH_M, LOW_M
from ..scene import Scene
from ..shapes import Frame, Vec, box, extrusion, plate, scaled, spread, walls
from . import lamps, paints
from .outlines import disc, shell
from .plan import Plot

WAGON_M = 12


def dice_for(plot: Plot) -> random.Random:
    """Dice that depend only on the plot, so that moving one thing repaints no other."""
    return random.Random(f"{plot.west} {plot.north} {plot.y}")


def stack(scene: Scene, plot: Plot, tiers: int) -> None:
    """Containers that fill a plot. Their collision is one box, which hides more than several would."""
    scene.block(plot.frame, plot.size(tiers * CONTAINER_HEIGHT_M))
    dice = dice_for(plot)
    rows = spread(plot.breadth, CONTAINER_WIDTH_M)
    width = plot.breadth / len(rows)
    for z in rows:
        for tier, colour in enumerate(dice.sample(paints.CONTAINERS, tiers)):
            frame = plot.frame.move(y=tier * CONTAINER_HEIGHT_M, z=z)
            scene.draw(frame, box((plot.length, CONTAINER_HEIGHT_M, width)), scaled(colour, 0.55), 4.5)
            front, back, *ends = (wall for wall, _ in walls(frame, plot.length, width))
            for side, is_outside in ((front, z == rows[-1]), (back, z == rows[0])):
                if is_outside:
                    _container_side(scene, side, plot.length, colour, dice.random() < 0.45)
            for end in ends:
                _container_doors(scene, end, width, colour)
    if tiers > 1 and plot.length > 8:
        side, _ = walls(plot.frame, plot.length, plot.breadth)[dice.randrange(2)]
        lamps.bracket(scene, side.move(dice.uniform(-3, 3), 3.2))


def _container_side(scene: Scene, wall: Frame, length: float, colour: Vec, is_marked: bool) -> None:
    for x in spread(length - 0.4, 1.1):
        fittings.paint(scene, wall.move(x, 0.22, 0.02), 0.8, CONTAINER_HEIGHT_M - 0.44, colour)
    if is_marked:
        badge = wall.move(1.7 - length / 2, 1.2, 0.05)
        fittings.paint(scene, badge, 2.1, 0.85, paints.WHITE)
        for x in (-0.7, -0.2, 0.3):
            scene.draw(badge.move(x, 0.15, 0.04), plate(0.28, 0.55, 0.4), scaled(colour, 0.5))


def _container_doors(scene: Scene, wall: Frame, width: float, colour: Vec) -> None:
    height = CONTAINER_HEIGHT_M - 0.4
    for side in (-1, 1):
        leaf = wall.move(side * (width / 4 - 0.06), 0.2, 0.02)
        fittings.paint(scene, leaf, width / 2 - 0.22, height, colour)


def crate(scene: Scene, frame: Frame, size: Vec = (2.4, LOW_M, 1.2), colour: Vec = paints.TIMBER) -> None:
    """A packing case, which is low cover at its default size."""
    width, height, depth = size
    scene.block(frame, size)
    scene.draw(frame, shell(size), colour, 3)
    for wall, length in walls(frame, width, depth):
        bays = spread(length - 0.16, 1.2 * height)
        panel = (length - 0.16) / len(bays) - 0.16
        fittings.paint(scene, wall.move(y=0.16), length - 0.32, height - 0.32, scaled(colour, 0.55))
        for x in bays:
            brace = wall.move(x - (panel - 0.2) / 2, 0.16, 0.03)
            scene.draw(brace, plate(0.2, height - 0.32, panel - 0.2), colour)


def barrier(scene: Scene, frame: Frame) -> None:
    scene.block(frame, (3.6, LOW_M, 0.7))
    section = [(-0.4, 0), (0.4, 0), (0.3, LOW_M - 0.1), (0.2, LOW_M), (-0.2, LOW_M), (-0.3, LOW_M - 0.1)]
    scene.draw(frame.yaw(90), extrusion(section, 3.6), paints.STONE)
    for wall, _ in walls(frame, 3.6, 0.7)[:2]:
        for x in spread(3, 0.75):
            scene.draw(wall.move(x - 0.15, 0.55, 0.02).pitch(-5.7), plate(0.36, 0.34, 0.3), paints.NAVY)


def rack(scene: Scene, plot: Plot) -> None:
    """Shelving that is packed too full to see through."""
    shelf, shelves = 1.5, 3
    scene.solid(plot.frame, plot.size(shelf * shelves), colours.SLATE, spacing_m=4)
    dice = dice_for(plot)
    for wall, length in walls(plot.frame, plot.length, plot.breadth):
        bays = spread(length, 2)
        for level in range(shelves):
            fittings.paint(scene, wall.move(y=level * shelf, z=0.05), length, 0.18, paints.COBALT)
            for x in bays:
                colour = scaled(
                    dice.choice((paints.TIMBER, paints.TIMBER, paints.STONE)), dice.uniform(0.6, 1)
                )
                size = (length / len(bays) - dice.uniform(0.3, 0.6), dice.uniform(0.8, 1.2))
                fittings.paint(scene, wall.move(x, level * shelf + 0.18, 0.02), *size, colour)


def box_wagon(scene: Scene, frame: Frame, colour: Vec) -> None:
    scene.block(frame, (WAGON_M, 4.1, 3))
    _chassis(scene, frame)
    section = [(-1.5, LOW_M), (1.5, LOW_M), (1.5, 3.7), (0.8, 4.1), (-0.8, 4.1), (-1.5, 3.7)]
    scene.draw(frame.yaw(90), extrusion(section, WAGON_M), scaled(colour, 0.6), 4)
    for wall, length in walls(frame.move(y=LOW_M), WAGON_M, 3):
        for x in spread(length, 1.5):
            fittings.paint(scene, wall.move(x, 0.15), 1.3, 2.3, colour)
        if length == WAGON_M:
            scene.draw(wall, box((2.9, 2.5, 0.16)), colours.STEEL)
            fittings.paint(scene, wall.move(y=1.3, z=0.08), 1.6, 0.6, paints.WHITE)


def flat_wagon(scene: Scene, frame: Frame) -> None:
    scene.block(frame, (WAGON_M, LOW_M, 3))
    _chassis(scene, frame)


def _chassis(scene: Scene, frame: Frame) -> None:
    scene.draw(frame, box((WAGON_M - 0.3, 0.8, 2.8)), colours.INK)
    scene.draw(frame.move(y=0.8), box((WAGON_M, LOW_M - 0.8, 3.04)), paints.TIMBER, 4)
    for (wall, _), x in product(walls(frame, WAGON_M, 2.9)[:2], (-4.8, -3.6, 3.6, 4.8)):
        scene.draw(wall.move(x, 0.42), [disc(0.42, 8)], colours.STEEL)
