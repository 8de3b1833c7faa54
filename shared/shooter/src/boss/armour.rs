//! The boss's armour and its weak points.

use glam::Vec3;
use sortie_core::Angle;

use crate::Stance;
use crate::aim::Cone;
use crate::tuning::BossTuning;

/// An attack reaches the core from within this whole angle of the boss's back.
const CORE_DEG: f32 = 130.0;
/// An attack from this near to the boss's axis comes from no side, and so not from behind.
const ON_AXIS_M: f32 = 0.2;

/// What an attack on the boss meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surface {
    Armour,
    /// The front or a side, while the armour stands open.
    Opening,
    /// The core on its back, which nothing ever covers.
    Core,
}

impl Surface {
    /// What an attack meets that comes from `offset`, as seen from the boss's feet.
    pub(crate) fn met_from(offset: Vec3, yaw: Angle, stance: Stance) -> Self {
        if offset.with_y(0.0).length() > ON_AXIS_M && Cone::new(yaw, CORE_DEG).contains(-offset) {
            Self::Core
        } else if stance.contains(Stance::EXPOSED) {
            Self::Opening
        } else {
            Self::Armour
        }
    }

    pub(crate) fn damage_factor(self, tuning: &BossTuning) -> f32 {
        match self {
            Self::Armour => tuning.armour_factor,
            Self::Opening => tuning.open_factor,
            Self::Core => tuning.core_factor,
        }
    }
}
