//! Writes a replay as its round is played.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use sortie_storage::{Draft, has_space_to_spare};

use super::ReplayFolder;
use super::cap::allowance;
use super::files::{map_name, read_shared_map};
use super::ledger::{Claim, ENTRY_BYTES, FolderLock, OpenEntry, Stamp};
use crate::format::chunk::HEAD_BYTES;
use crate::limits::{MAX_CHUNK_BYTES, MAX_CHUNKS, MAX_FILE_BYTES};
use crate::{EXTENSION, MapId};

/// The most replays that can begin in one second, in one mode, on one map.
const MAX_NAMESAKES: u32 = 1000;
/// A part is at most two chunks, and the header, a map and the ending are four.
const MAX_PARTS: u32 = (MAX_CHUNKS - 4) / 2;
/// The disk's free space is checked each time that a recording has grown by this much.
const CHECK_SPACE_EVERY_BYTES: u64 = 32 << 10;

/// A replay that is being written. Nothing is held back in memory, so a crash loses no part that was added.
///
/// After an error it takes no more, and what it has plays as a replay that was cut short. Until it is dropped, every
/// process takes its round to be going on.
pub struct Recording {
    folder: ReplayFolder,
    name: String,
    path: PathBuf,
    /// There is none once the recording has stopped.
    file: Option<File>,
    entry: OpenEntry,
    /// The file as this last left it.
    stamp: Stamp,
    /// Whether nothing else has touched the file.
    is_ours: bool,
    parts: u32,
    /// The length to which the file may grow before room must be made again.
    allowed_bytes: u64,
    /// The cap on the folder.
    max_bytes: u64,
    /// The room that a map needs in the file, if it is ever spliced in.
    map_bytes: u64,
}

/// Why a recording stopped or could not begin, as the end of a sentence.
#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    /// Deleting every older replay would not make room under the cap.
    #[error("the rounds in play and their maps need more than the cap on replays allows")]
    OverCap,
    /// The disk's last free space is left for other files.
    #[error("the disk is nearly full")]
    DiskNearlyFull,
    /// The format allows no more.
    #[error("it is as large as a replay can be")]
    AtLimit,
    /// Another program has written to the file.
    #[error("something else has changed its file")]
    Changed,
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl ReplayFolder {
    /// Begins a replay with those [opening](crate::encode_opening) bytes, and stores its map unless the folder has it.
    ///
    /// The file is named `stem`, with a number if that is taken. The oldest replays are those whose names sort first, and
    /// are deleted as needed to keep all that was recorded within `max_bytes`.
    pub fn record(
        &self,
        stem: &str,
        opening: &[u8],
        map: Option<(MapId, &[u8])>,
        max_bytes: u64,
    ) -> Result<Recording, RecordingError> {
        let lock = self.ledger.lock()?;
        let mut recording = self.create(stem, map.map(|(id, _)| id), max_bytes)?;
        // Once the opening is written, the file names its map, which is then safe from deletion.
        recording.write(opening, Some(&lock))?;
        if let Some((id, bytes)) = map {
            recording.share_map(&lock, id, bytes)?;
        }
        Ok(recording)
    }

    fn create(&self, stem: &str, map: Option<MapId>, max_bytes: u64) -> io::Result<Recording> {
        for number in 1..=MAX_NAMESAKES {
            let suffix = if number == 1 { String::new() } else { format!("_{number}") };
            let name = format!("{stem}{suffix}.{EXTENSION}");
            let path = self.path.join(&name);
            if path.symlink_metadata().is_ok() {
                continue;
            }
            // The entry comes first, so that the file is never seen without its lock.
            let entry = match self.ledger.create(&path, map) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
                other => other?,
            };
            let file = File::create_new(&path).inspect_err(|_| self.ledger.forget(&path))?;
            return Ok(Recording {
                folder: self.clone(),
                name,
                path,
                stamp: Stamp::of(&file.metadata()?),
                file: Some(file),
                entry,
                is_ours: true,
                parts: 0,
                allowed_bytes: 0,
                max_bytes,
                map_bytes: map.map_or(0, |id| HEAD_BYTES as u64 + id.size),
            });
        }
        Err(io::Error::new(ErrorKind::AlreadyExists, "every name for it is taken"))
    }
}

impl Recording {
    /// The file's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it takes no more.
    pub fn has_stopped(&self) -> bool {
        self.file.is_none()
    }

    /// Whether it has no part. Such a replay is deleted when this is dropped.
    pub fn is_empty(&self) -> bool {
        self.parts == 0
    }

