//! The player's view angles, and how each control scheme turns them.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use sortie_core::Angle;
use sortie_shooter::{HandAction, Look, Weapon};

use super::{GAME, ShooterOptions, ShooterRound, ShooterSystems, is_spectating};
use crate::controls::{Action, Controls, Device, GrabsPointer};
use crate::round::{Room, reset};
use crate::settings::{Scheme, Settings};

const MAX_PITCH_RADIANS: f32 = 1.25;
/// The camera starts pitched a little downward, which shows more of the ground ahead than of the sky.
const RESTING_PITCH_RADIANS: f32 = -0.06;
/// How fast the keys turn the body in the classic scheme.
const TURN_RADIANS_PER_S: f32 = 2.2;
/// Each of these is the rate, per second, at which a gap decays.
const SPRING_RATE: f32 = 7.0;
const FOLLOW_RATE: f32 = 9.0;
const ZOOM_RATE: f32 = 16.0;
const ZOOM: f32 = 1.4;
const MARKSMAN_ZOOM: f32 = 2.6;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<ViewAngles>);
    app.add_systems(
        Update,
        (reset_on_spawn, zoom, turn, grab_pointer)
            .chain()
            .run_if(not(is_spectating))
            .in_set(ShooterSystems::ViewAngles),
    );
}

/// Where the player's body faces and their camera points. Angles are in radians, and grow to the left and
/// upward. They are the player's own even during a clip.
#[derive(Resource)]
pub(super) struct ViewAngles {
    /// The way that the body faces.
    pub(super) body_yaw: f32,
    /// The zoom factor, which is 1 when the view is not zoomed.
    pub(super) magnification: f32,
    /// The camera's yaw relative to the body, which is 0 except during free look, and the camera's pitch.
    camera_angles: Vec2,
    /// Whether a tap has switched the zoom on. A thumb cannot hold one button while it fires with another.
    is_zoom_latched: bool,
    /// Whether the view is zoomed, or on its way there.
    is_zooming: bool,
    /// Whether the classic scheme's free look is on.
    is_looking_around: bool,
    /// The life that these angles belong to.
    life: Option<u8>,
}

impl Default for ViewAngles {
    fn default() -> Self {
        Self {
            body_yaw: 0.0,
            magnification: 1.0,
            camera_angles: Vec2::Y * RESTING_PITCH_RADIANS,
            is_zoom_latched: false,
            is_zooming: false,
            is_looking_around: false,
            life: None,
        }
    }
}

impl ViewAngles {
    /// Where the camera points.
    pub(super) fn look(&self) -> Look {
        let [yaw, pitch] =
            [wrapped(self.body_yaw + self.camera_angles.x), self.camera_angles.y].map(Angle::from_radians);
        Look { yaw, pitch }
    }

    /// Where the classic scheme aims during free look: the way that the body faces, at the camera's pitch.
    pub(super) fn free_look_aim(&self) -> Look {
        Look { yaw: Angle::from_radians(self.body_yaw), ..self.look() }
    }

    pub(super) fn is_looking_around(&self) -> bool {
        self.is_looking_around
    }

    pub(super) fn is_zoom_latched(&self) -> bool {
        self.is_zoom_latched
    }

    pub(super) fn is_zooming(&self) -> bool {
        self.is_zooming
    }

    /// The share of the player's usual turn that the view makes at its present zoom.
    fn turn_factor(&self, zoom_sensitivity: f32) -> f32 {
        let zoomed_share = ((self.magnification - 1.0) / (ZOOM - 1.0)).min(1.0);
        1.0.lerp(zoom_sensitivity, zoomed_share) / self.magnification
    }

    /// Whether the player wants the zoom. A key holds it, and each tap on a touch screen switches it.
    fn wants_zoom(&mut self, device: Device, is_held: bool, presses: usize) -> bool {
        let is_touch = device == Device::Touch;
        self.is_zoom_latched = is_touch && self.is_zoom_latched != (presses % 2 == 1);
        if is_touch { self.is_zoom_latched } else { is_held }
    }

    /// In the modern scheme, the body and the camera turn together.
    fn turn_modern(&mut self, by: Vec2) {
        self.body_yaw = wrapped(self.body_yaw + by.x);
        self.camera_angles =
            Vec2::Y * (self.camera_angles.y + by.y).clamp(-MAX_PITCH_RADIANS, MAX_PITCH_RADIANS);
    }

