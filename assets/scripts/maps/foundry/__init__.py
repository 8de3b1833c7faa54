"""A roofless brick hall, 48 m square, for a close deathmatch round a blast furnace."""

from .. import hours, skyline
from ..scene import Scene
from . import ground, layout, perimeter
from .markers import markers


def build() -> Scene:
    scene = Scene(hour=hours.OVERCAST_DAWN, markers=markers())
    for part in (ground, perimeter, layout):
        part.build(scene)
    skyline.build(scene, seed=12)
    return scene
