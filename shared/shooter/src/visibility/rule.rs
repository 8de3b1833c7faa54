//! The exact definition of being visible, which the filter approximates from the safe side.

use glam::Vec3;
use sortie_map::Solid;

use crate::ShoulderCamera;
use crate::combat::{BODY_RADIUS_M, CHEST_M};

/// A player can hear an opponent's footsteps within this distance.
pub(super) const NEAR_M: f32 = 10.0;
/// The heights of the knees, the chest and the crown. Boots that show under a door do not count as visible.
pub(super) const BODY_HEIGHTS_M: [f32; 3] = [0.4, CHEST_M, 1.8];

/// Whether an opponent who stands at `feet` is in line of sight of the camera, or of its player's head.
pub fn is_in_sight(solid: &Solid, camera: &ShoulderCamera, feet: Vec3) -> bool {
    let [knees, chest, crown] = BODY_HEIGHTS_M.map(|height| feet + Vec3::Y * height);
    let aside = (chest - camera.pivot).cross(Vec3::Y).normalize_or_zero() * BODY_RADIUS_M;
    let parts = [crown, chest + aside, chest - aside, chest, knees];
    [camera.pivot, camera.eye].iter().any(|&eye| parts.iter().any(|&part| solid.is_clear(eye, part)))
}

/// Whether an opponent can be heard, and so is sent whatever stands between.
pub fn is_near(feet: Vec3, other_feet: Vec3) -> bool {
    feet.distance_squared(other_feet) <= NEAR_M * NEAR_M
}
