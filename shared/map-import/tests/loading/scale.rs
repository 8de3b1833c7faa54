//! Measures how the time to import and to load grows with a map's area, and what the hardest maps take.

use std::time::Instant;

use glam::{Affine3A, Vec3};
use serde_json::{Value, json};
use sortie_core::Rng;
use sortie_map::{Builtin, MapFile};
use sortie_map_import::Blockout;

use crate::level::file_of;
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
fn ten_yards_import_in_twelve_times_as_long_as_one_and_load_in_fifteen() {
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
    assert!(import_s[1] <= 12.0 * import_s[0] && load_s[1] <= 15.0 * load_s[0]);
}

type Triangles = Vec<[Vec3; 3]>;

fn quad([a, b, c, d]: [Vec3; 4]) -> [[Vec3; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

/// A square of that many cells along each side, round the origin.
fn terrain(side_m: f32, cells: u16, height: impl Fn(f32, f32) -> f32) -> Triangles {
    let corner = |(x, z): (u16, u16)| {
        let [x, z] = [x, z].map(|cell| (f32::from(cell) / f32::from(cells) - 0.5) * side_m);
        Vec3::new(x, height(x, z), z)
    };
    let squares =
        (0..cells).flat_map(|x| (0..cells).map(move |z| [(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)]));
    squares.flat_map(|corners| quad(corners.map(corner))).collect()
}

/// The largest floor, with blocks at random places and angles. Their sizes lie between two.
fn strewn(count: u32, smallest: [f32; 3], largest: [f32; 3]) -> Triangles {
    let mut rng = Rng::new(1);
    let mut triangles = Blockout::floor(399.0).triangles().to_vec();
    let reach_m = 199.0 - largest[0] - largest[2];
    for _ in 0..count {
        let size = [0, 1, 2].map(|axis| rng.between(smallest[axis], largest[axis]));
        let place = Vec3::new(rng.between(-reach_m, reach_m), 0.0, rng.between(-reach_m, reach_m));
        let placement = Affine3A::from_translation(place) * Affine3A::from_rotation_y(rng.between(0.0, 6.0));
        triangles.extend(Blockout::default().block([0.0; 3], size).transformed(placement).triangles());
    }
    triangles
}

/// That many floors of 48 m square, one over another, which rise by `slope` along x.
fn storeys(count: u8, slope: f32) -> Triangles {
    (0..count).flat_map(|storey| terrain(48.0, 1, |x, _| 3.0 * f32::from(storey) + slope * x)).collect()
}

/// As much collision as a map may have, in sheets that cut through each other, over a floor.
fn crossed_sheets() -> Triangles {
    let mut rng = Rng::new(1);
    let mut triangles = terrain(44.0, 1, |_, _| 0.0);
    for index in 0..500 {
        let [y, slope_x, slope_z] = [rng.between(15.0, 25.0), rng.between(-0.2, 0.2), rng.between(-0.2, 0.2)];
        let sheet = terrain(44.0, 1, |x, z| y + slope_x * x + slope_z * z);
        triangles.extend(sheet.into_iter().map(|[a, b, c]| if index < 150 { [a, b, c] } else { [a, c, b] }));
    }
    triangles
}

#[test]
#[ignore = "a measurement, for an optimised build on one thread of an idle machine"]
fn the_hardest_maps_are_ready_in_fifteen_seconds_or_refused_in_two() {
    let hills = |x: f32, z: f32| 8.0 * (x / 13.0).sin() * (z / 17.0).cos() + 0.17 * (x * z).sin();
    let sheets = |count: u8, side_m: f32| -> Triangles {
        (0..count).flat_map(|sheet| terrain(side_m, 1, |_, _| 0.5 * f32::from(sheet))).collect()
    };
    let mut slowest_s = [0.0_f64; 2];
    for (name, is_within_limits, triangles) in [
        ("400 boxes", true, strewn(400, [1.0, 0.2, 1.0], [10.0, 4.0, 10.0])),
        ("2,000 posts", true, strewn(2000, [0.3, 3.0, 0.3], [0.3, 3.0, 0.3])),
        ("900 walls", true, strewn(900, [10.0, 300.0, 0.2], [80.0, 300.0, 0.2])),
        ("41,000 crates", true, strewn(41_000, [0.4, 0.3, 0.4], [1.2, 1.4, 1.2])),
        ("rough hills", true, terrain(399.0, 499, hills)),
        ("a dense hill", true, terrain(20.0, 499, hills)),
        ("120 floors", true, storeys(120, 0.0)),
        ("120 ramps", true, storeys(120, 0.3)),
        ("500 crossed sheets", true, crossed_sheets()),
        ("too much floor", false, sheets(2, 399.0)),
        ("too many edges", false, strewn(41_000, [90.0, 3.0, 0.01], [90.0, 3.0, 0.01])),
        ("too many triangles", false, terrain(399.0, 700, hills)),
    ] {
        let glb = file_of(&triangles, vec![json!({"mesh": 0})]).glb();
        let start = Instant::now();
        let polygons = import(&glb).map(|imported| imported.file.map.navmesh.polygons().len());
        let seconds = start.elapsed().as_secs_f64();
        println!("{name}: {seconds:.1} s, {:?}", polygons.as_ref().map_err(ToString::to_string));
        assert_eq!(polygons.is_ok(), is_within_limits, "{name}");
        let slowest_s = &mut slowest_s[usize::from(is_within_limits)];
        *slowest_s = slowest_s.max(seconds);
    }
    assert!(slowest_s[0] <= 2.0 && slowest_s[1] <= 15.0, "{slowest_s:?}");
}
