//! Junk on each of a tunnel's layers, and crowds of handshakes that never finish.

use std::io::{Read, Write};
use std::net::{IpAddr, UdpSocket};
use std::time::Duration;

use serde_json::json;
use socket2::SockRef;
use sortie_core::Rng;
use sortie_netclient::ClientThread;
use sortie_protocol::tunnel::{Path, TunnelAnswer};
use sortie_protocol::{RefusalCode, VERSION};
use sortie_tests::{Guest, Served, Tab, TunnelSocket, connect_from, eventually, junk};

use super::{HERE, PATHS, loopback, metric, play_on, request_with_offer, tunnels};
use crate::{join, wait_for};

const CROWD: usize = 500;

/// A player on each transport, all at one address. None of them would resume.
struct Players {
    desktop: ClientThread,
    tabs: [Tab; 2],
}

impl Players {
    fn join(served: &Served) -> Self {
        let tabs = PATHS.map(|path| play_on(path, served, Guest::person(&format!("{path:?}"))));
        Self { desktop: join(served.address, Guest::person("Ada")), tabs }
    }

    /// Asserts that all still play, each on their path, and that nothing has panicked.
    #[track_caller]
    fn assert_went_on(self, mut served: Served) {
        for (tab, path) in self.tabs.iter().zip(PATHS) {
            tab.wait_to_play_on(path);
        }
        let before = self.desktop.with(|client, _| client.stats().snapshots);
        wait_for(&self.desktop, |client| client.stats().snapshots > before);
        served.process.signal("TERM");
        let finished = served.process.finish();
        assert!(finished.code == Some(0) && !finished.stderr.contains("panicked"), "{finished:?}");
    }
}

/// Copies of real packets, each with a few bytes changed and perhaps cut short.
fn damaged(packets: &[Vec<u8>], count: usize) -> Vec<Vec<u8>> {
    let mut rng = Rng::new(1);
    let damage = |packet: &Vec<u8>| {
        let mut packet = packet.clone();
        for _ in 0..=rng.below(3) {
            let at = rng.below(packet.len() as u32) as usize;
            packet[at] = rng.below(256) as u8;
        }
        packet.truncate(rng.below(4 * packet.len() as u32) as usize);
        packet
    };
    packets.iter().cycle().take(count).map(damage).collect()
}

#[test]
fn junk_in_http_in_frames_and_in_noise_ends_only_its_own_connection() {
    let served = Served::start("--mode flight");
    let players = Players::join(&served);
    let upgrade = "Host: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n";
    for head in
        ["Host: x\r\n", upgrade, &format!("{upgrade}Sec-WebSocket-Version: 99\r\nSec-WebSocket-Key: \r\n")]
    {
        let mut tcp = connect_from(HERE, served.address).unwrap();
        write!(tcp, "GET /v1/play HTTP/1.1\r\n{head}\r\n").unwrap();
        let mut status = [0; 10];
        tcp.read_exact(&mut status).unwrap();
        assert_eq!(&status, b"HTTP/1.1 4");
    }

    let endless_frame = [&[0x82, 0xFF][..], &[0x7F; 8], &[0; 4]].concat();
    let mut sockets = Vec::new();
    for bytes in junk(1).into_iter().step_by(80).chain([endless_frame, vec![1; 32], vec![1; 20_000]]) {
        // Each is sent as raw frames, as the handshake, as the sealed request, and in an admitted tunnel.
        let [mut raw, mut hello, mut sealed, mut admitted] =
            [(); 4].map(|()| TunnelSocket::open(served.address, HERE));
        _ = raw.0.get_mut().write_all(&bytes);
        hello.send(&bytes);
        sealed.handshake().unwrap();
        sealed.send(&bytes);
        assert!(matches!(admitted.ask(&request_with_offer()), Some(TunnelAnswer::Admitted { .. })));
        admitted.send(&bytes);
        sockets.extend([raw, hello, sealed, admitted]);
    }
    for mut socket in sockets {
        assert!(
            socket.until_closed().iter().all(|message| message.len() == 48),
            "only a handshake is answered"
        );
    }
    eventually(|| {
        ["unsealed", "unconnected", "live"].map(|stage| tunnels(&served, stage)) == [0.0, 0.0, 2.0]
    });
    players.assert_went_on(served);
}

