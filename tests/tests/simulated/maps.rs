//! Tests of how rooms share a map, and of how clients get the same one.

use std::fs;
use std::sync::Arc;

use sortie_core::SetupError;
use sortie_games::ModeName;
use sortie_netclient::Ended;
use sortie_protocol::Phase;
use sortie_server::{Playlist, RoomConfig, Tunings, read_map};
use sortie_shooter::{BotSkill, Difficulty, MapSource, Rules, Setup, Shooter, Tuning};
use sortie_tests::{Guest, Peer, Sim, write_map};

use crate::tunings;

/// Starts a server on a custom map. The map's file is deleted before anyone joins.
fn hosting(mode: ModeName, bots: u8) -> Sim {
    let folder = tempfile::tempdir().unwrap();
    let tunings = tunings(&[("/shooter/reveal_guards", true.into())]);
    let room = RoomConfig::for_mode(mode, write_map(folder.path()).to_str(), &tunings).unwrap();
    Sim::of(RoomConfig { bots, ..room }, 1)
}

fn join_until_download(sim: &mut Sim, guest: Guest) -> Peer {
    let peer = sim.dial(guest).unwrap();
    sim.until(2.0, |sim| sim[peer].required_file().is_some());
    peer
}

/// Hands a client the map that it wants, as a download over HTTPS would.
fn supply_map(sim: &mut Sim, peer: Peer) {
    let wanted = sim[peer].required_file().unwrap();
    let file = (wanted.load)(sim.server.coordinator.file(wanted.id.sha256).unwrap());
    sim[peer].supply_file(file);
}

#[test]
fn a_slow_download_costs_neither_the_connection_nor_the_start_of_the_round() {
    let mut sim = hosting(ModeName::Deathmatch, 4);
    let peer = join_until_download(&mut sim, Guest::bot().round_trip_ms(60));
    sim.run(30.0);
    assert_eq!((sim[peer].ended(), sim[peer].room().phase), (None, Phase::Waiting));
    supply_map(&mut sim, peer);
    sim.until_playing();
    sim.until(60.0, |sim| sim[peer].stats().stat_counts.hits > 0 && sim[peer].stats().stat_counts.hurts > 0);
    assert_eq!(sim[peer].stats().corrections, 0);
    assert_eq!(sim[peer].replica::<Shooter>().unwrap().setup.map.name, "Open field");
}

#[test]
fn what_happens_during_a_download_is_not_missed() {
    let mut sim = hosting(ModeName::Assault, 0);
    let [early, late] = ["Ada", "Ben"].map(|name| join_until_download(&mut sim, Guest::person(name)));
    supply_map(&mut sim, early);
    let plans = |sim: &Sim, peer: Peer| sim[peer].replica::<Shooter>().unwrap().guard_plans().len();
    sim.until(30.0, |sim| plans(sim, early) > 0);
    sim.run(0.1);
    supply_map(&mut sim, late);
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
        let peer = join_until_download(&mut sim, Guest::bot());
        sim[peer].supply_file(file);
        sim.run(0.5);
        assert_eq!(sim[peer].ended(), Some(&Ended::Unplayable(cause.into())));
        assert_eq!(sim.server.coordinator.info().rooms[0].players, 0);
    }
}

#[test]
fn a_client_whose_builtin_map_differs_from_the_servers_hangs_up_and_says_why() {
    let difficulty = Difficulty::default();
    let tuning = Tuning::default();
    let mut setup = Setup {
        map: "foundry".into(),
        rules: Rules::Deathmatch,
        difficulty,
        bot_skill: BotSkill::Mixed,
        tuning,
        chapter: None,
    };
    let map = setup.load().unwrap();
    let MapSource::Builtin { sha256 } = &mut setup.map.source else { panic!("the foundry is built in") };
    sha256[31] ^= 1;
    let playlist =
        Playlist::of("deathmatch", "foundry", move |_| Shooter::new(map.clone(), setup.clone(), 1));
    let mut sim = Sim::of(RoomConfig::new("other", playlist), 1);
    let peer = sim.dial(Guest::bot()).unwrap();
    sim.until(2.0, |sim| sim[peer].ended().is_some());
    let cause = "the server's map \"foundry\" differs from the one in this game; update whichever is older";
    assert_eq!(sim[peer].ended(), Some(&Ended::Unplayable(cause.into())));
}

#[test]
fn rooms_share_one_copy_of_a_map_until_its_content_changes_and_the_last_one_frees_it() {
    // Imports are cached for the whole process, so these floors have sizes that no other test uses.
    let write_floor = |folder: &tempfile::TempDir, half_m: f32| {
        let path = write_map(folder.path());
        let corners = [-1., 0., -1., -1., 0., 1., 1., 0., 1., 1., 0., -1.].map(|unit: f32| unit * half_m);
        fs::write(folder.path().join("floor data.bin"), corners.map(f32::to_le_bytes).as_flattened())
            .unwrap();
        path
    };
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let paths = folders.each_ref().map(|folder| write_floor(folder, 7.25));
    let room =
        |mode, index: usize| RoomConfig::for_mode(mode, paths[index].to_str(), &Tunings::default()).unwrap();

    let first_room = room(ModeName::Deathmatch, 0);
    let shared = Arc::downgrade(&read_map(&paths[0]).unwrap().file.map);
    assert!(shared.upgrade().unwrap().occluders.is_built(), "the room's first tick would have to build them");
    let second_room = room(ModeName::Assault, 1);
    drop(first_room);
    assert!(shared.upgrade().is_some(), "the second room has a copy of its own");

    write_floor(&folders[1], 7.75);
    assert_eq!(read_map(&paths[1]).unwrap().file.map.solid.bounds().1.x, 7.75);
    drop(second_room);
    assert!(shared.upgrade().is_none());
}
