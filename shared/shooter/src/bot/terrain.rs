//! Where a bot may step: tests for drops and walls, and the way round a jump pad or a grenade.

use glam::Vec3;
use sortie_map::{JumpPad, Map, Walker};

use crate::combat::CHEST_M;

/// A bot looks for floor this far ahead, which is more than it takes to stop.
const LOOK_AHEAD_M: f32 = 0.9;
/// The height at which a bot tests for walls.
const KNEE_M: f32 = 2.0 * Walker::STEP_M;
/// A bot begins to steer round a hazard this far from its edge.
const SWERVE_M: f32 = 1.6;
/// A bot keeps this far from the rim of a jump pad that it does not want.
const PAD_MARGIN_M: f32 = 0.35;

/// A circle that a bot keeps out of.
#[derive(Clone, Copy)]
pub(super) struct Hazard {
    pub(super) centre: Vec3,
    pub(super) radius_m: f32,
}

impl Hazard {
    /// The nearest jump pad that a bot at `feet` could blunder onto.
    pub(super) fn pad_near(map: &Map, feet: Vec3) -> Option<Self> {
        let radius_m = JumpPad::RADIUS_M + PAD_MARGIN_M;
        let pads = map.markers.pads.iter().map(|pad| (pad.position.distance(feet), pad.position));
        let near = pads.filter(|&(distance_m, _)| distance_m < radius_m + SWERVE_M);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, centre)| Self { centre, radius_m })
    }

    pub(super) fn contains(self, place: Vec3) -> bool {
        place.distance(self.centre) < self.radius_m
    }

    /// Bends a level direction that leads into the circle, so that it passes on the nearer side.
    pub(super) fn skirt(self, feet: Vec3, wish: Vec3) -> Vec3 {
        let (inward, distance_m) = (self.centre - feet).with_y(0.0).normalize_and_length();
        let sine = (self.radius_m / distance_m).min(1.0);
        let cosine = (1.0 - sine * sine).sqrt();
        if distance_m > self.radius_m + SWERVE_M || wish.dot(inward) <= cosine * wish.length() {
            return wish;
        }
        let aside = inward.cross(Vec3::Y);
        (inward * cosine + aside * sine.copysign(wish.dot(aside))) * wish.length()
    }

    /// The level direction that leads out of the circle most directly, with no wall or drop in the way.
    pub(super) fn way_out(self, map: &Map, feet: Vec3) -> Option<Vec3> {
        let away = (feet - self.centre).with_y(0.0).normalize_or(Vec3::X);
        let aside = away.cross(Vec3::Y);
        let ways = [away, away + aside, away - aside, aside, -aside].map(Vec3::normalize);
        ways.into_iter().find(|&way| has_room(map, feet, way * 1.5))
    }
}

/// Whether a body can take a level step with neither a wall nor a drop in the way.
pub(super) fn has_room(map: &Map, feet: Vec3, step: Vec3) -> bool {
    let knee = feet + Vec3::Y * KNEE_M;
    map.solid.is_clear(knee, knee + step) && is_over_floor(map, knee + step)
}

/// Whether a body can run `lengths` times [`LOOK_AHEAD_M`] along a level direction, and end at a wall or over
/// floor.
pub(super) fn has_floor_ahead(map: &Map, feet: Vec3, direction: Vec3, lengths: f32) -> bool {
    let knee = feet + Vec3::Y * KNEE_M;
    let ahead = knee + direction.normalize_or_zero() * LOOK_AHEAD_M * lengths;
    !map.solid.is_clear(knee, ahead) || is_over_floor(map, ahead)
}

/// Ground that is more than 1.4 m under the feet counts as a drop.
fn is_over_floor(map: &Map, knee: Vec3) -> bool {
    !map.solid.is_clear(knee, knee - Vec3::Y * 2.2)
}

/// Where a level step ends, if that is on the navmesh, with no wall on the way and no jump pad near.
pub(super) fn step_on_floor(map: &Map, from: Vec3, step: Vec3) -> Option<Vec3> {
    let to = map.navmesh.under(from + step + Vec3::Y * Walker::STEP_M, 2.0 * Walker::STEP_M)?.point;
    let waist = Vec3::Y * CHEST_M / 2.0;
    (map.solid.is_clear(from + waist, to + waist) && Hazard::pad_near(map, to).is_none()).then_some(to)
}
