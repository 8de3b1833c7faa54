"""Run from the repository root: PYTHONPATH=assets/scripts python3 -m page client/web"""

import argparse
from pathlib import Path

import numpy as np

from palette import Colour

from . import skyline
from .drawing import Frame, draw
from .model import Array, Model, Triangles

MODELS = Path(__file__).parents[2] / "models"


def _turn(axis: int, degrees: float) -> Array:
    one, other = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.eye(4)
    matrix[one, one] = matrix[other, other] = np.cos(np.radians(degrees))
    matrix[other, one] = np.sin(np.radians(degrees))
    matrix[one, other] = -matrix[other, one]
    return matrix


def _figure(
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


def _pictures() -> dict[str, tuple[Triangles, Frame]]:
    thumbnail = Frame(-0.75, -0.5, 1.5, 1, 220)
    return {
        "heroes": (
            _figure(
                "trooper", (0, 0.14, 2), facing=30, scale=1.12, pose=("idle_shift", 1.8), weapon="shotgun"
            )
            + _figure("knight", (-0.72, 0.16, 4), facing=-42, lean=-5, scale=1.15, tint=Colour.GRASS)
            + _figure("heavy", (0.85, 0.28, -2), facing=22, scale=0.76, tint=Colour.ORANGE),
            Frame(
                -1.8, 0, 3.35, 2.25, 360, shadows=((0, 0.15, 0.5), (-0.72, 0.17, 0.42), (0.85, 0.29, 0.48))
            ),
        ),
        "planes": (
            _figure("plane", (-0.3, -0.5, 2), facing=52, tilt=16, lean=12)
            + _figure("plane", (-0.9, 1.1, -4), facing=58, tilt=12, lean=6, scale=0.5, tint=Colour.SKY)
            + _figure("star", (1.35, 0.55, -2), facing=-20, lean=-12, scale=0.45),
            Frame(-1.7, -1.5, 3.5, 3.1, 220),
        ),
        "assault": (_figure("trooper", (-0.25, -1.72, 0), facing=48, scale=1.2, weapon="rifle"), thumbnail),
        "deathmatch": (
            _figure("rifleman", (-0.25, -1.74, 0), facing=42, scale=1.2, tint=Colour.ORANGE),
            thumbnail,
        ),
        "team-deathmatch": (
            _figure("trooper", (-0.42, -1.74, 0), facing=-28, scale=1.2, tint=Colour.ORANGE)
            + _figure("trooper", (0.2, -1.8, 2), facing=32, scale=1.25, weapon="rifle"),
            thumbnail,
        ),
        "ctf": (
            _figure(
                "flag",
                (-0.48, -1.72, 0),
                facing=-72,
                lean=-3,
                scale=0.92,
                pose=("wave", 0.2),
                tint=Colour.ORANGE,
            ),
            thumbnail,
        ),
        "flight": (_figure("plane", (-0.05, -0.02, 0), facing=62, tilt=14, lean=10, scale=0.52), thumbnail),
        "crypt": (
            _figure("knight", (-0.35, -0.56, 0), facing=52, lean=6, scale=1.1, tint=Colour.GRASS),
            thumbnail,
        ),
        "campaign": (_figure("star", (-0.05, -0.03, 0), facing=20, lean=10, scale=0.54), thumbnail),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="page", description="Draw the page's pictures.")
    parser.add_argument("folder", type=Path, help="where to write the .svg files")
    folder = parser.parse_args().folder
    if not folder.is_dir():
        parser.error(f"{folder} is not a folder")

    (folder / "skyline.svg").write_text(skyline.draw())
    for name, (triangles, frame) in _pictures().items():
        (folder / f"{name}.svg").write_text(draw(triangles, frame))


if __name__ == "__main__":
    main()
