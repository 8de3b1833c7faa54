//! The rules of one board, undo, and the solver's advice.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sortie_crypt::{
    Action, Attempt, BurstFloorState, Cell, Death, HeroState, Level, Move, Solution, Solver, Status,
    Unwinnable, Verdict, builtin, check, rate,
};

const GAP: &str = "#######\n#>..~W#\n#.B3..#\n#.....D\n#######";

fn level(grid: &str) -> Level {
    Level::parse(&format!("grid = '''\n{grid}'''")).expect("a valid level")
}

fn after(grid: &str, moves: &str) -> Option<Attempt> {
    Attempt::replay(Arc::new(level(grid)), &Move::read(moves)?)
}

fn hero_state(grid: &str, moves: &str) -> Option<HeroState> {
    after(grid, moves).map(|attempt| attempt.board().heroes()[0].state)
}

#[test]
fn the_documented_example_has_its_documented_answer() {
    assert_eq!(check(&level(GAP)).to_string(), "solvable in 8 turns: EEESESEE (428 states)");
}

#[test]
fn a_turn_needs_both_the_corner_and_the_side() {
    assert!(after("...\n.>.\n..D", "L").is_some());
    assert!(after("..#\n.>.\n..D", "L").is_none());
    assert!(after(".#.\n.>.\n..D", "L").is_none());
}

#[test]
fn a_pit_stops_the_body_and_not_the_sword() {
    assert!(after(">.~D", "ELLLL").is_some());
    assert!(after(">.~D", "EE").is_none());
}

#[test]
fn an_attack_reaches_across_a_pit_and_opens_the_door() {
    assert!(!after(">~I\nD", "").unwrap().board().door_is_open());
    let attempt = after(">~I\nD", "E").unwrap();
    assert!(attempt.board().door_is_open());
    assert_eq!(attempt.board().heroes()[0].cell, Cell { x: 0, y: 0 });
    assert_eq!(attempt.board().enemies().count(), 0);
}

#[test]
fn only_a_wooden_skeleton_kills_its_neighbour() {
    let killer = Death::Skeleton(Cell { x: 1, y: 1 });
    assert_eq!(hero_state(">..\n~WD", "E"), Some(HeroState::Dead(killer)));
    assert_eq!(hero_state(">..\n~ID", "E"), Some(HeroState::Standing));
}

#[test]
fn spikes_count_down_to_the_turn_on_which_they_kill() {
    let spikes = Cell { x: 1, y: 0 };
    let countdowns =
        ["", "L", "LR", "LRL"].map(|it| after(">3.D", it).unwrap().board().spike_countdown(spikes));
    assert_eq!(countdowns, [3, 2, 1, 3].map(Some));
    assert_eq!(hero_state(">3.D", "LRE"), Some(HeroState::Dead(Death::Spikes)));
    assert_eq!(hero_state(">3.D", "LEE"), Some(HeroState::Standing));
}

#[test]
fn a_burst_floor_collapses_on_the_next_turn_whoever_takes_it() {
    let grid = ">B.D\n\n>...";
    let stages =
        ["", "E", "EE"].map(|it| after(grid, it).unwrap().board().burst_floor_state(Cell { x: 1, y: 0 }));
    assert_eq!(
        stages,
        [BurstFloorState::Intact, BurstFloorState::Cracked, BurstFloorState::Collapsed].map(Some)
    );
    assert_eq!(hero_state(grid, "1E1L"), Some(HeroState::Dead(Death::Fall)));
    assert_eq!(hero_state(grid, "1E2E"), Some(HeroState::Dead(Death::Fall)));
    assert!(after(grid, "1E2E2E").is_none(), "nobody acts after a death");
}

#[test]
fn from_a_dead_end_the_solver_says_how_many_turns_to_undo() {
    // The only bridge is crossed while the skeleton behind still lives.
    let attempt = after("I..>B..\n~~~~~~D", "EEEW").unwrap();
    let Verdict::Solved(Solution { undos, moves }) = Solver::new(&attempt).finish() else {
        panic!("no route")
    };
    assert_eq!(undos, 4);
    assert_eq!(Some(Move::write(&moves, 1)), check(attempt.board().level()).solution);
}

#[test]
fn a_search_in_slices_spends_only_its_budget_and_finds_the_same_way() {
    let start = after(GAP, "").unwrap();
    let mut solver = Solver::new(&start);
    let slices = (0..).take_while(|_| solver.advance(1).is_none()).count();
    assert!((8..428).contains(&slices), "{slices}");
    assert_eq!(solver.finish(), Solver::new(&start).finish());
}

#[test]
fn rating_gives_a_par_or_says_that_there_is_no_way_out() {
    assert_eq!(rate(level(GAP)).unwrap().par(), Some(8));
    assert_eq!(rate(level(">.~D")), Err(Unwinnable));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn undo_retraces_any_run_exactly_also_through_deaths(
        shipped in prop::sample::select(builtin()),
        run in prop::collection::vec((0..4_u8, prop::sample::select(&Action::ALL[..])), 0..400),
    ) {
        let mut attempt = Attempt::new(shipped.level.clone());
        let mut history = Vec::new();
        for (hero, action) in run {
            let before = attempt.clone();
            if !attempt.play(Move { hero: hero % shipped.level.hero_count() as u8, action }) {
                prop_assert_eq!(&attempt, &before);
            } else if attempt.board().status() == Status::Lost {
                prop_assert!(attempt.undo());
                prop_assert_eq!(&attempt, &before);
            } else {
                history.push(before);
            }
        }
        while let Some(earlier) = history.pop() {
            prop_assert!(attempt.undo());
            prop_assert_eq!(&attempt, &earlier);
        }
        prop_assert!(!attempt.undo());
        prop_assert_eq!(attempt, Attempt::new(shipped.level));
    }
}
