//! Fuzzes a crypt level's file. A level that parses is then played, undone, solved and sent to a client.

use std::sync::Arc;

use sortie_core::{Game, Outbox, PlayerId, PlayerKind, Replica, Rng};
use sortie_crypt::{Action, Attempt, Crypt, CryptReplica, Level, Move, Solver, Status, Verdict};
use sortie_protocol::MAX_NOTICE_CHARS;

use super::assert_is_text;

/// This many states are enough to solve a small level. A host's check goes on to millions.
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
    for text in [level.name(), level.idea()] {
        assert_is_text(text, MAX_NOTICE_CHARS);
    }
    assert_client_gets_same_level(&level);
    play_at_random_and_undo(&level);
    if let Some(Verdict::Solved(route)) = Solver::new(&Attempt::new(level.clone())).advance(SOLVER_STATES) {
        assert_eq!(Attempt::replay(level, &route.moves).map(|it| it.board().status()), Some(Status::Won));
    }
}

fn assert_client_gets_same_level(level: &Arc<Level>) {
    let mut game = Crypt::new(level.clone());
    let seat = PlayerId(0);
    game.join(seat, PlayerKind::Person, &mut Outbox::default());
    let replica = CryptReplica::open(game.setup(seat), seat).expect("a client takes what the host took");
    assert_eq!(replica.level(), level);
}

fn play_at_random_and_undo(level: &Arc<Level>) {
    let mut attempt = Attempt::new(level.clone());
    let mut rng = Rng::new(1);
    for _ in 0..RANDOM_MOVES {
        let hero = rng.below(level.hero_count() as u32) as u8;
        attempt.play(Move { hero, action: Action::ALL[rng.below(Action::ALL.len() as u32) as usize] });
    }
    while attempt.undo() {}
    assert_eq!(attempt, Attempt::new(level.clone()));
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let files = sortie_crypt::builtin().iter().flat_map(|builtin| {
        let name = builtin.level.name();
        let idea = builtin.level.idea();
        let grid = builtin.level.grid();
        [
            format!("name = {name:?}\ngrid = '''\n{grid}'''\n"),
            format!("\u{feff}idea = {idea:?}\r\ngrid = {grid:?}"),
        ]
    });
    files.map(String::into_bytes).collect()
}
