//! Icons that are rasterised from formulas at start-up, since the font has no hearts or arrows.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

/// Rasterises a square greyscale image. `shade` takes a point from −1 to 1 on each axis, with y up, and
/// returns its lightness and opacity.
pub(crate) fn paint(side_px: u32, shade: impl Fn(Vec2) -> (f32, f32)) -> Image {
    let pixel = |index: u32| {
        let point = (uvec2(index % side_px, index / side_px).as_vec2() + 0.5) * 2.0 / side_px as f32 - 1.0;
        let (lightness, opacity) = shade(vec2(point.x, -point.y));
        [lightness, lightness, lightness, opacity].map(|share| (255.0 * share) as u8)
    };
    Image::new(
        Extent3d { width: side_px, height: side_px, depth_or_array_layers: 1 },
        TextureDimension::D2,
        (0..side_px * side_px).flat_map(pixel).collect(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}

/// The anti-aliased coverage, from 0 to 1, of a pixel whose signed distance from a shape is `distance`.
pub(crate) fn cover(side_px: u32, distance: f32) -> f32 {
    (0.5 - distance * side_px as f32 / 3.0).clamp(0.0, 1.0)
}
