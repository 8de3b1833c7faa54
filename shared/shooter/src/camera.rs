//! Where the camera stands, and the way from its crosshair to a shot.

use glam::Vec3;
use sortie_core::Angle;
use sortie_map::Solid;

use crate::hitbox::Hitbox;
use crate::{Boom, Look};

/// The camera swings round a point this far above the feet.
const PIVOT_M: f32 = 1.6;
/// Above the pivot and behind it, when fully raised: inside the walking cylinder, so clear of any wall.
const HIGH_BOOM_M: [f32; 2] = [4.0, 0.15];
/// How many heights a rising camera tries, and how often it then halves the last gap.
const RISES: u8 = 8;
const REFINEMENTS: u8 = 6;
/// A raised camera tilts down to keep the head no farther than this below the crosshair.
const MAX_HEAD_BELOW_DEG: f32 = 22.0;
/// A camera that has stepped aside is at least this far from the head, if it can be.
const ROOMY_M: f32 = 1.25;
/// Nothing comes this near to either side of the crosshair's line, if that can be helped. It is a little less
/// than a walker's radius, so a camera straight behind the head has it beside any wall.
const ELBOW_ROOM_M: f32 = 0.35;
/// Each pair is a least distance from the head and a least elbow room, from the wanted to the bearable.
const STANDARDS_M: [(f32, f32); 2] = [(ROOMY_M, ELBOW_ROOM_M), (ShoulderCamera::TOO_CLOSE_M + 0.05, 0.1)];
/// With no room to show the player, the camera comes this near, where it sees what their head does.
const FIRST_PERSON_M: f32 = 0.6;
/// What is no farther than this behind the head is beside the player, and not in the camera's way.
const ABREAST_M: f32 = 0.3;
/// Where the muzzle's line meets the crosshair's when that is on nothing.
const FAR_M: f32 = 300.0;

/// The view over a player's shoulder. The server knows no camera; a client uses this to turn its
/// crosshair into a direction from the muzzle.
#[derive(Clone, Copy, Debug)]
pub struct ShoulderCamera {
    /// The point that it swings round, inside the player's head.
    pub pivot: Vec3,
    /// Where it is.
    pub eye: Vec3,
    /// Where it points.
    pub look: Look,
}

impl ShoulderCamera {
    /// Wider than the camera's near plane, so that it never shows the inside of a wall.
    pub const RADIUS_M: f32 = 0.18;
    /// A head that is nearer to the camera than this would fill the picture with a helmet, and is not drawn.
    pub const TOO_CLOSE_M: f32 = 1.0;

    /// The camera of a player who stands at `feet`. Scenery draws it in toward the pivot. Where that leaves no
    /// good picture, it steps aside or ducks; and where nothing does, it looks from just behind the head.
    pub fn new(solid: &Solid, feet: Vec3, look: Look) -> Self {
        for (least_m, elbow_room_m) in STANDARDS_M {
            for boom in Boom::candidates() {
                let camera = Self::on_boom(feet, look, boom).drawn_in(solid);
                if camera.eye.distance(camera.pivot) >= least_m
                    && camera.boom().looks_past_the_head(look)
                    && camera.sees_ahead(solid, elbow_room_m)
                {
                    return camera;
                }
            }
        }
        let usual = Self::unobstructed(feet, look).drawn_in(solid);
        Self { eye: usual.pivot.move_towards(usual.eye, FIRST_PERSON_M), ..usual }
    }

    /// The camera at the full length of its usual boom, whatever is there.
    pub fn unobstructed(feet: Vec3, look: Look) -> Self {
        Self::on_boom(feet, look, Boom::USUAL)
    }

    /// The camera at the end of that boom, whatever is there.
    pub fn on_boom(feet: Vec3, look: Look, boom: Boom) -> Self {
        let pivot = feet + Vec3::Y * PIVOT_M;
        Self { pivot, eye: pivot + boom.offset(look), look }
    }

    /// The boom that it is on.
    pub fn boom(&self) -> Boom {
        Boom::of_offset(self.eye - self.pivot, self.look)
    }

    /// Whether the crosshair's line reaches the player's side with that much room to its left and right.
    pub fn sees_ahead(&self, solid: &Solid, elbow_room_m: f32) -> bool {
        let sides_m = [0.0, elbow_room_m, -elbow_room_m];
        sides_m.into_iter().all(|side_m| solid.is_clear(self.eye, self.abreast(side_m)))
    }

