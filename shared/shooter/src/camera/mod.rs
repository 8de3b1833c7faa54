//! Where the third-person camera stands, and how its crosshair becomes a direction of fire.

mod offset;

use glam::Vec3;
pub use offset::CameraOffset;
use sortie_core::Angle;
use sortie_map::Solid;

use crate::{Look, Shoulder};

/// The camera orbits a point this far above the feet.
const PIVOT_M: f32 = 1.6;
/// A fully raised camera is this far above the pivot.
const RAISED_UP_M: f32 = 4.0;
/// A fully raised camera is this far behind the pivot. That is inside the player's collision cylinder, so it
/// is clear of any wall.
const RAISED_BACK_M: f32 = 0.15;
/// How many heights a rising camera tries.
const RISES: u8 = 8;
/// How often a rising camera then halves the gap between the last blocked height and the first free one.
const REFINEMENTS: u8 = 6;
/// A raised camera tilts down to keep the head no farther than this below the crosshair.
const MAX_HEAD_BELOW_DEG: f32 = 22.0;
/// A camera that has stepped aside is at least this far from the head, if it can be.
const PREFERRED_DISTANCE_M: f32 = 1.25;
/// Nothing comes this near to either side of the crosshair's line, if that can be helped. It is a little less
/// than a player's radius, so a camera straight behind the head has this clearance beside any wall.
const SIDE_CLEARANCE_M: f32 = 0.35;
/// Each pair is a least distance from the head and a least side clearance: first the preferred, then the
/// bearable.
const REQUIREMENTS_M: [(f32, f32); 2] =
    [(PREFERRED_DISTANCE_M, SIDE_CLEARANCE_M), (ShoulderCamera::TOO_CLOSE_M + 0.05, 0.1)];
/// With no room to show the player, the camera comes this near, where it sees what their head does.
const FIRST_PERSON_M: f32 = 0.6;
/// Scenery that is no farther than this behind the head is beside the player, and not in the camera's way.
const BESIDE_PLAYER_M: f32 = 0.3;
/// When the crosshair is on nothing, the line of fire meets its line at this distance.
const FAR_M: f32 = 300.0;

/// The view over a player's shoulder. The server has no camera: a client uses this to turn its crosshair into
/// a direction from the muzzle.
#[derive(Clone, Copy, Debug)]
pub struct ShoulderCamera {
    /// The point that the camera orbits, inside the player's head.
    pub pivot: Vec3,
    /// The camera's position.
    pub eye: Vec3,
    /// The direction that the camera points in.
    pub look: Look,
}

impl ShoulderCamera {
    /// The camera's collision radius. It is wider than the near plane, so the inside of a wall never shows.
    pub const RADIUS_M: f32 = 0.18;
    /// A head that is nearer to the camera than this would fill the screen with a helmet, and is not drawn.
    pub const TOO_CLOSE_M: f32 = 1.0;

    /// The camera of a player who stands at `feet`, which are lowered by a crouch's
    /// [drop](crate::Height::camera_drop_m). Scenery pulls it in toward the pivot. Where that leaves
    /// no good view, it steps aside or ducks. Where nothing helps, it looks from just behind the head.
    pub fn new(solid: &Solid, feet: Vec3, look: Look, shoulder: Shoulder) -> Self {
        for (min_distance_m, side_clearance_m) in REQUIREMENTS_M {
            for offset in CameraOffset::candidates() {
                let camera = Self::with_offset(feet, look, offset.over(shoulder)).pulled_in(solid);
                if camera.eye.distance(camera.pivot) >= min_distance_m
                    && camera.offset().looks_past_the_head(look)
                    && camera.sees_ahead(solid, side_clearance_m)
                {
                    return camera;
                }
            }
        }
        let usual = Self::unobstructed(feet, look, shoulder).pulled_in(solid);
        Self { eye: usual.pivot.move_towards(usual.eye, FIRST_PERSON_M), ..usual }
    }

