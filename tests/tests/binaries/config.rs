//! The config file.

use std::collections::BTreeSet;
use std::net::TcpListener;
use std::time::Duration;

use serde_json::Value;
use sortie_flight::{Flight, Goal};
use sortie_server::Tunings;
use sortie_shooter::{Difficulty, Shooter};
use sortie_tests::{Finished, Guest, Served, server_command};

use crate::{dialler, join, repository, write};

const SERVE: &str = "--bind 127.0.0.1 --port 0";

fn rooms(served: &Served) -> Vec<String> {
    let rooms = dialler(served.address).info().unwrap().rooms;
    rooms.iter().map(|it| format!("{} {} {} {}", it.name, it.mode, it.map, it.max_players)).collect()
}

#[test]
fn the_printed_config_changes_nothing_and_its_examples_work() {
    let (folder, text) = (tempfile::tempdir().unwrap(), Finished::of(&mut server_command("config")).stdout);
    let serve = |text| Served::by(server_command(SERVE).arg("--config").arg(write(&folder, "s.toml", text)));
    assert_eq!(
        dialler(serve(&text).address).info().unwrap(),
        dialler(Served::start("").address).info().unwrap()
    );
    let line =
        |line: &str| line.strip_prefix('#').filter(|it| !it.starts_with(' ')).unwrap_or(line).to_owned();
    let uncommented = text.lines().map(line).collect::<Vec<_>>().join("\n");
    assert_eq!(rooms(&serve(&uncommented))[8], "party flight sky 8");
    assert!(folder.path().join("data/identity.pem").exists());
    let mut printed: toml::Table = toml::from_str(&uncommented).unwrap();
    let mut tuning = printed.remove("tuning").unwrap();
    tuning.as_table_mut().unwrap().insert("difficulty".into(), "normal".into());
    assert_eq!(tuning.try_into(), Ok(Tunings::default()));
}

#[test]
fn check_tries_a_config_and_its_maps_without_serving() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(&folder, "s.toml", "data_dir = 'data'\n[[room]]\nmode = 'crypt'\nmap = 'mine.toml'");
    let check = |args| Finished::of(server_command(args).arg(&file).env("SORTIE_CONFIG", "another.toml"));
    let place = format!("line 4: room[0].map: {}", folder.path().join("mine.toml").display());
    assert!(check("check --config").complaint().contains(&place));
    write(&folder, "mine.toml", "name = 'Mine'\ngrid = '>.D'");
    assert_eq!(check("check --config").stdout, "crypt: crypt on Mine, 16 seats\n");
    assert_eq!(check("check --json --config").json(0)["rooms"][0]["map"], "Mine");
    assert!(check("check").complaint().ends_with("check it with --config"));
    assert!(!folder.path().join("data").exists());
}

#[test]
fn a_flag_comes_before_a_variable_a_room_and_the_top_of_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let text = "name = 'File'\nmax_players = 5\n[[room]]\nmode = 'flight'\n\
                [[room]]\nname = 'Two'\nmode = 'flight'\nmax_players = 2";
    let file = write(&folder, "s.toml", text);
    let serve = |args: &str, variables: &[(&str, &str)]| {
        let mut command = server_command(&format!("{SERVE} {args}"));
        let served = Served::by(command.env("SORTIE_CONFIG", &file).envs(variables.iter().copied()));
        (dialler(served.address).info().unwrap().name, rooms(&served).join(", "))
    };
    let empty = ["SORTIE_NAME", "SORTIE_BOTS", "SORTIE_MODE", "SORTIE_LOG"].map(|name| (name, ""));
    assert_eq!(serve("", &empty), ("File".into(), "flight flight sky 5, Two flight sky 2".into()));
    let variables = [("SORTIE_NAME", "Variable"), ("SORTIE_MAX_PLAYERS", "9")];
    assert_eq!(
        serve("--name Flag", &variables),
        ("Flag".into(), "flight flight sky 9, Two flight sky 9".into())
    );
    assert_eq!(serve("--mode flight", &variables[..1]), ("Variable".into(), "flight flight sky 5".into()));
}

