//! An image as a file stores it.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::Decoders;
use crate::{Limit, MapError};

/// A PNG, JPEG or WebP image whose header is valid, and whose sides are within the limit.
pub struct EncodedImage {
    /// The image's file, name or number.
    pub name: String,
    /// The format that the bytes really have.
    pub format: ImageFormat,
    /// The whole of the image's file.
    pub bytes: Vec<u8>,
    /// Its width times its height.
    pub pixels: usize,
    pub(super) has_16_bits: bool,
}

impl EncodedImage {
    /// Reads only the header. It takes the format from the bytes, as a file's name or stated type is often
    /// wrong.
    pub(super) fn new(name: String, bytes: Vec<u8>, decoders: &dyn Decoders) -> Result<Self, MapError> {
        let mut image = Self { bytes, ..Self::placeholder(name, 0) };
        image.format =
            image::guess_format(&image.bytes).map_err(|_| image.error("it is of no known format"))?;
        let (width, height) = match image.format {
            ImageFormat::Png | ImageFormat::Jpeg => {
                let reader = ImageReader::with_format(Cursor::new(image.bytes.as_slice()), image.format);
                let decoder = reader.into_decoder().map_err(|cause| image.error(cause))?;
                let colour = decoder.color_type();
                image.has_16_bits = colour.bytes_per_pixel() > colour.channel_count();
                decoder.dimensions()
            }
            ImageFormat::WebP => decoders.webp_size(&image.bytes).map_err(|cause| image.error(cause))?,
            other => return Err(image.error(format!("it is {other:?}"))),
        };
        Limit::TEXTURE_SIDE.check(width.max(height) as usize).map_err(|error| error.about(image.label()))?;
        image.pixels = (width * height) as usize;
        Ok(image)
    }

    /// Holds the place of an image that has yet to be converted.
    pub(super) fn placeholder(name: String, pixels: usize) -> Self {
        Self { name, format: ImageFormat::Png, bytes: Vec::new(), pixels, has_16_bits: false }
    }

    /// From 16 bits a channel, Bevy makes a texture that only some graphics cards can filter, and none if it
    /// is grey. So such an image is converted to 8.
    pub(super) fn in_8_bits(&self) -> Result<Self, MapError> {
        let mut image = Self::placeholder(self.name.clone(), self.pixels);
        let pixels = DynamicImage::from(self.decode()?.into_rgba8());
        pixels.write_to(Cursor::new(&mut image.bytes), image.format).map_err(|cause| self.error(cause))?;
        Ok(image)
    }

    /// Decodes the whole image as Bevy does, and so fails on WebP.
    pub fn decode(&self) -> Result<DynamicImage, MapError> {
        image::load_from_memory_with_format(&self.bytes, self.format).map_err(|cause| self.error(cause))
    }

    /// The error which says that this image cannot be used, and why.
    pub fn error(&self, cause: impl ToString) -> MapError {
        MapError::BadImage { name: self.name.clone(), cause: cause.to_string().trim().into() }
    }

    /// How messages refer to the image.
    pub(super) fn label(&self) -> String {
        format!("image {:?}", self.name)
    }
}
