//! Survival grows until it beats any party.

use super::CAMPAIGN_MAPS;
use super::runs::{Run, play, regulars, spread};
use crate::Difficulty::{self, Easy, Hard, Normal};
use crate::Rules;
use crate::tables::seed_count;

fn rounds(difficulty: Difficulty, players: u8, seeds: u64) -> Vec<Run> {
    let maps = CAMPAIGN_MAPS.into_iter().cycle();
    (0..seeds)
        .zip(maps)
        .map(|(seed, map)| play(regulars(map, Rules::Survival, difficulty, players, seed)))
        .collect()
}

#[test]
fn a_lone_bot_survives_some_waves_and_then_loses_with_no_long_lull() {
    for run in rounds(Hard, 1, 2) {
        assert!(!run.is_won && run.wave >= 2 && run.lull_s <= 15.0, "{run:?}");
    }
}

#[test]
#[ignore = "prints a table"]
fn table() {
    println!("\n| wave reached: median (least to most) | easy | normal | hard |\n| --- | --- | --- | --- |");
    for players in [1, 4] {
        let cells = [Easy, Normal, Hard].map(|difficulty| {
            let [least, median, most] =
                spread(&rounds(difficulty, players, seed_count(6)), |run| run.wave.into());
            format!("{median} ({least} to {most})")
        });
        println!("| party of {players} | {} |", cells.join(" | "));
    }
}
