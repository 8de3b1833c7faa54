//! The cap on a server's replays, and the setting that turns them off.

use std::fs;
use std::path::Path;

use sortie_replay::{ReplayFolder, ReplayState};
use sortie_tests::{Guest, Served, server_command};

use super::{LONG_ROUND, matches, recording_in};
use crate::{join, wait_for};

/// Records files of 400 kB each, as a server with a larger cap would have.
fn record_old(data_dir: &Path, stems: &[&str]) {
    for stem in stems {
        let mut recording = ReplayFolder::of(data_dir).record(stem, b"old", None, 1 << 30).unwrap();
        recording.add_part(&vec![1; 400_000]).unwrap();
    }
}

fn names(data_dir: &Path, state: ReplayState) -> Vec<String> {
    let entries = ReplayFolder::of(data_dir).list().unwrap().into_iter();
    entries.filter(|entry| entry.state == state).map(|entry| entry.name).collect()
}

#[test]
fn a_round_makes_room_by_deleting_the_oldest_recordings_and_nothing_of_the_hosts() {
    let served = Served::start(&format!("{LONG_ROUND} --replay-megabytes 1"));
    let data = &served.data_dir;
    record_old(data, &["1", "2", "3", "4", "5", "6"]);
    served.admin("keep 1.sortie --json").json(0);
    fs::copy(data.join("replays/3.sortie"), data.join("replays/0.sortie")).unwrap();
    fs::rename(data.join("replays/2.sortie"), data.join("replays/2-final.sortie")).unwrap();

    let _ada = join(served.address, Guest::person("Ada"));
    recording_in(data);
    assert_eq!(names(data, ReplayState::Recorded), ["6.sortie", "5.sortie"]);
    assert_eq!(names(data, ReplayState::Kept), ["2-final.sortie", "1.sortie", "0.sortie"]);
    assert!(served.admin("keep 3.sortie").complaint().contains("there is no such replay"));
}

#[test]
fn with_no_room_for_replays_none_is_stored_or_deleted_and_matches_are_still_recorded() {
    let mut command = server_command("--bind 127.0.0.1 --port 0 --mode crypt");
    let served = Served::by(command.env("SORTIE_REPLAY_MEGABYTES", "0"));
    record_old(&served.data_dir, &["1"]);
    let ada = join(served.address, Guest::person("Ada").on_autopilot());
    wait_for(&ada, |client| client.room().standings()[0].1.score.tallies[0] > 0);
    drop(ada);
    let record = matches(&served, 1).remove(0);
    assert!(
        record["replay"].is_null() && record["players"][0]["tallies"]["turns"].as_u64() > Some(0),
        "{record}"
    );
    assert!(served.admin("matches").stdout.contains("no replay was stored"));
    assert_eq!(names(&served.data_dir, ReplayState::Recorded), ["1.sortie"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_replay_that_cannot_be_deleted_keeps_its_map_and_the_next_oldest_goes_instead() {
    use std::process::Command;

    use sortie_tests::{Finished, Island};

    let Some(_island) = Island::enter("") else { return };
    let data = tempfile::tempdir().unwrap();
    let folder = ReplayFolder::of(data.path());
    let record = |stem, map: Option<&'static [u8]>| {
        let map = map.map(|bytes| (sortie_core::FileId::of(bytes).into(), bytes));
        folder.record(stem, b"old", map, 1_000_000).unwrap().add_part(&vec![1; 400_000]).unwrap();
    };
    let maps = || folder.path().join("maps").read_dir().unwrap().count();
    let run = |command: &mut Command| assert_eq!(Finished::of(command).code, Some(0));
    record("1", Some(b"a map"));
    // Not even root can delete a mount point.
    let stuck = folder.path().join("1.sortie");
    run(Command::new("mount").arg("--bind").args([&stuck, &stuck]));
    for stem in ["2", "3", "4"] {
        record(stem, None);
    }
    assert_eq!(names(data.path(), ReplayState::Recorded), ["4.sortie", "1.sortie"]);
    assert_eq!(maps(), 1);

    run(Command::new("umount").arg(&stuck));
    record("5", None);
    assert_eq!(names(data.path(), ReplayState::Recorded), ["5.sortie", "4.sortie"]);
    assert_eq!(maps(), 0);
}
