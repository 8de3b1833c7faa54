//! What a running server read from its config file about its admin port.
//!
//! The file may since have been edited, broken or deleted, so `admin` goes by this record. A server holds a
//! shared lock on its record while it runs, by which one that a killed server left behind is known.

use std::fs::{self, File};
use std::io::{self, Write};
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const FOLDER: &str = ".running";
const EXTENSION: &str = "json";

/// A config file's path, and those of its keys that say where the admin port and its token are.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct RunRecord {
    pub(super) config: PathBuf,
    pub(super) port: Option<u16>,
    pub(super) admin_bind: Option<IpAddr>,
    pub(super) admin_port: Option<u16>,
    pub(super) data_dir: Option<PathBuf>,
}

/// A stored record. It is valid until this is dropped, or the process ends.
pub(crate) struct StoredRecord {
    path: PathBuf,
    _lock: File,
}

impl RunRecord {
    /// Stores it under that data folder, and deletes the records of servers that have ended.
    pub(super) fn store(&self, data_dir: &Path) -> io::Result<StoredRecord> {
        for stale in record_files(data_dir).filter(|path| !is_held(path)) {
            _ = fs::remove_file(stale);
        }
        let folder = data_dir.join(FOLDER);
        fs::create_dir_all(&folder)?;
        // It gets its extension last, so that nobody sees it half written or unlocked.
        let mut draft = tempfile::Builder::new().prefix("server-").tempfile_in(folder)?;
        draft.write_all(&serde_json::to_vec(self)?)?;
        draft.as_file().lock_shared()?;
        let path = draft.path().with_extension(EXTENSION);
        let lock = draft.persist(&path)?;
        Ok(StoredRecord { path, _lock: lock })
    }

    /// The different records of the running servers that were started with this config file.
    pub(super) fn find(data_dir: &Path, config: &Path) -> Vec<Self> {
        let mut found = Vec::new();
        for path in record_files(data_dir).filter(|path| is_held(path)) {
            let record = fs::read(path).ok().and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
            if let Some(record) = record.filter(|record| record.config == config && !found.contains(record)) {
                found.push(record);
            }
        }
        found
    }
}

impl Drop for StoredRecord {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

fn record_files(data_dir: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(data_dir.join(FOLDER)).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|it| it == EXTENSION))
}

/// A server's lock is shared. An exclusive one is that of another process that is asking the same.
fn is_held(record: &Path) -> bool {
    File::open(record).is_ok_and(|file| file.try_lock().is_err() && file.try_lock_shared().is_ok())
}
