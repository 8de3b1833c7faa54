//! The lobby, in which a room waits until its people are ready.
//!
//! The round has begun and stands still meanwhile, so clients load its map as they wait. A client can only say
//! whether it is ready. Everything else here is an admin command.

use sortie_core::{PlayerId, PlayerKind};
use sortie_protocol::{Lobby, Phase, ServerMessage};

use super::Room;
use super::roster::Seat;
use crate::config::is_hosts_address;

/// Changes are sent at most this often, so a client that keeps changing its mind cannot flood the others.
pub(super) const LOBBY_EVERY_TICKS: u32 = 6;

impl Room {
    pub(super) fn is_in_lobby(&self) -> bool {
        self.phase == Phase::Lobby
    }

    pub(super) fn set_ready(&mut self, id: PlayerId, is_ready: bool) {
        if self.is_in_lobby() {
            self.roster.seats.entry(id).and_modify(|seat| seat.is_ready = is_ready);
        }
    }

    /// Whether some person is ready, and no person is still to be waited for. A player who has lost their
    /// connection has no seat, and so keeps nobody waiting.
    pub(super) fn is_everyone_ready(&self) -> bool {
        let people = || self.roster.seats.values().filter(|seat| seat.member.kind == PlayerKind::Person);
        people().any(|seat| seat.is_ready) && people().all(|seat| seat.is_ready || self.is_passed_over(seat))
    }

    /// Whether the lobby does not wait for this player, as they are idle. It always waits for a host who plays,
    /// who may well be in another window, sending the link.
    fn is_passed_over(&self, seat: &Seat) -> bool {
        let is_host =
            seat.address().is_some_and(|address| is_hosts_address(self.settings.host_plays, address));
        seat.is_idle() && !is_host
    }

    /// Leaves the lobby, for another map if more or fewer players have gathered than this one suits. The round then
    /// waits for slow loaders, as any round does.
    pub(super) fn start_play(&mut self) {
        if !self.is_in_lobby() {
            return;
        }
        self.phase = Phase::Waiting;
        self.first_loaded_at = self.first_loaded_at.and(Some(self.now));
        for seat in self.roster.all_seats_mut() {
            seat.is_ready = false;
        }
        self.publish_story();
        self.roster.broadcast(&ServerMessage::Phase(self.phase));
        if self.config.skip_unsuited_maps(self.roster.client_count()) {
            self.replace_round();
        }
    }

    /// Drops the round, and waits in the lobby before the same one. A campaign goes back to its first stage,
    /// and the built-in one to the first of its chapter.
    pub(super) fn return_to_lobby(&mut self) {
        if self.is_in_lobby() {
            return;
        }
        if self.config.playlist.progress().is_some() {
            self.rewind_playlist();
        }
        self.announce_new_round();
        self.phase = Phase::Lobby;
        self.replace_round();
    }

    /// Tells the clients what the lobby shows, if that has changed. A room that has a lobby does so in play too,
    /// and so does every room of a host who plays, for their menu.
    pub(super) fn publish_lobby(&mut self) {
        if !(self.config.has_lobby || self.settings.host_plays || self.is_in_lobby()) {
            return;
        }
        let players = |is_listed: &dyn Fn(&Seat) -> bool| {
            self.roster.seats.values().filter(|seat| is_listed(seat)).map(|seat| seat.member.id).collect()
        };
        let (mode, map) = self.config.playlist.mode_and_map();
        let entry = self.config.playlist.named_entry();
        let lobby = Lobby {
            mode: mode.into(),
            map: map.into(),
            rotates: self.config.playlist.rotates(),
            bots: self.config.bots.min(self.config.max_players),
            bot_skill: entry.bot_skill.into(),
            score_limit: entry.score_limit,
            chapter: self.config.playlist.story_stage().map(|stage| stage.chapter.get()),
            ready: players(&|seat| seat.is_ready),
            idle: players(&|seat| self.is_passed_over(seat)),
        };
        if self.published_lobby.as_ref() != Some(&lobby) {
            self.roster.broadcast(&ServerMessage::Lobby(lobby.clone()));
            self.published_lobby = Some(lobby);
        }
    }
}
