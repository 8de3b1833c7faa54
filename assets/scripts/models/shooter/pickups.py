"""Things to pick up. They spin in play, so they read the same from both sides."""

from models.kit.model import Model
from models.kit.shape import Coat, Paint, Shape, join
from models.kit.solids import box, lathe, plate
from palette import Colour


def health() -> Model:
    shape = _cross(0.25, 0.095, 0.16, Colour.GOLD, 0.028) + _cross(0.185, 0.035, 0.18, Coat.GLOW, 0)
    return Model({"health": shape.turned(yaw=90).at(y=0.25)}, glow=Colour.WHITE)


def ammo() -> Model:
    cartridge = lathe([(0.07, 0), (0.07, 0.3), (0.055, 0.34)], Colour.GOLD) + lathe(
        [(0.052, 0.34), (0.045, 0.42), (0, 0.52)], Coat.GLOW
    )
    clip = box(0.48, 0.08, 0.17, Colour.SLATE, 0.02).at(y=0.12)
    return Model({"ammo": join(cartridge.at(x=x) for x in (-0.15, 0, 0.15)) + clip}, glow=Colour.WHITE)


def armour() -> Model:
    half = [(0, -0.27), (0.15, -0.16), (0.22, 0), (0.23, 0.2), (0.12, 0.21)]
    shield = [*half, (0, 0.26), *((-ahead, up) for ahead, up in reversed(half[1:]))]
    chevron = [(0, -0.04), (0.12, 0.04), (0.12, 0.11), (0, 0.03), (-0.12, 0.11), (-0.12, 0.04)]
    shape = (
        plate(shield, 0.13, Colour.GOLD, 0.028)
        + plate([(0.74 * ahead, 0.74 * up) for ahead, up in shield], 0.15, Colour.NAVY)
        + plate(chevron, 0.17, Coat.GLOW).at(y=0.02)
        + plate(chevron, 0.17, Coat.GLOW).stretched(y=0.8, z=0.8).at(y=-0.08)
    )
    return Model({"armour": shape.turned(yaw=90).at(y=0.25)}, glow=Colour.WHITE, contact_m=0.04)


def overdrive() -> Model:
    """A lightning bolt that bursts out of a gold ring."""
    bolt = [(0.1, 0.29), (-0.14, -0.04), (-0.02, -0.04), (-0.1, -0.29), (0.14, 0.05), (0.02, 0.05)]
    ring = box(0.19, 0.045, 0.06, Colour.GOLD, 0.012).at(z=0.2).ring(8).forward()
    shape = plate(bolt, 0.07, Coat.GLOW).turned(yaw=90) + ring
    return Model({"overdrive": shape.at(y=0.25)}, glow=Colour.VIOLET, contact_m=0.04)


def _cross(reach: float, arm: float, width: float, paint: Paint, bevel: float) -> Shape:
    half = [(reach, -arm), (reach, arm), (arm, arm), (arm, reach), (-arm, reach), (-arm, arm)]
    return plate(half + [(-ahead, -up) for ahead, up in half], width, paint, bevel)
