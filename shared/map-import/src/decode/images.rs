//! Makes PNG and JPEG images, which every client can draw, within the bytes that a map has to spare.

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{ImageFormat, ImageResult, RgbaImage, imageops};
use sortie_map::{ConvertedImage, EncodedImage, ImageConversion, MapError};

use super::{specular_glossiness, webp};

const JPEG_QUALITY: u8 = 90;
/// An image of up to this many pixels is a PNG, as it may be a palette or pixel art, which JPEG would smear.
/// It is never scaled down.
const SMALL_IMAGE_PIXELS: u32 = 128 * 128;

/// Makes each image in turn. Whenever those so far pass `max_bytes`, it halves the sides of the largest, so
/// it never holds much more than that.
pub(super) fn convert_all(
    conversions: &[ImageConversion],
    max_bytes: usize,
) -> Result<Vec<ConvertedImage>, MapError> {
    let mut images: Vec<ConvertedImage> = Vec::new();
    for conversion in conversions {
        images.push(ConvertedImage { bytes: convert(conversion)?, is_scaled_down: false });
        while images.iter().map(|image| image.bytes.len()).sum::<usize>() > max_bytes {
            let largest = images.iter_mut().zip(conversions).max_by_key(|(image, _)| image.bytes.len());
            let Some((image, conversion)) = largest else { break };
            let halved = halved(&image.bytes).map_err(|cause| source_of(conversion).error(cause))?;
            // If none can shrink, packing refuses the map and names its largest part.
            let Some(bytes) = halved else { break };
            *image = ConvertedImage { bytes, is_scaled_down: true };
        }
    }
    Ok(images)
}

fn convert(conversion: &ImageConversion) -> Result<Vec<u8>, MapError> {
    let pixels = match conversion {
        ImageConversion::WebP(image) => decode(image)?,
        ImageConversion::BaseColor(images) => specular_glossiness::base_color(images)?,
        ImageConversion::MetallicRoughness(images) => specular_glossiness::metallic_roughness(images)?,
    };
    encode(&pixels).map_err(|cause| source_of(conversion).error(cause))
}

/// The image that an error in a conversion is blamed on.
fn source_of(conversion: &ImageConversion) -> &EncodedImage {
    match conversion {
        ImageConversion::WebP(image) => image,
        ImageConversion::BaseColor(images) | ImageConversion::MetallicRoughness(images) => &images.specular,
    }
}

pub(super) fn decode(image: &EncodedImage) -> Result<RgbaImage, MapError> {
    match image.format {
        ImageFormat::WebP => webp::decode(&image.bytes).map_err(|cause| image.error(cause)),
        _ => Ok(image.decode()?.into_rgba8()),
    }
}

/// Writes a JPEG, which is several times smaller than a PNG, unless the image is small or has alpha.
fn encode(image: &RgbaImage) -> ImageResult<Vec<u8>> {
    let mut bytes = Vec::new();
    if is_small(image) || image.pixels().any(|pixel| pixel[3] < u8::MAX) {
        image.write_with_encoder(PngEncoder::new(&mut bytes))?;
    } else {
        JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY).encode_image(image)?;
    }
    Ok(bytes)
}

/// The same picture with sides of half the length, or `None` if it is small already.
fn halved(bytes: &[u8]) -> ImageResult<Option<Vec<u8>>> {
    let image = image::load_from_memory(bytes)?.into_rgba8();
    if is_small(&image) {
        return Ok(None);
    }
    encode(&imageops::thumbnail(&image, image.width().div_ceil(2), image.height().div_ceil(2))).map(Some)
}

fn is_small(image: &RgbaImage) -> bool {
    image.width() * image.height() <= SMALL_IMAGE_PIXELS
}
