//! A race: a board for each player, standings, and a time limit once someone is out.

use std::collections::BTreeMap;

use sortie_core::{Outcome, PlayerId, PlayerKind, Score, TICK_HZ, Tick};

use super::campaign_score;
use super::tuning::TUNING;
use crate::table::{Ruling, Table};
use crate::wire::News;
use crate::{Attempt, Command, Progress, Status};

pub(super) struct Race {
    start: Attempt,
    racers: BTreeMap<PlayerId, Racer>,
    deadline: Option<Tick>,
}

pub(super) struct Racer {
    kind: PlayerKind,
    table: Table,
    progress: Progress,
    /// Whether the others have heard of that progress.
    told: bool,
    /// Until their first command: when they are taken to be away.
    away_at: Option<Tick>,
    is_idle: bool,
}

impl Racer {
    /// A finish stands, whatever its racer does afterwards.
    fn is_contending(&self) -> bool {
        !self.is_idle || self.progress.finished.is_some()
    }
}

fn progress(table: &Table, now: Tick) -> Progress {
    let board = table.board();
    Progress {
        turns: board.turns(),
        enemies_left: board.enemies_left() as u16,
        status: board.status(),
        hinted: table.hinted(),
        finished: (board.status() == Status::Won).then_some(now),
    }
}

impl Race {
    pub(super) fn new(start: Attempt) -> Self {
        Self { start, racers: BTreeMap::new(), deadline: None }
    }

    pub(super) fn join(
        &mut self,
        player: PlayerId,
        kind: PlayerKind,
        kept: Option<Racer>,
        now: Tick,
    ) -> News {
        let racer = kept.unwrap_or_else(|| {
            let (table, away_at) = (Table::new(self.start.clone()), Some(now + TUNING.away_ticks));
            Racer { kind, progress: progress(&table, now), table, told: true, away_at, is_idle: false }
        });
        let progress = racer.progress;
        self.racers.insert(player, Racer { kind, told: true, is_idle: false, ..racer });
        News::Progressed(vec![(player, progress)])
    }

    pub(super) fn leave(&mut self, player: PlayerId) -> Option<Racer> {
        self.racers.remove(&player)
    }

    pub(super) fn set_idle(&mut self, player: PlayerId, is_idle: bool) {
        self.racers.entry(player).and_modify(|racer| racer.is_idle = is_idle);
    }

    pub(super) fn submit(&mut self, player: PlayerId, command: &Command, now: Tick) -> Ruling {
        let Some(racer) = self.racers.get_mut(&player) else { return Ruling::Refused };
        racer.away_at = None;
        let ruling = racer.table.submit(player, command, |hero| hero == 0);
        if ruling == Ruling::Accepted {
            racer.progress = progress(&racer.table, now);
            racer.told = false;
        }
        ruling
    }

    pub(super) fn table(&self, player: PlayerId) -> Option<&Table> {
        self.racers.get(&player).map(|racer| &racer.table)
    }

    pub(super) fn standings(&self) -> Vec<(PlayerId, Progress)> {
        self.racers.iter().map(|(player, racer)| (*player, racer.progress)).collect()
    }

    pub(super) fn deadline(&self) -> Option<Tick> {
        self.deadline
    }

    /// Progress is gathered up, so that what a racer is sent does not grow with how fast the others type.
    /// A finish goes at once, as it may be the last thing in the round.
    pub(super) fn progress_news(&mut self, now: Tick) -> Option<News> {
        let due = now.0.is_multiple_of(TUNING.progress_ticks);
        let mut fresh = Vec::new();
        for (player, racer) in &mut self.racers {
            if !racer.told && (due || racer.progress.finished.is_some()) {
                racer.told = true;
                fresh.push((*player, racer.progress));
            }
        }
        (!fresh.is_empty()).then_some(News::Progressed(fresh))
    }

    /// The limit follows from who is here now, so it lifts when the only finisher leaves.
    pub(super) fn deadline_news(&mut self) -> Option<News> {
        let people = || self.contenders().filter(|racer| racer.kind == PlayerKind::Person);
        let has_people = people().next().is_some();
        let chases = self.racers.values().filter_map(|racer| {
            let chase = if has_people && racer.kind != PlayerKind::Person {
                TUNING.bot_chase_ticks
            } else {
                TUNING
                    .bot_chase_ticks
                    .min(TUNING.chase_ticks + TUNING.chase_ticks_per_turn * racer.progress.turns)
            };
            Some(racer.progress.finished? + chase)
        });
        let awaited_until = |racer: &Racer| {
            racer.progress.finished.map(|tick| tick + TUNING.straggler_ticks).or(racer.away_at)
        };
        let straggle = people()
            .try_fold(Tick(0), |last, racer| Some(last.max(awaited_until(racer)?)))
            .filter(|_| people().any(|racer| racer.progress.finished.is_some()));
        let deadline = chases.chain(straggle).min();
        (std::mem::replace(&mut self.deadline, deadline) != deadline).then_some(News::Deadline(deadline))
    }

    /// A finisher gets a point for each racer who is not ahead of them, counting themselves.
    pub(super) fn score(&self, player: PlayerId, now: Tick) -> Score {
        let Some(Racer { table, progress, .. }) = self.racers.get(&player) else { return Score::default() };
        let not_ahead = || self.racers.values().filter(|it| it.progress.rank() >= progress.rank()).count();
        Score {
            points: progress.finished.map_or(0, |_| not_ahead() as i32),
            tallies: [progress.turns, progress.finished.unwrap_or(now).0 / TICK_HZ],
            campaign_score: campaign_score(table),
        }
    }

    pub(super) fn outcome(&self, now: Tick) -> Option<Outcome> {
        let all_out = self.contenders().all(|racer| racer.progress.finished.is_some());
        let over = self.deadline.is_some_and(|deadline| all_out || now >= deadline);
        over.then_some(if self.racers.len() > 1 { Outcome::Ranked } else { Outcome::Won })
    }

    fn contenders(&self) -> impl Iterator<Item = &Racer> {
        self.racers.values().filter(|racer| racer.is_contending())
    }
}
