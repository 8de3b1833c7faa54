//! Sprints, slides, mantles, jump pads, and the race for the overdrive.

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{TICK_HZ, Tick};
use sortie_map::{JumpPad, Link, LinkKind, Map, Supply};
use sortie_map_import::Blockout;

use super::{BOT, BotMatch, stage};
use crate::bot::Skill;
use crate::testing::{at, default_setup};
use crate::{Effect, Gait, Rules, Shooter};

fn lone_bot(map: &Arc<Map>, skill: Skill, feet: Vec3, seed: u64) -> BotMatch {
    let game = Shooter::new(map.clone(), default_setup(Rules::Deathmatch), seed);
    let mut round = BotMatch::of(game, 1, seed).with_skills(|_| skill);
    round.place(BOT, feet, feet + Vec3::NEG_Z);
    round
}

/// Sends a bot from the origin to the map's only waypoint. Returns the ticks that it took, and its gaits.
fn errand(map: &Arc<Map>, skill: Skill) -> (u32, Vec<Gait>) {
    let mut round = lone_bot(map, skill, Vec3::ZERO, 1);
    let mut gaits = Vec::new();
    while round.player(BOT).feet().distance(map.markers.waypoints[0]) > 1.0 {
        round.step();
        gaits.push(round.player(BOT).avatar.gait());
        assert!(round.now.0 < 30 * TICK_HZ, "it has got to {}", round.player(BOT).feet());
    }
    (round.now.0, gaits)
}

fn with_goal(mut map: Map, goal: Vec3) -> Arc<Map> {
    map.markers.waypoints = vec![goal];
    Arc::new(map)
}

#[test]
fn every_bot_sprints_and_a_veteran_gains_on_that_by_sliding() {
    let map = with_goal(stage(Blockout::floor(90.0)), at(0.0, 40.0));
    let [(novice_ticks, novice), (veteran_ticks, veteran)] =
        [Skill::NOVICE, Skill::VETERAN].map(|it| errand(&map, it));
    assert!(novice.contains(&Gait::Sprinting) && !novice.contains(&Gait::Sliding));
    assert!(veteran.contains(&Gait::Sliding));
    assert!(veteran_ticks < novice_ticks && novice_ticks < 6 * TICK_HZ, "{veteran_ticks} and {novice_ticks}");
}

#[test]
fn a_regular_mantles_a_ledge_that_a_novice_walks_round() {
    let terrace = Blockout::floor(70.0)
        .block([-5.0, 0.0, -14.0], [5.0, 2.0, -6.0])
        .ramp([-25.0, 0.0, -14.0], [-5.0, 2.0, -11.0]);
    let map = with_goal(stage(terrace), Vec3::new(3.0, 2.0, -9.0));
    let [(novice_ticks, novice), (regular_ticks, regular)] =
        [Skill::NOVICE, Skill::REGULAR].map(|it| errand(&map, it));
    assert!(regular.contains(&Gait::Mantling) && !novice.contains(&Gait::Mantling));
    assert!(regular_ticks < novice_ticks, "{regular_ticks} and {novice_ticks}");
}

#[test]
fn a_bot_takes_a_pad_that_is_a_short_cut_and_steps_round_one_that_is_not() {
    let pad = JumpPad { position: at(0.0, 6.0), target: at(14.0, 6.0) };
    for (goal, is_taken) in [(at(16.0, 6.0), true), (at(0.0, 14.0), false)] {
        let mut map = stage(Blockout::floor(60.0).block([6.0, 0.0, -25.0], [7.0, 2.6, 25.0]));
        let polygons = [pad.position, pad.target].map(|end| map.navmesh.locate(end).unwrap().polygon);
        map.markers.pads.push(pad);
        map.navmesh.add_link(Link {
            polygons,
            from: pad.position,
            to: pad.target,
            kind: LinkKind::Pad,
            is_one_way: false,
        });
        let (ticks, gaits) = errand(&with_goal(map, goal), Skill::NOVICE);
        assert_eq!(gaits.contains(&Gait::Launched), is_taken);
        assert!(ticks < 4 * TICK_HZ, "{ticks}");
    }
}

#[test]
fn a_veteran_is_there_when_the_overdrive_appears_and_fetches_armour_and_a_launcher_first() {
    let mut map = stage(Blockout::floor(40.0));
    map.markers.pickups = vec![
        (Supply::Overdrive, at(15.0, 15.0)),
        (Supply::Armour, at(-15.0, 0.0)),
        (Supply::Launcher, at(0.0, -15.0)),
    ];
    let map = Arc::new(map);
    for seed in 0..4 {
        let mut round = lone_bot(&map, Skill::VETERAN, Vec3::ZERO, seed);
        let appears_at = round.bots[0].0.next_overdrive(Tick(0)).unwrap();
        while round.now < appears_at + TICK_HZ {
            round.step();
        }
        for index in 0..3 {
            assert!(
                round.log.iter().any(|(_, it)| *it == Effect::Pickup(BOT, index)),
                "seed {seed}, pickup {index}"
            );
        }
    }
}
