//! The edges through which a path crosses from one polygon to the next.
//!
//! landmass straightens a path with the funnel algorithm. If the next portal, or the path's goal, lies behind
//! the portal that the path has just crossed, its funnel swings between that portal's ends for ever and fills
//! the memory. So every corner is checked against the portals when a mesh is loaded, and every goal before a
//! search.

use glam::Vec3;
use landmass::CoordinateSystem;

use super::YUp;

/// An edge that a polygon shares with a neighbour.
pub(super) struct Portal {
    /// The ends of the edge, in the polygon's own anticlockwise order.
    pub(super) ends: [Vec3; 2],
    /// The index of the polygon on the other side.
    pub(super) neighbour: usize,
}

impl Portal {
    /// Whether a point is on the edge's line or on the polygon's side of it, seen from above. It repeats the
    /// funnel's arithmetic from both ends, so that the two cannot round differently.
    pub(super) fn is_facing(&self, point: Vec3) -> bool {
        let [from, to, point] =
            [self.ends[0], self.ends[1], point].map(|it| YUp::to_landmass(&it).truncate());
        (to - from).perp_dot(point - from) >= 0.0 && (from - to).perp_dot(point - to) <= 0.0
    }
}
