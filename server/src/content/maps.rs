//! A host's own shooter maps.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use sortie_core::{Attachment, FileId, clean_text};
use sortie_map::{Builtin, MapFile};
use sortie_protocol::MAX_NAME_CHARS;
use sortie_shooter::MapChoice;

use crate::ConfigError;

/// A map that a room can play.
pub(super) struct HostedMap {
    pub(super) choice: MapChoice,
    /// The file that clients fetch, unless the map is built in.
    pub(super) download: Option<(FileId, Arc<[u8]>)>,
}

/// The map that a host has named by its name or its file, or with none named, every built-in map.
pub(super) fn choose_maps(map: Option<&str>) -> Result<Vec<HostedMap>, ConfigError> {
    let built_in = |name: &str| HostedMap { choice: name.into(), download: None };
    match map {
        Some(path) if is_path(path) => {
            let file = read_map(Path::new(path))?;
            let (id, bytes) = (FileId::of(&file.bytes), file.bytes.clone());
            file.map.warnings.iter().for_each(|warning| tracing::warn!(map = path, "{warning}"));
            let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
            let (name, file) = (clean_text(&stem, MAX_NAME_CHARS), Attachment::new(id, Arc::new(file)));
            Ok(vec![HostedMap { choice: MapChoice { name, file: Some(file) }, download: Some((id, bytes)) }])
        }
        Some(name) => Ok(vec![built_in(&name.trim().to_lowercase())]),
        None => Ok(Builtin::all().iter().map(|map| built_in(map.name)).collect()),
    }
}

/// Reads a `.glb` or `.gltf` file with the files that it names, and packs them into one. It is then loaded
/// from those bytes, as each client will load it.
pub fn read_map(path: &Path) -> Result<MapFile, ConfigError> {
    let bytes = read(path).map_err(|cause| ConfigError::file(path, cause))?;
    let packed = sortie_map::pack(&bytes, &mut |name| read_beside(path, name).map_err(|it| it.to_string()));
    packed.and_then(|packed| MapFile::load(Arc::from(packed))).map_err(|cause| ConfigError::file(path, cause))
}

/// Whether `--map` means a file, and not a built-in map or a slip in the name of one.
pub(crate) fn is_path(map: &str) -> bool {
    sortie_map::Builtin::named(&map.trim().to_lowercase()).is_none()
        && (map.contains(['.', '/', '\\']) || Path::new(map).exists())
}

/// What is read goes out to every player, so a map from a stranger must not reach the host's other files.
fn read_beside(map: &Path, name: &str) -> io::Result<Vec<u8>> {
    let folder = fs::canonicalize(map)?.parent().map(Path::to_owned).unwrap_or_default();
    let path = fs::canonicalize(folder.join(name))?;
    if !path.starts_with(&folder) {
        return Err(io::Error::other("it is a link that leads outside the map's folder"));
    }
    read(&path)
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    let about = fs::metadata(path)?;
    if !about.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    if about.len() > FileId::MAX_SIZE {
        let (size, limit) = (about.len(), FileId::MAX_SIZE);
        return Err(io::Error::other(format!("it has {size} bytes, over the limit of {limit}")));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(FileId::MAX_SIZE).read_to_end(&mut bytes)?;
    Ok(bytes)
}
