//! The materials of the sky and the clouds, and the light and fog that they share with the rest of the scene.

use bevy::asset::embedded_asset;
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, ShaderType};
use bevy::shader::{ShaderRef, load_shader_library};

use crate::camera::Atmosphere;

pub(super) const SEA_DEPTH_M: f32 = 170.0;
/// The sea's pattern repeats after this distance.
pub(super) const SEA_PERIOD_M: f32 = 2400.0;

pub(in crate::flight) const MORNING: Atmosphere = Atmosphere {
    background: HAZE,
    sun: Color::srgb(1.0, 0.94, 0.82),
    sun_lux: 3100.0,
    sun_direction: Vec3::new(-0.62, -0.66, -0.42),
    shadow_m: 0.0,
    shade: Color::srgb(0.82, 0.88, 1.0),
    shade_brightness: 800.0,
    fog: HAZE,
    fog_m: (200.0, 2300.0),
};
const HAZE: Color = Color::srgb(0.87, 0.93, 0.98);

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "air.wgsl");
    embedded_asset!(app, "dome.wgsl");
    embedded_asset!(app, "cloud.wgsl");
    app.add_plugins((MaterialPlugin::<DomeMaterial>::default(), MaterialPlugin::<CloudMaterial>::default()));
}

/// The uniform that `air.wgsl` declares.
#[derive(ShaderType, Clone)]
struct Air {
    haze: Vec3,
    haze_from_m: f32,
    toward_sun: Vec3,
    haze_to_m: f32,
    sea_depth_m: f32,
    sea_period_m: f32,
}

impl Default for Air {
    fn default() -> Self {
        Self {
            haze: MORNING.fog.to_linear().to_vec3(),
            haze_from_m: MORNING.fog_m.0,
            toward_sun: -MORNING.sun_direction.normalize(),
            haze_to_m: MORNING.fog_m.1,
            sea_depth_m: SEA_DEPTH_M,
            sea_period_m: SEA_PERIOD_M,
        }
    }
}

/// The sky and the sea. The mesh's tag holds the bits of an `f32`: how far the sea has scrolled.
#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
pub(super) struct DomeMaterial {
    #[uniform(0)]
    air: Air,
}

impl Material for DomeMaterial {
    fn vertex_shader() -> ShaderRef {
        "embedded://sortie/flight/sky/dome.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    /// Masked materials are drawn after opaque ones, so only the sky that shows is shaded. It masks nothing.
    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Mask(0.0)
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
pub(super) struct CloudMaterial {
    #[uniform(0)]
    air: Air,
}

impl Material for CloudMaterial {
    fn vertex_shader() -> ShaderRef {
        "embedded://sortie/flight/sky/cloud.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }
}
