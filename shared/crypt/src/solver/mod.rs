//! Breadth-first search for a shortest win. It runs in slices, each limited to a number of states.

mod report;
mod states;

use std::sync::Arc;

pub use report::{SolverReport, Unwinnable, check, rate};
use states::{LimitReached, ParentLink, VisitedStates};

use crate::{Action, Attempt, Board, Level, Move, Status};

/// The most memory that a search's keys may use. The links and the index add at most 56 MiB, and growing the
/// keys briefly needs half as much again.
const KEY_BYTES: usize = 96_000_000;

/// A search that can be paused and resumed.
///
/// Of all shortest wins it finds the first in the order in which it tries moves. The rest of that win is then
/// also the first from any board along it. So bots that search separately, even from different turns, arrive
/// at the same plan without communicating.
pub struct Solver {
    /// Where the search began, with the turns undone that have proved to lead nowhere.
    root: Attempt,
    /// How many turns have been undone from `root`.
    undos: usize,
    /// The moves to try from each state, in order.
    candidate_moves: Vec<Move>,
    states: VisitedStates,
    /// How many states have been expanded. The states from this index on are the search's queue.
    expanded: usize,
    win: Option<ParentLink>,
    verdict: Option<Verdict>,
    spike_cycle: u32,
    /// Scratch space for the state that is being expanded, and for its key.
    board: Board,
    key: Vec<u64>,
}

/// How a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The level can be won like this.
    Solved(Solution),
    /// It cannot be won, even from its start.
    Unsolvable,
    /// The search reached its limit of states first.
    TooLarge,
}

/// A way to win from some point of an attempt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The fewest turns that must be undone before a win is possible.
    pub undos: usize,
    /// A shortest win from there.
    pub moves: Vec<Move>,
}

impl Solver {
    /// The most states that a search stores.
    pub const MAX_STATES: usize = 4_000_000;

    /// The limit of states for `level`. It is below [`Self::MAX_STATES`] only for a level with over 128
    /// enemies and burst floors, whose states are larger.
    pub fn state_limit(level: &Arc<Level>) -> usize {
        Self::MAX_STATES.min(KEY_BYTES / (Board::new(level.clone()).key_words() * size_of::<u64>()))
    }

    /// A search from where `attempt` stands.
    pub fn new(attempt: &Attempt) -> Self {
        Self::with_options(attempt, |_| true, Self::state_limit(attempt.board().level()))
    }

    /// A search that stores at most `limit` states. Between equally short wins, it picks one that moves the
    /// heroes for which `moves_first` is true first.
    pub(crate) fn with_options(attempt: &Attempt, moves_first: impl Fn(u8) -> bool, limit: usize) -> Self {
        let board = attempt.board().clone();
        let mut heroes: Vec<u8> = (0..board.heroes().len() as u8).collect();
        heroes.sort_by_key(|hero| !moves_first(*hero));
        let mut solver = Self {
            root: attempt.clone(),
            undos: 0,
            candidate_moves: heroes
                .iter()
                .flat_map(|&hero| Action::ALL.map(|action| Move { hero, action }))
                .collect(),
            states: VisitedStates::new(board.key_words(), limit),
            expanded: 0,
            win: None,
            verdict: None,
            spike_cycle: board.spike_cycle(),
            key: vec![0; board.key_words()],
            board,
        };
        solver.verdict = solver.enqueue_root();
        solver
    }

    /// Expands at most `budget` more states, and returns the verdict once there is one.
    pub fn advance(&mut self, budget: usize) -> Option<&Verdict> {
        for _ in 0..budget {
            if self.verdict.is_some() {
                break;
            }
            self.verdict = if self.is_exhausted() { self.undo_root() } else { self.search_next_state() };
        }
        self.verdict.as_ref()
    }

    /// Searches to the end. That can take seconds, so it is not for a tick or a frame.
    pub fn finish(mut self) -> Verdict {
        self.advance(usize::MAX).cloned().unwrap_or(Verdict::TooLarge)
    }

    fn is_exhausted(&self) -> bool {
        self.expanded == self.states.len()
    }

    fn search_next_state(&mut self) -> Option<Verdict> {
        let limit_reached = self.expand().is_err();
        self.solution().map(Verdict::Solved).or(limit_reached.then_some(Verdict::TooLarge))
    }

    /// Undoes one turn of the root, and searches on from there. Every state visited so far is a dead end, so
    /// none is searched twice.
    fn undo_root(&mut self) -> Option<Verdict> {
        self.undos += 1;
        if self.root.undo() { self.enqueue_root() } else { Some(Verdict::Unsolvable) }
    }

    /// Adds the root to the queue. Returns a verdict if the root already decides the search.
    fn enqueue_root(&mut self) -> Option<Verdict> {
        match self.root.board().status() {
            Status::Won => Some(Verdict::Solved(Solution { undos: 0, moves: Vec::new() })),
            Status::Lost => None,
            Status::Playing => {
                self.root.board().write_key(self.spike_cycle, &mut self.key);
                self.states.insert(&self.key, ParentLink::ROOT).err().map(|LimitReached| Verdict::TooLarge)
            }
        }
    }

    /// Tries every move from the next state in the queue.
    fn expand(&mut self) -> Result<(), LimitReached> {
        self.board.read_key(self.states.key(self.expanded));
        for (choice, hero_move) in self.candidate_moves.iter().enumerate() {
            let Some(turn) = self.board.play(*hero_move) else { continue };
            let link = ParentLink::new(self.expanded, choice);
            match self.board.status() {
                Status::Playing => {
                    self.board.write_key(self.spike_cycle, &mut self.key);
                    self.states.insert(&self.key, link)?;
                }
                Status::Won => self.win = self.win.or(Some(link)),
                Status::Lost => {}
            }
            self.board.undo_turn(&turn);
        }
        self.expanded += 1;
        Ok(())
    }

    fn solution(&self) -> Option<Solution> {
        let mut link = self.win?;
        let mut moves = Vec::new();
        while link != ParentLink::ROOT {
            moves.push(self.candidate_moves[link.choice()]);
            link = self.states.link(link.parent());
        }
        moves.reverse();
        Some(Solution { undos: self.undos, moves })
    }
}
