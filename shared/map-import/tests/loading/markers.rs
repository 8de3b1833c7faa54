//! Which nodes are markers, and where they end up.

use glam::Vec3;
use serde_json::json;
use sortie_map::{Model, Supply};
use sortie_map_import::{Blockout, prepare};

use crate::level::{assert_at, block, empty, floor, level, spawns};
use crate::{glb, glb_under, ground, import_map};

#[test]
fn names_say_what_collides_and_what_is_a_marker() {
    let map = import_map(&glb(vec![
        ground(),
        json!({"name": "Visual_awning", "mesh": 0, "translation": [0, 3, 0]}),
        json!({"name": "collision.001", "mesh": 0, "translation": [5, 3, 0]}),
        json!({"name": "Spawn.003", "translation": [1, 0, 2], "rotation": [0, 0.5_f32.sqrt(), 0, 0.5_f32.sqrt()]}),
        json!({"name": "pickup_shotgun", "translation": [3, 0, 4]}),
    ]));
    let drop_at = |x| map.solid.ray(Vec3::new(x, 10.0, 0.1), Vec3::NEG_Y, 20.0);
    assert_eq!((drop_at(0.0), drop_at(5.0)), (Some(8.0), Some(5.0)));
    let spawn = map.markers.spawns[0];
    assert_eq!((spawn.position, spawn.yaw.radians().to_degrees().round()), (Vec3::new(1.0, 2.0, 2.0), 90.0));
    assert_eq!(map.markers.pickups, [(Supply::Shotgun, Vec3::new(3.0, 2.0, 4.0))]);
}

#[test]
fn markers_placed_by_eye_come_to_rest_where_they_can_be_used() {
    let (prepared, report) = prepare(&glb(vec![
        ground(),
        json!({"name": "spawn_aloft", "translation": [1, 1.5, 2]}),
        json!({"name": "spawn_sunk", "translation": [3, -0.2, 2]}),
        json!({"name": "spawn_astray", "translation": [30, 0, 2]}),
        json!({"name": "waypoint_off_the_edge", "translation": [10.5, 0, 0]}),
        json!({"name": "pickup_ammo", "translation": [3, 1.5, 4]}),
    ]))
    .unwrap();
    let markers = prepared.markers;
    let spawns = markers.spawns[..report.placed_spawns].iter().map(|spawn| spawn.position);
    let places: Vec<Vec3> =
        spawns.chain(markers.waypoints.iter().copied()).chain([markers.pickups[0].1]).collect();
    assert_eq!(places.len(), 4);
    assert!(places.iter().all(|place| (place.y - 2.0).abs() < 0.001 && place.x < 10.0), "{places:?}");
}

#[test]
fn an_empty_that_groups_markers_is_not_one_itself() {
    let nodes = vec![ground(), json!({"name": "Spawn", "translation": [4, 0, 0]})];
    assert_eq!(prepare(&glb_under("Spawns", nodes)).unwrap().1.placed_spawns, 1);
}

#[test]
fn missing_markers_are_spread_over_the_largest_walkable_area() {
    let map = Blockout::floor(40.0).block([8.0, 0.0, -20.0], [9.0, 4.0, 20.0]).build().unwrap();
    let spawns: Vec<Vec3> = map.markers.spawns.iter().map(|spawn| spawn.position).collect();
    let pickups: Vec<Vec3> = map.markers.pickups.iter().map(|pickup| pickup.1).collect();
    for places in [&spawns, &pickups, &map.markers.waypoints] {
        assert!(
            places.len() >= 10 && places.iter().all(|place| place.x < 8.0 && place.y.abs() < 0.001),
            "{places:?}"
        );
    }
    assert!(spawns[0].distance(spawns[1]) > 20.0);
}

#[test]
fn on_a_small_bare_floor_players_still_start_apart() {
    let spawns = Blockout::floor(9.0).build().unwrap().markers.spawns;
    for (index, spawn) in spawns.iter().enumerate() {
        assert!(
            spawns[..index].iter().all(|other| other.position.distance(spawn.position) > 0.8),
            "{spawns:?}"
        );
    }
}

#[test]
fn a_marker_that_cannot_be_reached_is_warned_of() {
    let (_, report) = prepare(&glb(vec![
        ground(),
        json!({"mesh": 0, "scale": [3, 1, 3], "translation": [30, 0, 0]}),
        json!({"name": "spawn_by_the_edge", "translation": [9.9, 1, 0]}),
        json!({"name": "spawn_over_the_void", "translation": [-12, 0, 1]}),
        json!({"name": "pickup_ammo", "translation": [30, 0, 1]}),
        json!({"name": "spawn_on_an_island", "translation": [30, 0, 0]}),
    ]))
    .unwrap();
    assert_eq!(
        report.warnings,
        [
            "the marker \"spawn_on_an_island\" at [30.0, 2.0, 0.0] is unreachable, and is left out",
            "the pickup \"pickup_ammo\" at [30.0, 2.0, 1.0] is out of reach of the floor that is in play",
            "the marker \"spawn_over_the_void\" at [-12.0, 2.0, 1.0] is unreachable, and is moved to [-9.9, 2.0, 1.0]",
        ]
    );
}