    /// The camera at its usual offset, whatever scenery is there.
    pub fn unobstructed(feet: Vec3, look: Look, shoulder: Shoulder) -> Self {
        Self::with_offset(feet, look, CameraOffset::USUAL.over(shoulder))
    }

    /// The camera at that offset, whatever scenery is there.
    pub fn with_offset(feet: Vec3, look: Look, offset: CameraOffset) -> Self {
        let pivot = feet + Vec3::Y * PIVOT_M;
        Self { pivot, eye: pivot + offset.to_world(look), look }
    }

    /// The camera's offset from the pivot.
    pub fn offset(&self) -> CameraOffset {
        CameraOffset::from_world(self.eye - self.pivot, self.look)
    }

    /// Whether the crosshair's line gets as far as the player, with that much clearance to its left and
    /// right.
    pub fn sees_ahead(&self, solid: &Solid, side_clearance_m: f32) -> bool {
        let sides_m = [0.0, side_clearance_m, -side_clearance_m];
        sides_m.into_iter().all(|side_m| solid.is_clear(self.eye, self.beside_player(side_m)))
    }

    /// Whether the player has open space beside them, as far out as this camera looks past them.
    pub fn has_side_clearance(&self, solid: &Solid, shoulder: Shoulder) -> bool {
        solid.is_clear(self.pivot, self.beside_player(SIDE_CLEARANCE_M * shoulder.sign()))
    }

    /// The point that far to the right of where the crosshair's line passes the player.
    fn beside_player(&self, right_m: f32) -> Vec3 {
        let forward = self.look.forward();
        let ahead_m = ((self.pivot - self.eye).dot(forward) - BESIDE_PLAYER_M).max(0.0);
        self.eye + forward * ahead_m + self.look.right() * right_m
    }

    /// The camera moved toward the pivot until no scenery is between them.
    fn pulled_in(self, solid: &Solid) -> Self {
        Self { eye: solid.sweep_ball(self.pivot, self.eye, Self::RADIUS_M), ..self }
    }

    /// The camera raised toward overhead until nothing hides the player, or else as far out as there is room.
    /// It may tilt down to keep the player on screen, so draw and aim by its own [`look`](Self::look).
    pub fn high(solid: &Solid, feet: Vec3, look: Look, shoulder: Shoulder) -> Self {
        let Self { pivot, eye: low, .. } = Self::unobstructed(feet, look, shoulder);
        let top = pivot + Vec3::Y * RAISED_UP_M - Look::level(look.yaw).forward() * RAISED_BACK_M;
        let eye_at = |rise| solid.sweep_ball(pivot, low.lerp(top, rise), Self::RADIUS_M);
        let is_free = |&rise: &f32| eye_at(rise) == low.lerp(top, rise);
        let rises = (0..=RISES).map(|step| f32::from(step) / f32::from(RISES));
        let eye = match rises.clone().find(is_free) {
            Some(0.0) => return Self { pivot, eye: low, look },
            Some(mut free) => {
                for halvings in 1..=REFINEMENTS {
                    let lower = free - 1.0 / f32::from(u16::from(RISES) << halvings);
                    if is_free(&lower) {
                        free = lower;
                    }
                }
                eye_at(free)
            }
            None => rises
                .map(eye_at)
                .fold(pivot, |best, eye| if eye.distance(pivot) > best.distance(pivot) { eye } else { best }),
        };
        let to_head = Look::along((pivot - eye).reject_from_normalized(look.right())).pitch.radians();
        let pitch = Angle::from_radians(look.pitch.radians().min(to_head + MAX_HEAD_BELOW_DEG.to_radians()));
        Self { pivot, eye, look: Look { pitch, ..look } }
    }

    /// The point under the crosshair. `first_contact` gives the fraction of a segment at which it first touches
    /// something other than the map.
    pub(crate) fn target(
        &self,
        solid: &Solid,
        muzzle: Vec3,
        first_contact: impl Fn(Vec3, Vec3) -> Option<f32>,
    ) -> Vec3 {
        let forward = self.look.forward();
        // Whatever lies between the camera and the muzzle is behind the player, and is no target.
        let start = self.eye + forward * ((muzzle - self.eye).dot(forward) + 0.1).max(0.0);
        let to_wall = forward * solid.ray(start, forward, FAR_M).unwrap_or(FAR_M);
        // The point is a little inside the shape, or a shot at its very edge could pass it by.
        start + to_wall * first_contact(start, start + to_wall).unwrap_or(1.0) + forward * 0.015
    }
}

