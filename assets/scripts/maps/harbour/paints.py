"""The harbour's paints and lights. They are cool or pale, which leaves orange and red to the enemy."""

from palette import Colour

from ..colours import CREAM, INK, SILVER, SLATE, STEEL
from ..glb import Material
from ..shapes import Vec, mix, scaled

NAVY = Colour.NAVY.linear
WHITE = mix(SILVER, Colour.WHITE.linear, 0.4)
STONE = mix(Colour.CONCRETE.linear, CREAM, 0.12)
QUAY = mix(STEEL, STONE, 0.55)
TARMAC = mix(STEEL, STONE, 0.2)
COBBLES = mix(STEEL, CREAM, 0.18)
BALLAST = mix(SLATE, STONE, 0.35)
STRAW = mix(CREAM, Colour.GRASS.linear, 0.15)
TIMBER = mix(mix(Colour.WOOD.linear, STRAW, 0.75), STEEL, 0.55)
COBALT = mix(NAVY, Colour.SKY.linear, 0.25)
POWDER = mix(Colour.SKY.linear, STEEL, 0.45)
MOSS = mix(Colour.PINE.linear, Colour.GRASS.linear, 0.28)
PLUM = mix(mix(NAVY, Colour.CRIMSON.linear, 0.3), Colour.SKY.linear, 0.12)
ROOF = mix(SLATE, NAVY, 0.5)
SEA = scaled(mix(NAVY, Colour.PINE.linear, 0.2), 0.8)

CONTAINERS = (COBALT, MOSS, PLUM, POWDER, scaled(STRAW, 0.6), mix(STEEL, SILVER, 0.3))
HOUSES = (mix(POWDER, STONE, 0.4), scaled(CREAM, 0.55), mix(MOSS, STONE, 0.4), mix(PLUM, STONE, 0.35), COBALT)

FLOODLIGHT = Material("floodlight", INK, mix(Colour.WHITE.linear, CREAM, 0.5), strength=4)
PANE = Material("pane", INK, scaled(mix(CREAM, Colour.GOLD.linear, 0.25), 0.75))
NEON = Material("neon", INK, Colour.SKY.linear, strength=1.6)
GLINT = Material("glint", INK, scaled(mix(NAVY, Colour.SKY.linear, 0.3), 0.6))

# Lamplight is baked into the paint and then lit by the blue night, so it needs this much yellow to look warm.
LAMPLIGHT: Vec = (1.45, 1.0, 0.12)
