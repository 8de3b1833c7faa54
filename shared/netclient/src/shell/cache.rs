//! The downloads that are kept on disk, each under its own hash.

use sortie_core::FileId;
use sortie_storage::CacheFolder;

/// Reads a download, if it is there and undamaged.
pub(super) fn read(cache: &CacheFolder, id: FileId) -> Option<Vec<u8>> {
    cache.read(id.sha256, id.size).filter(|bytes| FileId::of(bytes) == id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_entry_is_a_miss_and_is_written_over() {
        let folder = tempfile::tempdir().unwrap();
        let cache = CacheFolder::new(folder.path().into());
        let id = FileId::of(b"a map");
        for damage in [&b"a mop"[..], b"a ma", b"a map and more", b""] {
            cache.write(id.sha256, damage).unwrap();
            assert_eq!(read(&cache, id), None);
            cache.write(id.sha256, b"a map").unwrap();
            assert_eq!(read(&cache, id).unwrap(), b"a map");
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
