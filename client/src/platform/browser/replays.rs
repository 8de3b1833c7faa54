//! A page has no folder of replays. It gets one from its server, or as bytes from the player.

use std::io;
use std::path::{Path, PathBuf};

use sortie_replay::{Replay, ReplayError};

use crate::platform::StoredReplay;

const NO_FILES: &str = "a page has no folder of replays";

pub(crate) fn open_replay(_: &Path) -> Result<Replay, ReplayError> {
    Err(ReplayError::Io(NO_FILES.into()))
}

pub(crate) fn find_replay_map(replay: &mut Replay, _: &Path) -> Result<Option<Vec<u8>>, ReplayError> {
    replay.map()
}

pub(crate) fn replay_folder(_: &Path) -> PathBuf {
    PathBuf::new()
}

pub(crate) fn list_replays(_: &Path) -> io::Result<Vec<StoredReplay>> {
    Err(io::Error::other(NO_FILES))
}

pub(crate) fn keep_replay(_: &Path, _: &str) -> Result<(), String> {
    Err(NO_FILES.into())
}

pub(crate) fn delete_replay(_: &Path, _: &str) -> Result<(), String> {
    Err(NO_FILES.into())
}
