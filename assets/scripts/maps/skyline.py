"""The town beyond the wall. It has no collision, and is too far off to need contact shading."""

import random

from . import colours, fittings
from .scene import Scene
from .shapes import Face, Frame, Vec, at, box, lathe, mix, plate, spread, walls

LIT_SHARE = 0.3


def build(scene: Scene, seed: int) -> None:
    dice = random.Random(seed)
    _draw(scene, at(0, 0, y=-0.3), lathe([(260, 0), (0, 0)], 8), colours.SLATE)
    for yaw in (0, 90, 180, 270):
        side = at(0, 0, yaw)
        for distance, tallest, haze in ((80, 22, 0.1), (125, 52, 0.45)):
            for x in spread(2 * distance, 21):
                plot = side.move(x, -0.3, -distance - dice.uniform(0, 14))
                size = (dice.uniform(11, 18), dice.uniform(0.5, 1) * tallest, dice.uniform(10, 15))
                _block(
                    scene, plot, size, mix(colours.DISTANCE, colours.STEEL, haze + dice.uniform(0, 0.3)), dice
                )
    for x, z in ((-16, -104), (14, -108), (106, 20)):
        _cooling_tower(scene, at(x, z))
    for x, z, height in (
        (-66, -18, 34),
        (-66, -10, 28),
        (62, -64, 36),
        (-8, 66, 32),
        (-1, 66, 32),
        (67, -8, 27),
    ):
        _stack(scene, at(x, z), height)


def _draw(scene: Scene, frame: Frame, faces: list[Face], colour: Vec) -> None:
    scene.backdrop += [(face, colour) for face in frame.place(faces)]


def _block(scene: Scene, frame: Frame, size: Vec, colour: Vec, dice: random.Random) -> None:
    width, height, depth = size
    _draw(scene, frame, box(size), colour)
    roof = frame.move(dice.uniform(-2, 2), height)
    loft = dice.uniform(1.5, 5)
    _draw(scene, roof, box((width * 0.45, loft, depth * 0.6)), colour)
    if dice.random() < 0.4:
        _draw(scene, roof, box((0.35, loft + 6, 0.35)), colour)
        fittings.beacon(scene, roof.move(y=loft + 6), 0.35)
    front, _ = walls(frame, width, depth)[0]
    for y in range(7, int(height) - 2, 3):
        for x in spread(width - 2, 2.4):
            if dice.random() < LIT_SHARE:
                scene.glow(front.move(x, y, 0.1), plate(1.4, 0.9), colours.WINDOW)


def _cooling_tower(scene: Scene, frame: Frame) -> None:
    profile = [(14, -0.3), (10.5, 16), (8.6, 28), (8.2, 35), (8.6, 41)]
    _draw(scene, frame, lathe(profile, 16), colours.PAVING)
    _draw(scene, frame, lathe([(8.6, 41), (9.2, 45), (0, 44)], 16), colours.RUST)


def _stack(scene: Scene, frame: Frame, height: float) -> None:
    _draw(scene, frame, lathe([(2, -0.3), (1.3, height - 6)], 8), colours.STEEL)
    for i, colour in enumerate((colours.RUST, colours.SILVER, colours.RUST)):
        _draw(scene, frame.move(y=height - 6 + 2 * i), lathe([(1.3, 0), (1.3, 2), (0, 2)], 8), colour)
    fittings.beacon(scene, frame.move(y=height), 0.4)
