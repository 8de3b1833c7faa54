"""Skeletons of rigid parts, and where a pose puts each bone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt

from mathutils import Matrix, Vector

from models.kit.move import STILL, Move

# How far each named joint or goal is from its rest, in its parent's frame.
Pose = Mapping[str, Move]


@dataclass(frozen=True)
class Joint:
    name: str
    parent: str | None
    rest: Move = STILL


@dataclass(frozen=True)
class Limb:
    """Two bones that reach for a goal. Each hangs down its own -y, with the knee or elbow to its -z."""

    upper: str
    lower: str
    lengths: tuple[float, float]
    goal: Joint
    # Where the knee or elbow points, in the frame of the bone that the limb hangs from.
    bend: tuple[float, float, float]
    # A bone at the far end, which takes the goal's turn.
    tip: str | None = None


@dataclass(frozen=True)
class Rig:
    """A skeleton. Its joints are listed parents first."""

    joints: Sequence[Joint]
    limbs: Sequence[Limb] = ()
    scale: float = 1

    def solve(self, pose: Pose) -> dict[str, Matrix]:
        """Each bone's transform in the model's frame."""
        placed: dict[str, Matrix] = {}
        for joint in self.joints:
            placed[joint.name] = _place(joint, pose, placed)
        for limb in self.limbs:
            placed |= _reach(limb, placed[limb.upper], _place(limb.goal, pose, placed))
        for matrix in placed.values():
            matrix.translation *= self.scale
        return placed

    def placing(self, pose: Pose, **places: Move) -> Pose:
        """The pose with joints or goals moved to places in the model's frame. Name parents first."""
        joints = {joint.name: joint for joint in (*self.joints, *(limb.goal for limb in self.limbs))}
        for name, place in places.items():
            local = _parent_frame(joints[name], self.solve(pose)).inverted() @ place.matrix()
            pose = {**pose, name: Move.of(local).plus(joints[name].rest.times(-1))}
        return pose

    def solve_local(self, pose: Pose) -> dict[str, Matrix]:
        """Each bone's transform in its parent's frame."""
        placed = self.solve(pose)
        return {
            joint.name: _parent_frame(joint, placed).inverted() @ placed[joint.name] for joint in self.joints
        }


def _parent_frame(joint: Joint, placed: Mapping[str, Matrix]) -> Matrix:
    return placed[joint.parent] if joint.parent else Matrix()


def _place(joint: Joint, pose: Pose, placed: Mapping[str, Matrix]) -> Matrix:
    return _parent_frame(joint, placed) @ joint.rest.plus(pose.get(joint.name, STILL)).matrix()


def _reach(limb: Limb, socket: Matrix, goal: Matrix) -> dict[str, Matrix]:
    upper, lower = limb.lengths
    start = socket.translation
    line = goal.translation - start
    # A limb that cannot reach stops just short of straight, where its hinge is still defined.
    span = min(line.length, (upper + lower) * 0.999)
    line.normalize()
    hinge = line.cross(socket.to_3x3() @ Vector(limb.bend)).normalized()
    along = (upper**2 - lower**2 + span**2) / (2 * span)
    middle = start + line * along + hinge.cross(line) * sqrt(upper**2 - along**2)
    end = start + line * span
    bones = {limb.upper: _hang(start, middle, hinge), limb.lower: _hang(middle, end, hinge)}
    if limb.tip:
        bones[limb.tip] = Matrix.LocRotScale(end, goal.to_quaternion(), None)
    return bones


def _hang(start: Vector, end: Vector, hinge: Vector) -> Matrix:
    up = (start - end).normalized()
    return Matrix.LocRotScale(start, Matrix((hinge, up, hinge.cross(up))).transposed(), None)
