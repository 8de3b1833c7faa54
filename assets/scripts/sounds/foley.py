"""The physical noises that effects are layered from."""

import numpy as np

from .synth import Signal, after, chance, clock, decay, fade, glide, mix, noise, sine, tone

AH = (700.0, 1150.0, 2600.0)
UH = (580.0, 1000.0, 2450.0)
OO = (380.0, 820.0, 2300.0)
EH = (560.0, 1750.0, 2500.0)
Vowel = tuple[float, float, float]
"""A vowel's first three resonances, in hertz."""


def burst(seconds: float, low_hz: float, high_hz: float, seed: int = 0) -> Signal:
    return decay(noise(seconds, low_hz, high_hz, seed))


def thump(seconds: float, start_hz: float, end_hz: float) -> Signal:
    """A falling drum tone, with overtones so that small speakers carry it."""
    hz = end_hz + (start_hz - end_hz) * np.exp(-12 * clock(seconds) / seconds)
    return decay(tone(hz, (1, 0.25, 0.08)))


def metal(seconds: float, hz: float) -> Signal:
    return _struck(seconds, hz, (1, 1.007, 1.59, 2.14, 2.76, 3.42, 4.18, 5.4), damping=0.4)


def wood(seconds: float, hz: float) -> Signal:
    return mix(_struck(seconds, hz, (1, 1.72, 2.61, 3.9), damping=0.9), 0.6 * burst(0.02, hz, 4 * hz))


def latch(hz: float) -> Signal:
    """A small steel part snapping home."""
    return mix(burst(0.035, hz, 8000), 0.6 * metal(0.09, hz), 0.4 * thump(0.05, hz / 3, hz / 6))


def whoosh(seconds: float, *centres_hz: float) -> Signal:
    """A swell of air noise whose band moves through the given frequencies."""
    octave = np.log2(glide(seconds, *centres_hz))
    layers = [
        noise(seconds, hz / 1.2, hz * 1.2) * np.exp(-4 * (octave - np.log2(hz)) ** 2)
        for hz in (100 * 1.5**step for step in range(12))
    ]
    return fade(mix(*layers), 0.4 * seconds, 0.6 * seconds)


def rubble(seconds: float, pieces: int, low_hz: float, high_hz: float) -> Signal:
    """Falling fragments of stone, which land less and less often."""
    rng = chance(seconds, pieces, low_hz)
    return mix(
        *(
            after(seconds * when, (1 - when) * burst(rng.uniform(0.02, 0.09), hz, 2 * hz))
            for when, hz in zip(rng.random(pieces) ** 1.6, rng.uniform(low_hz, high_hz, pieces), strict=True)
        )
    )


def rattle(seconds: float, pieces: int, low_hz: float, high_hz: float) -> Signal:
    """Hollow pieces knocking together."""
    rng = chance(seconds, pieces, low_hz)
    return mix(
        *(
            after(seconds * when, (1 - 0.85 * when) * wood(rng.uniform(0.05, 0.12), hz))
            for when, hz in zip(rng.random(pieces) ** 1.4, rng.uniform(low_hz, high_hz, pieces), strict=True)
        )
    )


def voice(seconds: float, pitches_hz: tuple[float, ...], start: Vowel, end: Vowel) -> Signal:
    """A rough voice that glides from one vowel to another."""
    hz = glide(seconds, *pitches_hz) * (1 + 0.05 * noise(seconds, 15, 70))
    formants = [glide(seconds, *ends) for ends in zip(start, end, strict=True)]

    def weight(number: int) -> Signal:
        peaks = (1 / (1 + ((number * hz - centre) / (60 + 0.04 * centre)) ** 2) for centre in formants)
        return (0.06 + mix(*peaks)) / number**0.8

    throat = tone(hz, map(weight, range(1, 36))) * (1 + 0.6 * noise(seconds, 30, 90))
    breath = 0.09 * noise(seconds, start[0], start[2])
    return fade((throat + breath) * glide(seconds, 1, 0.8, 0.4), 0.025, 0.45 * seconds)


def _struck(seconds: float, hz: float, ratios: tuple[float, ...], damping: float) -> Signal:
    modes = (decay(sine(seconds / r**damping, hz * r)) / r for r in ratios if hz * r < 14_000)
    return 0.4 * mix(*modes)
