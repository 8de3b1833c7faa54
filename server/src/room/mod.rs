//! A room: its people, and the life of its rounds. It knows no game, and shares nothing with other rooms.

mod chat;
mod idling;
mod inputs;
mod inspection;
mod orders;
mod roster;
mod round;
mod seating;

use std::panic::{AssertUnwindSafe, catch_unwind};

use chat::ChatBudget;
pub use inspection::Inspection;
pub(crate) use roster::Newcomer;
use roster::{Absentee, Roster};
pub(crate) use round::{AnyRound, HostedRound};
use sortie_core::{Outcome, PlayerId, Rng, Score, TICK_HZ, Tick};
use sortie_protocol::{ClientMessage, Malformed, Phase, RoomInfo, ServerMessage, Standing, decode};

use crate::content::Stage;
use crate::gateway::{ClientId, Outgoing};
use crate::{Limits, RateLimiter, RoomConfig};

/// How long a round waits for slow loaders once someone is ready.
const MAX_WAIT_TICKS: u32 = 10 * TICK_HZ;
const COUNTDOWN_TICKS: u32 = 3 * TICK_HZ;
const RESULTS_TICKS: u32 = 7 * TICK_HZ;
const STANDINGS_EVERY_TICKS: u32 = 12;
/// What the clients of a room that has panicked are told.
pub(crate) const FAULT: &str = "This room has stopped on an error in the server; join again.";

/// What every room of a server has in common.
#[derive(Clone)]
pub(crate) struct RoomSettings {
    pub(crate) snapshot_interval: u8,
    pub(crate) greeting: String,
    pub(crate) idle_after_ticks: Option<u32>,
    pub(crate) limits: Limits,
}

pub(crate) struct Room {
    config: RoomConfig,
    settings: RoomSettings,
    /// The ticks between snapshots now: those of the settings, or twice as many while work is shed.
    snapshot_interval: u8,
    chat_budgets: RateLimiter<ChatBudget>,
    rng: Rng,
    /// It stands still while there is no client.
    now: Tick,
    roster: Roster,
    /// None while no client is here or expected back.
    round: Option<Box<dyn AnyRound>>,
    round_number: u8,
    phase: Phase,
    /// When the first client had loaded this round.
    first_ready: Option<Tick>,
    /// Since this was last taken.
    pub(crate) panics: u64,
}

impl Room {
    pub(crate) fn new(config: RoomConfig, seed: u64, settings: RoomSettings) -> Self {
        Self {
            config,
            snapshot_interval: settings.snapshot_interval,
            settings,
            chat_budgets: RateLimiter::default(),
            rng: Rng::new(seed),
            now: Tick(0),
            roster: Roster::default(),
            round: None,
            round_number: 0,
            phase: Phase::Waiting,
            first_ready: None,
            panics: 0,
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.config.name
    }

    pub(crate) fn seats(&self) -> u8 {
        self.config.max_players
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.round.is_none() && self.roster.mail.is_empty()
    }

    /// Each client, as it was let in.
    pub(crate) fn clients(&self) -> impl Iterator<Item = (ClientId, &Newcomer)> {
        self.roster.seats.values().filter_map(|seat| seat.client.zip(seat.newcomer.as_ref()))
    }

    pub(crate) fn playlist(&self) -> &crate::Playlist {
        &self.config.playlist
    }

    pub(crate) fn info(&self) -> RoomInfo {
        let stage = self.config.playlist.current();
        RoomInfo {
            name: self.config.name.clone(),
            mode: stage.mode.into(),
            map: stage.map.clone(),
            players: self.roster.client_count() as u32,
            max_players: self.config.max_players.into(),
        }
    }

    pub(crate) fn stalest_ticks(&self) -> u32 {
        self.round.as_ref().map_or(0, |round| round.stalest_ticks())
    }

    /// Does something that may run a game's code. If that panics, the room drops its round and its
    /// players, which are all that can be left half changed, and the other rooms play on.
    pub(crate) fn contain<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let result = catch_unwind(AssertUnwindSafe(|| act(self))).ok();
        if result.is_none() {
            tracing::error!(room = self.config.name, "closed after a panic");
            self.panics += 1;
            self.reset();
        }
        result
    }

    pub(crate) fn on_inputs(&mut self, client: ClientId, bytes: &[u8]) {
        if let (Some(id), Some(round)) = (self.roster.player_of(client), &mut self.round) {
            round.on_inputs(id, bytes, self.now, self.snapshot_interval.into());
        }
    }

    pub(crate) fn on_message(&mut self, client: ClientId, bytes: &[u8]) {
        let Some(id) = self.roster.player_of(client) else { return };
        if decode(bytes).and_then(|message| self.handle(id, message)).is_err() {
            self.expel(client, "Your game sent a message that the server cannot read.");
        }
    }

    pub(crate) fn think(&mut self) {
        if let Some(step) = self.phase.step_at(self.now + 1).filter(|_| self.is_attended()) {
            self.with_round(|round, now| round.think(step, now));
        }
    }

    pub(crate) fn step(&mut self) {
        self.count_absence();
        if !self.is_attended() {
            return;
        }
        self.now = self.now + 1;
        let step = self.phase.step_at(self.now);
        self.with_round(|round, now| round.step(step, now));
        self.advance_phase();
        if self.now.0.is_multiple_of(STANDINGS_EVERY_TICKS) {
            self.publish_standings();
        }
        if self.now.0.is_multiple_of(TICK_HZ) {
            self.check_activity();
        }
    }

    /// Clients are told the new interval, or they would take the missing snapshots for loss.
    pub(crate) fn set_shedding(&mut self, is_shedding: bool) {
        let interval = self.settings.snapshot_interval.saturating_mul(if is_shedding { 2 } else { 1 });
        if std::mem::replace(&mut self.snapshot_interval, interval) != interval {
            self.roster.tell_all(&ServerMessage::SnapshotInterval(interval));
        }
    }

