"""The place at which a campaign's flight lands."""

from math import copysign, cos, sin, tau
from random import Random

from mathutils import Vector

from models.kit.model import Model
from models.kit.shape import Shape, join
from models.kit.solids import box, lathe, loft, plate, rod, spike
from palette import Colour

RIM_POINTS = 36
# The middle of the plateau, which is where the game puts a map.
CENTRE_X = -76
HALF_WIDTH = 112
HALF_LENGTH = 96
SEA_DEPTH = 150
RUNWAY_WIDTH = 18
RUNWAY_START = 72
RUNWAY_END = -40


def airfield() -> Model:
    """A rock with a runway. The planes come along -Z and stop at the origin."""
    random = Random(3)
    ground = _rock(random) + _trees(random)
    return Model({"airfield": ground + _runway() + _hangar().at(x=-16, z=-62)}, contact_m=0.3)


def _rock(random: Random) -> Shape:
    def ring(size: float, y: float, roughness: float) -> list[Vector]:
        points = []
        for index in range(RIM_POINTS):
            angle = tau * index / RIM_POINTS
            reach = size + random.uniform(0, roughness)
            # The roots square the circle off, so that a square map fits.
            x, z = (copysign(abs(part) ** 0.55, part) * reach for part in (cos(angle), sin(angle)))
            points.append(Vector((CENTRE_X + x * HALF_WIDTH, y, z * HALF_LENGTH)))
        return points

    # The rock is behind the course all the way, so it keeps out of the colours of the stars and the bombs.
    brow = ring(1.03, -4, 0.04)
    ledge = ring(1.02, -60, 0.12)
    return (
        loft([brow, ring(1, -0.5, 0.02)], Colour.GRASS)
        + loft([ledge, ring(0.95, -28, 0.1), brow], Colour.SILVER)
        + loft([ring(1.2, -SEA_DEPTH, 0.2), ring(1.05, -105, 0.14), ledge], Colour.CONCRETE)
        + loft([ring(1.5, -SEA_DEPTH - 1, 0.1), ring(1.42, -SEA_DEPTH + 2, 0.08)], Colour.SAND)
    )


def _trees(random: Random) -> Shape:
    places = [(random.uniform(18, 28), random.uniform(-50, 50)) for _ in range(10)]
    places += [(random.uniform(-140, -24), side * random.uniform(66, 80)) for side in (1, -1) * 18]
    return join(
        spike(2.2, 7, Colour.PINE, 5).scaled(random.uniform(0.7, 1.3)).at(x=x, y=-0.5, z=z) for x, z in places
    )


def _runway() -> Shape:
    length = RUNWAY_START - RUNWAY_END
    tarmac = box(RUNWAY_WIDTH, 0.6, length, Colour.STEEL).at(y=-0.3, z=RUNWAY_END + length / 2)
    dashes = join(box(0.5, 0.2, 4, Colour.WHITE).at(z=z) for z in range(RUNWAY_END + 6, RUNWAY_START - 12, 9))
    threshold = join(box(1, 0.2, 7, Colour.WHITE).at(x=x, z=RUNWAY_START - 6) for x in range(-7, 8, 2))
    lights = join(
        spike(0.35, 0.9, Colour.GOLD).at(x=side * (RUNWAY_WIDTH / 2 + 0.6), y=-0.3, z=z)
        for side in (1, -1)
        for z in range(RUNWAY_END, RUNWAY_START + 1, 8)
    )
    sock = lathe([(0.5, 0), (0.2, 2.4)], Colour.ORANGE, 6).turned(pitch=100).at(y=4.6)
    return tarmac + dashes + threshold + lights + (rod(0.1, -0.5, 5, Colour.WHITE) + sock).at(x=-12, z=-14)


def _hangar() -> Shape:
    arch = [(-7, -0.5), (7, -0.5), (7, 3), (4, 6), (-4, 6), (-7, 3)]
    shed = plate(arch, 16, Colour.SILVER).turned(yaw=90)
    return shed + box(9, 4.5, 0.4, Colour.SLATE).at(y=1.75, z=8)
