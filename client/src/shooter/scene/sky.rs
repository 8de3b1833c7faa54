//! Sets the light and fog of dusk, and draws the sky.

use bevy::asset::embedded_asset;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use crate::camera::Atmosphere;
use crate::shooter::GAME;

const HAZE: Color = Color::srgb(0.80, 0.55, 0.52);
const DUSK: Atmosphere = Atmosphere {
    background: HAZE,
    sun: Color::srgb(1.0, 0.79, 0.58),
    sun_lux: 4600.0,
    sun_direction: Vec3::new(0.76, -0.42, 0.5),
    shadow_m: 45.0,
    shade: Color::srgb(0.74, 0.78, 1.0),
    shade_brightness: 950.0,
    fog: HAZE,
    fog_m: (28.0, 290.0),
};
const DOME_RADIUS_M: f32 = 900.0;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "sky.wgsl");
    app.add_plugins(MaterialPlugin::<SkyMaterial>::default()).add_systems(OnEnter(GAME), spawn);
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct SkyMaterial {
    #[uniform(0)]
    haze: Vec3,
    #[uniform(0)]
    toward_sun: Vec3,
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
}

fn spawn(
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<SkyMaterial>>,
    mut commands: Commands,
) -> Result {
    let dome = Sphere::new(DOME_RADIUS_M).mesh().uv(12, 6).with_inverted_winding()?;
    let sky = SkyMaterial { haze: HAZE.to_linear().to_vec3(), toward_sun: -DUSK.sun_direction.normalize() };
    commands.insert_resource(DUSK);
    commands.spawn((
        Mesh3d(meshes.add(dome)),
        MeshMaterial3d(materials.add(sky)),
        NotShadowCaster,
        DespawnOnExit(GAME),
    ));
    Ok(())
}
