//! Rooms keep their own time: one that needs more than it can have slows and sheds work alone.

use sortie_core::TICK_HZ;
use sortie_games::ModeName;
use sortie_protocol::Reason;
use sortie_server::{Config, LockstepPool, RoomConfig};
use sortie_tests::{Guest, ModelledPool, Peer, Sim};

use crate::tally::Tally;
use crate::{HOME, room};

const HEAVY: usize = 0;
const FLIGHT: usize = 1;

/// A deathmatch that needs three times its tick and a flight room beside it, each with a client. Returns the
/// clients in that order.
fn heavy_beside_flight(threads: usize) -> (Sim, [Peer; 2]) {
    let heavy = RoomConfig { name: "heavy".into(), ..room(ModeName::Deathmatch, Some("foundry")) };
    let flight = RoomConfig { name: "flight".into(), ..room(ModeName::Flight, None) };
    let mut sim = Sim::new(Config::new(vec![heavy, flight], 1));
    sim.modelled_pool = Some(ModelledPool::new(threads, &[3.0, 0.02]));
    let peers = ["heavy", "flight"].map(|name| sim.join(Guest::bot().room(name).round_trip_ms(40)));
    (sim, peers)
}

fn snapshots_per_second<const N: usize>(sim: &mut Sim, peers: [Peer; N], seconds: f64) -> [f64; N] {
    let before = peers.map(|peer| sim[peer].stats().snapshots);
    sim.run(seconds);
    std::array::from_fn(|index| (sim[peers[index]].stats().snapshots - before[index]) as f64 / seconds)
}

#[test]
fn beside_a_room_that_needs_three_ticks_a_flight_room_on_a_second_thread_keeps_its_snapshots() {
    let (mut sim, peers) = heavy_beside_flight(2);
    for second in 0..20 {
        let rates = snapshots_per_second(&mut sim, peers, 1.0);
        assert!(rates[FLIGHT] >= 29.0, "{rates:?} in second {second}");
    }
    let rates = snapshots_per_second(&mut sim, peers, 10.0);
    assert!((4.8..=5.2).contains(&rates[HEAVY]), "{rates:?}");
    assert!(peers.iter().all(|&peer| sim[peer].ended().is_none()));

    let rooms = sim.server.coordinator.room_statuses();
    assert!(rooms[HEAVY].overloaded && (rooms[HEAVY].load - 3.0).abs() < 0.1, "{rooms:?}");
    assert!(!rooms[FLIGHT].overloaded);
    assert_eq!([rooms[HEAVY].snapshot_rate, rooms[FLIGHT].snapshot_rate], [15.0, 30.0]);
}

#[test]
fn even_on_one_thread_the_flight_room_keeps_its_snapshots_once_the_overload_is_noticed() {
    let (mut sim, peers) = heavy_beside_flight(1);
    sim.run(3.0);
    let rates = snapshots_per_second(&mut sim, peers, 10.0);
    assert!(rates[FLIGHT] >= 29.0 && rates[HEAVY] > 4.0, "{rates:?}");
}

#[test]
fn a_join_to_either_room_and_an_admin_command_take_effect_within_a_second() {
    let (mut sim, _) = heavy_beside_flight(2);
    sim.run(10.0);
    for room in ["heavy", "flight"] {
        let peer = sim.dial(Guest::person("Ada").room(room).round_trip_ms(40)).unwrap();
        sim.until(1.0, |sim| {
            let players = sim.server.coordinator.players();
            let is_listed = players.iter().any(|player| player.name == "Ada" && player.room == room);
            is_listed && sim[peer].stats().snapshots > 0
        });
        let change = sim.server.coordinator.skip_round(Some(room)).unwrap();
        sim.until(1.0, |sim| sim.server.coordinator.result_of(change).is_some());
    }
}

#[test]
fn a_room_that_sheds_work_loses_no_press_and_its_clients_do_not_take_it_for_loss() {
    let mut sim = Sim::of(Tally::room("a"), 1);
    sim.modelled_pool = Some(ModelledPool::new(1, &[0.1]));
    let ada = sim.join(Tally::guest("Ada").round_trip_ms(60));
    sim.until_playing();
    for (load, rate) in [(0.99, 15), (0.1, 30)] {
        sim.modelled_pool.as_mut().unwrap().loads[0] = load;
        sim.run(10.0);
        let before = sim[ada].stats().snapshots;
        for _ in 0..10 {
            sim[ada].set_input::<Tally>(|hand| hand.presses.press());
            sim.run(0.4);
        }
        assert!((sim[ada].stats().snapshots - before).abs_diff(4 * rate) <= 2);
        assert!(sim[ada].stats().loss < 0.01, "{}", sim[ada].stats().loss);
    }
    assert_eq!(sim.server.coordinator.players()[0].points, 20);
}

#[test]
fn a_stuck_room_takes_a_bounded_number_of_commands_and_the_other_room_plays_on() {
    let (mut sim, peers) = heavy_beside_flight(2);
    sim.modelled_pool.as_mut().unwrap().loads[HEAVY] = 3600.0 * TICK_HZ as f32;
    sim.run(1.0);
    let accepted =
        (0..100_000).take_while(|_| sim.server.coordinator.announce(Some("heavy"), "Hello").is_ok());
    assert_eq!(accepted.count(), 4096);
    let refusal = sim.dial(Guest::person("Ada").room("heavy")).unwrap_err();
    assert_eq!(refusal.message, "That room is not responding; try again later.");

    sim.join(Guest::person("Ada").room("flight"));
    assert!(snapshots_per_second(&mut sim, peers, 10.0)[FLIGHT] >= 29.0);
}

#[test]
fn a_ban_reaches_a_player_whose_resume_from_another_address_is_on_its_way_to_a_slow_room() {
    for delay_ms in (0..400).step_by(10) {
        let mut sim = Sim::of(Tally::room("a"), 1);
        sim.modelled_pool = Some(ModelledPool::new(2, &[3.0]));
        let mut guest = Tally::guest("Eve");
        let first = sim.server.coordinator.join(&guest.request, HOME).unwrap();
        sim.connect(Tally::guest("Eve"), &first);
        sim.run(1.0);
        guest.request.resume = Some(first.resume);
        guest.address = [192, 0, 2, 9].into();
        sim.dial(guest).unwrap();
        sim.run(f64::from(delay_ms) / 1000.0);

        let seen_at = sim.server.coordinator.find_player("Eve").unwrap().address;
        let reason = Reason::Banned { until: None, note: String::new() };
        let kicked = sim.server.coordinator.kick_addresses(|address| Some(address) == seen_at, &reason);
        assert_eq!(kicked, ["Eve"], "after {delay_ms} ms");
        sim.run(1.0);
        assert!(sim.inspect().standings.is_empty(), "after {delay_ms} ms");
    }
}

#[test]
fn rooms_play_the_same_on_any_number_of_threads() {
    let play = |threads| {
        let fight = |name: &str| RoomConfig {
            name: name.into(),
            bots: 12,
            ..room(ModeName::Deathmatch, Some("foundry"))
        };
        let mut sim = Sim::new(Config::new(["a", "b", "c"].map(fight).into(), 1));
        sim.lockstep_pool = Some(LockstepPool::new(std::num::NonZeroUsize::new(threads), 3).unwrap());
        let peers = ["a", "b", "c"].map(|name| sim.join(Guest::bot().room(name)));
        sim.run(15.0);
        (sim.server.coordinator.players(), peers.map(|peer| sim[peer].stats().down_bytes))
    };
    let alone = play(1);
    assert!(alone.0.iter().any(|player| player.points > 0));
    assert_eq!(play(3), alone);
}
