//! What the platform tells of a replay in the data folder.

use std::path::PathBuf;

use sortie_replay::{ReplayError, Summary};

pub(crate) struct StoredReplay {
    /// The file's name, which may hold anything.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) bytes: u64,
    /// Whether it is safe from being deleted to make room.
    pub(crate) is_kept: bool,
    /// Whether its round is still being played.
    pub(crate) is_recording: bool,
    /// How long ago its round began, if that is known.
    pub(crate) age_s: Option<u64>,
    pub(crate) summary: Result<Summary, ReplayError>,
}
