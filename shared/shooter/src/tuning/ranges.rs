//! The ranges that both a host's tuning and a client's copy of it are checked against.

use std::ops::RangeInclusive;

use crate::player::STRIKE_WIND_UP_TICKS;

pub(super) const COUNT: RangeInclusive<u8> = 1..=255;
pub(super) const SHARE: RangeInclusive<f32> = 0.0..=1.0;
pub(super) const DISTANCE_M: RangeInclusive<f32> = 1.0..=400.0;
pub(super) const CADENCE_TICKS: RangeInclusive<u16> = 2..=600;
pub(super) const PELLETS: RangeInclusive<u8> = 1..=16;
pub(super) const SPREAD_DEG: RangeInclusive<f32> = 0.0..=45.0;
pub(super) const BULLET_MPS: RangeInclusive<f32> = 5.0..=2000.0;
pub(super) const RELOAD_TICKS: RangeInclusive<u16> = 1..=600;
pub(super) const GUARD_SCALE: RangeInclusive<f32> = 0.3..=2.0;
pub(super) const SCORE_LIMIT: RangeInclusive<u16> = 1..=10_000;
pub(super) const TIME_LIMIT_TICKS: RangeInclusive<u32> = 60..=5_184_000;
pub(super) const BLAST_M: RangeInclusive<f32> = 0.5..=20.0;
pub(super) const PUSH_MPS: RangeInclusive<f32> = 0.0..=25.0;
pub(super) const FUSE_TICKS: RangeInclusive<u16> = 30..=600;
pub(super) const THROW_MPS: RangeInclusive<f32> = 1.0..=50.0;
/// A strike outlasts its wind-up.
pub(super) const STRIKE_TICKS: RangeInclusive<u16> = STRIKE_WIND_UP_TICKS as u16 + 1..=600;
pub(super) const STRIKE_M: RangeInclusive<f32> = 0.5..=5.0;
