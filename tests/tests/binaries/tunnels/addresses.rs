//! The addresses that a browser is given, and those by which the server knows it.

use std::net::{SocketAddr, UdpSocket};
use std::process::Command;

use sortie_protocol::tunnel::{Path, TunnelAnswer};
use sortie_tests::{Finished, Guest, Island, Served, Tab, TunnelSocket, eventually, server_command};

use super::{HERE, OPEN, loopback, request_with_offer};

#[test]
fn a_channel_opens_over_ipv4_and_ipv6_to_a_socket_that_takes_both() {
    let Some(_island) = Island::enter("") else { return };
    let served = Served::by(&mut server_command("--port 0 --mode flight"));
    for address in [loopback(1), "::1".parse().unwrap()] {
        let server = SocketAddr::new(address, served.address.port());
        Tab::open(server, Guest { address, ..Guest::bot() }, Some(OPEN))
            .unwrap()
            .wait_to_play_on(Path::Channel);
    }
}

#[test]
fn a_browser_that_dialled_a_name_is_given_that_names_address() {
    let Some(_island) = Island::enter("192.0.2.9 game.test") else { return };
    let served = Served::start("--mode flight");
    let port = served.address.port();
    let addresses_for = |host: &str| {
        let mut socket =
            TunnelSocket::open_at(served.address, HERE, host, &format!("http://{host}")).unwrap();
        let Some(TunnelAnswer::Admitted { channel, .. }) = socket.ask(&request_with_offer()) else {
            panic!("refused")
        };
        channel.unwrap().addresses.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(addresses_for("unknown.test:9000"), format!("127.0.0.1:{port}"));
    // On a busy machine a lookup can miss its time, and the answer then goes without.
    eventually(|| {
        addresses_for("game.test:9000") == format!("192.0.2.9:9000 192.0.2.9:{port} 127.0.0.1:{port}")
    });
}

#[test]
fn a_real_datagram_from_the_tunnels_block_of_addresses_is_dropped() {
    let Some(_island) = Island::enter("") else { return };
    let added = Finished::of(Command::new("ip").args(["address", "add", "100::1", "dev", "lo", "nodad"]));
    assert_eq!(added.code, Some(0), "{added:?}");
    let served = Served::by(&mut server_command("--bind ::1 --port 0 --mode flight"));
    let [forger, honest] = ["[100::1]:0", "[::1]:0"].map(|address| UdpSocket::bind(address).unwrap());
    for socket in [&forger, &honest] {
        socket.send_to(b"\xFF\xFF\xFF\xFFTSource Engine Query\0", served.address).unwrap();
    }
    assert_eq!(honest.recv(&mut [0; 100]).unwrap(), 9);
    forger.set_nonblocking(true).unwrap();
    assert!(forger.recv(&mut [0; 100]).is_err());
}
