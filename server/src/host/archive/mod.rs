//! Turns what the rooms record into replays, match records and the spectators' streams.
//!
//! One thread encodes each round and passes it to the relay. Another writes it to the disk, so a disk that is slow or full
//! holds up neither a tick nor a spectator.

mod encoder;
mod match_log;
mod match_record;
mod writer;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

pub(super) use encoder::RoundPiece;
use match_log::MatchLog;
pub use match_record::{MatchRecord, MatchResult, PlayerLine};
use serde::{Deserialize, Serialize};
use sortie_replay::{FolderError, ReplayFolder, StandaloneReplay};
use writer::Writer;

use super::{Listen, Shared, lock};
use crate::RecordingReceiver;

/// The pieces that may wait for the disk. One room makes one every few seconds.
const MAX_WAITING_PIECES: usize = 2048;

/// Where a server stores its replays, and how much room they get.
#[derive(Clone, Debug)]
pub struct ArchiveSettings {
    /// The folder that gets `replays`. It gets the match records too, unless the server has a [data
    /// folder](Listen::data_dir) of its own.
    pub data_dir: PathBuf,
    /// The cap on recorded replays and their maps. With 0, none is stored and none is deleted.
    pub max_replay_bytes: u64,
}

/// A match in a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedMatch {
    /// What was stored at its end.
    #[serde(flatten)]
    pub record: MatchRecord,
    /// Whether the record names a replay that is no longer there.
    pub replay_deleted: bool,
}

/// A server's past matches. Its methods wait for the disk.
pub(super) struct Archive {
    folder: Option<ReplayFolder>,
    max_replay_bytes: u64,
    /// Whether the folder is a player's, whose other replays are not this server's to give out.
    is_folder_borrowed: bool,
    /// The names of the replays whose rounds go on. The folder's ledger knows too, unless someone deletes it.
    in_play: Mutex<BTreeSet<String>>,
    matches: MatchLog,
}

impl ArchiveSettings {
    /// Settings with a cap of that many million bytes.
    pub fn new(data_dir: PathBuf, replay_megabytes: u32) -> Self {
        Self { data_dir, max_replay_bytes: u64::from(replay_megabytes) * 1_000_000 }
    }
}

impl Archive {
    /// The most matches in a list.
    pub(super) const MAX_LISTED_MATCHES: usize = 1000;

    /// It touches no file until a round begins.
    pub(super) fn new(listen: &Listen) -> Self {
        let settings = listen.archive.as_ref();
        let records_dir = settings.map(|it| listen.data_dir.as_ref().unwrap_or(&it.data_dir));
        Self {
            folder: settings.map(|it| ReplayFolder::of(&it.data_dir)),
            max_replay_bytes: settings.map_or(0, |it| it.max_replay_bytes),
            is_folder_borrowed: settings.map(|it| &it.data_dir) != listen.data_dir.as_ref(),
            in_play: Mutex::default(),
            matches: MatchLog::new(records_dir.map(PathBuf::as_path)),
        }
    }

    /// Up to that many matches, the one that ended last first.
    pub(super) fn newest_matches(&self, limit: usize) -> Vec<ListedMatch> {
        let is_stored = |name: &String| self.folder.as_ref().is_some_and(|folder| folder.contains(name));
        let list = |record: MatchRecord| ListedMatch {
            replay_deleted: record.replay.as_ref().is_some_and(|name| !is_stored(name)),
            record,
        };
        self.matches.newest(limit.min(Self::MAX_LISTED_MATCHES)).into_iter().map(list).collect()
    }

    /// A replay whose round is over, with its map in it. The name may come from anyone.
    pub(super) fn finished_replay(&self, name: &str) -> Result<StandaloneReplay, FolderError> {
        let replay = self.folder_with_finished(name)?.read_finished(name)?;
        let names_it = |listed: &MatchRecord| listed.replay.as_deref() == Some(name);
        if self.is_folder_borrowed && !self.matches.newest(Self::MAX_LISTED_MATCHES).iter().any(names_it) {
            return Err(FolderError::Missing);
        }
        Ok(replay)
    }

    /// Makes a replay the host's own. Returns its path.
    pub(super) fn keep(&self, name: &str) -> Result<PathBuf, FolderError> {
        // A shell completes a whole path, which will do if it leads to this folder.
        let folder = self.folder.as_ref().ok_or(FolderError::Missing)?;
        let name = name_in(folder.path(), name).unwrap_or(name);
        self.folder_with_finished(name)?.keep(name)?;
        Ok(folder.path().join(name))
    }

    fn folder_with_finished(&self, name: &str) -> Result<&ReplayFolder, FolderError> {
        if lock(&self.in_play).contains(name) {
            return Err(FolderError::StillRecording);
        }
        self.folder.as_ref().ok_or(FolderError::Missing)
    }
}

/// Starts both threads. They end once every room has been dropped and its round has been stored.
///
/// `relay` is given each room's rounds in order, with the room's index, whatever becomes of them on the disk.
pub(super) fn start(
    recordings: RecordingReceiver,
    shared: Arc<Shared>,
    relay: impl FnMut(usize, &RoundPiece) + Send + 'static,
) -> io::Result<Vec<JoinHandle<()>>> {
    let (to_disk, waiting) = sync_channel(MAX_WAITING_PIECES);
    let writer = Writer::new(shared).map_err(io::Error::other)?;
    let named = |name: &str| thread::Builder::new().name(name.into());
    Ok(vec![
        named("replay-writer").spawn(move || writer.run(waiting))?,
        named("replay-encoder").spawn(move || encoder::run(recordings, relay, to_disk))?,
    ])
}

/// The name of the file at `path`, if that is in `folder`.
fn name_in<'a>(folder: &Path, path: &'a str) -> Option<&'a str> {
    let path = Path::new(path);
    let is_inside = path.parent()?.canonicalize().ok()? == folder.canonicalize().ok()?;
    path.file_name()?.to_str().filter(|_| is_inside)
}
