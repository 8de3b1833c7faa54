"""The hall's walls and bare trusses. The walls stand over 3 m above the highest parapet."""

import math

from .. import colours, fittings
from ..scene import COARSE_M, Scene
from ..shapes import Frame, Vec, at, box, plate, scaled, spread
from . import masonry
from .ground import HALF_M

HEIGHT_M = 7.8
BAY_M = 6
RIDGE_M = 5


def build(scene: Scene) -> None:
    length = 2 * HALF_M
    for yaw, dado in ((0, colours.BLUE), (90, colours.SLATE), (180, colours.GREEN), (270, colours.SLATE)):
        wall = at(0, 0, yaw).move(z=-HALF_M)
        fittings.boundary(scene, wall.move(z=-0.5), length + 2, HEIGHT_M)
        scene.draw(wall.move(y=HEIGHT_M - 0.4, z=-0.45), box((length, 0.4, 1.2), 0.1), colours.CONCRETE, 20)
        scene.draw(wall.move(z=-1).yaw(180), plate(length + 2, HEIGHT_M - 0.2), colours.BRICK, 30)
        scene.draw(wall.move(HALF_M + 0.5, z=-0.5), box((1.3, HEIGHT_M + 0.25, 1.3), 0.1), colours.STEEL)
        for i, x in enumerate(spread(length, BAY_M)):
            bay = wall.move(x)
            _bay(scene, bay, dado)
            if i in (2, 5):
                fittings.fan(scene, bay.move(y=5.5), 1.15)
                fittings.wall_lamp(scene, bay.move(y=3.4))
            else:
                masonry.arched_window(scene, bay.move(y=4.3), 2, 2.6)
    for side in (-1, 1):
        _gate(scene, at(side * HALF_M, -21, -90 * side))
        _truss(scene, at(0, side * 3 * BAY_M, y=HEIGHT_M))


def _bay(scene: Scene, bay: Frame, dado: Vec) -> None:
    foot = masonry.PLINTH_M + 0.15
    scene.draw(bay, plate(BAY_M, masonry.PLINTH_M), dado, 2)
    scene.draw(bay.move(y=masonry.PLINTH_M), plate(BAY_M, 0.15), colours.CONCRETE)
    scene.draw(bay.move(y=foot), plate(BAY_M, HEIGHT_M - foot - 0.2), colours.BRICK, 2.2)
    masonry.bricks(scene, bay.move(y=foot + 0.05), BAY_M - 0.8, HEIGHT_M - foot - 0.5)
    scene.draw(bay.move(BAY_M / 2, z=-0.48), box((0.8, HEIGHT_M + 0.2, 1.2)), scaled(colours.STEEL, 0.7))


def _gate(scene: Scene, wall: Frame) -> None:
    fittings.door(scene, wall.move(z=0.01), 4.2, 3.6, colours.STEEL)
    fittings.hazard(scene, wall.move(y=0.1, z=0.04), 4.2, 0.5)


def _truss(scene: Scene, frame: Frame) -> None:
    scene.solid(frame, (2 * HALF_M + 1, 0.45, 0.5), colours.SLATE, spacing_m=COARSE_M)
    for half in (frame, frame.yaw(180)):
        _strut(scene, half.move(y=0.2), (HALF_M, 0), (0, RIDGE_M), 0.42)
        for x, top in ((0, 6), (12, 6)):
            _strut(scene, half.move(y=0.2), (x, 0), (top, RIDGE_M * (1 - top / HALF_M)), 0.24)


def _strut(
    scene: Scene, frame: Frame, foot: tuple[float, float], head: tuple[float, float], gauge: float
) -> None:
    lean = math.degrees(math.atan2(foot[0] - head[0], head[1] - foot[1]))
    scene.solid(
        frame.move(*foot).roll(lean), (gauge, math.dist(foot, head), gauge), colours.SLATE, spacing_m=30
    )
