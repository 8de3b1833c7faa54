//! Tests of the A2S queries that server browsers send.

use std::net::SocketAddr;

use sortie_core::Rng;
use sortie_games::ModeName;
use sortie_protocol::a2s::{NO_CHALLENGE, Reply, Request, Topic};
use sortie_server::{Config, RoomConfig};
use sortie_tests::{Guest, Sim};

use crate::room;

const TOPICS: [Topic; 3] = [Topic::Info, Topic::Players, Topic::Rules];

fn browser(host: u8) -> SocketAddr {
    ([127, 0, 1, host], 27005).into()
}

fn flight() -> Sim {
    Sim::of(room(ModeName::Flight, None), 1)
}

/// Sends a datagram to the server, and returns the replies.
fn send(sim: &mut Sim, from: SocketAddr, datagram: &[u8]) -> Vec<Vec<u8>> {
    sim.inject(from, datagram);
    assert!(sim.network.strays.iter().all(|(to, _)| *to == from));
    sim.network.strays.drain(..).map(|(_, datagram)| datagram).collect()
}

fn ask(sim: &mut Sim, from: SocketAddr, topic: Topic, challenge: u32) -> Option<Reply> {
    let whole = match &send(sim, from, &Request { topic, challenge }.encode())[..] {
        [] => return None,
        [whole] => whole.clone(),
        parts => parts.iter().flat_map(|part| &part[12..]).copied().collect(),
    };
    Some(Reply::decode(&whole).unwrap())
}

fn challenge(sim: &mut Sim, from: SocketAddr) -> u32 {
    let Some(Reply::Challenge(number)) = ask(sim, from, Topic::Info, NO_CHALLENGE) else { panic!() };
    number
}

fn query(sim: &mut Sim, topic: Topic) -> Reply {
    let number = challenge(sim, browser(1));
    ask(sim, browser(1), topic, number).unwrap()
}

fn is_answered(sim: &mut Sim, from: SocketAddr, challenge: u32) -> bool {
    matches!(ask(sim, from, Topic::Info, challenge), Some(Reply::Info(_)))
}

#[test]
fn a_browser_sees_the_busiest_room_and_everyone_on_the_server() {
    let deathmatch = RoomConfig { bots: 3, ..room(ModeName::Deathmatch, Some("foundry")) };
    let rooms = vec![room(ModeName::Flight, None), deathmatch];
    let mut sim = Sim::new(Config { name: "Attic".into(), ..Config::new(rooms, 1) });
    let Reply::Info(info) = query(&mut sim, Topic::Info) else { panic!() };
    assert_eq!((&*info.name, &*info.map, info.players, info.max_players), ("Attic", "sky", 0, 32));

    sim.join(Guest::person("Ada").room("deathmatch"));
    sim.run(5.0);
    let Reply::Info(info) = query(&mut sim, Topic::Info) else { panic!() };
    assert_eq!((&*info.mode, &*info.map, info.players, info.bots), ("deathmatch", "foundry", 3, 2));
    let Reply::Players(players) = query(&mut sim, Topic::Players) else { panic!() };
    assert_eq!((players.len(), &*players[0].name, players[0].seconds), (3, "Ada", 5.0));
    let rules = [("room_flight", "flight sky 0/16"), ("room_deathmatch", "deathmatch foundry 1/16")];
    assert_eq!(query(&mut sim, Topic::Rules), Reply::Rules(rules.map(|(a, b)| (a.into(), b.into())).into()));
}

#[test]
fn an_unproven_address_is_never_sent_more_than_it_sent() {
    let mut sim = flight();
    let mut rng = Rng::new(1);
    let mut challenged = 0;
    for _ in 0..300 {
        let topic = *rng.pick(&TOPICS).unwrap();
        let challenge = [0, NO_CHALLENGE, 7][rng.below(3) as usize];
        let mut request = Request { topic, challenge }.encode();
        request.resize(rng.below(40) as usize, 0);
        let replies = send(&mut sim, browser(1), &request);
        assert!(replies.concat().len() <= request.len(), "{request:?} drew {replies:?}");
        challenged += replies.len();
    }
    assert!(challenged > 100);
}

#[test]
fn a_challenge_is_good_for_one_address_on_one_server_for_15_to_30_seconds() {
    let mut sim = flight();
    sim.run(14.5);
    let number = challenge(&mut sim, browser(1));
    assert!(is_answered(&mut sim, SocketAddr::new(browser(1).ip(), 40_000), number));
    assert!(!is_answered(&mut sim, browser(2), number));
    assert!(!is_answered(&mut flight(), browser(1), number));
    sim.run(15.0);
    assert!(is_answered(&mut sim, browser(1), number));
    sim.run(1.0);
    assert!(!is_answered(&mut sim, browser(1), number));
}

#[test]
fn a_tick_has_a_budget_of_answers_that_neither_forged_requests_nor_one_address_can_use_up() {
    let mut sim = flight();
    let proven = [3, 4, 5, 6, 7].map(|host| (browser(host), challenge(&mut sim, browser(host))));
    for _ in 0..2 {
        sim.run(0.02);
        let forged = (0..1000).filter_map(|_| ask(&mut sim, browser(2), Topic::Info, NO_CHALLENGE)).count();
        let answered =
            proven.map(|(from, number)| (0..100).filter(|_| is_answered(&mut sim, from, number)).count());
        assert_eq!((forged, answered), (256, [4, 4, 4, 4, 0]));
    }
}

#[test]
fn a_server_with_over_255_players_counts_255_and_lists_its_people_first() {
    let crowded = |name: &str| RoomConfig {
        name: name.into(),
        max_players: 200,
        bots: 200,
        ..room(ModeName::Flight, None)
    };
    let mut sim = Sim::new(Config::new(vec![crowded("one"), crowded("two")], 1));
    for name in ["one", "two"] {
        sim.join(Guest::person(name).room(name));
    }
    let Reply::Info(info) = query(&mut sim, Topic::Info) else { panic!() };
    assert_eq!((info.players, info.max_players, info.bots), (255, 255, 255));
    let Reply::Players(players) = query(&mut sim, Topic::Players) else { panic!() };
    assert_eq!((players.len(), &*players[0].name, &*players[1].name), (255, "one", "two"));
}
