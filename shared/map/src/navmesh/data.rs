//! A baked navmesh as plain data, and the checks that make it safe to search.

use std::collections::BTreeMap;

use glam::Vec3;
use landmass::{HeightNavigationMesh, HeightPolygon, NavigationMesh, ValidNavigationMesh};
use serde::{Deserialize, Serialize};

use super::YUp;
use super::portal::Portal;
use crate::limits::{Budget, is_within};
use crate::{Limit, MapError, Navmesh};

/// Recast numbers a polygon's detail vertices and triangles in 8 bits.
const MAX_DETAILS_PER_POLYGON: usize = 255;

/// The polygons of one connected walkable area.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NavmeshData {
    /// The corners that the polygons share.
    pub vertices: Vec<Vec3>,
    /// Two polygons are neighbours if they have the two vertices of an edge in common.
    pub polygons: Vec<NavmeshPolygon>,
    /// A point on the floor near the middle of each polygon. Finding them takes a search for each, which a
    /// hostile mesh could make slow, so they are stored.
    pub centres: Vec<Vec3>,
}

/// One convex polygon. It may span a ramp and the floor beside it, so a detail mesh gives its real heights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NavmeshPolygon {
    /// Indices into [`NavmeshData::vertices`], anticlockwise from above.
    pub corners: Vec<u16>,
    /// The vertices of the detail mesh.
    pub detail_vertices: Vec<Vec3>,
    /// Indices into `detail_vertices`, anticlockwise from above.
    pub detail_triangles: Vec<[u8; 3]>,
}

/// The other methods may be called only after [`Self::check_ranges`] has passed.
impl NavmeshData {
    /// Checks every count, index and coordinate.
    pub(super) fn check_ranges(&self) -> Result<(), MapError> {
        Limit::NAVMESH_POLYGONS.check(self.polygons.len())?;
        if !(1..=self.polygons.len()).contains(&self.centres.len()) {
            return Err(MapError::InvalidData("the navmesh has the wrong number of centres"));
        }
        let mut triangles = Budget::new(Limit::NAVMESH_TRIANGLES);
        for polygon in &self.polygons {
            triangles.spend(polygon.detail_triangles.len())?;
            polygon.check_ranges(self.vertices.len())?;
        }
        let details = self.polygons.iter().flat_map(|polygon| &polygon.detail_vertices);
        let mut points = self.vertices.iter().chain(&self.centres).chain(details);
        if !points.all(|&point| is_within(point, Navmesh::MAX_OFFSET_M)) {
            return Err(MapError::InvalidData("a point of the navmesh is out of range"));
        }
        Ok(())
    }

    /// The corners of each polygon.
    pub(super) fn outlines(&self) -> Vec<Vec<Vec3>> {
        self.polygons.iter().map(|polygon| self.outline(polygon).collect()).collect()
    }

    /// The triangles of all the detail meshes.
    pub(super) fn detail_triangles(&self) -> Vec<[Vec3; 3]> {
        let mut triangles = Vec::new();
        for polygon in &self.polygons {
            for triangle in &polygon.detail_triangles {
                triangles.push(triangle.map(|index| polygon.detail_vertices[usize::from(index)]));
            }
        }
        triangles
    }

    /// For each polygon, the edges that it shares with a neighbour. Fails unless the mesh is connected, and
    /// each polygon lies wholly on its own side of those edges.
    pub(super) fn portals(&self) -> Result<Vec<Vec<Portal>>, MapError> {
        let folded = || MapError::InvalidData("the navmesh folds over itself");
        let mut owners = BTreeMap::new();
        for (index, polygon) in self.polygons.iter().enumerate() {
            for edge in polygon.edges() {
                // Neighbours run along their common edge in opposite directions.
                if owners.insert(edge, index).is_some() {
                    return Err(folded());
                }
            }
        }
        let mut all_portals = Vec::new();
        for polygon in &self.polygons {
            let mut portals = Vec::new();
            for [from, to] in polygon.edges() {
                let Some(&neighbour) = owners.get(&[to, from]) else { continue };
                let portal = Portal { ends: [self.vertex(from), self.vertex(to)], neighbour };
                if !self.outline(polygon).all(|corner| portal.is_facing(corner)) {
                    return Err(folded());
                }
                portals.push(portal);
            }
            all_portals.push(portals);
        }
        if !is_connected(&all_portals) {
            return Err(MapError::InvalidData("the navmesh is in several pieces"));
        }
        Ok(all_portals)
    }

