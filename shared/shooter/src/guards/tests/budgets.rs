//! A crowd of guards keeps to its budgets, and each guard still gets its turn.

use glam::Vec3;

use super::stationary_guard;
use crate::budget::{
    GUARD_DECISIONS, GUARD_PATH_SEARCHES, GUARD_PLACE_SEARCHES, GUARD_SHOTS, GUARD_SIGHT_CHECKS, MAX_GUARDS,
};
use crate::guards::Guard;
use crate::guards::tactics::Tactic;
use crate::testing::{TestRound, WALL, at};
use crate::{Effect, Endless, GuardKind};

/// A round with that many harmless riflemen, who all stay at `post` and see all round.
fn crowd_at(post: Vec3, guards: u32) -> TestRound {
    let mut round = stationary_guard(post);
    round.tuning().rifleman.run_mps = 0.0;
    round.tuning().senses.sight_cone_deg = 360.0;
    for _ in 1..guards {
        round.guard_at(GuardKind::Rifleman, post);
    }
    round
}

fn count(round: &TestRound, holds: impl Fn(&Guard) -> bool) -> u32 {
    round.game.world.squad.guards.iter().filter(|guard| holds(guard)).count() as u32
}

#[test]
fn guards_that_run_out_of_sight_checks_look_first_next_time() {
    const GUARDS: u32 = 600;
    const PLAYERS: u32 = 255;
    let mut round = crowd_at(WALL + at(0.0, -3.0), GUARDS);
    // Each guard checks all the nearer players behind the wall before it finds the one that it can see.
    for _ in 1..PLAYERS {
        round.player_at(WALL + at(0.0, 0.5));
    }
    round.player_at(WALL + at(0.0, -9.0));
    let engaged = |round: &TestRound| count(round, |guard| guard.behaviour.enemy().is_some());
    round.run(1);
    assert_eq!(engaged(&round), GUARD_SIGHT_CHECKS.div_ceil(PLAYERS));
    round.until(60, |round| {
        assert!(round.game.world.squad.sight_checks < GUARD_SIGHT_CHECKS + PLAYERS);
        engaged(round) == GUARDS
    });
}

#[test]
fn guards_that_run_out_of_shots_fire_in_the_next_ticks() {
    const GUARDS: u32 = 300;
    let mut round = crowd_at(Vec3::ZERO, GUARDS);
    round.tuning().senses.firing_cone_deg = 360.0;
    round.player_at(at(0.0, 5.0));
    round.run(6);
    for guard in &mut round.game.world.squad.guards {
        guard.ready_at = Default::default();
    }
    round.run(4);
    let shots_at = |tick| {
        round.log.iter().filter(|(at, effect)| *at == tick && matches!(effect, Effect::Shot(_))).count()
            as u32
    };
    assert_eq!([7, 8, 9, 10].map(shots_at), [GUARD_SHOTS, GUARD_SHOTS, GUARDS - 2 * GUARD_SHOTS, 0]);
}

#[test]
fn guards_that_all_need_a_path_take_turns_to_search() {
    const GUARDS: u32 = 20;
    let mut round = crowd_at(Vec3::ZERO, GUARDS);
    let now = round.game.world.now;
    round.game.world.squad.alert(Vec3::ZERO, 1.0, at(0.0, 30.0), now);
    for tick in 1..=GUARDS / GUARD_PATH_SEARCHES {
        round.run(1);
        assert_eq!(count(&round, |guard| guard.route.ahead().next().is_some()), tick * GUARD_PATH_SEARCHES);
    }
}

#[test]
fn a_full_round_takes_no_more_guards() {
    let mut round = TestRound::endless(MAX_GUARDS);
    round.run(1);
    assert_eq!(round.game.world.bodies().count(), usize::from(MAX_GUARDS));
    assert_eq!(round.game.world.squad.free_number(round.game.world.now), None);
    assert_eq!(Endless::new(MAX_GUARDS + 1).unwrap_err().0, "a round can have at most 1024 guards");
}

#[test]
fn guards_that_all_want_a_tactic_take_turns_to_choose_one() {
    const GUARDS: u32 = 120;
    let mut round = crowd_at(Vec3::ZERO, GUARDS);
    round.tuning().tactics.flank = false;
    let player = round.player_at(at(0.0, 9.0));
    for guard in &mut round.game.world.squad.guards {
        guard.take_damage(40, player, at(0.0, 9.0), Default::default());
    }
    let mut retreating = 0;
    round.until(2 * GUARDS, |round| {
        let before = retreating;
        retreating = count(round, |guard| matches!(guard.tactic, Some(Tactic::Retreat(_))));
        assert!(retreating <= before + GUARD_PLACE_SEARCHES);
        assert!(round.game.world.squad.planner.decisions <= GUARD_DECISIONS);
        retreating == GUARDS
    });
}
