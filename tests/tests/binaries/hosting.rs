//! Starting, reaching and stopping a server.

use std::net::UdpSocket;
use std::time::Duration;

use sortie_games::ModeName;
use sortie_netclient::Ended;
use sortie_server::{Config, Host, Listen, RoomConfig, Server, Tunings};
use sortie_tests::{Finished, Guest, Served, server_command};

use crate::{dialler, join, wait_for, write};

fn joined(host: &str, port: u16) -> bool {
    let args = format!("bots --connect {host}:{port} --seconds 1 --json");
    Finished::of(&mut server_command(&args)).json(0)["joined"] == 1
}

#[test]
fn with_no_arguments_it_serves_every_mode_on_every_address() {
    let served = Served::by(server_command("").env("SORTIE_PORT", "0"));
    let (port, is_linux) = (served.address.port(), cfg!(target_os = "linux"));
    let info = dialler(([127, 0, 0, 1], port).into()).info().unwrap();
    let rooms: Vec<_> = info.rooms.iter().map(|room| room.name.as_str()).collect();
    assert_eq!(
        rooms,
        ["assault", "deathmatch", "flight", "crypt", "campaign", "team-deathmatch", "ctf", "survival"]
    );
    assert!(served.address.ip().is_unspecified() && !info.password);
    assert!(!is_linux || served.process.home().join("data/sortie-server/identity.pem").exists());
    assert!(joined("127.0.0.1", port) && joined("localhost", port));
    // On Linux every address of loopback is the host's own.
    assert!(!is_linux || joined("127.0.0.2", port));
    // Many containers have no IPv6, not even on loopback.
    if UdpSocket::bind("[::1]:0").is_ok() {
        assert!(joined("[::1]", port));
        assert!(joined(
            "[::1]",
            Served::by(&mut server_command("--bind ::1 --port 0 --mode flight")).address.port()
        ));
    }
}

#[test]
fn a_flag_comes_before_a_variable() {
    let mut command = server_command("--bind 127.0.0.1 --port 0 --max-players 3");
    let served = Served::by(command.env("SORTIE_MAX_PLAYERS", "9").env("SORTIE_MODE", "Crypt"));
    let rooms = dialler(served.address).info().unwrap().rooms;
    assert_eq!((rooms.len(), &*rooms[0].mode, rooms[0].max_players), (1, "crypt", 3));
}

#[test]
fn a_damaged_certificate_is_named_and_left_alone() {
    let data = tempfile::tempdir().unwrap();
    let file = write(&data, "identity.pem", "oops");
    let mut command = server_command("--bind 127.0.0.1 --port 0 --mode flight --data-dir");
    assert!(Finished::of(command.arg(data.path())).complaint().contains("identity.pem: it is damaged"));
    assert_eq!(std::fs::read(file).unwrap(), b"oops");
}

#[test]
#[cfg(unix)]
fn sighup_stops_nothing_and_sigterm_tells_the_players_why_and_exits_0() {
    let mut served = Served::start("--mode flight");
    served.process.signal("HUP");
    served.process.signal("XFSZ");
    let ada = join(served.address, Guest::person("Ada"));
    served.process.signal("TERM");
    assert_eq!(served.process.finish().code, Some(0));
    wait_for(&ada, |client| client.ended() == Some(&Ended::Goodbye("The server is shutting down.".into())));
}

#[test]
fn an_embedded_server_and_its_client_can_pause_for_longer_than_the_timeout() {
    let config =
        Config::new(vec![RoomConfig::for_mode(ModeName::Flight, None, &Tunings::default()).unwrap()], 1);
    let listen = Listen { bind: Some([127, 0, 0, 1].into()), ..Listen::default() };
    let host = Host::start(Server::new(config).unwrap(), &listen).unwrap();
    let ada = join(host.local_address(), Guest::person("Ada"));
    let set_paused = |paused| {
        host.set_paused(paused);
        ada.set_paused(paused);
        ada.with(|client, _| client.stats().snapshots)
    };
    let before = set_paused(true);
    std::thread::sleep(Duration::from_secs(6));
    assert!(set_paused(false) <= before + 5);
    wait_for(&ada, |client| client.stats().snapshots > before + 30);
}
