//! What an operator watches: metrics, health and the log.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde_json::Value;
use sortie_netclient::Ended;
use sortie_server::{Admin, Config, Host, Listen, Playlist, RoomConfig, Server};
use sortie_tests::{Finished, Guest, Running, Served, eventually, server_command};

use crate::admin::{CLEANED_NAME, HOSTILE_NAME, http, refusal};
use crate::{dialler, join, wait_for, write};

#[test]
fn metrics_count_ticks_players_bytes_loss_and_refusals() {
    let served = Served::start("--mode flight --password sesame");
    let _bots = served.bots("--count 2 --loss 20 --password sesame");
    refusal(&served);
    let value = |text: &str, series: &str| -> f64 {
        let line = text.lines().find_map(|line| line.strip_prefix("sortie_")?.strip_prefix(series));
        line.map_or(0.0, |value| value.trim().parse().unwrap())
    };
    let rising = ["tick_seconds_count", "tick_phase_seconds_total{phase=\"simulate\"}", "sent_bytes_total"];
    let rising = [&rising[..], &["received_bytes_total", "lost_datagrams_total"]].concat();
    let mut text = String::new();
    eventually(|| {
        text = http(served.admin, "GET /metrics", "").1;
        value(&text, "players{kind=\"bot\",room=\"flight\"}") == 2.0
            && rising.iter().all(|it| value(&text, it) > 0.0)
    });
    assert_eq!(value(&text, "refusals_total{reason=\"password\"}"), 1.0);
}

/// A host on two threads with the flight rooms `stuck` and `free`. The first hangs as its round begins, for as long
/// as `gate` is locked.
fn host_with_a_gated_room(gate: Arc<Mutex<()>>, data_dir: &Path) -> Host {
    let flight = |seed| sortie_flight::Flight::new(Default::default(), seed, sortie_flight::Goal::HighScore);
    let stuck = Playlist::of("flight", "sky", move |round| {
        drop(gate.lock());
        flight(round.seed)
    });
    let free = Playlist::of("flight", "sky", move |round| flight(round.seed));
    let rooms = vec![RoomConfig::new("stuck", stuck), RoomConfig::new("free", free)];
    let listen = Listen {
        bind: Some([127, 0, 0, 1].into()),
        admin: Some(Admin {
            address: ([127, 0, 0, 1], 0).into(),
            room_factory: Arc::new(|_, _, _, _| unreachable!()),
        }),
        data_dir: Some(data_dir.into()),
        threads: NonZeroUsize::new(2),
        ..Listen::default()
    };
    Host::start(Server::new(Config::new(rooms, 1)).unwrap(), &listen).unwrap()
}

