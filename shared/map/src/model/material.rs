//! The part of a glTF material that is drawn.

use serde::{Deserialize, Serialize};

use super::schema::Finite;

/// The glTF extensions that these types cover.
pub(super) const EXTENSIONS: [&str; 3] =
    ["KHR_materials_emissive_strength", "KHR_materials_unlit", "KHR_texture_transform"];

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Material {
    pbr_metallic_roughness: Option<PbrMetallicRoughness>,
    normal_texture: Option<TextureInfo>,
    occlusion_texture: Option<TextureInfo>,
    emissive_texture: Option<TextureInfo>,
    emissive_factor: Option<[Finite; 3]>,
    alpha_mode: Option<AlphaMode>,
    alpha_cutoff: Option<Finite>,
    double_sided: Option<bool>,
    extensions: Option<MaterialExtensions>,
}

impl Material {
    /// The index of each texture that the material uses.
    pub(super) fn texture_indices(&mut self) -> impl Iterator<Item = &mut usize> {
        let pbr = self.pbr_metallic_roughness.iter_mut();
        pbr.flat_map(|pbr| [&mut pbr.base_color_texture, &mut pbr.metallic_roughness_texture])
            .chain([&mut self.normal_texture, &mut self.occlusion_texture, &mut self.emissive_texture])
            .flatten()
            .map(|info| &mut info.index)
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct PbrMetallicRoughness {
    base_color_factor: Option<[Finite; 4]>,
    base_color_texture: Option<TextureInfo>,
    metallic_factor: Option<Finite>,
    roughness_factor: Option<Finite>,
    metallic_roughness_texture: Option<TextureInfo>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum AlphaMode {
    Opaque,
    Mask,
    Blend,
}

#[derive(Clone, Serialize, Deserialize)]
struct MaterialExtensions {
    #[serde(rename = "KHR_materials_emissive_strength")]
    emissive_strength: Option<EmissiveStrength>,
    #[serde(rename = "KHR_materials_unlit")]
    unlit: Option<Unlit>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct EmissiveStrength {
    emissive_strength: Option<Finite>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Unlit {}

/// One use of a texture.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct TextureInfo {
    index: usize,
    tex_coord: Option<u32>,
    extensions: Option<TextureInfoExtensions>,
}

#[derive(Clone, Serialize, Deserialize)]
struct TextureInfoExtensions {
    #[serde(rename = "KHR_texture_transform")]
    transform: Option<UvTransform>,
}

#[derive(Clone, Serialize, Deserialize)]
struct UvTransform {
    offset: Option<[Finite; 2]>,
    rotation: Option<Finite>,
    scale: Option<[Finite; 2]>,
}
