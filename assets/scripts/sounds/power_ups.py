"""Armour, which rings like steel, and the overdrive, which buzzes like a live wire."""

from .foley import burst, latch, metal, thump, whoosh
from .instruments import bell, chord, phrase
from .master import Sound
from .synth import Signal, after, decay, drive, fade, glide, mix, noise, reverb, sine, tone


def _buzz(seconds: float, *pitches_hz: float) -> Signal:
    """Two sawtooth voices a fifth apart, with a crackle on them."""
    hz = glide(seconds, *pitches_hz)
    sawtooth = [1 / number for number in range(1, 13)]
    voices = tone(hz, sawtooth) + 0.6 * tone(1.503 * hz, sawtooth)
    return 0.5 * voices * (1 + 0.45 * noise(seconds, 30, 140))


def _pickup_armour() -> Signal:
    def clamp(hz: float) -> Signal:
        return mix(latch(hz), 0.6 * thump(0.12, hz / 3, hz / 7))

    ring = mix(0.5 * chord(bell, "D5 A5", 0.14), 0.35 * metal(0.5, 1175))
    return reverb(mix(clamp(700), after(0.09, clamp(930)), after(0.16, ring)), 0.4, 0.2)


def _armour_hit() -> Signal:
    ricochet = 0.2 * decay(tone(glide(0.2, 3600, 2100)), 0.01)
    return mix(metal(0.26, 1080), 0.6 * burst(0.03, 1500, 7000), 0.5 * thump(0.1, 280, 130), ricochet)


def _overdrive_appear() -> Signal:
    """A swell and a gong, which the whole map hears."""
    gong = mix(
        0.7 * thump(0.6, 150, 73), chord(bell, "D4 A4 D5 E5", 0.4), 0.45 * decay(_buzz(1.1, 146.8), 0.01)
    )
    swell = mix(0.3 * fade(_buzz(0.5, 73, 147), 0.42, 0.06), 0.3 * whoosh(0.6, 300, 3500))
    return reverb(mix(swell, after(0.45, gong)), 1.1, 0.35)


def _pickup_overdrive() -> Signal:
    surge = fade(_buzz(0.8, 73, 220, 294, 294, 294) * glide(0.8, 1, 1, 0.3), 0.01, 0.4)
    spark = drive(mix(thump(0.3, 220, 60), burst(0.12, 1500, 8000)), 2)
    return reverb(
        mix(0.6 * spark, 0.6 * surge, after(0.12, 0.4 * phrase(bell, "D5 A5 D6 A6", 0.06, 0.18))), 0.7, 0.3
    )


def _overdrive_end() -> Signal:
    stutter = 0.6 + 0.4 * sine(0.8, 11)
    return reverb(fade(_buzz(0.8, 294, 220, 120, 49) * stutter * glide(0.8, 1, 0.4), 0.01, 0.3), 0.4, 0.2)


SOUNDS = [
    Sound("pickup_armour", _pickup_armour, -18),
    Sound("armour_hit", _armour_hit, -18),
    Sound("overdrive_appear", _overdrive_appear, -15),
    Sound("pickup_overdrive", _pickup_overdrive, -14),
    Sound("overdrive_shot", lambda: mix(decay(_buzz(0.26, 587, 196, 147)), 0.5 * thump(0.16, 160, 55)), -17),
    Sound("overdrive_end", _overdrive_end, -18),
]
