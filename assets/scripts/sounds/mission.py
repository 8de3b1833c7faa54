"""Objectives, upgrades, and what team-mates say. Like a flag's good news, these rise in D."""

from .foley import EH, OO, latch, thump, voice, whoosh
from .instruments import bell, chord, horn, mallet, phrase, snare
from .master import Sound
from .synth import Signal, after, mix, reverb

QUALITY = 2


def _start() -> Signal:
    return reverb(mix(phrase(mallet, "D5 D5 A5", 0.09, 0.14), after(0.18, 0.5 * bell(1174.7, 0.1))), 0.4, 0.2)


def _done() -> Signal:
    finish = mix(1.3 * chord(horn, "D4 A4 F#5", 0.4), 0.5 * chord(bell, "A5 D6", 0.15))
    fanfare = 0.7 * phrase(horn, "A4 D5 E5 F#5", 0.1, 0.4)
    return reverb(mix(fanfare, 0.3 * snare(), after(0.3, finish)), 0.6, 0.25)


def _pick() -> Signal:
    """A part snaps into place, and powers up."""
    chime = after(0.06, 0.6 * phrase(bell, "A5 D6 F#6", 0.05, 0.1))
    return mix(0.7 * latch(1100), 0.6 * thump(0.14, 220, 95), 0.3 * whoosh(0.3, 600, 3500), chime)


def _call_help() -> Signal:
    """A cry, with no radio on it, over a beacon's two falling notes."""
    return mix(voice(0.36, (190, 250, 185), EH, OO), 0.45 * phrase(mallet, "A5 F5 A5 F5", 0.12, 0.08))


def _answer() -> Signal:
    words = mix(voice(0.11, (150, 155), OO, OO), after(0.11, voice(0.17, (175, 200), EH, EH)))
    return mix(0.5 * phrase(mallet, "D5 A5", 0.06, 0.04), after(0.1, words))


SOUNDS = [
    Sound("objective_start", _start, -17, quality=QUALITY),
    Sound("objective_progress", lambda: phrase(bell, "A5 D6", 0.08, 0.1), -19, quality=QUALITY),
    Sound("objective_done", _done, -14, quality=QUALITY),
    Sound("upgrade_pick", _pick, -16, quality=QUALITY),
    Sound("call_help", _call_help, -16, quality=QUALITY),
    Sound("answer", _answer, -20, quality=QUALITY),
]
