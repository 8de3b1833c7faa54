//! Each way that a join can fail gives one clear sentence and exit code 1, within five seconds.

use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::process::Command;
use std::thread;

use sortie_tests::{Finished, Guest, Served, client_command, server_command};

use crate::join;

/// Asserts that the command fails with these words. Every attempt must give them, but only one in three must
/// be in time, as a busy machine can take seconds just to load a debug binary.
#[track_caller]
fn assert_refused(command: &mut Command, words: &str) {
    let is_in_time = |_| {
        let finished = Finished::of(command);
        let sentence = finished.complaint();
        assert!(
            sentence.contains(words) && sentence.ends_with('.') && !sentence.contains(". "),
            "{sentence}"
        );
        finished.took.as_secs_f64() < 5.0
    };
    assert!((0..3).any(is_in_time), "{command:?} takes over 5 s");
}

/// Asserts that both the bots and the game are refused. The game has no display, so it must fail before it
/// opens a window.
#[track_caller]
fn assert_both_refused(address: SocketAddr, args: &str, words: &str) {
    let (args, data) = (format!("--connect {address} {args}"), tempfile::tempdir().unwrap());
    assert_refused(&mut server_command(&format!("bots --seconds 1 --json {args}")), words);
    assert_refused(client_command(&args).args(["--name", "Ada", "--data-dir"]).arg(data.path()), words);
}

/// Passes TCP on to the server, like a port mapping that leaves out UDP.
fn forward_tcp(listener: TcpListener, server: SocketAddr) {
    for near in listener.incoming().map(Result::unwrap) {
        let far = TcpStream::connect(server).unwrap();
        for (mut from, mut to) in [(near.try_clone().unwrap(), far.try_clone().unwrap()), (far, near)] {
            thread::spawn(move || io::copy(&mut from, &mut to));
        }
    }
}

/// One port, held for both TCP and UDP.
fn both_sockets() -> (TcpListener, UdpSocket) {
    let attempt = |_| {
        let tcp = TcpListener::bind("127.0.0.1:0").ok()?;
        UdpSocket::bind(tcp.local_addr().ok()?).ok().map(|udp| (tcp, udp))
    };
    (0..20).find_map(attempt).unwrap()
}

#[test]
fn a_wrong_or_missing_password() {
    let served = Served::start("--mode flight --password sesame");
    assert_both_refused(served.address, "--password sesamE", "The password is wrong");
    assert_both_refused(served.address, "", "needs a password");
    assert_both_refused(served.address, &format!("--password {}", "x".repeat(5000)), "shorten");
    assert_eq!(served.bots("--seconds 1 --password sesame").finish().json(0)["joined"], 1);
}

#[test]
fn a_full_room() {
    let served = Served::start("--mode flight --max-players 1");
    let _ada = join(served.address, Guest::person("Ada"));
    assert_both_refused(served.address, "--room flight", "is full (1 of 1)");
}

#[test]
fn an_unknown_room() {
    let served = Served::start("--mode flight");
    assert_both_refused(served.address, "--room attic", "no room called \"attic\"; the rooms are: flight");
}

#[test]
fn another_protocol() {
    let served = Served::start("--mode flight");
    for (version, words) in
        [(1, "(1) is older than the server's (2)"), (3, "(3) is newer than the server's (2)")]
    {
        let args = format!("bots --connect {} --protocol {version}", served.address);
        assert_refused(&mut server_command(&args), words);
    }
}

#[test]
fn a_closed_port() {
    // The near end of a connection has a port that nothing else can take, and that nothing listens on.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let held = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let closed = held.local_addr().unwrap();
    assert_both_refused(closed, "", &format!("Cannot reach {closed}"));
}

#[test]
fn a_port_that_hangs_up() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        for stream in listener.incoming() {
            drop(stream);
        }
    });
    assert_both_refused(address, "", "hung up without an answer");
}

#[test]
fn more_bots_than_seats() {
    let served = Served::start("--mode flight --max-players 2");
    assert!(served.bots("--count 3 --latency 200").finish().complaint().contains("is full (2 of 2)"));
}

#[test]
fn a_blocked_udp_port() {
    let (served, (tcp, _deaf)) = (Served::start("--mode flight"), both_sockets());
    let (mapped, server) = (tcp.local_addr().unwrap(), served.address);
    thread::spawn(move || forward_tcp(tcp, server));
    assert_both_refused(mapped, "", &format!("not on UDP port {}, which seems blocked", mapped.port()));
}

#[test]
fn a_port_that_is_in_use_for_tcp_or_for_udp() {
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    for port in [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port()) {
        let mut command = server_command(&format!("--bind 127.0.0.1 --port {port}"));
        assert_refused(&mut command, &format!("Port {port} is already in use"));
    }
}
