//! Tests of chat floods, and of clients that are too slow for what they are sent.

use std::net::IpAddr;

use sortie_netclient::{Faults, Notice};
use sortie_protocol::MAX_CHAT_CHARS;
use sortie_server::RoomConfig;
use sortie_tests::{Guest, Peer, Sim};

use crate::HOME_WIFI;
use crate::tally::Tally;

fn sim() -> Sim {
    Sim::of(RoomConfig { max_players: 64, ..Tally::room("a") }, 1)
}

fn from(host: u8) -> Guest {
    Guest { address: IpAddr::from([10, 0, 0, host]), ..Tally::guest("") }
}

fn long_line() -> String {
    "🦀".repeat(MAX_CHAT_CHARS)
}

fn lines_heard(sim: &mut Sim, peer: Peer) -> Vec<String> {
    let text = |notice| if let Notice::Said(_, text) = notice { Some(text) } else { None };
    sim[peer].take_notices().into_iter().filter_map(text).collect()
}

#[test]
fn joining_again_buys_no_more_chat_and_cuts_off_no_player_and_drowns_out_none() {
    let mut sim = sim();
    let ada = sim.join(Guest { faults: Faults { loss: 0.02, ..HOME_WIFI }, ..from(1) });
    let bob = sim.join(from(2));
    let start = sim.now();
    let mut heard = Vec::new();
    for lap in 0..60 {
        let flooders: Vec<_> = (0..20).map(|_| sim.dial(from(66)).unwrap()).collect();
        sim.run(0.1);
        for &flooder in &flooders {
            for _ in 0..5 {
                sim[flooder].say(&long_line());
            }
        }
        if lap % 10 == 9 {
            sim[bob].say("hello");
        }
        sim.run(0.1);
        for flooder in flooders {
            sim.leave(flooder);
        }
        heard.extend(lines_heard(&mut sim, bob));
    }
    let flood = heard.iter().filter(|line| **line == long_line()).count();
    let allowed = 10.0 + 2.0 * (sim.now() - start).as_secs_f64();
    assert!((allowed - 2.0..=allowed).contains(&(flood as f64)), "{flood} of {allowed}");
    assert_eq!((heard.len() - flood, sim[ada].ended()), (6, None));
}

#[test]
fn a_room_carries_five_lines_a_second_however_many_addresses_speak() {
    let mut sim = sim();
    let crowd: Vec<_> = (1..=20).map(|host| sim.join(from(host))).collect();
    let mut heard = 0;
    for _ in 0..10 {
        for &peer in &crowd {
            sim[peer].say("hello");
        }
        sim.run(1.0);
        heard += lines_heard(&mut sim, crowd[0]).len();
    }
    assert!((25 + 44..=25 + 50).contains(&heard), "{heard}");
}

#[test]
fn a_client_that_falls_behind_loses_chat_and_nothing_else() {
    let mut sim = sim();
    let [slow, quick] = [100, 101].map(|host| sim.join(from(host)));
    let crowd: Vec<_> = (1..=5).map(|host| sim.join(from(host))).collect();
    sim.set_faults(slow, Faults { loss: 1.0, ..Faults::default() });
    for lines in [5, 1, 1, 1] {
        for &peer in &crowd {
            for _ in 0..lines {
                sim[peer].say(&long_line());
            }
        }
        sim.run(1.05);
    }
    sim.server.coordinator.announce(None, "Restart soon").unwrap();
    sim.set_faults(slow, Faults::default());
    sim.run(1.0);
    assert_eq!(lines_heard(&mut sim, quick).len(), 40);
    let notices = sim[slow].take_notices();
    assert_eq!(notices.iter().filter(|notice| matches!(notice, Notice::Said(..))).count(), 32);
    assert_eq!(notices.last(), Some(&Notice::Announced("Restart soon".into())));
}

#[test]
fn a_client_that_is_sent_more_than_its_link_can_hold_keeps_its_seat_and_score() {
    let mut sim = sim();
    let ada = sim.join(Tally::guest("Ada").resuming());
    sim.until_playing();
    sim[ada].set_input::<Tally>(|hand| hand.presses.press());
    sim.run(0.5);
    for _ in 0..700 {
        sim.server.coordinator.announce(None, &"🦀".repeat(400)).unwrap();
    }
    sim.until(7.0, |sim| sim[ada].stats().resumes == 1);
    assert_eq!(sim.server.coordinator.players()[0].points, 1);
}
