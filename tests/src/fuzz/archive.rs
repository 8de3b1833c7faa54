//! Fuzzes what a server reads back from its data folder: match records, the ledger, and replays that it sends or keeps.

use std::fs;
use std::io::Read;

use sortie_core::FileId;
use sortie_replay::limits::MAX_TEXT_CHARS;
use sortie_replay::{FORMAT_VERSION, Header, MapId, ReplayFolder, ReplayState, encode_map, encode_opening};
use sortie_server::MatchRecord;

use super::assert_is_text;

const RECORDS: &str = include_str!("../../version-2/server/matches.jsonl");
const LEDGER_ENTRY: &[u8] = include_bytes!("../../version-2/server/ledger-entry.json");
const MAP: &[u8] = b"a map";
const MAX_BYTES: u64 = 20_000;

pub(super) fn run_match_record(line: &[u8]) {
    let Some(record) = MatchRecord::parse(line) else { return };
    let names = record.players.iter().flat_map(|line| line.tallies.keys().chain([&line.name]));
    for text in names.chain([&record.room, &record.game, &record.mode, &record.map]) {
        assert_is_text(text, MAX_TEXT_CHARS);
    }
    assert_is_text(&record.verdict(), 2 * MAX_TEXT_CHARS);
    assert_is_text(record.replay.as_deref().unwrap_or_default(), 255);
    let written = serde_json::to_vec(&record).expect("a record is plain data");
    assert!(!written.contains(&b'\n') && MatchRecord::parse(&written).is_some());
}

pub(super) fn match_record_seeds() -> Vec<Vec<u8>> {
    RECORDS.lines().map(Vec::from).collect()
}

/// The input is both a file that the user has copied in, and that file's entry in the ledger.
pub(super) fn run_folder(bytes: &[u8]) {
    let data = tempfile::tempdir().expect("there is a temporary folder");
    let folder = ReplayFolder::of(data.path());
    let record = |stem: &str, map| {
        let mut recording = folder.record(stem, &opening(), map, MAX_BYTES).expect("there is room");
        recording.add_part(&[0; MAX_BYTES as usize / 2]).expect("room can be made");
    };
    record("1", Some((FileId::of(MAP).into(), MAP)));
    let path = folder.path().join("0.sortie");
    for file in [&path, &folder.path().join(".ledger/0.sortie.json")] {
        fs::write(file, bytes).expect("the folder is writable");
    }
    record("2", None);

    let listed = folder.list().expect("the folder can be read");
    assert!(listed.iter().any(|entry| entry.path == path && entry.state == ReplayState::Kept));
    let mut sent = Vec::new();
    match folder.read_finished("0.sortie", |_| true) {
        Ok(mut replay) => assert_eq!(replay.read_to_end(&mut sent).ok(), Some(replay.length() as usize)),
        Err(refusal) => assert_is_text(&refusal.to_string(), 1000),
    }
    _ = folder.keep("0.sortie");
    let kept = fs::read(path).expect("the user's file is still there");
    assert!(kept == bytes || (kept == sent && kept.len() == bytes.len() + encode_map(MAP).len()));
}

pub(super) fn folder_seeds() -> Vec<Vec<u8>> {
    vec![LEDGER_ENTRY.into(), opening(), [opening(), encode_map(MAP)].concat()]
}

fn opening() -> Vec<u8> {
    let map_file = Some(MapId::from(FileId::of(MAP)));
    encode_opening(&Header { format: FORMAT_VERSION, map_file, ..Header::default() })
}
