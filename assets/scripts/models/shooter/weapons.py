"""Guns. The origin is the grip, the barrel lies 0.1 m above it, and the other hand holds on 0.23 m ahead.

The trooper's shoulder hides most of a gun from its own player, so each has a mark that stands above it.
"""

from models.kit.model import Model
from models.kit.shape import Coat, Paint, Shape, join
from models.kit.solids import box, lathe, plate, rod
from palette import Colour

BORE_HEIGHT = 0.1


def rifle() -> Model:
    """A carbine under a square gold sight."""
    frame = box(0.13, 0.09, 0.028, Colour.GOLD, 0.007).at(z=0.051).ring(4).forward()
    shape = (
        carbine(Colour.SILVER, Colour.GOLD).stretched(x=1.35)
        + frame.at(0.02, 0.265, -0.15)
        + plate([(0.2, 0.13), (0.44, 0.13), (0.42, 0.23), (0.24, 0.2)], 0.08, Colour.WHITE, 0.014)
    )
    return Model({"rifle": shape}, contact_m=0.06)


def shotgun() -> Model:
    """Two fat barrels side by side, under a rack of shells."""
    barrel = _barrel(0.052, 0.12, 0.58, Colour.SLATE) + _barrel(0.068, 0.54, 0.65, Colour.GOLD)
    bore = _barrel(0.042, 0.6, 0.654, Colour.INK)
    shell = rod(0.025, 0.17, 0.275, Colour.CRIMSON) + rod(0.027, 0.275, 0.305, Colour.GOLD)
    shape = (
        _grip(Colour.BARK)
        + _stock(Colour.RUST)
        + box(0.17, 0.16, 0.26, Colour.STEEL, 0.022).at(y=0.11, z=-0.04)
        + (barrel + bore).at(x=0.056, y=0.02).paired()
        + box(0.25, 0.14, 0.24, Colour.WOOD, 0.03).at(y=0.07, z=-0.34)
        + box(0.25, 0.06, 0.075, Colour.BARK, 0.012).at(0.03, 0.19, -0.14)
        + join(shell.at(x=x, z=-0.14) for x in (-0.055, 0.002, 0.059, 0.116))
    )
    return Model({"shotgun": shape}, contact_m=0.06)


def marksman() -> Model:
    """A long white gun under a scope with a wide blue lens."""
    scope = lathe(
        [(0.078, -0.1), (0.078, -0.06), (0.04, 0), (0.04, 0.16), (0.07, 0.24), (0.07, 0.32)], Colour.INK
    )
    lenses = rod(0.056, 0.31, 0.325, Colour.ICE, 8) + rod(0.06, -0.105, -0.09, Colour.ICE, 8)
    shape = (
        _grip(Colour.INK)
        + _stock(Colour.WHITE)
        + plate([(-0.08, 0.03), (0.56, 0.05), (0.62, 0.15), (-0.08, 0.18)], 0.1, Colour.WHITE, 0.016)
        + _barrel(0.026, 0.55, 0.9, Colour.SLATE)
        + box(0.13, 0.065, 0.11, Colour.GOLD, 0.014).at(y=BORE_HEIGHT, z=-0.895)
        + (scope + lenses).forward().at(0.025, 0.29, -0.04)
        + box(0.04, 0.1, 0.12, Colour.GOLD).at(0.02, 0.21, -0.12)
        + box(0.05, 0.1, 0.08, Colour.SLATE, 0.01).at(y=0, z=-0.13)
    )
    return Model({"marksman": shape}, contact_m=0.06)


def launcher() -> Model:
    """A fat tube. It lies outside the shoulder, so that its flared breech faces the camera."""
    tube = (
        rod(0.085, -0.3, 0.52, Colour.OLIVE, 8)
        + lathe([(0.09, 0.46), (0.125, 0.52), (0.125, 0.65)], Colour.SLATE)
        + rod(0.095, 0.6, 0.655, Colour.INK, 8)
        + rod(0.095, 0.33, 0.41, Colour.HAZARD, 8)
        + rod(0.095, -0.02, 0.1, Colour.SLATE, 8)
        + lathe([(0.135, -0.46), (0.135, -0.42), (0.09, -0.28)], Colour.HAZARD)
        + rod(0.09, -0.465, -0.44, Colour.INK, 8)
        + rod(0.05, -0.47, -0.45, Colour.OLIVE, 8)
    )
    sight = box(0.13, 0.09, 0.07, Colour.SLATE, 0.014) + box(0.05, 0.045, 0.075, Colour.ICE).at(x=0.025)
    # The tube slants from the muzzle, which is where the other guns have theirs, up over the shoulder.
    slanted = (tube.forward() + sight.at(0.12, 0.06, -0.22)).at(z=0.65).turned(pitch=-7, yaw=3)
    shape = (
        slanted.at(y=BORE_HEIGHT, z=-0.65)
        + _grip(Colour.INK)
        + box(0.09, 0.08, 0.34, Colour.SLATE, 0.015).at(0.03, 0.07, -0.11)
    )
    return Model({"launcher": shape}, contact_m=0.06)


