//! Opens a replay by its path, and finds its map.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use sortie_core::FileId;

use crate::{MapId, Replay, ReplayError};

/// The folder of shared maps, beside the replays.
pub(super) const MAPS_FOLDER: &str = "maps";

/// Opens the replay at a path. Whatever is not a regular file is refused without being opened.
pub fn open_file(path: &Path) -> Result<Replay, ReplayError> {
    Replay::open(open_regular(path)?)
}

/// The bytes of a replay's [map](crate::Header::map_file), from the replay itself or from the shared maps beside the file
/// at `path`. There are none if it was played on a built-in map.
pub fn find_map(replay: &mut Replay, path: &Path) -> Result<Option<Vec<u8>>, ReplayError> {
    let Some(id) = replay.header().map_file else { return Ok(None) };
    match replay.map()? {
        Some(carried) if FileId::of(&carried) == id.into() => Ok(Some(carried)),
        Some(_) => Err(ReplayError::damaged("the map in it is not the one that it was played on")),
        None => read_shared_map(path, id).map(Some),
    }
}

pub(super) fn open_regular(path: &Path) -> Result<File, ReplayError> {
    let refuse = |cause: &str| Err(ReplayError::Io(cause.into()));
    match path.metadata() {
        Ok(metadata) if metadata.is_file() => Ok(File::open(path)?),
        Ok(metadata) if metadata.is_dir() => refuse("it is a folder, not a replay"),
        // Opening a pipe would wait for ever.
        Ok(_) => refuse("it is a pipe or a device, not a replay"),
        Err(error) if error.kind() == ErrorKind::NotFound => refuse("there is no such file"),
        Err(error) => Err(error.into()),
    }
}

pub(super) fn map_name(id: MapId) -> String {
    format!("{}.glb", hex::encode(id.sha256))
}

/// The shared map of the replay at `path`, if a file of its name and size is there. A replay that has been sorted into a
/// sub-folder finds it too.
pub(super) fn locate_shared_map(path: &Path, id: MapId) -> Option<PathBuf> {
    let path = path.canonicalize().ok()?;
    let mut places =
        path.ancestors().skip(1).take(2).map(|folder| folder.join(MAPS_FOLDER).join(map_name(id)));
    let has_its_size = |map: &PathBuf| map.metadata().is_ok_and(|it| it.is_file() && it.len() == id.size);
    places.find(has_its_size).filter(|_| id.size <= FileId::MAX_SIZE)
}

/// Reads and checks the shared map of the replay at `path`.
pub(super) fn read_shared_map(path: &Path, id: MapId) -> Result<Vec<u8>, ReplayError> {
    let unplayable = |cause: &str| ReplayError::Unplayable(cause.into());
    let map = locate_shared_map(path, id).ok_or_else(|| {
        unplayable("its map is neither in it nor beside it; ask for a copy that was kept or downloaded")
    })?;
    let mut bytes = Vec::with_capacity(id.size as usize);
    File::open(map)?.take(id.size).read_to_end(&mut bytes)?;
    if FileId::of(&bytes) == id.into() { Ok(bytes) } else { Err(unplayable("its shared map is damaged")) }
}
