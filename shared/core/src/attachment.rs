//! A file that a round needs, and that is too large to travel in its set-up document.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::SetupError;

/// Identifies a file by its contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileId {
    /// The hash of its bytes.
    pub sha256: [u8; 32],
    /// Its length in bytes.
    pub size: u64,
}

impl FileId {
    /// The largest file that a client will fetch.
    pub const MAX_SIZE: u64 = 128 << 20;

    /// The id of a file with these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self { sha256: Sha256::digest(bytes).into(), size: bytes.len() as u64 }
    }
}

/// A file in the form that a game uses, such as a map with its navmesh. All who need it share one copy.
pub type Loaded = Arc<dyn Any + Send + Sync>;

/// Turns untrusted bytes into a [`Loaded`] file. It may take seconds, so it never runs inside a tick.
pub type Loader = fn(Arc<[u8]>) -> Result<Loaded, SetupError>;

/// A file in a set-up document. Only its id travels: on the server it is loaded from the start, and a
/// client [fills](Self::fill) it before it opens the round.
#[derive(Clone, Serialize, Deserialize)]
pub struct Attachment {
    id: FileId,
    #[serde(skip)]
    loaded: Option<Loaded>,
}

impl Attachment {
    /// An attachment whose file is already loaded.
    pub fn new(id: FileId, loaded: Loaded) -> Self {
        Self { id, loaded: Some(loaded) }
    }

    /// The file's id.
    pub fn id(&self) -> FileId {
        self.id
    }

    /// Stores the result of the game's [`Loader`].
    pub fn fill(&mut self, loaded: Loaded) {
        self.loaded = Some(loaded);
    }

    /// The loaded file, if it has been loaded and is a `T`.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.loaded.as_deref()?.downcast_ref()
    }
}

impl PartialEq for Attachment {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Debug for Attachment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.id.fmt(f)
    }
}
