//! Which glTF extensions a file may require.

use super::schema::{Document, shortened};
use crate::MapError;

pub(super) const LIGHTS: &str = "KHR_lights_punctual";
pub(super) const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
pub(super) const WEBP: &str = "EXT_texture_webp";

/// The extensions that are read, and that decide where the triangles are.
const GEOMETRY: [&str; 6] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
];

/// An extension's name is its vendor's, an underscore, and then its subject. No extension whose subject
/// begins with one of these changes a map's shape, so the map plays whether or not it is read.
const HARMLESS_SUBJECTS: [&str; 21] = [
    "animation",
    "audio",
    "collision_shapes",
    "implicit_shapes",
    "instance_features",
    "interactivity",
    "light",
    "lod",
    "material",
    "mesh_features",
    "mesh_manifold",
    "node_hoverability",
    "node_selectability",
    "packing",
    "physics",
    "primitive_outline",
    "single_root",
    "structural_metadata",
    "technique",
    "texture",
    "xmp",
];

/// Fails if the file requires an extension without which its shape might be read wrongly.
pub(super) fn check_required(document: &Document) -> Result<(), MapError> {
    match document.extensions_required.iter().find(|name| !is_playable(name)) {
        Some(name) => Err(MapError::Extension(format!("the extension {:?}", shortened(name)))),
        None => Ok(()),
    }
}

fn is_playable(name: &str) -> bool {
    let subject = name.split_once('_').map_or("", |(_, subject)| subject);
    GEOMETRY.contains(&name) || HARMLESS_SUBJECTS.iter().any(|harmless| subject.starts_with(harmless))
}
