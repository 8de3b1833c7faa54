//! The materials that a map's meshes use, with their textures and images.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::images::PendingImages;
use super::material::{Material, TextureSlot, UvTransforms};
use super::schema::{Sampler, entry, label};
use super::source::{Source, UriResolver};
use super::specular_materials::SpecularMaterials;
use super::texture_list::TextureList;
use super::{EncodedImage, Model, extensions};
use crate::MapError;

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
    textures: TextureList<'a>,
    materials: Vec<Material>,
    /// Maps the index of a material in the file to what [`Self::material`] returns.
    known: BTreeMap<usize, (usize, UvTransforms)>,
    specular_materials: SpecularMaterials,
}

impl<'a> MaterialReader<'a> {
    pub(super) fn new(source: &'a Source, uris: UriResolver<'a>) -> Self {
        let required = &source.document.extensions_required;
        let requires_specular = required.iter().any(|name| name == extensions::SPECULAR_GLOSSINESS);
        Self {
            source,
            textures: TextureList::new(source, uris),
            materials: Vec::new(),
            known: BTreeMap::new(),
            specular_materials: SpecularMaterials::new(requires_specular),
        }
    }

    /// Copies one of the file's materials. Returns its new index, and the transforms that a mesh which uses
    /// it must apply to its UVs.
    pub(super) fn material(&mut self, index: usize) -> Result<(usize, UvTransforms), MapError> {
        if !self.known.contains_key(&index) {
            let mut material = entry(&self.source.document.materials, index, "material")?.clone();
            let label = label("material", material.name.get(), index);
            self.read_textures(&mut material, &label).map_err(|error| error.about(label))?;
            self.known.insert(index, (self.materials.len(), material.take_uv_transforms()));
            self.materials.push(material);
        }
        Ok(self.known[&index])
    }

    /// Gives the model all that has been read.
    pub(super) fn finish(self, model: &mut Model) -> Result<PendingImages, MapError> {
        let Self { source, mut textures, mut materials, specular_materials, .. } = self;
        if !specular_materials.is_required {
            textures.images.reserve_bytes((0..model.meshes.len()).map(|mesh| model.mesh_bytes(mesh)).sum());
        }
        model.warnings.extend(specular_materials.convert(&mut materials, &mut textures, source.decoders)?);
        model.material_set = MaterialSet { materials, textures: textures.textures, images: Vec::new() };
        Ok(textures.images.finish(model))
    }

    /// Makes the material refer to the model's textures in place of the file's. Those of specular-glossiness
    /// wait for [`Self::finish`].
    fn read_textures(&mut self, material: &mut Material, label: &str) -> Result<(), MapError> {
        let extension = material.take_specular_glossiness(self.specular_materials.is_required);
        for slot in TextureSlot::ALL {
            let waits = extension.is_some()
                && matches!(slot, TextureSlot::BaseColor | TextureSlot::MetallicRoughness);
            let Some(info) = material.texture(slot).filter(|_| !waits) else { continue };
            match self.textures.add_as_stored(info.index)? {
                Some(texture) => info.index = texture,
                None => material.leave_out_texture(slot),
            }
        }
        if let Some(extension) = extension {
            // The meshes need the transforms of its textures now.
            material.convert_from(extension.clone());
            self.specular_materials.push(self.materials.len(), label.into(), extension);
        }
        Ok(())
    }
}
