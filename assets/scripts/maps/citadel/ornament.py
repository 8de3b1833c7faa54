"""Shallow things that break up a plain wall. Each takes a frame whose +z points out of the wall."""

from ..shapes import Frame, box, extrusion, lathe, mix, plate, scaled, spread
from . import heraldry, masonry, paints, roofs
from .masonry import COAT_M
from .site import Site


def arcade(site: Site, foot: Frame, length: float, height: float) -> None:
    """A row of blind arches under a band in the half's colour."""
    draw = site.scene.draw
    recess = mix(scaled(site.livery.stone, 0.85), site.livery.cloth, 0.22)
    for x in spread(length, 2.7):
        draw(foot.move(x, z=3 * COAT_M), roofs.pointed(2.2, height - 0.7), masonry.dressed(site))
        draw(foot.move(x, z=4 * COAT_M), roofs.pointed(1.7, height - 1), recess)
    draw(foot.move(y=height - 0.45), box((length, 0.3, 0.14)), site.livery.cloth, 4)


def door(site: Site, foot: Frame) -> None:
    """A barred door under a hood. It does not open."""
    draw = site.scene.draw
    draw(foot.move(z=0.12), roofs.pointed(2, 2.9), masonry.dressed(site))
    draw(foot.move(z=0.12 + COAT_M), roofs.pointed(1.5, 2.6), paints.TIMBER)
    for x in (-0.38, 0, 0.38):
        draw(foot.move(x, z=0.12 + 2 * COAT_M), plate(0.04, 2.3), scaled(paints.TIMBER, 0.5))
    for y in (0.5, 1.4):
        draw(foot.move(y=y, z=0.14), box((1.6, 0.12, 0.1)), paints.IRON)
    hood = foot.move(y=3).yaw(-90)
    draw(hood, extrusion([(0, 0), (0.7, 0), (0.7, 0.12), (0, 0.55)], 2.4), site.livery.cloth)
    draw(hood, extrusion([(0, 0.5), (0.45, 0.25), (0.45, 0.38), (0, 0.68)], 2.3), paints.SNOW)


def arms(site: Site, centre: Frame) -> None:
    """A shield over two crossed spears."""
    for lean in (-35, 35):
        spear = centre.move(z=0.06).roll(lean).move(y=-1.2)
        site.scene.draw(spear, box((0.07, 2.2, 0.07)), paints.BEAM)
        site.scene.draw(spear.move(y=2.1), lathe([(0, 0), (0.09, 0.15), (0, 0.55)], 4), paints.WHITE)
    outline = [(-0.5, 0.5), (-0.5, -0.15), (0, -0.7), (0.5, -0.15), (0.5, 0.5)]
    site.scene.draw(centre.move(z=0.1), extrusion(outline, 0.14), site.livery.cloth)
    heraldry.emblem(site, centre.move(z=0.17 + COAT_M), 0.38, site.livery.ink)


def ivy(site: Site, root: Frame, height: float) -> None:
    """An evergreen creeper. Its leaves begin above a player's head, so that no body is seen against them."""
    site.scene.draw(root.move(z=5 * COAT_M), plate(0.09, height * 0.7, 0.2), paints.BEAM)
    for i in range(round(height * 4.5)):
        share = site.dice.random()
        x, y = site.dice.uniform(-1, 1) * (0.3 + 1.1 * share), 2.5 + share * (height - 2.5)
        leaves = root.move(x, y, 0.08 + 0.004 * i).roll(site.dice.uniform(0, 72))
        tone = scaled(paints.NEEDLES, site.dice.uniform(1, 2.2))
        site.scene.draw(leaves, heraldry.disc(site.dice.uniform(0.3, 0.55), 5), tone)


def icefall(site: Site, foot: Frame, height: float) -> None:
    """Water from a spout, frozen on its way down."""
    site.scene.draw(foot.move(y=height), box((0.9, 0.4, 0.7), 0.08), masonry.dressed(site))
    for x, radius in ((-0.5, 0.22), (0, 0.34), (0.45, 0.24)):
        flow = [(radius * 1.9, 0), (radius, 0.6), (radius * 0.8, height - abs(x)), (0, height + 0.1)]
        site.scene.draw(foot.move(x), lathe(flow, 5), mix(paints.ICE, paints.SNOW, abs(x)))
