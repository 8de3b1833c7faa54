"""Flags, pings and streaks. Good news rises in D major on horns and bells; bad news falls on reeds."""

from .foley import burst, metal, thump, whoosh
from .instruments import bell, chord, horn, mallet, phrase, reed, snare, tom
from .master import Sound
from .synth import Signal, after, mix, reverb, sine


def _flutter() -> Signal:
    return whoosh(0.3, 500, 1800) * (1 + 0.8 * sine(0.3, 17))


def _taken_good() -> Signal:
    call = mix(phrase(horn, "A4 D5 A5", 0.1, 0.3), 0.5 * phrase(horn, "D4 F#4 D5", 0.1, 0.3))
    return reverb(mix(0.6 * call, 0.7 * _flutter(), 0.3 * snare()), 0.6, 0.25)


def _taken_bad() -> Signal:
    """An alarm of two notes a tritone apart."""
    alarm = mix(phrase(reed, "Ab5 D5 Ab5 D5", 0.15, 0.22), 0.7 * phrase(reed, "Ab4 D4 Ab4 D4", 0.15, 0.22))
    return reverb(mix(0.6 * alarm, 0.5 * _flutter(), 0.4 * tom()), 0.6, 0.25)


def _dropped() -> Signal:
    """The pole clatters down, under two level notes that take no side."""
    clatter = mix(*(after(at, gain * metal(0.2, 690)) for at, gain in ((0, 1), (0.11, 0.6), (0.18, 0.35))))
    return reverb(
        mix(0.7 * clatter, 0.5 * thump(0.14, 200, 90), phrase(mallet, "A4 A4", 0.16, 0.16)), 0.5, 0.25
    )


def _returned_good() -> Signal:
    home = after(0.18, 0.4 * chord(horn, "D4 A4 F#5", 0.25))
    return reverb(mix(phrase(bell, "F#5 A5 D6", 0.09, 0.2), home), 0.6, 0.3)


def _returned_bad() -> Signal:
    return reverb(mix(phrase(reed, "F4 D4", 0.16, 0.3), 0.6 * phrase(reed, "Bb3 A3", 0.16, 0.3)), 0.6, 0.25)


def _captured_good() -> Signal:
    fanfare = phrase(horn, "D4 F#4 A4 D5 A4 D5 F#5", 0.09, 0.6)
    finish = mix(1.5 * chord(horn, "D3 A3 D4 A4", 0.6), 0.6 * tom(), 0.5 * chord(bell, "A5 D6 F#6", 0.3))
    shimmer = 0.15 * burst(1.0, 3500, 9000)
    return reverb(mix(0.8 * fanfare, 0.4 * snare(), after(0.54, mix(finish, shimmer))), 0.9, 0.3)


def _captured_bad() -> Signal:
    finish = mix(1.4 * chord(reed, "D3 Ab3 F4", 0.7), 0.8 * tom())
    return reverb(
        mix(0.7 * phrase(reed, "D5 Bb4 Ab4 D4", 0.17, 0.7), 0.5 * tom(), after(0.51, finish)), 0.9, 0.3
    )


def _ping_place() -> Signal:
    note = bell(1174.7, 0.06)
    return reverb(mix(note, after(0.13, 0.25 * note)), 0.4, 0.25)


def _ping_enemy() -> Signal:
    notes = "A5 Eb6 Eb6"
    return reverb(mix(phrase(reed, notes, 0.075, 0.06), 0.8 * phrase(mallet, notes, 0.075, 0.06)), 0.3, 0.2)


def _streak() -> Signal:
    roll = mix(*(after(0.06 * beat, (0.25 + 0.1 * beat) * snare()) for beat in range(3)))
    stab = mix(
        chord(horn, "D4 A4 D5", 0.25), 0.5 * thump(0.3, 190, 73), 0.5 * phrase(bell, "D6 F#6 A6", 0.06, 0.16)
    )
    return reverb(mix(roll, after(0.18, stab)), 0.6, 0.25)


SOUNDS = [
    Sound("flag_taken_good", _taken_good, -15),
    Sound("flag_taken_bad", _taken_bad, -15),
    Sound("flag_dropped", _dropped, -17),
    Sound("flag_returned_good", _returned_good, -16),
    Sound("flag_returned_bad", _returned_bad, -18),
    Sound("flag_captured_good", _captured_good, -14),
    Sound("flag_captured_bad", _captured_bad, -15),
    Sound("ping_place", _ping_place, -20),
    Sound("ping_enemy", _ping_enemy, -18),
    Sound("streak", _streak, -16),
]
