"""What stands at an objective. Nothing collides with these, so they are slim."""

from models.kit.model import Model
from models.kit.shape import Coat, join
from models.kit.solids import box, lathe, rod, spike
from palette import Colour


def beacon() -> Model:
    """A mast on a tripod. The client raises its `gauge` with the progress, by scaling it from y = 0."""
    leg = box(0.07, 0.8, 0.07, Colour.SILVER).turned(pitch=-32).at(y=0.33, z=0.25)
    mast = (
        leg.ring(3)
        + lathe([(0.08, 0.5), (0.15, 0.58), (0.15, 0.7)], Colour.GOLD, 6)
        + rod(0.06, 0.7, 2.1, Colour.INK)
        + lathe([(0.15, 2.1), (0.15, 2.18), (0.04, 2.3)], Colour.GOLD, 6)
        + rod(0.015, 2.3, 2.7, Colour.SILVER, 4)
    )
    return Model({"mast": mast, "gauge": rod(0.11, 0, 1.4, Coat.GLOW)}, glow=Colour.ICE, contact_m=0.06)


def generator() -> Model:
    """The guards' machine: a stack of coils. It has a `charge` to show once one is planted, and a `wreck`."""
    foot = box(0.16, 0.3, 0.3, Colour.SLATE, top=0.5).at(y=0.15, z=0.38)
    base = lathe([(0.4, 0), (0.4, 0.14), (0.3, 0.24), (0.3, 0.4)], Colour.STEEL) + foot.ring(4)
    coil = lathe([(0.2, -0.05), (0.32, 0), (0.2, 0.05)], Colour.SILVER, 6)
    prong = spike(0.07, 0.55, Colour.CRIMSON).turned(pitch=14).at(y=2.15, z=0.17)
    machine = (
        lathe([(0.3, 0.4), (0.3, 1.05), (0.2, 1.15)], Colour.CRIMSON)
        + rod(0.15, 1.15, 2.05, Coat.GLOW)
        + join(coil.at(y=y) for y in (1.32, 1.58, 1.84))
        + lathe([(0.16, 2), (0.28, 2.1), (0.24, 2.2)], Colour.SLATE, 6)
        + prong.ring(3)
    )
    pack = box(0.26, 0.34, 0.13, Colour.HAZARD) + box(0.14, 0.1, 0.15, Colour.INK).at(y=0.07)
    charge = rod(0.315, -0.04, 0.04, Colour.INK, 8) + pack.at(z=0.33).ring(4)
    shard = spike(0.14, 0.5, Colour.CRIMSON, 3).turned(pitch=24).at(y=0.36, z=0.2)
    wreck = (
        join(shard.stretched(y=1 + 0.2 * (turn % 3)).turned(yaw=72 * turn) for turn in range(5))
        + (rod(0.09, 0, 0.8, Colour.INK) + coil.at(y=0.6)).turned(roll=32).at(y=0.35)
        + coil.turned(pitch=12).at(0.7, 0.07, 0.3)
    ).shaded(0.2) + rod(0.2, 0.4, 0.43, Coat.GLOW)
    return Model(
        {"base": base, "machine": machine, "charge": charge.at(y=0.78), "wreck": wreck}, contact_m=0.08
    )


def power_cell() -> Model:
    cap = lathe([(0.2, 0.2), (0.2, 0.28), (0.13, 0.34)], Colour.GOLD)
    shape = (
        rod(0.15, -0.2, 0.2, Coat.GLOW, 8)
        + cap
        + cap.stretched(y=-1)
        + box(0.05, 0.42, 0.04, Colour.SLATE).at(z=0.17).turned(yaw=45).ring(4)
        + rod(0.06, 0.34, 0.41, Colour.SILVER)
    )
    return Model({"power_cell": shape}, glow=Colour.ICE, contact_m=0.04)


def flare() -> Model:
    shape = (
        box(0.05, 0.36, 0.05, Colour.SLATE).turned(pitch=-42).at(y=0.13, z=0.14).ring(3)
        + rod(0.06, 0.15, 0.6, Colour.WHITE)
        + rod(0.066, 0.36, 0.48, Colour.TEAL)
        + spike(0.07, 0.2, Coat.GLOW, 5).at(y=0.6)
    )
    return Model({"flare": shape}, glow=Colour.ICE, contact_m=0.04)
