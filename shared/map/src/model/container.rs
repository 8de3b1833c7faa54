//! Splits a `.glb` or `.gltf` file into its JSON and its binary chunk, and joins chunks into a `.glb`.

use super::material;
use super::schema::Document;
use crate::{Limit, MapError};

const MAGIC: &[u8; 4] = b"glTF";
const VERSION: usize = 2;
const JSON: ChunkType = *b"JSON";
const BIN: ChunkType = *b"BIN\0";
const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

type ChunkType = [u8; 4];

/// A file may require these extensions, and still plays when they are left out.
const IGNORED_EXTENSIONS: [&str; 7] = [
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_ior",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_volume",
];
/// A file that uses one of these is refused even if it does not require it, as geometry would be missing.
const GEOMETRY_EXTENSIONS: [(&str, &str); 4] = [
    ("KHR_draco_mesh_compression", "Draco compression"),
    ("EXT_meshopt_compression", "meshopt compression"),
    ("KHR_meshopt_compression", "meshopt compression"),
    ("EXT_mesh_gpu_instancing", "GPU instancing"),
];

/// Reads a `.glb` or a `.gltf`, whichever the bytes are.
pub(super) fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>), MapError> {
    let (json, bin) = if bytes.starts_with(MAGIC) {
        let no_json = || MapError::Unreadable("it has no JSON chunk".into());
        (find_chunk(bytes, JSON)?.ok_or_else(no_json)?, find_chunk(bytes, BIN)?)
    } else {
        (bytes, None)
    };
    Limit::BYTES.check(json.len() + bin.map_or(0, <[u8]>::len))?;
    let document = parse(json)?;
    if !document.asset.version.starts_with("2.") {
        return Err(MapError::Unreadable(format!("its version is {:?}", document.asset.version)));
    }
    check_extensions(&document)?;
    Ok((document, bin))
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

fn parse(json: &[u8]) -> Result<Document, MapError> {
    // Editors add a byte order mark, and some exporters pad with zeros instead of spaces.
    let mut json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    while let [rest @ .., 0] = json {
        json = rest;
    }
    if !json.trim_ascii_start().starts_with(b"{") {
        let cause = match json {
            [] => "it is empty",
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "it is UTF-16 text, and must be UTF-8",
            _ if json.starts_with(b"version https://git-lfs") => "it is a Git LFS pointer to one",
            _ => "it begins with neither \"glTF\" nor \"{\"",
        };
        return Err(MapError::Unreadable(cause.into()));
    }
    Limit::JSON_OBJECTS.check(json.iter().filter(|&&byte| matches!(byte, b'{' | b'[')).count())?;
    serde_json::from_slice(json).map_err(|error| {
        let line = json.split(|&byte| byte == b'\n').nth(error.line().saturating_sub(1));
        let at_error = line.and_then(|line| line.get(error.column().saturating_sub(1)..)).unwrap_or_default();
        if error.is_eof() {
            cut_short()
        } else if at_error.starts_with(b"NaN") || at_error.starts_with(b"Infinity") {
            MapError::NotFinite(format!("line {}, column {} of the map", error.line(), error.column()))
        } else {
            MapError::Unreadable(error.to_string())
        }
    })
}

fn check_extensions(
    Document { extensions_used, extensions_required, .. }: &Document,
) -> Result<(), MapError> {
    let is_used = |name: &str| extensions_used.iter().chain(extensions_required).any(|used| used == name);
    if let Some((name, meaning)) = GEOMETRY_EXTENSIONS.into_iter().find(|(name, _)| is_used(name)) {
        return Err(MapError::Extension(format!("{meaning} ({name})")));
    }
    let is_known = |name: &str| material::EXTENSIONS.contains(&name) || IGNORED_EXTENSIONS.contains(&name);
    match extensions_required.iter().find(|name| !is_known(name)) {
        Some(name) => Err(MapError::Extension(format!("the extension {name:?}"))),
        None => Ok(()),
    }
}

fn cut_short() -> MapError {
    MapError::CutShort("the map".into())
}
