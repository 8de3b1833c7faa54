//! The part of a glTF material that is drawn.

use glam::{Affine2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::SpecularGlossiness;
use super::schema::{Finite, Lenient};

/// The glTF extensions that a written material may have.
pub(super) const EXTENSIONS: [&str; 2] = ["KHR_materials_emissive_strength", "KHR_materials_unlit"];
/// The linear brightness that stands in for a colour texture that is left out. White would be blinding.
const STAND_IN_GREY: f32 = 0.35;

/// The transform of each of the two sets of UVs.
pub(super) type UvTransforms = [Affine2; 2];

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Material {
    #[serde(default, skip_serializing)]
    pub(super) name: Lenient<String>,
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

/// What a material uses a texture for.
#[derive(Clone, Copy)]
pub(super) enum TextureSlot {
    BaseColor,
    MetallicRoughness,
    Normal,
    Occlusion,
    Emissive,
}

impl TextureSlot {
    pub(super) const ALL: [Self; 5] =
        [Self::BaseColor, Self::MetallicRoughness, Self::Normal, Self::Occlusion, Self::Emissive];
}

impl Material {
    pub(super) fn texture(&mut self, slot: TextureSlot) -> Option<&mut TextureInfo> {
        let pbr = self.pbr_metallic_roughness.as_mut();
        match slot {
            TextureSlot::BaseColor => pbr?.base_color_texture.as_mut(),
            TextureSlot::MetallicRoughness => pbr?.metallic_roughness_texture.as_mut(),
            TextureSlot::Normal => self.normal_texture.as_mut(),
            TextureSlot::Occlusion => self.occlusion_texture.as_mut(),
            TextureSlot::Emissive => self.emissive_texture.as_mut(),
        }
    }

    /// Drops a texture. Its factor is usually 1, which alone would leave the surface white, metal or aglow.
    pub(super) fn leave_out_texture(&mut self, slot: TextureSlot) {
        let pbr = self.pbr_metallic_roughness.get_or_insert_default();
        match slot {
            TextureSlot::BaseColor => {
                pbr.base_color_texture = None;
                pbr.base_color_factor = Some(stand_in_color(pbr.base_color_factor));
            }
            TextureSlot::MetallicRoughness => {
                pbr.metallic_roughness_texture = None;
                pbr.metallic_factor = Some(Finite(0.0));
            }
            TextureSlot::Normal => self.normal_texture = None,
            TextureSlot::Occlusion => self.occlusion_texture = None,
            TextureSlot::Emissive => {
                self.emissive_texture = None;
                self.emissive_factor = None;
            }
        }
    }

    /// Removes `KHR_texture_transform`, and returns for each set of UVs the transform of the first texture
    /// that uses it. Bevy would apply only the base colour's, and to both sets. Quantised UVs mean nothing
    /// without their transform, whichever textures the material has.
    pub(super) fn take_uv_transforms(&mut self) -> UvTransforms {
        let mut transforms = [None; 2];
        for slot in TextureSlot::ALL {
            let Some(info) = self.texture(slot) else { continue };
            let transform = info.extensions.take().and_then(|extensions| extensions.transform);
            info.tex_coord =
                transform.as_ref().and_then(|transform| transform.tex_coord.0).or(info.tex_coord);
            let affine = transform.map_or(Affine2::IDENTITY, |transform| transform.to_affine());
            transforms[usize::from(info.tex_coord == Some(1))].get_or_insert(affine);
        }
        transforms.map(Option::unwrap_or_default)
    }

    pub(super) fn has_specular_glossiness(&self) -> bool {
        self.extensions.as_ref().is_some_and(|extensions| extensions.specular_glossiness.0.is_some())
    }

    /// Removes the specular-glossiness extension. Returns it unless it is optional and the exporter has given
    /// a base colour texture of its own to fall back on.
    pub(super) fn take_specular_glossiness(
        &mut self,
        is_required: bool,
    ) -> Option<SpecularGlossinessExtension> {
        let extension = self.extensions.as_mut()?.specular_glossiness.0.take()?;
        (is_required || self.texture(TextureSlot::BaseColor).is_none()).then_some(extension)
    }

    /// Takes its metal and roughness from the extension. If that has a specular texture, the factors go into
    /// the two images that must then be made.
    pub(super) fn convert_from(&mut self, extension: SpecularGlossinessExtension) {
        let factors = extension.factors();
        let alpha = extension.diffuse_factor.map_or(1.0, |[.., Finite(alpha)]| alpha);
        let specular_texture = extension.specular_glossiness_texture;
        let (base_color, metallic, roughness) = match specular_texture {
            Some(_) => (Vec3::ONE, 1.0, 1.0),
            None => (factors.base_color(), factors.metallic(), factors.roughness()),
        };
        self.pbr_metallic_roughness = Some(PbrMetallicRoughness {
            base_color_factor: Some(base_color.extend(alpha).to_array().map(Finite)),
            base_color_texture: extension.diffuse_texture.or_else(|| specular_texture.clone()),
            metallic_factor: Some(Finite(metallic)),
            roughness_factor: Some(Finite(roughness)),
            metallic_roughness_texture: specular_texture,
        });
    }
}

/// The colour of a surface that has this factor, and whose texture is left out.
fn stand_in_color(factor: Option<[Finite; 4]>) -> [Finite; 4] {
    let [red, green, blue, alpha] = factor.map_or([1.0; 4], Finite::floats);
    (Vec3::new(red, green, blue) * STAND_IN_GREY).extend(alpha).to_array().map(Finite)
}

#[derive(Clone, Default, Serialize, Deserialize)]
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
    #[serde(default, rename = "KHR_materials_pbrSpecularGlossiness", skip_serializing)]
    specular_glossiness: Lenient<SpecularGlossinessExtension>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SpecularGlossinessExtension {
    diffuse_factor: Option<[Finite; 4]>,
    pub(super) diffuse_texture: Option<TextureInfo>,
    specular_factor: Option<[Finite; 3]>,
    glossiness_factor: Option<Finite>,
    pub(super) specular_glossiness_texture: Option<TextureInfo>,
}

impl SpecularGlossinessExtension {
    pub(super) fn factors(&self) -> SpecularGlossiness {
        let [red, green, blue, _] = self.diffuse_factor.map_or([1.0; 4], Finite::floats);
        let specular = Vec3::from(self.specular_factor.map_or([1.0; 3], Finite::floats));
        SpecularGlossiness {
            diffuse: Vec3::new(red, green, blue).clamp(Vec3::ZERO, Vec3::ONE),
            specular: specular.clamp(Vec3::ZERO, Vec3::ONE),
            glossiness: self.glossiness_factor.map_or(1.0, |Finite(glossiness)| glossiness.clamp(0.0, 1.0)),
        }
    }

    /// Drops the textures that cannot be read, and leaves a matte surface in their place.
    pub(super) fn leave_out_textures(&mut self, lacks_diffuse: bool, lacks_specular: bool) {
        if self.diffuse_texture.take_if(|_| lacks_diffuse).is_some() {
            self.diffuse_factor = Some(stand_in_color(self.diffuse_factor));
        }
        if self.specular_glossiness_texture.take_if(|_| lacks_specular).is_some() {
            self.specular_factor = Some([Finite(0.0); 3]);
            self.glossiness_factor = Some(Finite(0.0));
        }
    }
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
pub(super) struct TextureInfo {
    pub(super) index: usize,
    tex_coord: Option<u32>,
    #[serde(skip_serializing)]
    extensions: Option<TextureInfoExtensions>,
}

#[derive(Clone, Deserialize)]
struct TextureInfoExtensions {
    #[serde(rename = "KHR_texture_transform")]
    transform: Option<UvTransform>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct UvTransform {
    offset: Option<[Finite; 2]>,
    rotation: Option<Finite>,
    scale: Option<[Finite; 2]>,
    /// The set of UVs to use in place of the texture's own.
    #[serde(default)]
    tex_coord: Lenient<u32>,
}

impl UvTransform {
    fn to_affine(&self) -> Affine2 {
        let scale = self.scale.map_or(Vec2::ONE, |scale| Finite::floats(scale).into());
        let offset = self.offset.map_or(Vec2::ZERO, |offset| Finite::floats(offset).into());
        // The angle is anticlockwise in an image, where v points down.
        let angle = self.rotation.map_or(0.0, |Finite(rotation)| -rotation);
        Affine2::from_scale_angle_translation(scale, angle, offset)
    }
}
