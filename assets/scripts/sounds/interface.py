"""Sounds for menus, the countdown and results. A rising pitch means yes and a falling one no."""

from .instruments import bell, chord, cymbal, horn, mallet, phrase, strings, tom
from .master import Sound
from .synth import Signal, after, mix, reverb


def _go() -> Signal:
    return reverb(mix(chord(horn, "G4 D5 G5", 0.3), 0.6 * phrase(bell, "G5", 0, 0.2), 0.4 * tom()), 0.6, 0.25)


def _win() -> Signal:
    fanfare = phrase(horn, "G4 C5 E5 G5 E5 G5 C6", 0.12, 0.9)
    finish = mix(
        1.6 * chord(horn, "C3 G3 E4 C5", 0.9), 0.6 * tom(), 0.2 * cymbal(), 0.3 * chord(bell, "E6 G6", 0.4)
    )
    return reverb(mix(0.8 * fanfare, 0.4 * tom(), after(0.72, finish)), 1.3, 0.35)


def _lose() -> Signal:
    harmony = mix(chord(strings, "F3 Ab3 C4", 0.7), after(0.9, chord(strings, "C3 G3 Eb4", 0.9)))
    return reverb(
        mix(0.7 * phrase(horn, "Ab4 F4 D4 C4", 0.3, 0.9), harmony, after(0.9, 0.4 * tom())), 1.3, 0.35
    )


SOUNDS = [
    Sound("move", lambda: phrase(mallet, "G5", 0, 0.015), -28),
    Sound("confirm", lambda: reverb(phrase(mallet, "G5 C6", 0.06, 0.1), 0.3, 0.2), -21),
    Sound("back", lambda: reverb(phrase(mallet, "G4 C4", 0.06, 0.08), 0.3, 0.2), -23),
    Sound("chat", lambda: reverb(phrase(bell, "D6 A5", 0.07, 0.04), 0.3, 0.2), -24),
    Sound("tick", lambda: mix(phrase(mallet, "G4", 0, 0.1), 0.4 * phrase(mallet, "G5", 0, 0.05)), -19),
    Sound("go", _go, -15),
    Sound("win", _win, -14),
    Sound("lose", _lose, -16),
]
