"""Guards who work together, the swarm and the boss. A bark is a few vowels in the rhythm of its words, on a radio."""

from .foley import AH, EH, OO, UH, Vowel, burst, latch, metal, rubble, thump, voice, whoosh
from .instruments import bell, horn, mallet, phrase
from .master import Sound
from .shooter import guard_shot
from .synth import Signal, after, around, band, chance, decay, drive, fade, glide, mix, noise, sine, tone

EE = (300.0, 2250.0, 3000.0)
SKITTER_LOOP_S = 1
QUALITY = 2
"""These are narrow or noisy, so they lose little to the encoder's smaller settings."""

Syllable = tuple[float, tuple[float, ...], Vowel, Vowel]
"""Its length in seconds, the pitches that it passes through, and the vowels that it starts and ends on."""


def _radio(*syllables: Syllable) -> Signal:
    """A clipped voice between the click of the key and a burst of squelch."""
    layers, start = [0.5 * burst(0.02, 1200, 3000)], 0.03
    for seconds, pitches_hz, first, last in syllables:
        consonant = 0.2 * burst(0.035, 1800, 3400)
        layers.append(after(start, mix(consonant, after(0.012, voice(seconds, pitches_hz, first, last)))))
        start += seconds
    layers.append(after(start + 0.01, 0.25 * burst(0.07, 1200, 3200)))
    return fade(band(drive(mix(*layers), 4), 420, 2900), 0.002, 0.02)


def _sniper_charge() -> Signal:
    seconds = 0.9
    whine = tone(glide(seconds, 520, 1100, 2300), (1, 0.25)) * (1 + 0.35 * tone(glide(seconds, 9, 30)))
    return mix(0.5 * latch(1300), fade(whine * glide(seconds, 0.35, 1), 0.05, 0.08))


def _medic_heal() -> Signal:
    hum = fade(tone(glide(0.5, 311, 440), (1, 0.4)) * (1 + 0.5 * sine(0.5, 14)), 0.08, 0.25)
    return mix(0.4 * hum, 0.6 * phrase(mallet, "Eb5 A5 Eb6", 0.12, 0.1))


def _skitter() -> Signal:
    """Many small steel feet, over the buzz of their motors."""
    rng = chance(SKITTER_LOOP_S, 70)
    feet = (
        (rng.uniform(0, SKITTER_LOOP_S), rng.uniform(0.3, 1) * burst(0.018, hz, 1.6 * hz))
        for hz in rng.uniform(1400, 3800, 70)
    )
    buzz = noise(SKITTER_LOOP_S, 260, 520) * (1 + 0.8 * sine(SKITTER_LOOP_S, 31))
    return around(SKITTER_LOOP_S, feet) + 0.08 * buzz


def _swarm_bite() -> Signal:
    return mix(0.7 * latch(2300), after(0.04, mix(latch(1500), 0.8 * thump(0.1, 260, 110))))


def _swarm_death() -> Signal:
    squeal = decay(tone(glide(0.14, 2400, 500), (1, 0.3)))
    return mix(burst(0.06, 900, 5000), 0.5 * squeal, 0.5 * thump(0.08, 380, 160))


def _tell_slam() -> Signal:
    """Hydraulics wind up, low and rising."""
    motor = tone(glide(0.85, 70, 110, 230), [1 / n for n in range(1, 12)]) * (1 + 0.4 * sine(0.85, 22))
    return mix(fade(motor, 0.1, 0.08), 0.5 * latch(500), 0.5 * whoosh(0.85, 300, 1600))


def _tell_barrage() -> Signal:
    """Three shells leave their tubes, and whistle down."""
    tubes = mix(*(after(0.11 * shell, thump(0.16, 330, 110)) for shell in range(3)))
    return mix(tubes, after(0.25, 0.35 * fade(tone(glide(0.7, 2300, 1700, 900)), 0.2, 0.1)))


