//! The requirements that every shipped level must meet.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use sortie_crypt::{Action, Attempt, BuiltinLevel, HeroState, Level, Move, Solver, Status, Verdict, builtin};

const HEROES: &str = "^>v<";

fn solve(level: &Arc<Level>) -> Option<Vec<Move>> {
    match Solver::new(&Attempt::new(level.clone())).finish() {
        Verdict::Solved(route) => Some(route.moves),
        Verdict::Unsolvable => None,
        Verdict::TooLarge => panic!("{} is too large", level.name()),
    }
}

/// A copy of `level` with each glyph replaced by what `glyph` returns for it and its offset in the grid.
fn redrawn(level: &Level, glyph: impl Fn(usize, char) -> char) -> Arc<Level> {
    let grid: String = level.grid().char_indices().map(|(at, it)| glyph(at, it)).collect();
    Arc::new(Level::parse(&format!("grid = '''\n{grid}'''")).expect("a valid level"))
}

/// The offsets in the level's grid of any of `glyphs`.
fn places(level: &Level, glyphs: &str) -> Vec<usize> {
    level.grid().match_indices(|it| glyphs.contains(it)).map(|(at, _)| at).collect()
}

fn with_heroes(count: usize) -> impl Iterator<Item = &'static BuiltinLevel> {
    builtin().iter().filter(move |it| it.level.hero_count() == count)
}

#[test]
fn every_level_is_won_in_exactly_its_par() {
    for BuiltinLevel { id, level } in builtin() {
        let end = Attempt::replay(level.clone(), &solve(level).expect(id)).unwrap();
        assert_eq!((end.board().status(), Some(end.board().turns())), (Status::Won, level.par()), "{id}");
    }
}

#[test]
fn the_set_covers_every_hero_count_and_rises_from_easy_to_hard() {
    let pars: Vec<u32> = with_heroes(1).filter_map(|it| it.level.par()).collect();
    assert!(pars.len() >= 24 && pars[0] <= 6 && pars[pars.len() - 1] > 40, "{pars:?}");
    assert!(pars.chunks(5).map(|five| five.iter().sum::<u32>() / five.len() as u32).is_sorted(), "{pars:?}");
    assert!((2..=4).all(|heroes| with_heroes(heroes).count() >= 2));
    assert!(builtin().len() - pars.len() >= 8);
    assert!(builtin().is_sorted_by_key(|it| it.level.hero_count()));
}

#[test]
fn every_file_is_listed_once_with_a_name_and_an_idea() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/levels");
    let files: BTreeSet<_> = folder.read_dir().unwrap().map(|it| it.unwrap().file_name()).collect();
    assert_eq!(files, builtin().iter().map(|it| format!("{}.toml", it.id).into()).collect());
    assert_eq!(builtin().iter().map(|it| it.level.name()).collect::<BTreeSet<_>>().len(), builtin().len());
    assert!(builtin().iter().all(|it| it.level.idea().ends_with('.')));
}

#[test]
fn removing_any_trap_or_enemy_changes_the_par() {
    for BuiltinLevel { id, level } in builtin() {
        for place in places(level, "2345BWI") {
            let without = redrawn(level, |at, glyph| if at == place { '.' } else { glyph });
            assert_ne!(solve(&without).map(|it| it.len() as u32), level.par(), "{id}:\n{}", without.grid());
        }
    }
}

#[test]
fn the_route_that_ignores_the_dangers_fails() {
    for BuiltinLevel { id, level } in builtin().iter().filter(|it| !places(&it.level, "2345BW").is_empty()) {
        let harmless = redrawn(level, |_, glyph| match glyph {
            '2'..='5' | 'B' => '.',
            'W' => 'I',
            other => other,
        });
        let obvious = solve(&harmless).unwrap();
        assert!(Some(obvious.len() as u32) < level.par(), "{id}");
        let end = Attempt::replay(level.clone(), &obvious);
        assert!(end.is_none_or(|end| end.board().status() == Status::Lost), "{id}");
    }
}

#[test]
fn some_hero_of_every_shared_level_is_stuck_alone() {
    for BuiltinLevel { id, level } in (2..=4).flat_map(with_heroes) {
        let alone = |kept| redrawn(level, |at, it| if at != kept && HEROES.contains(it) { '.' } else { it });
        assert!(places(level, HEROES).into_iter().any(|hero| solve(&alone(hero)).is_none()), "{id}");
    }
}

#[test]
fn no_shared_level_is_won_one_hero_after_another() {
    for BuiltinLevel { id, level } in (2..=4).flat_map(with_heroes) {
        assert!(!can_be_won_one_by_one(level), "{id}");
    }
    let easy = Level::parse("grid = '''\n>.D\n>..'''").unwrap();
    assert!(can_be_won_one_by_one(&Arc::new(easy)));
}

/// Whether there is a win in which each hero, once it has moved, goes on alone until it is out.
fn can_be_won_one_by_one(level: &Arc<Level>) -> bool {
    let mut seen = HashSet::new();
    let mut open = std::collections::VecDeque::from([(Attempt::new(level.clone()), None)]);
    while let Some((attempt, busy)) = open.pop_front() {
        let heroes = (0..level.hero_count() as u8).filter(|hero| busy.is_none_or(|busy| busy == *hero));
        for hero_move in heroes.flat_map(|hero| Action::ALL.map(|action| Move { hero, action })) {
            let mut next = attempt.clone();
            if !next.play(hero_move) {
                continue;
            }
            let board = next.board();
            let busy = (board.heroes()[usize::from(hero_move.hero)].state != HeroState::Exited)
                .then_some(hero_move.hero);
            let poses: Vec<_> = board.heroes().iter().map(|it| (it.cell, it.facing)).collect();
            let cells = level.tiles().map(|(at, tile)| (board.tile(at) == tile, board.spike_countdown(at)));
            match board.status() {
                Status::Won => return true,
                Status::Playing if seen.insert((busy, poses, cells.collect::<Vec<_>>())) => {
                    open.push_back((next.clone(), busy));
                }
                Status::Playing | Status::Lost => {}
            }
        }
    }
    false
}
