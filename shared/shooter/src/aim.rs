//! View directions, and the position of the muzzle.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_core::Angle;

/// The muzzle's offset to the right of the feet, above them and ahead of them. It is inside the player's
/// collision cylinder, so it never pokes through a wall.
const MUZZLE_M: Vec3 = Vec3::new(0.2, 1.35, 0.3);

/// A direction, as a pair of view angles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Look {
    /// The yaw is 0 along −z, and grows to the left.
    pub yaw: Angle,
    /// The pitch is 0 when level, and grows upward.
    pub pitch: Angle,
}

impl Look {
    /// The level direction with that yaw.
    pub fn level(yaw: Angle) -> Self {
        Self { yaw, pitch: Angle(0) }
    }

    /// The direction of a vector.
    pub fn along(vector: Vec3) -> Self {
        Self {
            yaw: Angle::from_radians(libm::atan2f(-vector.x, -vector.z)),
            pitch: Angle::from_radians(libm::atan2f(vector.y, vector.with_y(0.0).length())),
        }
    }

    /// The direction as a unit vector.
    pub fn forward(self) -> Vec3 {
        let (yaw_sin, yaw_cos) = libm::sincosf(self.yaw.radians());
        let (pitch_sin, pitch_cos) = libm::sincosf(self.pitch.radians());
        Vec3::new(-yaw_sin * pitch_cos, pitch_sin, -yaw_cos * pitch_cos)
    }

    /// The level unit vector that points to the right of the direction.
    pub fn right(self) -> Vec3 {
        let (sin, cos) = libm::sincosf(self.yaw.radians());
        Vec3::new(cos, 0.0, -sin)
    }
}

/// A horizontal field of view. Testing a direction against it takes no trigonometry.
#[derive(Clone, Copy)]
pub(crate) struct Cone {
    axis: Vec3,
    cosine: f32,
}

impl Cone {
    pub(crate) fn new(yaw: Angle, whole_deg: f32) -> Self {
        // A full circle must contain every direction, whatever the rounding.
        let cosine = if whole_deg < 360.0 { libm::cosf(whole_deg.to_radians() / 2.0) } else { -2.0 };
        Self { axis: Look::level(yaw).forward(), cosine }
    }

    pub(crate) fn contains(self, way: Vec3) -> bool {
        way.dot(self.axis) >= way.with_y(0.0).length() * self.cosine
    }
}

/// The point at which bullets leave a body. It is a fixed offset, so the server needs no animation.
pub fn muzzle(feet: Vec3, yaw: Angle) -> Vec3 {
    let facing = Look::level(yaw);
    feet + facing.right() * MUZZLE_M.x + Vec3::Y * MUZZLE_M.y + facing.forward() * MUZZLE_M.z
}
