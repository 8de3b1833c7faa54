//! Standing in one corner loses.

use std::f32::consts::TAU;

use glam::Vec3;
use sortie_core::{Angle, Rng};
use sortie_map::{Map, Spawn};

use super::CAMPAIGN_MAPS;
use super::runs::{Run, play_with, regulars, spread, wins};
use crate::Difficulty::{self, Easy, Normal};
use crate::bot::Skill;
use crate::director::spots::footing;
use crate::tables::seed_count;
use crate::{Look, Rules};

/// The most walled-in of some random corners of the navmesh.
fn corner(map: &Map, seed: u64) -> Vec3 {
    let mut rng = Rng::new(seed);
    let walls = |feet: &Vec3| {
        let ways = (0..16).map(|step| Look::level(Angle::from_radians(TAU * step as f32 / 16.0)).forward());
        ways.filter(|&way| map.solid.ray(*feet + Vec3::Y * 1.6, way, 3.0).is_some()).count()
    };
    let corners = (0..200).filter_map(|_| {
        let polygon = rng.pick(map.navmesh.polygons())?;
        Some(footing(map, *rng.pick(polygon)?)?.point)
    });
    corners.max_by_key(walls).unwrap()
}

/// Regular bots that aim, fire, throw and pick upgrades, but never take a step.
fn camp(difficulty: Difficulty, players: u8, seeds: u64) -> Vec<Run> {
    let run = |(seed, map)| {
        let round = regulars(map, Rules::Assault, difficulty, players, seed);
        let mut skill = Skill::REGULAR;
        skill.takes_cover = false;
        let mut round = round.with_skills(|_| skill);
        let position = corner(&round.game.world.map, seed);
        for id in round.seats().collect::<Vec<_>>() {
            round.game.world.spawn_player(id, Spawn { position, yaw: Angle(0) });
        }
        play_with(round, |intent| intent.set_run(0.0, 0.0), |_| {})
    };
    (0..seeds).zip(CAMPAIGN_MAPS.into_iter().cycle()).map(run).collect()
}

#[test]
fn a_bot_that_stands_in_a_corner_loses() {
    assert_eq!(wins(&camp(Normal, 1, 3)), 0);
}

#[test]
#[ignore = "prints a table"]
fn table() {
    println!("\n| in one corner | won | lasted: median, and longest |\n| --- | --- | --- |");
    for (difficulty, players) in [(Easy, 1), (Easy, 4), (Normal, 1), (Normal, 4)] {
        let runs = camp(difficulty, players, seed_count(12));
        let [_, median_s, longest_s] = spread(&runs, |run| run.length_s);
        let name = format!("{difficulty:?}").to_lowercase();
        println!(
            "| {name}, party of {players} | {} of {} | {median_s:.0} s, {longest_s:.0} s |",
            wins(&runs),
            runs.len()
        );
    }
}
