//! The file of match records, one to a line. It is only ever added to, and is read from its end.

use std::collections::{BTreeSet, VecDeque};
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use sortie_storage::LockedFile;

use super::{Archive, MatchRecord};
use crate::host::lock;

const FILE: &str = "matches.jsonl";
/// What the file is renamed to when it is full, in place of the last that was.
const OLDER_FILE: &str = "matches.old.jsonl";
const MAX_FILE_BYTES: u64 = 50_000_000;
/// A longer line is skipped. The longest scoreboard takes under half of this.
const MAX_LINE_BYTES: usize = 512 << 10;
const BLOCK_BYTES: u64 = 64 << 10;
/// The most records that wait in memory for a disk. The oldest are dropped.
const MAX_WAITING_RECORDS: usize = 200;

pub(super) struct MatchLog {
    folder: Option<PathBuf>,
    max_file_bytes: u64,
    /// The records that are not stored, oldest first. With no folder, none ever is.
    waiting: Mutex<VecDeque<MatchRecord>>,
    replay_names: Mutex<ReplayNames>,
}

/// The replays that the newest records named when they were last read.
#[derive(Default)]
struct ReplayNames {
    /// The file's length and time, as they were then.
    file_state: Option<(u64, Option<SystemTime>)>,
    names: BTreeSet<String>,
}

impl MatchLog {
    pub(super) fn new(folder: Option<&Path>) -> Self {
        Self {
            folder: folder.map(Path::to_owned),
            max_file_bytes: MAX_FILE_BYTES,
            waiting: Mutex::default(),
            replay_names: Mutex::default(),
        }
    }

    /// Adds a record. If it cannot be stored, it is still listed, and is tried again with the next.
    pub(super) fn add(&self, record: MatchRecord) -> io::Result<()> {
        let mut waiting = lock(&self.waiting);
        if waiting.len() == MAX_WAITING_RECORDS {
            waiting.pop_front();
        }
        waiting.push_back(record);
        drop(waiting);
        self.store_waiting()
    }

    pub(super) fn store_waiting(&self) -> io::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let mut waiting = lock(&self.waiting);
        while let Some(record) = waiting.front() {
            self.append(folder, record)?;
            waiting.pop_front();
        }
        Ok(())
    }

    /// As many records as a list may have, the last first. Each is read as it is asked for, and whatever cannot be read is
    /// left out.
    pub(super) fn newest(&self) -> impl Iterator<Item = MatchRecord> {
        // The files are opened under the lock, so that no record is found both in memory and on the disk.
        let waiting = lock(&self.waiting);
        let paths = self.folder.iter().flat_map(|folder| [folder.join(FILE), folder.join(OLDER_FILE)]);
        let files: Vec<_> = paths.filter_map(|path| LinesFromEnd::open(&path)).collect();
        let stored = files.into_iter().flatten().filter_map(|line| MatchRecord::parse(&line));
        waiting.clone().into_iter().rev().chain(stored).take(Archive::MAX_LISTED_MATCHES)
    }

    /// Whether one of the [newest](Self::newest) records names that replay. They are read only if the file has changed.
    pub(super) fn names_replay(&self, name: &str) -> bool {
        if lock(&self.waiting).iter().any(|record| record.replay.as_deref() == Some(name)) {
            return true;
        }
        let mut known = lock(&self.replay_names);
        let metadata = self.folder.as_ref().and_then(|folder| folder.join(FILE).metadata().ok());
        let file_state = metadata.map(|it| (it.len(), it.modified().ok()));
        if known.file_state != file_state {
            let names = self.newest().filter_map(|record| record.replay).collect();
            *known = ReplayNames { file_state, names };
        }
        known.names.contains(name)
    }

    fn append(&self, folder: &Path, record: &MatchRecord) -> io::Result<()> {
        let path = folder.join(FILE);
        let mut line = serde_json::to_vec(record)?;
        line.push(b'\n');
        let _lock = LockedFile::lock(&path)?;
        match path.metadata() {
            Ok(metadata) if !metadata.is_file() => {
                return Err(io::Error::other(format!("{FILE} is no file")));
            }
            Ok(metadata) if metadata.len() + line.len() as u64 > self.max_file_bytes => {
                fs::rename(&path, folder.join(OLDER_FILE))?;
            }
            _ => {}
        }
        let mut file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
        let length = file.seek(SeekFrom::End(0))?;
        if length > 0 {
            // A line that a crash left torn must not take this one with it.
            let mut last = [0];
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
            if last != *b"\n" {
                line.insert(0, b'\n');
            }
        }
        file.write_all(&line).inspect_err(|_| _ = file.set_len(length))
    }
}

/// The lines of a file, the last first. It reads only as far back as is asked for, and never more than a full file.
struct LinesFromEnd {
    file: File,
    /// The offsets between which the file has yet to be read.
    unread: std::ops::Range<u64>,
    /// The bytes that follow the unread part and have not been given out.
    buffer: Vec<u8>,
}

