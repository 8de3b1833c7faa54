//! The replays on this computer. Everything here waits for the disk, so run it as a
//! [`BackgroundTask`](super::BackgroundTask).

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sortie_replay::{ReplayEntry, ReplayFolder, ReplayState, Summary};
pub(crate) use sortie_replay::{find_map as find_replay_map, open_file as open_replay};

use crate::platform::StoredReplay;

/// Where a data folder's replays are. This alone does not touch the disk.
pub(crate) fn replay_folder(data_dir: &Path) -> PathBuf {
    let path = data_dir.join(ReplayFolder::NAME);
    std::path::absolute(&path).unwrap_or(path)
}

/// A data folder's replays, with the newest first.
pub(crate) fn list_replays(data_dir: &Path) -> io::Result<Vec<StoredReplay>> {
    let now_s = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    // A simulated match has no clock, and says that it began at zero.
    let age_s = |summary: &Summary| {
        let started = u64::try_from(summary.header.started).ok().filter(|&started| started > 0)?;
        Some(now_s.saturating_sub(started))
    };
    let describe = |ReplayEntry { name, path, bytes, state, summary }| StoredReplay {
        name,
        path,
        bytes,
        is_kept: state == ReplayState::Kept,
        is_recording: state == ReplayState::Recording,
        age_s: summary.as_ref().ok().and_then(age_s),
        summary,
    };
    Ok(ReplayFolder::of(data_dir).list()?.into_iter().map(describe).collect())
}

/// An error is the end of a sentence.
pub(crate) fn keep_replay(data_dir: &Path, name: &str) -> Result<(), String> {
    ReplayFolder::of(data_dir).keep(name).map_err(|cause| cause.to_string())
}

/// An error is the end of a sentence.
pub(crate) fn delete_replay(data_dir: &Path, name: &str) -> Result<(), String> {
    ReplayFolder::of(data_dir).delete(name).map_err(|cause| cause.to_string())
}
