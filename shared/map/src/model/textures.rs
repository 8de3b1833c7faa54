//! The materials that a map's meshes use, with their textures and images.

use std::collections::BTreeMap;
use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::material::Material;
use super::schema::{Sampler, entry};
use super::source::{Source, UriResolver, sidecar_path};
use crate::limits::Budget;
use crate::{Limit, MapError};

const FILTERS: [u32; 6] = [9728, 9729, 9984, 9985, 9986, 9987];
const WRAPS: [u32; 3] = [33071, 33648, 10497];

/// The materials, textures and images that are used, with new indices.
#[derive(Default)]
pub(super) struct MaterialSet {
    pub(super) materials: Vec<Material>,
    /// Each texture is the index of an image, and how it is sampled.
    pub(super) textures: Vec<(usize, Sampler)>,
    pub(super) images: Vec<EncodedImage>,
}

/// A PNG or a JPEG of 8 bits a channel, whose header is valid.
pub(super) struct EncodedImage {
    name: String,
    pub(super) format: ImageFormat,
    pub(super) bytes: Vec<u8>,
    pixels: usize,
}

/// Copies a file's materials into a [`MaterialSet`] as meshes ask for them.
pub(super) struct MaterialReader<'a> {
    source: &'a Source<'a>,
    uris: UriResolver<'a>,
    pub(super) set: MaterialSet,
    /// These two map an index in the file to its index in `set`.
    materials: BTreeMap<usize, usize>,
    images: BTreeMap<usize, usize>,
    bytes: Budget,
    pixels: Budget,
}

impl<'a> MaterialReader<'a> {
    pub(super) fn new(source: &'a Source, uris: UriResolver<'a>) -> Self {
        Self {
            source,
            uris,
            set: MaterialSet::default(),
            materials: BTreeMap::new(),
            images: BTreeMap::new(),
            bytes: Budget::new(Limit::BYTES),
            pixels: Budget::new(Limit::PIXELS),
        }
    }

    /// Copies one of the file's materials, and returns its new index.
    pub(super) fn material(&mut self, index: usize) -> Result<usize, MapError> {
        if !self.materials.contains_key(&index) {
            let mut material = entry(&self.source.document.materials, index, "material")?.clone();
            for texture in material.texture_indices() {
                *texture = self.texture(*texture)?;
            }
            self.materials.insert(index, self.set.materials.len());
            self.set.materials.push(material);
        }
        Ok(self.materials[&index])
    }

    /// Blender writes a texture for each use of an image; those that are alike become one.
    fn texture(&mut self, index: usize) -> Result<usize, MapError> {
        let document = &self.source.document;
        let texture = entry(&document.textures, index, "texture")?;
        let sampler = texture.sampler.map(|index| entry(&document.samplers, index, "sampler")).transpose()?;
        let no_image = || MapError::Unreadable(format!("texture {index} has no PNG or JPEG image"));
        let image = self.image(texture.source.ok_or_else(no_image)?)?;
        let image_and_sampler = (image, sanitised(sampler.copied().unwrap_or_default()));
        let MaterialSet { textures, images, .. } = &mut self.set;
        if let Some(same) = textures.iter().position(|&other| other == image_and_sampler) {
            return Ok(same);
        }
        textures.push(image_and_sampler);
        Limit::TEXTURES.check(textures.len())?;
        self.pixels.spend(images[image].pixels)?;
        Ok(textures.len() - 1)
    }

    fn image(&mut self, index: usize) -> Result<usize, MapError> {
        if !self.images.contains_key(&index) {
            let image = entry(&self.source.document.images, index, "image")?;
            let (bytes, file) = match (&image.uri, image.buffer_view) {
                (Some(uri), _) => (self.uris.resolve(uri)?, sidecar_path(uri)?),
                (None, Some(view)) => (self.source.view(view)?.0.to_vec(), None),
                (None, None) => (Vec::new(), None),
            };
            self.bytes.spend(bytes.len())?;
            let name = file.or_else(|| image.name.clone()).unwrap_or_else(|| index.to_string());
            self.images.insert(index, self.set.images.len());
            self.set.images.push(EncodedImage::new(name, bytes)?);
        }
        Ok(self.images[&index])
    }
}

/// Replaces each code that glTF does not allow with the default.
fn sanitised(sampler: Sampler) -> Sampler {
    let among = |code: Option<u32>, allowed: &[u32]| code.filter(|code| allowed.contains(code));
    Sampler {
        mag_filter: among(sampler.mag_filter, &FILTERS[..2]),
        min_filter: among(sampler.min_filter, &FILTERS),
        wrap_s: among(sampler.wrap_s, &WRAPS),
        wrap_t: among(sampler.wrap_t, &WRAPS),
    }
}

impl EncodedImage {
    /// Takes the format from the bytes, as a file's name or stated type is often wrong.
    fn new(name: String, mut bytes: Vec<u8>) -> Result<Self, MapError> {
        let format = match image::guess_format(&bytes) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => format,
            Ok(other) => return Err(bad_image(&name, format!("it is {other:?}"))),
            Err(_) => return Err(bad_image(&name, "it is of no known format")),
        };
        let decoder = ImageReader::with_format(Cursor::new(bytes.as_slice()), format).into_decoder();
        let decoder = decoder.map_err(|cause| bad_image(&name, cause))?;
        let (width, height) = decoder.dimensions();
        let colour = decoder.color_type();
        Limit::TEXTURE_SIDE.check(width.max(height) as usize)?;
        drop(decoder);
        if colour.bytes_per_pixel() > colour.channel_count() {
            // From 16 bits a channel, Bevy makes a texture that only some graphics cards can filter, and none
            // if it is grey. So the image is converted to 8.
            let converted = DynamicImage::from(decode(&name, &bytes, format)?.into_rgba8());
            bytes.clear();
            converted.write_to(Cursor::new(&mut bytes), format).map_err(|cause| bad_image(&name, cause))?;
        }
        Ok(Self { name, format, bytes, pixels: (width * height) as usize })
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    /// Decodes the whole image, as Bevy will.
    pub(super) fn check_decodes(&self) -> Result<(), MapError> {
        decode(&self.name, &self.bytes, self.format).map(drop)
    }
}

fn decode(name: &str, bytes: &[u8], format: ImageFormat) -> Result<DynamicImage, MapError> {
    image::load_from_memory_with_format(bytes, format).map_err(|cause| bad_image(name, cause))
}

fn bad_image(name: &str, cause: impl ToString) -> MapError {
    MapError::BadImage { name: name.into(), cause: cause.to_string().trim().into() }
}
