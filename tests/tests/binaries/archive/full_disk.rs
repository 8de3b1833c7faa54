//! A disk that fills up, or cannot be written, costs replays and nothing else.

use std::fs::{self, File};
use std::io;
use std::process::Command;

use sortie_netclient::{ClientThread, FileFetcher};
use sortie_tests::{Finished, Guest, Island, Served, eventually, server_command};

use super::{LONG_ROUND, matches, read_replay, recording_in, replay_of, watch};
use crate::admin::http;
use crate::{dialler, join, wait_for};

fn failures(served: &Served) -> u64 {
    let metrics = http(served.admin, "GET /metrics", "").1;
    let count = metrics.lines().find_map(|line| line.strip_prefix("sortie_recording_failures_total "));
    count.unwrap().parse().unwrap()
}

fn skip_round(served: &Served, player: &ClientThread) {
    let round = player.with(|client, _| client.room().round);
    served.admin("next --json").json(0);
    wait_for(player, |client| client.room().round != round);
    player.with(|client, _| client.ready());
}

#[test]
fn a_replay_is_cut_short_and_plays_bans_and_spectators_go_on_and_a_later_round_is_recorded() {
    let Some(_island) = Island::enter("") else { return };
    let disk = tempfile::tempdir().unwrap();
    let mount = |options: &str| {
        let mut command = Command::new("mount");
        let mounted = Finished::of(command.args(["-t", "tmpfs", "-o", options, "none"]).arg(disk.path()));
        assert_eq!(mounted.code, Some(0), "{mounted:?}");
    };
    mount("size=2m");
    let mut command = server_command(&format!(
        "--bind 127.0.0.1 --port 0 {LONG_ROUND} --spectator-delay-seconds 0 --data-dir"
    ));
    let mut served = Served::by(command.arg(disk.path()));
    served.data_dir = disk.path().into();
    let ada = join(served.address, Guest::person("Ada"));
    let cut = recording_in(disk.path());

    let mut filler = File::create(disk.path().join("filler")).unwrap();
    io::copy(&mut io::repeat(0), &mut filler).unwrap_err();
    assert!(served.process.logged("a replay was cut short").contains("No space left"));
    assert!(served.admin(&format!("keep {}", cut.name)).complaint().contains("still being played"));
    skip_round(&served, &ada);
    assert_eq!(replay_of(&served, &matches(&served, 1)[0]), cut.path);
    assert!(watch(&cut.path) > 1.0 && read_replay(&cut.path).json(0)["cut_short"] == true);

    // A twentieth of the disk is too little for a replay to be given any of it.
    filler.set_len(filler.metadata().unwrap().len() - 100_000).unwrap();
    eventually(|| failures(&served) == 3);
    served.admin("ban 192.0.2.1 --json").json(0);
    let contact = dialler(served.address).contact().unwrap();
    let mut feed = contact.spectate(None, None, &sortie_games::games(), FileFetcher::new(None));
    eventually(|| feed.take_viewer().unwrap().is_some());

    filler.set_len(0).unwrap();
    skip_round(&served, &ada);
    let whole = recording_in(disk.path());
    assert_eq!(ada.with(|client, _| (client.ended().cloned(), client.stats().resumes)), (None, 0));
    served.process.signal("TERM");
    let finished = served.process.finish();
    assert_eq!(
        (finished.code, finished.stderr.matches("play goes on").count()),
        (Some(0), 1),
        "{finished:?}"
    );
    let stored = fs::read_to_string(disk.path().join("matches.jsonl")).unwrap();
    let replay =
        |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["replay"].as_str().map(String::from);
    assert_eq!(stored.lines().map(replay).collect::<Vec<_>>(), [Some(cut.name), None, Some(whole.name)]);

    drop((filler, ada));
    mount("remount,ro");
    served.restart();
    served.data_dir = disk.path().into();
    let bob = join(served.address, Guest::person("Bob"));
    assert!(served.process.logged("a round is not being recorded").contains("Read-only file system"));
    drop(bob);
    assert!(matches(&served, 4)[0]["replay"].is_null());
    // The temporary folder cannot be removed while it is mounted.
    Finished::of(Command::new("umount").arg("--lazy").arg(disk.path()));
}
