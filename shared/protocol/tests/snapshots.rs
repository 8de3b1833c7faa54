//! The snapshot codec, over a link that loses, delays and reorders.
#![cfg(test)]

use std::collections::{BTreeMap, BTreeSet};

use sortie_core::{EntityId, Interest, Rng, Tick};
use sortie_protocol::{
    Acks, EncodedEffect, EntityHistory, InputPacket, MAX_UNRELIABLE_BYTES, ServerMessage, Snapshot,
    SnapshotDecoder, SnapshotEncoder, decode,
};

type World = BTreeMap<u16, (u8, [i32; 4])>;

/// An encoder and its decoder, and a world whose entities drift, appear and disappear.
struct CodecPair {
    rng: Rng,
    tick: Tick,
    world: World,
    history: EntityHistory<[i32; 4]>,
    encoder: SnapshotEncoder<u32>,
    decoder: SnapshotDecoder<u32, [i32; 4]>,
}

impl CodecPair {
    fn new(seed: u64, entities: u16) -> Self {
        Self {
            rng: Rng::new(seed),
            tick: Tick(0),
            world: (0..entities).map(|index| (index, (0, [0; 4]))).collect(),
            history: EntityHistory::default(),
            encoder: SnapshotEncoder::new(0),
            decoder: SnapshotDecoder::new(0),
        }
    }

    fn drift(&mut self) {
        for field in self.world.values_mut().flat_map(|(_, fields)| fields) {
            *field += self.rng.below(21) as i32 - 10;
        }
    }

    fn churn(&mut self) {
        let index = self.rng.below(40) as u16;
        if self.world.remove(&index).is_none() || self.rng.chance(0.5) {
            self.world.insert(index, (self.tick.0 as u8, [self.rng.seed() as i32; 4]));
        }
    }

    fn encode(&mut self, interest: impl Fn(u16) -> Interest) -> Vec<u8> {
        self.tick = self.tick + 2;
        let entities =
            self.world.iter().map(|(&index, &(generation, it))| (EntityId { index, generation }, it));
        self.history.capture(self.tick, entities);
        self.encoder.encode(&mut self.history, self.tick.0, None, |id, _| interest(id.index))
    }

    fn decode(&mut self, bytes: &[u8]) -> Option<Snapshot<u32, [i32; 4], u32>> {
        self.decoder.decode(bytes).unwrap()
    }
}

#[test]
fn whatever_is_lost_each_snapshot_that_arrives_gives_the_true_world_and_no_effect_twice() {
    for seed in 0..30 {
        let mut pair = CodecPair::new(seed, 20);
        let loss = pair.rng.between(0.0, 0.3);
        let delay = pair.rng.below(10);
        let mut down: Vec<(Tick, Vec<u8>, World)> = Vec::new();
        let mut up: Vec<(Tick, Acks)> = Vec::new();
        let mut known = World::new();
        let mut effects = BTreeSet::new();
        for step in 0..400 {
            pair.drift();
            pair.churn();
            pair.encoder.push_effect(EncodedEffect::new(pair.tick + 1, &step));
            let hidden = |index: u16| (u32::from(index) + step / 9).is_multiple_of(5);
            let bytes = pair.encode(|index| if hidden(index) { Interest::Hidden } else { Interest::Near });
            let visible = pair.world.clone().into_iter().filter(|(index, _)| !hidden(*index)).collect();
            let blackout = (100..150).contains(&step);
            if !blackout && !pair.rng.chance(loss) {
                down.push((pair.tick + delay + pair.rng.below(4), bytes, visible));
            }
            let now = pair.tick;
            for (_, bytes, truth) in down.extract_if(.., |it| it.0 <= now) {
                let Some(snapshot) = pair.decode(&bytes) else { continue };
                known.retain(|index, _| !snapshot.removed.contains(index));
                known.extend(snapshot.entities.iter().map(|(id, it)| (id.index, (id.generation, *it))));
                assert_eq!((&known, snapshot.own), (&truth, snapshot.tick.0), "seed {seed}");
                for (tick, effect) in snapshot.effects {
                    assert!(effects.insert(effect) && tick == Tick(2 * effect + 1), "seed {seed}");
                }
            }
            // The uplink is down long enough for snapshots to arrive that no acknowledgement ever mentions.
            let is_uplink_down = (365..380).contains(&step);
            if !is_uplink_down && !pair.rng.chance(loss) {
                up.push((now + delay + pair.rng.below(4), pair.decoder.acks()));
            }
            for (_, acks) in up.extract_if(.., |it| it.0 <= now) {
                pair.encoder.acknowledge(acks);
            }
        }
        let delivered = (150..360).filter(|effect| effects.contains(effect)).count();
        assert!(delivered >= 208, "seed {seed}: {delivered} of 210 effects");
    }
}

