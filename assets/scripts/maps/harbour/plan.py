"""The harbour's extent, and how a place in one half is mirrored into the other. North is -z, toward the sea."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..shapes import Frame, Vec, at

HALF_WIDTH_M = 104
QUAY_Z, SOUTH_Z = -56, 80
# A mole runs out to sea from each end of the quay.
MOLE_X, MOLE_Z = 72, -80
SEA_Y = -2.2
# The upper level: the ship's deck, the bridges and the top of the clock tower's terrace.
UPPER_M = 4.0
# A player mantles a ledge of this height, and a guard takes the stairs beside it.
LEDGE_M = 2.0

# Where a piece's +x points: away from the middle of the map, to the sea, to the middle, or to the town.
OUTWARD, SEAWARD, INWARD, LANDWARD = 0, 90, 180, 270

Point = tuple[float, float]


@dataclass(frozen=True)
class Plot:
    """A rectangle on the ground plan, and the height of its floor."""

    west: float
    north: float
    east: float
    south: float
    y: float = 0

    @property
    def length(self) -> float:
        return max(self.east - self.west, self.south - self.north)

    @property
    def breadth(self) -> float:
        return min(self.east - self.west, self.south - self.north)

    @property
    def frame(self) -> Frame:
        """The middle of the plot, with x along its length."""
        yaw = 0 if self.east - self.west >= self.south - self.north else 90
        return at((self.west + self.east) / 2, (self.north + self.south) / 2, yaw, self.y)

    def size(self, height: float, margin: float = 0) -> Vec:
        return (self.length + 2 * margin, height, self.breadth + 2 * margin)

    def holds(self, x: float, z: float) -> bool:
        return self.west < x < self.east and self.north < z < self.south


@dataclass(frozen=True)
class Half:
    """The west or the east of the map. Its methods take an x that is measured outward from the middle."""

    sign: int

    def at(self, x: float, z: float, heading: float = OUTWARD, y: float = 0) -> Frame:
        return at(self.sign * x, z, heading if self.sign > 0 else 180 - heading, y)

    def plot(self, inner: float, north: float, outer: float, south: float, y: float = 0) -> Plot:
        west, east = sorted((self.sign * inner, self.sign * outer))
        return Plot(west, north, east, south, y)

    def span(self, start: Point, end: Point, y: float = 0) -> tuple[Frame, float]:
        """The middle of a line, with x along it, and the line's length."""
        heading = math.degrees(math.atan2(start[1] - end[1], end[0] - start[0]))
        middle = self.at((start[0] + end[0]) / 2, (start[1] + end[1]) / 2, heading, y)
        return middle, math.dist(start, end)


WEST, EAST = Half(-1), Half(1)
HALVES = (WEST, EAST)
