//! The follow camera. It drifts toward the height of the next star instead of following each climb and fall,
//! but never so far that the plane leaves the view.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use sortie_core::PlayerId;
use sortie_flight::Flight;

use super::frame::{FlightFrame, PlaneState};
use super::{FlightSystems, GAME, InRound};
use crate::camera::Viewpoint;
use crate::easing::{ramp, soft_limit};
use crate::easing_clock::EasingClock;
use crate::round::{Round, reset};

/// The camera's position and its target, relative to the point on the course at the camera's tracked height.
const CAMERA_OFFSET_M: Vec3 = Vec3::new(4.4, 1.2, 4.75);
const LOOK_AT_M: Vec3 = Vec3::new(0.0, -0.6, -6.0);
/// The same at the end of a landing, with the map behind the planes.
const LANDED_OFFSET_M: Vec3 = Vec3::new(15.0, 17.0, 17.0);
const LANDED_LOOK_AT_M: Vec3 = Vec3::new(-11.0, 2.0, -4.0);
/// In an upright window the camera is further behind the plane, which puts the plane and the columns in one line.
const UPRIGHT_OFFSET_M: Vec3 = Vec3::new(3.0, 1.3, 6.5);
const UPRIGHT_FIELD_OF_VIEW_DEG: f32 = 88.0;
/// The furthest that the followed plane can be above or below that point.
const MAX_PLANE_OFFSET_M: f32 = 2.2;
/// The stiffness of the spring that pulls the camera toward the star's height, per second.
const DRIFT_RATE: f32 = 1.6;
/// How fast the camera moves over to another pilot, per second.
const HANDOVER_RATE: f32 = 2.5;
const FIELD_OF_VIEW_DEG: f32 = 62.0;
/// A window with a narrower aspect ratio than this gets a taller view, so that it loses nothing at the sides.
const FULL_ASPECT: f32 = 1.7;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<FollowCamera>);
    app.add_systems(Update, position_camera.in_set(InRound).in_set(FlightSystems::Position));
}

#[derive(Resource, Default)]
struct FollowCamera {
    subject: Option<PlayerId>,
    /// The followed plane's height.
    subject_m: f32,
    /// The part of the height difference between the previous subject and this one that is still to be
    /// closed.
    handover_m: f32,
    /// The height that the spring has reached.
    drift_m: f32,
    drift_mps: f32,
}

impl FollowCamera {
    /// Advances by `seconds`, following `plane` toward a star at the height `star_m`.
    fn track(&mut self, plane: PlaneState, star_m: f32, seconds: f32) {
        match self.subject.replace(plane.player) {
            None => self.drift_m = plane.height_m,
            Some(last) if last != plane.player => self.handover_m += self.subject_m - plane.height_m,
            Some(_) => {}
        }
        self.subject_m = plane.height_m;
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
        subject_m + soft_limit(self.drift_m - subject_m, MAX_PLANE_OFFSET_M)
    }
}

/// The vertical field of view that fits a scene designed for `wide_deg` into this window.
pub(super) fn fit_field_of_view(wide_deg: f32, window: &Window) -> f32 {
    let widening = (FULL_ASPECT * window.height() / window.width().max(1.0)).clamp(1.0, 2.5);
    2.0 * ((wide_deg / 2.0).to_radians().tan() * widening).atan().to_degrees()
}

/// The view of the point on the course at `height_m`.
fn frame_course(height_m: f32, window: &Window) -> Viewpoint {
    let upright = ramp(1.0, 0.55, window.width() / window.height().max(1.0));
    let focus = Vec3::Y * height_m;
    let position = focus + CAMERA_OFFSET_M.lerp(UPRIGHT_OFFSET_M, upright);
    let wide_deg = fit_field_of_view(FIELD_OF_VIEW_DEG, window);
    Viewpoint {
        transform: Transform::from_translation(position).looking_at(focus + LOOK_AT_M, Vec3::Y),
        field_of_view_deg: Some(wide_deg.lerp(UPRIGHT_FIELD_OF_VIEW_DEG, upright)),
    }
}

