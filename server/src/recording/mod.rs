//! Recording rounds. A room copies its state into frames, and hands them over two seconds at a time. Encoding them, storing
//! them and passing them on to spectators all happen elsewhere, so a tick pays only for the copy.

mod channel;
mod recorder;

pub(crate) use channel::RoomRecordings;
pub use channel::{
    CapturedPart, RecordingId, RecordingItem, RecordingReceiver, RecordingSender, RecordingStart,
    recording_channel,
};
pub(crate) use recorder::{CountedOutcomes, Recorder, RoundDescription};
