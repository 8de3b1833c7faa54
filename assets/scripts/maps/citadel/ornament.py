"""Shallow things that break up a plain wall. Each takes a frame whose +z points out of the wall."""

from ..shapes import Frame, box, extrusion, lathe, mix, plate, scaled, spread
from . import heraldry, masonry, paints, roofs
from .masonry import COAT_M
from .site import Site


def arcade(site: Site, foot: Frame, length: float, height: float) -> None:
    """A row of niches under a band in the half's colour. They start too high to be taken for doors."""
    draw = site.scene.draw
    recess = scaled(site.livery.stone, 0.88)
    for x in spread(length, 2.7):
        sill = foot.move(x, 1.3)
        draw(sill.move(z=3 * COAT_M), roofs.pointed(1.7, height - 2), masonry.dressed(site))
        draw(sill.move(y=0.2, z=4 * COAT_M), roofs.pointed(1.3, height - 2.45), recess)
    draw(foot.move(y=height - 0.45), box((length, 0.3, 0.14)), site.livery.cloth, 4)


def door(site: Site, foot: Frame) -> None:
    """A barred door under a hood. It does not open."""
    draw = site.scene.draw
    draw(foot.move(z=0.12), roofs.pointed(2, 2.9), masonry.dressed(site))
    draw(foot.move(z=0.12 + COAT_M), roofs.pointed(1.5, 2.6), paints.TIMBER)
    for x in (-0.38, 0, 0.38):
        draw(foot.move(x, z=0.12 + 2 * COAT_M), plate(0.04, 2.3), scaled(paints.TIMBER, 0.5))
    for y in (0.5, 1.4):
        draw(foot.move(y=y, z=0.14), box((1.6, 0.12, 0.1)), site.livery.cloth)
    hood = foot.move(y=3).yaw(-90)
    draw(hood, extrusion([(0, 0), (0.7, 0), (0.7, 0.12), (0, 0.55)], 2.4), site.livery.cloth)
    draw(hood, extrusion([(0, 0.5), (0.45, 0.25), (0.45, 0.38), (0, 0.68)], 2.3), paints.SNOW)


def arms(site: Site, centre: Frame) -> None:
    """A shield over two crossed spears."""
    for lean in (-35, 35):
        spear = centre.move(z=0.06).roll(lean).move(y=-1.2)
        site.scene.draw(spear, box((0.07, 2.2, 0.07)), paints.TIMBER)
        site.scene.draw(spear.move(y=2.1), lathe([(0, 0), (0.09, 0.15), (0, 0.55)], 4), paints.WHITE)
    outline = [(-0.5, 0.5), (-0.5, -0.15), (0, -0.7), (0.5, -0.15), (0.5, 0.5)]
    site.scene.draw(centre.move(z=0.1), extrusion(outline, 0.14), site.livery.cloth)
    heraldry.emblem(site, centre.move(z=0.17 + COAT_M), 0.38, site.livery.ink)


def icefall(site: Site, foot: Frame, height: float) -> None:
    """Water from a spout, frozen on its way down."""
    site.scene.draw(foot.move(y=height), box((0.9, 0.4, 0.7), 0.08), masonry.dressed(site))
    for x, share in ((-0.9, 0.3), (-0.45, 0.55), (0, 0.8), (0.4, 0.45), (0.85, 0.22)):
        colour = mix(paints.ICE, paints.SNOW, 0.3 + 0.6 * abs(x))
        hanging = [(0, height * (1 - share)), (0.12 + 0.25 * share, height - 0.3), (0, height + 0.1)]
        site.scene.draw(foot.move(x * 0.6, z=0.1), lathe(hanging, 5), colour)
        site.scene.draw(foot.move(x), lathe([(0.2 + 0.3 * share, 0), (0, 3 * share)], 5), colour)
