//! Houses of random rooms, doors and stairs at random angles, and where a player's body can walk in them.

use std::collections::BTreeSet;
use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use sortie_core::{Rng, TICK_S};
use sortie_map::{Map, Solid, Walker};
use sortie_map_import::Blockout;

const ROOMS_LONG: usize = 3;
const ROOMS_DEEP: usize = 2;
const SLAB_M: f32 = 0.2;
/// The stair hall has this much floor before the first step.
const LANDING_M: f32 = 1.5;

/// A closed house of two storeys, each of three rooms by two, with a stair hall along one side.
pub(crate) fn random_house(seed: u64) -> Arc<Map> {
    let mut rng = Rng::new(seed);
    let mut lines = |count: usize| -> Vec<f32> {
        let next = |line: &f32| Some(line + rng.between(4.0, 7.0));
        std::iter::successors(Some(0.0), next).take(count + 1).collect()
    };
    let xs = lines(ROOMS_LONG);
    let zs = lines(ROOMS_DEEP);
    let mut builder = Builder {
        blocks: Vec::new(),
        wall_m: rng.between(0.02, 0.4),
        storey_m: rng.between(2.6, 3.4),
        rng: Rng::new(rng.seed()),
    };
    let hall_z = -builder.wall_m - builder.gap_m();
    let length_m = xs[ROOMS_LONG];
    let far = Vec3::new(length_m, 2.0 * builder.storey_m, zs[ROOMS_DEEP]);
    builder.shell(Vec3::new(0.0, 0.0, hall_z), far);
    builder.blocks.push([Vec3::Y * (builder.storey_m - SLAB_M), far.with_y(builder.storey_m)]);
    for (floor_y, hall_door_x) in [(0.0, 0.25), (builder.storey_m, length_m - LANDING_M)] {
        builder.wall(Vec3::Y * floor_y, Vec3::X * length_m, Some((hall_door_x, 1.0)));
        builder.rooms(&xs, &zs, floor_y);
    }
    let ramp = builder.stairs(hall_z, length_m);

    let blocks = builder.blocks.into_iter();
    let mut house =
        blocks.fold(Blockout::default(), |house, [low, high]| house.block(low.into(), high.into()));
    if let Some([low, high]) = ramp {
        house = house.ramp(low.into(), high.into());
    }
    let angle = if rng.chance(0.3) { rng.below(8) as f32 * TAU / 8.0 } else { rng.between(0.0, TAU) };
    let offset = Vec3::new(rng.between(-50.0, 50.0), rng.between(-5.0, 5.0), rng.between(-50.0, 50.0));
    let placed = house.transformed(Affine3A::from_rotation_translation(Quat::from_rotation_y(angle), offset));
    Arc::new(placed.build().unwrap())
}

struct Builder {
    /// The lowest and the highest corner of each block.
    blocks: Vec<[Vec3; 2]>,
    wall_m: f32,
    storey_m: f32,
    rng: Rng,
}

impl Builder {
    /// The width of a door or of the stairs. Half are as narrow as the manual allows.
    fn gap_m(&mut self) -> f32 {
        if self.rng.chance(0.5) { 1.0 } else { self.rng.between(1.0, 1.6) }
    }

    /// The ground floor, the roof and the outer walls round a box.
    fn shell(&mut self, low: Vec3, high: Vec3) {
        let outer = [low - self.wall_m / 2.0, high + self.wall_m / 2.0];
        self.blocks.push([outer[0].with_y(-SLAB_M), outer[1].with_y(0.0)]);
        self.blocks.push([outer[0].with_y(high.y), outer[1].with_y(high.y + SLAB_M)]);
        for y in [0.0, self.storey_m] {
            for along in [Vec3::X, Vec3::Z] {
                let length = (high - low) * along;
                self.wall(low.with_y(y), length, None);
                self.wall(high.with_y(y) - length, length, None);
            }
        }
    }

