//! A room: its players, and the life of its rounds. It knows no game, and shares nothing with other rooms.
//!
//! Start at [`RoomWorker::tick`], which calls all the rest. The methods of [`Room`] are spread over the files of
//! this folder by subject.

mod admin;
mod channel;
mod chat;
mod idling;
mod inspection;
mod lobby;
mod phases;
mod pings;
mod roster;
mod round;
mod scenes;
mod seating;
mod teams;
mod worker;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use admin::PlayerStatus;
pub(crate) use channel::{
    Channel, ConnectionChange, Delivery, Report, RoomCommand, RoomSummary, SeatSummary, channels,
};
use chat::{ChatBudget, Listeners};
pub use inspection::Inspection;
use lobby::LOBBY_EVERY_TICKS;
use pings::PINGS_EVERY_TICKS;
pub(crate) use roster::Identity;
use roster::Roster;
pub(crate) use round::{AnyRound, HostedRound};
use sortie_core::{PlayerId, RateLimiter, Rng, TICK_HZ, Tick};
use sortie_protocol::{ClientMessage, Lobby, Malformed, Phase, Reason, ServerMessage, Story, decode};
pub(crate) use worker::RoomWorker;

use crate::net::ClientId;
use crate::recording::RoomRecordings;
use crate::{Limits, RoomConfig};

const STANDINGS_EVERY_TICKS: u32 = 12;

/// What every room of a server has in common.
#[derive(Clone)]
pub(crate) struct RoomSettings {
    pub(crate) snapshot_interval: u8,
    pub(crate) greeting: String,
    pub(crate) idle_after_ticks: Option<u32>,
    pub(crate) limits: Limits,
    pub(crate) host_plays: bool,
}

pub(crate) struct Room {
    config: RoomConfig,
    settings: RoomSettings,
    /// The ticks between snapshots now: those of the settings, or twice as many while work is shed.
    snapshot_interval: u8,
    chat_budgets: RateLimiter<ChatBudget>,
    /// Each player's budget of requests to change teams, by their first client id.
    team_choice_budgets: RateLimiter<ClientId>,
    rng: Rng,
    /// The room's own tick. It stands still while there is no client.
    now: Tick,
    roster: Roster,
    /// There is no round while no client is here or expected back.
    round: Option<Box<dyn AnyRound>>,
    round_number: u8,
    recordings: Option<RoomRecordings>,
    /// With no round, it is the phase in which the next will begin.
    phase: Phase,
    /// When the first client had loaded this round.
    first_loaded_at: Option<Tick>,
    /// The lobby as every client was last told it.
    published_lobby: Option<Lobby>,
    /// The same for the story of the built-in campaign.
    published_story: Option<Story>,
    /// How often a game has panicked since the worker last reported.
    panics: u64,
    /// Whether a player has gone idle or come back since then. The coordinator chooses whom to evict by that.
    has_idleness_changed: bool,
}

impl Room {
    pub(crate) fn new(
        config: RoomConfig,
        seed: u64,
        settings: RoomSettings,
        recordings: Option<RoomRecordings>,
    ) -> Self {
        Self {
            phase: config.first_phase(),
            config,
            snapshot_interval: settings.snapshot_interval,
            settings,
            chat_budgets: RateLimiter::default(),
            team_choice_budgets: RateLimiter::default(),
            rng: Rng::new(seed),
            now: Tick(0),
            roster: Roster::default(),
            round: None,
            round_number: 0,
            recordings,
            first_loaded_at: None,
            published_lobby: None,
            published_story: None,
            panics: 0,
            has_idleness_changed: false,
        }
    }

    pub(crate) fn stalest_ticks(&self) -> u32 {
        self.round.as_ref().map_or(0, |round| round.stalest_ticks())
    }

    /// Does something that may run a game's code. If that panics, the room drops its round and its
    /// players, which are all that can be left half changed, and the other rooms play on.
    fn catch_panic(&mut self, act: impl FnOnce(&mut Self)) {
        if catch_unwind(AssertUnwindSafe(|| act(self))).is_err() {
            tracing::error!(room = self.config.name, "closed after a panic");
            self.panics += 1;
            self.roster.disconnect_all(&Reason::RoomFailed);
            self.reset();
        }
    }

    fn on_inputs(&mut self, client: ClientId, bytes: &[u8]) {
        if let (Some(id), Some(round)) = (self.roster.player_of(client), &mut self.round) {
            round.on_inputs(id, bytes, self.now, self.snapshot_interval.into());
        }
    }