#[cfg(test)]
mod tests {
    use sortie_map_import::Blockout;

    use super::*;

    /// A wall's face is this far from a player who is pressed against it.
    const TOUCHING_M: f32 = 0.402;

    /// The camera of a player at the origin among those blocks, for each yaw in degrees.
    fn cameras(blocks: &[([f32; 3], [f32; 3])], yaws_deg: &[f32]) -> Vec<ShoulderCamera> {
        let blockout = blocks.iter().fold(Blockout::floor(30.0), |map, &(low, high)| map.block(low, high));
        let solid = blockout.build().unwrap().solid;
        let mut cameras = Vec::new();
        for yaw_deg in yaws_deg {
            let look =
                Look { yaw: Angle::from_radians(yaw_deg.to_radians()), pitch: Angle::from_radians(-0.06) };
            let camera = ShoulderCamera::new(&solid, Vec3::ZERO, look, Shoulder::Right);
            assert!(solid.is_clear(camera.pivot, camera.eye) && camera.sees_ahead(&solid, 0.0), "{camera:?}");
            cameras.push(camera);
        }
        cameras
    }

    fn length_m(camera: &ShoulderCamera) -> f32 {
        camera.eye.distance(camera.pivot)
    }

    const RIGHT_WALL: ([f32; 3], [f32; 3]) = ([TOUCHING_M, 0.0, -6.0], [3.0, 3.0, 6.0]);
    const LEFT_WALL: ([f32; 3], [f32; 3]) = ([-3.0, 0.0, -6.0], [-TOUCHING_M, 3.0, 6.0]);
    const BACK_WALL: ([f32; 3], [f32; 3]) = ([-6.0, 0.0, TOUCHING_M], [6.0, 3.0, 3.0]);
    const CEILING: ([f32; 3], [f32; 3]) = ([-6.0, 1.85, -6.0], [6.0, 2.0, 6.0]);

    #[test]
    fn in_the_open_the_camera_is_over_the_right_shoulder() {
        let camera = cameras(&[], &[0.0])[0];
        assert!(camera.eye.abs_diff_eq(Vec3::new(0.75, 2.18, 2.99), 0.01), "{camera:?}");
    }

    #[test]
    fn beside_a_wall_the_camera_steps_away_from_it_and_stays_behind_the_player() {
        let camera = cameras(&[RIGHT_WALL], &[0.0])[0];
        assert!(camera.eye.x < 0.06 && camera.eye.z > 1.7, "{camera:?}");
    }

    #[test]
    fn the_player_stays_in_the_picture_beside_a_wall_in_a_corridor_and_under_a_low_ceiling() {
        let places = [
            cameras(&[RIGHT_WALL], &[-90.0, -45.0, -10.0, 10.0, 25.0]),
            cameras(&[LEFT_WALL], &[-20.0, 0.0, 45.0]),
            cameras(&[LEFT_WALL, RIGHT_WALL], &[-5.0, 0.0, 5.0, 180.0]),
            cameras(&[CEILING], &[0.0, 90.0]),
            cameras(&[CEILING, RIGHT_WALL], &[0.0, 10.0]),
        ];
        for camera in places.concat() {
            assert!(length_m(&camera) > ShoulderCamera::TOO_CLOSE_M, "{camera:?}");
        }
    }

    #[test]
    fn backed_into_a_corner_the_camera_sees_what_the_head_does() {
        for camera in cameras(&[RIGHT_WALL, BACK_WALL], &[0.0, 45.0, 90.0]) {
            assert!(length_m(&camera) <= FIRST_PERSON_M, "{camera:?}");
        }
    }
}
