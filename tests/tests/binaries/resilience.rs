//! A server with its default settings, whose match must go on through each of these failures.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::process::Command;
use std::thread;
use std::time::Duration;

use sortie_netclient::{Client, ClientThread, Contact, UdpClient};
use sortie_protocol::{JoinRequest, MAX_CHAT_CHARS, RefusalCode};
use sortie_tests::{Finished, Guest, Island, Running, Served, eventually, server_command};

use crate::admin::{http, refusal};
use crate::{dialler, number, wait_for};

const ON_LOOPBACK: &str = "--bind 127.0.0.1 --port 0";
/// The bots are split between these, so that a joining player need not take a bot's seat.
const ROOMS: [&str; 2] = ["deathmatch", "flight"];

/// Sixteen bots on poor links.
struct Match([Running; 2]);

impl Match {
    fn start(served: &Served) -> Self {
        let bots = ROOMS.map(|room| served.bots(&format!("--count 8 --latency 150 --loss 2 --room {room}")));
        let clients =
            || dialler(served.address).info().unwrap().rooms.iter().map(|it| it.players).sum::<u32>();
        eventually(|| clients() == 16);
        Self(bots)
    }

    /// Asserts that a new player can join, that no bot has lost its connection, and that the server stops
    /// when it is told to.
    #[track_caller]
    fn assert_went_on(self, served: &mut Served) -> Finished {
        assert_a_new_player_can_join(served);
        for mut bots in self.0 {
            bots.signal("TERM");
            let report = bots.finish().json(0);
            let counts = ["joined", "dropped", "resumes"].map(|field| number(&report, field));
            assert_eq!(counts, [8.0, 0.0, 0.0], "{report}");
        }
        served.process.signal("TERM");
        let finished = served.process.finish();
        assert_eq!(finished.code, Some(0));
        finished
    }
}

#[track_caller]
fn assert_a_new_player_can_join(served: &Served) {
    assert_eq!(served.bots("--seconds 2 --room deathmatch").finish().json(0)["joined"], 1);
}

/// Starts a server whose log goes to a pipe. Also returns the test's own two ends of that pipe.
fn logging_to_a_pipe() -> (Served, PipeReader, PipeWriter) {
    let (reader, writer) = io::pipe().unwrap();
    let first_line = || BufReader::new(&reader).lines().next().unwrap().unwrap();
    let served =
        Served::logging_to(&mut server_command(ON_LOOPBACK), writer.try_clone().unwrap().into(), first_line);
    (served, reader, writer)
}

fn unwritten_lines(served: &Served) -> u64 {
    let metrics = http(served.admin, "GET /metrics", "").1;
    let series = "sortie_log_dropped_lines_total{reason=\"unwritten\"} ";
    metrics.lines().find_map(|line| line.strip_prefix(series)).unwrap().parse().unwrap()
}

/// Calls `act` that many `times` from each of 18 threads, while a new player joins.
fn flood(served: &Served, request: JoinRequest, times: usize, act: impl Fn(&Contact, &JoinRequest) + Sync) {
    let contact = dialler(served.address).contact().unwrap();
    let request = JoinRequest { version: contact.info.version, ..request };
    thread::scope(|scope| {
        for _ in 0..18 {
            scope.spawn(|| {
                for _ in 0..times {
                    act(&contact, &request);
                }
            });
        }
        thread::sleep(Duration::from_secs(1));
        assert_a_new_player_can_join(served);
    });
}

#[test]
fn a_closed_log() {
    let (mut served, reader, _) = logging_to_a_pipe();
    drop(reader);
    let bots = Match::start(&served);
    eventually(|| unwritten_lines(&served) >= 16);
    bots.assert_went_on(&mut served);
}

#[test]
fn a_log_that_nobody_reads() {
    let (mut served, _reader, mut writer) = logging_to_a_pipe();
    // This fills the pipe, and then waits on it until the test ends.
    thread::spawn(move || io::copy(&mut io::repeat(b'x'), &mut writer));
    let bots = Match::start(&served);
    let token = fs::read_to_string(served.data_dir.join("admin.token")).unwrap();
    let say = || {
        crate::admin::http_with(
            served.admin,
            "POST /v1/admin/say",
            token.trim(),
            r#"{"text": "Hi", "room": "crypt"}"#,
        )
    };
    for _ in 0..1100 {
        assert_eq!(say().0, 200);
    }
    assert!(unwritten_lines(&served) > 0);
    bots.assert_went_on(&mut served);
}