    /// In the classic scheme, keys turn the body, and a drag turns only the camera until it is let go.
    fn turn_classic(&mut self, rightward: f32, drag: Option<Vec2>, seconds: f32) {
        self.body_yaw = wrapped(self.body_yaw - rightward * TURN_RADIANS_PER_S * seconds);
        match drag.map(|drag| self.camera_angles + drag) {
            Some(to) => {
                self.camera_angles = vec2(wrapped(to.x), to.y.clamp(-MAX_PITCH_RADIANS, MAX_PITCH_RADIANS));
            }
            None => self.camera_angles.smooth_nudge(&Self::default().camera_angles, SPRING_RATE, seconds),
        }
    }

    /// On autopilot, the view eases toward the bot's aim.
    fn follow(&mut self, aim: Look, seconds: f32) {
        let pitch = aim.pitch.radians() + RESTING_PITCH_RADIANS;
        let gap = vec2(wrapped(aim.yaw.radians() - self.body_yaw), pitch - self.camera_angles.y);
        self.turn_modern(gap * (1.0 - (-FOLLOW_RATE * seconds).exp()));
    }
}

/// The same direction, as an angle from −π to π.
fn wrapped(radians: f32) -> f32 {
    (radians + PI).rem_euclid(TAU) - PI
}

fn reset_on_spawn(round: Res<ShooterRound>, mut angles: ResMut<ViewAngles>) {
    let round = round.live();
    let life = Some(round.own().avatar.life);
    if angles.life != life {
        *angles = ViewAngles { body_yaw: round.own().status.spawn_yaw.radians(), life, ..default() };
    }
}

/// The modern scheme has no free look, so that button zooms instead.
fn zoom(
    round: Res<ShooterRound>,
    controls: Res<Controls>,
    settings: Res<Settings>,
    time: Res<Time>,
    mut angles: ResMut<ViewAngles>,
) {
    let avatar = &round.live().own().avatar;
    let presses = controls.presses().iter().filter(|&&action| action == Action::FreeLook).count();
    // On a touch screen, pushing the stick on to sprint takes the place of a second tap.
    angles.is_zoom_latched &= !controls.was_pressed(Action::Sprint);
    angles.is_zooming = settings.scheme == Scheme::Modern
        && avatar.is_alive()
        && angles.wants_zoom(controls.device, controls.is_held(Action::FreeLook), presses);
    let goal = match avatar.arsenal.held() {
        _ if !angles.is_zooming => 1.0,
        Weapon::Marksman => MARKSMAN_ZOOM,
        Weapon::Rifle | Weapon::Shotgun | Weapon::Launcher => ZOOM,
    };
    angles.magnification.smooth_nudge(&goal, ZOOM_RATE, time.delta_secs());
}

fn turn(
    round: Res<ShooterRound>,
    room: Res<Room>,
    options: Res<ShooterOptions>,
    controls: Res<Controls>,
    settings: Res<Settings>,
    time: Res<Time<Real>>,
    mut angles: ResMut<ViewAngles>,
) {
    // The player cannot see where they would be turning to.
    if round.is_clip() {
        return;
    }
    let look = controls.look() * angles.turn_factor(settings.zoom_sensitivity);
    let hands = round.own().avatar.hands.action();
    angles.is_looking_around =
        settings.scheme == Scheme::Classic && wants_free_look(|action| controls.is_held(action), hands);
    match settings.scheme {
        _ if options.is_autopilot => {
            if room.is_playing() && !round.view.input.is_blank() {
                angles.follow(round.view.input.aim(), time.delta_secs());
            }
        }
        Scheme::Modern => angles.turn_modern(look),
        Scheme::Classic => {
            let drag = angles.is_looking_around.then_some(look);
            angles.turn_classic(controls.run().x, drag, time.delta_secs());
        }
    }
}

/// A grenade is aimed by free look too. That lasts until it has left the hand, which is after its button is let go.
fn wants_free_look(is_held: impl Fn(Action) -> bool, hands: HandAction) -> bool {
    is_held(Action::FreeLook) || is_held(Action::Grenade) || hands == HandAction::Cooking
}

