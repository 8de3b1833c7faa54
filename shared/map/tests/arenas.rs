//! Tests that the yard, the foundry and the harbour are fair to both teams, and keep their players in.
#![cfg(test)]

use std::sync::Arc;

use glam::{Vec3, vec3};
use sortie_map::{Builtin, LinkKind, Map, Moves, Supply, Walker};

const NAMES: [&str; 3] = ["yard", "foundry", "harbour"];
const ON_FOOT: Moves = Moves { mantles: false, takes_pads: false };

fn load(name: &str) -> Arc<Map> {
    Builtin::named(name).unwrap().load().unwrap()
}

fn path_m(map: &Map, moves: Moves, from: Vec3, to: Vec3) -> f32 {
    let mut at = from;
    let mut length_m = 0.0;
    for step in map.navmesh.path_using(moves, from, to).unwrap() {
        length_m += at.distance(step.corner()) + step.corner().distance(step.end());
        at = step.end();
    }
    assert!(at.distance(to) < 0.5, "the way from {from} to {to} ends at {at}");
    length_m
}

#[test]
fn both_bases_are_as_far_from_the_overdrive_and_from_each_other_to_within_a_twentieth() {
    for name in NAMES {
        let map = load(name);
        let [sun, moon] = map.markers.bases;
        let &(_, overdrive) = map.markers.pickups.iter().find(|it| it.0 == Supply::Overdrive).unwrap();
        for trips in [[(sun, overdrive), (moon, overdrive)], [(sun, moon), (moon, sun)]] {
            let [sun_m, moon_m] = trips.map(|(from, to)| path_m(&map, ON_FOOT, from, to));
            println!("{name}: {sun_m:.1} m for Sun, and {moon_m:.1} m for Moon");
            assert!((sun_m / moon_m - 1.0).abs() < 0.05, "{name}");
        }
    }
}

#[test]
fn every_marker_can_be_reached_and_left_with_no_mantle_or_pad() {
    for name in NAMES {
        let map = load(name);
        let markers = &map.markers;
        let pickups = markers.pickups.iter().map(|&(_, place)| place);
        let spawns = markers.all_spawns().map(|spawn| spawn.position);
        for place in pickups.chain(spawns).chain(markers.waypoints.iter().copied()) {
            for (from, to) in [(markers.bases[0], place), (place, markers.bases[0])] {
                assert!(path_m(&map, ON_FOOT, from, to) < from.distance(to) + 80.0, "{name}: {from} to {to}");
            }
        }
    }
}

#[test]
fn every_pad_lands_on_its_target() {
    for name in NAMES {
        let map = load(name);
        let flights = map.navmesh.links().iter().filter(|link| link.kind == LinkKind::Pad).count();
        assert!(flights > 0 && flights == map.markers.pads.len(), "{name}");
    }
}

#[test]
fn a_body_that_lands_on_either_side_of_a_walls_ridge_slides_off() {
    for (name, inside_m, wall_m) in [("yard", 50.0, 6.0), ("foundry", 24.0, 7.8)] {
        let map = load(name);
        for quarter in 0..4_u8 {
            for across_m in [0.1, 0.45, 0.49, 0.51, 0.55, 0.9] {
                let turn = f32::from(quarter) * std::f32::consts::FRAC_PI_2;
                let feet = vec3(7.0, wall_m + 2.0, inside_m + across_m).rotate_y(turn);
                let mut body = Walker { feet, velocity: Vec3::ZERO, grounded: false };
                for _ in 0..180 {
                    body.velocity.y -= 18.0 / 60.0;
                    body.advance(&map.solid, 1.0 / 60.0);
                }
                assert!(body.feet.y < wall_m - 1.0, "{name}: a body from {feet} rests at {}", body.feet);
            }
        }
    }
}

#[test]
fn the_harbour_is_closed_on_its_landward_sides_to_30_m_up() {
    let map = load("harbour");
    for &place in map.markers.waypoints.iter().filter(|place| place.z > -56.0) {
        for way in [Vec3::X, Vec3::NEG_X, Vec3::Z] {
            for height_m in 1..=30_u8 {
                let from = place.with_y(height_m.into());
                assert!(map.solid.ray(from, way, 210.0).is_some(), "{from} is open toward {way}");
            }
        }
    }
}
