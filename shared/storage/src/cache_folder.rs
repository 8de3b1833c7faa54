//! A folder of files that can be made again, each named by a hash. Several processes may share it.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::time::SystemTime;

use crate::{Draft, write_atomically};

/// Past either of these, the files that have gone longest unused are deleted.
const MAX_BYTES: u64 = 512 << 20;
const MAX_FILES: usize = 128;

/// A cache on disk, of a bounded size. Its folder is made by the first write, and can be deleted at any time.
#[derive(Clone, Debug)]
pub struct CacheFolder(PathBuf);

impl CacheFolder {
    /// The cache in that folder.
    pub fn new(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// Reads an entry, if it is there and has at most `max_bytes`, and marks it as recently used. The entry
    /// may be damaged, so the caller checks it.
    pub fn read(&self, key: [u8; 32], max_bytes: u64) -> Option<Vec<u8>> {
        let path = self.path(key);
        // Opening a pipe would wait for ever.
        let size = fs::metadata(&path).ok().filter(|it| it.is_file() && it.len() <= max_bytes)?.len();
        let file = File::open(path).ok()?;
        let mut bytes = Vec::with_capacity(size as usize);
        (&file).take(max_bytes).read_to_end(&mut bytes).ok()?;
        _ = file.set_modified(SystemTime::now());
        Some(bytes)
    }

    /// Writes an entry atomically, and trims the folder to its limits.
    pub fn write(&self, key: [u8; 32], bytes: &[u8]) -> io::Result<()> {
        write_atomically(&self.path(key), bytes)?;
        self.trim(MAX_BYTES, MAX_FILES)
    }

    fn path(&self, key: [u8; 32]) -> PathBuf {
        self.0.join(hex::encode(key))
    }

    /// Deletes the least recently used files, until the rest are within both limits.
    fn trim(&self, max_bytes: u64, max_files: usize) -> io::Result<()> {
        let describe = |entry: fs::DirEntry| {
            let about = entry.metadata().ok().filter(|_| entry.file_name().to_str().is_some_and(is_ours))?;
            Some((Reverse(about.modified().ok()?), about.len(), entry.path()))
        };
        let mut files: Vec<_> = fs::read_dir(&self.0)?.flatten().filter_map(describe).collect();
        files.sort();
        let mut total = 0;
        for (index, (_, size, path)) in files.into_iter().enumerate() {
            total += size;
            if total > max_bytes || index >= max_files {
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

/// Whether the cache wrote a file of this name. That includes what a killed process left half written. Other
/// files must stay: if the data folder is a home folder, they may be the user's own downloads.
fn is_ours(name: &str) -> bool {
    hex::decode(Draft::target_name(name).unwrap_or(name)).is_ok_and(|hash| hash.len() == 32)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn an_entry_that_is_absent_or_too_long_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let cache = CacheFolder::new(folder.path().join("new folder"));
        assert_eq!(cache.read([1; 32], 9), None);
        cache.write([1; 32], b"a map").unwrap();
        assert_eq!(cache.read([1; 32], 5).unwrap(), b"a map");
        assert_eq!(cache.read([1; 32], 4), None);
    }

    #[test]
    fn a_file_that_is_not_the_caches_is_never_deleted() {
        let folder = tempfile::tempdir().unwrap();
        let draft = format!(".{}.x.draft", "ab".repeat(32));
        let files = ["thesis.pdf", "cafe", &draft].map(|name| folder.path().join(name));
        for file in &files {
            fs::write(file, "text").unwrap();
        }
        CacheFolder::new(folder.path().into()).trim(0, 0).unwrap();
        assert_eq!(files.map(|file| file.exists()), [true, true, false]);
    }

    #[test]
    fn the_files_that_have_gone_longest_unused_make_room() {
        for (max_bytes, max_files) in [(25, 9), (99, 2)] {
            let folder = tempfile::tempdir().unwrap();
            let cache = CacheFolder::new(folder.path().into());
            let keys = [0, 1, 2].map(|age_s| {
                let key = [age_s; 32];
                let written = SystemTime::now() - Duration::from_secs(60 + u64::from(age_s));
                cache.write(key, &[0; 10]).unwrap();
                File::open(cache.path(key)).unwrap().set_modified(written).unwrap();
                key
            });
            cache.read(keys[2], 10).unwrap();
            cache.trim(max_bytes, max_files).unwrap();
            assert_eq!(keys.map(|key| cache.path(key).exists()), [true, false, true]);
        }
    }
}