fn position_camera(
    frame: Res<FlightFrame>,
    round: Res<Round<Flight>>,
    clock: Res<EasingClock>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut camera: ResMut<FollowCamera>,
    mut viewpoint: ResMut<Viewpoint>,
) {
    if let Some(plane) = frame.followed {
        let star_m = frame.next_column.map_or(plane.height_m, |column| column.centre_m);
        camera.track(plane, star_m, clock.delta_s);
    } else if clock.has_jumped {
        // Everyone is out, so the view is of where the seat's plane went down.
        let height_m = round.view.own.to.height_m();
        *camera = FollowCamera { subject_m: height_m, drift_m: height_m, ..default() };
    }
    *viewpoint = frame_course(camera.height_m(), &window);
    if let Some(landing) = &frame.landing {
        let focus = Vec3::Y * camera.subject_m;
        let wide = Transform::from_translation(focus + LANDED_OFFSET_M)
            .looking_at(focus + LANDED_LOOK_AT_M, Vec3::Y);
        viewpoint.transform =
            Transform::interpolate(&viewpoint.transform, &wide, ramp(0.15, 0.95, landing.share));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plane(seat: u8, height_m: f32) -> PlaneState {
        PlaneState { player: PlayerId(seat), height_m, ..default() }
    }

    #[test]
    fn the_drift_is_the_same_at_2_frames_a_second_as_at_240() {
        let after_a_second = |frames: u8| {
            let mut camera = FollowCamera::default();
            for _ in 0..frames {
                camera.track(plane(0, 0.0), 4.0, 1.0 / f32::from(frames));
            }
            camera.height_m()
        };
        assert!(after_a_second(2) > 1.0);
        assert!((after_a_second(2) - after_a_second(240)).abs() < 1e-3);
    }

    #[test]
    fn a_small_climb_hardly_moves_the_view_but_a_dive_never_leaves_it() {
        let mut camera = FollowCamera::default();
        camera.track(plane(0, 0.0), 0.0, 0.1);
        camera.track(plane(0, 1.0), 0.0, 0.1);
        assert!(camera.height_m().abs() < 0.1);
        camera.track(plane(0, -200.0), 0.0, 0.1);
        assert!((camera.height_m() + 200.0).abs() < MAX_PLANE_OFFSET_M + 1e-3);
    }

    #[test]
    fn the_plane_and_the_next_star_are_in_view_whichever_way_up_the_window_is() {
        for size in [uvec2(1280, 720), uvec2(844, 390), uvec2(600, 800), uvec2(375, 667), uvec2(390, 844)] {
            let window = Window { resolution: size.into(), ..default() };
            let Viewpoint { transform, field_of_view_deg } = frame_course(0.0, &window);
            let half_extent =
                (field_of_view_deg.unwrap() / 2.0).to_radians().tan() * window.size() / window.height();
            let wing_tip = vec3(-1.0, MAX_PLANE_OFFSET_M, 0.0);
            for point in [wing_tip, -wing_tip, Vec3::NEG_Z * 60.0] {
                let seen = transform.rotation.inverse() * (point - transform.translation);
                assert!(seen.xy().abs().cmplt(-seen.z * half_extent).all(), "{point} in {size}");
            }
        }
    }

    #[test]
    fn the_view_glides_to_the_next_pilot() {
        let mut camera = FollowCamera::default();
        camera.track(plane(0, -30.0), 0.0, 0.01);
        let before_m = camera.height_m();
        camera.track(plane(1, 5.0), 5.0, 0.01);
        assert!((camera.height_m() - before_m).abs() < 1.0);
        camera.track(plane(1, 5.0), 5.0, 10.0);
        assert!((camera.height_m() - 5.0).abs() < 0.01);
    }
}
