//! A folder of downloads, each named by its hash. Several processes may share it.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sortie_core::FileId;
use sortie_storage::{Draft, write_atomically};

/// Past either of these, the files that have gone longest unused are deleted.
const MAX_BYTES: u64 = 512 << 20;
const MAX_FILES: usize = 128;

/// Reads a file, if it is there and undamaged, and marks it as recently used.
pub(super) fn read(folder: &Path, id: FileId) -> Option<Vec<u8>> {
    let file = File::open(path(folder, id)).ok()?;
    let mut bytes = Vec::new();
    (&file).take(id.size + 1).read_to_end(&mut bytes).ok()?;
    _ = file.set_modified(SystemTime::now());
    (FileId::of(&bytes) == id).then_some(bytes)
}

/// Writes a file atomically, and trims the folder to its limits.
pub(super) fn write(folder: &Path, id: FileId, bytes: &[u8]) -> io::Result<()> {
    write_atomically(&path(folder, id), bytes)?;
    trim(folder, MAX_BYTES, MAX_FILES)
}

fn path(folder: &Path, id: FileId) -> PathBuf {
    folder.join(hex::encode(id.sha256))
}

/// Whether the cache wrote a file of this name. That includes what a killed process left half written. Other
/// files must stay: if the data folder is a home folder, they are the user's own downloads.
fn is_ours(name: &str) -> bool {
    hex::decode(Draft::target_name(name).unwrap_or(name)).is_ok_and(|hash| hash.len() == 32)
}

/// Deletes the least recently used files, until the rest are within both limits.
fn trim(folder: &Path, max_bytes: u64, max_files: usize) -> io::Result<()> {
    let describe = |entry: fs::DirEntry| {
        let about = entry.metadata().ok().filter(|_| entry.file_name().to_str().is_some_and(is_ours))?;
        Some((Reverse(about.modified().ok()?), about.len(), entry.path()))
    };
    let mut files: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(describe).collect();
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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_damaged_entry_is_a_miss_and_is_written_over() {
        let (folder, id) = (tempfile::tempdir().unwrap(), FileId::of(b"a map"));
        for damage in [&b"a mop"[..], b"a ma", b"a map and more", b""] {
            fs::write(path(folder.path(), id), damage).unwrap();
            assert_eq!(read(folder.path(), id), None);
            write(folder.path(), id, b"a map").unwrap();
            assert_eq!(read(folder.path(), id).unwrap(), b"a map");
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn a_file_that_is_not_the_caches_is_never_deleted() {
        let folder = tempfile::tempdir().unwrap();
        let draft = format!(".{}.x.draft", "ab".repeat(32));
        let files = ["thesis.pdf", "cafe", &draft].map(|name| folder.path().join(name));
        for file in &files {
            fs::write(file, "text").unwrap();
        }
        trim(folder.path(), 0, 0).unwrap();
        assert_eq!(files.map(|file| file.exists()), [true, true, false]);
    }

    #[test]
    fn the_files_that_have_gone_longest_unused_make_room() {
        for (max_bytes, max_files) in [(25, 9), (99, 2)] {
            let folder = tempfile::tempdir().unwrap();
            let ids = [0, 1, 2].map(|age_s| {
                let (bytes, written) =
                    ([age_s; 10], SystemTime::now() - Duration::from_secs(60 + u64::from(age_s)));
                write(folder.path(), FileId::of(&bytes), &bytes).unwrap();
                File::open(path(folder.path(), FileId::of(&bytes))).unwrap().set_modified(written).unwrap();
                FileId::of(&bytes)
            });
            read(folder.path(), ids[2]).unwrap();
            trim(folder.path(), max_bytes, max_files).unwrap();
            assert_eq!(ids.map(|id| path(folder.path(), id).exists()), [true, false, true]);
        }
    }
}
