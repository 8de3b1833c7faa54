//! Prepares a map on the host: reads its glTF, bakes the navmesh with Recast and places the markers.
//!
//! The result is plain data that `sortie-map` loads, so a client needs neither this crate nor its C++. A
//! host's own map goes through [`PackedModel`], and a built-in one through [`prepare`].

mod bake;
mod blockout;
mod decode;
mod error;
mod markers;
mod report;
mod scene;

use std::sync::Arc;

use sortie_core::FileId;
use sortie_map::{MapError, MapFile, Model, PreparedMap, SidecarReader};

pub use crate::blockout::Blockout;
pub use crate::error::ImportError;
use crate::error::UnreachableMarker;
pub use crate::report::{OnProgress, Report};
use crate::scene::Scene;

/// Raise this whenever the same model would be prepared differently, so that caches of imports start afresh.
pub const IMPORTER_VERSION: u32 = 1;

/// Makes the prepared data of a self-contained glTF file.
pub fn prepare(glb: &[u8]) -> Result<(PreparedMap, Report), ImportError> {
    // The bake is when a server needs most memory, so the model is dropped before it starts.
    let scene = Scene::from_model(&Model::read_self_contained(glb)?)?;
    let (prepared, warnings) = scene.prepare()?;
    Ok((
        prepared,
        Report { warnings: warnings.iter().map(ToString::to_string).collect(), ..Report::default() },
    ))
}

/// A host's glTF file and all the files that it refers to, as one `.glb` of what is played or drawn. Packing
/// is quick beside a bake, so a cache of imports can use the packed bytes as its key.
#[derive(Debug, PartialEq)]
pub struct PackedModel {
    glb: Vec<u8>,
    scale: f32,
    /// What reading the file left out or changed.
    warnings: Vec<String>,
}

/// A host's own map, ready to play and to serve.
pub struct ImportedMap {
    /// The hash and size of the file that clients download.
    pub id: FileId,
    /// That file, loaded as each client will load it.
    pub file: Arc<MapFile>,
    /// What the import found, for the map's author.
    pub report: Report,
}

impl PackedModel {
    /// Packs a `.glb` or a `.gltf`, which may be any bytes, at `scale` times its size. The scale must be
    /// finite and above zero.
    pub fn new(bytes: &[u8], scale: f32, read_sidecar: SidecarReader) -> Result<Self, MapError> {
        let mut model = decode::read_model(bytes, read_sidecar)?;
        model.scale(scale);
        Ok(Self { glb: model.to_glb()?, scale, warnings: model.warnings().to_vec() })
    }

    /// The packed `.glb`. The same content at the same scale always packs to the same bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.glb
    }

    /// Bakes the map, which can take seconds, and writes the file that clients download.
    pub fn import(self, on_progress: OnProgress) -> Result<ImportedMap, ImportError> {
        on_progress(0.0);
        let (prepared, mut report) = prepare(&self.glb)?;
        report.warnings.splice(0..0, self.warnings);
        on_progress(1.0);
        let file = MapFile::load(MapFile::encode(self.glb, &prepared).into())?;
        Ok(ImportedMap { id: FileId::of(&file.bytes), file: Arc::new(file), report })
    }
}
