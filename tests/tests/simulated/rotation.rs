//! Tests that a room plays the maps that suit its number of players.

use sortie_core::Outcome;
use sortie_games::ModeName;
use sortie_map::Builtin;
use sortie_protocol::Phase;
use sortie_server::{MapImporter, MapRequest, Playlist, RoomConfig, Tunings};
use sortie_tests::{Guest, Sim};

use crate::tally::Tally;

/// Maps for 2 to 6, 4 to 8, 12 to 16 and 32 to 64 players.
fn named_maps() -> Playlist {
    let maps = [("small", 2..=6), ("medium", 4..=8), ("large", 12..=16), ("huge", 32..=64)];
    maps.into_iter()
        .map(|(name, players)| Tally::playlist(name).suiting(players))
        .reduce(Playlist::then)
        .unwrap()
}

fn sized_maps() -> Playlist {
    named_maps().rotation()
}

fn current_map(sim: &Sim) -> String {
    sim.server.coordinator.info().rooms[0].map.clone()
}

/// The maps of a room's first rounds, with one client in it.
fn maps_played(room: RoomConfig, guest: Guest, rounds: usize) -> Vec<String> {
    let mut sim = Sim::of(RoomConfig { max_players: 64, ..room }, 1);
    let listed_while_empty = current_map(&sim);
    sim.join(guest);
    let mut maps = Vec::new();
    for _ in 0..rounds {
        sim.run(0.1);
        maps.push(current_map(&sim));
        sim.server.coordinator.skip_round(None).unwrap();
    }
    assert_eq!(listed_while_empty, maps[0]);
    maps
}

fn tallies_played(playlist: Playlist, bots: u8) -> String {
    maps_played(RoomConfig { bots, ..RoomConfig::new("a", playlist) }, Tally::guest("Ada"), 4).join(" ")
}

#[test]
fn a_rotation_plays_the_maps_that_suit_its_players_and_bots_or_else_the_nearest() {
    for (bots, expected) in [
        (0, "small small small small"),
        (5, "small medium small medium"),
        (9, "medium medium medium medium"),
        (10, "medium large medium large"),
        (16, "large large large large"),
        (30, "huge huge huge huge"),
    ] {
        assert_eq!(tallies_played(sized_maps(), bots), expected, "with {bots} players");
    }
}

#[test]
fn maps_that_are_named_one_by_one_a_map_that_gives_no_size_and_a_campaigns_stages_are_always_played() {
    assert_eq!(tallies_played(named_maps(), 0), "small medium large huge");
    let huge = Tally::playlist("huge").suiting(32..=64).rotation();
    assert_eq!(tallies_played(huge.then(sized_maps()), 0), "huge small huge small");
    assert_eq!(
        tallies_played(named_maps().then(Tally::playlist("any")).rotation(), 16),
        "large any large any"
    );
    assert_eq!(tallies_played(sized_maps().campaign(), 0), "small medium large huge");

    let load =
        |map| RoomConfig::for_mode(ModeName::Deathmatch, Some(map), &Tunings::default()).unwrap().playlist;
    let room = RoomConfig { bots: 10, ..RoomConfig::new("a", load("foundry").then(load("yard"))) };
    assert_eq!(maps_played(room, Guest::person("Ada"), 3), ["foundry", "yard", "foundry"]);
}

#[test]
fn a_lobby_picks_its_map_again_when_its_bots_change_and_when_play_starts() {
    let mut sim = Sim::of(RoomConfig { has_lobby: true, ..RoomConfig::new("a", sized_maps()) }, 1);
    let ada = sim.join(Tally::guest("Ada"));
    for (bots, map) in [(6, "small"), (15, "large"), (0, "small")] {
        sim.server.coordinator.set_bots(None, bots).unwrap();
        sim.run(0.3);
        let room = sim[ada].room();
        assert_eq!((&*room.lobby.as_ref().unwrap().map, room.phase), (map, Phase::Lobby));
        assert_eq!(room.standings().len(), usize::from(bots.max(1)));
    }
    let friends = [(); 7].map(|()| sim.join(Tally::guest("Friend")));
    for peer in friends.into_iter().chain([ada]) {
        sim[peer].ready_up(true);
    }
    sim.until_playing();
    assert_eq!(current_map(&sim), "medium");

    sim.server.coordinator.set_bots(None, 16).unwrap();
    sim.run(0.3);
    assert_eq!(current_map(&sim), "medium", "a round that has begun goes on");
}

#[test]
fn a_round_goes_on_as_players_come_and_is_restarted_on_its_own_map_and_the_next_suits_them() {
    let playlist =
        Tally::playlist("duel").suiting(2..=2).then(Tally::playlist("crowd").suiting(3..=8)).rotation();
    let mut sim = Sim::of(RoomConfig::new("a", playlist), 1);
    let peers = ["Ada", "Bob", "Cy"].map(|name| sim.join(Tally::guest(name)));
    sim.server.coordinator.restart_round(None).unwrap();
    sim.run(0.2);
    let mut maps = vec![current_map(&sim)];
    for _ in 0..2 {
        sim.until_playing();
        sim[peers[0]].command::<Tally>(Some(Outcome::Ranked));
        sim.run(8.0);
        maps.push(current_map(&sim));
    }
    for peer in peers {
        sim.leave(peer);
    }
    sim.run(0.5);
    maps.push(current_map(&sim));
    assert_eq!(maps, ["duel", "crowd", "crowd", "duel"]);
}

#[test]
fn the_default_rotations_keep_a_small_game_off_the_large_map_and_give_it_to_a_crowd() {
    let played = |mode, map, bots: Option<u8>| {
        let room = RoomConfig::for_mode(mode, map, &Tunings::default()).unwrap();
        let room = RoomConfig { bots: bots.unwrap_or(room.bots), ..room };
        maps_played(room, Guest::person("Ada"), Builtin::all().len())
    };
    for mode in [ModeName::Assault, ModeName::Deathmatch] {
        assert_eq!(played(mode, None, None), ["yard", "foundry", "yard", "foundry"], "{mode:?}");
    }
    for mode in [ModeName::TeamDeathmatch, ModeName::Ctf] {
        let maps = played(mode, None, None);
        assert!(maps[0] == "citadel" && !maps.contains(&"harbour".into()), "{mode:?}: {maps:?}");
    }
    assert_eq!(played(ModeName::Ctf, None, Some(40)), ["harbour"; 4]);
    assert_eq!(played(ModeName::Ctf, None, Some(16)), ["citadel"; 4]);
    assert_eq!(played(ModeName::Deathmatch, None, Some(16)), ["harbour"; 4]);
    assert_eq!(played(ModeName::Deathmatch, Some("harbour"), None), ["harbour"; 4]);
}

#[test]
fn a_campaigns_fight_that_names_no_map_is_a_stage_on_each_of_the_two_small_ones() {
    let (tunings, importer) = (Tunings::default(), MapImporter::default());
    let room = RoomConfig::load_campaign_stage(ModeName::Assault, MapRequest::default(), &tunings, &importer);
    let room = RoomConfig::new("a", room.unwrap().playlist.campaign());
    assert_eq!(maps_played(room, Guest::person("Ada"), 3), ["yard", "foundry", "yard"]);
}
