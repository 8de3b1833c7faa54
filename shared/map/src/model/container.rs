//! Splits a `.glb` or `.gltf` file into its JSON and its binary chunk, and joins chunks into a `.glb`.

use crate::{Limit, MapError};

const MAGIC: &[u8; 4] = b"glTF";
const VERSION: usize = 2;
const JSON: ChunkType = *b"JSON";
const BIN: ChunkType = *b"BIN\0";
const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

type ChunkType = [u8; 4];

/// Returns the JSON and the binary chunk of a `.glb` or a `.gltf`, whichever the bytes are.
pub(super) fn open(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), MapError> {
    let (json, bin) = if bytes.starts_with(MAGIC) {
        let no_json = || MapError::Unreadable("it has no JSON chunk".into());
        (find_chunk(bytes, JSON)?.ok_or_else(no_json)?, find_chunk(bytes, BIN)?)
    } else {
        (bytes, None)
    };
    Limit::BYTES.check(json.len() + bin.map_or(0, <[u8]>::len))?;
    Ok((json, bin))
}

/// Makes a `.glb` of these two chunks.
pub(super) fn join(json: &[u8], bin: &[u8]) -> Vec<u8> {
    let header = [*MAGIC, to_word(VERSION), to_word(HEADER_BYTES)].concat();
    let file = append_chunk(header, JSON, json);
    if bin.is_empty() { file } else { append_chunk(file, BIN, bin) }
}

/// Adds a chunk to the end of a `.glb` that [`join`] made, and updates the length in its header.
pub(crate) fn append_chunk(mut file: Vec<u8>, chunk_type: ChunkType, data: &[u8]) -> Vec<u8> {
    let padded_length = data.len().next_multiple_of(4);
    file.reserve_exact(CHUNK_HEADER_BYTES + padded_length);
    file.extend(to_word(padded_length));
    file.extend(chunk_type);
    file.extend(data);
    let padding = if chunk_type == JSON { b' ' } else { 0 };
    file.resize(file.len().next_multiple_of(4), padding);
    let length = to_word(file.len());
    file[8..HEADER_BYTES].copy_from_slice(&length);
    file
}

/// The first chunk of that type, if the bytes are a `.glb` that has one. Fails if any chunk is cut short.
pub(crate) fn find_chunk(file: &[u8], chunk_type: ChunkType) -> Result<Option<&[u8]>, MapError> {
    if !file.starts_with(MAGIC) {
        return Ok(None);
    }
    match word_at(file, 4).ok_or_else(cut_short)? {
        VERSION => {}
        other => return Err(MapError::Unreadable(format!("its version is {other}"))),
    }
    let mut rest =
        word_at(file, 8).and_then(|length| file.get(HEADER_BYTES..length)).ok_or_else(cut_short)?;
    let mut found = None;
    while !rest.is_empty() {
        let chunk =
            word_at(rest, 0).and_then(|length| rest.get(CHUNK_HEADER_BYTES..)?.split_at_checked(length));
        let (data, after) = chunk.ok_or_else(cut_short)?;
        if rest[4..CHUNK_HEADER_BYTES] == chunk_type {
            found = found.or(Some(data));
        }
        rest = after;
    }
    Ok(found)
}

fn to_word(number: usize) -> [u8; 4] {
    (number as u32).to_le_bytes()
}

fn word_at(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}

pub(super) fn cut_short() -> MapError {
    MapError::CutShort("the map".into())
}
