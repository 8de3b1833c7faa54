//! Knows which files were recorded here and have not been touched since.
//!
//! Each such file has an *entry* that is named after it, which holds the file's [`Stamp`]. A file is ours only while its entry
//! can be read and the stamp matches, so every mishap leaves a file to the user. A process holds a lock on the entry of each
//! replay that it is recording, which the system releases if the process dies.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use sortie_storage::LockedFile;

use super::names_in;
use crate::MapId;

const FOLDER: &str = ".ledger";
const SUFFIX: &str = ".json";
const VERSION: u32 = 1;
/// An entry is padded to this length, so that it can be written again on a full disk.
pub(super) const ENTRY_BYTES: usize = 512;

#[derive(Clone, Debug)]
pub(super) struct Ledger(PathBuf);

/// The sole right to add files to the folder and to delete them.
pub(super) struct FolderLock {
    _file: LockedFile,
}

/// What the ledger says of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Claim {
    /// A running process has it open, and its round goes on.
    Recording,
    /// It is as it was left, and needs that shared map.
    Owned { bytes: u64, map: Option<MapId> },
    /// It has an entry, but the file has changed or gone, or the entry is damaged.
    Lapsed,
    /// It has no entry that this release can read just now.
    Unknown,
}

/// What the system says of a file. Writing to it, replacing it and renaming it all change this, except on Windows.
///
/// There the standard library gives neither a file's number nor the time of its last change. A file that is moved out and
/// back keeps its stamp, and so may one that is replaced by an unchanged copy of itself, which has the same times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Stamp {
    pub(super) bytes: u64,
    modified: Option<SystemTime>,
    /// The inode's number or, on Windows, the time of its creation.
    pub(super) file_id: u64,
    /// When the inode last changed, in seconds and nanoseconds. No program can set it.
    changed: (i64, i64),
}

#[derive(Serialize, Deserialize)]
struct Entry {
    version: u32,
    stamp: Option<Stamp>,
    map: Option<MapId>,
}

/// The entry of a file that is being written. It is locked until this is dropped.
pub(super) struct OpenEntry {
    file: File,
    map: Option<MapId>,
}

impl Ledger {
    pub(super) fn of(replays: &Path) -> Self {
        Self(replays.join(FOLDER))
    }

    pub(super) fn is_at(&self, path: &Path) -> bool {
        self.0 == path
    }

    /// Waits for the lock, and makes the folders if need be.
    pub(super) fn lock(&self) -> io::Result<FolderLock> {
        Ok(FolderLock { _file: LockedFile::lock(&self.0.join("folder"))? })
    }

    /// The names of the files that have entries.
    pub(super) fn names(&self) -> io::Result<Vec<String>> {
        Ok(names_in(&self.0)?.iter().filter_map(|name| name.strip_suffix(SUFFIX)).map(Into::into).collect())
    }

    /// Makes an entry that claims nothing yet. It fails if the file has one.
    pub(super) fn create(&self, file: &Path, map: Option<MapId>) -> io::Result<OpenEntry> {
        let mut entry = OpenEntry { file: File::create_new(self.entry_of(file))?, map };
        if let Err(error) = entry.file.lock().and_then(|()| entry.write(None)) {
            drop(entry);
            self.forget(file);
            return Err(error);
        }
        Ok(entry)
    }

    pub(super) fn is_recording(&self, file: &Path) -> io::Result<bool> {
        match self.open(file) {
            Ok(entry) => Ok(entry.is_none()),
            Err(error) if means_no_entry(&error) => Ok(false),
            Err(error) => Err(error),
        }
    }

    pub(super) fn claim_on(&self, file: &Path) -> Claim {
        self.read_claim(file).unwrap_or(Claim::Unknown)
    }

    /// Removes the entry of a file that has gone or changed. If that fails, the entry still claims nothing.
    pub(super) fn forget(&self, file: &Path) {
        _ = fs::remove_file(self.entry_of(file));
    }

    /// Leaves a file to the user, for good.
    pub(super) fn give_up(&self, file: &Path) -> io::Result<()> {
        match fs::remove_file(self.entry_of(file)) {
            Err(error) if !means_no_entry(&error) => return Err(error),
            _ => {}
        }
        // A power cut must not bring the entry back. Windows cannot sync a folder.
        _ = File::open(&self.0).and_then(|folder| folder.sync_all());
        Ok(())
    }

    fn read_claim(&self, file: &Path) -> io::Result<Claim> {
        let Some(entry) = self.open(file)? else { return Ok(Claim::Recording) };
        let mut json = Vec::with_capacity(ENTRY_BYTES);
        entry.take(ENTRY_BYTES as u64).read_to_end(&mut json)?;
        let Ok(Entry { version, stamp, map }) = serde_json::from_slice(&json) else {
            return Ok(Claim::Lapsed);
        };
        if version != VERSION {
            return Ok(Claim::Unknown);
        }
        Ok(match (stamp, Stamp::at(file)?) {
            (Some(then), Some(now)) if then == now => Claim::Owned { bytes: now.bytes, map },
            _ => Claim::Lapsed,
        })
    }

    /// Opens an entry, unless a recording has it locked.
    fn open(&self, file: &Path) -> io::Result<Option<File>> {
        let path = self.entry_of(file);
        // Opening a pipe would wait for ever.
        if !path.symlink_metadata()?.is_file() {
            return Err(ErrorKind::NotFound.into());
        }
        let entry = File::open(path)?;
        match entry.try_lock_shared() {
            Ok(()) => Ok(Some(entry)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    fn entry_of(&self, file: &Path) -> PathBuf {
        let mut name = file.file_name().unwrap_or_default().to_owned();
        name.push(SUFFIX);
        self.0.join(name)
    }
}

impl OpenEntry {
    /// Claims the file for as long as it has that stamp. With none, it is the user's.
    pub(super) fn write(&mut self, stamp: Option<Stamp>) -> io::Result<()> {
        let json = serde_json::to_string(&Entry { version: VERSION, stamp, map: self.map })?;
        self.file.rewind()?;
        self.file.write_all(format!("{json:<ENTRY_BYTES$}").as_bytes())
    }
}

impl Stamp {
    /// The stamp of the regular file at a path, if there is one. A symbolic link has none.
    pub(super) fn at(path: &Path) -> io::Result<Option<Self>> {
        match path.symlink_metadata() {
            Ok(metadata) => Ok(metadata.is_file().then(|| Self::of(&metadata))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub(super) fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let (file_id, changed) = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), (metadata.ctime(), metadata.ctime_nsec()))
        };
        #[cfg(windows)]
        let (file_id, changed) = (std::os::windows::fs::MetadataExt::creation_time(metadata), (0, 0));
        Self { bytes: metadata.len(), modified: metadata.modified().ok(), file_id, changed }
    }
}

/// A user's file may have a name so long that no entry could be named after it.
fn means_no_entry(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename)
}
