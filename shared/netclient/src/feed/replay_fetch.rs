//! The download of a server's stored replay.

use std::sync::{Arc, Mutex};

use sortie_protocol::feed::FeedMessage;

use super::{FeedError, FeedInput, FeedSink, lock};
use crate::DownloadProgress;

/// The largest replay that is fetched, as it is held in memory. That is hours of play on the largest map.
pub const MAX_FETCH_BYTES: u64 = 256 << 20;

/// A replay that is on its way from a server. Dropping it stops the download.
pub struct ReplayFetch(Arc<Mutex<PartialFile>>);

#[derive(Default)]
struct PartialFile {
    progress: Option<DownloadProgress>,
    bytes: Vec<u8>,
    result: Option<Result<Vec<u8>, FeedError>>,
}

impl ReplayFetch {
    /// A fetch, and the end to which its connection writes.
    pub fn with_input() -> (Self, FeedInput) {
        let file = Arc::<Mutex<PartialFile>>::default();
        let input = FeedInput::new(&file);
        (Self(file), input)
    }

    /// How much has come, once the server has granted the request.
    pub fn progress(&self) -> Option<DownloadProgress> {
        lock(&self.0).progress
    }

    /// Gives the whole file, or why it cannot be had, once. It does not block.
    pub fn poll(&mut self) -> Option<Result<Vec<u8>, FeedError>> {
        lock(&self.0).result.take()
    }
}

impl FeedSink for PartialFile {
    fn receive(&mut self, message: FeedMessage) -> Result<bool, FeedError> {
        let size = match (message, self.progress) {
            (FeedMessage::FileSize(size), None) if size > MAX_FETCH_BYTES => {
                return Err(FeedError::TooLarge(size));
            }
            (FeedMessage::FileSize(size), None) => size,
            (FeedMessage::FileData(more), Some(DownloadProgress { received, size }))
                if received + more.len() as u64 <= size =>
            {
                self.bytes.extend(more);
                size
            }
            _ => return Err(FeedError::out_of_order()),
        };
        let received = self.bytes.len() as u64;
        self.progress = Some(DownloadProgress { received, size });
        if received == size {
            self.result = Some(Ok(std::mem::take(&mut self.bytes)));
        }
        Ok(received < size)
    }

    fn fail(&mut self, error: FeedError) {
        self.result = Some(Err(error));
    }
}
