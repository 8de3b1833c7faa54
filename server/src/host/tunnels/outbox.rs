//! The datagrams that wait to be written to one WebSocket.

use std::sync::Arc;

use sortie_protocol::tunnel::MAX_SERVER_BACKLOG_BYTES;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

/// A datagram, and its share of the backlog. Dropping it makes that space free.
pub(super) type Queued = (Vec<u8>, OwnedSemaphorePermit);

/// The sending end, which never waits.
pub(super) struct Outbox {
    queue: mpsc::UnboundedSender<Queued>,
    /// One permit for each byte that the queue may still take, which is what bounds it.
    space: Arc<Semaphore>,
}

impl Outbox {
    /// Also returns the other end, which closes when this one is dropped.
    pub(super) fn new() -> (Self, mpsc::UnboundedReceiver<Queued>) {
        let (queue, queued) = mpsc::unbounded_channel();
        (Self { queue, space: Arc::new(Semaphore::new(MAX_SERVER_BACKLOG_BYTES)) }, queued)
    }

    /// Returns false if there is no space for the datagram.
    pub(super) fn try_push(&self, datagram: &[u8]) -> bool {
        let Ok(share) = self.space.clone().try_acquire_many_owned(datagram.len() as u32) else {
            return false;
        };
        // The WebSocket may have closed since the last tick.
        _ = self.queue.send((datagram.into(), share));
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_takes_no_more_than_its_limit_until_some_is_written() {
        let (outbox, mut queued) = Outbox::new();
        let taken = (0..1000).filter(|_| outbox.try_push(&[0; 1000])).count();
        assert_eq!(taken, MAX_SERVER_BACKLOG_BYTES / 1000);
        drop(queued.try_recv());
        assert_eq!([(); 2].map(|()| outbox.try_push(&[0; 1000])), [true, false]);
    }
}
