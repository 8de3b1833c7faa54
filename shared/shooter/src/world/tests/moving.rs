//! Speeds, jumps and falls.

use glam::Vec3;
use sortie_core::{Game, TICK_HZ};

use crate::testing::{TestRound, at};
use crate::{Cause, Effect, Fighter, Rules};

/// The distance covered in the second after reaching speed.
fn speed_mps(right: f32, forward: f32, firing: bool) -> f32 {
    let mut round = TestRound::sandbox(Rules::Deathmatch);
    let id = round.player_at(Vec3::ZERO);
    round.intent(id).set_run(right, forward);
    round.intent(id).firing = firing;
    round.run(10);
    let start = round.player(id).feet();
    round.run(TICK_HZ);
    round.player(id).feet().distance(start)
}

#[test]
fn full_speed_takes_a_sixth_of_a_second_and_so_does_stopping() {
    let mut round = TestRound::sandbox(Rules::Deathmatch);
    let id = round.player_at(Vec3::ZERO);
    for (forward, speed) in [(1.0, 5.0), (0.0, 0.0)] {
        round.intent(id).set_run(0.0, forward);
        assert_eq!(
            round.until(60, |round| round.player(id).avatar.velocity.get() == at(0.0, speed)),
            TICK_HZ / 6
        );
    }
}

#[test]
fn running_is_slower_backward_and_while_firing_and_no_faster_diagonally() {
    let runs = [(0.0, 1.0, false, 5.0), (1.0, 0.0, false, 5.0), (1.0, 1.0, false, 5.0)];
    for (right, forward, firing, expected) in
        runs.into_iter().chain([(0.0, -1.0, false, 3.75), (0.0, 1.0, true, 4.0)])
    {
        let speed = speed_mps(right, forward, firing);
        assert!((speed - expected).abs() < 0.04, "{speed} m/s for {right}, {forward}, {firing}");
    }
}

#[test]
fn clicking_at_a_weapons_cadence_slows_as_much_as_holding_the_trigger() {
    let mut round = TestRound::sandbox(Rules::Deathmatch);
    let id = round.player_at(Vec3::ZERO);
    let cadence_ticks = round.tuning().rifle.gun.cadence_ticks.into();
    round.intent(id).set_run(0.0, 1.0);
    for _ in 0..10 {
        round.intent(id).triggers.press();
        round.run(cadence_ticks);
    }
    assert_eq!(round.player(id).avatar.velocity.get(), at(0.0, 4.0));
    round.run(10);
    assert_eq!(round.player(id).avatar.velocity.get(), at(0.0, 5.0));
}

#[test]
fn a_jump_rises_about_a_metre_and_a_second_press_in_the_air_adds_nothing() {
    let mut round = TestRound::sandbox(Rules::Deathmatch);
    let id = round.player_at(Vec3::ZERO);
    let heights = (0..90).map(|tick| {
        if tick == 0 || tick == 20 {
            round.intent(id).jumps.press();
        }
        round.run(1);
        round.player(id).feet().y
    });
    let heights: Vec<f32> = heights.collect();
    assert!((1.0..1.2).contains(&heights.iter().copied().fold(0.0, f32::max)));
    assert!(heights[45..].iter().all(|&height| height == 0.0));
}

#[test]
fn the_dead_neither_run_nor_fire() {
    let mut round = TestRound::sandbox(Rules::Deathmatch);
    let id = round.player_at(Vec3::ZERO);
    round.kill(id);
    round.intent(id).set_run(0.0, 1.0);
    round.intent(id).jumps.press();
    round.fire_along(id, Vec3::X);
    round.run(3);
    let now = round.game.world.now;
    round.intent(id).set_run(0.0, 0.0);
    round.player(id).revive(50, now);
    round.run(10);
    assert_eq!((round.player(id).feet(), round.log.len()), (Vec3::ZERO, 0));
}

#[test]
fn a_fall_off_the_map_is_a_death_and_no_kill() {
    let mut round = TestRound::sandbox(Rules::Deathmatch);
    let id = round.player_at(at(0.0, 58.0));
    round.intent(id).set_run(0.0, 1.0);
    round.run(300);
    let me = Fighter::Player(id);
    assert!(
        matches!(round.log[..], [(_, kill)] if kill == Effect::Kill { by: me, victim: me, cause: Cause::Fall })
    );
    assert_eq!(round.game.score(id).tallies, [0, 1]);
}
