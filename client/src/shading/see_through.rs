//! Fades what stands between the camera and the player. A map is a few large meshes, so the shaders fade
//! single pixels, with a dither that needs no sorting.

use bevy::asset::embedded_asset;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::{ShaderRef, load_shader_library};

use super::Derivative;
use super::scene_uniform::SceneBinding;

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "sight_line.wgsl");
    embedded_asset!(app, "see_through.wgsl");
    app.add_plugins(MaterialPlugin::<SeeThroughMaterial>::default()).init_resource::<SightLine>();
}

/// Whether a mesh fades along the [`SightLine`]. Set it only while something is faded: a shader that can
/// discard a pixel costs a GPU its early depth test.
#[derive(Component, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct SeeThrough(pub(crate) bool);

/// The line from the camera to the player.
#[derive(Resource, Default)]
pub(crate) struct SightLine {
    pub(crate) feet: Vec3,
    /// How much the meshes on the line are faded, from 0 to 1.
    pub(crate) fade: f32,
}

/// The material of a see-through mesh on medium and high quality.
pub(super) type SeeThroughMaterial =
    ExtendedMaterial<ExtendedMaterial<StandardMaterial, SeeThroughShader>, SceneBinding>;

#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub(super) struct SeeThroughShader {}

impl MaterialExtension for SeeThroughShader {
    fn fragment_shader() -> ShaderRef {
        "embedded://sortie/shading/see_through.wgsl".into()
    }
}

impl Derivative for SeeThroughMaterial {
    type Options = ();

    fn derive(source: &StandardMaterial, (): &()) -> Self {
        let base = ExtendedMaterial { base: source.clone(), extension: SeeThroughShader {} };
        Self { base, extension: SceneBinding }
    }
}
