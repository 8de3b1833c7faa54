//! Hints. The solver searches a little in each frame, and its answer is kept while it still applies.

use bevy::prelude::*;
use sortie_crypt::{Board, Command, Crypt, CryptReplica, Move, Solver, Verdict};

use super::{CryptSystems, GAME};
use crate::round::{Round, reset};

/// The search's speed, which takes about a fifth of each frame's time.
const STATES_PER_S: f32 = 150_000.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<Hint>);
    // This runs before the input system, which may ask for a hint on a board newer than this frame's.
    app.add_systems(Update, update_hint.before(CryptSystems::Logic).run_if(in_state(GAME)));
}

/// The hint that the player asked for, if any, and the board that it applies to.
#[derive(Resource, Default)]
pub(super) struct Hint(Option<(Board, HintSearch)>);

enum HintSearch {
    Running(Box<Solver>),
    Done(Verdict),
}

/// What the current hint tells the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Advice {
    Thinking,
    Undo(usize),
    Play(Move),
    Unsolvable,
    TooLarge,
}

impl Hint {
    /// Starts a search, unless this board already has one. Returns the command that tells the server that the
    /// player took a hint.
    pub(super) fn request(&mut self, replica: &CryptReplica) -> Option<Command> {
        self.sync_with(replica.board());
        if self.0.is_some() {
            return None;
        }
        let (command, solver) = replica.hint()?;
        self.0 = Some((replica.board().clone(), HintSearch::Running(Box::new(solver))));
        Some(command)
    }

    pub(super) fn advice(&self) -> Option<Advice> {
        Some(match &self.0.as_ref()?.1 {
            HintSearch::Running(_) => Advice::Thinking,
            HintSearch::Done(Verdict::Solved(route)) if route.undos > 0 => Advice::Undo(route.undos),
            HintSearch::Done(Verdict::Solved(route)) => Advice::Play(*route.moves.first()?),
            HintSearch::Done(Verdict::Unsolvable) => Advice::Unsolvable,
            HintSearch::Done(Verdict::TooLarge) => Advice::TooLarge,
        })
    }

    /// Keeps the hint in step with `board`. An undo that the hint asked for is counted off, and any other
    /// change discards the hint.
    fn sync_with(&mut self, board: &Board) {
        let Some((before, search)) = self.0.as_mut().filter(|(before, _)| before != board) else { return };
        let undone = before.turns().saturating_sub(board.turns()) as usize;
        match search {
            HintSearch::Done(Verdict::Solved(route)) if (1..=route.undos).contains(&undone) => {
                route.undos -= undone;
                *before = board.clone();
            }
            _ => self.0 = None,
        }
    }

    fn search(&mut self, budget: usize) {
        if let Some((_, search)) = &mut self.0
            && let HintSearch::Running(solver) = search
            && let Some(verdict) = solver.advance(budget).cloned()
        {
            *search = HintSearch::Done(verdict);
        }
    }
}

fn update_hint(round: Res<Round<Crypt>>, time: Res<Time>, mut hint: ResMut<Hint>) {
    hint.sync_with(round.replica.board());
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
            Hint(Some((attempt.board().clone(), HintSearch::Running(Box::new(Solver::new(&attempt))))));
        hint.search(1);
        assert_eq!(hint.advice(), Some(Advice::Thinking));
        hint.search(100_000);
        assert_eq!(hint.advice(), Some(Advice::Undo(1)));

        attempt.undo();
        hint.sync_with(attempt.board());
        let Some(Advice::Play(hero_move)) = hint.advice() else { panic!("{:?}", hint.advice()) };
        assert!(attempt.board().allows(hero_move));

        hint.sync_with(&board_after("count-to-three", &format!("EE{}", hero_move.action.letter())));
        assert_eq!(hint.advice(), None);
    }
}
