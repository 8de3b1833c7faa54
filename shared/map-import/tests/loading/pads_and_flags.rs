//! Jump pads, mantles, barrels, the flags' bases, and how many players a map suits.

use glam::Vec3;
use serde_json::Value;
use sortie_core::Team;
use sortie_map::{LinkKind, Map, Markers, Moves, PathStep, PlayerRange, Supply};
use sortie_map_import::ImportedMap;

use crate::level::{arena, assert_at, block, empty, floor, level, marker_positions};

/// The [`floor`] with a spawn, and those nodes.
fn level_with(nodes: impl IntoIterator<Item = Value>) -> ImportedMap {
    level([floor(), empty("spawn", [2.0, 0.0, 2.0])].into_iter().chain(nodes).collect())
}

fn links_on_path(map: &Map, moves: Moves, from: [f32; 3], to: [f32; 3]) -> Vec<LinkKind> {
    let path = map.navmesh.path_using(moves, from.into(), to.into()).unwrap();
    assert!(path[path.len() - 1].end().distance(to.into()) < 0.3, "{path:?}");
    path.iter()
        .filter_map(|step| if let PathStep::Cross(link) = step { Some(link.kind) } else { None })
        .collect()
}

fn path_m(map: &Map, from: Vec3, to: Vec3) -> f32 {
    let ends = map.navmesh.path(from, to).unwrap().into_iter().map(PathStep::end);
    ends.fold((0.0, from), |(sum_m, last), next| (sum_m + last.distance(next), next)).0
}

#[test]
fn a_pad_puts_the_floor_of_its_target_in_play() {
    let tower = block("Tower", [20.0, 0.0, 20.0], [8.0, 6.0, 8.0]);
    let imported =
        level_with([tower, empty("Pad.002", [8.0, 0.5, 24.0]), empty("Pad Target 2", [24.0, 6.5, 24.0])]);
    let map = &imported.file.map;
    assert_eq!(imported.report.warnings, [""; 0]);
    assert_at(
        &[map.markers.pads[0].position, map.markers.pads[0].target],
        &[[8.0, 0.0, 24.0], [24.0, 6.0, 24.0]],
    );
    assert_eq!(links_on_path(map, Moves::BASIC, [2.0, 0.0, 2.0], [26.0, 6.0, 26.0]), [LinkKind::Pad]);
}

#[test]
fn a_copy_of_a_pad_shares_its_target() {
    let pads =
        ["pad_1", "pad_1.001"].into_iter().zip([5.0, 10.0]).map(|(name, z)| empty(name, [5.0, 0.0, z]));
    let imported = level_with(pads.chain([empty("pad_target_1", [20.0, 0.0, 8.0])]));
    let targets: Vec<_> = imported.file.map.markers.pads.iter().map(|pad| pad.target).collect();
    assert_eq!(targets, [Vec3::new(20.0, 0.0, 8.0); 2]);
}

#[test]
fn a_pad_of_any_length_is_linked() {
    for length_m in [3.0, 20.0, 31.3, 34.9, 39.5] {
        let runway = block("Runway", [30.0, -0.2, 0.0], [30.0, 0.2, 10.0]);
        let imported = level_with([
            runway,
            empty("pad", [5.0, 0.0, 5.0]),
            empty("pad_target", [5.0 + length_m, 0.0, 5.0]),
        ]);
        assert_eq!(imported.report.warnings, [""; 0], "{length_m} m");
    }
}

#[test]
fn a_pad_that_cannot_work_gets_a_warning_that_says_why() {
    let imported = level_with([
        block("Far floor", [60.0, -0.2, 0.0], [4.0, 0.2, 4.0]),
        block("Wall", [15.0, 0.0, 10.0], [1.0, 12.0, 10.0]),
        empty("pad_1", [5.0, 0.0, 5.0]),
        empty("pad_2", [8.0, 0.0, 2.0]),
        empty("pad_target_2", [62.0, 0.0, 2.0]),
        empty("pad_3", [10.0, 0.0, 15.0]),
        empty("pad_target_3", [20.0, 0.0, 15.0]),
    ]);
    let warnings = &imported.report.warnings;
    let causes = ["no \"pad_target\" has its number", "from 1.5 to 40 m away", "misses its target"];
    assert!(
        warnings.len() == 3 && causes.iter().all(|cause| warnings.iter().any(|it| it.contains(cause))),
        "{warnings:?}"
    );
    assert_eq!(imported.file.map.markers.pads.len(), 1);
}

