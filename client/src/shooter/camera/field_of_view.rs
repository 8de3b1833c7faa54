//! The field of view: the player's own, widened by speed and narrowed by the zoom.

use bevy::prelude::*;
use sortie_shooter::Stance;

use crate::settings::Settings;

/// In an upright window the view grows until it is this wide, or the trooper would be cut off by its side.
const MIN_WIDTH_DEG: f32 = 50.0;
/// How much each fast way of moving widens the view.
const WIDENINGS_DEG: [(Stance, f32); 3] =
    [(Stance::SPRINTING, 4.0), (Stance::SLIDING, 7.0), (Stance::LAUNCHED, 9.0)];
/// The rate, per second, at which the view widens and narrows again.
const WIDENING_RATE: f32 = 7.0;

/// The state that eases the field of view.
#[derive(Resource, Default)]
pub(super) struct FieldOfView {
    widening_deg: f32,
}

impl FieldOfView {
    /// Eases toward the widening for that stance. A player who asks for less shake gets none.
    pub(super) fn advance(&mut self, stance: Stance, settings: &Settings, seconds: f32) {
        let fast =
            WIDENINGS_DEG.into_iter().find(|&(flag, _)| stance.contains(flag) && !settings.reduce_shake);
        self.widening_deg.smooth_nudge(&fast.map_or(0.0, |(_, degrees)| degrees), WIDENING_RATE, seconds);
    }

    /// The vertical angle for a window of that size.
    pub(super) fn degrees(&self, settings: &Settings, window: Vec2, magnification: f32) -> f32 {
        let half_height = (MIN_WIDTH_DEG / 2.0).to_radians().tan() * window.y / window.x.max(1.0);
        let at_rest_deg = settings
            .field_of_view_deg
            .max(2.0 * half_height.atan().to_degrees())
            .min(*Settings::FIELD_OF_VIEW_DEG.end());
        (at_rest_deg + self.widening_deg) / magnification
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn degrees_after(stance: Stance, settings: &Settings, seconds: f32) -> f32 {
        let mut view = FieldOfView::default();
        view.advance(stance, settings, seconds);
        view.degrees(settings, vec2(1280.0, 720.0), 1.0)
    }

    #[test]
    fn the_view_eases_wider_with_speed_unless_the_player_asks_for_less_shake() {
        let stances = [Stance::AIRBORNE, Stance::SPRINTING, Stance::SLIDING, Stance::LAUNCHED];
        assert_eq!(stances.map(|it| degrees_after(it, &default(), 5.0)), [60.0, 64.0, 67.0, 69.0]);
        assert!(degrees_after(Stance::LAUNCHED, &default(), 1.0 / 60.0) < 61.5);
        let steady = Settings { reduce_shake: true, ..default() };
        assert_eq!(stances.map(|it| degrees_after(it, &steady, 5.0)), [60.0; 4]);
    }
}
