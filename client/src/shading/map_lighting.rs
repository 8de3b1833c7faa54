//! What a scene says about the light on a host's own map.

use bevy::prelude::*;

use crate::settings::Quality;

/// The most lamps that shine at once. `scene_uniform.wgsl` has the same number.
pub(super) const MAX_MAP_LAMPS: usize = 16;
const MAX_MAP_LAMPS_ON_LOW: usize = 6;

/// While this resource exists, every lit surface takes its light from it and from the `Atmosphere`.
#[derive(Resource, Clone, Default)]
pub(crate) struct MapLighting {
    /// A 3D texture of the texels of a [`sortie_map::LightGrid`].
    pub(crate) grid: Handle<Image>,
    /// The lowest corner of the grid.
    pub(crate) grid_origin: Vec3,
    pub(crate) grid_size_m: Vec3,
    pub(crate) cell_m: f32,
    /// The linear colour of a white surface that sees no sky.
    pub(crate) indoor_light: Vec3,
    /// The material that is drawn as tiles and blocks, for the meshes that came with none.
    pub(crate) greybox: Option<AssetId<StandardMaterial>>,
    /// How many lamps the whole map has.
    pub(crate) lamp_count: usize,
}

impl MapLighting {
    /// How many lamps shine at once. Each costs every pixel.
    pub(crate) fn lamps_at_once(&self, quality: Quality) -> usize {
        self.lamp_count.min(if quality == Quality::Low { MAX_MAP_LAMPS_ON_LOW } else { MAX_MAP_LAMPS })
    }
}

/// The lamps that shine in this frame. Only the first [`MapLighting::lamps_at_once`] count.
#[derive(Resource, Default)]
pub(crate) struct MapLamps(pub(crate) Vec<MapLamp>);

/// A point light or a spot light. It casts no shadow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MapLamp {
    pub(crate) position: Vec3,
    /// The linear colour of a white surface that faces the lamp from `throw_m` away.
    pub(crate) colour: Vec3,
    /// The distance to what the lamp is meant to light.
    pub(crate) throw_m: f32,
    /// The distance at which its light ends.
    pub(crate) range_m: f32,
    pub(crate) cone: Option<LampCone>,
}

/// The beam of a spot light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LampCone {
    pub(crate) axis: Vec3,
    /// The angles from the axis at which the light begins to fade, and is gone.
    pub(crate) inner_radians: f32,
    pub(crate) outer_radians: f32,
}
