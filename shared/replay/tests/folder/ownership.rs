//! Whatever the user has touched is theirs.

use std::fs::{self, File};
use std::path::Path;
use std::thread;
use std::time::{Duration, SystemTime};

use sortie_replay::{FolderError, RecordingError, ReplayState};
use sortie_storage::LockedFile;

use crate::{Data, part};

/// Waits until a change to a file would get a later time than any so far. A file system's clock may tick slowly.
fn let_the_clock_tick(data: &Data) {
    let now = || -> SystemTime {
        let probe = data.root.path().join("clock");
        fs::write(&probe, "tick").and_then(|()| probe.metadata()?.modified()).unwrap()
    };
    let before = now();
    while now() == before {
        thread::yield_now();
    }
}

/// Records `a`, lets the user act on it and a spare path, and checks that the replay of that stem then outlasts the cap.
#[track_caller]
fn assert_survives(stem: &str, act: impl FnOnce(&Data, &Path, &Path)) {
    let data = Data::new();
    data.record("a");
    assert_eq!(data.stems(ReplayState::Recorded), ["a"]);
    let bytes = fs::read(data.path("a")).unwrap();
    let_the_clock_tick(&data);
    act(&data, &data.path("a"), &data.root.path().join("spare"));
    data.push_out_the_old();
    assert_eq!(data.stems(ReplayState::Kept), [stem]);
    assert!(fs::read(data.path(stem)).unwrap() == bytes);
    assert_eq!(data.stems(ReplayState::Recorded).len(), 3, "it does not count toward the cap");
}

#[test]
fn one_that_is_kept_renamed_or_copied_survives() {
    assert_survives("a", |data, _, _| data.folder.keep("a.sortie").unwrap());
    assert_survives("b", |data, file, _| fs::rename(file, data.path("b")).unwrap());
    assert_survives("b", |data, file, _| _ = fs::copy(file, data.path("b")).unwrap());
}

#[test]
fn one_that_is_written_again_survives() {
    assert_survives("a", |_, file, _| fs::write(file, fs::read(file).unwrap()).unwrap());
}

/// Windows shows none of these in a file's stamp.
#[test]
#[cfg(unix)]
fn one_that_is_copied_back_moved_back_restored_with_its_time_or_linked_survives() {
    assert_survives("a", |_, file, spare| {
        fs::copy(file, spare).unwrap();
        fs::rename(spare, file).unwrap();
    });
    assert_survives("a", |_, file, spare| {
        fs::rename(file, spare).unwrap();
        fs::rename(spare, file).unwrap();
    });
    assert_survives("a", |_, file, _| {
        let modified = file.metadata().unwrap().modified().unwrap();
        fs::write(file, fs::read(file).unwrap()).unwrap();
        File::open(file).unwrap().set_modified(modified).unwrap();
    });
    assert_survives("a", |data, file, spare| {
        fs::rename(file, spare).unwrap();
        std::os::unix::fs::symlink(spare, file).unwrap();
        assert_eq!(data.folder.read_finished("a.sortie", |_| true).err(), Some(FolderError::Missing));
    });
}

#[test]
fn one_whose_entry_is_lost_damaged_or_from_a_later_release_survives() {
    let entry = |data: &Data| data.folder.path().join(".ledger/a.sortie.json");
    assert_survives("a", |data, _, _| fs::remove_dir_all(data.folder.path().join(".ledger")).unwrap());
    assert_survives("a", |data, _, _| fs::write(entry(data), "{\"version\":1,\"sta").unwrap());
    assert_survives("a", |data, _, _| {
        let later = fs::read_to_string(entry(data)).unwrap().replace("\"version\":1", "\"version\":2");
        fs::write(entry(data), later).unwrap();
    });
}

