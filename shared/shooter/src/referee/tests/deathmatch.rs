//! Limits, respawns and protection.

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{Angle, Game, Outcome, PlayerId, TICK_HZ};
use sortie_map::{Builtin, Spawn};
use sortie_map_import::Blockout;

use crate::combat::CHEST_M;
use crate::testing::{TestRound, at, range};
use crate::{Look, Rules, Stance};

fn duel() -> (TestRound, [PlayerId; 2]) {
    let mut round = TestRound::refereed(range(), Rules::Deathmatch, 1);
    let players = [(); 2].map(|()| round.join());
    (round, players)
}

/// Fires one shot from 5 m, and waits for it to land.
fn shoot(round: &mut TestRound, by: PlayerId, victim: PlayerId) {
    round.teleport(by, Vec3::ZERO);
    round.teleport(victim, at(0.0, 5.0));
    round.fire_at(by, at(0.0, 5.0).with_y(CHEST_M));
    round.run(8);
}

#[test]
fn the_round_ends_at_the_kill_limit() {
    let (mut round, [winner, loser]) = duel();
    round.tuning().deathmatch.kill_limit = 2;
    round.tuning().rifle.gun.damage = 100;
    for outcome in [None, Some(Outcome::Ranked)] {
        round.run(6 * TICK_HZ);
        shoot(&mut round, winner, loser);
        assert_eq!(round.game.outcome(), outcome);
    }
    let scores =
        [winner, loser].map(|id| round.game.score(id)).map(|it| (it.points, it.tallies, it.campaign_score));
    assert_eq!(scores, [(2, [2, 0], 100), (0, [0, 2], 0)]);
}

#[test]
fn the_round_ends_at_the_time_limit() {
    let (mut round, _) = duel();
    assert_eq!(
        round.until(20_000, |round| round.game.outcome() == Some(Outcome::Ranked)),
        round.replica.time_limit().unwrap().0
    );
}

#[test]
fn the_dead_return_whole_after_3_s_far_from_enemies() {
    for builtin in Builtin::all() {
        let mut round = TestRound::refereed(builtin.load().unwrap(), Rules::Deathmatch, 1);
        let players = [(); 4].map(|()| round.join());
        for id in players.repeat(10) {
            let life = round.player(id).avatar.life;
            round.kill(id);
            assert_eq!(round.game.own(id).status.respawn_at.0, round.now() + 3 * TICK_HZ);
            assert_eq!(round.until(200, |round| round.player(id).is_alive()), 3 * TICK_HZ);
            let avatar = round.player(id).avatar;
            assert_eq!((avatar.health, avatar.life), (100, life.wrapping_add(1)));
            for (_, enemy) in round.others(id).iter().filter(|(_, body)| body.to.kind.is_player()) {
                let distance = enemy.to.position.get().distance(avatar.position.get());
                assert!(distance > 12.0, "{}: {distance} m", builtin.name);
            }
        }
    }
}

#[test]
fn of_two_spawns_that_are_equally_far_a_player_gets_the_one_behind_the_enemy() {
    let mut map = Blockout::floor(80.0).build().unwrap();
    let places = [at(0.0, 20.0), at(0.0, -20.0)];
    map.markers.spawns = places.map(|position| Spawn { position, yaw: Angle(0) }).into();
    let mut round = TestRound::refereed(Arc::new(map), Rules::Deathmatch, 1);
    let enemy = round.join();
    round.teleport(enemy, Vec3::ZERO);
    for [ahead, behind] in [places, [places[1], places[0]]].repeat(4) {
        round.player(enemy).look = Look::along(ahead);
        let joiner = round.join();
        assert!(round.player(joiner).feet().distance(behind) < 0.1);
        round.game.world.remove_player(joiner);
    }
}

#[test]
fn a_new_life_is_protected_for_2_s() {
    let (mut round, [shooter, fresh]) = duel();
    shoot(&mut round, shooter, fresh);
    assert_eq!((round.player(fresh).avatar.health, round.hits().len()), (100, 0));
    round.until(200, |round| !round.others(shooter)[0].1.to.stance.contains(Stance::PROTECTED));
    assert_eq!(round.now(), 2 * TICK_HZ);
    shoot(&mut round, shooter, fresh);
    assert_eq!(round.player(fresh).avatar.health, 86);
}

#[test]
fn firing_ends_protection() {
    let (mut round, [eager, other]) = duel();
    shoot(&mut round, eager, other);
    shoot(&mut round, other, eager);
    assert_eq!([eager, other].map(|id| round.player(id).avatar.health), [86, 100]);
}
