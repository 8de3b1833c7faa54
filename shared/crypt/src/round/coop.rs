//! A co-operative round: one board, whose heroes are shared out among the players.

use std::collections::BTreeMap;

use sortie_core::{Outcome, PlayerId, PlayerKind, Score, TICK_HZ, Tick};

use super::assignment::{HeroAssignment, HeroCandidate};
use super::campaign_score;
use super::tuning::TUNING;
use crate::synced_board::{CommandResult, SyncedBoard};
use crate::wire::EventKind;
use crate::{Attempt, Command, HeroState, Holder, Status};

pub(super) struct CoopRound {
    pub(super) board: SyncedBoard,
    assignment: HeroAssignment,
    /// For how long each player has held a hero in play and sent nothing.
    idle_ticks: BTreeMap<PlayerId, u32>,
    /// The heroes that each idle player gave up, and gets back on acting again.
    given_up: BTreeMap<PlayerId, Vec<usize>>,
    /// The holders as they were last sent to the players.
    sent_holders: Vec<Option<Holder>>,
}

impl CoopRound {
    pub(super) fn new(attempt: Attempt) -> Self {
        let heroes = attempt.board().heroes().len();
        let assignment = HeroAssignment::new(heroes);
        let sent_holders = vec![None; heroes];
        Self {
            board: SyncedBoard::new(attempt),
            assignment,
            idle_ticks: BTreeMap::new(),
            given_up: BTreeMap::new(),
            sent_holders,
        }
    }

    pub(super) fn join(&mut self, player: PlayerId, kind: PlayerKind, claims: &[usize]) {
        self.assignment.join(player, kind, claims);
        self.idle_ticks.insert(player, 0);
    }

    /// Removes a player, and returns the heroes that they held.
    pub(super) fn leave(&mut self, player: PlayerId) -> Vec<usize> {
        self.idle_ticks.remove(&player);
        self.given_up.remove(&player).unwrap_or_else(|| self.assignment.leave(player))
    }

    /// An idle player's heroes are assigned to the others, including bots and spectators.
    pub(super) fn set_idle(&mut self, player: PlayerId, kind: PlayerKind, is_idle: bool) {
        let heroes = self.leave(player);
        if is_idle {
            self.given_up.insert(player, heroes);
        } else {
            self.join(player, kind, &heroes);
        }
    }

    pub(super) fn submit(&mut self, player: PlayerId, kind: PlayerKind, command: &Command) -> CommandResult {
        self.idle_ticks.insert(player, 0);
        let holder_of = |hero: u8| self.sent_holders.get(usize::from(hero)).copied().flatten();
        let may_move = |hero| holder_of(hero).is_some_and(|holder| holder.allows(player, kind));
        self.board.submit(player, command, may_move)
    }

    /// Counts one more tick of idleness for each player who holds a hero that is still in the room.
    pub(super) fn count_idleness(&mut self) {
        let heroes = || self.board.board().heroes().iter().zip(self.assignment.holders());
        for (player, idle) in &mut self.idle_ticks {
            let is_needed = heroes().any(|(hero, holder)| {
                hero.state != HeroState::Exited && holder.is_some_and(|holder| holder.id == *player)
            });
            *idle = if is_needed { idle.saturating_add(1) } else { 0 };
        }
    }

    pub(super) fn holders(&self) -> &[Option<Holder>] {
        &self.sent_holders
    }

    /// The event to broadcast if the holders have changed since they were last sent.
    pub(super) fn holders_event(&mut self) -> Option<EventKind> {
        let away = |player| self.idle_ticks.get(&player).is_some_and(|idle| *idle >= TUNING.away_ticks);
        let to_holder = |HeroCandidate { id, kind }| Holder { player: id, kind, away: away(id) };
        let holders = self.assignment.holders().iter().map(|assigned| assigned.map(to_holder));
        if holders.clone().eq(self.sent_holders.iter().copied()) {
            return None;
        }
        self.sent_holders = holders.collect();
        Some(EventKind::HeroesAssigned(self.sent_holders.clone()))
    }

    /// Everyone in the round has the same score, spectators included.
    pub(super) fn score(&self, now: Tick) -> Score {
        let campaign_score = campaign_score(&self.board);
        Score {
            points: campaign_score.into(),
            tallies: [self.board.board().turns(), now.0 / TICK_HZ],
            campaign_score,
            team: None,
        }
    }

    pub(super) fn outcome(&self) -> Option<Outcome> {
        (self.board.board().status() == Status::Won).then_some(Outcome::Won)
    }
}
