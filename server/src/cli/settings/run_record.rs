//! What a running server read from its config file about its admin port.
//!
//! The file may since have been edited, broken or deleted, so `admin` goes by this record. A server holds a
//! shared lock on its record while it runs, so an unlocked record was left behind by a killed server.

use std::fs::{self, File};
use std::io;
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sortie_storage::Draft;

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
    /// Stores the record under that data folder, and deletes the records of servers that have ended.
    pub(super) fn store(&self, data_dir: &Path) -> io::Result<StoredRecord> {
        for stale in record_files(data_dir).filter(|path| !is_held(path)) {
            _ = fs::remove_file(stale);
        }
        // Servers in two containers may share the folder and a process id, so the name is random.
        let id = getrandom::u64().map_err(|cause| io::Error::other(cause.to_string()))?;
        let path = data_dir.join(FOLDER).join(format!("server-{id:016x}.{EXTENSION}"));
        // The record is locked before it appears, or another server could delete it as stale.
        let draft = Draft::write(&path, &serde_json::to_vec(self)?)?;
        draft.file().lock_shared()?;
        let lock = draft.commit()?;
        Ok(StoredRecord { path, _lock: lock })
    }

    /// The distinct records of the running servers that were started with this config file.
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

/// Whether a running server holds the record. A server's lock is shared. An exclusive lock belongs to another
/// process that is making this same check.
fn is_held(record: &Path) -> bool {
    File::open(record).is_ok_and(|file| file.try_lock().is_err() && file.try_lock_shared().is_ok())
}
