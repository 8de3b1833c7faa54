"""The citadel's markers. The tables list the Sun's, and each has a twin in the Moon's half."""

from collections.abc import Sequence

from .. import markers as kit
from ..markers import NORTH, SOUTH, Marker
from ..shapes import Vec
from .site import COURT_M, DAIS_M, RAMPART_M, TERRACE_M
from .ward import FLAG_X

# fmt: off
# x, y, z and heading.
# They lie in four places that are hidden from each other, so that eight players start a deathmatch apart. A spawn nearer
# to a yard's doors, on the terrace or in the open ends too many lives early.
SPAWNS = (
    (-48.8, COURT_M, -22.8, 195), (-46.6, COURT_M, -22.8, 165),
    (-48.8, COURT_M, -20.8, SOUTH), (-47.8, COURT_M, -21.8, SOUTH),
    (-48.8, COURT_M, 22.8, 345), (-46.6, COURT_M, 22.8, 15),
    (-48.8, COURT_M, 20.8, NORTH), (-47.8, COURT_M, 21.8, NORTH),
    (-23.2, 0, 23, 60), (-23.2, 0, 21.3, 60), (-25, 0, 23, 45),
    (-27, COURT_M, -8, 120),
)

WAYPOINTS = (
    # The high route.
    (-28, RAMPART_M, -21.5), (-14, RAMPART_M, -21.5), (0, RAMPART_M, -19), (0, RAMPART_M, -4), (-24, RAMPART_M, -11),
    # The middle route, and the courts to its sides.
    (-34, COURT_M, 3.5), (-34, COURT_M, -3.5), (-24, COURT_M, 0), (-14, COURT_M, 0), (-4, COURT_M, 0),
    (-8.5, COURT_M, -14.5), (-16.5, COURT_M, 9), (-12, TERRACE_M, 17), (-43, COURT_M, -8), (-43, COURT_M, 8),
    # The low route.
    (-27.5, 0, 20), (-17.5, 0, 20.5), (-3, 0, 20.5), (0, 0, 5),
)

# The launcher lies on the open bridge, and the armour in the moat, where both courts look down on it.
PICKUPS: dict[str, tuple[Vec, ...]] = {
    "health": ((-20, COURT_M, 8), (-28.5, RAMPART_M, -23), (-11.5, 0, 18.3)),
    "ammo": ((-48, COURT_M, -9), (-48, COURT_M, 9), (-12.5, COURT_M, -9), (-14.5, TERRACE_M, 20)),
    "shotgun": ((-19.5, 0, 22.5),),
    "marksman": ((-24.3, RAMPART_M, -7.5),),
    "launcher": ((0.3, RAMPART_M, -15),),
    "armour": ((-3.5, 0, 14),),
}
OVERDRIVE = (0, COURT_M, 0)

# Each pad, and where it lands a body.
PADS = (
    ((-32.3, COURT_M, -9.5), (-24.5, RAMPART_M, -9.5)),
    ((-10, COURT_M, 11.5), (0, RAMPART_M, 11)),
    ((-10.25, 0, 22.8), (-10.25, TERRACE_M, 18)),
)

# Each barrel stands by cover that a player would like to use.
BARRELS = (
    (-6.6, COURT_M, -5), (-12.1, COURT_M, -5.2), (-20.4, COURT_M, 3.4), (-20.4, COURT_M, 5.4),
    (-7, RAMPART_M, -23.3), (-7.8, 0, 17.7), (-5.2, 0, 2.8),
)
# fmt: on


def _twin(place: Vec) -> Vec:
    return (-place[0], place[1], -place[2])


def _with_twins(places: Sequence[Vec]) -> list[Vec]:
    return [either for place in places for either in (place, _twin(place))]


def markers() -> list[Marker]:
    spawns = [either for x, y, z, yaw in SPAWNS for either in ((x, y, z, yaw), (-x, y, -z, yaw + 180))]
    pickups = {kind: _with_twins(places) for kind, places in PICKUPS.items()} | {"overdrive": [OVERDRIVE]}
    throws = [either for pad, to in PADS for either in ((pad, to), (_twin(pad), _twin(to)))]
    return [
        *kit.named(spawns, _with_twins(WAYPOINTS), pickups),
        *kit.pads(throws),
        *kit.barrels(_with_twins(BARRELS)),
        *kit.flags(*_with_twins([(FLAG_X, DAIS_M, 0)])),
        *kit.players(8, 16, deathmatch=(7, 8)),
    ]
