"""The covered route: a vaulted cellar under the terrace, from the moat to stairs that rise in the ward."""

from ..shapes import box
from . import heraldry, masonry, ornament, paints, props, roofs
from .site import COURT_M, DOWN_SOUTH, FACING_EAST, FACING_NORTH, HALF_WIDTH_M, MOAT_M, VAULT_M, Box, Site

NORTH_M = 17


def build(site: Site) -> None:
    across = (NORTH_M, HALF_WIDTH_M)
    middle, width = sum(across) / 2, HALF_WIDTH_M - NORTH_M
    masonry.floor(site, Box((-30, -MOAT_M), (-1, 0), across))
    masonry.stairs(site, site.at(-28, 0, 9, DOWN_SOUTH), (NORTH_M - 9, COURT_M, 4))
    masonry.mass(site, Box((-26, -22), (COURT_M, VAULT_M), (14, NORTH_M)))

    # Two cross walls leave no line of sight from end to end.
    masonry.wall(site, Box((-14.2, -13), (0, VAULT_M), (NORTH_M, 20.6)))
    masonry.wall(site, Box((-22.2, -21), (0, VAULT_M), (20.4, HALF_WIDTH_M)))
    for x in (-MOAT_M - 0.5, -17.6, -25.4):
        masonry.arch(site, site.at(x, VAULT_M, middle, FACING_EAST), width, 2, 0.8)
    props.crate(site, site.at(-9.5, 0, NORTH_M + 0.9), 1.3, 1.8)
    props.crate(site, site.at(-29.3, 0, 23), 1.4, 2)

    for x in (-15.4, -19.4, -27.6):
        sill = site.at(x, 2, HALF_WIDTH_M - 0.05, FACING_NORTH)
        site.scene.draw(sill.move(y=-0.2), roofs.pointed(1.6, 2.8), masonry.dressed(site))
        site.scene.glow(sill.move(z=0.02), roofs.pointed(1.2, 2.3), paints.DAYLIGHT)
        site.scene.draw(sill, box((0.08, 2.3, 0.12)), paints.IRON)
        site.scene.light(sill.move(z=2.5), 6, paints.DAYLIGHT)
    ornament.arcade(site, site.at(-20.1, 0, NORTH_M), 11.6, COURT_M)
    ornament.arcade(site, site.at(-9.8, 0, NORTH_M), 5.8, COURT_M)
    ornament.arms(site, site.at(-30, 2.3, 20, FACING_EAST))
    for x in (-15.6, -19.6, -23.4):
        site.scene.draw(site.at(x, VAULT_M - 0.35, middle), box((0.4, 0.35, width)), paints.BEAM)
    for x in (-9.8, -20.1):
        props.lantern(site, site.at(x, 2.7, NORTH_M))
    heraldry.banner(site, site.at(-13, 4.6, 18.8, FACING_EAST), 1.5, 2.6)
    heraldry.banner(site, site.at(-21, 4.6, 22.2, FACING_EAST), 1.5, 2.6)
