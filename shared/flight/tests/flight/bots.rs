//! How well bots fly.

use sortie_core::Outcome;

use crate::harness::{ANN, ButtonStrategy, TestRound};

#[test]
fn most_bots_last_15_to_60_columns() {
    let lasts = |seed| {
        let mut test = TestRound::high_score(seed, [ButtonStrategy::bot(seed + 1000)]);
        test.finish();
        test.own(ANN).next_column()
    };
    let mut columns: Vec<_> = (0..200).map(lasts).collect();
    columns.sort_unstable();
    let weak = columns[20];
    let strong = columns[180];
    println!("least, tenth, median, ninth tenth, most: {:?}", [0, 20, 100, 180, 199].map(|it| columns[it]));
    assert!(weak >= 15 && strong <= 60, "{columns:?}");
    assert!(strong >= weak + 20, "bots are too alike: {columns:?}");
}

#[test]
fn a_party_of_two_bots_usually_wins_the_campaign_round() {
    let wins =
        |seed: &u64| TestRound::campaign(*seed, [1, 2].map(|it| ButtonStrategy::bot(seed * 3 + it))).finish();
    let won = (0..100).filter(|seed| wins(seed) == Outcome::Won).count();
    println!("won {won} of 100");
    assert!(won >= 90);
}