#[test]
fn a_high_ledge_is_a_short_cut_only_for_a_body_that_mantles() {
    let terrace = block("Terrace", [10.0, 0.0, 0.0], [20.0, 2.0, 26.0]);
    let step = block("Step", [26.0, 0.0, 26.0], [4.0, 1.0, 2.0]);
    let map = &level_with([terrace, step]).file.map;
    let links = |moves| links_on_path(map, moves, [5.0, 0.0, 5.0], [15.0, 2.0, 5.0]);
    assert_eq!(links(Moves::ALL), [LinkKind::Mantle]);
    assert!(!links(Moves::BASIC).contains(&LinkKind::Mantle));
}

#[test]
fn flags_barrels_and_a_size_are_read_as_people_name_them() {
    let imported = level_with([
        empty("Flag_Red", [4.0, 1.0, 15.0]),
        empty("flag moon", [26.0, 0.0, 15.0]),
        empty("ExplosiveBarrel.004", [15.0, 0.5, 15.0]),
        empty("Players 8 to 16", [0.0; 3]),
    ]);
    let markers = &imported.file.map.markers;
    assert_eq!(imported.report.warnings, [""; 0]);
    assert_at(&[markers.bases[Team::Sun]], &[[4.0, 0.0, 15.0]]);
    assert_at(&[markers.bases[Team::Moon]], &[[26.0, 0.0, 15.0]]);
    assert_at(&markers.barrels, &[[15.0, 0.0, 15.0]]);
    assert_eq!([markers.suits, markers.deathmatch_suits], [PlayerRange { min: 8, max: 16 }; 2]);
}

#[test]
fn a_deathmatch_can_have_a_size_of_its_own_whichever_is_named_first() {
    for names in [["Deathmatch players 4 to 10", "players_8_16"], ["players_8_16", "deathmatch_players_4_10"]]
    {
        let imported = level_with(names.map(|name| empty(name, [0.0; 3])));
        let markers = &imported.file.map.markers;
        assert_eq!(imported.report.warnings, [""; 0]);
        assert_eq!(markers.suits, PlayerRange { min: 8, max: 16 });
        assert_eq!(markers.deathmatch_suits, PlayerRange { min: 4, max: 10 });
    }
}

#[test]
fn an_assault_spawn_is_kept_apart_from_the_others() {
    let imported = level_with([empty("AssaultSpawn.001", [15.0, 0.5, 15.0])]);
    let markers = &imported.file.map.markers;
    assert_eq!(imported.report.warnings, [""; 0]);
    assert_at(&[markers.assault_spawns[0].position], &[[15.0, 0.0, 15.0]]);
    assert_eq!(markers.all_spawns().count(), markers.spawns.len() + 1);
}

#[test]
fn a_size_that_is_no_range_gets_a_warning_and_the_map_suits_any_number() {
    for name in ["players_16_8", "players_8", "players_0_4", "players_8_300", "deathmatch_players_8"] {
        let imported = level_with([empty(name, [0.0; 3])]);
        assert!(imported.report.warnings[0].contains("players_8_16"), "{name}");
        assert_eq!(imported.file.map.markers.suits, PlayerRange::ANY);
    }
}

