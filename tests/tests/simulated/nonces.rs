//! Tests that no two datagrams under one key have the same nonce. A token's key serves one address, and a
//! datagram's nonce is its sequence number.

use std::collections::BTreeSet;
use std::net::SocketAddr;

use sortie_tests::{ELSEWHERE, Rogue, Sim};

use crate::BAD_LINK;
use crate::tally::Tally;

fn tapped(seed: u64) -> Sim {
    let mut sim = Sim::of(Tally::room("a"), seed);
    sim.network.wiretap = Some(Vec::new());
    sim
}

/// Checks that no address was sent the same sequence number twice. Returns the number of datagrams.
#[track_caller]
fn assert_no_nonce_is_reused(sent: &[(SocketAddr, Vec<u8>)]) -> usize {
    let mut used = BTreeSet::new();
    for (to, datagram) in sent {
        let digits = &datagram[1..=usize::from(datagram[0] >> 4)];
        let sequence = digits.iter().rfold(0, |number: u64, &byte| number << 8 | u64::from(byte));
        assert!(used.insert((to, sequence)), "{sequence} went twice to {to}");
    }
    used.len()
}

#[test]
fn no_session_uses_a_number_that_its_handshake_did() {
    for seed in 0..10 {
        let mut sim = tapped(seed);
        let peers: Vec<_> = (0..12).map(|_| sim.dial(Tally::guest("").over(BAD_LINK)).unwrap()).collect();
        // The clients are kicked one at a time, so their last datagrams have many different sequence numbers.
        for id in 1..=peers.len() as u64 {
            sim.run(0.3);
            sim.server.coordinator.kick(id, "Go.");
        }
        sim.run(1.0);
        assert!(assert_no_nonce_is_reused(&sim.network.wiretap.unwrap()) > 300);
    }
}

#[test]
fn a_token_that_has_connected_gets_no_answer_again_even_from_its_own_address() {
    let mut sim = tapped(1);
    let (mut first, answer) = Rogue::join(&mut sim, "Eve");
    assert!(first.seat().is_some());
    first.leave(&mut sim);
    sim.run_a_tick();
    let sent = sim.network.wiretap.replace(Vec::new()).unwrap();
    assert!(sent.iter().all(|(to, _)| *to == ELSEWHERE) && assert_no_nonce_is_reused(&sent) > 5);
    sim.network.strays.clear();
    let second = Rogue::connect(&mut sim, &answer);
    assert!(second.netcode.is_connecting());
    assert_eq!(sim.network.wiretap, Some(Vec::new()));
}
