"""The tall things that tell a player where they are. Each shows above the stacks and the roofs."""

import math
from itertools import pairwise, product

from .. import colours, fittings
from ..scene import Scene
from ..shapes import Frame, Vec, box, extrusion, lathe, plate, scaled, spread, walls
from . import lamps, paints
from .outlines import disc

CRANE = scaled(paints.STRAW, 0.9)
CRANE_GAUGE_M = 14


def crane(scene: Scene, frame: Frame, number: int) -> None:
    """A ship-to-shore crane, whose boom reaches out along +x."""
    portal, height, reach = 11, 24, CRANE_GAUGE_M / 2
    for x, z in product((-reach, reach), repeat=2):
        scene.solid(frame.move(x, 0, z), (1.3, height, 1.3), CRANE, spacing_m=6)
        scene.solid(frame.move(x, 0, z), (1.9, 2.6, 2.8), paints.NAVY, 0.2, 3)
    for wall, _ in walls(frame, CRANE_GAUGE_M, CRANE_GAUGE_M):
        for y in (portal, height - 1.4):
            scene.solid(wall.move(y=y), (CRANE_GAUGE_M - 1.3, 1.4, 1), CRANE, spacing_m=8)
        for side in (-1, 1):
            _strut(scene, wall, (side * reach, portal + 1), (0, height - 1), 0.55)
        sign = wall.move(y=portal - 0.6, z=0.55)
        fittings.paint(scene, sign, 2.4, 2.6, paints.NAVY)
        fittings.digit(scene, sign.move(y=0.35, z=0.04), number, 1.9, paints.WHITE)
        for side in (-1, 1):
            scene.glow(wall.move(side * 4, portal - 0.2), box((1.2, 0.2, 0.7)), paints.FLOODLIGHT)
    top = frame.move(y=height)
    scene.solid(top.move(9), (54, 1.8, 3), CRANE, spacing_m=12)
    scene.solid(top.move(-12, 1.8), (8, 3.6, 5.5), paints.COBALT, 0.25, 8)
    for foot in (-reach, reach):
        _strut(scene, top, (foot, 1), (3, 13), 0.8)
    for anchor in (-17, 20, 34):
        _strut(scene, top, (anchor, 1.5), (3, 13), 0.25)
    for wall, _ in walls(top.move(9), 54, 3)[:2]:
        for x in spread(54, 4.5):
            scene.glow(wall.move(x, 0.7, 0.04), plate(0.9, 0.35), paints.FLOODLIGHT)
    scene.glow(top.move(3, 13), box((0.8, 0.8, 0.8)), paints.NEON)
    cab = top.move(14, -2.4)
    scene.solid(cab, (3, 2.4, 2.6), paints.COBALT, spacing_m=8)
    for wall, length in walls(cab, 3, 2.6):
        scene.glow(wall.move(y=0.6, z=0.04), plate(length - 0.6, 1.1), paints.PANE)
    lamps.pool(scene, frame.move(y=portal + 5), 24, 0.6)


def _strut(
    scene: Scene, frame: Frame, foot: tuple[float, float], head: tuple[float, float], gauge: float
) -> None:
    lean = math.degrees(math.atan2(foot[0] - head[0], head[1] - foot[1]))
    scene.draw(frame.move(*foot).roll(lean), box((gauge, math.dist(foot, head), gauge)), CRANE, 40)


def lighthouse(scene: Scene, frame: Frame) -> None:
    radius, base, height, bands = 4.5, 4, 32, 6
    _drum(scene, frame, radius, base)
    scene.column(frame, 3, height, 8)
    for i in range(bands):
        profile = [(4 - 1.3 * j / bands, base + (height - base) * j / bands) for j in (i, i + 1)]
        scene.draw(frame, lathe(profile), paints.NAVY if i % 2 else colours.SILVER)
    top = frame.move(y=height)
    scene.draw(top, lathe([(2.7, -1.4), (4.2, 0), (4.2, 1), (0, 1)]), paints.WHITE)
    scene.glow(top, lathe([(2.2, 1), (2.2, 4.4)], 8), paints.FLOODLIGHT)
    for i in range(8):
        scene.draw(top.yaw(22.5 + 45 * i).move(y=1, z=2.4), box((0.2, 3.4, 0.2)), colours.INK)
    scene.draw(top, lathe([(0, 4.4), (3, 4.4), (1.6, 6), (0.25, 6.8), (0, 9)], 8), paints.NAVY)
    for yaw in (0, 90, 180, 270):
        lamps.pool(scene, frame.yaw(yaw).move(y=18, z=9), 20, 0.6)


def gas_sphere(scene: Scene, frame: Frame) -> None:
    radius, centre = 9.5, 17
    _drum(scene, frame, 4.5, 4)
    scene.column(frame, 3, centre, 8)
    scene.draw(frame, lathe([(3, 4), (3, centre - radius + 1)], 8), colours.STEEL)
    angles = [math.radians(degrees) for degrees in range(-90, 91, 18)]
    profile = [(round(radius * math.cos(angle), 3), centre + radius * math.sin(angle)) for angle in angles]
    for i, ring in enumerate(pairwise(profile)):
        scene.draw(frame, lathe(ring, 16), paints.COBALT if i in (4, 5) else paints.WHITE)
    scene.column(frame.move(y=centre - 6), 7.3, 12, 8)
    scene.glow(frame.move(y=centre), lathe([(radius + 0.1, -0.2), (radius + 0.1, 0.2)], 16), paints.NEON)
    scene.glow(frame.move(y=centre + radius), box((0.7, 1, 0.7)), paints.FLOODLIGHT)
    for yaw in (0, 90, 180, 270):
        lamps.pool(scene, frame.yaw(yaw).move(y=10, z=13), 15, 0.6)


