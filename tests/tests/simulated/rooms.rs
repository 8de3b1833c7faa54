//! Tests of a room's life cycle: its rounds, playlist, chat and failures.

use sortie_core::{Outcome, Tick};
use sortie_games::ModeName;
use sortie_netclient::{Ended, Notice};
use sortie_protocol::{MAX_CHAT_CHARS, Phase};
use sortie_server::{Config, Playlist, RoomConfig, Tunings};
use sortie_tests::{Guest, Peer, Sim};

use crate::names;
use crate::tally::Tally;

fn two_rooms() -> Sim {
    Sim::new(Config::new(vec![Tally::room("a"), Tally::room("b")], 1))
}

/// Runs until the phase changes. Returns the new phase, and the wait in whole seconds.
fn next_phase(sim: &mut Sim, peer: Peer) -> (Phase, f64) {
    let last = sim[peer].room().phase;
    let seconds = sim.until(12.0, |sim| sim[peer].room().phase != last);
    (sim[peer].room().phase, seconds.round())
}

/// Ends the round with this outcome, and runs until the next round is being played.
fn end_round(sim: &mut Sim, peer: Peer, outcome: Outcome) {
    sim.until_playing();
    sim[peer].command::<Tally>(Some(outcome));
    next_phase(sim, peer);
    sim.until_playing();
}

fn notice_lines(sim: &mut Sim, peer: Peer) -> Vec<String> {
    let line = |notice| match notice {
        Notice::Said(member, text) => format!("{}: {text}", member.name),
        Notice::SaidToTeam(member, text) => format!("{} to the team: {text}", member.name),
        Notice::Joined(member) => format!("+{}", member.name),
        Notice::Left(member) => format!("-{}", member.name),
        Notice::Announced(text) => format!("!{text}"),
    };
    sim[peer].take_notices().into_iter().map(line).collect()
}

#[test]
fn the_default_rooms_each_run_their_game_and_a_join_that_names_none_gets_assault() {
    let rooms = ModeName::ALL.map(|mode| RoomConfig::for_mode(mode, None, &Tunings::default()).unwrap());
    let mut sim = Sim::new(Config::new(rooms.into(), 1));
    for (asked, room, game, players) in [
        ("", "assault", "shooter", 1),
        (" DeathMatch ", "deathmatch", "shooter", 6),
        ("flight", "flight", "flight", 1),
        ("crypt", "crypt", "crypt", 1),
        ("campaign", "campaign", "flight", 1),
        ("team-deathmatch", "team-deathmatch", "shooter", 8),
        ("CTF", "ctf", "shooter", 8),
        ("survival", "survival", "shooter", 1),
    ] {
        let ada = sim.join(Guest::person("Ada").room(asked));
        let lobby = sim[ada].room();
        assert_eq!((&*lobby.room, lobby.round.unwrap().game, lobby.standings().len()), (room, game, players));
    }
    assert!(
        sim.server.coordinator.info().rooms.iter().all(|room| (room.players, room.max_players) == (1, 16))
    );
}

#[test]
fn a_round_waits_counts_down_plays_and_shows_its_results() {
    let mut sim = two_rooms();
    let ada = sim.join(Guest { loads_at_once: false, ..Tally::guest("Ada") });
    sim.run(20.0);
    assert_eq!(sim[ada].room().phase, Phase::Waiting);
    sim[ada].ready();
    assert!(matches!(next_phase(&mut sim, ada), (Phase::Countdown { .. }, 0.0)));
    assert!(matches!(next_phase(&mut sim, ada), (Phase::Playing { .. }, 3.0)));
    sim[ada].set_input::<Tally>(|hand| hand.presses.press());
    sim.run(1.0);
    sim[ada].command::<Tally>(Some(Outcome::Won));
    let (results, _) = next_phase(&mut sim, ada);
    assert!(matches!(results, Phase::Results { outcome: Outcome::Won, length: Tick(60..=68), .. }));
    assert_eq!(sim[ada].room().standings()[0].1.score.points, 1);
    assert_eq!(next_phase(&mut sim, ada), (Phase::Waiting, 7.0));
    assert_eq!(sim[ada].room().standings()[0].1.score.points, 0);
}

#[test]
fn a_slow_loader_holds_up_a_round_for_ten_seconds_at_most() {
    let mut sim = two_rooms();
    sim.join(Guest { loads_at_once: false, ..Tally::guest("Slow") });
    let ada = sim.join(Tally::guest("Ada"));
    assert!(matches!(next_phase(&mut sim, ada), (Phase::Countdown { .. }, 10.0)));
}

#[test]
fn a_playlist_advances_whatever_the_outcome_and_goes_round() {
    let mut sim = Sim::of(RoomConfig::new("a", Tally::playlist("one").then(Tally::playlist("two"))), 1);
    let ada = sim.join(Tally::guest("Ada"));
    for (outcome, next) in [(Outcome::Lost, "two"), (Outcome::Won, "one"), (Outcome::Ranked, "two")] {
        end_round(&mut sim, ada, outcome);
        assert_eq!(sim.server.coordinator.info().rooms[0].map, next);
    }
}

