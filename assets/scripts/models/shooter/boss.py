"""The Warden. It is drawn at a soldier's size, on a wider rig with clips of its own. The client scales it to 3 m."""

from math import sin, tau

from models.kit.clip import Clip, Motion, keyed, layered
from models.kit.model import Model, skin
from models.kit.move import Move
from models.kit.rig import Joint, Pose
from models.kit.shape import Coat, Shape, join
from models.kit.solids import ball, box, lathe, rod, spike
from models.shooter import weapons
from models.shooter.armour import hips, limbs
from models.shooter.clips import STRUCK, breathing
from models.shooter.gait import Gait
from models.shooter.skeleton import soldier_rig
from palette import Colour

# The client swings the hatches and the breastplate open, and takes a pauldron off with each phase.
FITTINGS = (
    Joint("hatch_l", "chest", Move(-0.27, 0.2, 0.4)),
    Joint("hatch_r", "chest", Move(0.27, 0.2, 0.4)),
    Joint("breastplate", "chest", Move(0, 0.02, -0.27)),
    Joint("pauldron_l", "chest", Move(-0.5, 0.44)),
    Joint("pauldron_r", "chest", Move(0.5, 0.44)),
)
RIG = soldier_rig(*FITTINGS, shoulder_m=0.46)


def warden() -> Model:
    """A crowned walker with mortars on its back, a cannon, and a hammer for a fist."""
    head = (
        lathe([(0.15, 0), (0.18, 0.12), (0.17, 0.29)], Colour.INK, 6)
        + box(0.11, 0.045, 0.08, Coat.GLOW).turned(roll=20).at(0.07, 0.18, -0.13).paired()
        + box(0.24, 0.11, 0.14, Colour.SILVER, top=1.2).at(y=0.06, z=-0.12)
        + spike(0.055, 0.2, Colour.SAND).turned(pitch=-14).at(y=0.27, z=-0.12).ring(5)
    )
    hatch = box(0.18, 0.44, 0.07, Coat.TINT, 0.02).at(x=-0.08).turned(yaw=22)
    pauldron = (
        box(0.36, 0.26, 0.46, Coat.TINT, 0.06, top=0.75)
        + box(0.39, 0.06, 0.49, Colour.SILVER).at(y=-0.12)
        + join(spike(0.06, 0.2, Colour.SAND).at(y=0.12, z=z) for z in (-0.09, 0.09))
    ).turned(roll=-24)
    breastplate = box(0.4, 0.38, 0.11, Coat.TINT, 0.035, top=1.35) + box(0.07, 0.3, 0.14, Colour.SILVER)
    tassets = box(0.09, 0.3, 0.34, Coat.TINT, 0.025).turned(roll=18).at(0.32, -0.07).paired()
    parts = limbs(1.6, Colour.SLATE, Coat.TINT, Colour.SILVER) | {
        "head": head,
        "chest": _chest(),
        "pelvis": hips(0.52, Colour.INK).stretched(z=1.35) + tassets,
        "weapon": weapons.siege_cannon(),
        "hatch_l": hatch.stretched(x=-1),
        "hatch_r": hatch,
        "breastplate": breastplate.at(y=0.19),
        "pauldron_l": pauldron.stretched(x=-1),
        "pauldron_r": pauldron,
    }
    parts["forearm_l"] += (box(0.3, 0.24, 0.3, Colour.SILVER, 0.04) + box(0.31, 0.05, 0.31, Coat.TINT)).at(
        y=-0.3
    )
    return Model(skin(RIG, parts), Colour.ORANGE, Colour.FLAME, rig=RIG, clips=CLIPS)


def _chest() -> Shape:
    """The hull. The core shows through it on both sides, and torn sockets glow under the pauldrons."""
    mortar = (
        rod(0.075, 0, 0.4, Colour.STEEL)
        + rod(0.095, 0.32, 0.43, Coat.TINT)
        + rod(0.06, 0.42, 0.435, Colour.INK)
    )
    socket = ball(0.14, Colour.INK, 1) + join(
        spike(0.045, 0.22, Coat.GLOW, 3).turned(pitch=pitch, roll=roll)
        for pitch, roll in ((35, -30), (-35, -45), (0, -5))
    )
    return (
        box(0.42, 0.26, 0.34, Colour.INK).at(y=0.03)
        + box(0.6, 0.44, 0.44, Colour.STEEL, 0.06, top=1.25).at(y=0.23)
        + rod(0.25, 0.2, 0.34, Colour.INK, 8).turned(pitch=90).at(y=0.2)
        + lathe([(0.18, 0.33), (0.15, 0.44), (0, 0.51)], Coat.GLOW).turned(pitch=90).at(y=0.2)
        + rod(0.15, 0.2, 0.275, Coat.GLOW, 8).forward().at(y=0.22)
        + socket.at(0.46, 0.35).paired()
        + join(mortar.turned(pitch=14, roll=-60 * x).at(x, 0.42, 0.2) for x in (-0.21, 0, 0.21))
    )


