//! Finds a storey's walls and ground with rays, at heights that follow its floor.

use std::collections::VecDeque;

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use sortie_map::{Map, Walker};

use super::grid::Grid;
use super::storeys::{FloorPolygon, Storey};

const MIN_CELL_M: f32 = 0.25;
const MIN_CELL_PX: f32 = 3.0;
/// The floor stops short of a wall. A wall between two heights of floor is seen from the lower one if the
/// lower is taken to reach this much further.
const OVERREACH_M: f32 = 0.5;
/// Walls are cut at about this height over the floor, which stays clear of a slope even with the overreach.
const SECTION_M: f32 = 1.15;
/// The height of the cut moves in these steps, so that one ray can cross much of a floor.
const SECTION_STEP_M: f32 = 0.25;
/// Ground that is further under the floor than this belongs to another storey.
const MAX_HOLLOW_M: f32 = 1.0;
/// Ground that is further over the floor than this is an obstacle. It allows for the overreach on stairs.
const MAX_RISE_M: f32 = 0.6;

/// What lies under a point that is at head height.
#[derive(Clone, Copy)]
pub(super) enum Ground {
    Nothing,
    /// Floor in play that another panel shows, such as the rest of a ramp.
    OtherStoreysFloor,
    LowerStorey,
    Level,
    /// It is too high to step on to.
    Obstacle,
}

pub(super) struct Survey<'a> {
    map: &'a Map,
    storey: &'a Storey<'a>,
    cells: Grid,
    /// For each cell, the height of the storey's nearest floor.
    nearest: Vec<f32>,
    /// For each cell, the least of those heights within [`OVERREACH_M`].
    lowest: Vec<f32>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(map: &'a Map, storey: &'a Storey<'a>, pixels: Grid) -> Self {
        let cell_m = MIN_CELL_M.max(MIN_CELL_PX * pixels.cell_m);
        let cells = Grid::covering(pixels.origin, pixels.size() * pixels.cell_m, cell_m);
        let mut heights = vec![None; cells.cell_count()];
        // A wall's own top must not lift the cut over that wall.
        let has_only_ledges = storey.floor.iter().all(FloorPolygon::is_ledge);
        for polygon in storey.floor.iter().filter(|polygon| has_only_ledges || !polygon.is_ledge()) {
            // A small polygon may cover no cell's middle.
            heights[cells.index_at(polygon.centre)].get_or_insert(polygon.centre.y);
            cells.rasterise(polygon.corners, |cell, y| heights[cell] = Some(y));
        }
        let nearest = fill_from_nearest(heights, cells);
        let mut lowest = nearest.clone();
        for _ in 0..(OVERREACH_M / cell_m).ceil() as usize {
            let least = |cell| cells.neighbours(cell).map(|it| lowest[it]).fold(lowest[cell], f32::min);
            lowest = (0..lowest.len()).map(least).collect();
        }
        Self { map, storey, cells, nearest, lowest }
    }

    /// The height of the storey's floor that is nearest to a point, seen from above.
    pub(super) fn floor_near(&self, point: Vec3) -> f32 {
        self.nearest[self.cells.index_at(point)]
    }

    pub(super) fn ground_under(&self, point: Vec3) -> Ground {
        let cell = self.cells.index_at(point);
        let head = point.with_y(self.nearest[cell] + Walker::HEIGHT_M - Walker::STEP_M);
        let Some(depth_m) = self.map.solid.ray(head, Vec3::NEG_Y, Map::MAX_SIZE_M) else {
            // The ground may rise out of this storey, as a hill does.
            let overhead = self.map.navmesh.under(head + Vec3::Y * Map::MAX_SIZE_M, 2.0 * Map::MAX_SIZE_M);
            return if overhead.is_some() { Ground::OtherStoreysFloor } else { Ground::Nothing };
        };
        let y = head.y - depth_m;
        if self.is_in_play(point.with_y(y)) {
            Ground::OtherStoreysFloor
        } else if self.storey.is_above(y + MAX_RISE_M) || y < self.lowest[cell] - MAX_HOLLOW_M {
            Ground::LowerStorey
        } else if y > self.lowest[cell] + MAX_RISE_M {
            Ground::Obstacle
        } else {
            Ground::Level
        }
    }

    /// Where walls cross each row and each column of pixels, as positions in the panel. Together they trace a
    /// wall of any direction.
    pub(super) fn wall_points(&self, pixels: Grid) -> Vec<Vec2> {
        let rows = (0..pixels.rows).map(|row| (pixels.centre(0, row, 0.0), Vec3::X, pixels.columns));
        let columns = (0..pixels.columns).map(|column| (pixels.centre(column, 0, 0.0), Vec3::Z, pixels.rows));
        let lines: Vec<_> = rows.chain(columns).collect();
        let trace = |(start, direction, length_px)| self.walls_along(start, direction, length_px, pixels);
        lines.into_par_iter().flat_map_iter(trace).collect()
    }

    fn is_in_play(&self, point: Vec3) -> bool {
        self.map.navmesh.under(point + Vec3::Y * Walker::STEP_M, 2.0 * Walker::STEP_M).is_some()
    }

    /// Follows a line with one ray for each stretch of level floor, and one more after each wall. It finds at
    /// most one wall to a pixel.
    fn walls_along(&self, start: Vec3, direction: Vec3, length_px: usize, pixels: Grid) -> Vec<Vec2> {
        let length_m = length_px as f32 * pixels.cell_m;
        let section_at = |along_m: f32| {
            let floor = self.lowest[self.cells.index_at(start + direction * along_m)];
            (floor / SECTION_STEP_M).round() * SECTION_STEP_M + SECTION_M
        };
        let mut points = Vec::new();
        let mut from_m = 0.0;
        while from_m < length_m {
            let y = section_at(from_m);
            let mut to_m = from_m + self.cells.cell_m;
            while to_m < length_m && section_at(to_m) == y {
                to_m += self.cells.cell_m;
            }
            while from_m < to_m
                && let Some(distance_m) =
                    self.map.solid.ray(start.with_y(y) + direction * from_m, direction, to_m - from_m)
            {
                let hit = start.with_y(y) + direction * (from_m + distance_m);
                // Stairs and slopes that lead to another storey are no walls.
                if !self.is_in_play(hit) {
                    points.push(pixels.project(hit));
                }
                from_m += distance_m + pixels.cell_m;
            }
            from_m = from_m.max(to_m);
        }
        points
    }
}

/// Gives each empty cell the value of the nearest that has one.
fn fill_from_nearest(mut values: Vec<Option<f32>>, grid: Grid) -> Vec<f32> {
    let mut frontier: VecDeque<_> = (0..values.len()).filter(|&cell| values[cell].is_some()).collect();
    while let Some(cell) = frontier.pop_front() {
        for neighbour in grid.neighbours(cell) {
            if values[neighbour].is_none() {
                values[neighbour] = values[cell];
                frontier.push_back(neighbour);
            }
        }
    }
    values.into_iter().map(Option::unwrap_or_default).collect()
}
