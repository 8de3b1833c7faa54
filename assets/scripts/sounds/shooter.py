"""The shooter's effects. Guards' guns have a falling whine, so that the ear tells them from friends' guns."""

from .foley import AH, EH, OO, UH, burst, latch, metal, rubble, thump, voice, whoosh
from .instruments import bell, chord, horn, mallet, phrase, strings, tom
from .master import Sound
from .synth import Signal, after, decay, drive, fade, glide, mix, reverb, tone


def _shot(seconds: float, body_hz: float, crack_hz: float) -> Signal:
    """A gunshot in four layers: the crack, the blast, the punch, and the echo from the walls."""
    crack = burst(0.04, crack_hz, 9000)
    blast = burst(seconds, 2 * body_hz, 1.5 * crack_hz)
    punch = thump(0.8 * seconds, 3.5 * body_hz, body_hz)
    dry = drive(mix(0.9 * crack, 1.2 * blast, 0.6 * punch), 2.2)
    return reverb(mix(dry, after(0.085, 0.08 * burst(2 * seconds, 150, 1400))), 0.3 + 2 * seconds, 0.25)


def guard_shot(seconds: float, body_hz: float, whine_hz: float) -> Signal:
    whine = decay(tone(glide(1.2 * seconds, whine_hz, whine_hz / 3, whine_hz / 5), (1, 0.3, 0.4, 0.1)))
    return mix(_shot(seconds, body_hz, whine_hz), 0.45 * whine)


def _slide(low_hz: float, high_hz: float, gap: float) -> Signal:
    """A gun's action being drawn back and released."""
    return mix(0.6 * latch(low_hz), 0.3 * whoosh(gap, 1500, 3200), after(gap, latch(high_hz)))


def _shotgun() -> Signal:
    return mix(_shot(0.42, 55, 1500), 0.35 * burst(0.7, 60, 400), after(0.38, 0.22 * _slide(800, 1100, 0.13)))


def _marksman() -> Signal:
    shot = _shot(0.3, 70, 3400)
    echo = after(0.21, 0.14 * burst(1.1, 200, 1800))
    return mix(shot, 0.14 * metal(0.5, 1250), echo, after(0.5, 0.13 * _slide(1300, 1700, 0.16)))


def _reload() -> Signal:
    magazine_out = mix(0.6 * latch(1500), after(0.04, 0.3 * whoosh(0.2, 2400, 900)))
    magazine_in = mix(0.25 * whoosh(0.12, 900, 2000), after(0.1, mix(latch(850), 0.5 * thump(0.1, 240, 130))))
    return reverb(
        mix(magazine_out, after(0.42, magazine_in), after(0.85, _slide(1200, 1600, 0.14))), 0.25, 0.15
    )


def _step(heel_hz: float, toe_s: float) -> Signal:
    heel = mix(0.5 * thump(0.08, 2 * heel_hz, heel_hz), burst(0.08, 2 * heel_hz, 1400))
    return mix(
        heel, after(toe_s, 0.35 * burst(0.09, 6 * heel_hz, 4000)), after(0.03, 0.05 * latch(22 * heel_hz))
    )


def _jump() -> Signal:
    return mix(0.7 * _step(115, 0.02), 0.7 * whoosh(0.24, 400, 1400), 0.3 * voice(0.13, (135, 160), UH, UH))


def _land() -> Signal:
    return mix(thump(0.2, 150, 58), _step(80, 0.05), after(0.04, 0.2 * rubble(0.13, 6, 1200, 3000)))


def _impact() -> Signal:
    chip = mix(burst(0.07, 700, 6000), 0.5 * thump(0.06, 420, 190), 0.3 * metal(0.16, 1900))
    return mix(chip, after(0.02, 0.2 * rubble(0.16, 6, 1500, 4000)))


def _hit() -> Signal:
    return mix(mallet(1480, 0.02), 0.4 * burst(0.02, 2000, 6000))


def _kill() -> Signal:
    return mix(0.9 * thump(0.22, 240, 85), 0.5 * _hit(), after(0.03, 0.5 * phrase(bell, "A5 D6", 0.07, 0.12)))


def _hurt() -> Signal:
    blow = drive(mix(thump(0.25, 170, 55), burst(0.14, 150, 1600)), 2)
    return mix(blow, after(0.03, 0.9 * voice(0.22, (165, 150, 112), UH, OO)))


