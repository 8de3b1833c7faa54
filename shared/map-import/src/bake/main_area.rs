//! Chooses which of a map's separate floors is played on. The rest are roofs, and floor sealed inside boxes.

use glam::Vec3;
use recast_rs::{NULL_INDEX, PolyMesh};

/// An area under this share of the largest is a ledge that spawns were put on by mistake.
const MIN_SHARE: f32 = 0.25;
/// Only this many spawns are counted, which bounds the work.
const MAX_COUNTED_SPAWNS: usize = 256;
/// A spawn counts as on a polygon if it is no further below or above it than these.
const BELOW_M: f32 = 0.7;
const ABOVE_M: f32 = 1.8;

/// A set of connected polygons.
struct Area {
    polygons: Vec<usize>,
    /// Twice its area in square metres. It is only compared with others.
    size: f32,
    spawn_count: usize,
}

/// The polygons of the connected area with most spawns on it, or else of the largest. Size alone would
/// choose the roof of a building over the rooms in it.
pub(super) fn main_area(mesh: &PolyMesh, vertices: &[Vec3], spawns: &[Vec3]) -> Vec<usize> {
    let outline = |index: usize| -> Vec<Vec3> {
        mesh.polygon(index).valid_vertices().iter().map(|&corner| vertices[usize::from(corner)]).collect()
    };
    let outlines: Vec<_> = (0..mesh.polygons_len()).map(outline).collect();
    let twice_area = |&index: &usize| edges(&outlines[index]).map(|(a, b)| a.cross(b).y).sum::<f32>();
    let mut areas: Vec<_> = connected_components(mesh)
        .into_iter()
        .map(|polygons| Area { size: polygons.iter().map(twice_area).sum(), polygons, spawn_count: 0 })
        .collect();
    let largest = areas.iter().map(|area| area.size).fold(f32::NEG_INFINITY, f32::max);
    areas.retain(|area| area.size >= largest * MIN_SHARE);
    for area in &mut areas {
        let is_on_area =
            |spawn: &&Vec3| area.polygons.iter().any(|&index| stands_on(&outlines[index], **spawn));
        area.spawn_count = spawns.iter().take(MAX_COUNTED_SPAWNS).filter(is_on_area).count();
    }
    let best =
        areas.into_iter().max_by(|a, b| a.spawn_count.cmp(&b.spawn_count).then(a.size.total_cmp(&b.size)));
    best.map(|area| area.polygons).unwrap_or_default()
}

fn connected_components(mesh: &PolyMesh) -> Vec<Vec<usize>> {
    let mut is_reached = vec![false; mesh.polygons_len()];
    let mut components = Vec::new();
    for start in 0..mesh.polygons_len() {
        let mut members = Vec::new();
        let mut stack = vec![start];
        while let Some(index) = stack.pop() {
            if !std::mem::replace(&mut is_reached[index], true) {
                members.push(index);
                let neighbours = mesh.polygon(index).valid_neighbours().iter();
                stack.extend(neighbours.filter(|&&next| next != NULL_INDEX).map(|&next| usize::from(next)));
            }
        }
        if !members.is_empty() {
            components.push(members);
        }
    }
    components
}

fn edges(corners: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

fn stands_on(corners: &[Vec3], point: Vec3) -> bool {
    edges(corners).all(|(a, b)| (b - a).cross(point - a).y >= 0.0)
        && corners.iter().any(|corner| point.y >= corner.y - BELOW_M)
        && corners.iter().any(|corner| point.y <= corner.y + ABOVE_M)
}
