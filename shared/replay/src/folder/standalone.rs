//! Splices a shared map into a replay, just after its header, so that the one file plays anywhere.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::Path;

use sortie_storage::Draft;

use super::checksums::MapChecksums;
use super::files::{locate_shared_map, open_regular, read_shared_map};
use crate::format::SIGNATURE;
use crate::format::chunk::{HEAD_BYTES, Head, Kind, Span, encode_head};
use crate::{Header, MapId, ReplayError, Summary, encode_map};

/// The bytes of a replay with its map in it. They are read from the disk as they are asked for.
pub struct StandaloneReplay {
    length: u64,
    bytes: Box<dyn Read + Send + Sync>,
}

/// A replay's file, of which the opening has been read.
pub(super) struct SplitReplay {
    pub(super) header: Header,
    opening: Vec<u8>,
    rest: File,
    length: u64,
    /// The map that it was played on, unless that is built in or follows the opening.
    pub(super) shared_map: Option<MapId>,
}

impl StandaloneReplay {
    /// How many bytes there are in all.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// A replay whose shared map has gone is given as it is, as its reader may have the map.
    pub(super) fn of(replay: SplitReplay, path: &Path, checksums: &MapChecksums) -> io::Result<Self> {
        let SplitReplay { opening, rest, length, shared_map, .. } = replay;
        let rest = rest.take(length.saturating_sub(opening.len() as u64));
        let opening = Cursor::new(opening);
        let Some((map, id)) = shared_map.and_then(|id| Some((locate_shared_map(path, id)?, id))) else {
            return Ok(Self { length, bytes: Box::new(opening.chain(rest)) });
        };
        let map = File::open(map)?;
        let size = id.size;
        let head = Cursor::new(encode_head(Kind::Map, Span::default(), size as u32, checksums.of(id, &map)?));
        let bytes = Box::new(opening.chain(head).chain(map.take(size)).chain(rest));
        Ok(Self { length: length + HEAD_BYTES as u64 + size, bytes })
    }
}

impl Read for StandaloneReplay {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.read(buffer)
    }
}

impl SplitReplay {
    pub(super) fn open(path: &Path) -> Result<Self, ReplayError> {
        let mut file = open_regular(path)?;
        let header = Summary::read(file.try_clone()?)?.header;
        let header_head = head_at(&mut file, SIGNATURE.len() as u64).ok_or(ReplayError::Empty)?;
        let opening_bytes = SIGNATURE.len() as u64 + header_head.chunk_bytes();
        let carries_map = head_at(&mut file, opening_bytes).is_some_and(|head| head.kind == Some(Kind::Map));
        let mut opening = vec![0; opening_bytes as usize];
        file.rewind()?;
        file.read_exact(&mut opening)?;
        let shared_map = header.map_file.filter(|_| !carries_map);
        Ok(Self { header, opening, length: file.metadata()?.len(), rest: file, shared_map })
    }
}

/// Replaces the replay at `path` with one that carries its map, if it lacks it. A failure leaves the file as it was, and so
/// does a symbolic link, whose target is not this folder's to change.
pub(super) fn add_map(path: &Path) -> Result<(), ReplayError> {
    let mut replay = match SplitReplay::open(path) {
        Ok(replay) if !path.is_symlink() => replay,
        Err(error @ ReplayError::Io(_)) => return Err(error),
        _ => return Ok(()),
    };
    let Some(id) = replay.shared_map else { return Ok(()) };
    let map = encode_map(&read_shared_map(path, id)?);
    let draft = Draft::write(path, &replay.opening)?;
    let mut file = draft.file();
    file.write_all(&map)?;
    io::copy(&mut replay.rest, &mut file)?;
    file.set_permissions(replay.rest.metadata()?.permissions())?;
    file.sync_all()?;
    // Windows may refuse to replace a file that is open.
    drop(replay);
    draft.commit()?;
    Ok(())
}

fn head_at(file: &mut File, offset: u64) -> Option<Head> {
    let mut bytes = [0; HEAD_BYTES];
    file.seek(SeekFrom::Start(offset)).ok()?;
    file.read_exact(&mut bytes).ok()?;
    Head::decode(&bytes).ok()
}
