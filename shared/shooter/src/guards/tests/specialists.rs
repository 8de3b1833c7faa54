//! The shield-bearer, the sniper, the medic and the swarm.

use glam::Vec3;
use sortie_core::{PlayerId, Rng, TICK_HZ};
use sortie_map::Builtin;

use super::harmless_round;
use crate::GuardKind::{Heavy, Medic, ShieldBearer, Sniper, Swarmer};
use crate::GuardState::{Aim, Heal, Retreat};
use crate::combat::CHEST_M;
use crate::testing::{TestRound, at, range};
use crate::{Effect, Fighter, Look, Rules, Stance};

const GUARD: Fighter = Fighter::Guard(0);

fn shows(round: &mut TestRound, number: u16, flag: Stance) -> bool {
    round.guard(number).body(number).stance.contains(flag)
}

/// A shield-bearer that stays at the origin, and a player.
fn shield_and_player(place: Vec3) -> (TestRound, PlayerId) {
    let mut round = harmless_round(range());
    round.tuning().shield_bearer.walk_mps = 0.0;
    round.tuning().shield_bearer.run_mps = 0.0;
    round.guard_at(ShieldBearer, Vec3::ZERO);
    let player = round.player_at(place);
    (round, player)
}

/// Whether one shot at the shield-bearer's chest is blocked. If it is not, it must hurt.
fn is_blocked(round: &mut TestRound, player: PlayerId) -> bool {
    let before = round.guard(0).health;
    round.log.clear();
    let chest = round.guard(0).feet + Vec3::Y * CHEST_M;
    round.fire_at(player, chest);
    round.run(8);
    let is_blocked =
        round.log.iter().any(|(_, it)| matches!(it, Effect::Blocked { by, .. } if *by == player));
    assert_eq!(round.guard(0).health == before, is_blocked);
    is_blocked
}

#[test]
fn a_shield_stops_bullets_from_the_front_only() {
    for (place, blocked) in
        [(at(0.0, 6.0), true), (at(4.0, 5.0), true), (at(6.0, 0.0), false), (at(0.0, -6.0), false)]
    {
        let (mut round, player) = shield_and_player(place);
        assert_eq!(is_blocked(&mut round, player), blocked, "{place}");
    }
}

#[test]
fn a_player_who_circles_a_shield_bearer_gets_round_its_shield() {
    let (mut round, player) = shield_and_player(at(0.0, 2.5));
    round.run(30);
    assert!(is_blocked(&mut round, player));
    round.intent(player).set_run(1.0, 0.0);
    for _ in 0..150 {
        round.intent(player).yaw = Look::along(-round.player(player).feet()).yaw;
        round.run(1);
    }
    assert!(!is_blocked(&mut round, player));
}

#[test]
fn a_strike_or_a_blast_knocks_a_shield_aside_for_a_moment() {
    for strikes in [true, false] {
        let (mut round, player) = shield_and_player(at(0.0, 1.5));
        round.tuning().melee.damage = 1;
        round.tuning().grenade.blast.damage = 1;
        round.tuning().grenade.blast.push_mps = 0.0;
        round.tuning().grenade.throw_mps = 1.0;
        round.intent(player).yaw = Look::along(at(0.0, -1.0)).yaw;
        round.intent(player).set_aim(at(0.0, -1.0));
        if strikes {
            round.intent(player).strikes.press();
        } else {
            round.intent(player).throws.press();
        }
        round.until(200, |round| !shows(round, 0, Stance::SHIELDED));
        round.run(45);
        assert!(!is_blocked(&mut round, player));
        round.until(150, |round| shows(round, 0, Stance::SHIELDED));
        assert!(is_blocked(&mut round, player));
    }
}

/// A sniper that has just begun to aim at a player 30 m ahead.
fn sniper_and_player() -> (TestRound, PlayerId) {
    let mut round = TestRound::sandbox(Rules::Assault);
    round.guard_at(Sniper, Vec3::ZERO);
    round.guard(0).investigate(at(0.0, 30.0), Default::default());
    let player = round.player_at(at(0.0, 30.0));
    round.until_state(60, Aim);
    (round, player)
}

#[test]
fn a_snipers_beam_follows_a_player_and_then_locks_so_that_a_step_dodges_the_shot() {
    for dodges in [false, true] {
        let (mut round, player) = sniper_and_player();
        round.teleport(player, at(3.0, 30.0));
        round.run(72);
        let locked = round.guard(0).look;
        let muzzle = round.game.world.squad.guards[0].muzzle(locked, &round.game.world.setup.tuning);
        let to_chest = at(3.0, 30.0) + Vec3::Y * CHEST_M - muzzle;
        assert!(
            shows(&mut round, 0, Stance::AIMING) && to_chest.reject_from(locked.forward()).length() < 0.1
        );
        round.intent(player).set_run(f32::from(dodges), 0.0);
        assert_eq!(round.until(40, |round| !round.shots_by(GUARD).is_empty()), 28);
        assert!(locked.yaw.radians_to(round.guard(0).look.yaw).abs() < 0.001);
        round.run(15);
        assert_eq!(round.player(player).avatar.health, if dodges { 100 } else { 55 });
    }
}

