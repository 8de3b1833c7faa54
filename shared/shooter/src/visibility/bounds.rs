//! Bounds on where a viewer's camera and a target's body can be, when only their cells are known.

use glam::{Vec3, Vec3Swizzles, vec3};
use sortie_core::Angle;
use sortie_map::{Solid, Zone};

use super::reach::ReachBounds;
use super::rule::BODY_HEIGHTS_M;
use crate::combat::{BODY_RADIUS_M, HEAD_M};
use crate::{Look, Shoulder, ShoulderCamera};

/// Cells are flat, so that the head of someone behind a crate is not taken to be over it.
pub(super) const CELL_M: Vec3 = vec3(0.25, 0.125, 0.25);
/// A body is drawn between snapshots, so it must be in the one before it comes into sight.
pub(super) const SNAPSHOT_TICKS: u8 = 2;
/// A body's outline is flat, but has this much depth, as it turns to face a viewer who has run to one side.
const OUTLINE_DEPTH_M: f32 = 0.1;
/// The ground is probed this far from the feet to find its slope, which is 45° at most.
const SLOPE_PROBE_M: f32 = 0.5;
/// The yaw and pitch by which the camera may point away from a target, for a viewer who is where the server
/// has them.
const WIDEST_VIEW_DEG: [f32; 2] = [65.0, 30.0];
/// The same angles, for a viewer who has also run and jumped as far as their lead allows.
const USUAL_VIEW_DEG: [f32; 2] = [46.0, 10.0];

/// The space in which a viewer's head can be, as their own client predicts it.
#[derive(Clone, Copy)]
pub(super) struct HeadBounds {
    /// The position of the head over the middle of the cell.
    pub(super) centre: Vec3,
    /// How far the head can move from there.
    reach: ReachBounds,
    shoulder: Shoulder,
}

impl HeadBounds {
    pub(super) fn new(cell: Vec3, reach: ReachBounds, shoulder: Shoulder) -> Self {
        Self { centre: cell + Vec3::Y * HEAD_M, reach, shoulder }
    }

    /// Extends the bounds for a run up the steepest ground at the viewer's feet.
    pub(super) fn uphill(mut self, solid: &Solid) -> Self {
        let over_feet = self.centre + Vec3::Y * (SLOPE_PROBE_M - HEAD_M);
        let drop_m = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .iter()
            .filter_map(|way| solid.ray(over_feet + way * SLOPE_PROBE_M, Vec3::NEG_Y, SLOPE_PROBE_M))
            .fold(SLOPE_PROBE_M, f32::min);
        self.reach.rise_m += self.reach.farthest_m() * (1.0 - drop_m / SLOPE_PROBE_M);
        self
    }

    /// A box round everywhere that the camera can be.
    pub(super) fn camera_box(self) -> Zone<3> {
        let [under, over] = [1.0, -1.0].map(|side| camera_vector(0.0, side * WIDEST_VIEW_DEG[1]).y);
        let out_m = camera_vector(0.0, 0.0).length();
        let low = vec3(
            -out_m - self.extent(Vec3::NEG_X),
            under - self.reach.sink_m,
            -out_m - self.extent(Vec3::NEG_Z),
        );
        let high =
            vec3(out_m + self.extent(Vec3::X), over + self.extent(Vec3::Y), out_m + self.extent(Vec3::Z));
        let halves = [Vec3::X, Vec3::Z, Vec3::Y].map(|axis| axis * (high - low) / 2.0);
        Zone { centre: self.centre + low.midpoint(high), halves }
    }

    /// A rectangle in front of the viewer, through which every line from their head or camera to `body`
    /// passes.
    pub(super) fn window(self, body: Zone<3>) -> Zone<2> {
        let ahead = (body.centre + body.halves[2] - self.centre).normalize_or(Vec3::Z);
        let right = ahead.cross(Vec3::Y).normalize_or(Vec3::X);
        let up = right.cross(ahead);
        let front_m = self.extent(ahead);
        let body_m = |way: Vec3| {
            (body.centre - self.centre).dot(way)
                + body.halves.iter().map(|half| half.dot(way).abs()).sum::<f32>()
        };
        // This is how far out the window reaches on the side `(x, y)`, to which the camera swings as it looks
        // away.
        let edge = |x: f32, y: f32| {
            let way = right * x + up * y;
            let still = self.standing_still();
            // Nobody sprints away from where they look, so a sprint to one side swings the camera to the other.
            let running = Self { reach: self.reach.without_sprinting(), ..self };
            let cases =
                [(still, WIDEST_VIEW_DEG), (running, USUAL_VIEW_DEG), (self, [0.0, USUAL_VIEW_DEG[1]])];
            let reaches = cases.map(|(head, [yaw, pitch])| {
                // The camera's offsets are for the right shoulder, and a left one mirrors them.
                let outward = x * self.shoulder.sign();
                let camera =
                    if y == 0.0 { camera_vector(outward * yaw, 0.0) } else { camera_vector(yaw, -y * pitch) };
                let out_m = head.extent(way) + camera.dot(vec3(outward, y, 0.0));
                // The camera's line of sight has converged toward the body by the time that it reaches the
                // window.
                let behind_m = camera.z - still.extent(ahead);
                let slope = (out_m - body_m(way)) / (body_m(ahead) + behind_m);
                out_m
                    - slope
                        * (front_m + behind_m
                            - head.reach.along_m(way.xz().normalize_or_zero()) * slope / 2.0)
            });
            reaches.into_iter().fold(f32::MIN, f32::max)
        };
        let [left_m, right_m, low_m, high_m] =
            [-edge(-1.0, 0.0), edge(1.0, 0.0), -edge(0.0, -1.0), edge(0.0, 1.0)];
        Zone {
            centre: self.centre
                + ahead * front_m
                + (right * (left_m + right_m) + up * (low_m + high_m)) / 2.0,
            halves: [right * (right_m - left_m) / 2.0, up * (high_m - low_m) / 2.0],
        }
    }

