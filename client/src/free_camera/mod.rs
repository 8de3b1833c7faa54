//! The camera that a watcher flies, in any game. It runs on real time, so it moves while a replay is paused.

mod touch;

use bevy::prelude::*;

use crate::camera::Viewpoint;
use crate::controls::{Action, Controls, Device};
use crate::round::{ActiveGame, SceneStatus, Watching, reset};

const SPRINT_FACTOR: f32 = 3.0;
/// The rate, per second, at which the camera gathers speed and loses it.
const ACCELERATION_RATE: f32 = 12.0;
const MAX_PITCH_RADIANS: f32 = 1.5;
/// In a game that sets no area, the camera stays this near to the game's own.
const LEASH_M: f32 = 90.0;
/// A stalled frame moves the camera no further than one of this length.
const MAX_STEP_S: f32 = 0.25;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<FreeCameraLimits>().init_resource::<FreeCamera>();
    app.add_systems(OnEnter(ActiveGame::NONE), (reset::<FreeCameraLimits>, reset::<FreeCamera>));
    app.add_systems(Update, fly.in_set(FreeCameraSystems));
    app.add_plugins(touch::plugin);
}

/// Overrides the [`Viewpoint`] while the watcher flies. A game places its own camera before this set.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FreeCameraSystems;

/// How the free camera may move. A game can insert its own as it becomes active.
#[derive(Resource, Clone, Copy)]
pub(crate) struct FreeCameraLimits {
    /// The lowest and the highest corner of the box that the camera stays in. With none, it stays near the game's own
    /// camera.
    pub(crate) area: Option<[Vec3; 2]>,
    pub(crate) speed_mps: f32,
}

impl Default for FreeCameraLimits {
    fn default() -> Self {
        Self { area: None, speed_mps: 9.0 }
    }
}

impl FreeCameraLimits {
    /// The nearest place that is allowed, where the game's own camera is at `anchor`.
    fn nearest_to(self, place: Vec3, anchor: Vec3) -> Vec3 {
        match self.area {
            Some([low, high]) => place.max(low).min(high),
            None => anchor + (place - anchor).clamp_length_max(LEASH_M),
        }
    }
}

/// The camera, while it is flown.
#[derive(Resource, Default)]
struct FreeCamera(Option<Flight>);

struct Flight {
    place: Vec3,
    velocity: Vec3,
    /// The yaw and the pitch, in radians, which grow to the left and upward.
    angles: Vec2,
    field_of_view_deg: Option<f32>,
}

/// What the watcher asks of the camera in one frame.
#[derive(Clone, Copy, Default)]
struct Steering {
    /// The movement to the right, straight up, and along the line of sight, each from −1 to 1.
    thrust: Vec3,
    turn: Vec2,
    is_fast: bool,
}

impl Steering {
    /// The mouse turns the camera only while its button is held, so that it can also work the timeline.
    fn read(controls: &Controls, is_pressing_interface: bool) -> Self {
        let held = |action| f32::from(controls.is_held(action));
        let is_looking = match controls.device {
            Device::Keyboard => controls.is_held(Action::FreeLook) && !is_pressing_interface,
            Device::Gamepad | Device::Touch => true,
        };
        Self {
            thrust: vec3(controls.run().x, held(Action::Rise) - held(Action::Sink), controls.run().y),
            turn: if is_looking { controls.look() } else { Vec2::ZERO },
            is_fast: controls.is_held(Action::Sprint),
        }
    }
}

