//! Tests of the map that a glTF file is imported as.
#![cfg(test)]

mod builtins;
mod draco;
mod exports;
mod floors;
mod level;
mod lights;
mod markers;
mod materials;
mod meshopt;
mod nodes;
mod packed;
mod pads_and_flags;
mod passages;
mod refusals;
mod sample;
mod scale;
mod webp;

use glam::Vec3;
use serde_json::{Value, json};
use sortie_map::{Map, Walker};
use sortie_map_import::prepare;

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
fn a_mirrored_floor_still_faces_up() {
    let map = import_map(&glb(vec![json!({"mesh": 0, "scale": [-10, 1, 10]})]));
    assert!(map.navmesh.path(Vec3::new(-8.0, 2.0, 0.0), Vec3::new(8.0, 2.0, 3.0)).is_some());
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
