//! The ranges that both a host's tuning and a client's copy of it are checked against.

use std::ops::RangeInclusive;

pub(super) const COUNT: RangeInclusive<u8> = 1..=255;
pub(super) const SHARE: RangeInclusive<f32> = 0.0..=1.0;
pub(super) const DISTANCE_M: RangeInclusive<f32> = 1.0..=400.0;
pub(super) const CADENCE_TICKS: RangeInclusive<u16> = 2..=600;
pub(super) const PELLETS: RangeInclusive<u8> = 1..=16;
pub(super) const SPREAD_DEG: RangeInclusive<f32> = 0.0..=45.0;
pub(super) const BULLET_MPS: RangeInclusive<f32> = 5.0..=2000.0;
pub(super) const RELOAD_TICKS: RangeInclusive<u16> = 1..=600;
pub(super) const GUARD_SCALE: RangeInclusive<f32> = 0.5..=1.5;
pub(super) const KILL_LIMIT: RangeInclusive<u16> = 1..=10_000;
pub(super) const TIME_LIMIT_TICKS: RangeInclusive<u32> = 60..=5_184_000;
