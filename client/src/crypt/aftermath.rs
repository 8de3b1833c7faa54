//! A turn is instant, but its blow takes a moment to land. This holds back what follows from it until then.

use std::collections::VecDeque;

use bevy::prelude::*;
use sortie_crypt::{Board, Crypt, Effect};

use super::{GAME, Step};
use crate::round::{GameEffect, Round};

/// When a thrust meets its skeleton, and a foot its cell.
const IMPACT_S: f32 = 0.13;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Landed>();
    app.add_systems(OnEnter(GAME), begin).add_systems(Update, follow.in_set(Step::Decide));
}

/// An effect, at the moment when its action is seen to land.
#[derive(Message)]
pub(super) struct Landed(pub(super) Effect);

/// The board as far as it has been seen to happen.
#[derive(Resource, Deref)]
pub(super) struct Aftermath {
    #[deref]
    board: Board,
    coming: VecDeque<Blow>,
}

struct Blow {
    left_s: f32,
    board: Board,
    effects: Vec<Effect>,
}

impl Aftermath {
    fn new(board: &Board) -> Self {
        Self { board: board.clone(), coming: VecDeque::new() }
    }

    /// Takes in a frame's board and effects, and gives the effects that land in it.
    fn advance(&mut self, board: &Board, mut effects: Vec<Effect>, seconds: f32) -> Vec<Effect> {
        let rewinds =
            |it: &Effect| matches!(it, Effect::Undone { .. } | Effect::Restarted { .. } | Effect::Refused);
        let mut left_s = IMPACT_S;
        if let Some(rewind) = effects.iter().rposition(rewinds) {
            // What was taken back before it landed never does.
            effects.drain(..rewind);
            self.coming.clear();
            left_s = 0.0;
        }
        if !effects.is_empty() || board != self.coming.back().map_or(&self.board, |blow| &blow.board) {
            self.coming.push_back(Blow { left_s, board: board.clone(), effects });
        }
        self.coming.iter_mut().for_each(|blow| blow.left_s -= seconds);
        let mut landed = Vec::new();
        while let Some(blow) = self.coming.pop_front_if(|blow| blow.left_s <= 0.0) {
            self.board = blow.board;
            landed.extend(blow.effects);
        }
        landed
    }
}

fn begin(round: Res<Round<Crypt>>, mut commands: Commands) {
    commands.insert_resource(Aftermath::new(round.replica.board()));
}

fn follow(
    (round, time): (Res<Round<Crypt>>, Res<Time>),
    mut happened: MessageReader<GameEffect<Crypt>>,
    mut aftermath: ResMut<Aftermath>,
    mut landed: MessageWriter<Landed>,
) {
    let effects = happened.read().map(|it| it.effect).collect();
    let effects = aftermath.advance(round.replica.board(), effects, time.delta_secs());
    landed.write_batch(effects.into_iter().map(Landed));
}

#[cfg(test)]
mod tests {
    use sortie_core::PlayerId;

    use super::*;
    use crate::crypt::board_after;

    #[test]
    fn a_turn_lands_once_and_only_after_its_moment() {
        let [start, moved] = ["", "E"].map(|moves| board_after("first-steps", moves));
        let mut aftermath = Aftermath::new(&start);
        assert_eq!(aftermath.advance(&moved, vec![Effect::DoorOpened], 0.1), []);
        assert_eq!(*aftermath, start);
        assert_eq!(aftermath.advance(&moved, vec![], 0.1), [Effect::DoorOpened]);
        assert_eq!(*aftermath, moved);
        assert_eq!(aftermath.advance(&moved, vec![], 1.0), []);
    }

    #[test]
    fn an_undo_shows_at_once_and_cancels_what_had_not_landed() {
        let [start, moved] = ["", "E"].map(|moves| board_after("first-steps", moves));
        let (mut aftermath, undone) = (Aftermath::new(&start), Effect::Undone { by: PlayerId(0) });
        aftermath.advance(&moved, vec![Effect::DoorOpened], 0.01);
        assert_eq!(aftermath.advance(&start, vec![undone], 0.01), [undone]);
        assert_eq!(aftermath.advance(&start, vec![], 1.0), []);
        assert_eq!(*aftermath, start);
    }
}
