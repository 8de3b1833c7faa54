//! Tests of inputs and connections over a faulty link.

use sortie_core::{Rng, Score};
use sortie_netclient::{Ended, Faults};
use sortie_server::{Config, RoomConfig};
use sortie_tests::{Peer, Sim};

use crate::tally::Tally;
use crate::{BAD_LINK, HOME_WIFI, names};

const CUT: Faults = Faults { loss: 1.0, ..BAD_LINK };

fn score(sim: &Sim, of: Peer, seen_by: Peer) -> Score {
    sim[seen_by].room().standing(sim[of].room().me).unwrap().score
}

#[test]
fn each_press_counts_once_however_short_late_or_repeated() {
    for (seed, links) in
        (0..8).zip([[HOME_WIFI; 5], [BAD_LINK, CUT, BAD_LINK, BAD_LINK, BAD_LINK]].iter().cycle())
    {
        let mut sim = Sim::of(Tally::room("a"), seed);
        let ada = sim.join(Tally::guest("Ada").over(links[0]));
        sim.until_playing();
        let mut rng = Rng::new(seed);
        let mut made = 0;
        for &link in links {
            sim.set_faults(ada, link);
            sim.play(3.0, |sim| {
                if rng.chance(0.1) {
                    sim[ada].set_input::<Tally>(|hand| hand.presses.press());
                    made += 1;
                }
            });
        }
        sim.run(3.0);
        assert!(made > 300, "there must be enough presses for the counter to wrap");
        assert_eq!(score(&sim, ada, ada).points, made, "seed {seed}");
    }
}

#[test]
fn a_held_key_is_released_a_second_after_the_renderer_hangs_or_the_link_is_cut() {
    for is_cut in [false, true] {
        let mut sim = Sim::of(Tally::room("a"), 1);
        let [ada, watcher] = ["Ada", "Watcher"].map(|name| sim.join(Tally::guest(name)));
        sim.until_playing();
        let hold = |sim: &mut Sim| sim[ada].set_input::<Tally>(|hand| hand.held = true);
        sim.play(1.0, hold);
        if is_cut {
            sim.set_faults(ada, CUT);
            sim.play(4.0, hold);
        } else {
            sim.run(4.0);
        }
        let held_ticks = score(&sim, ada, watcher).tallies[0];
        assert!((117..=123).contains(&held_ticks), "{held_ticks}");
    }
}

#[test]
fn a_handshake_survives_the_loss_of_any_of_its_packets() {
    for seed in 0..100 {
        let mut sim = Sim::of(Tally::room("a"), seed);
        let ada = sim.join(Tally::guest("Ada").over(BAD_LINK));
        assert_eq!(names(&sim, ada), ["Ada"]);
    }
}

#[test]
fn a_silent_client_leaves_after_five_seconds_and_both_ends_know() {
    let mut sim = Sim::of(Tally::room("a"), 1);
    let [ada, bob] = ["Ada", "Bob"].map(|name| sim.join(Tally::guest(name)));
    sim.set_faults(bob, CUT);
    let waited = sim.until(6.0, |sim| names(sim, ada) == ["Ada"]);
    assert!((4.9..5.15).contains(&waited), "{waited}");
    sim.run(0.1);
    assert_eq!(sim[bob].ended(), Some(&Ended::TimedOut));
}

#[test]
fn a_link_that_drops_all_udp_is_called_blocked_after_three_seconds() {
    let mut sim = Sim::of(Tally::room("a"), 1);
    let ada = sim.dial(Tally::guest("Ada").over(CUT)).unwrap();
    assert!(sim.until(3.1, |sim| sim[ada].ended().is_some()) > 2.9);
    assert_eq!(sim[ada].ended(), Some(&Ended::UdpBlocked(7777)));
}

#[test]
fn a_client_that_hitches_while_it_connects_does_not_blame_the_network() {
    let mut sim = Sim::of(Tally::room("a"), 1);
    let ada = sim.dial(Tally::guest("Ada")).unwrap();
    sim.hang(ada, 3.5);
    sim.run(4.0);
    assert_eq!((sim[ada].ended(), names(&sim, ada)), (None, vec!["Ada".into()]));
}

#[test]
fn snapshots_come_thirty_times_a_second_or_sixty_by_a_setting() {
    for (snapshot_interval, expected) in [(2, 300), (1, 600)] {
        let mut sim = Sim::new(Config { snapshot_interval, ..Config::new(vec![Tally::room("a")], 1) });
        let ada = sim.join(Tally::guest("Ada").round_trip_ms(50));
        let before = sim[ada].stats().snapshots;
        sim.run(10.0);
        assert!((sim[ada].stats().snapshots - before).abs_diff(expected) <= 1, "{:?}", sim[ada].stats());
        assert_eq!(sim[ada].stats().loss, 0.0);
    }
}

#[test]
fn the_roster_of_the_largest_room_reaches_a_newcomer_over_a_bad_link() {
    let mut sim = Sim::of(RoomConfig { max_players: 255, bots: 255, ..Tally::room("a") }, 1);
    let ada = sim.join(Tally::guest("Ada").over(BAD_LINK));
    let mut names = names(&sim, ada);
    names.dedup();
    assert_eq!(names.len(), 255);
}
