"""Stonework that tiles and fittings share."""

from collections.abc import Mapping

from mathutils import Vector

from models.kit.model import Model
from models.kit.shape import Paint, Shape, join
from models.kit.solids import box
from palette import Colour

SLAB_M = 0.16
COURSE_M = 0.46
COURSES = 4
DEPTH_M = SLAB_M + COURSES * COURSE_M


def stonework(nodes: Mapping[str, Shape], glow: Colour = Colour.FLAME) -> Model:
    """A model that fades to black below the floor, so that a pit beside it has no bottom."""
    return Model(nodes, glow=glow, fade=_fade)


def flagstone(paint: Paint) -> Shape:
    return box(0.98, SLAB_M, 0.98, paint, 0.035).at(y=-SLAB_M / 2)


def pier() -> Shape:
    """The pillar under a cell. Each course overhangs the next, which draws a joint without a bevel's cost."""
    course = box(0.93, COURSE_M, 0.93, Colour.STEEL, top=1.06)
    return join(
        course.shaded(0.7 if index % 2 else 1).at(y=-SLAB_M - COURSE_M * (index + 0.5))
        for index in range(COURSES)
    )


def _fade(point: Vector) -> float:
    return min(1, max(0, 1 + point.y / DEPTH_M)) ** 3