#[test]
fn a_hit_spoils_a_snipers_aim() {
    let (mut round, player) = sniper_and_player();
    round.run(60);
    let chest = round.guard(0).feet + Vec3::Y * CHEST_M;
    round.fire_at(player, chest);
    round.until(15, |round| !shows(round, 0, Stance::AIMING));
    assert!(round.until(200, |round| !round.shots_by(GUARD).is_empty()) > 100);
}

#[test]
fn a_sniper_moves_after_two_shots_and_away_from_a_player_who_comes_near() {
    let (mut round, player) = sniper_and_player();
    round.tuning().sniper.gun.damage = 0;
    let first_place = round.guard(0).feet;
    round.until_state(400, Retreat);
    assert_eq!(round.shots_by(GUARD).len(), 2);
    round.until(600, |round| round.shots_by(GUARD).len() == 3);
    assert!(round.guard(0).feet.distance(first_place) > 3.0);
    let near = round.guard(0).feet + at(0.0, 5.0);
    round.teleport(player, near);
    round.until(600, |round| round.guard(0).feet.distance(near) > 11.0);
}

#[test]
fn a_medic_runs_to_a_hurt_guard_and_heals_it_until_it_is_whole_or_the_medic_is_dead() {
    for is_killed in [false, true] {
        let mut round = harmless_round(range());
        round.tuning().heavy.run_mps = 0.0;
        round.guard_at(Medic, at(0.0, -15.0));
        let heavy = round.guard_at(Heavy, Vec3::ZERO);
        round.guard(heavy).take_damage(120, PlayerId(0), at(0.0, 9.0), Default::default());
        round.until_state(30, Heal);
        round.until(240, |round| {
            shows(round, 0, Stance::HEALING) && shows(round, heavy, Stance::BEING_HEALED)
        });
        assert!(round.guard(0).feet.length() <= 7.0);
        round.run(TICK_HZ);
        assert_eq!(round.guard(heavy).health, 80 + 30);
        if is_killed {
            round.guard(0).take_damage(100, PlayerId(0), Vec3::ZERO, Default::default());
        }
        round.run(5 * TICK_HZ);
        assert_eq!(round.guard(heavy).health, if is_killed { 110 } else { 200 });
        assert!(!shows(&mut round, 0, Stance::HEALING) && !shows(&mut round, heavy, Stance::BEING_HEALED));
    }
}

#[test]
fn a_swarmer_winds_up_before_it_bites_and_dies_of_one_bullet() {
    for escapes in [false, true] {
        let mut round = TestRound::sandbox(Rules::Assault);
        round.guard_at(Swarmer, Vec3::ZERO);
        round.guard(0).investigate(at(0.0, 8.0), Default::default());
        let player = round.player_at(at(0.0, 8.0));
        round.until(120, |round| shows(round, 0, Stance::STRIKING));
        if escapes {
            round.teleport(player, at(0.0, 14.0));
        }
        assert_eq!(round.until(60, |round| !shows(round, 0, Stance::STRIKING)), 27);
        assert_eq!(round.player(player).avatar.health, if escapes { 100 } else { 97 });
        round.run(120);
        let middle = round.guard(0).feet + Vec3::Y * 0.3;
        round.fire_at(player, middle);
        round.until(5, |round| !round.guard(0).is_alive());
    }
}

#[test]
fn a_hundred_swarmers_cross_a_map_and_mob_a_player_with_few_effects() {
    for (seed, name) in (0..).zip(["yard", "foundry", "citadel"]) {
        let map = Builtin::named(name).unwrap().load().unwrap();
        let mut rng = Rng::new(seed);
        let target = rng.pick(&map.markers.spawns).unwrap().position;
        let far =
            map.markers.spawns.iter().map(|spawn| spawn.position).filter(|it| it.distance(target) < 50.0);
        let nest = far.max_by(|a, b| a.distance(target).total_cmp(&b.distance(target))).unwrap();
        let mut round = harmless_round(map.clone());
        round.player_at(target);
        for _ in 0..100 {
            let number = round.guard_at(Swarmer, nest);
            round.guard(number).investigate(target, Default::default());
        }
        round.run(2);
        let squad = &round.game.world.squad;
        assert!(
            squad.guards.iter().all(|guard| guard.route.end().is_some()),
            "{name}: paths were not shared"
        );
        round.until(25 * TICK_HZ, |round| {
            round.game.world.squad.guards.iter().all(|guard| guard.feet.distance(target) < 8.0)
        });
        round.log.clear();
        round.run(3 * TICK_HZ);
        assert!((12..=24).contains(&round.log.len()), "{name}: {} effects", round.log.len());
    }
}
