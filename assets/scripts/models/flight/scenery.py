"""Clouds, and the land beneath them."""

from dataclasses import replace
from math import cos, sin, tau
from random import Random

from mathutils import Vector

from models.kit.model import Model
from models.kit.shape import Shape, join
from models.kit.solids import ball, box, lathe, loft, plate, spike
from palette import Colour

COAST_POINTS = 40


def cloud() -> Model:
    # As (radius, x, y, z).
    puffs = (
        (2.4, -0.4, 0.4, 0),
        (1.9, 1.9, -0.1, 0.4),
        (1.6, -2.6, -0.3, -0.3),
        (1.2, 3.8, -0.6, 0),
        (1.0, -4.1, -0.7, 0.2),
        (1.5, -1.1, -0.5, 1.8),
        (1.6, 0.9, -0.4, -1.7),
    )
    heap = join(ball(r, Colour.WHITE).turned(pitch=40 * x, yaw=70 * z).at(x, y, z) for r, x, y, z in puffs)
    flat_bottomed = heap.each(lambda face: replace(face, points=tuple(map(_squash_underside, face.points))))
    return Model({"cloud": flat_bottomed}, contact_m=0.2)


def island() -> Model:
    """An island, with sea level at y = 0."""
    random = Random(7)
    land = (
        _terrace(30, 29.5, 0, 0.3, Colour.ICE)
        + _terrace(26.5, 24, 0.3, 1.2, Colour.SAND)
        + _terrace(23, 21.5, 1.2, 2.6, Colour.GRASS)
    )
    peaks = _peak(8.5, 13).at(x=-7, z=-5) + _peak(6, 8.5).turned(yaw=25).at(x=0.5, z=-9)
    forest = _wood(random, x=-10, z=7) + _wood(random, x=9, z=-7) + _wood(random, x=-15, z=0)
    return Model({"island": land + (peaks + forest + _farm().at(x=6, z=6)).at(y=2.6)}, contact_m=0.3)


def _squash_underside(point: Vector) -> Vector:
    return Vector((point.x, max(point.y, -1 + (point.y + 1) * 0.3), point.z))


def _terrace(foot: float, brow: float, bottom: float, top: float, colour: Colour) -> Shape:
    angles = [tau * index / COAST_POINTS for index in range(COAST_POINTS)]
    coast = [Vector((cos(a), 0, sin(a))) * (0.95 + 0.12 * sin(3 * a + 1) + 0.07 * sin(7 * a)) for a in angles]
    rings = [
        [point * size + Vector((0, y, 0)) for point in coast] for size, y in ((foot, bottom), (brow, top))
    ]
    return loft(rings, colour)


def _peak(radius: float, height: float) -> Shape:
    snow_radius, snow_line = radius * 0.3, height * 0.68
    rock = lathe([(radius, 0), (radius * 0.62, height * 0.28), (snow_radius, snow_line)], Colour.CONCRETE, 7)
    return rock + spike(snow_radius, height - snow_line, Colour.WHITE, 7).at(y=snow_line)


def _wood(random: Random, x: float, z: float) -> Shape:
    return join(
        spike(1.4, 3.8, Colour.PINE, 5)
        .scaled(random.uniform(0.7, 1.2))
        .at(x=x + random.uniform(-3.5, 3.5), z=z + random.uniform(-3.5, 3.5))
        for _ in range(11)
    )


def _farm() -> Shape:
    crops = {(0, 0): Colour.WOOD, (1, 0): Colour.SAND, (0, 1): Colour.GOLD, (1, 1): Colour.PINE}
    fields = join(box(5, 0.6, 3.6, crop).at(x=5.4 * i, z=4 * j) for (i, j), crop in crops.items())
    roof = plate([(-1.2, 1.4), (1.2, 1.4), (0, 2.5)], 2.8, Colour.CRIMSON)
    house = box(2.4, 1.4, 1.8, Colour.WHITE).at(y=0.7) + roof
    return fields + house.at(x=1, z=-4) + house.turned(yaw=70).at(x=-5, z=-1) + house.at(x=-5.5, z=3.5)
