//! A simulated bad network, for tests and load tests.

use std::collections::BTreeMap;
use std::time::Duration;

use sortie_core::Rng;

/// The longest that a reordered datagram is held back.
const MAX_HOLD: Duration = Duration::from_millis(300);

/// What a link does to datagrams.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Faults {
    /// Added to the round trip: half each way.
    pub latency: Duration,
    /// Each datagram is delayed by up to this much more, so some overtake others.
    pub jitter: Duration,
    /// The share lost, each way.
    pub loss: f32,
    /// Loss comes in bursts of up to this long. With zero, each datagram is lost or not independently.
    pub burst: Duration,
    /// The share that arrives twice.
    pub duplication: f32,
    /// The share that is held back for up to 300 ms, far beyond the jitter.
    pub reordering: f32,
}

/// One direction of a simulated link. It delays, drops, duplicates and reorders datagrams.
pub struct Pipe {
    faults: Faults,
    rng: Rng,
    /// Time is cut into periods of random length. Each drops either every datagram or none.
    period_ends_at: Duration,
    is_dropping: bool,
    /// Datagrams, keyed by when they are due and then by their order of entry.
    in_flight: BTreeMap<(Duration, u64), Vec<u8>>,
    entered: u64,
}

impl Pipe {
    /// The seed picks which datagrams are affected.
    pub fn new(faults: Faults, seed: u64) -> Self {
        Self {
            faults,
            rng: Rng::new(seed),
            period_ends_at: Duration::ZERO,
            is_dropping: false,
            in_flight: BTreeMap::new(),
            entered: 0,
        }
    }

    /// The link's current faults.
    pub fn faults(&self) -> Faults {
        self.faults
    }

    /// Changes the faults for the datagrams that enter from now on.
    pub fn set_faults(&mut self, faults: Faults) {
        self.faults = faults;
        self.period_ends_at = Duration::ZERO;
    }

    /// Sends a datagram into the link.
    pub fn push(&mut self, now: Duration, datagram: &[u8]) {
        if now >= self.period_ends_at {
            self.period_ends_at = now + self.random_delay(self.faults.burst);
            self.is_dropping = self.rng.chance(self.faults.loss);
        }
        if self.is_dropping {
            return;
        }
        let copies = if self.rng.chance(self.faults.duplication) { 2 } else { 1 };
        for _ in 0..copies {
            let hold = if self.rng.chance(self.faults.reordering) { MAX_HOLD } else { Duration::ZERO };
            let due = now
                + self.faults.latency / 2
                + self.random_delay(self.faults.jitter)
                + self.random_delay(hold);
            self.entered += 1;
            self.in_flight.insert((due, self.entered), datagram.to_vec());
        }
    }

    /// The next datagram that has arrived by `now`.
    pub fn pop(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.in_flight.first_entry().filter(|first| first.key().0 <= now).map(|first| first.remove())
    }

    fn random_delay(&mut self, longest: Duration) -> Duration {
        longest.mul_f32(self.rng.between(0.0, 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COUNT: u32 = 50_000;

    /// Sends numbered datagrams 10 ms apart, and gives the numbers that arrive, in order of arrival.
    fn arrivals(faults: Faults) -> Vec<u32> {
        let mut pipe = Pipe::new(faults, 1);
        for number in 0..COUNT {
            pipe.push(Duration::from_millis(10) * number, &number.to_le_bytes());
        }
        let datagrams = std::iter::from_fn(|| pipe.pop(Duration::MAX));
        datagrams.map(|it| u32::from_le_bytes(it.try_into().unwrap())).collect()
    }

    fn percent(part: usize) -> u32 {
        (100.0 * part as f32 / COUNT as f32).round() as u32
    }

    #[test]
    fn bursts_lose_the_same_share_in_longer_runs() {
        for (burst_ms, runs) in [(0, 20..=22), (200, 1..=3)] {
            let out =
                arrivals(Faults { loss: 0.3, burst: Duration::from_millis(burst_ms), ..Faults::default() });
            assert!((68..=72).contains(&percent(out.len())));
            assert!(runs.contains(&percent(out.windows(2).filter(|pair| pair[1] > pair[0] + 1).count())));
        }
    }

    #[test]
    fn the_stated_shares_come_twice_and_out_of_order() {
        assert_eq!(percent(arrivals(Faults { duplication: 0.1, ..Faults::default() }).len()), 110);
        let out = arrivals(Faults { reordering: 0.05, ..Faults::default() });
        assert_eq!(percent(out.windows(2).filter(|pair| pair[1] < pair[0]).count()), 5);
    }
}
