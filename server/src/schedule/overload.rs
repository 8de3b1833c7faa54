//! Which rooms are overloaded. Such a room sheds work, by halving its snapshots.
//!
//! A room's load is the share of one thread that it needs to run every tick in full. A room is overloaded if it
//! needs more than a thread, or if the pool is overloaded and the room needs more than its fair share of it. So
//! a light room never sheds work on a heavy one's account.

use sortie_core::TICK;

use super::TickCost;

/// A load is a mean over about this many ticks.
const MEAN_OVER_TICKS: f32 = 120.0;
/// One tick counts as at most this much load, so that a single stall is not taken for overload.
const MAX_SAMPLE: f32 = 4.0;
/// Shedding begins when threads would be busy for over the first share of their time, and ends under the second.
const SHED_ABOVE: f32 = 0.95;
const RECOVER_BELOW: f32 = 0.8;

/// One room's load.
#[derive(Clone, Copy, Default)]
pub(super) struct RoomLoad {
    pub(super) mean: f32,
    pub(super) is_shedding: bool,
}

/// The loads at which any room begins and ceases to shed work.
#[derive(Clone, Copy)]
pub(super) struct Thresholds {
    shed_above: f32,
    recover_below: f32,
}

impl RoomLoad {
    pub(super) fn record(&mut self, cost: TickCost, thresholds: Thresholds) {
        let cost_in_full = if self.is_shedding { cost.total + cost.sheddable } else { cost.total };
        let sample = cost_in_full.div_duration_f32(TICK).min(MAX_SAMPLE);
        self.mean += (sample - self.mean) / MEAN_OVER_TICKS;
        let threshold = if self.is_shedding { thresholds.recover_below } else { thresholds.shed_above };
        self.is_shedding = self.mean > threshold;
    }
}

impl Thresholds {
    /// For rooms of those loads on that many threads.
    pub(super) fn new(mut loads: Vec<f32>, threads: usize) -> Self {
        loads.sort_by(f32::total_cmp);
        Self {
            shed_above: fair_share(&loads, threads, SHED_ABOVE),
            recover_below: fair_share(&loads, threads, RECOVER_BELOW),
        }
    }
}

/// The max-min fair share: the most that each room may have, if every thread is to be busy for at most
/// `utilisation` of its time. What the light rooms leave is divided equally among the rest.
fn fair_share(rising_loads: &[f32], threads: usize, utilisation: f32) -> f32 {
    let mut capacity = threads as f32 * utilisation;
    for (index, &load) in rising_loads.iter().enumerate() {
        let share = capacity / (rising_loads.len() - index) as f32;
        if load > share {
            return share.min(utilisation);
        }
        capacity -= load;
    }
    utilisation
}
