//! Fuzzes the prepared data of a downloaded map, and the queries that a client then makes of it.

use glam::{Quat, Vec3};
use sortie_core::TICK_S;
use sortie_map::{Crossing, Map, PreparedMap, Walker};
use sortie_map_import::Blockout;

/// How many places are queried. This bounds the work in one input, so that a timeout is the product's doing.
const MAX_PLACES: usize = 8;

pub(super) fn run(bytes: &[u8]) {
    let Ok(prepared) = PreparedMap::decode(bytes) else { return };
    assert!(bytes.starts_with(&prepared.encode()), "two encodings decode to the same map");
    if let Ok(map) = Map::new(prepared) {
        run_queries(&map);
    }
}

/// Makes the queries of a client's predictor, camera and autopilot, between places on the map.
pub(super) fn run_queries(map: &Map) {
    for &link in map.navmesh.links().iter().take(MAX_PLACES) {
        assert!(link.steer(&Crossing::new(link).body, false).velocity.is_finite(), "{link:?}");
    }
    let outline_corners = map.navmesh.polygons().iter().map(|corners| corners[0]);
    let centres = map.navmesh.centres().iter().copied();
    let goals = outline_corners.take(MAX_PLACES).chain(centres.take(MAX_PLACES));
    let mut start = map.markers.spawns[0].position;
    for goal in goals.chain([map.markers.waypoints[0], map.markers.pickups[0].1]) {
        let path = map.navmesh.path(start, goal).unwrap_or_default();
        assert!(path.iter().all(|step| step.end().is_finite()), "{path:?}");
        assert!(map.solid.sweep_ball(start, goal, 0.2).is_finite());
        map.solid.is_clear(start, goal);
        map.solid.touches_box(goal, Quat::IDENTITY, Vec3::ONE);
        let mut body =
            Walker { feet: start, velocity: (goal - start).clamp_length_max(20.0), grounded: true };
        body.advance(&map.solid, TICK_S);
        assert!(body.feet.is_finite(), "{body:?}");
        start = goal;
    }
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let pillar = Blockout::floor(8.0).block([-0.5, 0.0, -0.5], [0.5, 3.0, 0.5]);
    let ramp = Blockout::floor(8.0).ramp([0.0, 0.0, -4.0], [4.0, 1.0, 4.0]);
    [pillar, ramp].map(|blockout| blockout.prepare().expect("the seed is a map").encode()).into()
}
