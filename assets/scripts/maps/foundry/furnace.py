"""The blast furnace and the eight-sided gallery round it."""

import math

from .. import colours, fittings, paving, walkways
from ..scene import FINE_M, Scene
from ..shapes import Frame, box, lathe, plate, spread
from . import masonry

SIDES = 8
HEARTH_M, STACK_M, GALLERY_M = 3.2, 2.2, 7.0
SHOULDER_M, TOP_M = 11.0, 17.0


def furnace(scene: Scene, frame: Frame, floor: float) -> None:
    """The furnace. `floor` is the height of the gallery, where it has a second set of fire doors."""
    scene.column(frame, HEARTH_M, SHOULDER_M, SIDES)
    scene.column(frame.move(y=SHOULDER_M), STACK_M, TOP_M - SHOULDER_M, SIDES)
    scene.draw(frame, lathe([(HEARTH_M, 0), (HEARTH_M, floor)], SIDES), colours.BRICK, FINE_M)
    scene.draw(frame, lathe([(HEARTH_M, floor), (HEARTH_M, SHOULDER_M - 0.3)], SIDES), colours.SLATE, FINE_M)
    stack = [(HEARTH_M, SHOULDER_M - 0.3), (STACK_M, SHOULDER_M + 0.5), (STACK_M, TOP_M)]
    scene.draw(frame, lathe(stack, SIDES), colours.SLATE, FINE_M)
    for y in (0.1, floor + 0.1, 7.2, 10.4):
        _hoop(scene, frame.move(y=y), HEARTH_M)
    for y in (12.2, 15.4, TOP_M - 0.2):
        _hoop(scene, frame.move(y=y), STACK_M)
    for i in range(SIDES):
        side = frame.yaw(i * 360 / SIDES)
        wall = side.move(z=HEARTH_M)
        for y in (0.4, floor + 0.5):
            _mouth(scene, wall.move(y=y))
        for x in spread(2.1, 0.7):
            scene.glow(wall.move(x, 7.8, 0.02), plate(0.36, 2), colours.FIRE)
        scene.glow(side.move(y=12.8, z=STACK_M + 0.02), masonry.arch(0.8, 2), colours.FIRE)
        if i % 2:
            scene.light(wall.move(y=1.6, z=1.2), 7, colours.FIRE)
            scene.light(wall.move(y=floor + 2, z=1.2), 6, colours.FIRE)
        tongue = side.move(y=TOP_M, z=1.2).pitch(6)
        scene.glow(tongue, lathe([(0.6, 0), (0.8, 0.7), (0, 2.2 + 0.5 * (i % 3))], 4), colours.FIRE_EDGE)
    scene.draw(frame.move(y=TOP_M), lathe([(STACK_M, 0), (0, 0)], SIDES), colours.INK)
    scene.glow(frame.move(y=TOP_M), lathe([(1, 0), (1.3, 1.6), (0, 5.2)], 5), colours.FIRE)


def gallery(scene: Scene, frame: Frame, height: float) -> None:
    """The gallery, which opens to a walkway on the north, south, east and west."""
    slab = walkways.SLAB_M
    edge = 2 * GALLERY_M * math.tan(math.pi / SIDES)
    underside, top = frame.move(y=height - slab), frame.move(y=height)
    scene.column(underside, GALLERY_M, slab, SIDES)
    scene.draw(underside, lathe([(HEARTH_M, 0), (GALLERY_M, 0), (GALLERY_M, slab)], SIDES), colours.STEEL, 2)
    scene.draw(top, lathe([(GALLERY_M, 0), (HEARTH_M, 0)], SIDES), colours.PAVING, 1.5)
    for i in range(SIDES):
        side = frame.yaw(i * 360 / SIDES)
        fittings.hazard(scene, side.move(y=height - slab + 0.03, z=GALLERY_M), edge, slab - 0.06)
        seam = side.yaw(180 / SIDES).move(y=height, z=-HEARTH_M)
        paving.line(scene, seam, 0.1, GALLERY_M - HEARTH_M + 0.5, colours.SLATE)
        rail = side.move(y=height, z=GALLERY_M - 0.06)
        if i % 2:
            walkways.parapet(scene, rail, edge)
            scene.solid(side.move(z=GALLERY_M - 0.6), (0.7, height - slab, 0.7), colours.SLATE, 0.1)
            scene.draw(side.move(y=height - slab - 0.25, z=5), box((0.5, 0.25, 3.8)), colours.SLATE)
        else:
            for hand in (-1, 1):
                stub = rail.move(hand * (edge + walkways.WIDTH_M) / 4)
                walkways.parapet(scene, stub, (edge - walkways.WIDTH_M) / 2)


def _hoop(scene: Scene, frame: Frame, radius: float) -> None:
    profile = [(radius, -0.25), (radius + 0.12, -0.15), (radius + 0.12, 0.15), (radius, 0.25)]
    scene.draw(frame, lathe(profile, SIDES), colours.STEEL)


def _mouth(scene: Scene, wall: Frame) -> None:
    scene.draw(wall.move(z=0.02), masonry.arch(2.1, 2.45), colours.INK)
    scene.glow(wall.move(y=0.15, z=0.035), masonry.arch(1.7, 2.1), colours.FIRE_EDGE)
    scene.glow(wall.move(y=0.15, z=0.05), masonry.arch(1.1, 1.3), colours.FIRE)
    for x in spread(1.8, 0.45):
        fittings.paint(scene, wall.move(x, z=0.06), 0.12, 2.25 - abs(x) / 3, colours.INK)
    fittings.paint(scene, wall.move(y=1.4, z=0.06), 1.8, 0.12, colours.INK)
