//! Writes a file so that a reader, a failure or a crash sees either the old contents or the new.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

const DRAFT_SUFFIX: &str = ".draft";

/// Creates or replaces the file at `path`, and its folder if need be. Only its owner can read the new file.
///
/// Of two writers the later wins. To change a file that others may be changing too, use a
/// [`LockedFile`](crate::LockedFile).
pub fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    Draft::write(path, contents)?.commit()?;
    Ok(())
}

/// A file's new contents, in a hidden file beside it. The draft is deleted unless it is committed.
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    /// Writes a draft of the file at `target` through to the disk.
    pub fn write(target: &Path, contents: &[u8]) -> io::Result<Self> {
        let target = std::path::absolute(target)?;
        fs::create_dir_all(folder_of(&target))?;
        // The errors of `tempfile_in` name the random path, so that a repeated failure would look new each
        // time.
        let file = tempfile::Builder::new()
            .prefix(&hidden_name(&target, "."))
            .suffix(DRAFT_SUFFIX)
            .make_in(folder_of(&target), |path| owner_only().create_new(true).open(path))?;
        file.as_file().write_all(contents)?;
        file.as_file().sync_all()?;
        Ok(Self { file, target })
    }

    /// The open draft, which can be locked before anyone sees it.
    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Renames the draft over its target, and returns the file, which is still open.
    pub fn commit(mut self) -> io::Result<File> {
        fs::rename(self.file.path(), &self.target)?;
        self.file.disable_cleanup(true);
        // This makes the rename survive a power cut. Windows and some network disks cannot sync a folder.
        _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(self.file.into_file())
    }

    /// If `name` is a draft's file name, returns the name of its target. A killed process leaves its draft
    /// behind, and whoever owns the folder can find it by this.
    pub fn target_name(name: &str) -> Option<&str> {
        let (target, _random) = name.strip_prefix('.')?.strip_suffix(DRAFT_SUFFIX)?.rsplit_once('.')?;
        Some(target)
    }
}

/// Options to write a file that only its owner can read.
pub(crate) fn owner_only() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The name of a hidden companion of a file. For `bans.toml` and `.lock`, it is `.bans.toml.lock`.
pub(crate) fn hidden_name(path: &Path, suffix: &str) -> OsString {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(suffix);
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_changes_nothing_until_it_is_committed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new folder/file");
        write_atomically(&path, b"old").unwrap();
        let abandoned = Draft::write(&path, b"abandoned").unwrap();
        let draft = Draft::write(&path, b"new").unwrap();
        drop(abandoned);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        draft.commit().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(folder_of(&path).read_dir().unwrap().count(), 1);
    }

    #[test]
    fn only_a_drafts_name_has_a_target() {
        let folder = tempfile::tempdir().unwrap();
        let _draft = Draft::write(&folder.path().join("bans.toml"), b"").unwrap();
        let name = folder.path().read_dir().unwrap().next().unwrap().unwrap().file_name();
        assert_eq!(Draft::target_name(name.to_str().unwrap()), Some("bans.toml"));
        for other in ["bans.toml", ".bans.toml.lock", "thesis.2.draft", ".draft"] {
            assert_eq!(Draft::target_name(other), None, "{other}");
        }
    }
}
