//! Finds the polygons of a navmesh that lie near a point.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use super::Place;
use crate::solid::{leaves_near, nearest_to_origin};

/// How far above a point the mesh may be.
const ABOVE_M: f32 = 0.7;

/// A box to search round a point.
struct SearchBox {
    around_m: f32,
    below_m: f32,
    /// How much a difference in height counts against a level distance.
    height_weight: f32,
}

/// The boxes are tried in turn. In the small one height hardly counts, since the mesh is only roughly at the
/// floor's height and must not pull a walker sideways.
const SEARCH_BOXES: [SearchBox; 2] = [
    SearchBox { around_m: 0.3, below_m: 0.7, height_weight: 0.01 },
    SearchBox { around_m: 4.0, below_m: 5.0, height_weight: 1.0 },
];

/// Convex polygons in a bounding volume hierarchy.
pub(super) struct Surface {
    pub(super) polygons: Vec<Vec<Vec3>>,
    /// How much each polygon rises in a metre along x, and along z.
    slopes: Vec<Vec2>,
    tree: Bvh,
}

impl Surface {
    /// Each polygon must have a corner, and all must be finite.
    pub(super) fn new(polygons: Vec<Vec<Vec3>>) -> Self {
        let bounds: Vec<_> =
            polygons.iter().map(|corners| Aabb::from_points(corners.iter().copied())).collect();
        let slopes = polygons.iter().map(|corners| slope(corners)).collect();
        Self { polygons, slopes, tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds) }
    }

    pub(super) fn nearest(&self, point: Vec3) -> Option<Place> {
        SEARCH_BOXES.into_iter().find_map(|SearchBox { around_m, below_m, height_weight }| {
            let low = point - Vec3::new(around_m, below_m, around_m);
            let high = point + Vec3::new(around_m, ABOVE_M, around_m);
            let cost =
                |found: Vec3| found.xz().distance(point.xz()) + height_weight * (found.y - point.y).abs();
            self.nearest_within(point, low, high).min_by(|a, b| cost(a.point).total_cmp(&cost(b.point)))
        })
    }

    /// The highest place straight under a point, within `depth_m` of it.
    pub(super) fn under(&self, point: Vec3, depth_m: f32) -> Option<Place> {
        self.nearest_within(point, point - Vec3::Y * depth_m, point)
            .max_by(|a, b| a.point.y.total_cmp(&b.point.y))
    }

    /// The point of a polygon that is nearest to `point` when seen from above.
    pub(super) fn nearest_on(&self, polygon: u32, point: Vec3) -> Vec3 {
        let corners = &self.polygons[polygon as usize];
        let edges = || edges(corners).map(|(from, to)| ((from - point).xz(), (to - point).xz()));
        let is_over = edges().all(|(from, to)| from.perp_dot(to) <= 0.0);
        let offset = if is_over { Vec2::ZERO } else { nearest_to_origin(edges()).unwrap_or_default() };
        let nearest = point.xz() + offset;
        let rise_m = self.slopes[polygon as usize].dot(nearest - corners[0].xz());
        Vec3::new(nearest.x, corners[0].y + rise_m, nearest.y)
    }

    /// The nearest place on each polygon, if that lies in a box.
    fn nearest_within(&self, point: Vec3, low: Vec3, high: Vec3) -> impl Iterator<Item = Place> {
        leaves_near(&self.tree, low, high)
            .map(move |polygon| Place { polygon, point: self.nearest_on(polygon, point) })
            .filter(move |place| place.point.cmpge(low).all() && place.point.cmple(high).all())
    }
}

fn edges(corners: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// Twice a polygon's area, as a vector along its normal.
pub(super) fn twice_area(corners: &[Vec3]) -> Vec3 {
    edges(corners).map(|(from, to)| (from - corners[0]).cross(to - corners[0])).sum()
}

/// A polygon that has no area, or is upside down, counts as level.
fn slope(corners: &[Vec3]) -> Vec2 {
    let normal = twice_area(corners);
    if normal.y > 1e-6 { -normal.xz() / normal.y } else { Vec2::ZERO }
}
