//! A slightly delayed copy of the board. A turn is instant in the rules, but its animation takes time, so its
//! consequences are shown only when the sword or the foot lands.

use std::collections::VecDeque;

use bevy::prelude::*;
use sortie_crypt::{Board, Crypt, Effect};

use super::{CryptSystems, GAME};
use crate::easing_clock::EasingClock;
use crate::round::{GameEffect, Round};

/// The time from the start of an action until the sword meets its skeleton, or the foot its cell.
const DELAY_S: f32 = 0.13;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<DelayedEffect>();
    app.add_systems(OnEnter(GAME), reset_board);
    app.add_systems(Update, update_board.in_set(CryptSystems::Logic));
}

/// An effect, sent again at the moment when its action's animation lands.
#[derive(Message)]
pub(super) struct DelayedEffect(pub(super) Effect);

/// The board after the last turn whose animation has landed.
#[derive(Resource, Deref)]
pub(super) struct DelayedBoard {
    #[deref]
    board: Board,
    pending: VecDeque<PendingTurn>,
}

/// A board and its effects that are waiting for their animation to land.
struct PendingTurn {
    left_s: f32,
    board: Board,
    effects: Vec<Effect>,
}

impl DelayedBoard {
    fn new(board: &Board) -> Self {
        Self { board: board.clone(), pending: VecDeque::new() }
    }

    /// Queues this frame's board and effects, and returns the effects that fall due in this frame.
    fn advance(&mut self, board: &Board, mut effects: Vec<Effect>, seconds: f32) -> Vec<Effect> {
        let is_rewind = |effect: &Effect| {
            matches!(effect, Effect::Undone { .. } | Effect::Restarted { .. } | Effect::Refused)
        };
        let mut left_s = DELAY_S;
        if let Some(rewind) = effects.iter().rposition(is_rewind) {
            // A rewind shows at once, and cancels the turns that have not landed yet.
            effects.drain(..rewind);
            self.pending.clear();
            left_s = 0.0;
        }
        if !effects.is_empty() || board != self.pending.back().map_or(&self.board, |turn| &turn.board) {
            self.pending.push_back(PendingTurn { left_s, board: board.clone(), effects });
        }
        for turn in &mut self.pending {
            turn.left_s -= seconds;
        }
        let mut delayed_effects = Vec::new();
        while let Some(turn) = self.pending.pop_front_if(|turn| turn.left_s <= 0.0) {
            self.board = turn.board;
            delayed_effects.extend(turn.effects);
        }
        delayed_effects
    }
}

fn reset_board(round: Res<Round<Crypt>>, mut commands: Commands) {
    commands.insert_resource(DelayedBoard::new(round.replica.board()));
}

fn update_board(
    round: Res<Round<Crypt>>,
    clock: Res<EasingClock>,
    mut game_effects: MessageReader<GameEffect<Crypt>>,
    mut delayed_board: ResMut<DelayedBoard>,
    mut delayed_effects: MessageWriter<DelayedEffect>,
) {
    if clock.has_jumped {
        *delayed_board = DelayedBoard::new(round.replica.board());
    }
    let effects = game_effects.read().map(|message| message.effect).collect();
    let effects = delayed_board.advance(round.replica.board(), effects, clock.delta_s);
    delayed_effects.write_batch(effects.into_iter().map(DelayedEffect));
}

#[cfg(test)]
mod tests {
    use sortie_core::PlayerId;

    use super::*;
    use crate::crypt::board_after;

    #[test]
    fn a_turn_is_shown_once_and_only_after_the_delay() {
        let [start, moved] = ["", "E"].map(|moves| board_after("first-steps", moves));
        let mut delayed_board = DelayedBoard::new(&start);
        assert_eq!(delayed_board.advance(&moved, vec![Effect::DoorOpened], 0.1), []);
        assert_eq!(*delayed_board, start);
        assert_eq!(delayed_board.advance(&moved, vec![], 0.1), [Effect::DoorOpened]);
        assert_eq!(*delayed_board, moved);
        assert_eq!(delayed_board.advance(&moved, vec![], 1.0), []);
    }

    #[test]
    fn an_undo_shows_at_once_and_cancels_what_had_not_landed() {
        let [start, moved] = ["", "E"].map(|moves| board_after("first-steps", moves));
        let mut delayed_board = DelayedBoard::new(&start);
        let undone = Effect::Undone { by: PlayerId(0) };
        delayed_board.advance(&moved, vec![Effect::DoorOpened], 0.01);
        assert_eq!(delayed_board.advance(&start, vec![undone], 0.01), [undone]);
        assert_eq!(delayed_board.advance(&start, vec![], 1.0), []);
        assert_eq!(*delayed_board, start);
    }
}
