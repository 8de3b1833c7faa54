"""All the clips in the trooper's file. The guards have the same rig, and borrow them."""

from models.kit.clip import Clip, layered
from models.kit.rig import Pose
from models.shooter import athletics, crouch, downed, hands
from models.shooter.clips import soldier_clips, upper_body_clips


def trooper_clips() -> list[Clip]:
    upper_body = (*upper_body_clips(), *hands.CLIPS)
    crouched = [crouch.DUCK if clip.name == "flinch" else clip for clip in upper_body]
    twins = [
        *(_twin(clip, "crouch", crouch.KNEELING) for clip in crouched),
        *(_twin(clip, "slide", athletics.SLIDING) for clip in upper_body),
    ]
    return [*soldier_clips(), *athletics.CLIPS, *hands.CLIPS, *crouch.CLIPS, *downed.CLIPS, *twins]


def _twin(clip: Clip, prefix: str, posture: Pose) -> Clip:
    """An upper-body clip as it is played in a low posture. The standing one would straighten the back."""
    return Clip(
        f"{prefix}_{clip.name}", clip.seconds, lambda progress: layered(posture, clip.motion(progress))
    )
