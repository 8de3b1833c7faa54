//! A baked navmesh as plain data, and the checks that make it safe to search.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Link, LinkKind};
use crate::limits::{Budget, is_within};
use crate::{Limit, MapError, Navmesh};

/// How many corners a polygon may have. A baked one has at most about 90.
const CORNERS: std::ops::RangeInclusive<usize> = 3..=256;

/// Convex polygons of floor, and the ways from one to another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NavmeshData {
    /// The corners of each polygon, anticlockwise from above. A polygon is flat, and within a step of the floor.
    pub polygons: Vec<Vec<Vec3>>,
    /// Where a body walks between two polygons, in either direction.
    pub portals: Vec<Portal>,
    /// Where a body jumps or drops from one polygon to another.
    pub links: Vec<Link>,
}

/// A stretch of edge that two polygons share.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Portal {
    /// Indices into [`NavmeshData::polygons`].
    pub polygons: [u32; 2],
    /// The left and the right end, as seen from the first polygon.
    pub ends: [Vec3; 2],
}

impl NavmeshData {
    /// Checks every count, index and number. The shapes are not checked, as no query relies on them to end.
    pub(super) fn validate(&self) -> Result<(), MapError> {
        Limit::NAVMESH_POLYGONS.check(self.polygons.len())?;
        let mut points = Budget::new(Limit::NAVMESH_POINTS);
        points.spend(2 * (self.portals.len() + self.links.len()))?;
        for corners in &self.polygons {
            points.spend(corners.len())?;
        }
        if self.polygons.is_empty() || self.polygons.iter().any(|corners| !CORNERS.contains(&corners.len())) {
            return Err(MapError::InvalidData(
                "the navmesh has no polygon, or one with too few or too many corners",
            ));
        }
        let portals = self.portals.iter().map(|portal| (portal.polygons, portal.ends));
        let crossings = portals.chain(self.links.iter().map(|link| (link.polygons, [link.from, link.to])));
        let mut indices = crossings.clone().flat_map(|(polygons, _)| polygons);
        if indices.any(|index| index as usize >= self.polygons.len()) {
            return Err(MapError::InvalidData("a portal or a link has an index out of range"));
        }
        let mut points = self.polygons.iter().flatten().copied().chain(crossings.flat_map(|(_, ends)| ends));
        if !points.all(|point| is_within(point, Navmesh::MAX_OFFSET_M)) {
            return Err(MapError::InvalidData("a point of the navmesh is out of range"));
        }
        if self
            .links
            .iter()
            .any(|link| matches!(link.kind, LinkKind::Jump { run_up_m } if !run_up_m.is_finite()))
        {
            return Err(MapError::InvalidData("a link's run-up is not finite"));
        }
        Ok(())
    }
}
