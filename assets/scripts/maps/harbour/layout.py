"""Where everything stands.

The two halves mirror each other in what can be walked on and hidden behind, which makes the flags fair. They differ
in looks: the west is a container terminal, and the east is a fishermen's quarter. Three routes join the bases: the
open quay, the alleys with the clock tower's square, and the railway with the warehouses behind it.
"""

from itertools import pairwise

from ..cover import LOW_M
from ..scene import Scene
from ..shapes import at
from . import decks, freight, halls, houses, lamps, landmarks, paints, ship
from .ground import TRACKS_Z
from .plan import (
    HALF_WIDTH_M,
    HALVES,
    INWARD,
    LANDWARD,
    LEDGE_M,
    MOLE_X,
    MOLE_Z,
    OUTWARD,
    QUAY_Z,
    SEAWARD,
    UPPER_M,
    WEST,
    Half,
    Plot,
)

SQUARE_Z = 4
FLAG_X, BASE_Z = 82, 8

# fmt: off
# The inner, north, outer and south edges of a block, and its storeys. It is containers in the west and a house in
# the east.
BLOCKS = (
    # The alleys, from north to south.
    (35, -36, 47, -31, 3), (52, -38, 57, -26, 2), (62, -34, 74, -29, 2),
    (36, -26, 41, -14, 2), (46, -21, 58, -16, 3), (63, -24, 68, -12, 2), (21, -19, 31, -14, 2),
    (28, -9, 40, -4, 2), (62, -7, 67, 5, 3),
    (22, 1, 27, 13, 2), (32, 1, 44, 6, 3), (49, 2, 54, 14, 2), (59, 10, 65, 15, 2),
    (32, 11, 44, 16, 2), (55, 19, 67, 24, 2), (24, 19, 36, 24, 2), (41, 16, 44, 22, 2),
    # Between the mole and the base.
    (79, -51, 91, -46, 2), (96, -45, 104, -40, 2), (79, -40, 84, -28, 3), (89, -35, 99, -30, 2),
    (73, -22, 85, -17, 2), (90, -24, 95, -13, 2), (99, -19, 104, -14, 2),
    # Behind the warehouse and the silos.
    (12, 70, 22, 75, 2), (30, 74, 42, 80, 2), (48, 66.3, 54, 71, 2), (58, 75, 70, 80, 2),
    (67, 41, 72, 53, 2), (94, 38, 104, 43, 2), (67, 61, 73, 69, 2),
)
# Containers in both halves, with their tiers.
CARGO = (
    (9, -44, 11.5, -36, 2), (38, -49, 50, -44, 2), (55, -55.4, 57.5, -49.4, 1), (62, -49, 67, -43, 2),
    (54, -43.5, 56.5, -38, 1), (17.5, -49, 20, -43, 1), (72.7, -64, 75.2, -56, 2), (45, 30.5, 47.5, 36.5, 1),
)
# Walls that shelter a spawn or cut a line of sight, each as the corners that it runs through.
SCREENS = (
    ((47, -33), (49, -33)), ((41, -24), (44, -24)), ((58, -19), (60, -19)), ((28, -14), (28, -12)),
    ((65, -29), (65, -27)), ((36, 6), (36, 8)), ((54, 7), (56.5, 7)), ((27, 8), (29, 8)),
    ((84, -33), (86, -33)), ((104, -52), (99, -52)), ((104, -26), (100, -26)), ((77, -17), (77, -13)),
    ((104, -3), (100.5, -3)), ((97, 8), (100.5, 8)), ((104, 19), (100.5, 19)),
    ((104, 53), (99, 53), (99, 56)), ((104, 68), (99, 68), (99, 71)), ((92, 80), (92, 75), (95, 75)),
    ((79, 80), (79, 75), (82, 75)), ((49, 80), (49, 76)), ((24, 80), (24, 77)), ((6, 80), (6, 75), (3, 75)),
    ((32, 66.3), (32, 70), (35, 70)), ((62.3, 57), (65.5, 57)), ((23.7, 50), (19, 50), (19, 47)),
    ((77, 38), (83, 38), (83, 41)), ((10, -22), (15, -22), (15, -25)), ((12, 21), (17, 21), (17, 18)),
    ((86, -46), (86, -43)), ((72, -44), (72, -38)), ((12, -12), (17, -12)), ((96, 24), (96, 27)),
)
# Low cover, as x, z and heading.
CRATES = (
    (12, -52, 0), (28, -45, 0), (70, -52, 0), (95, -50, 90), (76, -26, 0), (32, -23, 90), (43, -12, 0),
    (59.5, -1, 90), (46.5, 9, 90), (50, 20, 0), (19, -7, 90), (69.5, 15, 90), (87, -12, 0), (26, 71, 90),
    (61, 70, 0), (76, 56, 90), (88, 57, 0), (97, 62, 90), (88, 72, 90), (15, 42, 0), (100, 31, 90),
)
BARRIERS = ((4, -33, 0), (34, -44, 90), (4, -14, 0), (6, 21, 0), (20, 28, 90), (77, 2, 90), (77, 14, 90), (88, 42, 0))
LAMP_POSTS = ((20.5, -23), (18.5, 15), (58, -45), (76, -45), (74, -5), (74, 21), (50, 25), (20, 39), (76, 36), (87, 61))
# fmt: on