#[test]
fn an_empty_room_does_not_tick_and_starts_afresh() {
    let playlist = Tally::playlist("one").then(Tally::playlist("two"));
    let mut sim = Sim::of(RoomConfig { bots: 4, ..RoomConfig::new("a", playlist) }, 1);
    let ada = sim.join(Tally::guest("Ada"));
    end_round(&mut sim, ada, Outcome::Won);
    let left_at = sim[ada].room_tick().unwrap();
    sim.leave(ada);
    sim.run(60.0);
    let bob = sim.join(Tally::guest("Bob"));
    sim.run(0.5);
    assert!((20..60).contains(&sim[bob].room_tick().unwrap().since(left_at)));
    assert_eq!((&*sim.server.coordinator.info().rooms[0].map, names(&sim, bob).len()), ("one", 4));
}

#[test]
fn chat_reaches_the_room_and_no_other() {
    let mut sim = two_rooms();
    let [ada, bob, cy] =
        [("Ada", "a"), ("Bob", "a"), ("Cy", "b")].map(|(name, room)| sim.join(Tally::guest(name).room(room)));
    sim[bob].say("Grüße, <b>{0}</b> %s");
    sim.run(0.5);
    assert_eq!(notice_lines(&mut sim, ada), ["+Bob", "Bob: Grüße, <b>{0}</b> %s"]);
    assert_eq!(notice_lines(&mut sim, bob), ["Bob: Grüße, <b>{0}</b> %s"]);
    assert_eq!(notice_lines(&mut sim, cy), [""; 0]);
}

#[test]
fn a_flood_of_chat_is_cut_to_a_few_short_lines() {
    let mut sim = two_rooms();
    let ada = sim.join(Tally::guest("Ada"));
    for _ in 0..50 {
        sim[ada].say(&"🦀".repeat(5000));
    }
    sim.run(2.0);
    sim[ada].say("again");
    sim.run(0.5);
    let mut expected = vec![format!("Ada: {}", "🦀".repeat(MAX_CHAT_CHARS)); 5];
    expected.push("Ada: again".into());
    assert_eq!(notice_lines(&mut sim, ada), expected);
}

#[test]
fn changing_room_is_a_new_join() {
    let mut sim = two_rooms();
    let [ada, bob, cy] =
        [("Ada", "a"), ("Bob", "a"), ("Cy", "b")].map(|(name, room)| sim.join(Tally::guest(name).room(room)));
    sim.until_playing();
    sim.leave(bob);
    let bob = sim.join(Tally::guest("Bob").room("b"));
    sim.run(0.1);
    assert_eq!(notice_lines(&mut sim, ada), ["+Bob", "-Bob"]);
    assert_eq!([names(&sim, bob), names(&sim, cy)], [["Bob", "Cy"]; 2]);
    assert!(matches!(sim[bob].room().phase, Phase::Playing { .. }));
}

#[test]
fn a_room_that_panics_tells_its_players_and_the_others_play_on() {
    let broken =
        RoomConfig::new("c", Playlist::of("tally", "none", |_| -> Tally { panic!("a bug in a map") }));
    let mut sim = Sim::new(Config::new(vec![Tally::room("a"), Tally::room("b"), broken], 1));
    let [ada, bob, cy] =
        [("Ada", "a"), ("Bob", "a"), ("Cy", "b")].map(|(name, room)| sim.join(Tally::guest(name).room(room)));
    sim.until_playing();
    sim[ada].command::<Tally>(None);
    let dee = sim.dial(Tally::guest("Dee").room("c")).unwrap();
    let before = sim[cy].stats().snapshots;
    sim.run(1.0);
    for peer in [ada, bob, dee] {
        assert!(
            matches!(sim[peer].ended(), Some(Ended::Goodbye(why)) if why.contains("error in the server"))
        );
    }
    assert!(sim[cy].stats().snapshots >= before + 30);
    let again = sim.join(Tally::guest("Ada").room("a"));
    assert_eq!(names(&sim, again), ["Ada"]);
}

#[test]
fn a_client_without_the_rooms_game_is_told_to_update() {
    let mut sim = two_rooms();
    let ada = sim.dial(Guest::person("Ada")).unwrap();
    sim.run(1.0);
    assert!(sim[ada].ended().unwrap().to_string().contains("no game called \"tally\"; update"));
    assert_eq!(sim.server.coordinator.info().rooms[0].players, 0);
}

#[test]
fn five_rooms_of_255_seats_start_and_take_1024_clients_between_them() {
    let room = |name| RoomConfig { max_players: 255, ..Tally::room(name) };
    let names = ["a", "b", "c", "d", "e"];
    let mut sim = Sim::new(Config::new(names.map(room).into(), 1));
    let guests = names.iter().cycle().take(1025).map(|name| Tally::guest("").room(name));
    let peers: Vec<_> = guests.map(|guest| sim.dial(guest).unwrap()).collect();
    sim.run(0.2);
    let refusals: Vec<_> = peers.iter().filter_map(|&peer| Some(sim[peer].ended()?.to_string())).collect();
    assert_eq!(refusals, ["The server is full; try again later."]);
    assert_eq!(sim.server.coordinator.players().len(), 1024);
    assert_eq!(sim.dial(Tally::guest("")).unwrap_err().message, refusals[0]);
}
