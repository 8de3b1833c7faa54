//! The replays and match records that a server stores, and the commands that read them.

#[cfg(target_os = "linux")]
mod full_disk;
mod records;
mod room_on_disk;
mod rounds;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use sortie_netclient::{ClientThread, Viewer};
use sortie_protocol::Phase;
use sortie_replay::{ReplayEntry, ReplayFolder, ReplayState, find_map, open_file};
use sortie_tests::{Finished, Served, eventually, server_command};

use crate::wait_for;

/// A room whose round goes on for as long as a test needs.
const LONG_ROUND: &str = "--mode deathmatch --map foundry --bots 3 --score-limit 1000";

fn read_replay(file: &Path) -> Finished {
    Finished::of(server_command("replay --json").arg(file))
}

/// Waits until the server lists that many matches, and returns them.
#[track_caller]
fn matches(served: &Served, count: usize) -> Vec<Value> {
    let mut listed = Vec::new();
    eventually(|| {
        listed = served.admin("matches --json").json(0)["matches"].as_array().unwrap().clone();
        listed.len() >= count
    });
    assert_eq!(listed.len(), count);
    listed
}

fn replay_of(served: &Served, record: &Value) -> PathBuf {
    served.data_dir.join("replays").join(record["replay"].as_str().unwrap())
}

fn wait_for_play(player: &ClientThread) {
    wait_for(player, |client| matches!(client.room().phase, Phase::Playing { .. }));
}

/// Waits until a round is being recorded in that data folder, and its first part is on the disk.
#[track_caller]
fn recording_in(data_dir: &Path) -> ReplayEntry {
    let has_begun =
        |entry: &ReplayEntry| entry.state == ReplayState::Recording && open_file(&entry.path).is_ok();
    let mut found = None;
    eventually(|| {
        found = ReplayFolder::of(data_dir).list().unwrap().into_iter().find(has_begun);
        found.is_some()
    });
    found.unwrap()
}

/// Plays a replay to its end as the game's viewer does, and returns how many seconds that took on its clock.
#[track_caller]
fn watch(file: &Path) -> f64 {
    let mut replay = open_file(file).unwrap();
    let map = find_map(&mut replay, file).unwrap();
    let mut viewer = Viewer::new(replay, &sortie_games::games()).unwrap();
    if let Some(map) = map {
        let load = viewer.required_file().unwrap().load;
        viewer.supply_file(load(map.into()).unwrap()).unwrap();
    }
    let step = Duration::from_millis(100);
    let steps = (1..10_000).find(|_| {
        viewer.advance(step).unwrap();
        viewer.is_at_end()
    });
    (step * steps.unwrap()).as_secs_f64()
}