#[test]
fn one_that_is_renamed_or_overwritten_while_it_is_recorded_survives() {
    let data = Data::new();
    let [mut renamed, mut overwritten] = ["a", "b"].map(|stem| data.begin(stem, None).unwrap());
    fs::rename(data.path("a"), data.path("mine")).unwrap();
    for stem in ["a", "b"] {
        fs::write(data.path(stem), "mine").unwrap();
    }
    renamed.add_part(&part(0)).unwrap();
    assert!(matches!(overwritten.add_part(&part(0)), Err(RecordingError::Changed)));
    drop((renamed, overwritten));
    data.push_out_the_old();
    assert_eq!(data.stems(ReplayState::Kept), ["a", "b", "mine"]);
    assert_eq!(fs::read(data.path("b")).unwrap(), b"mine");
}

#[test]
#[cfg(unix)]
fn the_pinned_entry_claims_a_file_that_has_its_stamp() {
    use std::os::unix::fs::MetadataExt;

    let data = Data::new();
    data.record("a");
    let file = data.path("a").metadata().unwrap();
    let pinned = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/version-2/server/ledger-entry.json");
    let mut entry = fs::read_to_string(pinned).unwrap();
    fs::write(data.folder.path().join(".ledger/a.sortie.json"), &entry).unwrap();
    assert_eq!(data.stems(ReplayState::Kept), ["a"]);

    // No file that is checked out can have the pinned numbers, so they give way to this one's.
    for (pinned, own) in [
        (":5623,", format!(":{},", file.len())),
        (":1798779598,", format!(":{},", file.mtime())),
        (":328710043}", format!(":{}}}", file.mtime_nsec())),
        (":10011717,", format!(":{},", file.ino())),
        ("[1798779598,328710043]", format!("[{},{}]", file.ctime(), file.ctime_nsec())),
    ] {
        entry = entry.replace(pinned, &own);
    }
    fs::write(data.folder.path().join(".ledger/a.sortie.json"), &entry).unwrap();
    assert_eq!(data.stems(ReplayState::Recorded), ["a"]);
}

#[test]
fn one_that_is_deleted_while_keep_waits_for_the_folder_is_said_to_be_missing() {
    let data = Data::new();
    data.record("a");
    let lock = LockedFile::lock(&data.folder.path().join(".ledger/folder")).unwrap();
    thread::scope(|scope| {
        let keeping = scope.spawn(|| data.folder.keep("a.sortie"));
        // The answer is the same if the thread has not yet got as far as the lock.
        thread::sleep(Duration::from_millis(50));
        fs::remove_file(data.path("a")).unwrap();
        drop(lock);
        assert_eq!(keeping.join().unwrap(), Err(FolderError::Missing));
    });
}

#[test]
fn no_name_leads_out_of_the_folder_or_to_anything_but_a_replay() {
    let data = Data::new();
    data.record("a");
    let outside = data.root.path().join("outside.sortie");
    fs::copy(data.path("a"), &outside).unwrap();
    fs::copy(data.path("a"), data.folder.path().join("notes.txt")).unwrap();
    fs::create_dir(data.path("folder")).unwrap();
    let long = "a".repeat(5000) + ".sortie";
    let paths =
        ["../outside.sortie", outside.to_str().unwrap(), "./a.sortie", "a.sortie/", "maps/../a.sortie"];
    for name in paths.into_iter().chain(["", "notes.txt", "folder.sortie", "a\0.sortie", &long]) {
        assert_eq!(data.folder.read_finished(name, |_| true).err(), Some(FolderError::Missing), "{name}");
        assert_eq!(data.folder.keep(name), Err(FolderError::Missing), "{name}");
        assert_eq!(data.folder.delete(name), Err(FolderError::Missing), "{name}");
    }

    let longest = "é".repeat(124);
    fs::rename(data.path("a"), data.path(&longest)).unwrap();
    data.folder.keep(&format!("{longest}.sortie")).unwrap();
    data.folder.delete(&format!("{longest}.sortie")).unwrap();
    assert!(data.folder.list().unwrap().is_empty() && outside.exists());
}
