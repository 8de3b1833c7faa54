//! Measures how the time to import and to load grows with a map's area.

use std::time::Instant;

use serde_json::{Value, json};
use sortie_map::{Builtin, MapFile};

use crate::sample::{Sample, import};

const PITCH_M: f32 = 99.0;

/// The yard that many times, in rows of four. Each has its own copy of every mesh, and the collision of the
/// boundary wall is left out so that all make one floor.
fn yards(count: usize) -> Vec<u8> {
    let glb = Builtin::named("yard").unwrap().glb();
    let chunks = gltf::Glb::from_slice(glb).unwrap();
    let file = gltf::Gltf::from_slice(glb).unwrap();
    let mut sample =
        Sample { json: serde_json::from_slice(&chunks.json).unwrap(), bin: chunks.bin.unwrap().into() };

    let collision = file.nodes().find(|node| node.name() == Some("collision")).unwrap().mesh().unwrap();
    let primitive = collision.primitives().next().unwrap();
    let reader = primitive.reader(|_| file.blob.as_deref());
    let points: Vec<_> = reader.read_positions().unwrap().collect();
    let indices: Vec<_> = reader.read_indices().unwrap().into_u32().collect();
    let is_wall = |corners: &[u32]| {
        let corners = || corners.iter().map(|&corner| points[corner as usize]);
        corners().all(|[x, _, z]| x.abs().max(z.abs()) > 49.0) && corners().any(|[_, y, _]| y > 0.0)
    };
    let kept: Vec<u8> =
        indices.chunks(3).filter(|it| !is_wall(it)).flatten().flat_map(|it| it.to_le_bytes()).collect();
    let kept = sample.accessor(&kept, 5125, "SCALAR", kept.len() / 4);
    sample = sample.with(&format!("/meshes/{}/primitives/0/indices", collision.index()), kept);

    let [nodes, meshes] = ["nodes", "meshes"].map(|list| sample.json[list].as_array().unwrap().clone());
    assert!(nodes.iter().all(|node| node.get("children").is_none()));
    let add_yard = |yard: usize| {
        let copy = |mut node: Value| {
            if let Some(mesh) = node["mesh"].as_u64() {
                node["mesh"] = sample.push("meshes", meshes[mesh as usize].clone()).into();
            }
            sample.push("nodes", node)
        };
        let children: Vec<_> = nodes.iter().cloned().map(copy).collect();
        let translation = [yard % 4, 0, yard / 4].map(|steps| steps as f32 * PITCH_M);
        sample.push("nodes", json!({"children": children, "translation": translation}))
    };
    let roots: Vec<_> = (0..count).map(add_yard).collect();
    sample.with("/scenes/0/nodes", roots).glb()
}

/// Runs `work` that many times, and returns the mean time of a run in seconds.
fn mean_seconds<T>(runs: u32, work: impl Fn() -> T) -> f64 {
    let start = Instant::now();
    for _ in 0..runs {
        work();
    }
    (start.elapsed() / runs).as_secs_f64()
}

#[test]
#[ignore = "a measurement, for an idle machine"]
fn ten_yards_import_and_load_in_at_most_fifteen_times_as_long_as_one() {
    let models = [yards(1), yards(10)];
    let files = models.each_ref().map(|model| import(model).unwrap().file);
    let mut import_s = [f64::INFINITY; 2];
    let mut load_s = [f64::INFINITY; 2];
    // Both sizes are timed over a similar span, or the short one would slip between other work more often.
    for (index, runs) in [(0, 10), (1, 1)].repeat(5) {
        import_s[index] = import_s[index].min(mean_seconds(runs, || import(&models[index])));
        load_s[index] = load_s[index].min(mean_seconds(runs, || MapFile::load(files[index].bytes.clone())));
    }
    let bytes = files.each_ref().map(|file| file.bytes.len());
    let polygons = files.each_ref().map(|file| file.map.navmesh.polygons().len());
    println!("{bytes:?} bytes, {polygons:?} polygons, import {import_s:.2?} s, load {load_s:.3?} s");
    assert!(polygons[1] > 9 * polygons[0]);
    assert!(import_s[1] <= 15.0 * import_s[0] && load_s[1] <= 15.0 * load_s[0]);
}
