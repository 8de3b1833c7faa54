//! A bot's route to the door, kept in step with a board that other players also change.

use std::collections::VecDeque;

use crate::wire::Change;
use crate::{Attempt, Solver, Verdict};

/// If more planned changes than this happen between two of the bot's updates, the plan is made afresh.
const MAX_CATCH_UP: usize = 8;

pub(super) struct BotPlan {
    /// The attempt that the first step applies to.
    from: Attempt,
    /// The search for the steps, until it has finished.
    search: Option<Solver>,
    steps: VecDeque<Change>,
}

impl BotPlan {
    pub(super) fn new(from: &Attempt, moves_first: impl Fn(u8) -> bool, state_limit: usize) -> Self {
        Self {
            from: from.clone(),
            search: Some(Solver::with_options(from, moves_first, state_limit)),
            steps: VecDeque::new(),
        }
    }

    pub(super) fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// Expands at most `states` more states. A search that fails leaves the plan with no steps.
    pub(super) fn search(&mut self, states: usize) {
        if let Some(verdict) = self.search.as_mut().and_then(|search| search.advance(states)) {
            if let Verdict::Solved(solution) = verdict {
                self.steps.extend(std::iter::repeat_n(Change::Undo, solution.undos));
                self.steps.extend(solution.moves.iter().copied().map(Change::Play));
            }
            self.search = None;
        }
    }

    pub(super) fn next_step(&self) -> Option<Change> {
        self.steps.front().copied()
    }

    /// Drops the steps that led to `now`. Returns false if the board has left the plan.
    pub(super) fn catch_up(&mut self, now: &Attempt) -> bool {
        for _ in 0..MAX_CATCH_UP {
            if self.from.board() == now.board() {
                return true;
            }
            match self.steps.pop_front() {
                Some(Change::Play(hero_move)) => self.from.play(hero_move),
                Some(Change::Undo) => self.from.undo(),
                Some(Change::Restart | Change::Hint) | None => return false,
            };
        }
        false
    }
}
