"""The outer wall. It is low enough to show the mountains, so an invisible fence stands on it."""

from ..shapes import box
from . import masonry, paints, roofs
from .site import COURT_M, HALF_LENGTH_M, HALF_WIDTH_M, LOW_COVER_M, MOAT_M, RAMPART_M, TERRACE_M, Box, Site

THICKNESS_M = 1.2
# No blast throws a body this high, even from the top of a tower.
FENCE_M = 45


def build(site: Site) -> None:
    end = -HALF_LENGTH_M - THICKNESS_M
    north = (-HALF_WIDTH_M - THICKNESS_M, -HALF_WIDTH_M)
    south = (HALF_WIDTH_M, HALF_WIDTH_M + THICKNESS_M)
    west = (end, -HALF_LENGTH_M)
    for x, z, floor in (
        ((end, -35), north, COURT_M),
        ((-35, MOAT_M), north, RAMPART_M),
        ((end, -35), south, COURT_M),
        ((-35, -MOAT_M), south, TERRACE_M),
        (west, (-HALF_WIDTH_M, -7), COURT_M),
        (west, (7, HALF_WIDTH_M), COURT_M),
    ):
        _rampart(site, Box(x, (0, floor + LOW_COVER_M), z))
    for x, z in (((end, 0), north), ((end, 0), south), (west, (-HALF_WIDTH_M, HALF_WIDTH_M))):
        fence = Box(x, (COURT_M, FENCE_M), z)
        site.scene.fence(site.under(fence), fence.size)

    for side in (-1, 1):
        roofs.turret(site, site.at(end - 1, 0, side * (HALF_WIDTH_M + 2.2)), 2.8, 13)
    roofs.turret(site, site.at(-MOAT_M, 0, -HALF_WIDTH_M - 3.2), 2.4, 16)


def _rampart(site: Site, extent: Box) -> None:
    masonry.mass(site, extent)
    masonry.band(site, extent, drop=0.2)
    width, _, depth = extent.size
    top = site.over(extent)
    site.scene.draw(top, box((width, 0.05, depth)), paints.SNOW)
    masonry.battlements(site, top.yaw(0 if width > depth else 90), max(width, depth), THICKNESS_M - 0.1)
