//! Complete searches in one call, for the command line and for loading levels. They are too slow for a tick.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::{Solver, Verdict};
use crate::{Attempt, Level, Move};

/// All that the solver can say about a level.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SolverReport {
    /// Whether the level can be won. It is `None` if the search reached its limit before finding a win.
    pub solvable: Option<bool>,
    /// The fewest turns that win.
    pub shortest: Option<u32>,
    /// How many distinct states, neither won nor lost, can be reached, counting the start.
    pub states: usize,
    /// A win in that many turns, as [`Move::write`] puts it.
    pub solution: Option<String>,
    /// Whether the search stopped at its limit, so that there are more `states` than it says.
    pub limit_reached: bool,
}

/// Visits every state of `level`, up to the solver's limit.
pub fn check(level: &Level) -> SolverReport {
    let mut solver = Solver::new(&Attempt::new(Arc::new(level.clone())));
    let mut limit_reached = false;
    while !limit_reached && !solver.is_exhausted() {
        limit_reached = solver.expand().is_err();
    }
    let moves = solver.solution().map(|solution| solution.moves);
    SolverReport {
        solvable: (moves.is_some() || !limit_reached).then_some(moves.is_some()),
        shortest: moves.as_ref().map(|moves| moves.len() as u32),
        states: solver.states.len(),
        solution: moves.map(|moves| Move::write(&moves, level.hero_count())),
        limit_reached,
    }
}

impl fmt::Display for SolverReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = self.states;
        match (self.shortest.zip(self.solution.as_ref()), self.limit_reached) {
            (Some((turns, moves)), false) => {
                write!(f, "solvable in {turns} turns: {moves} ({states} states)")
            }
            (Some((turns, moves)), true) => {
                write!(
                    f,
                    "solvable in {turns} turns: {moves} (counting stopped at the limit of {states} states)"
                )
            }
            (None, false) => write!(f, "not solvable: none of its {states} states leads out"),
            (None, true) => write!(
                f,
                "the solver stopped at its limit of {states} states without finding a way out; \
                 try a smaller room, or fewer heroes, burst floors or spike periods"
            ),
        }
    }
}

/// A level that provably cannot be won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this level cannot be won: no run of actions gets every hero out")]
pub struct Unwinnable;

/// Solves `level` to set its par. A level that is too large for the solver is returned without a par.
pub fn rate(level: Level) -> Result<Level, Unwinnable> {
    match Solver::new(&Attempt::new(Arc::new(level.clone()))).finish() {
        Verdict::Solved(solution) => Ok(level.with_par(Some(solution.moves.len() as u32))),
        Verdict::TooLarge => Ok(level),
        Verdict::Unsolvable => Err(Unwinnable),
    }
}
