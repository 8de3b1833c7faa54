//! The coordinator's side of one room: the channel to it, and what is known of it.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use sortie_core::PlayerKind;
use sortie_protocol::{Reason, RoomInfo};

use crate::net::{ClientId, TokenIssuer};
use crate::room::{Channel, Delivery, Identity, Report, RoomCommand, RoomSummary, SeatSummary};
use crate::{Playlist, RoomConfig, TransportKind};

/// The datagrams in one delivery. More are dropped, so a stuck room takes bounded memory.
const MAX_DATAGRAMS_PER_DELIVERY: usize = 4096;
/// With this many commands unsent, a room takes no more joins or admin commands. Those that seat and remove
/// players are still queued, as there can be no more of them than the room has connections.
const MAX_UNSENT_COMMANDS: usize = 4096;
/// The names that `/v1/info` gives for one room.
const MAX_LISTED_NAMES: usize = 32;

pub(super) struct RoomHandle {
    pub(super) name: String,
    pub(super) seats: u8,
    pub(super) tokens: TokenIssuer,
    /// A copy of the room's, for the files that it serves.
    pub(super) playlist: Playlist,
    /// The newest that the room has sent.
    pub(super) summary: RoomSummary,
    /// The room's players, by the id of their first connection. The coordinator changes this as soon as it decides
    /// something, so that it never gives a seat twice while a command is on its way.
    occupants: BTreeMap<ClientId, Occupant>,
    channel: Channel<Delivery, Report>,
    deliveries_sent: u64,
}

/// A player who has a seat, or for whom one is kept.
pub(super) struct Occupant {
    pub(super) identity: Identity,
    /// The id of their newest connection.
    pub(super) client: ClientId,
    /// What carries that connection.
    transport: TransportKind,
    /// Whether they have lost their connection. They then count toward no limit.
    pub(super) is_away: bool,
    pub(super) idle_ticks: Option<u32>,
    pub(super) silence: Duration,
    /// The delivery with the last command about them. A summary from before it says nothing new of them.
    last_delivery: u64,
}

impl RoomHandle {
    pub(super) fn new(
        config: &RoomConfig,
        snapshot_interval: u8,
        channel: Channel<Delivery, Report>,
    ) -> Self {
        let entry = config.playlist.current();
        let summary = RoomSummary {
            is_idle: true,
            mode: entry.mode,
            map: entry.map.clone(),
            is_in_lobby: config.has_lobby,
            snapshot_interval,
            ..RoomSummary::default()
        };
        Self {
            name: config.name.clone(),
            seats: config.max_players,
            tokens: TokenIssuer::random(),
            playlist: config.playlist.clone(),
            summary,
            occupants: BTreeMap::new(),
            channel,
            deliveries_sent: 0,
        }
    }

    pub(super) fn info(&self) -> RoomInfo {
        RoomInfo {
            name: self.name.clone(),
            mode: self.summary.mode.into(),
            map: self.summary.map.clone(),
            campaign: self.playlist.progress().is_some(),
            players: self.occupants().filter(|occupant| !occupant.is_away).count() as u32,
            max_players: self.seats.into(),
            names: Vec::new(),
        }
    }

    /// The names of the connected clients, people first.
    pub(super) fn names(&self) -> Vec<String> {
        let clients = self.seat_summaries().filter(|seat| seat.first_id.is_some() && !seat.status.away);
        let mut clients: Vec<_> = clients.map(|seat| &seat.status).collect();
        clients.sort_by_key(|client| client.kind != PlayerKind::Person);
        clients.into_iter().take(MAX_LISTED_NAMES).map(|client| client.name.clone()).collect()
    }

    pub(super) fn occupants(&self) -> impl Iterator<Item = &Occupant> {
        self.occupants.values()
    }

    /// The seats in the room's last summary, less those of players who have been kicked since.
    pub(super) fn seat_summaries(&self) -> impl Iterator<Item = &SeatSummary> {
        let seats = self.summary.seats.iter();
        seats.filter(|seat| seat.first_id.is_none_or(|first_id| self.occupants.contains_key(&first_id)))
    }

