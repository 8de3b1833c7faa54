//! Tactics and the swarm on maps that nobody has laid out for them.

use std::mem::discriminant;

use glam::Vec3;
use sortie_core::{Rng, TICK_HZ};
use sortie_map::Walker;

use super::harmless_round;
use crate::GuardKind;
use crate::GuardKind::{Heavy, Medic, Rifleman, Rusher, ShieldBearer, Sniper, Swarmer};
use crate::random_house::{places_on_foot, random_house};
use crate::testing::TestRound;

/// A random house with those guards at random places, all sent to a player whom they cannot hurt or move.
fn siege(seed: u64, kinds: &[GuardKind]) -> (TestRound, Vec3) {
    let map = random_house(seed);
    let places = places_on_foot(&map.solid, map.markers.spawns[0].position);
    let mut rng = Rng::new(seed);
    let mut anywhere = || map.navmesh.nearest(*rng.pick(&places).unwrap()).unwrap();
    let mut round = harmless_round(map.clone());
    round.tuning().tactics.grenade_damage = 0;
    round.tuning().grenade.blast.push_mps = 0.0;
    let target = anywhere();
    round.player_at(target);
    for &kind in kinds {
        let number = round.guard_at(kind, anywhere());
        round.guard(number).investigate(target, Default::default());
    }
    (round, target)
}

#[test]
fn no_tactic_lasts_for_ever_or_leads_a_guard_off_the_floor() {
    let mut tactics_begun = 0;
    for seed in 0..8 {
        let kinds = [Rifleman, Rifleman, Rifleman, Rifleman, Rusher, Heavy, ShieldBearer, Sniper, Medic];
        let (mut round, target) = siege(seed, &kinds);
        let mut rng = Rng::new(seed);
        let mut latest = kinds.map(|_| (None, 0));
        for tick in 0..30 * TICK_HZ {
            let world = &mut round.game.world;
            if tick % (4 * TICK_HZ) == 0 {
                let victim = &mut world.squad.guards[rng.below(kinds.len() as u32) as usize];
                victim.take_damage(victim.health * 2 / 3, Default::default(), target, world.now);
            }
            round.run(1);
            let world = &round.game.world;
            for (guard, (kind, since)) in world.squad.guards.iter().zip(&mut latest) {
                let present = guard.tactic.as_ref().map(discriminant);
                if std::mem::replace(kind, present) != present {
                    *since = tick;
                    tactics_begun += u32::from(present.is_some());
                }
                assert!(
                    present.is_none() || tick - *since < 16 * TICK_HZ,
                    "house {seed}: {:?}",
                    guard.tactic
                );
                let floor = world.map.navmesh.nearest(guard.feet);
                // A navmesh follows the height of a stair only roughly, so the height is checked against the map.
                let is_on_floor = floor.is_some_and(|floor| (floor - guard.feet).with_y(0.0).length() < 1.0)
                    && Walker::floor(&world.map.solid, guard.feet).is_some();
                assert!(
                    is_on_floor || guard.is_on_link(),
                    "house {seed}: {} is off {floor:?}, in {:?}",
                    guard.feet,
                    guard.tactic
                );
            }
        }
    }
    assert!(tactics_begun > 80, "{tactics_begun}");
}

#[test]
fn every_swarmer_finds_its_way_to_a_player_on_any_storey() {
    for seed in 0..8 {
        let (mut round, target) = siege(seed, &[Swarmer; 40]);
        let mut has_arrived = [false; 40];
        for _ in 0..40 * TICK_HZ {
            round.run(1);
            for (guard, has_arrived) in round.game.world.squad.guards.iter().zip(&mut has_arrived) {
                *has_arrived |= guard.feet.distance(target) < 6.0;
            }
            if !has_arrived.contains(&false) {
                break;
            }
        }
        assert!(!has_arrived.contains(&false), "house {seed}: {has_arrived:?}");
        round.until(5 * TICK_HZ, |round| !round.hits().is_empty());
    }
}