def _alert() -> Signal:
    call = drive(voice(0.22, (150, 205, 170), EH, EH), 2)
    return reverb(mix(0.7 * phrase(horn, "A4 Eb5", 0.07, 0.16), after(0.05, 0.45 * call)), 0.5, 0.25)


def _pickup_health() -> Signal:
    return reverb(mix(phrase(bell, "F5 A5 C6", 0.07, 0.14), 0.4 * whoosh(0.35, 700, 3500)), 0.5, 0.3)


def _pickup_ammo() -> Signal:
    return mix(latch(1300), after(0.06, latch(1700)), after(0.11, 0.4 * bell(880, 0.05)))


def _pickup_weapon() -> Signal:
    chime = after(0.15, 0.4 * phrase(bell, "D5 A5 D6", 0.06, 0.14))
    return reverb(mix(_slide(750, 1150, 0.12), 0.5 * thump(0.16, 200, 90), chime), 0.4, 0.2)


def _revive() -> Signal:
    climb = 0.5 * phrase(bell, "D5 F#5 A5 D6", 0.1, 0.3)
    return reverb(
        mix(climb, 0.6 * chord(strings, "D4 A4 F#5", 0.45), 0.3 * whoosh(0.6, 300, 3000)), 0.9, 0.35
    )


def _wave() -> Signal:
    call = mix(*(phrase(horn, notes, 0.26, 0.8) for notes in ("D3 D3 F3", "A3 A3 C4", "D4 D4 F4")))
    return reverb(mix(0.4 * call, 0.7 * tom(), after(0.52, tom())), 1.4, 0.45)


def _spawn() -> Signal:
    charge = fade(tone(glide(0.36, 147, 587), (1, 0.4, 0.2)), 0.25, 0.08)
    arrival = mix(0.6 * thump(0.22, 200, 75), 0.6 * chord(bell, "D5 A5", 0.15))
    return reverb(mix(0.25 * charge, 0.6 * whoosh(0.42, 300, 4000), after(0.3, arrival)), 0.6, 0.3)


SOUNDS = [
    Sound("rifle", lambda: mix(_shot(0.17, 90, 2300), after(0.045, 0.12 * latch(1900))), -15),
    Sound("shotgun", _shotgun, -11.5),
    Sound("marksman", _marksman, -12),
    Sound("guard_rifleman", lambda: guard_shot(0.2, 95, 1500), -15),
    Sound("guard_rusher", lambda: guard_shot(0.12, 135, 2200), -17),
    Sound("guard_heavy", lambda: guard_shot(0.32, 52, 750), -14),
    Sound("reload", _reload, -23),
    Sound("switch", lambda: mix(0.5 * whoosh(0.16, 600, 1800), after(0.07, _slide(1000, 1400, 0.07))), -24),
    Sound("empty", lambda: mix(latch(2100), after(0.035, 0.35 * latch(1400))), -25),
    Sound("step_1", lambda: _step(92, 0.04), -28),
    Sound("step_2", lambda: _step(104, 0.05), -28),
    Sound("step_3", lambda: _step(84, 0.033), -28),
    Sound("jump", _jump, -26),
    Sound("land", _land, -22),
    Sound("impact", _impact, -24),
    Sound("hit", _hit, -20),
    Sound("hit_head", lambda: mix(0.6 * _hit(), bell(2217, 0.03), 0.4 * metal(0.25, 2960)), -17),
    Sound("kill", _kill, -15),
    Sound("hurt", _hurt, -15),
    Sound("groan_1", lambda: reverb(voice(0.5, (135, 148, 112, 82), AH, UH), 0.35, 0.15), -19),
    Sound("groan_2", lambda: reverb(voice(0.62, (118, 108, 96, 68), UH, OO), 0.35, 0.15), -19),
    Sound("alert", _alert, -17),
    Sound("pickup_health", _pickup_health, -18),
    Sound("pickup_ammo", _pickup_ammo, -20),
    Sound("pickup_weapon", _pickup_weapon, -18),
    Sound("revive", _revive, -17),
    Sound("wave", _wave, -15),
    Sound("spawn", _spawn, -19),
]
