//! Why a replay cannot be read.

use std::io;

use crate::FORMAT_VERSION;
use crate::limits::MAX_FILE_BYTES;

/// Why a replay cannot be read, as the end of a sentence that names the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    /// It does not begin as a replay does.
    #[error("it is not a Sortie replay")]
    NotAReplay,
    /// It is in that version of the format, which is later than this release's.
    #[error("it is in format {0}, and this release reads up to {FORMAT_VERSION}; update Sortie")]
    TooNew(u32),
    /// It has that many bytes.
    #[error("it has {0} bytes, and a replay may have at most {MAX_FILE_BYTES}")]
    TooLarge(u64),
    /// It was cut short before its first frame.
    #[error("it ends before anything happens")]
    Empty,
    /// Some of it is not as it was written.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// It is whole, but this release has no such game or cannot set the round up.
    #[error("it cannot be played here: {0}")]
    Unplayable(String),
    /// The system could not read it.
    #[error("{0}")]
    Io(String),
}

impl ReplayError {
    pub(crate) fn damaged(cause: &str) -> Self {
        Self::Damaged(cause.into())
    }
}

impl From<io::Error> for ReplayError {
    fn from(error: io::Error) -> Self {
        Self::Io(error.to_string())
    }
}
