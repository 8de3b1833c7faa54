//! Keeps the player's files in a folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub(crate) use sortie_storage::{LockedFile, read_text};

/// Returns `None` for a user who has no home folder.
pub(crate) fn usual_data_dir() -> Option<PathBuf> {
    directories::ProjectDirs::from("", "", "sortie").map(|dirs| dirs.data_dir().to_owned())
}

/// Renames a damaged file to the first free name of the form `NAME.damaged-N.toml`, and returns that path.
pub(crate) fn set_aside(path: &Path) -> io::Result<PathBuf> {
    // A save follows a symbolic link, so it is the link's target that would be written over.
    let path = &path.canonicalize()?;
    let mut number = 0;
    loop {
        number += 1;
        let copy = path.with_extension(format!("damaged-{number}.toml"));
        match File::create_new(&copy).map(drop) {
            Ok(()) => return fs::rename(path, &copy).map(|()| copy),
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
            Err(cause) => return Err(cause),
        }
    }
}
