//! Keeps a writer of large files from filling a disk that small, important files share.

use std::io;
use std::path::Path;

/// The space that is left for others.
const SPARE_BYTES: u64 = 64_000_000;

/// Whether the disk that holds `folder` can take that many more bytes and still have 64 MB free. On a disk of under
/// 640 MB, a tenth must stay free. If the system does not say, the answer is yes.
#[cfg(unix)]
pub fn has_space_to_spare(folder: &Path, bytes: u64) -> io::Result<bool> {
    let Ok(disk) = rustix::fs::statvfs(folder) else { return Ok(true) };
    let size = disk.f_blocks.saturating_mul(disk.f_frsize);
    let free = disk.f_bavail.saturating_mul(disk.f_frsize);
    Ok(size == 0 || free >= bytes.saturating_add(SPARE_BYTES.min(size / 10)))
}

/// Whether the disk that holds `folder` can take that many more bytes and still have 64 MB free.
#[cfg(not(unix))]
pub fn has_space_to_spare(folder: &Path, bytes: u64) -> io::Result<bool> {
    // Windows claims a file's space as soon as its length is set, without writing to it.
    Ok(tempfile::tempfile_in(folder)?.set_len(bytes.saturating_add(SPARE_BYTES)).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disk_has_space_for_a_byte_and_not_for_an_exabyte() {
        let folder = tempfile::tempdir().unwrap();
        assert!(has_space_to_spare(folder.path(), 1).unwrap());
        assert!(!has_space_to_spare(folder.path(), 1 << 60).unwrap());
    }
}
