//! Explosions. The fireball fills half of a blast's reach and is gone within a second, and a ring runs out to the
//! whole of it.

use bevy::prelude::*;
use sortie_shooter::{Effect, Explosive};

use crate::camera::Shake;
use crate::particles::{Emitter, ParticleBillboard, ParticleKind, ParticleShape};
use crate::round::to_bevy;
use crate::settings::Settings;
use crate::shooter::billboards::RING_SHARE;
use crate::shooter::due_effects::DueEffect;
use crate::shooter::explosion::Explosion;
use crate::shooter::{ShooterRound, ShooterSystems};
use crate::theme::INK;

const SOOT: Color = Color::srgb(0.3, 0.29, 0.33);
const GLARE: Color = Color::srgb(1.0, 0.78, 0.4);
const BARREL_PAINT: Color = Color::srgb_u8(0xE8, 0xD8, 0x20);

// The sizes and speeds of these kinds are for a blast with a radius of 1 m.
const CORE: ParticleKind = ParticleKind {
    colour: SOOT,
    size_m: 0.72,
    size_variation: 0.15,
    speed_mps: 1.0,
    drag_per_s: 9.0,
    ..ParticleKind::billow(95, 0.42)
};
const FLAME: ParticleKind = ParticleKind {
    colour: SOOT,
    size_m: 0.42,
    speed_mps: 4.2,
    drag_per_s: 10.0,
    drift_mps: vec3(0.0, 0.35, 0.0),
    ..ParticleKind::billow(70, 0.62)
};
/// Smoke rises above head height, and is all that is left after the flames.
const SMOKE: ParticleKind = ParticleKind {
    colour: Color::srgb(0.45, 0.44, 0.48),
    size_m: 0.26,
    speed_mps: 1.3,
    drag_per_s: 6.0,
    drift_mps: vec3(0.0, 0.85, 0.0),
    ..ParticleKind::billow(40, 1.0)
};
const SPARK: ParticleKind = ParticleKind {
    colour: GLARE,
    size_m: 0.016,
    speed_mps: 5.0,
    drag_per_s: 4.5,
    gravity_mps2: 8.0,
    ..ParticleKind::billboard(ParticleBillboard::Spark, 0.6)
};
const DEBRIS: ParticleKind = ParticleKind {
    shape: ParticleShape::Shard,
    size_m: 0.05,
    speed_mps: 2.2,
    drag_per_s: 1.5,
    drift_mps: vec3(0.0, 1.0, 0.0),
    gravity_mps2: 16.0,
    ..ParticleKind::SOLID
};
const FLASH: ParticleKind =
    ParticleKind { colour: GLARE, size_m: 1.4, ..ParticleKind::billboard(ParticleBillboard::Flash, 0.14) };
const GROUND_WAVE: ParticleKind = ParticleKind {
    colour: Color::srgba(1.0, 0.85, 0.6, 0.9),
    size_m: 2.0 / RING_SHARE,
    lifetime_variation: 0.0,
    ..ParticleKind::billboard(ParticleBillboard::Ripple, 0.45)
};
const AIR_WAVE: ParticleKind = ParticleKind {
    shape: ParticleShape::Billboard(ParticleBillboard::Shockwave),
    colour: Color::srgba(1.0, 0.92, 0.8, 0.25),
    lifetime_s: 0.2,
    ..GROUND_WAVE
};
const STAIN: ParticleKind =
    ParticleKind { size_m: 0.7, ..ParticleKind::billboard(ParticleBillboard::Stain, 9.0) };

/// A blast this near to the ground marks it.
const GROUND_BURST_M: f32 = 1.5;
/// A blast is felt up to this many times its radius away.
const SHAKE_RADII: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Explosion>();
    app.add_systems(Update, show_explosions.in_set(ShooterSystems::Draw));
}

fn scaled(kind: ParticleKind, radius_m: f32) -> ParticleKind {
    ParticleKind {
        size_m: kind.size_m * radius_m,
        speed_mps: kind.speed_mps * radius_m,
        drift_mps: kind.drift_mps * radius_m,
        ..kind
    }
}

fn shake_strength(distance_m: f32, radius_m: f32) -> f32 {
    (1.0 - distance_m / (SHAKE_RADII * radius_m)).max(0.0).powi(2)
}

fn show_explosions(
    round: Res<ShooterRound>,
    settings: Res<Settings>,
    mut effects: MessageReader<DueEffect>,
    mut explosions: MessageReader<Explosion>,
    mut shakes: MessageWriter<Shake>,
    mut emitter: Emitter,
) {
    let blasts = effects.read().filter_map(|due| {
        let Effect::Blast(blast) = due.effect else { return None };
        let radius_m = round.replica.blast_radius_m(blast.explosive);
        let debris = if blast.explosive == Explosive::Barrel { BARREL_PAINT } else { INK };
        Some((to_bevy(blast.at.get()), radius_m, debris))
    });
    let others = explosions.read().map(|explosion| (explosion.centre, explosion.radius_m, INK));
    for (centre, radius_m, debris) in blasts.chain(others) {
        let ground = round.ground_under(centre + Vec3::Y * 0.1, GROUND_BURST_M);
        // Half of a fireball that is centred on the ground would be under it.
        let heart = ground.map_or(centre, |ground| centre.max(ground + Vec3::Y * 0.16 * radius_m));
        let mut burst = |kind, origin, count| emitter.burst(scaled(kind, radius_m), origin, count);
        burst(CORE, heart, 2);
        burst(FLAME, heart, 16);
        burst(SMOKE, heart, 6);
        burst(SPARK, heart, 22);
        burst(ParticleKind { colour: debris, ..DEBRIS }, heart, 8);
        burst(AIR_WAVE, centre, 1);
        burst(FLASH, heart, u8::from(!settings.reduce_flashes));
        if let Some(ground) = ground {
            burst(GROUND_WAVE, ground, 1);
            burst(ParticleKind { colour: INK.with_alpha(0.75), ..STAIN }, ground, 1);
        }
        let distance_m = centre.distance(to_bevy(round.own().avatar.position.get()));
        shakes.write(Shake { strength: shake_strength(distance_m, radius_m), seconds: 0.4 });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_flame_reaches_beyond_its_blast_or_hides_the_fight_for_a_second() {
        for kind in [CORE, FLAME] {
            let longest_s = kind.lifetime_s * (1.0 + kind.lifetime_variation);
            let reach_m = kind.speed_mps / kind.drag_per_s + kind.drift_mps.y * longest_s + kind.size_m / 2.0;
            assert!(reach_m < 1.0 && longest_s < 1.0, "{kind:?}");
        }
    }

    #[test]
    fn a_blast_shakes_less_with_distance_and_not_at_all_from_afar() {
        assert_eq!(
            [0.0, 10.0, 20.0, 90.0].map(|distance_m| shake_strength(distance_m, 5.0)),
            [1.0, 0.25, 0.0, 0.0]
        );
    }
}
