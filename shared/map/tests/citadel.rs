//! Tests that the citadel is fair to both teams, and keeps its players in.
#![cfg(test)]

use std::sync::Arc;

use glam::{IVec3, Vec3, vec3};
use sortie_map::{Builtin, Map, Moves, PlayerRange, PreparedMap};

const EYE: Vec3 = vec3(0.0, 1.6, 0.0);
/// Markers settle onto the floor, which may move twins apart by this much.
const TWIN_TOLERANCE_M: f32 = 0.01;
const ON_FOOT: Moves = Moves { mantles: false, takes_pads: false };

fn builtin() -> &'static Builtin {
    Builtin::named("citadel").unwrap()
}

fn citadel() -> Arc<Map> {
    builtin().load().unwrap()
}

/// The same place in the other half.
fn twin(place: Vec3) -> Vec3 {
    vec3(-place.x, place.y, -place.z)
}

fn are_twins(first: Vec3, second: Vec3) -> bool {
    twin(first).distance(second) < TWIN_TOLERANCE_M
}

/// The length of a walk that needs no mantle or pad.
fn walk_m(map: &Map, from: Vec3, to: Vec3) -> f32 {
    let mut at = from;
    let mut length_m = 0.0;
    for step in map.navmesh.path_using(ON_FOOT, from, to).unwrap() {
        length_m += at.distance(step.corner()) + step.corner().distance(step.end());
        at = step.end();
    }
    assert!(at.distance(to) < 0.5, "the way from {from} to {to} ends at {at}");
    length_m
}

#[test]
fn a_half_turn_leaves_the_collision_as_it_was() {
    let collision = PreparedMap::decode(builtin().prepared).unwrap().collision;
    let triangles_when = |moved: fn(Vec3) -> Vec3| {
        let in_mm = |index: u32| {
            let corner: IVec3 = (moved(collision.vertices[index as usize]) * 1000.0).round().as_ivec3();
            corner.to_array()
        };
        let mut triangles: Vec<_> = collision.triangles.iter().map(|corners| corners.map(in_mm)).collect();
        for corners in &mut triangles {
            corners.sort_unstable();
        }
        triangles.sort_unstable();
        triangles
    };
    assert!(triangles_when(twin) == triangles_when(|corner| corner));
}

#[test]
fn every_marker_has_its_twin() {
    let markers = &citadel().markers;
    assert_eq!(markers.suits, PlayerRange { min: 8, max: 16 });
    assert!(are_twins(markers.bases[0], markers.bases[1]));
    for spawn in &markers.spawns {
        let other = markers.spawns.iter().find(|other| are_twins(spawn.position, other.position)).unwrap();
        assert!((spawn.yaw.radians() - other.yaw.radians()).cos() < -0.999, "{spawn:?}");
    }
    for &(kind, place) in &markers.pickups {
        assert!(markers.pickups.iter().any(|&other| other.0 == kind && are_twins(place, other.1)), "{place}");
    }
    assert!(!markers.pads.is_empty() && !markers.barrels.is_empty());
    for pad in &markers.pads {
        let other = markers.pads.iter().find(|other| are_twins(pad.position, other.position)).unwrap();
        assert!(are_twins(pad.target, other.target), "{pad:?}");
    }
    for places in [&markers.barrels, &markers.waypoints] {
        for &place in places {
            assert!(places.iter().any(|&other| are_twins(place, other)), "{place}");
        }
    }
}

#[test]
fn each_half_has_a_dozen_spawns_that_see_neither_the_other_halfs_nor_the_middle() {
    let map = citadel();
    let eyes = map.markers.spawns.iter().map(|spawn| spawn.position + EYE);
    let (west, east): (Vec<_>, Vec<_>) = eyes.partition(|eye| eye.x < 0.0);
    assert!(west.len() >= 12);
    let middle = map.markers.waypoints.iter().filter(|place| place.x.abs() < 5.0).map(|&place| place + EYE);
    for other in east.into_iter().chain(middle) {
        for &eye in &west {
            assert!(!map.solid.is_clear(eye, other), "{eye} sees {other}");
        }
    }
}

#[test]
fn the_flags_are_70_to_90_m_apart_on_foot_and_out_of_each_others_sight() {
    let map = citadel();
    let [sun, moon] = map.markers.bases;
    let [there_m, back_m] = [walk_m(&map, sun, moon), walk_m(&map, moon, sun)];
    assert!((70.0..90.0).contains(&there_m) && (there_m - back_m).abs() < 1.0, "{there_m} m, {back_m} m");
    assert!(!map.solid.is_clear(sun + EYE, moon + EYE));
}

#[test]
fn a_low_a_middle_and_a_high_route_join_the_flags_a_storey_apart_and_none_is_twice_as_long_as_another() {
    let map = citadel();
    let [sun, moon] = map.markers.bases;
    // Each route comes to the middle of the map by one of these waypoints, and leaves by its twin.
    let entries = [vec3(-3.0, 0.0, 20.5), vec3(-4.0, 4.0, 0.0), vec3(0.0, 9.0, -19.0)];
    let routes_m = entries.map(|entry| {
        assert!(map.markers.waypoints.iter().any(|place| place.distance(entry) < 0.1), "{entry}");
        for step in map.navmesh.path_using(ON_FOOT, entry, twin(entry)).unwrap() {
            assert!((step.end().y - entry.y).abs() < 0.5, "the way from {entry} goes by {}", step.end());
        }
        walk_m(&map, sun, entry) + walk_m(&map, entry, twin(entry)) + walk_m(&map, twin(entry), moon)
    });
    let [low_m, middle_m, high_m] = routes_m;
    assert!([low_m, high_m].iter().all(|it| (middle_m..2.0 * middle_m).contains(it)), "{routes_m:?}");
}

#[test]
fn every_waypoint_and_pickup_can_be_reached_and_left_with_no_mantle_or_pad() {
    let map = citadel();
    let pickups = map.markers.pickups.iter().map(|&(_, place)| place);
    let base = map.markers.bases[0];
    for place in pickups.chain(map.markers.waypoints.iter().copied()) {
        assert!(walk_m(&map, base, place) < 150.0 && walk_m(&map, place, base) < 150.0, "{place}");
    }
}

#[test]
fn a_wall_surrounds_the_floor_to_30_m_above_it() {
    let map = citadel();
    for &place in &map.markers.waypoints {
        for height_m in (1..=30).map(|metres| metres as f32) {
            for degrees in (0..360).step_by(10).map(|degrees| degrees as f32) {
                let way = Vec3::X.rotate_y(degrees.to_radians());
                let from = place + Vec3::Y * height_m;
                assert!(map.solid.ray(from, way, 120.0).is_some(), "{from} is open toward {way}");
            }
        }
    }
}
