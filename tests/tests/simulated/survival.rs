//! Tests of survival in a room.

use serde_json::json;
use sortie_core::Outcome;
use sortie_games::ModeName;
use sortie_protocol::Phase;
use sortie_server::{MapImporter, MapRequest, RoomConfig};
use sortie_shooter::{Difficulty, Rules, Shooter};
use sortie_tests::{Guest, Peer, Sim};

use crate::tally::Tally;
use crate::tunings;

fn wave(sim: &Sim, peer: Peer) -> u8 {
    sim.view::<Shooter>(peer).own.to.status.wave
}

#[test]
fn survival_goes_on_past_an_assaults_last_wave_and_a_late_joiner_is_told_the_wave() {
    let mut tunings = tunings(&[("/shooter/assault/waves", json!(1))]);
    tunings.difficulty = Difficulty::Easy;
    let room = RoomConfig::for_mode(ModeName::Survival, Some("foundry"), &tunings).unwrap();
    let mut sim = Sim::of(RoomConfig { bots: 3, ..room }, 1);
    let bot = sim.join(Guest::bot());
    sim.until_playing();
    assert_eq!(sim[bot].replica::<Shooter>().unwrap().setup.rules, Rules::Survival);
    sim.until(180.0, |sim| wave(sim, bot) == 2);
    let ada = sim.join(Guest::person("Ada"));
    sim.run(0.5);
    assert!(matches!(sim[ada].room().phase, Phase::Playing { .. }));
    assert_eq!(wave(&sim, ada), 2);
}

#[test]
fn a_fallen_party_keeps_its_wave_for_the_results_and_a_hosts_own_campaign_moves_on() {
    let frail = tunings(&[("/shooter/player/health", json!(1))]);
    let map = MapRequest::unscaled(Some("foundry"));
    let survival = RoomConfig::load_campaign_stage(ModeName::Survival, map, &frail, &MapImporter::default());
    let playlist = survival.unwrap().playlist.then(Tally::playlist("after")).campaign();
    let mut sim = Sim::of(RoomConfig::new("a", playlist), 1);
    let mut guest = Guest::person("Ada");
    guest.games = guest.games.with::<Tally>();
    let ada = sim.join(guest);
    sim.until(180.0, |sim| matches!(sim[ada].room().phase, Phase::Results { outcome: Outcome::Lost, .. }));
    sim.run(1.0);
    assert_eq!(wave(&sim, ada), 1);
    sim.until(10.0, |sim| sim[ada].room().round.unwrap().stage == Some((2, 2)));
}