def _shuddering(pose: Pose, degrees: float) -> Motion:
    return lambda progress: layered(pose, {"spine": Move(roll=degrees * sin(2 * tau * progress))})


SQUARE = {"chest": Move(yaw=24), "head": Move(yaw=-24)}
ASTRIDE = {"step_l": Move(-0.13, 0, 0.08, yaw=14), "step_r": Move(0.12, 0, -0.06)}

# It carries the cannon in one hand, and the fist hangs ready at its other side.
LOOMING = RIG.placing(
    layered(SQUARE, {"chest": Move(pitch=-7), "head": Move(pitch=7)}),
    weapon=Move(0.56, 1.05, -0.34, yaw=3),
    hand_l=Move(-0.7, 0.82, -0.22),
)
STANDING = layered({**LOOMING, **ASTRIDE}, {"hips": Move(y=-0.04)})
RAISED = RIG.placing(
    layered(SQUARE | ASTRIDE, {"hips": Move(y=-0.04, z=0.04), "spine": Move(pitch=14)}),
    weapon=Move(0.78, 1.7, 0, pitch=60, roll=-20),
    hand_l=Move(-0.68, 2, 0.1),
)
SMASHED = RIG.placing(
    layered(
        SQUARE | ASTRIDE, {"hips": Move(y=-0.36, z=0.12), "spine": Move(pitch=-52), "head": Move(pitch=36)}
    ),
    weapon=Move(0.75, 0.6, -0.2, pitch=-35, yaw=-20),
    hand_l=Move(-0.38, 0.14, -0.5),
)
# The back bows, so that the mortars point at the sky ahead.
BRACED = RIG.placing(
    layered(
        SQUARE | ASTRIDE, {"hips": Move(y=-0.2, z=0.1), "spine": Move(pitch=-26), "head": Move(pitch=34)}
    ),
    weapon=Move(0.85, 0.85, -0.15, pitch=-20, yaw=-38),
    hand_l=Move(-0.95, 0.85, -0.1),
)
# The left shoulder leads, as in a tackle.
LOWERED = {
    "spine": Move(pitch=-32),
    "chest": Move(yaw=-14),
    "head": Move(pitch=30, yaw=14),
    "weapon": Move(0.34, -0.3, 0.42, pitch=8),
    "hand_l": Move(-0.75, 0.3, -0.4),
}
COILED = layered(
    LOWERED, {"hips": Move(y=-0.17, z=0.14), "step_l": Move(z=-0.2), "step_r": Move(0, 0.05, 0.42, pitch=-35)}
)
# It reels with its arms wide, which bares the front of the core.
REELING = RIG.placing(
    layered(
        SQUARE | ASTRIDE, {"hips": Move(y=-0.09), "spine": Move(pitch=-6), "head": Move(pitch=-22, roll=12)}
    ),
    weapon=Move(0.78, 0.82, -0.08, pitch=-48, yaw=-20),
    hand_l=Move(-0.82, 0.72, -0.05),
)
KNEELING = RIG.placing(
    layered(SQUARE, {"hips": Move(y=-0.48), "spine": Move(pitch=12), "head": Move(pitch=25)}),
    weapon=Move(0.75, 0.5, -0.1, pitch=-25, yaw=-35),
    hand_l=Move(-0.9, 0.5, 0),
    step_l=Move(-0.22, 0.17, 0.42, pitch=-110),
    step_r=Move(0.22, 0.17, 0.42, pitch=-110),
)
WRECKED = RIG.placing(
    layered(
        KNEELING, {"hips": Move(y=-0.1, z=0.1), "spine": Move(pitch=-68, roll=10), "head": Move(pitch=-45)}
    ),
    weapon=Move(0.68, 0.1, -0.4, yaw=-25, roll=-70),
    hand_l=Move(-0.65, 0.14, -0.5),
)

CLIPS = (
    Clip("idle", 1.2, breathing(lambda _: STANDING)),
    Gait(
        "walk", 2, seconds=0.7, planted=0.5, lift_m=0.14, half_track_m=0.23, sway_m=0.03, posture=LOOMING
    ).clip(),
    Clip("wind_up_slam", 0.4, _shuddering(RAISED, 1.2)),
    Clip("slam", 0.8, keyed({0: SMASHED, 0.6: SMASHED, 1: REELING})),
    Clip("wind_up_barrage", 0.4, _shuddering(BRACED, 2)),
    Clip("wind_up_charge", 0.4, _shuddering(COILED, 1.2)),
    Gait("charge", 7, seconds=0.5, planted=0.24, crouch_m=0.12, posture=LOWERED).clip(),
    Clip("reel", 0.8, _shuddering(REELING, 2.5)),
    Clip(
        "collapse",
        2,
        keyed({0: layered(STANDING, STRUCK), 0.25: REELING, 0.45: KNEELING, 0.8: KNEELING, 1: WRECKED}),
    ),
)
