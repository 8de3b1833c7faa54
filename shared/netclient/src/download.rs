//! The download of a file that a round requires, apart from the requests that carry it.

use std::time::Duration;

use sortie_core::{FileId, SetupError};

/// The time allowed for a whole download, including any wait while the server is busy.
const DEADLINE: Duration = Duration::from_secs(15 * 60);
/// The time allowed for the response to begin, and for each chunk of it.
pub(crate) const MAX_SILENCE: Duration = Duration::from_secs(20);
/// The wait before asking a busy server again.
pub(crate) const RETRY_AFTER: Duration = Duration::from_secs(1);

/// How much of a file has been downloaded. Once all of it has, the file is being loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DownloadProgress {
    /// The bytes so far.
    pub received: u64,
    /// The bytes in all.
    pub size: u64,
}

/// The part of a file that has come so far. An error completes the sentence of [`download_failed`].
pub(crate) struct Download {
    id: FileId,
    bytes: Vec<u8>,
}

impl Download {
    pub(crate) fn new(id: FileId) -> Self {
        Self { id, bytes: Vec::new() }
    }

    /// The file's path on the game port, with no slash in front.
    pub(crate) fn route(&self) -> String {
        format!("v1/maps/{}", hex::encode(self.id.sha256))
    }

    pub(crate) fn received(&self) -> u64 {
        self.bytes.len() as u64
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.received() >= self.id.size
    }

    pub(crate) fn extend(&mut self, chunk: &[u8]) {
        self.bytes.extend_from_slice(chunk);
    }

    /// Fails if the download is to stop, after running for `elapsed`.
    pub(crate) fn check_wanted(is_wanted: bool, elapsed: Duration) -> Result<(), String> {
        match is_wanted {
            true if elapsed < DEADLINE => Ok(()),
            true => Err(format!("it took over {} minutes", DEADLINE.as_secs() / 60)),
            false => Err("it is no longer wanted".to_owned()),
        }
    }

    /// The error for a response that has ended too soon.
    pub(crate) fn cut_short(&self, cause: Option<String>) -> String {
        let cause = cause.map(|cause| format!(" ({cause})")).unwrap_or_default();
        format!("it stopped at {} of {} bytes{cause}", self.bytes.len(), self.id.size)
    }

    /// Gives the file, if it matches the hash that came over the encrypted session.
    pub(crate) fn finish(self) -> Result<Vec<u8>, String> {
        if FileId::of(&self.bytes) != self.id {
            return Err("what came does not match its SHA-256".into());
        }
        Ok(self.bytes)
    }
}

pub(crate) fn download_failed(cause: String) -> SetupError {
    SetupError(format!("its map cannot be downloaded: {cause}"))
}
