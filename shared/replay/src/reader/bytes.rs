//! Where a replay's bytes are, and the reading of one chunk from there.

use std::io::{self, Read, Seek, SeekFrom};

use crate::ReplayError;
use crate::format::SIGNATURE;
use crate::format::chunk::{HEAD_BYTES, Head};

/// A file, or bytes in memory, from which a replay is read as it plays.
pub trait Source: Read + Seek + Send + 'static {}

impl<T: Read + Seek + Send + 'static> Source for T {}

pub(super) enum Bytes {
    Stored {
        source: Box<dyn Source>,
        length: u64,
    },
    /// What has arrived of a live stream, from the offset `start` on.
    Live {
        start: u64,
        bytes: Vec<u8>,
    },
}

/// A chunk whose checksums are right.
pub(super) struct Chunk {
    pub(super) head: Head,
    pub(super) payload: Vec<u8>,
}

impl Bytes {
    pub(super) fn stored(mut source: impl Source) -> Result<Self, ReplayError> {
        let length = source.seek(SeekFrom::End(0))?;
        Ok(Self::Stored { source: Box::new(source), length })
    }

    pub(super) fn length(&self) -> u64 {
        match self {
            Self::Stored { length, .. } => *length,
            Self::Live { start, bytes } => start + bytes.len() as u64,
        }
    }

    pub(super) fn check_signature(&mut self) -> Result<(), ReplayError> {
        let mut signature = SIGNATURE;
        let present = &mut signature[..self.length().min(SIGNATURE.len() as u64) as usize];
        self.read_at(0, present)?;
        if signature == SIGNATURE { Ok(()) } else { Err(ReplayError::NotAReplay) }
    }

    /// The head of the chunk at `offset`, unless the replay ends before that chunk does. After a power cut a file may end
    /// in zeros, which count as its end too.
    pub(super) fn head_at(&mut self, offset: u64) -> Result<Option<Head>, ReplayError> {
        let mut bytes = [0; HEAD_BYTES];
        if offset + HEAD_BYTES as u64 > self.length() {
            return Ok(None);
        }
        self.read_at(offset, &mut bytes)?;
        match Head::decode(&bytes) {
            Ok(head) => Ok(Some(head).filter(|head| offset + head.chunk_bytes() <= self.length())),
            Err(_) if self.is_blank_from(offset + HEAD_BYTES as u64 - 1)? => Ok(None),
            Err(damage) => Err(damage),
        }
    }

    /// The chunk at `offset`, unless the replay ends before it does.
    pub(super) fn chunk_at(&mut self, offset: u64) -> Result<Option<Chunk>, ReplayError> {
        let Some(head) = self.head_at(offset)? else { return Ok(None) };
        let mut payload = vec![0; head.payload_bytes as usize];
        self.read_at(offset + HEAD_BYTES as u64, &mut payload)?;
        match head.verify(&payload) {
            Ok(()) => Ok(Some(Chunk { head, payload })),
            Err(_) if self.is_blank_from(offset + head.chunk_bytes() - 1)? => Ok(None),
            Err(damage) => Err(damage),
        }
    }

    /// Whether it is a file with only zeros from `offset` to its end.
    fn is_blank_from(&mut self, offset: u64) -> io::Result<bool> {
        if matches!(self, Self::Live { .. }) {
            return Ok(false);
        }
        let mut block = [0; 4096];
        for start in (offset..self.length()).step_by(block.len()) {
            let length = (self.length() - start).min(block.len() as u64) as usize;
            self.read_at(start, &mut block[..length])?;
            if block.iter().any(|&byte| byte != 0) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        match self {
            Self::Stored { source, .. } => {
                source.seek(SeekFrom::Start(offset))?;
                source.read_exact(buffer)
            }
            Self::Live { start, bytes } => {
                let kept = offset.checked_sub(*start).and_then(|at| bytes.get(at as usize..));
                kept.unwrap_or_default().read_exact(buffer)
            }
        }
    }
}
