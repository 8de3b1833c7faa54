//! Tests of replays: what they hold, how they play, and which files are refused.

mod controls;
mod damage;
mod documents;
mod evolution;
mod fidelity;
mod live;
mod shooter;
mod stored;

use std::sync::LazyLock;
use std::time::Duration;

use serde_json::json;
use sortie_games::ModeName;
use sortie_netclient::Viewer;
use sortie_protocol::Phase;
use sortie_replay::{Ending, Header, RawPart, Replay, encode_ending, encode_opening};
use sortie_server::{RoomConfig, Tunings};
use sortie_tests::{Guest, Recordings};

use crate::tunings;

/// A frame of a renderer. It does not divide a tick.
const FRAME: Duration = Duration::from_millis(7);

/// A whole deathmatch of 25 seconds, between Ada and five bots.
static DEATHMATCH: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (mut sim, mut recordings) = Recordings::sim_of(short_room(ModeName::Deathmatch), 3);
    sim.join(Guest::person("Ada").on_autopilot().round_trip_ms(80));
    sim.until(40.0, |sim| {
        recordings.collect();
        matches!(sim.inspect().phase, Phase::Results { .. })
    });
    recordings.replays().remove(0)
});

/// Tuning with which a contest, a flight and an assault's first wave are soon over.
fn short_tunings() -> Tunings {
    tunings(&[
        ("/shooter/deathmatch/time_limit_ticks", json!(1500)),
        ("/shooter/team_deathmatch/time_limit_ticks", json!(900)),
        ("/flight/goal_column", json!(7)),
    ])
}

/// A room of six, on the smallest map.
fn short_room(mode: ModeName) -> RoomConfig {
    let map = mode.rules().map(|_| "foundry");
    RoomConfig { bots: 6, ..RoomConfig::for_mode(mode, map, &short_tunings()).unwrap() }
}

fn open(bytes: &[u8]) -> Replay {
    Replay::from_bytes(bytes.to_vec()).unwrap()
}

fn watch(bytes: &[u8]) -> Viewer {
    Viewer::new(open(bytes), &sortie_games::games()).unwrap()
}

/// A replay taken apart, for a test to change and put together again.
struct Unpacked {
    header: Header,
    parts: Vec<RawPart>,
    ending: Option<Ending>,
}

impl Unpacked {
    fn of(bytes: &[u8]) -> Self {
        let mut replay = open(bytes);
        let mut place = replay.start_for(sortie_core::Tick(0)).unwrap();
        let mut parts = Vec::new();
        while let Some(mut part) = replay.next_part(&mut place).unwrap() {
            let (first, last) = (part.frames[0].tick, part.frames[part.frames.len() - 1].tick);
            let is_in_part = |(tick, _): &&(sortie_core::Tick, _)| (first.back(1)..=last).contains(tick);
            part.highlights = replay.highlights().iter().filter(is_in_part).copied().collect();
            parts.push(part);
        }
        Self { header: replay.header().clone(), parts, ending: replay.ending().cloned() }
    }

    fn encode(&self) -> Vec<u8> {
        let mut bytes = encode_opening(&self.header);
        bytes.extend(self.parts.iter().flat_map(RawPart::encode));
        bytes.extend(self.ending.iter().flat_map(encode_ending));
        bytes
    }
}
