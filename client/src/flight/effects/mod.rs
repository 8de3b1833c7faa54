//! The flight's visual effects: sparkles, explosions, smoke and camera shake.

mod fireball;

use bevy::prelude::*;
use sortie_flight::{EffectKind, Flight};

use self::fireball::Fireball;
use super::frame::FlightFrame;
use super::lanes::lane;
use super::planes::{Aircraft, Wreck};
use super::{FlightSystems, InRound};
use crate::camera::Shake;
use crate::particles::{Emitter, ParticleKind, ParticleShape};
use crate::round::{GameEffect, Round};
use crate::settings::Settings;

const SPARKLE: ParticleKind = ParticleKind {
    colour: Color::linear_rgb(1.6, 0.62, 0.02),
    shape: ParticleShape::Shard,
    speed_mps: 7.0,
    drift_mps: vec3(0.0, 0.0, 1.5),
    lifetime_s: 0.9,
    ..ParticleKind::SOLID
};
const GLINT: ParticleKind =
    ParticleKind { colour: Color::linear_rgb(1.8, 1.6, 0.9), size_m: 0.22, ..SPARKLE };
const FIREWORK: ParticleKind = ParticleKind { size_m: 0.32, speed_mps: 12.0, lifetime_s: 1.3, ..SPARKLE };
const EMBER: ParticleKind =
    ParticleKind { colour: Color::linear_rgb(1.8, 0.2, 0.02), speed_mps: 13.0, ..SPARKLE };
const EXHAUST: ParticleKind =
    ParticleKind { speed_mps: 0.4, drift_mps: vec3(0.0, 0.0, 5.0), lifetime_s: 0.8, ..ParticleKind::SOLID };
const SMOKE: ParticleKind = ParticleKind {
    colour: Color::srgb(0.25, 0.26, 0.32),
    size_m: 0.7,
    speed_mps: 1.2,
    drift_mps: vec3(0.0, 0.0, 2.0),
    lifetime_s: 1.2,
    ..ParticleKind::SOLID
};
const PUFFS_PER_S: f64 = 26.0;
/// Where smoke leaves a plane, in the plane's own space.
const TAIL_M: Vec3 = Vec3::new(0.0, -0.05, 1.15);
/// About how far ahead of a plane's centre it touches things.
const NOSE_M: f32 = 1.6;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(fireball::plugin);
    app.add_systems(Update, (show_effects.in_set(InRound), emit_smoke).in_set(FlightSystems::Draw));
}

fn show_effects(
    mut effects: MessageReader<GameEffect<Flight>>,
    frame: Res<FlightFrame>,
    round: Res<Round<Flight>>,
    settings: Res<Settings>,
    mut emitter: Emitter,
    mut shakes: MessageWriter<Shake>,
    mut commands: Commands,
) {
    for GameEffect { effect, .. } in effects.read() {
        // The player's last bomb is shown when the camera has already moved to another pilot.
        let is_close = effect.player == round.seat || frame.follows(effect.player);
        let (x, scale) = if is_close { (0.0, 1.0) } else { lane(&frame, effect.player) };
        let position = Vec3::new(x, effect.height_m, -NOSE_M * scale);
        let mut shake = |strength, seconds| {
            let is_felt = effect.player == round.seat && !round.is_free_camera;
            shakes.write_batch(is_felt.then_some(Shake { strength, seconds }));
        };
        match effect.kind {
            EffectKind::Star if is_close => {
                emitter.burst(SPARKLE, position, 22);
                emitter.burst(GLINT, position, if settings.reduce_flashes { 0 } else { 12 });
            }
            EffectKind::Star => {
                emitter.burst(ParticleKind { speed_mps: 4.0, size_m: 0.2, ..SPARKLE }, position, 7);
            }
            EffectKind::Bonus if is_close => {
                emitter.burst(FIREWORK, position, 36);
                shake(0.15, 0.25);
            }
            EffectKind::Bomb => {
                commands.spawn(Fireball::new(position, scale * scale));
                emitter.burst(EMBER, position, if is_close { 24 } else { 6 });
                shake(1.0, 0.7);
            }
            EffectKind::Miss => shake(0.35, 0.35),
            EffectKind::Bonus | EffectKind::Out => {}
        }
    }
}

/// Emits each puff of smoke that fell due during this frame, where the plane was at that time.
fn emit_smoke(time: Res<Time>, planes: Query<(&Aircraft, &Transform, Has<Wreck>)>, mut emitter: Emitter) {
    let now = time.elapsed_secs_f64() * PUFFS_PER_S;
    let due = (now - time.delta_secs_f64() * PUFFS_PER_S) as u64 + 1..=now as u64;
    for (aircraft, transform, is_wreck) in planes.iter().filter(|(aircraft, ..)| aircraft.is_smoking) {
        for puff in due.clone() {
            let age_s = ((now - puff as f64) / PUFFS_PER_S) as f32;
            let tail = transform.transform_point(TAIL_M) - Vec3::Y * aircraft.climb_mps * age_s;
            emitter.emit(if is_wreck { SMOKE } else { EXHAUST }, tail, age_s);
        }
    }
}
