//! Neither side of the symmetrical map has the better of it.

use sortie_core::Team;

use super::{BotMatch, Results};
use crate::{Difficulty, Rules};

fn suns_results(rules: Rules, players: u8, seeds: u64) -> Results {
    let mut results = Results::default();
    for seed in 0..seeds {
        results.add(BotMatch::new("citadel", rules, Difficulty::Normal, players, seed).finish(), Team::Sun);
    }
    results
}

/// A few matches cannot tell 45% from 55%. They do show a side that hardly ever wins.
#[test]
fn each_side_of_the_citadel_wins_some_matches() {
    let results = suns_results(Rules::CaptureTheFlag, 8, 10);
    assert!(results.won > 0 && results.lost > 0, "{results:?}");
}

#[test]
#[ignore = "prints a table"]
fn table() {
    println!("\n| the Sun on the citadel | won, drawn, lost | wins | interval |\n|{}", " --- |".repeat(4));
    for (rules, players, seeds) in [(Rules::CaptureTheFlag, 8, 400), (Rules::TeamDeathmatch, 8, 200)] {
        println!("| {rules:?} of {players} | {} |", suns_results(rules, players, seeds));
    }
}
