"""The one palette that every model and map is painted from."""

from enum import Enum


class Colour(Enum):
    """Named sRGB colours, as 0xRRGGBB."""

    # Neutrals, dark to light. They lean blue, so that the warm sun and the warm accents stand out.
    BLACK = 0x000000
    INK = 0x1B1E2B
    SLATE = 0x343B50
    STEEL = 0x5B667E
    CONCRETE = 0x8E93A1
    SILVER = 0xC3CAD6
    WHITE = 0xF7F5EF

    # Friends, enemies and pickups. Scenery uses these sparingly, so that they keep their meaning.
    TEAL = 0x1FBFB0
    ORANGE = 0xF0552B
    CRIMSON = 0xA62A2E
    GOLD = 0xFFC233

    # Explosives, jump pads and the overdrive. Each has a hue that no player or pickup has.
    HAZARD = 0xE8D820
    OLIVE = 0x66743A
    LIME = 0xB6F24A
    VIOLET = 0xB45CFF

    # Scenery.
    BARK = 0x5A3B2E
    RUST = 0x96553A
    WOOD = 0xC48A4F
    SAND = 0xE6D2A3
    PINE = 0x2F6B4F
    GRASS = 0x72B552
    NAVY = 0x2F4C7A
    SKY = 0x7DB7E8

    # Emissive accents.
    ICE = 0x9CF6FF
    FLAME = 0xFF9A2E
    EMERALD = 0x3DE86A

    @property
    def linear(self) -> tuple[float, float, float]:
        """The colour in linear light, which is what Blender and glTF store."""
        red, green, blue = (_decode(byte / 255) for byte in self.value.to_bytes(3, "big"))
        return red, green, blue


def _decode(channel: float) -> float:
    return channel / 12.92 if channel <= 0.04045 else ((channel + 0.055) / 1.055) ** 2.4
