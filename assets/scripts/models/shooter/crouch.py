"""The crouch, in which the helmet stays under 1.05 m and the muzzle is 0.75 m lower than it stands."""

from models.kit.clip import Clip, keyed, layered
from models.kit.move import Move
from models.shooter.clips import DIE_KEYS, STRUCK, breathing
from models.shooter.gait import Gait

# The hips sit back as the chest leans forward, which keeps the head over the origin, where its hitbox is.
# The spine stays square to the aim.
HUNCHED = {
    "hips": Move(y=-0.52, z=0.2),
    "pelvis": Move(pitch=-8),
    "spine": Move(y=-0.08),
    "chest": Move(pitch=-42, yaw=14),
    "head": Move(y=-0.07, z=-0.04, pitch=38, yaw=-14, roll=-3),
    "weapon": Move(y=-0.15, z=-0.2),
    "hand_l": Move(z=0.04),
}
# The left foot is flat, and the right knee is on the ground.
KNEELING = layered(
    HUNCHED, {"step_l": Move(-0.04, 0, -0.06, yaw=8), "step_r": Move(0.04, 0.09, 0.17, pitch=-56, yaw=16)}
)


# A standing flinch throws the head back, which in a crouch would lift it out of cover.
DUCKED = {"spine": Move(pitch=-5, roll=-5), "chest": Move(pitch=-7, yaw=-9), "head": Move(pitch=-10, roll=9)}
DUCK = Clip("flinch", 0.3, keyed({0.22: DUCKED}))


def _gait(name: str, heading: float, legs_yaw: float) -> Clip:
    # The feet keep under the hips, which a turn of the legs does not move.
    behind = Move(z=0.2)
    return Gait(
        name,
        2.5,
        heading,
        legs_yaw,
        seconds=8 / 15,
        planted=0.42,
        lift_m=0.08,
        crouch_m=0,
        bounce_m=0.01,
        ahead_m=0.3,
        half_track_m=0.19,
        posture=layered(HUNCHED, {"step_l": behind, "step_r": behind}),
    ).clip()


CLIPS = (
    Clip("crouch_idle", 2, breathing(lambda _: KNEELING)),
    _gait("crouch_walk", 0, 0),
    _gait("crouch_back", 180, 0),
    _gait("crouch_left", 90, 50),
    _gait("crouch_right", -90, -50),
    Clip("crouch_die", 0.8, keyed({**DIE_KEYS, 0: KNEELING, 0.14: layered(KNEELING, STRUCK)})),
)
