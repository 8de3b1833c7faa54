//! Easing curves.

use bevy::prelude::*;

/// Smoothstep: 0 when `value` is at or before `from`, 1 at or beyond `to`, and smooth between. Either edge
/// may be the greater.
pub(crate) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    SmoothStepCurve.sample_clamped((value - from) / (to - from))
}

/// A smooth clamp: nearly `value` while that is small, and always within `-limit..limit`.
pub(crate) fn soft_limit(value: f32, limit: f32) -> f32 {
    limit * (value / limit).tanh()
}

/// Moves `value` toward `goal` by at most `max_step`.
pub(crate) fn approach(value: f32, goal: f32, max_step: f32) -> f32 {
    value + (goal - value).clamp(-max_step, max_step)
}
