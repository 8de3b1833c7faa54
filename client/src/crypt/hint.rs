//! Searches for a hint a little each frame, and keeps it for as long as it is true.

use bevy::prelude::*;
use sortie_crypt::{Board, Command, Crypt, CryptReplica, Move, Solver, Verdict};

use super::{GAME, Step};
use crate::round::{Round, reset};

/// About a fifth of the time of a frame.
const STATES_PER_S: f32 = 150_000.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<Hint>);
    // Before the input, which may ask about a board that is newer than this frame's.
    app.add_systems(Update, think.before(Step::Decide).run_if(in_state(GAME)));
}

/// The hint that was asked for, and the board that it is about.
#[derive(Resource, Default)]
pub(super) struct Hint(Option<(Board, Search)>);

enum Search {
    Running(Box<Solver>),
    Done(Verdict),
}

/// What a hint has to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Advice {
    Thinking,
    Undo(usize),
    Play(Move),
    Unsolvable,
    TooLarge,
}

impl Hint {
    /// Starts a search, unless this board has had one, and gives the command that owns up to it.
    pub(super) fn ask(&mut self, replica: &CryptReplica) -> Option<Command> {
        self.follow(replica.board());
        if self.0.is_some() {
            return None;
        }
        let (command, solver) = replica.hint()?;
        self.0 = Some((replica.board().clone(), Search::Running(Box::new(solver))));
        Some(command)
    }

    pub(super) fn advice(&self) -> Option<Advice> {
        Some(match &self.0.as_ref()?.1 {
            Search::Running(_) => Advice::Thinking,
            Search::Done(Verdict::Solved(route)) if route.undos > 0 => Advice::Undo(route.undos),
            Search::Done(Verdict::Solved(route)) => Advice::Play(*route.moves.first()?),
            Search::Done(Verdict::Unsolvable) => Advice::Unsolvable,
            Search::Done(Verdict::TooLarge) => Advice::TooLarge,
        })
    }

    /// Counts down the undos that it asked for. Any other change to the board ends it.
    fn follow(&mut self, board: &Board) {
        let Some((before, search)) = self.0.as_mut().filter(|it| it.0 != *board) else { return };
        let undone = before.turns().saturating_sub(board.turns()) as usize;
        match search {
            Search::Done(Verdict::Solved(route)) if (1..=route.undos).contains(&undone) => {
                route.undos -= undone;
                *before = board.clone();
            }
            _ => self.0 = None,
        }
    }

    fn search(&mut self, budget: usize) {
        if let Some((_, search)) = &mut self.0
            && let Search::Running(solver) = search
            && let Some(verdict) = solver.advance(budget).cloned()
        {
            *search = Search::Done(verdict);
        }
    }
}

fn think(round: Res<Round<Crypt>>, time: Res<Time>, mut hint: ResMut<Hint>) {
    hint.follow(round.replica.board());
    hint.search((STATES_PER_S * time.delta_secs()).ceil() as usize);
}

#[cfg(test)]
mod tests {
    use sortie_crypt::Attempt;

    use super::*;
    use crate::crypt::board_after;

    #[test]
    fn a_hint_counts_its_undos_down_then_shows_one_move() {
        let level = board_after("count-to-three", "").level().clone();
        let mut attempt = Attempt::replay(level, &Move::read("EEE").unwrap()).unwrap();
        let mut hint =
            Hint(Some((attempt.board().clone(), Search::Running(Box::new(Solver::new(&attempt))))));
        hint.search(1);
        assert_eq!(hint.advice(), Some(Advice::Thinking));
        hint.search(100_000);
        assert_eq!(hint.advice(), Some(Advice::Undo(1)));

        attempt.undo();
        hint.follow(attempt.board());
        let Some(Advice::Play(made)) = hint.advice() else { panic!("{:?}", hint.advice()) };
        assert!(attempt.board().allows(made));

        hint.follow(&board_after("count-to-three", &format!("EE{}", made.action.letter())));
        assert_eq!(hint.advice(), None);
    }
}