#[test]
fn a_stuck_room_is_named_by_the_health_check_while_metrics_status_and_the_other_room_carry_on() {
    let gate = Arc::new(Mutex::new(()));
    let data_dir = tempfile::tempdir().unwrap();
    let host = host_with_a_gated_room(gate.clone(), data_dir.path());
    let locked_gate = gate.lock().unwrap();
    let admin = host.admin_address().unwrap();
    eventually(|| http(admin, "GET /healthz", "").0 == 200);

    let _bot = Running::start(&mut server_command(&format!("bots --connect {}", host.address())));
    eventually(|| {
        http(admin, "GET /healthz", "") == (503, "the tick has stopped in the room \"stuck\"\n".into())
    });
    let health = Finished::of(&mut server_command(&format!("admin health --admin-port {}", admin.port())));
    assert!(health.complaint().contains("stopped ticking"));

    let ada = join(host.address(), Guest::person("Ada").room("free"));
    wait_for(&ada, |client| client.stats().snapshots > 30);
    let token = std::fs::read_to_string(data_dir.path().join(Admin::TOKEN_FILE)).unwrap();
    assert!(http(admin, "GET /v1/admin/status", token.trim()).1.contains(r#""name":"Ada""#));
    let metrics = http(admin, "GET /metrics", "").1;
    assert!(metrics.contains("sortie_room_skipped_ticks_total{room=\"stuck\"} "), "{metrics}");
    assert!(!metrics.contains("sortie_room_skipped_ticks_total{room=\"stuck\"} 0"), "{metrics}");

    drop(locked_gate);
    eventually(|| http(admin, "GET /healthz", "").0 == 200);
}

#[test]
#[cfg(unix)]
fn the_log_is_one_line_an_event_in_either_form_and_has_no_secret_at_any_level() {
    for (format, signal) in [("plain", "INT"), ("json", "TERM")] {
        let mut command = server_command("--bind 127.0.0.1 --port 0 --mode flight --password sesame");
        let mut served = Served::by(command.env("SORTIE_LOG_FORMAT", format).env("SORTIE_LOG", "trace"));
        let mut guest = Guest::person(HOSTILE_NAME);
        guest.request.password = Some("sesamoid".into());
        assert!(dialler(served.address).join(&guest.request).is_err());
        guest.request.password = Some("sesame".into());
        let eve = join(served.address, guest);
        eve.with(|client, _| client.say("a\nb \x1b[31m\""));
        served.process.logged("chat");
        served.admin("say Bye --json").json(0);
        served.process.signal(signal);
        wait_for(&eve, |it| it.ended() == Some(&Ended::Goodbye("The server is shutting down.".into())));

        let (finished, token) = (served.process.finish(), served.data_dir.join("admin.token"));
        let (log, token) = (finished.stderr, std::fs::read_to_string(token).unwrap());
        assert_eq!(finished.code, Some(0));
        assert!(["sesam", token.trim(), "\x1b", "\u{202e}"].iter().all(|it| !log.contains(it)), "{log}");
        let chat = log.lines().find(|line| line.contains("chat")).unwrap();
        if format == "json" {
            assert!(log.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()), "{log}");
            let chat: Value = serde_json::from_str(chat).unwrap();
            assert_eq!([&chat["player"], &chat["text"]], [CLEANED_NAME, "a b [31m\""]);
        } else {
            assert!(chat.ends_with(r#"player="E[2J\"} ve" text="a b [31m\"""#), "{chat}");
        }
    }
}

#[test]
fn the_log_shows_wrong_passwords_bad_tokens_and_refusals_within_its_rate_and_counts_the_rest() {
    let mut served = Served::start("--mode flight --password sesame");
    for _ in 0..200 {
        assert_eq!(http(served.admin, "GET /v1/admin/status", "guess").0, 401);
    }
    let mut guest = Guest::person("Eve");
    guest.request.password = Some("guess".into());
    assert!(dialler(served.address).join(&guest.request).is_err());
    served.admin("ban 127.0.0.1 --json").json(0);
    refusal(&served);
    for words in ["wrong admin token address=127.0.0.1", "wrong password address=127.0.0.1", "code=Banned"] {
        served.process.logged(words);
    }
    let metrics = http(served.admin, "GET /metrics", "").1;
    let series = "sortie_log_dropped_lines_total{reason=\"rate\"} ";
    let dropped: usize = metrics.lines().find_map(|it| it.strip_prefix(series)).unwrap().parse().unwrap();
    served.process.logged(&format!("log lines dropped so far rate={dropped} unwritten=0"));
    served.process.signal("TERM");
    let written = served.process.finish().stderr.matches("wrong admin token").count();
    assert!(written >= 60 && dropped > 0 && written + dropped == 200, "{written} and {dropped}");
}

#[test]
fn the_log_names_the_data_folder_and_who_did_best_in_a_round() {
    let folder = tempfile::tempdir().unwrap();
    let level = write(&folder, "short.toml", "name = 'Short'\ngrid = '>.D'");
    let mut served = Served::by(server_command("--bind 127.0.0.1 --port 0 --mode crypt --map").arg(level));
    assert!(served.process.logged("listening").contains("sortie-server\""));
    let _ada = join(served.address, Guest::person("Ada").on_autopilot());
    assert!(served.process.logged("round over").contains("best=\"Ada\" points="));
}
