//! Stores a resource in a TOML file that the player, and other copies of the game, may change at any time.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::editable_toml::EditableToml;
use crate::platform::{LockedFile, read_text, set_aside};

const MAX_FILE_BYTES: usize = 1 << 20;
/// A warning lists at most this many bad values, so that it fits the smallest window.
const MAX_LISTED_ERRORS: usize = 5;

/// A value that is saved in a file of its own. Every key must be optional.
pub(super) trait Persisted: Serialize + DeserializeOwned + Default + Clone + PartialEq {
    /// The name of the file in the data folder.
    const FILE: &str;

    /// Brings every value into its range.
    fn sanitise(&mut self);

    /// Applies the changes that lead from `before` to `after`, and leaves everything else as it is.
    fn merge(&mut self, before: &Self, after: &Self);

    /// Describes the valid values of a key, in words that follow "must be". `entry` is a key within that
    /// key's table. Returns `None` for an unknown key.
    fn expected(key: &str, entry: Option<&str>) -> Option<String>;
}

/// Loads and saves one file. Each problem becomes a warning for the player, and is reported only once.
pub(super) struct FileStore<T> {
    path: PathBuf,
    /// This program's value when it last loaded or saved. A save writes only what differs from it.
    synced: T,
    /// The bad values that the player has been told of.
    reported_errors: Vec<String>,
    /// Whether the player has been told that the file cannot be read or written, and no save has worked
    /// since.
    is_failing: bool,
}

/// Why a file cannot be used at all.
pub(super) enum FileError {
    Damaged(String),
    Newer,
    Io(io::Error),
}

impl From<io::Error> for FileError {
    fn from(cause: io::Error) -> Self {
        Self::Io(cause)
    }
}

impl<T: Persisted> FileStore<T> {
    pub(super) fn new(folder: &Path) -> Self {
        Self {
            path: folder.join(T::FILE),
            synced: T::default(),
            reported_errors: Vec::new(),
            is_failing: false,
        }
    }

    /// Reads the file. Returns the defaults if it is missing or cannot be used.
    pub(super) fn load(&mut self, warnings: &mut Vec<String>) -> T {
        let document = match self.read() {
            Err(FileError::Damaged(_)) => self.lock_and_read(warnings).map(|(_lock, document)| document),
            other => other,
        };
        self.synced = match document {
            Ok(Some(document)) => self.decode(&document, warnings),
            Ok(None) => T::default(),
            Err(cause) => {
                self.report_failure("read", cause, warnings);
                T::default()
            }
        };
        self.synced.clone()
    }

    pub(super) fn has_unsaved_changes(&self, value: &T) -> bool {
        *value != self.synced
    }

    /// Merges this program's changes into the file. Returns false if it cannot, and they stay unsaved.
    pub(super) fn save(&mut self, value: &T, warnings: &mut Vec<String>) -> bool {
        if let Err(cause) = self.try_save(value, warnings) {
            self.report_failure("saved", cause, warnings);
            return false;
        }
        self.synced = value.clone();
        self.is_failing = false;
        true
    }

    fn try_save(&mut self, value: &T, warnings: &mut Vec<String>) -> Result<(), FileError> {
        let (lock, document) = self.lock_and_read(warnings)?;
        let on_disk = match &document {
            Some(document) => self.decode(document, warnings),
            None => self.synced.clone(),
        };
        let mut merged = on_disk.clone();
        merged.merge(&self.synced, value);
        let text = document.unwrap_or_default().rewrite(&on_disk, &merged).map_err(io::Error::other)?;
        Ok(lock.replace(&text)?)
    }

    fn read(&self) -> Result<Option<EditableToml>, FileError> {
        match read_text(&self.path, MAX_FILE_BYTES) {
            Ok(text) => EditableToml::parse(&text).map(Some),
            Err(cause) => match cause.kind() {
                ErrorKind::NotFound => Ok(None),
                ErrorKind::InvalidData | ErrorKind::FileTooLarge => {
                    Err(FileError::Damaged(cause.to_string()))
                }
                _ => Err(cause.into()),
            },
        }
    }

    /// Locks the file and reads it. A damaged file is moved out of the way, and then counts as missing.
    fn lock_and_read(
        &self,
        warnings: &mut Vec<String>,
    ) -> Result<(LockedFile, Option<EditableToml>), FileError> {
        let lock = LockedFile::lock(&self.path)?;
        let document = match self.read() {
            Err(FileError::Damaged(cause)) => {
                let Ok(copy) = set_aside(&self.path) else { return Err(FileError::Damaged(cause)) };
                let path = self.path.display();
                let copy = copy.file_name().unwrap_or_default().display();
                warnings.push(format!("{path} is damaged ({cause}), so it was set aside as {copy}."));
                None
            }
            other => other?,
        };
        Ok((lock, document))
    }

    /// Decodes the document, and warns of those bad values that have not been reported yet.
    fn decode(&mut self, document: &EditableToml, warnings: &mut Vec<String>) -> T {
        let (value, errors) = document.decode();
        let new: Vec<&String> = errors.iter().filter(|error| !self.reported_errors.contains(error)).collect();
        if !new.is_empty() {
            let mut message = format!("Some of {} is ignored. The rest is used.", self.path.display());
            for error in new.iter().take(MAX_LISTED_ERRORS) {
                message += &format!("\n• {error}.");
            }
            if new.len() > MAX_LISTED_ERRORS {
                message += &format!("\n• And {} more.", new.len() - MAX_LISTED_ERRORS);
            }
            warnings.push(message);
        }
        self.reported_errors = errors;
        value
    }

    fn report_failure(&mut self, verb: &str, cause: FileError, warnings: &mut Vec<String>) {
        if std::mem::replace(&mut self.is_failing, true) {
            return;
        }
        let path = self.path.display();
        let consequence = "so it is left as it is. Changes last only until you quit.";
        warnings.push(match cause {
            FileError::Newer => format!("{path} is from a newer version of the game, {consequence}"),
            FileError::Damaged(cause) => {
                format!("{path} is damaged ({cause}) and cannot be moved, {consequence}")
            }
            FileError::Io(cause) => {
                format!("{path} cannot be {verb}: {cause}. The game keeps trying to save your changes.")
            }
        });
    }
}
