//! Divides a map's floor into storeys.
//!
//! A storey is a range of heights. One ends only where floor lies over other floor, as that could not be seen
//! in one panel. So hills, ramps and terraces share a storey, however high they go.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use glam::Vec3;
use sortie_map::Navmesh;

use super::grid::Grid;
use super::layout::View;

/// A map with more has several to a panel, where the higher floor covers the lower.
const MAX_STOREYS: usize = 12;
/// Heights are rounded to levels that are this far apart.
const LEVEL_M: f32 = 0.25;
/// A storey begins this far under its floor where it can, so that its steps and hollows stay with it.
const LEVELS_UNDER_FLOOR: i32 = 4;
/// A marker may float this far over the floor that it is meant for.
const LEVELS_UNDER_MARKER: i32 = 6;
const SAMPLE_M: f32 = 0.5;
/// A storey must uncover at least this area, and this share of the floor in play.
const MIN_OVERLAP_M2: f32 = 3.0;
const MIN_OVERLAP_SHARE: f32 = 0.003;
/// An overlap counts for less if one of its floors is out of play.
const UNREACHABLE_WEIGHT: f32 = 0.25;
const MAX_LEDGE_WIDTH_M: f32 = 0.5;

/// A convex piece of floor.
pub(super) struct FloorPolygon<'a> {
    pub(super) corners: &'a [Vec3],
    pub(super) centre: Vec3,
    pub(super) is_in_play: bool,
}

impl<'a> FloorPolygon<'a> {
    pub(super) fn new(corners: &'a [Vec3], is_in_play: bool) -> Self {
        Self { corners, centre: corners.iter().sum::<Vec3>() / corners.len() as f32, is_in_play }
    }

    /// Whether it is like the top of a wall or a beam, as opposed to the floor of a room.
    pub(super) fn is_ledge(&self) -> bool {
        let reach_m = self.corners.iter().map(|corner| corner.distance(self.centre)).fold(0.0, f32::max);
        !self.is_in_play && Navmesh::area_m2(self.corners) < 2.0 * reach_m * MAX_LEDGE_WIDTH_M
    }

    fn level(&self) -> i32 {
        level_of(self.centre.y)
    }
}

pub(super) struct Storey<'a> {
    /// Its floor, in the order of painting: what is in play comes last, and otherwise what is higher.
    pub(super) floor: Vec<FloorPolygon<'a>>,
    levels: Range<i32>,
}

impl Storey<'_> {
    /// Whether a marker belongs to this storey. Each belongs to exactly one.
    pub(super) fn contains(&self, point: Vec3) -> bool {
        self.levels.contains(&level_of(point.y))
    }

    /// Whether that height belongs to a lower storey.
    pub(super) fn is_above(&self, y: f32) -> bool {
        level_of(y) < self.levels.start
    }

    pub(super) fn area_in_play_m2(&self) -> f32 {
        area_in_play_m2(&self.floor)
    }

    /// The lowest and highest y of its floor in play or, if it has none, of the rest.
    pub(super) fn heights(&self) -> (f32, f32) {
        let has_play = self.floor.iter().any(|polygon| polygon.is_in_play);
        let polygons = self.floor.iter().filter(|polygon| polygon.is_in_play == has_play);
        let heights = polygons.flat_map(|polygon| polygon.corners).map(|corner| corner.y);
        heights.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), y| (low.min(y), high.max(y)))
    }
}

/// The storeys, from the lowest up. Each has some floor.
pub(super) fn divide<'a>(
    mut floor: Vec<FloorPolygon<'a>>,
    unreachable_markers: &[Vec3],
    view: View,
) -> Vec<Storey<'a>> {
    floor.sort_by_key(|polygon| (polygon.is_in_play, polygon.level()));
    let min_overlap_m2 = MIN_OVERLAP_M2.max(MIN_OVERLAP_SHARE * area_in_play_m2(&floor));
    let mut overlaps = find_overlaps(&floor, unreachable_markers, view);
    let mut boundaries = vec![i32::MIN, i32::MAX];
    while boundaries.len() <= MAX_STOREYS
        && let Some(cut) = best_cut(&overlaps, min_overlap_m2)
    {
        overlaps.retain(|&(lower, upper), _| cut <= lower || upper < cut);
        boundaries.push(cut);
    }
    boundaries.sort_unstable();
    let empty_storey = |pair: &[i32]| Storey { floor: Vec::new(), levels: pair[0]..pair[1] };
    let mut storeys: Vec<_> = boundaries.windows(2).map(empty_storey).collect();
    for polygon in floor {
        let index = storeys.partition_point(|storey| storey.levels.end <= polygon.level());
        storeys[index].floor.push(polygon);
    }
    storeys
}

fn level_of(y: f32) -> i32 {
    ((y / LEVEL_M).round() as i32).min(i32::MAX - 1)
}

fn area_in_play_m2(floor: &[FloorPolygon]) -> f32 {
    floor.iter().filter(|polygon| polygon.is_in_play).map(|polygon| Navmesh::area_m2(polygon.corners)).sum()
}

/// For a lower and an upper level, the weighted area in which floor at one lies right over floor at the
/// other.
type Overlaps = BTreeMap<(i32, i32), f32>;

