//! The state of a body that decides where it can be hit: its position and its height.

use glam::Vec3;
use sortie_core::record;

/// The height of the centre of a standing body's head, and so of its eyes.
pub(crate) const HEAD_M: f32 = 1.6;
/// The height of a standing body's chest, which is the best place to aim at.
pub(crate) const CHEST_M: f32 = 1.1;

/// How tall a body stands, before a guard's scale is applied. The default is standing upright.
///
/// A lower body has its head and chest lower by the same distance, and is no wider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Height {
    /// The distance below the full height. It is 0 for most bodies, and a field that is 0 is cheapest to
    /// send.
    lowered_cm: u8,
}
record!(Height { lowered_cm });

impl Height {
    /// The height of a body that stands upright.
    pub const STANDING: Self = Self { lowered_cm: 0 };

    /// The height of a body that crouches or slides, which low cover hides.
    pub const CROUCHED: Self = Self { lowered_cm: Self::MAX_LOWERED_CM };

    /// A body sinks or rises this far in a tick, so that nobody ducks a shot in no time.
    const STEP_CM: u8 = 10;
    /// The camera sinks by this share of what the head does, so that it still looks over low cover.
    const CAMERA_SHARE: f32 = 0.45;
    /// Any lower, and the hitbox's capsule would be shorter than it is wide.
    const MAX_LOWERED_CM: u8 = 75;

    /// How far the body has crouched, from 0 to 1.
    pub fn crouch_share(self) -> f32 {
        self.lowered_m() / Self::CROUCHED.lowered_m()
    }

    /// How far the camera is below its place for a standing body.
    pub fn camera_drop_m(self) -> f32 {
        self.lowered_m() * Self::CAMERA_SHARE
    }

    /// The height after one tick of sinking or rising toward `goal`.
    pub(crate) fn step_toward(self, goal: Self) -> Self {
        let Self { lowered_cm } = self;
        let nearest = goal
            .lowered_cm
            .clamp(lowered_cm.saturating_sub(Self::STEP_CM), lowered_cm.saturating_add(Self::STEP_CM));
        Self { lowered_cm: nearest }
    }

    /// The field may come from the network with any value, so it is limited here too.
    pub(crate) fn lowered_m(self) -> f32 {
        f32::from(self.lowered_cm.min(Self::MAX_LOWERED_CM)) * 0.01
    }
}

/// A body's position and height at one moment, which may lie between two ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub(crate) feet: Vec3,
    /// How far the head and chest are below those of a standing body.
    pub(super) lowered_m: f32,
}

impl Pose {
    pub(crate) fn new(feet: Vec3, height: Height) -> Self {
        Self { feet, lowered_m: height.lowered_m() }
    }

    /// The pose that fraction of the way to `other`. Past 1, the position is extrapolated and the height is
    /// not.
    #[inline]
    pub(crate) fn lerp(self, other: Self, fraction: f32) -> Self {
        Self {
            feet: self.feet.lerp(other.feet, fraction),
            lowered_m: self.lowered_m + (other.lowered_m - self.lowered_m) * fraction.min(1.0),
        }
    }

    /// The heights above the feet to aim at, in order of preference: the chest, and then the head.
    pub(crate) fn aim_heights_m(self) -> [f32; 2] {
        [CHEST_M - self.lowered_m, HEAD_M - self.lowered_m]
    }
}
