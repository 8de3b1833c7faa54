//! The phases of a room's tick, by which metrics and benchmarks break its time down.

use std::time::Duration;

/// The parts of a tick, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TickPhase {
    /// Decrypting and reading what clients sent.
    Receive,
    /// The fill-in bots' thinking.
    Bots,
    /// The games' steps.
    Simulate,
    /// Choosing and encoding what each client is told.
    Snapshot,
    /// Encrypting and sending it.
    Send,
}

impl TickPhase {
    /// Every phase, in order.
    pub const ALL: [Self; 5] = [Self::Receive, Self::Bots, Self::Simulate, Self::Snapshot, Self::Send];

    /// Its name in metrics and benchmarks.
    pub fn as_str(self) -> &'static str {
        ["receive", "bots", "simulate", "snapshot", "send"][self as usize]
    }
}

/// How long each phase of a tick took, in the order of [`TickPhase::ALL`].
pub type PhaseTimes = [Duration; TickPhase::ALL.len()];