impl LinesFromEnd {
    fn open(path: &Path) -> Option<Self> {
        // Opening a pipe would wait for ever.
        let length = path.metadata().ok().filter(|metadata| metadata.is_file())?.len();
        let unread = length.saturating_sub(MAX_FILE_BYTES)..length;
        Some(Self { file: File::open(path).ok()?, unread, buffer: Vec::new() })
    }
}

impl Iterator for LinesFromEnd {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        let mut unsearched = self.buffer.len();
        loop {
            if let Some(end_of_previous) = self.buffer[..unsearched].iter().rposition(|&byte| byte == b'\n') {
                let line = self.buffer.split_off(end_of_previous + 1);
                self.buffer.pop();
                return Some(line);
            }
            if self.unread.is_empty() {
                return Some(std::mem::take(&mut self.buffer)).filter(|line| !line.is_empty());
            }
            if self.buffer.len() > MAX_LINE_BYTES {
                // What is left of the line is then no record.
                self.buffer.clear();
            }
            let start = self.unread.end.saturating_sub(BLOCK_BYTES).max(self.unread.start);
            let mut block = vec![0; (self.unread.end - start) as usize];
            self.file.seek(SeekFrom::Start(start)).ok()?;
            self.file.read_exact(&mut block).ok()?;
            self.unread.end = start;
            unsearched = block.len();
            block.append(&mut self.buffer);
            self.buffer = block;
        }
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use sortie_replay::{Ending, Header};

    use super::*;

    fn add(log: &MatchLog, room: usize) -> io::Result<()> {
        let header = Header { room: room.to_string(), ..Header::default() };
        log.add(MatchRecord::new(&header, &Ending::default(), Timestamp::UNIX_EPOCH))
    }

    fn rooms(log: &MatchLog, limit: usize) -> Vec<usize> {
        log.newest().take(limit).map(|record| record.room.parse().unwrap()).collect()
    }

    #[test]
    fn a_torn_a_damaged_or_an_endless_line_loses_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let log = MatchLog::new(Some(folder.path()));
        let endless = vec![b'x'; 3 * MAX_LINE_BYTES];
        let damage: [&[u8]; 4] = [b"{\"version\":1,\"ro", b"\xff\0\0\n\n\r\n", &endless, b"{\"version\":1"];
        for (room, bytes) in damage.into_iter().enumerate() {
            add(&log, room).unwrap();
            OpenOptions::new().append(true).open(folder.path().join(FILE)).unwrap().write_all(bytes).unwrap();
        }
        assert_eq!(rooms(&log, 9), [3, 2, 1, 0]);
    }

    #[test]
    fn the_newest_are_found_from_the_end_of_the_file_alone() {
        let folder = tempfile::tempdir().unwrap();
        let log = MatchLog::new(Some(folder.path()));
        for room in 0..1000 {
            add(&log, room).unwrap();
        }
        assert!(rooms(&log, 2000).into_iter().eq((0..1000).rev()));
        let mut lines = LinesFromEnd::open(&folder.path().join(FILE)).unwrap();
        assert_eq!(lines.by_ref().take(20).count(), 20);
        assert!(lines.unread.end > BLOCK_BYTES);
    }

    #[test]
    fn a_replay_is_known_by_name_as_soon_as_any_process_has_stored_its_record() {
        let folder = tempfile::tempdir().unwrap();
        let [log, other] = [(); 2].map(|()| MatchLog::new(Some(folder.path())));
        for name in ["a", "b"] {
            assert!(!log.names_replay(name));
            let record = MatchRecord::new(&Header::default(), &Ending::default(), Timestamp::UNIX_EPOCH);
            other.add(MatchRecord { replay: Some(name.into()), ..record }).unwrap();
            assert!(log.names_replay(name) && log.names_replay("a"));
        }
    }

    #[test]
    fn a_full_file_replaces_the_older_one_and_both_are_listed() {
        let folder = tempfile::tempdir().unwrap();
        let mut log = MatchLog::new(Some(folder.path()));
        add(&log, 0).unwrap();
        log.max_file_bytes = 3 * folder.path().join(FILE).metadata().unwrap().len();
        for room in 1..8 {
            add(&log, room).unwrap();
        }
        assert_eq!((rooms(&log, 9), rooms(&log, 3)), (vec![7, 6, 5, 4, 3], vec![7, 6, 5]));
    }

    #[test]
    fn records_that_cannot_be_stored_are_listed_and_are_stored_with_a_later_one() {
        let folder = tempfile::tempdir().unwrap();
        let log = MatchLog::new(Some(folder.path()));
        fs::create_dir(folder.path().join(FILE)).unwrap();
        assert!(add(&log, 0).is_err() && add(&log, 1).is_err());
        assert_eq!(rooms(&log, 9), [1, 0]);
        fs::remove_dir(folder.path().join(FILE)).unwrap();
        add(&log, 2).unwrap();
        assert_eq!(rooms(&log, 9), [2, 1, 0]);
        assert_eq!(rooms(&MatchLog::new(Some(folder.path())), 9), [2, 1, 0]);
    }
}
