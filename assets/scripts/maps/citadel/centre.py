"""The moat, the bell tower that stands in it, and the high bridge. The three routes cross here."""

from itertools import product

from ..scene import Scene
from ..shapes import Frame, at, box, lathe, mix, plate, scaled, spread
from . import heraldry, masonry, ornament, paints, props, roofs
from .site import (
    COURT_M,
    DOWN_NORTH,
    FACING_EAST,
    FACING_NORTH,
    FACING_SOUTH,
    FACING_WEST,
    HALF_WIDTH_M,
    MOAT_M,
    RAMPART_M,
    SLAB_M,
    VAULT_M,
    Box,
    Site,
)

PIER_M = 2.2
# Half the width of the tower's arches, and of the hole in its upper floor.
OPENING_M, HOLE_M = MOAT_M - PIER_M, 1.7
BELFRY_M, TOWER_TOP_M = 14.5, 21
UPPER_SLAB = (RAMPART_M - SLAB_M, RAMPART_M)
LANDING_M = 2


def build(site: Site) -> None:
    for part in (_moat, _tower, _bridge, _bastion):
        part(site)


def _moat(site: Site) -> None:
    site.scene.block(site.at(-MOAT_M / 2, -1, 0), (MOAT_M, 1, 2 * HALF_WIDTH_M))
    for x, z in product(spread(MOAT_M, 2), spread(2 * HALF_WIDTH_M, 2)):
        sheet = site.at(x - MOAT_M / 2, 0, z + 1).pitch(-90)
        site.scene.draw(
            sheet, plate(2, 2), mix(paints.ICE, paints.SNOW, site.dice.choice((0, 0.08, 0.16, 0.4)))
        )

    # The stairs' landing is a ledge, and so is the court above it.
    flight = (-MOAT_M, -3)
    masonry.floor(site, Box(flight, (0, COURT_M), (-9, -MOAT_M)))
    masonry.mass(site, Box(flight, (0, LANDING_M), (-13, -9)))
    landing = Box(flight, (0, LANDING_M), (-16, -13))
    masonry.floor(site, landing)
    masonry.band(site, landing)
    masonry.stairs(site, site.at(-4.5, LANDING_M, -9, DOWN_NORTH), (4, COURT_M - LANDING_M, 3))
    masonry.stairs(site, site.at(-4.5, 0, -16, DOWN_NORTH), (4, LANDING_M, 3))

    props.crate(site, site.at(-0.4, 0, 9.5, 12), 2.4, 1.2)
    props.crate(site, site.at(0.6, 0, -19.5, 80), 2.2, 1.2)
    ornament.arcade(site, site.at(-MOAT_M, 0, 11.5, FACING_EAST), 10.8, COURT_M)
    ornament.icefall(site, site.at(-MOAT_M, 0, -22, FACING_EAST), 6.4)
    props.drift(site, site.at(-MOAT_M, 0, 11.5, FACING_EAST), 10, 2)
    props.drift(site, site.at(0, 0, -HALF_WIDTH_M), 11, 2.2)
    props.lantern(site, site.at(-MOAT_M, 2.4, 0, FACING_EAST))


def _tower(site: Site) -> None:
    west = (-MOAT_M, -OPENING_M)
    between = (-OPENING_M, OPENING_M)
    for side in (-1, 1):
        across = (OPENING_M, MOAT_M) if side > 0 else (-MOAT_M, -OPENING_M)
        for storey in ((0, COURT_M), (COURT_M, RAMPART_M), (RAMPART_M, BELFRY_M)):
            masonry.wall(site, Box(west, storey, across))
        masonry.floor(
            site, Box((-OPENING_M, 0), UPPER_SLAB, (HOLE_M, MOAT_M) if side > 0 else (-MOAT_M, -HOLE_M))
        )
        heraldry.banner(site, site.at(-MOAT_M, 13.6, side * (MOAT_M - PIER_M / 2), FACING_WEST), 1.5, 4)
        roofs.turret(site, site.at(-MOAT_M + 0.3, 18, side * (MOAT_M - 0.3)), 1.25, 5.2)
    masonry.floor(site, Box(west, (COURT_M - SLAB_M, COURT_M), between))
    masonry.floor(site, Box((-OPENING_M, 0), (COURT_M - SLAB_M, COURT_M), (-MOAT_M, MOAT_M)))
    masonry.floor(site, Box(west, UPPER_SLAB, between))
    masonry.floor(site, Box((-OPENING_M, -HOLE_M), UPPER_SLAB, (-HOLE_M, HOLE_M)))
    site.scene.draw(site.at(-HOLE_M - 0.1, RAMPART_M - 0.3, 0), box((0.3, 0.34, 2 * HOLE_M)), paints.NEEDLES)
    site.scene.draw(
        site.at(0, RAMPART_M - 0.3, -HOLE_M - 0.1), box((2 * HOLE_M + 0.5, 0.345, 0.3)), paints.NEEDLES
    )

    middle = MOAT_M - PIER_M / 2
    for height, rise in ((UPPER_SLAB[0], 1.7), (BELFRY_M, 2.6)):
        masonry.arch(site, site.at(-middle, height, 0, FACING_WEST), 2 * OPENING_M, rise, PIER_M)
        masonry.arch(site, site.at(0, height, -middle), 2 * OPENING_M, rise, PIER_M)
    masonry.parapet(site, (-MOAT_M + 0.1, -MOAT_M + 0.8), RAMPART_M, between)
    masonry.parapet(site, (-OPENING_M, 1), COURT_M, (MOAT_M - 0.8, MOAT_M - 0.1))

    belfry = Box((-MOAT_M, 0), (BELFRY_M, TOWER_TOP_M), (-MOAT_M, MOAT_M))
    masonry.mass(site, belfry)
    heraldry.roundel(site, site.at(-MOAT_M, 17.8, 0, FACING_WEST), 2.1)
    for z, yaw in ((-MOAT_M, FACING_NORTH), (MOAT_M, FACING_SOUTH)):
        roofs.window(site, site.at(-1.8, 16.2, z, yaw), 1.5, 3.4)
    roofs.icicles(site, site.at(0, COURT_M - SLAB_M, -MOAT_M + 0.1), 2 * OPENING_M)


