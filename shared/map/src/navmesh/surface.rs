//! Finds the nearest point of a navmesh.
//!
//! landmass has such a query, but it reads every polygon, and off an obtuse corner it gives a point that is
//! not the nearest, which makes a walker jump.

use glam::{Vec3, Vec3Swizzles};

use crate::solid::nearest_from_above;
use crate::{MapError, Solid};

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

/// The navmesh's detail triangles, which follow the floor.
pub(super) struct Surface(Solid);

impl Surface {
    pub(super) fn new(triangles: &[[Vec3; 3]]) -> Result<Self, MapError> {
        Solid::from_triangles(triangles).map(Self)
    }

    pub(super) fn nearest(&self, point: Vec3) -> Option<Vec3> {
        SEARCH_BOXES.into_iter().find_map(|SearchBox { around_m, below_m, height_weight }| {
            let low = point - Vec3::new(around_m, below_m, around_m);
            let high = point + Vec3::new(around_m, ABOVE_M, around_m);
            let cost =
                |found: &Vec3| found.xz().distance(point.xz()) + height_weight * (found.y - point.y).abs();
            self.0
                .triangles_near(low, high)
                .filter_map(|triangle| nearest_from_above(&triangle, point))
                .filter(|found| found.cmpge(low).all() && found.cmple(high).all())
                .min_by(|a, b| cost(a).total_cmp(&cost(b)))
        })
    }
}
