//! The addresses that may not join. The list is kept in step with a file, which other servers or an editor
//! may also change.

mod ban;
mod file;

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

pub use ban::Ban;
pub(super) use ban::{BanList, parse_network};
use ipnet::IpNet;
use jiff::Timestamp;
use sortie_storage::LockedFile;

use super::store::{FileStamp, stamp_of};
use super::{Shared, lock};
use crate::ConfigError;

const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// A server's bans. With no file, they last as long as the server.
#[derive(Default)]
pub(super) struct Bans {
    /// The stored and unsaved bans together. Joins read this list, so its lock is never held while waiting
    /// for the disk.
    list: Mutex<BanList>,
    storage: Mutex<Storage>,
}

#[derive(Default)]
struct Storage {
    path: Option<PathBuf>,
    /// The file's modification time and size when it was last read.
    stamp: Option<FileStamp>,
    /// The bans that the file held when it was last read or written.
    stored: BanList,
    /// Bans that could not be stored. They are still enforced, and each poll tries again to store them.
    unsaved: BanList,
}

/// The result of changing or rereading the bans.
pub(super) struct Update {
    /// The bans that are new to this server, whether its own or from the file. They have yet to be enforced.
    pub(super) added: Vec<Ban>,
    pub(super) file_error: Option<ConfigError>,
}

impl Bans {
    /// Loads the bans from the data directory. A file that cannot be read stops the server, which would
    /// otherwise let everyone in.
    pub(super) fn open(data_dir: &Path) -> Result<Self, ConfigError> {
        let path = data_dir.join(file::NAME);
        // Taking the lock removes any temporary file that a killed server left. A read-only folder has none.
        _ = LockedFile::lock(&path);
        let bans = Self::default();
        lock(&bans.storage).path = Some(path);
        bans.refresh(Timestamp::now()).file_error.map_or(Ok(bans), Err)
    }

    pub(super) fn list(&self) -> MutexGuard<'_, BanList> {
        lock(&self.list)
    }

    /// Adds a ban. It takes effect whether or not it can be stored.
    pub(super) fn add(&self, ban: Ban, now: Timestamp) -> Update {
        self.change(|storage| {
            storage.unsaved.add(ban);
            storage.save(now, None)
        })
    }

    /// Lifts the ban on an address. A ban that is in the file is lifted only if the file can be changed.
    pub(super) fn lift(&self, address: IpNet, now: Timestamp) -> Update {
        self.change(|storage| {
            let is_stored = storage.stored.0.iter().any(|ban| ban.address == address);
            let saved = storage.save(now, Some(address));
            if is_stored && saved.is_err() {
                return saved;
            }
            storage.unsaved.remove(address);
            Ok(())
        })
    }

    /// Reloads the file if it has changed, and tries again to store the unsaved bans.
    pub(super) fn refresh(&self, now: Timestamp) -> Update {
        if lock(&self.storage).is_current() {
            return Update { added: Vec::new(), file_error: None };
        }
        self.change(|storage| {
            storage.reload()?;
            if storage.unsaved.0.is_empty() { Ok(()) } else { storage.save(now, None) }
        })
    }

    fn change(&self, act: impl FnOnce(&mut Storage) -> Result<(), ConfigError>) -> Update {
        let mut storage = lock(&self.storage);
        storage.keep_bans_if_file_is_missing();
        let file_error = act(&mut storage).err();
        let mut new = storage.stored.clone();
        for ban in &storage.unsaved.0 {
            new.add(ban.clone());
        }
        let old = std::mem::replace(&mut *self.list(), new.clone());
        let known: HashSet<_> = old.0.iter().collect();
        Update { added: new.0.into_iter().filter(|ban| !known.contains(ban)).collect(), file_error }
    }
}

impl Storage {
    /// Whether the file is unchanged since it was last read, and no ban is waiting to be stored.
    fn is_current(&self) -> bool {
        self.unsaved.0.is_empty()
            && self.stamp.is_some()
            && self.path.as_deref().and_then(stamp_of) == self.stamp
    }

    /// If the file has been moved or deleted, marks its bans as unsaved, so that they stay in force and are
    /// stored again.
    fn keep_bans_if_file_is_missing(&mut self) {
        let is_missing = self.path.as_deref().is_some_and(|path| matches!(path.try_exists(), Ok(false)));
        if is_missing && !self.stored.0.is_empty() {
            tracing::warn!("{} has gone, and will be written again; to lift a ban, use `unban`", file::NAME);
            self.unsaved.0.splice(..0, std::mem::take(&mut self.stored.0));
        }
    }

    fn reload(&mut self) -> Result<(), ConfigError> {
        let Some(path) = &self.path else { return Ok(()) };
        let stamp = stamp_of(path);
        self.stored = file::read(path)?;
        self.stamp = stamp;
        Ok(())
    }

    /// Stores the unsaved bans, and drops those that have ended and the one on `lifted`.
    fn save(&mut self, now: Timestamp, lifted: Option<IpNet>) -> Result<(), ConfigError> {
        let change = |list: &mut BanList| {
            list.0.retain(|ban| ban.is_in_force(now));
            for ban in &self.unsaved.0 {
                list.add(ban.clone());
            }
            if let Some(address) = lifted {
                list.remove(address);
            }
        };
        match &self.path {
            Some(path) => self.stored = file::update(path, change)?,
            None => change(&mut self.stored),
        }
        self.unsaved.0.clear();
        Ok(())
    }
}

/// Disconnects every player whom the new bans cover, and returns their names.
pub(super) fn enforce(shared: &Shared, added: &[Ban], now: Timestamp) -> Vec<String> {
    let mut names = Vec::new();
    for ban in added.iter().filter(|ban| ban.is_in_force(now)) {
        names.extend(shared.coordinator().kick_addresses(|address| ban.covers(address), &ban.as_reason()));
    }
    names
}

/// Polls the file for ever. While the file cannot be used, the bans stay as they were.
pub(super) async fn follow_file(shared: Arc<Shared>) -> io::Result<()> {
    let mut last_error = None;
    loop {
        tokio::time::sleep(POLL_INTERVAL).await;
        let shared = shared.clone();
        let poll = move || {
            let now = Timestamp::now();
            let update = shared.bans.refresh(now);
            enforce(&shared, &update.added, now);
            update.file_error
        };
        let error = tokio::task::spawn_blocking(poll).await?;
        if let Some(error) = error.as_ref().filter(|_| error != last_error) {
            tracing::warn!(%error, "cannot use the file of bans");
        }
        last_error = error;
    }
}

#[cfg(test)]
mod tests;
