"""The rig that all soldiers share. At rest it stands ready, with its weapon level."""

from models.kit.move import Move
from models.kit.rig import Joint, Limb, Rig

THIGH, SHIN = 0.40, 0.38
UPPER_ARM, FOREARM = 0.29, 0.32
ANKLE_HEIGHT = 0.11
# The feet rest apart, left foot leading. Gaits give their own positions, relative to these.
STANCE = {"l": Move(-0.17, ANKLE_HEIGHT, -0.1, yaw=4), "r": Move(0.18, ANKLE_HEIGHT, 0.11, yaw=-24)}
SIDES = {"l": -1, "r": 1}

# Only `pelvis` turns in a gait, and only `chest` is bladed. So `spine` stays square to the aim, which lets
# the client pitch it, and lay an upper-body clip over any gait.
TRUNK = (
    Joint("hips", None, Move(y=0.9)),
    Joint("pelvis", "hips"),
    Joint("spine", "hips", Move(y=0.1)),
    Joint("chest", "spine", Move(yaw=-24)),
    Joint("head", "chest", Move(y=0.43, yaw=24)),
    Joint("weapon", "spine", Move(0.2, 0.25, -0.27)),
)

ARMS = (
    Limb(
        "upper_arm_l",
        "forearm_l",
        (UPPER_ARM, FOREARM),
        goal=Joint("hand_l", "weapon", Move(-0.03, 0, -0.23)),
        bend=(-0.5, -1, 0),
    ),
    Limb(
        "upper_arm_r",
        "forearm_r",
        (UPPER_ARM, FOREARM),
        goal=Joint("hand_r", "weapon", Move(0.01, -0.02, 0)),
        bend=(0.5, -1, 0.2),
    ),
)


def soldier_rig(*fittings: Joint, shoulder_m: float = 0.25) -> Rig:
    """The rig, with any further bones that one kind of soldier has for the client to move."""
    joints = list(TRUNK)
    limbs = list(ARMS)
    for side, sign in SIDES.items():
        thigh, shin, foot = f"thigh_{side}", f"shin_{side}", f"foot_{side}"
        joints += [
            Joint(f"upper_arm_{side}", "chest", Move(shoulder_m * sign, 0.32)),
            Joint(f"forearm_{side}", f"upper_arm_{side}"),
            Joint(thigh, "pelvis", Move(0.12 * sign, -0.04)),
            Joint(shin, thigh),
            Joint(foot, shin),
        ]
        goal = Joint(f"step_{side}", None, STANCE[side])
        limbs.append(Limb(thigh, shin, (THIGH, SHIN), goal, bend=(0.15 * sign, 0.2, -1), tip=foot))
    return Rig([*joints, *fittings], limbs)
