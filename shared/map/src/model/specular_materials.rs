//! Gives specular-glossiness materials their textures, from what the others leave of the limits.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use image::ImageFormat;

use super::material::{Material, SpecularGlossinessExtension, TextureInfo, TextureSlot};
use super::texture_list::{TextureList, TextureUsage};
use super::{Decoders, EncodedImage, ImageConversion, SpecularGlossinessImages};
use crate::{Limit, MapError};

/// Textures that are left out past this many are only counted.
const MAX_WARNINGS: usize = 20;
/// Each conversion decodes both of its sources, however small its result. No map passes this unless its
/// materials share images.
const MAX_DECODED_PIXELS: usize = 4 * Limit::PIXELS.max as usize;

/// A material that still lacks its base colour, metal and roughness.
struct SpecularMaterial {
    /// Its index in the model.
    index: usize,
    label: String,
    extension: SpecularGlossinessExtension,
    /// The diffuse image and the specular one, once they have been read.
    images: [Option<Arc<EncodedImage>>; 2],
}

/// The specular-glossiness materials of one file.
pub(super) struct SpecularMaterials {
    /// A file that does not require the extension promises to work without it, so there a bad texture is only
    /// warned of.
    pub(super) is_required: bool,
    materials: Vec<SpecularMaterial>,
    /// Why textures are left out.
    faults: BTreeSet<String>,
}

impl SpecularMaterials {
    pub(super) fn new(is_required: bool) -> Self {
        Self { is_required, materials: Vec::new(), faults: BTreeSet::new() }
    }

    pub(super) fn push(&mut self, index: usize, label: String, extension: SpecularGlossinessExtension) {
        self.materials.push(SpecularMaterial { index, label, extension, images: [None, None] });
    }

    /// Completes the model's materials, and returns warnings. `textures` must hold every other texture.
    pub(super) fn convert(
        mut self,
        materials: &mut [Material],
        textures: &mut TextureList,
        decoders: &dyn Decoders,
    ) -> Result<Vec<String>, MapError> {
        let start = textures.checkpoint();
        self.read_images(textures)?;
        textures.roll_back(start);
        if !self.is_required {
            self.leave_out_damaged_images(decoders);
        }
        let mut warnings = self.fault_warnings();

        // Materials that share images but differ in factors each need their own, which may be too many.
        let all_fit = self.materials.iter().all(|material| {
            let has_room = material.apply(&mut materials[material.index], textures, true).is_ok();
            has_room && textures.images.pixels_to_convert() <= MAX_DECODED_PIXELS
        });
        if !all_fit {
            textures.roll_back(start);
            warnings.extend(self.convert_those_that_fit(materials, textures)?);
        }
        Ok(warnings)
    }

    /// Reads the file's own images, and counts them against the limits.
    fn read_images(&mut self, textures: &mut TextureList) -> Result<(), MapError> {
        for SpecularMaterial { label, extension, images, .. } in &mut self.materials {
            let infos = [&extension.diffuse_texture, &extension.specular_glossiness_texture];
            for (info, image) in infos.into_iter().zip(images) {
                let Some(TextureInfo { index, .. }) = info else { continue };
                let before = textures.checkpoint();
                match textures.add_as_stored(*index).and_then(|_| textures.images.read(*index)) {
                    Ok(read) => *image = read,
                    Err(error) if self.is_required => return Err(error.about(label)),
                    Err(error) => {
                        textures.roll_back(before);
                        self.faults.insert(error.to_string());
                    }
                }
            }
        }
        Ok(())
    }

    /// A header can be sound though the pixels after it are not.
    fn leave_out_damaged_images(&mut self, decoders: &dyn Decoders) {
        let mut is_damaged = BTreeMap::new();
        for image in self.materials.iter_mut().flat_map(|material| &mut material.images) {
            image.take_if(|image| {
                *is_damaged.entry(Arc::as_ptr(image)).or_insert_with(|| {
                    let result = match image.format {
                        ImageFormat::WebP => {
                            decoders.check_webp(&image.bytes).map_err(|cause| image.error(cause))
                        }
                        _ => image.decode().map(drop),
                    };
                    self.faults.extend(result.as_ref().err().map(MapError::to_string));
                    result.is_err()
                })
            });
        }
    }