    fn on_message(&mut self, client: ClientId, bytes: &[u8]) {
        let Some(id) = self.roster.player_of(client) else { return };
        if decode(bytes).and_then(|message| self.handle_message(id, message)).is_err() {
            self.disconnect(client, Reason::UnreadableMessage);
        }
    }

    /// Lets the fill-in bots choose their inputs for the coming step.
    fn run_bots(&mut self) {
        if let Some(game_tick) = self.phase.game_tick_at(self.now + 1).filter(|_| self.has_clients()) {
            self.with_round(|round, now| round.run_bots(game_tick, now));
        }
    }

    /// Advances the room, and its game, by one tick.
    fn step(&mut self) {
        self.expire_reservations();
        if !self.has_clients() {
            return;
        }
        self.now = self.now + 1;
        let game_tick = self.phase.game_tick_at(self.now);
        self.with_round(|round, now| round.step(game_tick, now));
        self.advance_phase();
        if self.now.0.is_multiple_of(STANDINGS_EVERY_TICKS) {
            self.publish_standings();
        }
        if self.now.0.is_multiple_of(LOBBY_EVERY_TICKS) {
            self.publish_lobby();
            self.publish_story();
        }
        if self.now.0.is_multiple_of(PINGS_EVERY_TICKS) {
            self.publish_pings();
        }
        if self.now.0.is_multiple_of(TICK_HZ) {
            self.check_activity();
        }
    }

    fn queue_snapshots(&mut self) {
        let interval = self.snapshot_interval.into();
        if self.has_clients() {
            self.with_round(|round, now| round.queue_snapshots(now, interval));
            self.with_round(|round, _| round.queue_clips());
        }
    }

    /// Halves or restores the snapshot rate. Clients are told, or they would take the missing snapshots for loss.
    fn set_shedding(&mut self, is_shedding: bool) {
        let factor = if is_shedding { 2 } else { 1 };
        self.snapshot_interval = self.settings.snapshot_interval.saturating_mul(factor);
        self.roster.broadcast(&ServerMessage::SnapshotInterval(self.snapshot_interval));
    }

    fn has_clients(&self) -> bool {
        self.roster.client_count() > 0
    }

    /// Drops the round and the fill-in bots of a room that has no client, so that the next client starts afresh.
    /// The built-in campaign keeps its chapter.
    fn reset(&mut self) {
        self.rewind_playlist();
        self.round = None;
        self.phase = self.config.first_phase();
        self.roster.seats.clear();
        self.roster.reserved.clear();
        self.config.skip_unsuited_maps(0);
    }

    /// Goes back to the first round. A chapter whose last results are showing is over, and is not gone back to.
    fn rewind_playlist(&mut self) {
        if let Phase::Results { outcome, .. } = self.phase {
            self.config.playlist.advance(outcome);
        }
        self.config.playlist.rewind();
    }

    /// Calls the round. What it has to send moves to the room's outbox at once, and so stays in order with the
    /// room's own messages.
    fn with_round<T>(&mut self, act: impl FnOnce(&mut dyn AnyRound, Tick) -> T) -> Option<T> {
        let round = self.round.as_deref_mut()?;
        let result = act(round, self.now);
        for (to, outgoing) in round.drain_outbox() {
            self.roster.queue(to, outgoing);
        }
        Some(result)
    }

    fn handle_message(&mut self, id: PlayerId, message: ClientMessage) -> Result<(), Malformed> {
        // A client loads each round by itself, so only the other messages show that a player is there.
        if !matches!(message, ClientMessage::Ready { .. }) {
            self.mark_active(id);
        }
        match message {
            ClientMessage::Ready { round } if round == self.round_number => {
                self.roster.seats.entry(id).and_modify(|seat| seat.has_loaded = true);
                self.first_loaded_at.get_or_insert(self.now);
            }
            ClientMessage::ReadyUp { round, is_ready } if round == self.round_number => {
                self.set_ready(id, is_ready);
            }
            ClientMessage::SkipScene { round } if round == self.round_number => self.skip_scene(id),
            ClientMessage::Command { round, command }
                if round == self.round_number && matches!(self.phase, Phase::Playing { .. }) =>
            {
                self.with_round(|round, now| round.on_command(id, &command, now)).transpose()?;
            }
            ClientMessage::Ready { .. }
            | ClientMessage::ReadyUp { .. }
            | ClientMessage::SkipScene { .. }
            | ClientMessage::Command { .. }
            | ClientMessage::Active => {}
            ClientMessage::Chat(text) => self.chat(id, &text, Listeners::Room),
            ClientMessage::TeamChat(text) => self.team_chat(id, &text),
            ClientMessage::ChooseTeam(team) => self.choose_team(id, team),
        }
        Ok(())
    }
}
