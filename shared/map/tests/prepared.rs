//! Tests of prepared data from a hostile server. It must be refused, or else be safe to query.
#![cfg(test)]

use glam::Vec3;
use sortie_core::{Angle, Rng, TICK_S};
use sortie_map::{
    CollisionMesh, Limit, Link, LinkKind, Map, MapError, Markers, NavmeshData, Portal, PreparedMap, Spawn,
    Supply, Walker,
};

const SIDE: u32 = 4;
const SQUARE_M: f32 = 2.0;
const SIDE_M: f32 = SIDE as f32 * SQUARE_M;

/// A floor of 4 by 4 squares, each of which is one polygon of the navmesh, with a link from corner to corner.
fn grid() -> PreparedMap {
    let mut navmesh = NavmeshData::default();
    let mut triangles = Vec::new();
    let mut centres = Vec::new();
    for index in 0..SIDE * SIDE {
        let [x, z] = [index / SIDE, index % SIDE];
        let corner = |(x, z): (u32, u32)| Vec3::new(x as f32, 0.0, z as f32) * SQUARE_M;
        let [a, b, c, d] = [(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)].map(corner);
        triangles.extend([[a, b, c], [a, c, d]]);
        centres.push(a.midpoint(c));
        navmesh.polygons.push(vec![a, b, c, d]);
        navmesh
            .portals
            .extend((x + 1 < SIDE).then_some(Portal { polygons: [index, index + SIDE], ends: [d, c] }));
        navmesh
            .portals
            .extend((z + 1 < SIDE).then_some(Portal { polygons: [index, index + 1], ends: [c, b] }));
    }
    let [from, to] = [centres[0], centres[15]];
    navmesh.links.push(Link {
        polygons: [0, 15],
        from,
        to,
        kind: LinkKind::Jump { run_up_m: 0.5 },
        is_one_way: false,
    });
    let markers = Markers {
        spawns: vec![Spawn { position: centres[0], yaw: Angle(0) }],
        waypoints: vec![centres[5]],
        pickups: vec![(Supply::Ammo, centres[15])],
        ..Markers::default()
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
            assert!(path.iter().all(|step| step.end().is_finite()), "{path:?}");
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
    assert_eq!(PreparedMap::decode(&[&[1], &bytes[1..]].concat()), Err(MapError::NotPrepared));
    let endless_list = [&bytes[..4], &u64::MAX.to_le_bytes(), &bytes[12..]].concat();
    assert!(PreparedMap::decode(&endless_list).is_err());
}

#[test]
fn each_broken_rule_is_named() {
    type Edit = fn(&mut PreparedMap);
    let cases: [(Edit, &str); 20] = [
        (|map| map.collision.triangles.clear(), "nothing collides"),
        (|map| map.collision.triangles[0][0] = 25, "a collision triangle has an index out of range"),
        (|map| map.collision.vertices[0].y = f32::NAN, "holds NaN"),
        (|map| map.collision.vertices[0].y = 500.0, "measures 500 m"),
        (|map| map.collision.triangles = vec![[0; 3]; 500_001], Limit::COLLIDING_TRIANGLES.unit),
        (
            |map| map.collision.triangles = map.collision.triangles.repeat(600),
            "512 layers of collision, at x = 3, z = 3",
        ),
        (|map| map.markers.spawns.clear(), "lacks spawns"),
        (|map| map.markers.waypoints = vec![Vec3::ZERO; 20_001], Limit::MARKERS.unit),
        (|map| map.markers.pickups[0].1.x = f32::NAN, "a marker is out of range"),
        (|map| map.navmesh = NavmeshData::default(), "too few or too many corners"),
        (|map| map.navmesh.polygons[0].resize(257, Vec3::ZERO), "too few or too many corners"),
        (|map| map.navmesh.polygons[0].truncate(2), "too few or too many corners"),
        (|map| map.navmesh.polygons[0][0].x = f32::INFINITY, "a point of the navmesh is out of range"),
        (|map| map.navmesh.portals[0].ends[1].y = f32::NAN, "a point of the navmesh is out of range"),
        (|map| map.navmesh.links[0].to.z = 1e9, "a point of the navmesh is out of range"),
        (|map| map.navmesh.portals[0].polygons[1] = 16, "an index out of range"),
        (|map| map.navmesh.links[0].polygons[0] = 16, "an index out of range"),
        (|map| map.navmesh.links[0].kind = LinkKind::Jump { run_up_m: f32::NAN }, "run-up is not finite"),
        (|map| map.navmesh.polygons.resize(400_001, Vec::new()), Limit::NAVMESH_POLYGONS.unit),
        (|map| map.navmesh.polygons[0].resize(5_000_000, Vec3::ZERO), Limit::NAVMESH_POINTS.unit),
    ];
    for (edit, words) in cases {
        let mut prepared = grid();
        edit(&mut prepared);
        let message = Map::new(prepared).err().expect(words).to_string();
        assert!(message.contains(words), "{message:?} lacks {words:?}");
    }
}

#[test]
fn a_search_ends_whatever_the_portals_join() {
    for seed in 0..200 {
        let mut rng = Rng::new(seed);
        let mut prepared = grid();
        for portal in &mut prepared.navmesh.portals {
            portal.polygons[rng.below(2) as usize] = rng.below(SIDE * SIDE);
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
        let NavmeshData { polygons, portals, .. } = &mut prepared.navmesh;
        let portal_ends = portals.iter_mut().flat_map(|portal| &mut portal.ends);
        for point in polygons.iter_mut().flatten().chain(portal_ends).chain(&mut prepared.collision.vertices)
        {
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