def _tell_charge() -> Signal:
    """Two blasts of a klaxon."""
    blast = drive(mix(horn(147, 0.22), horn(208, 0.22)), 2.5)
    return mix(blast, after(0.36, blast))


def _boss_slam() -> Signal:
    blow = drive(mix(1.4 * thump(0.6, 140, 36), burst(0.45, 60, 900), 0.5 * metal(0.5, 150)), 3)
    return mix(blow, after(0.1, 0.2 * rubble(0.45, 14, 500, 2200)))


def _boss_barrage() -> Signal:
    shells = (
        after(0.09 * seed, drive(mix(burst(0.45, 90, 1900, seed), thump(0.35, 180, 48)), 2.6))
        for seed in range(3)
    )
    return mix(*shells)


def _boss_charge() -> Signal:
    stamps = mix(*(after(0.1 * step, 0.7 * thump(0.18, 150, 52)) for step in range(3)))
    crash = drive(mix(metal(0.45, 210), thump(0.35, 160, 45), burst(0.25, 200, 2500)), 2.5)
    return mix(stamps, 0.8 * whoosh(0.4, 250, 1100), after(0.28, crash))


def _shield_clang() -> Signal:
    return mix(metal(0.26, 640), 0.3 * bell(1710, 0.01), 0.4 * burst(0.02, 1500, 6000))


BARKS: dict[str, tuple[Syllable, ...]] = {
    "contact": ((0.15, (170, 200), AH, UH), (0.19, (190, 150), EH, AH)),
    "cover": ((0.13, (180, 195), UH, UH), (0.17, (160, 125), UH, OO)),
    "flanking": ((0.22, (150, 215), AH, EH), (0.16, (190, 205), EE, EE)),
    "fire": ((0.09, (165, 170), UH, UH), (0.08, (160, 155), EE, EE), (0.24, (200, 160), AH, EE)),
    "grenade": ((0.1, (190, 200), UH, UH), (0.36, (250, 285, 240), EH, EE)),
    "retreat": ((0.19, (205, 180), AH, OO), (0.2, (165, 115), EH, AH)),
    "medic": ((0.16, (215, 235), EH, EH), (0.13, (200, 185), EE, EE)),
    "lost": ((0.2, (135, 120), AH, OO), (0.19, (115, 160), EH, UH)),
}


def _bark(name: str) -> Sound:
    return Sound(
        f"bark_{name}", lambda: _radio(*BARKS[name]), -16 if name == "grenade" else -19, quality=QUALITY
    )


SOUNDS = [
    *map(_bark, BARKS),
    Sound("guard_pistol", lambda: guard_shot(0.11, 120, 1750), -17, quality=QUALITY),
    Sound("guard_sniper", lambda: guard_shot(0.3, 68, 3300), -12, quality=QUALITY),
    Sound("guard_warden", lambda: guard_shot(0.22, 44, 520), -14, quality=QUALITY),
    Sound("sniper_charge", _sniper_charge, -19, quality=QUALITY),
    Sound("shield_clang", _shield_clang, -19, quality=QUALITY),
    Sound("medic_heal", _medic_heal, -20, quality=QUALITY),
    Sound("swarm_skitter", _skitter, -25, loops=True, quality=QUALITY),
    Sound("swarm_bite", _swarm_bite, -19, quality=QUALITY),
    Sound("swarm_death", _swarm_death, -20, quality=QUALITY),
    Sound("tell_slam", _tell_slam, -14, quality=QUALITY),
    Sound("tell_barrage", _tell_barrage, -14, quality=QUALITY),
    Sound("tell_charge", _tell_charge, -14, quality=QUALITY),
    Sound("boss_slam", _boss_slam, -11.5, quality=QUALITY),
    Sound("boss_barrage", _boss_barrage, -12, quality=QUALITY),
    Sound("boss_charge", _boss_charge, -12, quality=QUALITY),
]
