//! `bench`, `check`, and the files that a host gives a server.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;
use sortie_crypt::Crypt;
use sortie_tests::{Finished, Guest, Served, server_command};

use crate::{dialler, join, number, repository, wait_for, write};

const SERVE: &str = "--bind 127.0.0.1 --port 0";

fn level(name: &str, rows: &str) -> String {
    format!("name = \"{name}\"\ngrid = \"\"\"\n{rows}\n\"\"\"\n")
}

fn check(file: &Path) -> Finished {
    Finished::of(server_command("check --json").arg(file))
}

#[test]
fn bench_times_a_real_fight_by_phase() {
    let report =
        Finished::of(&mut server_command("bench --players 4 --npcs 16 --rooms 2 --seconds 8 --json"));
    let report = report.json(0);
    for field in ["tick_ms_mean", "tick_ms_p99", "shots", "kills", "down_bytes_per_s", "stale_ms_max"] {
        assert!(number(&report, field) > 0.0, "{field} in {report}");
    }
    assert!((15.0..=16.0).contains(&number(&report, "living_npcs_mean")), "{report}");
    let phases = ["receive", "bots", "simulate", "snapshot", "send"].map(|it| number(&report["phases"], it));
    assert!((phases.iter().sum::<f64>() - number(&report, "tick_ms_mean")).abs() < 0.01, "{report}");
}

#[test]
fn bench_plays_the_shooters_other_modes_with_no_guards_and_refuses_the_rest() {
    let args = "bench --mode ctf --map foundry --players 6 --seconds 8 --json";
    let report = Finished::of(&mut server_command(args)).json(0);
    assert!(number(&report, "shots") > 0.0 && number(&report, "living_npcs_mean") == 0.0, "{report}");
    for (args, cause) in
        [("bench --mode flight", "not one of the shooter's modes"), ("bench --map yrad", "no map called")]
    {
        assert!(Finished::of(&mut server_command(args)).complaint().contains(cause), "{args}");
    }
}

#[test]
fn bench_records_a_replay_over_no_other_file_and_seeks_through_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("bench.sortie");
    let record =
        || Finished::of(server_command("bench --players 2 --npcs 4 --seconds 2 --json --record").arg(&file));
    let report = record().json(0);
    assert_eq!(number(&report, "replay_bytes"), file.metadata().unwrap().len() as f64);
    assert!(number(&report, "unrecorded_tick_ms_mean") > 0.0, "{report}");
    assert!(record().complaint().contains("exists"));
    let report = Finished::of(server_command("bench --json --seek").arg(&file)).json(0);
    assert!(
        (6.0..8.0).contains(&number(&report, "seconds")) && number(&report, "seek_ms_max") > 0.0,
        "{report}"
    );
}

#[test]
fn bench_measures_a_flight_room_beside_an_overloaded_one() {
    let report = Finished::of(&mut server_command("bench --overload --seconds 3 --json")).json(0);
    for field in
        ["heavy_load", "heavy_snapshots_per_s", "flight_snapshots_per_s", "status_ms_max", "join_ms_max"]
    {
        assert!(number(&report, field) > 0.0, "{field} in {report}");
    }
}

#[test]
fn check_gives_the_known_answers_and_exits_1_for_a_level_that_cannot_be_won() {
    let folder = repository().join("shared/crypt/tests/cases");
    let cases: BTreeMap<String, Value> =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert_eq!(cases.len(), 15);
    for (name, expected) in cases {
        let report = check(&folder.join(&name)).json(i32::from(expected["solvable"] != true));
        for field in ["solvable", "shortest", "states"] {
            assert_eq!(report.get(field), expected.get(field), "{field} of {name}");
        }
        assert_eq!(report.get("solution").map(Value::is_null), Some(expected["solution"].is_null()));
    }
}

#[test]
fn check_counts_the_parts_of_a_map() {
    let report = check(&repository().join("assets/maps/foundry.glb")).json(0);
    assert!(["triangles", "nav_polygons", "spawns"].iter().all(|field| number(&report, field) > 4.0));
}

