//! The campaign's chapters and maps, and survival, as a host names them.

use sortie_shooter::{Rules, Shooter};
use sortie_tests::{Finished, Guest, Served, server_command};

use crate::{join, write};

/// The stage that a player who joins that room finds, and its chapter's map.
fn story_in(served: &Served, room: &str) -> (u8, String) {
    let ada = join(served.address, Guest::person("Ada").room(room));
    let story = ada.with(|client, _| client.room().story.clone()).unwrap();
    (story.stage, story.map)
}

#[test]
fn a_chapter_comes_from_the_flag_the_room_the_file_or_the_operator() {
    let folder = tempfile::tempdir().unwrap();
    let text = "chapter = 2\n[[room]]\nname = 'a'\nmode = 'campaign'\n\
                [[room]]\nname = 'b'\nmode = 'campaign'\nchapter = 3\nmap = 'yard'";
    let file = write(&folder, "s.toml", text);
    let served = Served::by(server_command("--bind 127.0.0.1 --port 0 --config").arg(&file));
    assert_eq!(["a", "b"].map(|room| story_in(&served, room)), [(4, "foundry".into()), (7, "yard".into())]);

    served.admin("mode campaign --chapter 1 --room b");
    assert_eq!(story_in(&served, "b"), (1, "yard".into()));
    assert!(served.admin("mode flight --chapter 2").complaint().ends_with("has no chapters."));

    let served = Served::start("--mode campaign --chapter 3");
    assert_eq!(story_in(&served, "campaign"), (7, "citadel".into()));
}

#[test]
fn a_chapter_that_the_campaign_lacks_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let checked = Finished::of(server_command("check --config").arg(write(&folder, "s.toml", "chapter = 4")));
    assert!(
        checked.complaint().ends_with("line 1: chapter: it must be 1, 2 or 3"),
        "{}",
        checked.complaint()
    );
    let flagged = Finished::of(&mut server_command("--mode campaign --chapter 0"));
    assert!(flagged.stderr.contains("it must be 1, 2 or 3"), "{}", flagged.stderr);
}

#[test]
fn survival_is_a_mode_for_the_operator_and_for_the_benchmark() {
    let served = Served::start("--mode flight");
    let said = served.admin("mode survival --map foundry").stdout;
    assert_eq!(said, "The room \"flight\" now plays survival on \"foundry\".\n");
    let ada = join(served.address, Guest::person("Ada"));
    assert_eq!(ada.with(|client, _| client.replica::<Shooter>().unwrap().setup.rules), Rules::Survival);

    let bench = "bench --mode survival --map foundry --players 1 --npcs 3 --seconds 1 --json";
    let report: serde_json::Value =
        serde_json::from_str(&Finished::of(&mut server_command(bench)).stdout).unwrap();
    assert!(report["living_npcs_mean"].as_f64().unwrap() > 2.0, "{report}");
}
