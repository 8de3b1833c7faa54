//! Stores a resource in a TOML file that the player, and other copies of the game, may change at any time.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sortie_storage::{LockedFile, read_text};

use super::document::Document;

const MAX_FILE_BYTES: usize = 1 << 20;
/// One message lists this many bad values, so that it fits the smallest window.
const MAX_LISTED_FAULTS: usize = 5;

/// What a file holds. Every key must be optional.
pub(super) trait Stored: Serialize + DeserializeOwned + Default + Clone + PartialEq {
    const FILE: &str;

    /// Brings every value into its range.
    fn sanitise(&mut self);

    /// Makes the changes that lead from `before` to `after`, and keeps all else as it is.
    fn merge(&mut self, before: &Self, after: &Self);

    /// What the value of a key must be, to follow "must be". `entry` is the key within that key's table.
    fn expected(key: &str, entry: Option<&str>) -> Option<String>;
}

/// One file. Each of its troubles is a sentence for the player, who is told it once.
pub(super) struct Store<T> {
    path: PathBuf,
    /// This program's value when it last loaded or saved. A save writes only what differs from it.
    synced: T,
    /// The bad values that the player has been told of.
    known_faults: Vec<String>,
    /// Whether the player has been told that the file is out of reach, and no save has worked since.
    is_failing: bool,
}

/// Why a file cannot be used at all.
pub(super) enum Unusable {
    Damaged(String),
    Newer,
    Io(io::Error),
}

impl From<io::Error> for Unusable {
    fn from(cause: io::Error) -> Self {
        Self::Io(cause)
    }
}

impl<T: Stored> Store<T> {
    pub(super) fn new(folder: &Path) -> Self {
        Self { path: folder.join(T::FILE), synced: T::default(), known_faults: Vec::new(), is_failing: false }
    }

    /// The defaults stand in for a file that is missing or cannot be used.
    pub(super) fn load(&mut self, troubles: &mut Vec<String>) -> T {
        let document = match self.read() {
            Err(Unusable::Damaged(_)) => self.lock_and_read(troubles).map(|(_lock, document)| document),
            other => other,
        };
        self.synced = match document {
            Ok(Some(document)) => self.decode(&document, troubles),
            Ok(None) => T::default(),
            Err(cause) => {
                self.report_failure("read", cause, troubles);
                T::default()
            }
        };
        self.synced.clone()
    }

    pub(super) fn has_unsaved_changes(&self, value: &T) -> bool {
        *value != self.synced
    }

    /// Merges this program's changes into the file. Returns false if it cannot, and they stay unsaved.
    pub(super) fn save(&mut self, value: &T, troubles: &mut Vec<String>) -> bool {
        if let Err(cause) = self.try_save(value, troubles) {
            self.report_failure("saved", cause, troubles);
            return false;
        }
        self.synced = value.clone();
        self.is_failing = false;
        true
    }

    fn try_save(&mut self, value: &T, troubles: &mut Vec<String>) -> Result<(), Unusable> {
        let (lock, document) = self.lock_and_read(troubles)?;
        let on_disk = match &document {
            Some(document) => self.decode(document, troubles),
            None => self.synced.clone(),
        };
        let mut merged = on_disk.clone();
        merged.merge(&self.synced, value);
        let text = document.unwrap_or_default().rewrite(&on_disk, &merged).map_err(io::Error::other)?;
        Ok(lock.replace(&text)?)
    }

    fn read(&self) -> Result<Option<Document>, Unusable> {
        match read_text(&self.path, MAX_FILE_BYTES) {
            Ok(text) => Document::parse(&text).map(Some),
            Err(cause) => match cause.kind() {
                ErrorKind::NotFound => Ok(None),
                ErrorKind::InvalidData | ErrorKind::FileTooLarge => Err(Unusable::Damaged(cause.to_string())),
                _ => Err(cause.into()),
            },
        }
    }

    /// A damaged file is moved out of the way, and then counts as missing.
    fn lock_and_read(&self, troubles: &mut Vec<String>) -> Result<(LockedFile, Option<Document>), Unusable> {
        let lock = LockedFile::lock(&self.path)?;
        let document = match self.read() {
            Err(Unusable::Damaged(cause)) => {
                let Ok(copy) = set_aside(&self.path) else { return Err(Unusable::Damaged(cause)) };
                let path = self.path.display();
                let copy = copy.file_name().unwrap_or_default().display();
                troubles.push(format!("{path} is damaged ({cause}), so it was set aside as {copy}."));
                None
            }
            other => other?,
        };
        Ok((lock, document))
    }

    fn decode(&mut self, document: &Document, troubles: &mut Vec<String>) -> T {
        let (value, faults) = document.decode();
        let new: Vec<&String> = faults.iter().filter(|fault| !self.known_faults.contains(fault)).collect();
        if !new.is_empty() {
            let mut message = format!("Some of {} is ignored. The rest is used.", self.path.display());
            for fault in new.iter().take(MAX_LISTED_FAULTS) {
                message += &format!("\n• {fault}.");
            }
            if new.len() > MAX_LISTED_FAULTS {
                message += &format!("\n• And {} more.", new.len() - MAX_LISTED_FAULTS);
            }
            troubles.push(message);
        }
        self.known_faults = faults;
        value
    }

    fn report_failure(&mut self, verb: &str, cause: Unusable, troubles: &mut Vec<String>) {
        if std::mem::replace(&mut self.is_failing, true) {
            return;
        }
        let path = self.path.display();
        let left = "so it is left as it is. Changes last only until you quit.";
        troubles.push(match cause {
            Unusable::Newer => format!("{path} is from a newer version of the game, {left}"),
            Unusable::Damaged(cause) => format!("{path} is damaged ({cause}) and cannot be moved, {left}"),
            Unusable::Io(cause) => {
                format!("{path} cannot be {verb}: {cause}. The game keeps trying to save your changes.")
            }
        });
    }
}

fn set_aside(path: &Path) -> io::Result<PathBuf> {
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
