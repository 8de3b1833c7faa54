"""Roofs to fight under: the two warehouses and the fish market."""

from collections.abc import Sequence
from itertools import product

from .. import colours, fittings
from ..scene import Scene
from ..shapes import Face, Frame, Vec, box, plate, scaled, spread, walls
from . import decks, freight, houses, lamps, paints
from .plan import INWARD, LEDGE_M, WEST, Half, Plot, Point

HEIGHT_M = 8
DOOR_WIDTH_M, DOOR_HEIGHT_M = 4, 4
WALL_M = 0.5


def warehouse(scene: Scene, half: Half) -> None:
    inner, north, outer, south = 24, 41, 62, 66
    colour, number = (paints.COBALT, 1) if half == WEST else (paints.MOSS, 2)
    # No two doors are in line, so nobody sees through the building.
    _wall(scene, half, (inner, north), (outer, north), (8, 29), colour)
    _wall(scene, half, (inner, south), (outer, south), (18,), colour)
    _wall(scene, half, (inner, north), (inner, south), (18,), colour)
    _wall(scene, half, (outer, north), (outer, south), (8,), colour)
    for corner in product((inner, outer), (north, south)):
        scene.solid(half.at(*corner), (1, HEIGHT_M, 1), paints.ROOF, spacing_m=8)
    plot = half.plot(inner, north, outer, south, HEIGHT_M)
    scene.solid(plot.frame, plot.size(0.3, 0.3), colours.STEEL, spacing_m=10)
    for x in spread(plot.length, 12):
        eaves = plot.frame.move(x, 0.3).yaw(90)
        houses.roof(scene, eaves, (plot.breadth + 0.5, 4, plot.length / 3), colour)
        for gable, _ in walls(eaves, plot.breadth + 0.5, 1)[2:]:
            fittings.digit(scene, gable.move(y=0.4, z=0.03), number, 2.2, paints.WHITE)
        scene.draw(plot.frame.move(x + 2, -0.5), box((0.4, 0.5, plot.breadth)), paints.ROOF, 30)
        for z in (-6, 6):
            lamps.overhead(scene, plot.frame.move(x, 0, z), HEIGHT_M)

    for rack in ((28, 46, 38, 48), (29, 53, 31, 62), (42, 41.3, 44, 50), (36, 59, 46, 61), (55, 45, 57, 53)):
        freight.rack(scene, half.plot(*rack))
    decks.terrace(scene, half.plot(52, 57, 61.7, 65.7), LEDGE_M)
    decks.stairs(scene, half.at(52, 64, INWARD), LEDGE_M)
    freight.crate(scene, half.at(56, 58.2, y=LEDGE_M))
    for place in ((37, 53.5, 90), (49, 53, 0), (49, 46, 90)):
        freight.crate(scene, half.at(*place))


def _wall(scene: Scene, half: Half, start: Point, end: Point, doors: Sequence[float], colour: Vec) -> None:
    """A sheet wall, with doors whose middles are those distances from its start."""
    middle, length = half.span(start, end)
    origin = middle.move(-length / 2)
    edges = [0, *(door + side * DOOR_WIDTH_M / 2 for door in doors for side in (-1, 1)), length]
    for near, far in zip(edges[::2], edges[1::2], strict=True):
        panel = origin.move((near + far) / 2)
        scene.solid(panel, (far - near, HEIGHT_M, WALL_M), scaled(colour, 0.62), spacing_m=4)
        for face, span in walls(panel, far - near, WALL_M)[:2]:
            scene.draw(face.move(z=0.03), plate(span, 1.2), scaled(paints.STONE, 0.6), 3)
            for x in spread(span, 1.3):
                fittings.paint(scene, face.move(x, 1.3), 0.95, 4.3, colour)
            for x in spread(span, 3.5):
                scene.glow(face.move(x, 6.2, 0.03), plate(2.4, 0.7), paints.PANE)
    for door in doors:
        lintel = origin.move(door, DOOR_HEIGHT_M)
        scene.solid(
            lintel, (DOOR_WIDTH_M, HEIGHT_M - DOOR_HEIGHT_M, WALL_M), scaled(colour, 0.62), spacing_m=4
        )
        scene.draw(lintel.move(y=-0.02), box((DOOR_WIDTH_M + 0.6, 0.35, WALL_M + 0.2)), paints.WHITE)
        for side in (-1, 1):
            jamb = origin.move(door + side * (DOOR_WIDTH_M / 2 + 0.13))
            scene.draw(jamb, box((0.3, DOOR_HEIGHT_M, WALL_M + 0.2)), paints.WHITE)
        for face, _ in walls(lintel, DOOR_WIDTH_M, WALL_M)[:2]:
            lamps.bracket(scene, face.move(y=0.5))


def market(scene: Scene, plot: Plot) -> None:
    """A roof on posts, over rows of counters."""
    height = 5
    for x, side in product(spread(plot.length + 6, 7.5), (-1, 1)):
        scene.solid(
            plot.frame.move(x, 0, side * (plot.breadth / 2 - 0.5)),
            (0.5, height, 0.5),
            paints.NAVY,
            spacing_m=5,
        )
    eaves = plot.frame.move(y=height)
    scene.draw(eaves.move(y=-0.1), box(plot.size(0.3)), paints.TIMBER, 6)
    houses.roof(scene, eaves, plot.size(3.5), paints.POWDER, paints.PLUM)
    for x in spread(plot.length, 8):
        lamps.overhead(scene, eaves.move(x, -0.1), height)
    for wall, length in walls(eaves, plot.length, plot.breadth):
        for i, x in enumerate(spread(length, 1)):
            flap: Face = [(-0.5, 0, 0), (0, -0.9, 0), (0.5, 0, 0)]
            scene.draw(wall.move(x), [flap, flap[::-1]], paints.WHITE if i % 2 else paints.COBALT)
    _fish(scene, eaves.move(y=5.2))


def _fish(scene: Scene, sign: Frame) -> None:
    body: Face = [(-2.2, 0, 0), (-0.6, -1.2, 0), (1.6, -1.1, 0), (3.4, 0, 0), (1.6, 1.3, 0), (-0.6, 1.3, 0)]
    tail: Face = [(-1.8, 0, 0), (-3.8, 1.3, 0), (-3.8, -1.3, 0)]
    scene.glow(sign, [body, tail, body[::-1], tail[::-1]], paints.NEON)
    scene.draw(sign.move(y=-2), box((0.3, 0.9, 0.3)), colours.INK)


def counter(scene: Scene, frame: Frame) -> None:
    """A fishmonger's counter, which is low cover."""
    freight.crate(scene, frame, (4, 1.1, 1.3), paints.POWDER)
    for x in spread(3.8, 1.25):
        scene.draw(frame.move(x, 1.12, 0.5).pitch(-90), plate(1.05, 1), paints.WHITE)
