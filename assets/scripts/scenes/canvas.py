"""A picture that is painted from back to front: washes of light, flat shapes and posed models."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from page.model import Array, Triangles

WIDTH = 1600
HEIGHT = 600
# The picture is painted this many times larger, and shrunk to smooth its edges.
OVERSAMPLING = 2
JPEG_QUALITY = 76

Point = tuple[float, float]


@dataclass(frozen=True)
class Lighting:
    """How a scene lights its models. The key comes from the front left, and the rim from behind on the right."""

    ambient: str
    key: str
    rim: str
    haze: str


def _rgb(colour: str) -> Array:
    return np.array(ImageColor.getrgb(colour)[:3], dtype=np.float32)


def _linear(colour: str) -> Array:
    return (_rgb(colour) / 255) ** 2.2


class Canvas:
    """Places are in the finished picture's pixels, from its top left corner."""

    def __init__(self, sky: Sequence[str], lighting: Lighting) -> None:
        """Begins with a sky that goes through these colours, from top to bottom."""
        self._lighting = lighting
        heights = np.linspace(0, len(sky) - 1, HEIGHT * OVERSAMPLING)
        stops = np.array([_rgb(colour) for colour in sky])
        column = np.stack([np.interp(heights, range(len(sky)), channel) for channel in stops.T], axis=1)
        self._image = Image.fromarray(
            np.repeat(column[:, None], WIDTH * OVERSAMPLING, axis=1).astype(np.uint8)
        )
        self._draw = ImageDraw.Draw(self._image, "RGBA")

    def polygon(self, points: Sequence[Point], colour: str) -> None:
        self._draw.polygon([(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in points], fill=colour)

    def box(self, left: float, top: float, width: float, height: float, colour: str) -> None:
        right = left + width
        bottom = top + height
        self.polygon([(left, top), (right, top), (right, bottom), (left, bottom)], colour)

    def oval(self, centre: Point, half_width: float, half_height: float, colour: str) -> None:
        x, y = centre
        corners = (x - half_width, y - half_height, x + half_width, y + half_height)
        self._draw.ellipse([value * OVERSAMPLING for value in corners], fill=colour)

    def disc(self, centre: Point, radius: float, colour: str) -> None:
        self.oval(centre, radius, radius, colour)

    def line(self, points: Sequence[Point], width: float, colour: str) -> None:
        scaled = [(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in points]
        self._draw.line(scaled, fill=colour, width=round(width * OVERSAMPLING), joint="curve")

    def halo(self, centre: Point, radius: float, colour: str, opacity: int = 22) -> None:
        """Rings of light, each a little brighter than the one round it."""
        for share in (1, 0.76, 0.56, 0.4, 0.27):
            self.disc(centre, radius * share, f"{colour}{opacity:02x}")

    def model(self, triangles: Triangles, origin: Point, px_per_m: float, haze: float = 0) -> None:
        """Draws a posed model with no perspective. `haze` is how far it has faded into the distance."""
        edges = triangles.corners[:, 1:] - triangles.corners[:, :1]
        normals = np.cross(edges[:, 0], edges[:, 1])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12
        colours = self._shade(triangles, normals) * (1 - haze) + _rgb(self._lighting.haze) * haze
        corners = (triangles.corners * (1, -1, 1) * px_per_m + (*origin, 0)) * OVERSAMPLING
        low = np.floor(corners[:, :, :2].min(axis=(0, 1))).astype(int)
        width, height = np.ceil(corners[:, :, :2].max(axis=(0, 1))).astype(int) - low + 1

        pixels = np.zeros((height, width, 4), dtype=np.uint8)
        depths = np.full((height, width), -np.inf)
        for index in np.flatnonzero(normals[:, 2] > 1e-3):
            _fill(pixels, depths, corners[index] - (*low, 0), colours[index])
        layer = Image.fromarray(pixels)
        self._image.paste(layer, (int(low[0]), int(low[1])), layer)

    def save(self, path: Path) -> None:
        image = self._image.resize((WIDTH, HEIGHT), Image.Resampling.BOX)
        image.save(path, quality=JPEG_QUALITY, optimize=True)

    def _shade(self, triangles: Triangles, normals: Array) -> Array:
        light = np.tile(_linear(self._lighting.ambient), (len(normals), 1))
        for direction, colour in (
            ((-0.45, 0.65, 0.62), self._lighting.key),
            ((0.9, 0.3, -0.2), self._lighting.rim),
        ):
            light += np.outer(np.maximum(normals @ direction, 0), _linear(colour))
        linear = triangles.colours * np.where(triangles.glows[:, None], 1.3, light)
        shaded: Array = 255 * np.minimum(linear, 1) ** (1 / 2.2)
        return shaded


def _fill(pixels: Array, depths: Array, triangle: Array, colour: Array) -> None:
    """Colours the pixels in which a triangle is the nearest thing so far."""
    (ax, ay, az), (bx, by, bz), (cx, cy, cz) = triangle
    area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
    if abs(area) < 1e-6:
        return
    rows = slice(int(min(ay, by, cy)), int(max(ay, by, cy)) + 1)
    columns = slice(int(min(ax, bx, cx)), int(max(ax, bx, cx)) + 1)
    x = np.arange(columns.start, columns.stop)[None] + 0.5 - ax
    y = np.arange(rows.start, rows.stop)[:, None] + 0.5 - ay
    to_b = (x * (cy - ay) - y * (cx - ax)) / area
    to_c = (y * (bx - ax) - x * (by - ay)) / area
    depth = az + to_b * (bz - az) + to_c * (cz - az)
    is_seen = (to_b >= 0) & (to_c >= 0) & (to_b + to_c <= 1) & (depth > depths[rows, columns])
    depths[rows, columns][is_seen] = depth[is_seen]
    pixels[rows, columns][is_seen] = (*colour, 255)
