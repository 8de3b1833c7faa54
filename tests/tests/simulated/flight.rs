//! Tests of the flight game, over the simulated network.

use sortie_flight::Flight;
use sortie_games::ModeName;
use sortie_protocol::Phase;
use sortie_tests::{Guest, Peer, Sim};

use crate::room;

fn flight_room(seed: u64) -> Sim {
    Sim::of(room(ModeName::Flight, None), seed)
}

/// The number and height of each column in the pool.
fn course(sim: &Sim, peer: Peer) -> Vec<(u32, f32)> {
    let replica = sim[peer].replica::<Flight>().unwrap();
    let view = sim.view::<Flight>(peer);
    replica.pool(&view.own.to, view.tick).map(|column| (column.number, column.centre_m)).collect()
}

#[test]
fn without_loss_a_plane_is_never_corrected_whether_it_started_or_joined_late() {
    for (seed, round_trip_ms) in [(1, 0), (2, 150), (3, 150)] {
        let mut sim = flight_room(seed);
        let pilot = Guest::bot().round_trip_ms(round_trip_ms);
        let first = sim.join(pilot.clone());
        sim.run(15.0);
        let late = sim.join(pilot);
        sim.run(60.0);
        for stats in [first, late].map(|peer| sim[peer].stats()) {
            assert!(stats.stat_counts.hits >= 8, "too few stars: {stats:?}");
            assert_eq!(stats.corrections, 0, "seed {seed}");
        }
    }
}

#[test]
fn a_late_joiner_sees_the_same_course_and_the_same_planes() {
    let mut sim = flight_room(4);
    let first = sim.join(Guest::bot());
    sim.run(25.0);
    let late = sim.join(Guest::bot());
    sim.run(1.0);
    let [early, late_course] = [first, late].map(|peer| course(&sim, peer));
    let shared = early.iter().filter(|column| late_course.contains(column)).count();
    assert!(early[0].0 >= 3 && shared >= early.len() - 1, "{early:?} {late_course:?}");

    let then = sim.view::<Flight>(first);
    sim.until(1.0, |sim| sim.view::<Flight>(late).others_tick >= then.tick);
    let seen = sim.view::<Flight>(late).others[0].1.to.height_m();
    assert!((seen - then.own.to.height_m()).abs() < 0.3, "{seen}");
}

#[test]
fn a_pilot_who_is_out_watches_the_others_and_flies_again_next_round() {
    let mut sim = flight_room(1);
    let [idle, bot] = [Guest::person("Idle"), Guest::bot()].map(|guest| sim.join(guest));
    sim.until_playing();
    sim.until(30.0, |sim| !sim.view::<Flight>(idle).own.to.is_flying());
    let watched = |sim: &Sim| (course(sim, idle)[0].0, sim.view::<Flight>(idle).others[0].1.to.height_m());
    let before = watched(&sim);
    sim.run(6.0);
    assert!(watched(&sim).0 > before.0 && watched(&sim).1 != before.1);
    assert!(sim.view::<Flight>(bot).others.is_empty());

    sim.leave(bot);
    sim.until(10.0, |sim| matches!(sim[idle].room().phase, Phase::Countdown { .. }));
    sim.until_playing();
    assert_eq!(sim.view::<Flight>(idle).own.to.lives(), 3);
}
