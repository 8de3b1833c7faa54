"""The inner court, with the flag on its dais before the keep, and a walled yard for spawns on each side."""

from . import heraldry, masonry, ornament, props, roofs
from .site import (
    COURT_M,
    DAIS_M,
    DOWN_EAST,
    DOWN_SOUTH,
    FACING_EAST,
    FACING_NORTH,
    FACING_SOUTH,
    FACING_WEST,
    HALF_LENGTH_M,
    HALF_WIDTH_M,
    RAMPART_M,
    VAULT_M,
    Box,
    Site,
)

FLAG_X = -41
KEEP_TOP_M = 23
WING_TOP_M = 14
YARD_WALL_M = 9.2


def build(site: Site) -> None:
    _court(site)
    _keep(site)
    for side in (-1, 1):
        _yard(site, side)
    hall = Box((-30, -22), (VAULT_M, 13), (14, HALF_WIDTH_M))
    masonry.mass(site, hall)
    roofs.gable(site, hall)
    for z in (16.5, 19, 21.5):
        roofs.window(site, site.at(-22, 10, z, FACING_EAST), 0.9, 2)
    heraldry.banner(site, site.at(-28, 11.5, 14, FACING_NORTH), 1.8, 4.6)


def _court(site: Site) -> None:
    masonry.floor(site, Box((-HALF_LENGTH_M, -30), (0, COURT_M), (-HALF_WIDTH_M, HALF_WIDTH_M)))
    masonry.floor(site, Box((-30, -26), (0, COURT_M), (-19, 9)))
    masonry.stairs(site, site.at(-28, COURT_M, -19, DOWN_SOUTH), (10, RAMPART_M - COURT_M, 4))

    # The dais has stairs in front, and is a ledge at its sides.
    dais = Box((-46, -38.5), (COURT_M, DAIS_M), (-4.5, 4.5))
    masonry.floor(site, dais)
    masonry.band(site, dais)
    masonry.stairs(site, site.at(-38.5, COURT_M, 0, DOWN_EAST), (3.2, DAIS_M - COURT_M, 5))
    for z in ((-4.5, -2.5), (2.5, 4.5)):
        masonry.parapet(site, (-39.2, -38.5), DAIS_M, z)

    # This screen hides the flag from the gate.
    screen = Box((-32.2, -30.8), (COURT_M, 8.4), (-2.4, 2.4))
    masonry.wall(site, screen)
    roofs.gable(site, screen)
    for x, yaw in ((-30.8, FACING_EAST), (-32.2, FACING_WEST)):
        heraldry.roundel(site, site.at(x, 6.7, 0, yaw), 0.95)
    masonry.parapet(site, (-35, -32), COURT_M, (6, 6.7))
    props.crate(site, site.at(-36.5, COURT_M, -6.5, -15), 2.2, 1.2)
    heraldry.bunting(site, (-46, 14, -5), (-27, 14.4, -5.5))
    heraldry.bunting(site, (-46, 14, 5), (-27, 14.4, 5.5))


def _keep(site: Site) -> None:
    keep = Box((-58, -46), (COURT_M, KEEP_TOP_M), (-7, 7))
    masonry.wall(site, keep)
    roofs.crown(site, keep)
    face = site.at(-46, 0, 0, FACING_EAST)
    heraldry.roundel(site, face.move(y=16.4), 3.2)
    heraldry.banner(site, face.move(y=11.8), 2.8, 3.9)
    for side in (-1, 1):
        roofs.turret(site, site.at(-46.5, 21, side * 6.5), 1.7, 6)
        roofs.window(site, face.move(side * 3.6, 9.2), 1, 2.4)
        props.lantern(site, face.move(side * 2.4, 8))
    roofs.turret(site, site.at(-53, KEEP_TOP_M, 0), 3.4, 8)


def _yard(site: Site, side: int) -> None:
    """The yard to the north, where `side` is -1, or to the south."""

    def span(near: float, far: float) -> tuple[float, float]:
        return (near, far) if side > 0 else (-far, -near)

    inward, outward = (FACING_NORTH, FACING_SOUTH)[::side]
    wing = Box((-35, -30), (COURT_M, WING_TOP_M), span(11, HALF_WIDTH_M))
    masonry.wall(site, wing)
    roofs.gable(site, wing)
    for z in (14.5, 18, 21.5):
        roofs.window(site, site.at(-30, 11.2, side * z, FACING_EAST), 0.8, 1.7)
    roofs.window(site, site.at(-32.5, 11.5, side * 11, inward), 1.2, 2.6)
    for z in (14.5, 18, 21.5):
        roofs.window(site, site.at(-35, 10, side * z, FACING_WEST), 0.9, 2)
    heraldry.roundel(site, site.at(-35, 7.2, side * 18, FACING_WEST), 1.1)
    for z in (14.5, 21.5):
        heraldry.banner(site, site.at(-35, 9, side * z, FACING_WEST), 1.5, 3.4)
    ornament.door(site, site.at(-HALF_LENGTH_M + 2, COURT_M, side * 7, outward))

    thick = span(11, 12)
    masonry.wall(site, Box((-47, -38), (COURT_M, 8), thick))
    lintel = Box((-HALF_LENGTH_M, -35), (8, YARD_WALL_M), thick)
    masonry.mass(site, lintel)
    roofs.gable(site, lintel)
    for x in (-48.5, -36.5):
        masonry.arch(site, site.at(x, 8, side * 11.5), 3, 1.3, 1)
    for z, yaw in ((11, inward), (12, outward)):
        props.lantern(site, site.at(-42.5, 6.7, side * z, yaw))
        ornament.arcade(site, site.at(-42.5, COURT_M, side * z, yaw), 5.6, 4)
        props.drift(site, site.at(-42.5, COURT_M, side * z, yaw), 8.5)

    # The store hides the spawns, in the far corner, from the nearer door.
    store = Box((-44.5, -40.5), (COURT_M, 7.8), span(16.5, 19.5))
    masonry.wall(site, store)
    roofs.gable(site, store)
    ornament.door(site, site.at(-40.5, COURT_M, side * 18, FACING_EAST))
    roofs.window(site, site.at(-44.5, 5.8, side * 18, FACING_WEST), 0.7, 1.3)
    props.drift(site, site.at(-42.5, COURT_M, side * HALF_WIDTH_M, inward), 14, 1.8)
    props.drift(site, site.at(-HALF_LENGTH_M, COURT_M, side * 18, FACING_EAST), 11, 1.6)
