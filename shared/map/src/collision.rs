//! A map's collision as plain data, and the limits that it must keep.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::limits::is_within;
use crate::{Limit, Map, MapError};

/// Layers of collision are counted in squares of this side.
const SQUARE_M: f32 = 2.0;
const SQUARES_PER_SIDE: usize = (Map::MAX_SIZE_M / SQUARE_M) as usize + 1;

/// An indexed list of triangles in world space.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CollisionMesh {
    /// The corners that the triangles share.
    pub vertices: Vec<Vec3>,
    /// Indices into `vertices`, anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl CollisionMesh {
    /// Merges identical corners, and keeps the triangles in order.
    pub fn from_triangles(triangles: &[[Vec3; 3]]) -> Self {
        let mut vertices = Vec::new();
        let mut known = BTreeMap::new();
        let mut index_of = |corner: Vec3| {
            *known.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                vertices.push(corner);
                vertices.len() as u32 - 1
            })
        };
        let triangles = triangles.iter().map(|triangle| triangle.map(&mut index_of)).collect();
        Self { vertices, triangles }
    }

    /// Checks every index, number and limit, and returns the corners of each triangle.
    pub(crate) fn validated_triangles(&self) -> Result<Vec<[Vec3; 3]>, MapError> {
        Limit::COLLIDING_TRIANGLES.check(self.triangles.len())?;
        if self.triangles.is_empty() {
            return Err(MapError::NoCollision);
        }
        if self.triangles.as_flattened().iter().any(|&index| index as usize >= self.vertices.len()) {
            return Err(MapError::InvalidData("a collision triangle has an index out of range"));
        }
        if !self.vertices.iter().all(|vertex| vertex.is_finite()) {
            return Err(MapError::NotFinite("the map's collision".into()));
        }
        let low = self.vertices.iter().copied().fold(Vec3::INFINITY, Vec3::min);
        let high = self.vertices.iter().copied().fold(Vec3::NEG_INFINITY, Vec3::max);
        let size_m = (high - low).max_element();
        if size_m > Map::MAX_SIZE_M {
            return Err(MapError::TooLarge(size_m));
        }
        if !is_within(low, Map::MAX_OFFSET_M) || !is_within(high, Map::MAX_OFFSET_M) {
            return Err(MapError::TooFar("the map's collision".into(), Map::MAX_OFFSET_M));
        }
        let corners = |triangle: &[u32; 3]| triangle.map(|index| self.vertices[index as usize]);
        let triangles: Vec<_> = self.triangles.iter().map(corners).collect();
        check_coverage(&triangles, low.xz())?;
        Ok(triangles)
    }
}

/// Refuses collision that covers too much ground or is stacked too deep. It would take minutes or gigabytes to
/// bake, and would slow every query.
///
/// A bake's work grows with the cells that each triangle covers, with those along its edges, and with the layers
/// in each cell. The triangles must lie within [`Map::MAX_SIZE_M`] of `origin`.
fn check_coverage(triangles: &[[Vec3; 3]], origin: Vec2) -> Result<(), MapError> {
    let square_of = |point: Vec2| {
        ((point - origin) / SQUARE_M).to_array().map(|square| (square as usize).min(SQUARES_PER_SIDE - 1))
    };
    let mut floor_m2 = 0.0;
    let mut surface_m2 = 0.0;
    let mut edges_m = 0.0;
    let mut layers = vec![[0.0_f32; SQUARES_PER_SIDE]; SQUARES_PER_SIDE];
    for triangle in triangles {
        let [a, b, c] = triangle.map(Vec3::xz);
        let signed_area_m2 = (c - a).perp_dot(b - a) / 2.0;
        floor_m2 += f64::from(signed_area_m2.max(0.0));
        surface_m2 += f64::from(signed_area_m2.abs());
        edges_m += f64::from(a.distance(b) + b.distance(c) + c.distance(a));
        Limit::FLOOR_M2.check(floor_m2 as usize)?;
        Limit::SURFACE_M2.check(surface_m2 as usize)?;
        Limit::EDGES_M.check(edges_m as usize)?;

        let [west, north] = square_of(a.min(b).min(c));
        let [east, south] = square_of(a.max(b).max(c));
        let squares = (east - west + 1) * (south - north + 1);
        let share = signed_area_m2.abs() / (SQUARE_M * SQUARE_M * squares as f32);
        for row in &mut layers[west..=east] {
            for count in &mut row[north..=south] {
                *count += share;
            }
        }
    }
    match layers.as_flattened().iter().position(|&count| count > Limit::LAYERS.max as f32) {
        Some(index) => {
            let square = Vec2::new((index / SQUARES_PER_SIDE) as f32, (index % SQUARES_PER_SIDE) as f32);
            let place = origin + (square + 0.5) * SQUARE_M;
            Err(MapError::OverAt {
                limit: Limit::LAYERS,
                object: format!("x = {:.0}, z = {:.0}", place.x, place.y),
            })
        }
        None => Ok(()),
    }
}
