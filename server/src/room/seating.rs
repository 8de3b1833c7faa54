//! Players who join, leave, lose their connection and resume, and the bots that fill in for them.

use sortie_core::{PlayerId, TICK_HZ};
use sortie_protocol::{Member, RESUME_WITHIN_S, ServerMessage};
use sortie_replay::Player;

use super::roster::{Reservation, Seat};
use super::round::SavedPlayer;
use super::teams::Successor;
use super::{Identity, Room};
use crate::AddressPrefix;
use crate::admission::first_of_commonest_prefix;
use crate::net::{ClientId, Outgoing};

/// Beyond this many, the address that has the most loses its oldest.
const MAX_RESERVATIONS: usize = 255;

impl Room {
    /// Seats a client, and tells it of the room and the round. A player who is here already changes connection
    /// within the tick, so that rejoining dodges nothing.
    pub(super) fn seat(&mut self, client: ClientId, identity: Identity) {
        if let Some(old_client) = self.roster.client_of(identity.first_id) {
            self.roster.outbox.push((old_client, Outgoing::Disconnect));
            self.reserve_seat(old_client);
        }
        let reservation = self.roster.take_reservation(identity.first_id);
        let (earlier, saved) = reservation.map(|reservation| (reservation.seat, reservation.saved)).unzip();
        let earlier_team = earlier.as_ref().and_then(|seat| seat.standing.score.team);
        let successor = earlier_team.map_or(Successor::Joining, Successor::Resuming);
        self.fill_seats(self.roster.client_count() + 1, successor);
        let id = self.roster.add(Some((client, identity)), earlier.as_ref(), self.now);
        self.log_player(id, if earlier.is_some() { "resumed" } else { "joined" });

        let room = self.config.name.clone();
        self.roster
            .send(id, &ServerMessage::Welcome { you: id, room, snapshot_interval: self.snapshot_interval });
        self.roster.send_roster(id);
        self.published_lobby = None;
        self.publish_lobby();
        self.published_story = None;
        self.publish_story();
        if earlier.is_none() && !self.settings.greeting.is_empty() {
            self.roster.send(id, &ServerMessage::Announcement(self.settings.greeting.clone()));
        }
        if self.round.is_some() {
            self.enter_round(id, saved.flatten());
            self.roster.send(id, &ServerMessage::Phase(self.phase));
        } else {
            self.begin_round();
        }
    }

    /// Frees the seat of a client that has disconnected or been kicked. Nothing is kept for it.
    pub(super) fn remove_client(&mut self, client: ClientId) {
        let Some(id) = self.roster.player_of(client) else { return };
        self.log_player(id, "left");
        self.unseat(id);
        self.after_departure();
    }

    /// Frees the seat of a client that has fallen silent, and makes a reservation so that it can resume.
    pub(super) fn suspend(&mut self, client: ClientId) {
        let Some(id) = self.roster.player_of(client) else { return };
        self.log_player(id, "lost");
        self.reserve_seat(client);
        self.limit_reservations();
        self.after_departure();
    }

    pub(super) fn cancel_reservation(&mut self, first_id: ClientId) {
        if self.roster.take_reservation(first_id).is_some() {
            self.after_departure();
        }
    }

    /// Counts a tick off each reservation, and drops those that have run out.
    pub(super) fn expire_reservations(&mut self) {
        let count_before = self.roster.reserved.len();
        self.roster.reserved.retain(|reservation| reservation.ticks_left > 0);
        for reservation in &mut self.roster.reserved {
            reservation.ticks_left -= 1;
        }
        if self.roster.reserved.len() < count_before {
            self.after_departure();
        }
    }

    /// Puts a seated player into the round's game.
    pub(super) fn enter_round(&mut self, id: PlayerId, saved: Option<SavedPlayer>) {
        let Seat { member, campaign_total, .. } = &self.roster.seats[&id];
        let Member { name, kind, colour, .. } = member.clone();
        let player = Player { id, name, kind, colour, campaign_total: *campaign_total };
        let stage = self.config.playlist.progress();
        self.with_round(|round, now| round.join(player, saved, stage, now));
        self.restore_chosen_team(id);
        if self.roster.seats[&id].is_idle() {
            self.with_round(|round, now| round.set_idle(id, true, now));
        }
    }

    /// Adds or removes fill-in bots to suit the clients who are seated.
    pub(super) fn adjust_fill_in_bots(&mut self) {
        self.fill_seats(self.roster.client_count(), Successor::Nobody);
    }

    /// Adds or removes fill-in bots to suit that many clients.
    fn fill_seats(&mut self, clients: usize, successor: Successor) {
        let wanted = usize::from(self.config.bots.min(self.config.max_players)).saturating_sub(clients);
        let present = self.roster.seats.len() - self.roster.client_count();
        for _ in wanted..present {
            if let Some(id) = self.bot_to_remove(successor) {
                self.unseat(id);
            }
        }
        for _ in present..wanted {
            let id = self.roster.add(None, None, self.now);
            self.enter_round(id, None);
        }
    }

    /// With no client left, the round stands still while anyone may resume. After that the room starts afresh.
    fn after_departure(&mut self) {
        match self.roster.client_count() {
            0 if self.roster.reserved.is_empty() => self.reset(),
            0 => {}
            _ => self.adjust_fill_in_bots(),
        }
    }

    fn log_player(&self, id: PlayerId, event: &str) {
        let seat = &self.roster.seats[&id];
        tracing::info!(
            room = self.config.name,
            player = seat.member.name,
            id = seat.client.map(|client| client.0),
            address = seat.address().map(tracing::field::display),
            "{event}"
        );
    }

    fn reserve_seat(&mut self, client: ClientId) {
        if let Some((seat, saved)) = self.roster.player_of(client).and_then(|id| self.unseat(id)) {
            self.roster.reserved.push(Reservation { seat, saved, ticks_left: RESUME_WITHIN_S * TICK_HZ });
        }
    }

    /// Drops a reservation if the newest has made too many. An address may have no more reservations than seats,
    /// so it cannot push out those of others.
    fn limit_reservations(&mut self) {
        let addresses = self.roster.reserved.iter().filter_map(|reservation| reservation.seat.address());
        let prefixes: Vec<_> = addresses.map(AddressPrefix::of).collect();
        let Some(&newest) = prefixes.last() else { return };
        let share = self.settings.limits.of(newest).clients.get() as usize;
        let dropped = if prefixes.iter().filter(|&&prefix| prefix == newest).count() > share {
            prefixes.iter().position(|&prefix| prefix == newest)
        } else if prefixes.len() > MAX_RESERVATIONS {
            first_of_commonest_prefix(prefixes.into_iter())
        } else {
            None
        };
        if let Some(index) = dropped {
            self.roster.reserved.remove(index);
        }
    }

    /// Takes a player out of the game and off the roster.
    fn unseat(&mut self, id: PlayerId) -> Option<(Seat, Option<SavedPlayer>)> {
        let saved = self.with_round(|round, now| round.leave(id, now));
        Some((self.roster.remove(id)?, saved))
    }
}
