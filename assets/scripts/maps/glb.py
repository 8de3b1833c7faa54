"""Writes meshes and empty nodes as a binary glTF file."""

import json
import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .shapes import Vec

UNSIGNED_SHORT, UNSIGNED_INT, FLOAT = 5123, 5125, 5126
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
FORMATS = {UNSIGNED_SHORT: "H", UNSIGNED_INT: "I", FLOAT: "f"}
WHITE_U16 = 0xFFFF
EMISSIVE_STRENGTH = "KHR_materials_emissive_strength"

# A position, then a normal and a linear colour if the mesh is drawn.
Vertex = tuple[Vec, ...]


@dataclass(frozen=True)
class Material:
    name: str
    colour: Vec = (1, 1, 1)
    glow: Vec = (0, 0, 0)
    strength: float = 1


@dataclass
class Mesh:
    material: Material | None = None
    vertices: dict[Vertex, int] = field(default_factory=dict)
    indices: list[int] = field(default_factory=list)

    def add(self, corners: Sequence[Vertex]) -> None:
        """Adds a convex face, sharing the vertices that the mesh already has."""
        ids = [self.vertices.setdefault(_rounded(corner), len(self.vertices)) for corner in corners]
        for i in range(2, len(ids)):
            self.indices += (ids[0], ids[i - 1], ids[i])


def _rounded(vertex: Vertex) -> Vertex:
    # Rounding hides the last bits of sin and cos, which differ between systems; adding 0.0 drops a -0.
    return tuple((round(x, 5) + 0.0, round(y, 5) + 0.0, round(z, 5) + 0.0) for x, y, z in vertex)


class Document:
    def __init__(self) -> None:
        self._binary = bytearray()
        self._lists: dict[str, list[dict[str, Any]]] = {}

    def add_node(self, name: str, position: Vec, yaw_degrees: float = 0, mesh: int | None = None) -> None:
        half = math.radians(yaw_degrees) / 2
        node: dict[str, Any] = {
            "name": name,
            "translation": _rounded((position,))[0],
            "rotation": [0, round(math.sin(half), 7), 0, round(math.cos(half), 7)],
        }
        self._push("nodes", node if mesh is None else node | {"mesh": mesh})

    def add_mesh(self, name: str, mesh: Mesh) -> int:
        positions, *shading = zip(*mesh.vertices, strict=True)
        axes = list(zip(*positions, strict=True))
        bounds = {"min": [_single(min(axis)) for axis in axes], "max": [_single(max(axis)) for axis in axes]}
        attributes = {"POSITION": self._accessor(positions, FLOAT, "VEC3", **bounds)}
        index_type = UNSIGNED_SHORT if len(positions) < 0xFFFF else UNSIGNED_INT
        indices = self._accessor([mesh.indices], index_type, "SCALAR", count=len(mesh.indices))
        primitive = {"attributes": attributes, "indices": indices}
        if mesh.material:
            normals, colours = shading
            rgba = [[round(min(c, 1) * WHITE_U16) for c in (*colour, 1)] for colour in colours]
            attributes["NORMAL"] = self._accessor(normals, FLOAT, "VEC3")
            attributes["COLOR_0"] = self._accessor(rgba, UNSIGNED_SHORT, "VEC4", normalized=True)
            primitive["material"] = self._material(mesh.material)
        return self._push("meshes", {"name": name, "primitives": [primitive]})

    def to_bytes(self) -> bytes:
        root = {
            "asset": {"version": "2.0"},
            "extensionsUsed": [EMISSIVE_STRENGTH],
            "scene": 0,
            "scenes": [{"nodes": list(range(len(self._lists["nodes"])))}],
            "buffers": [{"byteLength": len(self._binary)}],
        }
        text = json.dumps(root | self._lists, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(self._binary), b"BIN\0") + self._binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body

    def _push(self, kind: str, entry: dict[str, Any]) -> int:
        entries = self._lists.setdefault(kind, [])
        if entry not in entries:
            entries.append(entry)
        return entries.index(entry)

    def _material(self, material: Material) -> int:
        colour, glow = _rounded((material.colour, material.glow))
        surface = {"baseColorFactor": [*colour, 1], "metallicFactor": 0, "roughnessFactor": 1}
        entry = {"name": material.name, "pbrMetallicRoughness": surface, "emissiveFactor": glow}
        if material.strength != 1:
            entry["extensions"] = {EMISSIVE_STRENGTH: {"emissiveStrength": material.strength}}
        return self._push("materials", entry)

    def _accessor(self, rows: Sequence[Sequence[float]], component: int, shape: str, **extra: Any) -> int:
        values = [value for row in rows for value in row]
        data = struct.pack(f"<{len(values)}{FORMATS[component]}", *values)
        target = INDEX_BUFFER if shape == "SCALAR" else VERTEX_BUFFER
        span = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data), "target": target}
        self._binary += data + bytes(-len(data) % 4)
        view = self._push("bufferViews", span)
        entry = {"bufferView": view, "componentType": component, "type": shape, "count": len(rows)}
        return self._push("accessors", entry | extra)


def _single(value: float) -> float:
    """Rounds to 32 bits, as glTF wants an accessor's bounds to equal its 32-bit data exactly."""
    return float(struct.unpack("<f", struct.pack("<f", value))[0])
