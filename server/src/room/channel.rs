//! The two bounded channels between the coordinator and a room. They are all that the two share.
//!
//! Each side sends at most one batch in a tick. If the channel is full, the sender keeps the batch and adds to it,
//! so neither side ever waits for the other.

use std::net::SocketAddr;
use std::sync::mpsc::{Receiver, SyncSender, TrySendError, sync_channel};
use std::time::Duration;

use sortie_protocol::Reason;

use super::{Identity, PlayerStatus};
use crate::Playlist;
use crate::net::{ClientId, Datagrams, Outgoing, TokenNonce};

/// The batches that each channel holds.
pub(super) const CHANNEL_CAPACITY: usize = 4;

/// A batch from the coordinator to a room.
#[derive(Default)]
pub(crate) struct Delivery {
    pub(crate) commands: Vec<RoomCommand>,
    /// From the room's clients, still encrypted.
    pub(crate) datagrams: Datagrams,
}

/// What the coordinator tells a room to do. `Kick` and `Suspend` take the id of a player's first connection,
/// and the others take that of the new connection.
pub(crate) enum RoomCommand {
    /// Answer the handshake of the token with this nonce.
    ExpectToken(TokenNonce, ClientId),
    /// Seat a client that has connected.
    Seat(ClientId, Identity),
    /// Send a last message to a client that has connected and gets no seat.
    Reject(ClientId, Outgoing),
    /// Disconnect a player, and keep nothing for them.
    Kick(ClientId, Reason),
    /// Disconnect a player who has fallen silent. They can still resume.
    Suspend(ClientId),
    Announce(String),
    SkipRound,
    RestartRound,
    StartPlay,
    ReturnToLobby,
    /// Fill the room with bots up to this many players.
    SetBots(u8),
    ReplacePlaylist {
        playlist: Playlist,
        bots: u8,
    },
}

/// A batch from a room to the coordinator.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) connections: Vec<ConnectionChange>,
    /// Clients' datagrams that did not come, or came after a later one.
    pub(crate) lost_datagrams: u64,
    pub(crate) panics: u64,
    pub(crate) summary: RoomSummary,
}

pub(crate) enum ConnectionChange {
    Opened(ClientId, SocketAddr),
    Closed(ClientId, SocketAddr),
}

/// A room as it was at the end of a tick.
#[derive(Default)]
pub(crate) struct RoomSummary {
    /// How many deliveries it had acted on, since the server started.
    pub(crate) deliveries_applied: u64,
    /// Whether it had no round and no connection, and so needs no tick until its next delivery.
    pub(crate) is_idle: bool,
    pub(crate) mode: &'static str,
    pub(crate) map: String,
    pub(crate) is_in_lobby: bool,
    pub(crate) load: f32,
    pub(crate) is_shedding: bool,
    pub(crate) snapshot_interval: u8,
    /// Everyone who is seated, and then everyone whose seat is kept.
    pub(crate) seats: Vec<SeatSummary>,
}

pub(crate) struct SeatSummary {
    pub(crate) status: PlayerStatus,
    /// The id of the player's first connection. A fill-in bot has none.
    pub(crate) first_id: Option<ClientId>,
    /// How long the player has done nothing, if they count as idle.
    pub(crate) idle_ticks: Option<u32>,
    /// How long their client has sent nothing.
    pub(crate) silence: Duration,
}

/// One side's ends of the two channels.
pub(crate) struct Channel<Out, In> {
    sender: SyncSender<Out>,
    receiver: Receiver<In>,
    /// The batch that is being filled.
    pub(crate) outbox: Out,
}

/// The coordinator's ends, and the room's.
pub(crate) fn channels() -> (Channel<Delivery, Report>, Channel<Report, Delivery>) {
    let (to_room, from_coordinator) = sync_channel(CHANNEL_CAPACITY);
    let (to_coordinator, from_room) = sync_channel(CHANNEL_CAPACITY);
    (
        Channel { sender: to_room, receiver: from_room, outbox: Delivery::default() },
        Channel { sender: to_coordinator, receiver: from_coordinator, outbox: Report::default() },
    )
}

impl<Out: Default, In> Channel<Out, In> {
    /// Sends the outbox, and returns true. If there is no space for it, keeps it and returns false.
    pub(crate) fn flush(&mut self) -> bool {
        match self.sender.try_send(std::mem::take(&mut self.outbox)) {
            Ok(()) => true,
            Err(TrySendError::Full(batch) | TrySendError::Disconnected(batch)) => {
                self.outbox = batch;
                false
            }
        }
    }

    pub(crate) fn try_receive(&self) -> Option<In> {
        self.receiver.try_recv().ok()
    }
}
