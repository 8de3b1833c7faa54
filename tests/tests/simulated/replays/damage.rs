//! Replays that were cut short, that are damaged, or that ask for too much.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;

use serde_json::value::RawValue;
use sortie_core::{Audience, EntityId, Field, Rng, Tick};
use sortie_netclient::Viewer;
use sortie_replay::limits::{MAX_FIELDS, MAX_FILE_BYTES, MAX_FRAMES_PER_PART, MAX_JSON_BYTES};
use sortie_replay::{
    FORMAT_VERSION, PartReader, RawFrame, RawPart, Replay, ReplayError, Summary, Table, encode_opening,
};
use sortie_shooter::{Event, Shooter};

use super::{DEATHMATCH, Unpacked, open, watch};

/// Opens a replay and plays all of it.
fn play(bytes: &[u8]) -> Result<(), ReplayError> {
    let mut viewer = Viewer::new(Replay::from_bytes(bytes.to_vec())?, &sortie_games::games())?;
    viewer.advance(std::time::Duration::from_secs(60))
}

#[track_caller]
fn assert_refused(change: impl FnOnce(&mut Unpacked), words: &str) {
    let mut unpacked = Unpacked::of(&DEATHMATCH);
    unpacked.parts.truncate(10);
    change(&mut unpacked);
    let refusal = play(&unpacked.encode()).unwrap_err().to_string();
    assert!(refusal.contains(words), "{refusal}");
}

#[test]
fn a_replay_that_is_cut_anywhere_plays_up_to_its_last_whole_part() {
    let unpacked = Unpacked::of(&DEATHMATCH);
    let mut length = encode_opening(&unpacked.header).len();
    let mut whole = watch(&DEATHMATCH);
    let mut rng = Rng::new(1);
    let mut last_tick = None;
    for part in &unpacked.parts[..5] {
        let part_bytes = part.encode().len();
        for extra in [0, 1, 20, 21, rng.below(part_bytes as u32) as usize, part_bytes - 1] {
            // A file that the system had lengthened, and not yet filled, ends in zeros.
            for zeros in [0, 5000] {
                let cut = [&DEATHMATCH[..length + extra], &vec![0; zeros]].concat();
                let opened =
                    Replay::from_bytes(cut).map(|replay| (replay.last_tick(), replay.ending().cloned()));
                let lost_only_zeros =
                    zeros > 0 && DEATHMATCH[length + extra..length + part_bytes].iter().all(|&it| it == 0);
                if !lost_only_zeros {
                    assert_eq!(opened, last_tick.map(|tick| (Some(tick), None)).ok_or(ReplayError::Empty));
                }
            }
        }
        length += part_bytes;
        last_tick = part.frames.last().map(|frame| frame.tick);

        let mut cut = watch(&DEATHMATCH[..length + 30]);
        cut.seek(f64::MAX).unwrap();
        whole.seek(cut.position()).unwrap();
        assert_eq!((cut.room(), cut.is_at_end()), (whole.room(), true));
        assert_eq!(cut.view::<Shooter>().unwrap().own, whole.view::<Shooter>().unwrap().own);
    }
}

#[test]
fn a_change_to_any_bit_is_refused() {
    let mut rng = Rng::new(2);
    let early = (0..60).map(|place| place * 8);
    for bit in early.chain((0..200).map(|_| rng.below(8 * DEATHMATCH.len() as u32 - 32) as usize)) {
        let mut bytes = DEATHMATCH.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let refusal = Replay::from_bytes(bytes).err().map(|error| error.to_string());
        let expected =
            if bit < 80 { "it is not a Sortie replay" } else { "it is damaged: a checksum is wrong" };
        assert_eq!(refusal.as_deref(), Some(expected), "bit {bit}");
    }
}

#[test]
fn other_files_and_mangled_transfers_are_named_for_what_they_are() {
    let with_unix_line_ends: Vec<u8> = DEATHMATCH.iter().copied().filter(|&byte| byte != b'\r').collect();
    for bytes in [&b"version = 1\n"[..], b"<!doctype html>", b"x", &with_unix_line_ends] {
        assert_eq!(play(bytes), Err(ReplayError::NotAReplay));
    }
    assert_eq!(play(b""), Err(ReplayError::Empty));
    assert!(matches!(play(&DEATHMATCH.repeat(2)), Err(ReplayError::Damaged(_))));
}

/// A replay that is followed by so many zeros that it is one byte over the limit.
struct Huge {
    start: Cursor<Vec<u8>>,
}

impl Read for Huge {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        assert!(self.start.position() < 100, "it is read past its signature");
        self.start.read(buffer)
    }
}

impl Seek for Huge {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        if to == SeekFrom::End(0) { Ok(MAX_FILE_BYTES + 1) } else { self.start.seek(to) }
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let refusal = Replay::open(Huge { start: Cursor::new(DEATHMATCH.clone()) }).err();
    assert_eq!(refusal, Some(ReplayError::TooLarge(MAX_FILE_BYTES + 1)));
}

