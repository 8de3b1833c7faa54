//! Mantling: finding a ledge that a body in the air can grab, and climbing onto it.

use glam::Vec3;

use crate::{Solid, Walker};

/// The top of a ledge is looked for at these distances ahead. The first finds a thin wall that the body
/// touches, and the second a wall that it meets at an angle.
const PROBES_M: [f32; 2] = [0.5, 0.8];
/// A jump that rises to this far under a ledge gets onto it with no mantle, as a body rides over a step.
const JUMP_SLACK_M: f32 = 0.25;
const CLIMB_MPS: f32 = 4.0;
/// A climbing body presses toward the ledge at this speed, and leaves the climb with it.
const FORWARD_MPS: f32 = 3.5;

/// A place on top of a wall or a platform, with room to stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ledge(pub Vec3);

impl Ledge {
    /// Finds a ledge along the level unit vector `direction` that is at most `reach_m` above the feet of an
    /// airborne body, and too high for the rest of its jump.
    pub fn find(
        solid: &Solid,
        body: &Walker,
        direction: Vec3,
        reach_m: f32,
        gravity_mps2: f32,
    ) -> Option<Self> {
        let rest_of_jump_m = body.velocity.y.max(0.0).powi(2) / (2.0 * gravity_mps2);
        let lowest_m = (rest_of_jump_m + JUMP_SLACK_M).max(Walker::STEP_M);
        if body.grounded || lowest_m >= reach_m {
            return None;
        }
        let top_at = |ahead_m: f32| {
            let start = body.feet + direction * ahead_m + Vec3::Y * reach_m;
            let hit = solid.ray_hit(start, Vec3::NEG_Y, reach_m - lowest_m)?;
            Walker::can_stand_on(hit.normal).then(|| Self(start - Vec3::Y * hit.distance_m))
        };
        let ledge = PROBES_M.into_iter().filter_map(top_at).find(|ledge| ledge.has_room(solid, body.feet))?;
        // A body that is about to land grabs nothing, as the ground ahead may be only a slope or stairs.
        Walker::floor(solid, body.feet).is_none().then_some(ledge)
    }

    /// The velocity of a body that climbs onto the ledge. It still collides with the map on its way.
    pub fn climbing_velocity(self, feet: Vec3) -> Vec3 {
        ((self.0 - feet).with_y(0.0).normalize_or_zero() * FORWARD_MPS).with_y(CLIMB_MPS)
    }

    /// Whether a climb has ended, at the top or under an obstacle.
    pub fn is_climb_over(self, body: &Walker) -> bool {
        body.feet.y >= self.0.y || body.velocity.y <= 0.0
    }

    /// Whether a body can rise from `feet` to the height of the ledge, move over it, and stand there.
    fn has_room(self, solid: &Solid, feet: Vec3) -> bool {
        let risen = feet.with_y(self.0.y);
        let is_clear_at =
            |height_m: f32| solid.is_clear(risen + Vec3::Y * height_m, self.0 + Vec3::Y * height_m);
        let reach = Vec3::splat(Walker::RADIUS_M);
        let nearby = solid.triangles_near(self.0 - reach, self.0 + reach.with_y(Walker::HEIGHT_M));
        solid.is_clear(feet + Vec3::Y * Walker::STEP_M, risen + Vec3::Y * Walker::HEIGHT_M)
            && [Walker::STEP_M, Walker::HEIGHT_M].into_iter().all(is_clear_at)
            && Walker::standing_height(nearby.map(|triangle| *triangle.vertices()), self.0, 0.0).is_some()
    }
}
