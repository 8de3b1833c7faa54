"""The emblems and cloth that say whose half this is. None of it collides."""

import math
from itertools import pairwise

from ..shapes import Face, Frame, Vec, add, box, lathe, mix
from . import paints
from .masonry import COAT_M
from .site import Site

SUN_RAYS = 10


def _polar(radius: float, degrees: float) -> Vec:
    return (radius * math.cos(math.radians(degrees)), radius * math.sin(math.radians(degrees)), 0)


def disc(radius: float, sides: int = 20) -> list[Face]:
    """A disc about the origin that looks along +z."""
    return [[_polar(radius, 360 * i / sides) for i in range(sides)]]


def _sun(radius: float) -> list[Face]:
    turns = [360 * i / SUN_RAYS + 90 for i in range(SUN_RAYS)]
    rays = [[_polar(radius * 0.6, a - 14), _polar(radius, a), _polar(radius * 0.6, a + 14)] for a in turns]
    return disc(radius * 0.5) + rays


def _moon(radius: float) -> list[Face]:
    # The inner edge is an arc of a second circle, which meets the outer one at the horns.
    outer = [_polar(radius * 0.9, 75 + 27 * i) for i in range(11)]
    inner = [add(_polar(radius * 0.675, 100.5 + 21.9 * i), _polar(radius * 0.41, 30)) for i in range(11)]
    inner[0], inner[-1] = outer[0], outer[-1]
    quads = ([a, b, d, c] for (a, b), (c, d) in zip(pairwise(outer), pairwise(inner), strict=True))
    return [list(dict.fromkeys(quad)) for quad in quads]


def emblem(site: Site, centre: Frame, radius: float, colour: Vec) -> None:
    shape = _sun if site.livery.emblem == "sun" else _moon
    site.scene.draw(centre, shape(radius), colour)


def roundel(site: Site, centre: Frame, radius: float) -> None:
    """The emblem on a dark shield, for a wall."""
    rim = [(radius * 1.14, 0), (radius * 1.14, 0.16), (radius * 1.07, 0.24), (radius, 0.1)]
    site.scene.draw(centre.pitch(90), lathe(rim, 20), site.livery.metal)
    site.scene.draw(centre.move(z=0.1), disc(radius * 1.03), paints.MIDNIGHT)
    emblem(site, centre.move(z=0.1 + COAT_M), radius * 0.9, site.livery.metal)


def inlay(site: Site, centre: Frame, radius: float) -> None:
    """The emblem in a floor, in tones too pale to hide a body."""
    flat = centre.move(y=2 * COAT_M).pitch(-90)
    site.scene.draw(flat, disc(radius), mix(site.livery.cloth, site.livery.paving, 0.6))
    emblem(site, flat.move(z=COAT_M), radius * 0.88, paints.WHITE)


def banner(site: Site, rail: Frame, width: float, height: float) -> None:
    """A swallow-tailed banner that hangs down a wall from `rail`."""
    cloth, x = rail.move(z=0.14), width / 2
    notch: Vec = (0, width * 0.4 - height, 0)
    tails: list[Face] = [
        [(-x, 0, 0), (-x, -height, 0), notch, (0, 0, 0)],
        [(0, 0, 0), notch, (x, -height, 0), (x, 0, 0)],
    ]
    site.scene.draw(cloth, tails, site.livery.cloth)
    site.scene.draw(cloth.move(y=-0.05), box((width + 0.4, 0.16, 0.2)), paints.BEAM)
    emblem(site, cloth.move(y=-width * 0.75, z=COAT_M), width * 0.42, site.livery.ink)


def _both_sides(face: Face) -> list[Face]:
    return [face, face[::-1]]


def pennant(site: Site, foot: Frame) -> None:
    """A pole and a pennant. One wind blows over both halves."""
    pole = Frame(foot.origin).yaw(35)
    site.scene.draw(pole, box((0.1, 2.6, 0.1)), paints.IRON)
    site.scene.draw(pole, _both_sides([(0, 1.5, 0), (2.8, 1.9, 0), (0, 2.5, 0)]), site.livery.cloth)


def bunting(site: Site, start: Vec, end: Vec) -> None:
    """A sagging string of small flags."""
    count = round(math.dist(start, end) / 0.9)
    sag = math.dist(start, end) * 0.06
    shares = [i / count for i in range(count + 1)]
    knots = [add(mix(start, end, share), (0, -4 * sag, 0), share * (1 - share)) for share in shares]
    for i, (a, b) in enumerate(pairwise(knots)):
        cord = [a, b, add(b, (0, 0.04, 0)), add(a, (0, 0.04, 0))]
        flag = [mix(a, b, 0.12), add(mix(a, b, 0.5), (0, -0.7, 0)), mix(a, b, 0.88)]
        site.scene.draw(site.frame, _both_sides(cord), paints.IRON)
        site.scene.draw(site.frame, _both_sides(flag), paints.WHITE if i % 3 == 2 else site.livery.cloth)
