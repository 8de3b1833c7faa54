"""Brickwork. A detail takes a frame whose +z points out of its wall."""

import math
import random

from .. import buildings, colours, fittings
from ..scene import Scene
from ..shapes import Face, Frame, Vec, box, plate, scaled, spread, walls

COURSE_M, BRICK_M = 0.35, 0.8
PLINTH_M = 1.1
PARTITION_M, THICKNESS_M = 4.4, 0.6
DOOR_WIDTH_M, DOOR_HEIGHT_M = 3.0, 3.3


def bricks(scene: Scene, wall: Frame, width: float, height: float) -> None:
    """A few scattered bricks, which suggest brickwork for a fraction of the triangles."""
    dice = random.Random(round(131 * wall.origin[0] + 17 * wall.origin[2]))
    for course in range(int(height / COURSE_M)):
        for x in spread(width - BRICK_M / 2, BRICK_M):
            if dice.random() < 0.2:
                brick = wall.move(
                    x + (course % 2 - 0.5) * BRICK_M / 2, course * COURSE_M, fittings.COAT_M / 2
                )
                tone = scaled(colours.BRICK, dice.choice((0.68, 1.3)))
                scene.draw(brick, plate(BRICK_M - 0.12, COURSE_M - 0.06), tone)


def arch(width: float, height: float) -> list[Face]:
    """A flat face like a `plate`, with a round top."""
    radius = width / 2
    turns = (math.radians(degrees) for degrees in range(0, 181, 30))
    head: Face = [(radius * math.cos(turn), height - radius * (1 - math.sin(turn)), 0) for turn in turns]
    return [[(-radius, 0, 0), (radius, 0, 0), *head]]


def arched_window(scene: Scene, wall: Frame, width: float, height: float) -> None:
    scene.draw(wall.move(z=0.02), arch(width + 0.5, height + 0.25), colours.CONCRETE)
    scene.draw(wall.move(y=-0.2), box((width + 0.7, 0.2, 0.24)), colours.CONCRETE)
    scene.glow(wall.move(z=0.035), arch(width, height), colours.WINDOW)
    for side in (-1, 1):
        fittings.paint(scene, wall.move(side * width / 6, z=0.04), 0.1, height - width / 16, colours.INK)
    for share in (0, 1 / 3, 2 / 3, 1):
        fittings.paint(scene, wall.move(y=share * (height - width / 2), z=0.04), width, 0.1, colours.INK)


def partition(scene: Scene, frame: Frame, length: float, dado: Vec) -> None:
    scene.solid(frame, (length, PARTITION_M, THICKNESS_M), colours.BRICK)
    scene.draw(frame, box((length + 0.06, PLINTH_M, THICKNESS_M + 0.1), 0.04), dado, 2)
    _coping(scene, frame, length)
    for wall, _ in walls(frame, length, THICKNESS_M)[:2]:
        bricks(scene, wall.move(y=PLINTH_M + 0.1), length, PARTITION_M - PLINTH_M - 0.4)


def pier(scene: Scene, frame: Frame, length: float, height: float) -> None:
    scene.solid(frame, (length, height, THICKNESS_M), colours.BRICK)
    scene.draw(frame, box((length + 0.1, 0.5, THICKNESS_M + 0.1), 0.04), colours.SLATE)
    for wall, _ in walls(frame, length, THICKNESS_M)[:2]:
        bricks(scene, wall.move(y=0.55), length, height - 0.6)
        fittings.hazard(scene, wall.move(y=0.55), length, 0.3)
        fittings.louvre(scene, wall.move(y=1.4), 1.6, 1.1)


def doorway(scene: Scene, frame: Frame) -> None:
    """Spans a gap of `DOOR_WIDTH_M` between two partitions."""
    lintel = frame.move(y=DOOR_HEIGHT_M)
    scene.solid(lintel, (DOOR_WIDTH_M, PARTITION_M - DOOR_HEIGHT_M, THICKNESS_M), colours.BRICK)
    _coping(scene, frame, DOOR_WIDTH_M)
    casing = THICKNESS_M + 0.18
    scene.draw(lintel.move(y=-0.02), box((DOOR_WIDTH_M + 0.6, 0.36, casing)), colours.SLATE)
    for side in (-1, 1):
        jamb = frame.move(side * (DOOR_WIDTH_M / 2 + 0.12))
        scene.draw(jamb, box((0.36, DOOR_HEIGHT_M - 0.02, casing)), colours.OCHRE, 2)
    for wall, _ in walls(lintel, DOOR_WIDTH_M, casing)[:2]:
        fittings.hazard(scene, wall, DOOR_WIDTH_M + 0.6, 0.32)
        fittings.wall_lamp(scene, wall.move(y=0.45, z=-0.09))


def kiln(scene: Scene, frame: Frame, number: int) -> None:
    width, depth = 6, 4
    scene.solid(frame, (width, PARTITION_M, depth), colours.BRICK)
    scene.draw(frame, box((width + 0.1, 0.5, depth + 0.1), 0.04), colours.SLATE, 2)
    scene.draw(frame.move(y=PARTITION_M - 0.3), box((width + 0.2, 0.32, depth + 0.2), 0.08), colours.STEEL)
    for side, (wall, length) in enumerate(walls(frame, width, depth)):
        scene.draw(wall.move(length / 2 - 0.2, z=-0.2), box((0.54, PARTITION_M - 0.3, 0.54)), colours.SLATE)
        bricks(scene, wall.move(y=0.55), length - 0.8, PARTITION_M - 0.9)
        if side == 0:
            buildings.firebox(scene, wall.move(y=0.3))
        elif side == 1:
            fittings.digit(scene, wall.move(y=1.3, z=0.01), number, 2.2, colours.CREAM)
        else:
            fittings.fan(scene, wall.move(y=2.8), 0.8)
    buildings.chimney(scene, frame.move(y=PARTITION_M), 1, 12)


def _coping(scene: Scene, frame: Frame, length: float) -> None:
    scene.draw(frame.move(y=PARTITION_M - 0.24), box((length, 0.26, THICKNESS_M + 0.2)), colours.CONCRETE)
