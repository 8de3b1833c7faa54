//! A round on the server.

mod assignment;
mod boards;
mod deadline;
mod party_board;
mod run;
mod score;
mod seat;
mod tuning;

use std::collections::BTreeMap;
use std::sync::Arc;

use boards::Boards;
use party_board::Place;
use run::Run;
use seat::CryptSeat;
use sortie_core::{
    Audience, EntityId, Game, Interest, Outbox, Outcome, PlayerId, PlayerKind, Score, Tick, UserCommand,
};
use tuning::TUNING;

use crate::synced_board::{CommandResult, SyncedBoard};
use crate::wire::{EventKind, SetupBoards};
use crate::{Command, CryptBrain, CryptReplica, Effect, Event, Level, RunProgress, Setup};

/// A round: one level, or a run of them. A level with one hero gives each player a board, and one with more gives a
/// board to each group of players.
pub struct Crypt {
    boards: Boards,
    run: Option<Run>,
    seats: BTreeMap<PlayerId, CryptSeat>,
    /// When the level ends for those who have not finished, as the players were last told.
    deadline: Option<Tick>,
    now: Tick,
    person_last_seen: Tick,
    outcome: Option<Outcome>,
}

/// The state of a player who has disconnected, saved in case they rejoin.
#[derive(Default)]
pub struct SavedCryptPlayer {
    seat: Option<CryptSeat>,
    place: Option<Place>,
    /// The room of a run that the place is in.
    room: Option<u32>,
}

impl Crypt {
    /// A round of `level`. This does not run the solver, so a level without a par stays without one.
    pub fn new(level: Arc<Level>) -> Self {
        Self {
            boards: Boards::new(level),
            run: None,
            seats: BTreeMap::new(),
            deadline: None,
            now: Tick(0),
            person_last_seen: Tick(0),
            outcome: None,
        }
    }

    /// A round in which the party goes through `levels` in turn, and wins by leaving the last. Fill-in bots take no
    /// part, so that the puzzles are left to the players.
    ///
    /// # Panics
    ///
    /// If there is no level.
    pub fn run(levels: Vec<Arc<Level>>) -> Self {
        let first = levels.first().expect("a run has a room").clone();
        Self { run: Some(Run::new(levels)), ..Self::new(first) }
    }

    /// Whether the players compete, and do not win as a party.
    pub(crate) fn is_race(&self) -> bool {
        self.run.is_none() && self.boards.level().hero_count() == 1
    }

    /// Whether this is a race with more than one player in it.
    fn has_rivals(&self) -> bool {
        self.is_race() && self.seats.len() > 1
    }

    /// The set-up document from which a watcher can follow any seat.
    pub(crate) fn all_seeing_setup(&self) -> Setup {
        self.setup_with(SetupBoards::Recorded(self.boards.recorded()))
    }

    fn setup_with(&self, boards: SetupBoards) -> Setup {
        Setup {
            level: self.boards.level().to_text(),
            run: self.run_progress(),
            boards,
            racers: self.boards.standings().collect(),
            deadline: self.deadline,
        }
    }

    fn run_progress(&self) -> Option<RunProgress> {
        self.run.as_ref().map(Run::progress)
    }

    /// When the party leaves this room of a run, once it is over.
    fn leaves_at(&self) -> Option<Tick> {
        self.run_progress()?.leaves_at
    }

    fn update_deadline(&mut self, out: &mut Outbox<Self>) {
        let patience = if self.run.is_some() { TUNING.run_patience } else { TUNING.level_patience };
        let deadline = deadline::deadline(self.boards.contenders(), patience);
        if std::mem::replace(&mut self.deadline, deadline) != deadline {
            broadcast(EventKind::Deadline(deadline), out);
        }
    }

    /// Ends the level if everyone is out or the time is up, and gives up a round that nobody attends.
    fn end_level_if_over(&mut self, out: &mut Outbox<Self>) {
        if self.seats.values().any(|seat| seat.kind == PlayerKind::Person && !seat.is_idle) {
            self.person_last_seen = self.now;
        }
        let Some(deadline) = self.deadline else {
            let is_abandoned = self.now.since(self.person_last_seen) >= TUNING.unattended_ticks;
            self.outcome = is_abandoned.then_some(Outcome::Lost);
            return;
        };
        let is_over = self.now >= deadline || self.boards.contenders().all(|it| it.finished.is_some());
        if is_over && !self.announce_leaving(out) {
            self.outcome = Some(if self.has_rivals() { Outcome::Ranked } else { Outcome::Won });
        }
    }
}

impl Game for Crypt {
    const NAME: &'static str = "crypt";
    const BOT_SEARCH_BUDGET: u32 = crate::brain::STATES_PER_TICK;

    type Setup = Setup;
    type Input = ();
    type Own = ();
    type Entity = ();
    type Effect = Effect;
    type Command = Command;
    type Event = Event;
    type Replica = CryptReplica;
    type Brain = CryptBrain;
    type SavedPlayer = SavedCryptPlayer;

