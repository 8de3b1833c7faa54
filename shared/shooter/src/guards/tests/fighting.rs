//! Chasing, attacking, choosing whom, and dying.

use glam::Vec3;
use sortie_core::{Game, Rng};

use super::sentry;
use crate::GuardState::{Attack, Chase, Patrol};
use crate::hitbox::CHEST_M;
use crate::rig::{WALL, at};
use crate::{Difficulty, Fighter, Look};

const GUARD: Fighter = Fighter::Guard(0);

#[test]
fn a_rifleman_stops_under_10_m_and_fires_every_six_tenths_of_a_second() {
    let mut rig = sentry(Vec3::ZERO);
    rig.player_at(at(0.0, 19.0));
    rig.until_state(200, Attack);
    let stopped_at = rig.guard(0).feet;
    assert!((9.5..10.0).contains(&stopped_at.distance(at(0.0, 19.0))), "{stopped_at}");
    rig.log.clear();
    rig.run(360);
    let shots = rig.shots_by(GUARD);
    assert!(shots.len() == 10 && shots.windows(2).all(|pair| pair[1] - pair[0] == 36), "{shots:?}");
    assert_eq!(rig.guard(0).feet, stopped_at);
}

#[test]
fn difficulty_sets_the_reaction_delay_and_the_damage() {
    let first_shot = |difficulty| {
        let mut rig = sentry(Vec3::ZERO);
        (rig.game.world.setup.difficulty, rig.tuning().rifleman.gun.damage) = (difficulty, 25);
        let player = rig.player_at(at(0.0, 5.0));
        rig.until_state(6, Attack);
        let delay = rig.until(120, |rig| !rig.shots_by(GUARD).is_empty());
        rig.until(30, |rig| !rig.hits().is_empty());
        (delay, 100 - rig.player(player).avatar.health)
    };
    let [easy, normal, hard] = [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard].map(first_shot);
    assert_eq!(normal, (30, 25));
    assert!(easy.0 > normal.0 && hard.0 < normal.0 && easy.1 < normal.1 && hard.1 > normal.1);
}

#[test]
fn an_attack_becomes_a_chase_beyond_12_m_or_when_the_line_is_blocked() {
    let post = WALL + at(0.0, -3.0);
    for (place, state) in [(at(11.9, 0.0), Attack), (at(12.1, 0.0), Chase), (at(0.0, 5.0), Chase)] {
        let mut rig = sentry(post);
        let player = rig.player_at(post + at(0.0, 2.0));
        rig.until_state(6, Attack);
        rig.carry(player, post + place);
        rig.run(6);
        assert_eq!(rig.state(0), state, "{place}");
    }
}

#[test]
fn four_bullets_kill_a_player_who_stands_still_and_the_guard_goes_back_to_patrol() {
    let mut rig = sentry(Vec3::ZERO);
    rig.tuning().rifleman.gun.damage = 25;
    let player = rig.player_at(at(0.0, 8.0));
    rig.until(300, |rig| !rig.player(player).is_alive());
    assert_eq!(rig.hits().len(), 4);
    rig.until_state(6, Patrol);
}

#[test]
fn a_player_who_keeps_moving_across_dodges_every_bullet() {
    let mut rig = sentry(Vec3::ZERO);
    let player = rig.player_at(at(0.0, 9.0));
    rig.intent(player).set_run(1.0, 0.0);
    for _ in 0..600 {
        rig.intent(player).yaw = Look::along(rig.guard(0).feet - rig.player(player).feet()).yaw;
        rig.run(1);
    }
    assert!(rig.shots_by(GUARD).len() > 12 && rig.hits().is_empty());
}

