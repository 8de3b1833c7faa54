//! Finds, imports and shares the shooter's maps.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use sortie_core::{Attachment, FileId, clean_text};
use sortie_map::{Builtin, Limit, MapFile};
use sortie_map_import::{ImportError, ImportedMap, PackedModel, Report};
use sortie_protocol::MAX_NAME_CHARS;
use sortie_shooter::MapChoice;

use crate::ConfigError;

/// The host's own maps that are in use. Every room and playlist in the process shares them.
static IMPORTS: Mutex<Vec<CachedImport>> = Mutex::new(Vec::new());

/// An [`ImportedMap`] that is freed once no playlist or round holds it.
struct CachedImport {
    /// The hash of the packed model. It covers the files beside the glTF too, so any edit is imported afresh.
    model_id: FileId,
    download_id: FileId,
    file: Weak<MapFile>,
    report: Report,
}

/// A map that a room can play.
pub(super) struct HostedMap {
    pub(super) choice: MapChoice,
    /// The file that clients fetch, unless the map is built in.
    pub(super) download: Option<(FileId, Arc<[u8]>)>,
}

/// The map that a host has chosen by its name or its file, or every built-in map if none is chosen. Each is
/// fully loaded, so that starting a round on it inside a tick is quick.
pub(super) fn choose_maps(map: Option<&str>) -> Result<Vec<HostedMap>, ConfigError> {
    Ok(match map {
        Some(path) if is_path(path) => vec![host_file(path)?],
        Some(name) => vec![host_builtin(&name.trim().to_lowercase())],
        None => Builtin::all().iter().map(|map| host_builtin(map.name)).collect(),
    })
}

/// Imports a `.glb` or `.gltf` file with the files that it refers to. The files are always read, but if a map
/// with the same content is in use, that one is shared and nothing is baked.
pub fn read_map(path: &Path) -> Result<ImportedMap, ConfigError> {
    let bytes = read_limited(path).map_err(|cause| ConfigError::file(path, cause))?;
    let model = PackedModel::new(&bytes, 1.0, &mut |name| {
        read_sidecar(path, name).map_err(|cause| cause.to_string())
    })
    .map_err(|cause| ConfigError::file(path, cause))?;
    drop(bytes);
    import_or_share(model).map_err(|cause| ConfigError::file(path, cause))
}

/// Whether `--map` means a file, and not a built-in map or a typo in the name of one.
pub(crate) fn is_path(map: &str) -> bool {
    Builtin::named(&map.trim().to_lowercase()).is_none()
        && (map.contains(['.', '/', '\\']) || Path::new(map).exists())
}

fn host_builtin(name: &str) -> HostedMap {
    // An unknown name is reported when the round's set-up document is checked.
    if let Some(Ok(map)) = Builtin::named(name).map(Builtin::load) {
        map.occluders.build();
    }
    HostedMap { choice: name.into(), download: None }
}

fn host_file(path: &str) -> Result<HostedMap, ConfigError> {
    let ImportedMap { id, file, report } = read_map(Path::new(path))?;
    for warning in report.warnings {
        tracing::warn!(map = path, "{warning}");
    }
    file.map.occluders.build();
    let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
    let download = Some((id, file.bytes.clone()));
    let choice = MapChoice::from_file(clean_text(&stem, MAX_NAME_CHARS), Attachment::new(id, file));
    Ok(HostedMap { choice, download })
}

fn import_or_share(model: PackedModel) -> Result<ImportedMap, ImportError> {
    let model_id = FileId::of(model.bytes());
    // The lock is held through the bake, so that two requests for one map cost one bake. No tick takes it.
    let mut imports = IMPORTS.lock().unwrap_or_else(PoisonError::into_inner);
    imports.retain(|cached| cached.file.strong_count() > 0);
    if let Some(cached) = imports.iter().find(|cached| cached.model_id == model_id)
        && let Some(file) = cached.file.upgrade()
    {
        return Ok(ImportedMap { id: cached.download_id, file, report: cached.report.clone() });
    }
    let imported = model.import(&|_| ())?;
    imports.push(CachedImport {
        model_id,
        download_id: imported.id,
        file: Arc::downgrade(&imported.file),
        report: imported.report.clone(),
    });
    Ok(imported)
}

/// What is read goes out to every player, so a map from a stranger must not reach the host's other files.
fn read_sidecar(map: &Path, name: &str) -> io::Result<Vec<u8>> {
    let folder = fs::canonicalize(map)?.parent().map(Path::to_owned).unwrap_or_default();
    let path = fs::canonicalize(folder.join(name))?;
    if !path.starts_with(&folder) {
        return Err(io::Error::other("it is a link that leads outside the map's folder"));
    }
    read_limited(&path)
}

fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let size = metadata.len();
    let limit = Limit::BYTES.max;
    if size > limit {
        return Err(io::Error::other(format!("it has {size} bytes, over the limit of {limit}")));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}
