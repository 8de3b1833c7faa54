//! Paints the ground, the floor and the walls of each storey.

use glam::Vec2;
use rayon::prelude::*;
use sortie_map::Map;
use tiny_skia::{FillRule, Mask, PathBuilder, Transform};

use super::canvas::{Canvas, Colour, INK, WHITE, add_polygon, mix};
use super::grid::Grid;
use super::storeys::Storey;
use super::survey::{Ground, Survey};

pub(super) const LOW_FLOOR: Colour = [0xA3, 0xE1, 0xD6];
pub(super) const HIGH_FLOOR: Colour = [0x2F, 0x9E, 0x96];
pub(super) const OTHER_STOREYS_FLOOR: Colour = [0xDC, 0xF3, 0xED];
pub(super) const OBSTACLE: Colour = [0xA9, 0xB0, 0xBE];
pub(super) const LEVEL_GROUND: Colour = [0xDA, 0xDE, 0xE5];
pub(super) const LOWER_STOREY: Colour = [0xF1, 0xF2, 0xF5];
pub(super) const LOWER_WALL: Colour = [0xCF, 0xD3, 0xDC];
const UNREACHABLE: Colour = [0xFB, 0xD5, 0xC6];
const UNREACHABLE_STRIPE: Colour = [0xF3, 0x9C, 0x7E];
/// A smaller range of heights gets only part of the range of shades, so that a kerb does not look like a
/// hill.
const MIN_SHADED_RANGE_M: f32 = 4.0;
const WALL_HALF_WIDTH_PX: f32 = 0.9;

/// Paints the storeys, which must come from the lowest up.
pub(super) struct PlanPainter<'a> {
    map: &'a Map,
    pixels: Grid,
    /// How much of each pixel the walls of the storeys so far cover. They show faintly in those above.
    lower_walls: Vec<u8>,
}

impl<'a> PlanPainter<'a> {
    pub(super) fn new(map: &'a Map, pixels: Grid) -> Self {
        Self { map, pixels, lower_walls: vec![0; pixels.cell_count()] }
    }

    pub(super) fn paint(&mut self, storey: &Storey) -> Canvas {
        let pixels = self.pixels;
        let survey = Survey::new(self.map, storey, pixels);
        let walls = wall_coverage(&survey.wall_points(pixels), pixels);
        let mut in_play = floor_coverage(storey, true, pixels);
        let unreachable = floor_coverage(storey, false, pixels);
        let mut heights = vec![None; pixels.cell_count()];
        for polygon in storey.floor.iter().filter(|polygon| polygon.is_in_play) {
            pixels.rasterise(polygon.corners, |pixel, y| heights[pixel] = Some(y));
        }
        // Smoothing leaves specks where polygons meet at a T, so only the floor's outline is smoothed.
        for (pixel, coverage) in in_play.iter_mut().enumerate() {
            if (1..u8::MAX).contains(coverage) && pixels.neighbours(pixel).all(|it| heights[it].is_some()) {
                *coverage = u8::MAX;
            }
        }
        let (low, high) = storey.heights();
        let shaded_range_m = MIN_SHADED_RANGE_M.max(high - low);

        let colour_of = |pixel: usize| {
            let column = pixel % pixels.columns;
            let row = pixel / pixels.columns;
            let point = pixels.centre(column, row, 0.0);
            let is_covered = in_play[pixel] == u8::MAX || unreachable[pixel] == u8::MAX;
            let mut colour = match if is_covered { Ground::Level } else { survey.ground_under(point) } {
                Ground::Nothing => WHITE,
                Ground::OtherStoreysFloor => OTHER_STOREYS_FLOOR,
                Ground::LowerStorey => mix(LOWER_STOREY, LOWER_WALL, self.lower_walls[pixel]),
                Ground::Level => LEVEL_GROUND,
                Ground::Obstacle => OBSTACLE,
            };
            colour = mix(colour, unreachable_hatching(column, row), unreachable[pixel]);
            if in_play[pixel] > 0 {
                let y = heights[pixel].unwrap_or_else(|| survey.floor_near(point));
                let floor = mix(LOW_FLOOR, HIGH_FLOOR, ((y - low) / shaded_range_m * 255.0) as u8);
                colour = mix(colour, floor, in_play[pixel]);
            }
            mix(colour, INK, walls[pixel])
        };
        let colours: Vec<Colour> = (0..pixels.cell_count()).into_par_iter().map(colour_of).collect();

        for (lower, coverage) in self.lower_walls.iter_mut().zip(walls) {
            *lower = coverage.max(*lower);
        }
        Canvas::from_colours(pixels.columns, &colours)
    }
}

/// Unreachable floor has stripes, so that it differs from the floor in play by more than its hue.
pub(super) fn unreachable_hatching(column: usize, row: usize) -> Colour {
    if (column + row) % 8 < 2 { UNREACHABLE_STRIPE } else { UNREACHABLE }
}

/// How much of each pixel one kind of floor covers. The polygons are filled as one path, which has no seams.
fn floor_coverage(storey: &Storey, is_in_play: bool, pixels: Grid) -> Vec<u8> {
    let mut outlines = PathBuilder::new();
    for polygon in storey.floor.iter().filter(|polygon| polygon.is_in_play == is_in_play) {
        add_polygon(&mut outlines, polygon.corners.iter().map(|&corner| pixels.project(corner)));
    }
    let mut mask = Mask::new(pixels.columns as u32, pixels.rows as u32).expect("a grid has cells");
    if let Some(path) = outlines.finish() {
        mask.fill_path(&path, FillRule::Winding, true, Transform::identity());
    }
    mask.data().to_vec()
}

/// How much of each pixel is covered by the line through those points, which are about a pixel apart.
fn wall_coverage(points: &[Vec2], pixels: Grid) -> Vec<u8> {
    let mut coverage = vec![0; pixels.cell_count()];
    let around =
        |place: f32, count: usize| (place as usize).saturating_sub(1)..(place as usize + 2).min(count);
    for point in points {
        for row in around(point.y, pixels.rows) {
            for column in around(point.x, pixels.columns) {
                let distance_px = point.distance(Vec2::new(column as f32 + 0.5, row as f32 + 0.5));
                let pixel: &mut u8 = &mut coverage[row * pixels.columns + column];
                *pixel = (*pixel).max(((WALL_HALF_WIDTH_PX + 0.5 - distance_px) * 255.0) as u8);
            }
        }
    }
    coverage
}
