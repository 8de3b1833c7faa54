"""A map under construction: collision solids, faces to draw, pools of light, fans and markers."""

import math
from dataclasses import dataclass, field

from .glb import Material, Mesh
from .hours import DUSK, Hour
from .markers import Marker
from .shapes import Face, Frame, Hull, Vec, box, wedge

# Shading lives in the vertices, so this spacing decides how closely it follows what stands nearby.
FINE_M, COARSE_M = 2.0, 8.0


@dataclass(frozen=True)
class Patch:
    face: Face
    colour: Vec
    spacing_m: float


@dataclass(frozen=True)
class Pool:
    """A pool of lamplight, which is baked into whatever is within reach of its centre."""

    centre: Vec
    reach_m: float
    tint: Vec


@dataclass
class Scene:
    hour: Hour = DUSK
    solids: list[list[Face]] = field(default_factory=list)
    fences: list[list[Face]] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)
    hulls: list[list[Face]] = field(default_factory=list)
    backdrop: list[tuple[Face, Vec]] = field(default_factory=list)
    glowing: dict[Material, list[Face]] = field(default_factory=dict)
    pools: list[Pool] = field(default_factory=list)
    fans: list[tuple[Frame, Mesh]] = field(default_factory=list)
    markers: list[Marker] = field(default_factory=list)

    def block(self, frame: Frame, size: Vec) -> None:
        """Adds an invisible collision box."""
        self.solids.append(frame.place(box(size)))

    def fence(self, frame: Frame, size: Vec) -> None:
        """Adds a collision box that stands in open air to keep players in, and so shades nothing."""
        self.fences.append(frame.place(box(size)))

    def slope(self, frame: Frame, size: Vec) -> None:
        """Adds an invisible collision ramp."""
        self.solids.append(frame.place(wedge(size)))

    def column(self, frame: Frame, radius: float, height: float, sides: int = 12) -> None:
        """Adds invisible crossed boxes, whose outline is exactly that of a `lathe` with as many sides."""
        for i in range(sides // 2):
            side = 2 * radius * math.tan(math.pi / sides)
            self.block(frame.yaw(i * 360 / sides), (side, height, 2 * radius))

    def draw(self, frame: Frame, faces: list[Face], colour: Vec, spacing_m: float = COARSE_M) -> None:
        """Adds faces that are drawn and have no collision."""
        self.patches += [Patch(face, colour, spacing_m) for face in frame.place(faces)]
        if isinstance(faces, Hull):
            self.hulls.append(frame.place(faces))

    def glow(self, frame: Frame, faces: list[Face], material: Material) -> None:
        """Adds glowing faces that have no collision."""
        self.glowing.setdefault(material, []).extend(frame.place(faces))

    def solid(
        self, frame: Frame, size: Vec, colour: Vec, bevel: float = 0, spacing_m: float = FINE_M
    ) -> None:
        """Adds a box that is drawn and has collision."""
        self.block(frame, size)
        self.draw(frame, box(size, bevel), colour, spacing_m)

    def light(self, frame: Frame, reach_m: float, material: Material) -> None:
        self.pools.append(Pool(frame.origin, reach_m, material.glow))
