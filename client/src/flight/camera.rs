//! The follow camera. It drifts toward the height of the coming star, and not with each climb and fall,
//! but never so far that the plane leaves the picture.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use sortie_core::PlayerId;

use super::moment::{Flyer, Moment};
use super::{GAME, InRound, Step};
use crate::camera::Viewpoint;
use crate::easing::soft_limit;
use crate::round::reset;

/// From the point on the course that is level with the view.
const EYE_M: Vec3 = Vec3::new(4.4, 1.2, 4.75);
const LOOK_AT_M: Vec3 = Vec3::new(0.0, -0.6, -6.0);
/// The furthest that the plane gets from that point.
const LEASH_M: f32 = 2.2;
/// The stiffness of the drift, per second.
const DRIFT_RATE: f32 = 1.6;
/// How fast the view passes from one pilot to another, per second.
const HANDOVER_RATE: f32 = 2.5;
const FIELD_OF_VIEW_DEG: f32 = 62.0;
/// A window narrower than this sees more from top to bottom, in place of less from side to side.
const FULL_ASPECT: f32 = 1.7;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<Rig>);
    app.add_systems(Update, follow.in_set(InRound).in_set(Step::Direct));
}

#[derive(Resource, Default)]
struct Rig {
    subject: Option<PlayerId>,
    subject_m: f32,
    /// What is left of the gap between the last subject and this one.
    handover_m: f32,
    drift_m: f32,
    drift_mps: f32,
}

impl Rig {
    fn track(&mut self, flyer: Flyer, star_m: f32, seconds: f32) {
        match self.subject.replace(flyer.player) {
            None => self.drift_m = flyer.height_m,
            Some(last) if last != flyer.player => self.handover_m += self.subject_m - flyer.height_m,
            Some(_) => {}
        }
        self.subject_m = flyer.height_m;
        self.handover_m.smooth_nudge(&0.0, HANDOVER_RATE, seconds);

        // A critically damped spring, solved exactly so that the frame rate does not matter.
        let gap_m = self.drift_m - star_m;
        let pull_mps = self.drift_mps + DRIFT_RATE * gap_m;
        let decay = (-DRIFT_RATE * seconds).exp();
        self.drift_m = star_m + (gap_m + pull_mps * seconds) * decay;
        self.drift_mps = (self.drift_mps - DRIFT_RATE * pull_mps * seconds) * decay;
    }

    fn height_m(&self) -> f32 {
        let subject_m = self.subject_m + self.handover_m;
        subject_m + soft_limit(self.drift_m - subject_m, LEASH_M)
    }
}

/// The field of view that shows a scene made for `wide_deg` in this window.
pub(super) fn fit_field_of_view(wide_deg: f32, window: &Window) -> f32 {
    let widening = (FULL_ASPECT * window.height() / window.width().max(1.0)).clamp(1.0, 2.5);
    2.0 * ((wide_deg / 2.0).to_radians().tan() * widening).atan().to_degrees()
}

fn follow(
    (moment, time): (Res<Moment>, Res<Time>),
    window: Single<&Window, With<PrimaryWindow>>,
    mut rig: ResMut<Rig>,
    mut viewpoint: ResMut<Viewpoint>,
) {
    if let (Some(flyer), Some(column)) = (moment.followed, moment.coming) {
        rig.track(flyer, column.centre_m, time.delta_secs());
    }
    let level = Vec3::Y * rig.height_m();
    *viewpoint = Viewpoint {
        transform: Transform::from_translation(level + EYE_M).looking_at(level + LOOK_AT_M, Vec3::Y),
        field_of_view_deg: Some(fit_field_of_view(FIELD_OF_VIEW_DEG, &window)),
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flyer(seat: u8, height_m: f32) -> Flyer {
        Flyer { player: PlayerId(seat), height_m, ..default() }
    }

    #[test]
    fn the_drift_is_the_same_at_2_frames_a_second_as_at_240() {
        let after_a_second = |frames: u8| {
            let mut rig = Rig::default();
            (0..frames).for_each(|_| rig.track(flyer(0, 0.0), 4.0, 1.0 / f32::from(frames)));
            rig.height_m()
        };
        assert!(after_a_second(2) > 1.0);
        assert!((after_a_second(2) - after_a_second(240)).abs() < 1e-3);
    }

    #[test]
    fn a_small_climb_hardly_moves_the_view_but_a_dive_never_leaves_it() {
        let mut rig = Rig::default();
        rig.track(flyer(0, 0.0), 0.0, 0.1);
        rig.track(flyer(0, 1.0), 0.0, 0.1);
        assert!(rig.height_m().abs() < 0.1);
        rig.track(flyer(0, -200.0), 0.0, 0.1);
        assert!((rig.height_m() + 200.0).abs() < LEASH_M + 1e-3);
    }

    #[test]
    fn the_view_glides_to_the_next_pilot() {
        let mut rig = Rig::default();
        rig.track(flyer(0, -30.0), 0.0, 0.01);
        let before_m = rig.height_m();
        rig.track(flyer(1, 5.0), 5.0, 0.01);
        assert!((rig.height_m() - before_m).abs() < 1.0);
        rig.track(flyer(1, 5.0), 5.0, 10.0);
        assert!((rig.height_m() - 5.0).abs() < 0.01);
    }
}
