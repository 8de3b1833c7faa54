//! Finds where a fallen soldier can lie: along the ground, and clear of walls.
//!
//! The rules keep only an upright cylinder out of the scenery, and a lying model is much longer than that
//! is wide. So the model is turned, tilted and moved a little. Nothing can hit it, so no rule depends on
//! this.

use std::f32::consts::PI;
use std::sync::LazyLock;

use glam::{Mat3, Quat, Vec3, vec3};
use sortie_map::Solid;

/// Half the size of the box round a soldier at the end of the clip `die`.
const HALF_SIZE_M: Vec3 = vec3(0.6, 0.2, 0.98);
/// The middle of that box, from the model's origin. It starts just over the ground, which it must not touch.
const MIDDLE_M: Vec3 = vec3(0.0, 0.25, 0.26);
/// The search turns the body in this many steps to either side, up to a half turn.
const TURN_STEPS: i8 = 8;
/// The search moves the body this far to its right, and this far toward its head.
const SIDE_SHIFTS_M: [f32; 7] = [0.0, 0.25, -0.25, 0.5, -0.5, 0.7, -0.7];
const LENGTH_SHIFTS_M: [f32; 7] = [0.0, -0.25, 0.25, -0.5, 0.5, 0.7, -0.9];
/// The search lifts the body this far, so that it can lie across the edges of steps.
const LIFTS_M: [f32; 4] = [0.0, 0.06, 0.12, 0.2];
/// The ground is looked for this far over and under the feet, which is less than a player's headroom.
const PROBE_M: f32 = 1.4;
/// The way from the feet to the body must be clear at this height, or the body would be beyond a wall.
const KNEE_M: f32 = 0.5;
/// The body's middle stays this near to the feet, or it would be seen to slide.
const MAX_REACH_M: f32 = 1.25;
/// The cosine of the steepest slope to lie on, which is a little steeper than any that can be walked.
const MIN_UP_Y: f32 = 0.64;
/// A part with no ground under it counts as being this far off the ground.
const OVERHANG_M: f32 = 0.5;
/// These costs are relative to that of moving the body by a metre.
const COST_PER_RADIAN: f32 = 0.4;
const COST_PER_GAP_M: f32 = 10.0;

/// The place of a lying model's origin, and its rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RestingPlace {
    pub(super) origin: Vec3,
    pub(super) rotation: Quat,
}

impl RestingPlace {
    /// Finds the place nearest to where a soldier of that scale fell. With no room anywhere, it is that spot.
    pub(super) fn find(solid: &Solid, feet: Vec3, yaw: f32, scale: f32) -> Self {
        let mut best = Self { origin: feet, rotation: Quat::from_rotation_y(yaw) };
        let mut least_cost = f32::INFINITY;
        for &(move_cost, turn, shift) in MOVES.iter() {
            if move_cost >= least_cost {
                break;
            }
            let facing = Quat::from_rotation_y(yaw + turn);
            let middle = feet + facing * (shift + MIDDLE_M.with_y(0.0)) * scale;
            let Some((place, gap_m)) = Self::on_ground(solid, middle, facing, scale) else { continue };
            for lift_m in LIFTS_M {
                let lifted = Self { origin: place.origin + place.rotation * Vec3::Y * lift_m, ..place };
                let cost = move_cost + (gap_m + lift_m) * COST_PER_GAP_M;
                if cost < least_cost && lifted.is_free(solid, feet, scale) {
                    best = lifted;
                    least_cost = cost;
                }
            }
        }
        best
    }

    /// Lays the body on the ground round `middle`. Also returns the widest gap that is left under it.
    fn on_ground(solid: &Solid, middle: Vec3, facing: Quat, scale: f32) -> Option<(Self, f32)> {
        let centre = ground_near(solid, middle)?;
        let mut gap_m: f32 = 0.0;
        let supports = [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X].map(|way| {
            let offset = facing * (way * HALF_SIZE_M * 0.7 * scale);
            ground_near(solid, middle + offset).unwrap_or_else(|| {
                gap_m = OVERHANG_M;
                centre + offset
            })
        });
        let [head, boots, right, left] = supports;
        let along = (head - boots).normalize();
        let up = along.cross(right - left).normalize();
        if up.y < MIN_UP_Y {
            return None;
        }
        let rotation = Quat::from_mat3(&Mat3::from_cols(up.cross(along), up, along));
        let heights_m = supports.map(|support| (support - centre).dot(up));
        let highest_m = heights_m.into_iter().fold(0.0, f32::max);
        let lowest_m = heights_m.into_iter().fold(0.0, f32::min);
        let origin = centre + up * highest_m - along * MIDDLE_M.z * scale;
        Some((Self { origin, rotation }, gap_m.max(highest_m - lowest_m)))
    }

    fn is_free(&self, solid: &Solid, feet: Vec3, scale: f32) -> bool {
        let middle = self.origin + self.rotation * MIDDLE_M * scale;
        middle.distance(feet) <= MAX_REACH_M
            && solid.is_clear(feet + Vec3::Y * KNEE_M, middle)
            && !solid.touches_box(middle, self.rotation, HALF_SIZE_M * scale)
    }
}

