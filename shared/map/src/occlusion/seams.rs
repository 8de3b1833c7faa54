//! Adds convex shapes, called bridges, that span the seams between touching blocks.
//!
//! However finely a bundle of lines is halved, some part of it lies along the seam where a lintel meets a
//! wall or a crate the floor, and neither block stops all of that part.

use glam::{Mat3, Vec3};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use super::convex::{Convex, Plane};
use super::{BoundedShape, PLANE_TOLERANCE_M};

/// These bound the work for a map, whatever is in it.
const MAX_BRIDGES: usize = 8192;
const MAX_NEIGHBOURS: usize = 64;
const MAX_PLANES: usize = 16;
/// A bridge that is thinner than this joins two blocks that hardly touch.
const MIN_THICKNESS_M: f32 = 0.04;

/// Adds a bridge through each seam. A bridge that contains the whole of a block replaces it.
pub(super) fn with_bridges(blocks: Vec<BoundedShape>) -> Vec<BoundedShape> {
    let bounds: Vec<Aabb> = blocks.iter().map(|block| block.bounds.loosened(PLANE_TOLERANCE_M)).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
    let touching = bounds.iter().enumerate().flat_map(|(first, bounds)| {
        let others = tree.intersect_aabb(bounds).take(MAX_NEIGHBOURS).map(|second| second as usize);
        others.filter(move |&second| first < second).map(move |second| [first, second])
    });
    let seams =
        touching.filter_map(|pair| Some((pair, bridge(&blocks[pair[0]].shape, &blocks[pair[1]].shape)?)));
    let mut bridges = Vec::new();
    let mut is_replaced = vec![false; blocks.len()];
    for (pair, shape) in seams.take(MAX_BRIDGES) {
        let Some(bridge) = trimmed(shape) else { continue };
        for index in pair {
            let is_inside = |&corner: &Vec3| bridge.shape.contains(corner, PLANE_TOLERANCE_M);
            is_replaced[index] |= corners(&blocks[index].shape).iter().all(is_inside);
        }
        bridges.push(bridge);
    }
    let kept = blocks.into_iter().zip(is_replaced).filter(|(_, is_replaced)| !is_replaced);
    kept.map(|(block, _)| block).chain(bridges).collect()
}

/// The shape made of all the planes of two blocks, except the two planes that face each other. Every point of
/// it is in one block or the other. Returns `None` if no two planes face each other.
fn bridge(first: &Convex, second: &Convex) -> Option<Convex> {
    let are_facing = |one: &Plane, other: &Plane| {
        one.normal.abs_diff_eq(-other.normal, 1e-5) && (one.offset + other.offset).abs() <= PLANE_TOLERANCE_M
    };
    let (first_index, second_index) = first.planes.iter().enumerate().find_map(|(index, one)| {
        Some((index, second.planes.iter().position(|other| are_facing(one, other))?))
    })?;
    let mut planes = [first.planes.as_slice(), second.planes.as_slice()].concat();
    planes.remove(first.planes.len() + second_index);
    planes.remove(first_index);
    (planes.len() <= MAX_PLANES).then_some(Convex { planes })
}

/// Removes the planes that do not touch the shape. Returns `None` if the shape is a sliver.
fn trimmed(mut shape: Convex) -> Option<BoundedShape> {
    let corners = corners(&shape);
    let is_thick =
        |plane: &Plane| corners.iter().any(|&corner| plane.signed_distance(corner) < -MIN_THICKNESS_M);
    if !shape.planes.iter().all(is_thick) {
        return None;
    }
    shape
        .planes
        .retain(|plane| corners.iter().any(|&corner| plane.signed_distance(corner) > -PLANE_TOLERANCE_M));
    Some(BoundedShape { bounds: Aabb::from_points(corners), shape })
}

/// A shape's corners are the points where three of its planes meet behind all the others.
fn corners(shape: &Convex) -> Vec<Vec3> {
    let count = shape.planes.len();
    let triples = (0..count).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
    let intersections = triples.filter_map(|triple| {
        let [a, b, c] = triple.map(|index| shape.planes[index]);
        let normals = Mat3::from_cols(a.normal, b.normal, c.normal).transpose();
        (normals.determinant().abs() > 1e-3)
            .then(|| normals.inverse() * Vec3::new(a.offset, b.offset, c.offset))
    });
    intersections.filter(|&point| shape.contains(point, PLANE_TOLERANCE_M / 2.0)).collect()
}
