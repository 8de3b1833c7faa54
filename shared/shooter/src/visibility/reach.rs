//! How far a player can get in a short time, from the way that they are moving now.

use glam::Vec3Swizzles;
use sortie_map::{JumpPad, Map, Walker};

use crate::{Avatar, ClientTuning, Height};

/// Distances are rounded up to a multiple of this, so that players share cached results.
const STEP_M: f32 = 0.0625;

/// The furthest that a body's head can move on the level, up and down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Reach(pub(super) [u8; 3]);

impl Reach {
    /// The reach of something that stays where it is.
    pub(super) const NONE: Self = Self([0; 3]);

    pub(super) fn from_metres(distances_m: [f32; 3]) -> Self {
        Self(distances_m.map(|distance_m| (distance_m / STEP_M).ceil() as u8))
    }

    /// The reach of a player in that time, whatever they press. A blast that has yet to throw them is not
    /// allowed for, nor is a mantle that has yet to begin.
    pub(super) fn of(avatar: &Avatar, seconds: f32, tuning: &ClientTuning, map: &Map) -> Self {
        let body = avatar.body();
        let gravity_mps2 = tuning.player.gravity_mps2;
        let rise_at = |up_mps: f32| {
            let rising_s = seconds.min(up_mps.max(0.0) / gravity_mps2);
            (up_mps - gravity_mps2 * rising_s / 2.0) * rising_s
        };
        let mut level_m = run_m(body.velocity.xz().length(), seconds, tuning);
        let climb_m = avatar.ledge_y().map_or(0.0, |ledge_y| ledge_y - body.feet.y);
        let mut rise_m = rise_at(body.velocity.y.max(tuning.player.jump_mps)).max(climb_m);
        let pad_reach_m = level_m + JumpPad::RADIUS_M;
        let is_in_reach = |pad: &&JumpPad| {
            let way = pad.position - body.feet;
            way.xz().length() <= pad_reach_m && way.y.abs() <= Walker::HEIGHT_M
        };
        for pad in map.markers.pads.iter().filter(is_in_reach) {
            let launch = pad.launch_velocity(pad.position, gravity_mps2);
            level_m = level_m.max(launch.xz().length() * seconds);
            rise_m = rise_m.max(rise_at(launch.y));
        }
        let sink_m = if avatar.height == Height::STANDING { 0.0 } else { Height::CROUCHED.camera_drop_m() };
        Self::from_metres([level_m, rise_m, sink_m])
    }

    /// The distances on the level, up and down.
    pub(super) fn metres(self) -> [f32; 3] {
        self.0.map(|steps| f32::from(steps) * STEP_M)
    }
}

/// The distance that a player covers who speeds up as hard as they can, to the speed of a slide.
fn run_m(speed_mps: f32, seconds: f32, tuning: &ClientTuning) -> f32 {
    let acceleration_mps2 = tuning.acceleration_mps2();
    let top_mps =
        tuning.slide_mps().max(tuning.player.run_mps * tuning.movement.sprint_factor).max(speed_mps);
    let gaining_s = seconds.min((top_mps - speed_mps) / acceleration_mps2);
    (speed_mps + acceleration_mps2 * gaining_s / 2.0) * gaining_s + top_mps * (seconds - gaining_s)
}
