"""A harbour by night, 208 by 160 m, for 32 to 64 players."""

from .. import hours
from ..scene import Scene
from . import dressing, ground, horizon, layout
from .markers import markers


def build() -> Scene:
    scene = Scene(hour=hours.NIGHT, markers=markers())
    for part in (ground, layout, dressing, horizon):
        part.build(scene)
    return scene
