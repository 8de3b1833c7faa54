//! The flight's sound: the engine, the wind, the music, and a sound for each effect.

use bevy::prelude::*;
use sortie_flight::{EffectKind, Flight};

use super::frame::FlightFrame;
use super::{FlightSystems, GAME, InRound};
use crate::audio::{Looping, Sound};
use crate::easing_clock::EasingClock;
use crate::round::{GameEffect, Round};

/// The engine's playback speed and volume.
const ENGINE_GLIDING: Vec2 = Vec2::new(0.9, 0.7);
const ENGINE_IDLING: Vec2 = Vec2::new(0.55, 0.4);
const ENGINE_CLIMBING: Vec2 = Vec2::new(1.3, 1.0);
/// How fast the engine's pitch and volume follow the button, per second.
const ENGINE_RATE: f32 = 6.0;
/// Each star on the way to a bonus rings a whole tone higher.
const WHOLE_TONE: f32 = 1.1225;
const MAX_TONES: u32 = 4;
const DISTANT_BOMB_VOLUME: f32 = 0.3;
const WARNING_EVERY_S: f32 = 0.9;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), start_loops);
    app.add_systems(
        Update,
        (update_engine, play_effects, play_warning).in_set(InRound).in_set(FlightSystems::Draw),
    );
}

#[derive(Component)]
struct EngineSound;

fn start_loops(mut commands: Commands) {
    commands.spawn((Looping::music("sky_music"), DespawnOnExit(GAME)));
    commands.spawn((Looping::effect("sky_ambience"), DespawnOnExit(GAME)));
    commands.spawn((Looping::effect("engine"), EngineSound, DespawnOnExit(GAME)));
}

fn update_engine(
    frame: Res<FlightFrame>,
    clock: Res<EasingClock>,
    mut engine: Single<&mut Looping, With<EngineSound>>,
) {
    let target = match frame.followed {
        Some(_) if frame.landing.as_ref().is_some_and(|it| it.grounded() == 1.0) => ENGINE_IDLING,
        Some(plane) if plane.is_climbing => ENGINE_CLIMBING,
        Some(_) => ENGINE_GLIDING,
        None => ENGINE_GLIDING.with_y(0.0),
    };
    engine.speed.smooth_nudge(&target.x, ENGINE_RATE, clock.delta_s);
    engine.volume.smooth_nudge(&target.y, ENGINE_RATE, clock.delta_s);
}

fn play_effects(
    mut effects: MessageReader<GameEffect<Flight>>,
    frame: Res<FlightFrame>,
    round: Res<Round<Flight>>,
    mut sounds: MessageWriter<Sound>,
) {
    let stars_before = round.view.own.to.stars().saturating_sub(1);
    let tones = (stars_before % u32::from(round.replica.tuning().stars_per_bonus)).min(MAX_TONES);
    for GameEffect { effect, .. } in effects.read() {
        let is_mine = effect.player == round.seat;
        let is_close = is_mine || frame.follows(effect.player);
        sounds.write(match effect.kind {
            EffectKind::Star if is_mine => {
                Sound { speed: WHOLE_TONE.powi(tones as i32), ..Sound::new("star") }
            }
            EffectKind::Star if is_close => Sound::new("star"),
            EffectKind::Bonus if is_close => Sound::new("bonus"),
            EffectKind::Miss if is_close => Sound::new("miss"),
            EffectKind::Bomb if is_close => Sound::new("explosion"),
            EffectKind::Bomb => Sound { volume: DISTANT_BOMB_VOLUME, ..Sound::new("explosion") },
            EffectKind::Out if is_mine => Sound::new("game_over"),
            EffectKind::Star | EffectKind::Bonus | EffectKind::Miss | EffectKind::Out => continue,
        });
    }
}

fn play_warning(
    frame: Res<FlightFrame>,
    time: Res<Time>,
    mut quiet_s: Local<f32>,
    mut sounds: MessageWriter<Sound>,
) {
    *quiet_s += time.delta_secs();
    if *quiet_s >= WARNING_EVERY_S && frame.off_course.is_some() {
        *quiet_s = 0.0;
        sounds.write(Sound::new("warning"));
    }
}