/// The cost, turn and shift of each move to try, cheapest first.
static MOVES: LazyLock<Vec<(f32, f32, Vec3)>> = LazyLock::new(|| {
    let mut moves = Vec::new();
    for step in 1 - TURN_STEPS..=TURN_STEPS {
        let turn = PI * f32::from(step) / f32::from(TURN_STEPS);
        for x in SIDE_SHIFTS_M {
            for z in LENGTH_SHIFTS_M {
                let shift = vec3(x, 0.0, z);
                moves.push((turn.abs() * COST_PER_RADIAN + shift.length(), turn, shift));
            }
        }
    }
    moves.sort_by(|a, b| a.0.total_cmp(&b.0));
    moves
});

fn ground_near(solid: &Solid, point: Vec3) -> Option<Vec3> {
    let top = point + Vec3::Y * PROBE_M;
    solid.ray(top, Vec3::NEG_Y, 2.0 * PROBE_M).map(|drop_m| top - Vec3::Y * drop_m)
}

#[cfg(feature = "hosting")]
#[cfg(test)]
mod tests {
    use sortie_core::Rng;
    use sortie_map::Builtin;
    use sortie_map_import::Blockout;

    use super::*;
    use crate::shooter::testing::bump_into_something;

    /// The hips of the lying model, and then its head, boots and elbows.
    const HIPS_M: Vec3 = vec3(0.0, 0.15, 0.3);
    const EXTREMITIES_M: [Vec3; 5] = [
        vec3(0.0, 0.2, 1.2),
        vec3(-0.25, 0.12, -0.68),
        vec3(0.25, 0.12, -0.68),
        vec3(-0.5, 0.15, 0.5),
        vec3(0.55, 0.15, 0.5),
    ];

    fn is_in_scenery(solid: &Solid, place: RestingPlace, scale: f32) -> bool {
        let at = |part: Vec3| place.origin + place.rotation * part * scale;
        EXTREMITIES_M.iter().any(|&part| !solid.is_clear(at(HIPS_M), at(part)))
    }

    #[test]
    fn on_open_ground_a_body_lies_exactly_where_it_fell() {
        let map = Blockout::floor(20.0).build().unwrap();
        let place = RestingPlace::find(&map.solid, vec3(1.0, 0.0, 2.0), 0.7, 1.0);
        assert!(place.origin.abs_diff_eq(vec3(1.0, 0.0, 2.0), 1e-4), "{place:?}");
        assert!(place.rotation.abs_diff_eq(Quat::from_rotation_y(0.7), 1e-4), "{place:?}");
    }

    #[test]
    fn on_a_ramp_a_body_lies_along_the_slope_whichever_way_it_faced() {
        let map = Blockout::floor(30.0).ramp([0.0, 0.0, -3.0], [8.0, 6.0, 3.0]).build().unwrap();
        let feet = vec3(4.0, 3.0, 0.0);
        let normal = vec3(-0.6, 0.8, 0.0);
        for yaw in [0.0, 0.8, 1.6, 3.0, -1.6] {
            let place = RestingPlace::find(&map.solid, feet, yaw, 1.0);
            assert!((place.rotation * Vec3::Y).abs_diff_eq(normal, 1e-3), "{place:?}");
            assert!((place.origin - feet).dot(normal).abs() < 1e-3, "{place:?}");
        }
    }

    #[test]
    fn a_body_that_falls_against_anything_on_any_map_lies_clear_of_it_on_the_ground_and_near_by() {
        let mut rng = Rng::new(1);
        for map in Builtin::all().iter().map(|map| map.load().unwrap()) {
            let solid = &map.solid;
            let mut moved_clear = 0;
            for _ in 0..500 {
                let feet = bump_into_something(&map, &mut rng);
                let yaw = rng.between(-PI, PI);
                let scale = *rng.pick(&[1.0, 1.15]).unwrap();
                let place = RestingPlace::find(solid, feet, yaw, scale);
                assert!(!is_in_scenery(solid, place, scale), "{feet} {yaw} {scale}");
                let hips = place.origin + place.rotation * HIPS_M * scale;
                // On steps it rests on their edges, so the ground may touch any part of its back.
                let back = place.origin + place.rotation * HIPS_M.with_y(0.0) * scale;
                let is_supported = solid.touches_box(back, place.rotation, vec3(0.3, 0.15, 0.6) * scale);
                assert!(is_supported, "{feet} {yaw} {scale}: {place:?}");
                assert!(hips.distance(feet) < 1.3, "{feet} {yaw} {scale}");
                let as_it_fell = RestingPlace { origin: feet, rotation: Quat::from_rotation_y(yaw) };
                moved_clear += u32::from(is_in_scenery(solid, as_it_fell, scale));
            }
            assert!(moved_clear > 100, "{moved_clear}");
        }
    }
}
