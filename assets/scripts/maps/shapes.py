"""Frames and convex shapes, in glTF's axes: metres, y up, faces counter-clockwise from outside."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product

Vec = tuple[float, float, float]
Face = list[Vec]


class Hull(list[Face]):
    """The faces of a closed convex volume, which hide whatever is inside it."""


def add(a: Vec, b: Vec, scale: float = 1.0) -> Vec:
    return (a[0] + b[0] * scale, a[1] + b[1] * scale, a[2] + b[2] * scale)


def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def mix(a: Vec, b: Vec, share: float) -> Vec:
    return add(a, add(b, a, -1), share)


def scaled(a: Vec, factor: float) -> Vec:
    return (a[0] * factor, a[1] * factor, a[2] * factor)


def middle(points: Sequence[Vec]) -> Vec:
    x, y, z = (math.fsum(axis) / len(points) for axis in zip(*points, strict=True))
    return (x, y, z)


def normal(face: Face) -> Vec:
    a, b = add(face[1], face[0], -1), add(face[2], face[0], -1)
    cross = (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])
    return scaled(cross, 1 / math.hypot(*cross))


def _turn(a: Vec, b: Vec, degrees: float) -> tuple[Vec, Vec]:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return add(scaled(a, cos), b, sin), add(scaled(b, cos), a, -sin)


@dataclass(frozen=True)
class Frame:
    """A position and an orientation. Every method works in the frame's own axes."""

    origin: Vec = (0, 0, 0)
    x: Vec = (1, 0, 0)
    y: Vec = (0, 1, 0)
    z: Vec = (0, 0, 1)

    @property
    def heading_degrees(self) -> float:
        return math.degrees(math.atan2(self.z[0], self.z[2]))

    def point(self, p: Vec) -> Vec:
        return add(add(add(self.origin, self.x, p[0]), self.y, p[1]), self.z, p[2])

    def move(self, x: float = 0, y: float = 0, z: float = 0) -> Frame:
        return Frame(self.point((x, y, z)), self.x, self.y, self.z)

    def yaw(self, degrees: float) -> Frame:
        z, x = _turn(self.z, self.x, degrees)
        return Frame(self.origin, x, self.y, z)

    def pitch(self, degrees: float) -> Frame:
        y, z = _turn(self.y, self.z, degrees)
        return Frame(self.origin, self.x, y, z)

    def roll(self, degrees: float) -> Frame:
        x, y = _turn(self.x, self.y, degrees)
        return Frame(self.origin, x, y, self.z)

    def place(self, faces: list[Face]) -> list[Face]:
        return [[self.point(p) for p in face] for face in faces]


def at(x: float, z: float, yaw: float = 0, y: float = 0) -> Frame:
    """A frame at a position on the map's ground plan."""
    return Frame((x, y, z)).yaw(yaw)


def _outward(faces: list[Face]) -> Hull:
    centre = middle([p for face in faces for p in face])
    return Hull(face if dot(normal(face), add(face[0], centre, -1)) > 0 else face[::-1] for face in faces)


def extrusion(outline: Sequence[tuple[float, float]], depth: float) -> Hull:
    """A convex outline in the xy plane, given a depth centred on z = 0."""
    back: Face = [(x, y, -depth / 2) for x, y in outline]
    front: Face = [(x, y, depth / 2) for x, y in outline]
    sides = [[back[i - 1], back[i], front[i], front[i - 1]] for i in range(len(outline))]
    return _outward([back, front, *sides])


def wedge(size: Vec) -> Hull:
    """A slope that is highest at x = 0 and meets the ground at +x."""
    return extrusion([(0, 0), (size[0], 0), (0, size[1])], size[2])


def box(size: Vec, bevel: float = 0) -> Hull:
    """A box that stands on the origin. Its foot has no bevel, since nobody sees one there."""
    x, y, z = size[0] / 2, size[1], size[2] / 2
    if not bevel:
        return extrusion([(-x, 0), (x, 0), (x, y), (-x, y)], size[2])
    foot: Face = []
    top: Face = []
    for sx, sz in ((1, 1), (-1, 1), (-1, -1), (1, -1)):
        pair: Face = [(sx * x, 0, sz * (z - bevel)), (sx * (x - bevel), 0, sz * z)]
        foot += pair if sx == sz else pair[::-1]
        top.append((sx * (x - bevel), y, sz * (z - bevel)))
    rim: Face = [(px, y - bevel, pz) for px, _, pz in foot]
    faces = [foot, top] + [[foot[i - 1], foot[i], rim[i], rim[i - 1]] for i in range(8)]
    for i in range(4):
        faces += [[rim[2 * i], rim[2 * i + 1], top[i]], [rim[2 * i - 1], rim[2 * i], top[i], top[i - 1]]]
    return _outward(faces)


def lathe(profile: Sequence[tuple[float, float]], sides: int = 12) -> list[Face]:
    """(radius, height) pairs turned about y, from the bottom up. A radius reaches the flat of a side."""
    half = math.pi / sides

    def corner(radius: float, height: float, index: int) -> Vec:
        reach, angle = radius / math.cos(half), (2 * (index % sides) + 1) * half
        return (reach * math.sin(angle), height, reach * math.cos(angle))

    faces: list[Face] = []
    for (low, high), i in product(pairwise(profile), range(sides)):
        quad = [corner(*low, i), corner(*low, i + 1), corner(*high, i + 1), corner(*high, i)]
        faces.append(list(dict.fromkeys(quad)))
    return faces


def plate(width: float, height: float, lean: float = 0) -> list[Face]:
    """One face that stands on the origin and looks along +z; `lean` shifts its upper edge."""
    x = width / 2
    return [[(-x, 0, 0), (x, 0, 0), (x + lean, height, 0), (-x + lean, height, 0)]]


def rib(width: float, height: float, depth: float) -> list[Face]:
    """One upright fold of corrugated sheet, standing out along +z, with open ends."""
    plan = ((-width / 2, 0.0), (depth - width / 2, depth), (width / 2 - depth, depth), (width / 2, 0.0))
    return [[(a, 0, p), (b, 0, q), (b, height, q), (a, height, p)] for (a, p), (b, q) in pairwise(plan)]


def walls(frame: Frame, width: float, depth: float) -> list[tuple[Frame, float]]:
    """The front, back, right and left of a box: a frame that looks out from each, and its length."""
    sides = ((0, width, depth), (180, width, depth), (90, depth, width), (270, depth, width))
    return [(frame.yaw(yaw).move(z=across / 2), length) for yaw, length, across in sides]


def spread(length: float, pitch: float) -> list[float]:
    """Centres of equal bays, each about `pitch` wide, along a length centred on zero."""
    count = max(1, round(length / pitch))
    return [(i + 0.5) * length / count - length / 2 for i in range(count)]
