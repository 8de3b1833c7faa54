"""The outer court between the moat and the gate, with the rampart to its north and the terrace to its south."""

from . import heraldry, masonry, ornament, props, roofs
from .site import (
    COURT_M,
    DOWN_EAST,
    DOWN_NORTH,
    FACING_EAST,
    FACING_NORTH,
    FACING_SOUTH,
    FACING_WEST,
    HALF_WIDTH_M,
    MOAT_M,
    RAMPART_M,
    TERRACE_M,
    VAULT_M,
    Box,
    Site,
)

LANDING_M = 6
GATE_TOP_M = 17


def build(site: Site) -> None:
    for part in (_court, _rampart, _gatehouse, _terrace):
        part(site)


def _court(site: Site) -> None:
    masonry.floor(site, Box((-26, -MOAT_M), (0, COURT_M), (-19, 14)))
    edge = (-MOAT_M - 0.7, -MOAT_M)
    masonry.parapet(site, edge, COURT_M, (-13, -9))
    masonry.parapet(site, edge, COURT_M, (MOAT_M + 0.1, 10))
    masonry.parapet(site, (-11.4, -10.7), COURT_M, (-4.6, -1))
    masonry.parapet(site, (-17.4, -16.7), COURT_M, (1, 4.6))
    props.planter(site, site.at(-13, COURT_M, 7))
    props.crate(site, site.at(-10.5, COURT_M, -11.5, 20), 1.3, 2.2)

    lodge = Box((-18.5, -14), (COURT_M, 7.6), (-12, -6.5))
    masonry.wall(site, lodge)
    roofs.gable(site, lodge)
    ornament.door(site, site.at(-16.25, COURT_M, -6.5, FACING_SOUTH))
    roofs.window(site, site.at(-14, 5.3, -9.25, FACING_EAST), 0.9, 1.4)

    heraldry.inlay(site, site.at(-14, COURT_M, 0), 2.3)
    heraldry.bunting(site, (-21, 14, 5), (-MOAT_M, 14.4, 5.6))
    heraldry.bunting(site, (-21, 14, -5), (-MOAT_M, 14.4, -5.6))
    props.drift(site, site.at(-22, COURT_M, -10.7, FACING_EAST), 9)
    props.drift(site, site.at(-12, COURT_M, 14, FACING_NORTH), 11)
    props.drift(site, site.at(-16, COURT_M, -15.5, FACING_SOUTH), 11, 1.2)
    ornament.arcade(site, site.at(-22, COURT_M, -10.7, FACING_EAST), 9, 4.5)
    ornament.arms(site, site.at(-11, 7.2, -19))


def _rampart(site: Site) -> None:
    north = (-HALF_WIDTH_M, -19)
    masonry.mass(site, Box((-30, -MOAT_M), (0, COURT_M), north))
    for walk in (
        Box((-30, -MOAT_M), (COURT_M, RAMPART_M), north),
        Box((-26, -22), (COURT_M, RAMPART_M), (-19, -6)),
    ):
        masonry.floor(site, walk)
        masonry.band(site, walk)
    masonry.parapet(site, (-13, -8), RAMPART_M, (-19.7, -19))
    masonry.parapet(site, (-22.7, -22), RAMPART_M, (-15.5, -12))
    masonry.parapet(site, (-22.7, -22), RAMPART_M, (-9.5, -6))
    props.cannon(site, site.at(-17, RAMPART_M, -22.8, 90))
    props.crate(site, site.at(-24.5, RAMPART_M, -23.3), 1.3, 1.4)
    for x in (-11, -21):
        props.drift(site, site.at(x, RAMPART_M, -HALF_WIDTH_M), 6, 1.2)

    # The stairs' landing is a ledge, which saves the walk to their foot.
    flight = (-19, -15.5)
    masonry.mass(site, Box((-22, -16), (COURT_M, LANDING_M), flight))
    landing = Box((-16, -13), (COURT_M, LANDING_M), flight)
    masonry.floor(site, landing)
    masonry.band(site, landing)
    masonry.stairs(site, site.at(-22, LANDING_M, -17.25, DOWN_EAST), (6, RAMPART_M - LANDING_M, 3.5))
    masonry.stairs(site, site.at(-13, COURT_M, -17.25, DOWN_EAST), (4, LANDING_M - COURT_M, 3.5))


def _gatehouse(site: Site) -> None:
    through = (-27, -21)
    for jamb in ((-6, -2.5), (2.5, 6)):
        masonry.wall(site, Box(through, (COURT_M, RAMPART_M), jamb))
    upper = Box(through, (RAMPART_M, GATE_TOP_M), (-6, 6))
    masonry.wall(site, upper)
    roofs.crown(site, upper)
    for x, yaw, inward in ((-21, FACING_EAST, -0.5), (-27, FACING_WEST, 0.5)):
        face = site.at(x, 0, 0, yaw)
        masonry.arch(site, site.at(x + inward, RAMPART_M, 0, yaw), 5, 2, 1)
        heraldry.roundel(site, face.move(y=12.5), 2)
        for side in (-1, 1):
            heraldry.banner(site, face.move(side * 4, 14), 1.7, 4.4)
            props.lantern(site, face.move(side * 3.9, 6.9))
    for z in (-5.6, 5.6):
        roofs.turret(site, site.at(-21.4, 16.2, z), 1.3, 4)

    curtain = Box((-26, -22), (COURT_M, 12), (6, 14))
    masonry.wall(site, curtain)
    roofs.gable(site, curtain)
    for x, yaw in ((-22, FACING_EAST), (-26, FACING_WEST)):
        ornament.arms(site, site.at(x, 6.9, 8.4, yaw))
        for z in (8.5, 11.5):
            roofs.window(site, site.at(x, 9.2, z, yaw), 0.8, 1.8)


def _terrace(site: Site) -> None:
    """A ledge along its whole front. A shaft in it drops into the undercroft, where a pad leads back up."""
    masonry.mass(site, Box((-26, -MOAT_M), (0, COURT_M), (14, 17)))
    front = Box((-22, -MOAT_M), (COURT_M, TERRACE_M), (14, 17))
    masonry.floor(site, front)
    masonry.band(site, front)
    slab = (VAULT_M, TERRACE_M)
    masonry.floor(site, Box((-22, -12), slab, (17, HALF_WIDTH_M)))
    masonry.floor(site, Box((-12, -8.5), slab, (17, 19.5)))
    masonry.floor(site, Box((-8.5, -MOAT_M), slab, (17, HALF_WIDTH_M)))
    masonry.parapet(site, (-12.7, -12), TERRACE_M, (20.5, HALF_WIDTH_M))
    masonry.stairs(site, site.at(-20, COURT_M, 14, DOWN_NORTH), (3.6, TERRACE_M - COURT_M, 4))
    # From this crate, the other team's bastion is a mantle away.
    props.crate(site, site.at(-MOAT_M - 0.7, TERRACE_M, 19.5), 1.4, 2.2)

    screen = Box((-22, -16.5), (TERRACE_M, 9), (18.6, 19.6))
    wing = Box((-17.5, -16.5), (TERRACE_M, 9), (19.6, 21.6))
    for part in (screen, wing):
        masonry.wall(site, part)
        roofs.gable(site, part)
    props.drift(site, site.at(-19.3, TERRACE_M, 18.6, FACING_NORTH), 5, 1.2)
