//! A middling bot usually wins on easy, and usually loses on hard.

use sortie_core::Outcome;

use super::{BotMatch, MAPS, percent};
use crate::Difficulty::{self, Easy, Hard, Normal};
use crate::Rules;

fn wins(map: &str, difficulty: Difficulty, players: u8, seeds: u64) -> usize {
    let outcome = |seed| BotMatch::new(map, Rules::Assault, difficulty, players, seed).middling().finish();
    (0..seeds).map(outcome).filter(|&outcome| outcome == Outcome::Won).count()
}

#[test]
fn middling_bots_usually_win_an_easy_assault_and_lose_a_hard_one() {
    for (map, players) in MAPS.into_iter().flat_map(|map| [(map, 1), (map, 4)]) {
        let wins = [Easy, Hard].map(|difficulty| wins(map, difficulty, players, 8));
        assert!(wins[0] >= 6 && wins[1] <= 2, "{map}: {players} players won {wins:?} of 8");
    }
}

#[test]
#[ignore = "prints a table"]
fn table() {
    const SEEDS: u64 = 50;
    println!("\n| assaults won | easy | normal | hard |\n| --- | --- | --- | --- |");
    for (map, players) in MAPS.into_iter().flat_map(|map| [1, 2, 4].map(|players| (map, players))) {
        let [easy, normal, hard] =
            [Easy, Normal, Hard].map(|it| percent(wins(map, it, players, SEEDS), SEEDS as usize));
        println!("| {map}, party of {players} | {easy}% | {normal}% | {hard}% |");
    }
}
