"""The empty nodes that tell the game where to put players, patrols and pickups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .shapes import Vec

NORTH, WEST, SOUTH, EAST = 0, 90, 180, 270


@dataclass(frozen=True)
class Marker:
    name: str
    position: Vec
    yaw_degrees: float = 0


def named(
    spawns: Sequence[tuple[float, float, float]],
    waypoints: Sequence[Vec],
    pickups: Mapping[str, Sequence[Vec]],
) -> list[Marker]:
    """The marker nodes of a map. Each spawn is an x, a z and a heading, on the ground."""
    places = {f"pickup_{kind}": positions for kind, positions in pickups.items()} | {"waypoint": waypoints}
    found = [Marker(f"spawn_{i:02}", (x, 0, z), yaw) for i, (x, z, yaw) in enumerate(spawns)]
    for kind, positions in places.items():
        found += [Marker(f"{kind}_{i:02}", position) for i, position in enumerate(positions)]
    return found
