//! The bounded queue from the encoder to the writer. When the disk falls behind, replays give way before match records.

use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};

use super::{MatchRecord, RoundPiece};
use crate::RecordingId;

/// The pieces that may wait for the disk. One room makes one every few seconds.
const MAX_WAITING_PIECES: usize = 2048;
/// The further places that only an ending may take, as it brings its round's match record.
const PLACES_FOR_ENDINGS: usize = 1024;

/// A piece on its way to the disk.
pub(super) struct QueuedPiece {
    pub(super) id: RecordingId,
    /// Its place in the round, from 0, by which the writer sees that one was dropped.
    pub(super) index: u32,
    pub(super) piece: RoundPiece,
    /// An ending has one.
    pub(super) record: Option<Box<MatchRecord>>,
}

/// The encoder's end of the queue.
pub(super) struct DiskQueue {
    sender: SyncSender<(QueuedPiece, Arc<()>)>,
    /// Each waiting piece holds a clone.
    places: Arc<()>,
}

impl DiskQueue {
    /// Makes the queue and the writer's end of it, which waits for each piece until the queue has been dropped.
    pub(super) fn new() -> (Self, impl Iterator<Item = QueuedPiece> + Send) {
        let (sender, receiver) = sync_channel(MAX_WAITING_PIECES + PLACES_FOR_ENDINGS);
        (Self { sender, places: Arc::default() }, receiver.into_iter().map(|(piece, _place)| piece))
    }

    /// Never waits. A piece for which there is no place is dropped.
    pub(super) fn send(&self, piece: QueuedPiece) {
        let waiting = Arc::strong_count(&self.places) - 1;
        if waiting < MAX_WAITING_PIECES || matches!(piece.piece, RoundPiece::Ending { .. }) {
            _ = self.sender.try_send((piece, self.places.clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use sortie_core::Tick;

    use super::*;

    #[test]
    fn a_queue_that_is_full_of_parts_takes_an_ending_and_takes_parts_again_once_it_is_read() {
        let (queue, mut waiting) = DiskQueue::new();
        let send = |index, piece| {
            queue.send(QueuedPiece { id: RecordingId { room: 0, round: 1 }, index, piece, record: None });
        };
        let part = RoundPiece::Part { bytes: Arc::default(), has_keyframe: false, last_tick: Tick(0) };
        for index in 0..9000 {
            send(index, part.clone());
        }
        send(9000, RoundPiece::Ending { bytes: Arc::default() });
        assert_eq!(waiting.by_ref().take(MAX_WAITING_PIECES).count(), MAX_WAITING_PIECES);
        send(9001, part);
        drop(queue);
        assert_eq!(waiting.map(|piece| piece.index).collect::<Vec<_>>(), [9000, 9001]);
    }
}
