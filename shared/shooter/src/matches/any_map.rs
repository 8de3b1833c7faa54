//! Whole matches on maps that nobody has tuned for bots.

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{Game, Outcome, TICK_HZ, Tick};
use sortie_map::Map;
use sortie_map_import::Blockout;

use super::BotMatch;
use crate::chosen_maps::chosen_maps;
use crate::random_house::random_house;
use crate::testing::default_setup;
use crate::{Difficulty, Rules, Setup, Shooter};

/// A bot that stays within this distance of one place for this long is stuck.
const STUCK_M: f32 = 1.5;
const STUCK_TICKS: u32 = 15 * TICK_HZ;

/// Plays a match to its end, and returns its outcome and its length in seconds. Nobody may get stuck. A bot
/// that keeps its place to fire, to hold a zone, or to wait for the next wave, is not stuck.
fn play(name: &str, map: &Arc<Map>, rules: Rules, seed: u64) -> (Outcome, u32) {
    let setup = Setup { difficulty: Difficulty::Easy, ..default_setup(rules) };
    let mut round = BotMatch::of(Shooter::new(map.clone(), setup, seed), 4, seed);
    let mut last_moves = [(Vec3::ZERO, Tick(0)); 4];
    let outcome = round.watch(|round| {
        for (id, (place, since)) in round.seats().zip(&mut last_moves) {
            let avatar = round.game.own(id).avatar;
            let has_moved = avatar.position.get().distance(*place) > STUCK_M;
            if has_moved
                || !avatar.is_alive()
                || avatar.arsenal.is_recovering(round.now)
                || round.is_in_a_zone(id)
            {
                *place = avatar.position.get();
                *since = round.now;
            }
            assert!(
                round.now.since(*since) < STUCK_TICKS,
                "{name}, {rules:?}, seed {seed}: stuck at {place}"
            );
        }
    });
    // A guard that is stuck out of sight would leave a wave unfinished.
    assert!(
        round.longest_lull_s() < 90,
        "{name}, {rules:?}, seed {seed}: a lull of {} s",
        round.longest_lull_s()
    );
    (outcome, round.now.0 / TICK_HZ)
}

#[test]
fn bots_finish_both_kinds_of_match_in_random_houses() {
    for seed in 0..3 {
        let house = random_house(seed);
        assert_eq!(play("a house", &house, Rules::Deathmatch, seed).0, Outcome::Ranked);
        play("a house", &house, Rules::Assault, seed);
    }
}

/// Islands over a void, with gaps and ledges between them that only a jump gets over.
fn islands() -> Arc<Map> {
    let islands = Blockout::floor(12.0)
        .block([8.5, -1.0, -6.0], [20.0, 0.0, 6.0])
        .block([8.5, -1.0, 7.5], [20.0, 0.7, 18.0])
        .block([-6.0, -1.0, 6.0], [6.0, 1.3, 18.0]);
    Arc::new(islands.build().unwrap())
}

#[test]
fn a_lone_bot_gets_to_every_waypoint_through_doors_up_stairs_and_over_gaps() {
    let houses = (0..6).map(random_house);
    for (seed, map) in (0..).zip(houses.chain([islands()])) {
        let mut round =
            BotMatch::of(Shooter::new(map.clone(), default_setup(Rules::Deathmatch), seed), 1, seed);
        let mut unvisited = map.markers.waypoints.clone();
        round.watch(|round| {
            for avatar in round.seats().map(|id| round.game.own(id).avatar) {
                assert!(avatar.is_alive(), "map {seed}: it fell off");
                unvisited.retain(|waypoint| waypoint.distance(avatar.position.get()) > 2.0);
            }
        });
        // It picks its waypoints at random, so it may never pick a few.
        assert!(unvisited.len() <= 3, "map {seed}: {unvisited:?}");
    }
}

#[test]
#[ignore = "plays the files in MAPS"]
fn chosen_maps_play_to_the_end() {
    for (path, map) in chosen_maps() {
        for rules in [Rules::Deathmatch, Rules::Assault] {
            let matches: Vec<_> = (1..=5).map(|seed| play(&path, &map, rules, seed)).collect();
            println!("{path}, {rules:?}: {matches:?}");
        }
    }
}
