"""Shapes that only the harbour uses."""

import math

from ..shapes import Face, Vec, box, normal


def disc(radius: float, sides: int = 20) -> Face:
    """A disc on a wall, round the frame's origin."""
    return [
        (radius * math.cos(i * math.tau / sides), radius * math.sin(i * math.tau / sides), 0)
        for i in range(sides)
    ]


def shell(size: Vec, has_top: bool = True) -> list[Face]:
    """A box without the faces that nobody sees: its bottom, and its top if something covers that."""
    highest = 1 if has_top else 0
    return [face for face in box(size) if 0 <= round(normal(face)[1]) <= highest]
