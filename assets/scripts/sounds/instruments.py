"""Each instrument turns a pitch and a held time into one note, release included."""

from collections.abc import Callable

import numpy as np

from .foley import burst, thump
from .synth import Signal, after, clock, decay, fade, glide, mix, noise, pitch, sine, tone

Instrument = Callable[[float, float], Signal]


def strings(hz: float, held: float) -> Signal:
    seconds = held + 0.5
    harmonics = [np.exp(-n * hz / 1700) / n for n in range(1, 11)]
    # The side voices are weaker, so that their beating never cancels the note.
    section = ((1.0, 1.0), (0.9961, 0.4), (1.0047, 0.4))
    voices = (weight * tone(glide(seconds, hz * detune), harmonics) for detune, weight in section)
    return fade(mix(*voices), 0.3, 0.6)


def horn(hz: float, held: float) -> Signal:
    """A brass note, which grows brighter as it grows louder."""
    seconds = held + 0.09
    breath = fade(0.75 + 0.25 * np.exp(-4 * clock(seconds)), 0.04, 0.13)
    harmonics = [breath ** (1 + 0.45 * n) * np.exp(-n * hz / 2600) / n**0.8 for n in range(1, 13)]
    sung = _vibrato(hz, seconds, 0.004)
    return tone(sung, harmonics) + 0.3 * tone(sung * 1.003, harmonics)


def flute(hz: float, held: float) -> Signal:
    seconds = held + 0.08
    body = tone(_vibrato(hz, seconds, 0.005), (1, 0.3, 0.13, 0.04, 0.02))
    return fade((body + 0.05 * noise(seconds, hz, 4 * hz)) * glide(seconds, 1, 0.75), 0.045, 0.14)


def reed(hz: float, held: float) -> Signal:
    seconds = held + 0.06
    harmonics = [(1 if n % 2 else 0.45) * np.exp(-n * hz / 2400) / n for n in range(1, 12)]
    sung = _vibrato(hz, seconds, 0.006)
    body = tone(sung, harmonics) + 0.35 * tone(sung * 0.996, harmonics)
    return fade(body * glide(seconds, 1, 0.7), 0.015, 0.1)


def harp(hz: float, held: float) -> Signal:
    seconds = 0.5 + 3 * held
    return mix(*(decay(sine(seconds / n**0.7, hz * n), 0.004) / n**1.5 for n in range(1, 9)))


def bass(hz: float, held: float) -> Signal:
    t = clock(held + 0.02)
    harmonics = (np.exp(-t * (0.6 + 1.3 * n) / (1 + held)) / n**1.15 for n in range(1, 13))
    return fade(tone(np.full_like(t, hz), harmonics), 0.006, 0.05)


def bell(hz: float, held: float) -> Signal:
    seconds = 0.25 + 3 * held
    modes = ((1, 1), (2, 0.3), (3.01, 0.12), (4.2, 0.05))
    return mix(*(weight * decay(sine(seconds / r, hz * r), 0.002) for r, weight in modes))


def mallet(hz: float, held: float) -> Signal:
    seconds = 0.06 + 2 * held
    return mix(decay(sine(seconds, hz), 0.002), 0.22 * decay(sine(seconds / 3, 4 * hz), 0.002))


def kick() -> Signal:
    return mix(thump(0.32, 150, 50), 0.12 * burst(0.02, 800, 3000))


def snare() -> Signal:
    return mix(burst(0.24, 900, 6000), 0.45 * thump(0.13, 260, 180))


def shaker() -> Signal:
    return decay(noise(0.09, 5000, 9000), 0.007)


def tom() -> Signal:
    return mix(thump(0.9, 130, 78), 0.3 * decay(sine(0.5, 124)), 0.35 * burst(0.14, 120, 900))


def cymbal() -> Signal:
    return decay(noise(2.6, 3500, 9000), 0.015)


def phrase(instrument: Instrument, notes: str, step: float, last: float) -> Signal:
    """Plays notes `step` seconds apart and holds the final one for `last`."""
    names = notes.split()
    holds = [step] * (len(names) - 1) + [last]
    return mix(*(after(i * step, instrument(pitch(name), holds[i])) for i, name in enumerate(names)))


def chord(instrument: Instrument, notes: str, held: float) -> Signal:
    names = notes.split()
    return mix(*(instrument(pitch(name), held) for name in names)) / len(names)


def _vibrato(hz: float, seconds: float, depth: float) -> Signal:
    return hz * (1 + depth * np.minimum(clock(seconds) / 0.5, 1) * sine(seconds, 5.2))
