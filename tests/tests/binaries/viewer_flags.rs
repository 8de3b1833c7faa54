//! The game's flags for watching. It has no display here, so each refusal must come before it opens a window, and a
//! complaint about the display shows that all else was in order.

use std::fs;
use std::path::Path;

use sortie_core::Tick;
use sortie_replay::{Replay, encode_opening};
use sortie_tests::{Finished, Served, client_command};

/// Ada and some bots, on a map that the replay carries.
const OWN_MAP: &[u8] = include_bytes!("../../replays/format-1/own-map.sortie");
const NO_DISPLAY: &str = "There is no display";

/// Runs the game in `folder`, which is its data folder too.
fn run(folder: &Path, flags: &str) -> Finished {
    Finished::of(client_command(flags).current_dir(folder).args(["--data-dir", "."]))
}

#[track_caller]
fn assert_says(folder: &Path, flags: &str, words: &str) {
    let finished = run(folder, flags);
    let sentence = finished.complaint();
    assert!(
        sentence.contains(words) && sentence.ends_with('.') && !sentence.contains(". "),
        "{flags}: {sentence}"
    );
}

/// The replay without the map that it carries.
fn without_map(replay: &'static [u8]) -> Vec<u8> {
    let mut replay = Replay::from_bytes(replay).unwrap();
    let mut bytes = encode_opening(replay.header());
    let mut place = replay.start_for(Tick(0)).unwrap();
    while let Some(part) = replay.next_part(&mut place).unwrap() {
        bytes.extend(part.encode());
    }
    bytes
}

#[test]
fn a_replay_is_checked_before_the_window_opens() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let mut damaged = OWN_MAP.to_vec();
    damaged[OWN_MAP.len() / 2] ^= 1;
    let mapless = without_map(OWN_MAP);
    let files =
        [("good", OWN_MAP), ("damaged", &damaged), ("mapless", &mapless), ("text", b"not a replay at all")];
    for (name, bytes) in files {
        fs::write(folder.join(name), bytes).unwrap();
    }

    assert_says(folder, "--replay good --at 9999 --follow ada --camera free --paused", NO_DISPLAY);
    assert_says(folder, "--replay missing", "Cannot play missing: there is no such file");
    assert_says(folder, "--replay .", "it is a folder");
    assert_says(folder, "--replay text", "Cannot play text: it is not a Sortie replay");
    assert_says(folder, "--replay damaged", "Cannot play damaged: it is damaged");
    assert_says(folder, "--replay mapless", "map is neither in it nor");
    assert_says(folder, "--replay good --follow Grace", "nobody in it is called Grace; its players are ");
}

#[test]
fn a_flag_for_watching_is_refused_where_it_would_do_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert_says(folder, "--at 5", "are for a replay");
    assert_says(folder, "--solo flight --follow Ada", "are for watching");
    assert_says(folder, "--replay a --autopilot", "no seat");
    for flags in ["--spectate", "--replay a --solo flight", "--replay a --at -1", "--replay a --camera drone"]
    {
        assert_eq!(run(folder, flags).code, Some(2), "{flags}");
    }
}

#[test]
fn a_spectator_is_admitted_or_refused_before_the_window_opens() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let served = Served::start("--mode flight --password sesame");
    let says = |after_address: &str, words| {
        assert_says(folder, &format!("--connect {}{after_address}", served.address), words);
    };
    says(" --spectate --password sesame", NO_DISPLAY);
    says(" --spectate", "needs a password");
    says(" --spectate --password sesame --paused", "are for a replay");
    says("/#room=attic&spectate --password sesame", "no room called");
    says("/#replay=gone.sortie --password sesame --at 3", "no such replay");
}
