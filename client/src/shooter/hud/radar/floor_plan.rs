//! Rasterises a map's navmesh from above, as the radar's background.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use crate::round::to_bevy;

const SIDE_PX: usize = 384;
/// The plan reaches this far beyond the floor, so that its edge is empty and can be repeated outward.
const BORDER_SHARE: f32 = 0.02;
/// The floors from the lowest to this far above it get shades of their own.
const SHADED_HEIGHT_M: f32 = 8.0;

/// A square picture of the floor. Its columns run along x, and its rows along z.
pub(super) struct FloorPlan {
    /// The x and z of the first pixel's outer corner.
    pub(super) corner: Vec2,
    pub(super) side_m: f32,
    /// For each pixel, whether it has a floor and how high the highest is, both from 0 to 255.
    pixels: Vec<[u8; 2]>,
}

impl FloorPlan {
    /// Draws convex polygons.
    pub(super) fn new(polygons: &[Vec<glam::Vec3>]) -> Self {
        let corners = || polygons.iter().flatten().map(|&corner| to_bevy(corner));
        let low = corners().reduce(Vec3::min).unwrap_or_default();
        let high = corners().reduce(Vec3::max).unwrap_or_default();
        let side_m = (high - low).xz().max_element().max(1.0) * (1.0 + 2.0 * BORDER_SHARE);
        let corner = low.midpoint(high).xz() - side_m / 2.0;
        let mut plan = Self { corner, side_m, pixels: vec![[0; 2]; SIDE_PX * SIDE_PX] };
        for polygon in polygons {
            let height_m = polygon.iter().map(|corner| corner.y - low.y).sum::<f32>() / polygon.len() as f32;
            let outline: Vec<_> =
                polygon.iter().map(|&corner| plan.to_pixels(to_bevy(corner).xz())).collect();
            plan.fill(&outline, (255.0 * height_m / SHADED_HEIGHT_M) as u8);
        }
        plan
    }

    pub(super) fn image(&self) -> Image {
        Image::new(
            Extent3d { width: SIDE_PX as u32, height: SIDE_PX as u32, depth_or_array_layers: 1 },
            TextureDimension::D2,
            self.pixels.as_flattened().to_vec(),
            TextureFormat::Rg8Unorm,
            RenderAssetUsages::default(),
        )
    }

    fn to_pixels(&self, place: Vec2) -> Vec2 {
        (place - self.corner) / self.side_m * SIDE_PX as f32
    }

    /// Fills the pixels whose middles are inside a convex outline, a row at a time.
    fn fill(&mut self, outline: &[Vec2], height: u8) {
        for row in pixels_between(outline.iter().map(|corner| corner.y)) {
            let y = row as f32 + 0.5;
            let edges = outline.iter().zip(outline.iter().cycle().skip(1));
            let crossings = edges
                .filter(|(from, to)| (from.y < y) != (to.y < y))
                .map(|(from, to)| from.x.lerp(to.x, (y - from.y) / (to.y - from.y)));
            for column in pixels_between(crossings) {
                let pixel = &mut self.pixels[row * SIDE_PX + column];
                *pixel = [u8::MAX, pixel[1].max(height)];
            }
        }
    }
}

/// The rows or columns whose middles lie between the least and the greatest of `bounds`.
fn pixels_between(bounds: impl Iterator<Item = f32>) -> std::ops::Range<usize> {
    let (low, high) = bounds.fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it), high.max(it)));
    low.round() as usize..(high.round() as usize).min(SIDE_PX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plan_shows_the_highest_floor_and_nothing_where_there_is_none() {
        let polygon = |y, corners: &[(f32, f32)]| corners.iter().map(|&(x, z)| glam::vec3(x, y, z)).collect();
        let bridge = polygon(3.0, &[(-10.0, 20.0), (-10.0, 24.0), (0.0, 24.0), (0.0, 20.0)]);
        let ground = polygon(-1.0, &[(-10.0, 20.0), (-10.0, 40.0), (30.0, 20.0)]);
        let plan = FloorPlan::new(&[bridge, ground]);
        let pixel = |(x, z)| {
            let place = plan.to_pixels(vec2(x, z)).as_usizevec2();
            plan.pixels[place.y * SIDE_PX + place.x]
        };
        assert_eq!([(-5.0, 22.0), (9.0, 30.0), (11.0, 30.0)].map(pixel), [[255, 127], [255, 0], [0, 0]]);
        let first_column = plan.pixels.iter().step_by(SIDE_PX);
        assert!(first_column.chain(&plan.pixels[..SIDE_PX]).all(|&pixel| pixel == [0, 0]));
    }
}
