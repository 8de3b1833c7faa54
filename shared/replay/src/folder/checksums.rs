//! Remembers the checksums of shared maps, so that a request for a replay does not cost a read of its whole map.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::sync::{Mutex, PoisonError};

use flate2::CrcReader;

use super::MAX_RECORDED_REPLAYS;
use super::ledger::Stamp;
use crate::MapId;

/// There is room for every recorded replay to have a map of its own. Past that, all are forgotten.
const MAX_CHECKSUMS: usize = MAX_RECORDED_REPLAYS;

/// By each map's hash, the stamp that its file had when it was read, and its CRC-32.
#[derive(Debug, Default)]
pub(super) struct MapChecksums(Mutex<BTreeMap<[u8; 32], (Stamp, u32)>>);

impl MapChecksums {
    /// The CRC-32 of a map's newly opened file, which is left at its start. It is read only if it is new or has changed.
    pub(super) fn of(&self, id: MapId, mut file: &File) -> io::Result<u32> {
        let stamp = Stamp::of(&file.metadata()?);
        // The lock is held while the file is read, so that a crowd who ask at once cause one read.
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&(_, checksum)) = known.get(&id.sha256).filter(|(then, _)| *then == stamp) {
            return Ok(checksum);
        }
        let mut reader = CrcReader::new(file.take(id.size));
        io::copy(&mut reader, &mut io::sink())?;
        let checksum = reader.crc().sum();
        file.rewind()?;
        if known.len() == MAX_CHECKSUMS {
            known.clear();
        }
        known.insert(id.sha256, (stamp, checksum));
        Ok(checksum)
    }
}