def _drum(scene: Scene, frame: Frame, radius: float, height: float) -> None:
    """The stone foot that the lighthouse and the gas sphere share, so that both moles play alike."""
    scene.column(frame, radius, height)
    scene.draw(frame, lathe([(radius, 0), (radius, height), (0, height)]), scaled(paints.STONE, 0.7), 3)
    for yaw in (0, 120, 240):
        fittings.paint(scene, frame.yaw(yaw).move(z=radius), 1.3, 2.3, paints.NAVY)
        lamps.bracket(scene, frame.yaw(yaw).move(y=3, z=radius))


def silo(scene: Scene, frame: Frame, radius: float, height: float, band: Vec) -> None:
    scene.column(frame, radius, height)
    scene.draw(frame, lathe([(radius, 0), (radius, 2.4)]), scaled(band, 0.8), 3)
    scene.draw(frame, lathe([(radius, 2.4), (radius, height - 3)]), scaled(paints.WHITE, 0.75), 9)
    scene.draw(frame, lathe([(radius, height - 3), (radius, height - 1.2)]), band)
    scene.draw(frame, lathe([(radius, height - 1.2), (radius, height), (0, height + 1.2)]), paints.WHITE)
    for y in range(5, int(height) - 3, 5):
        scene.draw(frame, lathe([(radius + 0.04, y), (radius + 0.04, y + 0.25)]), colours.STEEL)
    for yaw in (120, 300):
        fittings.louvre(scene, frame.yaw(yaw).move(y=0.6, z=radius), 1.5, 1.3)
    for yaw in (30, 210):
        lamps.bracket(scene, frame.yaw(yaw).move(y=3.3, z=radius))


def gallery(scene: Scene, frame: Frame, length: float) -> None:
    """The conveyor house that joins the tops of two silos."""
    scene.solid(frame, (length, 3.4, 4), paints.MOSS, spacing_m=12)
    for wall, _ in walls(frame, length, 4)[:2]:
        for x in spread(length - 1, 2.4):
            scene.glow(wall.move(x, 1.4, 0.04), plate(1.3, 1), paints.PANE)


def clock_tower(scene: Scene, frame: Frame) -> None:
    """A tower on four piers, between which the overdrive lies."""
    width, pier, arch, height = 9, 2, 4.6, 21
    for x, z in product((-1, 1), repeat=2):
        foot = frame.move(x * (width - pier) / 2, 0, z * (width - pier) / 2)
        scene.solid(foot, (pier, arch, pier), scaled(paints.STONE, 0.8), 0.15, 2.5)
    scene.solid(frame.move(y=arch), (width, 2.4, width), paints.STONE, 0.3, 5)
    scene.solid(
        frame.move(y=arch + 2.4), (7, height - arch - 2.4, 7), scaled(colours.CREAM, 0.6), spacing_m=5
    )
    for y in (height - 7.2, height):
        scene.draw(frame.move(y=y), box((8, 0.6, 8), 0.15), paints.STONE)
    scene.draw(frame.move(y=height + 0.6), lathe([(3.8, 0), (1.6, 2.6), (0, 10)], 4), paints.MOSS)
    for wall, _ in walls(frame, 7, 7):
        dial = wall.move(y=height - 3.3, z=0.05)
        scene.draw(dial, [disc(2.9)], paints.ROOF)
        scene.glow(dial.move(z=0.05), [disc(2.55)], paints.PANE)
        for degrees, length in ((35, 1.5), (-60, 2.2)):
            scene.draw(dial.move(z=0.1).roll(degrees).move(y=-0.3), plate(0.28, length + 0.3), colours.INK)
        for hour in range(12):
            scene.draw(dial.move(z=0.1).roll(30 * hour).move(y=2.05), plate(0.14, 0.4), colours.INK)
        for side in (-1, 1):
            lamps.window(scene, wall.move(1.5 * side, arch + 4.5), 1, 3, is_lit=False)
        lamps.pool(scene, wall.move(y=arch + 4, z=4), 11, 0.6)
    lamps.overhead(scene, frame.move(y=arch), arch)


def base_tower(scene: Scene, frame: Frame, is_sun: bool) -> None:
    """A tower behind a flag, with its team's emblem in lights on the side that +x points to."""
    height = 19
    scene.solid(frame, (5, height, 9), scaled(paints.STONE, 0.7), spacing_m=4)
    scene.draw(frame.move(y=height).yaw(90), extrusion([(-5, 0), (5, 0), (0, 3.5)], 5.8), paints.ROOF)
    for wall, length in walls(frame, 5, 9):
        for y in (5.2, 9.6):
            fittings.paint(scene, wall.move(y=y), length, 0.35, paints.ROOF)
        for x in spread(length - 1, 2.6):
            lamps.window(scene, wall.move(x, 6.5), 1.1, 2.2, is_lit=True)
    lamps.bracket(scene, frame.move(2.5, 4.7).yaw(90))
    board = frame.move(2.55, height - 4.6).yaw(90)
    scene.draw(board, [disc(4.1)], paints.NAVY)
    sign = board.move(z=0.06)
    if is_sun:
        scene.glow(sign, [disc(1.8)], paints.PANE)
        for ray in range(12):
            scene.glow(sign.roll(30 * ray), [[(-0.42, 2.2, 0), (0.42, 2.2, 0), (0, 3.7, 0)]], paints.PANE)
    else:
        scene.glow(sign, [disc(3.2)], paints.NEON)
        scene.draw(sign.move(1.25, 0.55, 0.06), [disc(2.6)], paints.NAVY)
