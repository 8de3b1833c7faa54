"""Turns a scene's faces into meshes, with contact shading and lamplight in the vertex colours.

Shading compares how far a point has moved off a surface with how far it is from the nearest solid. That
needs no rays, so it has no noise.
"""

import math
from collections import defaultdict
from functools import cache
from itertools import product

from .colours import MATTE
from .glb import Material, Mesh
from .scene import Patch, Scene
from .shapes import Face, Vec, add, dot, mix, normal

# How far each probe stands off the surface, and how much shade it can give.
PROBES = ((0.45, 0.3), (1.1, 0.3), (2.2, 0.22), (3.6, 0.16))
BUCKET_M = 2.0
HAIR_M = 0.003
# A mesh with more vertices than this takes no further patch, so that its indices fit in 16 bits.
FULL_MESH_VERTICES = 64_000

Planes = list[tuple[Vec, float]]


class Volumes:
    """A spatial index of convex shapes, by their position on the ground plan."""

    def __init__(self, shapes: list[list[Face]], reach_m: float) -> None:
        self._buckets: dict[tuple[int, int], list[Planes]] = defaultdict(list)
        for shape in shapes:
            planes = [(normal(face), dot(normal(face), face[0])) for face in shape]
            xs, _, zs = zip(*(corner for face in shape for corner in face), strict=True)
            spans = [range(_bucket(min(v) - reach_m), _bucket(max(v) + reach_m) + 1) for v in (xs, zs)]
            for x, z in product(*spans):
                self._buckets[x, z].append(planes)

    def clearance(self, point: Vec, limit_m: float) -> float:
        """Roughly the distance to the nearest shape, from 0 inside one up to `limit_m`."""
        x, y, z = point
        nearest = limit_m
        for planes in self._near(point):
            gap = 0.0
            for (nx, ny, nz), offset in planes:
                beyond = nx * x + ny * y + nz * z - offset
                if beyond >= nearest:
                    break
                gap = max(gap, beyond)
            else:
                nearest = gap
        return nearest

    def enclose(self, points: list[Vec]) -> bool:
        """Whether any one shape holds all the points."""
        return any(
            all(dot(n, point) - offset < HAIR_M / 10 for point in points for n, offset in planes)
            for planes in self._near(points[0])
        )

    def _near(self, point: Vec) -> list[Planes]:
        return self._buckets.get((_bucket(point[0]), _bucket(point[2])), [])


def bake(scene: Scene, name: str) -> dict[str, Mesh]:
    first, *others = _shaded(scene)
    meshes = {f"visual_{name}": first} | {f"visual_{name}_{i}": mesh for i, mesh in enumerate(others, 2)}
    meshes["visual_skyline"] = flat(scene.backdrop, MATTE)
    for material, faces in scene.glowing.items():
        meshes[f"visual_glow_{material.name}"] = flat([(face, (1, 1, 1)) for face in faces], material)
    return meshes


def flat(faces: list[tuple[Face, Vec]], material: Material) -> Mesh:
    mesh = Mesh(material)
    for face, colour in faces:
        mesh.add([(corner, normal(face), colour) for corner in face])
    return mesh


def _shaded(scene: Scene) -> list[Mesh]:
    solids, drawn = Volumes(scene.solids, PROBES[-1][0]), Volumes(scene.hulls, 0)

    @cache
    def light(point: Vec, facing: Vec) -> Vec:
        shade = sum(
            weight * (1 - solids.clearance(add(point, facing, height), height) / height)
            for height, weight in PROBES
        )
        total = mix((1, 1, 1), scene.hour.deepest_shade, shade)
        for pool in scene.pools:
            nearness = 1 - math.dist(point, pool.centre) / pool.reach_m
            if nearness > 0 and dot(add(pool.centre, point, -1), facing) > 0:
                total = add(total, pool.tint, scene.hour.lamplight_gain * nearness**2 * (1 - shade))
        return total

    meshes = [Mesh(MATTE)]
    for patch in scene.patches:
        if len(meshes[-1].vertices) > FULL_MESH_VERTICES:
            meshes.append(Mesh(MATTE))
        mesh = meshes[-1]
        facing = normal(patch.face)
        red, green, blue = patch.colour
        for cell in _cells(patch):
            lifted = [add(corner, facing, HAIR_M) for corner in cell]
            if all(y < 0 for _, y, _ in lifted) or drawn.enclose(lifted):
                continue
            colours = [(r * red, g * green, b * blue) for r, g, b in (light(p, facing) for p in cell)]
            mesh.add([(corner, facing, colour) for corner, colour in zip(cell, colours, strict=True)])
    return meshes


def _cells(patch: Patch) -> list[Face]:
    if len(patch.face) != 4:
        return [patch.face]
    a, b, c, d = patch.face
    across, along = (math.ceil(math.dist(a, end) / patch.spacing_m - 1e-6) for end in (b, d))

    def point(i: int, j: int) -> Vec:
        return mix(mix(a, b, i / across), mix(d, c, i / across), j / along)

    return [
        [point(i, j), point(i + 1, j), point(i + 1, j + 1), point(i, j + 1)]
        for i, j in product(range(across), range(along))
    ]


def _bucket(metres: float) -> int:
    return math.floor(metres / BUCKET_M)
