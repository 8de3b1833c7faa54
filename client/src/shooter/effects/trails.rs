//! The particles that are emitted for as long as something lasts: a rocket's smoke, a barrel's flames, a slide's dust
//! and the overdrive's sparks.

use bevy::prelude::*;
use sortie_shooter::{Explosive, Stance};

use super::dust;
use crate::particles::{Emitter, ParticleBillboard, ParticleKind};
use crate::shooter::actors::Actor;
use crate::shooter::props::Prop;
use crate::shooter::{ShooterSystems, is_running};
use crate::theme::VIOLET;

const ROCKET_SMOKE: ParticleKind = ParticleKind {
    colour: Color::srgb(0.78, 0.78, 0.82),
    size_m: 0.46,
    size_variation: 0.3,
    speed_mps: 0.5,
    drift_mps: vec3(0.0, 0.4, 0.0),
    ..ParticleKind::billow(22, 0.42)
};
const BARREL_FLAME: ParticleKind = ParticleKind {
    colour: Color::srgb(0.3, 0.29, 0.33),
    size_m: 0.5,
    spread_m: 0.2,
    speed_mps: 2.6,
    drift_mps: vec3(0.0, 3.5, 0.0),
    ..ParticleKind::billow(90, 0.4)
};
const SLIDE_DUST: ParticleKind = ParticleKind {
    colour: dust(0.6),
    size_m: 0.85,
    speed_mps: 0.8,
    drift_mps: vec3(0.0, 0.5, 0.0),
    ..ParticleKind::billboard(ParticleBillboard::Puff, 0.5)
};
const SLIDE_SPARK: ParticleKind = ParticleKind {
    colour: super::FRIENDLY_FIRE,
    size_m: 0.03,
    speed_mps: 2.5,
    drift_mps: vec3(0.0, 1.5, 0.0),
    gravity_mps2: 12.0,
    ..ParticleKind::billboard(ParticleBillboard::Spark, 0.22)
};
const OVERDRIVE_SPARK: ParticleKind = ParticleKind {
    colour: VIOLET,
    size_m: 0.07,
    spread_m: 0.6,
    drift_mps: vec3(0.0, 3.0, 0.0),
    ..ParticleKind::billboard(ParticleBillboard::Spark, 0.4)
};

/// A rocket leaves a billow after each stretch of this length, but none in its first stretch, which is in front of
/// its owner's eyes.
const SMOKE_SPACING_M: f32 = 0.24;
const SMOKELESS_M: f32 = 2.0;
/// A slow frame makes up for at most this many emissions.
const MAX_EMISSIONS: usize = 32;
const EMISSION_INTERVAL_S: f32 = 0.035;

pub(super) fn plugin(app: &mut App) {
    // The round's clock stops when play ends, and leaves whatever was sliding or burning as it was.
    app.add_systems(
        Update,
        (emit_for_props, emit_for_actors).run_if(is_running).in_set(ShooterSystems::Draw),
    );
}

/// For each multiple of `spacing` that a quantity has passed in this frame, how far back in the frame that was, from
/// 0 to 1. Trails are then the same at any frame rate.
fn passings(total: f32, step: f32, spacing: f32) -> impl Iterator<Item = f32> {
    let behind = (0..MAX_EMISSIONS).map(move |index| total % spacing + index as f32 * spacing);
    behind.take_while(move |&behind| behind < step).map(move |behind| behind / step)
}

/// The ages of the particles that a steady source has emitted in this frame.
pub(in crate::shooter) fn emission_ages_s(time: &Time) -> impl Iterator<Item = f32> {
    passings(time.elapsed_secs_wrapped(), time.delta_secs(), EMISSION_INTERVAL_S)
        .map(|back| back * time.delta_secs())
}

fn emit_for_props(time: Res<Time>, props: Query<&Prop>, mut emitter: Emitter) {
    for prop in &props {
        if prop.explosive == Explosive::Rocket {
            let step_m = prop.position.distance(prop.previous);
            for back in passings(prop.travelled_m, step_m, SMOKE_SPACING_M) {
                if prop.travelled_m - back * step_m > SMOKELESS_M {
                    let place = prop.position.lerp(prop.previous, back) - prop.heading * 0.5;
                    emitter.emit(ROCKET_SMOKE, place, back * time.delta_secs());
                }
            }
        }
        if prop.is_burning {
            for age_s in emission_ages_s(&time) {
                emitter.emit(BARREL_FLAME, prop.position + Vec3::Y * 0.5, age_s);
            }
        }
    }
}

fn emit_for_actors(time: Res<Time>, actors: Query<&Actor>, mut emitter: Emitter) {
    for actor in actors.iter().filter(|actor| !actor.is_concealed) {
        for age_s in emission_ages_s(&time) {
            let ankles = actor.feet - actor.velocity * age_s + Vec3::Y * 0.12;
            if actor.stance().contains(Stance::SLIDING) && !actor.is_airborne {
                emitter.emit(SLIDE_DUST, ankles, age_s);
                emitter.emit(SLIDE_SPARK, ankles + actor.velocity.normalize_or_zero() * 0.5, age_s);
            }
            if actor.stance().contains(Stance::OVERDRIVE) {
                emitter.emit(OVERDRIVE_SPARK, ankles, age_s);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trail_is_evenly_spaced_at_any_frame_rate_and_a_still_source_leaves_none() {
        for step_m in [0.125, 0.75, 3.0] {
            let totals = (1..=(6.0 / step_m) as u8).map(|frame| f32::from(frame) * step_m);
            let places = |total_m| passings(total_m, step_m, 0.5).map(move |back| total_m - back * step_m);
            let mut halves: Vec<_> =
                totals.flat_map(places).map(|place| (place * 2.0).round() as u8).collect();
            halves.sort_unstable();
            assert_eq!(halves, Vec::from_iter(1..=12), "in steps of {step_m}");
        }
        assert_eq!(passings(1.0, 0.0, 0.5).count(), 0);
    }
}
