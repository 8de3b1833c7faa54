"""The foundry's markers."""

from ..markers import NORTH, SOUTH, Marker, assault_spawns, barrels, flags, named, pads, players
from ..shapes import Vec
from .layout import UPPER_M

# fmt: off
# x, z and heading on the ground, or x, y, z and heading. The corners are safest. The last two spawns let six players
# start apart.
SPAWNS = (
    (-22, -22, 250), (-22, -19.5, 230), (-19.5, -22.5, 255),
    (22, -22, 135), (22, -19.5, 100), (22, -17, 70), (19.5, -22.5, 120),
    (22, 22, 75), (19.5, 22, 75), (22, 18, 75),
    (-20.5, 21.5, 340), (-22, 19.3, 280), (-22, 17, 250),
    (5, 23, 300), (4, UPPER_M, 2, 135),
)
ASSAULT_SPAWNS = (
    (-8.5, -22, 215), (15, -22, 160), (-5.5, 22, NORTH), (-22, -14, 210),
    (-13, -16.3, 260), (13, 16.3, 80), (-19, 5.5, SOUTH), (22, 14, 30),
)

GROUND_WAYPOINTS = (
    (0, -5), (0, 5), (8, 0), (-8, 0), (14.5, -3), (-14.5, 3), (5.5, -15), (-5.5, 15), (-5.5, -19),
    (5.5, 19), (14, -19.5), (-13, 19.5), (-16, -19.5), (15, 20), (21.5, -13), (-21.5, 13), (19, 9), (-19, -9),
)
RAISED_WAYPOINTS = ((21, 0), (-21, 0), (0, 5.2), (0, -5.2), (11, 0), (-11, 0))

PICKUPS: dict[str, tuple[Vec, ...]] = {
    "health": ((19, 0, -19), (-19.5, 0, 18), (9, 0, 7), (-9, 0, -7)),
    "ammo": ((22, UPPER_M, 2), (-22, UPPER_M, -2), (0, 0, -19.5), (16.5, 0, 21.5), (5.2, 0, 0)),
    "shotgun": ((13, 0, -10.5), (0, 0, 19.4)),
    "marksman": ((-5.2, UPPER_M, 0),),
    "launcher": ((0, UPPER_M, -5.2),),
    "armour": ((12, 0, -1.8), (-12, 0, 1.8)),
    "overdrive": ((0, UPPER_M, 5.2),),
}

# Each pad leads from the ground to the bridge in front of a flag.
PADS: tuple[tuple[Vec, Vec], ...] = (((14.5, 0, -7.5), (15, UPPER_M, -0.3)), ((-14.5, 0, 7.5), (-15, UPPER_M, 0.3)))
BARRELS: tuple[Vec, ...] = ((10.9, 0, 6), (9.8, 0, 2.4), (-10.9, 0, -6), (-9.8, 0, -2.4))
# The flags stand on the two decks, which mirror each other.
FLAG_X = 21.5
# fmt: on


def markers() -> list[Marker]:
    waypoints = [
        (x, y, z) for y, plan in ((0, GROUND_WAYPOINTS), (UPPER_M, RAISED_WAYPOINTS)) for x, z in plan
    ]
    bases = flags(sun=(-FLAG_X, UPPER_M, 0), moon=(FLAG_X, UPPER_M, 0))
    return [
        *named(SPAWNS, waypoints, PICKUPS),
        *assault_spawns(ASSAULT_SPAWNS),
        *pads(PADS),
        *barrels(BARRELS),
        *bases,
        *players(2, 6),
    ]
