//! What a list shows of a replay, which is read from the file's two ends alone.

use super::bytes::{Bytes, Source};
use super::read_header;
use crate::format::chunk::{HEAD_BYTES, Kind, decode_document};
use crate::{Ending, Header, ReplayError};

/// The length of the chunk with which a finished replay ends.
const TAIL_BYTES: u64 = HEAD_BYTES as u64 + 4;

/// A replay's header and its ending.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// What it is of.
    pub header: Header,
    /// How it ended, unless it was cut short or is still being written.
    pub ending: Option<Ending>,
}

impl Summary {
    /// Reads it in a time that does not depend on the replay's length. What lies between the two ends is not checked.
    pub fn read(source: impl Source) -> Result<Self, ReplayError> {
        let mut bytes = Bytes::stored(source)?;
        let (header, _) = read_header(&mut bytes)?;
        Ok(Self { header, ending: find_ending(&mut bytes) })
    }
}

fn find_ending(bytes: &mut Bytes) -> Option<Ending> {
    let tail_at = bytes.length().checked_sub(TAIL_BYTES)?;
    let tail = bytes.chunk_at(tail_at).ok()?.filter(|chunk| chunk.head.kind == Some(Kind::Tail))?;
    let ending_at = tail_at.checked_sub(u32::from_le_bytes(tail.payload.try_into().ok()?).into())?;
    let ending = bytes.chunk_at(ending_at).ok()?.filter(|chunk| chunk.head.kind == Some(Kind::Ending))?;
    decode_document(&ending.payload).ok().map(Ending::cleaned)
}
