"""The shooter's footwork beyond a run and a jump, and its melee strike."""

from .foley import UH, burst, latch, metal, rubble, thump, voice, whoosh
from .master import Sound
from .synth import Signal, after, decay, drive, fade, glide, mix, noise, reverb, sine, tone


def _cloth(seconds: float, *centres_hz: float) -> Signal:
    return whoosh(seconds, *centres_hz) * (1 + 0.7 * noise(seconds, 25, 90))


def _slide() -> Signal:
    """A drop onto the hip, and a scrape that dulls as the body slows."""
    seconds = 0.85
    hiss = noise(seconds, 1500, 5500) * glide(seconds, 0.8, 0.35, 0.06)
    grind = noise(seconds, 200, 1300) * glide(seconds, 1, 0.8, 0.3)
    scrape = fade((hiss + grind) * (1 + 0.5 * noise(seconds, 20, 70)), 0.03, 0.4)
    return mix(0.7 * thump(0.14, 170, 70), scrape, 0.25 * rubble(0.6, 14, 1500, 4000))


def _mantle() -> Signal:
    slap = mix(burst(0.06, 400, 3000), 0.6 * thump(0.08, 260, 130))
    boot = mix(0.6 * thump(0.09, 190, 95), 0.6 * burst(0.09, 200, 1500), 0.12 * latch(1900))
    effort = 0.45 * voice(0.17, (128, 150, 135), UH, UH)
    return mix(slap, 0.6 * _cloth(0.28, 700, 1800), after(0.04, effort), after(0.23, boot))


def _jump_pad() -> Signal:
    """A piston's punch, and a springy tone that rises with the body."""
    pitch_hz = glide(0.6, 130, 420, 640, 760) * (1 + 0.05 * sine(0.6, 19))
    spring = fade(tone(pitch_hz, (1, 0.45, 0.25, 0.1)) * glide(0.6, 1, 0.5, 0.12), 0.008, 0.25)
    punch = drive(mix(thump(0.22, 210, 60), 0.6 * burst(0.12, 300, 3500)), 1.6)
    return reverb(mix(0.8 * punch, 0.5 * spring, 0.7 * whoosh(0.55, 500, 4200)), 0.45, 0.2)


def _melee_swing() -> Signal:
    """The gun rattles as the wind-up begins, and the rush of air peaks as the blow lands, at 0.13 s."""
    return mix(
        0.35 * latch(1150), 0.35 * voice(0.14, (150, 175), UH, UH), after(0.03, whoosh(0.25, 450, 1900, 600))
    )


def _melee_hit() -> Signal:
    blow = drive(mix(thump(0.24, 230, 62), burst(0.11, 250, 2600), 0.6 * burst(0.025, 2000, 7000)), 2.6)
    plating = mix(0.45 * metal(0.22, 540), 0.15 * decay(sine(0.15, 810)))
    return reverb(mix(blow, plating), 0.3, 0.15)


SOUNDS = [
    Sound("slide", _slide, -21),
    Sound("mantle", _mantle, -23),
    Sound("jump_pad", _jump_pad, -15),
    Sound("crouch", lambda: mix(_cloth(0.18, 1700, 600), after(0.1, 0.3 * thump(0.07, 190, 110))), -29),
    Sound("shoulder_swap", lambda: mix(_cloth(0.16, 700, 2000), after(0.11, 0.3 * latch(1250))), -28),
    Sound("melee_swing", _melee_swing, -19),
    Sound("melee_hit", _melee_hit, -13),
]
