//! Fuzzes links and the message codecs. They run without a session, which is a thousand times as fast.

use sortie_core::{Game, Message, Record, TICK, clean_text};
use sortie_crypt::Crypt;
use sortie_flight::Flight;
use sortie_protocol::{
    ClientMessage, InputPacket, Link, MAX_CHAT_CHARS, MAX_INPUTS_PER_PACKET, ServerMessage, decode, encode,
};
use sortie_shooter::{Intent, Shooter};

use super::assert_is_text;
use super::script::{join, step, steps};
use crate::packet;

/// A payload for the link.
const PAYLOAD: u8 = 0;
/// The link sends this many hundred bytes, so that there is something to acknowledge.
const SEND: u8 = 1;
/// Bytes that are given to every decoder.
const DECODE: u8 = 2;

const MAX_MESSAGE_BYTES: usize = 1024;
/// The largest payload: a datagram's 1,232 bytes, less netcode's overhead.
const MAX_PAYLOAD_BYTES: usize = 1211;

pub(super) fn run(bytes: &[u8]) {
    let mut link = Link::new(MAX_MESSAGE_BYTES);
    for (kind, body) in steps(bytes) {
        match (kind, body) {
            (PAYLOAD, _) => link.receive(&body[..body.len().min(MAX_PAYLOAD_BYTES)]),
            (SEND, &[hundreds, ..]) => link.send_reliable(&vec![7; 100 * usize::from(hundreds)]),
            (DECODE, _) => decode_as_each(body),
            _ => link.advance(10 * TICK),
        }
        while link.next_unreliable().is_some() {}
        while let Ok(Some(message)) = link.next_reliable() {
            assert!(message.len() <= MAX_MESSAGE_BYTES);
        }
        for payload in &link.flush() {
            assert!(payload.len() <= MAX_PAYLOAD_BYTES, "{}", payload.len());
        }
    }
}

fn decode_as_each(bytes: &[u8]) {
    assert_round_trips::<ClientMessage>(bytes);
    assert_round_trips::<ServerMessage>(bytes);
    decode_as_game::<Shooter>(bytes);
    decode_as_game::<Flight>(bytes);
    decode_as_game::<Crypt>(bytes);
    // The server and the client both clean a chat line, so cleaning it twice must change nothing.
    let line = clean_text(&String::from_utf8_lossy(bytes), MAX_CHAT_CHARS);
    assert_is_text(&line, MAX_CHAT_CHARS);
    assert_eq!(clean_text(&line, MAX_CHAT_CHARS), line);
}

fn decode_as_game<G: Game>(bytes: &[u8]) {
    assert_round_trips::<G::Setup>(bytes);
    assert_round_trips::<G::Command>(bytes);
    assert_round_trips::<G::Event>(bytes);
    assert_round_trips::<G::Effect>(bytes);
    if let Ok(packet) = InputPacket::<G::Input>::decode(bytes, 1) {
        assert!(packet.inputs.len() <= MAX_INPUTS_PER_PACKET);
        assert_eq!(InputPacket::decode(&packet.encode(), 1), Ok(packet));
    }
}

/// Checks that a decoded message survives a round trip. A number can be decoded from a longer form than the
/// encoder writes, so this compares two encodings with each other and not with `bytes`.
fn assert_round_trips<T: Message>(bytes: &[u8]) {
    if let Ok(once) = decode::<T>(bytes).map(|message| encode(&message)) {
        assert!(once.len() <= bytes.len());
        assert_eq!(decode::<T>(&once).map(|message| encode(&message)), Ok(once));
    }
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let mut messages = vec![
        encode(&super::clip::sample_message()),
        encode(&ClientMessage::Active),
        encode(&ClientMessage::ReadyUp { round: 1, is_ready: true }),
        encode(&ClientMessage::Chat("a\u{200d}b \u{202e}\u{fe0f}\n".into())),
    ];
    for (mut sim, mut rogue) in super::server::sessions() {
        for message in super::server::team_messages(&sim) {
            rogue.send_message(&message);
            messages.push(encode(&message));
            if let ClientMessage::Command { command, .. } = message {
                messages.push(command);
            }
        }
        rogue.run(&mut sim, 4);
        let intent = Intent::load(&mut (1..));
        messages.push(packet(&sim, sim.inspect().now, &[intent, Intent::default()]).encode());
        for message in rogue.told {
            messages.push(encode(&message));
            match message {
                ServerMessage::Round(start) => messages.push(start.setup),
                ServerMessage::Event(event) => messages.push(event),
                _ => {}
            }
        }
    }
    messages.iter().map(|message| step(DECODE, message)).chain([conversation()]).collect()
}

/// Returns a seed with the payloads that a peer sends in a few exchanges.
fn conversation() -> Vec<u8> {
    let mut near = Link::new(MAX_MESSAGE_BYTES);
    let mut far = Link::new(usize::MAX);
    let mut steps = Vec::new();
    for hundreds in [1, 30, 2] {
        steps.push(step(SEND, &[hundreds]));
        near.send_reliable(&vec![7; 100 * usize::from(hundreds)]);
        for payload in &near.flush() {
            far.receive(payload);
        }
        far.send_reliable(b"reliable");
        far.send_unreliable(b"unreliable".into());
        steps.extend(far.flush().iter().map(|payload| step(PAYLOAD, payload)));
    }
    join(&steps)
}
