"""The crag under the citadel, its pines, and the peaks round it. None of it collides."""

import math
import random
from itertools import pairwise

from ..scene import Scene
from ..shapes import Face, Frame, Vec, at, lathe, middle, mix, normal
from . import paints, props

VALLEY_M = -30
# The distance, the number, and the least and greatest height of each ring of peaks.
RANGES = ((118, 12, 52, 80), (175, 13, 98, 140))
SIDES = 9
PINES = 34


def build(scene: Scene) -> None:
    dice = random.Random(4)
    _draw(scene, at(0, 0, y=VALLEY_M), lathe([(400, 0), (0, 0)], 12), paints.SNOW)
    _crag(scene, dice)
    for distance, count, lowest, highest in RANGES:
        for i in range(count):
            bearing = math.tau * (i + dice.uniform(-0.25, 0.25)) / count
            foot = at(1.15 * distance * math.cos(bearing), distance * math.sin(bearing), y=VALLEY_M)
            _peak(scene, foot.yaw(dice.uniform(0, 360)), dice.uniform(lowest, highest), dice)


def _draw(scene: Scene, frame: Frame, faces: list[Face], colour: Vec) -> None:
    scene.backdrop += [(face, colour) for face in frame.place(faces)]


def _skin(rings: list[list[Vec]]) -> list[Face]:
    """Triangles between rings of as many points, which run anticlockwise from above and from the bottom up."""
    faces: list[Face] = []
    for low, high in pairwise(rings):
        for i in range(len(low)):
            faces += [[low[i - 1], low[i], high[i]], [low[i - 1], high[i], high[i - 1]]]
    return [face for face in faces if len(set(face)) == 3]


def _peak(scene: Scene, foot: Frame, height: float, dice: random.Random) -> None:
    ridges = [dice.uniform(0.72, 1.2) for _ in range(SIDES)]

    def ring(reach: float, rise: float) -> list[Vec]:
        points: list[Vec] = []
        for i, ridge in enumerate(ridges):
            angle = math.tau * (i + dice.uniform(-0.3, 0.3)) / SIDES
            radius = height * reach * ridge
            points.append(
                (radius * math.sin(angle), height * rise * dice.uniform(0.86, 1.14), radius * math.cos(angle))
            )
        return points

    summit: Vec = (0, height, 0)
    rings = [ring(0.85, 0), ring(0.55, 0.3), ring(0.36, 0.54), ring(0.17, 0.76), [summit] * SIDES]
    for face in _skin(rings):
        is_snowy = middle(face)[1] / height + normal(face)[1] * 0.9 + dice.uniform(-0.1, 0.1) > 1.2
        rock = mix(paints.ROCK, paints.ICE, dice.uniform(0, 0.12))
        _draw(scene, foot, [face], paints.SNOW if is_snowy else rock)


def _crag(scene: Scene, dice: random.Random) -> None:
    """A snowy shelf round the walls, whose sides fall to the valley."""
    count = 40

    def shelf(angle: float, margin: float, y: float) -> Vec:
        sin, cos = math.sin(angle), math.cos(angle)
        reach = 1 / max(abs(sin) / (58 + margin), abs(cos) / (26 + margin))
        return (reach * sin, y, reach * cos)

    angles = [math.tau * i / count for i in range(count)]
    rings = [
        [shelf(angle, margin + dice.uniform(0, 4), y) for angle in angles]
        for margin, y in ((24, VALLEY_M), (14, -6), (9, -1.2))
    ]
    for face in _skin([*rings, [(0, -1.2, 0)] * count]):
        _draw(scene, Frame(), [face], paints.SNOW if normal(face)[1] > 0.6 else paints.ROCK)
    for i in range(PINES):
        x, y, z = shelf(math.tau * (i + dice.uniform(-0.4, 0.4)) / PINES, dice.uniform(4, 9), -1.2)
        foot = at(x, z, dice.uniform(0, 60), y)
        for faces, colour in props.pine_shapes(dice.uniform(9, 15)):
            _draw(scene, foot, faces, colour)
