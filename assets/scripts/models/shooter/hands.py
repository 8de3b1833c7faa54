"""The melee strike, the grenade and healing. These clips move nothing below the spine."""

from math import cos, sin, tau

from models.kit.clip import Clip, keyed, layered
from models.kit.move import Move
from models.kit.rig import Pose

# The strike lasts 40 ticks and lands on the 8th, as the default tuning has it. The gun swings out wide to
# the right, where its victim and its owner both see it, and then clubs across the body.
WOUND_UP = {
    "spine": Move(yaw=-30, pitch=5),
    "head": Move(yaw=26),
    "weapon": Move(0.04, 0.2, 0.02, pitch=58, yaw=-25, roll=-25),
    "hand_l": Move(z=0.14),
}
LANDED = {
    "spine": Move(z=-0.1, yaw=22, pitch=-14),
    "chest": Move(yaw=28),
    "head": Move(yaw=-42, pitch=10),
    "weapon": Move(-0.02, 0.06, -0.27, pitch=8, yaw=12, roll=-65),
    "hand_l": Move(z=0.14),
}
FOLLOWED_THROUGH = {
    "spine": Move(z=-0.08, yaw=40, pitch=-16),
    "chest": Move(yaw=28),
    "head": Move(yaw=-52, pitch=10),
    "weapon": Move(-0.12, -0.06, -0.16, pitch=-16, yaw=38, roll=-70),
    "hand_l": Move(z=0.14),
}
STRIKE = keyed({0.1: WOUND_UP, 0.2: LANDED, 0.32: FOLLOWED_THROUGH, 0.45: FOLLOWED_THROUGH})


def _one_handed(chest: Move, hand: Move) -> Pose:
    """The gun sinks in the right hand. Its goal for the left hand does not turn, so `hand` is in the aim's axes."""
    return {
        "chest": chest,
        "head": Move(yaw=-chest.yaw, pitch=-chest.pitch),
        "weapon": Move(0.08, -0.12, 0.02),
        "hand_l": hand,
    }


COCKED = _one_handed(Move(yaw=44, pitch=4), Move(-0.72, 0.56, 0.72))
RELEASED = _one_handed(Move(yaw=-2, pitch=-6), Move(-0.47, 0.58, 0))
SPENT = _one_handed(Move(yaw=-16, pitch=-12), Move(-0.25, 0.02, -0.14))


def _cook(progress: float) -> Pose:
    return layered(COCKED, {"hand_l": Move(y=0.015 * sin(tau * progress), z=0.02 * sin(tau * progress))})


REACHING_OUT = _one_handed(Move(yaw=-4, pitch=-16), Move(-0.5, -0.06, -0.16))


def _heal(progress: float) -> Pose:
    circling = Move(x=0.03 * sin(tau * progress), y=0.03 * cos(tau * progress))
    return layered(REACHING_OUT, {"hand_l": circling, "head": Move(pitch=-22)})


CLIPS = (
    Clip("heal", 0.6, _heal),
    Clip("strike", 2 / 3, STRIKE),
    Clip("cook", 0.6, _cook),
    # The grenade has left the hand when this begins, so the arm whips forward at once.
    Clip("throw", 1 / 3, keyed({0: COCKED, 0.2: RELEASED, 0.45: SPENT})),
)
