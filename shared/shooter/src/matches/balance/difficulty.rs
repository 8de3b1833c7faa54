//! A middling party usually wins an assault on easy, about half the time on normal, and seldom on hard. The same
//! matches show that the first shot comes soon, and that no lull is long.

use super::runs::{Run, play, regulars, spread, wins};
use super::{CAMPAIGN_MAPS, percent};
use crate::Difficulty::{self, Easy, Hard, Normal};
use crate::Rules;
use crate::tables::{party_sizes, seed_count};

/// The seeds take turns on the campaign's maps.
fn assaults(difficulty: Difficulty, players: u8, seeds: u64) -> Vec<Run> {
    let maps = CAMPAIGN_MAPS.into_iter().cycle();
    (0..seeds)
        .zip(maps)
        .map(|(seed, map)| play(regulars(map, Rules::Assault, difficulty, players, seed)))
        .collect()
}

fn assert_lively(runs: &[Run]) {
    for run in runs {
        assert!(run.first_shot_s <= 10.0 && run.lull_s <= 15.0 && run.down_s <= 30.0, "{run:?}");
    }
}

#[test]
fn a_middling_bot_usually_wins_on_easy_and_loses_on_hard_and_is_never_kept_waiting() {
    let runs = [Easy, Hard].map(|difficulty| assaults(difficulty, 1, 6));
    assert!(wins(&runs[0]) >= 4 && wins(&runs[1]) <= 2, "{runs:?}");
    assert_lively(&runs.concat());
}

#[test]
#[ignore = "prints a table"]
fn table() {
    let seeds = seed_count(45);
    let parties = party_sizes(&[1, 2, 4, 8]);
    println!(
        "\n| assaults won | easy | normal | hard | a win on normal takes |\n| --- | --- | --- | --- | --- |"
    );
    let mut by_party = Vec::new();
    for &players in &parties {
        let runs = [Easy, Normal, Hard].map(|difficulty| assaults(difficulty, players, seeds));
        let [easy, normal, hard] = runs.each_ref().map(|runs| percent(wins(runs), runs.len()));
        let won: Vec<Run> = runs[1].iter().copied().filter(|run| run.is_won).collect();
        let [_, median_s, _] = spread(&won, |run| run.length_s);
        println!("| party of {players} | {easy}% | {normal}% | {hard}% | {:.1} min |", median_s / 60.0);
        by_party.push(runs);
    }

    println!(
        "\n| median, and worst | first shot | longest lull | with the director's rests | longest down |"
    );
    println!("| --- | --- | --- | --- | --- |");
    for (players, runs) in parties.into_iter().zip(&by_party) {
        let measures: [fn(&Run) -> f32; 4] =
            [|run| run.first_shot_s, |run| run.lull_s, |run| run.lull_with_rests_s, |run| run.down_s];
        let cells = measures.map(|measure| {
            let [_, median, worst] = spread(&runs.concat(), measure);
            format!("{median:.1} s, {worst:.1} s")
        });
        println!("| party of {players} | {} |", cells.join(" | "));
    }
    assert_lively(&by_party.concat().concat());
}
