"""The jump pad. It is low enough to run onto, and its arrows point the way that it throws."""

from models.kit.model import Model
from models.kit.shape import Coat, join
from models.kit.solids import box, lathe, rod, slab
from palette import Colour

SIDES = 12


def jump_pad() -> Model:
    clamp = box(0.2, 0.12, 0.24, Colour.SILVER, 0.025, top=0.75).at(y=0.06, z=0.78)
    base = (
        lathe([(0.9, 0), (0.88, 0.03), (0.79, 0.06)], Colour.STEEL, SIDES)
        + lathe([(0.78, 0.05), (0.74, 0.095)], Coat.GLOW, SIDES)
        + rod(0.68, 0.05, 0.1, Colour.INK, SIDES)
        + clamp.turned(yaw=30).ring(6)
    )
    chevron = [(0, -0.16), (0.36, 0.1), (0.36, 0.26), (0, 0), (-0.36, 0.26), (-0.36, 0.1)]
    arrows = join(slab(chevron, 0.02, Coat.GLOW).at(y=0.11, z=z) for z in (-0.36, -0.07, 0.22))
    return Model({"base": base, "arrows": arrows}, glow=Colour.LIME, contact_m=0.08)
