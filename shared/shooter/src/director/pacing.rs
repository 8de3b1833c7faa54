//! The cycle of build-up, peak and rest, and when the next group of guards is due.

use sortie_core::{Rng, TICK_HZ, Tick};

use crate::Pace;
use crate::tuning::DirectorTuning;

/// The share of a cycle's guards that is saved for its peak.
const PEAK_SHARE: f32 = 0.6;
/// A peak is over when no more than this share of the cycle's guards is left alive.
const FADED_SHARE: f32 = 0.15;
/// A party is calm below this intensity.
const CALM_INTENSITY: f32 = 0.3;
/// The time between two groups at a peak, for one player.
const PEAK_GAP_TICKS: u32 = 90;
/// A group at a peak has at least one in this many of the cycle's guards.
const MAX_PEAK_GROUPS: u32 = 10;
/// The next group is sent early once nobody has fired for this long.
const BORED_TICKS: u32 = 3 * TICK_HZ;

/// What the pace is decided by.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub(super) now: Tick,
    pub(super) intensity: f32,
    /// The living guards, without swarmers and the boss.
    pub(super) living: u16,
    /// Whether much of a swarm is alive or still to come.
    pub(super) is_swarming: bool,
    /// Whether the party is at work on its objective.
    pub(super) is_working: bool,
    /// The time since anyone fired, or since the last group was sent.
    pub(super) quiet_ticks: u32,
    pub(super) party_size: u32,
}

/// One build-up, its peak and its rest.
pub(super) struct Cycle {
    pub(super) pace: Pace,
    /// The guards that have not entered yet.
    pub(super) to_come: u16,
    size: u16,
    saved_for_peak: u16,
    /// When the present pace began.
    since: Tick,
    build_up_ticks: u32,
    next_group_at: Tick,
}

impl Cycle {
    /// A cycle that is at rest, and has no guards to send.
    pub(super) fn resting(now: Tick) -> Self {
        Self {
            pace: Pace::Rest,
            to_come: 0,
            size: 0,
            saved_for_peak: 0,
            since: now,
            build_up_ticks: 0,
            next_group_at: now,
        }
    }

    pub(super) fn new(size: u16, now: Tick, tuning: &DirectorTuning, rng: &mut Rng) -> Self {
        Self {
            pace: Pace::BuildUp,
            to_come: size,
            size,
            saved_for_peak: (f32::from(size) * PEAK_SHARE) as u16,
            build_up_ticks: (f32::from(tuning.build_up_ticks) * rng.between(0.75, 1.25)) as u32,
            ..Self::resting(now)
        }
    }

    pub(super) fn begin_peak(&mut self, now: Tick) {
        self.pace = Pace::Peak;
        self.since = now;
        self.next_group_at = now;
    }

    /// Sends no more guards. A peak still lasts until those that it has sent have faded.
    pub(super) fn call_off(&mut self, now: Tick) {
        self.to_come = 0;
        if self.pace != Pace::Peak {
            *self = Self::resting(now);
        }
    }

    /// Goes on to the next pace if this one is over.
    pub(super) fn advance(&mut self, reading: &Reading, tuning: &DirectorTuning) {
        let elapsed = reading.now.since(self.since);
        match self.pace {
            Pace::BuildUp => {
                let has_run_dry = self.to_come <= self.saved_for_peak && is_dull(reading);
                let is_provoked = reading.is_working && elapsed >= self.build_up_ticks / 2;
                if elapsed >= self.build_up_ticks || has_run_dry || is_provoked {
                    self.begin_peak(reading.now);
                }
            }
            Pace::Peak => {
                let has_faded = f32::from(reading.living) <= f32::from(self.size) * FADED_SHARE;
                if self.to_come == 0
                    && !reading.is_swarming
                    && (has_faded || elapsed >= tuning.peak_ticks.into())
                {
                    self.pace = Pace::Rest;
                    self.since = reading.now;
                }
            }
            Pace::Rest => {}
        }
    }

    /// Gives a peak one more guard if the party has outrun those that it sent.
    pub(super) fn top_up_if_dull(&mut self, reading: &Reading) {
        if self.pace == Pace::Peak && self.to_come == 0 && reading.quiet_ticks >= BORED_TICKS {
            self.to_come = 1;
        }
    }

    /// Whether the party has rested enough for another cycle.
    pub(super) fn is_over(&self, reading: &Reading, tuning: &DirectorTuning) -> bool {
        let longest = u32::from(tuning.rest_ticks);
        let rest_ticks = if reading.intensity < CALM_INTENSITY { longest / 2 } else { longest };
        self.pace == Pace::Rest && reading.now.since(self.since) >= rest_ticks
    }

    /// Returns the size of the group that should set out now, if one should.
    pub(super) fn take_group(&mut self, reading: &Reading, rng: &mut Rng) -> Option<u16> {
        let Reading { now, party_size, .. } = *reading;
        // A cycle that is large for its party comes in larger groups, and not only for longer.
        let large = u32::from(self.size) / MAX_PEAK_GROUPS;
        let (available, usual) = match self.pace {
            Pace::BuildUp => {
                (self.to_come.saturating_sub(self.saved_for_peak), (1 + party_size / 3).max(large / 2))
            }
            Pace::Peak => (self.to_come, (2 + party_size / 2).max(large)),
            Pace::Rest => return None,
        };
        if available == 0 || (now < self.next_group_at && !is_dull(reading)) {
            return None;
        }
        let group = ((usual + rng.below(2)) as u16).min(available);
        let gap_ticks = if self.pace == Pace::Peak {
            PEAK_GAP_TICKS / party_size.isqrt()
        } else {
            (self.since + self.build_up_ticks).since(now) / u32::from(available) * u32::from(group)
        };
        self.next_group_at = now + gap_ticks;
        Some(group)
    }
}

/// Whether the party has nobody to fight.
fn is_dull(reading: &Reading) -> bool {
    reading.quiet_ticks >= if reading.living == 0 { TICK_HZ } else { BORED_TICKS }
}
