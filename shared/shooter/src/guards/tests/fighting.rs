//! Chasing, attacking, choosing whom, and dying.

use glam::Vec3;
use sortie_core::{Game, Rng};

use super::stationary_guard;
use crate::GuardState::{Attack, Chase, Patrol};
use crate::combat::CHEST_M;
use crate::testing::{WALL, at};
use crate::{Difficulty, Fighter, Look, Stance};

const GUARD: Fighter = Fighter::Guard(0);

#[test]
fn a_rifleman_stops_under_10_m_and_fires_every_six_tenths_of_a_second() {
    let mut round = stationary_guard(Vec3::ZERO);
    round.player_at(at(0.0, 19.0));
    round.until_state(200, Attack);
    let stopped_at = round.guard(0).feet;
    assert!((9.5..10.0).contains(&stopped_at.distance(at(0.0, 19.0))), "{stopped_at}");
    round.log.clear();
    round.run(360);
    let shots = round.shots_by(GUARD);
    assert!(shots.len() == 10 && shots.windows(2).all(|pair| pair[1] - pair[0] == 36), "{shots:?}");
    assert_eq!(round.guard(0).feet, stopped_at);
}

#[test]
fn difficulty_sets_the_reaction_delay_and_the_damage() {
    let first_shot = |difficulty| {
        let mut round = stationary_guard(Vec3::ZERO);
        round.game.world.setup.difficulty = difficulty;
        round.tuning().rifleman.gun.damage = 25;
        let player = round.player_at(at(0.0, 5.0));
        round.until_state(6, Attack);
        let delay = round.until(120, |round| !round.shots_by(GUARD).is_empty());
        round.until(30, |round| !round.hits().is_empty());
        (delay, 100 - round.player(player).avatar.health)
    };
    let [easy, normal, hard] = [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard].map(first_shot);
    assert_eq!(normal, (30, 25));
    assert!(easy.0 > normal.0 && hard.0 < normal.0 && easy.1 < normal.1 && hard.1 > normal.1);
}

#[test]
fn an_attack_becomes_a_chase_beyond_12_m_or_when_the_line_is_blocked() {
    let post = WALL + at(0.0, -3.0);
    for (place, state) in [(at(11.9, 0.0), Attack), (at(12.1, 0.0), Chase), (at(0.0, 5.0), Chase)] {
        let mut round = stationary_guard(post);
        let player = round.player_at(post + at(0.0, 2.0));
        round.until_state(6, Attack);
        round.teleport(player, post + place);
        round.run(6);
        assert_eq!(round.state(0), state, "{place}");
    }
}

#[test]
fn four_bullets_kill_a_player_who_stands_still_and_the_guard_goes_back_to_patrol() {
    let mut round = stationary_guard(Vec3::ZERO);
    round.tuning().rifleman.gun.damage = 25;
    let player = round.player_at(at(0.0, 8.0));
    round.until(300, |round| !round.player(player).is_alive());
    assert_eq!(round.hits().len(), 4);
    round.until_state(6, Patrol);
}

#[test]
fn a_player_who_keeps_moving_across_dodges_every_bullet() {
    let mut round = stationary_guard(Vec3::ZERO);
    let player = round.player_at(at(0.0, 9.0));
    round.intent(player).set_run(1.0, 0.0);
    for _ in 0..600 {
        round.intent(player).yaw = Look::along(round.guard(0).feet - round.player(player).feet()).yaw;
        round.run(1);
    }
    assert!(round.shots_by(GUARD).len() > 12 && round.hits().is_empty());
}