    fn join(&mut self, player: PlayerId, kind: PlayerKind, out: &mut Outbox<Self>) {
        self.rejoin(player, kind, SavedCryptPlayer::default(), out);
    }

    fn rejoin(
        &mut self,
        player: PlayerId,
        kind: PlayerKind,
        saved: SavedCryptPlayer,
        out: &mut Outbox<Self>,
    ) {
        let mut seat = saved.seat.unwrap_or_else(|| CryptSeat::new(kind));
        seat.is_idle = false;
        match saved.place {
            Some(place) if saved.room == self.run_progress().map(|run| run.room) => {
                self.boards.rejoin(player, place, out);
            }
            place_left_behind => {
                let result = place_left_behind.and_then(|place| place.result());
                seat.earlier_rooms = seat.earlier_rooms.plus(result.unwrap_or_default());
                if self.run.is_none() || kind != PlayerKind::FillIn {
                    self.boards.join(player, kind, self.now, out);
                }
            }
        }
        self.seats.insert(player, seat);
    }

    fn leave(&mut self, player: PlayerId, out: &mut Outbox<Self>) -> SavedCryptPlayer {
        SavedCryptPlayer {
            seat: self.seats.remove(&player),
            place: self.boards.leave(player, out),
            room: self.run_progress().map(|run| run.room),
        }
    }

    fn set_idle(&mut self, player: PlayerId, is_idle: bool, out: &mut Outbox<Self>) {
        let Some(seat) = self.seats.get_mut(&player).filter(|seat| seat.is_idle != is_idle) else { return };
        seat.is_idle = is_idle;
        self.boards.set_idle(player, is_idle, out);
    }

    fn is_seamless(&self) -> bool {
        self.run.is_none() && self.seats.len() == 1
    }

    fn setup(&self, viewer: PlayerId) -> Setup {
        let seat = self.seats.get(&viewer);
        let board = self.boards.of(viewer);
        let synced = board.map(|board| &board.synced);
        self.setup_with(SetupBoards::Own {
            kind: seat.map_or(PlayerKind::Person, |seat| seat.kind),
            refusals: seat.map_or(0, |seat| seat.refusals),
            moves: synced.iter().flat_map(|synced| synced.attempt().moves()).collect(),
            revision: synced.map_or(0, SyncedBoard::revision),
            hinted: synced.is_some_and(SyncedBoard::hinted),
            holders: board.map(|board| board.holders().to_vec()).unwrap_or_default(),
        })
    }

    fn command(&mut self, player: PlayerId, command: Command, out: &mut Outbox<Self>) {
        let is_leaving = self.leaves_at().is_some();
        let Some(seat) = self.seats.get_mut(&player) else { return };
        if !seat.admit(&command) {
            return;
        }
        if is_leaving {
            return refuse(player, seat, out);
        }
        match self.boards.submit(player, &command, self.now, out) {
            CommandResult::Accepted => {}
            CommandResult::Ignored => send(player, EventKind::Ignored, out),
            CommandResult::Refused => refuse(player, seat, out),
        }
    }

    fn step(&mut self, tick: Tick, _: &[UserCommand<()>], out: &mut Outbox<Self>) {
        if self.outcome.is_some() {
            return;
        }
        self.now = tick;
        for (player, seat) in &mut self.seats {
            if seat.tick() {
                refuse(*player, seat, out);
            }
        }
        self.boards.step(tick, out);
        match self.leaves_at() {
            Some(leaves_at) if tick >= leaves_at => self.leave_room(out),
            Some(_) => {}
            None => {
                self.update_deadline(out);
                self.end_level_if_over(out);
            }
        }
    }

    fn own(&self, _: PlayerId) {}

    fn entities(&self) -> impl Iterator<Item = (EntityId, ())> {
        std::iter::empty()
    }

    fn interest(&self, _: PlayerId, _: EntityId, (): &()) -> Interest {
        Interest::Hidden
    }

    /// A player's replica works every effect out from the moves.
    fn sends_effect(&self, _: PlayerId, _: &Effect) -> bool {
        false
    }

    fn score(&self, player: PlayerId) -> Score {
        self.score_of(player)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }
}

fn broadcast(event: EventKind, out: &mut Outbox<Crypt>) {
    out.events.push((Audience::Everyone, Event(event)));
}

fn send(player: PlayerId, event: EventKind, out: &mut Outbox<Crypt>) {
    out.events.push((Audience::Only(player), Event(event)));
}

fn record(event: EventKind, out: &mut Outbox<Crypt>) {
    out.recorded_events.push((Audience::Everyone, Event(event)));
}

fn refuse(player: PlayerId, seat: &mut CryptSeat, out: &mut Outbox<Crypt>) {
    seat.count_refusal();
    send(player, EventKind::Refused, out);
}