#[test]
fn a_room_has_its_own_playlist_difficulty_and_tuning_over_the_files() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "mine.toml", "name = 'Mine'\ngrid = '>.D'");
    let text = "\u{feff}difficulty = 'easy'\n[tuning.shooter.player]\nhealth = 150\nrun_mps = 7\n\
                [[room]]\nname = 'Ours'\ndifficulty = 'hard'\ntuning.shooter.assault.waves = 2\n\
                playlist = [{ mode = 'assault', map = 'foundry' }, { mode = 'crypt', map = 'mine.toml' }]\n\
                [[room]]\nmode = 'assault'\nmap = 'foundry'\n";
    let file = write(&folder, "s.toml", text.replace('\n', "\r\n"));
    let served = Served::by(server_command(SERVE).arg("--config").arg(file));
    for (room, waves, difficulty) in [("ours", 2, Difficulty::Hard), ("assault", 5, Difficulty::Easy)] {
        join(served.address, Guest::person("Ada").room(room)).with(|client, _| {
            assert_eq!(client.view::<Shooter>(Duration::ZERO).unwrap().own.to.avatar.health, 150);
            let replica = client.replica::<Shooter>().unwrap();
            assert_eq!(
                (replica.full_health(), replica.waves(), replica.setup.difficulty),
                (150, waves, difficulty)
            );
        });
    }
    assert_eq!(served.admin("next").stdout, "The room \"Ours\" now plays crypt on \"Mine\".\n");
}

#[test]
fn flight_has_a_goal_in_a_hosts_own_campaign() {
    let folder = tempfile::tempdir().unwrap();
    let text = "[[room]]\nname = 'a'\ncampaign = true\nplaylist = [{ mode = 'flight' }]\n\
                [[room]]\nname = 'b'\nplaylist = [{ mode = 'flight' }]";
    let served = Served::by(server_command(SERVE).arg("--config").arg(write(&folder, "s.toml", text)));
    let has_goal = |room| {
        let ada = join(served.address, Guest::person("Ada").room(room));
        ada.with(|client, _| client.replica::<Flight>().unwrap().goal() == Goal::Campaign)
    };
    assert_eq!(["a", "b"].map(has_goal), [true, false]);
}

#[test]
fn a_path_in_the_file_never_starts_from_the_working_folder() {
    let (folder, working) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write(&working, "mine.toml", "name = 'Mine'\ngrid = '>.D'");
    let file = write(&folder, "s.toml", "mode = 'crypt'\nmap = 'mine.toml'");
    let finished = Finished::of(server_command("check --config").arg(file).current_dir(working.path()));
    assert!(finished.complaint().contains(folder.path().join("mine.toml").to_str().unwrap()), "{finished:?}");
}

#[test]
fn a_servers_flag_is_refused_beside_a_subcommand_that_has_no_use_for_it() {
    for args in ["--seed 7 bench", "bench --admin-port 1", "--mode flight config", "--name A admin health"] {
        let finished = Finished::of(&mut server_command(args));
        assert!(finished.code == Some(2) && finished.stderr.contains("does not apply"), "{finished:?}");
    }
}

