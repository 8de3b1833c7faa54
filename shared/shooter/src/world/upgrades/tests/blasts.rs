//! The upgrades that explode, and the limits on their chains.

use glam::Vec3;
use sortie_core::{Game, Outbox, PlayerKind, TICK_HZ};

use super::{ME, deal, harm, health, kill_guard, range_with, riflemen, shoot, times_acted};
use crate::Upgrade::{Bandolier, Cluster, Firecracker, Ricochet, Volatile, WarCry};
use crate::budget::{UPGRADE_ACTIONS, UPGRADE_TARGETS};
use crate::testing::{TestRound, WALL, at};
use crate::{Effect, Fighter, GuardKind, Weapon};

fn living(round: &TestRound) -> usize {
    round.game.world.squad.living().count()
}

#[test]
fn a_volatile_guard_hurts_its_neighbours_but_not_its_killer_nor_through_a_wall() {
    let mut round = range_with(&[Volatile]);
    round.teleport(ME, WALL + at(-1.0, -1.0));
    let places = [at(0.0, -1.0), at(2.0, -1.0), at(0.0, 1.0), at(0.0, -9.0)];
    let [first, others @ ..] = riflemen(&mut round, places.map(|it| WALL + it));
    kill_guard(&mut round, first);
    round.run(30);
    assert!(matches!(others.map(|guard| harm(&mut round, guard)), [1..=100, 0, 0]));
    assert_eq!((health(&mut round, ME), times_acted(&round, Volatile)), (100, 1));
}

#[test]
fn a_chain_runs_down_a_line_of_swarmers_and_its_kills_raise_a_war_cry() {
    let mut round = range_with(&[Volatile, WarCry]);
    for index in 0..10 {
        round.guard_at(GuardKind::Swarmer, at(1.3 * index as f32, 10.0));
    }
    round.run(2);
    kill_guard(&mut round, 0);
    round.run(2 * TICK_HZ);
    assert_eq!((living(&round), round.player(ME).kills), (0, 10));
    assert!(round.player(ME).avatar.has_overdrive());
}

#[test]
fn a_ricochets_kill_explodes_too() {
    let mut round = range_with(&[Ricochet, Volatile]);
    let [target] = riflemen(&mut round, [at(0.0, 10.0)]);
    round.guard_at(GuardKind::Swarmer, at(6.0, 10.0));
    round.guard_at(GuardKind::Swarmer, at(7.3, 10.0));
    round.run(2);
    shoot(&mut round, target);
    round.run(30);
    assert_eq!(living(&round), 1);
}

#[test]
fn chains_share_a_budget_in_each_tick_and_none_is_starved() {
    const PLAYERS: u8 = 3;
    const EACH: u16 = 40;
    let mut round = range_with(&[Volatile]);
    let mut players = vec![ME];
    players.extend((1..PLAYERS).map(|_| round.player_at(Vec3::ZERO)));
    for index in 0..u16::from(PLAYERS) * EACH + 100 {
        round.guard_at(
            GuardKind::Swarmer,
            at(f32::from(index % 20) * 1.3 - 13.0, f32::from(index / 20) * 1.3 + 5.0),
        );
    }
    round.run(2);
    for (&id, first) in players.iter().zip((0..).step_by(EACH.into())) {
        round.player(id).avatar.upgrades = [Volatile].into_iter().collect();
        for guard in first..first + EACH {
            deal(&mut round, Fighter::Player(id), Fighter::Guard(guard), 100.0);
        }
    }
    let mut most_blasts = 0;
    for _ in 0..2 * TICK_HZ {
        round.log.clear();
        round.run(1);
        let hits = round.log.iter().filter(|(_, effect)| matches!(effect, Effect::Hit { .. })).count();
        assert!(hits <= UPGRADE_ACTIONS as usize * UPGRADE_TARGETS);
        most_blasts = most_blasts.max(times_acted(&round, Volatile));
    }
    assert_eq!((most_blasts, living(&round)), (UPGRADE_ACTIONS as usize, 0));
    assert!(players.iter().all(|&id| round.player(id).upgrades.queue.is_empty()));
}

#[test]
fn a_blast_that_is_waiting_leaves_with_its_player() {
    let mut round = range_with(&[Volatile]);
    let [first, second] = riflemen(&mut round, [at(0.0, 10.0), at(2.0, 10.0)]);
    kill_guard(&mut round, first);
    round.game.leave(ME, &mut Outbox::default());
    round.game.join(ME, PlayerKind::Person, &mut Outbox::default());
    round.run(30);
    assert_eq!(harm(&mut round, second), 0);
}

#[test]
fn cluster_reaches_guards_beyond_a_rockets_blast() {
    let harms = [&[][..], &[Cluster]].map(|upgrades| {
        let mut round = range_with(upgrades);
        let tuning = round.game.world.client_tuning;
        round.player(ME).avatar.arsenal.give(Weapon::Launcher, &tuning);
        round.intent(ME).set_weapon(Weapon::Launcher);
        let guards = riflemen(&mut round, [at(-6.0, 15.0), at(9.0, 15.0), at(0.0, 24.0)]);
        round.run(30);
        round.fire_at(ME, at(0.0, 15.0));
        round.run(90);
        guards.map(|guard| harm(&mut round, guard) > 0)
    });
    assert_eq!(harms, [[false; 3], [true; 3]]);
}

#[test]
fn bandolier_gives_grenades_back_one_at_a_time_and_each_is_a_cluster() {
    let mut round = range_with(&[Bandolier, Cluster]);
    round.intent(ME).set_aim(Vec3::new(0.0, 0.3, -1.0));
    for _ in 0..2 {
        round.intent(ME).throws.press();
        round.run(40);
    }
    let grenades = |round: &mut TestRound| round.player(ME).avatar.hands.grenades();
    assert_eq!(grenades(&mut round), 0);
    round.until(10 * TICK_HZ, |round| grenades(round) == 1);
    assert!(round.until(10 * TICK_HZ, |round| grenades(round) == 2) > 3 * TICK_HZ);
    round.run(10 * TICK_HZ);
    assert_eq!(
        (grenades(&mut round), times_acted(&round, Bandolier), times_acted(&round, Cluster)),
        (2, 2, 12)
    );
}

#[test]
fn a_bandoliers_grenade_bursts_beside_a_guard_but_not_beside_its_thrower() {
    let is_early = [(&[][..], 9.0), (&[Bandolier], 9.0), (&[Bandolier], 2.0)].map(|(upgrades, ahead_m)| {
        let mut round = range_with(upgrades);
        riflemen(&mut round, [at(0.0, ahead_m)]);
        round.intent(ME).throws.press();
        round.run(TICK_HZ);
        !round.victims().is_empty()
    });
    assert_eq!(is_early, [false, true, false]);
}

#[test]
fn firecracker_explodes_every_fifth_hit_and_misses_do_not_count() {
    let mut round = range_with(&[Firecracker]);
    let [target, neighbour] = riflemen(&mut round, [at(0.0, 10.0), at(1.5, 10.0)]);
    for _ in 0..4 {
        shoot(&mut round, target);
        round.fire_along(ME, Vec3::Y);
        round.run(8);
    }
    assert_eq!(harm(&mut round, neighbour), 0);
    shoot(&mut round, target);
    assert!(harm(&mut round, neighbour) > 0 && times_acted(&round, Firecracker) == 1);
}
