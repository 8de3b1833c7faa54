//! The bytes of a replay: a signature, and then chunks. No chunk holds another's offset, so a replay can be written and
//! sent as it grows, and a map can be spliced in after its header.

pub(crate) mod chunk;
mod columns;
mod part;
mod varint;

pub use columns::Table;
pub(crate) use part::decode_highlights;
pub use part::{RawFrame, RawKeyframe, RawPart};

use self::chunk::{Kind, Span, deflate, encode_chunk, to_json};
use crate::{Ending, Header};

/// The first bytes of a replay. As in PNG, they show whether a transfer has changed high bits or line ends.
pub(crate) const SIGNATURE: [u8; 10] = *b"\x89SORTIE\r\n\n";

/// The bytes with which a replay begins.
pub fn encode_opening(header: &Header) -> Vec<u8> {
    [&SIGNATURE[..], &encode_chunk(Kind::Header, Span::default(), &deflate(&[&to_json(header)]))].concat()
}

/// The chunk that carries the [map](Header::map_file). It may go anywhere between the opening and the ending.
pub fn encode_map(file: &[u8]) -> Vec<u8> {
    encode_chunk(Kind::Map, Span::default(), file)
}

/// The bytes with which a replay ends. The last chunk gives the ending's length, so that it can be found from the end.
pub fn encode_ending(ending: &Ending) -> Vec<u8> {
    let mut bytes = encode_chunk(Kind::Ending, Span::default(), &deflate(&[&to_json(ending)]));
    let length = bytes.len() as u32;
    bytes.extend(encode_chunk(Kind::Tail, Span::default(), &length.to_le_bytes()));
    bytes
}
