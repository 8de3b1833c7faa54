"""Brings a sound to its level and writes it as Ogg Vorbis."""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .synth import RATE, Signal, band, decibels, fade, frames, frequencies, gain, rms, shape

KNEE, CEILING = gain(-7), gain(-2.5)
"""Peaks bend between these. The room above is for the encoder's overshoot."""
EFFECT_WINDOW_S = 0.1
INAUDIBLE_DB = -54
"""A tail is cut where it falls this far below the peak."""
RAW = ["-t", "f32", "-r", str(RATE)]


@dataclass(frozen=True)
class Sound:
    name: str
    make: Callable[[], Signal]
    level_db: float
    loops: bool = False
    quality: int | None = None
    """The encoder's setting, from 0 to 10, if it is not the usual one."""

    def loudness_db(self, signal: Signal) -> float:
        return loudness_db(signal, None if self.loops else EFFECT_WINDOW_S)


def loudness_db(signal: Signal, window_s: float | None) -> float:
    """RMS, weighted roughly as the ear hears, of the loudest window or else of the whole."""
    if window_s is not None:
        signal = _padded(signal, frames(window_s))
    hz = frequencies(signal)
    heard = shape(signal, hz / np.hypot(hz, 100) * (1 + 0.6 * hz**2 / (hz**2 + 1500**2)))
    if window_s is None:
        return decibels(rms(heard))
    energy, window = np.cumsum(heard**2), frames(window_s)
    return decibels(np.sqrt(np.max(energy[window:] - energy[:-window]) / window))


def master(sound: Sound) -> Signal:
    signal = band(sound.make(), 28, 15_000) if sound.loops else _one_shot(sound.make())
    # Bending the peaks costs a little loudness, which each pass makes up.
    makeup_db, result = 0.0, signal
    for _ in range(3):
        makeup_db += sound.level_db - sound.loudness_db(result)
        result = _limit(signal * gain(makeup_db))
    return result


def encode(signal: Signal, path: Path, quality: int | None) -> None:
    channels = np.atleast_2d(signal)
    usual = 5 if len(channels) == 1 else 2
    setting = str(usual if quality is None else quality)
    command = ["sox", "-R", *RAW, "-c", str(len(channels)), "-", "-C", setting, "--comment", "", str(path)]
    subprocess.run(command, input=channels.T.astype(np.float32).tobytes(), check=True)


def decode(path: Path) -> Signal:
    channels = int(subprocess.check_output(["sox", "--info", "-c", str(path)]))
    raw = subprocess.check_output(["sox", str(path), *RAW, "-"])
    return np.frombuffer(raw, np.float32).reshape(-1, channels).T.astype(np.float64)


def _one_shot(signal: Signal) -> Signal:
    last = np.flatnonzero(np.abs(signal) > np.abs(signal).max() * gain(INAUDIBLE_DB))[-1]
    # The encoder smears an attack backwards; 4 ms of lead keeps that off the first sample.
    signal = fade(np.pad(signal[:last], (frames(0.004), frames(0.02))), 0.002, 0.03)
    arch = np.hanning(len(signal))
    return signal - arch * (signal.sum() / arch.sum())


def _padded(signal: Signal, margin: int) -> Signal:
    """Adds silence on both sides, up to a length that transforms quickly."""
    size = 1 << (len(signal) + 2 * margin).bit_length()
    return np.pad(signal, (margin, size - len(signal) - margin))


def _limit(signal: Signal) -> Signal:
    below = np.clip(signal, -KNEE, KNEE)
    return below + (CEILING - KNEE) * np.tanh((signal - below) / (CEILING - KNEE))
