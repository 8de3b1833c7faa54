//! A board with its history.

use std::sync::Arc;

use crate::board::Turn;
use crate::{Board, Effect, Level, Move};

/// One try at a level: the board, and every turn that led to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    board: Board,
    history: Vec<Turn>,
}

impl Attempt {
    /// The longest history. It keeps a modified client from growing the server's memory, or a late joiner's
    /// set-up document, without limit. Past it, every action is blocked until an undo or a restart.
    pub const MAX_TURNS: usize = 20_000;

    /// The start of `level`.
    pub fn new(level: Arc<Level>) -> Self {
        Self::without_history(Board::new(level))
    }

    /// An attempt that has reached `board` by turns that are not known.
    pub(crate) fn without_history(board: Board) -> Self {
        Self { board, history: Vec::new() }
    }

    /// Plays `moves` from the start of `level`. Returns `None` if one of them is blocked.
    pub fn replay(level: Arc<Level>, moves: &[Move]) -> Option<Self> {
        let mut attempt = Self::new(level);
        moves.iter().all(|hero_move| attempt.play(*hero_move)).then_some(attempt)
    }

    /// The board as it stands.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The moves from the start to here.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.history.iter().map(|turn| turn.hero_move)
    }

    /// Plays a turn. Returns false, and changes nothing, if the move is blocked.
    pub fn play(&mut self, hero_move: Move) -> bool {
        if self.history.len() >= Self::MAX_TURNS {
            return false;
        }
        let Some(turn) = self.board.play(hero_move) else { return false };
        self.history.push(turn);
        true
    }

    /// Undoes one turn, even a fatal one. Returns false if there is none to undo.
    pub fn undo(&mut self) -> bool {
        let Some(turn) = self.history.pop() else { return false };
        self.board.undo_turn(&turn);
        true
    }

    /// Goes back to the start and clears the history. Returns false if it was at the start already.
    pub fn restart(&mut self) -> bool {
        let begun = !self.history.is_empty();
        *self = Self::new(self.board.level().clone());
        begun
    }

    /// Appends the effects of the latest turn.
    pub(crate) fn push_turn_effects(&self, effects: &mut Vec<Effect>) {
        if let Some(turn) = self.history.last() {
            self.board.push_turn_effects(turn, effects);
        }
    }
}
