//! A board as a replay holds it. It has every fact that the rules work out, so that it looks the same under other rules.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Board, Hero, Status};
use crate::{Cell, Level, RaceProgress};

/// The state of one board of a round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct BoardState {
    /// The board's number, turns and status, and whether it has had a hint.
    pub(crate) progress: RaceProgress,
    heroes: Vec<Hero>,
    /// A bit for each enemy in reading order and then for each burst floor, set once it is dead or has collapsed.
    removed: Vec<u64>,
    cracked: Option<Cell>,
    is_door_open: bool,
}

/// What the rules say of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BoardFacts {
    pub(super) status: Status,
    pub(super) cracked: Option<Cell>,
    pub(super) is_door_open: bool,
}

impl BoardState {
    pub(crate) fn of(board: &Board, progress: RaceProgress) -> Self {
        Self {
            progress,
            heroes: board.heroes.to_vec(),
            removed: board.removed.clone(),
            cracked: board.cracked_cell(),
            is_door_open: board.door_is_open(),
        }
    }

    /// The board in this state, unless the state does not fit `level`. No move can be made on it.
    pub(crate) fn board(&self, level: Arc<Level>) -> Option<Board> {
        let mut board = Board::new(level);
        if self.heroes.len() != board.heroes.len() || self.removed.len() != board.removed.len() {
            return None;
        }
        board.heroes.copy_from_slice(&self.heroes);
        board.removed.copy_from_slice(&self.removed);
        board.turns = self.progress.turns;
        board.recorded_facts = Some(BoardFacts {
            status: self.progress.status,
            cracked: self.cracked,
            is_door_open: self.is_door_open,
        });
        Some(board)
    }
}

impl Board {
    fn facts(&self) -> BoardFacts {
        BoardFacts { status: self.status(), cracked: self.cracked_cell(), is_door_open: self.door_is_open() }
    }
}

/// A recorded board equals the one that it was recorded from.
impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.level == other.level
            && self.heroes == other.heroes
            && self.removed == other.removed
            && self.turns == other.turns
            && (self.recorded_facts == other.recorded_facts || self.facts() == other.facts())
    }
}

impl Eq for Board {}