    /// The mesh in landmass's form. Each polygon's type is its own index, as landmass has no other way to
    /// say which polygon a point is on. Every type costs the same to cross.
    pub(super) fn to_landmass(&self) -> Result<ValidNavigationMesh<YUp>, MapError> {
        let mut heights =
            HeightNavigationMesh { polygons: Vec::new(), vertices: Vec::new(), triangles: Vec::new() };
        let mut polygons = Vec::new();
        for polygon in &self.polygons {
            polygons.push(polygon.corners.iter().copied().map(usize::from).collect());
            heights.polygons.push(HeightPolygon {
                base_vertex_index: heights.vertices.len() as u32,
                vertex_count: polygon.detail_vertices.len() as u32,
                base_triangle_index: heights.triangles.len() as u32,
                triangle_count: polygon.detail_triangles.len() as u32,
            });
            heights.vertices.extend(&polygon.detail_vertices);
            heights.triangles.extend(&polygon.detail_triangles);
        }
        let mesh = NavigationMesh {
            vertices: self.vertices.clone(),
            polygons,
            polygon_type_indices: (0..self.polygons.len()).collect(),
            height_mesh: Some(heights),
        };
        mesh.validate().map_err(|_| MapError::InvalidData("a navmesh polygon is concave or upside down"))
    }

    fn vertex(&self, index: u16) -> Vec3 {
        self.vertices[usize::from(index)]
    }

    fn outline(&self, polygon: &NavmeshPolygon) -> impl Iterator<Item = Vec3> {
        polygon.corners.iter().map(|&corner| self.vertex(corner))
    }
}

impl NavmeshPolygon {
    /// The most corners that a polygon has.
    pub const MAX_CORNERS: usize = 6;

    fn check_ranges(&self, shared_vertex_count: usize) -> Result<(), MapError> {
        let has_valid_counts = (3..=Self::MAX_CORNERS).contains(&self.corners.len())
            && (3..=MAX_DETAILS_PER_POLYGON).contains(&self.detail_vertices.len())
            && (1..=MAX_DETAILS_PER_POLYGON).contains(&self.detail_triangles.len());
        if !has_valid_counts {
            return Err(MapError::InvalidData("a navmesh polygon has too few or too many parts"));
        }
        let mut detail_indices = self.detail_triangles.as_flattened().iter();
        let has_valid_indices = self.corners.iter().all(|&corner| usize::from(corner) < shared_vertex_count)
            && detail_indices.all(|&index| usize::from(index) < self.detail_vertices.len());
        if !has_valid_indices {
            return Err(MapError::InvalidData("a navmesh polygon has an index out of range"));
        }
        Ok(())
    }

    fn edges(&self) -> impl Iterator<Item = [u16; 2]> {
        let next_corners = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next_corners).map(|(&from, &to)| [from, to])
    }
}

/// Whether every polygon can be reached from the first.
fn is_connected(portals: &[Vec<Portal>]) -> bool {
    let mut is_reached = vec![false; portals.len()];
    let mut stack = vec![0];
    while let Some(polygon) = stack.pop() {
        if !std::mem::replace(&mut is_reached[polygon], true) {
            stack.extend(portals[polygon].iter().map(|portal| portal.neighbour));
        }
    }
    !is_reached.contains(&false)
}
