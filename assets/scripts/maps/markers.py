"""The empty nodes that tell the game where to put players, patrols, pickups, pads, barrels and flags."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .shapes import Vec

NORTH, WEST, SOUTH, EAST = 0, 90, 180, 270
PICKUP_KINDS = ("health", "ammo", "shotgun", "marksman", "launcher", "armour", "overdrive")

# A place and a heading: x, z and heading on the ground, or x, y, z and heading on any floor.
Spawn = tuple[float, float, float] | tuple[float, float, float, float]


@dataclass(frozen=True)
class Marker:
    name: str
    position: Vec
    yaw_degrees: float = 0


def named(
    spawns: Sequence[Spawn], waypoints: Sequence[Vec], pickups: Mapping[str, Sequence[Vec]]
) -> list[Marker]:
    """The markers that every map has. The keys of `pickups` are among `PICKUP_KINDS`."""
    if unknown := pickups.keys() - PICKUP_KINDS:
        raise ValueError(f"unknown kinds of pickup: {', '.join(sorted(unknown))}")
    found = [_spawn(f"spawn_{i:02}", spawn) for i, spawn in enumerate(spawns)]
    for kind, positions in pickups.items():
        found += _numbered(f"pickup_{kind}", positions)
    return found + _numbered("waypoint", waypoints)


def assault_spawns(spawns: Sequence[Spawn]) -> list[Marker]:
    """Spawns that only an assault uses, as lives from them end too soon when players fight each other."""
    return [_spawn(f"assault_spawn_{i:02}", spawn) for i, spawn in enumerate(spawns)]


def pads(throws: Sequence[tuple[Vec, Vec]]) -> list[Marker]:
    """Jump pads, each given as where it lies and where it lands a body."""
    return _numbered("pad", [pad for pad, _ in throws]) + _numbered("pad_target", [to for _, to in throws])


def barrels(positions: Sequence[Vec]) -> list[Marker]:
    return _numbered("explosive_barrel", positions)


def flags(sun: Vec, moon: Vec) -> list[Marker]:
    return [Marker("flag_sun", sun), Marker("flag_moon", moon)]


def players(fewest: int, most: int, *, deathmatch: tuple[int, int] | None = None) -> list[Marker]:
    """Says how many players the map suits, and how many in a deathmatch if that differs."""
    names = [f"players_{fewest}_{most}"]
    if deathmatch:
        names.append(f"deathmatch_players_{deathmatch[0]}_{deathmatch[1]}")
    return [Marker(name, (0, 0, 0)) for name in names]


def _spawn(name: str, spawn: Spawn) -> Marker:
    if len(spawn) == 3:
        return Marker(name, (spawn[0], 0, spawn[1]), spawn[2])
    return Marker(name, spawn[:3], spawn[3])


def _numbered(kind: str, positions: Sequence[Vec]) -> list[Marker]:
    return [Marker(f"{kind}_{i:02}", position) for i, position in enumerate(positions)]
