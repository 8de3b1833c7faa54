"""Foundry equipment that serves as cover. Each piece is longest along its frame's x."""

from itertools import product

from .. import colours, fittings, paving
from ..cover import LOW_M
from ..scene import Scene
from ..shapes import Frame, box, extrusion, lathe, mix, plate, scaled, spread, walls
from . import masonry


def ladle_car(scene: Scene, frame: Frame) -> None:
    width, depth, radius, height = 4.2, 2.8, 1.4, 1.9
    scene.block(frame, (width, LOW_M, depth))
    scene.draw(frame, box((width - 0.2, 0.7, depth - 0.2)), colours.INK)
    scene.draw(frame.move(y=0.65), box((width, LOW_M - 0.65, depth), 0.06), colours.OCHRE, 2)
    for wall, length in walls(frame, width, depth):
        fittings.hazard(scene, wall.move(y=0.7), length - 0.2, 0.3)
    for (wall, _), x in product(walls(frame, width, depth)[:2], (-1.4, -0.6, 0.6, 1.4)):
        wheel = wall.move(x, 0.32, -0.1).pitch(90)
        scene.draw(wheel, lathe([(0.32, 0), (0.32, 0.1), (0, 0.12)], 8), colours.STEEL)
    pot = frame.move(y=LOW_M)
    scene.column(pot, radius, height, 8)
    belly = [(radius - 0.25, 0), (radius - 0.05, 0.4), (radius, height), (radius - 0.15, height)]
    scene.draw(pot, lathe(belly, 8), colours.CONCRETE, 2)
    scene.draw(
        pot,
        lathe([(radius - 0.05, 0.7), (radius + 0.07, 0.8), (radius + 0.07, 1.1), (radius - 0.05, 1.2)], 8),
        colours.SLATE,
    )
    lip = [(radius - 0.03, -0.3), (radius + 0.06, -0.22), (radius + 0.06, -0.1)]
    brim = pot.move(y=height)
    scene.draw(brim, lathe(lip, 8), colours.INK)
    scene.glow(brim, lathe([(radius + 0.06, -0.1), (radius, 0.02), (0.8, 0.1)], 8), colours.EMBER)
    scene.glow(brim, lathe([(0.8, 0.1), (0, 0.16)], 8), colours.MELT)
    for wall, _ in walls(brim, 2 * radius, 2 * radius)[:2]:
        for x, drip in ((-0.25, 0.4), (0, 0.68), (0.22, 0.28)):
            scene.glow(wall.move(x, -0.08, 0.07).roll(180), masonry.arch(0.2, drip), colours.EMBER)
    for side in (-1, 1):
        scene.draw(
            pot.move(side * radius).yaw(90),
            extrusion([(-0.7, 0), (0.7, 0), (0.2, 1.3), (-0.2, 1.3)], 0.26),
            colours.OCHRE,
        )


def moulds(scene: Scene, frame: Frame) -> None:
    width, depth = 4, 1.8
    scene.solid(frame, (width, LOW_M, depth), colours.STEEL, 0.1)
    for x in spread(width - 0.4, 0.72):
        scene.glow(paving.flat(frame.move(x, LOW_M + fittings.COAT_M, 0.6)), plate(0.42, 1.2), colours.EMBER)
    for wall, _ in walls(frame, width, depth)[2:]:
        fittings.hazard(scene, wall.move(y=0.55), depth - 0.3, 0.3)
    for x in spread(width + 0.3, 0.72):
        scene.draw(frame.move(x), box((0.14, LOW_M + 0.04, depth + 0.1)), colours.SLATE)


def ingots(scene: Scene, frame: Frame, layers: int) -> None:
    """A stack of ingots, laid crosswise. Three layers are as high as any other low cover."""
    side, rise = 2.1, LOW_M / 3
    scene.block(frame, (side, layers * rise, side))
    bar = extrusion([(-0.32, 0), (0.32, 0), (0.22, rise - 0.04), (-0.22, rise - 0.04)], side)
    scene.draw(frame, box((side - 0.26, layers * rise - 0.08, side - 0.26)), colours.INK)
    for layer, (i, x) in product(range(layers), enumerate(spread(side, 0.7))):
        tone = scaled(mix(colours.RUST, colours.WOOD, 0.5 * (layer % 2) + 0.3), 0.8 + 0.2 * ((i + layer) % 3))
        scene.draw(frame.yaw(90 * layer).move(x, layer * rise), bar, tone)


def silo(scene: Scene, frame: Frame, number: int) -> None:
    side, foot, height = 4.6, 3.0, 9.5
    scene.solid(frame, (side, height, side), scaled(colours.GREEN, 0.85), spacing_m=3)
    scene.draw(frame, box((side + 0.1, foot, side + 0.1), 0.05), colours.CONCRETE, 2)
    scene.draw(frame.move(y=height - 0.4), box((side + 0.3, 0.42, side + 0.3), 0.1), colours.CREAM)
    scene.draw(frame.move(y=height), lathe([(side / 2 - 0.1, 0), (0.8, 0.5)], 4), colours.STEEL)
    scene.draw(frame.move(y=height), box((1.6, 0.6, 1.6), 0.08), colours.SLATE)
    fittings.beacon(scene, frame.move(y=height + 0.6))
    for wall, _ in walls(frame, side, side):
        fittings.wall_lamp(scene, wall.move(y=foot + 0.2, z=0.05))
        scene.draw(wall.move(side / 2 - 0.15, z=-0.15), box((0.5, height - 0.4, 0.5)), colours.SLATE)
        fittings.corrugate(
            scene, wall.move(y=foot), (side - 0.8, height - foot - 0.4, 0.07), 0.75, colours.GREEN
        )
        fittings.paint(scene, wall.move(y=5.6, z=0.08), 2, 2.4, colours.CREAM)
        fittings.digit(scene, wall.move(y=5.9, z=0.1), number, 1.8, colours.SLATE)
        fittings.louvre(scene, wall.move(y=0.7, z=0.05), 2.2, 1.3)
        fittings.hazard(scene, wall.move(y=foot - 0.5, z=0.05), side - 0.7, 0.35)
