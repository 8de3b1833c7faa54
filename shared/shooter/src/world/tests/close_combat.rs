//! The melee strike, armour and the overdrive.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::Vec3;
use sortie_core::{Angle, Game, PlayerId, TICK_HZ, Tick};
use sortie_map::Supply;
use sortie_map_import::Blockout;

use crate::combat::CHEST_M;
use crate::testing::{TestRound, WALL, at};
use crate::{Effect, Fighter, Rules};

/// The health of a victim at `place`, with that yaw, after one strike from `from` along −z.
fn health_after_strike(from: Vec3, place: Vec3, yaw_radians: f32) -> u8 {
    let mut round = TestRound::sandbox(Rules::Deathmatch);
    let [attacker, victim] = [from, place].map(|feet| round.player_at(feet));
    round.intent(victim).yaw = Angle::from_radians(yaw_radians);
    round.intent(attacker).strikes.press();
    round.run(8);
    assert_eq!(round.player(victim).avatar.health, 100);
    round.run(60);
    round.player(victim).avatar.health
}

#[test]
fn a_strike_hits_what_is_near_and_ahead_after_a_wind_up_and_kills_from_behind() {
    let cases = [
        (at(0.0, 1.9), PI, 50),
        (at(0.0, 1.9), 0.3, 0),
        (at(0.0, 2.1), PI, 100),
        (at(1.5, 0.5), PI, 100),
        (at(0.0, -1.0), PI, 100),
        (at(1.0, 1.1), 0.8, 50),
        (at(0.0, 0.2), 0.0, 50),
    ];
    for (place, yaw_radians, expected) in cases {
        assert_eq!(health_after_strike(Vec3::ZERO, place, yaw_radians), expected, "{place}");
    }
    assert_eq!(health_after_strike(WALL + at(0.0, -0.5), WALL + at(0.0, 0.5), PI), 100);
}

#[test]
fn a_strike_hits_where_the_attacker_saw_its_victim() {
    for (lag_ticks, hits) in [(0.0, 0), (12.0, 1)] {
        let mut round = TestRound::sandbox(Rules::Deathmatch);
        round.lag_ticks = lag_ticks;
        let [attacker, victim] = [Vec3::ZERO, at(0.0, 1.5)].map(|feet| round.player_at(feet));
        round.run(30);
        round.teleport(victim, at(0.0, 5.0));
        round.intent(attacker).strikes.press();
        round.run(20);
        assert_eq!(round.hits().len(), hits);
    }
}

#[test]
fn mashing_the_strike_keeps_to_its_cadence_and_leaves_no_time_to_fire() {
    let mut round = TestRound::sandbox(Rules::Deathmatch);
    round.tuning().melee.damage = 1;
    let [attacker, _] = [Vec3::ZERO, at(0.0, 1.5)].map(|feet| round.player_at(feet));
    round.intent(attacker).firing = true;
    for _ in 0..200 {
        round.intent(attacker).strikes.press();
        round.run(1);
    }
    assert_eq!((round.hits().len(), round.shots_by(Fighter::Player(attacker)).len()), (5, 0));
}

/// A round with one pickup at the origin, a player on it, and another 10 m ahead.
fn duel_over(supply: Supply) -> (TestRound, [PlayerId; 2]) {
    let mut map = Blockout::floor(40.0).build().unwrap();
    map.markers.pickups = vec![(supply, Vec3::ZERO)];
    let mut round = TestRound::sandbox_on(Arc::new(map), Rules::Deathmatch);
    let players = [Vec3::ZERO, at(0.0, 10.0)].map(|feet| round.player_at(feet));
    (round, players)
}

fn shots_to_kill(round: &mut TestRound, by: PlayerId, victim: PlayerId) -> usize {
    let chest = round.player(victim).feet().with_y(CHEST_M);
    let kills = |_: &usize| {
        round.fire_at(by, chest);
        round.run(10);
        !round.player(victim).is_alive()
    };
    (1..30).find(kills).unwrap()
}

#[test]
fn armour_absorbs_half_of_each_hit_until_it_is_gone() {
    let (mut round, [armoured, other]) = duel_over(Supply::Armour);
    round.run(1);
    assert_eq!(round.player(armoured).avatar.armour, 50);
    assert_eq!(shots_to_kill(&mut round, other, armoured), 11);
}

#[test]
fn the_overdrive_comes_on_a_known_schedule_doubles_damage_and_wears_off() {
    let (mut round, [holder, other]) = duel_over(Supply::Overdrive);
    assert_eq!(round.replica.next_overdrive(Tick(0)), Some(Tick(30 * TICK_HZ)));
    assert!(!round.game.own(other).status.has_pickup(0));
    assert_eq!(round.until(3600, |round| round.player(holder).avatar.has_overdrive()), 30 * TICK_HZ);
    assert!(round.game.sends_effect(other, &Effect::Pickup(holder, 0)));
    assert_eq!(shots_to_kill(&mut round, holder, other), 4);
    round.until(3600, |round| !round.player(holder).avatar.has_overdrive());
    assert_eq!(round.now(), 50 * TICK_HZ);
    round.until(3600, |round| round.player(holder).avatar.has_overdrive());
    assert_eq!(round.now(), 90 * TICK_HZ);
    round.kill(holder);
    round.run(1);
    assert!(!round.player(holder).avatar.has_overdrive());
}

#[test]
fn the_nearer_of_two_who_wait_for_the_overdrive_gets_it_whatever_their_seats() {
    for nearer in 0..2 {
        let (mut round, players) = duel_over(Supply::Overdrive);
        round.teleport(players[nearer], at(0.2, 0.0));
        round.teleport(players[1 - nearer], at(-0.6, 0.0));
        round.run(30 * TICK_HZ);
        assert_eq!(
            [nearer, 1 - nearer].map(|it| round.player(players[it]).avatar.has_overdrive()),
            [true, false]
        );
    }
}

#[test]
fn lighting_a_fuse_or_winding_up_a_strike_ends_spawn_protection() {
    for strikes in [false, true] {
        let mut round = TestRound::sandbox(Rules::Deathmatch);
        let id = round.player_at(Vec3::ZERO);
        round.player(id).protected_until = Tick(100);
        let intent = round.intent(id);
        if strikes { &mut intent.strikes } else { &mut intent.throws }.press();
        round.run(1);
        assert_eq!(round.player(id).protected_until, Tick(0));
    }
}
