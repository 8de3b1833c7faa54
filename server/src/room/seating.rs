//! Coming, going, and coming back.

use sortie_core::{PlayerId, PlayerKind, TICK_HZ};
use sortie_protocol::{RESUME_WITHIN_S, ServerMessage};

use super::roster::{Absentee, Seat};
use super::round::SavedPlayer;
use super::{Newcomer, Room};
use crate::AddressPrefix;
use crate::gateway::{ClientId, Outgoing};
use crate::limits::first_of_greediest;
use crate::resume_key::ResumeKey;

/// Beyond this many, the address that has the most loses its longest gone.
const MAX_ABSENTEES: usize = 255;

impl Room {
    /// Who joined with that key, if they are here or their seat is kept.
    pub(crate) fn holder_of(&self, key: &ResumeKey) -> Option<&Newcomer> {
        self.all_seats().filter_map(|seat| seat.newcomer.as_ref()).find(|newcomer| newcomer.key == *key)
    }

    /// Whose connection that is, or was if their seat is kept.
    pub(crate) fn player_with(&self, client: ClientId) -> Option<&Newcomer> {
        self.all_seats().find(|seat| seat.client == Some(client))?.newcomer.as_ref()
    }

    /// One who is here already changes connection within the tick, so that rejoining dodges nothing.
    pub(crate) fn admit(&mut self, client: ClientId, newcomer: Newcomer) {
        let present = self.roster.seats.values().find(|seat| seat.has_key(&newcomer.key));
        if let Some(old) = present.and_then(|seat| seat.client) {
            self.roster.mail.push((old, Outgoing::Cut));
            self.set_aside(old);
        }
        let absentee = self.roster.absent.extract_if(.., |it| it.seat.has_key(&newcomer.key)).next();
        let (earlier, saved) = absentee.map(|it| (it.seat, it.saved)).unzip();
        let (address, event) = (newcomer.address, if earlier.is_some() { "resumed" } else { "joined" });
        self.fill_for(self.roster.client_count() + 1);
        let id = self.roster.add(Some((client, newcomer)), earlier.as_ref(), self.now);
        let (room, player) = (self.config.name.clone(), &self.roster.seats[&id].member.name);
        tracing::info!(room, player, id = client.0, %address, "{event}");

        let snapshot_interval = self.snapshot_interval;
        self.roster.tell(id, &ServerMessage::Welcome { you: id, room, snapshot_interval });
        self.roster.introduce_to(id);
        if earlier.is_none() && !self.settings.greeting.is_empty() {
            self.roster.tell(id, &ServerMessage::Announcement(self.settings.greeting.clone()));
        }
        if self.round.is_some() {
            self.enter_round(id, saved.flatten());
            self.roster.tell(id, &ServerMessage::Phase(self.phase));
        } else {
            self.begin_round();
        }
    }

    /// For a client that has hung up, or been sent away.
    pub(crate) fn dismiss(&mut self, client: ClientId) {
        let Some(id) = self.roster.player_of(client) else { return };
        self.log_departure(id, "left");
        self.unseat(id);
        self.close_ranks();
    }

    /// For a client that has fallen silent, and may come back.
    pub(crate) fn suspend(&mut self, client: ClientId) {
        let Some(id) = self.roster.player_of(client) else { return };
        self.log_departure(id, "lost");
        self.set_aside(client);
        self.limit_absentees();
        self.close_ranks();
    }

    /// Gives up the seat that is kept for a silent client, if one is.
    pub(crate) fn forget(&mut self, client: ClientId) {
        if self.roster.absent.extract_if(.., |it| it.seat.client == Some(client)).next().is_some() {
            self.close_ranks();
        }
    }

    /// Lets a tick pass for those who are away.
    pub(super) fn count_absence(&mut self) {
        let before = self.roster.absent.len();
        self.roster
            .absent
            .retain_mut(|it| it.ticks_left.checked_sub(1).map(|left| it.ticks_left = left).is_some());
        if self.roster.absent.len() < before {
            self.close_ranks();
        }
    }

    pub(super) fn enter_round(&mut self, id: PlayerId, saved: Option<SavedPlayer>) {
        let (kind, stage) = (self.roster.seats[&id].member.kind, self.config.playlist.progress());
        self.with_round(|round, now| round.join(id, kind, saved, stage, now));
        if self.roster.seats[&id].is_idle() {
            self.with_round(|round, now| round.set_idle(id, true, now));
        }
    }

    /// Adds or removes fill-in bots to suit that many clients.
    pub(super) fn fill_for(&mut self, clients: usize) {
        let wanted = usize::from(self.config.bots.min(self.config.max_players)).saturating_sub(clients);
        let present = self.roster.seats.len() - self.roster.client_count();
        for _ in wanted..present {
            let last = self.roster.last_of(PlayerKind::FillIn).map(|seat| seat.member.id);
            last.and_then(|id| self.unseat(id));
        }
        for _ in present..wanted {
            let id = self.roster.add(None, None, self.now);
            self.enter_round(id, None);
        }
    }

    /// With no client, the round stands still while anyone may come back. Then the room starts afresh.
    fn close_ranks(&mut self) {
        match self.roster.client_count() {
            0 if self.roster.absent.is_empty() => self.reset(),
            0 => {}
            clients => self.fill_for(clients),
        }
    }

    /// Those that are kept for silent players too.
    fn all_seats(&self) -> impl Iterator<Item = &Seat> {
        self.roster.seats.values().chain(self.roster.absent.iter().map(|absentee| &absentee.seat))
    }

    fn log_departure(&self, id: PlayerId, how: &str) {
        let seat = &self.roster.seats[&id];
        let (room, player) = (&self.config.name, &seat.member.name);
        let address = seat.newcomer.as_ref().map(|newcomer| tracing::field::display(newcomer.address));
        tracing::info!(room, player, id = seat.client.map(|client| client.0), address, "{how}");
    }

    fn set_aside(&mut self, client: ClientId) {
        let Some((seat, saved)) = self.roster.player_of(client).and_then(|id| self.unseat(id)) else {
            return;
        };
        self.roster.absent.push(Absentee { seat, saved, ticks_left: RESUME_WITHIN_S * TICK_HZ });
    }

    /// An address has no more seats kept for it than it may sit in, so it cannot push out those of others.
    fn limit_absentees(&mut self) {
        let players = self.roster.absent.iter().filter_map(|absentee| absentee.seat.newcomer.as_ref());
        let sites: Vec<_> = players.map(|player| AddressPrefix::of(player.address)).collect();
        let Some(&newest) = sites.last() else { return };
        let share = self.settings.limits.of(newest).clients.get() as usize;
        let forgotten = if sites.iter().filter(|&&site| site == newest).count() > share {
            sites.iter().position(|&site| site == newest)
        } else if sites.len() > MAX_ABSENTEES {
            first_of_greediest(sites.into_iter())
        } else {
            None
        };
        if let Some(index) = forgotten {
            self.roster.absent.remove(index);
        }
    }

    fn unseat(&mut self, id: PlayerId) -> Option<(Seat, Option<SavedPlayer>)> {
        let saved = self.with_round(|round, now| round.leave(id, now));
        Some((self.roster.remove(id)?, saved))
    }
}
