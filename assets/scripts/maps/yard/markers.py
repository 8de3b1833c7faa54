"""The yard's markers."""

from ..markers import EAST, NORTH, SOUTH, WEST, Marker, assault_spawns, barrels, flags, named, pads, players
from ..shapes import Vec
from .layout import CATWALK_M, DECK_M, DOCK_M, STAGE_M

# fmt: off
# x, z and heading, all on the ground. Only those by the outer wall are safe when players fight each other.
SPAWNS = (
    (-43, -45, EAST), (-46, -25, 210), (-33, -46, WEST), (-44, -5, SOUTH),
    (-48, 4.5, 255), (-46, 40, NORTH), (-35, 46, EAST), (-9, -44, EAST),
    (30, -46.5, WEST), (43, -44, 75), (47, -30, NORTH),
    (45, -14, WEST), (46, 22, WEST), (28, 46.5, WEST), (40, 45, 105),
)
ASSAULT_SPAWNS = (
    (-31, -30, 160), (-31, -13, SOUTH), (-37, 11, EAST), (-33, 20, WEST),
    (-24, 8, NORTH), (-17, 39, NORTH), (11, -42, 225), (-11, -28, NORTH),
    (-1, 44, NORTH), (0, 33, EAST), (13, 46, NORTH), (23, 3, SOUTH),
)

GROUND_WAYPOINTS = (
    (0, 0), (0, -12), (0, 11), (-11, -18), (11, -18), (0, -32), (-17, -37),
    (17, -36), (-2, -46), (-18, -3), (19, -2), (-15, 13), (15, 13), (-11, 28),
    (19, 27), (-4, 37), (20, 46), (-46, -37), (-33, -26), (-45, -16), (-37, -1),
    (-45, 11), (-27, 14), (-27, 28), (-42, 32), (-36, 41), (33, -36), (47, -46),
    (37, -25), (37, -7), (29, 6), (46, 10), (27, 22), (46.5, 40),
)
RAISED_WAYPOINTS = (
    (-23, CATWALK_M, -18), (-10, CATWALK_M, -18), (10, CATWALK_M, -18), (23, CATWALK_M, -18),
    (2, DECK_M, 27), (37, STAGE_M, 6), (37.5, DOCK_M, 28),
)

PICKUPS: dict[str, tuple[Vec, ...]] = {
    "health": ((-39, 0, -1), (-38, 0, -28), (33, 0, -40), (37, DOCK_M, 31.5), (-41.5, 0, 21), (0, 0, 20)),
    "ammo": (
        (0, 0, -15), (0, 0, -36), (0, 0, 40), (-23, 0, -2), (39.5, STAGE_M, 6), (36, 0, -19), (-24, 0, -45),
        (24, 0, 15),
    ),
    "shotgun": ((-33, 0, 32), (33, 0, -33)),
    "marksman": ((0, CATWALK_M, -18), (0, DECK_M, 27)),
    "launcher": ((-35, 0, -1), (41, 0, -3)),
    "armour": ((-23, CATWALK_M, -19.5), (37, DOCK_M, 26.5)),
    "overdrive": ((0, 0, 0),),
}

# Two pads lead up to the catwalk's towers, and one to the deck.
PADS: tuple[tuple[Vec, Vec], ...] = (
    ((-21.3, 0, 1.5), (-23, CATWALK_M, -16.5)), ((21.3, 0, 7.5), (23, CATWALK_M, -16.5)),
    ((-19.5, 0, 20.5), (-2, DECK_M, 27)),
)
BARRELS: tuple[Vec, ...] = (
    (-8.2, 0, -18), (-5.9, 0, -18.6), (5.9, 0, -17.4), (8.2, 0, -18),
    (-30.8, 0, 35.5), (-31, 0, 38.6), (36, 0, -42), (39.5, 0, -42), (30.5, 0, 19), (31.4, 0, 19.1),
)
SUN_FLAG: Vec = (-2, 0, -45)
MOON_FLAG: Vec = (2, 0, 41)
# fmt: on


def markers() -> list[Marker]:
    waypoints = (*((x, 0, z) for x, z in GROUND_WAYPOINTS), *RAISED_WAYPOINTS)
    return [
        *named(SPAWNS, waypoints, PICKUPS),
        *assault_spawns(ASSAULT_SPAWNS),
        *pads(PADS),
        *barrels(BARRELS),
        *flags(SUN_FLAG, MOON_FLAG),
        *players(2, 10, deathmatch=(2, 8)),
    ]
