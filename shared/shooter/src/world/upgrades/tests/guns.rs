//! The upgrades of bullets and of the rate of fire.

use glam::Vec3;
use sortie_core::Angle;

use super::{ME, harm, magazine, range_with, riflemen, shoot, times_acted};
use crate::Upgrade::{Deadeye, DrillRounds, Ricochet, SpinUp};
use crate::combat::{CHEST_M, HEAD_M};
use crate::testing::{WALL, at};
use crate::{Fighter, GuardKind, Upgrade};

/// The harm to each guard from one shot at the first.
fn harm_of_a_shot<const N: usize>(upgrades: &[Upgrade], from: Vec3, places: [Vec3; N]) -> [u8; N] {
    let mut round = range_with(upgrades);
    round.teleport(ME, from);
    let guards = riflemen(&mut round, places);
    shoot(&mut round, guards[0]);
    guards.map(|guard| harm(&mut round, guard))
}

#[test]
fn a_ricochet_leaps_once_to_the_nearest_guard_that_no_wall_hides() {
    let places = [at(0.0, 10.0), at(3.0, 10.0), at(6.0, 10.0)];
    assert_eq!(harm_of_a_shot(&[], Vec3::ZERO, places), [14, 0, 0]);
    assert!(matches!(harm_of_a_shot(&[Ricochet], Vec3::ZERO, places), [14, 5..14, 0]));
    let places = [at(0.0, -1.0), at(0.0, 1.0), at(4.0, -1.0)].map(|it| WALL + it);
    assert!(matches!(harm_of_a_shot(&[Ricochet], WALL + at(0.0, -10.0), places), [14, 0, 5..14]));
}

#[test]
fn drill_rounds_hit_the_guards_in_line_but_stop_at_a_wall() {
    let places = [at(0.0, 10.0), at(0.0, 12.0), at(0.0, 14.0), at(3.0, 12.0)];
    assert_eq!(harm_of_a_shot(&[], Vec3::ZERO, places), [14, 0, 0, 0]);
    assert_eq!(harm_of_a_shot(&[DrillRounds], Vec3::ZERO, places), [14, 14, 14, 0]);
    let places = [at(0.0, -1.0), at(0.0, 1.0)].map(|it| WALL + it);
    assert_eq!(harm_of_a_shot(&[DrillRounds], WALL + at(0.0, -10.0), places), [14, 0]);
}

#[test]
fn drill_rounds_pass_through_a_shield() {
    let is_harmed = [&[][..], &[DrillRounds]].map(|upgrades| {
        let mut round = range_with(upgrades);
        let bearer = round.guard_at(GuardKind::ShieldBearer, at(0.0, 10.0));
        round.guard(bearer).look.yaw = Angle::from_radians(std::f32::consts::PI);
        round.run(2);
        shoot(&mut round, bearer);
        shoot(&mut round, bearer);
        harm(&mut round, bearer) > 0
    });
    assert_eq!(is_harmed, [false, true]);
}

#[test]
fn each_guard_that_a_round_drills_through_sends_a_ricochet() {
    let places = [at(0.0, 10.0), at(0.0, 20.0), at(2.0, 10.0), at(2.0, 20.0)];
    assert!(matches!(harm_of_a_shot(&[Ricochet], Vec3::ZERO, places), [14, 0, 1..=100, 0]));
    assert!(matches!(
        harm_of_a_shot(&[DrillRounds, Ricochet], Vec3::ZERO, places),
        [14, 14, 1..=100, 1..=100]
    ));
}

#[test]
fn after_a_head_shot_deadeye_gives_the_round_back_and_makes_hits_stronger_for_a_time() {
    let mut round = range_with(&[Deadeye]);
    let [guard] = riflemen(&mut round, [at(0.0, 10.0)]);
    let steps = [(CHEST_M, 8), (HEAD_M, 8), (CHEST_M, 180), (CHEST_M, 8)].map(|(height_m, ticks)| {
        round.fire_at(ME, at(0.0, 10.0) + Vec3::Y * height_m);
        round.run(ticks);
        (magazine(&mut round), harm(&mut round, guard))
    });
    assert_eq!(steps, [(29, 14), (29, 14 + 22), (28, 14 + 22 + 21), (27, 14 + 22 + 21 + 14)]);
    assert_eq!(times_acted(&round, Deadeye), 1);
}

#[test]
fn spin_up_quickens_unbroken_fire_and_starts_again_after_a_pause() {
    let mut round = range_with(&[SpinUp]);
    for (is_firing, ticks) in [(true, 80), (false, 30), (true, 10)] {
        round.intent(ME).firing = is_firing;
        round.run(ticks);
    }
    let gaps: Vec<u32> = round.shots_by(Fighter::Player(ME)).windows(2).map(|it| it[1] - it[0]).collect();
    let [burst @ .., pause, again] = &gaps[..] else { panic!("{gaps:?}") };
    assert!(burst.is_sorted_by(|a, b| a >= b), "{gaps:?}");
    assert!((burst[0], burst[burst.len() - 1], *again) == (7, 4, 7) && *pause > 30, "{gaps:?}");
}
