"""A standing soldier's clips. `fire`, `reload` and `flinch` move nothing below the spine."""

from math import cos, sin, tau

from models.kit.clip import Clip, Motion, keyed, layered
from models.kit.move import Move
from models.kit.rig import Pose
from models.shooter.gait import GAITS


def soldier_clips() -> list[Clip]:
    return [
        Clip("idle", 2, breathe),
        Clip("idle_look", 3, breathing(LOOK)),
        Clip("idle_shift", 2.5, breathing(SHIFT)),
        *(gait.clip() for gait in GAITS),
        Clip("jump", 0.6, breathing(lambda _: AIRBORNE)),
        *upper_body_clips(),
        Clip("die", 0.8, keyed(DIE_KEYS)),
    ]


def upper_body_clips() -> list[Clip]:
    return [
        Clip("fire", 0.2, keyed({1 / 6: RECOIL})),
        Clip("reload", 1.5, RELOAD),
        Clip("flinch", 0.3, keyed({0.22: STRUCK})),
    ]


def breathe(progress: float) -> Pose:
    breath = (1 - cos(tau * progress)) / 2
    return {
        "hips": Move(y=-0.015 * breath),
        "chest": Move(pitch=-2 * breath),
        "head": Move(pitch=1.5 * breath),
        "weapon": Move(y=0.004 * sin(tau * progress)),
    }


def breathing(motion: Motion) -> Motion:
    return lambda progress: layered(breathe(progress), motion(progress))


LOOK_LEFT = {"head": Move(yaw=42, pitch=4), "chest": Move(yaw=6), "weapon": Move(y=-0.03, pitch=-7, yaw=6)}
LOOK_RIGHT = {"head": Move(yaw=-36), "chest": Move(yaw=-7), "weapon": Move(y=-0.04, pitch=-8, yaw=-3)}
LOOK = keyed({0.15: LOOK_LEFT, 0.4: LOOK_LEFT, 0.6: LOOK_RIGHT, 0.82: LOOK_RIGHT})

AT_EASE = {
    "hips": Move(x=0.06, y=-0.01, z=0.03),
    "pelvis": Move(roll=6),
    "chest": Move(roll=3),
    "weapon": Move(-0.06, -0.08, 0.02, pitch=-18, yaw=24),
}
SHIFT = keyed(
    {
        0.25: {**AT_EASE, "head": Move(roll=-9, pitch=-8)},
        0.5: {**AT_EASE, "head": Move(roll=8)},
        0.72: AT_EASE,
    }
)

AIRBORNE = {
    "pelvis": Move(pitch=6),
    "chest": Move(pitch=-5),
    "head": Move(pitch=5),
    "step_l": Move(0.02, 0.34, -0.1, pitch=-15),
    "step_r": Move(-0.02, 0.2, 0.2, pitch=-50, yaw=14),
}

RECOIL = {"weapon": Move(z=0.07, y=0.01, pitch=4), "chest": Move(pitch=3, yaw=-4), "head": Move(yaw=4)}

STRUCK = {
    "spine": Move(pitch=7, roll=-4),
    "chest": Move(pitch=7, yaw=-9),
    "head": Move(pitch=14, roll=9),
    "weapon": Move(z=0.05, y=0.02, pitch=5),
}


def _loading(hand: Move, jolt: float = 0) -> Pose:
    return {
        "weapon": Move(-0.06, -0.07 + jolt, -0.02, pitch=28 + 150 * jolt, yaw=22, roll=-24),
        "head": Move(pitch=-16, yaw=-6),
        "chest": Move(pitch=-3),
        "hand_l": hand,
    }


AT_MAGAZINE = Move(0.02, -0.13, 0.09)
AT_BELT = Move(-0.2, -0.36, 0.33)
RELOAD = keyed(
    {
        0.16: _loading(AT_MAGAZINE),
        0.36: _loading(AT_BELT),
        0.44: _loading(AT_BELT),
        0.6: _loading(AT_MAGAZINE.plus(Move(y=-0.08))),
        0.67: _loading(AT_MAGAZINE, jolt=0.04),
        0.8: _loading(Move(-0.03, 0.12, 0.14)),
    }
)

# The body lies flat on its back, with its legs straight and its arms and weapon at its sides. The client
# keeps a box of this size clear of walls, so a wider pose needs a change in client/src/shooter/resting_place.rs.
LYING = {
    "hips": Move(y=-0.76, z=0.3, pitch=80),
    "chest": Move(yaw=24),
    "head": Move(pitch=22, yaw=14),
    "weapon": Move(0.2, -0.4, 0.33, pitch=-80, roll=-90),
    "hand_l": Move(0.04, -0.8, 0.15),
    "step_l": Move(-0.05, 0, -0.42, pitch=62, yaw=12, roll=32),
    "step_r": Move(0, 0, -0.64, pitch=62, yaw=14, roll=-24),
}
DIE_KEYS = {
    0.14: {**STRUCK, "hips": Move(y=-0.02, z=0.08, pitch=8)},
    0.66: LYING,
    0.8: layered(LYING, {"hips": Move(y=0.05), "head": Move(pitch=-22), "step_l": Move(y=0.14)}),
    1: LYING,
}
