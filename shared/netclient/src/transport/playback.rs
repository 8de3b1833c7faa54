//! The transport for a recorded stream.

use std::iter::Peekable;
use std::time::Duration;

use super::{StreamItem, Transport};
use crate::Ended;

/// Plays back what [`Client::record`](crate::Client::record) saw, at the pace at which it arrived.
///
/// Each recorded snapshot is a delta against earlier ones that the recording client acknowledged. Playback
/// therefore needs no acknowledgements, but it must begin at the start and skip nothing, so it pauses while
/// the client loads a round's file.
pub struct Playback {
    items: Peekable<Box<dyn Iterator<Item = (Duration, StreamItem)> + Send>>,
    /// How far playback has got, in the recording's time.
    position: Duration,
    /// The local time of the last call for an item.
    polled_at: Option<Duration>,
}

impl Playback {
    /// Plays these items, each given with the time of its arrival. The first is due at the first update.
    pub fn new(items: impl IntoIterator<Item = (Duration, StreamItem), IntoIter: Send + 'static>) -> Self {
        let items: Box<dyn Iterator<Item = _> + Send> = Box::new(items.into_iter());
        let mut items = items.peekable();
        let position = items.peek().map_or(Duration::ZERO, |(arrived_at, _)| *arrived_at);
        Self { items, position, polled_at: None }
    }
}

impl Transport for Playback {
    fn next_item(&mut self, now: Duration, is_loading: bool) -> Result<Option<StreamItem>, Ended> {
        let elapsed = self.polled_at.replace(now).map_or(Duration::ZERO, |last| now.saturating_sub(last));
        if is_loading {
            return Ok(None);
        }
        if self.items.peek().is_none() {
            return Err(Ended::EndOfRecording);
        }
        self.position = self.position.saturating_add(elapsed);
        let due = self.items.next_if(|(arrived_at, _)| *arrived_at <= self.position);
        Ok(due.map(|(_, item)| item))
    }
}
