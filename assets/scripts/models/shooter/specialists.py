"""The guards that each ask for an answer of their own. Each can be told by its outline alone."""

from models.kit.model import Model
from models.kit.move import Move
from models.kit.rig import Joint
from models.kit.shape import Coat, Paint, Shape, join
from models.kit.solids import Outline, box, lathe, plate, rod, spike
from models.shooter import weapons
from models.shooter.armour import hips, limbs, pauldrons, torso
from models.shooter.soldiers import guard
from palette import Colour

# The default tuning's scale for a swarmer, which the client applies to the model.
SWARMER_SCALE = 0.45


def shield_bearer() -> Model:
    """A guard in a flat-topped helm, behind a shield of its own height. Its gun pokes through a port."""
    head = (
        lathe([(0.19, 0), (0.17, 0.2), (0.2, 0.34)], Colour.STEEL)
        + box(0.25, 0.05, 0.08, Coat.GLOW).at(y=0.2, z=-0.135)
        + box(0.06, 0.1, 0.36, Coat.TINT).at(y=0.38)
    )
    chest = (
        torso(0.54, 0.36, Colour.SLATE)
        + pauldrons(0.23, Colour.STEEL, reach=0.29)
        + box(0.26, 0.26, 0.1, Colour.SAND).at(y=0.22, z=0.2)
    )
    half = [(0, -0.82), (0.36, -0.7), (0.47, -0.4), (0.47, 0.68), (0.3, 0.68), (0.24, 0.86)]
    chevron = [(0, -0.2), (0.3, 0.02), (0.3, 0.19), (0, -0.03)]
    shield = (
        _sign(_mirrored(half), 0.09, Colour.SILVER, 0.025)
        + _sign(_mirrored([(0.84 * x, 0.9 * y) for x, y in half]), 0.11, Coat.TINT)
        + _sign(_mirrored(chevron), 0.13, Colour.WHITE).at(y=-0.1)
        + _sign(_mirrored(chevron), 0.13, Colour.INK).at(y=-0.38)
        + box(0.42, 0.13, 0.14, Colour.INK).at(y=0.57)
        + box(0.33, 0.05, 0.15, Coat.GLOW).at(y=0.57)
        + box(0.17, 0.22, 0.13, Colour.INK).at(0.24, 0.33)
    )
    parts = {
        "head": head,
        "chest": chest,
        "pelvis": hips(0.43, Colour.SLATE),
        "weapon": weapons.machine_pistol(),
        "shield": shield,
    }
    bone = Joint("shield", "spine", Move(-0.04, 0, -0.6))
    return guard(parts | limbs(1.15, Coat.DARK_TINT, Colour.STEEL, Coat.TINT), fittings=[bone])


def sniper() -> Model:
    """A thin guard under a pointed hood and a ragged cloak, with one eye and a rifle as long as itself."""
    hood = [(0.14, 0), (0.2, 0.27), (0.02, 0.41), (-0.3, 0.56), (-0.2, 0.24), (-0.19, 0)]
    head = (
        plate(hood, 0.34, Coat.TINT, 0.06)
        + box(0.22, 0.2, 0.1, Colour.INK).turned(pitch=-12).at(y=0.15, z=-0.135)
        + rod(0.055, 0, 0.05, Coat.GLOW).forward().at(0.035, 0.17, -0.17)
    )
    strip = _sign([(-0.09, 0), (0.09, 0), (0.18, -0.78), (0, -1), (-0.18, -0.78)], 0.03, Coat.TINT)
    cloak = join(
        strip.stretched(y=length).turned(pitch=-17).at(y=0.3, z=0.19).turned(yaw=yaw).shaded(shade)
        for yaw, length, shade in (
            (-84, 0.7, 0.8),
            (-44, 0.92, 0.55),
            (0, 1, 0.8),
            (44, 0.88, 0.55),
            (84, 0.66, 0.8),
        )
    )
    mantle = lathe([(0.37, 0.22), (0.3, 0.38), (0.12, 0.48)], Coat.DARK_TINT).stretched(z=0.78)
    parts = {
        "head": head,
        "chest": torso(0.38, 0.24, Colour.INK) + mantle + cloak,
        "pelvis": hips(0.32, Colour.SLATE),
        "weapon": weapons.long_rifle(),
    }
    return guard(parts | limbs(0.8, Colour.SLATE, Coat.DARK_TINT, Colour.SAND))


