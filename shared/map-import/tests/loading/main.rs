//! Tests of the map that a glTF file is imported as.
#![cfg(test)]

mod builtins;
mod draco;
mod exports;
mod lights;
mod materials;
mod meshopt;
mod nodes;
mod packed;
mod refusals;
mod sample;
mod scale;
mod webp;

use glam::Vec3;
use serde_json::{Value, json};
use sortie_map::{Map, Supply, Walker};
use sortie_map_import::{Blockout, prepare};

use crate::sample::{PRIMITIVE, Sample, floats};

/// A file with these nodes, all under a root at `[0, 2, 0]`. Mesh 0 is a 2 m square that faces up.
fn glb(nodes: Vec<Value>) -> Vec<u8> {
    glb_under("Root", nodes)
}

fn glb_under(root: &str, mut nodes: Vec<Value>) -> Vec<u8> {
    let count = nodes.len();
    nodes.push(json!({"name": root, "translation": [0, 2, 0], "children": (0..count).collect::<Vec<_>>()}));
    Sample::of(nodes).with("/scenes/0/nodes", [count]).glb()
}

fn import_map(glb: &[u8]) -> Map {
    let (prepared, _) = prepare(glb).unwrap();
    Map::new(prepared).unwrap()
}

fn ground() -> Value {
    json!({"name": "Ground", "mesh": 0, "scale": [10, 1, 10]})
}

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
    let [spawn] = map.markers.spawns[..] else { panic!("{:?}", map.markers) };
    assert_eq!((spawn.position, spawn.yaw.radians().to_degrees().round()), (Vec3::new(1.0, 2.0, 2.0), 90.0));
    assert_eq!(map.markers.pickups, [(Supply::Shotgun, Vec3::new(3.0, 2.0, 4.0))]);
}

#[test]
fn markers_placed_by_eye_come_to_rest_where_they_can_be_used() {
    let map = import_map(&glb(vec![
        ground(),
        json!({"name": "spawn_aloft", "translation": [1, 1.5, 2]}),
        json!({"name": "spawn_sunk", "translation": [3, -0.2, 2]}),
        json!({"name": "spawn_astray", "translation": [30, 0, 2]}),
        json!({"name": "waypoint_off_the_edge", "translation": [10.5, 0, 0]}),
        json!({"name": "pickup_ammo", "translation": [3, 1.5, 4]}),
    ]));
    let markers = map.markers;
    let spawns = markers.spawns.iter().map(|spawn| spawn.position);
    let places: Vec<Vec3> = spawns.chain(markers.waypoints).chain([markers.pickups[0].1]).collect();
    assert_eq!(places.len(), 4);
    assert!(places.iter().all(|place| (place.y - 2.0).abs() < 0.001 && place.x < 9.6), "{places:?}");
}

#[test]
fn an_empty_that_groups_markers_is_not_one_itself() {
    let nodes = vec![ground(), json!({"name": "Spawn", "translation": [4, 0, 0]})];
    assert_eq!(import_map(&glb_under("Spawns", nodes)).markers.spawns.len(), 1);
}

#[test]
fn a_mirrored_floor_still_faces_up() {
    let map = import_map(&glb(vec![json!({"mesh": 0, "scale": [-10, 1, 10]})]));
    assert!(map.navmesh.path(Vec3::new(-8.0, 2.0, 0.0), Vec3::new(8.0, 2.0, 3.0)).is_some());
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
fn the_navmesh_follows_the_hills_of_an_open_field() {
    const SIDE: u16 = 100;
    let height = |x: f32, z: f32| 2.0 * (x / 9.0).sin() * (z / 7.0).cos() + 0.4 * (x / 2.1 + z / 3.0).sin();
    let place = |index: u16| [index / SIDE, index % SIDE].map(f32::from);
    let corners: Vec<f32> = (0..SIDE * SIDE).map(place).flat_map(|[x, z]| [x, height(x, z), z]).collect();
    let squares = (0..SIDE * (SIDE - 1)).filter(|index| index % SIDE < SIDE - 1);
    let indices = squares.flat_map(|first| [0, 1, SIDE + 1, 0, SIDE + 1, SIDE].map(|step| first + step));
    let indices: Vec<u8> = indices.flat_map(u16::to_le_bytes).collect();
    let mut sample = Sample::of(vec![json!({"mesh": 0})]);
    let primitive = json!({
        "attributes": {"POSITION": sample.accessor(&floats(&corners), 5126, "VEC3", corners.len() / 3)},
        "indices": sample.accessor(&indices, 5123, "SCALAR", indices.len() / 2),
    });
    let map = import_map(&sample.with(PRIMITIVE, primitive).glb());
    let mut rng = sortie_core::Rng::new(1);
    for _ in 0..2000 {
        let [x, z] = [(); 2].map(|()| rng.between(2.0, 97.0));
        let ground = Vec3::new(x, height(x, z), z);
        let nearest = map.navmesh.nearest(ground);
        assert!(
            nearest.is_some_and(|point| point.distance(ground) < Walker::STEP_M),
            "{nearest:?} for {ground}"
        );
    }
}

#[test]
fn spawns_choose_the_rooms_of_a_building_over_its_larger_roof() {
    let roof = json!({"mesh": 0, "scale": [12, 1, 12], "translation": [0, 8, 0]});
    let height = |markers: &[Value]| {
        let map = import_map(&glb([&[ground(), roof.clone()], markers].concat()));
        map.markers.spawns[0].position.y.round()
    };
    assert_eq!([height(&[]), height(&[json!({"name": "spawn", "translation": [1, 1, 3]})])], [10.0, 2.0]);
}

#[test]
fn a_spawn_that_cannot_be_walked_to_is_warned_of() {
    let (_, report) = prepare(&glb(vec![
        ground(),
        json!({"mesh": 0, "scale": [2, 1, 2], "translation": [0, 3, 0]}),
        json!({"mesh": 0, "scale": [3, 1, 3], "translation": [30, 0, 0]}),
        json!({"name": "spawn_by_the_edge", "translation": [9.9, 1, 0]}),
        json!({"name": "spawn_on_a_ledge", "translation": [0, 3, 0]}),
        json!({"name": "spawn_on_an_island", "translation": [30, 0, 0]}),
    ]))
    .unwrap();
    assert_eq!(
        report.warnings,
        [
            "the marker \"spawn_on_an_island\" at [30.0, 2.0, 0.0] is unreachable, and is left out",
            "the marker \"spawn_on_a_ledge\" at [0.0, 5.0, 0.0] is unreachable, and is moved to [0.0, 2.0, 0.0]",
        ]
    );
}
