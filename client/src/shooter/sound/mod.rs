//! The shooter's sounds and music.

mod actors;
mod combat;
mod explosives;
mod objectives;

use bevy::prelude::*;
use sortie_core::Rng;
use sortie_shooter::Bearing;

use super::{GAME, ShooterRound};
use crate::audio::{Looping, Sound};
use crate::round::to_bevy;

/// A sound of which only the bearing is known comes from this far away.
const UNSEEN_M: f32 = 28.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), start_loops);
    app.add_plugins((actors::plugin, combat::plugin, explosives::plugin, objectives::plugin));
}

/// Varies a sound a little each time, so that a burst of fire or a run does not sound mechanical.
struct SoundVariation(Rng);

impl Default for SoundVariation {
    fn default() -> Self {
        Self(Rng::new(0))
    }
}

impl SoundVariation {
    /// Picks one of the sounds, at a slightly random speed.
    fn pick(&mut self, names: &[&'static str]) -> Sound {
        let name = names[self.0.below(names.len() as u32) as usize];
        Sound { speed: self.0.between(0.94, 1.06), ..Sound::new(name) }
    }
}

fn unseen_place(bearing: Bearing, round: &ShooterRound) -> Vec3 {
    to_bevy(round.own().avatar.position.get() + bearing.direction() * UNSEEN_M)
}

fn start_loops(round: Res<ShooterRound>, mut commands: Commands) {
    let map = &round.replica.setup.map;
    let ambience = match map.name.as_str() {
        "citadel" if map.is_builtin() => "citadel_ambience",
        "harbour" if map.is_builtin() => "harbour_ambience",
        _ => "yard_ambience",
    };
    commands.spawn((Looping::effect(ambience), DespawnOnExit(GAME)));
    commands.spawn((Looping::music("yard_music"), DespawnOnExit(GAME)));
}