def medic() -> Model:
    """A guard in white, with two tanks on its back and a green heart on a mast above them."""
    head = (
        lathe([(0.15, 0), (0.2, 0.1), (0.19, 0.27), (0.09, 0.36)], Colour.WHITE)
        + box(0.27, 0.1, 0.14, Colour.INK).at(y=0.17, z=-0.135)
        + box(0.21, 0.045, 0.15, Coat.GLOW).at(y=0.175, z=-0.14)
    )
    half = [(0, -0.22), (0.2, 0), (0.23, 0.11), (0.18, 0.19), (0.08, 0.2), (0, 0.11)]
    heart = _mirrored(half)
    sign = _sign(heart, 0.05, Colour.WHITE).stretched(1.28, 1.28) + _sign(heart, 0.08, Coat.GLOW)
    tank = lathe([(0.1, 0), (0.1, 0.44), (0.05, 0.51)], Colour.WHITE, 6) + rod(0.106, 0.12, 0.34, Coat.GLOW)
    chest = (
        torso(0.45, 0.31, Colour.WHITE)
        + pauldrons(0.17, Colour.WHITE)
        + box(0.3, 0.46, 0.22, Coat.TINT, 0.04).at(y=0.24, z=0.26)
        + tank.at(0.24, -0.02, 0.28).paired()
        + rod(0.022, 0.45, 0.85, Colour.SLATE, 4).at(z=0.27)
        + sign.turned(yaw=24).at(y=1.08, z=0.27)
    )
    apron = box(0.3, 0.34, 0.03, Colour.WHITE, top=0.85).turned(pitch=12).at(y=-0.14, z=-0.18)
    parts = {
        "head": head,
        "chest": chest,
        "pelvis": hips(0.37, Coat.DARK_TINT) + apron,
        "weapon": weapons.machine_pistol(),
    }
    return guard(parts | limbs(0.95, Coat.TINT, Colour.WHITE, Coat.TINT), glow=Colour.EMERALD)


def swarmer() -> Model:
    """A biting head on four legs. Hundreds are drawn at once, so it is one small mesh with one material."""
    shell = lathe([(0, 0.27), (0.23, 0.45), (0.18, 0.66), (0, 0.74)], Colour.ORANGE, 6).stretched(z=1.15)
    thigh = lathe([(0.035, 0), (0.06, 0.3)], Colour.STEEL, 3).turned(roll=-68).at(0.1, 0.4)
    claw = spike(0.075, 0.58, Colour.SILVER, 3).turned(roll=188).at(0.38, 0.57)
    fang = spike(0.055, 0.26, Colour.SAND, 3).turned(pitch=-118, yaw=14).at(0.11, 0.44, -0.18)
    shape = (
        shell
        + (thigh + claw).turned(yaw=45).ring(4)
        + fang.paired()
        + box(0.24, 0.12, 0.1, Colour.INK).at(y=0.56, z=-0.19)
        + box(0.16, 0.06, 0.1, Colour.GOLD).shaded(1.6).at(y=0.56, z=-0.205)
        + spike(0.06, 0.22, Colour.SAND, 3).turned(pitch=35).at(y=0.66, z=0.05)
    )
    return Model({"swarmer": shape.scaled(1 / SWARMER_SCALE)})


def _mirrored(half: Outline) -> Outline:
    """A whole outline, from its right half."""
    return [*half, *((-x, y) for x, y in reversed(half) if x > 0)]


def _sign(outline: Outline, depth: float, paint: Paint, bevel: float = 0) -> Shape:
    """An outline in (x, y), which faces ahead and behind."""
    return plate(outline, depth, paint, bevel).turned(yaw=90)
