//! Tests of the built-in maps, whose prepared data is committed.

use glam::Vec3;
use sortie_core::Rng;
use sortie_map::{Builtin, Navmesh, PreparedMap, Walker};
use sortie_map_import::prepare;

use crate::level::marker_positions;

/// The committed data is baked on this platform. Recast gives slightly different cells where the compiler
/// fuses multiply and add, as on ARM.
const IS_REFERENCE_PLATFORM: bool =
    cfg!(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"));
/// How far two platforms' bakes may disagree about a place.
const TOLERANCE_M: f32 = 0.4;

/// Whether two bakes have the same collision, and markers and navmeshes in the same places.
fn are_equivalent(first: &PreparedMap, second: &PreparedMap) -> bool {
    let is_near = |a: Vec3, b: Vec3| a.distance(b) < TOLERANCE_M;
    let covers = |map: &PreparedMap, other: &PreparedMap| {
        let navmesh = Navmesh::new(&map.navmesh).unwrap();
        let other = Navmesh::new(&other.navmesh).unwrap();
        other
            .centres()
            .iter()
            .all(|&centre| navmesh.nearest(centre).is_some_and(|point| is_near(point, centre)))
    };
    let [first_markers, second_markers] = [first, second].map(|map| marker_positions(&map.markers));
    first.collision == second.collision
        && first_markers.len() == second_markers.len()
        && first_markers.into_iter().zip(second_markers).all(|(a, b)| is_near(a, b))
        && covers(first, second)
        && covers(second, first)
}

#[test]
fn the_prepared_data_is_up_to_date_with_its_model() {
    for builtin in Builtin::all() {
        let (fresh, report) = prepare(builtin.glb()).unwrap();
        assert_eq!(report.warnings, [""; 0]);
        let advice = format!("{}.prepared is out of date; run `make assets` on x86-64 Linux", builtin.name);
        let committed = PreparedMap::decode(builtin.prepared).expect(&advice);
        assert!(are_equivalent(&fresh, &committed), "{advice}");
        assert!(!IS_REFERENCE_PLATFORM || fresh.encode() == builtin.prepared, "{advice}");
    }
}

/// Rounding puts some points of a shared edge just outside their polygon.
#[test]
fn a_path_ends_at_any_point_on_the_edge_of_a_polygon() {
    for builtin in Builtin::all() {
        let map = builtin.load().unwrap();
        let mut rng = Rng::new(1);
        for corners in map.navmesh.polygons() {
            for edge in corners.windows(2) {
                let start = *rng.pick(map.navmesh.centres()).unwrap();
                for share in [0.0, rng.between(0.0, 1.0)] {
                    let goal = map.navmesh.nearest(edge[0].lerp(edge[1], share)).unwrap();
                    let end =
                        map.navmesh.path(start, goal).and_then(|mut path| path.pop()).map(|step| step.end());
                    assert!(
                        end.is_some_and(|end| end.distance(goal) < 0.3),
                        "{}: {end:?} for {goal}",
                        builtin.name
                    );
                }
            }
        }
    }
}

#[test]
fn the_nearest_point_of_the_navmesh_is_never_farther_than_where_a_step_began() {
    for builtin in Builtin::all() {
        let map = builtin.load().unwrap();
        let mut rng = Rng::new(1);
        for &corner in map.navmesh.polygons().iter().flatten().cycle().take(20_000) {
            let from = map.navmesh.nearest(corner).unwrap();
            let step = Vec3::new(rng.between(-0.1, 0.1), 0.0, rng.between(-0.1, 0.1));
            let push = (map.navmesh.nearest(from + step).unwrap() - from - step).with_y(0.0);
            assert!(push.length() < step.length() + 0.005, "{}: {from} + {step}", builtin.name);
        }
    }
}

#[test]
fn every_marker_of_a_builtin_map_stands_on_the_floor_and_can_be_reached() {
    for builtin in Builtin::all() {
        let map = builtin.load().unwrap();
        let markers = &map.markers;
        for place in marker_positions(markers) {
            let floor = Walker::floor(&map.solid, place);
            assert!(floor.is_some_and(|y| (y - place.y).abs() < 0.02), "{}: {place}", builtin.name);
            let path = map.navmesh.path(markers.spawns[0].position, place).unwrap();
            assert!(path.last().unwrap().end().distance(place) < 0.4, "{}: {place}", builtin.name);
        }
    }
}
