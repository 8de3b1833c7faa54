"""A harbour by night, 208 by 160 m, for 32 to 64 players."""

from ..hours import Hour
from ..scene import Scene
from . import ground, horizon, layout
from .markers import markers

MOONLIGHT = Hour("sky_night", deepest_shade=(0.2, 0.23, 0.36), lamplight_gain=3.2)


def build() -> Scene:
    scene = Scene(hour=MOONLIGHT, markers=markers())
    for part in (ground, layout, horizon):
        part.build(scene)
    return scene
