//! Decodes the images of `EXT_texture_webp`.

use std::io::Cursor;

use image::buffer::ConvertBuffer;
use image::{RgbImage, RgbaImage};
use image_webp::WebPDecoder;

const RIFF_HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;
/// The upper two bits of a lossy frame's width and height are a hint on scaling.
const FRAME_SIDE_MASK: u16 = 0x3fff;

/// The width and height of an image, from its header.
pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32), String> {
    Ok(open(bytes)?.dimensions())
}

/// Decodes an image whose [`size`] is within the limits.
pub(super) fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    let mut decoder = open(bytes)?;
    let (width, height) = decoder.dimensions();
    if decoder.has_alpha() {
        let mut image = RgbaImage::new(width, height);
        decoder.read_image(&mut image).map_err(|error| error.to_string())?;
        Ok(image)
    } else {
        let mut image = RgbImage::new(width, height);
        decoder.read_image(&mut image).map_err(|error| error.to_string())?;
        Ok(image.convert())
    }
}

fn open(bytes: &[u8]) -> Result<WebPDecoder<Cursor<&[u8]>>, String> {
    let decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(|error| error.to_string())?;
    if decoder.is_animated() {
        return Err("it is an animated WebP".into());
    }
    // The crate compares these only after it has decoded the frame, which may claim to be vast.
    if lossy_frame_size(bytes).is_some_and(|size| size != decoder.dimensions()) {
        return Err("its header and its frame differ in size".into());
    }
    Ok(decoder)
}

/// The size that the first chunk of lossy data gives itself, if there is such a chunk.
fn lossy_frame_size(bytes: &[u8]) -> Option<(u32, u32)> {
    let mut chunk = bytes.get(RIFF_HEADER_BYTES..)?;
    while !chunk.starts_with(b"VP8 ") {
        let length = u32::from_le_bytes(*chunk.get(4..)?.first_chunk()?) as usize;
        chunk = chunk.get(CHUNK_HEADER_BYTES..)?.get(length.checked_next_multiple_of(2)?..)?;
    }
    let side = |offset: usize| {
        let side = u16::from_le_bytes(*chunk.get(CHUNK_HEADER_BYTES + offset..)?.first_chunk()?);
        Some(u32::from(side & FRAME_SIDE_MASK))
    };
    // Three bytes of flags and a start code of three come first.
    Some((side(6)?, side(8)?))
}
