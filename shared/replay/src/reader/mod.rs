//! An open replay. Opening checks every chunk and notes where the keyframes are, and after that only the parts that are
//! asked for are read. A finished file, one that was cut short and a live stream are all indexed this one way.

mod bytes;
mod summary;

use std::io::Cursor;

pub use bytes::Source;
use bytes::{Bytes, Chunk};
use sortie_core::{Highlight, Tick};
pub use summary::Summary;

use crate::format::chunk::{Kind, Span, decode_document, inflate};
use crate::format::{SIGNATURE, decode_highlights};
use crate::limits::{
    MAX_CHUNKS, MAX_FILE_BYTES, MAX_HIGHLIGHT_BYTES, MAX_HIGHLIGHTS, MAX_JSON_BYTES, MAX_LIVE_BYTES,
    MAX_PARTS_PER_KEYFRAME,
};
use crate::{Ending, Header, RawPart, ReplayError};

/// A live stream is kept from this many keyframes back.
const LIVE_KEYFRAMES: usize = 6;

/// A replay that has been checked and indexed.
pub struct Replay {
    header: Header,
    bytes: Bytes,
    /// The offset of the first chunk that is not indexed.
    indexed_to: u64,
    chunks: u32,
    keyframes: Vec<(Tick, PartPlace)>,
    parts_since_keyframe: u32,
    last_tick: Option<Tick>,
    highlights: Vec<(Tick, Highlight)>,
    /// How much JSON has been read for those.
    highlight_bytes: usize,
    map_at: Option<u64>,
    ending: Option<Ending>,
}

/// A place in a replay, from which its parts can be [read in turn](Replay::next_part).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PartPlace(u64);

impl Replay {
    /// Opens a stored replay. One that was cut short opens as far as it goes.
    pub fn open(source: impl Source) -> Result<Self, ReplayError> {
        let replay = Self::new(Bytes::stored(source)?)?;
        if replay.keyframes.is_empty() { Err(ReplayError::Empty) } else { Ok(replay) }
    }

