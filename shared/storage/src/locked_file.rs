//! Changes a file that other processes may be changing too.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use crate::atomic_write::{Draft, folder_of, hidden_name, owner_only, write_atomically};

/// The longest wait for a lock. Only a process that has hung holds one for this long.
const LOCK_TIMEOUT: Duration = Duration::from_secs(10);
const RETRY_INTERVAL: Duration = Duration::from_millis(2);

/// The exclusive right to change a file, until it is dropped.
///
/// To lose nothing that another process has stored, lock the file, read it, and then replace it. A reader
/// that changes nothing needs no lock, as it always sees a whole file.
pub struct LockedFile {
    path: PathBuf,
    /// An empty file beside `path`. A lock on the file itself would be lost when the file is replaced.
    _lock: File,
}

impl LockedFile {
    /// Waits for the lock. The file and its folder need not exist. A symbolic link is followed.
    pub fn lock(path: &Path) -> io::Result<Self> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        fs::create_dir_all(folder_of(&path))?;
        let lock = owner_only().create(true).open(path.with_file_name(hidden_name(&path, ".lock")))?;
        wait_for_lock(&lock)?;
        remove_stale_drafts(&path);
        Ok(Self { path, _lock: lock })
    }

    /// Replaces the file, as [`write_atomically`] does.
    pub fn replace(&self, contents: &str) -> io::Result<()> {
        write_atomically(&self.path, contents.as_bytes())
    }
}

fn wait_for_lock(lock: &File) -> io::Result<()> {
    let start = Instant::now();
    while start.elapsed() < LOCK_TIMEOUT {
        match lock.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::WouldBlock) => thread::sleep(RETRY_INTERVAL),
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    Err(io::Error::new(ErrorKind::TimedOut, "another program keeps it locked"))
}

/// Only the holder of the lock writes drafts, so any that the next holder finds were left by a killed
/// process.
fn remove_stale_drafts(path: &Path) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Ok(entries) = fs::read_dir(folder_of(path)) else { return };
    for entry in entries.flatten() {
        if Draft::target_name(&entry.file_name().to_string_lossy()) == Some(&*name) {
            _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_in(folder: &Path) -> Vec<String> {
        let entries = folder.read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[test]
    fn writers_that_race_lose_no_update() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new folder/count");
        let add_one = || {
            let file = LockedFile::lock(&path).unwrap();
            let count: u32 = fs::read_to_string(&path).map_or(0, |text| text.parse().unwrap());
            file.replace(&(count + 1).to_string()).unwrap();
        };
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for _ in 0..10 {
                        add_one();
                    }
                });
            }
        });
        assert_eq!(fs::read_to_string(&path).unwrap(), "40");
    }

    #[test]
    fn the_draft_of_a_killed_writer_is_removed_and_that_of_another_file_is_not() {
        let folder = tempfile::tempdir().unwrap();
        std::mem::forget(Draft::write(&folder.path().join("bans.toml"), b"stale").unwrap());
        let other = Draft::write(&folder.path().join("bans.toml.old"), b"in use").unwrap();
        LockedFile::lock(&folder.path().join("bans.toml")).unwrap();
        other.commit().unwrap();
        assert_eq!(names_in(folder.path()), [".bans.toml.lock", "bans.toml.old"]);
    }

    #[test]
    fn a_failed_replacement_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir_all(folder.path().join("taken/by a folder")).unwrap();
        LockedFile::lock(&folder.path().join("taken")).unwrap().replace("text").unwrap_err();
        assert_eq!(names_in(folder.path()), [".taken.lock", "taken"]);
    }

    #[test]
    #[cfg(unix)]
    fn a_link_is_followed_and_only_the_owner_can_read_the_file() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let [link, target] = ["link", "target"].map(|name| folder.path().join(name));
        fs::write(&target, "old").unwrap();
        symlink(&target, &link).unwrap();
        LockedFile::lock(&link).unwrap().replace("new").unwrap();
        assert_eq!(fs::read_to_string(&target).unwrap(), "new");
        assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}