def build(scene: Scene) -> None:
    ship.build(scene)
    houses.stores(scene)
    _middle(scene)
    for half in HALVES:
        for part in (_blocks, _quay, _mole, _square, _loading_dock, _base, _railway, _silos, _cover):
            part(scene, half)
        halls.warehouse(scene, half)


def _middle(scene: Scene) -> None:
    """What stands across the line between the halves, from the quay to the market."""
    freight.stack(scene, Plot(-6, -50, 6, -45), 2)
    houses.house(scene, Plot(-10, -28, 10, -19), 3)
    decks.terrace(scene, Plot(-14, -6, 14, 14), LEDGE_M)
    decks.terrace(scene, Plot(-7, -2, 7, 10, LEDGE_M), UPPER_M - LEDGE_M)
    landmarks.clock_tower(scene, at(0, SQUARE_Z, y=UPPER_M))
    decks.bridge(scene, Plot(-1.7, 10, 1.7, 39, UPPER_M))
    scene.solid(at(0, 31.5), (2.4, UPPER_M - decks.SLAB_M, 9), paints.STONE, spacing_m=3)
    decks.terrace(scene, Plot(-5, 39, 5, 46), UPPER_M)
    decks.rail(scene, at(0, 45.9, y=UPPER_M), 10)
    halls.market(scene, Plot(-13, 52, 13, 66))
    houses.house(scene, Plot(-2.5, 55, 2.5, 63), 1)


def _blocks(scene: Scene, half: Half) -> None:
    for inner, north, outer, south, storeys in BLOCKS:
        piece = freight.stack if half == WEST else houses.house
        piece(scene, half.plot(inner, north, outer, south), storeys)


def _quay(scene: Scene, half: Half) -> None:
    landmarks.crane(scene, at(half.sign * 24, -46, SEAWARD), 1 if half == WEST else 2)
    for inner, north, outer, south, tiers in CARGO:
        freight.stack(scene, half.plot(inner, north, outer, south), tiers)
    decks.bridge(scene, half.plot(22.3, QUAY_Z, 25.7, -33, UPPER_M))
    decks.terrace(scene, half.plot(21, -33, 29, -27), UPPER_M, paints.POWDER)
    decks.stairs(scene, half.at(21, -30, INWARD), UPPER_M)
    decks.stairs(scene, half.at(26, -27, LANDWARD), UPPER_M)
    decks.rail(scene, *half.span((28.9, -33), (28.9, -27), UPPER_M))
    decks.wall(scene, *half.span((40, QUAY_Z + 0.3), (MOLE_X, QUAY_Z + 0.3)), LOW_M)


def _mole(scene: Scene, half: Half) -> None:
    inner, north, outer = MOLE_X + 0.3, MOLE_Z + 0.3, HALF_WIDTH_M - 0.3
    for start, end in (
        ((inner, QUAY_Z + 0.6), (inner, north)),
        ((inner, north), (outer, north)),
        ((outer, north), (outer, QUAY_Z)),
    ):
        decks.wall(scene, *half.span(start, end), LOW_M)
    decks.terrace(scene, half.plot(81, -76, 99, -60), LEDGE_M)
    decks.stairs(scene, half.at(90, -60, LANDWARD), LEDGE_M)
    decks.stairs(scene, half.at(81, -71, INWARD), LEDGE_M)
    decks.rail(scene, *half.span((81, -60.1), (86, -60.1), LEDGE_M))
    tower = landmarks.lighthouse if half == WEST else landmarks.gas_sphere
    tower(scene, half.at(91, -68.5, y=LEDGE_M))


