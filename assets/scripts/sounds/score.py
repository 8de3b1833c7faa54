"""Notation for the music, and the mixer that plays it.

Bars are separated by `|` and time is counted in eighth notes. In a line, `A4:3` is A4 held for three eighths,
`A4` is held for one, and `-` is a rest. A figure is a line with digits for notes: 0 is the bass of that bar's
chord, and 1 upwards are the notes of its voicing.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from .instruments import Instrument
from .master import loudness_db
from .synth import Signal, around, chance, frames, gain, hall, pan, pitch

Events = list[tuple[float, Signal]]
STROKES = {"X": 1.0, "x": 0.6, "o": 0.3}


@dataclass(frozen=True)
class Part:
    events: Events
    level_db: float
    """Of its loudest moment, relative to the other parts."""
    position: float = 0
    wet: float = 0.3


class Score:
    def __init__(self, bpm: int, eighths: int, voicings: dict[str, str], chords: str) -> None:
        self._eighth_s = 30 / bpm
        self._eighths = eighths
        self._chords = [voicings[name].split() for name in chords.split()]
        self._bar_s = eighths * self._eighth_s

    def line(self, instrument: Instrument, text: str, first_bar: int = 0) -> Events:
        play = cache(instrument)
        return [
            (start, play(pitch(name), held) * self._touch(start))
            for bar, notes in enumerate(text.split("|"), first_bar)
            for start, name, held in self._read(bar, notes)
        ]

    def figure(self, instrument: Instrument, text: str, bars: range) -> Events:
        """Repeats a figure of one or more bars over the changing chords."""
        play, patterns = cache(instrument), text.split("|")
        return [
            (start, play(pitch(self._chords[bar][int(digit)]), held) * self._touch(start))
            for bar in bars
            for start, digits, held in self._read(bar, patterns[bar % len(patterns)])
            for digit in digits
        ]

    def drum(self, hit: Signal, strokes: str, bars: range) -> Events:
        """Spreads strokes evenly over each bar: X, x and o from hard to soft, and a dot for none."""
        return [
            ((bar + i / len(strokes)) * self._bar_s, STROKES[stroke] * hit)
            for bar in bars
            for i, stroke in enumerate(strokes)
            if stroke != "."
        ]

    def mix(self, room_s: float, *parts: Part) -> Signal:
        seconds = len(self._chords) * self._bar_s
        dry, send = np.zeros((2, frames(seconds))), np.zeros(frames(seconds))
        for part in parts:
            stem = around(seconds, part.events)
            stem *= gain(part.level_db - loudness_db(stem, 0.4))
            dry += pan(stem, part.position)
            send += part.wet * stem
        # The seam falls just ahead of the first beat, whose attack then masks the encoder's error there.
        return np.roll(dry + hall(send, room_s), frames(0.01), axis=1)

    def _read(self, bar: int, notes: str) -> Iterator[tuple[float, str, float]]:
        at = 0.0
        for token in notes.split():
            name, _, count = token.partition(":")
            length = float(count or 1)
            if name != "-":
                yield bar * self._bar_s + at * self._eighth_s, name, length * self._eighth_s
            at += length
        if at != self._eighths:
            raise ValueError(f"bar {bar} holds {at} eighths, not {self._eighths}: {notes.strip()}")

    def _touch(self, start: float) -> float:
        """A note's strength. It accents the beat, and varies so that no two notes are quite alike."""
        on_beat = round(2 * start / self._eighth_s) % 4 == 0
        return (1 if on_beat else 0.85) * chance(start).uniform(0.88, 1)