    /// Whether the player has open space beside them as far out as this camera looks past them.
    pub fn has_elbow_room(&self, solid: &Solid) -> bool {
        solid.is_clear(self.pivot, self.abreast(ELBOW_ROOM_M))
    }

    /// The point that far to the right of where the crosshair's line draws level with the player.
    fn abreast(&self, right_m: f32) -> Vec3 {
        let forward = self.look.forward();
        let ahead_m = ((self.pivot - self.eye).dot(forward) - ABREAST_M).max(0.0);
        self.eye + forward * ahead_m + self.look.right() * right_m
    }

    fn drawn_in(self, solid: &Solid) -> Self {
        Self { eye: solid.sweep_ball(self.pivot, self.eye, Self::RADIUS_M), ..self }
    }

    /// The camera raised toward overhead until nothing hides the player, or else as far out as there is
    /// room. It may tilt down to keep them in the picture, so draw and aim by its own [`look`](Self::look).
    pub fn high(solid: &Solid, feet: Vec3, look: Look) -> Self {
        let Self { pivot, eye: low, .. } = Self::unobstructed(feet, look);
        let top = pivot + Vec3::Y * HIGH_BOOM_M[0] - Look::level(look.yaw).forward() * HIGH_BOOM_M[1];
        let eye_at = |rise| solid.sweep_ball(pivot, low.lerp(top, rise), Self::RADIUS_M);
        let is_free = |&rise: &f32| eye_at(rise) == low.lerp(top, rise);
        let rises = (0..=RISES).map(|step| f32::from(step) / f32::from(RISES));
        let eye = match rises.clone().find(is_free) {
            Some(0.0) => return Self { pivot, eye: low, look },
            Some(free) => {
                let gaps = (1..=REFINEMENTS).map(|halvings| 1.0 / f32::from(u16::from(RISES) << halvings));
                eye_at(gaps.fold(free, |free, gap| Some(free - gap).filter(is_free).unwrap_or(free)))
            }
            None => rises
                .map(eye_at)
                .fold(pivot, |best, eye| if eye.distance(pivot) > best.distance(pivot) { eye } else { best }),
        };
        let to_head = Look::along((pivot - eye).reject_from_normalized(look.right())).pitch.radians();
        let pitch = Angle::from_radians(look.pitch.radians().min(to_head + MAX_HEAD_BELOW_DEG.to_radians()));
        Self { pivot, eye, look: Look { pitch, ..look } }
    }

    /// The direction from `muzzle` to whatever is under the crosshair.
    pub(crate) fn aim(&self, solid: &Solid, muzzle: Vec3, targets: impl Iterator<Item = Hitbox>) -> Vec3 {
        let forward = self.look.forward();
        // What lies between the camera and the muzzle is behind the player, and no target.
        let start = self.eye + forward * ((muzzle - self.eye).dot(forward) + 0.1).max(0.0);
        let to_wall = forward * solid.ray(start, forward, FAR_M).unwrap_or(FAR_M);
        let hits = targets.filter_map(|target| target.sweep(start, start + to_wall));
        let reach = hits.map(|hit| hit.fraction).fold(1.0, f32::min);
        // A little way in, or a shot at the very edge of a shape could pass it by.
        (start + to_wall * reach + forward * 0.02 - muzzle).normalize_or(forward)
    }
}

#[cfg(test)]
mod tests {
    use sortie_map_import::Blockout;

    use super::*;

    /// A wall's face is this far from a walker who is pressed against it.
    const TOUCHING_M: f32 = 0.402;

    /// The camera of a player at the origin among those blocks, for each yaw in degrees.
    fn cameras(blocks: &[([f32; 3], [f32; 3])], yaws_deg: &[f32]) -> Vec<ShoulderCamera> {
        let blockout = blocks.iter().fold(Blockout::floor(30.0), |map, &(low, high)| map.block(low, high));
        let solid = blockout.build().unwrap().solid;
        let mut cameras = Vec::new();
        for yaw_deg in yaws_deg {
            let look =
                Look { yaw: Angle::from_radians(yaw_deg.to_radians()), pitch: Angle::from_radians(-0.06) };
            let camera = ShoulderCamera::new(&solid, Vec3::ZERO, look);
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
        assert!(camera.eye.abs_diff_eq(Vec3::new(0.75, 2.03, 2.99), 0.01), "{camera:?}");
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