    pub(crate) fn replicate(&mut self) {
        let interval = self.snapshot_interval.into();
        if self.is_attended() {
            self.with_round(|round, now| round.replicate(now, interval));
        }
    }

    pub(crate) fn take_mail(&mut self) -> impl Iterator<Item = (ClientId, Outgoing)> {
        self.roster.mail.drain(..)
    }

    fn is_attended(&self) -> bool {
        self.roster.client_count() > 0
    }

    fn reset(&mut self) {
        (self.round, self.phase) = (None, Phase::Waiting);
        self.roster.clear(FAULT);
        self.config.playlist.rewind();
    }

    /// Calls the round, and files its mail at once so that it stays in order with the room's own.
    fn with_round<T>(&mut self, act: impl FnOnce(&mut dyn AnyRound, Tick) -> T) -> Option<T> {
        let round = self.round.as_deref_mut()?;
        let result = act(round, self.now);
        round.take_mail().for_each(|(to, outgoing)| self.roster.post(to, outgoing));
        Some(result)
    }

    fn handle(&mut self, id: PlayerId, message: ClientMessage) -> Result<(), Malformed> {
        // A game loads each round by itself, so only the other messages show that a player is there.
        if !matches!(message, ClientMessage::Ready { .. }) {
            self.mark_active(id);
        }
        match message {
            ClientMessage::Ready { round } if round == self.round_number => {
                self.roster.seats.entry(id).and_modify(|seat| seat.is_ready = true);
                self.first_ready.get_or_insert(self.now);
            }
            ClientMessage::Command { round, command }
                if round == self.round_number && matches!(self.phase, Phase::Playing { .. }) =>
            {
                self.with_round(|round, now| round.on_command(id, &command, now)).transpose()?;
            }
            ClientMessage::Ready { .. } | ClientMessage::Command { .. } | ClientMessage::Active => {}
            ClientMessage::Chat(text) => self.chat(id, &text),
        }
        Ok(())
    }

    fn begin_round(&mut self) {
        self.round_number = self.round_number.wrapping_add(1);
        self.round =
            Some(self.config.playlist.start(self.rng.seed(), self.roster.seats.len(), self.round_number));
        (self.phase, self.first_ready) = (Phase::Waiting, None);
        let is_first_stage = matches!(self.config.playlist.progress(), Some((1, _)));
        for absentee in &mut self.roster.absent {
            (absentee.saved, absentee.seat.standing.score) = (None, Score::default());
        }
        for seat in self.roster.all_seats() {
            seat.is_ready = seat.client.is_none();
            seat.total = if is_first_stage { 0 } else { seat.total };
        }
        // Bots first: a game may give a person what a bot has, but never the reverse.
        let mut order: Vec<_> =
            self.roster.seats.values().map(|seat| (seat.member.kind, seat.member.id)).collect();
        order.sort();
        order.into_iter().for_each(|(_, id)| self.enter_round(id, None));
        self.publish_standings();
    }

    fn advance_phase(&mut self) {
        let next = match (self.phase, self.round.as_ref().and_then(|round| round.outcome())) {
            (Phase::Waiting, _) if self.has_waited() => {
                Phase::Countdown { start: self.now + COUNTDOWN_TICKS }
            }
            (Phase::Countdown { start }, _) if self.now >= start => Phase::Playing { start },
            (Phase::Playing { start }, Some(outcome)) => {
                self.settle(outcome);
                Phase::Results {
                    outcome,
                    length: Tick(self.now.since(start)),
                    until: self.now + RESULTS_TICKS,
                }
            }
            (Phase::Results { outcome, until, .. }, _) if self.now >= until => {
                self.config.playlist.advance(outcome);
                return self.begin_round();
            }
            _ => return,
        };
        self.phase = next;
        self.roster.tell_all(&ServerMessage::Phase(next));
    }

    fn has_waited(&self) -> bool {
        let is_everyone_ready = self.roster.seats.values().all(|seat| seat.is_ready || seat.is_idle());
        is_everyone_ready || self.first_ready.is_some_and(|since| self.now.since(since) >= MAX_WAIT_TICKS)
    }

    fn settle(&mut self, outcome: Outcome) {
        if let Some(round) = self.round.as_ref().filter(|_| self.config.playlist.counts(outcome)) {
            self.roster
                .seats
                .iter_mut()
                .for_each(|(&id, seat)| seat.total += u32::from(round.score(id).campaign_score));
            for Absentee { seat, .. } in &mut self.roster.absent {
                seat.total += u32::from(seat.standing.score.campaign_score);
            }
        }
        self.publish_standings();
        let (room, Stage { mode, map, .. }) = (&self.config.name, self.config.playlist.current());
        let best = self.roster.seats.values().rev().max_by_key(|seat| seat.standing.score.points);
        let (best, points) = best.map(|seat| (&seat.member.name, seat.standing.score.points)).unzip();
        tracing::info!(room, mode, map, ?outcome, best, points, "round over");
    }

    /// The results stand as they were, whoever leaves while they are shown.
    fn publish_standings(&mut self) {
        let Some(round) = self.round.as_ref().filter(|_| !matches!(self.phase, Phase::Results { .. })) else {
            return;
        };
        let mut changed = Vec::new();
        for (&player, seat) in &mut self.roster.seats {
            let standing = Standing { player, score: round.score(player), total: seat.total };
            if std::mem::replace(&mut seat.standing, standing) != standing {
                changed.push(standing);
            }
        }
        if !changed.is_empty() {
            self.roster.tell_all(&ServerMessage::Standings(changed));
        }
    }
}