#[test]
fn markers_go_by_their_common_names() {
    let spawn_names =
        ["PlayerSpawn", "Player_Start", "info_player_deathmatch", "SpawnPoint (3)", "player-start.002"];
    let pickup_names = ["pickup.health", "Pickup Shotgun", "AmmoPickup", "weapon_sniper"];
    let names = spawn_names.into_iter().chain(pickup_names).chain(["PatrolPoint1"]);
    let markers = (1_u8..).zip(names).map(|(index, name)| empty(name, [2.0 * f32::from(index), 0.0, 5.0]));
    let imported = level(markers.chain([floor()]).collect());
    let markers = &imported.file.map.markers;
    let mut supplies: Vec<_> =
        markers.pickups.iter().map(|&(supply, place)| (place.x as u8, supply)).collect();
    supplies.sort_by_key(|&(x, _)| x);
    assert_eq!(
        supplies,
        [(12, Supply::Health), (14, Supply::Shotgun), (16, Supply::Ammo), (18, Supply::Marksman)]
    );
    assert_at(&markers.waypoints, &[[20.0, 0.0, 5.0]]);
    assert_eq!((imported.report.placed_spawns, imported.report.warnings), (5, vec![]));
}

#[test]
fn a_near_miss_is_warned_of_with_the_nearest_name() {
    for (name, nearest) in [
        ("pickup_heath", Some("pickup_health")),
        ("Spwan.001", Some("spawn")),
        ("CT_Spawn", Some("spawn")),
        ("way_piont", Some("waypoint")),
        ("pickup_amunition", Some("pickup_ammo")),
        ("sky_nigth", Some("sky_night")),
        ("sky_night", None),
        ("Empty", None),
        ("Camera", None),
        ("Lawn", None),
        ("Sky_bridge_pivot", None),
        ("PickupTruck", None),
    ] {
        let warnings = level(vec![floor(), empty(name, [1.0, 0.0, 2.0])]).report.warnings;
        let expected = nearest.map(|nearest| {
            format!("the empty {name:?} at [1.0, 0.0, 2.0] is no marker; the nearest name is {nearest:?}")
        });
        assert_eq!(warnings, Vec::from_iter(expected));
    }
}

#[test]
fn a_flood_of_warnings_is_cut_short() {
    let warnings = level([vec![floor()], vec![empty("spwan", [0.0; 3]); 500]].concat()).report.warnings;
    assert_eq!((warnings.len(), warnings[20].as_str()), (21, "480 more like these are not shown"));
}

#[test]
fn a_small_mesh_with_a_marker_s_name_is_that_marker_and_is_not_drawn() {
    let imported = level(vec![
        floor(),
        block("spawn.001", [5.0, 0.0, 15.0], [1.0; 3]),
        block("Spawn_B", [10.0, -1.0, 15.0], [2.0; 3]),
        block("SpawnRoomCrate", [20.0, 0.0, 15.0], [1.0; 3]),
        block("Spawn", [20.0, 0.0, 20.0], [6.0, 0.2, 6.0]),
    ]);
    assert_at(&spawns(&imported)[..imported.report.placed_spawns], &[[5.5, 0.0, 15.5], [11.0, 0.0, 16.0]]);
    assert_eq!(imported.file.map.solid.triangle_count(), 3 * 12);
    let model = Model::read_self_contained(&imported.file.render_glb).unwrap();
    let drawn: Vec<_> =
        model.placed_nodes().into_iter().filter(|node| node.has_mesh()).map(|node| node.name).collect();
    assert_eq!(drawn, ["Spawn", "SpawnRoomCrate", "Floor"]);
}

#[test]
fn groups_and_stand_ins_make_one_marker_for_each_place() {
    let parent = |name: &str, x: f32, children: &[usize]| json!({"name": name, "translation": [x, 0, 5], "children": children});
    let imported = level(vec![
        parent("Spawns", 2.0, &[1, 2]),
        empty("Empty.001", [0.0; 3]),
        empty("Empty.002", [2.0, 0.0, 0.0]),
        parent("PlayerStart", 8.0, &[4, 5]),
        empty("CameraPivot", [0.0, 1.5, 0.0]),
        block("Capsule", [-0.4, 0.0, -0.4], [0.8, 1.8, 0.8]),
        parent("Spawns", 12.0, &[7]),
        block("spawn.001", [1.0, 0.0, -0.5], [1.0; 3]),
        parent("SpawnRoom", 20.0, &[9]),
        block("Wall", [0.0; 3], [8.0, 3.0, 0.2]),
        floor(),
    ]);
    let expected = [2.0, 4.0, 8.0, 13.5].map(|x| [x, 0.0, 5.0]);
    assert_at(&spawns(&imported)[..imported.report.placed_spawns], &expected);
    assert_eq!(imported.file.map.solid.triangle_count(), 2 * 12);
}
