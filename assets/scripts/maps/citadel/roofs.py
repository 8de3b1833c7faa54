"""Roofs, turrets and windows: what is seen against the sky."""

from itertools import pairwise

from ..shapes import Face, Frame, box, extrusion, lathe, plate, scaled, spread, walls
from . import heraldry, masonry, paints
from .site import Box, Site

# The rise of a roof for each metre of its half span. Nobody can stand on so steep a slope.
PITCH = 1.25
EAVES_M = 0.45
SNOW_LINE = 0.62


def gable(site: Site, extent: Box) -> None:
    """A roof on top of a box, with its ridge along the longer side."""
    width, _, depth = extent.size
    frame = site.over(extent).yaw(90 if width > depth else 0)
    half, length = min(width, depth) / 2, max(width, depth)
    attic = extrusion([(-half, 0), (half, 0), (0, half * PITCH)], length)
    site.scene.solids.append(frame.place(attic))
    site.scene.draw(frame, attic, site.livery.stone)

    def slope(share: float, lift: float) -> tuple[float, float]:
        x = (half + EAVES_M) * (1 - share)
        return (x, (half - x) * PITCH + lift)

    rows = max(1, round(half / 1.1))
    for side in (frame, frame.yaw(180)):
        for row in range(rows):
            low, high = SNOW_LINE * row / rows, SNOW_LINE * (row + 1) / rows
            tiles = [slope(low, 0), slope(low, 0.42), slope(high, 0.24), slope(high, 0)]
            colour = scaled(site.livery.cloth, 1 if row % 2 else 0.84)
            site.scene.draw(side, extrusion(tiles, length + 2 * EAVES_M), colour, 20)
        snow = [slope(SNOW_LINE, 0), slope(SNOW_LINE, 0.6), slope(1, 0.5), slope(1, 0)]
        site.scene.draw(side, extrusion(snow, length + 2 * EAVES_M + 0.2), paints.SNOW, 20)
        icicles(site, side.move(*slope(0, 0.05)).yaw(90), length)


def icicles(site: Site, edge: Frame, length: float) -> None:
    """Icicles that hang from an edge along the frame's x."""
    for x in spread(length, 0.7):
        if site.dice.random() < 0.55:
            spike = lathe([(0, -site.dice.uniform(0.3, 1)), (0.07, 0)], 3)
            site.scene.draw(edge.move(x + site.dice.uniform(-0.2, 0.2)), spike, paints.ICE)


def turret(site: Site, foot: Frame, radius: float, height: float) -> None:
    """A round tower with a pointed roof and a pennant. It does not collide, so it belongs out of reach."""
    draw, top = site.scene.draw, foot.move(y=height)
    draw(foot, lathe([(0, -radius * 1.3), (radius, 0), (radius, height)], 8), site.livery.stone, 5)
    brim = radius * 1.2
    draw(top, lathe([(radius, -1.3), (brim, -0.8), (brim, 0)], 8), masonry.dressed(site))
    peak = radius * 3
    cone = [(brim, 0), (brim + 0.35, 0), (radius * 0.85, peak * 0.3), (radius * 0.42, peak * 0.62)]
    for i, ring in enumerate(pairwise(cone)):
        draw(top, lathe(ring, 8), scaled(site.livery.cloth, 0.7 + 0.15 * i))
    draw(top, lathe([cone[-1], (radius * 0.5, peak * 0.62), (0, peak)], 8), paints.SNOW)
    for yaw in (0, 90, 180, 270):
        window(site, top.yaw(yaw).move(y=-3.2, z=radius), radius * 0.22, 1.3)
    heraldry.pennant(site, top.move(y=peak - 0.3))


def crown(site: Site, extent: Box) -> None:
    """A jutting top storey with battlements, on a box that is too tall to climb."""
    width, _, depth = extent.size
    top = site.over(extent)
    site.scene.draw(top.move(y=-0.9), box((width + 1, 1.1, depth + 1), 0.1), masonry.dressed(site))
    for side, length in walls(top, width, depth):
        masonry.battlements(site, side.move(y=0.2, z=0.15), length, 0.6)
        site.scene.draw(side.move(y=-1.7, z=3 * masonry.COAT_M), plate(length, 0.8), site.livery.cloth)
        for x in spread(length, 1.5):
            corbel = extrusion([(0, -1.7), (0.45, -1.2), (0.45, -0.9), (0, -0.9)], 0.45)
            site.scene.draw(side.move(x).yaw(-90), corbel, masonry.dressed(site))


def pointed(width: float, height: float) -> list[Face]:
    """The outline of a pointed window or door, which stands on the origin and looks along +z."""
    x, shoulder = width / 2, height - width * 0.7
    right = [(x, 0.0), (x, shoulder), (x * 0.65, height - width * 0.28)]
    outline = [*right, (0, height), *((-px, py) for px, py in reversed(right))]
    return [[(px, py, 0) for px, py in outline]]


def window(site: Site, sill: Frame, width: float, height: float) -> None:
    coat = masonry.COAT_M
    site.scene.draw(sill.move(z=3 * coat), pointed(width + 0.4, height + 0.28), masonry.dressed(site))
    site.scene.draw(sill.move(z=4 * coat), pointed(width, height), paints.IRON)
    site.scene.draw(sill.move(y=-0.18), box((width + 0.6, 0.18, 0.4)), paints.SNOW)
