//! A network path whose MTU is too small for the server's largest datagrams.
#![cfg(target_os = "linux")]

use std::process::Command;

use sortie_tests::{Finished, Guest, Island, Served, server_command};

use crate::join;

#[test]
fn a_client_joins_a_crowded_room_through_an_mtu_of_1200() {
    let Some(_island) = Island::enter("") else { return };
    let narrowed = Finished::of(Command::new("ip").args(["link", "set", "lo", "mtu", "1200"]));
    assert_eq!(narrowed.code, Some(0), "{narrowed:?}");
    // With no address given, the socket is one for both IPv6 and IPv4.
    for bind in ["--bind 127.0.0.1", ""] {
        let served =
            Served::by(&mut server_command(&format!("{bind} --port 0 --mode flight --max-players 24")));
        let address = ([127, 0, 0, 1], served.address.port()).into();
        let crowd: Vec<_> = (0..24).map(|_| join(address, Guest::person(&"李".repeat(20)))).collect();
        assert_eq!(crowd[23].with(|client, _| client.room().standings().len()), 24);
    }
}
