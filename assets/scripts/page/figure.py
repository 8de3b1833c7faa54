"""Poses one of the game's models for a picture."""

from pathlib import Path

import numpy as np

from palette import Colour

from .model import Array, Model, Triangles

MODELS = Path(__file__).parents[2] / "models"


def _turn(axis: int, degrees: float) -> Array:
    one, other = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.eye(4)
    matrix[one, one] = matrix[other, other] = np.cos(np.radians(degrees))
    matrix[other, one] = np.sin(np.radians(degrees))
    matrix[one, other] = -matrix[other, one]
    return matrix


def figure(
    name: str,
    at: tuple[float, float, float] = (0, 0, 0),
    *,
    facing: float = 0,
    tilt: float = 8,
    lean: float = 0,
    scale: float = 1,
    pose: tuple[str, float] = ("", 0),
    tint: Colour = Colour.TEAL,
    weapon: str = "",
) -> Triangles:
    """A model that faces the viewer, turned right by `facing`, towards them by `tilt` and to the left by `lean`."""
    model = Model(MODELS / f"{name}.glb", *pose)
    triangles = model.triangles(tint.linear)
    if weapon:
        triangles += Model(MODELS / f"{weapon}.glb").triangles(tint.linear).transformed(model.bone("weapon"))
    matrix = _turn(2, lean) @ _turn(0, tilt) @ _turn(1, 180 + facing)
    matrix[:3, :3] *= scale
    matrix[:3, 3] = at
    return triangles.transformed(matrix)