#[test]
fn a_later_format_or_an_unknown_game_asks_for_an_update() {
    assert_refused(|it| it.header.format = FORMAT_VERSION + 1, "update Sortie");
    assert_refused(|it| it.header.game = "chess\x1b[2J".into(), "no game called \"chess[2J\"; update Sortie");
}

#[test]
fn a_well_formed_file_that_breaks_a_limit_or_makes_no_sense_is_refused() {
    let json = |text: String| RawValue::from_string(text).unwrap();
    assert_refused(|it| it.parts.swap(2, 3), "out of order");
    assert_refused(|it| _ = it.parts.remove(0), "a keyframe is missing");
    assert_refused(
        |it| it.parts[1..].iter_mut().for_each(|part| part.keyframe = None),
        "a keyframe is missing",
    );
    assert_refused(|it| it.parts[1].frames.swap(3, 4), "out of place");
    assert_refused(|it| it.parts[0].frames[0].seats = Table::default(), "nobody in it");
    assert_refused(|it| it.parts[1].frames[3].entities.ids[1].index = 0, "out of place");
    assert_refused(|it| it.parts[1].frames[3].entities.ids[0].index = 2048, "out of place");
    assert_refused(|it| it.header.schema.seat = vec![Field::default(); MAX_FIELDS + 1], "too many fields");
    assert_refused(
        |it| it.parts[0].keyframe.as_mut().unwrap().setup = json("7".into()),
        "cannot be played here",
    );
    let long = json(format!("\"{}\"", "a".repeat(MAX_JSON_BYTES)));
    assert_refused(|it| it.parts[1].frames[0].effects.push((0, long)), "not as long as it says");
}

#[test]
fn a_few_bytes_cannot_claim_a_great_many_numbers() {
    let crowd = |it: &mut Unpacked| {
        it.header.schema.entity = vec![Field::default(); MAX_FIELDS];
        let ids: Vec<_> = (0..2048).map(|index| EntityId { index, generation: 0 }).collect();
        for frame in &mut it.parts[0].frames {
            frame.entities = Table { ids: ids.clone(), numbers: Vec::new() };
        }
    };
    assert_refused(crowd, "too many numbers");
}

#[test]
fn a_great_many_empty_frames_are_refused_without_being_kept() {
    let json = format!(r#"{{"frames": [{}]}}"#, ["{}"; 10_000].join(","));
    assert_eq!(serde_json::from_str::<RawPart>(&json).unwrap().frames.len(), MAX_FRAMES_PER_PART + 1);
    assert_refused(|it| it.parts[1].frames.resize(10_000, RawFrame::default()), "out of");
}

#[test]
fn names_in_a_file_are_cleaned() {
    let hostile = || format!("\x1b[2J\u{202e}Eve\n{}", "x".repeat(500));
    let mut unpacked = Unpacked::of(&DEATHMATCH);
    unpacked.header.map = hostile();
    unpacked.parts[0].keyframe.as_mut().unwrap().players[0].name = hostile();
    unpacked.ending.as_mut().unwrap().scores[0].player.name = hostile();
    let viewer = watch(&unpacked.encode());
    let room = viewer.room();
    let in_play = &room.member(sortie_core::PlayerId(0)).unwrap().name;
    for text in
        [&viewer.replay().header().map, &viewer.replay().ending().unwrap().scores[0].player.name, in_play]
    {
        assert!(text.starts_with("[2JEve") && text.len() <= 64 && !text.contains('\n'), "{text:?}");
    }
}

#[test]
fn a_summary_has_the_header_and_the_ending_if_there_is_one() {
    let replay = open(&DEATHMATCH);
    let summary = |length| Summary::read(Cursor::new(DEATHMATCH[..length].to_vec())).unwrap();
    let whole = Summary { header: replay.header().clone(), ending: replay.ending().cloned() };
    assert_eq!(whole.ending.as_ref().unwrap().length, Tick(1500));
    assert_eq!(summary(DEATHMATCH.len()), whole);
    assert_eq!(summary(DEATHMATCH.len() / 2), Summary { ending: None, ..whole });
}

#[test]
fn a_part_with_more_events_than_a_reader_would_take_is_written_without_the_excess() {
    let mut unpacked = Unpacked::of(&DEATHMATCH);
    unpacked.parts.truncate(2);
    let mut part =
        PartReader::<Shooter>::new(&unpacked.header.schema).read(unpacked.parts[1].clone()).unwrap();
    let teams = watch(&DEATHMATCH).replica::<Shooter>().unwrap().setup.teams;
    let count = 2 * MAX_JSON_BYTES / serde_json::to_vec(&teams).unwrap().len();
    Arc::get_mut(&mut part.frames[5]).unwrap().events =
        vec![(Audience::Everyone, Event::Teams(teams)); count];
    unpacked.parts[1] = part.to_raw();
    assert!((count / 5..count / 2).contains(&unpacked.parts[1].frames[5].events.len()));
    assert_eq!(play(&unpacked.encode()), Ok(()));
}
