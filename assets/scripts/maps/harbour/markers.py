"""The harbour's markers. The tables are for the east, and each entry is mirrored into the west."""

from collections.abc import Sequence

from .. import markers as kit
from ..shapes import Vec
from .layout import BASE_Z, FLAG_X, SQUARE_Z
from .plan import LEDGE_M, UPPER_M

# fmt: off
# x, y, z and heading. These are the corners from which least floor is in sight, spread evenly over the map.
SPAWNS = (
    (101, 0, -78, 180), (90, 0, -77, 75), (42, 4, -74, 90), (30, 4, -73, 270), (100, 0, -67, 195),
    (50, 4, -65, 270), (54, 0, -54, 90), (48, 0, -35, 30), (101, 0, -32, 150), (88, 0, -31, 0),
    (12, 0, -24, 0), (30, 0, -24, 345), (102, 0, -20, 30), (102, 0, -5, 30), (28, 0, 5, 330),
    (55, 0, 9, 180), (99, 0, 10, 180), (63, 0, 16, 90), (40, 0, 20, 195), (98, 0, 22, 180),
    (26, 0, 43, 180), (39, 0, 43, 180), (99, 0, 50, 165), (26, 0, 55, 180), (102, 0, 70, 150),
    (94, 0, 77, 270), (57, 0, 78, 0), (46, 0, 79, 0), (101, 0, -75.5, 180), (102, 0, 72.5, 135),
    (101.5, 0, 50, 165), (87.5, 0, -77, 90),
)
ASSAULT_SPAWNS = (
    (74, 0, -76, 180), (18, 4, -67, 315), (75, 0, -65, 0), (84, 0, -45, 105), (65, 0, -42, 135),
    (40, 0, -28, 75), (67, 0, -28, 240), (45, 0, -17, 150), (59, 0, -17, 195), (75, 0, -16, 135),
    (92, 0, -11, 60), (59, 0, -4, 165), (37, 0, -3, 105), (39, 0, 8, 255), (85, 0, 39, 285),
    (58, 0, 49, 255), (44, 0, 62, 150), (65, 0, 63, 150), (87, 0, 65, 165), (36, 0, 69, 240),
    (81, 0, 77, 270),
)

WAYPOINTS: tuple[Vec, ...] = (
    (83, 0, -55), (101, 0, -55), (12, 0, -54), (66, 0, -53), (36, 0, -50), (21, 0, -39), (97, 0, -37),
    (59, 0, -33), (35, 0, -29), (82, 0, -26), (17, 0, -20), (49, 0, -14), (69, 0, -10), (101, 0, -10),
    (32, 0, -2), (56, 0, 1), (16, 0, 4), (79, 0, 8), (99, 0, 15), (27, 0, 17), (54, 0, 17),
    (10, 0, 28), (81, 0, 29), (101, 0, 36), (40, 0, 38), (65, 0, 43), (16, 0, 48), (33, 0, 54),
    (87, 0, 54), (50, 0, 56), (40, 0, 72), (71, 0, 73), (12, 0, 77), (101, 0, 77),
)
RAISED_WAYPOINTS: tuple[Vec, ...] = (
    (23.5, UPPER_M, -68), (35, UPPER_M, -60), (24, UPPER_M, -30), (12, LEDGE_M, 10), (53, LEDGE_M, -6),
    (84, LEDGE_M, -65), (90, LEDGE_M, 12), (56, LEDGE_M, 62),
)
MIDDLE_WAYPOINTS: tuple[Vec, ...] = ((0, UPPER_M, -62), (0, UPPER_M, 7), (0, UPPER_M, 42), (0, 0, -39), (0, 0, 71))

