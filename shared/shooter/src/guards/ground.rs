//! Questions about the ground that tactics ask: where a guard can run, and what a player could see.

use std::f32::consts::TAU;

use glam::Vec3;
use sortie_map::{Map, Walker};

use crate::combat::{CHEST_M, HEAD_M};

/// A navmesh keeps a body's radius from every wall, so a stride this long cannot pass over one.
pub(super) const STRIDE_M: f32 = 0.75;
/// A path that ends farther than this from its goal does not lead there.
const ARRIVAL_M: f32 = 1.0;

/// That many level unit vectors, evenly spread.
pub(super) fn directions(count: u8) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |index| turned(Vec3::X, TAU * f32::from(index) / f32::from(count)))
}

/// A level vector after a turn about the vertical.
pub(super) fn turned(way: Vec3, radians: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(radians);
    way * cos + way.cross(Vec3::Y) * sin
}

/// The level unit vector from one place toward another.
pub(super) fn bearing(from: Vec3, to: Vec3) -> Vec3 {
    (to - from).with_y(0.0).normalize_or(Vec3::X)
}

/// The places that a straight run passes, a stride apart, for as long as it stays on the navmesh.
pub(super) fn strides(map: &Map, from: Vec3, direction: Vec3) -> impl Iterator<Item = Vec3> {
    let mut place = from;
    std::iter::from_fn(move || {
        let above = place + direction * STRIDE_M + Vec3::Y * Walker::STEP_M;
        place = map.navmesh.under(above, 2.0 * Walker::STEP_M)?.point;
        Some(place)
    })
}

/// Whether a player who stands at `viewer` could see the chest of a guard that stands at `place`.
pub(super) fn is_exposed(map: &Map, place: Vec3, viewer: Vec3) -> bool {
    map.solid.is_clear(place + Vec3::Y * CHEST_M, viewer + Vec3::Y * HEAD_M)
}

/// The corners of a path, with both of its ends, if one leads all the way. This is a path search.
pub(super) fn path(map: &Map, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
    let steps = map.navmesh.path(from, to)?;
    let corners: Vec<Vec3> = [from].into_iter().chain(steps.iter().map(|step| step.end())).collect();
    (corners.last()?.distance(to) <= ARRIVAL_M).then_some(corners)
}

pub(super) fn length_m(path: &[Vec3]) -> f32 {
    path.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

/// The point of a straight leg that is nearest to `place`.
pub(super) fn nearest_on_leg([from, to]: [Vec3; 2], place: Vec3) -> Vec3 {
    let leg = to - from;
    from + leg * ((place - from).dot(leg) / leg.length_squared().max(f32::EPSILON)).clamp(0.0, 1.0)
}

/// How near a path comes to a place.
pub(super) fn closest_m(path: &[Vec3], place: Vec3) -> f32 {
    let gaps = path.windows(2).map(|leg| nearest_on_leg([leg[0], leg[1]], place).distance(place));
    gaps.fold(f32::INFINITY, f32::min)
}
