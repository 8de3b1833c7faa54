//! What another site, or someone who listens to a plain WebSocket, can learn and do.

use std::io::{Read, Write};

use renetcode::ConnectToken;
use sortie_protocol::tunnel::Path;
use sortie_tests::{Guest, Served, TunnelSocket, connect_from, eventually, server_command};

use super::{HERE, metric, play_on, player};

const PASSWORD: &str = "open-sesame-0451";

fn with_password(name: &str) -> Guest {
    let mut guest = Guest::person(name);
    guest.request.password = Some(PASSWORD.into());
    guest
}

fn holds(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

#[test]
fn another_sites_page_gets_no_websocket() {
    let served = Served::start("--mode flight");
    let other_port = format!("http://127.0.0.1:{}", served.address.port() ^ 1);
    for origin in ["http://example.org", &other_port, "null"] {
        assert_eq!(TunnelSocket::open_as(served.address, HERE, origin).err(), Some(Some(400)), "{origin}");
    }
    assert!(TunnelSocket::open(served.address, HERE).handshake().is_some());
}

#[test]
fn neither_the_wire_nor_the_log_holds_a_password_a_token_or_a_key() {
    let mut command =
        server_command(&format!("--bind 127.0.0.1 --port 0 --mode flight --password {PASSWORD}"));
    let mut served = Served::by(command.env("SORTIE_LOG", "trace"));
    let tab = play_on(Path::Channel, &served, with_password("Ada Lovelace"));
    let answer = tab.state().answer().clone();
    let recording = tab.state().socket().0.get_ref().recording.clone();
    let wire = [recording.up, recording.down, recording.messages_up.concat()].concat();
    assert!(holds(&wire, b"/v1/play") && holds(&wire, b"NETCODE"), "the recording is of the whole tunnel");
    assert!(!holds(&wire, b"Lovelace"));
    served.process.signal("TERM");
    let log = served.process.finish().stderr;

    let token = ConnectToken::read(&mut answer.token.as_slice()).unwrap();
    let resume_key = hex::decode(&answer.resume).unwrap();
    let keys = [token.client_to_server_key, token.server_to_client_key];
    for secret in [PASSWORD.as_bytes(), &resume_key, &answer.token[..32], &keys[0], &keys[1]] {
        for form in [secret, hex::encode(secret).as_bytes()] {
            assert!(!holds(&wire, form) && !holds(log.as_bytes(), form));
        }
    }
}

#[test]
fn a_replayed_tunnel_gets_a_handshake_and_nothing_more() {
    let served = Served::start(&format!("--mode flight --password {PASSWORD}"));
    let tab = play_on(Path::Socket, &served, with_password("Ada"));
    let recording = tab.state().socket().0.get_ref().recording.clone();

    let mut replay = TunnelSocket::open(served.address, HERE);
    replay.send(&recording.messages_up[0]);
    assert_eq!(replay.receive().unwrap().len(), 48);
    for message in &recording.messages_up[1..] {
        replay.send(message);
    }
    assert_eq!(replay.until_closed().len(), 0);

    let mut raw = connect_from(HERE, served.address).unwrap();
    _ = raw.write_all(&recording.up);
    let mut reply = Vec::new();
    _ = raw.read_to_end(&mut reply);
    assert!(reply.len() < 1000, "a token alone is longer");

    tab.wait_to_play_on(Path::Socket);
    assert_eq!(player(&served, "Ada")["id"], 1);
    eventually(|| metric(&served, "transport_players{transport=\"websocket\"}") == 1.0);
    assert!(!served.admin("status").stdout.contains("Ada 2"));
}
