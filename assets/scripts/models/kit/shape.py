"""Painted faces, and ways to place and repeat them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto

from mathutils import Matrix, Vector

from models.kit.move import Move
from palette import Colour


class Coat(Enum):
    """Paint whose colour belongs to the material, so that the client can change it."""

    TINT = auto()
    DARK_TINT = auto()
    GLOW = auto()


Paint = Colour | Coat


@dataclass(frozen=True)
class Face:
    """A flat polygon, anticlockwise from outside."""

    points: tuple[Vector, ...]
    paint: Paint
    brightness: float = 1
    bone: str | None = None


@dataclass(frozen=True)
class Shape:
    """An immutable collection of faces. `+` joins two."""

    faces: tuple[Face, ...] = ()

    def __add__(self, other: "Shape") -> "Shape":
        return Shape(self.faces + other.faces)

    def each(self, change: Callable[[Face], Face]) -> "Shape":
        return Shape(tuple(map(change, self.faces)))

    def transformed(self, matrix: Matrix) -> "Shape":
        winding = -1 if matrix.is_negative else 1
        return self.each(lambda face: replace(face, points=tuple(matrix @ p for p in face.points[::winding])))

    def at(self, x: float = 0, y: float = 0, z: float = 0) -> "Shape":
        return self.transformed(Move(x, y, z).matrix())

    def turned(self, pitch: float = 0, yaw: float = 0, roll: float = 0) -> "Shape":
        return self.transformed(Move(pitch=pitch, yaw=yaw, roll=roll).matrix())

    def stretched(self, x: float = 1, y: float = 1, z: float = 1) -> "Shape":
        return self.transformed(Matrix.Diagonal((x, y, z, 1)))

    def scaled(self, factor: float) -> "Shape":
        return self.stretched(factor, factor, factor)

    def forward(self) -> "Shape":
        """Tips an upright shape over, so that its top points ahead."""
        return self.turned(pitch=-90)

    def paired(self) -> "Shape":
        """This shape and its mirror image across x = 0."""
        return self + self.stretched(x=-1)

    def ring(self, count: int) -> "Shape":
        """Copies spread evenly round the y axis."""
        return join(self.turned(yaw=360 * index / count) for index in range(count))

    def shaded(self, factor: float) -> "Shape":
        return self.each(lambda face: replace(face, brightness=face.brightness * factor))

    def bound_to(self, bone: str) -> "Shape":
        return self.each(lambda face: replace(face, bone=bone))


def join(shapes: Iterable[Shape]) -> Shape:
    return sum(shapes, Shape())
