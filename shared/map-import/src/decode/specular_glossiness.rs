//! Turns the images of a specular-glossiness material into those of a metal and roughness one.

use std::sync::LazyLock;

use glam::Vec3;
use image::{Rgba, RgbaImage};
use sortie_map::{EncodedImage, MapError, SpecularGlossiness, SpecularGlossinessImages};

/// The number of steps in which linear values are looked up. It is enough to tell every dark sRGB code apart.
const LINEAR_STEPS: usize = 8192;

static LINEAR_FROM_SRGB: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|code| match code as f32 / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        value => libm::powf((value + 0.055) / 1.055, 2.4),
    })
});

static SRGB_FROM_LINEAR: LazyLock<[u8; LINEAR_STEPS + 1]> = LazyLock::new(|| {
    std::array::from_fn(|step| match step as f32 / LINEAR_STEPS as f32 {
        dark @ ..=0.003_130_8 => to_byte(dark * 12.92),
        value => to_byte(1.055 * libm::powf(value, 1.0 / 2.4) - 0.055),
    })
});

/// A material's two images, decoded.
pub(super) struct Surface {
    diffuse: RgbaImage,
    specular: RgbaImage,
    factors: SpecularGlossiness,
}

impl Surface {
    pub(super) fn new(
        images: &SpecularGlossinessImages,
        decode: impl Fn(&EncodedImage) -> Result<RgbaImage, MapError>,
    ) -> Result<Self, MapError> {
        let diffuse = match &images.diffuse {
            Some(image) => decode(image)?,
            None => RgbaImage::from_pixel(1, 1, Rgba([u8::MAX; 4])),
        };
        Ok(Self { diffuse, specular: decode(&images.specular)?, factors: images.factors })
    }

    /// The base colour, at the size of the larger image. A metal has its colour in the specular image.
    pub(super) fn base_color(&self) -> RgbaImage {
        let largest = std::cmp::max_by_key(&self.specular, &self.diffuse, |image| image.len());
        let srgb_from_linear = &*SRGB_FROM_LINEAR;
        self.paint(largest.dimensions(), |texel, alpha| {
            let steps = (texel.base_color() * LINEAR_STEPS as f32 + 0.5).to_array();
            let [red, green, blue] = steps.map(|step| srgb_from_linear[step as usize]);
            [red, green, blue, alpha]
        })
    }

    /// The roughness in green and the metalness in blue, at the size of the specular image.
    pub(super) fn metallic_roughness(&self) -> RgbaImage {
        self.paint(self.specular.dimensions(), |texel, _| {
            [u8::MAX, to_byte(texel.roughness()), to_byte(texel.metallic()), u8::MAX]
        })
    }

    /// Makes an image of that size. `pixel_for` is given the surface at each pixel, and its alpha.
    fn paint(
        &self,
        (width, height): (u32, u32),
        pixel_for: impl Fn(SpecularGlossiness, u8) -> [u8; 4],
    ) -> RgbaImage {
        let linear_from_srgb = &*LINEAR_FROM_SRGB;
        RgbaImage::from_fn(width, height, |x, y| {
            let sample = |image: &RgbaImage| {
                let Rgba([color @ .., alpha]) =
                    image[(x * image.width() / width, y * image.height() / height)];
                (Vec3::from(color.map(|code| linear_from_srgb[usize::from(code)])), alpha)
            };
            let (diffuse, alpha) = sample(&self.diffuse);
            let (specular, glossiness) = sample(&self.specular);
            let texel = SpecularGlossiness {
                diffuse: diffuse * self.factors.diffuse,
                specular: specular * self.factors.specular,
                glossiness: f32::from(glossiness) / 255.0 * self.factors.glossiness,
            };
            Rgba(pixel_for(texel, alpha))
        })
    }
}

fn to_byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}
