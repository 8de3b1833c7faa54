//! Prepares a map on the host: reads its glTF, bakes the navmesh with Recast and places the markers.
//!
//! The result is plain data that `sortie-map` loads, so a client needs neither this crate nor its C++. A
//! host's own map goes through [`PackedModel`], and a built-in one through [`prepare`].

mod bake;
mod blockout;
mod error;
mod markers;
mod scene;

use std::sync::Arc;

use sortie_core::FileId;
use sortie_map::{MapError, MapFile, Model, PreparedMap, SidecarReader};

pub use crate::blockout::Blockout;
pub use crate::error::{ImportError, UnreachableMarker};
use crate::scene::Scene;

/// Makes the prepared data of a self-contained glTF file, and lists what its author should be warned of.
pub fn prepare(glb: &[u8]) -> Result<(PreparedMap, Vec<UnreachableMarker>), ImportError> {
    // The bake is when a server needs most memory, so the model is dropped before it starts.
    let scene = Scene::from_model(&Model::read_self_contained(glb)?)?;
    scene.prepare()
}

/// A host's glTF file and all the files that it refers to, as one `.glb` of what is played or drawn. Packing
/// is quick beside a bake, so a cache of imports can use the packed bytes as its key.
#[derive(Debug, PartialEq)]
pub struct PackedModel(Vec<u8>);

/// A host's own map, ready to play and to serve.
pub struct ImportedMap {
    /// The hash and size of the file that clients download.
    pub id: FileId,
    /// That file, loaded as each client will load it.
    pub file: Arc<MapFile>,
    /// What the map's author should be warned of.
    pub warnings: Vec<UnreachableMarker>,
}

impl PackedModel {
    /// Packs a `.glb` or a `.gltf`, which may be any bytes.
    pub fn new(bytes: &[u8], read_sidecar: SidecarReader) -> Result<Self, MapError> {
        Model::read(bytes, read_sidecar)?.to_glb().map(Self)
    }

    /// The packed `.glb`. The same content always packs to the same bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// Bakes the map, which can take seconds, and writes the file that clients download.
    pub fn import(self) -> Result<ImportedMap, ImportError> {
        let (prepared, warnings) = prepare(&self.0)?;
        let file = MapFile::load(MapFile::encode(self.0, &prepared).into())?;
        Ok(ImportedMap { id: FileId::of(&file.bytes), file: Arc::new(file), warnings })
    }
}
