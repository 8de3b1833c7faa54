//! Tests of prepared data from a hostile server. It must be refused, or else be safe to query.
#![cfg(test)]

use glam::Vec3;
use sortie_core::{Angle, Rng, TICK_S};
use sortie_map::{
    CollisionMesh, Limit, Map, MapError, Markers, NavmeshData, NavmeshPolygon, PreparedMap, Spawn, Supply,
    Walker,
};

const SIDE: u16 = 4;
const SQUARE_M: f32 = 2.0;
const SIDE_M: f32 = SIDE as f32 * SQUARE_M;

/// A floor of 4 by 4 squares, each of which is one polygon of the navmesh.
fn grid() -> PreparedMap {
    let row = SIDE + 1;
    let vertex = |index: u16| Vec3::new(f32::from(index / row), 0.0, f32::from(index % row)) * SQUARE_M;
    let mut navmesh = NavmeshData {
        vertices: (0..row * row).map(vertex).collect(),
        polygons: Vec::new(),
        centres: Vec::new(),
    };
    let mut triangles = Vec::new();
    for first in (0..SIDE * row).filter(|first| first % row < SIDE) {
        let corners = [first, first + 1, first + row + 1, first + row];
        let [a, b, c, d] = corners.map(vertex);
        triangles.extend([[a, b, c], [a, c, d]]);
        navmesh.centres.push(a.midpoint(c));
        navmesh.polygons.push(NavmeshPolygon {
            corners: corners.into(),
            detail_vertices: vec![a, b, c, d],
            detail_triangles: vec![[0, 1, 2], [0, 2, 3]],
        });
    }
    let markers = Markers {
        spawns: vec![Spawn { position: navmesh.centres[0], yaw: Angle(0) }],
        waypoints: vec![navmesh.centres[5]],
        pickups: vec![(Supply::Ammo, navmesh.centres[15])],
    };
    PreparedMap { collision: CollisionMesh::from_triangles(&triangles), navmesh, markers }
}

/// Walks and searches between random places on the grid, and returns how many paths it found.
fn count_paths(map: &Map, rng: &mut Rng) -> usize {
    let mut found = 0;
    for _ in 0..20 {
        let [from, to] = [(); 2].map(|()| Vec3::new(rng.between(0.0, SIDE_M), 0.0, rng.between(0.0, SIDE_M)));
        let mut body = Walker { feet: from, velocity: to - from, grounded: true };
        body.advance(&map.solid, TICK_S);
        assert!(body.feet.is_finite(), "{body:?}");
        if let Some(path) = map.navmesh.path(from, to) {
            assert!(path.len() <= 3 * map.navmesh.polygons().len(), "{path:?}");
            assert!(path.iter().all(|corner| corner.is_finite()), "{path:?}");
            found += 1;
        }
    }
    found
}

#[test]
fn valid_data_survives_its_encoding_and_can_be_searched() {
    let decoded = PreparedMap::decode(&grid().encode()).unwrap();
    assert_eq!(decoded, grid());
    assert_eq!(count_paths(&Map::new(decoded).unwrap(), &mut Rng::new(1)), 20);
}

#[test]
fn bytes_that_are_cut_short_too_long_or_of_another_version_are_refused() {
    let bytes = grid().encode();
    for length in 0..bytes.len() {
        assert!(PreparedMap::decode(&bytes[..length]).is_err(), "{length}");
    }
    assert!(PreparedMap::decode(&[&bytes[..], &[0; 4]].concat()).is_err());
    assert_eq!(PreparedMap::decode(&[&[2], &bytes[1..]].concat()), Err(MapError::NotPrepared));
    let endless_list = [&bytes[..4], &u64::MAX.to_le_bytes(), &bytes[12..]].concat();
    assert!(PreparedMap::decode(&endless_list).is_err());
}

