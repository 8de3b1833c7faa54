//! A room with its own gateway. Workers share nothing, so each runs its whole tick, from decryption to encryption,
//! on any thread.

use std::net::SocketAddr;
use std::time::Duration;

use sortie_core::{TICK, Tick};
use sortie_protocol::Reason;

use super::Room;
use super::channel::{
    CHANNEL_CAPACITY, Channel, ConnectionChange, Delivery, Report, RoomCommand, RoomSummary,
};
use crate::net::{Gateway, Incoming, Outgoing, TokenIssuer};
use crate::{PhaseTimes, TickPhase, Turn};

/// The coordinator is told how the room stands at least this often by its own clock, and at once when someone comes or goes.
const REPORT_EVERY_TICKS: u32 = 6;

pub(crate) struct RoomWorker {
    room: Room,
    gateway: Gateway,
    channel: Channel<Report, Delivery>,
    deliveries_applied: u64,
    /// The server tick at which the next report is due. With none, it is due at the end of this tick.
    next_report_at: Option<Tick>,
    is_shedding: bool,
}

impl RoomWorker {
    pub(crate) fn new(room: Room, tokens: &TokenIssuer, channel: Channel<Report, Delivery>) -> Self {
        let gateway = Gateway::new(room.config.max_players, tokens);
        Self { room, gateway, channel, deliveries_applied: 0, next_report_at: None, is_shedding: false }
    }

    pub(crate) fn room(&self) -> &Room {
        &self.room
    }

    /// Runs one tick, and returns how long each phase took by `clock`. Its datagrams then wait for
    /// [`send_datagrams`](Self::send_datagrams).
    pub(crate) fn tick(&mut self, turn: Turn, clock: impl Fn() -> Duration) -> PhaseTimes {
        let mut times = PhaseTimes::default();
        let mut phase_began = clock();
        for phase in TickPhase::ALL {
            match phase {
                TickPhase::Receive => self.receive(turn),
                TickPhase::Bots => self.room.catch_panic(Room::run_bots),
                TickPhase::Simulate => self.room.catch_panic(Room::step),
                TickPhase::Snapshot => self.room.catch_panic(Room::queue_snapshots),
                TickPhase::Send => {
                    self.set_shedding(turn.is_shedding && !self.is_idle());
                    self.flush();
                    self.report(turn);
                }
            }
            let now = clock();
            times[phase as usize] = now - phase_began;
            phase_began = now;
        }
        times
    }

    pub(crate) fn send_datagrams(&mut self, send: impl FnMut(SocketAddr, &[u8])) {
        self.gateway.send_datagrams(send);
    }

    /// Tells every client that the server is stopping, and disconnects them.
    pub(crate) fn close(&mut self, send: impl FnMut(SocketAddr, &[u8])) {
        self.gateway.close(&Reason::ShuttingDown);
        self.gateway.send_datagrams(send);
    }

    /// Acts on the coordinator's commands, and then on all that clients have sent since the last tick.
    fn receive(&mut self, turn: Turn) {
        self.gateway.set_time(TICK * turn.server_tick.0);
        // Under a flood, the coordinator may refill the channel as fast as this empties it.
        for _ in 0..CHANNEL_CAPACITY {
            let Some(Delivery { commands, mut datagrams }) = self.channel.try_receive() else { break };
            self.deliveries_applied += 1;
            for command in commands {
                self.apply(command);
                self.next_report_at = None;
            }
            datagrams.drain(|from, datagram| self.gateway.receive(from, datagram));
        }
        for (client, incoming) in self.gateway.poll() {
            match incoming {
                Incoming::Connected(address) => self.report_change(ConnectionChange::Opened(client, address)),
                Incoming::Inputs(bytes) => self.room.catch_panic(|room| room.on_inputs(client, &bytes)),
                Incoming::Message(bytes) => self.room.catch_panic(|room| room.on_message(client, &bytes)),
                Incoming::ProtocolError => self.room.catch_panic(|room| room.remove_client(client)),
                Incoming::Disconnected(address) => {
                    self.report_change(ConnectionChange::Closed(client, address));
                    self.room.catch_panic(|room| room.remove_client(client));
                }
                Incoming::Lost(address) => {
                    self.report_change(ConnectionChange::Closed(client, address));
                    self.room.catch_panic(|room| room.suspend(client));
                }
            }
        }
    }

