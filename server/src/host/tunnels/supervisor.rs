//! Keeps one peer's data channel from harming the server.
//!
//! DTLS and SCTP are large protocols, and an open channel runs on the tick's threads. A peer that makes them panic,
//! or makes them slow, as by opening thousands of streams, loses its channel and plays on over its WebSocket.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

/// How many times slower the code is in a build that is not optimised.
const SLOWNESS: u32 = if cfg!(debug_assertions) { 10 } else { 1 };
/// A channel may use one part in this many of a thread. An honest one uses about a tenth of that.
const THREAD_SHARE: u32 = 50 / SLOWNESS;
/// The time that a channel may save up for its handshake, which takes a few milliseconds and runs on no tick's thread.
const MAX_SAVED_IN_HANDSHAKE: Duration = Duration::from_millis(50).saturating_mul(SLOWNESS);
/// The time that an open channel may save up, and so about the most by which it can delay a tick.
const MAX_SAVED: Duration = Duration::from_millis(5).saturating_mul(SLOWNESS);

/// Why a channel must close.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("it panicked")]
    Panicked,
    #[error("it took too much time")]
    TooSlow,
}

/// Runs one channel's work, catches its panics, and holds it to a budget of processor time.
pub(super) struct Supervisor {
    saved: Duration,
    max_saved: Duration,
    updated_at: Instant,
}

impl Supervisor {
    pub(super) fn new(now: Instant) -> Self {
        Self { saved: MAX_SAVED_IN_HANDSHAKE, max_saved: MAX_SAVED_IN_HANDSHAKE, updated_at: now }
    }

    /// Changes to the allowance of an open channel.
    pub(super) fn end_handshake(&mut self) {
        self.saved = MAX_SAVED;
        self.max_saved = MAX_SAVED;
    }

    /// Does the work, and charges its time. After a fault, whatever the work has touched must be dropped.
    pub(super) fn run<T>(&mut self, now: Instant, work: impl FnOnce() -> T) -> Result<T, Fault> {
        let began = thread_time();
        let result = catch_unwind(AssertUnwindSafe(work)).map_err(|_| Fault::Panicked)?;
        self.charge(now, thread_time().saturating_sub(began))?;
        Ok(result)
    }

    fn charge(&mut self, now: Instant, cost: Duration) -> Result<(), Fault> {
        let earned = now.saturating_duration_since(self.updated_at) / THREAD_SHARE;
        self.updated_at = self.updated_at.max(now);
        self.saved = (self.saved + earned).min(self.max_saved).checked_sub(cost).ok_or(Fault::TooSlow)?;
        Ok(())
    }
}

/// The processor time that this thread has used. It stands still while a busy machine runs something else.
#[cfg(target_os = "linux")]
fn thread_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// The real time stands in, so a machine that is very busy may move a player to their WebSocket.
#[cfg(not(target_os = "linux"))]
fn thread_time() -> Duration {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    START.elapsed()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_fault_and_goes_no_further() {
        let now = Instant::now();
        assert_eq!(Supervisor::new(now).run(now, || 7), Ok(7));
        assert_eq!(Supervisor::new(now).run(now, || panic!("in str0m")), Err::<(), _>(Fault::Panicked));
    }

    #[test]
    fn an_open_channel_cannot_spend_what_its_handshake_left_or_save_as_much_again() {
        let start = Instant::now();
        let mut supervisor = Supervisor::new(start);
        assert_eq!(supervisor.charge(start, 2 * MAX_SAVED), Ok(()));
        supervisor.end_handshake();
        assert_eq!(supervisor.charge(start, MAX_SAVED), Ok(()));
        assert_eq!(supervisor.charge(start + Duration::from_secs(60), 2 * MAX_SAVED), Err(Fault::TooSlow));
    }

    #[test]
    fn a_channel_may_use_its_share_for_ever_and_twice_that_for_only_a_few_seconds() {
        let start = Instant::now();
        let seconds_until_fault = |shares: u32| {
            let mut supervisor = Supervisor::new(start);
            let step = Duration::from_millis(10);
            let fault = (1..100_000)
                .find(|&n| supervisor.charge(start + step * n, step * shares / THREAD_SHARE).is_err());
            fault.map(|n| (step * n).as_secs())
        };
        assert_eq!(seconds_until_fault(1), None);
        assert_eq!(seconds_until_fault(2), Some(2));
    }
}
