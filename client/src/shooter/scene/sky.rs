//! Sets the light and fog of the map's hour, and draws the sky.

use bevy::asset::embedded_asset;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
use sortie_map::Sky;

use super::daylight::Daylight;
use crate::model::Parts;
use crate::shooter::GAME;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "sky.wgsl");
    app.add_plugins(MaterialPlugin::<SkyMaterial>::default()).add_observer(show).add_observer(show_named_sky);
}

/// Lights the round and draws its sky. Trigger it once in each round.
#[derive(Event)]
pub(super) struct ShowSky(pub(super) Daylight);

/// Marks a built-in map's model. Its sky is shown once its nodes have appeared, as one of them names it.
#[derive(Component)]
pub(super) struct NamesSky;

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(SkyVariant)]
struct SkyMaterial {
    #[uniform(0)]
    sky: SkyUniform,
}

/// The uniform that `sky.wgsl` declares. [`Daylight`] says what each field means.
#[derive(ShaderType, Clone)]
struct SkyUniform {
    toward_sun: Vec3,
    haze: Vec3,
    low_sky: Vec3,
    zenith: Vec3,
    glow: Vec3,
    cloud: Vec3,
    cloud_cover: f32,
    cloud_streaks: f32,
    halo: Vec3,
    stars: f32,
    disc: Vec3,
    disc_opacity: f32,
}

/// A sky with no stars does not pay for them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct SkyVariant {
    has_stars: bool,
}

impl From<&SkyMaterial> for SkyVariant {
    fn from(material: &SkyMaterial) -> Self {
        Self { has_stars: material.sky.stars > 0.0 && material.sky.cloud_cover == 0.0 }
    }
}

impl Material for SkyMaterial {
    fn vertex_shader() -> ShaderRef {
        "embedded://sortie/shooter/scene/sky.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    /// Masked materials are drawn after opaque ones, so only the sky that shows is shaded. It masks nothing.
    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Mask(0.0)
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        if let Some(fragment) = descriptor.fragment.as_mut().filter(|_| key.bind_group_data.has_stars) {
            fragment.shader_defs.push("STARS".into());
        }
        Ok(())
    }
}

fn show_named_sky(added: On<Add, Parts>, maps: Query<&Parts, With<NamesSky>>, mut commands: Commands) {
    let Ok(parts) = maps.get(added.entity) else { return };
    let sky = parts.keys().find_map(|name| Sky::from_node_name(name));
    commands.trigger(ShowSky(Daylight::builtin(sky.unwrap_or(Sky::DEFAULT))));
}

fn show(
    shown: On<ShowSky>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<SkyMaterial>>,
    mut commands: Commands,
) -> Result {
    let daylight = &shown.0;
    let sky = SkyUniform {
        toward_sun: daylight.toward_sun,
        haze: daylight.haze.to_linear().to_vec3(),
        low_sky: daylight.low_sky,
        zenith: daylight.zenith,
        glow: daylight.glow,
        cloud: daylight.cloud,
        cloud_cover: daylight.cloud_cover,
        cloud_streaks: daylight.cloud_streaks,
        halo: daylight.halo,
        stars: daylight.stars,
        disc: daylight.disc,
        disc_opacity: daylight.disc_opacity,
    };
    // The shader keeps the dome round the camera, and behind everything, whatever its size.
    let dome = Sphere::new(1.0).mesh().uv(12, 6).with_inverted_winding()?;
    commands.insert_resource(daylight.atmosphere());
    commands.spawn((
        Mesh3d(meshes.add(dome)),
        MeshMaterial3d(materials.add(SkyMaterial { sky })),
        NotShadowCaster,
        NoFrustumCulling,
        DespawnOnExit(GAME),
    ));
    Ok(())
}
