//! Gathers a model's textures, and counts them against the limits.

use super::ImageConversion;
use super::images::ImageReader;
use super::schema::{Document, Sampler, entry};
use super::source::{Source, UriResolver};
use crate::{Limit, MapError};

const FILTERS: [u32; 6] = [9728, 9729, 9984, 9985, 9986, 9987];
const WRAPS: [u32; 3] = [33071, 33648, 10497];

/// The textures that a model has so far, with their images.
pub(super) struct TextureList<'a> {
    document: &'a Document,
    pub(super) images: ImageReader<'a>,
    /// Each texture is the index of an image, and how it is sampled.
    pub(super) textures: Vec<(usize, Sampler)>,
}

/// How much of the limits the textures take.
#[derive(Clone, Copy)]
pub(super) struct TextureUsage {
    pub(super) count: usize,
    pub(super) pixels: usize,
}

/// How many textures and images a list had at one time.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    textures: usize,
    images: usize,
}

impl<'a> TextureList<'a> {
    pub(super) fn new(source: &'a Source, uris: UriResolver<'a>) -> Self {
        Self { document: &source.document, images: ImageReader::new(source, uris), textures: Vec::new() }
    }

    /// Adds one of the file's textures, and returns its new index, or `None` if it has only an image in a
    /// format such as KTX2.
    pub(super) fn add_as_stored(&mut self, index: usize) -> Result<Option<usize>, MapError> {
        let image = self.images.read(index)?.map(|image| self.images.keep(image));
        image.map(|image| self.add(index, image)).transpose()
    }

    /// Adds the result of a conversion, sampled as one of the file's textures is, and returns its new index.
    pub(super) fn add_converted(
        &mut self,
        index: usize,
        conversion: ImageConversion,
    ) -> Result<usize, MapError> {
        let image = self.images.keep_converted(conversion);
        self.add(index, image)
    }

    /// Blender writes a texture for each use of an image; those that are alike become one.
    fn add(&mut self, index: usize, image: usize) -> Result<usize, MapError> {
        let sampler = entry(&self.document.textures, index, "texture")?.sampler;
        let sampler = sampler.map(|index| entry(&self.document.samplers, index, "sampler")).transpose()?;
        let image_and_sampler = (image, sanitised(sampler.copied().unwrap_or_default()));
        if let Some(same) = self.textures.iter().position(|&other| other == image_and_sampler) {
            return Ok(same);
        }
        self.textures.push(image_and_sampler);
        let TextureUsage { count, pixels } = self.usage();
        let at_image = |error: MapError| error.about(self.images.original(image).label());
        Limit::TEXTURES.check(count).map_err(at_image)?;
        Limit::PIXELS.check(pixels).map_err(at_image)?;
        Ok(count - 1)
    }

    pub(super) fn usage(&self) -> TextureUsage {
        let pixels = self.textures.iter().map(|&(image, _)| self.images.original(image).pixels).sum();
        TextureUsage { count: self.textures.len(), pixels }
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { textures: self.textures.len(), images: self.images.kept_count() }
    }

    /// Takes out all that has been added since, whether or not it passed a limit.
    pub(super) fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.textures.truncate(checkpoint.textures);
        self.images.keep_only_first(checkpoint.images);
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
