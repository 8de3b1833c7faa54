//! Tests of who gets a seat, and under what name.

use sortie_core::PlayerKind;
use sortie_netclient::Ended;
use sortie_protocol::RefusalCode;
use sortie_server::RoomConfig;
use sortie_tests::{Guest, Peer, Sim};

use crate::HOME;
use crate::tally::Tally;

fn seats(max_players: u8, bots: u8) -> Sim {
    Sim::of(RoomConfig { max_players, bots, ..Tally::room("a") }, 1)
}

fn bot() -> Guest {
    Guest { games: Tally::guest("").games, ..Guest::bot() }
}

/// Waits a moment, and then counts the fill-in bots, bot clients and people that a client sees.
fn count_by_kind(sim: &mut Sim, peer: Peer) -> [usize; 3] {
    sim.run(0.2);
    let standings = sim[peer].room().standings();
    [PlayerKind::FillIn, PlayerKind::Bot, PlayerKind::Person]
        .map(|kind| standings.iter().filter(|(member, _)| member.kind == kind).count())
}

#[test]
fn fill_in_bots_give_way_to_clients_and_come_back() {
    let mut sim = seats(4, 3);
    let ada = sim.join(Tally::guest("Ada"));
    assert_eq!(count_by_kind(&mut sim, ada), [2, 0, 1]);
    let others = [Tally::guest("Bob"), bot(), bot()].map(|guest| sim.join(guest));
    assert_eq!(count_by_kind(&mut sim, ada), [0, 2, 2]);
    for peer in others {
        sim.leave(peer);
    }
    assert_eq!(count_by_kind(&mut sim, ada), [2, 0, 1]);
}

#[test]
fn in_a_full_room_a_bot_client_gives_its_seat_to_a_person_and_to_no_bot() {
    let mut sim = seats(2, 0);
    let bots = [bot(), bot()].map(|guest| sim.join(guest));
    assert_eq!(sim.dial(bot()).unwrap_err().code, RefusalCode::Full);
    let ada = sim.join(Tally::guest("Ada"));
    assert_eq!(count_by_kind(&mut sim, ada), [0, 1, 1]);
    sim.join(Tally::guest("Bob"));
    assert_eq!(count_by_kind(&mut sim, ada), [0, 0, 2]);
    for bot in bots {
        assert_eq!(sim[bot].ended(), Some(&Ended::Goodbye("A person has taken this bot's seat.".into())));
    }
    assert_eq!(sim.dial(Tally::guest("Cy")).unwrap_err().code, RefusalCode::Full);
}

#[test]
fn a_token_that_is_used_again_from_elsewhere_gets_no_seat() {
    let mut sim = seats(4, 0);
    let answer = sim.server.coordinator.join(&Tally::guest("Ada").request, HOME).unwrap();
    let ada = sim.connect(Tally::guest("Ada"), &answer);
    sim.run(0.5);
    let during = sim.connect(Tally::guest("Ada"), &answer);
    assert_eq!(count_by_kind(&mut sim, ada), [0, 0, 1]);
    sim.leave(ada);
    let after = sim.connect(Tally::guest("Ada"), &answer);
    sim.run(4.0);
    assert!([during, after].iter().all(|&it| sim[it].ended().is_some() && sim[it].stats().snapshots == 0));
    assert_eq!(sim.server.coordinator.info().rooms[0].players, 0);
}

#[test]
fn names_are_cleaned_and_a_taken_one_gets_a_suffix() {
    let mut sim = seats(16, 0);
    let long = "W".repeat(500);
    for (asked, given) in [
        ("Ada", "Ada"),
        ("Ada", "Ada 2"),
        (" ADA\r\n", "ADA 3"),
        ("Ad\u{200d}a", "Ad\u{200d}a 4"),
        ("Ada\u{180b}\u{17b4}", "Ada\u{180b} 5"),
        ("\u{410}d\u{430}", "\u{410}d\u{430} 6"),
        ("ΟΔΟΣ", "ΟΔΟΣ"),
        ("οδος", "οδος 2"),
        ("\x1b[2J\u{202e}Eve\0\nServer: hi", "[2JEve Server: hi"),
        ("", "Player"),
        ("\u{3164}\u{200b}\u{200d}", "Player 2"),
        ("Ольга 李", "Ольга 李"),
        (&long, "WWWWWWWWWWWWWWWWWWWW"),
        (&long, "WWWWWWWWWWWWWWWWWW 2"),
    ] {
        let peer = sim.join(Tally::guest(asked));
        let lobby = sim[peer].room();
        assert_eq!(lobby.member(lobby.me).unwrap().name, given);
    }
}
