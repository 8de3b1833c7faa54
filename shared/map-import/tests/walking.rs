//! How a body follows ground and walls.
#![cfg(test)]

use glam::Vec3;
use sortie_core::TICK_S;
use sortie_map::{Map, Walker};
use sortie_map_import::Blockout;

/// Every state of a body that sets out from `start` and holds `run` for `ticks`.
fn run(map: &Map, start: Vec3, run: Vec3, ticks: usize) -> Vec<Walker> {
    let mut body = Walker { feet: start, velocity: Vec3::ZERO, grounded: false };
    let step = |_| {
        let fall = if body.grounded { 0.0 } else { body.velocity.y - 18.0 * TICK_S };
        body.velocity = run.with_y(fall);
        body.advance(&map.solid, TICK_S);
        body
    };
    (0..ticks).map(step).collect()
}

fn slope(degrees: f32) -> Map {
    let top = 3.0 * degrees.to_radians().tan();
    Blockout::floor(20.0)
        .ramp([1.0, 0.0, -5.0], [4.0, top, 5.0])
        .block([4.0, 0.0, -5.0], [9.0, top, 5.0])
        .build()
        .unwrap()
}

#[test]
fn feet_stay_on_every_walkable_ramp_at_full_speed_both_ways() {
    for degrees in [5.0_f32, 20.0, 35.0, 44.0, 45.0] {
        let map = slope(degrees);
        let up = run(&map, Vec3::ZERO, Vec3::X * 5.0, 72);
        let down = run(&map, up[71].feet, Vec3::X * -5.0, 72);
        assert!((up[71].feet.x - 6.0).abs() < 0.01 && down[71].feet.length() < 0.01, "{degrees}°");
        for body in up.iter().chain(&down) {
            let surface = (body.feet.x - 1.0).clamp(0.0, 3.0) * degrees.to_radians().tan();
            assert!(body.grounded && (body.feet.y - surface).abs() < 0.002, "{degrees}°: {body:?}");
        }
    }
}

#[test]
fn a_run_off_the_side_of_a_ramp_never_stalls_on_its_edge() {
    for degrees in [20.0_f32, 35.0, 45.0] {
        let map = slope(degrees);
        let start = Vec3::new(2.5, 1.5 * degrees.to_radians().tan(), 4.8);
        for heading in (15..=165).step_by(5) {
            let (sin, cos) = (heading as f32).to_radians().sin_cos();
            let end = run(&map, start, Vec3::new(cos, 0.0, sin) * 5.0, 40)[39].feet;
            assert!((end - start).with_y(0.0).length() > 3.2, "{degrees}°, heading {heading}°: {end}");
        }
    }
}

#[test]
fn a_steeper_slope_cannot_be_climbed_and_sheds_whoever_lands_on_it() {
    for degrees in [47.0, 60.0, 80.0] {
        let map = slope(degrees);
        assert!(
            run(&map, Vec3::ZERO, Vec3::X * 5.0, 120).iter().all(|body| body.feet.y < 0.01),
            "{degrees}°"
        );
        let landed = run(&map, Vec3::new(2.0, 9.0, 0.0), Vec3::ZERO, 240)[239];
        assert!(landed.grounded && landed.feet.y.abs() < 0.01, "{degrees}°: {landed:?}");
    }
}

#[test]
fn steps_up_to_the_limit_are_climbed_from_any_angle_and_taller_ones_are_walls() {
    for (height, climbed) in [(0.1, true), (0.3, true), (0.4, true), (0.42, false), (0.6, false)] {
        let map = Blockout::floor(30.0).block([1.0, 0.0, -14.0], [14.0, height, 14.0]).build().unwrap();
        for degrees in [0.0_f32, 30.0, 60.0, 75.0] {
            let (sin, cos) = degrees.to_radians().sin_cos();
            let end = run(&map, Vec3::ZERO, Vec3::new(cos, 0.0, sin) * 5.0, 120)[119];
            assert!(
                (end.feet.y - if climbed { height } else { 0.0 }).abs() < 0.001,
                "{height} m, {degrees}°"
            );
        }
    }
}

#[test]
fn a_wall_made_of_many_pieces_takes_nothing_from_the_speed_along_it() {
    let pieces = (-9..9).map(|z| z as f32);
    let wall = pieces.fold(Blockout::floor(20.0), |map, z| map.block([1.0, 0.0, z], [1.05, 3.0, z + 1.0]));
    let path = run(&wall.build().unwrap(), Vec3::new(0.0, 0.0, -8.0), Vec3::new(4.0, 0.0, 3.0), 240);
    assert!(path[239].feet.abs_diff_eq(Vec3::new(0.6, 0.0, 4.0), 0.01), "{:?}", path[239]);
}

#[test]
fn no_speed_crosses_a_thin_wall() {
    let map = Blockout::floor(20.0).block([1.0, 0.0, -9.0], [1.05, 3.0, 9.0]).build().unwrap();
    for speed in [1.0, 5.0, 20.0, 60.0] {
        assert!(run(&map, Vec3::ZERO, Vec3::X * speed, 60).iter().all(|body| body.feet.x <= 0.6));
    }
}

#[test]
fn a_jump_stops_at_a_ceiling() {
    let map = Blockout::floor(20.0).block([-5.0, 2.2, -4.0], [6.0, 2.3, 5.0]).build().unwrap();
    let mut body = Walker { feet: Vec3::ZERO, velocity: Vec3::Y * 6.0, grounded: true };
    for _ in 0..20 {
        body.advance(&map.solid, TICK_S);
    }
    assert!(body.velocity.y == 0.0 && (0.29..=0.4).contains(&body.feet.y), "{body:?}");
}
