//! Which doors, stairs, ledges and gaps the navmesh leads through.

use glam::{Affine3A, Vec3};
use sortie_core::Rng;
use sortie_map::{Crossing, Link, Map};
use sortie_map_import::Blockout;

use crate::level::links_between;

/// Turns and moves a map at random, and counts the links between two of its points, there and back.
fn links_at_any_angle(map: Blockout, from: [f32; 3], to: [f32; 3], rng: &mut Rng) -> [Option<usize>; 2] {
    let shift = Vec3::new(rng.between(-9.0, 9.0), rng.between(-9.0, 9.0), rng.between(-9.0, 9.0));
    let degrees = if rng.chance(0.3) { 45.0 * rng.below(8) as f32 } else { rng.between(0.0, 360.0) };
    let placement = Affine3A::from_translation(shift) * Affine3A::from_rotation_y(degrees.to_radians());
    let map = map.transformed(placement).build().unwrap();
    let [from, to] = [from, to].map(|point| placement.transform_point3(point.into()));
    [links_between(&map, from, to), links_between(&map, to, from)]
}

/// A floor of 12 m square, cut across by a wall that has one opening.
fn wall(thickness_m: f32, width_m: f32, height_m: f32) -> Blockout {
    Blockout::floor(12.0)
        .block([0.0, 0.0, -8.0], [thickness_m, 4.0, 0.0])
        .block([0.0, 0.0, width_m], [thickness_m, 4.0, 8.0])
        .block([0.0, height_m, 0.0], [thickness_m, 4.0, width_m])
}

#[test]
fn a_door_of_one_metre_is_passed_at_any_angle_and_one_too_small_for_a_body_is_not() {
    let mut rng = Rng::new(1);
    for (width_m, height_m, expected) in [(1.0, 1.82, Some(0)), (0.79, 2.2, None), (1.5, 1.78, None)] {
        for _ in 0..40 {
            let thickness_m = *rng.pick(&[0.001, 0.2, 3.0]).unwrap();
            let door = wall(thickness_m, width_m, height_m);
            let links = links_at_any_angle(door, [-3.0, 0.0, -3.0], [4.5, 0.0, -3.0], &mut rng);
            assert_eq!(links, [expected; 2], "{width_m} by {height_m} m, {thickness_m} m deep");
        }
    }
}

/// Stairs 1 m wide between two walls, which lead from x = −3 to a deck that ends at x = 9.
fn stairs(rise_m: f32, run_m: f32, steps: u8) -> Blockout {
    let top_y = rise_m * f32::from(steps);
    let walls = Blockout::floor(20.0)
        .block([-3.0, 0.0, -0.2], [6.0, 9.0, 0.0])
        .block([-3.0, 0.0, 1.0], [6.0, 9.0, 1.2]);
    let step = |map: Blockout, index: u8| {
        map.block([-3.0 + run_m * f32::from(index), 0.0, 0.0], [6.0, rise_m * f32::from(index + 1), 1.0])
    };
    (0..steps).fold(walls, step).block([6.0, 0.0, -2.0], [9.0, top_y, 3.0])
}

#[test]
fn stairs_within_the_step_and_the_slope_are_climbed_on_foot_at_any_angle() {
    let mut rng = Rng::new(1);
    for (rise_m, run_m, steps) in
        [(0.4, 0.4, 8), (0.25, 0.3, 12), (0.17, 0.28, 18), (0.1, 0.1, 32), (0.4, 1.0, 8)]
    {
        for _ in 0..8 {
            let top = [7.5, rise_m * f32::from(steps), 0.5];
            let [up, _] = links_at_any_angle(stairs(rise_m, run_m, steps), [-6.0, 0.0, 0.5], top, &mut rng);
            assert_eq!(up, Some(0), "{rise_m} by {run_m} m");
        }
    }
}

#[test]
fn stairs_that_are_too_steep_for_a_body_lead_nowhere() {
    let mut rng = Rng::new(1);
    for _ in 0..8 {
        let [up, _] = links_at_any_angle(stairs(0.35, 0.15, 12), [-6.0, 0.0, 0.5], [7.5, 4.2, 0.5], &mut rng);
        assert_eq!(up, None);
    }
}

#[test]
fn ledges_gaps_and_fences_are_crossed_just_where_a_jump_gets_over() {
    let beyond =
        |gap_m: f32, top_y: f32| Blockout::floor(12.0).block([6.0 + gap_m, -9.0, -3.0], [14.0, top_y, 3.0]);
    let mut rng = Rng::new(1);
    for _ in 0..5 {
        for (gap_m, top_y, expected) in [
            (0.0, 0.6, [Some(1), Some(1)]),
            (0.0, 1.3, [Some(1), Some(1)]),
            (0.0, 1.7, [None, None]),
            (0.0, -6.0, [Some(1), None]),
            (2.8, 0.0, [Some(1), Some(1)]),
            (1.5, 0.8, [Some(1), Some(1)]),
            (5.0, 0.0, [None, None]),
        ] {
            let links = links_at_any_angle(beyond(gap_m, top_y), [0.0; 3], [12.5, top_y, 0.0], &mut rng);
            assert_eq!(links, expected, "a gap of {gap_m} m to y = {top_y}");
        }
        let fence = Blockout::floor(12.0).block([0.0, 0.0, -9.0], [0.05, 1.0, 9.0]);
        assert_eq!(links_at_any_angle(fence, [-3.0, 0.0, 0.0], [3.0, 0.0, 0.0], &mut rng), [Some(1); 2]);
    }
}

