"""The sea, and the lights of the far shore. None of it has collision."""

import random

from .. import colours, paving
from ..scene import Scene
from ..shapes import Face, Frame, Vec, at, box, lathe, mix, plate
from . import paints
from .plan import MOLE_Z, SEA_Y


def build(scene: Scene) -> None:
    dice = random.Random(5)
    _draw(scene, at(0, 0, y=SEA_Y), lathe([(700, 0), (0, 0)], 8), paints.SEA)
    for _ in range(320):
        out = dice.uniform(0, 1) ** 2 * 150
        glint = at(dice.uniform(-130 - out, 130 + out), MOLE_Z + 22 - out, y=SEA_Y + 0.05)
        scene.glow(paving.flat(glint), plate(dice.uniform(1.5, 4) + out / 20, 0.12 + out / 130), paints.GLINT)
    for x in range(-280, 281, 70):
        hill = at(x + dice.uniform(-15, 15), -270 + abs(x) * 0.3, dice.uniform(0, 60), SEA_Y)
        height = dice.uniform(14, 36)
        colour = mix(colours.SLATE, paints.MOSS, 0.2)
        _draw(scene, hill, lathe([(60, 0), (26, height * 0.7), (0, height)], 7), colour)
        for _ in range(9):
            light = at(hill.origin[0] + dice.uniform(-28, 28), hill.origin[2] + 62, y=dice.uniform(-1, 4))
            scene.glow(light, plate(1.1, 0.7), paints.PANE)
    for x, z in ((-60, -110), (15, -130), (70, -105)):
        buoy = at(x, z, y=SEA_Y)
        _draw(scene, buoy, lathe([(1.1, 0), (1.1, 0.6), (0.4, 0.9), (0.2, 3)], 6), paints.MOSS)
        scene.glow(buoy.move(y=3), box((0.5, 0.5, 0.5)), paints.NEON)


def _draw(scene: Scene, frame: Frame, faces: list[Face], colour: Vec) -> None:
    scene.backdrop += [(face, colour) for face in frame.place(faces)]
