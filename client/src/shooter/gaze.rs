//! Where the player faces and looks, under each scheme of controls.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use sortie_core::Angle;
use sortie_shooter::{Look, Weapon};

use super::{Fight, GAME, Step};
use crate::args::Args;
use crate::controls::{Action, Controls, GrabsPointer};
use crate::round::Room;
use crate::round::reset;
use crate::settings::{Scheme, Settings};

const MAX_PITCH_RADIANS: f32 = 1.25;
/// A little downward, which shows more of the ground ahead than of the sky.
const RESTING_PITCH_RADIANS: f32 = -0.06;
const TURN_RADIANS_PER_S: f32 = 2.2;
/// Each of these is the rate, per second, at which a gap decays.
const SPRING_RATE: f32 = 7.0;
const FOLLOW_RATE: f32 = 9.0;
const ZOOM_RATE: f32 = 16.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<Gaze>);
    app.add_systems(Update, ((take_up_new_life, zoom, turn).chain(), hold_pointer).in_set(Step::Turn));
}

/// All angles are radians, growing to the left and upward.
#[derive(Resource)]
pub(super) struct Gaze {
    /// The way that the body faces.
    pub(super) heading: f32,
    /// How much larger than usual things look.
    pub(super) magnification: f32,
    /// The camera's yaw less the heading, and its pitch.
    glance: Vec2,
    life: Option<u8>,
}

impl Default for Gaze {
    fn default() -> Self {
        Self { heading: 0.0, magnification: 1.0, glance: Vec2::Y * RESTING_PITCH_RADIANS, life: None }
    }
}

impl Gaze {
    /// Where the camera points.
    pub(super) fn look(&self) -> Look {
        let [yaw, pitch] = [wrapped(self.heading + self.glance.x), self.glance.y].map(Angle::from_radians);
        Look { yaw, pitch }
    }

    fn swing(&mut self, by: Vec2) {
        self.heading = wrapped(self.heading + by.x);
        self.glance = Vec2::Y * (self.glance.y + by.y).clamp(-MAX_PITCH_RADIANS, MAX_PITCH_RADIANS);
    }

    /// The classic scheme: keys turn the body, and a drag turns only the camera until it is let go.
    fn drive(&mut self, rightward: f32, drag: Option<Vec2>, seconds: f32) {
        self.heading = wrapped(self.heading - rightward * TURN_RADIANS_PER_S * seconds);
        match drag.map(|drag| self.glance + drag) {
            Some(to) => self.glance = vec2(wrapped(to.x), to.y.clamp(-MAX_PITCH_RADIANS, MAX_PITCH_RADIANS)),
            None => self.glance.smooth_nudge(&Self::default().glance, SPRING_RATE, seconds),
        }
    }

    fn follow(&mut self, aim: Look, seconds: f32) {
        let pitch = aim.pitch.radians() + RESTING_PITCH_RADIANS;
        let gap = vec2(wrapped(aim.yaw.radians() - self.heading), pitch - self.glance.y);
        self.swing(gap * (1.0 - (-FOLLOW_RATE * seconds).exp()));
    }
}

/// The same direction, from −π to π.
fn wrapped(radians: f32) -> f32 {
    (radians + PI).rem_euclid(TAU) - PI
}

fn take_up_new_life(fight: Res<Fight>, mut gaze: ResMut<Gaze>) {
    let life = Some(fight.own().avatar.life);
    if gaze.life != life {
        *gaze = Gaze { heading: fight.own().status.spawn_yaw.radians(), life, ..default() };
    }
}

/// The modern scheme has no free look, so there its button is a closer aim.
fn zoom(
    (fight, controls, settings, time): (Res<Fight>, Res<Controls>, Res<Settings>, Res<Time>),
    mut gaze: ResMut<Gaze>,
) {
    let avatar = &fight.own().avatar;
    let is_wanted =
        settings.scheme == Scheme::Modern && controls.is_held(Action::FreeLook) && avatar.is_alive();
    let goal = match avatar.arsenal.held() {
        _ if !is_wanted => 1.0,
        Weapon::Marksman => 2.6,
        Weapon::Rifle | Weapon::Shotgun => 1.4,
    };
    gaze.magnification.smooth_nudge(&goal, ZOOM_RATE, time.delta_secs());
}

fn turn(
    (fight, room, args): (Res<Fight>, Res<Room>, Res<Args>),
    (controls, settings, time): (Res<Controls>, Res<Settings>, Res<Time<Real>>),
    mut gaze: ResMut<Gaze>,
) {
    let look = controls.look() / gaze.magnification;
    match settings.scheme {
        _ if args.autopilot => {
            if room.is_playing() && !fight.view.input.is_blank() {
                gaze.follow(fight.view.input.aim(), time.delta_secs());
            }
        }
        Scheme::Modern => gaze.swing(look),
        Scheme::Classic => {
            gaze.drive(
                controls.run().x,
                controls.is_held(Action::FreeLook).then_some(look),
                time.delta_secs(),
            );
        }
    }
}

#[derive(Component)]
struct Grip;

fn hold_pointer(
    (controls, settings, args): (Res<Controls>, Res<Settings>, Res<Args>),
    grip: Option<Single<Entity, With<Grip>>>,
    mut commands: Commands,
) {
    let is_wanted =
        !args.autopilot && (settings.scheme == Scheme::Modern || controls.is_held(Action::FreeLook));
    match grip {
        None if is_wanted => drop(commands.spawn((Grip, GrabsPointer, DespawnOnExit(GAME)))),
        Some(grip) if !is_wanted => commands.entity(*grip).despawn(),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn free_look_leaves_the_body_alone_and_springs_back_alike_at_any_frame_rate() {
        let glances = [2, 60, 240].map(|frames_per_s| {
            let mut gaze = Gaze::default();
            gaze.drive(0.0, Some(vec2(2.0, 0.5)), 0.1);
            assert!((gaze.look().yaw.radians() - 2.0).abs() < 0.001);
            (0..frames_per_s / 2).for_each(|_| gaze.drive(0.0, None, 1.0 / frames_per_s as f32));
            assert_eq!(gaze.heading, 0.0);
            gaze.glance
        });
        assert!(glances.iter().all(|it| it.x < 0.1 && it.distance(glances[0]) < 0.001), "{glances:?}");
    }

    #[test]
    fn the_mouse_turns_without_end_but_never_over_the_top() {
        let mut gaze = Gaze::default();
        (0..100).for_each(|_| gaze.swing(vec2(TAU / 10.0, 0.1)));
        assert!(gaze.heading.abs() < 0.001);
        assert_eq!(gaze.glance.y, MAX_PITCH_RADIANS);
    }

    #[test]
    fn following_an_aim_goes_the_short_way_round() {
        let mut gaze = Gaze { heading: 3.0, ..default() };
        gaze.follow(Look::level(Angle::from_radians(-3.0)), 0.02);
        assert!(gaze.heading > 3.0);
    }
}
