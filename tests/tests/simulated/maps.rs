//! Rounds on a map that clients have to fetch.

use std::sync::Arc;

use sortie_core::SetupError;
use sortie_games::ModeName;
use sortie_netclient::Ended;
use sortie_protocol::Phase;
use sortie_server::RoomConfig;
use sortie_shooter::Shooter;
use sortie_tests::{Guest, Peer, Sim, write_map};

use crate::tunings;

/// The file is gone by the time that anyone joins.
fn hosting(mode: ModeName, bots: u8) -> Sim {
    let folder = tempfile::tempdir().unwrap();
    let tunings = tunings(&[("/shooter/reveal_guards", true.into())]);
    let room = RoomConfig::for_mode(mode, write_map(folder.path()).to_str(), &tunings).unwrap();
    Sim::of(RoomConfig { bots, ..room }, 1)
}

fn arrive(sim: &mut Sim, guest: Guest) -> Peer {
    let peer = sim.dial(guest).unwrap();
    sim.until(2.0, |sim| sim[peer].required_file().is_some());
    peer
}

/// What the shell does over HTTPS.
fn deliver(sim: &mut Sim, peer: Peer) {
    let wanted = sim[peer].required_file().unwrap();
    let file = (wanted.load)(sim.server.coordinator.file(wanted.id.sha256).unwrap());
    sim[peer].supply_file(file);
}

#[test]
fn a_slow_download_costs_neither_the_connection_nor_the_start_of_the_round() {
    let mut sim = hosting(ModeName::Deathmatch, 4);
    let peer = arrive(&mut sim, Guest::bot().round_trip_ms(60));
    sim.run(30.0);
    assert_eq!((sim[peer].ended(), sim[peer].room().phase), (None, Phase::Waiting));
    deliver(&mut sim, peer);
    sim.until_playing();
    sim.until(60.0, |sim| sim[peer].stats().stat_counts.hits > 0 && sim[peer].stats().stat_counts.hurts > 0);
    assert_eq!(sim[peer].stats().corrections, 0);
    assert_eq!(sim[peer].replica::<Shooter>().unwrap().setup.map.name, "Open field");
}

#[test]
fn what_happens_during_a_download_is_not_missed() {
    let mut sim = hosting(ModeName::Assault, 0);
    let [early, late] = ["Ada", "Ben"].map(|name| arrive(&mut sim, Guest::person(name)));
    deliver(&mut sim, early);
    let plans = |sim: &Sim, peer: Peer| sim[peer].replica::<Shooter>().unwrap().guard_plans().len();
    sim.until(30.0, |sim| plans(sim, early) > 0);
    sim.run(0.1);
    deliver(&mut sim, late);
    assert_eq!(plans(&sim, late), plans(&sim, early));
    sim.until(0.5, |sim| sim[late].view::<Shooter>(sim.now()).is_some_and(|view| !view.others.is_empty()));
}

#[test]
fn a_client_whose_file_fails_hangs_up_and_says_why() {
    let mut sim = hosting(ModeName::Assault, 0);
    for (file, cause) in [
        (Err(SetupError("the disk is on fire".into())), "the disk is on fire"),
        (Ok(Arc::new(()) as _), "the map \"Open field\" is not loaded"),
    ] {
        let peer = arrive(&mut sim, Guest::bot());
        sim[peer].supply_file(file);
        sim.run(0.5);
        assert_eq!(sim[peer].ended(), Some(&Ended::Unplayable(cause.into())));
        assert_eq!(sim.server.coordinator.info().rooms[0].players, 0);
    }
}
