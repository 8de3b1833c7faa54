//! Lag compensation: a bullet hits its targets as its shooter saw them.

use glam::Vec3;
use sortie_core::{Angle, TICK_S};
use sortie_map::Spawn;

use crate::combat::{CHEST_M, HEAD_M};
use crate::testing::{TestRound, at};
use crate::{Height, Rules};

/// Whether a shooter who claims `lag_ticks` hits a runner at 15 m/s, leading it as seen `seen_ticks` ago.
fn hits_runner(max_rewind_ms: u16, speed_mps: f32, lag_ticks: f32, seen_ticks: f32) -> bool {
    const FIRED_AT: u32 = 70;
    let place = |tick: f32| at(0.25 * (tick - FIRED_AT as f32), 20.0);
    let mut round = TestRound::sandbox(Rules::Deathmatch);
    round.tuning().max_rewind_ms = max_rewind_ms;
    round.tuning().rifle.gun.speed_mps = speed_mps;
    round.lag_ticks = lag_ticks;
    let shooter = round.player_at(Vec3::ZERO);
    let runner = round.player_at(place(0.0));
    let seen = FIRED_AT as f32 - seen_ticks;
    let met = (0..5).fold(place(seen), |met, _| place(seen + (met.length() - 0.3) / speed_mps / TICK_S));
    for tick in 1..=FIRED_AT + 40 {
        round.teleport(runner, place(tick as f32));
        if tick == FIRED_AT {
            round.fire_at(shooter, met.with_y(CHEST_M));
        }
        round.run(1);
    }
    !round.hits().is_empty()
}

#[test]
fn a_shot_hits_where_the_shooter_saw_the_target_for_its_whole_flight() {
    for speed in [60.0, 120.0, 600.0] {
        for lag in [0.0, 2.5, 9.0, 17.25, 24.0] {
            let hits = [-2.0, 0.0, 2.0].map(|off| hits_runner(400, speed, lag, lag + off));
            assert_eq!(hits, [false, true, false], "{speed} m/s, {lag} ticks");
        }
    }
}

#[test]
fn the_setting_caps_how_far_back_a_shot_looks() {
    for (cap_ms, cap_ticks) in [(0, 0.0), (100, 6.0), (400, 24.0), (1000, 60.0)] {
        let hits = [cap_ticks, cap_ticks + 3.0].map(|seen| hits_runner(cap_ms, 600.0, cap_ticks + 3.0, seen));
        assert_eq!(hits, [true, false], "{cap_ms} ms");
    }
}

#[test]
fn a_senseless_lag_counts_as_none() {
    assert!([-5.0, f32::NAN, f32::NEG_INFINITY].into_iter().all(|lag| hits_runner(400, 600.0, lag, 0.0)));
}

#[test]
fn a_shot_never_looks_back_through_a_death_a_revive_or_a_respawn() {
    let old = at(0.0, 10.0);
    let new = at(5.0, 10.0);
    let hits = |aimed_at: Vec3, wait_ticks, dies, returns_at: Option<Vec3>| {
        let mut round = TestRound::sandbox(Rules::Deathmatch);
        round.lag_ticks = 20.0;
        let shooter = round.player_at(Vec3::ZERO);
        let target = round.player_at(old);
        round.run(60);
        if dies {
            round.kill(target);
        }
        let now = round.game.world.now;
        match returns_at {
            Some(place) if place == old => round.player(target).revive(50, now),
            Some(position) => round.game.world.spawn_player(target, Spawn { position, yaw: Angle(0) }),
            None => {}
        }
        round.run(wait_ticks);
        round.fire_at(shooter, aimed_at.with_y(CHEST_M));
        round.run(30);
        round.hits().len()
    };
    assert_eq!([hits(old, 5, false, None), hits(old, 5, true, None)], [1, 0]);
    assert_eq!([hits(old, 5, true, Some(old)), hits(old, 20, true, Some(old))], [0, 1]);
    assert_eq!(
        [(old, 5), (new, 5), (new, 20)].map(|(aim, wait)| hits(aim, wait, true, Some(new))),
        [0, 0, 1]
    );
}

/// Fires at that height on a target who crouched or stood up `ticks_ago`, from a shooter who sees 20 ticks into
/// the past. Returns whether the shot hit the head, or `None` if it missed.
fn shoot_after_change(from: Height, to: Height, ticks_ago: u32, aim_height_m: f32) -> Option<bool> {
    let mut round = TestRound::sandbox(Rules::Deathmatch);
    round.lag_ticks = 20.0;
    let shooter = round.player_at(Vec3::ZERO);
    let target = round.player_at(at(0.0, 10.0));
    round.intent(target).crouching = from == Height::CROUCHED;
    round.run(60);
    round.intent(target).crouching = to == Height::CROUCHED;
    round.run(ticks_ago);
    round.fire_at(shooter, at(0.0, 10.0).with_y(aim_height_m));
    round.run(30);
    round.hits().first().map(|&(_, is_head, _)| is_head)
}

#[test]
fn a_shot_hits_a_body_at_the_height_that_the_shooter_saw() {
    let standing = Height::STANDING;
    let low = Height::CROUCHED;
    let low_head_m = HEAD_M - 0.75;

    // The shooter has not seen the change yet, so the old height counts.
    assert_eq!(shoot_after_change(standing, low, 5, HEAD_M), Some(true));
    assert_eq!(shoot_after_change(standing, low, 5, low_head_m), Some(false));
    assert_eq!(shoot_after_change(low, standing, 5, HEAD_M), None);
    assert_eq!(shoot_after_change(low, standing, 5, low_head_m + 0.1), Some(true));

    // The shooter has seen it, so the new height counts.
    assert_eq!(shoot_after_change(standing, low, 28, HEAD_M), None);
    assert_eq!(shoot_after_change(standing, low, 28, low_head_m + 0.1), Some(true));
    assert_eq!(shoot_after_change(low, standing, 28, HEAD_M), Some(true));
}

#[test]
fn clients_are_sent_a_bodys_height_and_a_respawn_stands_it_up() {
    let mut round = TestRound::sandbox(Rules::Deathmatch);
    let viewer = round.player_at(Vec3::ZERO);
    let other = round.player_at(at(0.0, 5.0));
    let head_m = |round: &TestRound| round.replica.hit_shapes(&round.others(viewer)[0].1).unwrap().head.y;
    round.intent(other).crouching = true;
    round.run(8);
    assert!((head_m(&round) - 0.85).abs() < 1e-4, "{}", head_m(&round));
    round.game.world.spawn_player(other, Spawn { position: at(0.0, 5.0), yaw: Angle(0) });
    assert_eq!(head_m(&round), HEAD_M);
}
