//! A chunk: a head of fixed size, and a payload. Each has a checksum of its own, so that a damaged length is never taken
//! for a file that was cut short.

use std::io::{Read, Write};

use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sortie_core::{FileId, Tick};

use crate::ReplayError;
use crate::limits::{MAX_CHUNK_BYTES, MAX_JSON_BYTES};

/// A kind's letter, and five little-endian numbers of 32 bits: the first and last ticks, the payload's length, the
/// payload's CRC-32, and the CRC-32 of all those.
pub(crate) const HEAD_BYTES: usize = 21;

/// What a chunk holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Kind {
    Header = b'H',
    Map = b'M',
    /// The highlights of the part that follows.
    Highlights = b'L',
    /// A part that begins with a keyframe.
    KeyPart = b'K',
    Part = b'P',
    Ending = b'E',
    Tail = b'T',
}

/// The ticks of a part's first and last frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) first: Tick,
    pub(crate) last: Tick,
}

/// The head of a chunk that has been read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Head {
    /// There is none for a chunk of a later release, which is skipped.
    pub(crate) kind: Option<Kind>,
    pub(crate) span: Span,
    pub(crate) payload_bytes: u32,
    payload_crc: u32,
}

impl Kind {
    const ALL: [Self; 7] =
        [Self::Header, Self::Map, Self::Highlights, Self::KeyPart, Self::Part, Self::Ending, Self::Tail];
}

impl Head {
    pub(crate) fn decode(bytes: &[u8; HEAD_BYTES]) -> Result<Self, ReplayError> {
        let (numbers, _) = bytes[1..].as_chunks();
        let [first, last, payload_bytes, payload_crc, head_crc] =
            std::array::from_fn(|index| u32::from_le_bytes(numbers[index]));
        if head_crc != crc(&bytes[..HEAD_BYTES - 4]) {
            return Err(ReplayError::damaged("a checksum is wrong"));
        }
        let kind = Kind::ALL.into_iter().find(|&kind| kind as u8 == bytes[0]);
        let limit = if kind == Some(Kind::Map) { FileId::MAX_SIZE } else { MAX_CHUNK_BYTES as u64 };
        if u64::from(payload_bytes) > limit {
            return Err(ReplayError::damaged("a chunk is too large"));
        }
        Ok(Self { kind, span: Span { first: Tick(first), last: Tick(last) }, payload_bytes, payload_crc })
    }

    /// The length of the whole chunk.
    pub(crate) fn chunk_bytes(&self) -> u64 {
        HEAD_BYTES as u64 + u64::from(self.payload_bytes)
    }

    pub(crate) fn verify(&self, payload: &[u8]) -> Result<(), ReplayError> {
        if crc(payload) == self.payload_crc {
            Ok(())
        } else {
            Err(ReplayError::damaged("a checksum is wrong"))
        }
    }
}

pub(super) fn encode_chunk(kind: Kind, span: Span, payload: &[u8]) -> Vec<u8> {
    [&encode_head(kind, span, payload.len() as u32, crc(payload)), payload].concat()
}

pub(crate) fn encode_head(kind: Kind, span: Span, payload_bytes: u32, payload_crc: u32) -> Vec<u8> {
    let mut bytes = vec![kind as u8];
    for number in [span.first.0, span.last.0, payload_bytes, payload_crc] {
        bytes.extend(number.to_le_bytes());
    }
    bytes.extend(crc(&bytes).to_le_bytes());
    bytes
}

fn crc(bytes: &[u8]) -> u32 {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum()
}

/// Compresses the pieces as one stream. Each starts a block, so that text and numbers do not share a code.
pub(super) fn deflate(pieces: &[&[u8]]) -> Vec<u8> {
    let compress = || {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
        for (index, piece) in pieces.iter().enumerate() {
            if index > 0 {
                encoder.flush()?;
            }
            encoder.write_all(piece)?;
        }
        encoder.finish()
    };
    compress().expect("writing to memory cannot fail")
}

pub(crate) fn inflate(payload: &[u8], max_bytes: usize) -> Result<Vec<u8>, ReplayError> {
    let mut bytes = Vec::new();
    match DeflateDecoder::new(payload).take(max_bytes as u64 + 1).read_to_end(&mut bytes) {
        Ok(length) if length <= max_bytes => Ok(bytes),
        Ok(_) => Err(ReplayError::damaged("a chunk is too large when it is unpacked")),
        Err(_) => Err(ReplayError::damaged("a chunk cannot be unpacked")),
    }
}

pub(super) fn to_json(document: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(document).expect("a replay's documents are plain data")
}

/// serde's own message is left out, as it may quote the file.
pub(super) fn from_json<T: DeserializeOwned>(json: &[u8]) -> Result<T, ReplayError> {
    serde_json::from_slice(json).map_err(|_| ReplayError::damaged("a chunk does not hold what it should"))
}

/// Reads a payload that is one compressed JSON document.
pub(crate) fn decode_document<T: DeserializeOwned>(payload: &[u8]) -> Result<T, ReplayError> {
    from_json(&inflate(payload, MAX_JSON_BYTES)?)
}
