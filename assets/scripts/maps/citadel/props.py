"""Stores, trees, lanterns and snow."""

import math

from ..shapes import Face, Frame, Vec, box, lathe, plate, scaled, walls
from . import masonry, paints
from .site import LOW_COVER_M, Site


def crate(site: Site, foot: Frame, width: float, depth: float) -> None:
    """Low cover, and a step to mantle from."""
    draw, batten = site.scene.draw, 0.16
    site.scene.block(foot, (width, LOW_COVER_M, depth))
    draw(foot, box((width - 0.1, LOW_COVER_M - 0.04, depth - 0.1)), scaled(paints.TIMBER, 0.85))
    for y in (0, LOW_COVER_M - batten):
        draw(foot.move(y=y), box((width, batten, depth), 0.03), paints.TIMBER)
    rise = LOW_COVER_M - 2 * batten
    for side, length in walls(foot.move(y=batten), width, depth):
        draw(side.move((length - batten) / 2, z=-batten / 2), box((batten, rise, batten)), site.livery.cloth)
        lean = length - 3.4 * batten
        draw(side.move(-lean / 2, z=-0.03), plate(batten * 1.4, rise, lean), paints.TIMBER)


def cannon(site: Site, foot: Frame) -> None:
    """An old gun on its carriage, which points along +x and serves as low cover."""
    draw = site.scene.draw
    site.scene.block(foot, (2.4, LOW_COVER_M, 1.2))
    draw(foot.move(y=0.1), box((2.4, 0.62, 0.9), 0.08), paints.TIMBER)
    bore = [
        (0, -1.25),
        (0.3, -1.1),
        (0.33, -0.7),
        (0.24, 0.95),
        (0.31, 1),
        (0.31, 1.2),
        (0.18, 1.2),
        (0, 0.8),
    ]
    draw(foot.move(y=0.8).roll(-88), lathe(bore, 8), paints.IRON)
    for x in (-0.7, 0.7):
        for yaw in (0, 180):
            axle = foot.move(x, 0.42).yaw(yaw).move(z=0.45).pitch(90)
            draw(axle, lathe([(0.42, 0), (0.42, 0.15), (0.33, 0.15)], 8), paints.BEAM)
            draw(axle, lathe([(0.33, 0.15), (0, 0.18)], 8), site.livery.cloth)


def pine_shapes(height: float) -> list[tuple[list[Face], Vec]]:
    """The faces of a snowy pine, with their colours."""
    parts = [(lathe([(height * 0.04, 0), (height * 0.03, height * 0.35)], 5), paints.BEAM)]
    for base, reach in ((0.3, 0.24), (0.5, 0.185), (0.69, 0.125)):
        low, radius = base * height, reach * height
        snow_line = (radius * 0.68, low + height * 0.1)
        parts.append((lathe([(0, low), (radius, low), snow_line], 6), paints.NEEDLES))
        parts.append((lathe([snow_line, (0, low + height * 0.31)], 6), paints.SNOW))
    return parts


def planter(site: Site, foot: Frame, width: float = 2.6) -> None:
    """A pine in a bed that serves as low cover. Its trunk collides, and its boughs are above any head."""
    site.scene.solid(foot, (width, LOW_COVER_M, width), site.livery.stone, 0.1)
    site.scene.draw(foot.move(y=0.72), box((width + 0.06, 0.2, width + 0.06)), site.livery.cloth)
    bed = foot.move(y=LOW_COVER_M)
    masonry.snow_cap(site, bed, width, width)
    site.scene.block(bed, (0.45, 4, 0.45))
    for faces, colour in pine_shapes(6.5):
        site.scene.draw(bed.yaw(20), faces, colour)


def lantern(site: Site, wall: Frame) -> None:
    lamp = wall.move(z=0.35)
    site.scene.draw(lamp.move(y=-0.1, z=-0.1), box((0.3, 0.1, 0.55)), paints.IRON)
    site.scene.glow(lamp, lathe([(0.14, 0), (0.2, 0.5)], 4), paints.LANTERN)
    site.scene.draw(lamp, lathe([(0, 0.5), (0.28, 0.5), (0, 0.78)], 4), paints.IRON)
    site.scene.light(wall.move(y=-0.6, z=1.2), 5.5, paints.LANTERN)


def drift(site: Site, foot: Frame, length: float, depth: float = 1.5) -> None:
    """Snow that has blown against a wall. It is too shallow to hide anything, and does not collide."""
    count = max(4, round(length / 0.8))
    rows: list[tuple[Vec, Vec, Vec]] = []
    for i in range(count + 1):
        x = length * (i / count - 0.5)
        swell = 0.05 + math.sqrt(abs(math.sin(math.pi * i / count))) * site.dice.uniform(0.7, 1)
        rows.append(
            ((x, 0.42 * swell, 0), (x, 0.03 + 0.13 * swell, depth * 0.6 * swell), (x, 0.02, depth * swell))
        )
    for i in range(count):
        for j in range(2):
            a, b, c, d = rows[i][j], rows[i][j + 1], rows[i + 1][j + 1], rows[i + 1][j]
            site.scene.draw(foot, [[a, b, c], [a, c, d]], paints.SNOW)
