"""Each game's background. Every drone and swell fits the loop a whole number of times."""

import numpy as np

from .foley import AH, burst, metal, rubble, voice, whoosh
from .instruments import bell
from .master import Sound
from .synth import Signal, around, chance, clock, decay, fade, glide, hall, mix, noise, pan, sine, tone

LOOP_S = 16


def _swell(cycles: int, phase: float) -> Signal:
    return 0.6 + 0.4 * np.sin(2 * np.pi * (cycles * clock(LOOP_S) / LOOP_S + phase))


def _wind(low_hz: float, high_hz: float, gusts: int) -> Signal:
    """Wind, in which each gust reaches the right ear a little after the left."""
    ears = [
        noise(LOOP_S, low_hz, high_hz, ear) * _swell(gusts, -0.12 * ear) * _swell(gusts + 3, 0.3) ** 0.5
        for ear in (0, 1)
    ]
    return np.stack(ears)


def _distant(events: list[tuple[float, Signal]], position: float, room_s: float) -> Signal:
    dry = around(LOOP_S, events)
    return 0.5 * pan(dry, position) + 0.8 * hall(dry, room_s)


def _yard() -> Signal:
    hum = mix(
        *(sine(LOOP_S, hz) * _swell(i + 1, i / 3) / (i + 2) for i, hz in enumerate((73.5, 147, 220, 294)))
    )
    fan = noise(LOOP_S, 180, 800) * (0.7 + 0.3 * sine(LOOP_S, 5.5))
    clanks = [(2.3, 0.8 * metal(1.2, 392)), (2.75, 0.4 * metal(1, 466)), (11.2, 0.7 * metal(1.4, 294))]
    steam = [(6.5, 0.15 * whoosh(2.2, 3500, 2400)), (13.8, 0.3 * metal(0.7, 880))]
    machines = (
        pan(0.2 * hum, -0.2) + pan(0.3 * fan, 0.4) + _distant(clanks, -0.6, 2.4) + _distant(steam, 0.6, 2)
    )
    return 0.6 * _wind(50, 400, 1) + 0.16 * _wind(500, 2500, 2) + machines


def _citadel() -> Signal:
    """Thin mountain wind, banners that flap in its gusts, a far bell and a crow."""

    def banner(flaps_hz: float, phase: float) -> Signal:
        flaps = (0.5 + 0.5 * np.sin(2 * np.pi * flaps_hz * clock(LOOP_S) + 3 * noise(LOOP_S, 0.4, 2))) ** 4
        return noise(LOOP_S, 150, 200 * flaps_hz) * flaps * _swell(2, phase) ** 3

    toll = 0.3 * mix(bell(293.7, 1.3), 0.5 * bell(349.2, 0.9), 0.5 * bell(146.8, 1.5))
    caws = [(at, 0.5 * voice(0.27, (470, 520, 400), AH, AH)) for at in (10.2, 10.65, 11.15)]
    air = 0.4 * _wind(110, 600, 2) + 0.22 * _wind(900, 4000, 2) + 0.09 * _wind(1080, 1180, 3)
    banners = pan(0.45 * banner(6.5, 0), -0.6) + pan(0.3 * banner(8.25, -0.15), 0.7)
    return air + banners + _distant([(2.0, toll), (4.6, toll)], 0.3, 3) + _distant(caws, -0.5, 2.2)


def _harbour() -> Signal:
    """Water against a quay at night, a ship's generator, a buoy's bell, a mooring rope and a foghorn."""

    def waves(*starts: float) -> Signal:
        laps = [(at, whoosh(2.4 + at / 16, 220, 700, 1500, 900)) for at in starts]
        gurgles = [
            (at + 1 + delay, 0.1 * decay(tone(glide(0.09, hz, 1.6 * hz)), 0.005))
            for at in starts
            for delay, hz in zip(chance(at).random(3), chance(at, 1).uniform(280, 620, 3), strict=True)
        ]
        return around(LOOP_S, laps + gurgles)

    def creak(seconds: float) -> Signal:
        return 0.02 * fade(tone(glide(seconds, 34, 58, 41), [0] * 8 + [1] * 14), 0.3, 0.3)

    generator = (sine(LOOP_S, 55) + 0.6 * sine(LOOP_S, 110) + 0.2 * sine(LOOP_S, 165)) * _swell(1, 0.2)
    foghorn = 0.13 * fade(tone(glide(2.4, 96, 98, 98, 95), (1, 0.8, 0.5, 0.3, 0.15, 0.08)), 0.35, 0.7)
    buoy = [(1.4, 0.3 * metal(1.8, 587)), (2.3, 0.16 * metal(1.5, 587)), (13.1, 0.24 * metal(1.8, 587))]
    water = pan(0.3 * waves(0.2, 4.4, 8.1, 12.3), -0.6) + pan(0.2 * waves(2.1, 6.5, 10.4, 14.2), 0.6)
    far = _distant([(7.0, foghorn)], -0.3, 3.2) + _distant(buoy, 0.7, 2.4)
    ropes = _distant([(4.0, creak(0.9)), (11.3, creak(0.7))], -0.7, 1)
    return (
        0.35 * _wind(60, 450, 1)
        + 0.05 * _wind(900, 3500, 4)
        + water
        + pan(0.035 * generator, 0.2)
        + far
        + ropes
    )


def _sky() -> Signal:
    def birds(*starts: float) -> list[tuple[float, Signal]]:
        return [(at, 0.13 * fade(tone(glide(0.11, 2500, 3500 + 30 * at, 2900)), 0.03, 0.06)) for at in starts]

    air = 0.7 * _wind(90, 600, 1) + 0.45 * _wind(500, 1700, 2) + 0.14 * _wind(1800, 6000, 3)
    whistle = 0.09 * _wind(740, 830, 4)
    return air + whistle + _distant(birds(3.1, 3.27, 3.44), -0.6, 1.2) + _distant(birds(10.6, 10.8), 0.7, 1.2)


def _crypt() -> Signal:
    def drips(*starts: float) -> list[tuple[float, Signal]]:
        pitches = chance(*starts).uniform(700, 1300, len(starts))
        return [
            (at, 0.5 * decay(tone(glide(0.1, hz, 2.2 * hz)))) for at, hz in zip(starts, pitches, strict=True)
        ]

    rng = chance(LOOP_S)
    sparks = [
        (rng.uniform(0, LOOP_S), 0.2 * rng.random() ** 3 * burst(0.02, 1200, 5000, i)) for i in range(110)
    ]
    torch = around(LOOP_S, sparks) + 0.1 * noise(LOOP_S, 120, 1800) * (1 + noise(LOOP_S, 2, 9))
    drone = mix(0.06 * sine(LOOP_S, 82.5) * _swell(1, 0), 0.035 * sine(LOOP_S, 123.5) * _swell(2, 0.4))
    far = _distant(drips(1.2, 6.9, 11.4), -0.7, 2.8) + _distant(drips(4.1, 14.0), 0.6, 2.8)
    grit = _distant([(8.6, 0.12 * rubble(0.7, 10, 400, 1600))], 0.3, 2.8)
    return 0.45 * _wind(45, 260, 1) + 0.08 * _wind(310, 350, 2) + pan(torch, 0.3) + pan(drone, 0) + far + grit


SOUNDS = [
    Sound("yard_ambience", _yard, -34, loops=True),
    Sound("citadel_ambience", _citadel, -35, loops=True),
    Sound("harbour_ambience", _harbour, -34, loops=True),
    Sound("sky_ambience", _sky, -33, loops=True),
    Sound("crypt_ambience", _crypt, -37, loops=True),
]
