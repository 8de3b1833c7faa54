use std::time::Duration;

use serde_json::json;

use super::*;
use crate::{JoinAnswer, JoinRequest, TIMEOUT_S, is_safe_datagram};

/// As Firefox writes one: the fingerprint is the session's, and not the media section's.
const OFFER: &str = "v=0\r\no=mozilla...THIS_IS_SDPARTA-99.0 1 0 IN IP4 0.0.0.0\r\ns=-\r\nt=0 0\r\n\
    a=fingerprint:sha-256 0A:0A:0A:0A:0A:0A:0A:0A:0A:0A:0A:0A:0A:0A:0A:0A:\
    0A:0A:0A:0A:0A:0A:0A:0A:0A:0A:0A:0A:0A:0A:0A:0A\r\n\
    a=group:BUNDLE data\r\nm=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\n\
    a=ice-pwd:0123456789abcdefghij+/\r\na=ice-ufrag:Ab12\r\na=mid:data\r\na=setup:actpass\r\n";
const STEP: Duration = Duration::from_millis(20);
const OPEN: Backlog = Backlog { socket: 0, channel: Some(0) };

fn credentials() -> Credentials {
    Credentials { ufrag: "Ab12".into(), password: "0123456789abcdefghij+/".into(), fingerprint: [10; 32] }
}

fn seals() -> (Seal, Seal) {
    let (handshake, hello) = Handshake::start();
    let (server, reply) = Seal::accept(&hello).unwrap();
    assert_eq!((hello.len(), reply.len()), (32, 48));
    (handshake.finish(&reply).unwrap(), server)
}

#[test]
fn a_sealed_message_opens_once_unchanged_and_in_its_own_tunnel_only() {
    let (mut client, mut server) = seals();
    let message = client.seal(&"sesame").unwrap();
    for index in 0..message.len() {
        let mut changed = message.clone();
        changed[index] ^= 1;
        assert!(server.open_bytes(&changed).is_err() && server.open_bytes(&message[..index]).is_err());
    }
    assert!(seals().1.open_bytes(&message).is_err());
    assert_eq!(server.open(&message), Ok(String::from("sesame")));
    assert!(server.open_bytes(&message).is_err());
    assert_eq!(client.open(&server.seal(&7).unwrap()), Ok(7));
    assert!(client.seal_bytes(&[0; MAX_MESSAGE_BYTES]).is_err());
}

#[test]
fn the_documents_keep_their_json() {
    let ice = json!({"ufrag": "Ab12", "password": "0123456789abcdefghij+/", "fingerprint": "0a".repeat(32)});
    let request =
        serde_json::from_value::<TunnelRequest>(json!({"join": {"version": 2}, "offer": ice})).unwrap();
    let join = JoinRequest { version: 2, ..JoinRequest::default() };
    assert!(request == TunnelRequest { join, offer: Some(ChannelOffer(credentials())) });

    let channel =
        ChannelAnswer { credentials: credentials(), addresses: vec![([192, 0, 2, 1], 7777).into()] };
    let join = JoinAnswer { token: vec![1], resume: "key".into() };
    let mut expected = json!({"admitted": {"join": {"token": "01", "resume": "key"}, "channel": ice}});
    expected["admitted"]["channel"]["addresses"] = json!(["192.0.2.1:7777"]);
    assert_eq!(json!(TunnelAnswer::Admitted { join, channel: Some(channel) }), expected);
}

#[test]
fn an_offer_is_read_from_sdp_and_an_answer_is_written_to_match_it() {
    assert!(ChannelOffer::from_sdp(OFFER) == Ok(ChannelOffer(credentials())));
    assert!(ChannelOffer::from_sdp(&OFFER.replace("sha-256", "sha-1")).is_err());

    let addresses = ["192.0.2.1:7777", "[2001:db8::1]:9000"].map(|it| it.parse().unwrap()).into();
    let mut answer = ChannelAnswer { credentials: credentials(), addresses };
    let sdp = answer.to_sdp(OFFER).unwrap();
    for line in [
        "a=mid:data",
        "a=candidate:0 1 UDP 2130706431 192.0.2.1 7777 typ host",
        "a=candidate:1 1 UDP 2130706175 2001:db8::1 9000 typ host",
    ] {
        assert!(sdp.lines().any(|it| it == line), "{sdp}");
    }
    answer.credentials.ufrag.push_str("\r\na=candidate");
    assert!(answer.to_sdp(OFFER).is_err());
}

/// Both ends of a tunnel with no latency. Each sends a datagram in every step.
#[derive(Default)]
struct Ends {
    now: Duration,
    client: PathChooser,
    server: ReplyPath,
    probes: u32,
}

impl Ends {
    /// Runs while the channel works or not, up and down. Returns the longest that either end went without a datagram.
    fn run(&mut self, seconds: u32, up: bool, down: bool) -> Duration {
        let mut heard_at = [self.now; 2];
        let mut longest = Duration::ZERO;
        for _ in 0..seconds * 50 {
            self.now += STEP;
            let mut is_echoed = false;
            self.client.send(self.now, OPEN, b"input", |path, message| {
                if message == PROBE {
                    self.probes += 1;
                    is_echoed = up && down;
                } else if up || path == Path::Socket {
                    self.server.heard(self.now, path);
                    heard_at[0] = self.now;
                }
            });
            assert!(!is_echoed || !self.client.receive(self.now, Path::Channel, PROBE));
            let path = self.server.path(self.now);
            if (down || path == Path::Socket) && self.client.receive(self.now, path, b"snapshot") {
                heard_at[1] = self.now;
            }
            longest = longest.max(self.now - heard_at[0].min(heard_at[1]));
        }
        longest
    }

    fn paths(&self) -> [Path; 2] {
        [self.client.path(self.now), self.server.path(self.now)]
    }
}

#[test]
fn a_channel_is_used_only_once_it_works_both_ways_and_is_left_well_before_the_timeout() {
    for (up, down) in [(true, false), (false, true), (false, false)] {
        let mut ends = Ends::default();
        assert_eq!(ends.run(60, up, down), Duration::ZERO);
        assert_eq!(ends.paths(), [Path::Socket; 2]);
        assert!(ends.probes <= 20, "{}", ends.probes);
        for _ in 0..2 {
            assert_eq!(ends.run(5, true, true), Duration::ZERO);
            assert_eq!(ends.paths(), [Path::Channel; 2]);
            assert!(ends.run(10, up, down).as_secs_f32() < TIMEOUT_S as f32 / 2.0);
            assert_eq!(ends.paths(), [Path::Socket; 2]);
        }
    }
}

#[test]
fn a_datagram_is_dropped_on_a_path_that_is_backed_up_and_takes_both_when_both_are_quiet() {
    let sent = |now, backlog| {
        let mut chooser = PathChooser::default();
        chooser.receive(Duration::ZERO, Path::Channel, PROBE);
        let mut paths = Vec::new();
        chooser.send(now, backlog, b"input", |path, _| paths.push(path));
        paths
    };
    let full = MAX_CLIENT_BACKLOG_BYTES;
    assert_eq!(sent(STEP, OPEN), [Path::Channel]);
    assert_eq!(sent(STEP, Backlog { socket: 0, channel: Some(full) }), []);
    assert_eq!(sent(STEP, Backlog { socket: 0, channel: None }), [Path::Socket]);
    assert_eq!(sent(STEP, Backlog { socket: full, channel: None }), []);
    assert_eq!(sent(QUIET_AFTER, OPEN), [Path::Socket, Path::Channel]);
    assert!(!is_safe_datagram(PROBE));
}