#[test]
fn a_crowd_shares_one_datagram_with_the_near_under_100_ms_stale_and_the_far_under_500() {
    let mut pair = CodecPair::new(1, 700);
    let is_near = |index: u16| index.is_multiple_of(5);
    let mut last_seen = [Tick(0); 700];
    for step in 0..200 {
        pair.drift();
        let bytes = pair.encode(|index| if is_near(index) { Interest::Near } else { Interest::Far });
        assert!((1000..=MAX_UNRELIABLE_BYTES).contains(&bytes.len()), "{} bytes", bytes.len());
        for (id, _) in pair.decode(&bytes).unwrap().entities {
            last_seen[usize::from(id.index)] = pair.tick;
        }
        pair.encoder.acknowledge(pair.decoder.acks());
        for (index, seen) in (0..).zip(last_seen).filter(|_| step > 20) {
            assert!(pair.tick.since(seen) < if is_near(index) { 6 } else { 30 }, "entity {index}");
        }
    }
}

#[test]
fn only_in_a_crowd_do_the_far_take_turns_and_one_that_comes_near_is_never_100_ms_stale() {
    for (entities, far_gap) in [(64, 2), (200, 6)] {
        let mut pair = CodecPair::new(1, entities);
        let mut last_seen = BTreeMap::new();
        for step in 0..100 {
            let is_near = |index: u16| index < step / 2;
            let bytes = pair.encode(|index| if is_near(index) { Interest::Near } else { Interest::Far });
            for (id, _) in pair.decode(&bytes).unwrap().entities {
                let gap = last_seen.insert(id.index, pair.tick).map(|seen| pair.tick.since(seen));
                match id.index {
                    _ if step < 6 => {}
                    index if is_near(index + 2) => assert_eq!(gap, Some(2)),
                    index if is_near(index) => assert!(gap <= Some(6)),
                    _ => assert_eq!(gap, Some(far_gap)),
                }
            }
            assert!(last_seen.values().all(|&seen| pair.tick.since(seen) < 6));
            pair.encoder.acknowledge(pair.decoder.acks());
        }
    }
}

#[test]
fn clients_that_share_updates_each_get_the_truth_whatever_they_have_lost() {
    let mut pair = CodecPair::new(3, 100);
    let mut clients: Vec<_> = (0..8).map(|_| (SnapshotEncoder::new(0), SnapshotDecoder::new(0))).collect();
    let mut checked = 0;
    for _ in 0..300 {
        pair.drift();
        pair.churn();
        pair.encode(|_| Interest::Near);
        for (number, (encoder, decoder)) in (0..).zip(&mut clients) {
            let bytes = encoder.encode(&mut pair.history, (), None, |id, _| match (id.index + number) % 3 {
                0 => Interest::Near,
                _ => Interest::Far,
            });
            if pair.rng.chance(0.8) {
                let snapshot: Snapshot<(), [i32; 4], ()> = decoder.decode(&bytes).unwrap().unwrap();
                checked += snapshot.entities.len();
                for (id, state) in snapshot.entities {
                    assert_eq!(pair.world[&id.index], (id.generation, state));
                }
            }
            if pair.rng.chance(1.0 / f32::from(1 + number)) {
                encoder.acknowledge(decoder.acks());
            }
        }
    }
    assert!(checked > 80_000, "{checked}");
}

#[test]
fn an_entity_at_rest_or_at_a_steady_speed_costs_three_bits() {
    let size = |entities| {
        let mut pair = CodecPair::new(1, entities);
        let mut size = 0;
        for _ in 0..3 {
            for (&index, (_, fields)) in &mut pair.world {
                fields[0] += i32::from(index % 3);
            }
            let bytes = pair.encode(|_| Interest::Near);
            pair.decode(&bytes);
            pair.encoder.acknowledge(pair.decoder.acks());
            size = bytes.len();
        }
        size
    };
    assert_eq!(size(240) - size(160), 30);
}

#[test]
fn damaged_bytes_are_an_error_or_a_value_and_never_a_panic() {
    let mut pair = CodecPair::new(2, 10);
    let mut refused = 0;
    for _ in 0..5000 {
        pair.drift();
        pair.encoder.push_effect(EncodedEffect::new(pair.tick, &7_u32));
        let mut bytes = pair.encode(|_| Interest::Near);
        for _ in 0..3 {
            let at = 5 + pair.rng.below(bytes.len() as u32 - 5) as usize;
            bytes[at] = *pair.rng.clone().pick(&[0, 255, pair.rng.seed() as u8]).unwrap();
        }
        refused += usize::from(pair.decoder.decode::<u32>(&bytes).is_err());
        refused += usize::from(InputPacket::<[i32; 4]>::decode(&bytes, 0).is_err());
        refused += usize::from(decode::<ServerMessage>(&bytes[5..]).is_err());
    }
    assert!(refused > 5000, "{refused}");
}
