//! Hosts' own maps, which replays share until one has to stand alone.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use sortie_core::{FileId, Tick};
use sortie_replay::{FolderError, RecordingError, ReplayError, ReplayState, find_map, open_file};

use crate::{CAP, Data, PARTS, noise};

fn map() -> Vec<u8> {
    noise(99, 20_000)
}

fn shared_map(data: &Data) -> PathBuf {
    data.folder.path().join(format!("maps/{}.glb", hex::encode(FileId::of(&map()).sha256)))
}

fn finds_its_map(replay: &Path) -> Result<bool, ReplayError> {
    Ok(find_map(&mut open_file(replay)?, replay)? == Some(map()))
}

#[test]
fn a_map_is_stored_once_counts_toward_the_cap_and_goes_with_its_last_replay() {
    let data = Data::new();
    for stem in ["a", "b", "c"] {
        data.record_on(stem, Some(&map()));
        assert!(data.bytes() <= CAP);
    }
    assert_eq!(data.stems(ReplayState::Recorded), ["b", "c"]);
    data.record("d");
    assert_eq!(finds_its_map(&data.path("c")), Ok(true));
    data.record("e");
    assert!(!data.path("c").exists() && !shared_map(&data).exists());
}

#[test]
fn a_map_stays_for_a_replay_of_the_users_whatever_it_is_called() {
    for name in ["mine.sortie", "a.bak", "best/a.sortie"] {
        let data = Data::new();
        data.record_on("a", Some(&map()));
        let moved = data.folder.path().join(name);
        fs::create_dir_all(moved.parent().unwrap()).unwrap();
        fs::rename(data.path("a"), &moved).unwrap();
        data.push_out_the_old();
        assert_eq!(finds_its_map(&moved), Ok(true), "{name}");
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_cannot_be_read_holds_the_maps_only_if_it_is_named_as_a_replay() {
    use std::os::unix::fs::PermissionsExt;

    for (name, may_be_a_replay) in [("notes.txt", false), ("mine.sortie", true)] {
        let data = Data::new();
        data.record_on("a", Some(&map()));
        let file = data.folder.path().join(name);
        fs::write(&file, "private").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o000)).unwrap();
        data.folder.delete("a.sortie").unwrap();
        // Root reads it all the same, and sees that it is no replay.
        assert_eq!(shared_map(&data).exists(), may_be_a_replay && fs::read(file).is_err(), "{name}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_map_is_not_read_for_a_replay_that_is_refused_and_is_checksummed_once_until_it_changes() {
    let bytes_read = || -> usize {
        let counts = fs::read_to_string("/proc/thread-self/io").unwrap();
        counts.split_whitespace().nth(1).unwrap().parse().unwrap()
    };
    let data = Data::new();
    data.record_on("a", Some(&map()));
    let reads_the_map = |may_be_sent| {
        let before = bytes_read();
        assert_eq!(data.folder.read_finished("a.sortie", |_| may_be_sent).is_ok(), may_be_sent);
        bytes_read() - before >= map().len()
    };
    let spare = data.root.path().join("spare");
    fs::rename(shared_map(&data), &spare).unwrap();
    fs::write(shared_map(&data), noise(1, map().len())).unwrap();
    assert_eq!([false, true, true].map(reads_the_map), [false, true, false]);

    // The checksum of the damaged file is not given to the one that mends it.
    fs::rename(&spare, shared_map(&data)).unwrap();
    let mut sent = data.folder.read_finished("a.sortie", |_| true).unwrap();
    std::io::copy(&mut sent, &mut fs::File::create(&spare).unwrap()).unwrap();
    assert_eq!(finds_its_map(&spare), Ok(true));
}

#[test]
fn a_replay_that_is_sent_or_kept_stands_alone() {
    let data = Data::new();
    data.record_on("a", Some(&map()));
    let send = || {
        let (mut replay, mut bytes) = (data.folder.read_finished("a.sortie", |_| true).unwrap(), Vec::new());
        assert_eq!(replay.read_to_end(&mut bytes).unwrap() as u64, replay.length());
        bytes
    };
    let sent = send();
    let elsewhere = Data::new();
    let copy = elsewhere.root.path().join("copy.sortie");
    fs::copy(data.path("a"), &copy).unwrap();
    assert!(finds_its_map(&copy).unwrap_err().to_string().contains("neither in it nor beside it"));
    fs::write(&copy, &sent).unwrap();
    assert_eq!(finds_its_map(&copy), Ok(true));
    let replay = open_file(&copy).unwrap();
    assert!(replay.ending().is_some() && replay.last_tick() == Some(Tick(PARTS)));

    for _ in 0..2 {
        data.folder.keep("a.sortie").unwrap();
        assert!(fs::read(data.path("a")).unwrap() == sent && send() == sent);
    }
    data.push_out_the_old();
    assert!(!shared_map(&data).exists());
    assert_eq!(finds_its_map(&data.path("a")), Ok(true));
}

#[test]
fn a_damaged_map_is_never_put_into_a_replay_and_is_mended_by_the_next_round_on_it() {
    let data = Data::new();
    data.record_on("a", Some(&map()));
    let bytes = fs::read(data.path("a")).unwrap();
    fs::remove_file(shared_map(&data)).unwrap();
    fs::write(shared_map(&data), noise(1, map().len())).unwrap();
    assert!(matches!(data.folder.keep("a.sortie"), Err(FolderError::KeptWithoutMap(_))));
    assert!(fs::read(data.path("a")).unwrap() == bytes);
    assert_eq!(data.stems(ReplayState::Kept), ["a"]);
    data.record_on("b", Some(&map()));
    assert_eq!(finds_its_map(&data.path("a")), Ok(true));
}

#[test]
fn a_map_that_can_never_fit_costs_no_older_replay() {
    let data = Data::new();
    data.record("a");
    assert!(matches!(data.begin("b", Some(&noise(1, CAP as usize))), Err(RecordingError::OverCap)));
    assert!(data.path("a").exists() && !data.path("b").exists());
}

#[test]
fn deleting_the_last_replay_on_a_map_deletes_the_map() {
    let data = Data::new();
    for stem in ["a", "b"] {
        data.record_on(stem, Some(&map()));
    }
    data.folder.delete("a.sortie").unwrap();
    assert_eq!(finds_its_map(&data.path("b")), Ok(true));
    data.folder.delete("b.sortie").unwrap();
    assert_eq!(data.bytes(), 0);
}
