//! The models of the built-in maps, which are embedded.

use bevy::asset::io::AssetSourceBuilder;
use sortie_map::Builtin;

use crate::platform::embedded_source;

pub(crate) fn map_source() -> AssetSourceBuilder {
    embedded_source(Builtin::all().iter().map(|map| (format!("{}.glb", map.name), map.glb())))
}
