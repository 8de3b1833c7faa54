use std::cell::Cell;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use glam::Quat;

use super::*;

const LOW: Vec3 = Vec3::new(-12.0, -4.0, -12.0);
const HIGH: Vec3 = Vec3::new(12.0, 6.0, 12.0);

fn bake(triangles: &[[Vec3; 3]], toward_sun: Vec3) -> LightGrid {
    bake_with(triangles, toward_sun, async || ())
}

fn bake_with(triangles: &[[Vec3; 3]], toward_sun: Vec3, pause: impl AsyncFn()) -> LightGrid {
    let baking = pin!(LightGrid::bake(triangles, LOW, HIGH, toward_sun, pause));
    let Poll::Ready(grid) = baking.poll(&mut Context::from_waker(Waker::noop())) else {
        panic!("only a pause may wait")
    };
    grid
}

fn quad(centre: Vec3, half_width: Vec3, half_length: Vec3) -> [[Vec3; 3]; 2] {
    let [a, b, c, d] = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        .map(|(across, along)| centre + half_width * across + half_length * along);
    [[a, b, c], [a, c, d]]
}

/// A closed room of 8 by 4 by 8 m, whose walls have no thickness, on open ground.
fn hut(turn: Quat) -> Vec<[Vec3; 3]> {
    let [x, y, z] = [Vec3::X * 4.0, Vec3::Y * 2.0, Vec3::Z * 4.0].map(|axis| turn * axis);
    let ground = quad(Vec3::ZERO, Vec3::X * 12.0, Vec3::Z * 12.0);
    [ground, quad(2.0 * y, x, z), quad(y + x, y, z), quad(y - x, y, z), quad(y + z, x, y), quad(y - z, x, y)]
        .concat()
}

/// The centre and the texel of the cell that holds a point.
fn cell_at(grid: &LightGrid, point: Vec3) -> (Vec3, [u8; 4]) {
    let cell = ((point - grid.origin) / grid.cell_m).as_uvec3();
    let index = cell.x + grid.size.x * (cell.y + grid.size.y * cell.z);
    (grid.origin + (cell.as_vec3() + 0.5) * grid.cell_m, grid.texels[index as usize])
}

#[test]
fn no_light_leaks_into_a_closed_room_at_any_angle() {
    for degrees in [0.0_f32, 17.0, 45.0] {
        let turn = Quat::from_rotation_y(degrees.to_radians());
        let grid = bake(&hut(turn), Vec3::new(1.0, 1.0, 0.3));
        for step in 0..7 * 7 * 4 {
            let inside = UVec3::new(step % 7, step / 49, step / 7 % 7).as_vec3() + Vec3::new(-3.0, 0.5, -3.0);
            let (_, [_, light @ ..]) = cell_at(&grid, turn * (inside * Vec3::new(1.15, 1.0, 1.15)));
            assert_eq!(light, [0; 3], "{inside} at {degrees} degrees");
        }
        assert_eq!(cell_at(&grid, Vec3::new(0.0, 4.6, 0.0)).1[1..3], [255, 255]);
    }
}

#[test]
fn a_wall_shades_the_ground_behind_it_and_hides_part_of_the_sky() {
    let grid = bake(&hut(Quat::IDENTITY), Vec3::new(1.0, 1.0, 0.0));
    let at = |x: f32| cell_at(&grid, Vec3::new(x, 0.5, 0.0)).1;
    // At that height, the shadow of the wall at -4 ends at -7.5.
    assert_eq!([-9.0, -6.5, -5.0, 5.0].map(|x| at(x)[2]), [255, 0, 0, 255]);
    assert!((100..200).contains(&at(4.6)[1]), "{:?}", at(4.6));
    assert!(at(11.0)[1] > 220, "{:?}", at(11.0));
}

#[test]
fn daylight_spills_in_at_an_open_side_and_fades() {
    let mut shed = hut(Quat::IDENTITY);
    shed.truncate(shed.len() - 2);
    let grid = bake(&shed, Vec3::Y);
    let [near, middle, far] = [-3.0, 0.0, 3.0].map(|z| cell_at(&grid, Vec3::new(0.0, 2.0, z)).1[3]);
    assert!(near > 150 && middle < near - 50 && far < middle - 20 && far > 20, "{near}, {middle}, {far}");
}

#[test]
fn the_distance_to_a_slope_is_right_at_any_angle() {
    for degrees in [0.0_f32, 10.0, 30.0, 45.0, 80.0] {
        let turn = Quat::from_rotation_y(0.4) * Quat::from_rotation_x(degrees.to_radians());
        let slope = quad(Vec3::ZERO, turn * Vec3::X * 50.0, turn * Vec3::Z * 50.0);
        let grid = bake(&slope, Vec3::Y);
        for step in 0..100 {
            let place = Vec3::new(0.09, 0.012, 0.037) * (step - 50) as f32 + Vec3::Y * 0.8;
            let (centre, [distance, ..]) = cell_at(&grid, turn * place);
            let found_m = f32::from(distance) / 255.0 * LightGrid::MAX_DISTANCE_CELLS * grid.cell_m;
            let true_m = centre.dot(turn * Vec3::Y).abs();
            assert!((found_m - true_m).abs() < 0.05, "{found_m} for {true_m} at {degrees} degrees");
        }
    }
}

#[test]
fn any_box_is_covered_by_a_grid_that_webgl2_can_hold() {
    for extent in [Vec3::ZERO, Vec3::new(400.0, 0.0, 2.0), Vec3::splat(400.0), Vec3::new(60.0, 30.0, 80.0)] {
        let lattice = Lattice::covering(LOW, LOW + extent);
        assert!(lattice.size.max_element() <= 256 && lattice.cell_count() <= 1_500_000, "{extent}");
        assert!((lattice.origin + lattice.size.as_vec3() * lattice.cell_m).cmpgt(LOW + extent).all());
    }
}

#[test]
fn triangles_with_no_area_or_far_away_cast_no_shade() {
    let far = Vec3::new(-20_000.0, 0.0, 20_000.0);
    let odd = [[Vec3::ZERO; 3], [Vec3::ZERO, Vec3::X, Vec3::X * 2.0], [far, far + Vec3::X, far + Vec3::Z]];
    let grid = bake(&odd, Vec3::ZERO);
    assert!(grid.texels.iter().all(|texel| texel[0] == 255 && texel[1] > 230));
}

#[test]
fn too_much_work_gives_a_grid_with_no_shade() {
    let floors = quad(Vec3::ZERO, Vec3::X * 12.0, Vec3::Z * 12.0).repeat(20_000);
    assert!(bake(&floors, Vec3::Y).texels.iter().all(|&texel| texel == [255; 4]));
}

#[test]
fn a_bake_pauses_before_each_shadow_map_and_more_often_for_more_triangles() {
    let pauses = |count: usize| {
        let pauses = Cell::new(0);
        bake_with(&vec![[Vec3::ZERO; 3]; count], Vec3::Y, async || pauses.set(pauses.get() + 1));
        pauses.get()
    };
    let for_one = pauses(1);
    assert!(for_one > SKY_DIRECTIONS, "{for_one}");
    assert_eq!(pauses(100_001), for_one + 2);
}
