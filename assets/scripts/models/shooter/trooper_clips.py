"""The clips that only a player's soldier has. They add to those of every soldier."""

from models.kit.clip import Clip, layered
from models.kit.rig import Pose
from models.shooter import athletics, crouch, hands
from models.shooter.clips import upper_body_clips


def trooper_clips() -> list[Clip]:
    upper_body = (*upper_body_clips(), *hands.CLIPS)
    crouched = [crouch.DUCK if clip.name == "flinch" else clip for clip in upper_body]
    twins = [
        *(_twin(clip, "crouch", crouch.KNEELING) for clip in crouched),
        *(_twin(clip, "slide", athletics.SLIDING) for clip in upper_body),
    ]
    return [*athletics.CLIPS, *hands.CLIPS, *crouch.CLIPS, *twins]


def _twin(clip: Clip, prefix: str, posture: Pose) -> Clip:
    """An upper-body clip as it is played in a low posture. The standing one would straighten the back."""
    return Clip(
        f"{prefix}_{clip.name}", clip.seconds, lambda progress: layered(posture, clip.motion(progress))
    )
