//! Jump pads, which throw a body to a target.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use sortie_core::TICK_S;

use crate::Walker;

/// A flight peaks this far above the higher of its two ends, and further by this share of its length.
const CLEARANCE_M: f32 = 1.5;
const CLEARANCE_SHARE: f32 = 0.1;

/// A disc on the floor that throws whoever steps on it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct JumpPad {
    /// The middle of the disc.
    pub position: Vec3,
    /// Where the feet land.
    pub target: Vec3,
}

impl JumpPad {
    /// The radius of the disc.
    pub const RADIUS_M: f32 = 0.9;
    /// The nearest that a target may be to its pad, seen from above.
    pub const MIN_THROW_M: f32 = 1.5;
    /// The furthest that a target may be from its pad.
    pub const MAX_THROW_M: f32 = 40.0;

    /// Whether a body stands on the pad, or is coming down onto it.
    pub fn is_touched_by(&self, body: &Walker) -> bool {
        body.velocity.y <= 0.0
            && (body.feet.y - self.position.y).abs() <= Walker::STEP_M
            && body.feet.xz().distance_squared(self.position.xz()) <= Self::RADIUS_M * Self::RADIUS_M
    }

    /// The velocity that takes a body from `feet` to the target, wherever on the disc it starts, and whatever
    /// the gravity.
    pub fn launch_velocity(&self, feet: Vec3, gravity_mps2: f32) -> Vec3 {
        let way = self.target - feet;
        let level = way.with_y(0.0);
        let rise_m = way.y.max(0.0) + CLEARANCE_M + CLEARANCE_SHARE * level.length();
        let [up_s, down_s] = [rise_m, rise_m - way.y].map(|height_m| (2.0 * height_m / gravity_mps2).sqrt());
        // A tick applies gravity before it moves the body, which half a tick's worth makes up for.
        (level / (up_s + down_s)).with_y(gravity_mps2 * (up_s + TICK_S / 2.0))
    }
}
