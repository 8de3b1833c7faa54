//! The space that a viewer may look from and a body may fill, when only their cells are known.

use glam::{Vec3, vec3};
use sortie_core::{Angle, TICK_S};
use sortie_map::{Solid, Zone};

use super::rule::BODY_HEIGHTS_M;
use crate::hitbox::{BODY_RADIUS_M, HEAD_M};
use crate::tuning::PlayerRow;
use crate::{Look, ShoulderCamera};

/// Cells are flat, so that the head of someone behind a crate is not taken to be over it.
pub(super) const CELL_M: Vec3 = vec3(0.25, 0.125, 0.25);
/// A body is drawn between snapshots, so it must be in the one before it comes into sight.
pub(super) const SNAPSHOT_TICKS: f32 = 2.0;
/// An outline is flat, but turns to face a viewer who has run to one side.
const OUTLINE_DEPTH_M: f32 = 0.1;
/// How far from the feet the ground is felt for a slope, of 45° at most.
const SLOPE_PROBE_M: f32 = 0.5;
/// How far to the side of someone, and over or under them, the camera may point: for a viewer who is where the
/// server has them; and for one who has also run and jumped as far as their lead allows.
const ANY_GLANCE_DEG: [f32; 2] = [65.0, 30.0];
const USUAL_GLANCE_DEG: [f32; 2] = [46.0, 10.0];

/// Where a viewer's head can be on their own screen.
#[derive(Clone, Copy)]
pub(super) struct Head {
    /// Over the middle of the cell.
    pub(super) centre: Vec3,
    run_m: f32,
    rise_m: f32,
}

impl Head {
    pub(super) fn new(cell: Vec3, lead_s: f32, row: &PlayerRow) -> Self {
        let rising_s = lead_s.min(row.jump_mps / row.gravity_mps2);
        let rise_m = (row.jump_mps - row.gravity_mps2 * rising_s / 2.0) * rising_s;
        Self { centre: cell + Vec3::Y * HEAD_M, run_m: row.run_mps * lead_s, rise_m }
    }

    /// The same head, if it also runs up the steepest ground at its feet.
    pub(super) fn uphill(self, solid: &Solid) -> Self {
        let over_feet = self.centre + Vec3::Y * (SLOPE_PROBE_M - HEAD_M);
        let drop_m = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .iter()
            .filter_map(|way| solid.ray(over_feet + way * SLOPE_PROBE_M, Vec3::NEG_Y, SLOPE_PROBE_M))
            .fold(SLOPE_PROBE_M, f32::min);
        Self { rise_m: self.rise_m + self.run_m * (1.0 - drop_m / SLOPE_PROBE_M), ..self }
    }

    /// A box round everywhere that the camera can be.
    pub(super) fn room(self) -> Zone<3> {
        let [under, over] = [1.0, -1.0].map(|side| boom(0.0, side * ANY_GLANCE_DEG[1]).y);
        let out_m = self.extent(Vec3::X) + boom(0.0, 0.0).length();
        let over = over + self.extent(Vec3::Y);
        let halves = [Vec3::X * out_m, Vec3::Z * out_m, Vec3::Y * (over - under) / 2.0];
        Zone { centre: self.centre + Vec3::Y * (under + over) / 2.0, halves }
    }

