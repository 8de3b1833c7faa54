//! A folder of replays on a real disk: what the cap deletes, and what it must never.
#![cfg(test)]

mod cap;
mod maps;
mod ownership;

use std::fs;
use std::path::PathBuf;

use serde_json::value::to_raw_value;
use sortie_core::{FileId, Rng, Tick};
use sortie_replay::{
    Ending, FORMAT_VERSION, Header, MapId, RawFrame, RawKeyframe, RawPart, Recording, RecordingError,
    ReplayFolder, ReplayState, encode_ending, encode_opening,
};
use tempfile::TempDir;

/// There is room for three replays of [`PARTS`] parts, and not for four.
const CAP: u64 = 80_000;
const PARTS: u32 = 4;

/// A data folder.
struct Data {
    root: TempDir,
    folder: ReplayFolder,
}

impl Data {
    fn new() -> Self {
        let root = TempDir::new().unwrap();
        Self { folder: ReplayFolder::of(root.path()), root }
    }

    fn path(&self, stem: &str) -> PathBuf {
        self.folder.path().join(format!("{stem}.sortie"))
    }

    fn begin(&self, stem: &str, map: Option<&[u8]>) -> Result<Recording, RecordingError> {
        let map_file = map.map(|bytes| MapId::from(FileId::of(bytes)));
        let header = Header { format: FORMAT_VERSION, map_file, ..Header::default() };
        // Each recording has a handle of its own, as it would in another process.
        ReplayFolder::of(self.root.path()).record(stem, &encode_opening(&header), map_file.zip(map), CAP)
    }

    fn record_on(&self, stem: &str, map: Option<&[u8]>) {
        let mut recording = self.begin(stem, map).unwrap();
        for index in 0..PARTS {
            recording.add_part(&part(index)).unwrap();
        }
        recording.add_ending(&encode_ending(&Ending::default())).unwrap();
    }

    fn record(&self, stem: &str) {
        self.record_on(stem, None);
    }

    /// Records so many later replays that every earlier one that can be deleted has been.
    fn push_out_the_old(&self) {
        for number in 0..5 {
            self.record(&format!("z{number}"));
        }
        assert!(!self.path("z0").exists());
    }

    /// The names of the replays in that state, in order and without their extension.
    fn stems(&self, state: ReplayState) -> Vec<String> {
        let entries = self.folder.list().unwrap().into_iter().filter(|entry| entry.state == state);
        let mut stems: Vec<_> = entries.map(|entry| entry.name.replace(".sortie", "")).collect();
        stems.sort();
        stems
    }

    /// The size of every file in the folder, the ledger's too.
    fn bytes(&self) -> u64 {
        let folders = ["", "maps", ".ledger"].map(|name| fs::read_dir(self.folder.path().join(name)));
        let files = folders.into_iter().flatten().flatten().map(|file| file.unwrap().metadata().unwrap());
        files.filter(|file| file.is_file()).map(|file| file.len()).sum()
    }
}

fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut rng = Rng::new(seed);
    (0..length).map(|_| rng.below(256) as u8).collect()
}

/// A part of nearly 6 kB, with one frame.
fn part(index: u32) -> Vec<u8> {
    let setup = to_raw_value(&hex::encode(noise(index.into(), 5000))).unwrap();
    let keyframe = Some(RawKeyframe { players: Vec::new(), setup, follows_gap: false });
    let frames = vec![RawFrame { tick: Tick(index + 1), ..RawFrame::default() }];
    RawPart { keyframe, frames, highlights: Vec::new() }.encode()
}
