//! Tests of client-side prediction of a player's own avatar, and of the clocks that it runs on.

use std::time::Duration;

use glam::Vec3;
use sortie_core::{Angle, Game, Interest, Rng};
use sortie_games::ModeName;
use sortie_netclient::Faults;
use sortie_server::{Playlist, RoomConfig};
use sortie_shooter::{Fighter, Look, Shooter};
use sortie_tests::{Guest, Peer, Sim};

use crate::range::first_fighter;
use crate::{BAD_LINK, room};

/// The movement that a runner's own client showed.
#[derive(Debug, Default)]
struct Movement {
    run_m: f32,
    jumps: u32,
    /// The distance that the runner slid along a wall while pushing into it on the ground.
    slid_m: f32,
}

/// Has a player run straight on, whatever is in the way, with a new heading every two seconds and a jump in each.
fn run_around(sim: &mut Sim, runner: Peer, seconds: u32) -> Movement {
    let mut movement = Movement::default();
    let mut rng = Rng::new(sim.now().as_millis() as u64);
    let map = sim[runner].replica::<Shooter>().unwrap().map.clone();
    let mut before = sim.view::<Shooter>(runner).own.to.avatar;
    for _ in 0..seconds / 2 {
        let yaw = Angle(rng.seed() as i16);
        let heading = Look::level(yaw).forward();
        sim[runner].set_input::<Shooter>(|intent| intent.jumps.press());
        sim.play(2.0, |sim| {
            sim[runner].set_input::<Shooter>(|intent| {
                intent.yaw = yaw;
                intent.set_run(0.0, 1.0);
            });
            let now = sim.view::<Shooter>(runner).own.to.avatar;
            let displacement = (now.position.get() - before.position.get()).with_y(0.0);
            let is_at_wall = map.solid.ray(now.position.get() + Vec3::Y, heading, 1.0).is_some();
            let is_deflected = displacement.normalize_or(heading).dot(heading) < 0.95;
            movement.run_m += displacement.length();
            movement.jumps += u32::from(before.grounded && !now.grounded && now.velocity.get().y > 3.0);
            movement.slid_m +=
                if now.grounded && is_at_wall && is_deflected { displacement.length() } else { 0.0 };
            before = now;
        });
    }
    movement
}

/// Waits for movement to settle. Returns the largest distance between the runner's position on their own
/// client and their position on the server or the watcher's client. In a deathmatch the runner may be hidden
/// from the watcher.
fn disagreement_m(sim: &mut Sim, runner: Peer, watcher: Peer) -> f32 {
    sim.run(3.0);
    let own = sim.view::<Shooter>(runner);
    let game = sim.inspect().game.unwrap().downcast_ref::<Shooter>().unwrap();
    let is_runner = |who| who == Some(Fighter::Player(sim[runner].room().me));
    let (id, truth) = game.entities().find(|it| is_runner(it.1.fighter())).unwrap();
    let seen = sim.view::<Shooter>(watcher).others.into_iter().find(|it| is_runner(it.1.to.fighter()));
    let seen = seen.map(|it| it.1.lerp(|body| body.position.get()));
    assert_eq!(seen.is_none(), game.interest(sim[watcher].room().me, id, &truth) == Interest::Hidden);
    let off_m = |place: Vec3| place.distance(own.own.to.avatar.position.get() + own.correction);
    seen.map_or(0.0, off_m).max(off_m(truth.position.get()))
}

/// A room with no guards, whose players are team-mates and so are always shown to each other.
fn party(seed: u64) -> Sim {
    Sim::of(RoomConfig::new("party", Playlist::endless(0).unwrap()), seed)
}

fn deathmatch(seed: u64) -> Sim {
    Sim::of(room(ModeName::Deathmatch, Some("foundry")), seed)
}

#[test]
fn without_loss_a_player_who_runs_jumps_and_slides_along_walls_is_never_corrected() {
    for (map, round_trip_ms) in [("yard", 0), ("yard", 150), ("foundry", 0), ("foundry", 150)] {
        let mut sim = Sim::of(room(ModeName::Deathmatch, Some(map)), round_trip_ms);
        let watcher = sim.join(Guest::person("Watcher"));
        let runner = sim.join(Guest::person("Runner").round_trip_ms(round_trip_ms));
        let movement = run_around(&mut sim, runner, 60);
        assert!(
            movement.run_m > 120.0 && movement.jumps >= 24 && movement.slid_m > 5.0,
            "{map}: {movement:?}"
        );
        assert!(disagreement_m(&mut sim, runner, watcher) < 0.02);
        assert_eq!(sim[runner].stats().corrections, 0, "{map} at {round_trip_ms} ms");
    }
}

