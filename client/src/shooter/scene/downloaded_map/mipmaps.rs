//! Makes an image's mipmaps, without which a fine pattern shimmers at a distance.
//!
//! The `image` crate's filters mix sRGB values as if they were linear, and know nothing of cut-outs.

use std::ops::Range;

use bevy::image::{ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;

const ANISOTROPY: u16 = 8;
/// Linear light is summed in this many steps, which is enough to tell the darkest sRGB values apart.
const LINEAR_STEPS: usize = 1 << 13;

/// What an image's materials do with its alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum AlphaUse {
    Ignored,
    Blended,
    /// A pixel is drawn if its alpha is at least this.
    CutOut(f32),
}

/// Appends every smaller level to an image of 8-bit RGBA, and has its sampler use them. That is the only
/// format that a map's PNG or JPEG loads as.
pub(super) fn add_mipmaps(image: &mut Image, alpha_use: AlphaUse) {
    let format = image.texture_descriptor.format;
    let size = image.size();
    let is_rgba = matches!(format, TextureFormat::Rgba8Unorm | TextureFormat::Rgba8UnormSrgb);
    let Some(bytes) = image.data.as_mut().filter(|_| is_rgba) else { return };
    let filter = BoxFilter::new(format.is_srgb(), alpha_use != AlphaUse::Ignored);
    let full = bytes.as_chunks().0;

    let mut levels: Vec<(Vec<[u8; 4]>, UVec2)> = Vec::new();
    for _ in 0..size.max_element().ilog2() {
        let (pixels, size) = levels.last().map_or((full, size), |(pixels, size)| (pixels, *size));
        levels.push(filter.halve(pixels, size));
    }
    if let AlphaUse::CutOut(cutoff) = alpha_use {
        let cutoff = (cutoff * 255.0).ceil() as u8;
        let coverage = counts_at_least(full)[usize::from(cutoff)] as f32 / full.len() as f32;
        for (pixels, _) in &mut levels {
            restore_coverage(pixels, cutoff, coverage);
        }
    }
    bytes.reserve_exact(levels.iter().map(|(pixels, _)| 4 * pixels.len()).sum());
    for (pixels, _) in &levels {
        bytes.extend_from_slice(pixels.as_flattened());
    }
    image.texture_descriptor.mip_level_count = 1 + levels.len() as u32;
    image.sampler = ImageSampler::Descriptor(with_mipmaps(&image.sampler));
}

/// Blends between levels, and keeps a surface sharp at a slant. A sampler that asks for the nearest pixel
/// still gets it, and a graphics card allows no anisotropy with that.
fn with_mipmaps(sampler: &ImageSampler) -> ImageSamplerDescriptor {
    let asked = match sampler {
        ImageSampler::Descriptor(descriptor) => descriptor.clone(),
        ImageSampler::Default => ImageSamplerDescriptor::linear(),
    };
    let is_smooth =
        asked.mag_filter == ImageFilterMode::Linear && asked.min_filter == ImageFilterMode::Linear;
    let anisotropy_clamp = if is_smooth { ANISOTROPY } else { 1 };
    ImageSamplerDescriptor { mipmap_filter: ImageFilterMode::Linear, anisotropy_clamp, ..asked }
}

/// Averages pixels in linear light.
struct BoxFilter {
    to_linear: [u32; 256],
    from_linear: Vec<u8>,
    /// Whether a pixel counts by its alpha. The colour of an unseen one is often black, and would darken the
    /// edges.
    is_weighted: bool,
}

impl BoxFilter {
    fn new(is_srgb: bool, is_weighted: bool) -> Self {
        let top = (LINEAR_STEPS - 1) as f32;
        let decode = |value: f32| if is_srgb { Srgba::gamma_function(value) } else { value };
        let encode = |value: f32| if is_srgb { Srgba::gamma_function_inverse(value) } else { value };
        Self {
            to_linear: std::array::from_fn(|byte| (decode(byte as f32 / 255.0) * top).round() as u32),
            from_linear: (0..LINEAR_STEPS)
                .map(|step| (encode(step as f32 / top) * 255.0).round() as u8)
                .collect(),
            is_weighted,
        }
    }

    /// Returns the next level and its size. Along an odd side, one of its pixels covers three.
    fn halve(&self, pixels: &[[u8; 4]], size: UVec2) -> (Vec<[u8; 4]>, UVec2) {
        let half = (size / 2).max(UVec2::ONE);
        let spans = |from: u32, to: u32| {
            (0..to).map(move |at| (at * from / to) as usize..((at + 1) * from / to) as usize)
        };
        let column_spans: Vec<_> = spans(size.x, half.x).collect();
        let mut halved = Vec::with_capacity(half.element_product() as usize);
        for rows in spans(size.y, half.y) {
            for columns in &column_spans {
                halved.push(self.average(pixels, size.x as usize, &rows, columns));
            }
        }
        (halved, half)
    }

    fn average(
        &self,
        pixels: &[[u8; 4]],
        width: usize,
        rows: &Range<usize>,
        columns: &Range<usize>,
    ) -> [u8; 4] {
        let [mut red, mut green, mut blue, mut alpha, mut weights, mut count] = [0; 6];
        for row in rows.start..rows.end {
            for &[r, g, b, a] in &pixels[row * width + columns.start..row * width + columns.end] {
                // No weight is 0, so that a patch of unseen pixels keeps a colour.
                let weight = if self.is_weighted { u32::from(a) + 1 } else { 1 };
                red += weight * self.to_linear[r as usize];
                green += weight * self.to_linear[g as usize];
                blue += weight * self.to_linear[b as usize];
                alpha += a as u32;
                weights += weight;
                count += 1;
            }
        }
        let from_linear = self.from_linear.as_slice();
        let encoded = |sum: u32| from_linear[(sum / weights) as usize];
        [encoded(red), encoded(green), encoded(blue), ((alpha + count / 2) / count) as u8]
    }
}

