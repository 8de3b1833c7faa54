//! Collects a simulated server's replays in memory.

use std::collections::BTreeMap;

use sortie_replay::{encode_ending, encode_map, encode_opening};
use sortie_server::{Config, RecordingId, RecordingItem, RecordingReceiver, RoomConfig, recording_channel};

use crate::Sim;

/// The reader of a server's recordings. A room drops parts that are left waiting, so [collect](Self::collect) them
/// every few seconds.
pub struct Recordings {
    receiver: RecordingReceiver,
    replays: BTreeMap<RecordingId, Vec<u8>>,
}

impl Recordings {
    /// Has a server with that config record its rounds.
    pub fn of(config: &mut Config) -> Self {
        let (sender, receiver) = recording_channel();
        config.recordings = Some(sender);
        Self { receiver, replays: BTreeMap::new() }
    }

    /// An empty server with one room, and its recordings.
    pub fn sim_of(room: RoomConfig, seed: u64) -> (Sim, Self) {
        let mut config = Config::new(vec![room], seed);
        let recordings = Self::of(&mut config);
        (Sim::new(config), recordings)
    }

    /// Encodes all that the rooms have handed over. A replay carries its map.
    pub fn collect(&mut self) {
        for (id, item) in self.receiver.try_iter() {
            let replay = self.replays.entry(id).or_default();
            match item {
                RecordingItem::Start(start) => {
                    replay.extend(encode_opening(&start.header));
                    replay.extend(start.map.iter().flat_map(|map| encode_map(map)));
                }
                RecordingItem::Part(part) => replay.extend(part.into_raw().encode()),
                RecordingItem::End(ending) => replay.extend(encode_ending(&ending)),
            }
        }
    }

    /// Every replay so far, by room and then in order of play. One whose round goes on has no ending.
    pub fn replays(&mut self) -> Vec<Vec<u8>> {
        self.collect();
        self.replays.values().cloned().collect()
    }
}
