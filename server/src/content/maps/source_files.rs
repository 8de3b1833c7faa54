//! Reads a map's glTF file and the files beside it, and remembers what they held.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sortie_core::FileId;
use sortie_games::MapScale;
use sortie_map::{Limit, MapError, Model};
use sortie_map_import::PackedModel;

use super::ImportObserver;

/// All that decides what a model packs to. Comparing this is far quicker than packing, which may decode
/// compressed meshes and images.
pub(super) struct SourceHashes {
    pub(super) gltf: FileId,
    pub(super) scale: MapScale,
    sidecars: Vec<(String, FileId)>,
}

/// A map's glTF file, which has been read. The files beside it are read as they are needed.
pub(super) struct SourceFiles<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
    id: FileId,
    observer: &'a dyn ImportObserver,
}

impl<'a> SourceFiles<'a> {
    pub(super) fn open(path: &'a Path, observer: &'a dyn ImportObserver) -> io::Result<Self> {
        observer.will_read(path);
        let bytes = read_limited(path)?;
        Ok(Self { path, id: FileId::of(&bytes), bytes, observer })
    }

    /// Whether these files, at that scale, are the ones that gave those hashes.
    pub(super) fn matches(&self, scale: MapScale, hashes: &SourceHashes) -> bool {
        let is_same = |(name, id): &(String, FileId)| {
            self.read_sidecar(name).is_ok_and(|bytes| FileId::of(&bytes) == *id)
        };
        self.id == hashes.gltf && scale == hashes.scale && hashes.sidecars.iter().all(is_same)
    }

    pub(super) fn pack(self, scale: MapScale) -> Result<(PackedModel, SourceHashes), MapError> {
        let mut sidecars = Vec::new();
        let model = PackedModel::new(&self.bytes, scale.get(), &mut |name| {
            let bytes = self.read_sidecar(name).map_err(|cause| cause.to_string())?;
            sidecars.push((name.to_owned(), FileId::of(&bytes)));
            Ok(bytes)
        })?;
        Ok((model, SourceHashes { gltf: self.id, scale, sidecars }))
    }

    /// What is read goes out to every player, so a map from a stranger must not reach the host's other files.
    fn read_sidecar(&self, name: &str) -> io::Result<Vec<u8>> {
        let folder = folder_of(self.path)?;
        self.observer.will_read(&folder.join(name));
        let path = fs::canonicalize(folder.join(name))?;
        if !path.starts_with(&folder) {
            return Err(io::Error::other("it is a link that leads outside the map's folder"));
        }
        read_limited(&path)
    }
}

/// Every file beside a map that it names, whether or not that is used or exists. A map that cannot be read
/// names none.
pub fn sidecar_files(map: &Path) -> Vec<PathBuf> {
    let (Ok(folder), Ok(bytes)) = (folder_of(map), read_limited(map)) else { return Vec::new() };
    Model::sidecar_paths(&bytes).iter().map(|name| folder.join(name)).collect()
}

/// The folder that the names in a map start from.
fn folder_of(map: &Path) -> io::Result<PathBuf> {
    Ok(fs::canonicalize(map)?.parent().map(Path::to_owned).unwrap_or_default())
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