def _bridge(site: Site) -> None:
    deck = Box((-2, 2), UPPER_SLAB, (-17, -MOAT_M))
    masonry.floor(site, deck)
    masonry.band(site, deck)
    masonry.parapet(site, (-2, -1.4), RAMPART_M, (-14, -8))
    masonry.parapet(site, (1.4, 2), RAMPART_M, (-17, -14))
    for z in spread(11, 2.2):
        site.scene.draw(site.at(0, UPPER_SLAB[0] - 0.35, z - 11.5), box((4.6, 0.35, 0.4), 0.06), paints.BEAM)
    for x in (-2, 2):
        roofs.icicles(site, site.at(x, UPPER_SLAB[0], -11.5, FACING_EAST), 11)


def _bastion(site: Site) -> None:
    """The platform over the moat's north end, where the rampart meets the bridge."""
    deck = Box((-MOAT_M, MOAT_M), UPPER_SLAB, (-HALF_WIDTH_M, -17))
    masonry.floor(site, deck)
    masonry.band(site, deck)
    masonry.mass(site, Box((MOAT_M - 0.6, MOAT_M), (VAULT_M, UPPER_SLAB[0]), deck.z))
    masonry.arch(site, site.at(-0.3, UPPER_SLAB[0], -19.6), 2 * MOAT_M - 0.6, 2.4, 1)
    masonry.parapet(site, (2, MOAT_M), RAMPART_M, (-17.7, -17))
    props.cannon(site, site.at(-0.5, RAMPART_M, -22.8, 90))

    grate = site.at(0, 0, -HALF_WIDTH_M + 0.06)
    site.scene.draw(grate, roofs.pointed(4.8, 6), masonry.dressed(site))
    site.scene.glow(grate.move(z=0.02), roofs.pointed(4, 5.4), paints.DAYLIGHT)
    for x in spread(4, 0.8):
        site.scene.draw(grate.move(x), box((0.12, 5.4 - abs(x) * 0.9, 0.2)), paints.IRON)


def spire(scene: Scene) -> None:
    """The tower's roof and bell, which belong to neither half."""
    top = at(0, 0, y=TOWER_TOP_M)
    scene.draw(top.move(y=-0.6), box((2 * MOAT_M + 0.8, 0.9, 2 * MOAT_M + 0.8), 0.15), paints.WHITE)
    scene.draw(top, lathe([(5.9, 0.3), (4, 3)], 8), scaled(paints.NEEDLES, 1.2))
    scene.draw(top, lathe([(4, 3), (4.2, 3), (2.2, 8)], 8), scaled(paints.NEEDLES, 1.5))
    scene.draw(top, lathe([(2.2, 8), (2.45, 8), (0, 16)], 8), paints.SNOW)
    bell = [(0, 0.5), (1.1, 0), (1.25, 0), (0.85, 0.6), (0.7, 1.5), (0.2, 1.9), (0.12, 2.3)]
    scene.draw(Frame((0, BELFRY_M - 2.3, 0)), lathe(bell), mix(paints.STRAW, paints.WHITE, 0.2))
    floor = at(0, 0, y=COURT_M + 2 * masonry.COAT_M).pitch(-90)
    for layer, (radius, colour) in enumerate(((2.4, paints.NEEDLES), (2.2, paints.WHITE))):
        scene.draw(floor.move(z=layer * masonry.COAT_M), heraldry.disc(radius), colour)
