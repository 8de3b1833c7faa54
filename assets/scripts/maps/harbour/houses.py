"""The fishermen's quarter's houses, and the tall stores that close the harbour on its three landward sides."""

import random

from .. import colours, fittings
from ..cover import CONTAINER_HEIGHT_M
from ..scene import Scene
from ..shapes import Frame, Vec, at, box, extrusion, plate, scaled, spread, walls
from . import freight, lamps, paints
from .plan import HALF_WIDTH_M, QUAY_Z, SOUTH_Z, Plot

# A house is as tall as the containers that stand in its place in the other half.
STOREY_M = CONTAINER_HEIGHT_M
STORE_M = 15
# A chain of rocket jumps over the roofs reaches the stores' eaves, so their collision goes on up out of reach.
FENCE_M = 34
STORE_WIDTH_M = 16


def house(scene: Scene, plot: Plot, storeys: int) -> None:
    dice = freight.dice_for(plot)
    colour = dice.choice(paints.HOUSES)
    height = storeys * STOREY_M
    scene.solid(plot.frame, plot.size(height), colour, spacing_m=3)
    roof(scene, plot.frame.move(y=height), (plot.length, plot.breadth * 0.42, plot.breadth), colour)
    lit_side = dice.randrange(2)
    for side, (wall, length) in enumerate(walls(plot.frame, plot.length, plot.breadth)):
        scene.draw(wall.move(z=0.02), plate(length, 0.6), scaled(paints.STONE, 0.45), 6)
        for storey in range(1, storeys):
            scene.draw(wall.move(y=storey * STOREY_M, z=0.02), plate(length, 0.2), paints.ROOF, 30)
        for end in (-1, 1):
            fittings.paint(scene, wall.move(end * (length / 2 - 0.13), z=0.02), 0.32, height, paints.ROOF)
        if length < 4:
            continue
        bays = spread(length - 1, 3.2)
        door = dice.choice(bays) if side < 2 else None
        for x in bays:
            for storey in range(storeys):
                if storey == 0 and x == door:
                    _door(scene, wall.move(x), dice.choice((paints.NAVY, paints.MOSS, paints.PLUM)))
                else:
                    # Windows at a body's height stay dark, so that an enemy in front of one shows.
                    is_lit = storey > 0 and dice.random() < 0.55
                    lamps.window(scene, wall.move(x, storey * STOREY_M + 0.95), 1.1, 1.15, is_lit)
        if side == lit_side and door is not None:
            lamps.bracket(scene, wall.move(door, 2.9))
    if plot.length > 8:
        chimney = plot.frame.move(dice.uniform(-0.35, 0.35) * plot.length, height)
        scene.solid(chimney, (1.1, plot.breadth * 0.42 + 1.2, 0.8), scaled(paints.STONE, 0.6), spacing_m=8)


def _door(scene: Scene, wall: Frame, colour: Vec) -> None:
    fittings.paint(scene, wall.move(z=0.03), 1.5, 2.3, paints.STONE)
    fittings.paint(scene, wall.move(z=0.06), 1.15, 2.12, colour)


def roof(scene: Scene, eaves: Frame, size: Vec, gable: Vec, slates: Vec = paints.ROOF) -> None:
    """A pitched roof whose ridge runs along x."""
    length, rise, breadth = size
    across = eaves.yaw(90)
    prism = extrusion([(-breadth / 2, 0), (breadth / 2, 0), (0, rise)], length)
    scene.solids.append(across.place(prism))
    scene.draw(across, [face for face in prism if len(face) == 3], gable)
    for side in (-1, 1):
        edge, drop = side * (breadth / 2 + 0.35), -0.7 * rise / breadth
        pitch = [(0, rise - 0.05), (edge, drop - 0.05), (edge, drop + 0.18), (0, rise + 0.18)]
        scene.draw(across, extrusion(pitch, length + 0.6), slates, 20)


def stores(scene: Scene) -> None:
    dice = random.Random(3)
    depth = SOUTH_Z - QUAY_Z
    middle = (SOUTH_Z + QUAY_Z) / 2
    for front, length in (
        (at(0, SOUTH_Z, 180), 2 * HALF_WIDTH_M),
        (at(-HALF_WIDTH_M, middle, 90), depth),
        (at(HALF_WIDTH_M, middle, 270), depth),
    ):
        scene.block(front.move(z=-0.5), (length, FENCE_M, 1))
        bays = spread(length, STORE_WIDTH_M)
        for i, x in enumerate(bays):
            colour = scaled(paints.HOUSES[i * 2 % len(paints.HOUSES)], 0.7)
            _store(scene, front.move(x), length / len(bays), colour, dice)


def _store(scene: Scene, front: Frame, width: float, colour: Vec, dice: random.Random) -> None:
    height, depth = STORE_M + dice.choice((0, 1.5, 3)), 14
    scene.draw(front, plate(width, 4.4), scaled(paints.STONE, 0.55), 3)
    scene.draw(front.move(y=4.4), plate(width, height - 4.4), colour, 6)
    scene.draw(front.move(y=4.3), box((width, 0.3, 0.3)), paints.STONE, 20)
    scene.draw(front.move(width / 2), box((0.8, height, 0.3)), paints.ROOF, 20)
    body = front.move(z=-depth / 2 - 0.05)
    scene.backdrop += [(face, colour) for face in body.move(y=-3).place(box((width, height + 3, depth)))]
    rise = dice.choice((4, 6))
    gable = extrusion([(-width / 2, 0), (width / 2, 0), (0, rise)], depth)
    scene.backdrop += [(f, colour if len(f) == 3 else paints.ROOF) for f in body.move(y=height).place(gable)]
    for side in (-1, 1):
        verge = [(0, rise - 0.3), (side * width / 2, -0.3), (side * width / 2, 0.3), (0, rise + 0.3)]
        scene.backdrop += [(f, paints.ROOF) for f in front.move(y=height).place(extrusion(verge, 0.8))]
    for y in (6, 9.2, 12.4):
        fittings.paint(scene, front.move(y=y - 0.6), 2, 2.5, paints.ROOF)
        for x in (-5.4, -2.9, 2.9, 5.4):
            _loft_window(scene, front.move(x, y, 0.04), dice.random() < 0.3)
    fittings.paint(scene, front, 4.4, 3.4, colours.INK)
    for side in (-1, 1):
        fittings.paint(scene, front.move(side * 1.04, z=0.03), 1.96, 3.25, scaled(colour, 0.8))
    lamps.bracket(scene, front.move(y=3.7))


def _loft_window(scene: Scene, wall: Frame, is_lit: bool) -> None:
    if is_lit:
        scene.glow(wall, plate(1.1, 1.6), paints.PANE)
    else:
        scene.backdrop += [(face, colours.INK) for face in wall.place(plate(1.1, 1.6))]
