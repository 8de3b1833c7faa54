"""Tiles that fill one cell each. Any may be turned by quarter turns, to hide the repetition."""

from collections.abc import Sequence
from itertools import product
from statistics import fmean

from models.crypt.masonry import SLAB_M, flagstone, pier, stonework
from models.kit.model import Model
from models.kit.shape import Shape, join
from models.kit.solids import box, lathe, rod, slab
from palette import Colour

SPIKE_M = 0.4

# The corners of a broken slab's pieces, in (x, z), and which corners each piece has.
CRACK_POINTS = {
    "a": (-0.48, -0.48),
    "b": (-0.1, -0.48),
    "c": (0.48, -0.48),
    "d": (0.48, -0.22),
    "e": (0.48, 0.26),
    "f": (0.48, 0.48),
    "g": (-0.02, 0.48),
    "h": (-0.48, 0.48),
    "i": (-0.48, 0.3),
    "j": (-0.48, -0.16),
    "k": (-0.17, -0.12),
    "l": (0.03, -0.22),
    "m": (0.2, -0.08),
    "n": (0.13, 0.17),
    "o": (-0.16, 0.13),
}
OUTER_SHARDS = ("ablkj", "bcdml", "denm", "efgn", "ghion", "ijko")
MIDDLE_SHARD = "klmno"


def tile_floor() -> Model:
    pavers = (
        _paver(0.6, 0.58, 0.74).at(x=-0.19, z=-0.2)
        + _paver(0.37, 0.58, 0.62).at(x=0.305, z=-0.2)
        + _paver(0.98, 0.39, 0.68).at(z=0.295)
    )
    # A dark bed shows round the pavers, so that cells can be counted at a glance.
    bed = box(1, 0.1, 1, Colour.SLATE).at(y=0.05 - SLAB_M)
    return stonework({"tile_floor": pavers.stretched(x=0.96, z=0.96) + bed + pier()})


def tile_wall() -> Model:
    pair = _brick(0.49, 0.24, 0.98, 1).at(x=0.25) + _brick(0.49, 0.24, 0.98, 0.75).at(x=-0.25)
    cap = _brick(1, 0.16, 1, 0.45).at(y=0.5) + _brick(0.62, 0.08, 0.62, 0.6).at(y=0.57)
    courses = pair.at(y=0.08) + pair.turned(yaw=90).at(y=0.31)
    return stonework({"tile_wall": cap + courses + flagstone(Colour.SLATE) + pier()})


def tile_burst() -> Model:
    """A tile that breaks. It is thin and pale, with no pillar under it."""
    return stonework({"tile_burst": _shards((*OUTER_SHARDS, MIDDLE_SHARD), Colour.SAND, size=0.93, sag=0)})


def tile_cracked() -> Model:
    """The slab of `tile_burst`, caving in round a missing centre."""
    return stonework({"tile_cracked": _shards(OUTER_SHARDS, Colour.WOOD, size=0.8, sag=45)})


def tile_spikes() -> Model:
    spots = list(product((-0.27, 0, 0.27), repeat=2))
    holes = join(rod(0.095, 0, 0.012, Colour.BLACK, 8).at(x=x, z=z) for x, z in spots)
    point = lathe([(0.075, 0), (0.06, 0.14), (0, SPIKE_M)], Colour.WHITE, 5)
    spikes = join(point.at(x=x, z=z) for x, z in spots)
    return stonework({"plate": flagstone(Colour.RUST) + holes + pier(), "spikes": spikes})


def _paver(width: float, depth: float, shade: float) -> Shape:
    return box(width, 0.1, depth, Colour.CONCRETE, 0.014).shaded(shade).at(y=-0.05)


def _brick(width: float, height: float, depth: float, shade: float) -> Shape:
    return box(width, height, depth, Colour.STEEL, 0.03).shaded(shade)


def _shards(pieces: Sequence[str], colour: Colour, size: float, sag: float) -> Shape:
    """A broken slab. Each piece shrinks about its centre, and tips inward by `sag` degrees a metre."""
    shards = []
    for index, piece in enumerate(pieces):
        plan = [CRACK_POINTS[corner] for corner in piece]
        x, z = map(fmean, zip(*plan, strict=True))
        shard = slab(plan, 0.06, colour, 0.012).at(-x, -0.03, -z).scaled(size).shaded(1 - 0.1 * (index % 3))
        shards.append(shard.turned(pitch=-sag * z, roll=sag * x).at(x, -0.001 * sag, z))
    return join(shards)
