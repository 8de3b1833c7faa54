//! The admin port and its commands.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use serde_json::Value;
use sortie_netclient::{DialError, Ended, Notice};
use sortie_protocol::RefusalCode;
use sortie_tests::{Finished, Guest, Served, eventually, server_command};

use crate::{dialler, join, wait_for, write};

pub(crate) const HOSTILE_NAME: &str = "E\x1b[2J\"}\n\u{202e}ve";
pub(crate) const CLEANED_NAME: &str = "E[2J\"} ve";

/// Makes an HTTP request, and returns the status and the body of the response.
pub(crate) fn http(address: SocketAddr, request: &str, token: &str) -> (u16, String) {
    http_with(address, request, token, "")
}

pub(crate) fn http_with(address: SocketAddr, request: &str, token: &str, body: &str) -> (u16, String) {
    let mut stream = TcpStream::connect(address).unwrap();
    let head = format!("Host: sortie\r\nAuthorization: Bearer {token}\r\nContent-Length: {}", body.len());
    write!(stream, "{request} HTTP/1.1\r\n{head}\r\n\r\n{body}").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
}

pub(crate) fn refusal(served: &Served) -> Option<(RefusalCode, String)> {
    match dialler(served.address).join(&Guest::person("Ada").request) {
        Ok(_) => None,
        Err(DialError::Refused(refusal)) => Some((refusal.code, refusal.message)),
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn commands_need_the_token_which_only_its_owner_can_read() {
    let served = Served::start("--mode flight");
    let file = served.data_dir.join("admin.token");
    let token = std::fs::read_to_string(&file).unwrap();
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
    assert!(served.admin.ip().is_loopback());
    for wrong in ["", &token[..10], &token.trim().repeat(2)] {
        assert_eq!(http(served.admin, "GET /v1/admin/status", wrong).0, 401);
    }
    let statuses =
        ["GET /v1/admin/status", "GET /v1/admin/next", "POST /v1/admin/next", "POST /v1/admin/kick"];
    assert_eq!(statuses.map(|request| http(served.admin, request, token.trim()).0), [200, 405, 200, 400]);

    std::fs::write(&file, "another-servers-token").unwrap();
    assert!(served.admin("status").complaint().contains("The token is not"));
    std::fs::remove_file(&file).unwrap();
    assert!(served.admin("status").complaint().contains("give its --data-dir"));
    assert_eq!(served.admin("health --json").json(0)["healthy"], true);
}

#[test]
fn a_failed_command_has_a_status_a_code_and_a_message() {
    let served = Served::start("--mode flight");
    let token = std::fs::read_to_string(served.data_dir.join("admin.token")).unwrap();
    std::fs::write(served.data_dir.join("bans.toml"), "[[ban").unwrap();
    for (request, token, body, expected) in [
        ("POST /v1/admin/dance", "", "", (401, "unauthorized")),
        ("POST /v1/admin/dance", token.trim(), "", (404, "not_found")),
        ("GET /v1/admin/kick", token.trim(), "", (405, "bad_request")),
        ("POST /v1/admin/kick", token.trim(), "{", (400, "bad_request")),
        ("POST /v1/admin/kick", token.trim(), r#"{"player": "Ada"}"#, (404, "not_found")),
        ("POST /v1/admin/ban", token.trim(), r#"{"target": "192.0.2.1"}"#, (500, "internal")),
    ] {
        let (status, answer) = http_with(served.admin, request, token, body);
        let answer: Value = serde_json::from_str(&answer).unwrap();
        assert_eq!((status, answer["code"].as_str().unwrap()), expected, "{request} {body}");
        assert!(answer["message"].is_string());
    }
    assert_eq!(served.admin("kick Ada --json").json(1)["code"], "not_found");
}

#[test]
fn status_keeps_its_json() {
    let served = Served::start("--mode flight --name Ours");
    let _ada = join(served.address, Guest::person("Ada"));
    let mut status = served.admin("status --json").json(0);
    for changing in ["points", "seconds", "ping_ms"] {
        status["players"][0].as_object_mut().unwrap().remove(changing).unwrap();
    }
    assert!(status["rooms"][0].as_object_mut().unwrap().remove("load").unwrap().is_f64());
    let expected = serde_json::json!({
        "name": "Ours",
        "release": env!("CARGO_PKG_VERSION"),
        "rooms": [{
            "name": "flight", "mode": "flight", "map": "sky", "players": 1, "max_players": 16,
            "campaign": false, "names": ["Ada"], "lobby": false, "overloaded": false, "snapshot_rate": 30.0,
        }],
        "players": [
            {"id": 1, "name": "Ada", "room": "flight", "kind": "person", "address": "127.0.0.1",
             "transport": "udp", "team": null, "away": false, "idle": false},
        ],
        "spectators": [],
    });
    assert_eq!(status, expected);
}

#[test]
fn a_mistake_in_the_config_does_not_cut_an_operator_off() {
    let (served, folder) = (Served::start("--mode flight"), tempfile::tempdir().unwrap());
    let text = format!("admin_port = {}\nmax_player = 4\nbots = 'many'", served.admin.port());
    let file = write(&folder, "sortie.toml", &text);
    let mut health = server_command("admin health --json --config");
    assert_eq!(Finished::of(health.arg(file).env_remove("SORTIE_ADMIN_PORT")).json(0)["healthy"], true);
}

#[test]
fn an_operator_lists_speaks_changes_the_game_and_kicks() {
    let served = Served::start("--mode flight --name Ours");
    let eve = join(served.address, Guest::person(HOSTILE_NAME));
    let status = served.admin("status --json").json(0);
    assert_eq!([&status["name"], &status["players"][0]["name"]], ["Ours", CLEANED_NAME]);
    assert!(served.admin("status").stdout.ends_with(&format!("127.0.0.1        {CLEANED_NAME}\n")));

    served.admin("say Hello --json").json(0);
    wait_for(&eve, |client| client.take_notices().contains(&Notice::Announced("Hello".into())));
    assert!(served.admin("mode flight --map yard").complaint().contains("flight has no maps"));
    served.admin("mode flight --map sky --json").json(0);
    assert!(served.admin("mode crypt --map frist-steps").complaint().ends_with("level is first-steps"));
    assert!(served.admin("mode crypt --room attic").complaint().contains("no room called"));
    served.admin("mode Crypt --json").json(0);
    wait_for(&eve, |client| client.room().round.unwrap().game == "crypt");
    let level = dialler(served.address).info().unwrap().rooms.remove(0).map;
    assert!(!served.admin("next").stdout.contains(&level));
    let title = served.admin("status --json").json(0)["rooms"][0]["map"].clone();
    let token = std::fs::read_to_string(served.data_dir.join("admin.token")).unwrap();
    let body = serde_json::json!({"mode": "crypt", "map": title}).to_string();
    assert_eq!(http_with(served.admin, "POST /v1/admin/mode", token.trim(), &body).0, 200);

    assert!(served.admin("kick Ada").complaint().contains("No client"));
    served.admin("kick 1 --reason Rude --json").json(0);
    wait_for(&eve, |it| it.ended() == Some(&Ended::Goodbye("The host has removed you: Rude".into())));
    assert_eq!(refusal(&served), None);
}

#[test]
fn a_script_can_hand_back_an_id_as_status_gave_it() {
    let served = Served::start("--mode flight");
    let token = std::fs::read_to_string(served.data_dir.join("admin.token")).unwrap();
    for (order, field) in [("kick", "player"), ("ban", "target")] {
        let eve = join(served.address, Guest::person("Eve"));
        let body = serde_json::json!({field: served.admin("status --json").json(0)["players"][0]["id"]});
        let route = format!("POST /v1/admin/{order}");
        assert_eq!(http_with(served.admin, &route, token.trim(), &body.to_string()).0, 200);
        wait_for(&eve, |client| client.ended().is_some());
    }
}

#[test]
fn a_player_who_has_restarted_their_game_can_be_kicked_by_name() {
    let served = Served::start("--mode flight");
    let bot = served.bots("");
    eventually(|| served.admin("status").stdout.contains("Rivet"));
    drop(bot);
    eventually(|| served.admin("status").stdout.contains(" away "));
    let again = join(served.address, Guest::person("Rivet"));
    assert_eq!(served.admin("kick rivet").stdout, "Kicked \"Rivet\".\n");
    wait_for(&again, |client| client.ended().is_some());
}

#[test]
fn a_damaged_token_or_list_of_bans_stops_the_server_and_is_left_alone() {
    for (name, words) in [("admin.token", "at least 16"), ("bans.toml", "line 1")] {
        let data = tempfile::tempdir().unwrap();
        let file = write(&data, name, "oops");
        let mut command = server_command("--bind 127.0.0.1 --port 0 --mode flight --data-dir");
        let finished = Finished::of(command.arg(data.path()));
        assert!(finished.complaint().contains(name) && finished.stderr.contains(words), "{finished:?}");
        assert_eq!(std::fs::read(file).unwrap(), b"oops");
    }
}

#[test]
fn a_second_server_is_told_that_the_admin_port_is_taken() {
    let first = Served::start("--mode flight");
    let args = format!("--bind 127.0.0.1 --port 0 --mode flight --admin-port {}", first.admin.port());
    assert!(Finished::of(&mut server_command(&args)).complaint().contains("choose one with --admin-port"));
}

#[test]
fn a_slow_connection_is_closed_and_one_too_many_is_told_so() {
    let served = Served::start("--mode flight --address-connections 3");
    let open = |address| {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(100))).unwrap();
        stream
    };
    let (idle, mut slow) = ([(); 3].map(|()| open(served.address)), open(served.admin));
    slow.write_all(b"GET /metrics HTTP/1.1\r\nHost:").unwrap();
    let (code, message) = refusal(&served).unwrap();
    assert!(code == RefusalCode::TooMany && message.starts_with("Too many connections"), "{message}");
    for mut stream in idle.into_iter().chain([slow]) {
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
    eventually(|| dialler(served.address).info().is_ok());
}

#[test]
fn status_shows_who_has_been_idle_for_as_long_as_the_host_allows() {
    assert!(Finished::of(&mut server_command("--idle-seconds 9")).stderr.contains("from 10 up"));
    let served = Served::start("--mode flight --idle-seconds 10");
    let _ada = join(served.address, Guest::person("Ada"));
    eventually(|| served.admin("status").stdout.contains(" idle "));
}