/// For each alpha, how many pixels have at least that much.
fn counts_at_least(pixels: &[[u8; 4]]) -> [usize; 256] {
    let mut counts = [0; 256];
    for pixel in pixels {
        counts[pixel[3] as usize] += 1;
    }
    for alpha in (0..255).rev() {
        counts[alpha] += counts[alpha + 1];
    }
    counts
}

/// Scales a level's alpha so that a share of it as near as can be to `coverage` is drawn. Plain averages
/// would make a fence or a tree waste away with distance.
fn restore_coverage(pixels: &mut [[u8; 4]], cutoff: u8, coverage: f32) {
    let counts = counts_at_least(pixels);
    // A level of one even alpha is drawn whole or not at all, and a fence that vanishes is the worse of the
    // two.
    let wanted = (coverage * pixels.len() as f32).ceil() as usize;
    let candidates = (1..=u8::MAX).filter(|&alpha| wanted > 0 && counts[usize::from(alpha)] > 0);
    let miss = |&alpha: &u8| (counts[usize::from(alpha)].abs_diff(wanted), alpha.abs_diff(cutoff));
    let Some(threshold) = candidates.min_by_key(miss).filter(|_| cutoff > 0) else { return };
    for [.., alpha] in pixels {
        *alpha = (u32::from(*alpha) * u32::from(cutoff) / u32::from(threshold)).min(255) as u8;
    }
}

#[cfg(test)]
mod tests {
    use bevy::render::render_resource::{Extent3d, TextureDimension};

    use super::*;

    const SRGB: TextureFormat = TextureFormat::Rgba8UnormSrgb;

    fn image(width: u32, height: u32, format: TextureFormat, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
        let bytes = (0..width * height).flat_map(|index| pixel(index % width, index / width)).collect();
        Image::new(
            Extent3d { width, height, depth_or_array_layers: 1 },
            TextureDimension::D2,
            bytes,
            format,
            default(),
        )
    }

    /// The pixels of each level, as a graphics card would find them.
    fn levels(mut image: Image, alpha_use: AlphaUse) -> Vec<Vec<[u8; 4]>> {
        add_mipmaps(&mut image, alpha_use);
        let mut rest: &[[u8; 4]] = image.data.as_ref().unwrap().as_chunks().0;
        let mut levels = Vec::new();
        for level in 0..image.texture_descriptor.mip_level_count {
            let size = image.texture_descriptor.mip_level_size(level).unwrap();
            levels.push(rest.split_off(..(size.width * size.height) as usize).unwrap().to_vec());
        }
        assert!(rest.is_empty() && levels.last().unwrap().len() == 1);
        levels
    }

    #[test]
    fn an_image_of_any_size_keeps_any_one_colour_down_to_one_pixel() {
        for (width, height) in [(1, 1), (1, 9), (16, 2), (7, 5), (33, 100)] {
            for value in [0, 1, 2, 77, 254, 255] {
                let colour = [value, 255 - value, value / 2, 255];
                let levels = levels(image(width, height, SRGB, |_, _| colour), AlphaUse::Ignored);
                assert!(levels.concat().iter().all(|&pixel| pixel == colour), "{width} by {height}: {value}");
            }
        }
    }

    #[test]
    fn colours_are_mixed_as_light_and_data_as_numbers() {
        let stripes = |x: u32, _| if x == 0 { [0, 0, 0, 255] } else { [254, 254, 254, 255] };
        assert_eq!(levels(image(2, 2, SRGB, stripes), AlphaUse::Ignored)[1], [[187, 187, 187, 255]]);
        let data = image(2, 2, TextureFormat::Rgba8Unorm, stripes);
        assert_eq!(levels(data, AlphaUse::Ignored)[1], [[127, 127, 127, 255]]);
    }

    #[test]
    fn unseen_pixels_do_not_darken_an_edge() {
        let edge = image(2, 2, SRGB, |x, _| if x == 0 { [0; 4] } else { [0, 200, 0, 255] });
        assert_eq!(levels(edge, AlphaUse::Blended)[1], [[0, 200, 0, 128]]);
    }

    #[test]
    fn a_cut_out_covers_as_much_at_a_distance() {
        let leaves = |x: u32, y: u32| {
            let noise = (x * 7919 + y * 104_729 + x * y * 31).wrapping_mul(2_654_435_761) >> 24;
            [0, 200, 0, if noise < 64 { 255 } else { 0 }]
        };
        let coverage = |level: &[[u8; 4]]| {
            level.iter().filter(|pixel| pixel[3] >= 128).count() as f32 / level.len() as f32
        };
        let kept = levels(image(128, 128, SRGB, leaves), AlphaUse::CutOut(0.5));
        for level in &kept[1..5] {
            assert!((coverage(level) - coverage(&kept[0])).abs() < 0.1, "{}", coverage(level));
        }
        assert!(coverage(&levels(image(128, 128, SRGB, leaves), AlphaUse::Blended)[3]) < 0.02);
    }

    #[test]
    fn a_sampler_that_asks_for_the_nearest_pixel_keeps_it() {
        let smooth = with_mipmaps(&ImageSampler::linear());
        assert_eq!((smooth.mipmap_filter, smooth.anisotropy_clamp), (ImageFilterMode::Linear, ANISOTROPY));
        let blocky = with_mipmaps(&ImageSampler::nearest());
        assert_eq!((blocky.mag_filter, blocky.anisotropy_clamp), (ImageFilterMode::Nearest, 1));
    }
}