/// Marks the entity that keeps the pointer grabbed while the mouse turns the view.
#[derive(Component)]
struct PointerGrab;

fn grab_pointer(
    controls: Res<Controls>,
    settings: Res<Settings>,
    options: Res<ShooterOptions>,
    angles: Res<ViewAngles>,
    grab: Option<Single<Entity, With<PointerGrab>>>,
    mut commands: Commands,
) {
    let is_wanted = !options.is_autopilot
        && controls.device != Device::Touch
        && (settings.scheme == Scheme::Modern || angles.is_looking_around);
    match grab {
        None if is_wanted => drop(commands.spawn((PointerGrab, GrabsPointer, DespawnOnExit(GAME)))),
        Some(grab) if !is_wanted => commands.entity(*grab).despawn(),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn free_look_leaves_the_body_alone_and_springs_back_alike_at_any_frame_rate() {
        let offsets = [2, 60, 240].map(|frames_per_s| {
            let mut angles = ViewAngles::default();
            angles.turn_classic(0.0, Some(vec2(2.0, 0.5)), 0.1);
            assert!((angles.look().yaw.radians() - 2.0).abs() < 0.001);
            for _ in 0..frames_per_s / 2 {
                angles.turn_classic(0.0, None, 1.0 / frames_per_s as f32);
            }
            assert_eq!(angles.body_yaw, 0.0);
            angles.camera_angles
        });
        assert!(offsets.iter().all(|it| it.x < 0.1 && it.distance(offsets[0]) < 0.001), "{offsets:?}");
    }

    #[test]
    fn free_look_pitches_the_aim_without_turning_it() {
        let mut angles = ViewAngles { body_yaw: 1.0, ..default() };
        angles.turn_classic(0.0, Some(vec2(0.7, -2.0)), 0.1);
        let [yaw, pitch] = [1.0, -MAX_PITCH_RADIANS].map(Angle::from_radians);
        assert_eq!(angles.free_look_aim(), Look { yaw, pitch });
    }

    #[test]
    fn the_mouse_turns_without_end_but_never_over_the_top() {
        let mut angles = ViewAngles::default();
        for _ in 0..100 {
            angles.turn_modern(vec2(TAU / 10.0, 0.1));
        }
        assert!(angles.body_yaw.abs() < 0.001);
        assert_eq!(angles.camera_angles.y, MAX_PITCH_RADIANS);
    }

    #[test]
    fn a_tap_switches_the_zoom_and_another_device_ends_it() {
        use Device::{Keyboard, Touch};
        let mut angles = ViewAngles::default();
        let frames = [
            (Touch, true, 1),
            (Touch, false, 0),
            (Touch, false, 2),
            (Touch, true, 1),
            (Touch, false, 1),
            (Keyboard, false, 0),
            (Touch, false, 0),
        ];
        assert_eq!(
            frames.map(|(device, is_held, presses)| angles.wants_zoom(device, is_held, presses)),
            [true, true, true, false, true, false, false]
        );
    }

    #[test]
    fn the_zoom_sensitivity_counts_only_while_the_view_is_zoomed() {
        let factor = |magnification, setting| ViewAngles { magnification, ..default() }.turn_factor(setting);
        assert_eq!([factor(1.0, 0.5), factor(2.0, 1.0), factor(2.0, 0.5)], [1.0, 0.5, 0.25]);
        assert_eq!(factor(ZOOM, 0.5), 0.5 / ZOOM);
    }

    #[test]
    fn following_an_aim_goes_the_short_way_round() {
        let mut angles = ViewAngles { body_yaw: 3.0, ..default() };
        angles.follow(Look::level(Angle::from_radians(-3.0)), 0.02);
        assert!(angles.body_yaw > 3.0);
    }

    #[test]
    fn a_grenade_is_aimed_by_free_look_from_the_press_until_it_leaves_the_hand() {
        use HandAction::{Cooking, Free, Throwing};
        let frames = [(false, Free), (true, Free), (true, Cooking), (false, Cooking), (false, Throwing)];
        let is_looking = |(is_held, hands)| wants_free_look(|it| is_held && it == Action::Grenade, hands);
        assert_eq!(frames.map(is_looking), [false, true, true, true, false]);
    }
}