#[test]
fn a_bad_level_is_refused_with_its_file_place_and_cause_by_check_and_by_the_server() {
    let folder = tempfile::tempdir().unwrap();
    let wide = format!(">.D{}", ".".repeat(62));
    for (text, words) in [
        (level("A", ">.D\n..D"), ["line 4, column 3", "second door"]),
        (level("A", ">.D\n.?."), ["line 4, column 2", "?"]),
        (level("A", ">.."), ["line ", "door"]),
        (level("A", ">#.\n..D"), ["line 3, column 1", "sword"]),
        (level("A", &wide), ["line 3, column 65", "64"]),
        ("name = \"A\"\ngrid =\u{a0}'>.D'".into(), ["line 2, column 7", "no-break"]),
        ("\u{feff}grid = ''".into(), ["line 1, column 8", "no door"]),
        ("name = “A”".into(), ["line 1, column 8", "curly quotes"]),
        (format!("```toml\n{}```", level("A", ">.D")), ["line 1, ", "Markdown"]),
        ("name = \"A\"\ngrd = 1".into(), ["line 2, column 1", "grd"]),
    ] {
        let file = write(&folder, "bad.toml", text);
        let hosted = Finished::of(server_command(SERVE).args(["--mode", "crypt", "--map"]).arg(&file));
        for finished in [check(&file), hosted] {
            let complaint = finished.complaint();
            assert!(
                complaint.contains("bad.toml: ") && words.iter().all(|it| complaint.contains(it)),
                "{complaint}"
            );
        }
    }
    assert!(
        check(&write(&folder, "latin.toml", b"name = 'Zo\xeb'")).complaint().contains("save it as UTF-8")
    );
    assert!(check(&folder.path().join("absent.toml")).complaint().contains("absent.toml: "));
}

#[test]
fn a_hosts_own_level_or_folder_of_levels_is_played_in_order_of_name() {
    let folder = tempfile::tempdir().unwrap();
    let second = write(&folder, "Level 10.TOML", level("Second", ">..D"));
    write(&folder, "level 2.toml", format!("\u{feff}{}", level("First", ">.d ")).replace('\n', "\r\n"));
    write(&folder, "._a.toml", [0, 5, 22, 7]);
    write(&folder, "notes.txt", "no level");
    for (path, played) in
        [(second.as_path(), &[("Second", 3)][..]), (folder.path(), &[("First", 2), ("Second", 3)])]
    {
        let served = Served::by(server_command(SERVE).args(["--mode", "crypt", "--map"]).arg(path));
        assert_eq!(dialler(served.address).info().unwrap().rooms[0].map, played[0].0);
        let bot = join(served.address, Guest::bot());
        for &(name, par) in played {
            wait_for(&bot, |client| {
                let level = client.replica::<Crypt>().unwrap().level();
                (level.name(), level.par()) == (name, Some(par))
            });
        }
    }
}

#[test]
fn check_reports_on_each_level_of_a_folder_in_the_order_of_play() {
    let folder = tempfile::tempdir().unwrap();
    assert!(check(folder.path()).complaint().ends_with("this folder has no .toml level in it"));
    for (name, row) in [("10.toml", ">...D"), ("2.toml", ">..D"), ("1.toml", ">.D")] {
        write(&folder, name, level("A", row));
    }
    let pars = |report: Value| -> Vec<String> {
        let levels = report["levels"].as_array().unwrap().iter();
        levels.map(|it| format!("{} {}", it["file"].as_str().unwrap(), it["shortest"])).collect()
    };
    assert_eq!(pars(check(folder.path()).json(0)), ["1.toml 2", "2.toml 3", "10.toml 4"]);

    write(&folder, "3.toml", level("A", ">.~D"));
    assert_eq!(pars(check(folder.path()).json(1)), ["1.toml 2", "2.toml 3", "3.toml null", "10.toml 4"]);
    let plain = Finished::of(server_command("check").arg(folder.path()));
    assert!(plain.stdout.starts_with("1.toml: solvable in 2 turns"), "{plain:?}");
    assert!(plain.stderr.ends_with("no solution was found for 3.toml\n"), "{plain:?}");
}

#[test]
fn check_says_which_kinds_of_file_it_reads() {
    let folder = tempfile::tempdir().unwrap();
    let models = [write(&folder, "a.obj", "v 0 0 0\n"), write(&folder, "a.fbx", [0xff, 0, 1])];
    for file in models.into_iter().chain([folder.path().join("absent.obj")]) {
        assert!(check(&file).complaint().contains("a map (.glb or .gltf), a crypt level (.toml)"));
    }
    assert_eq!(check(&write(&folder, "level.txt", level("A", ">.D"))).json(0)["shortest"], 2);
}

#[test]
fn a_map_that_is_not_there_is_named() {
    for (args, words) in [
        ("--map yrad", "no map called \"yrad\"; the maps are: yard"),
        ("--mode crypt --map frist-steps", "frist-steps: there is no such file, folder or shipped level"),
        ("--mode flight --map yard", "flight has no maps"),
    ] {
        let finished = Finished::of(&mut server_command(&format!("{SERVE} {args}")));
        assert!(finished.complaint().contains(words), "{finished:?}");
    }
}

#[test]
fn wrong_usage_exits_2() {
    for args in ["--mode chess", "--max-players 256", "bots", "bots --connect localhost:0", "check"] {
        assert_eq!(Finished::of(&mut server_command(args)).code, Some(2), "{args}");
    }
}
