//! Reads a host's glTF file into a model of plain data.

use sortie_map::{MapError, Model, SidecarReader};

/// Reads a `.glb` or a `.gltf`, which may be any bytes, with the files that it refers to.
pub(crate) fn read_model(bytes: &[u8], read_sidecar: SidecarReader) -> Result<Model, MapError> {
    Model::read(bytes, read_sidecar)
}