    /// Whether the room needs ticks.
    pub(super) fn is_busy(&self) -> bool {
        !self.summary.is_idle || self.summary.deliveries_applied < self.deliveries_sent
    }

    /// Whether the room has let too many commands pile up.
    pub(super) fn is_unresponsive(&self) -> bool {
        self.channel.outbox.commands.len() >= MAX_UNSENT_COMMANDS
    }

    /// Returns false if the datagram had to be dropped.
    pub(super) fn queue_datagram(&mut self, from: SocketAddr, datagram: &[u8]) -> bool {
        let datagrams = &mut self.channel.outbox.datagrams;
        let has_space = datagrams.len() < MAX_DATAGRAMS_PER_DELIVERY;
        if has_space {
            datagrams.push(from, datagram);
        }
        has_space
    }

    /// Returns the number of the delivery that will carry the command.
    pub(super) fn queue_command(&mut self, command: RoomCommand) -> u64 {
        self.channel.outbox.commands.push(command);
        self.deliveries_sent + 1
    }

    pub(super) fn seat(&mut self, client: ClientId, identity: Identity, transport: TransportKind) {
        let last_delivery = self.queue_command(RoomCommand::Seat(client, identity.clone()));
        let occupant = Occupant {
            identity,
            client,
            transport,
            is_away: false,
            idle_ticks: None,
            silence: Duration::ZERO,
            last_delivery,
        };
        self.occupants.insert(occupant.identity.first_id, occupant);
    }

    /// Notes a browser's change of path, if that client is in this room. The status shows it after the next report.
    pub(super) fn set_transport(&mut self, client: ClientId, transport: TransportKind) {
        if let Some(occupant) = self.occupants.values_mut().find(|occupant| occupant.client == client) {
            occupant.transport = transport;
        }
    }

    pub(super) fn kick(&mut self, first_id: ClientId, reason: Reason) {
        if self.occupants.remove(&first_id).is_some() {
            self.queue_command(RoomCommand::Kick(first_id, reason));
        }
    }

    pub(super) fn suspend(&mut self, first_id: ClientId) {
        let delivery = self.queue_command(RoomCommand::Suspend(first_id));
        if let Some(occupant) = self.occupants.get_mut(&first_id) {
            occupant.is_away = true;
            occupant.last_delivery = delivery;
        }
    }

    /// Sends the room what has been queued, if its channel has space.
    pub(super) fn flush(&mut self) {
        let Delivery { commands, datagrams } = &self.channel.outbox;
        let is_empty = commands.is_empty() && datagrams.is_empty();
        if !is_empty && self.channel.flush() {
            self.deliveries_sent += 1;
        }
    }

    /// The room's next report. Its summary is taken out of it, and kept here.
    pub(super) fn next_report(&mut self) -> Option<Report> {
        let mut report = self.channel.try_receive()?;
        self.summary = std::mem::take(&mut report.summary);
        self.update_occupants();
        for seat in &mut self.summary.seats {
            let occupant = seat.first_id.and_then(|first_id| self.occupants.get(&first_id));
            seat.status.transport = occupant.map(|occupant| occupant.transport);
        }
        Some(report)
    }

    /// Takes the room's word for each player, unless a command about them has yet to reach it.
    fn update_occupants(&mut self) {
        let seats: BTreeMap<_, _> =
            self.summary.seats.iter().filter_map(|seat| Some((seat.first_id?, seat))).collect();
        self.occupants.retain(|first_id, occupant| {
            if self.summary.deliveries_applied < occupant.last_delivery {
                return true;
            }
            let Some(seat) = seats.get(first_id) else { return false };
            occupant.client = seat.status.id.map_or(occupant.client, ClientId);
            occupant.identity.address = seat.status.address.unwrap_or(occupant.identity.address);
            occupant.is_away = seat.status.away;
            occupant.idle_ticks = seat.idle_ticks;
            occupant.silence = seat.silence;
            true
        });
    }
}
