//! The materials of the sky and the clouds.

use bevy::asset::embedded_asset;
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, ShaderType};
use bevy::shader::{ShaderRef, load_shader_library};

use super::Weather;

pub(super) const SEA_DEPTH_M: f32 = 170.0;
/// The sea's pattern repeats after this distance.
pub(super) const SEA_PERIOD_M: f32 = 2400.0;

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "air.wgsl");
    embedded_asset!(app, "dome.wgsl");
    embedded_asset!(app, "cloud.wgsl");
    app.add_plugins((MaterialPlugin::<DomeMaterial>::default(), MaterialPlugin::<CloudMaterial>::default()));
}

/// The uniform that `air.wgsl` declares.
#[derive(ShaderType, Clone)]
pub(super) struct Air {
    haze: Vec3,
    haze_from_m: f32,
    toward_sun: Vec3,
    haze_to_m: f32,
    sea_depth_m: f32,
    sea_period_m: f32,
    sky: [Vec3; 2],
    sea: [Vec3; 2],
    cloud: [Vec3; 2],
}

impl Air {
    pub(super) fn new(Weather { atmosphere, sky, sea, cloud }: Weather) -> Self {
        Self {
            haze: atmosphere.fog.to_linear().to_vec3(),
            haze_from_m: atmosphere.fog_m.0,
            toward_sun: -atmosphere.sun_direction.normalize(),
            haze_to_m: atmosphere.fog_m.1,
            sea_depth_m: SEA_DEPTH_M,
            sea_period_m: SEA_PERIOD_M,
            sky,
            sea,
            cloud,
        }
    }
}

/// The sky and the sea. The mesh's tag holds the bits of an `f32`: how far the sea has scrolled.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct DomeMaterial {
    #[uniform(0)]
    pub(super) air: Air,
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

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct CloudMaterial {
    #[uniform(0)]
    pub(super) air: Air,
}

impl Material for CloudMaterial {
    fn vertex_shader() -> ShaderRef {
        "embedded://sortie/flight/sky/cloud.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }
}
