//! No objective becomes impossible. Bots whom nothing hurts must finish a whole assault, on any map.

use std::sync::Arc;

use sortie_core::Coarse;
use sortie_map::{Builtin, Map};

use super::balance::runs::{Run, play_with, regulars_on};
use super::builtin;
use crate::chosen_maps::chosen_maps;
use crate::random_house::random_house;
use crate::tables::seed_count;
use crate::testing::default_setup;
use crate::{Cause, Difficulty, Effect, Fighter, Objective, Rules, Setup};

fn zones(objective: Option<&Objective>) -> Vec<Coarse> {
    match objective {
        Some(Objective::Hold(task) | Objective::Extract { task, .. }) => vec![task.zone.centre],
        Some(Objective::Sabotage(tasks)) => tasks.iter().map(|task| task.zone.centre).collect(),
        Some(Objective::Carry { to, .. }) => vec![to.centre],
        _ => Vec::new(),
    }
}

/// Plays an assault in which only a fall can kill, and returns it with how often a zone had to move.
fn play_unhurt(map: &Arc<Map>, players: u8, seed: u64) -> (Run, usize) {
    let mut setup = Setup { difficulty: Difficulty::Easy, ..default_setup(Rules::Assault) };
    let tuning = &mut setup.tuning;
    tuning.easy.damage_factor = 0.0;
    for blast in [&mut tuning.grenade.blast, &mut tuning.launcher.blast, &mut tuning.barrel.blast] {
        blast.self_factor = 0.0;
    }
    let mut last = Vec::new();
    let mut moves = 0;
    let mut has_fallen = false;
    let mut is_everyone_down = false;
    let run = play_with(
        regulars_on(map.clone(), setup, players, seed),
        |_| {},
        |round| {
            let zones = zones(round.bots[0].0.setup.mission.objective.as_ref());
            moves += usize::from(!zones.is_empty() && !last.is_empty() && zones != last);
            last = zones;
            is_everyone_down = round.game.world.living_players().next().is_none();
            has_fallen |= round.log.iter().any(|(_, effect)| {
                matches!(effect, Effect::Kill { victim: Fighter::Player(_), cause: Cause::Fall, .. })
            });
        },
    );
    assert!(run.is_won || (has_fallen && is_everyone_down), "seed {seed}: {run:?}");
    (run, moves)
}

/// Prints a row for matches that take turns on some maps, with one player and with three.
fn print_row(name: &str, maps: &[Arc<Map>], seeds: u64) {
    let games = (0..seeds).zip(maps.iter().cycle());
    let (runs, moves): (Vec<Run>, Vec<usize>) =
        games.map(|(seed, map)| play_unhurt(map, [3, 1][seed as usize % 2], seed)).unzip();
    let won = runs.iter().filter(|run| run.is_won).count();
    let worst = |measure: fn(&Run) -> f32| runs.iter().map(measure).fold(0.0, f32::max);
    println!(
        "| {name} | {won} | {} | {} | {:.1} min | {:.1} s | {:.1} s |",
        runs.len() - won,
        moves.iter().sum::<usize>(),
        worst(|run| run.length_s) / 60.0,
        worst(|run| run.first_shot_s),
        worst(|run| run.lull_s),
    );
}

fn print_head() {
    println!(
        "\n| map | won | lost to falls | zones moved | longest match | latest first shot | longest lull |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
}

#[test]
fn a_bot_finishes_every_objective_of_a_random_house_where_it_was_set() {
    for seed in 0..2 {
        let (run, moves) = play_unhurt(&random_house(seed), 1, seed);
        assert!(run.is_won && moves == 0 && run.lull_s <= 15.0, "seed {seed}: {run:?}, {moves} moves");
    }
}

#[test]
#[ignore = "prints a table"]
fn table() {
    let seeds = seed_count(6);
    print_head();
    for name in Builtin::all().iter().map(|map| map.name) {
        print_row(name, &[builtin(name)], seeds);
    }
    let houses: Vec<_> = (0..2 * seeds).map(random_house).collect();
    print_row("random houses", &houses, 2 * seeds);
}

#[test]
#[ignore = "plays the files in MAPS"]
fn chosen_maps_have_no_impossible_objective() {
    print_head();
    for (path, map) in chosen_maps() {
        print_row(&path, &[map], seed_count(4));
    }
}
