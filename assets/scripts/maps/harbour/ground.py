"""The paving, with a tint for each district, and the rails and lines on it."""

import random
from itertools import product

from .. import colours, paving
from ..scene import Scene
from ..shapes import Vec, at, box, mix, plate, scaled, spread
from . import paints
from .plan import HALF_WIDTH_M, HALVES, MOLE_X, MOLE_Z, QUAY_Z, SEA_Y, SOUTH_Z, Plot

SLAB_M = 8
TRACKS_Z = (29, 34)

LAND = (
    Plot(-HALF_WIDTH_M, QUAY_Z, HALF_WIDTH_M, SOUTH_Z),
    *(half.plot(MOLE_X, MOLE_Z, HALF_WIDTH_M, QUAY_Z) for half in HALVES),
)
# The first plot that holds a slab's middle gives the slab its colour.
DISTRICTS: tuple[tuple[Plot, Vec], ...] = (
    (Plot(-HALF_WIDTH_M, MOLE_Z, HALF_WIDTH_M, -40), paints.QUAY),
    (Plot(-HALF_WIDTH_M, 24, HALF_WIDTH_M, 40), paints.BALLAST),
    (Plot(-24, -40, 24, SOUTH_Z), mix(paints.QUAY, paints.PLUM, 0.3)),
    (Plot(-HALF_WIDTH_M, -40, 0, 24), paints.TARMAC),
    (Plot(0, -40, HALF_WIDTH_M, 24), paints.COBBLES),
    (LAND[0], mix(paints.TARMAC, paints.STONE, 0.25)),
)


def build(scene: Scene) -> None:
    tones = random.Random(1)
    for land in LAND:
        scene.block(land.frame.move(y=-1), land.size(1))
        footing = land.frame.move(y=SEA_Y).place(box(land.size(-SEA_Y - 0.05)))
        scene.backdrop += [(face, colours.STEEL) for face in footing]
        for across, along in product(spread(land.length, SLAB_M), spread(land.breadth, SLAB_M)):
            x, _, z = land.frame.point((across, 0, along))
            colour = scaled(
                next(tint for plot, tint in DISTRICTS if plot.holds(x, z)), tones.uniform(0.9, 1.1)
            )
            scene.draw(
                paving.flat(at(x, z + SLAB_M / 2)), plate(SLAB_M, SLAB_M), colour, spacing_m=SLAB_M / 3
            )
    _joints(scene)
    for z in TRACKS_Z:
        _track(scene, z)
    for z in (-53, -39):
        _stripe(scene, z, 0.5, colours.SLATE)
    for x in spread(2 * HALF_WIDTH_M, 6):
        paving.line(scene, at(x + 1.5, -46, 90), 0.22, 3, scaled(paints.STRAW, 0.7))


def _joints(scene: Scene) -> None:
    """Dark seams, which give the eye something to judge speed by."""
    seam, depth = scaled(colours.SLATE, 1.6), SOUTH_Z - QUAY_Z
    for x in range(4 - HALF_WIDTH_M, HALF_WIDTH_M, 4):
        scene.backdrop += [(f, seam) for f in paving.flat(at(x, SOUTH_Z, y=0.006)).place(plate(0.06, depth))]
    for z in range(QUAY_Z + 4, SOUTH_Z, 4):
        start = paving.flat(at(HALF_WIDTH_M, z, 90, 0.006))
        scene.backdrop += [(face, seam) for face in start.place(plate(0.06, 2 * HALF_WIDTH_M))]


def _track(scene: Scene, z: float) -> None:
    for x in spread(2 * HALF_WIDTH_M, 1.6):
        paving.line(scene, at(x, z + 1.2), 0.4, 2.4, colours.SLATE)
    for side in (-0.75, 0.75):
        _stripe(scene, z + side, 0.13, colours.SILVER)


def _stripe(scene: Scene, z: float, width: float, colour: Vec) -> None:
    scene.draw(paving.flat(at(HALF_WIDTH_M, z, 90, 0.03)), plate(width, 2 * HALF_WIDTH_M), colour, 6)