    /// Whether the room needs no tick until its next delivery.
    fn is_idle(&self) -> bool {
        self.gateway.is_idle() && self.room.round.is_none()
    }

    fn apply(&mut self, command: RoomCommand) {
        match command {
            RoomCommand::ExpectToken(nonce, client) => self.gateway.expect_token(nonce, client),
            RoomCommand::Seat(client, _) if !self.gateway.is_connected(client) => {}
            RoomCommand::Seat(client, identity) => {
                let panics_before = self.room.panics;
                self.room.catch_panic(|room| room.seat(client, identity));
                if self.room.panics > panics_before {
                    self.gateway.queue(client, Outgoing::Goodbye(Reason::RoomFailed));
                }
            }
            RoomCommand::Reject(client, last_message) => self.gateway.queue(client, last_message),
            RoomCommand::Kick(first_id, reason) => self.room.catch_panic(|room| room.kick(first_id, reason)),
            RoomCommand::Suspend(first_id) => {
                if let Some(client) = self.room.roster.client_of(first_id) {
                    self.gateway.queue(client, Outgoing::Disconnect);
                    self.room.catch_panic(|room| room.suspend(client));
                }
            }
            RoomCommand::Announce(text) => self.room.announce(&text),
            RoomCommand::SkipRound => self.room.catch_panic(Room::skip_round),
            RoomCommand::RestartRound => self.room.catch_panic(Room::restart_round),
            RoomCommand::StartPlay => self.room.catch_panic(Room::start_play),
            RoomCommand::ReturnToLobby => self.room.catch_panic(Room::return_to_lobby),
            RoomCommand::SetBots(bots) => self.room.catch_panic(|room| room.set_bots(bots)),
            RoomCommand::ReplacePlaylist { playlist, bots } => {
                self.room.catch_panic(|room| room.replace_playlist(playlist, bots));
            }
        }
    }

    fn set_shedding(&mut self, is_shedding: bool) {
        if is_shedding == self.is_shedding {
            return;
        }
        self.is_shedding = is_shedding;
        self.room.set_shedding(is_shedding);
        if is_shedding {
            tracing::warn!(room = self.room.config.name, "overloaded; halving snapshots");
        } else {
            tracing::warn!(room = self.room.config.name, "recovered");
        }
    }

    fn flush(&mut self) {
        for (client, outgoing) in self.room.roster.outbox.drain(..) {
            self.gateway.queue(client, outgoing);
        }
        self.gateway.flush();
    }

    fn report_change(&mut self, change: ConnectionChange) {
        self.channel.outbox.connections.push(change);
        self.next_report_at = None;
    }

    fn report(&mut self, turn: Turn) {
        let is_idle = self.is_idle();
        let has_news = std::mem::take(&mut self.room.has_idleness_changed) || self.room.panics > 0;
        let is_due = self.next_report_at.is_none_or(|due| due <= turn.server_tick);
        if !(is_due || is_idle || has_news) {
            return;
        }
        let playlist = &self.room.config.playlist;
        let entry = playlist.current();
        let (mode, map) =
            if self.room.is_in_lobby() { playlist.mode_and_map() } else { (entry.mode, &*entry.map) };
        let summary = RoomSummary {
            deliveries_applied: self.deliveries_applied,
            is_idle,
            mode,
            map: map.into(),
            is_in_lobby: self.room.is_in_lobby(),
            load: if is_idle { 0.0 } else { turn.load },
            is_shedding: self.is_shedding,
            snapshot_interval: self.room.snapshot_interval,
            seats: self.room.seat_summaries(|client| self.gateway.silence(client)),
        };
        let report = &mut self.channel.outbox;
        report.summary = summary;
        report.lost_datagrams += self.gateway.take_lost_datagrams();
        report.panics += std::mem::take(&mut self.room.panics);
        let is_sent = self.channel.flush();
        self.next_report_at = is_sent.then(|| turn.server_tick + REPORT_EVERY_TICKS);
    }
}
