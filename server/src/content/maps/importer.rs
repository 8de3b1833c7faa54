//! Imports a host's own maps. It bakes only those that are neither in use nor in the cache on disk.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use sortie_core::FileId;
use sortie_games::MapScale;
use sortie_map::MapFile;
use sortie_map_import::{ImportError, ImportedMap, PackedModel, Report};

use super::bake_cache::{BakeCache, BakeKey};
use super::name_of;
use super::source_files::{SourceFiles, SourceHashes};
use crate::ConfigError;

/// The host's own maps that are in use. Every room and playlist in the process shares them.
static MAPS_IN_USE: Mutex<Vec<SharedImport>> = Mutex::new(Vec::new());

/// An [`ImportedMap`] that is freed once no playlist or round holds it.
struct SharedImport {
    sources: SourceHashes,
    /// The hash of the packed model, which files that differ in form may have in common.
    model_id: FileId,
    download_id: FileId,
    file: Weak<MapFile>,
    report: Report,
}

impl SharedImport {
    fn upgrade(&self) -> Option<ImportedMap> {
        Some(ImportedMap { id: self.download_id, file: self.file.upgrade()?, report: self.report.clone() })
    }
}

/// Is told what share of one bake is done, from 0 to 1, and is dropped when that bake ends. Several threads
/// call it, so a call may lag a later one.
pub type BakeProgress = Box<dyn Fn(f32) + Sync>;

/// Follows what a [`MapImporter`] does.
pub trait ImportObserver: Send + Sync {
    /// Is called before a file or a folder is read. It need not exist.
    fn will_read(&self, _path: &Path) {}

    /// Is called before the map of that name is baked, which can take seconds.
    fn will_bake(&self, _name: &str) -> BakeProgress {
        Box::new(|_| ())
    }

    /// Is given each warning about a map, unless that map is in use already.
    fn warn(&self, map: &Path, warning: &str) {
        tracing::warn!(map = ?map, "{warning}");
    }
}

/// The observer that only logs warnings.
struct WarningLog;

impl ImportObserver for WarningLog {}

/// Turns glTF files into maps. The default has no cache on disk, and logs its warnings.
#[derive(Clone)]
pub struct MapImporter {
    cache: Option<BakeCache>,
    observer: Arc<dyn ImportObserver>,
}

impl Default for MapImporter {
    fn default() -> Self {
        Self { cache: None, observer: Arc::new(WarningLog) }
    }
}

impl MapImporter {
    /// Keeps its bakes in that data folder, which may be read-only.
    pub fn caching_in(self, data_dir: &Path) -> Self {
        Self { cache: Some(BakeCache::in_data_dir(data_dir)), ..self }
    }

    /// Tells that observer what it does, in place of the one that it had.
    pub fn observed_by(self, observer: Arc<dyn ImportObserver>) -> Self {
        Self { observer, ..self }
    }

    pub(crate) fn observer(&self) -> &Arc<dyn ImportObserver> {
        &self.observer
    }

    /// Imports a `.glb` or `.gltf` file with the files that it refers to. The files are always read, so any
    /// edit is imported afresh. If a map with the same content is in use, that one is shared.
    pub fn import(&self, path: &Path, scale: MapScale) -> Result<ImportedMap, ConfigError> {
        let files = SourceFiles::open(path, self.observer.as_ref())
            .map_err(|cause| ConfigError::file(path, cause))?;
        self.share_or_import(path, files, scale).map_err(|cause| ConfigError::file(path, cause))
    }

    fn share_or_import(
        &self,
        path: &Path,
        files: SourceFiles,
        scale: MapScale,
    ) -> Result<ImportedMap, ImportError> {
        // The lock is held through the bake, so that two requests for one map cost one bake. No tick takes
        // it.
        let mut in_use = MAPS_IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|shared| shared.file.strong_count() > 0);
        let from_same_files = in_use.iter().find(|shared| files.matches(scale, &shared.sources));
        if let Some(map) = from_same_files.and_then(SharedImport::upgrade) {
            return Ok(map);
        }
        let (model, sources) = files.pack(scale)?;
        let model_id = FileId::of(model.bytes());
        if let Some(map) =
            in_use.iter().find(|shared| shared.model_id == model_id).and_then(SharedImport::upgrade)
        {
            return Ok(map);
        }

        let map = self.load_or_bake(path, model, BakeKey::of(model_id, &sources))?;
        for warning in &map.report.warnings {
            self.observer.warn(path, warning);
        }
        let file = Arc::downgrade(&map.file);
        in_use.push(SharedImport {
            sources,
            model_id,
            download_id: map.id,
            file,
            report: map.report.clone(),
        });
        Ok(map)
    }

    fn load_or_bake(
        &self,
        path: &Path,
        model: PackedModel,
        key: BakeKey,
    ) -> Result<ImportedMap, ImportError> {
        if let Some(map) = self.cache.as_ref().and_then(|cache| cache.read(key)) {
            tracing::debug!(map = ?path, "read the map's bake from the cache");
            return Ok(map);
        }
        let progress = self.observer.will_bake(&name_of(path));
        let map = model.import(&*progress)?;
        drop(progress);
        tracing::debug!(map = ?path, "baked the map");
        // A full or read-only disk costs only another bake.
        if let Some(Err(cause)) = self.cache.as_ref().map(|cache| cache.write(key, &map)) {
            tracing::debug!(map = ?path, %cause, "cannot cache the map's bake");
        }
        Ok(map)
    }
}

/// Imports a map at the size that it has, with no cache on disk.
pub fn read_map(path: &Path) -> Result<ImportedMap, ConfigError> {
    MapImporter::default().import(path, MapScale::default())
}
