//! Icons that are rasterised from formulas at start-up, since the font has no hearts or arrows.

use std::f32::consts::{PI, TAU};

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

/// Half the width of a line, where an icon spans −1 to 1.
pub(crate) const HALF_STROKE: f32 = 0.15;
const ICON_PX: u32 = 96;

/// Rasterises a white shape, which is given by its signed distance function.
pub(crate) fn icon(shape: impl Fn(Vec2) -> f32) -> Image {
    paint(ICON_PX, |at| (1.0, cover(ICON_PX, shape(at))))
}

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

// Signed distance functions: each gives the distance from `at` to a shape, and is negative inside it.

pub(crate) fn line(at: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    at.distance(from.lerp(to, along)) - HALF_STROKE
}

/// An arc that runs anticlockwise from the angle `start`.
pub(crate) fn arc(at: Vec2, middle: Vec2, radius: f32, start: f32, sweep: f32) -> f32 {
    let along = ((at - middle).to_angle() - start).rem_euclid(TAU).min(sweep);
    let to_point = |angle: f32| at.distance(middle + radius * Vec2::from_angle(start + angle));
    to_point(along).min(to_point(0.0)) - HALF_STROKE
}

pub(crate) fn arrowhead(at: Vec2, base: Vec2, toward: Vec2) -> f32 {
    let ahead = (at - base).dot(toward);
    let aside = (at - base).perp_dot(toward).abs();
    (0.65 * ahead + 0.76 * aside - 0.42).max(-ahead)
}

/// A box round the origin.
pub(crate) fn rounded_box(at: Vec2, half_size: Vec2, radius: f32) -> f32 {
    let beyond = at.abs() - half_size + radius;
    beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0) - radius
}

/// An arrow that goes most of the way round a circle, clockwise.
pub(crate) fn circling_arrow(at: Vec2) -> f32 {
    arc(at, vec2(0.0, -0.12), 0.62, PI / 2.0, 1.55 * PI).min(arrowhead(at, vec2(0.0, 0.47), Vec2::X))
}
