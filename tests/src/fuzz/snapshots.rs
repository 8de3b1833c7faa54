//! Fuzzes the snapshot codec. Any world must survive any loss exactly, and any bytes must be safe to decode.

use std::collections::BTreeMap;

use sortie_core::{EntityId, Interest, Record, Tick};
use sortie_protocol::{
    Acks, EncodedEffect, EntityHistory, MAX_UNRELIABLE_BYTES, SnapshotDecoder, SnapshotEncoder,
};
use sortie_shooter::{Body, Own};

use super::script::{join, record, record_bytes, step, steps};

// The kinds of step in an input.
/// Sends arbitrary bytes to the attacked decoder.
const FORGE: u8 = 0;
/// Fills entity slots. The step holds the first slot's index divided by 8, a count, a generation and a state.
/// Generation 0 empties the slots.
const PLACE: u8 = 1;
/// Sets the client's own state.
const OWN: u8 = 2;
/// Queues an effect.
const EFFECT: u8 = 3;
/// Advances by a count of ticks, and then encodes a snapshot that is lost.
const LOSE: u8 = 4;
/// Like [`LOSE`], but the snapshot arrives. The rest of the step is XORed into the attacked decoder's copy.
const DELIVER: u8 = 5;
/// The client's acknowledgement gets through.
const ACK: u8 = 6;
/// A false acknowledgement gets through. The step holds its age and its bits.
const FALSE_ACK: u8 = 7;

type Decoder = SnapshotDecoder<Own, Body>;

/// An encoder and two decoders. One is on a link that only loses datagrams, and the other is sent damaged ones.
struct Codecs {
    now: Tick,
    own: Own,
    world: BTreeMap<u16, (EntityId, Body)>,
    history: EntityHistory<Body>,
    encoder: SnapshotEncoder<Own>,
    /// The decoder on the lossy link. It is dropped after a false acknowledgement, as it may then be sent
    /// snapshots that it cannot read.
    honest: Option<Decoder>,
    /// For each effect, whether the honest decoder has yet to return it. An effect's value is its index in
    /// this list.
    unshown: Vec<bool>,
    attacked: Decoder,
}

pub(super) fn run(bytes: &[u8]) {
    let mut codecs = Codecs {
        now: Tick(0),
        own: Own::default(),
        world: BTreeMap::new(),
        history: EntityHistory::default(),
        encoder: SnapshotEncoder::new(1),
        honest: Some(Decoder::new(1)),
        unshown: Vec::new(),
        attacked: Decoder::new(1),
    };
    for (kind, body) in steps(bytes) {
        codecs.run_step(kind, body);
    }
}

impl Codecs {
    fn run_step(&mut self, kind: u8, body: &[u8]) {
        match (kind, body) {
            (FORGE, _) => self.attack(body),
            (PLACE, &[eights, count, generation, ref state @ ..]) => {
                for index in (8 * u16::from(eights)..EntityId::SLOTS as u16).take(count.into()) {
                    match generation {
                        0 => self.world.remove(&index),
                        _ => self.world.insert(index, (EntityId { index, generation }, record(state))),
                    };
                }
            }
            (OWN, _) => self.own = record(body),
            (EFFECT, _) => {
                self.encoder.push_effect(EncodedEffect::new(self.now, &self.unshown.len()));
                self.unshown.push(true);
            }
            (LOSE, &[ticks, ..]) => _ = self.snapshot(ticks),
            (DELIVER, &[ticks, ref damage @ ..]) => {
                let mut bytes = self.snapshot(ticks);
                self.deliver(&bytes);
                for (byte, flipped) in bytes.iter_mut().zip(damage) {
                    *byte ^= flipped;
                }
                self.attack(&bytes);
            }
            (ACK, _) => {
                if let Some(decoder) = &self.honest {
                    self.encoder.acknowledge(decoder.acks());
                }
            }
            (FALSE_ACK, &[age, high, low, ..]) => {
                let newest = self.now.back(age.into());
                let earlier = u16::from_be_bytes([high, low]);
                self.encoder.acknowledge(Acks { newest, earlier });
                self.honest = None;
            }
            _ => {}
        }
    }

    fn snapshot(&mut self, ticks: u8) -> Vec<u8> {
        self.now = self.now + ticks.max(1).into();
        self.history.capture(self.now, self.world.values().copied());
        let interest =
            |id: EntityId, _: &Body| if id.generation % 2 == 1 { Interest::Near } else { Interest::Far };
        let bytes = self.encoder.encode(&mut self.history, self.own, None, interest);
        assert!(bytes.len() <= MAX_UNRELIABLE_BYTES, "{}", bytes.len());
        bytes
    }

    fn deliver(&mut self, bytes: &[u8]) {
        let Some(decoder) = &mut self.honest else { return };
        let snapshot = decoder.decode::<usize>(bytes).expect("it is valid").expect("it is the newest");
        assert_eq!((snapshot.tick, snapshot.own), (self.now, self.own));
        for entity in &snapshot.entities {
            assert_eq!(self.world.get(&entity.0.index), Some(entity));
        }
        assert!(snapshot.removed.iter().all(|index| !self.world.contains_key(index)));
        assert!(snapshot.effects.iter().all(|&(_, index)| std::mem::take(&mut self.unshown[index])));
    }

    fn attack(&mut self, bytes: &[u8]) {
        let before = self.attacked.acks();
        let Ok(Some(snapshot)) = self.attacked.decode::<usize>(bytes) else {
            return assert_eq!(self.attacked.acks(), before, "only what was read is acknowledged");
        };
        assert!(before.newest < snapshot.tick && snapshot.tick == self.attacked.acks().newest);
        for slots in [snapshot.entities.iter().map(|(id, _)| id.index).collect(), snapshot.removed] {
            assert!(
                slots.is_sorted_by(|a, b| a < b) && slots.iter().all(|&it| usize::from(it) < EntityId::SLOTS)
            );
        }
    }
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let seed = |count: u8| {
        let exchange = |turn: i32| {
            let state = record_bytes(&Body::load(&mut (100 * turn..)));
            [
                step(PLACE, &[&[0, count, (turn % 4) as u8][..], &state].concat()),
                step(OWN, &record_bytes(&Own::load(&mut (turn..turn + 5)))),
                step(EFFECT, &[]),
                step(LOSE, &[2]),
                step(DELIVER, &[&[2], &[0; 24][..]].concat()),
                step(ACK, &[]),
            ]
        };
        let last =
            [step(FALSE_ACK, &[2, 0, 255]), step(DELIVER, &[2]), step(FORGE, &[1, 0, 0, 1, 0, 0b0100_1100])];
        join(&(1..6).flat_map(exchange).chain(last).collect::<Vec<_>>())
    };
    [1, 9, 255].map(seed).into()
}