/// Floor that is out of play may cover more of the same, as roofs do, unless a marker shows that the lower
/// was meant to be played.
fn find_overlaps(floor: &[FloorPolygon], unreachable_markers: &[Vec3], view: View) -> Overlaps {
    let marked_levels: BTreeSet<_> = unreachable_markers.iter().map(|marker| level_of(marker.y)).collect();
    let is_marked =
        |level: i32| marked_levels.range(level - 1..=level + LEVELS_UNDER_MARKER).next().is_some();
    let grid = Grid::covering(view.low, view.size_m(), SAMPLE_M);
    let mut from_below: Vec<_> = floor.iter().collect();
    from_below.sort_by_key(|polygon| polygon.level());
    // The level of the highest floor so far in each cell, and whether it is in play.
    let mut tops: Vec<Option<(i32, bool)>> = vec![None; grid.cell_count()];
    let mut overlaps = Overlaps::new();
    for polygon in from_below {
        let upper = polygon.level();
        grid.rasterise(polygon.corners, |cell, _| {
            if let Some((lower, is_lower_in_play)) = tops[cell].replace((upper, polygon.is_in_play))
                && lower < upper
                && (is_lower_in_play || polygon.is_in_play || is_marked(lower))
            {
                let weight = if is_lower_in_play && polygon.is_in_play { 1.0 } else { UNREACHABLE_WEIGHT };
                *overlaps.entry((lower, upper)).or_default() += weight * SAMPLE_M * SAMPLE_M;
            }
        });
    }
    overlaps
}

/// The first level of the new storey that would part the most overlapping floor, if that is enough.
fn best_cut(overlaps: &Overlaps, min_overlap_m2: f32) -> Option<i32> {
    // How the area that a cut parts changes, from the level before to this one.
    let mut changes = BTreeMap::<i32, f32>::new();
    for (&(lower, upper), area_m2) in overlaps {
        *changes.entry(lower + 1).or_default() += area_m2;
        *changes.entry(upper + 1).or_default() -= area_m2;
    }
    let mut best = None;
    let mut best_m2 = min_overlap_m2;
    let mut parted_m2 = 0.0;
    for ((&first, change), &end) in changes.iter().zip(changes.keys().skip(1)) {
        parted_m2 += change;
        if parted_m2 > best_m2 {
            best_m2 = parted_m2;
            best = Some(first.max(end - 1 - LEVELS_UNDER_FLOOR));
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    /// A strip of floor 10 m deep, from one x and y to another.
    fn strip(from: [f32; 2], to: [f32; 2]) -> Vec<Vec3> {
        [(from, 0.0), (from, 10.0), (to, 10.0), (to, 0.0)].map(|([x, y], z)| Vec3::new(x, y, z)).into()
    }

    fn storey_heights(in_play: &[Vec<Vec3>], unreachable: &[Vec<Vec3>], markers: &[Vec3]) -> Vec<(f32, f32)> {
        let mut floor: Vec<_> = in_play.iter().map(|corners| FloorPolygon::new(corners, true)).collect();
        floor.extend(unreachable.iter().map(|corners| FloorPolygon::new(corners, false)));
        let view = View { low: Vec2::ZERO, high: Vec2::new(100.0, 10.0) };
        divide(floor, markers, view).iter().map(Storey::heights).collect()
    }

    #[test]
    fn a_hill_is_one_storey_however_high() {
        let slope = |step: u8| strip([f32::from(step); 2], [f32::from(step + 1); 2]);
        assert_eq!(storey_heights(&(0..100).map(slope).collect::<Vec<_>>(), &[], &[]), [(0.0, 100.0)]);
    }

    #[test]
    fn each_floor_over_another_is_a_storey_and_the_ramp_to_it_is_not() {
        let flat = |y| strip([0.0, y], [20.0, y]);
        let in_play = [flat(0.0), flat(3.0), flat(6.0), strip([20.0, 0.0], [30.0, 3.0])];
        let heights = storey_heights(&in_play, &[flat(9.0), flat(12.0)], &[]);
        assert_eq!(heights, [(0.0, 3.0), (3.0, 3.0), (6.0, 6.0), (9.0, 12.0)]);
    }

    #[test]
    fn a_floor_with_an_unreachable_marker_is_not_left_under_the_roof() {
        let flat = |y| strip([0.0, y], [20.0, y]);
        let heights = storey_heights(&[flat(0.0)], &[flat(3.0), flat(6.0)], &[Vec3::new(5.0, 4.0, 5.0)]);
        assert_eq!(heights, [(0.0, 0.0), (3.0, 3.0), (6.0, 6.0)]);
    }

    #[test]
    fn a_shelf_is_no_storey_and_a_tower_has_a_bounded_number() {
        let shelf = strip([0.0, 2.5], [0.5, 2.5]);
        assert_eq!(storey_heights(&[strip([0.0, 0.0], [20.0, 0.0])], &[shelf], &[]).len(), 1);
        let tower = (0..120_u8).map(|floor| f32::from(floor) * 3.2).map(|y| strip([0.0, y], [20.0, y]));
        let heights = storey_heights(&tower.collect::<Vec<_>>(), &[], &[]);
        assert_eq!((heights.len(), heights[0].0, heights[11].1), (MAX_STOREYS, 0.0, 119.0 * 3.2));
    }
}
