//! Builds small levels of named blocks and empties, as glTF files.

use glam::Vec3;
use serde_json::{Value, json};
use sortie_map::{Map, Markers, PathStep};
use sortie_map_import::{Blockout, ImportError, ImportedMap, PackedModel};

use crate::sample::{PRIMITIVE, Sample, floats};

/// A node whose mesh is a box, from its lowest corner and its size.
pub(crate) fn block(name: &str, low: [f32; 3], size: [f32; 3]) -> Value {
    json!({"name": name, "mesh": 0, "translation": low, "scale": size})
}

pub(crate) fn empty(name: &str, position: [f32; 3]) -> Value {
    json!({"name": name, "translation": position})
}

/// A floor of 30 m square at y = 0, whose lowest corner is at the origin.
pub(crate) fn floor() -> Value {
    block("Floor", [0.0, -0.2, 0.0], [30.0, 0.2, 30.0])
}

/// The [`floor`], with walls of that height round it.
pub(crate) fn arena(height_m: f32) -> Vec<Value> {
    let mut nodes = vec![floor()];
    for edge in [-0.2, 30.0] {
        nodes.push(block("Wall", [edge, 0.0, 0.0], [0.2, height_m, 30.0]));
        nodes.push(block("Wall", [0.0, 0.0, edge], [30.0, height_m, 0.2]));
    }
    nodes
}

/// A file whose mesh 0 has these triangles.
pub(crate) fn file_of(triangles: &[[Vec3; 3]], nodes: Vec<Value>) -> Sample {
    let corners: Vec<f32> = triangles.iter().flatten().flat_map(Vec3::to_array).collect();
    let mut sample = Sample::of(nodes);
    let positions = sample.accessor(&floats(&corners), 5126, "VEC3", corners.len() / 3);
    sample.with(PRIMITIVE, json!({"attributes": {"POSITION": positions}}))
}

pub(crate) fn import_at(scale: f32, nodes: Vec<Value>) -> Result<ImportedMap, ImportError> {
    let children: Vec<_> = nodes.iter().filter_map(|node| node["children"].as_array()).flatten().collect();
    let roots: Vec<_> = (0..nodes.len()).filter(|&index| !children.contains(&&json!(index))).collect();
    let cube = Blockout::default().block([0.0; 3], [1.0; 3]);
    let file = file_of(cube.triangles(), nodes).with("/scenes/0/nodes", roots);
    PackedModel::new(&file.glb(), scale, &mut |_| Err("no such file".into()))?.import(&|_| ())
}

pub(crate) fn level(nodes: Vec<Value>) -> ImportedMap {
    import_at(1.0, nodes).unwrap()
}

pub(crate) fn spawns(imported: &ImportedMap) -> Vec<Vec3> {
    imported.file.map.markers.spawns.iter().map(|spawn| spawn.position).collect()
}

/// The place of every spawn, waypoint and pickup.
pub(crate) fn marker_positions(markers: &Markers) -> Vec<Vec3> {
    let spawns = markers.spawns.iter().map(|spawn| spawn.position);
    let pickups = markers.pickups.iter().map(|&(_, position)| position);
    spawns.chain(pickups).chain(markers.waypoints.iter().copied()).collect()
}

/// How many links the path between two points takes, or `None` if no path gets there.
pub(crate) fn links_between(map: &Map, from: Vec3, to: Vec3) -> Option<usize> {
    map.navmesh.nearest(from).filter(|start| start.distance(from) < 0.3)?;
    let path = map.navmesh.path(from, to).filter(|path| path[path.len() - 1].end().distance(to) < 0.3)?;
    Some(path.iter().filter(|step| matches!(step, PathStep::Cross(_))).count())
}

pub(crate) fn assert_at(found: &[Vec3], expected: &[[f32; 3]]) {
    let has = |place: &[f32; 3]| found.iter().any(|found| found.distance(Vec3::from(*place)) < 0.01);
    assert!(found.len() == expected.len() && expected.iter().all(has), "{found:?} is not {expected:?}");
}