    /// How far from `centre` the head can be along a unit vector.
    fn extent(self, way: Vec3) -> f32 {
        let (direction, level_share) = way.xz().normalize_and_length();
        let upright_m = (way.y * self.reach.rise_m).max(-way.y * self.reach.sink_m);
        way.abs().dot(CELL_M / 2.0) + level_share * self.reach.along_m(direction) + upright_m
    }

    /// The bounds of a head that stays where the server has it.
    fn standing_still(self) -> Self {
        let mut reach = ReachBounds::default();
        reach.sink_m = self.reach.sink_m;
        Self { reach, ..self }
    }
}

/// A box round wherever a body in the cell can be by the next snapshot. The box faces the viewer, as one that
/// stood square to the map would look up to half as wide again.
pub(super) fn body(head: HeadBounds, viewer: Vec3) -> Zone<3> {
    let cell = head.centre - Vec3::Y * HEAD_M;
    let [knees_m, _, crown_m] = BODY_HEIGHTS_M;
    let low_m = knees_m - head.extent(Vec3::NEG_Y);
    let high_m = crown_m + head.extent(Vec3::Y);
    let ahead = (cell - viewer).with_y(0.0).normalize_or(Vec3::Z);
    let [aside, along] = [(ahead.cross(Vec3::Y), BODY_RADIUS_M), (ahead, OUTLINE_DEPTH_M)]
        .map(|(way, half_m)| way * (head.extent(way) + half_m));
    Zone {
        centre: cell + Vec3::Y * (low_m + high_m) / 2.0,
        halves: [aside, along, Vec3::Y * (high_m - low_m) / 2.0],
    }
}

/// The vector from the head to a camera that looks that far to the left of −z, and that far upward.
fn camera_vector(yaw_deg: f32, pitch_deg: f32) -> Vec3 {
    let [yaw, pitch] = [yaw_deg, pitch_deg].map(|degrees| Angle::from_radians(degrees.to_radians()));
    let camera = ShoulderCamera::unobstructed(Vec3::ZERO, Look { yaw, pitch }, Shoulder::Right);
    camera.eye - camera.pivot
}

#[cfg(test)]
mod tests {
    use sortie_core::Fine;

    use super::super::reach::Reach;
    use super::*;
    use crate::testing::range;
    use crate::{Avatar, CameraOffset, ClientTuning, Tuning};

    /// How far outside the window a camera at that offset can look at a body's edge. It is negative if it
    /// cannot.
    fn overshoot_m(offset: CameraOffset, shoulder: Shoulder, lead_ticks: u8, distance_m: f32) -> f32 {
        let tuning = ClientTuning::from(&Tuning::default());
        let mut avatar = Avatar::default();
        avatar.velocity = Fine::new(Vec3::X * tuning.player.run_mps);
        let reach = |ticks| Reach::of(&avatar, ticks, &tuning, &range());
        let head = HeadBounds::new(Vec3::ZERO, reach(lead_ticks).bounds(&tuning), shoulder);
        let target = reach(SNAPSHOT_TICKS).rounded(&tuning).bounds(&tuning);
        let body = body(HeadBounds::new(Vec3::NEG_Z * distance_m, target, shoulder), Vec3::ZERO);
        let window = head.window(body);
        let normal = window.halves[0].cross(window.halves[1]);
        let moved =
            [Vec3::NEG_X, Vec3::X].map(|side| side * head.reach.without_sprinting().along_m(side.xz()));
        let places = [moved[0], moved[1], Vec3::Y * head.reach.rise_m].map(|feet| (feet, USUAL_VIEW_DEG));
        let mut most_m = f32::MIN;
        for (feet, view_deg) in places.into_iter().chain([(Vec3::ZERO, WIDEST_VIEW_DEG)]) {
            for (x, y) in [-1.0, 0.0, 1.0].into_iter().flat_map(|x| [(x, -1.0), (x, 0.0), (x, 1.0)]) {
                let [yaw, pitch] =
                    [x * view_deg[0], y * view_deg[1]].map(|it| Angle::from_radians(it.to_radians()));
                let eye = ShoulderCamera::with_offset(feet, Look { yaw, pitch }, offset).eye;
                for corner in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
                    let line = body.centre + body.halves[0] * corner[0] + body.halves[2] * corner[1] - eye;
                    let share = (window.centre - eye).dot(normal) / line.dot(normal);
                    let crossing = eye + line * share.max(0.0) - window.centre;
                    for half in window.halves {
                        most_m = most_m.max(crossing.dot(half.normalize()).abs() - half.length());
                    }
                }
            }
        }
        most_m
    }

    #[test]
    fn a_camera_that_has_stepped_aside_or_ducked_still_looks_through_the_window() {
        for (lead_ticks, shoulder) in
            [3, 12, 24].into_iter().flat_map(|it| [(it, Shoulder::Right), (it, Shoulder::Left)])
        {
            for distance_m in [10.0, 20.0, 80.0] {
                for offset in CameraOffset::candidates().map(|offset| offset.over(shoulder)) {
                    let overshoot_m = overshoot_m(offset, shoulder, lead_ticks, distance_m);
                    assert!(
                        overshoot_m <= 0.0,
                        "{offset:?}: {overshoot_m} m at {lead_ticks} ticks and {distance_m} m"
                    );
                }
            }
        }
    }
}
