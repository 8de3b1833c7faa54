//! Tests of what an operator's commands do to a room in play.

use sortie_core::PlayerKind;
use sortie_games::ModeName;
use sortie_netclient::{Ended, Notice};
use sortie_protocol::Reason;
use sortie_server::{Config, RoomConfig};
use sortie_tests::{Guest, Peer, Sim};

use crate::tally::Tally;
use crate::{HOME, names, room};

fn two_rooms() -> Sim {
    let rooms = vec![Tally::room("a"), Tally::room("b")];
    Sim::new(Config { greeting: " Be\x1b kind\n".into(), ..Config::new(rooms, 1) })
}

fn announced(sim: &mut Sim, peer: Peer) -> Vec<String> {
    let text = |notice| if let Notice::Announced(text) = notice { Some(text) } else { None };
    sim[peer].take_notices().into_iter().filter_map(text).collect()
}

#[test]
fn a_player_is_found_by_id_before_name_and_a_shared_name_is_not_guessed_at() {
    let mut sim = two_rooms();
    for (name, room) in [("Ada", "a"), ("Ada", "b"), ("1", "b"), ("Bob", "b"), ("77", "b")] {
        sim.join(Tally::guest(name).room(room));
    }
    let found = |typed| {
        sim.server.coordinator.find_player(typed).map(|it| it.id.unwrap()).map_err(|it| it.to_string())
    };
    assert_eq!(["1", " bob ", "77"].map(found), [Ok(1), Ok(4), Ok(5)]);
    assert!(found("ada").unwrap_err().ends_with("give an id: 1 in a, 2 in b."));
    assert!(found("").is_err() && found("Cy").is_err());
}

#[test]
fn the_status_has_each_players_round_trip_to_within_two_ticks() {
    let mut sim = two_rooms();
    let round_trips = [0, 80, 250];
    for ms in round_trips {
        _ = sim.join(Tally::guest("").round_trip_ms(ms));
    }
    sim.run(5.0);
    for (player, ms) in sim.server.coordinator.players().iter().zip(round_trips) {
        assert!(u64::from(player.ping_ms.unwrap()).abs_diff(ms) <= 33, "{player:?} at {ms}");
    }
}

#[test]
fn kicking_an_address_ends_its_connections_and_its_tokens_and_no_others() {
    let mut sim = two_rooms();
    let [ada, bob] = ["a", "b"].map(|room| sim.join(Tally::guest("Eve").room(room)));
    let cy = sim.join(Guest { address: [192, 0, 2, 9].into(), ..Tally::guest("Cy") });
    let reason = Reason::Banned { until: None, note: "Go.".into() };
    let late = sim.dial(Tally::guest("Late")).unwrap();
    assert_eq!(sim.server.coordinator.kick_addresses(|address| address == HOME, &reason).len(), 2);
    sim.run(1.0);
    assert!([ada, bob].iter().all(|&peer| sim[peer].ended() == Some(&Ended::Goodbye(reason.to_string()))));
    assert!(sim[late].ended().is_some());
    assert_eq!(names(&sim, cy), ["Cy"]);
}

#[test]
fn the_greeting_and_announcements_reach_those_they_are_for_as_clean_text() {
    let mut sim = two_rooms();
    let [ada, bob] = ["a", "b"].map(|room| sim.join(Tally::guest("").room(room)));
    sim.server.coordinator.announce(None, "All\u{202e}").unwrap();
    sim.server.coordinator.announce(Some("B"), "Some").unwrap();
    assert!(
        sim.server.coordinator.announce(Some("c"), "None").is_err()
            && sim.server.coordinator.announce(None, " \n").is_err()
    );
    sim.run(0.5);
    assert_eq!(announced(&mut sim, ada), ["Be kind", "All"]);
    assert_eq!(announced(&mut sim, bob), ["Be kind", "All", "Some"]);
}

#[test]
fn a_room_changes_its_game_and_skips_its_round_with_everyone_in_their_seats() {
    let mut sim = Sim::of(room(ModeName::Flight, None), 1);
    let ada = sim.join(Guest::person("Ada"));
    let named = |mode, bots| RoomConfig { name: "flight".into(), bots, ..room(mode, None) };
    for (mode, bots, games) in
        [(ModeName::Deathmatch, 4, ["shooter", "shooter"]), (ModeName::Campaign, 0, ["flight", "shooter"])]
    {
        sim.until_playing();
        let change = sim.server.coordinator.replace_playlist(named(mode, bots)).unwrap();
        assert_eq!(sim.server.coordinator.result_of(change), None);
        sim.run(0.5);
        let first = sim.server.coordinator.result_of(change).unwrap();
        assert_eq!(sim[ada].room().round.unwrap().game, games[0]);
        let change = sim.server.coordinator.skip_round(None).unwrap();
        sim.run(0.5);
        assert_ne!(sim.server.coordinator.result_of(change).unwrap().map, first.map);
        assert_eq!(sim[ada].room().round.unwrap().game, games[1]);
        assert_eq!(announced(&mut sim, ada), ["The host has changed the round."; 2]);
        let fill_ins =
            sim.server.coordinator.players().iter().filter(|it| it.kind == PlayerKind::FillIn).count();
        assert_eq!((fill_ins, sim[ada].ended()), (usize::from(bots.saturating_sub(1)), None));
    }
}
