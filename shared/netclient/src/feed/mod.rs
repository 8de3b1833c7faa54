//! What a watcher gets from a server: a room's rounds as they are played, or a stored replay.
//!
//! Each has two ends. The renderer polls a [`LiveFeed`] or a [`ReplayFetch`], and the platform's connection writes to
//! its [`FeedInput`]. [`sortie_protocol::feed`] has the format.

mod inbox;
mod live;
mod replay_fetch;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

pub use live::{LiveFeed, MapSource};
pub use replay_fetch::{MAX_FETCH_BYTES, ReplayFetch};
use sortie_core::clean_text;
use sortie_protocol::feed::{FeedDecoder, FeedMessage, FeedRequest, WatchDocument};
use sortie_protocol::{MAX_NOTICE_CHARS, Malformed, Refusal, VERSION};
use sortie_replay::ReplayError;

use crate::DialError;
use crate::ended::clean_refusal;

/// Why a feed has ended too soon. Each message is one sentence for the watcher.
#[derive(Debug, thiserror::Error)]
pub enum FeedError {
    /// The server cannot be reached, has refused the request, or has sent the watcher away.
    #[error(transparent)]
    Dial(#[from] DialError),
    /// The connection has closed or fallen silent.
    #[error("The connection to the server was lost.")]
    Lost,
    /// The server has sent something that this client cannot use.
    #[error("What the server sent cannot be watched: {0}.")]
    Unreadable(String),
    /// The replay has that many bytes, which is over [`MAX_FETCH_BYTES`].
    #[error(
        "That replay has {} MiB, and the game fetches at most {} MiB; download it from the server's page of matches.",
        .0.div_ceil(1 << 20),
        MAX_FETCH_BYTES >> 20
    )]
    TooLarge(u64),
}

/// The connection's end of a feed. Dropping it before the feed is complete reports the connection as lost.
pub struct FeedInput {
    decoder: FeedDecoder,
    /// There is none once the feed has ended.
    sink: Option<Weak<Mutex<dyn FeedSink>>>,
}

/// Where a feed's messages wait for the renderer.
trait FeedSink: Send {
    /// Takes any message but a refusal. Returns whether more are expected.
    fn receive(&mut self, message: FeedMessage) -> Result<bool, FeedError>;

    /// Ends the feed.
    fn fail(&mut self, error: FeedError);
}

impl FeedError {
    /// The server's refusal, if that is what ended the feed.
    pub fn refusal(&self) -> Option<&Refusal> {
        match self {
            Self::Dial(DialError::Refused(refusal)) => Some(refusal),
            _ => None,
        }
    }

    /// [`Self::Unreadable`], with its text cleaned, as the cause may quote the server.
    fn unreadable(cause: impl ToString) -> Self {
        Self::Unreadable(clean_text(&cause.to_string(), MAX_NOTICE_CHARS))
    }

    fn out_of_order() -> Self {
        Self::unreadable("its messages are out of order")
    }
}

impl From<ReplayError> for FeedError {
    fn from(error: ReplayError) -> Self {
        Self::unreadable(error)
    }
}

impl From<Malformed> for FeedError {
    fn from(_: Malformed) -> Self {
        Self::unreadable("a message is damaged")
    }
}

impl FeedInput {
    fn new<S: FeedSink + 'static>(sink: &Arc<Mutex<S>>) -> Self {
        let sink: Weak<Mutex<S>> = Arc::downgrade(sink);
        Self { decoder: FeedDecoder::default(), sink: Some(sink) }
    }

    /// Takes the feed's next bytes, once they are unsealed. Returns false if the connection is to close: the feed is
    /// complete, or has failed, or its other end has been dropped.
    pub fn receive(&mut self, bytes: &[u8]) -> bool {
        let Some(sink) = self.sink.as_ref().and_then(Weak::upgrade) else { return false };
        self.decoder.push(bytes);
        let expects_more = self.deliver(&mut *lock(&sink));
        match expects_more {
            Ok(true) => {}
            Ok(false) => self.sink = None,
            Err(error) => self.fail(error),
        }
        self.sink.is_some()
    }

    /// Ends the feed, as its connection has failed.
    pub fn fail(&mut self, error: FeedError) {
        if let Some(sink) = self.sink.take().as_ref().and_then(Weak::upgrade) {
            lock(&sink).fail(error);
        }
    }

    fn deliver(&mut self, sink: &mut dyn FeedSink) -> Result<bool, FeedError> {
        while let Some(message) = self.decoder.next_message()? {
            if let FeedMessage::Refused(refusal) = message {
                return Err(DialError::Refused(clean_refusal(refusal)).into());
            }
            if !sink.receive(message)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Drop for FeedInput {
    fn drop(&mut self) {
        self.fail(FeedError::Lost);
    }
}

/// Asks for the replay of that name.
pub(crate) fn replay_request(name: &str, password: Option<&str>) -> WatchDocument {
    let room_request = room_request(None, password).watch;
    WatchDocument { watch: FeedRequest { replay: Some(name.into()), ..room_request } }
}

/// Asks to spectate.
pub(crate) fn room_request(room: Option<&str>, password: Option<&str>) -> WatchDocument {
    let room = room.map(Into::into);
    let password = password.map(Into::into);
    WatchDocument { watch: FeedRequest { version: VERSION, replay: None, room, password } }
}

fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
