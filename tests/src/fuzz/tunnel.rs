//! Fuzzes a browser's tunnel: the Noise handshake, the sealed documents, SDP, and datagrams from a tunnel's address.

use serde_json::json;
use sortie_games::ModeName;
use sortie_protocol::VERSION;
use sortie_protocol::tunnel::{ChannelOffer, Handshake, MAX_CANDIDATES, Seal, TunnelAnswer, TunnelRequest};
use sortie_server::{RoomConfig, Tunings};

use super::script::{join, step, steps};
use crate::{ELSEWHERE, Sim};

/// A message in place of each of the handshake's two, and of a sealed one.
const NOISE: u8 = 0;
/// A request, which is sealed and opened.
const REQUEST: u8 = 1;
/// An answer, which is made into SDP.
const ANSWER: u8 = 2;
/// A browser's offer.
const SDP: u8 = 3;
/// A datagram in the last tunnel that was admitted.
const DATAGRAM: u8 = 4;

const OFFER: &str = "v=0\r\nm=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\na=ice-ufrag:Ab+9\r\n\
    a=ice-pwd:0123456789abcdefghijkl/M\r\na=fingerprint:sha-256 00:01:02:03:04:05:06:07:08:09:0A:0B:0C:0D:0E:0F:\
    10:11:12:13:14:15:16:17:18:19:1A:1B:1C:1D:1E:1F\r\na=setup:actpass\r\na=mid:0\r\n";
/// An answer's SDP has no more lines than this, besides its candidates.
const FIXED_SDP_LINES: usize = 16;

pub(super) fn run(bytes: &[u8]) {
    let mut sim =
        Sim::of(RoomConfig::for_mode(ModeName::Flight, None, &Tunings::default()).expect("it ships"), 1);
    let mut tunnel = None;
    for (kind, body) in steps(bytes) {
        match kind {
            NOISE => {
                _ = Seal::accept(body);
                assert!(Handshake::start().0.finish(body).is_err(), "a reply was forged");
                assert!(seals().1.open_bytes(body).is_err(), "a message was forged");
            }
            REQUEST => {
                let (mut client, mut server) = seals();
                let Ok(message) = client.seal_bytes(body) else { continue };
                let Ok(request) = server.open::<TunnelRequest>(&message) else { continue };
                let joined = sim.server.coordinator.join_by_tunnel(&request.join, ELSEWHERE.ip());
                tunnel = joined.ok().map(|(_, peer)| peer).or(tunnel);
            }
            ANSWER => check_answer(body),
            SDP => {
                let offer = ChannelOffer::from_sdp(&String::from_utf8_lossy(body));
                assert!(offer.ok().is_none_or(|offer| offer.0.is_valid()));
            }
            DATAGRAM => {
                let Some(peer) = tunnel else { continue };
                sim.inject(peer, body);
                sim.run_a_tick();
            }
            _ => {}
        }
    }
    assert!(sim.inspect().standings.is_empty(), "a seat was taken with no token's keys");
}

/// The client's seal and the server's.
fn seals() -> (Seal, Seal) {
    let (handshake, hello) = Handshake::start();
    let (server, reply) = Seal::accept(&hello).expect("the hello is honest");
    (handshake.finish(&reply).expect("the reply is honest"), server)
}

/// No answer can add a line of its own to the SDP.
fn check_answer(json: &[u8]) {
    let Ok(TunnelAnswer::Admitted { channel: Some(channel), .. }) = serde_json::from_slice(json) else {
        return;
    };
    let Ok(sdp) = channel.to_sdp(OFFER) else { return };
    let lines = FIXED_SDP_LINES + channel.addresses.len().min(MAX_CANDIDATES);
    assert_eq!([sdp.matches('\n').count(), sdp.matches('\r').count()], [lines; 2]);
    assert!(ChannelOffer::from_sdp(&sdp).is_ok_and(|read| read.0 == channel.credentials));
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let offer = json!(ChannelOffer::from_sdp(OFFER).expect("it is an offer"));
    let request = json!({"join": {"version": VERSION, "name": "Ada"}, "offer": offer});
    let mut channel = offer;
    channel["addresses"] = json!(["192.0.2.1:7777", "[2001:db8::1]:7777"]);
    let answer = json!({"admitted": {"join": {"token": "00", "resume": "key"}, "channel": channel}});
    vec![
        join(&[step(NOISE, &[9; 32]), step(NOISE, &[9; 48])]),
        join(&[step(REQUEST, request.to_string().as_bytes()), step(DATAGRAM, &[0; 1078])]),
        step(ANSWER, answer.to_string().as_bytes()),
        step(SDP, OFFER.as_bytes()),
    ]
}
