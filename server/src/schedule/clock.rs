//! When each of the server's ticks is due.

use std::time::Duration;

use sortie_core::{TICK, TICK_HZ};

use super::MAX_CATCH_UP_TICKS;

/// Waking up is most of what an empty server costs. So one that has had no datagram for this many ticks counts as
/// idle, and runs several ticks each time that it wakes.
const IDLE_AFTER_TICKS: u32 = 2 * TICK_HZ;
const TICKS_PER_IDLE_WAKE: u32 = 3;

/// Its times count from the first tick.
#[derive(Default)]
pub(super) struct TickClock {
    due: Duration,
    ticks_without_datagrams: u32,
}

impl TickClock {
    pub(super) fn is_due(&self, now: Duration) -> bool {
        self.due <= now
    }

    /// How long to sleep before the next tick.
    pub(super) fn time_to_sleep(&self, now: Duration) -> Duration {
        let is_idle = self.ticks_without_datagrams >= IDLE_AFTER_TICKS && !self.is_due(now);
        let extra_ticks = if is_idle { TICKS_PER_IDLE_WAKE - 1 } else { 0 };
        self.due.saturating_sub(now) + TICK * extra_ticks
    }

    /// Notes a tick that ended at `now`, and returns how many ticks are skipped after it.
    pub(super) fn advance(&mut self, now: Duration, had_datagrams: bool) -> u32 {
        self.ticks_without_datagrams =
            if had_datagrams { 0 } else { self.ticks_without_datagrams.saturating_add(1) };
        let ticks_behind = now.saturating_sub(self.due).div_duration_f64(TICK) as u32;
        let skipped = ticks_behind.saturating_sub(MAX_CATCH_UP_TICKS);
        self.due += TICK * (1 + skipped);
        skipped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_stall_is_skipped_but_for_a_few_ticks() {
        let mut clock = TickClock::default();
        let now = TICK * 1800;
        assert_eq!(clock.advance(now, true), 1800 - MAX_CATCH_UP_TICKS);
        for _ in 0..MAX_CATCH_UP_TICKS {
            assert!(clock.is_due(now));
            assert_eq!(clock.advance(now, true), 0);
        }
        assert_eq!(clock.time_to_sleep(now), TICK);
    }

    #[test]
    fn an_idle_server_wakes_a_third_as_often_and_loses_no_tick_until_a_datagram_comes() {
        let mut clock = TickClock::default();
        let mut now = Duration::ZERO;
        let wakes_in_each_second = [false, false, false, true].map(|had_datagrams| {
            let mut wakes = 0;
            for _ in 0..TICK_HZ {
                let sleep = clock.time_to_sleep(now);
                wakes += u32::from(!sleep.is_zero());
                now += sleep;
                assert_eq!(clock.advance(now, had_datagrams), 0);
            }
            wakes
        });
        assert_eq!(wakes_in_each_second, [59, 60, 20, 58]);
        assert_eq!(now, TICK * (4 * TICK_HZ - 1));
    }
}
