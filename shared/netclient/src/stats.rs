//! A client's statistics.

use sortie_core::StatEvent;

/// A connection's totals so far, and its present quality.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    /// Snapshots received and used.
    pub snapshots: u64,
    /// The bytes of those snapshots, without any header.
    pub snapshot_bytes: u64,
    /// Bytes received, with the transport's headers.
    pub down_bytes: u64,
    /// Bytes sent, with the transport's headers.
    pub up_bytes: u64,
    /// Snapshots that moved the predicted avatar by more than 1 cm.
    pub corrections: u64,
    /// How often the client has come back to its seat after losing the connection.
    pub resumes: u64,
    /// The player's shots, hits and kills, and the hits taken.
    pub stat_counts: StatCounts,
    /// The round trip, in milliseconds. It is measured by inputs, so a spectator's is 0.
    pub round_trip_ms: f32,
    /// The share of recent snapshots that were lost.
    pub loss: f32,
}

/// A count of each [`StatEvent`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StatCounts {
    /// Shots fired.
    pub shots: u64,
    /// Hits scored.
    pub hits: u64,
    /// Kills.
    pub kills: u64,
    /// Hits taken.
    pub hurts: u64,
}

impl StatCounts {
    pub(crate) fn count(&mut self, stat_event: StatEvent) {
        *match stat_event {
            StatEvent::Shot => &mut self.shots,
            StatEvent::Hit => &mut self.hits,
            StatEvent::Kill => &mut self.kills,
            StatEvent::Hurt => &mut self.hurts,
        } += 1;
    }
}
