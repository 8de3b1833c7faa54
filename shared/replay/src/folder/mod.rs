//! The `replays` folder of a data folder, which several processes may share with each other and with the user.
//!
//! | in the folder | holds |
//! | --- | --- |
//! | `*.sortie` | Replays: those that were recorded here, and those that the user has kept or copied in |
//! | `maps/` | Hosts' own maps, each stored once under its hash |
//! | `.ledger/` | An entry for each file that was recorded here. No other file is ever deleted to make room |

mod cap;
mod checksums;
mod files;
mod ledger;
mod recording;
mod standalone;

use std::cmp::Reverse;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use checksums::MapChecksums;
pub use files::{find_map, open_file};
use ledger::{Claim, Ledger};
pub use recording::{Recording, RecordingError};
use standalone::SplitReplay;
pub use standalone::StandaloneReplay;

use crate::{EXTENSION, Header, ReplayError, Summary};

/// The most recorded replays that a folder holds, however small they are. Each is looked at whenever room is made.
pub const MAX_RECORDED_REPLAYS: usize = 5000;
/// The most replays in a list. Those whose names sort last, which are the newest, are listed.
const MAX_LISTED_REPLAYS: usize = 2 * MAX_RECORDED_REPLAYS;
/// The longest name that file systems allow.
const MAX_NAME_BYTES: usize = 255;

/// A folder of replays. It is made by the first recording.
#[derive(Clone, Debug)]
pub struct ReplayFolder {
    path: PathBuf,
    ledger: Ledger,
    checksums: Arc<MapChecksums>,
}

/// A replay in a list.
#[derive(Clone, Debug)]
pub struct ReplayEntry {
    /// The file's name, by which it is kept or deleted. It may hold anything, so clean it before it is shown.
    pub name: String,
    /// The file's path.
    pub path: PathBuf,
    /// The file's size.
    pub bytes: u64,
    /// Whose it is.
    pub state: ReplayState,
    /// What it is of, or why it cannot be read.
    pub summary: Result<Summary, ReplayError>,
}

/// Whose a replay is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplayState {
    /// Its round is still being played.
    Recording,
    /// It was recorded here, and will be deleted when newer replays need its room.
    Recorded,
    /// It is the user's: they have kept it, renamed it or copied it in. Only they delete it.
    Kept,
}

/// Why a replay cannot be kept, deleted or sent, as the end of a sentence that names it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FolderError {
    /// No replay in the folder has that name.
    #[error("there is no such replay")]
    Missing,
    /// Its round goes on.
    #[error("its round is still being played")]
    StillRecording,
    /// It is now the user's, but its map could not be put into it.
    #[error("it will not be deleted, but its map cannot be added to it, as {0}")]
    KeptWithoutMap(ReplayError),
    /// The file cannot be read or changed.
    #[error(transparent)]
    Unusable(#[from] ReplayError),
}

impl ReplayFolder {
    /// The folder's name in a data folder.
    pub const NAME: &str = "replays";

    /// The replays of a data folder.
    pub fn of(data_dir: &Path) -> Self {
        let path = data_dir.join(Self::NAME);
        Self { ledger: Ledger::of(&path), path, checksums: Arc::default() }
    }

    /// Where the folder is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the folder has a replay of that name.
    pub fn contains(&self, name: &str) -> bool {
        self.path_of(name).is_ok()
    }

    /// Every replay, with the one that began last first. It reads both ends of each file.
    pub fn list(&self) -> io::Result<Vec<ReplayEntry>> {
        let mut names = names_in(&self.path)?;
        names.sort_by(|one, other| other.cmp(one));
        let entries = names.into_iter().filter_map(|name| self.describe(name));
        let mut entries: Vec<_> = entries.take(MAX_LISTED_REPLAYS).collect();
        entries.sort_by_key(|entry| Reverse(entry.summary.as_ref().ok().map(|it| it.header.started)));
        Ok(entries)
    }

    /// Makes a replay the user's, so that it is never deleted to make room. If it was played on a host's own map, the map
    /// is put into it, so that the one file can be passed on.
    pub fn keep(&self, name: &str) -> Result<(), FolderError> {
        // Taking the lock makes the folder, which a wrong name must not.
        self.path_of(name)?;
        let _lock = self.ledger.lock()?;
        // Whoever had the lock may have deleted the replay.
        let path = self.finished_path_of(name)?;
        self.ledger.give_up(&path)?;
        standalone::add_map(&path).map_err(FolderError::KeptWithoutMap)
    }

    /// Deletes a replay, whoever's it is, and any shared map that is then of no use.
    pub fn delete(&self, name: &str) -> Result<(), FolderError> {
        fs::remove_file(self.finished_path_of(name)?)?;
        // The replay has gone. Whatever cannot be tidied now goes when room is next made.
        _ = self.ledger.lock().and_then(|lock| self.delete_unused_maps(&lock));
        Ok(())
    }

    /// Opens a replay whose round is over, to be sent elsewhere. A symbolic link is not followed.
    /// It counts as missing, and its map is not touched, unless its header passes `may_be_sent`.
    pub fn read_finished(
        &self,
        name: &str,
        may_be_sent: impl FnOnce(&Header) -> bool,
    ) -> Result<StandaloneReplay, FolderError> {
        let path = self.finished_path_of(name)?;
        if path.is_symlink() {
            return Err(FolderError::Missing);
        }
        let replay = SplitReplay::open(&path)?;
        if !may_be_sent(&replay.header) {
            return Err(FolderError::Missing);
        }
        Ok(StandaloneReplay::of(replay, &path, &self.checksums)?)
    }

    fn describe(&self, name: String) -> Option<ReplayEntry> {
        let path = self.path_of(&name).ok()?;
        let state = match self.ledger.claim_on(&path) {
            Claim::Recording => ReplayState::Recording,
            Claim::Owned { .. } => ReplayState::Recorded,
            Claim::Lapsed | Claim::Unknown => ReplayState::Kept,
        };
        let summary = files::open_regular(&path).and_then(Summary::read);
        Some(ReplayEntry { name, bytes: path.metadata().ok()?.len(), path, state, summary })
    }

    /// The path of a replay that exists. The name may come from anyone, and cannot lead out of the folder.
    fn path_of(&self, name: &str) -> Result<PathBuf, FolderError> {
        let is_plain = name.len() <= MAX_NAME_BYTES
            && !name.starts_with('.')
            && Path::new(name).file_name() == Some(name.as_ref());
        let path = self.path.join(name);
        if is_plain && is_replay_name(name) && path.is_file() { Ok(path) } else { Err(FolderError::Missing) }
    }

    fn finished_path_of(&self, name: &str) -> Result<PathBuf, FolderError> {
        let path = self.path_of(name)?;
        if self.ledger.is_recording(&path)? { Err(FolderError::StillRecording) } else { Ok(path) }
    }
}

impl From<io::Error> for FolderError {
    fn from(error: io::Error) -> Self {
        Self::Unusable(error.into())
    }
}

fn is_replay_name(name: impl AsRef<Path>) -> bool {
    name.as_ref().extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

/// The paths in a folder, which need not exist.
fn paths_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    match fs::read_dir(folder) {
        Ok(entries) => entries.map(|entry| Ok(entry?.path())).collect(),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

/// The names in a folder that are text.
fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    Ok(paths_in(folder)?.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect())
}
