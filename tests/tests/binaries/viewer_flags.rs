//! The game's flags for watching. It has no display here, so each refusal must come before it opens a window, and a
//! complaint about the display shows that all else was in order.

use std::fs;
use std::path::Path;

use sortie_games::ModeName;
use sortie_server::{RoomConfig, Tunings};
use sortie_tests::{Finished, Guest, Recordings, Served, client_command};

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

/// A few seconds of Ada's flight, cut short.
fn flight_replay() -> Vec<u8> {
    let room = RoomConfig::for_mode(ModeName::Flight, None, &Tunings::default()).unwrap();
    let (mut sim, mut recordings) = Recordings::sim_of(room, 1);
    sim.join(Guest::person("Ada").on_autopilot());
    sim.until(30.0, |_| {
        recordings.replays().pop().is_some_and(|bytes| sortie_replay::Replay::from_bytes(bytes).is_ok())
    });
    recordings.replays().remove(0)
}

#[test]
fn a_replay_is_checked_before_the_window_opens() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let replay = flight_replay();
    let mut damaged = replay.clone();
    damaged[replay.len() / 2] ^= 1;
    for (name, bytes) in [("good", &replay[..]), ("damaged", &damaged), ("text", b"not a replay at all")] {
        fs::write(folder.join(name), bytes).unwrap();
    }

    assert_says(folder, "--replay good --at 9999 --follow ada --camera free --paused", NO_DISPLAY);
    assert_says(folder, "--replay missing", "Cannot play missing: there is no such file");
    assert_says(folder, "--replay .", "it is a folder");
    assert_says(folder, "--replay text", "Cannot play text: it is not a Sortie replay");
    assert_says(folder, "--replay damaged", "Cannot play damaged: it is damaged");
    assert_says(folder, "--replay good --follow Grace", "nobody in it is called Grace; its players are Ada");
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