#[test]
fn an_error_is_named_with_its_file_line_and_key_before_any_port_opens() {
    let (folder, taken) = (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let args = format!("--bind 127.0.0.1 --port {} --config", taken.local_addr().unwrap().port());
    for (text, words) in [
        (&b"\nprot = 1"[..], "line 2: prot: there is no such key; the nearest is port"),
        (b"Max-Players = 1", "the nearest is max_players"),
        (
            b"[[room]]\nmode = 'flight'\nport = 1",
            "line 3: room[0].port: there is no such key; the nearest is port, which goes above",
        ),
        (b"[[rooms]]\nmode = 'flight'", "line 1: rooms: there is no such key; the nearest is room"),
        (
            b"[tuning.shooter.player]\nhelth = 1",
            "line 2: tuning.shooter.player.helth: there is no such key; the nearest is tuning.shooter.player.health",
        ),
        (
            b"[tuning.flite]\nlives = 1",
            "line 1: tuning.flite: there is no such key; the nearest is tuning.flight",
        ),
        (b"[flight]\nlives = 1", "the nearest is tuning.flight"),
        (
            b"[[room]]\nplaylist = [\n{ mode = 'flight' },\n{ mod = 'crypt' }]",
            "line 4: room[0].playlist[1].mod: there is no such key; the nearest is room.playlist.mode",
        ),
        (b"port = 70000", "line 1: port: it is 70000, but can never be over 65535"),
        (b"port.number = 1", "line 1: port: it must be a whole number"),
        (b"max_players = 0", "line 1: max_players: "),
        (b"snapshot_rate = 45", "line 1: snapshot_rate: it must be 30 or 60"),
        (b"score_limit = 0", "line 1: score_limit: it must be a whole number from 1 to 10000"),
        (
            b"[[room]]\nmode = 'ctf'\nscore_limit = 70000",
            "line 3: room[0].score_limit: it must be a whole number from 1",
        ),
        (
            b"bot_skill = 'hard'",
            r#"line 1: bot_skill: it must be one of "mixed", "novice", "regular", "veteran""#,
        ),
        (b"[tuning.shooter.ctf]\ncapture_limit = 0", "line 2: tuning.shooter.ctf.capture_limit: it is 0"),
        (
            b"[tuning.shooter.team-deathmatch]\nkill_limit = 9",
            "the nearest is tuning.shooter.team_deathmatch",
        ),
        (b"password = 1234", "line 1: password: it must be text, in quotes"),
        (b"difficulty = 'brutal'", r#"line 1: difficulty: it must be one of "easy", "normal", "hard""#),
        (
            b"[tuning.shooter.player]\nrun_mps = 900",
            "line 2: tuning.shooter.player.run_mps: it is 900, but must be from 0.5 to 20",
        ),
        (b"[tuning.shooter.player]\nhealth = 300", "line 2: tuning.shooter.player.health: "),
        (b"[tuning.shooter.rifle.gun]\ndamage = 'lots'", "line 2: tuning.shooter.rifle.gun.damage: "),
        (b"[tuning.flight]\nfall_mps2 = nan", "line 2: tuning.flight.fall_mps2: it is NaN"),
        (
            b"[[room]]\nmode = 'flight'\n[room.tuning.flight]\nlives = 0",
            "line 4: room[0].tuning.flight.lives: it is 0",
        ),
        (
            b"[[room]]\nmode = 'flight'\n[[room]]\nmode = 'flight'",
            "line 3: room[1].name: another room is called",
        ),
        (
            b"[[room]]\nplaylist = [{ mode = 'flight' }, { mode = 'campaign' }]",
            "line 2: room[0].playlist[1].mode: a campaign is a playlist of its own; list its rounds, and set `campaign = true`",
        ),
        (b"[[room]]\nname = 'x'", "line 1: room[0].mode: a room needs a mode or a playlist"),
        (b"[[room]]\nmode = 'assault'\nmap = 'yrad'", "line 3: room[0].map: "),
        (b"mode = 'flight'\n[[room]]\nmode = 'crypt'", "line 2: room: "),
        (b"[tuning.flight]\nfall_mps2 = 3,5", "line 2, column"),
        (b"port\xc2\xa0= 5", "no-break"),
        (b"name = 'Zo\xeb'", "save it as UTF-8"),
    ] {
        let finished = Finished::of(server_command(&args).arg(write(&folder, "s.toml", text)));
        assert!(
            finished.complaint().contains("s.toml: ") && finished.stderr.contains(words),
            "{words}: {finished:?}"
        );
    }
}

#[test]
fn the_docs_have_every_flag_variable_and_tuning_key() {
    fn keys(table: &Value) -> Vec<&String> {
        let entries = table.as_object().into_iter().flatten();
        entries.flat_map(|(key, value)| keys(value).into_iter().chain([key])).collect()
    }
    let read = |page| std::fs::read_to_string(repository().join(page)).unwrap();
    let words = |text: &str| -> BTreeSet<String> {
        text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').map(Into::into).collect()
    };
    let helps = ["-h", "bots -h", "bench -h", "check -h", "admin ban -h", "admin mode -h"];
    let mut wanted = words(&helps.map(|it| Finished::of(&mut server_command(it)).stdout).concat());
    wanted.retain(|word| word.starts_with("--") || word.starts_with("SORTIE_"));
    assert!(wanted.len() > 30);
    wanted.extend(keys(&serde_json::to_value(Tunings::default()).unwrap()).into_iter().cloned());
    let docs = words(&["docs/hosting.md", "docs/config.md"].map(read).concat());
    assert_eq!(wanted.difference(&docs).collect::<Vec<_>>(), [""; 0]);
}
