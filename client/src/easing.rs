//! Curves for motion.

use bevy::prelude::*;

/// 0 up to `from`, 1 from `to` on, and smooth between. Either may be the greater.
pub(crate) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    SmoothStepCurve.sample_clamped((value - from) / (to - from))
}

/// Nearly `value` while that is small, and never beyond `limit` either way.
pub(crate) fn soft_limit(value: f32, limit: f32) -> f32 {
    limit * (value / limit).tanh()
}

/// `value`, moved toward `goal` by at most `stride`.
pub(crate) fn approach(value: f32, goal: f32, stride: f32) -> f32 {
    value + (goal - value).clamp(-stride, stride)
}
