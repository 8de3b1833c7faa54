"""The wall round the yard. No mantle reaches its top, and whoever rocket-jumps over it falls to their death."""

from .. import colours, fittings
from ..scene import Scene
from ..shapes import Frame, at, box, lathe, plate, scaled, spread
from .ground import HALF_M

HEIGHT_M = 6
BAYS = 13
BAY_M = 2 * HALF_M / BAYS


def build(scene: Scene) -> None:
    length = 2 * HALF_M
    for yaw, colour in ((0, colours.BLUE), (90, colours.GREEN), (180, colours.RUST), (270, colours.OCHRE)):
        wall = at(0, 0, yaw).move(z=-HALF_M)
        fittings.boundary(scene, wall.move(z=-0.5), length + 2, HEIGHT_M)
        scene.draw(wall.move(y=HEIGHT_M - 0.4, z=-0.45), box((length, 0.4, 1.2), 0.1), colours.SLATE, 20)
        scene.draw(wall.move(z=-1).yaw(180), plate(length + 2, HEIGHT_M - 0.2), colours.PAVING, 30)
        for i, x in enumerate(spread(length, BAY_M)):
            bay = wall.move(x)
            scene.draw(bay, plate(BAY_M, 1.5), scaled(colour, 0.7), 4)
            scene.draw(bay.move(y=1.5), plate(BAY_M, 0.2), colours.CREAM)
            scene.draw(bay.move(y=1.7), plate(BAY_M, 4), scaled(colours.CONCRETE, 0.8 + 0.08 * (i % 2)), 4)
            scene.draw(bay.move(BAY_M / 2, z=-0.45), box((0.9, HEIGHT_M + 0.2, 1.2)), colours.STEEL)
            if i == BAYS // 2:
                _gate(scene, bay)
                continue
            _pipes(scene, bay)
            if i % 3 == 1:
                fittings.wall_lamp(scene, bay.move(y=3.5))
            elif i % 3 == 0:
                fittings.louvre(scene, bay.move(y=2.5), 2.6, 1.1)


def _gate(scene: Scene, bay: Frame) -> None:
    fittings.door(scene, bay, 6.2, 4.4, colours.STEEL)
    fittings.hazard(scene, bay.move(y=0.1, z=0.03), 6.2, 0.5)
    fittings.wall_lamp(scene, bay.move(y=4.9))


def _pipes(scene: Scene, bay: Frame) -> None:
    # Half sunk into the wall, so that they need no collision of their own.
    for y, radius, colour in ((4.9, 0.2, colours.RUST), (4.4, 0.12, colours.SILVER)):
        scene.draw(bay.move(-BAY_M / 2, y).roll(-90), lathe([(radius, 0), (radius, BAY_M)], 6), colour, 8)
