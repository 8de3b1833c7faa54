//! How bots get about and fight.

use glam::Vec3;
use sortie_core::{Game, Outcome, PlayerId, StatEvent, TICK_HZ, Tick};
use sortie_map::Supply;

use super::{BotMatch, MAPS};
use crate::{Difficulty, Effect, Rules};

#[test]
fn a_lone_bot_roams_the_whole_map_and_never_gets_stuck() {
    for (map, seed) in [("yard", 1), ("yard", 2), ("foundry", 1), ("foundry", 2)] {
        let mut round = BotMatch::new(map, Rules::Deathmatch, Difficulty::Normal, 1, seed);
        let second = |_| {
            for _ in 0..TICK_HZ {
                round.step();
            }
            round.game.own(PlayerId(0)).avatar.position.get()
        };
        let path: Vec<Vec3> = (0..290).map(second).collect();
        for places in path.windows(5) {
            assert!(places.iter().any(|it| it.distance(places[0]) > 2.0), "{map}: stuck at {}", places[0]);
        }
        let waypoints = &round.game.world.map.markers.waypoints;
        let visited = waypoints.iter().filter(|it| path.iter().any(|place| place.distance(**it) < 4.0));
        assert!(visited.count() * 3 > waypoints.len() * 2, "{map}");
    }
}

#[test]
fn fighting_leaves_no_bot_stuck() {
    for (map, rules) in MAPS.into_iter().flat_map(|map| [(map, Rules::Assault), (map, Rules::Deathmatch)]) {
        let mut round = BotMatch::new(map, rules, Difficulty::Easy, 6, 2);
        let mut last_moves = [(Vec3::ZERO, Tick(0)); 6];
        while round.game.outcome().is_none() {
            round.step();
            for (id, (place, since)) in (0..).map(PlayerId).zip(&mut last_moves) {
                let avatar = round.game.own(id).avatar;
                if !avatar.is_alive()
                    || round.is_in_a_zone(id)
                    || avatar.position.get().distance(*place) > 1.5
                {
                    *place = avatar.position.get();
                    *since = round.now;
                }
                assert!(round.now.since(*since) < 8 * TICK_HZ, "{map}, {rules:?}: stuck at {place}");
            }
        }
    }
}

#[test]
fn six_bots_make_a_lively_deathmatch_and_miss_like_people() {
    for map in MAPS {
        let mut round = BotMatch::new(map, Rules::Deathmatch, Difficulty::Normal, 6, 1);
        assert_eq!(round.finish(), Outcome::Ranked);
        let hit_rate = round.count(StatEvent::Hit) as f32 / round.count(StatEvent::Shot) as f32;
        let kills_a_minute = round.count(StatEvent::Kill) as u32 * 60 * TICK_HZ / round.now.0;
        assert!((0.15..0.6).contains(&hit_rate), "{map}: {hit_rate}");
        assert!(
            kills_a_minute >= 10 && round.longest_lull_s() < 15,
            "{map}: {kills_a_minute} kills a minute"
        );
        assert!(round.seats().all(|id| round.game.score(id).tallies.iter().all(|&it| it > 0)));
    }
}

#[test]
fn armour_and_the_overdrive_appear_only_where_players_fight_each_other() {
    for (rules, appear) in [(Rules::Deathmatch, true), (Rules::Assault, false)] {
        let mut round = BotMatch::new("foundry", rules, Difficulty::Easy, 2, 1);
        round.finish();
        let pickups = &round.game.world.map.markers.pickups;
        for supply in [Supply::Armour, Supply::Overdrive] {
            let is_it = |effect: &Effect| matches!(*effect, Effect::Pickup(_, index) if pickups[usize::from(index)].0 == supply);
            assert_eq!(round.log.iter().any(|(_, effect)| is_it(effect)), appear, "{rules:?}, {supply:?}");
        }
        assert_eq!(round.bots[0].0.next_overdrive(Tick(0)).is_some(), appear);
    }
}
