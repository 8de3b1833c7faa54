//! A round on the server.

mod assignment;
mod coop;
mod race;
mod seat;
mod tuning;

use std::collections::BTreeMap;
use std::sync::Arc;

use coop::CoopRound;
use race::{Race, Racer};
use seat::CryptSeat;
use sortie_core::{
    Audience, EntityId, Game, Interest, Outbox, Outcome, PlayerId, PlayerKind, Score, Tick, UserCommand,
};
use tuning::TUNING;

use crate::synced_board::{CommandResult, SyncedBoard};
use crate::wire::EventKind;
use crate::{Attempt, Command, CryptBrain, CryptReplica, Effect, Event, Holder, Level, Setup, Status};

/// One level being played: a race if it has one hero, and a co-operative round if it has more.
pub struct Crypt {
    level: Arc<Level>,
    round: RoundKind,
    seats: BTreeMap<PlayerId, CryptSeat>,
    now: Tick,
    person_last_seen: Tick,
    outcome: Option<Outcome>,
}

/// The state of a player who has disconnected, saved in case they rejoin.
#[derive(Default)]
pub struct SavedCryptPlayer {
    seat: Option<CryptSeat>,
    /// The player's own board and progress, in a race.
    racer: Option<Racer>,
    /// The heroes that the player held, in a co-operative round.
    heroes: Vec<usize>,
}

enum RoundKind {
    Race(Race),
    Coop(CoopRound),
}

impl Crypt {
    /// A round of `level`. This does not run the solver, so a level without a par stays without one.
    pub fn new(level: Arc<Level>) -> Self {
        let start = Attempt::new(level.clone());
        let round = match level.hero_count() {
            1 => RoundKind::Race(Race::new(start)),
            _ => RoundKind::Coop(CoopRound::new(start)),
        };
        Self { level, round, seats: BTreeMap::new(), now: Tick(0), person_last_seen: Tick(0), outcome: None }
    }

    fn compute_outcome(&mut self) -> Option<Outcome> {
        if self.seats.values().any(|seat| seat.kind == PlayerKind::Person && !seat.is_idle) {
            self.person_last_seen = self.now;
        }
        let abandoned = self.now.since(self.person_last_seen) >= TUNING.unattended_ticks;
        match &self.round {
            RoundKind::Race(race) if race.deadline().is_some() => race.outcome(self.now),
            RoundKind::Race(_) => abandoned.then_some(Outcome::Lost),
            RoundKind::Coop(coop) => coop.outcome().or(abandoned.then_some(Outcome::Lost)),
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
        self.seats.insert(player, seat);
        match &mut self.round {
            RoundKind::Race(race) => broadcast(Some(race.join(player, kind, saved.racer, self.now)), out),
            RoundKind::Coop(coop) => {
                coop.join(player, kind, &saved.heroes);
                broadcast(coop.holders_event(), out);
            }
        }
    }

    fn leave(&mut self, player: PlayerId, out: &mut Outbox<Self>) -> SavedCryptPlayer {
        let mut saved = SavedCryptPlayer { seat: self.seats.remove(&player), ..SavedCryptPlayer::default() };
        match &mut self.round {
            RoundKind::Race(race) => {
                saved.racer = race.leave(player);
                broadcast(Some(EventKind::Withdrew(player)), out);
            }
            RoundKind::Coop(coop) => {
                saved.heroes = coop.leave(player);
                broadcast(coop.holders_event(), out);
            }
        }
        saved
    }

    fn set_idle(&mut self, player: PlayerId, is_idle: bool, out: &mut Outbox<Self>) {
        let Some(seat) = self.seats.get_mut(&player).filter(|seat| seat.is_idle != is_idle) else { return };
        seat.is_idle = is_idle;
        match &mut self.round {
            RoundKind::Race(race) => race.set_idle(player, is_idle),
            RoundKind::Coop(coop) => {
                coop.set_idle(player, seat.kind, is_idle);
                broadcast(coop.holders_event(), out);
            }
        }
    }

    fn setup(&self, viewer: PlayerId) -> Setup {
        let seat = self.seats.get(&viewer);
        let kind = seat.map_or(PlayerKind::Person, |seat| seat.kind);
        let (board, holders, racers, deadline) = match &self.round {
            RoundKind::Race(race) => {
                let own = Holder { player: viewer, kind, away: false };
                (race.board_of(viewer), vec![Some(own)], race.standings(), race.deadline())
            }
            RoundKind::Coop(coop) => (Some(&coop.board), coop.holders().to_vec(), Vec::new(), None),
        };
        Setup {
            level: self.level.to_text(),
            kind,
            refusals: seat.map_or(0, |seat| seat.refusals),
            moves: board.iter().flat_map(|board| board.attempt().moves()).collect(),
            revision: board.map_or(0, SyncedBoard::revision),
            hinted: board.is_some_and(SyncedBoard::hinted),
            holders,
            racers,
            deadline,
        }
    }

    fn command(&mut self, player: PlayerId, command: Command, out: &mut Outbox<Self>) {
        let Some(seat) = self.seats.get_mut(&player) else { return };
        if !seat.admit(&command) {
            return;
        }
        let (result, audience) = match &mut self.round {
            RoundKind::Race(race) => (race.submit(player, &command, self.now), Audience::Only(player)),
            RoundKind::Coop(coop) => (coop.submit(player, seat.kind, &command), Audience::Everyone),
        };
        match result {
            CommandResult::Accepted => {
                out.events.push((audience, Event(EventKind::Changed { by: player, change: command.change })));
            }
            CommandResult::Ignored => out.events.push((Audience::Only(player), Event(EventKind::Ignored))),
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
        match &mut self.round {
            RoundKind::Race(race) => {
                broadcast(race.progress_event(tick), out);
                broadcast(race.deadline_event(), out);
            }
            RoundKind::Coop(coop) => {
                coop.count_idleness();
                broadcast(coop.holders_event(), out);
            }
        }
        self.outcome = self.compute_outcome();
    }

    fn own(&self, _: PlayerId) {}

    fn entities(&self) -> impl Iterator<Item = (EntityId, ())> {
        std::iter::empty()
    }

    fn interest(&self, _: PlayerId, _: EntityId, (): &()) -> Interest {
        Interest::Hidden
    }

    fn score(&self, player: PlayerId) -> Score {
        match &self.round {
            RoundKind::Race(race) => race.score(player, self.now),
            RoundKind::Coop(coop) => coop.score(self.now),
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }
}

/// Sends `event` to every player, if there is one.
fn broadcast(event: Option<EventKind>, out: &mut Outbox<Crypt>) {
    if let Some(event) = event {
        out.events.push((Audience::Everyone, Event(event)));
    }
}

fn refuse(player: PlayerId, seat: &mut CryptSeat, out: &mut Outbox<Crypt>) {
    seat.count_refusal();
    out.events.push((Audience::Only(player), Event(EventKind::Refused)));
}

/// Half of the score is for winning, and half for nearness to par. A hint halves the sum.
fn campaign_score(synced: &SyncedBoard) -> u8 {
    let board = synced.board();
    if board.status() != Status::Won {
        return 0;
    }
    let half = u32::from(Score::MAX_CAMPAIGN_SCORE) / 2;
    let turns = board.turns().max(1);
    let par = board.level().par().map_or(turns, |par| par.min(turns));
    let score = (half + half * par / turns) as u8;
    if synced.hinted() { score / 2 } else { score }
}
