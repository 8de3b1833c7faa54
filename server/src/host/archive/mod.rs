//! Turns what the rooms record into replays, match records and the spectators' streams.
//!
//! One thread encodes each round and passes it to the relay. Another writes it to the disk, so a disk that is slow or full
//! holds up neither a tick nor a spectator.

mod disk_queue;
mod encoder;
mod match_log;
mod match_record;
mod writer;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use disk_queue::DiskQueue;
pub(super) use encoder::RoundPiece;
use match_log::MatchLog;
pub use match_record::{MatchRecord, MatchResult, PlayerLine};
use serde::{Deserialize, Serialize};
use sortie_replay::{FolderError, ReplayFolder, StandaloneReplay};
use writer::Writer;

use super::{Listen, Shared, lock};
use crate::RecordingReceiver;

/// The longest that a host waits for its last files as it stops. Only a disk that has stalled takes this long.
pub(super) const FINISH_WITHIN: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(1);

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
    /// Whether the server has a password. With none, it gives out nothing that was played behind one.
    is_locked: bool,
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
    pub(super) fn new(listen: &Listen, is_locked: bool) -> Self {
        let settings = listen.archive.as_ref();
        let records_dir = settings.map(|it| listen.data_dir.as_ref().unwrap_or(&it.data_dir));
        Self {
            folder: settings.map(|it| ReplayFolder::of(&it.data_dir)),
            max_replay_bytes: settings.map_or(0, |it| it.max_replay_bytes),
            is_folder_borrowed: settings.map(|it| &it.data_dir) != listen.data_dir.as_ref(),
            is_locked,
            in_play: Mutex::default(),
            matches: MatchLog::new(records_dir.map(PathBuf::as_path)),
        }
    }

    /// Up to that many matches, the one that ended last first. These are for the admin.
    pub(super) fn newest_matches(&self, limit: usize) -> Vec<ListedMatch> {
        self.matches.newest().take(limit).map(|record| self.list(record)).collect()
    }

    /// The same, of the matches that the server's visitors may see.
    pub(super) fn newest_public_matches(&self, limit: usize) -> Vec<ListedMatch> {
        let records = self.matches.newest().filter(|record| self.is_locked || !record.locked);
        records.take(limit).map(|record| self.list(record)).collect()
    }

    /// A replay whose round is over and that visitors may have, with its map in it. The name may come from anyone.
    pub(super) fn finished_replay(&self, name: &str) -> Result<StandaloneReplay, FolderError> {
        let folder = self.folder_with_finished(name)?;
        if self.is_folder_borrowed && !self.matches.names_replay(name) {
            return Err(FolderError::Missing);
        }
        folder.read_finished(name, |header| self.is_locked || !header.locked)
    }

    /// Makes a replay the host's own. Returns its path.
    pub(super) fn keep(&self, name: &str) -> Result<PathBuf, FolderError> {
        // A shell completes a whole path, which will do if it leads to this folder.
        let folder = self.folder.as_ref().ok_or(FolderError::Missing)?;
        let name = name_in(folder.path(), name).unwrap_or(name);
        self.folder_with_finished(name)?.keep(name)?;
        Ok(folder.path().join(name))
    }

    fn list(&self, record: MatchRecord) -> ListedMatch {
        let is_stored = |name: &String| self.folder.as_ref().is_some_and(|folder| folder.contains(name));
        ListedMatch { replay_deleted: record.replay.as_ref().is_some_and(|name| !is_stored(name)), record }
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
    let (to_disk, waiting) = DiskQueue::new();
    let is_locked = shared.archive.is_locked;
    let writer = Writer::new(shared).map_err(io::Error::other)?;
    let named = |name: &str| thread::Builder::new().name(name.into());
    Ok(vec![
        named("replay-writer").spawn(move || writer.run(waiting))?,
        named("replay-encoder").spawn(move || encoder::run(recordings, is_locked, relay, to_disk))?,
    ])
}

/// Waits for the threads to end, but for no longer than `limit`. Any that has not is left to end by itself.
pub(super) fn finish(threads: Vec<JoinHandle<()>>, limit: Duration) {
    let start = Instant::now();
    while !threads.iter().all(JoinHandle::is_finished) {
        if start.elapsed() >= limit {
            return tracing::warn!(
                "the disk has stalled, so the last replays and match records may be cut short"
            );
        }
        thread::sleep(POLL_INTERVAL);
    }
    for thread in threads {
        _ = thread.join();
    }
}

/// The name of the file at `path`, if that is in `folder`.
fn name_in<'a>(folder: &Path, path: &'a str) -> Option<&'a str> {
    let path = Path::new(path);
    let is_inside = path.parent()?.canonicalize().ok()? == folder.canonicalize().ok()?;
    path.file_name()?.to_str().filter(|_| is_inside)
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    #[test]
    fn a_stop_waits_for_a_thread_that_ends_and_not_for_one_that_has_stalled() {
        let (done, is_done) = channel();
        finish(vec![thread::spawn(move || done.send(()).unwrap())], Duration::MAX);
        assert_eq!(is_done.try_recv(), Ok(()));

        let (release, stall) = channel();
        finish(vec![thread::spawn(move || stall.recv().unwrap())], POLL_INTERVAL);
        assert_eq!(release.send(()), Ok(()), "the thread is still waiting");
    }
}
