"""The launcher, grenades and barrels. Whatever is about to explode hisses or ticks first."""

from .foley import burst, latch, metal, rubble, thump, whoosh
from .instruments import mallet
from .master import Sound
from .synth import Signal, after, decay, drive, fade, glide, mix, noise, reverb, sine, tone

ROCKET_LOOP_S = 1


def _launcher() -> Signal:
    """A hollow cough from the tube, and the motor tearing away."""
    cough = drive(mix(thump(0.32, 260, 58), 0.9 * burst(0.2, 150, 1500), 0.5 * burst(0.04, 1500, 7000)), 2.4)
    tube = 0.3 * decay(tone(glide(0.25, 330, 220), (1, 0.1, 0.4)))
    motor = whoosh(0.6, 3200, 1500, 600) * (1 + 0.5 * noise(0.6, 40, 120))
    return reverb(mix(cough, tube, 0.8 * motor), 0.6, 0.22)


def _rocket_flight() -> Signal:
    flutter = 1 + 0.6 * noise(ROCKET_LOOP_S, 25, 90)
    roar = (noise(ROCKET_LOOP_S, 110, 900) + 0.55 * noise(ROCKET_LOOP_S, 1200, 5000)) * flutter
    return roar + 0.22 * noise(ROCKET_LOOP_S, 1500, 1620)


def _blast() -> Signal:
    """A harder and shorter explosion than the flight's bomb, so that a chain of barrels can be counted."""
    crack = mix(burst(0.06, 1500, 9000), 0.9 * burst(0.3, 500, 3500))
    fire = mix(burst(0.7, 150, 1100), 1.2 * burst(1.5, 40, 320))
    body = drive(mix(crack, fire, 1.2 * thump(0.6, 170, 40)), 3.2)
    debris = mix(0.16 * rubble(0.9, 26, 700, 3200), after(0.3, 0.05 * metal(0.3, 1320)))
    return reverb(mix(body, after(0.12, debris)), 0.9, 0.25)


def _blast_far() -> Signal:
    """The air has taken the treble, and the walls send the rest back twice."""
    boom = mix(
        decay(noise(1.3, 40, 300), 0.02), 0.5 * thump(0.6, 110, 48), 0.3 * decay(noise(0.4, 250, 750), 0.01)
    )
    echoes = (
        after(at, gain * decay(noise(1.4, 45, 240, seed), 0.08))
        for seed, at, gain in ((1, 0.27, 0.45), (2, 0.6, 0.22))
    )
    return mix(boom, *echoes)


def _grenade_pin() -> Signal:
    lever = mix(0.7 * latch(1700), 0.6 * metal(0.3, 3100))
    return mix(latch(2500), after(0.07, lever), after(0.08, 0.16 * decay(noise(0.35, 3500, 8000), 0.02)))


def _grenade_bounce() -> Signal:
    return mix(metal(0.17, 820), 0.55 * thump(0.07, 380, 190), 0.5 * burst(0.025, 900, 5000))


def _barrel_ignite() -> Signal:
    """A puncture, and a whistling jet that swells through the fuse's 0.3 s."""
    seconds = 0.42
    jet = noise(seconds, 2200, 8000) + 0.3 * tone(glide(seconds, 1100, 2900))
    swell = fade(jet * glide(seconds, 0.4, 0.75, 1, 1), 0.01, 0.12)
    return mix(0.7 * metal(0.2, 410), 0.5 * burst(0.03, 800, 5000), swell, 0.5 * whoosh(seconds, 200, 700))


def _barrel_bump() -> Signal:
    drum = mix(metal(0.5, 172), 0.5 * metal(0.3, 405), 0.2 * decay(sine(0.4, 118)))
    return mix(drum, 0.4 * thump(0.1, 200, 90), 0.3 * burst(0.04, 300, 2500))


SOUNDS = [
    Sound("launcher", _launcher, -12.5),
    Sound("rocket_flight", _rocket_flight, -21, loops=True),
    Sound("blast", _blast, -11),
    Sound("blast_far", _blast_far, -19),
    Sound("grenade_pin", _grenade_pin, -20),
    Sound("grenade_tick", lambda: mix(mallet(2637, 0.012), 0.3 * burst(0.012, 3000, 8000)), -22),
    Sound("grenade_throw", lambda: whoosh(0.24, 1700, 1100, 450), -23),
    Sound("grenade_bounce", _grenade_bounce, -19),
    Sound("barrel_ignite", _barrel_ignite, -16),
    Sound("barrel_bump", _barrel_bump, -21),
]
