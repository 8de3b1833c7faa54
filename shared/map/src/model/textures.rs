//! The materials that a map's meshes use, with their textures and images.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::images::{ImageReader, PendingImages};
use super::material::{Material, SpecularGlossinessExtension, TextureInfo, TextureSlot, UvTransforms};
use super::schema::{Sampler, entry, label};
use super::source::{Source, UriResolver};
use super::{EncodedImage, ImageConversion, Model, SpecularGlossinessImages, extensions};
use crate::{Budget, Limit, MapError};

const FILTERS: [u32; 6] = [9728, 9729, 9984, 9985, 9986, 9987];
const WRAPS: [u32; 3] = [33071, 33648, 10497];

/// The materials, textures and images that are used, with new indices.
#[derive(Default)]
pub(super) struct MaterialSet {
    pub(super) materials: Vec<Material>,
    /// Each texture is the index of an image, and how it is sampled.
    pub(super) textures: Vec<(usize, Sampler)>,
    /// Each is a PNG or a JPEG of 8 bits a channel.
    pub(super) images: Vec<Arc<EncodedImage>>,
}

/// Copies a file's materials into a [`MaterialSet`] as meshes ask for them.
pub(super) struct MaterialReader<'a> {
    source: &'a Source<'a>,
    images: ImageReader<'a>,
    set: MaterialSet,
    /// Maps the index of a material in the file to what [`Self::material`] returns.
    materials: BTreeMap<usize, (usize, UvTransforms)>,
    pixels: Budget,
    requires_specular_glossiness: bool,
    warnings: Vec<String>,
}

impl<'a> MaterialReader<'a> {
    pub(super) fn new(source: &'a Source, uris: UriResolver<'a>) -> Self {
        let required = &source.document.extensions_required;
        Self {
            source,
            images: ImageReader::new(source, uris),
            set: MaterialSet::default(),
            materials: BTreeMap::new(),
            pixels: Budget::new(Limit::PIXELS),
            requires_specular_glossiness: required.iter().any(|name| name == extensions::SPECULAR_GLOSSINESS),
            warnings: Vec::new(),
        }
    }

    /// Copies one of the file's materials. Returns its new index, and the transforms that a mesh which uses
    /// it must apply to its UVs.
    pub(super) fn material(&mut self, index: usize) -> Result<(usize, UvTransforms), MapError> {
        if !self.materials.contains_key(&index) {
            let mut material = entry(&self.source.document.materials, index, "material")?.clone();
            self.read_textures(&mut material)
                .map_err(|error| error.about(label("material", material.name.get(), index)))?;
            self.materials.insert(index, (self.set.materials.len(), material.take_uv_transforms()));
            self.set.materials.push(material);
        }
        Ok(self.materials[&index])
    }

    /// Gives the model all that has been read.
    pub(super) fn finish(mut self, model: &mut Model) -> PendingImages {
        model.material_set = self.set;
        self.warnings.sort_unstable();
        self.warnings.dedup();
        model.warnings.extend(self.warnings);
        self.images.finish(model)
    }

    /// Makes the material refer to the model's textures in place of the file's.
    fn read_textures(&mut self, material: &mut Material) -> Result<(), MapError> {
        let specular_images = match material.take_specular_glossiness(self.requires_specular_glossiness) {
            Some(extension) => self.convert_specular_glossiness(extension, material)?,
            None => None,
        };
        for slot in TextureSlot::ALL {
            let Some(info) = material.texture(slot) else { continue };
            let conversion = specular_images.clone().and_then(|images| match slot {
                TextureSlot::BaseColor => Some(ImageConversion::BaseColor(images)),
                TextureSlot::MetallicRoughness => Some(ImageConversion::MetallicRoughness(images)),
                _ => None,
            });
            let image = match conversion {
                Some(conversion) => Some(self.images.keep_converted(conversion)),
                None => self.images.read(info.index)?.map(|image| self.images.keep(image)),
            };
            match image {
                Some(image) => info.index = self.texture(info.index, image)?,
                None => material.leave_out_texture(slot),
            }
        }
        Ok(())
    }

    /// Gives the material metal and roughness. Returns the images that its textures must be made from, unless
    /// converting the factors is enough.
    fn convert_specular_glossiness(
        &mut self,
        mut extension: SpecularGlossinessExtension,
        material: &mut Material,
    ) -> Result<Option<SpecularGlossinessImages>, MapError> {
        let diffuse = self.specular_glossiness_image(extension.diffuse_texture.as_ref())?;
        let specular = self.specular_glossiness_image(extension.specular_glossiness_texture.as_ref())?;
        extension.leave_out_textures(diffuse.is_none(), specular.is_none());
        let factors = extension.factors();
        material.convert_from(extension);
        Ok(specular.map(|specular| SpecularGlossinessImages { diffuse, specular, factors }))
    }

    /// A file that does not require the extension promises to work without it, so there a bad image is only
    /// warned of.
    fn specular_glossiness_image(
        &mut self,
        info: Option<&TextureInfo>,
    ) -> Result<Option<Arc<EncodedImage>>, MapError> {
        match info.map_or(Ok(None), |info| self.images.read(info.index)) {
            Err(error @ (MapError::Missing { .. } | MapError::BadImage { .. }))
                if !self.requires_specular_glossiness =>
            {
                self.warnings.push(error.to_string());
                Ok(None)
            }
            result => result,
        }
    }

    /// The model's texture that samples one of its images as the file's texture says. Blender writes a
    /// texture for each use of an image; those that are alike become one.
    fn texture(&mut self, index: usize, image: usize) -> Result<usize, MapError> {
        let document = &self.source.document;
        let sampler = entry(&document.textures, index, "texture")?.sampler;
        let sampler = sampler.map(|index| entry(&document.samplers, index, "sampler")).transpose()?;
        let image_and_sampler = (image, sanitised(sampler.copied().unwrap_or_default()));
        let textures = &mut self.set.textures;
        if let Some(same) = textures.iter().position(|&other| other == image_and_sampler) {
            return Ok(same);
        }
        textures.push(image_and_sampler);
        let original = self.images.original(image);
        let at_image = |error: MapError| error.about(original.label());
        Limit::TEXTURES.check(textures.len()).map_err(at_image)?;
        self.pixels.spend(original.pixels).map_err(at_image)?;
        Ok(textures.len() - 1)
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