#[test]
fn one_who_joins_mid_round_and_runs_at_once_is_never_corrected() {
    for (seed, round_trip_ms) in (0..8).zip([0, 150].into_iter().cycle()) {
        let mut sim = deathmatch(seed);
        sim.join(Guest::person("First"));
        sim.run(5.0 + 0.013 * seed as f64);
        let late = sim.join(Guest::person("Late").round_trip_ms(round_trip_ms));
        let movement = run_around(&mut sim, late, 8);
        assert!(movement.run_m > 8.0 && movement.jumps >= 3, "seed {seed}: {movement:?}");
        assert_eq!(sim[late].stats().corrections, 0, "seed {seed} at {round_trip_ms} ms");
    }
}

#[test]
fn under_loss_jitter_and_duplication_corrections_are_rare_and_everyone_ends_in_agreement() {
    for seed in 0..4 {
        let mut sim = party(seed);
        let [runner, watcher] =
            ["Runner", "Watcher"].map(|name| sim.join(Guest::person(name).over(BAD_LINK)));
        sim.until_playing();
        assert!(run_around(&mut sim, runner, 30).run_m > 50.0);
        assert!(disagreement_m(&mut sim, runner, watcher) < 0.02, "seed {seed}");
        let stats = sim[runner].stats();
        assert!(stats.corrections <= 3 && (0.05..0.3).contains(&stats.loss), "seed {seed}: {stats:?}");
    }
}

#[test]
fn a_player_whose_inputs_were_lost_is_corrected_to_the_servers_state() {
    let mut sim = party(1);
    let [runner, watcher] = ["Runner", "Watcher"].map(|name| sim.join(Guest::person(name)));
    sim.until_playing();
    sim.set_faults(runner, Faults { loss: 1.0, ..Faults::default() });
    run_around(&mut sim, runner, 2);
    sim.set_faults(runner, Faults::default());
    assert!(disagreement_m(&mut sim, runner, watcher) < 0.02);
    assert!(sim[runner].stats().corrections > 0);
}

#[test]
fn the_clocks_follow_a_step_in_latency_both_ways() {
    let mut sim = deathmatch(2);
    let runner = sim.join(Guest::person("Runner").round_trip_ms(20));
    sim.until_playing();
    for round_trip_ms in [250, 20] {
        sim.set_faults(runner, Faults { latency: Duration::from_millis(round_trip_ms), ..Faults::default() });
        run_around(&mut sim, runner, 6);
        let settled = sim[runner].stats().corrections;
        assert!(run_around(&mut sim, runner, 10).jumps >= 4);
        let stats = sim[runner].stats();
        let view = sim.view::<Shooter>(runner);
        assert_eq!(stats.corrections, settled);
        assert!((stats.round_trip_ms - round_trip_ms as f32).abs() < 12.0, "{stats:?}");
        let spare_ticks = view.tick - view.others_tick - round_trip_ms as f64 * 0.06;
        assert!((4.0..8.5).contains(&spare_ticks), "{spare_ticks} ticks at {round_trip_ms} ms");
    }
}

#[test]
fn play_is_back_to_normal_soon_after_a_stall_of_either_side() {
    for (stall_s, is_the_server) in [(0.3, true), (1.0, true), (3.0, true), (1.0, false), (3.0, false)] {
        let mut sim = deathmatch(3);
        let runner = sim.join(Guest::person("Runner").round_trip_ms(60));
        sim.run(8.0);
        let gap_ticks = |sim: &Sim| {
            let view = sim.view::<Shooter>(runner);
            view.tick - view.others_tick
        };
        let usual = gap_ticks(&sim);
        if is_the_server {
            sim.stall_server(stall_s);
        } else {
            sim.hang(runner, stall_s);
        }
        // The server must first use up the inputs that were sent meanwhile, which is at most two seconds' worth.
        sim.run(stall_s + if is_the_server { stall_s.min(2.0) } else { 0.0 } + 0.6);
        assert!(gap_ticks(&sim) < usual + 20.0, "{} ticks after {stall_s} s", gap_ticks(&sim));
        let settled = sim[runner].stats().corrections;
        assert!(run_around(&mut sim, runner, 8).jumps >= 3);
        assert_eq!(sim[runner].stats().corrections, settled, "after {stall_s} s");
        assert!((gap_ticks(&sim) - usual).abs() < 1.5, "{} ticks after {stall_s} s", gap_ticks(&sim));
    }
}

#[test]
fn soon_after_a_short_stall_of_the_server_the_others_are_no_longer_extrapolated() {
    for stall_s in [0.05, 0.15, 0.3, 0.45] {
        let mut sim = Sim::of(room(ModeName::Assault, Some("yard")), 3);
        let [ada, _] = ["Ada", "Bob"].map(|name| sim.join(Guest::person(name).round_trip_ms(60)));
        sim.run(5.0);
        sim.stall_server(stall_s);
        sim.run(stall_s + 0.3);
        sim.play(1.0, |sim| {
            let bob = first_fighter(&sim.view::<Shooter>(ada)).unwrap();
            assert!(bob.fraction < 1.1, "{} after {stall_s} s", bob.fraction);
        });
    }
}
