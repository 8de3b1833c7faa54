"""What makes the place a harbour and changes nothing in play: moorings, boats and strings of lights."""

import math
from itertools import pairwise

from .. import colours
from ..cover import LOW_M
from ..scene import Scene
from ..shapes import Face, Frame, Vec, at, box, extrusion, lathe, mix, plate, spread, walls
from . import lamps, paints
from .layout import BASE_Z, FLAG_X
from .plan import EAST, HALVES, QUAY_Z, SEA_Y, UPPER_M, Half, Point

# Strings of lights hang across the fishermen's alleys, between these places on the eaves.
FESTOONS: tuple[tuple[Point, Point], ...] = (
    ((35, -4), (35, 1)),
    ((42, 6), (42, 11)),
    ((44, 4), (49, 4)),
    ((27, 12), (32, 12)),
    ((41, -19), (46, -19)),
    ((39, -31), (39, -26)),
    ((56, -26), (56, -21)),
    ((29, -14), (29, -9)),
    ((63, 15), (63, 19)),
    ((65, -12), (65, -7)),
    ((81, -28), (81, -22)),
    ((93, -30), (93, -24)),
)


def build(scene: Scene) -> None:
    for start, end in FESTOONS:
        _festoon(scene, *EAST.span(start, end, 4.9))
    for half in HALVES:
        _moorings(scene, half)
        for radius, width in ((4.4, 0.3), (3.6, 0.12)):
            ring = lathe([(radius, 0), (radius - width, 0)], 24)
            scene.draw(half.at(FLAG_X, BASE_Z, y=0.02), ring, paints.WHITE)
    for x, z, heading, colour in (
        (67.5, -76, 95, paints.MOSS),
        (-65, -68, 85, paints.PLUM),
        (-84, -92, 10, paints.COBALT),
        (40, -104, 160, paints.POWDER),
    ):
        _trawler(scene, at(x, z, heading, SEA_Y), colour)


def _festoon(scene: Scene, middle: Frame, length: float) -> None:
    bulbs = spread(length, 0.9)
    wire = [(x, -0.5 * (1 - (2 * x / length) ** 2)) for x in (-length / 2, *bulbs, length / 2)]
    for (x0, y0), (x1, y1) in pairwise(wire):
        strip: Face = [(x0, y0, 0), (x1, y1, 0), (x1, y1 + 0.04, 0), (x0, y0 + 0.04, 0)]
        _draw(scene, middle, [strip, strip[::-1]], colours.INK)
    for x, y in wire[1:-1]:
        scene.glow(middle.move(x, y), lathe([(0, -0.26), (0.07, 0)], 3), paints.FLOODLIGHT)
    lamps.pool(scene, middle.move(y=-3), 6.5, 0.7)


def _moorings(scene: Scene, half: Half) -> None:
    for x in (50, 60, 68):
        bollard = half.at(x, QUAY_Z + 0.3, y=LOW_M)
        _draw(scene, bollard, lathe([(0.16, 0), (0.16, 0.3), (0.26, 0.38), (0, 0.46)], 6), colours.SLATE)
    foot, head = half.at(60, QUAY_Z + 0.3, y=LOW_M + 0.2).origin, half.at(53, -59, y=UPPER_M).origin
    heading = math.degrees(math.atan2(foot[2] - head[2], head[0] - foot[0]))
    length = math.dist(foot, head)
    lean = math.degrees(math.acos((head[1] - foot[1]) / length))
    _draw(scene, Frame(foot).yaw(heading).roll(-lean), box((0.1, length, 0.1)), paints.TIMBER)


def _trawler(scene: Scene, frame: Frame, colour: Vec) -> None:
    outline = [(-6, -1.7), (2.5, -2), (6.5, 0), (2.5, 2), (-6, 1.7)]
    _draw(scene, frame.move(y=0.8).pitch(90), extrusion(outline, 1.6), colour)
    _draw(scene, frame.move(y=1.7).pitch(90), extrusion(outline, 0.2), mix(paints.WHITE, colour, 0.3))
    cabin = frame.move(-2.5, 1.8)
    _draw(scene, cabin, box((3, 2.3, 2.3), 0.15), paints.WHITE)
    for wall, length in walls(cabin, 3, 2.3):
        scene.glow(wall.move(y=1.2, z=0.03), plate(length - 0.8, 0.7), paints.PANE)
    _draw(scene, frame.move(1.5, 1.8), box((0.2, 6.5, 0.2)), paints.WHITE)
    _draw(scene, frame.move(1.5, 3).roll(-50), box((0.14, 5, 0.14)), paints.WHITE)
    scene.glow(frame.move(1.5, 8.3), box((0.35, 0.35, 0.35)), paints.FLOODLIGHT)


def _draw(scene: Scene, frame: Frame, faces: list[Face], colour: Vec) -> None:
    scene.backdrop += [(face, colour) for face in frame.place(faces)]
