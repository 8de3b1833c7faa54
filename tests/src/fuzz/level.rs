//! A crypt level's file, carried on into play, undo, the solver and a client's copy.

use std::sync::Arc;

use sortie_core::{Game, Outbox, PlayerId, PlayerKind, Replica, Rng};
use sortie_crypt::{Action, Attempt, Crypt, CryptReplica, Level, Move, Solver, Status, Verdict};
use sortie_protocol::MAX_NOTICE_CHARS;

use super::assert_is_text;

/// Enough to solve a small level. A host's check goes on to millions.
const SOLVER_STATES: usize = 200;
const RANDOM_MOVES: usize = 40;

pub(super) fn run(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let level = match Level::parse(&text) {
        Ok(level) => Arc::new(level),
        Err(error) => {
            let line = text.split('\n').nth(error.line - 1).expect("an error is on a line of the file");
            assert!((1..=line.chars().count() + 1).contains(&error.column), "{error}");
            return assert_is_text(&error.to_string(), MAX_NOTICE_CHARS);
        }
    };
    [level.name(), level.idea()].into_iter().for_each(|text| assert_is_text(text, MAX_NOTICE_CHARS));
    send(&level);
    wander(&level);
    if let Some(Verdict::Solved(route)) = Solver::new(&Attempt::new(level.clone())).advance(SOLVER_STATES) {
        assert_eq!(Attempt::replay(level, &route.moves).map(|it| it.board().status()), Some(Status::Won));
    }
}

fn send(level: &Arc<Level>) {
    let (mut game, seat) = (Crypt::new(level.clone()), PlayerId(0));
    game.join(seat, PlayerKind::Person, &mut Outbox::default());
    let replica = CryptReplica::open(game.setup(seat), seat).expect("a client takes what the host took");
    assert_eq!(replica.level(), level);
}

fn wander(level: &Arc<Level>) {
    let (mut attempt, mut rng) = (Attempt::new(level.clone()), Rng::new(1));
    for _ in 0..RANDOM_MOVES {
        let hero = rng.below(level.hero_count() as u32) as u8;
        attempt.play(Move { hero, action: Action::ALL[rng.below(Action::ALL.len() as u32) as usize] });
    }
    while attempt.undo() {}
    assert_eq!(attempt, Attempt::new(level.clone()));
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let files = sortie_crypt::builtin().iter().flat_map(|builtin| {
        let (name, idea, grid) = (builtin.level.name(), builtin.level.idea(), builtin.level.grid());
        [
            format!("name = {name:?}\ngrid = '''\n{grid}'''\n"),
            format!("\u{feff}idea = {idea:?}\r\ngrid = {grid:?}"),
        ]
    });
    files.map(String::into_bytes).collect()
}