def _square(scene: Scene, half: Half) -> None:
    decks.stairs(scene, half.at(10, -6, SEAWARD), LEDGE_M)
    decks.stairs(scene, half.at(10, 14, LANDWARD), LEDGE_M)
    decks.stairs(scene, half.at(7, SQUARE_Z, OUTWARD, LEDGE_M), UPPER_M - LEDGE_M)
    decks.rail(scene, *half.span((2.5, -1.9), (7, -1.9), UPPER_M))
    decks.rail(scene, *half.span((1.7, 9.9), (7, 9.9), UPPER_M))
    for z in (-4, 12.5):
        lamps.post(scene, half.at(13.5, z, y=LEDGE_M))
    decks.stairs(scene, half.at(5, 42.5), UPPER_M)
    for z in (56, 62):
        halls.counter(scene, half.at(8, z))
    decks.screen(scene, *half.span((16, 55), (16, 63)))


def _loading_dock(scene: Scene, half: Half) -> None:
    """A ledge across the alleys' crossing. Those who mantle it save the way round."""
    decks.terrace(scene, half.plot(46, -11, 57, -3), LEDGE_M)
    decks.stairs(scene, half.at(57, -9.3), LEDGE_M)
    freight.crate(scene, half.at(50, -9.5, y=LEDGE_M))


def _base(scene: Scene, half: Half) -> None:
    """A walled court with three gates, and a stretch of wall that is low enough to mantle."""
    for start, end in (
        ((72, -8), (72, 5)),
        ((72, 11), (72, 17)),
        ((72.3, -7.7), (80, -7.7)),
        ((84, -7.7), (92, -7.7)),
        ((72.3, 23.7), (84, 23.7)),
        ((88, 23.7), (92, 23.7)),
    ):
        decks.wall(scene, *half.span(start, end), 4.6)
    decks.wall(scene, *half.span((72, 17), (72, 24)), LEDGE_M)
    houses.house(scene, half.plot(92, -8, 97, 3.5), 3)
    houses.house(scene, half.plot(92, 12.5, 97, 24), 3)
    landmarks.base_tower(scene, half.at(94.5, BASE_Z, INWARD), is_sun=half == WEST)
    decks.terrace(scene, half.plot(87.5, 1, 92, 15), LEDGE_M)
    decks.stairs(scene, half.at(90.2, 1, SEAWARD), LEDGE_M)
    decks.stairs(scene, half.at(90.2, 15, LANDWARD), LEDGE_M)
    lamps.pool(scene, half.at(FLAG_X, BASE_Z, y=2), 11)


def _railway(scene: Scene, half: Half) -> None:
    north, south = TRACKS_Z
    for x, z, colour in (
        (14, south, paints.PLUM),
        (33, north, paints.COBALT),
        (56, north, paints.MOSS),
        (86, south, paints.PLUM),
    ):
        freight.box_wagon(scene, half.at(x, z), colour)
    freight.flat_wagon(scene, half.at(68.5, north))


def _silos(scene: Scene, half: Half) -> None:
    """Grain silos in the west, and oil tanks in the east."""
    height, band = (27, paints.MOSS) if half == WEST else (11, paints.PLUM)
    for x, z in ((81, 49), (93, 50), (81, 65), (93, 65)):
        landmarks.silo(scene, half.at(x, z), 4.5, height, band)
    if half == WEST:
        for x in (81, 93):
            landmarks.gallery(scene, half.at(x, 57, SEAWARD, height + 0.5), 22)


def _cover(scene: Scene, half: Half) -> None:
    for corners in SCREENS:
        for start, end in pairwise(corners):
            decks.screen(scene, *half.span(start, end))
    for x, z, heading in CRATES:
        freight.crate(scene, half.at(x, z, heading))
    for x, z, heading in BARRIERS:
        freight.barrier(scene, half.at(x, z, heading))
    for x, z in LAMP_POSTS:
        lamps.post(scene, half.at(x, z))
