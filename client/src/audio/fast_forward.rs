//! Thins the sounds of a replay that is played fast, which would otherwise pile up into a roar.

use std::collections::HashMap;
use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

/// In fast play, no sound follows another of its name sooner than this. It is about a rifle's own pace.
const MIN_GAP: Duration = Duration::from_millis(110);

/// Decides which sounds are played, and how loudly, at the speed of the game's clock.
#[derive(SystemParam)]
pub(super) struct FastForward<'w, 's> {
    game_time: Res<'w, Time<Virtual>>,
    real_time: Res<'w, Time<Real>>,
    recent: Local<'s, RecentSounds>,
}

impl FastForward<'_, '_> {
    /// The factor on the volume of a sound of that name, unless it is to be left out.
    pub(super) fn admit(&mut self, name: &'static str) -> Option<f32> {
        self.recent.admit(name, self.real_time.elapsed(), self.game_time.relative_speed())
    }
}

/// When each sound was last played fast. There is at most one entry for each file.
#[derive(Default)]
pub(super) struct RecentSounds(HashMap<&'static str, Duration>);

impl RecentSounds {
    fn admit(&mut self, name: &'static str, now: Duration, speed: f32) -> Option<f32> {
        if speed <= 1.0 {
            return Some(1.0);
        }
        if self.0.get(name).is_some_and(|&last| now < last + MIN_GAP) {
            return None;
        }
        self.0.insert(name, now);
        // Unrelated sounds add up by their power.
        Some(speed.sqrt().recip())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The gains of the shots that are heard, of a hundred that are fired in a real second.
    fn heard(speed: f32) -> Vec<f32> {
        let mut recent = RecentSounds::default();
        (0..100).filter_map(|shot| recent.admit("rifle", Duration::from_millis(10 * shot), speed)).collect()
    }

    #[test]
    fn fast_play_has_fewer_and_quieter_sounds_and_slow_play_has_them_all() {
        assert_eq!(heard(4.0), [0.5; 10]);
        assert_eq!(heard(1.0), [1.0; 100]);
        assert_eq!(heard(0.125), [1.0; 100]);
    }
}
