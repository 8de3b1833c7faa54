//! The uniform that all of this module's materials share: the light, the fog and the sight line.
//!
//! Bevy shows its own lights and fog only to fragment shaders. These are in one buffer, and not copied into
//! each material, so that a flickering torch costs one small write a frame.

use std::f32::consts::PI;

use bevy::camera::Exposure;
use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::SRes;
use bevy::pbr::MaterialExtension;
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::uniform_buffer;
use bevy::render::render_resource::{
    AsBindGroup, AsBindGroupError, BindGroupLayout, BindGroupLayoutEntry, BindingResources,
    OwnedBindingResource, ShaderStages, ShaderType, UniformBuffer, UnpreparedBindGroup,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::{Extract, ExtractSchedule, Render, RenderApp, RenderStartup, RenderSystems};
use bevy::shader::load_shader_library;
use sortie_map::LightGrid;

use super::map_lighting::MAX_MAP_LAMPS;
use super::{MapLamp, MapLamps, MapLighting, SightLine};
use crate::camera::Atmosphere;

/// The most point lights that shine on low quality. `scene_uniform.wgsl` has the same number.
const MAX_LAMPS: usize = 4;
const BINDING: u32 = 100;

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "scene_uniform.wgsl");
    app.init_resource::<MapLamps>();
    let render_app = app.sub_app_mut(RenderApp);
    render_app.init_resource::<SceneBuffer>();
    render_app.add_systems(RenderStartup, create_buffer);
    render_app.add_systems(ExtractSchedule, extract);
    render_app.add_systems(Render, write_buffer.in_set(RenderSystems::PrepareResources));
}

/// The uniform that `scene_uniform.wgsl` declares. A light's colour is that of a white surface that faces it.
#[derive(ShaderType, Default)]
struct SceneUniform {
    sun: Vec3,
    fog_from_m: f32,
    toward_sun: Vec3,
    fog_per_m: f32,
    ambient: Vec3,
    fog: Vec3,
    feet: Vec3,
    fade: f32,
    lamps: [Lamp; MAX_LAMPS],
    map: MapLightUniform,
}

#[derive(ShaderType, Clone, Copy, Default)]
struct Lamp {
    position: Vec3,
    inverse_square_range: f32,
    /// The colour at a distance of one metre.
    colour: Vec3,
}

/// The light of a host's own map. It is all zeros on any other.
#[derive(ShaderType, Default)]
struct MapLightUniform {
    grid_origin: Vec3,
    cell_m: f32,
    grid_size_m: Vec3,
    max_distance_cells: f32,
    indoor_light: Vec3,
    shadow_m: f32,
    lamps: [MapLampUniform; MAX_MAP_LAMPS],
}

impl MapLightUniform {
    fn new(lighting: &MapLighting, shining: &[MapLamp], shadow_m: f32) -> Self {
        Self {
            grid_origin: lighting.grid_origin,
            cell_m: lighting.cell_m,
            grid_size_m: lighting.grid_size_m,
            max_distance_cells: LightGrid::MAX_DISTANCE_CELLS,
            indoor_light: lighting.indoor_light,
            shadow_m,
            lamps: std::array::from_fn(|index| {
                shining.get(index).map(MapLampUniform::new).unwrap_or_default()
            }),
        }
    }
}

#[derive(ShaderType, Clone, Copy, Default)]
struct MapLampUniform {
    position: Vec3,
    inverse_square_range: f32,
    colour: Vec3,
    inverse_square_throw: f32,
    /// The dot product of this and the direction toward the lamp, plus the offset, rises from 0 to 1 across
    /// the soft edge of the beam.
    cone_axis: Vec3,
    cone_offset: f32,
}

