//! The clock by which entities are interpolated. It runs far enough behind the arriving snapshots that there
//! is usually one on either side of it.

use std::time::Duration;

use sortie_core::Tick;

use crate::clock_sync::{DelaySamples, SlewedClock, to_ticks};

/// Each snapshot's weight in the running loss rate.
const LOSS_WEIGHT: f32 = 0.005;
/// The most lost snapshots that one gap counts as, so that a blackout does not swamp the loss rate.
const MAX_LOST_PER_GAP: u32 = 8;

#[derive(Default)]
pub(crate) struct ViewClock {
    /// Ticks from one snapshot to the next.
    snapshot_interval: u32,
    /// For each snapshot, the local time of its arrival less its tick.
    downlink: DelaySamples,
    newest_snapshot: Option<Tick>,
    loss: f32,
    clock: SlewedClock,
}

impl ViewClock {
    /// The room's tick to show at the local time `now`, once a snapshot has come.
    pub(crate) fn tick_at(&self, now: Duration) -> Option<f64> {
        self.clock.tick_at(now)
    }

    /// The share of recent snapshots that were lost.
    pub(crate) fn loss(&self) -> f32 {
        self.loss
    }

    pub(crate) fn downlink(&self) -> &DelaySamples {
        &self.downlink
    }

    pub(super) fn set_snapshot_interval(&mut self, ticks: u8) {
        self.snapshot_interval = ticks.into();
    }

    pub(super) fn on_snapshot(&mut self, now: Duration, tick: Tick) {
        self.downlink.push(to_ticks(now) - f64::from(tick.0));
        if let Some(previous) = self.newest_snapshot.replace(tick) {
            let intervals = tick.since(previous) / self.snapshot_interval.max(1);
            let lost = intervals.saturating_sub(1).min(MAX_LOST_PER_GAP);
            self.loss = self.loss * (1.0 - LOSS_WEIGHT).powi(1 + lost as i32) + LOSS_WEIGHT * lost as f32;
        }
    }

    /// Keeps the gap between two rounds' snapshots from counting as loss.
    pub(super) fn on_new_round(&mut self) {
        self.newest_snapshot = None;
    }

    pub(super) fn advance(&mut self, elapsed: Duration) {
        // How many snapshots in a row may be lost with no need to extrapolate.
        let losses_covered = match self.loss {
            ..0.003 => 0,
            ..0.1 => 1,
            _ => 2,
        };
        let margin = f64::from(self.snapshot_interval * (1 + losses_covered)) + 1.0;
        if let Some(worst) = self.downlink.worst() {
            self.clock.slew_toward(-worst - margin, elapsed);
        }
        // After the server has stalled, the clock is ahead of every snapshot. It jumps back, as slewing back
        // would mean seconds of extrapolation.
        if let Some(best) = self.downlink.recent_best() {
            self.clock.limit_offset(-best - f64::from(self.snapshot_interval));
        }
    }
}
