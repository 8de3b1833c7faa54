"""The citadel's colours. Whatever can be behind a body is far paler than an enemy, or else far darker."""

from dataclasses import dataclass
from typing import Literal

from palette import Colour

from ..glb import Material
from ..shapes import Vec, mix, scaled

WHITE = Colour.WHITE.linear
INK = Colour.INK.linear
IRON = Colour.SLATE.linear
SNOW: Vec = (0.93, 0.96, 1.0)
ICE = mix(Colour.SKY.linear, SNOW, 0.5)
TIMBER = mix(Colour.SAND.linear, WHITE, 0.1)
BEAM = mix(Colour.BARK.linear, IRON, 0.55)
NEEDLES = scaled(Colour.PINE.linear, 0.8)
ROCK = mix(Colour.NAVY.linear, (0.04, 0.14, 0.42), 0.6)
STRAW = mix(Colour.GOLD.linear, Colour.SAND.linear, 0.25)
INDIGO = mix(Colour.NAVY.linear, (0.03, 0.11, 0.6), 0.55)
MIDNIGHT = scaled(INDIGO, 0.45)

LANTERN = Material("lantern", INK, mix(Colour.SAND.linear, WHITE, 0.3), strength=2)
DAYLIGHT = Material("daylight", INK, mix(Colour.ICE.linear, WHITE, 0.6), strength=1.2)


@dataclass(frozen=True)
class Livery:
    """What tells one half from the other."""

    emblem: Literal["sun", "moon"]
    stone: Vec
    paving: Vec
    # The colour of roofs, banners and painted bands.
    cloth: Vec
    # The colours of the emblem on a dark shield, and on the cloth.
    metal: Vec
    ink: Vec


SUN = Livery("sun", (0.86, 0.73, 0.5), (0.68, 0.6, 0.46), STRAW, STRAW, MIDNIGHT)
MOON = Livery("moon", (0.72, 0.76, 0.83), (0.53, 0.6, 0.69), INDIGO, WHITE, WHITE)