impl MapLampUniform {
    fn new(lamp: &MapLamp) -> Self {
        let (cone_axis, cone_offset) = lamp.cone.map_or((Vec3::ZERO, 1.0), |cone| {
            let scale = (cone.inner_radians.cos() - cone.outer_radians.cos()).max(0.001).recip();
            (-cone.axis * scale, -cone.outer_radians.cos() * scale)
        });
        Self {
            position: lamp.position,
            inverse_square_range: lamp.range_m.powi(-2),
            colour: lamp.colour,
            inverse_square_throw: lamp.throw_m.powi(-2),
            cone_axis,
            cone_offset,
        }
    }
}

#[derive(Resource, Default)]
pub(super) struct SceneBuffer(UniformBuffer<SceneUniform>);

fn create_buffer(mut buffer: ResMut<SceneBuffer>, device: Res<RenderDevice>, queue: Res<RenderQueue>) {
    *buffer = SceneBuffer::default();
    buffer.0.write_buffer(&device, &queue);
}

fn write_buffer(mut buffer: ResMut<SceneBuffer>, device: Res<RenderDevice>, queue: Res<RenderQueue>) {
    buffer.0.write_buffer(&device, &queue);
}

/// Converts the lights as Bevy's own shader does, so that a scene is as bright on every quality.
fn extract(
    atmosphere: Extract<Res<Atmosphere>>,
    sight_line: Extract<Res<SightLine>>,
    point_lights: Extract<Query<(&PointLight, &GlobalTransform)>>,
    map_lighting: Extract<Option<Res<MapLighting>>>,
    map_lamps: Extract<Res<MapLamps>>,
    mut buffer: ResMut<SceneBuffer>,
) {
    let exposed = |colour: Color, strength: f32| {
        colour.to_linear().to_vec3() * strength * Exposure::default().exposure()
    };
    let mut lamps = [Lamp::default(); MAX_LAMPS];
    for (lamp, (light, transform)) in lamps.iter_mut().zip(point_lights.iter()) {
        let candela = light.intensity / (4.0 * PI);
        *lamp = Lamp {
            position: transform.translation(),
            inverse_square_range: light.range.powi(-2),
            colour: exposed(light.color, candela / PI),
        };
    }
    let map = map_lighting
        .as_ref()
        .map(|lighting| MapLightUniform::new(lighting, &map_lamps.0, atmosphere.shadow_m));
    let (fog_from_m, fog_to_m) = atmosphere.fog_m;
    buffer.0.set(SceneUniform {
        sun: exposed(atmosphere.sun, atmosphere.sun_lux / PI),
        fog_from_m,
        toward_sun: -atmosphere.sun_direction.normalize(),
        fog_per_m: (fog_to_m - fog_from_m).recip(),
        ambient: exposed(atmosphere.shade, atmosphere.shade_brightness),
        fog: atmosphere.fog.to_linear().to_vec3(),
        feet: sight_line.feet,
        fade: sight_line.fade,
        lamps,
        map: map.unwrap_or_default(),
    });
}

/// Extends a material with the shared uniform. `AsBindGroup`'s macro cannot share a uniform buffer.
#[derive(Asset, TypePath, Clone)]
pub(super) struct SceneBinding;

impl MaterialExtension for SceneBinding {}

impl AsBindGroup for SceneBinding {
    type Data = ();
    type Param = SRes<SceneBuffer>;

    fn label() -> &'static str {
        "scene_binding"
    }

    fn bind_group_data(&self) {}

    fn unprepared_bind_group(
        &self,
        _: &BindGroupLayout,
        _: &RenderDevice,
        scene: &mut SystemParamItem<'_, '_, Self::Param>,
        _: bool,
    ) -> Result<UnpreparedBindGroup, AsBindGroupError> {
        let buffer = scene.0.buffer().ok_or(AsBindGroupError::RetryNextUpdate)?;
        let bindings = BindingResources(vec![(BINDING, OwnedBindingResource::Buffer(buffer.clone()))]);
        Ok(UnpreparedBindGroup { bindings })
    }

    fn bind_group_layout_entries(_: &RenderDevice, _: bool) -> Vec<BindGroupLayoutEntry> {
        vec![uniform_buffer::<SceneUniform>(false).build(BINDING, ShaderStages::VERTEX_FRAGMENT)]
    }
}
