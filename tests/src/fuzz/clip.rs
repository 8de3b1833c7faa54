//! Fuzzes a client with the clips that a server can send. As in `replay`, an input stands for one chunk of a real clip.

use std::sync::{LazyLock, mpsc};
use std::time::Duration;

use sortie_core::TICK;
use sortie_games::ModeName;
use sortie_netclient::{Clip, StreamItem};
use sortie_protocol::{EncodedClip, ServerMessage, encode};
use sortie_server::{RoomConfig, Tunings};

use super::replay::{LABEL_BYTES, draw, unpacked_chunks, with_chunk};
use crate::{Guest, Impostor, Sim};

/// A real round's announcement, and its first kill cam.
static SAMPLE: LazyLock<(ServerMessage, EncodedClip)> = LazyLock::new(|| {
    let room = RoomConfig::for_mode(ModeName::Deathmatch, Some("foundry"), &Tunings::default());
    let mut sim = Sim::of(RoomConfig { bots: 6, ..room.expect("the mode is built in") }, 1);
    let target = sim.dial(Guest::person("Ada")).expect("the room is empty");
    let (sender, stream) = mpsc::channel();
    sim[target].record(move |_, item| _ = sender.send(item));
    let mut round = None;
    let mut clip = None;
    sim.until(120.0, |_| {
        for item in stream.try_iter() {
            match item {
                StreamItem::Message(message @ ServerMessage::Round(_)) => round = Some(message),
                StreamItem::Message(ServerMessage::Clip(sent)) => clip = Some(sent),
                _ => {}
            }
        }
        clip.is_some()
    });
    round.zip(clip).expect("a round comes before its clips")
});

pub(super) fn run(input: &[u8]) {
    let Some(Clip { mut viewer, highlight, .. }) = open(input) else { return };
    while !viewer.is_at_end() {
        assert_eq!(viewer.seat(), Some(highlight.player));
        viewer.advance(Duration::from_millis(410)).expect("a clip that opens plays to its end");
        draw(&mut viewer);
    }
}

/// Sends a client the sample, with the chunk that the input's first byte picks replaced by its other bytes.
fn open(input: &[u8]) -> Option<Clip> {
    let (&place, chunk) = input.split_first().filter(|(_, chunk)| chunk.len() >= LABEL_BYTES)?;
    let (round, sample) = &*SAMPLE;
    let clip = EncodedClip { replay: with_chunk(&sample.replay, place.into(), chunk), ..sample.clone() };
    let (mut server, mut client) = Impostor::with_client();
    for message in [round, &ServerMessage::Clip(clip)] {
        server.link.send_reliable(&encode(message));
        server.run(&mut client, TICK);
    }
    client.take_clip()
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let seeds: Vec<_> = unpacked_chunks(&SAMPLE.1.replay).collect();
    assert!(seeds.iter().all(|seed| open(seed).is_some()), "a seed is a clip that opens");
    seeds
}

/// A real clip, for the codec's seeds.
pub(super) fn sample_message() -> ServerMessage {
    ServerMessage::Clip(SAMPLE.1.clone())
}
