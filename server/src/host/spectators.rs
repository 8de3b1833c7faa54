//! The server's spectators: how many there may be, and each room's [`Relay`] on the real clock.

use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use sortie_protocol::Reason;
use sortie_protocol::feed::{FeedMessage, FeedRequest};

use super::archive::RoundPiece;
use super::joins::unless_banned;
use super::{Shared, lock};
use crate::{AddressPrefix, Limits, Relay, RelayCursor};

/// Who may watch the rooms, and how late.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpectatorSettings {
    /// Spectators at once, over all rooms. 0 turns them off.
    pub max_spectators: u32,
    /// How long a round that has something to hide is held back.
    pub delay: Duration,
}

/// A spectator, as the host sees them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpectatorStatus {
    /// The room that they watch.
    pub room: String,
    /// Their address, by which they can be banned.
    pub address: IpAddr,
}

pub(super) struct Spectators {
    max_spectators: u32,
    started_at: Instant,
    /// By the index of the room.
    rooms: Vec<WatchedRoom>,
    /// The room and the address of each spectator.
    present: Mutex<Vec<(usize, IpAddr)>>,
}

struct WatchedRoom {
    name: String,
    relay: Mutex<Relay>,
}

/// One who has been admitted. They count until this is dropped.
pub(super) struct Spectator {
    shared: Arc<Shared>,
    room: usize,
    address: IpAddr,
    cursor: RelayCursor,
}

impl SpectatorSettings {
    /// The most that a host may allow. Each spectator holds a descriptor.
    pub const MAX_SPECTATORS: u32 = 512;
    /// The longest delay that a host may set.
    pub const MAX_DELAY: Duration = Duration::from_secs(600);
}

impl Default for SpectatorSettings {
    fn default() -> Self {
        Self { max_spectators: 64, delay: Duration::from_secs(20) }
    }
}

impl Spectators {
    pub(super) fn new(settings: SpectatorSettings, room_names: &[String]) -> Self {
        let room =
            |name: &String| WatchedRoom { name: name.clone(), relay: Relay::new(settings.delay).into() };
        Self {
            max_spectators: settings.max_spectators,
            started_at: Instant::now(),
            rooms: room_names.iter().map(room).collect(),
            present: Mutex::default(),
        }
    }

    pub(super) fn are_allowed(&self) -> bool {
        self.max_spectators > 0
    }

    pub(super) fn statuses(&self) -> Vec<SpectatorStatus> {
        let status = |&(room, address): &(usize, IpAddr)| SpectatorStatus {
            room: self.rooms[room].name.clone(),
            address,
        };
        lock(&self.present).iter().map(status).collect()
    }

    /// Takes the next piece of a room's recording.
    pub(super) fn pass_on(&self, room: usize, piece: &RoundPiece) {
        if !self.are_allowed() {
            return;
        }
        let mut relay = lock(&self.rooms[room].relay);
        let now = self.started_at.elapsed();
        match piece {
            RoundPiece::Opening { bytes, header, map, has_secrets } => {
                let map = header.map_file.map(|id| id.sha256).zip(map.clone());
                relay.begin_round(now, bytes, map, *has_secrets);
            }
            RoundPiece::Part { bytes, has_keyframe, last_tick } => {
                relay.add_part(now, bytes, *has_keyframe, *last_tick);
            }
            RoundPiece::Ending { bytes } => relay.end_round(now, bytes),
        }
    }

    /// The map with that hash, if a round that spectators may still be watching is played on it.
    pub(super) fn map(&self, sha256: [u8; 32]) -> Option<Arc<[u8]>> {
        self.rooms.iter().find_map(|room| lock(&room.relay).map(sha256))
    }

    fn enter(&self, room: usize, address: IpAddr, limits: Limits) -> Result<(), Reason> {
        let prefix = AddressPrefix::of(address);
        let address_share = limits.of(prefix).clients.get();
        let mut present = lock(&self.present);
        if present.len() >= self.max_spectators as usize {
            return Err(Reason::SpectatorsFull { spectators: self.max_spectators });
        }
        if present.iter().filter(|(_, other)| AddressPrefix::of(*other) == prefix).count()
            >= address_share as usize
        {
            return Err(Reason::AddressSpectatorsFull { spectators: address_share });
        }
        present.push((room, address));
        Ok(())
    }
}

impl Spectator {
    /// Checks the bans, the request and the limits. An address may have as many spectators as it may have clients.
    pub(super) fn admit(
        shared: &Arc<Shared>,
        request: &FeedRequest,
        address: IpAddr,
    ) -> Result<Self, Reason> {
        if !shared.spectators.are_allowed() {
            return Err(Reason::NoSpectators);
        }
        let room =
            unless_banned(shared, address, |coordinator| coordinator.admit_spectator(request, address))?;
        let limits = shared.coordinator().limits();
        shared.spectators.enter(room, address, limits)?;
        let name = &shared.spectators.rooms[room].name;
        shared.metrics.spectators_in(name).inc();
        tracing::info!(%address, room = name, "spectating");
        Ok(Self { shared: shared.clone(), room, address, cursor: RelayCursor::default() })
    }

    /// The encoded messages that are new to this spectator, and then the room's status. Fails if they are to be sent
    /// away: they have been banned since, or have fallen too far behind.
    pub(super) fn next_messages(&mut self) -> Result<Vec<Arc<[u8]>>, Reason> {
        let has_clients =
            unless_banned(&self.shared, self.address, |it| Ok::<_, Reason>(it.has_clients(self.room)))?;
        let spectators = &self.shared.spectators;
        let mut relay = lock(&spectators.rooms[self.room].relay);
        let now = spectators.started_at.elapsed();
        let mut messages = relay.read(now, &mut self.cursor)?;
        messages.push(FeedMessage::Status(relay.status(now, has_clients)).encode().into());
        Ok(messages)
    }
}

impl Drop for Spectator {
    fn drop(&mut self) {
        let spectators = &self.shared.spectators;
        let mut present = lock(&spectators.present);
        if let Some(index) = present.iter().position(|other| *other == (self.room, self.address)) {
            present.remove(index);
        }
        self.shared.metrics.spectators_in(&spectators.rooms[self.room].name).dec();
    }
}
