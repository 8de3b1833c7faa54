//! Level of detail for animation. Every character moves in every frame, but one that looks small on screen
//! has its bones posed less often.

use bevy::camera::primitives::{Frustum, Sphere};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::camera::MainCamera;

/// A character skips one more frame for each multiple of this in the height that the view covers at the
/// character's distance.
const VIEW_HEIGHT_PER_SKIP_M: f32 = 24.0;
/// The longest interval between two poses. Characters out of view use it too, as their shadows may show.
const MAX_FRAMES_PER_POSE: u32 = 6;
/// The radius of a sphere round the feet that holds any character in any pose.
const BOUNDING_RADIUS_M: f32 = 3.5;

/// Decides from the main camera how often a character needs posing.
#[derive(SystemParam)]
pub(crate) struct Detail<'w, 's> {
    camera:
        Single<'w, 's, (&'static GlobalTransform, &'static Projection, &'static Frustum), With<MainCamera>>,
}

impl Detail<'_, '_> {
    pub(crate) fn is_in_view(&self, feet: Vec3) -> bool {
        let (_, _, frustum) = *self.camera;
        frustum.intersects_sphere(&Sphere { center: feet.into(), radius: BOUNDING_RADIUS_M }, false)
    }

    pub(super) fn frames_per_pose(&self, feet: Vec3) -> u32 {
        match *self.camera {
            (camera, Projection::Perspective(perspective), _) if self.is_in_view(feet) => {
                frames_per_pose(camera.translation().distance(feet), perspective.fov)
            }
            _ => MAX_FRAMES_PER_POSE,
        }
    }
}

fn frames_per_pose(distance_m: f32, field_of_view_radians: f32) -> u32 {
    let view_height_m = 2.0 * distance_m * (field_of_view_radians / 2.0).tan();
    (1 + (view_height_m / VIEW_HEIGHT_PER_SKIP_M) as u32).min(MAX_FRAMES_PER_POSE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smaller_a_character_looks_the_less_often_it_is_posed() {
        let frames = [(2.0, 60.0), (20.0, 60.0), (45.0, 60.0), (45.0, 25.0), (500.0, 60.0)]
            .map(|(distance_m, degrees): (f32, f32)| frames_per_pose(distance_m, degrees.to_radians()));
        assert_eq!(frames, [1, 1, 3, 1, MAX_FRAMES_PER_POSE]);
    }
}