#[test]
fn each_broken_rule_is_named() {
    type Edit = fn(&mut PreparedMap);
    let cases: [(Edit, &str); 21] = [
        (|map| map.collision.triangles.clear(), "nothing collides"),
        (|map| map.collision.triangles[0][0] = 25, "a collision triangle has an index out of range"),
        (|map| map.collision.vertices[0].y = f32::NAN, "holds NaN"),
        (|map| map.collision.vertices[0].y = 500.0, "measures 500 m"),
        (|map| map.collision.triangles = vec![[0; 3]; 500_001], Limit::COLLIDING_TRIANGLES.unit),
        (|map| map.collision.triangles = map.collision.triangles.repeat(200), Limit::LAYERS.unit),
        (|map| map.markers.spawns.clear(), "lacks spawns"),
        (|map| map.markers.waypoints = vec![Vec3::ZERO; 20_001], Limit::MARKERS.unit),
        (|map| map.markers.pickups[0].1.x = f32::NAN, "a marker is out of range"),
        (|map| map.navmesh.polygons.clear(), "wrong number of centres"),
        (|map| map.navmesh.centres.clear(), "wrong number of centres"),
        (|map| map.navmesh.vertices[0].x = f32::INFINITY, "a point of the navmesh is out of range"),
        (|map| map.navmesh.polygons[0].corners.truncate(2), "too few or too many parts"),
        (|map| map.navmesh.polygons[0].corners[0] = 25, "an index out of range"),
        (|map| map.navmesh.polygons[0].detail_triangles[0][0] = 4, "an index out of range"),
        (|map| map.navmesh.polygons[0].detail_triangles[0].reverse(), "upside down"),
        (|map| map.navmesh.polygons[0].corners.reverse(), "folds over itself"),
        (|map| map.navmesh.vertices[6].x = 5.0, "folds over itself"),
        (|map| map.navmesh.polygons[0].corners = vec![0, 1, 5], "in several pieces"),
        (
            |map| map.navmesh.polygons = vec![map.navmesh.polygons[0].clone(); 65_536],
            Limit::NAVMESH_POLYGONS.unit,
        ),
        (
            |map| {
                map.navmesh.polygons[0].detail_triangles = vec![[0, 1, 2]; 255];
                map.navmesh.polygons = vec![map.navmesh.polygons[0].clone(); 8000];
            },
            Limit::NAVMESH_TRIANGLES.unit,
        ),
    ];
    for (edit, words) in cases {
        let mut prepared = grid();
        edit(&mut prepared);
        let message = Map::new(prepared).err().expect(words).to_string();
        assert!(message.contains(words), "{message:?} lacks {words:?}");
    }
}

/// The goal then lies behind the last portal of its path, which would keep landmass's funnel going for ever.
#[test]
fn a_search_ends_when_the_detail_meshes_lie_over_other_polygons() {
    for seed in 0..200 {
        let mut rng = Rng::new(seed);
        let mut prepared = grid();
        let originals = prepared.navmesh.polygons.clone();
        for polygon in &mut prepared.navmesh.polygons {
            polygon.detail_vertices.clone_from(&rng.pick(&originals).unwrap().detail_vertices);
        }
        count_paths(&Map::new(prepared).unwrap(), &mut rng);
    }
}

#[test]
fn a_map_whose_points_are_moved_is_refused_or_safe_to_query() {
    let mut found = 0;
    for seed in 0..3000 {
        let mut rng = Rng::new(seed);
        let mut prepared = grid();
        let chance = rng.between(0.0, 0.2);
        let reach_m = *rng.pick(&[1e-6, 0.5, 2.0, 300.0]).unwrap();
        let NavmeshData { vertices, polygons, .. } = &mut prepared.navmesh;
        let details = polygons.iter_mut().flat_map(|polygon| &mut polygon.detail_vertices);
        for point in vertices.iter_mut().chain(details).chain(&mut prepared.collision.vertices) {
            if rng.chance(chance) {
                point[rng.below(3) as usize] += rng.between(-reach_m, reach_m);
            }
        }
        if let Ok(map) = Map::new(prepared) {
            found += count_paths(&map, &mut rng);
        }
    }
    assert!(found > 10_000, "{found}");
}

#[test]
fn a_map_whose_bytes_are_damaged_is_refused_or_safe_to_query() {
    let valid = grid().encode();
    let mut found = 0;
    for seed in 0..5000 {
        let mut rng = Rng::new(seed);
        let mut bytes = valid.clone();
        for _ in 0..=rng.below(3) {
            bytes[rng.below(valid.len() as u32) as usize] = rng.below(256) as u8;
        }
        if let Ok(map) = PreparedMap::decode(&bytes).and_then(Map::new) {
            found += count_paths(&map, &mut rng);
        }
    }
    assert!(found > 10_000, "{found}");
}
