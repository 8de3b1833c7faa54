//! Each client's round trip, for the scoreboard.

use sortie_core::{PlayerId, TICK, TICK_HZ};
use sortie_protocol::ServerMessage;

use super::Room;

pub(super) const PINGS_EVERY_TICKS: u32 = 2 * TICK_HZ;
/// A smaller change is only the measurement's noise, and is not sent.
const MIN_CHANGE_MS: u16 = 5;

impl Room {
    /// A client's round trip, once it has sent an input in this round.
    pub(super) fn ping_ms(&self, id: PlayerId) -> Option<u32> {
        let ticks = self.round.as_ref()?.round_trip_ticks(id)?;
        Some(TICK.mul_f32(ticks).as_millis() as u32)
    }

    /// Tells the clients of the round trips that have changed.
    pub(super) fn publish_pings(&mut self) {
        let mut changed = Vec::new();
        for (&id, seat) in &self.roster.seats {
            let Some(ping_ms) = self.ping_ms(id) else { continue };
            let ping_ms = u16::try_from(ping_ms).unwrap_or(u16::MAX);
            if seat.published_ping_ms.is_none_or(|old| old.abs_diff(ping_ms) >= MIN_CHANGE_MS) {
                changed.push((id, ping_ms));
            }
        }
        for &(id, ping_ms) in &changed {
            self.roster.seats.entry(id).and_modify(|seat| seat.published_ping_ms = Some(ping_ms));
        }
        if !changed.is_empty() {
            self.roster.broadcast(&ServerMessage::Pings(changed));
        }
    }
}
