//! The crypt's sound. The room is small and all in view, so no sound is positional.

use bevy::prelude::*;
use sortie_core::PlayerId;
use sortie_crypt::{Crypt, Death, Effect, Level, Skeleton, Tile};

use super::delayed_board::DelayedEffect;
use super::{CryptSystems, GAME};
use crate::audio::{Looping, Sound};
use crate::round::{Continuity, GameEffect, Room, Round};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), start_loops.run_if(not(any_with_component::<CryptLoop>)));
    app.add_systems(Update, stop_loops.run_if(not(in_state(GAME))));
    app.add_systems(Update, play_effects.in_set(CryptSystems::Scene));
}

/// The ambience or the music. They outlast a room that runs on into the next.
#[derive(Component)]
struct CryptLoop;

fn start_loops(mut commands: Commands) {
    commands.spawn((CryptLoop, Looping::effect("crypt_ambience")));
    commands.spawn((CryptLoop, Looping::music("crypt_music")));
}

fn stop_loops(continuity: Res<Continuity>, loops: Query<Entity, With<CryptLoop>>, mut commands: Commands) {
    if !continuity.skips_loading_screen {
        for entity in &loops {
            commands.entity(entity).despawn();
        }
    }
}

fn on_action_start(effect: Effect, me: PlayerId) -> Option<Sound> {
    Some(match effect {
        // Alternate cells get a slightly different pitch, like left and right feet.
        Effect::Stepped { to, .. } => {
            Sound { speed: if (to.x ^ to.y) & 1 == 0 { 0.95 } else { 1.05 }, ..Sound::new("knight_step") }
        }
        Effect::Turned { .. } => Sound::new("knight_turn"),
        Effect::Attacked { .. } => Sound::new("sword"),
        Effect::Blocked { .. } => Sound::new("bump"),
        Effect::Died { death: Death::Skeleton(_), .. } => Sound::new("strike"),
        Effect::Undone { .. } => Sound::new("undo"),
        Effect::Restarted { .. } => Sound { speed: 0.7, ..Sound::new("undo") },
        Effect::Hinted { .. } => Sound::new("hint"),
        Effect::Finished { player } if player != me => Sound { volume: 0.4, ..Sound::new("exit") },
        _ => return None,
    })
}

fn on_action_landed(effect: Effect, level: &Level) -> &'static [&'static str] {
    match effect {
        Effect::Attacked { target, .. } if level.tile(target) == Tile::Enemy(Skeleton::Iron) => {
            &["iron", "bones"]
        }
        Effect::Attacked { .. } => &["bones"],
        Effect::Exited { .. } => &["exit"],
        Effect::Died { death: Death::Fall, .. } => &["fall"],
        Effect::Died { .. } => &["death"],
        Effect::Cracked(_) => &["crack"],
        Effect::Collapsed(_) => &["collapse"],
        Effect::SpikesStruck { .. } => &["spikes"],
        Effect::DoorOpened => &["door"],
        _ => &[],
    }
}

fn play_effects(
    round: Res<Round<Crypt>>,
    room: Res<Room>,
    mut game_effects: MessageReader<GameEffect<Crypt>>,
    mut delayed_effects: MessageReader<DelayedEffect>,
    mut sounds: MessageWriter<Sound>,
) {
    let mut due: Vec<_> =
        game_effects.read().filter_map(|message| on_action_start(message.effect, room.me)).collect();
    due.extend(
        delayed_effects
            .read()
            .flat_map(|delayed| on_action_landed(delayed.0, round.replica.level()))
            .map(|name| Sound::new(name)),
    );
    // Copies of one sound that start together would only be louder.
    due.sort_by_key(|sound| sound.name);
    due.dedup_by_key(|sound| sound.name);
    sounds.write_batch(due);
}