#[test]
fn a_hatch_is_dropped_through_and_stepping_stones_are_crossed_whatever_their_spacing() {
    let mut rng = Rng::new(1);
    for tenths in 0..6_u8 {
        let side_m = 1.0 + 0.1 * f32::from(tenths);
        let mut shift =
            |map: Blockout| map.transformed(Affine3A::from_translation(Vec3::X * rng.between(0.0, 0.1)));
        // A long ramp leads up, so that the upper storey is in play.
        let storey = Blockout::floor(12.0)
            .block([-6.0, 3.0, -6.0], [6.0, 3.2, 0.0])
            .block([-6.0, 3.0, side_m], [6.0, 3.2, 6.0])
            .block([-6.0, 3.0, 0.0], [0.0, 3.2, side_m])
            .block([side_m, 3.0, 0.0], [6.0, 3.2, side_m])
            .block([-30.0, -1.0, -1.0], [-6.0, 0.0, 1.0])
            .ramp([-26.0, 0.0, -1.0], [-6.0, 3.2, 1.0])
            .block([-30.0, -1.0, 1.0], [-6.0, 0.0, 3.0]);
        let map = shift(storey).build().unwrap();
        let is_through_hatch = |link: &Link| link.from.y > 3.0 && link.to.y < 1.0 && link.to.length() < 2.5;
        assert!(map.navmesh.links().iter().any(is_through_hatch), "a hatch of {side_m} m");

        let pitch_m = 0.8 + 1.3 + 0.25 * f32::from(tenths);
        let stone = |map: Blockout, index: u8| {
            let x = 5.2 + pitch_m * f32::from(index);
            map.block([x, -1.0, -0.4], [x + if index < 3 { 0.8 } else { 4.0 }, 0.0, 0.4])
        };
        let map = shift((1..=3).fold(Blockout::floor(12.0), stone)).build().unwrap();
        let far_end = Vec3::X * (8.0 + 3.0 * pitch_m);
        assert_eq!(links_between(&map, Vec3::ZERO, far_end), Some(3), "stones {pitch_m} m apart");
    }
}

#[test]
fn every_storey_of_a_tall_tower_is_in_play() {
    const STOREYS: u8 = 24;
    let mut tower = Blockout::default();
    for storey in 0..STOREYS {
        let y = 3.0 * f32::from(storey);
        let half_turn = Affine3A::from_rotation_y(std::f32::consts::PI);
        tower = tower.transformed(half_turn).block([-4.0, y - 0.2, -3.0], [-2.0, y, 3.0]);
        for step in 0..10_u8 {
            let [x, y] = [-2.0 + 0.4 * f32::from(step), y + 0.3 * f32::from(step + 1)];
            tower = tower.block([x, y - 0.3, 1.0], [x + 0.4, y, 3.0]);
        }
    }
    let map = tower.build().unwrap();
    let top = Vec3::new(-3.0, 3.0 * f32::from(STOREYS - 1), 0.0);
    assert!(links_between(&map, Vec3::X * 3.0, top).is_some());
}

fn strewn_with_blocks(seed: u64) -> Map {
    let mut rng = Rng::new(seed);
    let add_block = |map: Blockout, _| {
        let [x, z] = [(); 2].map(|()| rng.between(-13.0, 10.0));
        let far = [x + rng.between(0.05, 3.0), rng.between(0.1, 2.5), z + rng.between(0.05, 3.0)];
        map.block([x, 0.0, z], far).transformed(Affine3A::from_rotation_y(rng.between(0.0, 1.0)))
    };
    (0..60).fold(Blockout::floor(40.0), add_block).build().unwrap()
}

#[test]
fn any_heap_of_blocks_bakes_into_links_that_can_be_crossed_and_paths_clear_of_walls() {
    for seed in 0..8 {
        let map = strewn_with_blocks(seed);
        assert!(map.navmesh.links().len() > 20);
        for &link in map.navmesh.links() {
            let mut crossing = Crossing::new(link);
            while !crossing.is_over() {
                crossing.step(&map.solid);
            }
            assert!(link.is_crossed_by(&crossing.body), "seed {seed}: {link:?}");
        }
        for pair in map.markers.waypoints.windows(2) {
            let mut from = pair[0];
            for step in map.navmesh.path(from, pair[1]).unwrap() {
                let chest = Vec3::Y * 1.5;
                assert!(
                    map.solid.is_clear(from + chest, step.corner() + chest),
                    "seed {seed}: {from} to {step:?}"
                );
                from = step.end();
            }
            assert!(from.distance(pair[1]) < 0.4, "seed {seed}: {pair:?}");
        }
    }
}
