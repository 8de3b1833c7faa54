"""One half of the citadel while it is built, and the measures that its parts share."""

import random
from dataclasses import dataclass
from typing import NamedTuple

from ..scene import Scene
from ..shapes import Frame, Vec
from .paints import Livery

HALF_LENGTH_M, HALF_WIDTH_M = 50, 24
# The moat reaches this far to each side of the middle, and so does the bell tower.
MOAT_M = 6
# The heights of the floors. The moat and the undercroft are at zero.
COURT_M, DAIS_M, TERRACE_M, RAMPART_M = 4, 5.6, 5.8, 9
VAULT_M = 5.2
SLAB_M = 0.7
LOW_COVER_M = 1.1


class Box(NamedTuple):
    """A box by its extents along x, y and z, as it lies in the Sun's half."""

    x: tuple[float, float]
    y: tuple[float, float]
    z: tuple[float, float]

    @property
    def size(self) -> Vec:
        return (self.x[1] - self.x[0], self.y[1] - self.y[0], self.z[1] - self.z[0])


@dataclass(frozen=True)
class Site:
    scene: Scene
    frame: Frame
    livery: Livery
    # The halves have different dice, so only decoration may use them.
    dice: random.Random

    def at(self, x: float, y: float, z: float, yaw: float = 0) -> Frame:
        return self.frame.move(x, y, z).yaw(yaw)

    def under(self, box: Box) -> Frame:
        """The frame at the middle of a box's foot."""
        return self.at(sum(box.x) / 2, box.y[0], sum(box.z) / 2)

    def over(self, box: Box) -> Frame:
        """The frame at the middle of a box's top."""
        return self.under(box).move(y=box.size[1])


# The yaw of a wall's frame, whose +z points out of the wall.
FACING_SOUTH, FACING_EAST, FACING_NORTH, FACING_WEST = 0, 90, 180, 270
# The yaw of a flight of stairs, which descends along its frame's +x.
DOWN_EAST, DOWN_NORTH, DOWN_WEST, DOWN_SOUTH = 0, 90, 180, 270
