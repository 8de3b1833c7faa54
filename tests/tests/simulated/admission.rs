//! Tests of admission: what a join reserves before it connects, and the default limits on one address.

use std::net::IpAddr;

use sortie_netclient::{Ended, Faults};
use sortie_protocol::{JoinRequest, RefusalCode};
use sortie_server::{Config, RoomConfig};
use sortie_tests::{Guest, Sim};

use crate::tally::Tally;
use crate::{HOME, names};

const PUBLIC: IpAddr = IpAddr::V4(std::net::Ipv4Addr::new(192, 0, 2, 1));
const CUT: Faults = Faults { loss: 1.0, ..crate::BAD_LINK };

fn with_seats(max_players: u8) -> Sim {
    Sim::of(RoomConfig { max_players, ..Tally::room("a") }, 1)
}

fn from(address: IpAddr) -> Guest {
    Guest { address, ..Tally::guest("") }
}

#[test]
fn a_stream_of_unused_tokens_evicts_nobody_and_keeps_out_nobody_even_at_the_same_address() {
    let mut sim = with_seats(2);
    let bot = sim.join(Guest { games: Tally::guest("").games, ..Guest::bot() });
    // This asks for 6,000 tokens a minute, which is three times the address's limit on joins.
    for _ in 0..600 {
        for _ in 0..10 {
            sim.server.coordinator.join(&Tally::guest("Eve").request, HOME).unwrap();
        }
        sim.run(0.1);
    }
    let ada = sim.join(Tally::guest("Ada"));
    assert_eq!((sim[bot].ended(), names(&sim, ada)), (None, vec!["Ada".into(), "Rivet".into()]));
}

#[test]
fn of_two_tokens_for_the_last_seat_the_first_to_connect_gets_it_and_the_other_is_told_why_not() {
    let mut sim = with_seats(1);
    let slow = sim.dial(Tally::guest("Slow").round_trip_ms(200)).unwrap();
    let quick = sim.join(Tally::guest("Quick"));
    sim.run(1.0);
    assert!(matches!(sim[slow].ended(), Some(Ended::Refused(refusal)) if refusal.code == RefusalCode::Full));
    assert_eq!(names(&sim, quick), ["Quick"]);
}

#[test]
fn a_crowd_that_connects_at_once_to_a_small_room_is_all_answered() {
    let mut sim = with_seats(2);
    let crowd: Vec<_> = (0..40).map(|_| sim.dial(Tally::guest("")).unwrap()).collect();
    sim.run(3.0);
    let refused = crowd.iter().filter(|&&peer| matches!(sim[peer].ended(), Some(Ended::Refused(_))));
    assert_eq!((refused.count(), sim.server.coordinator.players().len()), (38, 2));
}

#[test]
fn a_player_who_resumes_and_loses_the_race_for_the_seat_keeps_trying() {
    let mut sim = with_seats(1);
    let ada = sim.join(Tally::guest("Ada").resuming().round_trip_ms(300));
    sim.set_faults(ada, CUT);
    sim.run(6.0);
    sim.set_faults(ada, Tally::guest("").round_trip_ms(300).faults);
    // After this wait, Ada has been issued a token but has not yet connected with it.
    sim.run(0.9);
    let bob = sim.join(Tally::guest("Bob"));
    sim.run(3.0);
    assert!(sim[ada].is_resuming() && names(&sim, bob) == ["Bob"]);
    sim.leave(bob);
    sim.until(5.0, |sim| sim[ada].stats().resumes == 1);
}

#[test]
fn a_public_address_gets_eight_seats_over_all_rooms_and_a_private_one_can_fill_them() {
    for (address, seats) in [(PUBLIC, 8), (HOME, 20), ([192, 168, 1, 2].into(), 20)] {
        let mut sim = Sim::new(Config::new(vec![Tally::room("a"), Tally::room("b")], 1));
        for room in ["a", "b"].repeat(10) {
            sim.dial(from(address).room(room)).unwrap();
        }
        sim.run(0.5);
        assert_eq!(sim.server.coordinator.players().len(), seats, "{address}");
    }
}

