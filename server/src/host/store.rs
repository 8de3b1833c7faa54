//! Makes the data folder's files on first start, and tells when a file has changed.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::SystemTime;

use sortie_storage::{LockedFile, read_text};

/// Room for a key with a long chain of certificates.
const MAX_FILE_BYTES: usize = 1 << 20;

/// The text of a file that is made on first use. Of two servers that start at once, both get the same. One
/// that exists is only read, so the folder may be read-only or full.
pub(super) fn read_or_create(file: &Path, make: impl FnOnce() -> io::Result<String>) -> io::Result<String> {
    if let Some(text) = read(file)? {
        return Ok(text);
    }
    let locked = LockedFile::lock(file)?;
    if let Some(text) = read(file)? {
        return Ok(text);
    }
    let text = make()?;
    locked.replace(&text)?;
    Ok(text)
}

/// None if there is no such file.
pub(super) fn read(file: &Path) -> io::Result<Option<String>> {
    match read_text(file, MAX_FILE_BYTES) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// A file's modification time and size, by which a poll sees that it has changed.
pub(super) type FileStamp = (SystemTime, u64);

/// None if there is no such file.
pub(super) fn stamp_of(path: &Path) -> Option<FileStamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
