//! The bounded channel from the rooms to whatever stores their recordings. A room never waits for it.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use sortie_core::Recorded;
use sortie_replay::{Ending, Header, Part, RawPart};

/// The items that the channel holds. Only a stalled reader lets more than a few wait.
const CAPACITY: usize = 4096;
/// The most parts of one room that may wait. Further ones are dropped, which leaves a gap in the recording.
const MAX_WAITING_PARTS: usize = 8;

/// The rooms' end of the channel, which goes in the [`Config`](crate::Config).
#[derive(Clone)]
pub struct RecordingSender(SyncSender<(RecordingId, RecordingItem)>);

/// The other end. It is closed once the config and every room have been dropped.
pub type RecordingReceiver = Receiver<(RecordingId, RecordingItem)>;

/// Which round an item belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RecordingId {
    /// The room's index in the config.
    pub room: usize,
    /// How many rounds that room has begun.
    pub round: u64,
}

/// What a room says of a round that is played: one start, its parts, and one end.
pub enum RecordingItem {
    /// Play has begun.
    Start(Box<RecordingStart>),
    /// The next two seconds. The first part has a keyframe, and so has one that follows a gap.
    Part(CapturedPart),
    /// The round is over or has been abandoned.
    End(Ending),
}

/// What a recording is of.
pub struct RecordingStart {
    /// The replay's header. A room has no clock, so it leaves the time at 0.
    pub header: Header,
    /// The bytes of the header's map file, if it has one.
    pub map: Option<Arc<[u8]>>,
    /// Whether spectators must see the round late.
    pub has_secrets: bool,
}

/// A part of whichever game, which is not yet encoded.
pub struct CapturedPart {
    to_raw: Box<dyn FnOnce() -> RawPart + Send>,
    /// It counts toward its room's waiting parts for as long as it holds this.
    _place: Arc<()>,
}

/// One room's end of the channel.
#[derive(Clone)]
pub(crate) struct RoomRecordings {
    sender: RecordingSender,
    id: RecordingId,
    /// Each waiting part holds a clone.
    places: Arc<()>,
}

/// Makes the channel.
pub fn recording_channel() -> (RecordingSender, RecordingReceiver) {
    let (sender, receiver) = sync_channel(CAPACITY);
    (RecordingSender(sender), receiver)
}

impl RecordingSender {
    pub(crate) fn for_room(&self, room: usize) -> RoomRecordings {
        RoomRecordings { sender: self.clone(), id: RecordingId { room, round: 0 }, places: Arc::default() }
    }
}

impl CapturedPart {
    /// Does the work that the tick was spared.
    pub fn into_raw(self) -> RawPart {
        (self.to_raw)()
    }
}

impl RoomRecordings {
    /// The end through which the room's next round is sent.
    pub(crate) fn next_round(&mut self) -> Self {
        self.id.round += 1;
        self.clone()
    }

    /// Returns whether there was space for the item.
    pub(super) fn send(&self, item: RecordingItem) -> bool {
        self.sender.0.try_send((self.id, item)).is_ok()
    }

    /// Returns whether there was space for the part. One more place is kept for the last of a round, which shows its end.
    pub(super) fn send_part<G: Recorded>(&self, part: Part<G>, is_last: bool) -> bool {
        // The room and its round hold one each.
        let waiting = Arc::strong_count(&self.places).saturating_sub(2);
        let part = CapturedPart { to_raw: Box::new(move || part.to_raw()), _place: self.places.clone() };
        waiting < MAX_WAITING_PARTS + usize::from(is_last) && self.send(RecordingItem::Part(part))
    }
}