#[test]
fn a_neighbour_who_uses_up_an_addresss_joins_stops_nobody_there_from_resuming() {
    let mut sim = with_seats(16);
    let ada = sim.join(from(PUBLIC).resuming());
    let lost = JoinRequest { room: Some("attic".into()), ..from(PUBLIC).request };
    let codes: Vec<_> =
        (0..40).filter_map(|_| Some(sim.server.coordinator.join(&lost, PUBLIC).err()?.code)).collect();
    assert_eq!(codes.iter().filter(|&&code| code == RefusalCode::NoSuchRoom).count(), 29);
    sim.change_address(ada);
    sim.until(7.0, |sim| {
        _ = sim.server.coordinator.join(&lost, PUBLIC);
        sim[ada].stats().resumes == 1
    });
}

#[test]
fn one_players_resumes_are_limited_too() {
    let mut sim = with_seats(16);
    let answer = sim.server.coordinator.join(&from(HOME).request, HOME).unwrap();
    sim.connect(from(HOME), &answer);
    sim.run(0.2);
    let again = JoinRequest { resume: Some(answer.resume), ..from(HOME).request };
    assert_eq!((0..100).filter(|_| sim.server.coordinator.join(&again, HOME).is_ok()).count(), 30);
}

#[test]
fn a_client_of_version_1_is_told_to_update() {
    let request = JoinRequest { version: 1, ..from(HOME).request };
    let refusal = with_seats(1).server.coordinator.join(&request, HOME).err().unwrap();
    assert_eq!(refusal.message, "Your game's protocol (1) is older than the server's (2); update your game.");
}

#[test]
fn a_client_whose_path_drops_large_datagrams_is_told_so_at_the_join_and_in_play() {
    let mut sim = with_seats(32);
    let early = sim.join(Tally::guest("Early"));
    for _ in 0..20 {
        sim.join(Tally::guest(&"李".repeat(20)));
    }
    let late = sim.dial(Tally::guest("Late")).unwrap();
    sim.narrow_path(late, 1200 - 28);
    sim.until(11.0, |sim| sim[late].ended() == Some(&Ended::Stalled));

    sim.narrow_path(early, 300);
    sim.server.coordinator.announce(None, &"long ".repeat(70)).unwrap();
    sim.run(0.05);
    sim.server.coordinator.announce(None, "short").unwrap();
    sim.until(11.0, |sim| sim[early].ended() == Some(&Ended::Stalled));
}

#[test]
fn an_address_has_no_more_seats_kept_for_it_than_its_share_and_pushes_out_nobody_elses() {
    let mut sim = with_seats(16);
    let ada = sim.join(Tally::guest("Ada"));
    sim.hang(ada, 1e6);
    for _ in 0..3 {
        for peer in [(); 8].map(|()| sim.join(from(PUBLIC))) {
            sim.hang(peer, 1e6);
        }
        sim.run(5.5);
    }
    let kept = sim.server.coordinator.players_including_away();
    assert_eq!((kept.len(), &*kept[0].name), (9, "Ada"));
}

#[test]
fn trying_a_full_room_uses_up_none_of_an_addresss_joins() {
    let mut sim = with_seats(1);
    sim.join(from(HOME));
    assert!((0..100).all(|_| sim.dial(from(PUBLIC)).unwrap_err().code == RefusalCode::Full));
}

#[test]
fn a_client_that_is_refused_as_it_connects_is_told_why_though_the_handshakes_last_packet_is_lost() {
    let mut sim = with_seats(1);
    let late = sim.server.coordinator.join(&from(HOME).request, HOME).unwrap();
    sim.join(Tally::guest("Ada"));
    let late = sim.connect(from(HOME), &late);
    sim.run_a_tick();
    sim.run_a_tick();
    sim.narrow_path(late, 0);
    sim.run(0.1);
    sim.narrow_path(late, usize::MAX);
    sim.until(2.0, |sim| matches!(sim[late].ended(), Some(Ended::Refused(_))));
}
