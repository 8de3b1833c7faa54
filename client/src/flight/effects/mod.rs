//! What is seen when something happens: sparkles, explosions, smoke and shake.

mod fireball;

use bevy::prelude::*;
use sortie_flight::{Flight, Happening};

use self::fireball::Fireball;
use super::moment::Moment;
use super::planes::{Aircraft, Wreck};
use super::squadron::lane;
use super::{InRound, Step};
use crate::camera::Shake;
use crate::particles::{Emitter, Spray};
use crate::round::GameEffect;
use crate::round::Room;
use crate::settings::Settings;

const SPARKLE: Spray = Spray {
    colour: Color::linear_rgb(1.6, 0.62, 0.02),
    is_shard: true,
    speed_mps: 7.0,
    drift_mps: vec3(0.0, 0.0, 1.5),
    seconds: 0.9,
    ..Spray::STILL
};
const GLINT: Spray = Spray { colour: Color::linear_rgb(1.8, 1.6, 0.9), size_m: 0.22, ..SPARKLE };
const FIREWORK: Spray = Spray { size_m: 0.32, speed_mps: 12.0, seconds: 1.3, ..SPARKLE };
const EMBER: Spray = Spray { colour: Color::linear_rgb(1.8, 0.2, 0.02), speed_mps: 13.0, ..SPARKLE };
const EXHAUST: Spray = Spray { speed_mps: 0.4, drift_mps: vec3(0.0, 0.0, 5.0), seconds: 0.8, ..Spray::STILL };
const SMOKE: Spray = Spray {
    colour: Color::srgb(0.25, 0.26, 0.32),
    size_m: 0.7,
    speed_mps: 1.2,
    drift_mps: vec3(0.0, 0.0, 2.0),
    seconds: 1.2,
    ..Spray::STILL
};
const PUFFS_PER_S: f64 = 26.0;
/// In the plane's own space.
const TAIL_M: Vec3 = Vec3::new(0.0, -0.05, 1.15);
/// About how far ahead of a plane's centre it touches things.
const NOSE_M: f32 = 1.6;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(fireball::plugin);
    app.add_systems(Update, (show.in_set(InRound), smoke).in_set(Step::Draw));
}

fn show(
    mut happened: MessageReader<GameEffect<Flight>>,
    (moment, room, settings): (Res<Moment>, Res<Room>, Res<Settings>),
    mut emitter: Emitter,
    mut shakes: MessageWriter<Shake>,
    mut commands: Commands,
) {
    for GameEffect { effect, .. } in happened.read() {
        // The player's last bomb comes when the camera has already turned to another.
        let is_close = effect.player == room.me || moment.follows(effect.player);
        let (x, scale) = if is_close { (0.0, 1.0) } else { lane(&moment, effect.player) };
        let place = Vec3::new(x, effect.height_m, -NOSE_M * scale);
        let mut shake = |strength, seconds| {
            shakes.write_batch((effect.player == room.me).then_some(Shake { strength, seconds }));
        };
        match effect.what {
            Happening::Star if is_close => {
                emitter.burst(SPARKLE, place, 22);
                emitter.burst(GLINT, place, if settings.reduce_flashes { 0 } else { 12 });
            }
            Happening::Star => emitter.burst(Spray { speed_mps: 4.0, size_m: 0.2, ..SPARKLE }, place, 7),
            Happening::Bonus if is_close => {
                emitter.burst(FIREWORK, place, 36);
                shake(0.15, 0.25);
            }
            Happening::Bomb => {
                commands.spawn(Fireball::new(place, scale * scale));
                emitter.burst(EMBER, place, if is_close { 24 } else { 6 });
                shake(1.0, 0.7);
            }
            Happening::Miss => shake(0.35, 0.35),
            Happening::Bonus | Happening::Out => {}
        }
    }
}

/// Lays the puffs that fell due during this frame where the plane was at the time.
fn smoke(time: Res<Time>, planes: Query<(&Aircraft, &Transform, Has<Wreck>)>, mut emitter: Emitter) {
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
