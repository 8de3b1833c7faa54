//! Places along the edges where a navmesh's floor ends, at a wall or at a drop.

use glam::Vec3;
use sortie_map::{Navmesh, Place};

/// Brinks are about this far apart.
const SPACING_M: f32 = 1.0;
/// A shorter edge is only a rounded corner.
const MIN_EDGE_M: f32 = 0.3;

#[derive(Clone, Copy)]
pub(crate) struct Brink {
    pub(crate) place: Place,
    /// The level unit vector that points off the polygon.
    pub(crate) outward: Vec3,
    /// How much of the edge it stands for.
    pub(crate) length_m: f32,
}

/// The brinks of one polygon.
pub(crate) fn brinks_of(navmesh: &Navmesh, polygon: usize) -> Vec<Brink> {
    let corners = &navmesh.polygons()[polygon];
    let mut brinks = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let edge_m = from.distance(to);
        // An odd count puts one in the middle, which is the only place to drop through a hatch from.
        let count = if edge_m < MIN_EDGE_M { 0 } else { (edge_m / SPACING_M) as u32 | 1 };
        let outward = (to - from).cross(Vec3::Y).normalize_or_zero();
        for point in (0..count).map(|step| from.lerp(to, (step as f32 + 0.5) / count as f32)) {
            let beyond = point + outward * 0.15 + Vec3::Y * 0.6;
            if navmesh.under(beyond, 1.2).is_none() {
                let place = Place { polygon: polygon as u32, point };
                brinks.push(Brink { place, outward, length_m: edge_m / count as f32 });
            }
        }
    }
    brinks
}
