//! Makes a model stand out at any hour and on every quality, with a light of its own and a glowing rim.

use bevy::asset::embedded_asset;
use bevy::mesh::{MeshTag, MeshVertexBufferLayoutRef};
use bevy::pbr::{ExtendedMaterial, MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

use super::scene_uniform::SceneBinding;
use super::{Derivative, Surface, colour_tag, define_switches};

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "highlight.wgsl");
    app.add_plugins(MaterialPlugin::<HighlightMaterial>::default());
}

/// Highlights every mesh under this entity, but for those under a nearer `Highlight`. The meshes' textures are
/// ignored, as the built-in models have none.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Highlight {
    /// The colour of the rim.
    pub(crate) glow: Color,
    /// How far the glow replaces the model's own colours, from 0 to 1.
    pub(crate) wash: f32,
}

impl Highlight {
    /// A highlight that leaves the model its own colours.
    pub(crate) const fn rim(glow: Color) -> Self {
        Self { glow, wash: 0.0 }
    }
}

/// How much of a [`Highlight`] a mesh has.
#[derive(Component, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Highlighted {
    #[default]
    No,
    /// On a host's own map, the map's shader draws the mesh, so that lamps and roofs light it.
    Rim,
    Washed,
}

/// Passes each [`Highlight`] that has changed, or that has a new mesh under it, on to its meshes.
pub(super) fn pass_to_meshes(
    changed: Query<Entity, Changed<Highlight>>,
    new_meshes: Query<Entity, Added<Surface>>,
    highlights: Query<&Highlight>,
    children: Query<&Children>,
    parents: Query<&ChildOf>,
    mut meshes: Query<&mut Highlighted>,
    mut commands: Commands,
) {
    let under_changed = changed.iter().flat_map(|root| children.iter_descendants(root));
    for mesh in under_changed.chain(&new_meshes) {
        if let Ok(mut highlighted) = meshes.get_mut(mesh)
            && let Some(highlight) = highlights.iter_many(parents.iter_ancestors(mesh)).next()
        {
            highlighted.set_if_neq(if highlight.wash > 0.0 { Highlighted::Washed } else { Highlighted::Rim });
            let tag: MeshTag = colour_tag(highlight.glow, (highlight.wash * 255.0) as u8);
            commands.entity(mesh).try_insert(tag);
        }
    }
}

pub(super) type HighlightMaterial = ExtendedMaterial<HighlightShader, SceneBinding>;

#[derive(Asset, AsBindGroup, TypePath, Clone)]
#[bind_group_data(ReceivesShadows)]
pub(super) struct HighlightShader {
    #[uniform(0)]
    pub(super) paint: Paint,
    receives_shadows: ReceivesShadows,
}

/// The uniform that `highlight.wgsl` declares.
#[derive(ShaderType, Clone)]
pub(super) struct Paint {
    pub(super) colour: Vec4,
    emissive: Vec4,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ReceivesShadows(pub(super) bool);

impl From<&HighlightShader> for ReceivesShadows {
    fn from(shader: &HighlightShader) -> Self {
        shader.receives_shadows
    }
}

impl Derivative for HighlightMaterial {
    type Options = ReceivesShadows;

    fn derive(source: &StandardMaterial, &receives_shadows: &ReceivesShadows) -> Self {
        let paint =
            Paint { colour: source.base_color.to_linear().to_vec4(), emissive: source.emissive.to_vec4() };
        Self { base: HighlightShader { paint, receives_shadows }, extension: SceneBinding }
    }
}

impl Material for HighlightShader {
    fn vertex_shader() -> ShaderRef {
        "embedded://sortie/shading/highlight.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        define_switches(descriptor, [("RECEIVES_SHADOWS", key.bind_group_data.0)]);
        Ok(())
    }
}
