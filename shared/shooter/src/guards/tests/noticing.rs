//! What a guard sees and hears.

use glam::Vec3;
use sortie_core::{Angle, Game};

use super::stationary_guard;
use crate::GuardState::{Chase, Patrol, Search};
use crate::combat::CHEST_M;
use crate::testing::{TestRound, WALL, at};
use crate::{GuardKind, GuardPlan, Look};

/// Whether a guard at `post` that keeps facing ahead ever notices a silent player.
fn notices(post: Vec3, distance_m: f32, degrees: f32, is_alerted: bool) -> bool {
    let mut round = stationary_guard(post);
    round.tuning().rifleman.turn_degps = 0.0;
    round.tuning().rifleman.run_mps = 0.0;
    round.player_at(post + Look::level(Angle::from_radians(degrees.to_radians())).forward() * distance_m);
    if is_alerted {
        round.guard(0).investigate(post + at(0.0, 9.0), Default::default());
    }
    round.run(120);
    round.state(0) != if is_alerted { Search } else { Patrol }
}

#[test]
fn a_patrol_sees_to_20_m_in_a_120_degree_cone() {
    for (distance, degrees, expected) in [
        (19.0, 0.0, true),
        (21.0, 0.0, false),
        (19.0, 58.0, true),
        (19.0, -58.0, true),
        (19.0, 62.0, false),
        (19.0, -62.0, false),
        (2.0, 180.0, false),
    ] {
        assert_eq!(notices(Vec3::ZERO, distance, degrees, false), expected, "{distance} m, {degrees}°");
    }
}

#[test]
fn no_guard_sees_through_a_wall() {
    for is_alerted in [false, true] {
        assert!(!notices(WALL + at(0.0, -3.0), 6.0, 0.0, is_alerted));
        assert!(notices(WALL + at(0.0, -3.0), 2.0, 0.0, is_alerted));
    }
}

#[test]
fn an_alerted_guard_sees_to_50_m() {
    assert_eq!([49.0, 51.0].map(|distance| notices(Vec3::ZERO, distance, 0.0, true)), [true, false]);
}

#[test]
fn a_shot_within_earshot_starts_a_search_that_finds_the_shooter() {
    for (behind_m, state) in [(31.0, Patrol), (29.0, Search)] {
        let mut round = stationary_guard(Vec3::ZERO);
        let player = round.player_at(at(0.0, -behind_m));
        round.fire_along(player, Vec3::Y);
        round.run(1);
        assert_eq!(round.state(0), state);
        if state == Search {
            round.until_state(60, Chase);
        }
    }
}

#[test]
fn a_hit_from_out_of_earshot_starts_a_search_toward_the_shooter() {
    let mut round = stationary_guard(Vec3::ZERO);
    let player = round.player_at(at(0.0, -55.0));
    round.fire_at(player, Vec3::Y * CHEST_M);
    assert!(round.until_state(30, Search) > 10 && round.hits().len() == 1);
    round.until_state(120, Chase);
}

#[test]
fn a_guard_that_spots_a_player_calls_those_nearby() {
    let mut round = stationary_guard(Vec3::ZERO);
    let [near, far] = [14.0, 16.0].map(|behind_m| round.guard_at(GuardKind::Rifleman, at(0.0, -behind_m)));
    round.player_at(at(0.0, 19.0));
    round.until_state(6, Chase);
    assert_eq!([round.state(near), round.state(far)], [Search, Patrol]);
}

#[test]
fn a_guard_that_loses_sight_searches_where_it_last_saw_and_then_gives_up() {
    let mut round = stationary_guard(Vec3::ZERO);
    let player = round.player_at(at(0.0, 19.0));
    round.until_state(6, Chase);
    round.teleport(player, at(55.0, -55.0));
    assert_eq!(round.until_state(200, Search), 120);
    round.until(300, |round| round.guard(0).feet.distance(at(0.0, 19.0)) < 0.9);
    let mut yaw = round.guard(0).look.yaw;
    let mut turned = 0.0;
    let looked_ticks = round.until(300, |round| {
        turned += std::mem::replace(&mut yaw, round.guard(0).look.yaw).radians_to(yaw);
        round.state(0) == Patrol
    });
    assert!((240..=245).contains(&looked_ticks) && turned > 6.0, "{looked_ticks} ticks, {turned} radians");
}

#[test]
fn plans_are_sent_only_where_the_host_allows_it_and_are_bounded() {
    let mut round = TestRound::endless(100);
    let player = round.join();
    round.run(60);
    assert!(!round.replica.reveals_guards() && round.replica.guard_plans().is_empty());
    round.tuning().reveal_guards = true;
    round.run(15);
    let plans = round.replica.guard_plans();
    assert!(round.game.setup(player).tuning.reveal_guards && plans.len() == GuardPlan::MAX_GUARDS);
    for plan in plans {
        assert_eq!((plan.sight_m, plan.cone_deg), (if plan.state == Patrol { 20.0 } else { 50.0 }, 120.0));
    }
    let waypoints = &round.replica.map.markers.waypoints;
    let ends = plans.iter().filter(|plan| plan.state == Patrol).filter_map(|plan| plan.path.last());
    assert!(ends.clone().count() > 30);
    assert!(ends.into_iter().all(|end| waypoints.iter().any(|place| place.distance(end.get()) < 0.3)));
}
