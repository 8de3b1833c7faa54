//! View directions, and the position of the muzzle.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_core::{Angle, record};

use crate::Height;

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

/// The side on which a body holds its weapon, and over which its camera looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Shoulder {
    /// The usual side.
    #[default]
    Right,
    /// The side for looking round a corner to the left.
    Left,
}
record!(
    enum Shoulder {
        Right,
        Left,
    }
);

impl Shoulder {
    /// This is 1 for the right, and −1 for the left.
    pub fn sign(self) -> f32 {
        if self == Self::Right { 1.0 } else { -1.0 }
    }

    /// The opposite side.
    pub fn other(self) -> Self {
        if self == Self::Right { Self::Left } else { Self::Right }
    }
}

/// The point at which bullets leave a body. It is a fixed offset, so the server needs no animation. It sinks
/// with the body, so nobody fires over cover that hides them.
pub fn muzzle(feet: Vec3, yaw: Angle, height: Height, shoulder: Shoulder) -> Vec3 {
    let facing = Look::level(yaw);
    feet + facing.right() * MUZZLE_M.x * shoulder.sign()
        + Vec3::Y * (MUZZLE_M.y - height.lowered_m())
        + facing.forward() * MUZZLE_M.z
}
