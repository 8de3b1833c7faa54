"""Things that explode. Each has its origin at its centre, because it tumbles, and wears the hazard's yellow."""

from math import cos, sin, tau

from mathutils import Vector

from models.kit.model import Model
from models.kit.shape import Coat, Shape, join
from models.kit.solids import box, lathe, loft, plate, rod
from palette import Colour

BARREL_SIDES = 12


def rocket() -> Model:
    fin = plate([(0.04, -0.08), (0.14, -0.19), (0.14, -0.28), (0.04, -0.23)], 0.02, Colour.SLATE)
    shape = (
        lathe([(0.06, 0.02), (0.09, 0.07), (0.09, 0.15), (0.05, 0.25), (0, 0.3)], Colour.HAZARD)
        + rod(0.094, 0.09, 0.125, Colour.INK, 8)
        + rod(0.058, -0.22, 0.03, Colour.SILVER, 8)
        + lathe([(0.03, -0.3), (0.07, -0.26), (0.055, -0.22)], Coat.GLOW)
        + fin.turned(yaw=45).ring(4)
    )
    return Model({"rocket": shape.forward()}, contact_m=0.04)


def grenade() -> Model:
    shell = lathe([(0.1, 0.018), (0.085, 0.058), (0.045, 0.088)], Colour.OLIVE)
    lever = plate(
        [(0, 0.1), (0, 0.122), (0.06, 0.115), (0.115, 0.04), (0.1, 0.03), (0.05, 0.1)], 0.03, Colour.SILVER
    )
    shape = (
        shell
        + shell.stretched(y=-1)
        + rod(0.094, -0.02, 0.02, Coat.GLOW, 8)
        + rod(0.036, 0.08, 0.112, Colour.HAZARD)
        + lever
    )
    return Model({"grenade": shape}, contact_m=0.03)


def barrel() -> Model:
    hoop = lathe([(0.335, -0.035), (0.36, -0.02), (0.36, 0.02), (0.335, 0.035)], Colour.SLATE, BARREL_SIDES)
    drum = lathe([(0.335, y) for y in (-0.48, -0.25, 0.25, 0.48)], Colour.HAZARD, BARREL_SIDES)
    stripes = _stripe(0.31, 0.44).ring(BARREL_SIDES // 2)
    shape = (
        drum
        + join(hoop.at(y=y) for y in (-0.465, -0.27, 0.27, 0.465))
        + stripes
        + stripes.at(y=-0.75)
        + _warning_sign().at(z=-0.29).ring(3)
        + rod(0.29, 0.49, 0.503, Colour.HAZARD, BARREL_SIDES)
        + rod(0.055, 0.5, 0.525, Colour.SLATE).at(x=0.16)
        + box(0.2, 0.01, 0.2, Colour.INK).turned(yaw=45).at(-0.07, 0.503)
    )
    return Model({"barrel": shape}, contact_m=0.03)


def _stripe(low: float, high: float) -> Shape:
    """A black stripe that slants across two of the barrel's sides."""

    def corner(side: int, y: float, radius: float) -> Vector:
        angle = tau * (side + 0.5) / BARREL_SIDES
        return Vector((radius * sin(angle), y, radius * cos(angle)))

    halves = (((0, low), (1, low), (1, high)), ((1, low), (2, high), (1, high)))
    return join(
        loft([[corner(side, y, radius) for side, y in half] for radius in (0.33, 0.341)], Colour.INK)
        for half in halves
    )


def _warning_sign() -> Shape:
    """A burst on a black diamond, facing ahead."""
    diamond = [(0, 0.215), (-0.19, 0), (0, -0.215), (0.19, 0)]
    reaches = [(tau * index / 16, (0.14, 0.05, 0.1, 0.05)[index % 4]) for index in range(16)]
    burst = [(reach * sin(angle), reach * cos(angle)) for angle, reach in reaches]
    return (plate(diamond, 0.09, Colour.INK) + plate(burst, 0.1, Colour.WHITE)).turned(yaw=90)
