"""A downed player, on hands and knees. The pose is short enough to need no search for a place clear of walls."""

from math import cos, pi, sin, tau

from models.kit.clip import Clip, keyed, layered
from models.kit.move import Move
from models.kit.rig import Pose
from models.shooter.clips import STRUCK
from models.shooter.skeleton import soldier_rig

RIG = soldier_rig()
CRAWL_MPS = 1
CRAWL_SECONDS = 0.8
# Each hand and knee is on the ground for half of a cycle.
STRIDE_M = CRAWL_MPS * CRAWL_SECONDS / 2

TRUNK = {
    "hips": Move(y=-0.48, z=0.22, pitch=-86),
    "pelvis": Move(pitch=62),
    "chest": Move(yaw=24),
    "head": Move(pitch=48, yaw=-24),
}


def _on_all_fours(trunk: Pose, left: Move, right: Move) -> Pose:
    """`left` moves the left hand and the right knee, and `right` the other two. The gun drags on its side."""
    return RIG.placing(
        layered(TRUNK, trunk),
        weapon=Move(0.3, 0.07, -0.42, yaw=28, roll=-80).plus(right),
        hand_l=Move(-0.28, 0.05, -0.46).plus(left),
        step_l=Move(-0.16, 0.17, 0.66, pitch=-115).plus(right.times(0.6)),
        step_r=Move(0.16, 0.17, 0.66, pitch=-115).plus(left.times(0.6)),
    )


def _step(phase: float) -> Move:
    """A limb slides back along the ground, and then swings forward."""
    if phase < 0.5:
        return Move(z=STRIDE_M * (2 * phase - 0.5))
    swung = 2 * phase - 1
    return Move(y=0.1 * sin(pi * swung), z=STRIDE_M * cos(pi * swung) / 2)


def _crawl(progress: float) -> Pose:
    sway = cos(tau * progress)
    trunk = {"hips": Move(x=0.03 * sway), "chest": Move(yaw=-9 * sway), "head": Move(yaw=9 * sway)}
    return _on_all_fours(trunk, _step(progress % 1), _step((progress + 0.5) % 1))


def _pant(progress: float) -> Pose:
    breath = (1 - cos(tau * progress)) / 2
    trunk = {"hips": Move(y=-0.04, z=0.05, pitch=-6 + 4 * breath), "head": Move(pitch=-26 + 10 * breath)}
    return _on_all_fours(trunk, Move(z=-0.08), Move(z=0.04))


BUCKLED = layered(STRUCK, {"hips": Move(y=-0.2, z=0.05, pitch=-12)})

CLIPS = (
    Clip("go_down", 0.5, keyed({0.25: BUCKLED, 0.85: _pant(0), 1: _pant(0)})),
    Clip("downed", 1, _pant),
    Clip("crawl", CRAWL_SECONDS, _crawl),
)