#[test]
fn on_the_move_a_guard_fires_only_inside_its_10_degree_cone() {
    let mut rig = sentry(Vec3::ZERO);
    let player = rig.player_at(at(0.0, 19.0));
    let (mut rng, mut fired, mut held_fire) = (Rng::new(1), 0, 0);
    rig.until_state(6, Chase);
    for tick in 0..3600 {
        // Always out of reach, and now to one side of its path and now to the other.
        if tick % 20 == 0 {
            let ahead = Look::along(at(20.0, 0.0) - rig.guard(0).feet).right();
            let place = rig.guard(0).feet + ahead * 18.0 + at(rng.between(-4.0, 4.0), rng.between(-4.0, 4.0));
            rig.carry(player, place.clamp(at(-55.0, 55.0), at(30.0, -55.0)));
        }
        let is_ready = rig.guard(0).ready_at.0 <= rig.now() + 1;
        rig.run(1);
        let to_player = Look::along(rig.player(player).feet() - rig.guard(0).feet);
        let off_degrees = rig.guard(0).look.yaw.radians_to(to_player.yaw).abs().to_degrees();
        let has_fired = rig.shots_by(GUARD).last() == Some(&rig.now());
        assert!(!has_fired || off_degrees <= 5.0, "fired {off_degrees}° off");
        fired += u32::from(has_fired && rig.state(0) == Chase);
        held_fire += u32::from(is_ready && !has_fired);
    }
    assert!(fired > 10 && held_fire > 100, "{fired} shots, {held_fire} ticks of holding fire");
}

#[test]
fn a_guard_at_a_corner_does_not_stand_firing_into_it() {
    for step in 0..20 {
        let edge = WALL + at(-5.0 - 0.02 * step as f32, 0.0);
        let mut rig = sentry(edge + at(0.0, -1.0));
        rig.tuning().rifleman.gun.spread_deg = 0.0;
        rig.player_at(edge + at(0.0, 7.0));
        rig.guard(0).suspect(edge + at(0.0, 7.0), Default::default());
        rig.until(300, |rig| !rig.hits().is_empty());
    }
}

#[test]
fn a_guard_does_not_flicker_between_players_who_take_turns_at_being_nearer() {
    let mut rig = sentry(Vec3::ZERO);
    let players = [-1.0, 1.0].map(|side| (rig.player_at(at(side * 2.0, 7.0)), side));
    rig.until_state(6, Attack);
    let first = rig.guard(0).state.quarry().unwrap().player;
    for tick in 0..1200 {
        players
            .iter()
            .for_each(|&(id, side)| rig.carry(id, at(side * 2.0, 7.0 + side * (tick as f32 / 9.0).sin())));
        rig.run(1);
        assert_eq!(rig.guard(0).state.quarry().unwrap().player, first);
    }
}

#[test]
fn a_guard_turns_on_whoever_hurts_it_but_keeps_firing_when_two_do() {
    let mut rig = sentry(Vec3::ZERO);
    rig.tuning().rifle.gun.damage = 0;
    let [near, behind] = [7.0, -8.0].map(|ahead| rig.player_at(at(0.0, ahead)));
    rig.run(150);
    assert_eq!(rig.guard(0).state.quarry().unwrap().player, near);
    rig.fire_at(behind, Vec3::Y * CHEST_M);
    rig.until(12, |rig| rig.guard(0).state.quarry().unwrap().player == behind);
    let (mut quarry, mut switches) = (behind, 0);
    for id in [near, behind].repeat(60) {
        rig.fire_at(id, Vec3::Y * CHEST_M);
        rig.run(10);
        let now_after = rig.guard(0).state.quarry().unwrap().player;
        switches += u32::from(std::mem::replace(&mut quarry, now_after) != now_after);
    }
    assert!(switches <= 1, "{switches} switches in 20 s");
}

#[test]
fn a_dead_guard_scores_lies_there_and_fades() {
    let mut rig = sentry(Vec3::ZERO);
    let player = rig.player_at(at(0.0, 8.0));
    rig.fire_at(player, Vec3::Y * CHEST_M);
    rig.intent(player).firing = true;
    rig.until(60, |rig| !rig.guard(0).is_alive());
    rig.log.clear();
    assert_eq!((rig.game.score(player).points, rig.others(player)[0].1.to.stance.is_dead), (10, true));
    assert_eq!(rig.until(400, |rig| rig.others(player).is_empty()), 300);
    assert!(rig.hits().is_empty() && rig.shots_by(GUARD).is_empty());
}
