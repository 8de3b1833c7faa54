//! Writes a small map for tests to host.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

/// Writes `Open field.gltf`, with `floor data.bin` beside it: a bare floor 30 m square, with one spawn far
/// off it. Returns the path of the `.gltf`.
pub fn write_map(folder: &Path) -> PathBuf {
    let corners: [f32; 12] = [-15., 0., -15., -15., 0., 15., 15., 0., 15., 15., 0., -15.];
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0}, {"name": "Spawn.lost", "translation": [50, 0, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 6}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "buffers": [{"uri": "floor%20data.bin", "byteLength": 48}],
    });
    let path = folder.join("Open field.gltf");
    fs::write(folder.join("floor data.bin"), corners.map(f32::to_le_bytes).as_flattened())
        .and_then(|()| fs::write(&path, document.to_string()))
        .expect("the folder can be written to");
    path
}

/// Writes a `.gltf` at `path`, with a `.bin` beside it. Each floor is a square round the y axis, given as its
/// side and its height in metres. Each spawn faces −z.
pub fn write_floors(path: &Path, floors: &[(f32, f32)], spawns: &[[f32; 3]]) {
    let corners: [f32; 12] = [-0.5, 0., -0.5, -0.5, 0., 0.5, 0.5, 0., 0.5, 0.5, 0., -0.5];
    let buffer = path.with_extension("bin");
    let floor =
        |&(side, y): &(f32, f32)| json!({"mesh": 0, "scale": [side, 1, side], "translation": [0, y, 0]});
    let spawn = |place| json!({"name": "spawn", "translation": place});
    let nodes: Vec<_> = floors.iter().map(floor).chain(spawns.iter().map(spawn)).collect();
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": (0..nodes.len()).collect::<Vec<_>>()}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 6}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "buffers": [{"uri": buffer.file_name().and_then(|name| name.to_str()), "byteLength": 48}],
    });
    fs::write(buffer, corners.map(f32::to_le_bytes).as_flattened())
        .and_then(|()| fs::write(path, document.to_string()))
        .expect("the folder can be written to");
}
