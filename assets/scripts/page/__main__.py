"""Run from the repository root: PYTHONPATH=assets/scripts python3 -m page client/web"""

import argparse
from pathlib import Path

from palette import Colour

from . import skyline
from .drawing import Frame, draw
from .figure import figure
from .model import Triangles


def _pictures() -> dict[str, tuple[Triangles, Frame]]:
    thumbnail = Frame(-0.75, -0.5, 1.5, 1, 220)
    return {
        "heroes": (
            figure("trooper", (0, 0.14, 2), facing=30, scale=1.12, pose=("idle_shift", 1.8), weapon="shotgun")
            + figure("knight", (-0.72, 0.16, 4), facing=-42, lean=-5, scale=1.15, tint=Colour.GRASS)
            + figure("heavy", (0.85, 0.28, -2), facing=22, scale=0.874, tint=Colour.ORANGE),
            Frame(
                -1.8, 0, 3.35, 2.25, 360, shadows=((0, 0.15, 0.5), (-0.72, 0.17, 0.42), (0.85, 0.29, 0.48))
            ),
        ),
        "planes": (
            figure("plane", (-0.3, -0.5, 2), facing=52, tilt=16, lean=12)
            + figure("plane", (-0.9, 1.1, -4), facing=58, tilt=12, lean=6, scale=0.5, tint=Colour.SKY)
            + figure("star", (1.35, 0.55, -2), facing=-20, lean=-12, scale=0.45),
            Frame(-1.7, -1.5, 3.5, 3.1, 220),
        ),
        "assault": (figure("trooper", (-0.25, -1.72, 0), facing=48, scale=1.2, weapon="rifle"), thumbnail),
        "survival": (
            figure("swarmer", (-0.42, -0.3, 0), facing=24, tilt=14, scale=0.34, tint=Colour.ORANGE)
            + figure("swarmer", (0.1, -0.62, 2), facing=-26, tilt=12, scale=0.58, tint=Colour.ORANGE),
            thumbnail,
        ),
        "deathmatch": (
            figure("rifleman", (-0.25, -1.74, 0), facing=42, scale=1.2, tint=Colour.ORANGE),
            thumbnail,
        ),
        "team-deathmatch": (
            figure("trooper", (-0.42, -1.74, 0), facing=-28, scale=1.2, tint=Colour.ORANGE)
            + figure("trooper", (0.2, -1.8, 2), facing=32, scale=1.25, weapon="rifle"),
            thumbnail,
        ),
        "ctf": (
            figure(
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
        "flight": (figure("plane", (-0.05, -0.02, 0), facing=62, tilt=14, lean=10, scale=0.52), thumbnail),
        "crypt": (
            figure("knight", (-0.35, -0.56, 0), facing=52, lean=6, scale=1.1, tint=Colour.GRASS),
            thumbnail,
        ),
        "campaign": (figure("star", (-0.05, -0.03, 0), facing=20, lean=10, scale=0.54), thumbnail),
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
