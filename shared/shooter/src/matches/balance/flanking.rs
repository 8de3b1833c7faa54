//! A squad that flanks beats the same squad with flanking switched off.

use glam::Vec3;
use sortie_core::{Rng, TICK_HZ};
use sortie_map::Spawn;

use super::{BotMatch, builtin, interval, percent};
use crate::GuardKind::{Heavy, Rifleman, Rusher};
use crate::testing::default_setup;
use crate::{Effect, Endless, Fighter, GuardKind, Look, Rules, Setup, Shooter};

const MAPS: [&str; 3] = ["yard", "foundry", "citadel"];
const SQUAD: [GuardKind; 7] = [Rifleman, Rifleman, Rusher, Rifleman, Heavy, Rifleman, Rifleman];
/// The squad starts this far from the bot, if the map has such a spawn.
const START_M: std::ops::Range<f32> = 20.0..45.0;
/// A fight that lasts this long counts against the guards.
const LIMIT_TICKS: u32 = 90 * TICK_HZ;

/// Whether the squad downs one middling bot before the bot has killed all of it.
fn squad_wins(map: &str, flanks: bool, seed: u64) -> bool {
    let mut setup = Setup { map: map.into(), ..default_setup(Rules::Assault) };
    setup.tuning.tactics.flank = flanks;
    // An endless fight against no guards has no director, and leaves alone the guards that are added to it.
    let game = Shooter::endless(builtin(map), setup, Endless::new(0).unwrap(), seed);
    let mut fight = BotMatch::of(game, 1, seed).middling();
    add_squad(&mut fight, &mut Rng::new(seed));
    while fight.now.0 < LIMIT_TICKS && fight.game.world.squad.living().next().is_some() {
        fight.log.clear();
        fight.step();
        if fight.log.iter().any(|(_, it)| matches!(it, Effect::Kill { victim: Fighter::Player(_), .. })) {
            return true;
        }
    }
    false
}

/// Puts the squad round one of the map's spawns, and sends it to where the bot starts.
fn add_squad(fight: &mut BotMatch, rng: &mut Rng) {
    let world = &mut fight.game.world;
    let bot = world.players.values().next().unwrap().feet();
    let all: Vec<Vec3> = world.map.markers.all_spawns().map(|spawn| spawn.position).collect();
    let fair: Vec<Vec3> = all.iter().copied().filter(|it| START_M.contains(&it.distance(bot))).collect();
    let farthest = all.iter().max_by(|a, b| a.distance(bot).total_cmp(&b.distance(bot)));
    let start = *rng.pick(&fair).or(farthest).unwrap();
    let now = world.now;
    for (number, kind) in (0..).zip(SQUAD) {
        let beside = start + Vec3::new(rng.between(-0.3, 0.3), 0.0, rng.between(-0.3, 0.3));
        let position = world.map.navmesh.nearest(beside).unwrap();
        world
            .spawn_guard(number, kind, Spawn { position, yaw: Look::along(bot - start).yaw })
            .investigate(bot, now);
    }
}

/// The squad's wins without flanking and with it, from the same starts.
fn wins(map: &str, seeds: u64) -> [usize; 2] {
    [false, true].map(|flanks| (0..seeds).filter(|&seed| squad_wins(map, flanks, seed)).count())
}

fn total(rows: &[[usize; 2]]) -> [usize; 2] {
    [0, 1].map(|column| rows.iter().map(|row| row[column]).sum())
}

#[test]
fn a_squad_wins_more_often_when_it_flanks() {
    let [plain, flanking] = total(&MAPS.map(|map| wins(map, 40)));
    assert!(flanking > plain, "{flanking} wins with flanking, and {plain} without");
}

#[test]
#[ignore = "prints a table"]
fn table() {
    const SEEDS: usize = 300;
    let print_row = |name: &str, wins: [usize; 2], fights: usize| {
        let [plain, flanking] = wins.map(|won| {
            let [low, high] = interval(won, fights, 1.96);
            format!("{}% | {low:.0} to {high:.0}%", percent(won, fights))
        });
        println!("| {name} | {plain} | {flanking} |");
    };
    println!("\n| fights won by the guards | without flanking | interval | with it | interval |");
    println!("| --- | --- | --- | --- | --- |");
    let rows = MAPS.map(|map| wins(map, SEEDS as u64));
    for (map, row) in MAPS.into_iter().zip(rows) {
        print_row(map, row, SEEDS);
    }
    let fights = SEEDS * MAPS.len();
    print_row("all three", total(&rows), fights);
    let [plain, flanking] = total(&rows).map(|won| interval(won, fights, 1.96));
    assert!(flanking[0] > plain[1], "the intervals overlap");
}