    /// Adds an [encoded part](crate::RawPart::encode).
    pub fn add_part(&mut self, part: &[u8]) -> Result<(), RecordingError> {
        if self.has_stopped() {
            return Ok(());
        }
        // The map and the ending must still fit.
        let length = self.stamp.bytes + part.len() as u64 + self.map_bytes + MAX_CHUNK_BYTES as u64;
        if self.parts == MAX_PARTS || part.len() > MAX_CHUNK_BYTES || length > MAX_FILE_BYTES {
            self.stop();
            return Err(RecordingError::AtLimit);
        }
        self.write(part, None).inspect_err(|_| self.stop())?;
        self.parts += 1;
        Ok(())
    }

    /// Adds the [ending](crate::encode_ending), unless it has stopped, and stops.
    pub fn add_ending(&mut self, ending: &[u8]) -> Result<(), RecordingError> {
        let result = self.write(ending, None);
        self.stop();
        result
    }

    /// Closes the file where it is.
    pub fn stop(&mut self) {
        let Some(file) = self.file.take() else { return };
        self.is_ours &= file.metadata().is_ok_and(|now| Stamp::of(&now) == self.stamp);
        drop(file);
        // Windows and network disks may change a file's times as it is closed.
        let is_same = |now: &Stamp| (now.file_id, now.bytes) == (self.stamp.file_id, self.stamp.bytes);
        match Stamp::at(&self.path).ok().flatten().filter(is_same) {
            Some(now) => self.stamp = now,
            None => self.is_ours = false,
        }
        _ = self.entry.write(self.is_ours.then_some(self.stamp));
    }

    /// Appends to the file. `held` is the folder's lock, if the caller has it.
    fn write(&mut self, bytes: &[u8], held: Option<&FolderLock>) -> Result<(), RecordingError> {
        let Some(mut file) = self.file.as_ref() else { return Ok(()) };
        let before = self.stamp.bytes;
        let after = before + bytes.len() as u64;
        if before == 0 || before / CHECK_SPACE_EVERY_BYTES != after / CHECK_SPACE_EVERY_BYTES {
            self.check_space(bytes.len() as u64)?;
        }
        // The lock is held until the bytes are written, so that no other process is given the same room.
        let mut taken = None;
        if after > self.allowed_bytes {
            let lock = match held {
                Some(lock) => lock,
                None => taken.insert(self.folder.ledger.lock()?),
            };
            self.make_room(lock, bytes.len() as u64)?;
            self.allowed_bytes = after + allowance(self.max_bytes);
        }

        let now = Stamp::of(&file.metadata()?);
        self.is_ours &= now == self.stamp;
        if now.bytes != before {
            return Err(RecordingError::Changed);
        }
        let written = file.write_all(bytes).inspect_err(|_| _ = file.set_len(before));
        self.stamp = Stamp::of(&file.metadata()?);
        self.entry.write(self.is_ours.then_some(self.stamp))?;
        Ok(written?)
    }

    fn share_map(&self, lock: &FolderLock, id: MapId, bytes: &[u8]) -> Result<(), RecordingError> {
        let ledger = &self.folder.ledger;
        let path = self.folder.map_path(&map_name(id));
        let is_ours = matches!(ledger.claim_on(&path), Claim::Owned { .. });
        if is_ours || (path.exists() && read_shared_map(&self.path, id).is_ok()) {
            return Ok(());
        }
        self.check_space(id.size)?;
        self.make_room(lock, id.size + ENTRY_BYTES as u64)?;
        let draft = Draft::write(&path, bytes)?;
        // Whoever can read the replay can read its map.
        draft.file().set_permissions(self.path.metadata()?.permissions())?;
        ledger.forget(&path);
        let mut entry = ledger.create(&path, None)?;
        draft.commit()?;
        Ok(entry.write(Stamp::at(&path)?)?)
    }

    fn check_space(&self, bytes: u64) -> Result<(), RecordingError> {
        has_space_to_spare(&self.folder.path, bytes)?.then_some(()).ok_or(RecordingError::DiskNearlyFull)
    }

    fn make_room(&self, lock: &FolderLock, bytes: u64) -> Result<(), RecordingError> {
        self.folder.make_room(lock, self.max_bytes, bytes)?.then_some(()).ok_or(RecordingError::OverCap)
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        self.stop();
        if self.is_empty() && self.is_ours && Stamp::at(&self.path).is_ok_and(|now| now == Some(self.stamp)) {
            _ = fs::remove_file(&self.path);
            self.folder.ledger.forget(&self.path);
        }
    }
}