def carbine(shell: Paint, accent: Paint) -> Shape:
    return (
        _grip(Colour.INK)
        + _stock(Colour.SLATE)
        + plate([(-0.09, 0.03), (0.4, 0.04), (0.46, 0.14), (-0.06, 0.17)], 0.085, shell, 0.016)
        + _magazine(accent)
        + box(0.095, 0.03, 0.17, Colour.SLATE).at(y=0.1, z=-0.29)
        + plate([(0, 0.15), (0.2, 0.15), (0.15, 0.21), (0.02, 0.21)], 0.035, Colour.SLATE)
        + _barrel(0.022, 0.42, 0.58, Colour.INK)
        + _barrel(0.036, 0.56, 0.65, accent)
    )


def machine_pistol() -> Shape:
    blade = plate([(0.24, 0.07), (0.66, 0.06), (0.5, -0.03), (0.28, -0.02)], 0.016, Colour.SILVER)
    return (
        _grip(Colour.INK)
        + box(0.08, 0.13, 0.42, Colour.SLATE, 0.016).at(y=BORE_HEIGHT, z=-0.12)
        + _magazine(Colour.STEEL)
        + _barrel(0.03, 0.3, 0.45, Colour.INK)
        + blade
    )


def rotary_gun() -> Shape:
    barrels = rod(0.026, 0.3, 0.75, Colour.STEEL, 4).at(x=0.052).ring(5).forward().at(y=BORE_HEIGHT)
    return (
        _grip(Colour.INK)
        + box(0.17, 0.19, 0.44, Colour.SLATE, 0.03).at(y=0.11, z=-0.12)
        + barrels
        + _barrel(0.095, 0.62, 0.69, Colour.INK)
        + _barrel(0.088, 0.34, 0.38, Coat.GLOW)
        + rod(0.11, -0.06, 0.06, Coat.DARK_TINT, 8).turned(roll=90).at(0.06, -0.03, -0.17)
    )


def long_rifle() -> Shape:
    scope = lathe([(0.04, 0), (0.04, 0.2), (0.07, 0.26), (0.07, 0.33)], Colour.INK, 6)
    return (
        _grip(Colour.INK)
        + _stock(Colour.SAND)
        + plate([(-0.08, 0.03), (0.6, 0.06), (0.66, 0.14), (-0.08, 0.17)], 0.085, Colour.SAND)
        + _barrel(0.028, 0.6, 1.25, Colour.SLATE)
        + box(0.14, 0.07, 0.15, Colour.INK).at(y=BORE_HEIGHT, z=-1.275)
        + box(0.025, 0.3, 0.025, Colour.SLATE).at(y=-0.15).turned(roll=22).at(y=0.08, z=-0.8).paired()
        + (scope + rod(0.055, 0.32, 0.34, Coat.GLOW)).forward().at(y=0.24, z=-0.03)
    )


def siege_cannon() -> Shape:
    return (
        box(0.2, 0.22, 0.5, Colour.SLATE, 0.035).at(y=0.11, z=-0.1)
        + _barrel(0.085, 0.3, 0.62, Colour.STEEL)
        + _barrel(0.095, 0.4, 0.45, Coat.GLOW)
        + lathe([(0.09, 0.56), (0.135, 0.62), (0.135, 0.75)], Coat.TINT, 6).forward().at(y=BORE_HEIGHT)
        + _barrel(0.09, 0.7, 0.755, Colour.INK)
    )


def _barrel(radius: float, start: float, end: float, paint: Paint) -> Shape:
    return rod(radius, start, end, paint).forward().at(y=BORE_HEIGHT)


def _grip(paint: Paint) -> Shape:
    return box(0.045, 0.14, 0.06, paint).turned(pitch=-15).at(y=-0.015)


def _stock(paint: Paint) -> Shape:
    return plate([(-0.05, 0.06), (-0.05, 0.14), (-0.25, 0.13), (-0.25, -0.01)], 0.06, paint, 0.012)


def _magazine(paint: Paint) -> Shape:
    return plate([(0.09, 0.05), (0.17, 0.05), (0.2, -0.1), (0.125, -0.125)], 0.05, paint)
