"""Animations, as functions from progress to a pose."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise

from models.kit.move import STILL
from models.kit.rig import Pose

FRAMES_PER_SECOND = 30

# From progress, 0 to 1, to the pose at that moment.
Motion = Callable[[float], Pose]


@dataclass(frozen=True)
class Clip:
    name: str
    seconds: float
    motion: Motion

    def frames(self) -> list[Pose]:
        """The clip's frames. They include both ends, so that a loop's last frame repeats its first."""
        last = round(self.seconds * FRAMES_PER_SECOND)
        return [self.motion(frame / last) for frame in range(last + 1)]


def keyed(keys: Mapping[float, Pose]) -> Motion:
    """Eases through poses at given moments. Both ends are the rest pose unless given."""
    ends: dict[float, Pose] = {0: {}, 1: {}}
    poses = {**ends, **keys}

    def motion(progress: float) -> Pose:
        start, end = next(span for span in pairwise(sorted(poses)) if progress <= span[1])
        weight = ease((progress - start) / (end - start))
        return layered(_weighted(poses[start], 1 - weight), _weighted(poses[end], weight))

    return motion


def layered(base: Pose, over: Pose) -> Pose:
    return {name: base.get(name, STILL).plus(over.get(name, STILL)) for name in {**base, **over}}


def ease(progress: float) -> float:
    return progress * progress * (3 - 2 * progress)


def _weighted(pose: Pose, weight: float) -> Pose:
    return {name: move.times(weight) for name, move in pose.items()}
