//! The state that is sent to one player alone.

use sortie_core::{Angle, Tick, record};

use crate::{Avatar, Upgrades};

/// A player's own state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Own {
    /// The part that the client predicts.
    pub avatar: Avatar,
    /// The part that only the server changes.
    pub status: Status,
}
record!(Own { avatar, status });

/// The state of the round, as it concerns one player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// The yaw at which this life began. The client points its camera that way.
    pub spawn_yaw: Angle,
    /// The end of spawn protection, before which bullets do no harm.
    pub protected_until: Tick,
    /// When a dead player respawns, or 0 if that is not known.
    pub respawn_at: Tick,
    /// The progress of a revive that this player is giving or receiving.
    pub revive_percent: u8,
    /// The number of the wave, from 1. It is 0 before the first.
    pub wave: u8,
    /// The guards of this wave that are alive or still to come.
    pub guards_left: u16,
    /// When the next wave begins, during a break. It is 0 at other times.
    pub next_wave_at: Tick,
    /// The player's kills in this life.
    pub streak: u8,
    /// The three upgrades of which the player may pick one. It is empty when they have no pick, and has
    /// fewer when they lack fewer.
    pub offer: Upgrades,
    /// How many picks the player has, with the one on offer.
    pub picks: u8,
    /// One bit for each of the map's pickups that the player knows to be gone.
    pub(crate) taken: [u32; 2],
}
record!(Status {
    spawn_yaw,
    protected_until,
    respawn_at,
    revive_percent,
    wave,
    guards_left,
    next_wave_at,
    streak,
    offer,
    picks,
    taken
});

impl Status {
    /// The most pickups that a round has. A map's further markers are ignored.
    pub(crate) const MAX_PICKUPS: usize = 64;

    /// Whether the map's pickup of that index is there to be taken.
    pub fn has_pickup(&self, index: usize) -> bool {
        self.taken.get(index / 32).is_some_and(|bits| bits >> (index % 32) & 1 == 0)
    }
}
