//! A round on the server.

mod deal;
mod party;
mod race;
mod seat;
mod tuning;

use std::collections::BTreeMap;
use std::sync::Arc;

use party::Party;
use race::{Race, Racer};
use seat::Seat;
use sortie_core::{
    Audience, EntityId, Game, Interest, Outbox, Outcome, PlayerId, PlayerKind, Score, Tick, UserCommand,
};
use tuning::TUNING;

use crate::table::{Ruling, Table};
use crate::wire::News;
use crate::{Attempt, Command, CryptBrain, CryptReplica, Effect, Event, Holder, Level, Setup, Status};

/// One level being played: a race if it has one hero, and together if it has more.
pub struct Crypt {
    level: Arc<Level>,
    play: Play,
    seats: BTreeMap<PlayerId, Seat>,
    now: Tick,
    person_last_seen: Tick,
    outcome: Option<Outcome>,
}

/// What a player leaves behind.
#[derive(Default)]
pub struct Belongings {
    seat: Option<Seat>,
    /// In a race.
    racer: Option<Racer>,
    /// In a party, whose board stays where it is.
    heroes: Vec<usize>,
}

enum Play {
    Race(Race),
    Party(Party),
}

impl Crypt {
    /// A round of `level`. It solves nothing, so a level without a par stays without.
    pub fn new(level: Arc<Level>) -> Self {
        let start = Attempt::new(level.clone());
        let play = match level.hero_count() {
            1 => Play::Race(Race::new(start)),
            _ => Play::Party(Party::new(start)),
        };
        Self { level, play, seats: BTreeMap::new(), now: Tick(0), person_last_seen: Tick(0), outcome: None }
    }

    fn judge_end(&mut self) -> Option<Outcome> {
        if self.seats.values().any(|seat| seat.kind == PlayerKind::Person && !seat.is_idle) {
            self.person_last_seen = self.now;
        }
        let abandoned = self.now.since(self.person_last_seen) >= TUNING.unattended_ticks;
        match &self.play {
            Play::Race(race) if race.deadline().is_some() => race.outcome(self.now),
            Play::Race(_) => abandoned.then_some(Outcome::Lost),
            Play::Party(party) => party.outcome().or(abandoned.then_some(Outcome::Lost)),
        }
    }
}

impl Game for Crypt {
    const NAME: &'static str = "crypt";

    type Setup = Setup;
    type Input = ();
    type Own = ();
    type Entity = ();
    type Effect = Effect;
    type Command = Command;
    type Event = Event;
    type Replica = CryptReplica;
    type Brain = CryptBrain;
    type SavedPlayer = Belongings;

    fn join(&mut self, player: PlayerId, kind: PlayerKind, out: &mut Outbox<Self>) {
        self.rejoin(player, kind, Belongings::default(), out);
    }

    fn rejoin(&mut self, player: PlayerId, kind: PlayerKind, kept: Belongings, out: &mut Outbox<Self>) {
        let mut seat = kept.seat.unwrap_or_else(|| Seat::new(kind));
        seat.is_idle = false;
        self.seats.insert(player, seat);
        match &mut self.play {
            Play::Race(race) => announce(Some(race.join(player, kind, kept.racer, self.now)), out),
            Play::Party(party) => {
                party.join(player, kind, &kept.heroes);
                announce(party.news(), out);
            }
        }
    }

    fn leave(&mut self, player: PlayerId, out: &mut Outbox<Self>) -> Belongings {
        let mut kept = Belongings { seat: self.seats.remove(&player), ..Belongings::default() };
        match &mut self.play {
            Play::Race(race) => {
                kept.racer = race.leave(player);
                announce(Some(News::Withdrew(player)), out);
            }
            Play::Party(party) => {
                kept.heroes = party.leave(player);
                announce(party.news(), out);
            }
        }
        kept
    }

    fn set_idle(&mut self, player: PlayerId, is_idle: bool, out: &mut Outbox<Self>) {
        let Some(seat) = self.seats.get_mut(&player).filter(|seat| seat.is_idle != is_idle) else { return };
        seat.is_idle = is_idle;
        match &mut self.play {
            Play::Race(race) => race.set_idle(player, is_idle),
            Play::Party(party) => {
                party.set_idle(player, seat.kind, is_idle);
                announce(party.news(), out);
            }
        }
    }

    fn setup(&self, viewer: PlayerId) -> Setup {
        let seat = self.seats.get(&viewer);
        let kind = seat.map_or(PlayerKind::Person, |seat| seat.kind);
        let (table, holders, racers, deadline) = match &self.play {
            Play::Race(race) => {
                let own = Holder { player: viewer, kind, away: false };
                (race.table(viewer), vec![Some(own)], race.standings(), race.deadline())
            }
            Play::Party(party) => (Some(&party.table), party.holders().to_vec(), Vec::new(), None),
        };
        Setup {
            level: self.level.to_text(),
            kind,
            refusals: seat.map_or(0, |seat| seat.refusals),
            moves: table.iter().flat_map(|table| table.attempt().moves()).collect(),
            revision: table.map_or(0, Table::revision),
            hinted: table.is_some_and(Table::hinted),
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
        let (ruling, audience) = match &mut self.play {
            Play::Race(race) => (race.submit(player, &command, self.now), Audience::Only(player)),
            Play::Party(party) => (party.submit(player, seat.kind, &command), Audience::Everyone),
        };
        match ruling {
            Ruling::Accepted => {
                out.events.push((audience, Event(News::Changed { by: player, change: command.change })));
            }
            Ruling::Ignored => out.events.push((Audience::Only(player), Event(News::Ignored))),
            Ruling::Refused => refuse(player, seat, out),
        }
    }

    fn step(&mut self, tick: Tick, _: &[UserCommand<()>], out: &mut Outbox<Self>) {
        if self.outcome.is_some() {
            return;
        }
        self.now = tick;
        for (player, seat) in &mut self.seats {
            if seat.rest() {
                refuse(*player, seat, out);
            }
        }
        match &mut self.play {
            Play::Race(race) => {
                announce(race.progress_news(tick), out);
                announce(race.deadline_news(), out);
            }
            Play::Party(party) => {
                party.count_idleness();
                announce(party.news(), out);
            }
        }
        self.outcome = self.judge_end();
    }

    fn own(&self, _: PlayerId) {}

    fn entities(&self) -> impl Iterator<Item = (EntityId, ())> {
        std::iter::empty()
    }

    fn interest(&self, _: PlayerId, _: EntityId, (): &()) -> Interest {
        Interest::Hidden
    }

    fn score(&self, player: PlayerId) -> Score {
        match &self.play {
            Play::Race(race) => race.score(player, self.now),
            Play::Party(party) => party.score(self.now),
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }
}

fn announce(news: Option<News>, out: &mut Outbox<Crypt>) {
    out.events.extend(news.map(|news| (Audience::Everyone, Event(news))));
}

fn refuse(player: PlayerId, seat: &mut Seat, out: &mut Outbox<Crypt>) {
    seat.count_refusal();
    out.events.push((Audience::Only(player), Event(News::Refused)));
}

/// Half for getting out and half for nearness to par. A hint halves the sum.
fn campaign_score(table: &Table) -> u8 {
    let board = table.board();
    if board.status() != Status::Won {
        return 0;
    }
    let (half, turns) = (u32::from(Score::MAX_CAMPAIGN_SCORE) / 2, board.turns().max(1));
    let par = board.level().par().map_or(turns, |par| par.min(turns));
    let campaign_score = (half + half * par / turns) as u8;
    if table.hinted() { campaign_score / 2 } else { campaign_score }
}