#[test]
fn scenery_with_the_name_of_a_pad_a_barrel_or_a_flag_stays_scenery() {
    let names = ["Pad", "ExplosiveBarrel", "Flag_Red", "item_armor"];
    let places = [5.0, 10.0, 15.0, 20.0];
    let blocks = names.into_iter().zip(places).map(|(name, x)| block(name, [x, 0.0, 10.0], [1.0; 3]));
    let imported = level_with(blocks.chain([empty("Padlock", [5.0, 0.0, 5.0])]));
    let map = &imported.file.map;
    assert!(
        map.markers.pads.is_empty() && map.markers.barrels.is_empty() && imported.report.warnings.is_empty()
    );
    assert!(
        places.iter().all(|x| map.solid.ray(Vec3::new(x + 0.5, 2.0, 10.4), Vec3::NEG_Y, 3.0) == Some(1.0))
    );
}

#[test]
fn a_map_whose_only_pickup_is_armour_still_gets_health_and_ammunition() {
    let pickups = &level_with([empty("item_armor", [9.0, 0.0, 9.0])]).file.map.markers.pickups;
    let count = |supply| pickups.iter().filter(|pickup| pickup.0 == supply).count();
    assert_eq!([Supply::Armour, Supply::Health, Supply::Ammo, Supply::Overdrive].map(count), [1, 5, 5, 0]);
}

#[test]
fn bases_that_the_map_does_not_mark_are_far_apart_and_fair() {
    let corner = vec![block("Keep", [12.0, 0.0, 12.0], [18.0, 5.0, 18.0])];
    let lopsided = vec![
        block("Wall", [8.0, 0.0, 0.0], [0.5, 4.0, 25.0]),
        block("Ledge", [24.0, 0.0, 0.0], [6.0, 1.0, 30.0]),
    ];
    let one_flag = vec![empty("flag_sun", [3.0, 0.0, 15.0])];
    for scenery in [Vec::new(), corner, lopsided, one_flag] {
        let map = &level([arena(5.0), scenery].concat()).file.map;
        let [sun, moon] = map.markers.bases;
        let ways_m = [path_m(map, sun, moon), path_m(map, moon, sun)];
        assert!(ways_m[0] > 20.0 && (ways_m[0] / ways_m[1] - 1.0).abs() < 0.1, "{sun}, {moon}: {ways_m:?}");
        let is_suns = |place: Vec3| place.distance(sun) < place.distance(moon);
        let suns = map.markers.spawns.iter().filter(|spawn| is_suns(spawn.position)).count();
        assert!((7..=9).contains(&suns), "{suns} of 16 spawns");
        let &(_, overdrive) =
            map.markers.pickups.iter().find(|pickup| pickup.0 == Supply::Overdrive).unwrap();
        assert!((path_m(map, sun, overdrive) - path_m(map, moon, overdrive)).abs() < 3.0, "{overdrive}");
    }
}

#[test]
fn markers_that_are_added_keep_clear_of_the_authors_pads_and_barrels() {
    let added = |markers: &Markers| [marker_positions(markers), markers.bases.into()].concat();
    // Each pad and barrel stands just where a marker would be added without it.
    let places = added(&level(arena(5.0)).file.map.markers);
    let places = places.iter().rev().step_by(3).map(Vec3::to_array);
    let (pads, barrels): (Vec<_>, Vec<_>) = places.enumerate().partition(|(index, _)| index % 2 == 0);
    let mut nodes = arena(5.0);
    for &(index, [x, y, z]) in &pads {
        let target = [if x < 15.0 { x + 5.0 } else { x - 5.0 }, y, z];
        nodes.extend([
            empty(&format!("pad_{index}"), [x, y, z]),
            empty(&format!("pad_target_{index}"), target),
        ]);
    }
    nodes.extend(barrels.iter().map(|&(_, place)| empty("explosive_barrel", place)));
    let markers = &level(nodes).file.map.markers;
    assert_eq!([markers.pads.len(), markers.barrels.len()], [pads.len(), barrels.len()]);
    for place in added(markers) {
        assert!(markers.pads.iter().all(|pad| pad.position.distance(place) > 1.9), "{place}");
        assert!(markers.barrels.iter().all(|barrel| barrel.distance(place) > 2.9), "{place}");
    }
}
