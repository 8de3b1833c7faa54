//! Encodes the rooms' rounds as they are played, for the relay and for the disk.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use jiff::Timestamp;
use sortie_core::Tick;
use sortie_replay::{Ending, Header, encode_ending, encode_opening};

use super::MatchRecord;
use super::disk_queue::{DiskQueue, QueuedPiece};
use crate::{CapturedPart, RecordingId, RecordingItem, RecordingReceiver, RecordingStart};

/// The next bytes of a round's replay. A round is one opening, its parts, and one ending.
#[derive(Clone)]
pub(in crate::host) enum RoundPiece {
    Opening {
        bytes: Arc<[u8]>,
        header: Box<Header>,
        /// The file that the header's `map_file` names.
        map: Option<Arc<[u8]>>,
        /// Whether spectators must see the round late.
        has_secrets: bool,
    },
    Part {
        bytes: Arc<[u8]>,
        has_keyframe: bool,
        last_tick: Tick,
    },
    Ending {
        bytes: Arc<[u8]>,
    },
}

struct OpenRound {
    id: RecordingId,
    header: Header,
    pieces: u32,
    last_tick: Tick,
    /// Whether a part could not be encoded. Those that follow it would make no sense.
    is_broken: bool,
}

struct Encoder<R> {
    /// By the index of the room.
    rounds: BTreeMap<usize, OpenRound>,
    /// Whether the server has a password.
    is_locked: bool,
    relay: R,
    to_disk: DiskQueue,
}

/// Runs until the rooms have gone.
pub(super) fn run(
    recordings: RecordingReceiver,
    is_locked: bool,
    relay: impl FnMut(usize, &RoundPiece),
    to_disk: DiskQueue,
) {
    let mut encoder = Encoder { rounds: BTreeMap::new(), is_locked, relay, to_disk };
    for (id, item) in recordings {
        let is_open = encoder.rounds.get(&id.room).is_some_and(|round| round.id == id);
        match item {
            RecordingItem::Start(start) => encoder.begin(id, *start),
            RecordingItem::Part(part) if is_open => encoder.add_part(id.room, part),
            RecordingItem::End(ending) if is_open => encoder.end(id.room, Some(ending)),
            // The channel was full when this round began.
            RecordingItem::Part(_) | RecordingItem::End(_) => {}
        }
    }
}

impl<R: FnMut(usize, &RoundPiece)> Encoder<R> {
    fn begin(&mut self, id: RecordingId, RecordingStart { mut header, map, has_secrets }: RecordingStart) {
        // A round is still open only if the channel was full when it ended.
        self.end(id.room, None);
        header.started = Timestamp::now().as_second();
        header.locked = self.is_locked;
        let bytes = encode_opening(&header).into();
        let opening = RoundPiece::Opening { bytes, header: Box::new(header.clone()), map, has_secrets };
        self.rounds
            .insert(id.room, OpenRound { id, header, pieces: 0, last_tick: Tick(0), is_broken: false });
        self.pass_on(id.room, opening, None);
    }

    fn add_part(&mut self, room: usize, part: CapturedPart) {
        let Some(round) = self.rounds.get_mut(&room).filter(|round| !round.is_broken) else { return };
        let encode = || {
            let part = part.into_raw();
            (part.encode(), part.keyframe.is_some(), part.frames.last().map(|frame| frame.tick))
        };
        // This runs a game's code, whose panic must not end the other rooms' recordings.
        let Ok((bytes, has_keyframe, last_tick)) = catch_unwind(AssertUnwindSafe(encode)) else {
            round.is_broken = true;
            return;
        };
        round.last_tick = last_tick.unwrap_or(round.last_tick);
        let piece = RoundPiece::Part { bytes: bytes.into(), has_keyframe, last_tick: round.last_tick };
        self.pass_on(room, piece, None);
    }

    fn end(&mut self, room: usize, ending: Option<Ending>) {
        let Some(round) = self.rounds.get(&room) else { return };
        let ending = ending.unwrap_or(Ending { length: round.last_tick, ..Ending::default() });
        let record = MatchRecord::new(&round.header, &ending, Timestamp::now());
        self.pass_on(room, RoundPiece::Ending { bytes: encode_ending(&ending).into() }, Some(record));
        self.rounds.remove(&room);
    }

    fn pass_on(&mut self, room: usize, piece: RoundPiece, record: Option<MatchRecord>) {
        let Some(round) = self.rounds.get_mut(&room) else { return };
        (self.relay)(room, &piece);
        let queued = QueuedPiece { id: round.id, index: round.pieces, piece, record: record.map(Box::new) };
        round.pieces += 1;
        self.to_disk.send(queued);
    }
}
