//! Reading what is stored: the pinned match records, and replays that are not as they should be.

use std::fs::{self, File};
use std::path::Path;

use serde_json::{Value, json};
use sortie_games::ModeName;
use sortie_server::{RoomConfig, Tunings};
use sortie_tests::{Finished, Guest, Recordings, Served, server_command};

use super::read_replay;
use crate::admin::{CLEANED_NAME, HOSTILE_NAME, http};
use crate::{repository, write};

fn pinned_records() -> String {
    fs::read_to_string(repository().join("tests/version-2/server/matches.jsonl")).unwrap()
}

#[test]
fn the_pinned_match_records_are_listed_as_they_were_stored() {
    let served = Served::start("--mode flight");
    assert_eq!(served.admin("matches").stdout, "No round has been played yet.\n");
    fs::write(served.data_dir.join("matches.jsonl"), pinned_records()).unwrap();
    let listed = |line| {
        let mut record: Value = serde_json::from_str(line).unwrap();
        record["replay_deleted"] = record["replay"].is_string().into();
        record
    };
    let expected: Vec<_> = pinned_records().lines().rev().map(listed).collect();
    assert_eq!(served.admin("matches --json").json(0), json!({"matches": expected}));
    assert_eq!(
        served.admin("matches --limit 1").stdout,
        "2027-01-01T04:30:00Z  ctf: ctf on citadel, 6:12. Team Moon won
  replay 2027-01-01-043000-ctf-citadel.sortie, which has since been deleted
  kind     points   kills  deaths  team  stayed  name
  person       31      16       4  Moon  yes     Zoë 李
  fill-in       9       9      12  Sun   yes     Rivet
  bot          -1       0       2  Sun   no      Piston
"
    );
    assert!(served.admin("matches --limit 1001").complaint().contains("at most 1000"));
    assert_eq!(http(served.admin, "GET /v1/admin/matches", "").0, 401);

    // A later release's fields and results are passed over, its next version is left out, and an editor's text is cleaned.
    let mut later = expected[0].clone();
    later["weather"] = json!({"rain": true});
    later["result"] = json!("forfeited");
    later["players"][0]["name"] = json!(HOSTILE_NAME);
    let next_version = later.to_string().replace("\"version\":1", "\"version\":2");
    fs::write(served.data_dir.join("matches.jsonl"), format!("\u{feff}{later}\r\n{next_version}\r\n"))
        .unwrap();
    let listed = served.admin("matches --json").json(0)["matches"].take();
    assert_eq!(listed.as_array().unwrap().len(), 1);
    assert_eq!([&listed[0]["result"], &listed[0]["players"][0]["name"]], ["unknown", CLEANED_NAME]);
}

/// A replay of a race that one of two pilots leaves, and from which the other has scored.
fn flight_replay() -> Vec<u8> {
    let room = RoomConfig::for_mode(ModeName::Flight, None, &Tunings::default()).unwrap();
    let (mut sim, mut recordings) = Recordings::sim_of(RoomConfig { bots: 3, ..room }, 1);
    sim.join(Guest::person("Ada").on_autopilot());
    let bob = sim.join(Guest::person("Bob").on_autopilot());
    sim.until_playing();
    for second in 0..10 {
        sim.run(1.0);
        recordings.collect();
        if second == 5 {
            sim.leave(bob);
        }
    }
    drop(sim);
    recordings.replays().remove(0)
}

#[test]
fn a_replay_without_its_ending_gives_the_same_scoreboard_from_its_last_frame_and_says_so() {
    let (folder, bytes) = (tempfile::tempdir().unwrap(), flight_replay());
    let whole = read_replay(&write(&folder, "whole.sortie", &bytes)).json(0);
    let file = write(&folder, "cut.sortie", &bytes[..bytes.len() - 40]);
    let cut = read_replay(&file).json(0);
    assert_eq!([&whole["cut_short"], &cut["cut_short"]], [false, true]);
    assert_eq!([&cut["players"], &cut["seconds"]], [&whole["players"], &whole["seconds"]]);
    let players = cut["players"].as_array().unwrap();
    assert!(
        players[0]["points"].as_i64() > Some(0) && players.iter().any(|it| it["left_early"] == true),
        "{cut}"
    );
    let text = Finished::of(server_command("replay").arg(file)).stdout;
    assert!(
        text.contains("It was cut short") && text.contains("stars") && text.contains("  Ada\n"),
        "{text}"
    );
}

#[test]
fn whatever_is_not_a_sound_replay_is_refused_in_one_sentence() {
    let (folder, bytes) = (tempfile::tempdir().unwrap(), flight_replay());
    let assert_refused = |file: &Path, cause: &str| {
        let finished = read_replay(file);
        let sentence = finished.complaint();
        assert!(sentence.contains(file.to_str().unwrap()) && sentence.contains(cause), "{sentence}");
    };
    let mut damaged = bytes.clone();
    damaged[bytes.len() * 3 / 4] ^= 1;
    assert_refused(&write(&folder, "damaged.sortie", damaged), "it is damaged");
    assert_refused(&write(&folder, "empty.sortie", ""), "ends before anything happens");
    assert_refused(&write(&folder, "text.sortie", pinned_records()), "it is not a Sortie replay");
    assert_refused(&folder.path().join("missing.sortie"), "there is no such file");
    assert_refused(folder.path(), "it is a folder");
    let huge = write(&folder, "huge.sortie", bytes);
    File::options().write(true).open(&huge).unwrap().set_len(2 << 30).unwrap();
    assert_refused(&huge, "a replay may have at most");
    if cfg!(unix) {
        let pipe = folder.path().join("pipe.sortie");
        assert_eq!(Finished::of(std::process::Command::new("mkfifo").arg(&pipe)).code, Some(0));
        assert_refused(&pipe, "it is a pipe");
    }
}
