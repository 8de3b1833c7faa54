"""A translation and a rotation, in a form that is short to write and can be blended."""

from math import degrees, radians
from typing import NamedTuple

from mathutils import Euler, Matrix


class Move(NamedTuple):
    """A transform in metres and degrees. Positive pitch looks up, yaw turns left and roll leans left."""

    x: float = 0
    y: float = 0
    z: float = 0
    pitch: float = 0
    yaw: float = 0
    roll: float = 0

    @staticmethod
    def of(matrix: Matrix) -> "Move":
        return Move(*matrix.translation, *map(degrees, matrix.to_euler("ZXY")))

    def matrix(self) -> Matrix:
        turn = Euler((radians(self.pitch), radians(self.yaw), radians(self.roll)), "ZXY")
        return Matrix.LocRotScale((self.x, self.y, self.z), turn, None)

    def plus(self, other: "Move") -> "Move":
        return Move(*(a + b for a, b in zip(self, other, strict=True)))

    def times(self, factor: float) -> "Move":
        return Move(*(value * factor for value in self))


STILL = Move()
