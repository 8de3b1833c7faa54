//! Finds awkward places on a map, for tests of the camera and of fallen bodies.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use sortie_core::{Rng, TICK_S};
use sortie_map::{Map, PathStep, Walker};

/// Runs from a random place that is reached on foot, in a random direction, and returns where the feet are after a while.
/// That is usually against a wall or in a corner, and sometimes on a ramp or a flight of steps.
pub(super) fn bump_into_something(map: &Map, rng: &mut Rng) -> Vec3 {
    loop {
        let start = *rng.pick(map.navmesh.centres()).unwrap();
        let path = map.navmesh.path(map.markers.spawns[0].position, start).unwrap();
        if path.iter().any(|step| matches!(step, PathStep::Cross(_))) {
            continue;
        }
        let run = Quat::from_rotation_y(rng.between(-PI, PI)) * Vec3::X * 5.0;
        let Some(floor) = Walker::floor(&map.solid, start) else { continue };
        let mut walker = Walker { feet: start.with_y(floor), velocity: run, grounded: true };
        for _ in 0..rng.below(180) {
            walker.velocity = run;
            walker.advance(&map.solid, TICK_S);
            if !walker.grounded {
                break;
            }
        }
        if walker.grounded {
            return walker.feet;
        }
    }
}