PICKUPS: dict[str, tuple[Vec, ...]] = {
    "health": (
        (86, 0, -4), (44, 0, -27), (46.5, 0, 13), (34, 0, 50), (87, 0, -38), (87, 0, 54), (44, 0, -51), (8, 0, 59),
        (14, 0, -15),
    ),
    "ammo": (
        (86, 0, 20), (60.5, 0, -22), (30, 0, 9), (47, 0, 56), (76, 0, -33), (64, 0, 72), (15, UPPER_M, -68.5),
        (40, 0, 33),
    ),
    "shotgun": ((34, 0, -11.5), (40, 0, 63.5), (100.5, 0, 2)),
    "marksman": ((97, LEDGE_M, -62), (24, UPPER_M, -46)),
    "launcher": ((59, LEDGE_M, 63),),
    "armour": ((51, LEDGE_M, -6), (90, LEDGE_M, BASE_Z), (77, 0, 71)),
}
MIDDLE_PICKUPS: dict[str, tuple[Vec, ...]] = {
    "overdrive": ((0, UPPER_M, SQUARE_Z),),
    "launcher": ((0, UPPER_M, -66),),
    "armour": ((0, 0, 68),),
    "marksman": ((0, UPPER_M, 43.5),),
}

# Each pad lies against a wall, beside its route, and throws along the route.
PADS: tuple[tuple[Vec, Vec], ...] = (
    # Along the quay, both ways, and up to the ship.
    ((70, 0, -40.5), (34.5, 0, -39.5)), ((45.5, 0, -54), (77.7, 0, -53.5)), ((8, 0, -46.5), (6.5, UPPER_M, -59)),
    # Up to the clock tower, and from the square to the quay.
    ((20.5, 0, 11), (5.8, UPPER_M, 4)), ((19.3, 0, -12.3), (13.1, 0, -40.5)),
    # Along the railway, both ways.
    ((66, 0, 39.3), (28.3, 0, 37.5)), ((38, 0, 32), (73.5, 0, 33)),
    # Behind the warehouse, and from the base toward the mole.
    ((66, 0, 73.9), (29.5, 0, 72)), ((70.5, 0, -5), (70.5, 0, -26)),
)

# Each row is a chain: one barrel sets off the next.
BARRELS: tuple[Vec, ...] = (
    (39, 0, -43.2), (42.5, 0, -43.2), (46, 0, -43.2), (46.8, 0, -42.9),
    (45.2, 0, -4), (44.8, 0, -0.6), (48.2, 0, 1),
    (25.5, 0, 30), (23, 0, 32.5), (21, 0, 35),
    (44.8, 0, 48.5), (44.8, 0, 51.8), (45.6, 0, 52.2),
    (14.8, 0, -5), (15, 0, -1.5),
    (76, 0, 52), (75.6, 0, 48.6),
    (32, UPPER_M, -63), (32, UPPER_M, -66.5),
)
# fmt: on


def markers() -> list[kit.Marker]:
    waypoints = [*_both_halves(WAYPOINTS + RAISED_WAYPOINTS), *MIDDLE_WAYPOINTS]
    pickups = {
        kind: [*_both_halves(PICKUPS.get(kind, ())), *MIDDLE_PICKUPS.get(kind, ())]
        for kind in kit.PICKUP_KINDS
    }
    throws = [*PADS, *((_mirrored(pad), _mirrored(target)) for pad, target in PADS)]
    return [
        *kit.named(_spawns_of_both_halves(SPAWNS), waypoints, pickups),
        *kit.assault_spawns(_spawns_of_both_halves(ASSAULT_SPAWNS)),
        *kit.pads(throws),
        *kit.barrels(_both_halves(BARRELS)),
        *kit.flags(sun=(-FLAG_X, 0, BASE_Z), moon=(FLAG_X, 0, BASE_Z)),
        *kit.players(32, 64, deathmatch=(12, 32)),
    ]


def _spawns_of_both_halves(spawns: Sequence[tuple[float, float, float, float]]) -> list[kit.Spawn]:
    return [(side * x, y, z, side * heading) for x, y, z, heading in spawns for side in (1, -1)]


def _mirrored(place: Vec) -> Vec:
    return (-place[0], place[1], place[2])


def _both_halves(places: Sequence[Vec]) -> list[Vec]:
    return [*places, *map(_mirrored, places)]
