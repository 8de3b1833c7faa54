"""The pieces of the course's columns."""

from math import cos, radians, sin

from mathutils import Vector

from models.kit.model import Model
from models.kit.shape import Coat
from models.kit.solids import lathe, loft, plate, rod
from palette import Colour


def star() -> Model:
    """A star. Its glowing rim keeps it bright when the sun is behind it."""
    # One arm, as (degrees, radius): a blunt tip, then the notch before the next.
    arm = ((-6, 0.84), (6, 0.84), (36, 0.47))
    polar = [(radians(72 * index + angle), radius) for index in range(5) for angle, radius in arm]

    def ring(size: float, z: float) -> list[Vector]:
        return [
            Vector((size * radius * sin(angle), size * radius * cos(angle), z)) for angle, radius in polar
        ]

    cushion = loft([ring(0.96, 0.05), ring(0.85, 0.16), ring(0.5, 0.29), ring(0, 0.36)], Colour.GOLD)
    rim = loft([ring(1, -0.05), ring(1, 0.05)], Coat.GLOW)
    return Model(
        {"star": cushion.turned(yaw=90).paired().turned(yaw=90) + rim}, glow=Colour.GOLD, contact_m=0.01
    )


def bomb() -> Model:
    fin = plate([(0.1, -0.2), (0.46, -0.45), (0.46, -0.72), (0.06, -0.62)], 0.06, Colour.ORANGE, 0.018)
    shape = (
        lathe([(0.07, -0.68), (0.15, -0.42), (0.36, -0.12), (0.42, 0.1), (0.41, 0.38)], Colour.SLATE, 10)
        + lathe([(0.41, 0.38), (0.31, 0.56), (0.13, 0.66)], Colour.ORANGE, 10)
        + rod(0.43, 0.12, 0.2, Coat.GLOW, 10)
        + rod(0.08, 0.6, 0.72, Colour.SILVER)
        + fin.turned(yaw=45).ring(4)
    )
    return Model({"bomb": shape.forward()}, glow=Colour.ORANGE)
