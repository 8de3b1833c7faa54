//! A race: a board for each player, standings, and a time limit once someone has finished.

use std::collections::BTreeMap;

use sortie_core::{Outcome, PlayerId, PlayerKind, Score, TICK_HZ, Tick};

use super::campaign_score;
use super::tuning::TUNING;
use crate::synced_board::{CommandResult, SyncedBoard};
use crate::wire::EventKind;
use crate::{Attempt, Command, RaceProgress, Status};

pub(super) struct Race {
    start: Attempt,
    racers: BTreeMap<PlayerId, Racer>,
    deadline: Option<Tick>,
}

pub(super) struct Racer {
    kind: PlayerKind,
    board: SyncedBoard,
    progress: RaceProgress,
    /// Whether the other players have been sent that progress.
    is_progress_sent: bool,
    /// The tick at which a racer who has sent no command yet is taken to be away.
    away_at: Option<Tick>,
    is_idle: bool,
}

impl Racer {
    /// Whether the racer counts toward the end of the race. One who has finished counts even when idle.
    fn is_contending(&self) -> bool {
        !self.is_idle || self.progress.finished.is_some()
    }
}

fn progress_of(synced: &SyncedBoard, now: Tick) -> RaceProgress {
    let board = synced.board();
    RaceProgress {
        turns: board.turns(),
        enemies_left: board.enemies_left() as u16,
        status: board.status(),
        hinted: synced.hinted(),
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
        saved: Option<Racer>,
        now: Tick,
    ) -> EventKind {
        let racer = saved.unwrap_or_else(|| {
            let board = SyncedBoard::new(self.start.clone());
            let away_at = Some(now + TUNING.away_ticks);
            Racer {
                kind,
                progress: progress_of(&board, now),
                board,
                is_progress_sent: true,
                away_at,
                is_idle: false,
            }
        });
        let progress = racer.progress;
        self.racers.insert(player, Racer { kind, is_progress_sent: true, is_idle: false, ..racer });
        EventKind::Progressed(vec![(player, progress)])
    }

    pub(super) fn leave(&mut self, player: PlayerId) -> Option<Racer> {
        self.racers.remove(&player)
    }

    pub(super) fn set_idle(&mut self, player: PlayerId, is_idle: bool) {
        if let Some(racer) = self.racers.get_mut(&player) {
            racer.is_idle = is_idle;
        }
    }

    pub(super) fn submit(&mut self, player: PlayerId, command: &Command, now: Tick) -> CommandResult {
        let Some(racer) = self.racers.get_mut(&player) else { return CommandResult::Refused };
        racer.away_at = None;
        let result = racer.board.submit(player, command, |hero| hero == 0);
        if result == CommandResult::Accepted {
            racer.progress = progress_of(&racer.board, now);
            racer.is_progress_sent = false;
        }
        result
    }

    pub(super) fn board_of(&self, player: PlayerId) -> Option<&SyncedBoard> {
        self.racers.get(&player).map(|racer| &racer.board)
    }

    pub(super) fn standings(&self) -> Vec<(PlayerId, RaceProgress)> {
        self.racers.iter().map(|(player, racer)| (*player, racer.progress)).collect()
    }

    pub(super) fn deadline(&self) -> Option<Tick> {
        self.deadline
    }

    /// The progress that is due to be broadcast. Updates are batched, so that what a racer receives does not
    /// grow with how fast the others type. A finish is sent at once, as it may end the round.
    pub(super) fn progress_event(&mut self, now: Tick) -> Option<EventKind> {
        let due = now.0.is_multiple_of(TUNING.progress_ticks);
        let mut updates = Vec::new();
        for (player, racer) in &mut self.racers {
            if !racer.is_progress_sent && (due || racer.progress.finished.is_some()) {
                racer.is_progress_sent = true;
                updates.push((*player, racer.progress));
            }
        }
        (!updates.is_empty()).then_some(EventKind::Progressed(updates))
    }

    /// Recomputes the deadline, and returns the event to broadcast if it has changed. The deadline depends
    /// only on who is here now, so it is lifted when the only finisher leaves.
    pub(super) fn deadline_event(&mut self) -> Option<EventKind> {
        let deadline = self.chase_deadline().into_iter().chain(self.straggler_deadline()).min();
        let has_changed = self.deadline != deadline;
        self.deadline = deadline;
        has_changed.then_some(EventKind::Deadline(deadline))
    }

    /// The earliest of the deadlines that the finishes so far have set for the other racers.
    fn chase_deadline(&self) -> Option<Tick> {
        let has_people = self.people().next().is_some();
        let deadline_after = |racer: &Racer| {
            let finished = racer.progress.finished?;
            if has_people && racer.kind != PlayerKind::Person {
                return Some(finished + TUNING.bot_chase_ticks);
            }
            let chase_ticks = TUNING.chase_ticks + TUNING.chase_ticks_per_turn * racer.progress.turns;
            Some(finished + chase_ticks.min(TUNING.bot_chase_ticks))
        };
        self.racers.values().filter_map(deadline_after).min()
    }

    /// The short deadline that applies once a person has finished, and every other person has either
    /// finished or never moved.
    fn straggler_deadline(&self) -> Option<Tick> {
        if self.people().all(|racer| racer.progress.finished.is_none()) {
            return None;
        }
        let mut deadline = Tick(0);
        for racer in self.people() {
            let awaited_until = match racer.progress.finished {
                Some(finished) => finished + TUNING.straggler_ticks,
                None => racer.away_at?,
            };
            deadline = deadline.max(awaited_until);
        }
        Some(deadline)
    }

    /// A finisher gets a point for each racer who is not ahead of them, counting themselves.
    pub(super) fn score(&self, player: PlayerId, now: Tick) -> Score {
        let Some(Racer { board, progress, .. }) = self.racers.get(&player) else { return Score::default() };
        let not_ahead =
            || self.racers.values().filter(|racer| racer.progress.rank() >= progress.rank()).count();
        Score {
            points: progress.finished.map_or(0, |_| not_ahead() as i32),
            tallies: [progress.turns, progress.finished.unwrap_or(now).0 / TICK_HZ],
            campaign_score: campaign_score(board),
            team: None,
        }
    }

    pub(super) fn outcome(&self, now: Tick) -> Option<Outcome> {
        let all_finished = self.contenders().all(|racer| racer.progress.finished.is_some());
        let over = self.deadline.is_some_and(|deadline| all_finished || now >= deadline);
        over.then_some(if self.racers.len() > 1 { Outcome::Ranked } else { Outcome::Won })
    }

    fn people(&self) -> impl Iterator<Item = &Racer> {
        self.contenders().filter(|racer| racer.kind == PlayerKind::Person)
    }

    fn contenders(&self) -> impl Iterator<Item = &Racer> {
        self.racers.values().filter(|racer| racer.is_contending())
    }
}
