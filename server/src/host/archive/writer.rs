//! Writes each round's replay and match record. A failure costs that replay, and the next round tries again.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use prometheus::IntCounter;
use sortie_replay::{Header, Recording, RecordingError};

use super::RoundPiece;
use super::disk_queue::QueuedPiece;
use crate::host::{Shared, lock};
use crate::{RecordingId, printable_path};

/// A disk that stays full is mentioned this often.
const WARN_EVERY: Duration = Duration::from_secs(600);
/// The most characters that a mode or a map adds to a file's name.
const MAX_SLUG_CHARS: usize = 32;

pub(super) struct Writer {
    shared: Arc<Shared>,
    /// By the index of the room.
    replays: BTreeMap<usize, OpenReplay>,
    last_warning: Option<Instant>,
    rounds: IntCounter,
    written_bytes: IntCounter,
    failures: IntCounter,
}

struct OpenReplay {
    id: RecordingId,
    next_index: u32,
    recording: Recording,
}

impl Writer {
    pub(super) fn new(shared: Arc<Shared>) -> prometheus::Result<Self> {
        let counter = |name: &str, help: &str| -> prometheus::Result<_> {
            let counter = IntCounter::new(name, help)?;
            shared.metrics.registry.register(Box::new(counter.clone()))?;
            Ok(counter)
        };
        Ok(Self {
            rounds: counter("matches_total", "Rounds that have ended or been abandoned.")?,
            written_bytes: counter("replay_bytes_total", "Bytes written to replays.")?,
            failures: counter(
                "recording_failures_total",
                "Replays that were lost or cut short, and failures to store a match record.",
            )?,
            replays: BTreeMap::new(),
            last_warning: None,
            shared,
        })
    }

    /// Runs until the encoder has gone.
    pub(super) fn run(mut self, waiting: impl Iterator<Item = QueuedPiece>) {
        for QueuedPiece { id, index, piece, record } in waiting {
            match piece {
                RoundPiece::Opening { bytes, header, map, .. } => {
                    self.begin(id, &header, &bytes, map.as_deref());
                }
                RoundPiece::Part { bytes, .. } => self.add(id, index, &bytes, Recording::add_part),
                RoundPiece::Ending { bytes } => self.add(id, index, &bytes, Recording::add_ending),
            }
            if let Some(mut record) = record {
                record.replay = self.close(id.room).filter(|(closed, _)| *closed == id).map(|(_, name)| name);
                self.rounds.inc();
                if let Err(cause) = self.shared.archive.matches.add(*record) {
                    self.fail("a match record cannot be stored yet", cause);
                }
            }
        }
        // This is the last chance for any records that a full disk held up.
        _ = self.shared.archive.matches.store_waiting();
    }

    fn begin(&mut self, id: RecordingId, header: &Header, opening: &[u8], map: Option<&[u8]>) {
        self.close(id.room);
        let archive = &self.shared.archive;
        let Some(folder) = archive.folder.as_ref().filter(|_| archive.max_replay_bytes > 0) else { return };
        match folder.record(&file_stem(header), opening, header.map_file.zip(map), archive.max_replay_bytes) {
            Ok(recording) => {
                self.written_bytes.inc_by(opening.len() as u64);
                lock(&archive.in_play).insert(recording.name().into());
                self.replays.insert(id.room, OpenReplay { id, next_index: 1, recording });
            }
            Err(cause) => self.fail("a round is not being recorded", cause),
        }
    }

    fn add(
        &mut self,
        id: RecordingId,
        index: u32,
        bytes: &[u8],
        add: fn(&mut Recording, &[u8]) -> Result<(), RecordingError>,
    ) {
        const CUT_SHORT: &str = "a replay was cut short";
        let is_wanted = |replay: &&mut OpenReplay| replay.id == id && !replay.recording.has_stopped();
        let Some(replay) = self.replays.get_mut(&id.room).filter(is_wanted) else { return };
        if index != replay.next_index {
            replay.recording.stop();
            return self.fail(CUT_SHORT, "the disk is too slow");
        }
        replay.next_index += 1;
        match add(&mut replay.recording, bytes) {
            Ok(()) => self.written_bytes.inc_by(bytes.len() as u64),
            Err(cause) => self.fail(CUT_SHORT, cause),
        }
    }

    /// Closes a room's replay, after which it can be fetched. Returns its round and its name, if it holds anything.
    fn close(&mut self, room: usize) -> Option<(RecordingId, String)> {
        let OpenReplay { id, recording, .. } = self.replays.remove(&room)?;
        lock(&self.shared.archive.in_play).remove(recording.name());
        (!recording.is_empty()).then(|| (id, recording.name().into()))
    }

    fn fail(&mut self, what: &str, cause: impl Display) {
        self.failures.inc();
        if self.last_warning.is_none_or(|time| time.elapsed() >= WARN_EVERY) {
            self.last_warning = Some(Instant::now());
            let folder = self.shared.archive.folder.as_ref().map(|folder| printable_path(folder.path()));
            tracing::warn!(folder, "{what}: {cause}; play goes on, and the next round tries again");
        }
    }
}

/// A name such as `2027-01-01-043000-deathmatch-yard`, with the time in UTC.
fn file_stem(header: &Header) -> String {
    let started = Timestamp::from_second(header.started).unwrap_or_default();
    let words = [started.strftime("%Y-%m-%d-%H%M%S").to_string(), slug(&header.mode), slug(&header.map)];
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// The ASCII letters and digits of a name, with hyphens between the runs of them. Any system and any URL takes that.
fn slug(name: &str) -> String {
    let runs = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|run| !run.is_empty());
    let mut slug = runs.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    slug.truncate(MAX_SLUG_CHARS);
    slug.trim_end_matches('-').into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_files_name_has_the_time_and_only_the_safe_letters_of_the_map() {
        let stem = |map: &str| {
            let header =
                Header { started: 1_798_777_800, mode: "ctf".into(), map: map.into(), ..Header::default() };
            file_stem(&header)
        };
        assert_eq!(stem("yard"), "2027-01-01-043000-ctf-yard");
        assert_eq!(stem("../..\\Zoë's <Map>: v2.\u{1b}\n"), "2027-01-01-043000-ctf-zo-s-map-v2");
        assert_eq!(stem("港"), "2027-01-01-043000-ctf");
        assert_eq!(stem(&"abc ".repeat(99)), format!("2027-01-01-043000-ctf{}", "-abc".repeat(8)));
    }
}
