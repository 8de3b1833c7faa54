//! Queries against a map's collision mesh.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec3A, Vec3Swizzles};
use rapier3d::parry::math::Pose;
use rapier3d::parry::partitioning::{Bvh, BvhNode};
use rapier3d::parry::query::{Ray, RayCast, ShapeCastOptions, cast_shapes, intersection_test};
use rapier3d::parry::shape::{Ball, Cuboid, SharedShape, TriMesh, Triangle};

use crate::{CollisionMesh, MapError};

/// Everything that stops bodies, bullets and sight. Both sides of a triangle are solid. Clones share the
/// mesh.
#[derive(Clone)]
pub struct Solid {
    mesh: Arc<TriMesh>,
}

/// Where a ray meets a triangle.
#[derive(Clone, Copy, Debug)]
pub struct RayHit {
    /// How far the ray has gone.
    pub distance_m: f32,
    /// The triangle's unit normal on the side that is hit.
    pub normal: Vec3,
    /// Whether that side is its back, as it is from inside a block.
    pub is_back: bool,
}

impl Solid {
    /// Validates a mesh, which may hold any values, and indexes it for queries.
    pub fn new(collision: &CollisionMesh) -> Result<Self, MapError> {
        let triangles = collision.validated_triangles()?;
        let indices = (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        let mesh = TriMesh::new(triangles.concat(), indices).map_err(|_| MapError::NoCollision)?;
        Ok(Self { mesh: Arc::new(mesh) })
    }

    /// How far a ray goes along a unit `direction` before it hits, if it does within `range_m`.
    pub fn ray(&self, origin: Vec3, direction: Vec3, range_m: f32) -> Option<f32> {
        self.mesh.cast_local_ray(&Ray::new(origin, direction), range_m, false)
    }

    /// Like [`Self::ray`], and also says what is hit.
    pub fn ray_hit(&self, origin: Vec3, direction: Vec3, range_m: f32) -> Option<RayHit> {
        let hit = self.mesh.cast_local_ray_and_get_normal(&Ray::new(origin, direction), range_m, false)?;
        Some(RayHit {
            distance_m: hit.time_of_impact,
            normal: hit.normal,
            is_back: self.mesh.is_backface(hit.feature),
        })
    }

    /// Whether nothing stands between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.ray(from, to - from, 1.0).is_none()
    }

    /// Where a ball that sets out from `from` toward `to` comes to rest.
    pub fn sweep_ball(&self, from: Vec3, to: Vec3, radius_m: f32) -> Vec3 {
        let options =
            ShapeCastOptions { stop_at_penetration: false, ..ShapeCastOptions::with_max_time_of_impact(1.0) };
        let ball = Ball::new(radius_m);
        let start = Pose::from_translation(from);
        match cast_shapes(&start, to - from, &ball, &Pose::IDENTITY, Vec3::ZERO, self.mesh.as_ref(), options)
        {
            Ok(Some(hit)) => from.lerp(to, hit.time_of_impact),
            Ok(None) | Err(_) => to,
        }
    }

    /// Whether any surface passes through a box that is turned about its centre.
    pub fn touches_box(&self, centre: Vec3, rotation: Quat, half_size_m: Vec3) -> bool {
        let pose = Pose::from_parts(centre, rotation);
        let test = intersection_test(&pose, &Cuboid::new(half_size_m), &Pose::IDENTITY, self.mesh.as_ref());
        test.is_ok_and(|result| result.intersecting)
    }

    /// The lowest and the highest corner of the box round everything.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let bounds = self.mesh.local_aabb();
        (bounds.mins, bounds.maxs)
    }

    /// How many triangles collide.
    pub fn triangle_count(&self) -> usize {
        self.mesh.num_triangles()
    }

    /// The mesh as the shape of a collider.
    pub(crate) fn shape(&self) -> SharedShape {
        SharedShape(self.mesh.clone())
    }

    /// The corners of every triangle, in their original order.
    pub(crate) fn triangles(&self) -> Vec<[Vec3; 3]> {
        self.mesh.triangles().map(|triangle| [triangle.a, triangle.b, triangle.c]).collect()
    }

    /// How many triangles may touch a box.
    pub fn count_near(&self, low: Vec3, high: Vec3) -> usize {
        leaves_near(self.mesh.bvh(), low, high).count()
    }

    /// The triangles that may touch a box.
    pub(crate) fn triangles_near(&self, low: Vec3, high: Vec3) -> impl Iterator<Item = Triangle> {
        leaves_near(self.mesh.bvh(), low, high).map(|index| self.mesh.triangle(index))
    }
}

/// The leaves of a tree whose bounds touch a box.
pub(crate) fn leaves_near(tree: &Bvh, low: Vec3, high: Vec3) -> impl Iterator<Item = u32> {
    let low = Vec3A::from(low);
    let high = Vec3A::from(high);
    tree.leaves(move |node: &BvhNode| (low.cmple(node.maxs().into()) & high.cmpge(node.mins().into())).all())
}

/// The point of a triangle that is nearest to `point` when seen from above. A vertical triangle has none.
pub(crate) fn nearest_from_above(triangle: &Triangle, point: Vec3) -> Option<Vec3> {
    let normal = triangle.scaled_normal();
    (normal.y.abs() > 1e-6).then(|| {
        let [a, b, c] = triangle.vertices().map(|corner| corner.xz() - point.xz());
        let edges = [(a, b), (b, c), (c, a)];
        let is_over = edges.iter().all(|(from, to)| from.perp_dot(*to) * normal.y <= 0.0);
        let offset =
            if is_over { Vec2::ZERO } else { nearest_to_origin(edges.into_iter()).unwrap_or_default() };
        // For a point right over an edge, the offset is only a rounding error, and is ignored.
        let nearest = if offset.abs_diff_eq(Vec2::ZERO, 1e-5) {
            point
        } else {
            point + Vec3::new(offset.x, 0.0, offset.y)
        };
        nearest.with_y(triangle.a.y - normal.xz().dot((nearest - triangle.a).xz()) / normal.y)
    })
}

/// The point on any of the segments that is nearest to the origin.
pub(crate) fn nearest_to_origin(segments: impl Iterator<Item = (Vec2, Vec2)>) -> Option<Vec2> {
    segments
        .map(|(a, b)| a.lerp(b, (a.dot(a - b) / a.distance_squared(b).max(1e-12)).clamp(0.0, 1.0)))
        .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
}
