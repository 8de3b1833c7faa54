//! The replica of a watcher, which copies recorded states and runs no rule.

use std::sync::Arc;

use sortie_core::{PlayerId, PlayerKind, SetupError};

use super::CryptReplica;
use crate::board::BoardState;
use crate::recorded::{BoardEvent, RecordedBoard};
use crate::synced_board::SyncedBoard;
use crate::{Attempt, Board, Effect, Holder};

impl CryptReplica {
    /// Shows the board at which the followed seat is, if it is at one.
    pub(super) fn show_own_among(&mut self, boards: Vec<RecordedBoard>) -> Result<(), SetupError> {
        if let Some(board) = boards.into_iter().find(|board| self.is_shown(board.state.progress.board)) {
            if !self.show(&board.state) {
                return Err(SetupError("a recorded board does not fit its level".into()));
            }
            self.show_holders(board.holders);
        }
        Ok(())
    }

    pub(super) fn watch(&mut self, event: BoardEvent, effects: &mut Vec<Effect>) {
        match event {
            BoardEvent::Seated { player, board: RecordedBoard { state, holders } } => {
                self.record_progress(player, state.progress, effects);
                if player == self.me {
                    self.show(&state);
                    self.show_holders(holders);
                }
            }
            BoardEvent::Changed(state) => {
                let number = state.progress.board;
                if self.is_shown(number) {
                    self.show(&state);
                }
                let at_board = self.racers.iter().filter(|(_, progress)| progress.board == number);
                for player in at_board.map(|(player, _)| *player).collect::<Vec<_>>() {
                    self.record_progress(player, state.progress, effects);
                }
            }
            BoardEvent::Showed { board, effect } if self.is_shown(board) => {
                let is_possible = effect.hero().is_none_or(|it| usize::from(it) < self.level().hero_count());
                effects.extend(is_possible.then_some(effect));
            }
            BoardEvent::Assigned { board, holders } if self.is_shown(board) => self.show_holders(holders),
            BoardEvent::Showed { .. } | BoardEvent::Assigned { .. } => {}
        }
    }

    /// Goes back to the level's start if the followed seat has been left. Whoever takes it next may get no board.
    pub(super) fn watch_withdrawal(&mut self, player: PlayerId) {
        if player == self.me {
            self.set_board(Board::new(Arc::clone(self.level())), false);
            self.show_holders(Vec::new());
        }
    }

    fn is_shown(&self, number: u32) -> bool {
        self.progress_of(self.me).is_some_and(|progress| progress.board == number)
    }

    /// Returns false, and changes nothing, if the state does not fit the level.
    fn show(&mut self, state: &BoardState) -> bool {
        let Some(board) = state.board(Arc::clone(self.level())) else { return false };
        self.set_board(board, state.progress.hinted);
        true
    }

    fn set_board(&mut self, board: Board, hinted: bool) {
        self.confirmed = SyncedBoard::resume(Attempt::without_history(board), 0, hinted);
        self.predicted = self.confirmed.clone();
    }

    /// The seat's kind matters only for helping with a partner's hero, which takes a hero of one's own.
    fn show_holders(&mut self, holders: Vec<Option<Holder>>) {
        let own = holders.iter().flatten().find(|holder| holder.player == self.me);
        self.kind = own.map_or(PlayerKind::FillIn, |holder| holder.kind);
        self.holders = holders;
    }
}