    /// A rectangle before the viewer, through which they must look to see `body` with head or camera.
    pub(super) fn window(self, body: Zone<3>) -> Zone<2> {
        let ahead = (body.centre + body.halves[2] - self.centre).normalize_or(Vec3::Z);
        let right = ahead.cross(Vec3::Y).normalize_or(Vec3::X);
        let (up, front_m) = (right.cross(ahead), self.extent(ahead));
        let body_m = |way: Vec3| {
            (body.centre - self.centre).dot(way) + body.halves.iter().map(|it| it.dot(way).abs()).sum::<f32>()
        };
        // How far out the window reaches on the side `(x, y)`, to which the camera swings as it looks away.
        let edge = |x: f32, y: f32| {
            let way = right * x + up * y;
            let still = Self { run_m: 0.0, rise_m: 0.0, ..self };
            let reaches = [(still, ANY_GLANCE_DEG), (self, USUAL_GLANCE_DEG)].map(|(head, [yaw, pitch])| {
                let boom = if y == 0.0 { boom(x * yaw, 0.0) } else { boom(yaw, -y * pitch) };
                let out_m = head.extent(way) + boom.dot(vec3(x, y, 0.0));
                // Its line has drawn in toward the body by the time that it is at the window.
                let behind_m = boom.z - still.extent(ahead);
                let slope = (out_m - body_m(way)) / (body_m(ahead) + behind_m);
                out_m - slope * (front_m + behind_m - head.run_m * slope / 2.0)
            });
            reaches[0].max(reaches[1])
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

    /// How far from `centre` it can be along a unit vector.
    fn extent(self, way: Vec3) -> f32 {
        way.abs().dot(CELL_M / 2.0) + way.with_y(0.0).length() * self.run_m + way.y.max(0.0) * self.rise_m
    }
}

/// Where the outline of a body in the cell can be by the next snapshot. The box faces the viewer, as one that
/// stood square to the map would look up to half as wide again.
pub(super) fn body(cell: Vec3, viewer: Vec3, row: &PlayerRow) -> Zone<3> {
    let (head, [knees, _, crown]) = (Head::new(cell, SNAPSHOT_TICKS * TICK_S, row), BODY_HEIGHTS_M);
    let (low_m, high_m) = (knees - head.extent(Vec3::NEG_Y), crown + head.extent(Vec3::Y));
    let ahead = (cell - viewer).with_y(0.0).normalize_or(Vec3::Z);
    let [aside, along] = [(ahead.cross(Vec3::Y), BODY_RADIUS_M), (ahead, OUTLINE_DEPTH_M)]
        .map(|(way, half_m)| way * (head.extent(way) + half_m));
    Zone {
        centre: cell + Vec3::Y * (low_m + high_m) / 2.0,
        halves: [aside, along, Vec3::Y * (high_m - low_m) / 2.0],
    }
}

/// From the head to a camera that looks that far to the left of −z, and upward.
fn boom(yaw_deg: f32, pitch_deg: f32) -> Vec3 {
    let [yaw, pitch] = [yaw_deg, pitch_deg].map(|degrees| Angle::from_radians(degrees.to_radians()));
    let camera = ShoulderCamera::unobstructed(Vec3::ZERO, Look { yaw, pitch });
    camera.eye - camera.pivot
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Boom, Tuning};

    /// How far outside the window a camera on that boom can look at a body's edge; negative if it cannot.
    fn overshoot_m(boom: Boom, lead_s: f32, distance_m: f32) -> f32 {
        let row = Tuning::default().player;
        let head = Head::new(Vec3::ZERO, lead_s, &row);
        let body = body(Vec3::NEG_Z * distance_m, Vec3::ZERO, &row);
        let window = head.window(body);
        let normal = window.halves[0].cross(window.halves[1]);
        let moved = [-1.0, 1.0].map(|side| vec3(side * head.run_m, 0.0, 0.0));
        let places = [moved[0], moved[1], Vec3::Y * head.rise_m].map(|feet| (feet, USUAL_GLANCE_DEG));
        let mut most_m = f32::MIN;
        for (feet, glance_deg) in places.into_iter().chain([(Vec3::ZERO, ANY_GLANCE_DEG)]) {
            for (x, y) in [-1.0, 0.0, 1.0].into_iter().flat_map(|x| [(x, -1.0), (x, 0.0), (x, 1.0)]) {
                let [yaw, pitch] =
                    [x * glance_deg[0], y * glance_deg[1]].map(|it| Angle::from_radians(it.to_radians()));
                let eye = ShoulderCamera::on_boom(feet, Look { yaw, pitch }, boom).eye;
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
        for lead_s in [0.05, 0.2, 0.4] {
            for distance_m in [10.0, 20.0, 80.0] {
                for boom in Boom::candidates() {
                    let overshoot_m = overshoot_m(boom, lead_s, distance_m);
                    assert!(overshoot_m <= 0.0, "{boom:?}: {overshoot_m} m at {lead_s} s and {distance_m} m");
                }
            }
        }
    }
}
