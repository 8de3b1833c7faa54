//! Neither side of the symmetrical map has the better of it.

use sortie_core::Team;

use super::{BotMatch, Results, builtin, mode_name, percent};
use crate::testing::default_setup;
use crate::{Rules, Setup, Shooter};

/// The Sun's results in short matches of four against four: to one capture, or to 15 kills. A short match costs
/// less, so more of them can be played.
fn suns_results(rules: Rules, seeds: u64) -> Results {
    let mut setup = Setup { map: "citadel".into(), ..default_setup(rules) };
    setup.tuning.ctf.capture_limit = 1;
    setup.tuning.team_deathmatch.kill_limit = 15;
    let mut results = Results::default();
    for seed in 0..seeds {
        let game = Shooter::new(builtin("citadel"), setup.clone(), seed);
        results.add(BotMatch::of(game, 8, seed).finish(), Team::Sun);
    }
    results
}

/// A few matches cannot tell 45% from 55%. They do show a side that hardly ever wins.
#[test]
fn each_side_of_the_citadel_wins_some_matches() {
    let results = suns_results(Rules::CaptureTheFlag, 20);
    assert!(results.won >= 4 && results.lost >= 4, "{results:?}");
}

#[test]
#[ignore = "prints a table"]
fn table() {
    println!("\n| the Sun on the citadel | won, drawn, lost | wins | interval |\n|{}", " --- |".repeat(4));
    let mut shares = Vec::new();
    for rules in [Rules::CaptureTheFlag, Rules::TeamDeathmatch] {
        let results = suns_results(rules, 400);
        println!("| {} | {results} |", mode_name(rules));
        shares.push(percent(results.won, results.won + results.lost));
    }
    assert!(shares.iter().all(|share| (45..=55).contains(share)));
}
