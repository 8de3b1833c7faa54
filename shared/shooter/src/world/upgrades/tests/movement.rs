//! The upgrades of sliding, jumping, crouching, striking and reloading.

use glam::Vec3;
use sortie_core::TICK_HZ;

use super::{
    ME, begin_slide, fire_down_to, harm, health, kill_guard, magazine, range_with, riflemen, times_acted,
    wound,
};
use crate::Upgrade::{BatteringRam, DigIn, Discharge, Haymaker, JumpJets, Leech, RunAndGun, SlideLoader};
use crate::player::DIG_IN_ARMOUR;
use crate::testing::at;
use crate::{Gait, GuardKind, Upgrade, Weapon};

#[test]
fn a_slide_fills_the_magazine_once_and_spares_the_reserve() {
    let rounds = [&[][..], &[SlideLoader]].map(|upgrades| {
        let mut round = range_with(upgrades);
        fire_down_to(&mut round, 10);
        begin_slide(&mut round);
        round.fire_along(ME, Vec3::Y);
        round.run(12);
        assert_eq!(round.player(ME).avatar.gait(), Gait::Sliding);
        round.player(ME).avatar.arsenal.rounds(Weapon::Rifle).unwrap()
    });
    assert_eq!(rounds, [(9, 180), (29, 180)]);
}

#[test]
fn a_slide_makes_no_rockets() {
    let mut round = range_with(&[SlideLoader]);
    let tuning = round.game.world.client_tuning;
    round.player(ME).avatar.arsenal.give(Weapon::Launcher, &tuning);
    round.intent(ME).set_weapon(Weapon::Launcher);
    round.run(30);
    round.fire_along(ME, Vec3::Y);
    round.run(60);
    begin_slide(&mut round);
    assert_eq!(round.player(ME).avatar.arsenal.rounds(Weapon::Launcher), Some((3, 5)));
}

/// The height that a player reaches who presses jump that many times, a third of a second apart.
fn jump_height_m(upgrades: &[Upgrade], presses: u32) -> f32 {
    let mut round = range_with(upgrades);
    let mut height_m = 0.0_f32;
    for tick in 0..70 {
        if tick % 20 == 0 && tick / 20 < presses {
            round.intent(ME).jumps.press();
        }
        round.run(1);
        height_m = height_m.max(round.player(ME).feet().y);
    }
    height_m
}

#[test]
fn jump_jets_give_one_more_jump_until_the_player_lands() {
    let single_m = jump_height_m(&[], 2);
    assert_eq!(jump_height_m(&[JumpJets], 1), single_m);
    assert!(jump_height_m(&[JumpJets], 2) > 1.9 * single_m);
    assert_eq!(jump_height_m(&[JumpJets], 3), jump_height_m(&[JumpJets], 2));
}

#[test]
fn the_jets_exhaust_hurts_the_guards_below_on_each_flight() {
    let mut round = range_with(&[JumpJets]);
    let guards = riflemen(&mut round, [at(0.0, 2.0), at(0.0, -9.0)]);
    for ticks in [15, 90, 15, 90] {
        round.intent(ME).jumps.press();
        round.run(ticks);
    }
    assert!(matches!(guards.map(|guard| harm(&mut round, guard)), [1..=100, 0]));
    assert_eq!(times_acted(&round, JumpJets), 2);
}

#[test]
fn a_battering_ram_hits_each_guard_in_its_way_once_and_halves_harm() {
    let mut round = range_with(&[BatteringRam]);
    round.tuning().rifleman.health = 1000;
    let guards = riflemen(&mut round, [at(0.0, 5.0), at(0.5, 7.0), at(5.0, 5.0)]);
    begin_slide(&mut round);
    wound(&mut round, ME, 20.0);
    round.run(60);
    assert_eq!((round.victims().len(), health(&mut round, ME)), (3, 90));
    assert!(matches!(guards.map(|guard| harm(&mut round, guard)), [1..=100, 1..=100, 0]));
    assert!(round.guard(guards[0]).feet.distance(at(0.0, 5.0)) > 1.0);
}

