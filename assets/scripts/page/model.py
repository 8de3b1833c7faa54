"""Reads one of the game's models in a pose, as coloured triangles."""

import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


@dataclass(frozen=True)
class Triangles:
    corners: Array
    """Three corners each, in metres."""
    colours: Array
    """In linear light."""
    glows: Array
    """Whether each gives its own light."""

    def __add__(self, other: "Triangles") -> "Triangles":
        return Triangles(
            np.concatenate([self.corners, other.corners]),
            np.concatenate([self.colours, other.colours]),
            np.concatenate([self.glows, other.glows]),
        )

    def transformed(self, matrix: Array) -> "Triangles":
        return Triangles(self.corners @ matrix[:3, :3].T + matrix[:3, 3], self.colours, self.glows)


class Model:
    """A .glb file as `models/build.py` writes it, held at one moment of a clip."""

    def __init__(self, path: Path, clip: str = "", seconds: float = 0) -> None:
        data = path.read_bytes()
        (json_bytes,) = struct.unpack_from("<I", data, 12)
        self._gltf = json.loads(data[20 : 20 + json_bytes])
        self._binary = data[28 + json_bytes :]
        self._nodes = self._gltf["nodes"]
        if clip:
            self._pose(clip, seconds)

    def bone(self, name: str) -> Array:
        return self._placement([node["name"] for node in self._nodes].index(name))

    def triangles(self, tint: tuple[float, float, float]) -> Triangles:
        first, *rest = (
            self._primitive(index, primitive, tint)
            for index, node in enumerate(self._nodes)
            if "mesh" in node
            for primitive in self._gltf["meshes"][node["mesh"]]["primitives"]
        )
        return sum(rest, first)

    def _read(self, index: int) -> Array:
        accessor = self._gltf["accessors"][index]
        start = self._gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        width = WIDTHS[accessor["type"]]
        kind = COMPONENTS[accessor["componentType"]]
        values: Array = np.frombuffer(self._binary, kind, accessor["count"] * width, start).reshape(-1, width)
        return values / np.iinfo(kind).max if accessor.get("normalized") else values

    def _pose(self, clip: str, seconds: float) -> None:
        animation = next(each for each in self._gltf["animations"] if each["name"] == clip)
        for channel in animation["channels"]:
            sampler = animation["samplers"][channel["sampler"]]
            frame = np.abs(self._read(sampler["input"]) - seconds).argmin()
            target = channel["target"]
            self._nodes[target["node"]][target["path"]] = self._read(sampler["output"])[frame]

    def _placement(self, index: int) -> Array:
        node = self._nodes[index]
        x, y, z, w = node.get("rotation", (0, 0, 0, 1))
        cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
        matrix: Array = np.eye(4)
        matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.get("scale", 1)
        matrix[:3, 3] = node.get("translation", 0)
        for parent, other in enumerate(self._nodes):
            if index in other.get("children", ()):
                matrix = self._placement(parent) @ matrix
        return matrix

    def _primitive(self, node: int, primitive: Any, tint: tuple[float, float, float]) -> Triangles:
        attributes = {name: self._read(index) for name, index in primitive["attributes"].items()}
        points = np.pad(attributes["POSITION"], ((0, 0), (0, 1)), constant_values=1)
        if "skin" in self._nodes[node]:
            skin = self._gltf["skins"][self._nodes[node]["skin"]]
            unbind = self._read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
            bones = np.array([self._placement(joint) for joint in skin["joints"]]) @ unbind
            points = np.einsum(
                "vk,vkij,vj->vi", attributes["WEIGHTS_0"], bones[attributes["JOINTS_0"]], points
            )
        else:
            points = points @ self._placement(node).T

        material = self._gltf["materials"][primitive["material"]]
        factor = tint if material["name"] == "tint" else material.get("emissiveFactor", 1)
        indices = self._read(primitive["indices"]).reshape(-1, 3)
        colours = attributes["COLOR_0"][indices, :3].mean(axis=1) * factor
        return Triangles(points[indices, :3], colours, np.full(len(indices), material["name"] == "glow"))
