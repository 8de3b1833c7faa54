//! Tests of the built-in campaign, which takes one party through three chapters of all three games.

mod chapters;
mod scenes;
mod whole;

use serde_json::json;
use sortie_core::Outcome;
use sortie_games::{ChapterNumber, ModeName};
use sortie_protocol::{Phase, Story};
use sortie_server::{RoomConfig, Tunings};
use sortie_shooter::{Chapter, Difficulty, Shooter};
use sortie_tests::{Peer, Sim};

use crate::tunings;

/// An easy campaign from that chapter, with flights that are just long enough to buy an upgrade.
fn short_tunings(chapter: u8) -> Tunings {
    let short = tunings(&[("/flight/goal_column", json!(7))]);
    Tunings { difficulty: Difficulty::Easy, chapter: ChapterNumber::new(chapter).unwrap(), ..short }
}

fn campaign(chapter: u8) -> RoomConfig {
    RoomConfig::for_mode(ModeName::Campaign, None, &short_tunings(chapter)).unwrap()
}

fn story(sim: &Sim, peer: Peer) -> &Story {
    sim[peer].room().story.as_ref().expect("the room plays the campaign")
}

/// What the campaign has brought into the assault that a client is in.
fn chapter_of_assault(sim: &Sim, peer: Peer) -> Chapter {
    sim[peer].replica::<Shooter>().unwrap().setup.chapter.clone().unwrap()
}

/// Has the operator skip that many stages.
fn skip_stages(sim: &mut Sim, count: usize) {
    for _ in 0..count {
        sim.server.coordinator.skip_round(None).unwrap();
        sim.run(0.3);
    }
}

/// Runs to the results of the round that is waiting or being played, and returns its outcome.
#[track_caller]
fn until_results(sim: &mut Sim, peer: Peer) -> Outcome {
    sim.until(1200.0, |sim| matches!(sim[peer].room().phase, Phase::Results { .. }));
    let Phase::Results { outcome, .. } = sim[peer].room().phase else { unreachable!() };
    outcome
}

/// Runs until a client has been told of another round.
#[track_caller]
fn until_next_round(sim: &mut Sim, peer: Peer) -> f64 {
    let number = |sim: &Sim| sim[peer].room().round.map(|round| round.number);
    let before = number(sim);
    sim.until(40.0, |sim| number(sim) != before)
}
