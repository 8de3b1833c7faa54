"""The knight. The client moves and turns it between cells; the clips add the hop."""

from models.kit.clip import Clip, keyed, layered
from models.kit.model import Model, skin
from models.kit.move import Move
from models.kit.rig import Joint, Rig
from models.kit.shape import Coat, Shape
from models.kit.solids import ball, box, lathe, plate, rod, slab
from palette import Colour

SWORD_TIP_M = 1.35
GRIP_M = 0.25

RIG = Rig(
    (
        Joint("root", None),
        Joint("torso", "root", Move(y=0.16)),
        Joint("head", "torso", Move(y=0.28, pitch=6)),
        Joint("cape", "torso", Move(y=0.28, z=0.11, pitch=-28)),
        Joint("sword", "torso", Move(y=0.15, z=-GRIP_M)),
        Joint("foot_l", "root", Move(x=-0.1)),
        Joint("foot_r", "root", Move(x=0.1)),
    )
)

BREATH = {"torso": Move(y=-0.015), "head": Move(pitch=-3), "cape": Move(pitch=-7), "sword": Move(pitch=-2)}
STRIDE = {
    "root": Move(y=0.1),
    "foot_l": Move(y=0.03, z=-0.13, pitch=25),
    "foot_r": Move(y=0.05, z=0.13, pitch=-35),
    "cape": Move(pitch=-30),
    "sword": Move(pitch=4),
}
HEAVE = {
    "root": Move(y=0.06),
    "torso": Move(pitch=9),
    "cape": Move(pitch=-42),
    "foot_l": Move(y=0.05, z=-0.06),
}
WIND_UP = {"torso": Move(z=0.08, pitch=14), "sword": Move(z=0.05, pitch=6)}
LUNGE = {
    "root": Move(y=0.04, z=-0.48),
    "torso": Move(z=-0.05, pitch=-20),
    "head": Move(pitch=14),
    "sword": Move(y=0.05, z=-0.06, pitch=23),
    "cape": Move(pitch=-35),
    "foot_l": Move(z=-0.14),
    "foot_r": Move(y=0.05, z=0.16, pitch=-45),
}
STARTLED = {"root": Move(y=0.14), "head": Move(y=0.07, pitch=16), "sword": Move(pitch=28)}
FALLEN = {
    "root": Move(y=0.15, z=-0.25, pitch=88),
    "head": Move(y=0.05, yaw=35),
    "cape": Move(pitch=26),
    "sword": Move(0.33, 0.1, 0.36, pitch=-88, roll=-8),
    "foot_l": Move(roll=-20, yaw=25),
    "foot_r": Move(roll=20, yaw=-25),
}
PLUNGED = {"root": Move(y=-3, yaw=200), "sword": Move(pitch=85), "cape": Move(pitch=-110)}


def knight() -> Model:
    boot = box(0.13, 0.1, 0.2, Colour.STEEL, 0.03).at(y=0.05, z=-0.03) + rod(0.05, 0.08, 0.2, Colour.SLATE)
    cape = box(0.42, 0.36, 0.04, Coat.TINT, 0.01, top=0.65).at(y=-0.18)
    parts = {
        "torso": _torso(),
        "head": _helm(),
        "cape": cape,
        "sword": _sword(),
        "foot_l": boot,
        "foot_r": boot,
    }
    return Model(skin(RIG, parts), contact_m=0.08, rig=RIG, clips=_clips())


def _clips() -> list[Clip]:
    bounce = layered(FALLEN, {"root": Move(y=0.06)})
    return [
        Clip("idle", 1.6, keyed({0.5: BREATH})),
        Clip("step", 1 / 6, keyed({0.45: STRIDE})),
        Clip("turn", 1 / 6, keyed({0.45: HEAVE})),
        Clip("blocked", 0.3, keyed({0.2: _shudder(1), 0.45: _shudder(-0.7), 0.7: _shudder(0.35)})),
        Clip("attack", 1 / 3, keyed({0.2: WIND_UP, 0.4: LUNGE, 0.55: LUNGE})),
        Clip("die", 0.7, keyed({0.25: STARTLED, 0.62: FALLEN, 0.8: bounce, 1: FALLEN})),
        Clip("fall", 0.8, keyed({0.2: STARTLED, 1: PLUNGED})),
    ]


def _shudder(amount: float) -> dict[str, Move]:
    return {"torso": Move(roll=7 * amount), "head": Move(yaw=24 * amount), "sword": Move(pitch=8 * amount)}


def _torso() -> Shape:
    arm = box(0.08, 0.08, 0.26, Colour.STEEL, 0.02).turned(pitch=-12, yaw=32).at(0.12, 0.18, -0.12)
    return (
        lathe([(0.19, -0.02), (0.15, 0.09), (0.18, 0.22), (0.12, 0.3)], Coat.TINT)
        + rod(0.165, 0.06, 0.11, Colour.BARK, 8)
        + (box(0.16, 0.13, 0.19, Coat.TINT, 0.035, top=0.8).turned(roll=-22).at(0.21, 0.25) + arm).paired()
    )


def _helm() -> Shape:
    plume = [(0.08, 0.27), (0.06, 0.39), (-0.08, 0.42), (-0.24, 0.35), (-0.3, 0.17), (-0.14, 0.24)]
    return (
        lathe([(0.15, 0), (0.18, 0.04), (0.18, 0.22), (0.13, 0.3)], Colour.SILVER)
        + rod(0.188, 0.195, 0.23, Colour.GOLD, 8)
        + box(0.23, 0.05, 0.09, Colour.INK).at(y=0.15, z=-0.13)
        + box(0.045, 0.11, 0.03, Colour.INK).at(y=0.09, z=-0.16)
        + plate(plume, 0.11, Coat.TINT, 0.028)
    )


def _sword() -> Shape:
    """The sword. Its blade lies flat, to show its breadth to a camera above."""
    length = SWORD_TIP_M - GRIP_M
    blade = lathe([(0.1, 0.1), (0.125, length - 0.22), (0, length)], Colour.WHITE, 4)
    return (
        blade.turned(yaw=45).stretched(x=0.85, z=0.3).forward()
        + box(0.36, 0.07, 0.07, Colour.GOLD, 0.02).at(z=-0.1)
        + slab([(-0.05, -0.12), (0.05, -0.12), (0, -0.26)], 0.075, Coat.TINT)
        + ball(0.058, Colour.BARK, 1).at(x=0.03, z=-0.01).paired()
    )
