"""The freighter at the quay, with her stern to the west. Her deck is part of the upper level."""

from itertools import pairwise

from .. import colours, fittings, paving
from ..scene import Scene
from ..shapes import Face, Frame, Vec, at, box, extrusion, lathe, mix, plate, scaled, spread, walls
from . import decks, freight, lamps, paints
from .plan import EAST, HALVES, QUAY_Z, SEA_Y, UPPER_M, Plot, Point

KEEL_Z, SEAWARD_Z = -66, -76
STERN_X, SHOULDER_X = -52, 40
# The edge of the deck, from the quay round the bow and the stern and back to the quay.
BOW: tuple[Point, ...] = ((SHOULDER_X, QUAY_Z), (53, -59), (65, KEEL_Z), (53, -73), (SHOULDER_X, SEAWARD_Z))
STERN: tuple[Point, ...] = ((STERN_X, SEAWARD_Z), (-57, -71), (-57, -61), (STERN_X, QUAY_Z))
# The stretches of the bulwark along the quay, which has gaps for the bridges and the gangways.
BULWARKS = ((-52, -37), (-33, -25.7), (-22.3, -9), (-4, 4), (9, 22.3), (25.7, 33), (37, SHOULDER_X))
DECK = mix(paints.MOSS, colours.STEEL, 0.6)


def build(scene: Scene) -> None:
    _hull(scene)
    _deck_markings(scene)
    for start, end in pairwise(BOW + STERN):
        decks.rail(scene, *EAST.span(start, end, UPPER_M), paints.NAVY)
    for west, east in BULWARKS:
        decks.rail(scene, *EAST.span((west, QUAY_Z - 0.1), (east, QUAY_Z - 0.1), UPPER_M), paints.NAVY)
    _superstructure(scene, at(-44, KEEL_Z, y=UPPER_M))
    _deckhouse(scene, at(44, KEEL_Z, y=UPPER_M), (10, 3.4, 9))
    _mast(scene, at(44, KEEL_Z, y=UPPER_M + 3.4), 15)
    for half in HALVES:
        freight.stack(scene, half.plot(7, -75.8, 19, -70.8, UPPER_M), 3)
        freight.stack(scene, half.plot(9, -66, 21, -61, UPPER_M), 2)
        freight.stack(scene, half.plot(26, -72, 31, -60, UPPER_M), 2)
        freight.stack(scene, half.plot(14, -58.7, 20, -56.2, UPPER_M), 1)
        freight.crate(scene, half.at(35, -68, 90, UPPER_M))
        freight.crate(scene, half.at(4.5, -66, 90, UPPER_M), (4, 1.1, 1.2), colours.STEEL)
        decks.terrace(scene, half.plot(33, QUAY_Z, 37, -52.6), UPPER_M, paints.POWDER)
        decks.stairs(scene, half.at(37, -54.3), UPPER_M)
        decks.rail(scene, *half.span((33, -52.7), (37, -52.7), UPPER_M))
    _mast(scene, at(0, -72, y=UPPER_M), 12)


def _hull(scene: Scene) -> None:
    outline = BOW + STERN
    depth = UPPER_M + 1
    scene.solids.append(at(0, 0, y=UPPER_M - depth / 2).pitch(90).place(extrusion(outline, depth)))
    waist = Plot(STERN_X, SEAWARD_Z, SHOULDER_X, QUAY_Z, UPPER_M)
    scene.draw(
        waist.frame.move(z=waist.breadth / 2).pitch(-90), plate(waist.length, waist.breadth), DECK, 2.5
    )
    for end in (BOW, STERN):
        scene.draw(Frame(), [[(x, UPPER_M, z) for x, z in end]], DECK)
    for start, stop in pairwise((*outline, outline[0])):
        for low, high, colour in (
            (SEA_Y, 0.9, colours.SLATE),
            (0.9, 1.3, paints.WHITE),
            (1.3, UPPER_M, paints.COBALT),
        ):
            quad: Face = [
                _plating(start, low),
                _plating(stop, low),
                _plating(stop, high),
                _plating(start, high),
            ]
            scene.draw(
                Frame(),
                [quad[:3], [quad[0], *quad[2:]]] if max(start, stop)[0] > SHOULDER_X else [quad],
                colour,
                4,
            )
    side = at(0, QUAY_Z + 0.03)
    for x in spread(64, 8):
        fittings.paint(scene, side.move(x, 1.3), 0.12, UPPER_M - 1.3, colours.INK)
        fender = side.move(x, 1.2).pitch(90)
        scene.draw(fender, lathe([(0.62, 0), (0.5, 0.2), (0.3, 0.05)], 8), colours.INK)
        lamps.pool(scene, side.move(x, 2, 2.5), 6, 0.5)
    for x in spread(64, 4):
        scene.glow(side.move(x, 2.6).pitch(90), lathe([(0.24, 0), (0, 0)], 8), paints.PANE)


