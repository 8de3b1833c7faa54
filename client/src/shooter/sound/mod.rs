//! The shooter's sounds and music.

mod actors;
mod combat;
mod explosives;
mod guards;
mod mission;
mod objectives;

use bevy::prelude::*;
use sortie_core::Rng;
use sortie_shooter::Bearing;

use super::{GAME, ShooterRound};
use crate::audio::{Looping, Sound};
use crate::camera::Viewpoint;
use crate::round::to_bevy;

/// A sound of which only the bearing is known comes from this far away.
const UNSEEN_M: f32 = 28.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), start_loops);
    app.add_plugins((actors::plugin, combat::plugin, explosives::plugin, objectives::plugin));
    app.add_plugins((guards::plugin, mission::plugin));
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

/// Keeps a sound from being played too often. It holds the time at which the next one may be.
#[derive(Default)]
struct Throttle(f32);

impl Throttle {
    /// Whether the sound may be played now. If it may, the next must wait for `gap_s`.
    fn allows(&mut self, now_s: f32, gap_s: f32) -> bool {
        let is_due = now_s >= self.0;
        if is_due {
            self.0 = now_s + gap_s;
        }
        is_due
    }
}

/// Marks the loop that is the round's music.
#[derive(Component)]
struct Music;

/// Where to play a sound from `place`, so that it carries that many times as far as others.
fn carried_to(viewpoint: &Viewpoint, place: Vec3, carry: f32) -> Vec3 {
    viewpoint.transform.translation.lerp(place, 1.0 / carry)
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
    commands.spawn((Music, Looping::music("yard_music"), DespawnOnExit(GAME)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_throttled_sound_plays_once_in_each_gap_however_often_it_is_asked_for() {
        let mut throttle = Throttle::default();
        let played = [0.0, 0.0, 0.4, 0.5, 0.9, 3.0].map(|now_s| throttle.allows(now_s, 0.5));
        assert_eq!(played, [true, false, false, true, false, true]);
    }
}
