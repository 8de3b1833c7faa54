"""Draws triangles as flat-shaded SVG polygons, as seen from +Z with no perspective."""

from dataclasses import dataclass

import numpy as np

from .model import Array, Triangles

# Each light's direction and colour: a warm key, the sunset from behind, and the sky.
LIGHTS = (
    ((-0.45, 0.65, 0.62), (1.00, 0.90, 0.76)),
    ((0.85, 0.25, -0.30), (1.10, 0.55, 0.30)),
    ((0.30, 0.30, 0.90), (0.16, 0.18, 0.28)),
)
AMBIENT = (0.26, 0.25, 0.36)


@dataclass(frozen=True)
class Frame:
    """What a picture shows, in metres, and how fine its grid is."""

    left: float
    bottom: float
    width: float
    height: float
    units_per_m: float
    shadows: tuple[tuple[float, float, float], ...] = ()
    """The x, y and radius of each figure's shadow on the ground."""

    @property
    def size(self) -> tuple[int, int]:
        return round(self.width * self.units_per_m), round(self.height * self.units_per_m)

    def project(self, corners: Array) -> Array:
        origin = (self.left, self.bottom + self.height, 0)
        projected: Array = (corners - origin) * (1, -1, 1) * self.units_per_m
        return projected


def draw(triangles: Triangles, frame: Frame) -> str:
    edges = triangles.corners[:, 1:] - triangles.corners[:, :1]
    normals = np.cross(edges[:, 0], edges[:, 1])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12
    corners = frame.project(triangles.corners)
    faces = _faces(corners, normals)
    shaded = _shade(triangles, normals)

    paths = [_shadow(frame, *shadow) for shadow in frame.shadows]
    paths += [
        f'<path color="{_hex(shaded[faces[index]].mean(axis=0))}" d="{_outline(corners[faces[index]])}"/>'
        for index in _painting_order(faces, corners, frame.size)
    ]
    width, height = frame.size
    # The stroke closes the hairline that antialiasing leaves between neighbours.
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" fill="currentColor" '
        f'stroke="currentColor" stroke-width="1.2" stroke-linejoin="round">{"".join(paths)}</svg>\n'
    )


def _shadow(frame: Frame, x: float, y: float, radius_m: float) -> str:
    left, top, _ = frame.project(np.array([x, y, 0]))
    radius = radius_m * frame.units_per_m
    shape = f'cx="{left:.0f}" cy="{top:.0f}" rx="{radius:.0f}" ry="{radius / 5:.0f}"'
    return f'<ellipse {shape} color="#12101f" opacity=".55"/>'


def _faces(corners: Array, normals: Array) -> list[list[int]]:
    """Groups the triangles that face the viewer into the flat polygons that they were cut from."""
    faces: list[list[int]] = []
    for index in np.flatnonzero(normals[:, 2] > 1e-3):
        if faces and faces[-1][-1] == index - 1 and normals[index] @ normals[index - 1] > 0.9995:
            distances = np.abs(corners[index][:, None] - corners[index - 1]).sum(axis=2)
            if (distances < 1e-3).sum() == 2:
                faces[-1].append(int(index))
                continue
        faces.append([int(index)])
    return faces


def _shade(triangles: Triangles, normals: Array) -> Array:
    light = np.tile(AMBIENT, (len(normals), 1))
    for direction, colour in LIGHTS:
        light += np.outer(np.maximum(normals @ direction, 0), colour)
    shaded: Array = triangles.colours * np.where(triangles.glows[:, None], 1.3, light)
    return shaded


def _hex(linear: Array) -> str:
    return "#" + bytes(round(255 * min(channel, 1) ** (1 / 2.2)) for channel in linear).hex()


def _rasterise(triangle: Array, size: tuple[int, int]) -> tuple[Array, Array]:
    """The indices of the grid's cells that a triangle covers, and its depth in each."""
    low = np.maximum(np.floor(triangle[:, :2].min(axis=0)), 0).astype(int)
    high = np.minimum(np.ceil(triangle[:, :2].max(axis=0)), size).astype(int)
    x, y = (axis.ravel() for axis in np.meshgrid(np.arange(low[0], high[0]), np.arange(low[1], high[1])))
    to_weights = np.linalg.pinv(np.vstack([triangle[:, :2].T, np.ones(3)]))
    weights = to_weights @ np.vstack([x + 0.5, y + 0.5, np.ones(len(x))])
    is_inside = (weights >= 0).all(axis=0)
    return (y * size[0] + x)[is_inside], (triangle[:, 2] @ weights)[is_inside]


def _painting_order(faces: list[list[int]], corners: Array, size: tuple[int, int]) -> list[int]:
    """The visible faces, each after those that it hides. Faces that pierce each other go in the better order."""
    depth = np.full(size[0] * size[1], -np.inf)
    nearest = np.full(size[0] * size[1], -1)
    covered = []
    for index, face in enumerate(faces):
        cells, z = map(np.concatenate, zip(*(_rasterise(corners[each], size) for each in face), strict=True))
        is_nearer = z > depth[cells]
        depth[cells[is_nearer]] = z[is_nearer]
        nearest[cells[is_nearer]] = index
        covered.append(cells)

    # hides[a, b] counts the cells in which a is seen in front of b.
    hides = np.array([np.bincount(nearest[cells], minlength=len(faces)) for cells in covered]).T
    is_left = hides.diagonal() > 1
    np.fill_diagonal(hides, 0)
    loss = hides[:, is_left].sum(axis=1)
    gain = hides[is_left].sum(axis=0)
    order = []
    while is_left.any():
        index = int(np.where(is_left, loss / (gain + 1), np.inf).argmin())
        order.append(index)
        is_left[index] = False
        loss -= hides[:, index]
        gain -= hides[index]
    return order


def _outline(triangles: Array) -> str:
    """The path round a face: the edges that no two of its triangles share."""
    edges = [
        (tuple(triangle[corner - 1]), tuple(triangle[corner]))
        for triangle in triangles[:, :, :2].round().astype(int).tolist()
        for corner in range(3)
    ]
    border = [(start, end) for start, end in edges if (end, start) not in edges]
    path = ""
    here = None
    while border:
        start, end = next((edge for edge in border if edge[0] == here), border[0])
        border.remove((start, end))
        path += "" if start == here else f"M{start[0]} {start[1]}l"
        path += f"{end[0] - start[0]} {end[1] - start[1]} "
        here = end
    return path.strip().replace(" -", "-")