#[test]
fn a_bad_document_is_refused_in_words_and_a_bad_offer_gets_no_channel() {
    let served = Served::start("--mode flight");
    let ask = |document: &[u8]| {
        let mut socket = TunnelSocket::open(served.address, HERE);
        let mut seal = socket.handshake().unwrap();
        socket.send(&seal.seal_bytes(document).unwrap());
        seal.open::<TunnelAnswer>(&socket.receive().unwrap()).unwrap()
    };
    let with_offer = |offer| json!({"join": {"version": VERSION}, "offer": offer}).to_string().into_bytes();
    let long_text = json!("\u{7f}".repeat(8000)).to_string().into_bytes();
    for document in [vec![], vec![0xFF; 100], b"[".repeat(8000), long_text, with_offer(json!("v=0\r\n"))] {
        assert!(matches!(ask(&document), TunnelAnswer::Refused(it) if it.code == RefusalCode::BadRequest));
    }
    let newer = ask(br#"{"join": {"version": 999}}"#);
    assert!(matches!(newer, TunnelAnswer::Refused(it) if it.code == RefusalCode::Version));
    for ufrag in ["", "a:b\r\nc", &"a".repeat(300)] {
        let offer = json!({"ufrag": ufrag, "password": "p".repeat(22), "fingerprint": "00".repeat(32)});
        assert!(matches!(ask(&with_offer(offer)), TunnelAnswer::Admitted { channel: None, .. }));
    }
}

#[test]
fn junk_stun_dtls_and_channel_messages_drop_nobody_and_a_stranger_gets_no_reply() {
    let served = Served::start("--mode flight");
    let players = Players::join(&served);
    let eve = play_on(Path::Channel, &served, Guest::person("Eve"));
    let (eves_socket, packets) = eve.state().udp();
    let stranger = UdpSocket::bind((HERE, 0)).unwrap();
    let send_all = |socket: &UdpSocket, packets: &[Vec<u8>]| {
        for batch in packets.chunks(50) {
            let before = metric(&served, "received_datagrams_total");
            for packet in batch {
                _ = socket.send_to(packet, served.address);
            }
            eventually(|| metric(&served, "received_datagrams_total") > before);
        }
    };

    let dtls: Vec<_> = packets.iter().filter(|packet| packet[0] > 1).cloned().collect();
    let prefixed =
        |prefix: &[u8]| junk(2).iter().step_by(5).map(|it| [prefix, it].concat()).collect::<Vec<_>>();
    let forged = [prefixed(b"\x00\x01\x00\x08\x21\x12\xA4\x42"), prefixed(b"\x16\xFE\xFD"), dtls].concat();
    send_all(&stranger, &forged);
    stranger.set_nonblocking(true).unwrap();
    assert!(stranger.recv(&mut [0; 2000]).is_err());

    for message in junk(3).iter().filter(|message| message.len() <= 1232).step_by(10) {
        eve.state().send_on_channel(message);
    }
    send_all(&eves_socket, &[forged, damaged(&packets, 2000)].concat());
    // Her channel may have been closed for the time that it took, but her seat stays.
    let before = eve.state().client.stats().snapshots;
    eve.wait_for(|state| state.client.stats().snapshots > before + 30);
    players.assert_went_on(served);
}

#[test]
fn a_peer_that_breaks_its_channels_limits_plays_on_over_its_websocket() {
    let mut served = Served::start("--mode flight");
    let tab = play_on(Path::Channel, &served, Guest::person("Eve"));
    tab.state().open_another_channel();
    served.process.logged("closed a data channel");
    tab.wait_to_play_on(Path::Socket);
    assert_eq!(metric(&served, "channel_failures_total"), 1.0);
}

#[test]
fn a_websocket_that_is_read_slowly_loses_datagrams_and_holds_nobody_up() {
    let served = Served::start("--mode assault --bots 15 --snapshot-rate 60");
    let players = Players::join(&served);
    let slow = play_on(Path::Socket, &served, Guest::person("Eve"));
    SockRef::from(&slow.state().socket().0.get_ref().tcp).set_recv_buffer_size(4096).unwrap();
    for tab in players.tabs.iter().chain([&slow]) {
        tab.state().client.ready();
    }
    slow.state().read_interval = Duration::from_millis(200);
    slow.wait_for(|_| metric(&served, "tunnel_dropped_datagrams_total") > 0.0);
    players.assert_went_on(served);
}

#[test]
fn a_tunnel_that_never_connects_is_read_too_slowly_to_crowd_out_a_rooms_players() {
    let served = Served::start("--mode flight");
    let mut socket = TunnelSocket::open(served.address, HERE);
    assert!(matches!(socket.ask(&request_with_offer()), Some(TunnelAnswer::Admitted { .. })));
    for _ in 0..2000 {
        socket.send(&[0; 20]);
    }
    socket.until_closed();
    let taken = metric(&served, "transport_received_datagrams_total{transport=\"websocket\"}");
    // That is two in each tick of the 8 s for which the tunnel waits.
    assert!((1.0..=2.0 * 481.0).contains(&taken), "{taken}");
}

#[test]
fn five_hundred_half_open_handshakes_of_each_kind_drop_nobody_and_keep_nobody_out() {
    let served = Served::start("--mode flight");
    let players = Players::join(&served);
    let kinds: [fn(&mut TunnelSocket) -> bool; 3] = [
        |_| true,
        |socket| socket.handshake().is_some(),
        |socket| matches!(socket.ask(&request_with_offer()), Some(TunnelAnswer::Admitted { .. })),
    ];
    // From the players' own address, as behind a port mapping, and then from enough addresses to fill each stage.
    let addresses: [fn(usize) -> IpAddr; 2] = [|_| HERE, |index| loopback(10 + (index % 10) as u8)];
    for begin in kinds {
        for address in addresses {
            let mut crowd: Vec<_> = Vec::new();
            for index in 0..CROWD {
                crowd.push(TunnelSocket::open(served.address, address(index)));
                assert!(begin(&mut crowd[index]));
            }
            assert!(tunnels(&served, "unsealed").max(tunnels(&served, "unconnected")) <= 256.0);
            let newcomer =
                play_on(Path::Channel, &served, Guest { address: loopback(2), ..Guest::person("New") });
            newcomer.state().leave();
            assert!(crowd[0].until_closed().is_empty());
        }
    }
    players.assert_went_on(served);
}
