//! Browsers' tunnels: who may use a token, and the choice of path under real traffic.

use std::time::Duration;

use sortie_games::ModeName;
use sortie_netclient::{Client, Faults, Ticket};
use sortie_protocol::JoinAnswer;
use sortie_protocol::tunnel::Path;
use sortie_server::TransportKind;
use sortie_tests::{ELSEWHERE, Guest, Sim, UdpPath};

use crate::{HOME, HOME_WIFI, room};

fn browser(udp: UdpPath) -> Guest {
    Guest { browser: Some(udp), ..Guest::person("Ada").over(HOME_WIFI) }
}

/// The first datagram of a client with that token.
fn connection_request(answer: &JoinAnswer) -> Vec<u8> {
    let mut client =
        Client::new(Ticket::new(answer, ELSEWHERE).unwrap(), sortie_games::games(), Duration::ZERO);
    let mut sent = Vec::new();
    client.update(Duration::ZERO, |datagram| sent.push(datagram.to_vec()));
    sent.remove(0)
}

#[test]
fn a_tunnels_token_is_good_only_in_that_tunnel_and_no_other_token_is_good_there() {
    let mut sim = Sim::of(room(ModeName::Flight, None), 1);
    let request = Guest::person("Ada").request;
    let desktop = sim.server.coordinator.join(&request, HOME).unwrap();
    let [(first, first_peer), (_, second_peer)] =
        [(); 2].map(|()| sim.server.coordinator.join_by_tunnel(&request, HOME).unwrap());
    sim.network.wiretap = Some(Vec::new());
    for (answer, from, is_answered) in [
        (&first, ELSEWHERE, false),
        (&first, second_peer, false),
        (&desktop, first_peer, false),
        (&first, first_peer, true),
        (&desktop, ELSEWHERE, true),
    ] {
        sim.inject(from, &connection_request(answer));
        sim.run(0.1);
        assert_eq!(
            sim.network.wiretap.replace(Vec::new()).unwrap().len(),
            usize::from(is_answered),
            "{from}"
        );
    }
}

#[test]
fn a_path_that_drops_large_packets_is_never_chosen() {
    for udp in [UdpPath { up_bytes: 1200, ..UdpPath::OPEN }, UdpPath { down_bytes: 1200, ..UdpPath::OPEN }] {
        let mut sim = Sim::of(room(ModeName::Flight, None), 1);
        let ada = sim.join(browser(udp));
        sim.play(10.0, |sim| assert_eq!(sim.path(ada), Some(Path::Socket)));
        assert_eq!(sim[ada].ended(), None);
        assert_eq!(sim.server.coordinator.players()[0].transport, Some(TransportKind::WebSocket));
    }
}

#[test]
fn a_channel_that_fails_either_way_is_left_in_time_and_taken_up_again_when_it_mends() {
    let mut sim = Sim::of(room(ModeName::Flight, None), 1);
    // With no jitter, the two paths' copies of a datagram always arrive in the same order.
    let ada = sim.join(browser(UdpPath::OPEN).over(Faults::default()));
    for udp in [
        UdpPath { up_bytes: 0, ..UdpPath::OPEN },
        UdpPath { down_bytes: 0, ..UdpPath::OPEN },
        UdpPath::BLOCKED,
    ] {
        sim.set_udp_path(ada, UdpPath::OPEN);
        sim.until(13.0, |sim| sim.path(ada) == Some(Path::Channel));
        sim.run(1.0);
        sim.set_udp_path(ada, udp);
        sim.until(2.5, |sim| sim.path(ada) == Some(Path::Socket));
        sim.run(6.0);
        assert_eq!(sim[ada].ended(), None);
    }
}

#[test]
fn after_a_blackout_a_browser_with_a_channel_does_not_wait_for_tcp() {
    let mut sim = Sim::of(room(ModeName::Flight, None), 1);
    let link = Faults { latency: Duration::from_millis(100), ..Faults::default() };
    let ada = sim.join(browser(UdpPath::OPEN).over(link));
    sim.run(2.0);
    sim.set_faults(ada, Faults { loss: 1.0, ..link });
    sim.run(3.5);
    sim.set_faults(ada, link);
    let before = sim[ada].stats().snapshots;
    sim.until(0.3, |sim| sim[ada].stats().snapshots > before);
}
