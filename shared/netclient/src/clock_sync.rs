//! What the client's two clocks are made of. The view clock runs behind the server, to interpolate entities,
//! and the lead clock runs ahead of it, to predict the player.
//!
//! Each clock is local time plus an offset, and each offset is measured from when packets were sent and when
//! they arrived. No measurement depends on where the clocks stand, so there is no feedback to oscillate.

use std::collections::VecDeque;
use std::time::Duration;

use sortie_core::TICK_HZ;

/// How many measurements are kept: about two seconds' worth.
pub(crate) const WINDOW_SAMPLES: usize = 64;
/// This many of the worst measurements in a full window are ignored.
const OUTLIERS: usize = 2;
/// When this many measurements in a row are [`JUMP_AHEAD_TICKS`] better than the worst, the older ones came
/// from a stall, and are forgotten.
const RECOVERY_SAMPLES: usize = 6;
/// A clock that is further behind or ahead of its target than this jumps to it.
const JUMP_BEHIND_TICKS: f64 = 8.0;
const JUMP_AHEAD_TICKS: f64 = 30.0;
/// Otherwise the clock runs faster or slower by this share for each tick of error, up to the maximum.
const SLEW_PER_TICK: f64 = 0.02;
const MAX_SLEW: f64 = 0.1;

/// A duration, in ticks.
pub(crate) fn to_ticks(time: Duration) -> f64 {
    time.as_secs_f64() * f64::from(TICK_HZ)
}

/// Recent measurements of the delay in one direction, in ticks. Each also includes the difference between
/// the two machines' clocks, which cancels out of a round trip.
#[derive(Default)]
pub(crate) struct DelaySamples {
    /// Oldest first.
    recent: VecDeque<f64>,
    sorted: Vec<f64>,
}

impl DelaySamples {
    pub(crate) fn push(&mut self, delay: f64) {
        self.recent.push_back(delay);
        let is_far_better = |it: &f64| self.worst().is_some_and(|worst| worst - it > JUMP_AHEAD_TICKS);
        let has_recovered = self.recent.iter().rev().take(RECOVERY_SAMPLES).all(is_far_better);
        let keep = if has_recovered { RECOVERY_SAMPLES } else { WINDOW_SAMPLES };
        self.recent.drain(..self.recent.len().saturating_sub(keep));
        self.sorted.clear();
        self.sorted.extend(&self.recent);
        self.sorted.sort_unstable_by(f64::total_cmp);
    }

    /// The longest delay, apart from outliers.
    pub(crate) fn worst(&self) -> Option<f64> {
        self.sorted.iter().rev().nth(OUTLIERS * self.sorted.len() / WINDOW_SAMPLES).copied()
    }

    /// The shortest of the last few delays.
    pub(crate) fn recent_best(&self) -> Option<f64> {
        self.recent.iter().rev().take(RECOVERY_SAMPLES).copied().reduce(f64::min)
    }

    pub(crate) fn median(&self) -> Option<f64> {
        self.sorted.get(self.sorted.len() / 2).copied()
    }
}

/// Local time plus an offset, which moves toward its target too slowly for a player to notice.
#[derive(Default)]
pub(crate) struct SlewedClock {
    /// In ticks. It is `None` until there has been a target.
    offset: Option<f64>,
}

impl SlewedClock {
    /// The clock's reading, in ticks, at the local time `now`.
    pub(crate) fn tick_at(&self, now: Duration) -> Option<f64> {
        Some(to_ticks(now) + self.offset?)
    }

    /// Moves the offset toward `target`, as far as it may go in `elapsed`.
    pub(crate) fn slew_toward(&mut self, target: f64, elapsed: Duration) {
        let offset = self.offset.get_or_insert(target);
        let error = target - *offset;
        if (-JUMP_AHEAD_TICKS..JUMP_BEHIND_TICKS).contains(&error) {
            let max_change = (error.abs() * SLEW_PER_TICK).min(MAX_SLEW) * to_ticks(elapsed);
            *offset += error.clamp(-max_change, max_change);
        } else {
            *offset = target;
        }
    }

    /// Sets the clock back at once if its offset is over `max_offset`.
    pub(crate) fn limit_offset(&mut self, max_offset: f64) {
        self.offset = self.offset.map(|offset| offset.min(max_offset));
    }
}
