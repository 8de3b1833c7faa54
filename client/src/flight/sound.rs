//! The engine, the wind, the music, and a sound for each thing that happens.

use bevy::prelude::*;
use sortie_flight::{Flight, Happening};

use super::moment::Moment;
use super::{GAME, InRound, Step};
use crate::audio::{Looping, Sound};
use crate::round::Room;
use crate::round::{GameEffect, Round};

/// The engine's playback speed and volume.
const ENGINE_GLIDING: Vec2 = Vec2::new(0.9, 0.7);
const ENGINE_CLIMBING: Vec2 = Vec2::new(1.3, 1.0);
/// How fast the engine answers, per second.
const ENGINE_RATE: f32 = 6.0;
/// Each star on the way to a bonus rings a whole tone higher.
const WHOLE_TONE: f32 = 1.1225;
const MAX_TONES: u32 = 4;
const DISTANT_BOMB_VOLUME: f32 = 0.3;
const WARNING_EVERY_S: f32 = 0.9;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), start);
    app.add_systems(Update, (rev, announce, warn).in_set(InRound).in_set(Step::Draw));
}

#[derive(Component)]
struct Engine;

fn start(mut commands: Commands) {
    commands.spawn((Looping::music("sky_music"), DespawnOnExit(GAME)));
    commands.spawn((Looping::effect("sky_ambience"), DespawnOnExit(GAME)));
    commands.spawn((Looping::effect("engine"), Engine, DespawnOnExit(GAME)));
}

fn rev((moment, time): (Res<Moment>, Res<Time>), mut engine: Single<&mut Looping, With<Engine>>) {
    let target = match moment.followed {
        Some(flyer) if flyer.is_climbing => ENGINE_CLIMBING,
        Some(_) => ENGINE_GLIDING,
        None => ENGINE_GLIDING.with_y(0.0),
    };
    engine.speed.smooth_nudge(&target.x, ENGINE_RATE, time.delta_secs());
    engine.volume.smooth_nudge(&target.y, ENGINE_RATE, time.delta_secs());
}

fn announce(
    mut happened: MessageReader<GameEffect<Flight>>,
    (moment, round, room): (Res<Moment>, Res<Round<Flight>>, Res<Room>),
    mut sounds: MessageWriter<Sound>,
) {
    let stars_before = round.view.own.to.stars().saturating_sub(1);
    let tones = (stars_before % u32::from(round.replica.tuning().stars_per_bonus)).min(MAX_TONES);
    for GameEffect { effect, .. } in happened.read() {
        let is_mine = effect.player == room.me;
        let is_close = is_mine || moment.follows(effect.player);
        sounds.write(match effect.what {
            Happening::Star if is_mine => {
                Sound { speed: WHOLE_TONE.powi(tones as i32), ..Sound::new("star") }
            }
            Happening::Star if is_close => Sound::new("star"),
            Happening::Bonus if is_close => Sound::new("bonus"),
            Happening::Miss if is_close => Sound::new("miss"),
            Happening::Bomb if is_close => Sound::new("explosion"),
            Happening::Bomb => Sound { volume: DISTANT_BOMB_VOLUME, ..Sound::new("explosion") },
            Happening::Out if is_mine => Sound::new("game_over"),
            Happening::Star | Happening::Bonus | Happening::Miss | Happening::Out => continue,
        });
    }
}

fn warn((moment, time): (Res<Moment>, Res<Time>), mut quiet_s: Local<f32>, mut sounds: MessageWriter<Sound>) {
    *quiet_s += time.delta_secs();
    if *quiet_s >= WARNING_EVERY_S && moment.stray.is_some() {
        *quiet_s = 0.0;
        sounds.write(Sound::new("warning"));
    }
}
