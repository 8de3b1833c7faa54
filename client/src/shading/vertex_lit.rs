//! The material of low quality, which lights each vertex and leaves a pixel only its textures and the fog.
//!
//! It keeps a standard material's colour, emission, their textures, alpha and sides. It treats every surface
//! as matte, and has no normal or occlusion map.

use bevy::asset::embedded_asset;
use bevy::mesh::{MeshVertexBufferLayoutRef, UvChannel};
use bevy::pbr::{ExtendedMaterial, MaterialPipeline, MaterialPipelineKey, MeshPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, Face, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

use super::scene_uniform::SceneBinding;
use super::{Derivative, SeeThrough, define_switches};

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "vertex_lit.wgsl");
    app.add_plugins(MaterialPlugin::<VertexLitMaterial>::default());
}

pub(super) type VertexLitMaterial = ExtendedMaterial<VertexLit, SceneBinding>;

#[derive(Asset, AsBindGroup, TypePath, Clone)]
#[bind_group_data(Variant)]
pub(super) struct VertexLit {
    #[uniform(0)]
    pub(super) paint: Paint,
    #[texture(1)]
    #[sampler(2)]
    colour_texture: Option<Handle<Image>>,
    #[texture(3)]
    #[sampler(4)]
    emissive_texture: Option<Handle<Image>>,
    alpha_mode: AlphaMode,
    cull_mode: Option<Face>,
    has_fog: bool,
    pub(super) see_through: SeeThrough,
}

/// The uniform that `vertex_lit.wgsl` declares. Its switches are 0 or 1. They are read for each vertex, where
/// they cost less than another shader would take to compile.
#[derive(ShaderType, Clone)]
pub(super) struct Paint {
    pub(super) colour: Vec4,
    emissive: Vec3,
    /// The share of light that the surface reflects whatever its colour.
    sheen: f32,
    uv_transform: Mat3,
    /// Whether the colour's texture, and the emission's, use the mesh's second set of coordinates.
    uses_second_uv: Vec2,
    is_lit: f32,
    is_two_sided: f32,
    is_additive: f32,
    alpha_cutoff: f32,
}

/// What a material needs of its pipeline.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    has_colour_texture: bool,
    has_emissive_texture: bool,
    cull_mode: Option<Face>,
    has_fog: bool,
    see_through: SeeThrough,
}

impl From<&VertexLit> for Variant {
    fn from(material: &VertexLit) -> Self {
        Self {
            has_colour_texture: material.colour_texture.is_some(),
            has_emissive_texture: material.emissive_texture.is_some(),
            cull_mode: material.cull_mode,
            has_fog: material.has_fog,
            see_through: material.see_through,
        }
    }
}

impl Derivative for VertexLitMaterial {
    type Options = SeeThrough;

    fn derive(source: &StandardMaterial, &see_through: &SeeThrough) -> Self {
        let is_second = |channel: &UvChannel| f32::from(*channel == UvChannel::Uv1);
        let paint = Paint {
            colour: source.base_color.to_linear().to_vec4(),
            emissive: if source.unlit { Vec3::ZERO } else { source.emissive.to_vec3() },
            sheen: 0.16 * source.reflectance.powi(2),
            uv_transform: source.uv_transform.into(),
            uses_second_uv: vec2(is_second(&source.base_color_channel), is_second(&source.emissive_channel)),
            is_lit: f32::from(!source.unlit),
            is_two_sided: f32::from(source.double_sided),
            is_additive: f32::from(source.alpha_mode == AlphaMode::Add),
            alpha_cutoff: if let AlphaMode::Mask(cutoff) = source.alpha_mode { cutoff } else { 0.5 },
        };
        let base = VertexLit {
            paint,
            colour_texture: source.base_color_texture.clone(),
            emissive_texture: source.emissive_texture.clone(),
            alpha_mode: source.alpha_mode,
            cull_mode: source.cull_mode,
            has_fog: source.fog_enabled,
            see_through,
        };
        Self { base, extension: SceneBinding }
    }
}

impl Material for VertexLit {
    fn vertex_shader() -> ShaderRef {
        "embedded://sortie/shading/vertex_lit.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn alpha_mode(&self) -> AlphaMode {
        self.alpha_mode
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let variant = key.bind_group_data;
        let has_uv = layout.0.contains(Mesh::ATTRIBUTE_UV_0);
        let has_colour_texture = has_uv && variant.has_colour_texture;
        let has_emissive_texture = has_uv && variant.has_emissive_texture;
        let blend = key.mesh_key.intersection(MeshPipelineKey::BLEND_RESERVED_BITS);
        let switches = [
            ("TEXTURED", has_colour_texture || has_emissive_texture),
            ("COLOUR_TEXTURE", has_colour_texture),
            ("EMISSIVE_TEXTURE", has_emissive_texture),
            ("BLEND_ALPHA", blend == MeshPipelineKey::BLEND_ALPHA),
            ("NO_FOG", !variant.has_fog),
            ("SEE_THROUGH", variant.see_through.0),
        ];
        define_switches(descriptor, switches);
        descriptor.primitive.cull_mode = variant.cull_mode;
        Ok(())
    }
}