def _deck_markings(scene: Scene) -> None:
    deck = at(0, QUAY_Z, y=UPPER_M)
    for x in range(STERN_X + 4, SHOULDER_X + 1, 4):
        paving.line(scene, deck.move(x), 0.08, QUAY_Z - SEAWARD_Z, colours.SLATE)
    middle = at(0, KEEL_Z, y=UPPER_M + 0.03)
    scene.draw(middle, lathe([(3.2, 0), (2.9, 0)], 20), paints.WHITE)
    lamps.pool(scene, middle.move(y=2), 11)


def _plating(edge: Point, y: float) -> Vec:
    """The hull under a point on the deck's edge. The bow rakes back toward the water."""
    x, z = edge
    rake = 0.3 * max(0, x - SHOULDER_X) * (UPPER_M - y) / (UPPER_M - SEA_Y)
    return (x - rake, y, z)


def _deckhouse(scene: Scene, frame: Frame, size: Vec) -> None:
    width, height, depth = size
    scene.solid(frame, size, scaled(paints.WHITE, 0.75), spacing_m=3.5)
    scene.draw(frame.move(y=height - 0.2), box((width + 0.7, 0.22, depth + 0.7)), paints.COBALT)
    for wall, length in walls(frame, width, depth):
        is_on_deck = frame.origin[1] == UPPER_M
        if is_on_deck:
            scene.draw(wall.move(z=0.02), plate(length, 2.2), paints.COBALT, 3.5)
            fittings.paint(scene, wall.move(z=0.04), 1.1, 2.1, colours.SLATE)
            lamps.bracket(scene, wall.move(y=2.7))
        else:
            for x in spread(length - 1, 1.9):
                scene.glow(wall.move(x, 1.3, 0.04), plate(0.8, 0.8), paints.PANE)


def _superstructure(scene: Scene, frame: Frame) -> None:
    storey = 3.4
    for level, (width, depth) in enumerate(((10, 12), (10, 12), (9, 11))):
        _deckhouse(scene, frame.move(y=level * storey), (width, storey, depth))
    bridge = frame.move(1.5, 3 * storey)
    scene.solid(bridge, (6, 3, 19), paints.WHITE, 0.2, 8)
    scene.draw(bridge.move(y=3), box((7, 0.3, 20)), paints.COBALT)
    for wall, length in walls(bridge, 6, 19):
        for x in spread(length - 0.8, 1.4):
            scene.glow(wall.move(x, 1.4, 0.04), plate(1.15, 1.1), paints.NEON)
    _mast(scene, bridge.move(y=3.3), 7)
    funnel = frame.move(-3.6, 3 * storey)
    scene.column(funnel, 2, 8, 8)
    for low, high, colour in ((0, 4.5, paints.COBALT), (4.5, 6.5, paints.WHITE), (6.5, 8, colours.INK)):
        scene.draw(funnel, lathe([(2, low), (2, high)], 8), colour)
    lamps.pool(scene, frame.move(8, 7, 9), 18, 0.5)


def _mast(scene: Scene, foot: Frame, height: float) -> None:
    scene.solid(foot, (0.5, height, 0.5), paints.WHITE, spacing_m=20)
    scene.draw(foot.move(y=height * 0.72), box((0.3, 0.3, height * 0.4)), paints.WHITE)
    scene.glow(foot.move(y=height), box((0.5, 0.5, 0.5)), paints.FLOODLIGHT)
