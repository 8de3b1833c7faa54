//! Tests that send the server and the client bytes that no honest peer would send.

use sortie_core::{PlayerId, Rng, TICK};
use sortie_games::ModeName;
use sortie_netclient::{Client, Ended, Notice};
use sortie_protocol::{ClientMessage, Link, ServerMessage, encode};
use sortie_server::RoomConfig;
use sortie_tests::{ELSEWHERE, Guest, Impostor, Peer, Rogue, Sim, junk};

use crate::{names, room};

/// Returns two packets that claim to be slice 5 of 2, one for the reliable channel and one for the
/// unreliable. Each holds a kind, a sequence, a channel, a message ID, an index, a count and 1,200 bytes.
fn invalid_slices() -> [Vec<u8>; 2] {
    [[2, 60, 1, 9, 5, 2], [3, 61, 0, 9, 5, 2]].map(|head| [&head[..], &[0x44, 0xb0], &[0; 1200]].concat())
}

fn match_in_play() -> (Sim, Peer) {
    let mut sim = Sim::of(RoomConfig { bots: 3, ..room(ModeName::Deathmatch, Some("foundry")) }, 1);
    let ada = sim.join(Guest::person("Ada").on_autopilot());
    sim.until_playing();
    (sim, ada)
}

#[track_caller]
fn assert_the_match_goes_on(sim: &mut Sim, peer: Peer) {
    let before = sim[peer].stats().snapshots;
    sim.run(2.0);
    assert_eq!(sim[peer].ended(), None);
    assert!(sim[peer].stats().snapshots >= before + 59);
}

#[test]
fn junk_from_a_stranger_or_in_a_players_name_gets_no_answer_and_the_match_goes_on() {
    let (mut sim, ada) = match_in_play();
    for datagram in junk(1) {
        sim.inject(ELSEWHERE, &datagram);
        sim.inject(ada.address(), &datagram);
    }
    assert_the_match_goes_on(&mut sim, ada);
    assert!(sim.network.strays.is_empty());
}

#[test]
fn a_client_drops_junk_both_while_it_connects_and_in_play() {
    let (mut sim, ada) = match_in_play();
    let bob = sim.dial(Guest::person("Bob")).unwrap();
    for peer in [ada, bob] {
        for datagram in &mut junk(2) {
            sim[peer].receive(datagram);
        }
    }
    assert_the_match_goes_on(&mut sim, ada);
    assert_the_match_goes_on(&mut sim, bob);
}

#[test]
fn the_false_slices_do_make_a_bare_renet_panic() {
    let channels = [renet::SendType::Unreliable, renet::SendType::ReliableOrdered { resend_time: TICK }];
    let channels: Vec<_> = (0..)
        .zip(channels)
        .map(|(channel_id, send_type)| renet::ChannelConfig {
            channel_id,
            max_memory_usage_bytes: 1 << 20,
            send_type,
        })
        .collect();
    for slice in invalid_slices() {
        let config = renet::ConnectionConfig {
            available_bytes_per_tick: 1,
            server_channels_config: channels.clone(),
            client_channels_config: channels.clone(),
        };
        assert!(std::panic::catch_unwind(|| renet::RenetClient::new(config).process_packet(&slice)).is_err());
    }
}

#[test]
fn the_server_drops_false_slices_and_random_inputs_and_cleans_chat_that_a_client_did_not() {
    let (mut sim, ada) = match_in_play();
    let (mut rogue, _) = Rogue::join(&mut sim, "Rogue");
    let mut rng = Rng::new(1);
    for slice in &invalid_slices() {
        _ = rogue.send(&mut sim, slice);
    }
    for _ in 0..300 {
        // The header has the right round and a tick that is nearly due, so the server reads and uses the
        // rest.
        let head = [&[1], &(sim[ada].room_tick().unwrap() + 2).0.to_be_bytes()[..]].concat();
        for _ in 0..10 {
            let rest = (0..90).map(|_| rng.below(256) as u8);
            rogue.link.send_unreliable(head.iter().copied().chain(rest).collect());
        }
        rogue.run(&mut sim, 1);
    }
    rogue.link.send_reliable(&encode(&ClientMessage::Chat("\x1b]0;x\x07one\r\n\u{202e}two".into())));
    rogue.run(&mut sim, 10);
    assert!(matches!(sim[ada].take_notices().pop(), Some(Notice::Said(_, text)) if text == "]0;xone two"));
    assert!(rogue.told.iter().any(|it| matches!(it, ServerMessage::Chat(_, text) if text == "]0;xone two")));
    assert_the_match_goes_on(&mut sim, ada);
}

#[test]
fn a_client_whose_message_cannot_be_read_is_told_and_removed() {
    let (mut sim, ada) = match_in_play();
    let (mut rogue, _) = Rogue::join(&mut sim, "Rogue");
    assert!(names(&sim, ada).contains(&"Rogue".into()));
    rogue.link.send_reliable(&[2, 0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f]);
    rogue.run(&mut sim, 40);
    assert_eq!(rogue.goodbye(), Some(&sortie_protocol::Reason::UnreadableMessage));
    assert!(rogue.netcode.is_disconnected());
    assert!(!names(&sim, ada).contains(&"Rogue".into()));
    assert_the_match_goes_on(&mut sim, ada);
}

/// Returns a real client to which a server has sent these payloads in a real session.
fn client_after(payloads: &[Vec<u8>]) -> Client {
    let (mut server, mut client) = Impostor::with_client();
    for payload in payloads {
        server.send(&mut client, payload);
    }
    server.run(&mut client, TICK);
    client
}

fn payloads_of(message: &[u8]) -> Vec<Vec<u8>> {
    let mut link = Link::new(0);
    link.send_reliable(message);
    link.flush()
}

#[test]
fn a_client_drops_a_servers_false_slices_and_cleans_its_text() {
    let welcome =
        ServerMessage::Welcome { you: PlayerId(3), room: "\x1b[2Jden\n".into(), snapshot_interval: 0 };
    let client = client_after(&[invalid_slices().into(), payloads_of(&encode(&welcome))].concat());
    assert_eq!((client.ended(), &*client.room().room), (None, "[2Jden"));
}

#[test]
fn a_client_hangs_up_in_words_on_a_message_that_it_cannot_read() {
    assert!(matches!(client_after(&payloads_of(&[200, 1])).ended(), Some(Ended::Unplayable(_))));
}
