//! Keeps the player's files in `localStorage`, each under its path.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use web_sys::Storage;

use super::dom;

/// A page's storage is small, so only this many damaged copies of a file are kept.
const MAX_DAMAGED_COPIES: u32 = 9;

pub(crate) fn usual_data_dir() -> Option<PathBuf> {
    Some("sortie".into())
}

pub(crate) fn read_text(path: &Path, max_bytes: usize) -> io::Result<String> {
    let text = get(path)?.ok_or(ErrorKind::NotFound)?;
    if text.len() > max_bytes {
        return Err(io::Error::new(ErrorKind::FileTooLarge, format!("it has over {max_bytes} bytes")));
    }
    Ok(text)
}

/// A file that is about to be replaced. A page cannot lock its storage, but a save reads and writes within one event.
pub(crate) struct LockedFile(PathBuf);

impl LockedFile {
    pub(crate) fn lock(path: &Path) -> io::Result<Self> {
        Ok(Self(path.into()))
    }

    pub(crate) fn replace(&self, contents: &str) -> io::Result<()> {
        set(&self.0, contents)
    }
}

/// Renames a damaged file to the first free name of the form `NAME.damaged-N.toml`, and returns that path.
pub(crate) fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut copies =
        (1..=MAX_DAMAGED_COPIES).map(|number| path.with_extension(format!("damaged-{number}.toml")));
    let copy = copies.find(|copy| matches!(get(copy), Ok(None))).ok_or(ErrorKind::StorageFull)?;
    set(&copy, &get(path)?.unwrap_or_default())?;
    storage()?.remove_item(&path.to_string_lossy()).map_err(|_| blocked())?;
    Ok(copy)
}

fn get(path: &Path) -> io::Result<Option<String>> {
    storage()?.get_item(&path.to_string_lossy()).map_err(|_| blocked())
}

fn set(path: &Path, text: &str) -> io::Result<()> {
    let full = |_| io::Error::new(ErrorKind::StorageFull, "this site's storage in the browser is full");
    storage()?.set_item(&path.to_string_lossy(), text).map_err(full)
}

fn storage() -> io::Result<Storage> {
    dom::window().local_storage().ok().flatten().ok_or_else(blocked)
}

fn blocked() -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, "the browser lets this site store nothing")
}
