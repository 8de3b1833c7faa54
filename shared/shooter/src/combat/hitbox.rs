//! The shapes that bullets hit.

use glam::Vec3;

use super::{HEAD_M, Pose};

pub(crate) const BODY_RADIUS_M: f32 = 0.35;
/// The heights of the two ends of the capsule's axis, for a standing body.
const BODY_AXIS_M: [f32; 2] = [0.35, 1.12];
const HEAD_RADIUS_M: f32 = 0.2;

/// An upright capsule for the body, with a sphere on top for the head.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hitbox {
    pub(crate) pose: Pose,
    pub(crate) scale: f32,
}

/// A body's hitbox in world space, for drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HitShapes {
    /// The centres of the capsule's lower and upper ends.
    pub body: [Vec3; 2],
    /// The capsule's radius.
    pub body_radius_m: f32,
    /// The centre of the head.
    pub head: Vec3,
    /// The head's radius.
    pub head_radius_m: f32,
}

/// The point at which a segment first touches a hitbox.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// How far along the segment the point is, from 0 to 1.
    pub(crate) fraction: f32,
    pub(crate) is_head: bool,
}

impl Hitbox {
    /// A sphere of this radius round a standing body's chest holds the hitbox at any height, at a scale of 1.
    pub(super) const BOUNDING_RADIUS_M: f32 = 1.2;

    /// The points to aim at, in order of preference.
    pub(crate) fn aim_points(self) -> [Vec3; 2] {
        self.pose.aim_heights_m().map(|height_m| self.point_at(height_m))
    }

    pub(crate) fn shapes(self) -> HitShapes {
        let [low_m, high_m, head_m] = self.sphere_heights_m();
        HitShapes {
            body: [self.point_at(low_m), self.point_at(high_m)],
            body_radius_m: BODY_RADIUS_M * self.scale,
            head: self.point_at(head_m),
            head_radius_m: HEAD_RADIUS_M * self.scale,
        }
    }

    /// Finds where a segment first touches the hitbox.
    pub(crate) fn sweep(self, from: Vec3, to: Vec3) -> Option<Contact> {
        let start = (from - self.pose.feet) / self.scale;
        let way = (to - from) / self.scale;
        let [low_m, high_m, head_m] = self.sphere_heights_m();
        let cylinder = enter_sphere(start.with_y(0.0), way.with_y(0.0), BODY_RADIUS_M)
            .filter(|fraction| (low_m..=high_m).contains(&(start.y + way.y * fraction)));
        let sphere = |height_m: f32, radius_m| enter_sphere(start - Vec3::Y * height_m, way, radius_m);
        let parts = [
            (cylinder, false),
            (sphere(low_m, BODY_RADIUS_M), false),
            (sphere(high_m, BODY_RADIUS_M), false),
            (sphere(head_m, HEAD_RADIUS_M), true),
        ];
        parts
            .into_iter()
            .filter_map(|(fraction, is_head)| Some(Contact { fraction: fraction?, is_head }))
            .min_by(|a, b| a.fraction.total_cmp(&b.fraction))
    }

    /// The heights of the capsule's lower end, its upper end and the head, before scaling.
    fn sphere_heights_m(self) -> [f32; 3] {
        [BODY_AXIS_M[0], BODY_AXIS_M[1] - self.pose.lowered_m, HEAD_M - self.pose.lowered_m]
    }

    /// The point on the axis at that height, which is given before scaling.
    fn point_at(self, height_m: f32) -> Vec3 {
        self.pose.feet + Vec3::Y * height_m * self.scale
    }
}

/// The fraction of `way` at which a point that moves from `start` enters a sphere round the origin. It is 0
/// if the point starts inside.
pub(crate) fn enter_sphere(start: Vec3, way: Vec3, radius: f32) -> Option<f32> {
    if start.length_squared() <= radius * radius {
        return Some(0.0);
    }
    // This works from the closest point, because the quadratic formula loses the sphere in rounding at long
    // range.
    let closest = -start.dot(way) / way.length_squared();
    let depth = radius * radius - (start + way * closest).length_squared();
    let fraction = closest - (depth / way.length_squared()).sqrt();
    (0.0..=1.0).contains(&fraction).then_some(fraction)
}