    fn fault_warnings(&self) -> Vec<String> {
        let warning = |fault| format!("a specular-glossiness texture is left out, as {fault}");
        let mut warnings: Vec<_> = self.faults.iter().take(MAX_WARNINGS).map(warning).collect();
        if let more @ 1.. = self.faults.len() - warnings.len() {
            warnings.push(format!("{more} more specular-glossiness textures are left out"));
        }
        warnings
    }

    /// Keeps room for every diffuse image as it is stored, which a material shows if it cannot be converted.
    /// Returns a warning if any is not.
    fn convert_those_that_fit(
        &self,
        materials: &mut [Material],
        textures: &mut TextureList,
    ) -> Result<Option<String>, MapError> {
        let (start, others) = (textures.checkpoint(), textures.usage());
        for material in &self.materials {
            material.apply(&mut materials[material.index], textures, false)?;
        }
        let with_diffuse = textures.usage();
        let max_count = Limit::TEXTURES.max as usize - (with_diffuse.count - others.count);
        let max_pixels = Limit::PIXELS.max as usize - (with_diffuse.pixels - others.pixels);
        textures.roll_back(start);

        let mut unconverted = Vec::new();
        for material in &self.materials {
            let before = textures.checkpoint();
            let is_added = material.images[1].is_some()
                && material.apply(&mut materials[material.index], textures, true).is_ok();
            let TextureUsage { count, pixels } = textures.usage();
            let fits = count <= max_count
                && pixels <= max_pixels
                && textures.images.pixels_to_convert() <= MAX_DECODED_PIXELS;
            if !(is_added && fits) {
                textures.roll_back(before);
                unconverted.push(material);
            }
        }
        for material in &unconverted {
            material.apply(&mut materials[material.index], textures, false)?;
        }
        unconverted.retain(|material| material.images[1].is_some());
        Ok(unconverted.first().map(|first| {
            format!(
                "{} of the map's materials are matte, such as {}, as converting them would pass the limits \
                 on textures; export them with metal and roughness",
                unconverted.len(),
                first.label,
            )
        }))
    }
}

impl SpecularMaterial {
    /// Gives the model's material its base colour, metal and roughness, in place of any that it has. Without
    /// a specular image, converting the factors is enough.
    fn apply(
        &self,
        material: &mut Material,
        textures: &mut TextureList,
        keeps_specular: bool,
    ) -> Result<(), MapError> {
        let [diffuse, specular] = self.images.clone();
        let specular = specular.filter(|_| keeps_specular);
        let mut extension = self.extension.clone();
        extension.leave_out_textures(diffuse.is_none(), specular.is_none());
        let factors = extension.factors();
        material.convert_from(extension);
        // The meshes have the transforms already, but one may also choose a texture's set of UVs.
        material.take_uv_transforms();

        let images = specular.map(|specular| SpecularGlossinessImages { diffuse, specular, factors });
        for slot in [TextureSlot::BaseColor, TextureSlot::MetallicRoughness] {
            let Some(info) = material.texture(slot) else { continue };
            let texture = match (images.clone(), slot) {
                (None, _) => textures.add_as_stored(info.index)?,
                (Some(images), TextureSlot::BaseColor) => {
                    Some(textures.add_converted(info.index, ImageConversion::BaseColor(images))?)
                }
                (Some(images), _) => {
                    Some(textures.add_converted(info.index, ImageConversion::MetallicRoughness(images))?)
                }
            };
            match texture {
                Some(texture) => info.index = texture,
                None => material.leave_out_texture(slot),
            }
        }
        Ok(())
    }
}
