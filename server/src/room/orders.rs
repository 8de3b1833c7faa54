//! What an operator can see of one room, and do to it.

use sortie_core::{Outcome, TICK, TICK_HZ};
use sortie_protocol::ServerMessage;

use super::Room;
use super::roster::Seat;
use crate::gateway::{ClientId, Outgoing};
use crate::{PlayerStatus, Playlist};

impl Room {
    pub(crate) fn players(&self) -> impl Iterator<Item = PlayerStatus> {
        self.roster.seats.iter().map(|(&id, seat)| {
            let round_trip = self.round.as_ref().and_then(|round| round.round_trip_ticks(id));
            let ping_ms = round_trip.map(|ticks| TICK.mul_f32(ticks).as_millis() as u32);
            PlayerStatus { ping_ms, ..self.status_of(seat) }
        })
    }

    pub(crate) fn absentees(&self) -> impl Iterator<Item = PlayerStatus> {
        self.roster.absent.iter().map(|it| PlayerStatus { away: true, ..self.status_of(&it.seat) })
    }

    /// Does nothing if the client is not here.
    pub(crate) fn expel(&mut self, client: ClientId, reason: &str) {
        if self.roster.player_of(client).is_some() {
            self.roster.mail.push((client, Outgoing::Goodbye(reason.into())));
            self.dismiss(client);
        }
    }

    pub(crate) fn announce(&mut self, text: &str) {
        self.roster.tell_all(&ServerMessage::Announcement(text.into()));
    }

    pub(crate) fn skip_round(&mut self) {
        self.config.playlist.advance(Outcome::Won);
        self.restart();
    }

    pub(crate) fn replace_playlist(&mut self, playlist: Playlist, bots: u8) {
        (self.config.playlist, self.config.bots) = (playlist, bots);
        self.restart();
    }

    fn status_of(&self, seat: &Seat) -> PlayerStatus {
        PlayerStatus {
            id: seat.client.map(|client| client.0),
            name: seat.member.name.clone(),
            room: self.config.name.clone(),
            kind: seat.member.kind,
            points: seat.standing.score.points,
            seconds: self.now.since(seat.taken_at) / TICK_HZ,
            address: seat.newcomer.as_ref().map(|newcomer| newcomer.address),
            ping_ms: None,
            away: false,
            idle: seat.is_idle(),
        }
    }

    /// An empty room waits for its next client.
    fn restart(&mut self) {
        if self.round.take().is_some() {
            self.announce("The host has changed the round.");
            self.fill_for(self.roster.client_count());
            self.begin_round();
        }
    }
}
