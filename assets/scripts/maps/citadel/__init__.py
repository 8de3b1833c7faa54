"""A mountain fortress on a snowy morning, 100 by 48 m, for two teams.

Only the Sun's half, to the west, is described. The Moon's is the same half, turned about the bell tower and
built in other colours, so the two cannot differ in anything that collides. North is -z.

Three routes join the flags, and cross at the tower, one above another. The high one takes the rampart and the
bridge. The middle one goes through both gates, past the overdrive. The low one takes the undercroft and the moat.
"""

import random

from .. import hours
from ..scene import Scene
from ..shapes import at
from . import bailey, centre, mountains, paints, perimeter, undercroft, ward
from .markers import markers
from .site import Site


def build() -> Scene:
    scene = Scene(hour=hours.SNOWY_MORNING, markers=markers())
    for yaw, livery in ((0, paints.SUN), (180, paints.MOON)):
        site = Site(scene, at(0, 0, yaw), livery, random.Random(yaw))
        for part in (centre, bailey, undercroft, ward, perimeter):
            part.build(site)
    centre.spire(scene)
    mountains.build(scene)
    return scene
