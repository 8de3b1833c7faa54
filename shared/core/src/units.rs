//! Fixed-point positions and angles. State is stored in these between ticks, so that what is sent
//! is exactly what was simulated.

use std::f32::consts::TAU;

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A vector in steps of 1/`PER_UNIT`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fixed<const PER_UNIT: i32>(pub(crate) [i32; 3]);

/// The precision of predicted state: about a millimetre.
pub type Fine = Fixed<1024>;
/// The precision of what is only drawn.
pub type Coarse = Fixed<64>;

impl<const PER_UNIT: i32> Fixed<PER_UNIT> {
    /// The nearest step to `value`.
    pub fn new(value: Vec3) -> Self {
        Self((value * PER_UNIT as f32).round().as_ivec3().to_array())
    }

    /// The value in whole units.
    pub fn get(self) -> Vec3 {
        Vec3::from_array(self.0.map(|steps| steps as f32)) / PER_UNIT as f32
    }
}

/// An angle in 65,536ths of a turn. Every bit pattern is a valid angle, so none needs checking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Angle(pub i16);

impl Angle {
    const PER_RADIAN: f32 = 65_536.0 / TAU;

    /// The nearest angle, wrapped into one turn.
    pub fn from_radians(radians: f32) -> Self {
        Self((radians * Self::PER_RADIAN).round() as i64 as i16)
    }

    /// The angle in radians, from −π up to π.
    pub fn radians(self) -> f32 {
        f32::from(self.0) / Self::PER_RADIAN
    }

    /// The signed turn to `other` by the shorter way round, in radians.
    pub fn radians_to(self, other: Self) -> f32 {
        Self(other.0.wrapping_sub(self.0)).radians()
    }

    /// This angle after turning at most `max_radians` toward `goal`.
    pub fn turned_toward(self, goal: Self, max_radians: f32) -> Self {
        let turn = self.radians_to(goal).max(-max_radians).min(max_radians);
        Self(self.0.wrapping_add(Self::from_radians(turn).0))
    }

    /// The nearest 256th of a turn.
    pub fn to_coarse(self) -> i8 {
        (self.0.wrapping_add(128) >> 8) as i8
    }

    /// The inverse of [`Self::to_coarse`].
    pub fn from_coarse(coarse: i8) -> Self {
        Self(i16::from(coarse) << 8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_angle_survives_radians() {
        for angle in (i16::MIN..=i16::MAX).map(Angle) {
            assert_eq!(Angle::from_radians(angle.radians()), angle);
            assert!(angle.radians_to(Angle::from_coarse(angle.to_coarse())).abs() <= TAU / 511.0);
        }
    }

    #[test]
    fn turning_takes_the_short_way_across_the_wrap() {
        let turned = Angle::from_radians(3.1).turned_toward(Angle::from_radians(-3.0), 0.1);
        assert!((turned.radians() - (3.2 - TAU)).abs() < 1e-3);
    }

    #[test]
    fn rounding_twice_changes_nothing() {
        let mut rng = crate::Rng::new(1);
        for _ in 0..10_000 {
            let value = Vec3::from_array([(); 3].map(|()| rng.between(-2000.0, 2000.0)));
            let once = Fine::new(value);
            assert_eq!(Fine::new(once.get()), once);
            assert!(once.get().abs_diff_eq(value, 0.000_5));
        }
    }
}