#[test]
fn run_and_gun_strafes_at_a_sprint_while_firing_and_can_slide_out_of_that() {
    let outcomes = [&[][..], &[RunAndGun, SlideLoader]].map(|upgrades| {
        let mut round = range_with(upgrades);
        round.intent(ME).set_run(-1.0, 0.0);
        fire_down_to(&mut round, 20);
        let speed_dmps = (10.0 * round.player(ME).avatar.velocity.get().length()) as u32;
        round.intent(ME).crouching = true;
        round.run(1);
        (speed_dmps, round.player(ME).avatar.gait(), magazine(&mut round))
    });
    assert!(matches!(outcomes, [(39 | 40, Gait::Crouching, 20), (72, Gait::Sliding, 30)]), "{outcomes:?}");
}

#[test]
fn a_haymaker_hurls_a_crowd_but_not_the_boss() {
    let mut round = range_with(&[Haymaker]);
    let boss = round.guard_at(GuardKind::Warden, at(0.0, 4.0));
    let guards = riflemen(&mut round, [at(-1.5, 2.5), at(1.5, 2.5), at(0.0, -4.0)]);
    round.intent(ME).strikes.press();
    round.run(12);
    assert!(matches!(guards.map(|guard| harm(&mut round, guard)), [1..=100, 1..=100, 0]));
    assert_eq!([guards[0], boss].map(|guard| round.guard(guard).walker().grounded), [false, true]);
}

#[test]
fn leech_heals_for_each_guard_that_a_strike_or_a_ram_hurts() {
    let healths = [&[][..], &[Leech], &[Leech, Haymaker]].map(|upgrades| {
        let mut round = range_with(upgrades);
        riflemen(&mut round, [at(0.0, 1.5), at(1.5, 2.5)]);
        wound(&mut round, ME, 90.0);
        round.intent(ME).strikes.press();
        round.run(12);
        health(&mut round, ME)
    });
    assert!(healths[0] == 10 && healths.is_sorted_by(|a, b| a < b), "{healths:?}");

    let mut round = range_with(&[Leech, BatteringRam]);
    riflemen(&mut round, [at(0.0, 6.0)]);
    wound(&mut round, ME, 90.0);
    begin_slide(&mut round);
    round.run(40);
    assert!(health(&mut round, ME) > 10);
}

#[test]
fn leech_heals_for_a_kill_only_up_close() {
    let mut round = range_with(&[Leech]);
    let guards = riflemen(&mut round, [at(0.0, 20.0), at(0.0, 5.0)]);
    wound(&mut round, ME, 90.0);
    let healths = guards.map(|guard| {
        kill_guard(&mut round, guard);
        health(&mut round, ME)
    });
    assert_eq!(healths, [10, 25]);
}

#[test]
fn dig_in_builds_armour_only_while_crouching() {
    let mut round = range_with(&[DigIn]);
    round.run(TICK_HZ);
    assert_eq!(round.player(ME).avatar.armour, 0);
    round.intent(ME).crouching = true;
    round.run(10 * TICK_HZ);
    assert_eq!(round.player(ME).avatar.armour, DIG_IN_ARMOUR);
    wound(&mut round, ME, 20.0);
    assert_eq!(health(&mut round, ME), 90);
}

#[test]
fn a_discharge_is_as_strong_as_the_magazine_was_empty() {
    let harms = [27, 15, 1].map(|rounds| {
        let mut round = range_with(&[Discharge]);
        fire_down_to(&mut round, rounds);
        let [guard] = riflemen(&mut round, [at(3.0, 0.0)]);
        round.intent(ME).reloads.press();
        round.run(100);
        harm(&mut round, guard)
    });
    assert!(harms[0] > 0 && harms[1] >= 4 * harms[0] && harms[2] > harms[1], "{harms:?}");
}

#[test]
fn a_slide_that_reloads_discharges_and_heals() {
    let mut round = range_with(&[SlideLoader, Discharge, Upgrade::FieldKit]);
    fire_down_to(&mut round, 1);
    let [guard] = riflemen(&mut round, [at(3.0, 3.0)]);
    wound(&mut round, ME, 50.0);
    begin_slide(&mut round);
    assert!(harm(&mut round, guard) > 0 && health(&mut round, ME) > 50);
}
