"""A factory yard, 100 m square, with three lanes and a landmark in each quarter."""

from .. import hours, skyline
from ..scene import Scene
from . import ground, layout, perimeter
from .markers import markers


def build() -> Scene:
    scene = Scene(hour=hours.EVENING, markers=markers())
    for part in (ground, perimeter, layout):
        part.build(scene)
    skyline.build(scene, seed=7)
    return scene
