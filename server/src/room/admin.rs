//! What an operator can see of one room, and do to it.

use std::net::IpAddr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sortie_core::{Outcome, PlayerKind, TICK_HZ, Team};
use sortie_protocol::{Reason, ServerMessage};

use super::Room;
use super::channel::SeatSummary;
use super::roster::Seat;
use crate::net::{ClientId, Outgoing};
use crate::{Playlist, TransportKind};

/// Someone in a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerStatus {
    /// Unique on the server, and new for each connection. A fill-in bot has none.
    pub id: Option<u64>,
    /// Cleaned, and unique in the room.
    pub name: String,
    /// The room's name.
    pub room: String,
    /// Person or bot.
    pub kind: PlayerKind,
    /// Their team, in a round that is played in teams.
    #[serde(default)]
    pub team: Option<Team>,
    /// In this round.
    pub points: i32,
    /// How long they have been in the room.
    pub seconds: u32,
    /// Where they joined from. A fill-in bot has none.
    pub address: Option<IpAddr>,
    /// What carries their datagrams, which only the coordinator knows. A fill-in bot has none.
    pub transport: Option<TransportKind>,
    /// The round trip as the server sees it, to within a tick or two.
    pub ping_ms: Option<u32>,
    /// Whether they have lost their connection, and may yet come back to their seat.
    pub away: bool,
    /// Whether they have done nothing for so long that they give way to a newcomer.
    #[serde(default)]
    pub idle: bool,
}

impl Room {
    /// Everyone who is seated, and then everyone whose seat is kept.
    pub(super) fn seat_summaries(
        &self,
        silence_of: impl Fn(ClientId) -> Option<Duration>,
    ) -> Vec<SeatSummary> {
        let mut summaries = Vec::with_capacity(self.roster.seats.len() + self.roster.reserved.len());
        for (&id, seat) in &self.roster.seats {
            let mut summary = self.summarise(seat);
            summary.status.ping_ms = self.ping_ms(id);
            summary.status.team = self.team_of(id);
            summary.silence = seat.client.and_then(&silence_of).unwrap_or_default();
            summaries.push(summary);
        }
        for reservation in &self.roster.reserved {
            let mut summary = self.summarise(&reservation.seat);
            summary.status.away = true;
            summaries.push(summary);
        }
        summaries
    }

    /// Removes a player, whether they are connected or their seat is only kept.
    pub(super) fn kick(&mut self, first_id: ClientId, reason: Reason) {
        match self.roster.client_of(first_id) {
            Some(client) => self.disconnect(client, reason),
            None => self.cancel_reservation(first_id),
        }
    }

    /// Tells a seated client why it must go, and frees its seat.
    pub(super) fn disconnect(&mut self, client: ClientId, reason: Reason) {
        self.roster.outbox.push((client, Outgoing::Goodbye(reason)));
        self.remove_client(client);
    }

    pub(super) fn announce(&mut self, text: &str) {
        self.roster.broadcast(&ServerMessage::Announcement(text.into()));
    }

    pub(super) fn skip_round(&mut self) {
        self.advance_playlist(Outcome::Won);
        self.announce_new_round();
        self.replace_round();
    }

    /// Plays the same round again from its start.
    pub(super) fn restart_round(&mut self) {
        self.retract_result();
        self.announce_new_round();
        self.replace_round();
    }

    /// Changes how many players bots fill the room up to. A round that has begun goes on, but one that has not gives
    /// way to a map that suits the new number.
    pub(super) fn set_bots(&mut self, bots: u8) {
        self.config.bots = bots;
        let has_begun = self.round.is_some() && !self.is_in_lobby();
        if !has_begun && self.config.skip_unsuited_maps(self.roster.client_count()) {
            self.replace_round();
        } else if self.round.is_some() {
            self.adjust_fill_in_bots();
        }
    }

    pub(super) fn replace_playlist(&mut self, playlist: Playlist, bots: u8) {
        self.config.playlist = playlist;
        self.config.bots = bots;
        self.config.skip_unsuited_maps(self.roster.client_count());
        self.announce_new_round();
        self.replace_round();
    }

    fn summarise(&self, seat: &Seat) -> SeatSummary {
        let status = PlayerStatus {
            id: seat.client.map(|client| client.0),
            name: seat.member.name.clone(),
            room: self.config.name.clone(),
            kind: seat.member.kind,
            team: seat.standing.score.team,
            points: seat.standing.score.points,
            seconds: self.now.since(seat.taken_at) / TICK_HZ,
            address: seat.address(),
            transport: None,
            ping_ms: None,
            away: false,
            idle: seat.is_idle(),
        };
        SeatSummary {
            status,
            first_id: seat.first_id(),
            idle_ticks: seat.is_idle().then(|| self.now.since(seat.active_at)),
            silence: Duration::ZERO,
        }
    }

    /// Tells players why their round is about to end. In the lobby they see the change for themselves.
    pub(super) fn announce_new_round(&mut self) {
        if !self.is_in_lobby() {
            self.roster.broadcast(&ServerMessage::RoundChanged);
        }
    }

    /// Drops the round for the playlist's current one. An empty room has none, and waits for its next client.
    pub(super) fn replace_round(&mut self) {
        if self.round.take().is_some() {
            self.adjust_fill_in_bots();
            self.begin_round();
        }
    }
}