#[test]
fn a_full_disk() {
    let Some(_island) = Island::enter("") else { return };
    let disk = tempfile::tempdir().unwrap();
    let mount =
        Finished::of(Command::new("mount").args(["-t", "tmpfs", "-o", "size=1m", "none"]).arg(disk.path()));
    assert_eq!(mount.code, Some(0), "{mount:?}");
    let [log, filler] = ["log", "filler"].map(|name| disk.path().join(name));
    let mut log_file = File::options().create(true).append(true).open(&log).unwrap();
    let first_line = || {
        eventually(|| fs::read_to_string(&log).unwrap().ends_with('\n'));
        fs::read_to_string(&log).unwrap()
    };
    let mut command = server_command(&format!("{ON_LOOPBACK} --data-dir"));
    let mut served =
        Served::logging_to(command.arg(disk.path()), log_file.try_clone().unwrap().into(), first_line);
    served.data_dir = disk.path().into();
    io::copy(&mut io::repeat(0), &mut File::create(&filler).unwrap()).unwrap_err();
    while log_file.write_all(b"\n").is_ok() {}

    let ban = served.admin("ban 127.0.0.1");
    assert!(ban.complaint().starts_with("Banned 127.0.0.1/32; it holds, but"), "{ban:?}");
    assert_eq!(refusal(&served).unwrap().0, RefusalCode::Banned);
    served.admin("unban 127.0.0.1 --json").json(0);

    let bots = Match::start(&served);
    assert!(served.admin("ban 192.0.2.1").complaint().contains("No space left"));
    assert_a_new_player_can_join(&served);
    assert!(unwritten_lines(&served) >= 16);
    fs::remove_file(filler).unwrap();
    eventually(|| fs::read_to_string(disk.path().join("bans.toml")).is_ok_and(|it| it.contains("192.0.2.1")));
    bots.assert_went_on(&mut served);
    assert!(fs::read_to_string(log).unwrap().contains("stopping"));
    // The temporary folder cannot be removed while it is mounted.
    Finished::of(Command::new("umount").arg("--lazy").arg(disk.path()));
}

#[test]
fn a_flood_of_joins_that_each_chat_and_leave() {
    let mut served = Served::by(&mut server_command(ON_LOOPBACK));
    let bots = Match::start(&served);
    // As bots, they are refused when they fill the room. People would take the seats of the bots in it.
    flood(&served, Guest::bot().room("flight").request, 110, |contact, request| {
        let Ok(ticket) = contact.join(request) else { return };
        let client = Client::new(ticket, sortie_games::games(), Duration::ZERO);
        let eve = ClientThread::spawn(UdpClient::new(client, served.address).unwrap()).unwrap();
        eve.with(|client, _| {
            for _ in 0..5 {
                client.say(&"🦀".repeat(MAX_CHAT_CHARS));
            }
        });
        wait_for(&eve, |client| client.room().round.is_some() || client.ended().is_some());
    });
    let finished = bots.assert_went_on(&mut served);
    // One address has 60 lines of a kind, and one more each second.
    let allowed = 60 + finished.took.as_secs() as usize + 1;
    for kind in [" joined ", " chat "] {
        let count = finished.stderr.matches(kind).count();
        assert!((10..=allowed).contains(&count), "{count} lines of {kind:?}");
    }
}

#[test]
fn a_stream_of_unused_tokens() {
    let mut served = Served::by(&mut server_command(ON_LOOPBACK));
    let bots = Match::start(&served);
    flood(&served, Guest::person("Eve").room("deathmatch").request, 25, |contact, request| {
        contact.join(request).unwrap();
        thread::sleep(Duration::from_millis(100));
    });
    served.process.logged("never connected address=127.0.0.1 player=\"Eve\"");
    bots.assert_went_on(&mut served);
}
