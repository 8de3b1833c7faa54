//! Changes a file that other processes may be changing too.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

/// The longest wait for a lock. Only a process that has hung holds one for this long.
const LOCK_TIMEOUT: Duration = Duration::from_secs(10);
const RETRY_INTERVAL: Duration = Duration::from_millis(2);

/// The exclusive right to change a file, until it is dropped.
///
/// To lose nothing that another process has stored, lock the file, read it, and then replace it. A reader
/// that changes nothing needs no lock, as it always sees a whole file.
pub struct LockedFile {
    path: PathBuf,
    /// The lock is on an empty file beside it, as each replacement makes the file itself a new one.
    _lock: File,
}

impl LockedFile {
    /// Waits for the lock. The file and its folder need not exist. A symbolic link is followed.
    pub fn lock(path: &Path) -> io::Result<Self> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        fs::create_dir_all(folder_of(&path))?;
        let lock = private_file().create(true).open(hidden_sibling(&path, ".lock"))?;
        wait_for_lock(&lock)?;
        // A draft that is here now was left by a process that was killed.
        _ = fs::remove_file(hidden_sibling(&path, ".draft"));
        Ok(Self { path, _lock: lock })
    }

    /// Replaces the file with one that only its owner can read. A failure or a crash at any moment leaves
    /// either the old contents or the new.
    pub fn replace(&self, contents: &str) -> io::Result<()> {
        let draft = hidden_sibling(&self.path, ".draft");
        let result = write_durably(&draft, contents).and_then(|()| fs::rename(&draft, &self.path));
        if result.is_err() {
            _ = fs::remove_file(&draft);
        }
        result?;
        // This makes the rename survive a power cut. Windows and some network disks cannot sync a folder.
        _ = File::open(folder_of(&self.path)).and_then(|folder| folder.sync_all());
        Ok(())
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

fn write_durably(path: &Path, contents: &str) -> io::Result<()> {
    let mut file = private_file().create_new(true).open(path)?;
    file.write_all(contents.as_bytes())?;
    file.sync_all()
}

fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// For `bans.toml` and `.lock`, it is `.bans.toml.lock`.
fn hidden_sibling(path: &Path, suffix: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(suffix);
    path.with_file_name(name)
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
                scope.spawn(|| (0..10).for_each(|_| add_one()));
            }
        });
        assert_eq!(fs::read_to_string(&path).unwrap(), "40");
    }

    #[test]
    fn the_draft_of_a_killed_writer_is_removed() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(".bans.toml.draft"), "half a fi").unwrap();
        LockedFile::lock(&folder.path().join("bans.toml")).unwrap();
        assert_eq!(names_in(folder.path()), [".bans.toml.lock"]);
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
