"""The maps' paints and lights, in linear light, all mixed from the shared palette."""

from palette import Colour

from .glb import Material
from .shapes import mix, scaled

INK = Colour.INK.linear
SLATE = Colour.SLATE.linear
STEEL = Colour.STEEL.linear
SILVER = Colour.SILVER.linear
CREAM = Colour.SAND.linear
WOOD = mix(Colour.WOOD.linear, STEEL, 0.45)
CONCRETE = mix(Colour.CONCRETE.linear, CREAM, 0.15)
PAVING = mix(STEEL, CONCRETE, 0.5)
ASPHALT = mix(SLATE, STEEL, 0.6)

# These are duller than the teal, orange and gold that mark friends, enemies and pickups, and none is red.
RUST = mix(Colour.BARK.linear, Colour.NAVY.linear, 0.4)
OCHRE = mix(mix(CREAM, Colour.GOLD.linear, 0.3), Colour.PINE.linear, 0.55)
BLUE = mix(Colour.NAVY.linear, Colour.SKY.linear, 0.15)
GREEN = mix(Colour.PINE.linear, Colour.GRASS.linear, 0.15)
BRICK = mix(mix(SLATE, Colour.PINE.linear, 0.25), CREAM, 0.07)
SOOT = mix(ASPHALT, Colour.BARK.linear, 0.3)
DISTANCE = mix(SLATE, Colour.NAVY.linear, 0.4)

MATTE = Material("matte")
LAMP = Material("lamp", INK, mix(Colour.GOLD.linear, CREAM, 0.8), strength=5)
WINDOW = Material("window", INK, scaled(mix(CREAM, Colour.GOLD.linear, 0.15), 0.4))
# The furnaces burn gas, as an orange fire would hide an enemy who stood before it.
FIRE = Material("fire", INK, mix(Colour.NAVY.linear, Colour.SKY.linear, 0.12), strength=2)
FIRE_EDGE = Material("fire_edge", INK, Colour.NAVY.linear)
EMBER = Material("ember", INK, scaled(mix(Colour.GOLD.linear, CREAM, 0.3), 0.35))
MELT = Material("melt", INK, mix(Colour.GOLD.linear, CREAM, 0.4), strength=3)
SIGNAL = Material("signal", INK, Colour.SKY.linear, strength=2)