impl Flight {
    fn starting_at(Viewpoint { transform, field_of_view_deg }: Viewpoint) -> Self {
        let (yaw, pitch, _) = transform.rotation.to_euler(EulerRot::YXZ);
        Self {
            place: transform.translation,
            velocity: Vec3::ZERO,
            angles: vec2(yaw, pitch),
            field_of_view_deg,
        }
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.angles.x, self.angles.y, 0.0)
    }

    fn advance(&mut self, Steering { thrust, turn, is_fast }: Steering, speed_mps: f32, seconds: f32) {
        self.angles += turn;
        self.angles.y = self.angles.y.clamp(-MAX_PITCH_RADIANS, MAX_PITCH_RADIANS);
        let way = self.rotation() * vec3(thrust.x, 0.0, -thrust.z) + Vec3::Y * thrust.y;
        let goal = way.clamp_length_max(1.0) * speed_mps * if is_fast { SPRINT_FACTOR } else { 1.0 };
        self.velocity.smooth_nudge(&goal, ACCELERATION_RATE, seconds);
        self.place += self.velocity * seconds;
    }

    fn viewpoint(&self) -> Viewpoint {
        let transform = Transform::from_translation(self.place).with_rotation(self.rotation());
        Viewpoint { transform, field_of_view_deg: self.field_of_view_deg }
    }
}

/// A flight starts from the game's own viewpoint, once the scene has one.
#[expect(clippy::too_many_arguments, reason = "the camera depends on all of these")]
fn fly(
    watching: Option<Res<Watching>>,
    scene: Res<SceneStatus>,
    controls: Res<Controls>,
    time: Res<Time<Real>>,
    limits: Res<FreeCameraLimits>,
    interactions: Query<&Interaction>,
    mut camera: ResMut<FreeCamera>,
    mut viewpoint: ResMut<Viewpoint>,
) {
    if !scene.is_ready() || !watching.is_some_and(|watching| watching.is_free_camera()) {
        camera.0 = None;
        return;
    }
    let flight = camera.0.get_or_insert_with(|| Flight::starting_at(*viewpoint));
    let steering = Steering::read(&controls, interactions.iter().any(|&it| it == Interaction::Pressed));
    flight.advance(steering, limits.speed_mps, time.delta_secs().min(MAX_STEP_S));
    flight.place = limits.nearest_to(flight.place, viewpoint.transform.translation);
    *viewpoint = flight.viewpoint();
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A camera at (1, 2, 3) that looks along +x, after it has been steered for two seconds.
    fn flown(steering: Steering) -> Transform {
        let transform = Transform::from_xyz(1.0, 2.0, 3.0).looking_to(Vec3::X, Vec3::Y);
        let mut flight = Flight::starting_at(Viewpoint { transform, field_of_view_deg: None });
        for _ in 0..200 {
            flight.advance(steering, 10.0, 0.01);
        }
        flight.viewpoint().transform
    }

    #[test]
    fn the_camera_starts_from_the_viewpoint_and_flies_the_way_that_it_is_steered() {
        let still = flown(Steering::default());
        assert!(still.translation == vec3(1.0, 2.0, 3.0) && still.forward().abs_diff_eq(Vec3::X, 1e-5));
        let moved = |thrust, is_fast| {
            flown(Steering { thrust, is_fast, ..default() }).translation - still.translation
        };
        for (thrust, way) in [(Vec3::Z, Vec3::X), (Vec3::X, Vec3::Z), (Vec3::NEG_Y, Vec3::NEG_Y)] {
            assert!(moved(thrust, false).abs_diff_eq(19.2 * way, 0.1), "{thrust}");
        }
        assert!((moved(Vec3::ONE, true).length() - SPRINT_FACTOR * 19.2).abs() < 0.3);
    }

    #[test]
    fn the_camera_never_turns_over() {
        let camera = flown(Steering { turn: vec2(0.0, 0.1), ..default() });
        assert!(camera.forward().y > 0.99 && camera.up().y > 0.0);
    }

    #[test]
    fn the_camera_stays_in_its_area_or_else_near_the_games_own() {
        let far = vec3(500.0, -20.0, 1.0);
        let boxed = FreeCameraLimits { area: Some([Vec3::ZERO, Vec3::splat(50.0)]), ..default() };
        assert_eq!(boxed.nearest_to(far, Vec3::ZERO), vec3(50.0, 0.0, 1.0));
        let leashed = FreeCameraLimits::default();
        assert!((leashed.nearest_to(far, Vec3::ZERO).length() - LEASH_M).abs() < 0.01);
        assert_eq!(leashed.nearest_to(far, far + Vec3::Y), far);
    }
}
