"""The crypt's exit door and its torch."""

from models.crypt.masonry import flagstone, pier, stonework
from models.kit.model import Model
from models.kit.shape import Coat, join
from models.kit.solids import box, lathe, rod, slab, spike
from palette import Colour


def door() -> Model:
    """A locked cage between four posts, alike from every side, over a glowing floor."""
    post = box(0.17, 0.74, 0.17, Colour.CONCRETE, 0.025, top=0.8).at(y=0.37)
    post += lathe([(0, 0.73), (0.075, 0.82), (0, 0.95)], Coat.GLOW, 4)
    inlay = box(0.05, 0.03, 0.45, Colour.TEAL).at(0.225, 0.01, 0.025).ring(4)
    way_out = box(0.76, 0.02, 0.76, Coat.GLOW).at(y=0.005) + inlay
    frame = pier() + flagstone(Colour.STEEL) + way_out + post.at(x=0.41, z=0.41).ring(4)

    bars = join(rod(0.032, 0, 0.62, Colour.SLATE, 4).at(x=x) for x in (-0.24, -0.08, 0.08, 0.24))
    side = bars + box(0.7, 0.07, 0.07, Colour.BARK).at(y=0.25)
    planks = join(box(0.25, 0.08, 0.78, Colour.RUST, 0.015).at(x, 0.64) for x in (-0.26, 0, 0.26))
    keyhole = rod(0.065, 0, 0.01, Colour.INK, 8).at(z=-0.045)
    keyhole += slab([(0, -0.08), (0.06, 0.13), (-0.06, 0.13)], 0.016, Colour.INK)
    lock = lathe([(0.24, 0.68), (0.2, 0.72)], Colour.GOLD) + keyhole.at(y=0.72)
    return stonework({"frame": frame, "gate": side.at(z=0.35).ring(4) + planks + lock}, glow=Colour.ICE)


def torch() -> Model:
    """A free-standing torch, which can go on top of any wall."""
    stand = lathe(
        [(0.12, 0), (0.1, 0.04), (0.04, 0.08), (0.04, 0.2), (0.14, 0.3), (0.15, 0.34)], Colour.SLATE, 6
    )
    claws = spike(0.03, 0.12, Colour.INK).turned(roll=-15).at(x=0.13, y=0.32).ring(6)
    tongue = lathe([(0.06, 0), (0.11, 0.09), (0.06, 0.21), (0, 0.36)], Coat.GLOW, 5)
    flame = tongue + tongue.scaled(0.55).turned(roll=-22).at(x=0.04).ring(3)
    return Model({"torch": stand + claws + flame.at(y=0.33)})