    /// Opens a replay that is in memory.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Self, ReplayError> {
        Self::open(Cursor::new(bytes))
    }

    /// Begins a live stream, given at least its [opening](crate::encode_opening). It may have no frame yet.
    pub fn live(opening: Vec<u8>) -> Result<Self, ReplayError> {
        Self::new(Bytes::Live { start: 0, bytes: opening })
    }

    /// Adds the next bytes of a live stream, and forgets what is long past.
    pub fn append(&mut self, more: &[u8]) -> Result<(), ReplayError> {
        if let Bytes::Live { bytes, .. } = &mut self.bytes {
            if bytes.len() + more.len() > MAX_LIVE_BYTES {
                return Err(ReplayError::damaged("too much comes between its keyframes"));
            }
            bytes.extend(more);
        }
        self.index()?;
        self.forget_old_keyframes();
        Ok(())
    }

    /// What the replay is of.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// How the round ended, unless the replay was cut short or the round goes on.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// Whether it is a stream, and not a stored file.
    pub fn is_live(&self) -> bool {
        matches!(self.bytes, Bytes::Live { .. })
    }

    /// The tick of the first frame that can be shown, once there is one.
    pub fn first_tick(&self) -> Option<Tick> {
        self.keyframes.first().map(|(tick, _)| *tick)
    }

    /// The tick of the last frame, once there is one.
    pub fn last_tick(&self) -> Option<Tick> {
        self.last_tick
    }

    /// The highlights, in order of time.
    pub fn highlights(&self) -> &[(Tick, Highlight)] {
        &self.highlights
    }

    /// The bytes of the [map](Header::map_file), if the replay carries it.
    pub fn map(&mut self) -> Result<Option<Vec<u8>>, ReplayError> {
        let Some(offset) = self.map_at else { return Ok(None) };
        Ok(self.bytes.chunk_at(offset)?.map(|chunk| chunk.payload))
    }

    /// Whether the replay carries its map.
    pub fn carries_map(&self) -> bool {
        self.map_at.is_some()
    }

    /// Where to start reading in order to show `tick`: at the keyframe [before the nearest](crate::PARTS_PER_KEYFRAME), or
    /// at the first.
    pub fn start_for(&self, tick: Tick) -> Option<PartPlace> {
        let passed = self.keyframes.partition_point(|(at, _)| *at <= tick);
        self.keyframes.get(passed.saturating_sub(2)).map(|(_, place)| *place)
    }

    /// Where the last keyframe up to `tick` is.
    pub fn keyframe_at(&self, tick: Tick) -> Option<PartPlace> {
        let passed = self.keyframes.partition_point(|(at, _)| *at <= tick);
        self.keyframes.get(passed.checked_sub(1)?).map(|(_, place)| *place)
    }

    /// Reads the part at `place`, and moves that on to the next. There is none at the end.
    pub fn next_part(&mut self, place: &mut PartPlace) -> Result<Option<RawPart>, ReplayError> {
        let shrunk = || ReplayError::damaged("it has changed since it was opened");
        while place.0 < self.indexed_to {
            let offset = place.0;
            let head = self.bytes.head_at(offset)?.ok_or_else(shrunk)?;
            place.0 += head.chunk_bytes();
            if let Some(kind @ (Kind::KeyPart | Kind::Part)) = head.kind {
                let payload = self.bytes.chunk_at(offset)?.ok_or_else(shrunk)?.payload;
                return RawPart::decode(&payload, &self.header.schema, head.span, kind == Kind::KeyPart)
                    .map(Some);
            }
        }
        Ok(None)
    }

    fn new(mut bytes: Bytes) -> Result<Self, ReplayError> {
        let (header, indexed_to) = read_header(&mut bytes)?;
        let mut replay = Self {
            header,
            bytes,
            indexed_to,
            chunks: 0,
            keyframes: Vec::new(),
            parts_since_keyframe: 0,
            last_tick: None,
            highlights: Vec::new(),
            highlight_bytes: 0,
            map_at: None,
            ending: None,
        };
        replay.index()?;
        Ok(replay)
    }

    /// Checks and notes each whole chunk that has not been yet.
    fn index(&mut self) -> Result<(), ReplayError> {
        while let Some(Chunk { head, payload }) = self.bytes.chunk_at(self.indexed_to)? {
            self.chunks += 1;
            if self.chunks > MAX_CHUNKS {
                return Err(ReplayError::damaged("it has too many chunks"));
            }
            match head.kind {
                Some(Kind::KeyPart) => self.index_part(head.span, true)?,
                Some(Kind::Part) => self.index_part(head.span, false)?,
                Some(Kind::Highlights) => self.index_highlights(&payload)?,
                Some(Kind::Map) => self.map_at = Some(self.indexed_to),
                Some(Kind::Ending) if self.ending.is_none() => {
                    self.ending = Some(Ending::cleaned(decode_document(&payload)?));
                }
                Some(Kind::Header | Kind::Ending) => return Err(ReplayError::damaged("a chunk is repeated")),
                Some(Kind::Tail) | None => {}
            }
            self.indexed_to += head.chunk_bytes();
        }
        Ok(())
    }

    fn index_part(&mut self, span: Span, has_keyframe: bool) -> Result<(), ReplayError> {
        if has_keyframe {
            self.keyframes.push((span.first, PartPlace(self.indexed_to)));
            self.parts_since_keyframe = 0;
        }
        self.parts_since_keyframe += 1;
        if self.keyframes.is_empty() || self.parts_since_keyframe > MAX_PARTS_PER_KEYFRAME {
            return Err(ReplayError::damaged("a keyframe is missing"));
        }
        if span.last < span.first || self.last_tick.is_some_and(|last| span.first <= last) {
            return Err(ReplayError::damaged("its parts are out of order"));
        }
        self.last_tick = Some(span.last);
        Ok(())
    }

    fn index_highlights(&mut self, payload: &[u8]) -> Result<(), ReplayError> {
        if self.highlights.len() < MAX_HIGHLIGHTS && self.highlight_bytes < MAX_HIGHLIGHT_BYTES {
            let json = inflate(payload, MAX_JSON_BYTES)?;
            self.highlight_bytes += json.len();
            for (tick, highlight) in decode_highlights(&json)? {
                let earliest = self.highlights.last().map_or(Tick(0), |(last, _)| *last);
                self.highlights.push((tick.max(earliest), highlight));
            }
            self.highlights.truncate(MAX_HIGHLIGHTS);
        }
        Ok(())
    }

    fn forget_old_keyframes(&mut self) {
        let Bytes::Live { start, bytes } = &mut self.bytes else { return };
        if self.keyframes.len() <= LIVE_KEYFRAMES {
            return;
        }
        self.keyframes.drain(..self.keyframes.len() - LIVE_KEYFRAMES);
        let (first_tick, PartPlace(first_offset)) = self.keyframes[0];
        bytes.drain(..(first_offset - *start) as usize);
        *start = first_offset;
        self.highlights.retain(|(tick, _)| *tick >= first_tick);
        self.map_at = self.map_at.filter(|&offset| offset >= first_offset);
        self.chunks = 0;
        self.highlight_bytes = 0;
    }
}

/// Reads the header, and gives the offset of the chunk after it.
fn read_header(bytes: &mut Bytes) -> Result<(Header, u64), ReplayError> {
    bytes.check_signature()?;
    if bytes.length() > MAX_FILE_BYTES {
        return Err(ReplayError::TooLarge(bytes.length()));
    }
    let offset = SIGNATURE.len() as u64;
    let Chunk { head, payload } = bytes.chunk_at(offset)?.ok_or(ReplayError::Empty)?;
    if head.kind != Some(Kind::Header) {
        return Err(ReplayError::damaged("it has no header"));
    }
    Ok((decode_document::<Header>(&payload)?.validate()?, offset + head.chunk_bytes()))
}
