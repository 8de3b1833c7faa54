"""The hours at which a map can be set. An hour chooses the game's sky, and the light that is baked in."""

from dataclasses import dataclass

from .shapes import Vec


@dataclass(frozen=True)
class Hour:
    # The name of the empty from which the game takes its sky, sun, fog and ambient light.
    sky: str
    # What the deepest corner multiplies its paint by.
    deepest_shade: Vec
    # How much a lamp adds to what is near it. Lamps hardly show in full daylight.
    lamplight_gain: float


OVERCAST_DAWN = Hour("sky_dawn_overcast", (0.07, 0.09, 0.13), 2.4)
SNOWY_MORNING = Hour("sky_morning_snow", (0.47, 0.52, 0.66), 0.7)
DUSK = Hour("sky_dusk", (0.12, 0.14, 0.24), 3.2)
EVENING = Hour("sky_evening", (0.16, 0.17, 0.3), 7)
NIGHT = Hour("sky_night", (0.26, 0.3, 0.44), 4.5)