    /// The inner walls of a storey, most of which have a door, and a low block in the middle of some rooms.
    fn rooms(&mut self, xs: &[f32], zs: &[f32], floor_y: f32) {
        for (column, x) in xs.windows(2).enumerate() {
            for (row, z) in zs.windows(2).enumerate() {
                let corner = Vec3::new(x[0], floor_y, z[0]);
                let size = Vec3::new(x[1] - x[0], 0.0, z[1] - z[0]);
                for (is_inner, length) in [(column > 0, size * Vec3::Z), (row > 0, size * Vec3::X)] {
                    let width_m = if self.rng.chance(0.1) { 0.7 } else { self.gap_m() };
                    let from_m = self.rng.between(0.2, length.length() - width_m - 0.2);
                    let door = self.rng.chance(0.9).then_some((from_m, width_m));
                    if is_inner {
                        self.wall(corner, length, door);
                    }
                }
                if self.rng.chance(0.5) {
                    let middle = corner + size / 2.0;
                    let half = size / 2.0 - Vec3::new(1.2, 0.0, 1.2) - self.rng.between(0.0, 0.6);
                    let top = (middle + half).with_y(floor_y + self.rng.between(0.1, 1.2));
                    self.blocks.push([(middle - half).with_y(floor_y), top]);
                }
            }
        }
    }

    /// A wall one storey high. A door is given by its distance along the wall and its width.
    fn wall(&mut self, start: Vec3, length: Vec3, door: Option<(f32, f32)>) {
        let along = length.normalize();
        let half_thickness = (Vec3::new(1.0, 0.0, 1.0) - along) * self.wall_m / 2.0;
        let parts = match door {
            None => vec![(0.0, length.length(), 0.0)],
            Some((from_m, width_m)) => {
                let lintel = (from_m, from_m + width_m, self.rng.between(1.85, 2.3));
                vec![(0.0, from_m, 0.0), lintel, (from_m + width_m, length.length(), 0.0)]
            }
        };
        for (from_m, to_m, bottom_m) in parts {
            let low = start + along * from_m - half_thickness + Vec3::Y * bottom_m;
            self.blocks.push([low, start + along * to_m + half_thickness + Vec3::Y * self.storey_m]);
        }
    }

    /// Adds stairs that are solid or open, and the landing at their top. Returns the corners of a ramp, if the
    /// house has that in their place.
    fn stairs(&mut self, hall_z: f32, length_m: f32) -> Option<[Vec3; 2]> {
        let steps = (self.storey_m / self.rng.between(0.15, 0.45).min(Walker::STEP_M)).ceil();
        let rise_m = self.storey_m / steps;
        let run_m = rise_m * self.rng.between(0.7, 2.0).max(1.0);
        let top_x = LANDING_M + steps * run_m;
        self.blocks.push([
            Vec3::new(top_x, self.storey_m - SLAB_M, hall_z),
            Vec3::new(length_m, self.storey_m, 0.0),
        ]);
        if self.rng.chance(0.25) {
            return Some([Vec3::new(LANDING_M, 0.0, hall_z), Vec3::new(top_x, self.storey_m, 0.0)]);
        }
        let is_open = self.rng.chance(0.4);
        for step in 0..steps as u8 {
            let x = LANDING_M + f32::from(step) * run_m;
            let y = f32::from(step + 1) * rise_m;
            let bottom_y = if is_open { y - 0.04 } else { 0.0 };
            self.blocks.push([Vec3::new(x, bottom_y, hall_z), Vec3::new(x + run_m, y, 0.0)]);
        }
        None
    }
}

/// Places all over the floor that a player's body gets to from `start` with its feet on the ground. This knows
/// nothing of the navmesh: it runs a body every way from each place that it has come to.
pub(crate) fn places_on_foot(solid: &Solid, start: Vec3) -> Vec<Vec3> {
    const STRIDE_TICKS: u32 = 4;
    const SPEED_MPS: f32 = 4.0;
    let square = |feet: Vec3| (feet * Vec3::new(5.0, 1.0, 5.0)).floor().as_ivec3().to_array();
    let mut seen = BTreeSet::from([square(start)]);
    let mut places = vec![start];
    let mut next = 0;
    while let Some(&from) = places.get(next) {
        next += 1;
        for turn in 0..8_u8 {
            let direction = Quat::from_rotation_y(f32::from(turn) * TAU / 8.0) * Vec3::X;
            let mut body = Walker { feet: from, velocity: Vec3::ZERO, grounded: true };
            let stays_grounded = (0..STRIDE_TICKS).all(|_| {
                body.velocity = direction * SPEED_MPS;
                body.advance(solid, TICK_S);
                body.grounded
            });
            if stays_grounded && seen.insert(square(body.feet)) {
                places.push(body.feet);
            }
        }
    }
    places
}
