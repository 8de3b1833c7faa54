"""The sprint, the slide, the mantle, and the flight from a jump pad or a blast."""

from math import cos, sin, tau

from models.kit.clip import Clip, keyed, layered
from models.kit.move import Move
from models.kit.rig import Pose
from models.shooter.gait import Gait

# The gun is across the chest, which shows from any side that it is not ready to fire.
SPRINT = Gait(
    "sprint",
    7.25,
    seconds=8 / 15,
    planted=0.22,
    lift_m=0.42,
    crouch_m=0.11,
    bounce_m=0.035,
    lean=30,
    sway_m=0.07,
    half_track_m=0.1,
    posture={
        "hips": Move(z=0.02),
        "pelvis": Move(pitch=-12),
        "chest": Move(yaw=20),
        "head": Move(yaw=-20, pitch=-4, roll=8),
        "weapon": Move(-0.02, -0.22, -0.04, pitch=10, yaw=56),
    },
)

# The body lies back on one hip, with the left leg out ahead and the right one folded under it.
SLIDING = {
    "hips": Move(y=-0.7, z=-0.16),
    "pelvis": Move(pitch=58, roll=-12),
    "spine": Move(y=-0.04, z=0.03),
    "chest": Move(pitch=36, yaw=16, roll=6),
    "head": Move(y=-0.02, pitch=-33, yaw=-16, roll=-6),
    "weapon": Move(y=-0.01, z=0.13),
    "hand_l": Move(z=0.1),
    "step_l": Move(0.05, 0.04, -0.84, pitch=48),
    "step_r": Move(0.06, 0.0, -0.68, pitch=4, yaw=10),
}


def _slide(progress: float) -> Pose:
    """The free hand trails over the ground."""
    judder = sin(3 * tau * progress)
    trailing = Move(-0.78, -0.32 + 0.015 * judder, 0.8)
    return layered(SLIDING, {"hips": Move(y=0.005 * judder), "hand_l": trailing})


# The client lifts the body, so the hand that is on the ledge sinks past it.
REACHING = {
    "chest": Move(pitch=-10),
    "head": Move(pitch=18),
    "weapon": Move(0.14, -0.04, 0.06),
    "hand_l": Move(-0.56, 0.5, 0),
    "step_l": Move(0, 0.12, 0.1, pitch=-40),
    "step_r": Move(0, 0.36, -0.3, pitch=10, yaw=16),
}
VAULTING = {
    "hips": Move(y=-0.16, z=0.06),
    "pelvis": Move(roll=14),
    "spine": Move(pitch=-24, roll=10),
    "chest": Move(pitch=-14),
    "head": Move(pitch=28),
    "weapon": Move(0.16, 0.02, 0.04),
    "hand_l": Move(-0.62, -0.5, 0.16),
    "step_l": Move(0.06, 0.16, 0.44, pitch=-60),
    "step_r": Move(0.14, 0.38, -0.36, yaw=6),
}

FLYING = {
    "pelvis": Move(pitch=-10),
    "chest": Move(pitch=9, yaw=14),
    "head": Move(pitch=-9, yaw=-14),
    "weapon": Move(0.04, 0.02, 0.02),
    "hand_l": Move(-0.92, 0.3, 0.56),
    "step_l": Move(-0.1, 0.42, -0.1, pitch=-30),
    "step_r": Move(0.08, 0.3, 0.42, pitch=-85, yaw=14),
}


def _fly(progress: float) -> Pose:
    """The legs tread the air, and the free arm circles for balance."""
    across, along = sin(tau * progress), cos(tau * progress)
    treading = {
        "hand_l": Move(y=0.07 * across, z=0.07 * along),
        "step_l": Move(y=0.04 * along, z=0.07 * across),
        "step_r": Move(y=-0.04 * along, z=-0.07 * across),
    }
    return layered(FLYING, treading)


CLIPS = (
    SPRINT.clip(),
    Clip("slide", 0.6, _slide),
    Clip("mantle", 0.3, keyed({0: REACHING, 1 / 9: REACHING, 5 / 9: VAULTING})),
    Clip("launched", 0.6, _fly),
)
