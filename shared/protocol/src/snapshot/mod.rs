//! Delta snapshots. Each fits one datagram and is never resent.
//!
//! An entity's baselines are its last two states that the client has acknowledged. Both ends extrapolate a
//! state from those, and a snapshot holds only the difference between that and the true state.

mod decoder;
mod effects;
mod encoder;
mod history;
mod slots;
mod update;

pub use decoder::{Snapshot, SnapshotDecoder};
pub use effects::EncodedEffect;
pub use encoder::SnapshotEncoder;
pub use history::EntityHistory;
use sortie_core::Tick;

/// How old a baseline may be, and how long an effect is worth sending.
const HISTORY_TICKS: u32 = 64;

/// Which snapshots a client has received.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Acks {
    /// The tick of the newest snapshot received.
    pub newest: Tick,
    /// Bit n is set if the snapshot of n + 1 ticks before the newest was received.
    pub earlier: u16,
}

impl Acks {
    fn add_newer(&mut self, tick: Tick) {
        let all = u32::from(self.earlier) << 1 | 1;
        self.earlier = all.checked_shl(tick.since(self.newest) - 1).unwrap_or(0) as u16;
        self.newest = tick;
    }

    /// Whether the snapshot of `tick` was received, or `None` if these acknowledgements do not cover that tick.
    fn contains(self, tick: Tick) -> Option<bool> {
        match self.newest.0.checked_sub(tick.0)? {
            0 => Some(true),
            age => self.earlier.checked_shr(age - 1).map(|bits| bits & 1 == 1),
        }
    }
}
