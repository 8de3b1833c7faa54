//! Finds the convex shapes among a map's triangles. A shell is a set of triangles that are joined by edges.

use glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;

use super::convex::{Convex, Plane};
use super::{BoundedShape, PLANE_TOLERANCE_M};

/// A shell with more triangles or planes than these is slow to check and to use, and is taken face by face.
const MAX_TRIANGLES: usize = 256;
const MAX_PLANES: usize = 40;

/// For each triangle, the one across each of its edges.
type Neighbours = Vec<[Option<usize>; 3]>;

/// Returns each closed convex shell as a block, and every other face as a thin plate. A shell round one of
/// `open_points` is a room, so it is not a block.
pub(super) fn blocks_and_plates(
    triangles: &[[Vec3; 3]],
    open_points: &[Vec3],
) -> (Vec<BoundedShape>, Vec<BoundedShape>) {
    let neighbours = neighbours(triangles);
    let mut is_taken = vec![false; triangles.len()];
    let mut blocks = Vec::new();
    let mut plates = Vec::new();
    for first in 0..triangles.len() {
        let shell = take_shell(first, &neighbours, &mut is_taken);
        let is_closed = shell.iter().all(|&index| neighbours[index].iter().all(Option::is_some));
        let faces: Vec<_> = shell.iter().map(|&index| triangles[index]).collect();
        match is_closed.then(|| block(&faces)).flatten() {
            Some(block) if !open_points.iter().any(|&point| block.shape.contains(point, 0.0)) => {
                blocks.push(block);
            }
            _ => {
                plates
                    .extend(shell.into_iter().filter_map(|index| face_plate(index, triangles, &neighbours)));
            }
        }
    }
    (blocks, plates)
}

/// Where boxes touch, an edge has several partners. One mesh's triangles stand together in a file, so the
/// first edge that runs one direction belongs with the first that runs back, and so on.
fn neighbours(triangles: &[[Vec3; 3]]) -> Neighbours {
    let edge = |index: usize, side: usize| {
        // Adding zero turns −0.0 into 0.0, so that the two have the same bits.
        [side, (side + 1) % 3].map(|corner| (triangles[index][corner] + 0.0).to_array().map(f32::to_bits))
    };
    let mut edges: Vec<_> =
        (0..triangles.len()).flat_map(|index| [0, 1, 2].map(|side| (edge(index, side), index))).collect();
    edges.sort_unstable();
    let across = |index: usize, side| {
        let [from, to] = edge(index, side);
        let find = |entry| edges.partition_point(|&other| other < entry);
        let rank = find(([from, to], index)) - find(([from, to], 0));
        let &(other_edge, other_index) = edges.get(find(([to, from], 0)) + rank)?;
        (other_edge == [to, from]).then_some(other_index)
    };
    (0..triangles.len()).map(|index| [0, 1, 2].map(|side| across(index, side))).collect()
}

/// Returns the triangles that are joined to `first` and not taken yet, and marks them as taken.
fn take_shell(first: usize, neighbours: &Neighbours, is_taken: &mut [bool]) -> Vec<usize> {
    let mut shell = Vec::new();
    let mut stack = vec![first];
    while let Some(index) = stack.pop() {
        if !std::mem::replace(&mut is_taken[index], true) {
            shell.push(index);
            stack.extend(neighbours[index].iter().flatten());
        }
    }
    shell
}

fn normal([a, b, c]: [Vec3; 3]) -> Option<Vec3> {
    (b - a).cross(c - a).try_normalize()
}

/// The inside of a shell, if that is convex.
fn block(faces: &[[Vec3; 3]]) -> Option<BoundedShape> {
    if faces.len() > MAX_TRIANGLES {
        return None;
    }
    let mut shape = Convex { planes: Vec::new() };
    for plane in faces.iter().filter_map(|&face| Some(Plane::through(face[0], normal(face)?))) {
        if shape.planes.iter().all(|known| known.normal.dot(plane.normal) < 0.999_999) {
            shape.planes.push(plane);
        }
    }
    // Each face must lie on the shape's surface. One that lies under a parallel face is the bottom of a
    // hollow.
    let is_on_surface = |face: &[Vec3; 3]| {
        face.iter().all(|&corner| shape.contains(corner, PLANE_TOLERANCE_M))
            && (normal(*face).is_none()
                || shape.planes.iter().any(|plane| {
                    face.iter().all(|&corner| plane.signed_distance(corner) >= -PLANE_TOLERANCE_M)
                }))
    };
    let is_convex = (4..=MAX_PLANES).contains(&shape.planes.len()) && faces.iter().all(is_on_surface);
    is_convex.then(|| BoundedShape { bounds: Aabb::from_points(faces.concat()), shape })
}

/// The plate of a triangle, joined with the triangle across its longest edge if the two make a flat convex
/// quad.
fn face_plate(index: usize, triangles: &[[Vec3; 3]], neighbours: &Neighbours) -> Option<BoundedShape> {
    let triangle = triangles[index];
    let normal = normal(triangle)?;
    let length = |side: &usize| triangle[*side].distance_squared(triangle[(side + 1) % 3]);
    let longest = (0..3).max_by(|a, b| length(a).total_cmp(&length(b)))?;
    let [a, b, c] = [0, 1, 2].map(|corner| triangle[(longest + corner) % 3]);
    let fourth = neighbours[index][longest]
        .and_then(|other| triangles[other].into_iter().find(|corner| ![a, b].contains(corner)));
    fourth.and_then(|fourth| plate(&[a, fourth, b, c], normal)).or_else(|| plate(&triangle, normal))
}

fn plate(corners: &[Vec3], normal: Vec3) -> Option<BoundedShape> {
    let sides = [normal, -normal]
        .map(|direction| Some(Plane::through(corners[0] + direction * PLANE_TOLERANCE_M / 2.0, direction)));
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let rim =
        edges.map(|(&from, &to)| Some(Plane::through(from, (to - from).cross(normal).try_normalize()?)));
    let shape = Convex { planes: sides.into_iter().chain(rim).collect::<Option<_>>()? };
    let is_convex = corners.iter().all(|&corner| shape.contains(corner, PLANE_TOLERANCE_M));
    is_convex.then(|| BoundedShape { bounds: Aabb::from_points(corners.iter().copied()), shape })
}
