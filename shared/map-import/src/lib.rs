//! Prepares a map on the host: reads its glTF, bakes the navmesh with Recast and places the markers.
//!
//! The result is plain data that `sortie-map` loads, so a client needs neither this crate nor its C++. A
//! host's own map goes through [`PackedModel`], and a built-in one through [`prepare`].

mod areas;
mod bake;
mod blockout;
mod brinks;
mod decode;
mod error;
mod markers;
mod meshes;
mod play_area;
mod report;
mod scale;
mod scene;
mod sky_box;
mod warning;

use std::sync::Arc;

use sortie_core::FileId;
use sortie_map::{MapError, MapFile, Model, PreparedMap, SidecarReader};

pub use crate::blockout::Blockout;
pub use crate::error::ImportError;
pub use crate::report::{OnProgress, Report};
pub use crate::scale::ScaleAdvice;
use crate::scene::Scene;

/// Raise this whenever the same model would be prepared differently, so that caches of imports start afresh.
pub const IMPORTER_VERSION: u32 = 3;

/// Makes the prepared data of a self-contained glTF file.
pub fn prepare(glb: &[u8]) -> Result<(PreparedMap, Report), ImportError> {
    let scene = Scene::take_from(&mut Model::read_self_contained(glb)?, 1.0)?;
    scene.prepare(&|_| ())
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
        let mut model = Model::read_self_contained(&self.glb)?;
        drop(self.glb);
        let scene = Scene::take_from(&mut model, self.scale)?;
        // The bake is when a server needs most memory, so the model is dropped before it starts. Reading it
        // once more leaves out the meshes that no node uses now.
        let edited_glb = model.to_glb()?;
        drop(model);
        let glb = Model::read_self_contained(&edited_glb)?.to_glb()?;
        drop(edited_glb);
        let (prepared, mut report) = scene.prepare(on_progress)?;
        report.warnings.splice(0..0, self.warnings);
        on_progress(1.0);
        let file = MapFile::load(MapFile::encode(glb, &prepared).into())?;
        Ok(ImportedMap { id: FileId::of(&file.bytes), file: Arc::new(file), report })
    }
}
