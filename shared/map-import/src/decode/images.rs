//! Makes PNG and JPEG images, which every client can draw, within the bytes that a map has to spare.

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{ImageFormat, ImageResult, RgbaImage, imageops};
use sortie_map::{ConvertedImage, EncodedImage, ImageConversion, MapError};

use super::specular_glossiness::Surface;
use super::webp;

const JPEG_QUALITY: u8 = 90;
/// An image of up to this many pixels is a PNG, as it may be a palette or pixel art, which JPEG would smear.
/// It is never scaled down.
const SMALL_IMAGE_PIXELS: usize = 128 * 128;
/// Encoding takes longer than all the rest of reading a map, so no more than this is encoded at first.
const MAX_ENCODED_PIXELS: usize = 64 << 20;

/// Makes each image in turn. Whenever those so far pass `max_bytes`, it halves the sides of the largest, so
/// it never holds much more than that.
pub(super) fn convert_all(
    conversions: &[ImageConversion],
    max_bytes: usize,
) -> Result<Vec<ConvertedImage>, MapError> {
    let sizes: Vec<usize> = conversions.iter().map(|conversion| conversion.original().pixels).collect();
    let max_pixels = max_pixels_for_each(&sizes);
    let mut images: Vec<ConvertedImage> = Vec::new();
    for conversion in conversions {
        images.push(convert(conversion, max_pixels)?);
        while images.iter().map(|image| image.bytes.len()).sum::<usize>() > max_bytes {
            let largest = images.iter_mut().zip(conversions).max_by_key(|(image, _)| image.bytes.len());
            let Some((image, conversion)) = largest else { break };
            let smaller =
                reencode_halved(&image.bytes).map_err(|cause| conversion.original().error(cause))?;
            // If none can shrink, packing refuses the map and names its largest part.
            let Some(bytes) = smaller else { break };
            *image = ConvertedImage { bytes, is_scaled_down: true };
        }
    }
    Ok(images)
}

/// The most pixels that each image may keep, so that images of these sizes have few enough together. The
/// limit on a map's pixels is such that halving the sides of the larger ones once is always enough.
fn max_pixels_for_each(sizes: &[usize]) -> usize {
    let mut largest_first = sizes.to_vec();
    largest_first.sort_unstable_by_key(|&pixels| std::cmp::Reverse(pixels));
    let mut total: usize = sizes.iter().sum();
    let mut max_pixels = usize::MAX;
    for pixels in largest_first {
        if total <= MAX_ENCODED_PIXELS {
            break;
        }
        total -= pixels - pixels / 4;
        max_pixels = pixels - 1;
    }
    max_pixels
}

fn convert(conversion: &ImageConversion, max_pixels: usize) -> Result<ConvertedImage, MapError> {
    let original = conversion.original();
    let decode = |image: &EncodedImage| {
        let pixels = decode(image)?;
        Ok(if image.pixels > max_pixels { halved(&pixels) } else { pixels })
    };
    let pixels = match conversion {
        ImageConversion::WebP(image) => decode(image)?,
        ImageConversion::BaseColor(images) => Surface::new(images, decode)?.base_color(),
        ImageConversion::MetallicRoughness(images) => Surface::new(images, decode)?.metallic_roughness(),
    };
    let bytes = encode(&pixels).map_err(|cause| original.error(cause))?;
    Ok(ConvertedImage { bytes, is_scaled_down: original.pixels > max_pixels })
}

fn decode(image: &EncodedImage) -> Result<RgbaImage, MapError> {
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

/// Returns `None` if the image is small already.
fn reencode_halved(bytes: &[u8]) -> ImageResult<Option<Vec<u8>>> {
    let image = image::load_from_memory(bytes)?.into_rgba8();
    if is_small(&image) { Ok(None) } else { encode(&halved(&image)).map(Some) }
}

/// The same picture with sides of half the length.
fn halved(image: &RgbaImage) -> RgbaImage {
    imageops::thumbnail(image, image.width().div_ceil(2), image.height().div_ceil(2))
}

fn is_small(image: &RgbaImage) -> bool {
    image.pixels().len() <= SMALL_IMAGE_PIXELS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_largest_images_lose_pixels_and_only_if_there_are_too_many() {
        let [large, medium, small] = [4096 * 4096, 2048 * 2048, 1024 * 1024];
        let kept = |sizes: &[usize]| {
            let max_pixels = max_pixels_for_each(sizes);
            [large, medium, small].map(|pixels| pixels <= max_pixels)
        };
        assert_eq!(kept(&[large; 4]), [true, true, true]);
        assert_eq!(kept(&[medium, large, large, large, large]), [false, true, true]);
        assert_eq!(kept(&[[medium; 20], [small; 20]].concat()), [false, false, true]);
    }
}
