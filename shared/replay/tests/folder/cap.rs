//! Staying within the cap.

use std::{fs, thread};

use sortie_core::Tick;
use sortie_replay::limits::MAX_CHUNK_BYTES;
use sortie_replay::{Ending, FolderError, RecordingError, ReplayState, encode_ending, open_file};

use crate::{CAP, Data, PARTS, part};

#[test]
fn the_oldest_go_first_and_no_more_than_must() {
    let data = Data::new();
    for stem in ["a", "b", "c", "d", "e"] {
        data.record(stem);
        assert!(data.bytes() <= CAP);
    }
    assert_eq!(data.stems(ReplayState::Recorded), ["c", "d", "e"]);
}

#[test]
fn recordings_count_and_are_never_deleted_and_one_that_outgrows_the_cap_is_cut_short_and_plays() {
    let data = Data::new();
    data.record("a");
    let mut recordings = ["b", "c"].map(|stem| data.begin(stem, None).unwrap());
    let mut stops = Vec::new();
    for index in 0..20 {
        for recording in &mut recordings {
            stops.extend(recording.add_part(&part(index)).err());
            assert!(data.bytes() <= CAP);
        }
    }
    assert!(matches!(stops[..], [RecordingError::OverCap, RecordingError::OverCap]), "{stops:?}");
    assert!(!data.path("a").exists());

    // Their rounds go on, so they are still nobody's to take.
    assert_eq!(data.stems(ReplayState::Recording), ["b", "c"]);
    let folder = &data.folder;
    for refusal in [
        folder.read_finished("b.sortie", |_| true).err(),
        folder.keep("b.sortie").err(),
        folder.delete("b.sortie").err(),
    ] {
        assert_eq!(refusal, Some(FolderError::StillRecording));
    }
    for mut recording in recordings {
        recording.add_ending(&encode_ending(&Ending::default())).unwrap();
    }
    assert_eq!(data.stems(ReplayState::Recorded), ["b", "c"]);
    let replay = open_file(&data.path("b")).unwrap();
    assert!(replay.ending().is_none() && replay.last_tick() >= Some(Tick(PARTS)));
}

#[test]
fn writers_that_share_a_folder_and_a_name_overwrite_nothing_and_keep_to_the_cap() {
    let data = Data::new();
    fs::create_dir(data.folder.path()).unwrap();
    fs::write(data.path("0"), "mine").unwrap();
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                for number in 0..10 {
                    data.record(&number.to_string());
                }
            });
        }
    });
    assert_eq!(fs::read(data.path("0")).unwrap(), b"mine");
    assert!(data.bytes() <= CAP + 4);
    let recorded = data.stems(ReplayState::Recorded);
    assert!(recorded.len() >= 2 && data.stems(ReplayState::Kept) == ["0"], "{recorded:?}");
    for stem in recorded {
        assert_eq!(open_file(&data.path(&stem)).unwrap().last_tick(), Some(Tick(PARTS)));
    }
}

#[test]
fn a_recording_stops_before_a_part_that_no_reader_would_take() {
    let data = Data::new();
    let mut recording = data.begin("a", None).unwrap();
    recording.add_part(&part(0)).unwrap();
    assert!(matches!(recording.add_part(&vec![1; MAX_CHUNK_BYTES + 1]), Err(RecordingError::AtLimit)));
    recording.add_part(&part(2)).unwrap();
    assert_eq!(open_file(&data.path("a")).unwrap().last_tick(), Some(Tick(1)));
}

#[test]
fn a_recording_with_no_part_leaves_nothing() {
    let data = Data::new();
    drop(data.begin("a", None).unwrap());
    assert_eq!((data.folder.list().unwrap().len(), data.bytes()), (0, 0));
}
