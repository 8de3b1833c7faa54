//! Limits, respawns and protection.

use glam::Vec3;
use sortie_core::{Game, Outcome, PlayerId, TICK_HZ};
use sortie_map::Builtin;

use crate::Rules;
use crate::hitbox::CHEST_M;
use crate::rig::{Rig, at, range};

fn duel() -> (Rig, [PlayerId; 2]) {
    let mut rig = Rig::round(range(), Rules::Deathmatch, 1);
    let players = [(); 2].map(|()| rig.join());
    (rig, players)
}

/// One shot from 5 m, and the time for it to land.
fn shoot(rig: &mut Rig, by: PlayerId, victim: PlayerId) {
    rig.carry(by, Vec3::ZERO);
    rig.carry(victim, at(0.0, 5.0));
    rig.fire_at(by, at(0.0, 5.0).with_y(CHEST_M));
    rig.run(8);
}

#[test]
fn the_round_ends_at_the_kill_limit() {
    let (mut rig, [winner, loser]) = duel();
    rig.tuning().deathmatch.kill_limit = 2;
    rig.tuning().rifle.gun.damage = 100;
    for outcome in [None, Some(Outcome::Ranked)] {
        rig.run(6 * TICK_HZ);
        shoot(&mut rig, winner, loser);
        assert_eq!(rig.game.outcome(), outcome);
    }
    let scores =
        [winner, loser].map(|id| rig.game.score(id)).map(|it| (it.points, it.tallies, it.campaign_score));
    assert_eq!(scores, [(2, [2, 0], 100), (0, [0, 2], 0)]);
}

#[test]
fn the_round_ends_at_the_time_limit() {
    let (mut rig, _) = duel();
    assert_eq!(rig.until(20_000, |rig| rig.game.outcome() == Some(Outcome::Ranked)), rig.arena.limits().1.0);
}

#[test]
fn the_dead_return_whole_after_3_s_far_from_enemies() {
    for builtin in Builtin::all() {
        let mut rig = Rig::round(builtin.load().unwrap(), Rules::Deathmatch, 1);
        let players = [(); 4].map(|()| rig.join());
        for id in players.repeat(10) {
            let life = rig.player(id).avatar.life;
            rig.kill(id);
            assert_eq!(rig.game.own(id).status.respawn_at.0, rig.now() + 3 * TICK_HZ);
            assert_eq!(rig.until(200, |rig| rig.player(id).is_alive()), 3 * TICK_HZ);
            let avatar = rig.player(id).avatar;
            assert_eq!((avatar.health, avatar.life), (100, life.wrapping_add(1)));
            for (_, enemy) in rig.others(id) {
                let distance = enemy.to.position.get().distance(avatar.position.get());
                assert!(distance > 12.0, "{}: {distance} m", builtin.name);
            }
        }
    }
}

#[test]
fn a_new_life_is_protected_for_2_s() {
    let (mut rig, [shooter, fresh]) = duel();
    shoot(&mut rig, shooter, fresh);
    assert_eq!((rig.player(fresh).avatar.health, rig.hits().len()), (100, 0));
    rig.until(200, |rig| !rig.others(shooter)[0].1.to.stance.is_protected);
    assert_eq!(rig.now(), 2 * TICK_HZ);
    shoot(&mut rig, shooter, fresh);
    assert_eq!(rig.player(fresh).avatar.health, 86);
}

#[test]
fn firing_ends_protection() {
    let (mut rig, [eager, other]) = duel();
    shoot(&mut rig, eager, other);
    shoot(&mut rig, other, eager);
    assert_eq!([eager, other].map(|id| rig.player(id).avatar.health), [86, 100]);
}