#[test]
fn on_the_move_a_guard_fires_only_inside_its_10_degree_cone() {
    let mut round = stationary_guard(Vec3::ZERO);
    let player = round.player_at(at(0.0, 19.0));
    let mut rng = Rng::new(1);
    let mut fired = 0;
    let mut held_fire = 0;
    round.until_state(6, Chase);
    for tick in 0..3600 {
        // The player stays out of reach, and jumps from one side of the guard's path to the other.
        if tick % 20 == 0 {
            let ahead = Look::along(at(20.0, 0.0) - round.guard(0).feet).right();
            let place =
                round.guard(0).feet + ahead * 18.0 + at(rng.between(-4.0, 4.0), rng.between(-4.0, 4.0));
            round.teleport(player, place.clamp(at(-55.0, 55.0), at(30.0, -55.0)));
        }
        let is_ready = round.guard(0).ready_at.0 <= round.now() + 1;
        round.run(1);
        let to_player = Look::along(round.player(player).feet() - round.guard(0).feet);
        let off_degrees = round.guard(0).look.yaw.radians_to(to_player.yaw).abs().to_degrees();
        let has_fired = round.shots_by(GUARD).last() == Some(&round.now());
        assert!(!has_fired || off_degrees <= 5.0, "fired {off_degrees}° off");
        fired += u32::from(has_fired && round.state(0) == Chase);
        held_fire += u32::from(is_ready && !has_fired);
    }
    assert!(fired > 10 && held_fire > 100, "{fired} shots, {held_fire} ticks of holding fire");
}

#[test]
fn a_guard_at_a_corner_does_not_stand_firing_into_it() {
    for step in 0..20 {
        let edge = WALL + at(-5.0 - 0.02 * step as f32, 0.0);
        let mut round = stationary_guard(edge + at(0.0, -1.0));
        round.tuning().rifleman.gun.spread_deg = 0.0;
        round.player_at(edge + at(0.0, 7.0));
        round.guard(0).investigate(edge + at(0.0, 7.0), Default::default());
        round.until(300, |round| !round.hits().is_empty());
    }
}

#[test]
fn a_guard_does_not_flicker_between_players_who_take_turns_at_being_nearer() {
    let mut round = stationary_guard(Vec3::ZERO);
    let players = [-1.0, 1.0].map(|side| (round.player_at(at(side * 2.0, 7.0)), side));
    round.until_state(6, Attack);
    let first = round.guard(0).behaviour.enemy().unwrap().player;
    for tick in 0..1200 {
        for (id, side) in players {
            round.teleport(id, at(side * 2.0, 7.0 + side * (tick as f32 / 9.0).sin()));
        }
        round.run(1);
        assert_eq!(round.guard(0).behaviour.enemy().unwrap().player, first);
    }
}

#[test]
fn a_guard_turns_on_whoever_hurts_it_but_keeps_firing_when_two_do() {
    let mut round = stationary_guard(Vec3::ZERO);
    round.tuning().rifle.gun.damage = 0;
    let [near, behind] = [7.0, -8.0].map(|ahead| round.player_at(at(0.0, ahead)));
    round.run(150);
    assert_eq!(round.guard(0).behaviour.enemy().unwrap().player, near);
    round.fire_at(behind, Vec3::Y * CHEST_M);
    round.until(12, |round| round.guard(0).behaviour.enemy().unwrap().player == behind);
    let mut enemy = behind;
    let mut switches = 0;
    for id in [near, behind].repeat(60) {
        round.fire_at(id, Vec3::Y * CHEST_M);
        round.run(10);
        let now_after = round.guard(0).behaviour.enemy().unwrap().player;
        switches += u32::from(std::mem::replace(&mut enemy, now_after) != now_after);
    }
    assert!(switches <= 1, "{switches} switches in 20 s");
}

#[test]
fn a_dead_guard_scores_lies_there_and_fades() {
    let mut round = stationary_guard(Vec3::ZERO);
    let player = round.player_at(at(0.0, 8.0));
    round.fire_at(player, Vec3::Y * CHEST_M);
    round.intent(player).firing = true;
    round.until(60, |round| !round.guard(0).is_alive());
    round.log.clear();
    assert_eq!((round.game.score(player).points, round.others(player)[0].1.to.stance), (10, Stance::DEAD));
    assert_eq!(round.until(400, |round| round.others(player).is_empty()), 300);
    assert!(round.hits().is_empty() && round.shots_by(GUARD).is_empty());
}
