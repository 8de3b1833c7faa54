"""Oscillators, envelopes, filters and reverb. Time runs along a signal's last axis.

Filters work on the whole spectrum, so they wrap round: a loop stays seamless through them, and a one-shot is
filtered before it gets its envelope.
"""

import zlib
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Signal: TypeAlias = NDArray[np.float64]

RATE = 44_100
HIGHEST_PARTIAL_HZ = 16_000


def frames(seconds: float) -> int:
    return round(seconds * RATE)


def clock(seconds: float) -> Signal:
    return np.arange(frames(seconds), dtype=np.float64) / RATE


def gain(db: float) -> float:
    return float(10 ** (db / 20))


def decibels(amplitude: float) -> float:
    return float(20 * np.log10(max(amplitude, 1e-9)))


def rms(signal: Signal) -> float:
    return float(np.sqrt(np.mean(signal**2)))


def pitch(note: str) -> float:
    """The frequency of a note such as A4, F#3 or Bb2."""
    semitone = "C D EF G A B".index(note[0]) + note.count("#") - note.count("b")
    return float(440 * 2 ** (int(note[-1]) - 4 + (semitone - 9) / 12))


def glide(seconds: float, *values: float) -> Signal:
    """A curve through evenly spaced positive values, by equal ratios, as the ear hears pitch."""
    return np.exp(np.interp(clock(seconds), np.linspace(0, seconds, len(values)), np.log(values)))


def fade(signal: Signal, attack: float, release: float) -> Signal:
    t = np.arange(signal.shape[-1]) / RATE
    ramp = np.minimum(t / attack, 1) * np.minimum(t[::-1] / release, 1)
    return signal * np.sin(ramp * np.pi / 2) ** 2


def decay(signal: Signal, attack: float = 0.001) -> Signal:
    """Fades a signal by 52 dB over its length, and then to silence."""
    length = signal.shape[-1]
    return fade(signal * np.exp(np.linspace(0, -6, length)), attack, 0.1 * length / RATE)


def tone(hz: Signal, harmonics: Iterable[float | Signal] = (1.0,)) -> Signal:
    """Sums harmonics of a moving pitch, leaving out any that would alias."""
    phase = 2 * np.pi * np.cumsum(hz) / RATE
    total = np.zeros_like(hz)
    for number, weight in zip(range(1, int(HIGHEST_PARTIAL_HZ / hz.max()) + 1), harmonics, strict=False):
        total += weight * np.sin(number * phase)
    return total


def sine(seconds: float, hz: float) -> Signal:
    return np.sin(2 * np.pi * hz * clock(seconds))


def frequencies(signal: Signal) -> Signal:
    return np.maximum(np.fft.rfftfreq(signal.shape[-1], 1 / RATE), 1e-6)


def shape(signal: Signal, response: Signal | NDArray[np.complex128]) -> Signal:
    return np.fft.irfft(np.fft.rfft(signal) * response, signal.shape[-1])


def band(signal: Signal, low_hz: float, high_hz: float) -> Signal:
    """A band-pass filter that falls by 18 dB an octave on each side."""
    hz = frequencies(signal)
    return shape(signal, ((1 + (low_hz / hz) ** 6) * (1 + (hz / high_hz) ** 6)) ** -0.5)


def chance(*key: float) -> np.random.Generator:
    """A random generator seeded by its purpose, so that editing one sound never changes another."""
    return np.random.default_rng(zlib.crc32(repr(key).encode()))


def noise(seconds: float, low_hz: float, high_hz: float, seed: int = 0) -> Signal:
    """A band of pink noise that peaks near 1 and loops."""
    white = chance(seconds, low_hz, high_hz, seed).standard_normal(frames(seconds))
    pink = band(shape(white, frequencies(white) ** -0.5), low_hz, high_hz)
    return pink / (3 * rms(pink))


def after(seconds: float, signal: Signal) -> Signal:
    return np.concatenate([np.zeros(frames(seconds)), signal])


def mix(*layers: Signal) -> Signal:
    total = np.zeros(max(map(len, layers)))
    for layer in layers:
        total[: len(layer)] += layer
    return total


def around(seconds: float, events: Iterable[tuple[float, Signal]]) -> Signal:
    """Lays timed sounds on a loop; whatever runs past the end carries on at the start."""
    total = np.zeros(frames(seconds))
    for start, signal in events:
        total[(frames(start) + np.arange(len(signal))) % len(total)] += signal
    return total


def drive(signal: Signal, amount: float) -> Signal:
    return np.tanh(amount * signal / np.abs(signal).max())


def pan(signal: Signal, position: float) -> Signal:
    """Makes stereo at equal power, from -1 on the left to 1 on the right."""
    angle = (position + 1) * np.pi / 4
    return np.stack([np.cos(angle) * signal, np.sin(angle) * signal])


def reverb(signal: Signal, seconds: float, wet: float) -> Signal:
    """Puts a mono one-shot in a room, which lengthens it."""
    room = _room(seconds, 0)
    size = 1 << (len(signal) + len(room)).bit_length()
    tail = np.fft.irfft(np.fft.rfft(signal, size) * np.fft.rfft(room, size))
    return mix(signal, wet * tail[: len(signal) + len(room)])


def hall(loop: Signal, seconds: float) -> Signal:
    """The stereo reverberation alone of a mono loop."""
    return np.stack([shape(loop, np.fft.rfft(_room(seconds, side), len(loop))) for side in (1, 2)])


def _room(seconds: float, seed: int) -> Signal:
    # Air and walls absorb treble first.
    dark = decay(noise(seconds, 180, 2500, seed), 0.01)
    bright = decay(noise(seconds / 2, 2000, 7000, seed), 0.005)
    response = after(0.014, mix(dark, 0.7 * bright))
    return response / np.sqrt(np.sum(response**2)) / 3
