//! The material of every lit surface on a host's own map, on every quality.
//!
//! The built-in art has its shading in its vertex colours, and small faces. Other people's levels have
//! neither, and have interiors and lamps. So this material lights each pixel, and takes the shade of corners
//! and rooms from a grid. On low quality it is matte, and takes the sun's shadows from the grid too.

use bevy::asset::embedded_asset;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError};
use bevy::shader::{ShaderDefVal, ShaderRef, load_shader_library};

use super::scene_uniform::SceneBinding;
use super::{Derivative, SeeThrough, define_switches};

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "greybox.wgsl");
    load_shader_library!(app, "map_light.wgsl");
    embedded_asset!(app, "map_lit.wgsl");
    app.add_plugins(MaterialPlugin::<MapLitMaterial>::default());
}

pub(super) type MapLitMaterial =
    ExtendedMaterial<ExtendedMaterial<StandardMaterial, MapShader>, SceneBinding>;

#[derive(Asset, AsBindGroup, TypePath, Clone, PartialEq, Eq, Hash)]
#[bind_group_data(MapVariant)]
pub(super) struct MapShader {
    #[texture(101, dimension = "3d")]
    #[sampler(102)]
    pub(super) grid: Handle<Image>,
    pub(super) variant: MapVariant,
}

/// What a material needs of its pipeline.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct MapVariant {
    pub(super) is_low_quality: bool,
    pub(super) is_greybox: bool,
    pub(super) has_colour_texture: bool,
    pub(super) has_emissive_texture: bool,
    /// A fixed count lets the compiler unroll the loop over the lamps, or leave it out.
    pub(super) lamp_count: u32,
    pub(super) see_through: SeeThrough,
}

impl From<&MapShader> for MapVariant {
    fn from(shader: &MapShader) -> Self {
        shader.variant
    }
}

/// Whether this material can draw a surface. One that is unlit or additive needs none of the map's light.
pub(super) fn can_draw(source: &StandardMaterial) -> bool {
    !source.unlit && matches!(source.alpha_mode, AlphaMode::Opaque | AlphaMode::Mask(_) | AlphaMode::Blend)
}

impl Derivative for MapLitMaterial {
    type Options = MapShader;

    fn derive(source: &StandardMaterial, shader: &MapShader) -> Self {
        let base = ExtendedMaterial { base: source.clone(), extension: shader.clone() };
        Self { base, extension: SceneBinding }
    }
}

impl MaterialExtension for MapShader {
    fn vertex_shader() -> ShaderRef {
        "embedded://sortie/shading/map_lit.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn specialize(
        _: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        if descriptor.vertex.shader_defs.contains(&"PREPASS_PIPELINE".into()) {
            // This pipeline draws shadows. Many a ceiling has only a face that points down, and must keep the
            // sun out all the same.
            descriptor.primitive.cull_mode = None;
            return Ok(());
        }
        let variant = key.bind_group_data;
        let has_uv = layout.0.contains(Mesh::ATTRIBUTE_UV_0);
        define_switches(
            descriptor,
            [
                ("DETAILED", !variant.is_low_quality),
                ("GREYBOX", variant.is_greybox),
                ("COLOUR_TEXTURE", has_uv && variant.has_colour_texture),
                ("EMISSIVE_TEXTURE", has_uv && variant.has_emissive_texture),
                ("SEE_THROUGH", variant.see_through.0),
            ],
        );
        let lamp_count = ShaderDefVal::UInt("LAMP_COUNT".into(), variant.lamp_count);
        descriptor.vertex.shader_defs.push(lamp_count.clone());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.push(lamp_count);
        }
        Ok(())
    }
}
