//! The pace, and where guards and supplies appear.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;
use sortie_core::{Game, TICK_HZ};
use sortie_map::{Builtin, Moves, Supply};
use sortie_map_import::Blockout;

use super::party::{FIRST, SECOND, goal, kill_guards, mission, party_on, status, town, win_wave};
use crate::director::StressMeter;
use crate::testing::{TestRound, at};
use crate::{Effect, GuardKind, Pace, Rules, Shoulder, ShoulderCamera, Weapon, is_in_sight};

fn is_seen(round: &TestRound, feet: Vec3) -> bool {
    let world = &round.game.world;
    world.players.values().any(|player| {
        let camera = ShoulderCamera::new(&world.map.solid, player.feet(), player.look, Shoulder::Right);
        is_in_sight(&world.map.solid, &camera, feet)
    })
}

fn has_fired(round: &mut TestRound) -> bool {
    round.log.iter().any(|(_, effect)| matches!(effect, Effect::Shot(_)))
}

#[test]
fn stress_rises_with_damage_going_down_and_guards_nearby_and_then_decays() {
    let mut round = TestRound::sandbox(Rules::Assault);
    round.tuning().normal.damage_factor = 0.0;
    let [hurt, downed, crowded, calm] =
        [0.0, 5.0, -50.0, 10.0].map(|right_m| round.player_at(at(right_m, 0.0)));
    let mut meter = StressMeter::default();
    let mut measure = |round: &mut TestRound, seconds: u32| {
        for _ in 0..seconds * TICK_HZ {
            round.run(1);
            meter.step(&round.game.world);
        }
        [hurt, downed, crowded, calm].map(|id| (100.0 * meter.of(id)).round() as u8)
    };
    assert_eq!(measure(&mut round, 1), [0; 4]);
    round.player(hurt).avatar.health = 50;
    round.kill(downed);
    round.guard_at(GuardKind::Heavy, at(-50.0, -5.0));
    assert_eq!(measure(&mut round, 1), [40, 100, 20, 0]);
    kill_guards(&mut round);
    assert_eq!(measure(&mut round, 5), [0, 100, 0, 0]);
}

#[test]
fn the_pace_goes_round_and_no_guard_enters_during_a_rest() {
    let mut round = party_on(town(), Rules::Assault, 2, 1);
    let mut paces = vec![];
    round.until(60 * TICK_HZ, |round| {
        let pace = mission(round).pace;
        if paces.last() != Some(&pace) {
            paces.push(pace);
        } else if pace == Pace::Rest {
            assert_eq!(round.game.world.squad.living().count(), 0);
        }
        kill_guards(round);
        paces.len() == 6
    });
    assert_eq!(paces, [Pace::BuildUp, Pace::Peak, Pace::Rest].repeat(2));
}

#[test]
fn no_guard_enters_while_the_party_is_overwhelmed() {
    let entered = |max_intensity| {
        let mut round = party_on(town(), Rules::Assault, 2, 1);
        round.tuning().director.max_intensity = max_intensity;
        round.kill(SECOND);
        round.run(19 * TICK_HZ);
        round.game.world.squad.guards.len()
    };
    let [spared, pressed] = [0.5, 1.0].map(entered);
    assert!(spared <= 2 && pressed > 2, "{spared}, {pressed}");
}

#[test]
fn guards_do_less_damage_the_fewer_players_there_are_to_revive_each_other() {
    let first_hit = |size, idlers| {
        let mut round = party_on(town(), Rules::Assault, size, 1);
        round.tuning().normal.damage_factor = 1.0;
        round.tuning().director.lone_damage_factor = 0.2;
        round.game.set_idle(SECOND, idlers == 1, &mut Default::default());
        round.until(20 * TICK_HZ, |round| !round.hits().is_empty());
        round.game.world.players.values().map(|player| 100 - player.avatar.health).max().unwrap()
    };
    assert_eq!([first_hit(1, 0), first_hit(2, 1), first_hit(4, 0)], [5, 5, 15]);
}

#[test]
fn guards_enter_out_of_sight_near_the_party_and_with_a_path_to_it() {
    for (builtin, seed) in Builtin::all().iter().flat_map(|map| (0..3).map(move |seed| (map, seed))) {
        let map = builtin.load().unwrap();
        let mut round = party_on(map.clone(), Rules::Assault, 2, seed);
        let player = map.navmesh.locate(round.player(FIRST).feet()).unwrap();
        let mut entered = 0;
        round.until(30 * TICK_HZ, |round| {
            for (_, feet) in kill_guards(round) {
                let place = map.navmesh.locate(feet).unwrap();
                let is_near = map.navmesh.is_within_reach(Moves::BASIC, place, player, 52.0);
                assert!(is_near && !is_seen(round, feet), "{}, seed {seed}: {feet}", builtin.name);
                entered += 1;
            }
            entered >= 8
        });
    }
}

#[test]
fn a_player_who_waits_is_fired_at_within_10_s() {
    for (builtin, seed) in Builtin::all().iter().flat_map(|map| (0..12).map(move |seed| (map, seed))) {
        let mut round = party_on(builtin.load().unwrap(), Rules::Assault, 1, seed);
        let ticks = round.until(30 * TICK_HZ, has_fired);
        assert!(ticks <= 10 * TICK_HZ, "{}, seed {seed}: {ticks} ticks", builtin.name);
    }
}

#[test]
fn with_nowhere_out_of_sight_guards_enter_behind_the_player_or_as_far_off_as_the_map_allows() {
    for (size_m, least_m) in [(100.0, 16.0), (10.0, 5.0)] {
        let mut round = party_on(Arc::new(Blockout::floor(size_m).build().unwrap()), Rules::Assault, 1, 1);
        round.teleport(FIRST, Vec3::ZERO);
        round.until(2 * TICK_HZ, |round| round.game.world.squad.living().count() > 0);
        let way = round.guard(0).feet;
        let is_ahead = way.normalize().dot(round.player(FIRST).look.forward()) > 0.3;
        assert!(way.length() >= least_m && (size_m < 20.0 || !is_ahead), "{way}");
        round.until(8 * TICK_HZ, has_fired);
    }
}

#[test]
fn a_straggler_comes_again_nearer_and_need_not_be_hunted() {
    let mut round = party_on(town(), Rules::Survival, 1, 1);
    round.tuning().assault.first_wave_guards = 1;
    round.until(TICK_HZ, |round| round.game.world.squad.living().count() == 1);
    let inside_a_block = Vec3::new(10.0, 0.0, 10.0);
    round.guard(0).feet = inside_a_block;
    let ticks = round.until(10 * TICK_HZ, |round| {
        let guard = round.guard(0);
        let has_gone = !guard.is_alive() || guard.feet.distance(inside_a_block) > 6.0;
        if !has_gone {
            guard.feet = inside_a_block;
        }
        has_gone
    });
    assert!(ticks > 5 * TICK_HZ);
    assert_eq!(status(&round, FIRST).guards_left, 1);
    round.until(10 * TICK_HZ, has_fired);
    assert_eq!(status(&round, FIRST).wave, 1);
}

#[test]
fn a_hidden_player_is_given_away_once_in_each_rally_and_no_guard_is_withdrawn_before_the_first() {
    let mut round = party_on(town(), Rules::Survival, 1, 1);
    round.tuning().assault.first_wave_guards = 1;
    round.tuning().assault.rally_ticks = 600;
    round.until(TICK_HZ, |round| round.game.world.squad.living().count() == 1);
    let inside_a_block = Vec3::new(10.0, 0.0, 10.0);
    let mut goals = Vec::new();
    for tick in 0..800 {
        round.guard(0).feet = inside_a_block;
        round.teleport(FIRST, Vec3::new(-35.0, 0.0, tick as f32 / 100.0));
        round.run(1);
        assert!(round.guard(0).is_alive());
        goals.extend(round.guard(0).searched_place().filter(|goal| goal.x == -35.0));
    }
    goals.dedup();
    assert_eq!(goals.len(), 1, "{goals:?}");
}

#[test]
fn a_supply_is_dropped_out_of_sight_for_the_player_who_needs_it() {
    for supply in [Supply::Health, Supply::Ammo] {
        let mut round = party_on(town(), Rules::Assault, 1, 1);
        round.tuning().pickups.reach_m = 0.1;
        round.run(2 * TICK_HZ);
        assert_eq!(mission(&round).drops, []);
        if supply == Supply::Health {
            round.player(FIRST).avatar.health = 30;
        } else {
            round.tuning().rifle.reserve *= 4;
        }
        round.run(3 * TICK_HZ);
        let &[drop] = &mission(&round).drops[..] else { panic!("{:?}", mission(&round).drops) };
        let distance_m = drop.at.get().distance(round.player(FIRST).feet());
        assert!(drop.supply == supply && distance_m < 25.0 && !is_seen(&round, drop.at.get()), "{drop:?}");
        round.teleport(FIRST, drop.at.get());
        round.run(1);
        assert_eq!(mission(&round).drops, []);
        assert!(round.log.contains(&(round.now(), Effect::Collected(FIRST, supply))));
        assert_eq!(round.player(FIRST).avatar.health, if supply == Supply::Health { 80 } else { 100 });
    }
}

#[test]
fn a_swarm_of_a_hundred_comes_at_a_peak_whatever_the_limit_on_guards() {
    let mut round = party_on(town(), Rules::Survival, 1, 1);
    round.tuning().assault.max_living_guards = 1;
    round.tuning().assault.roomy_m = 1.0;
    round.tuning().director.max_intensity = 1.0;
    let swarmers = |round: &TestRound| {
        round.game.world.squad.living().filter(|(_, guard)| guard.kind == GuardKind::Swarmer).count()
    };
    round.until(240 * TICK_HZ, |round| {
        swarmers(round) > 0 || kill_guards(round).iter().any(|&(kind, _)| kind == GuardKind::Warden)
    });
    assert!(matches!(status(&round, FIRST).wave, 3 | 4) && mission(&round).pace == Pace::Peak);
    round.until(10 * TICK_HZ, |round| swarmers(round) == 100);
}

#[test]
fn no_two_runs_are_alike() {
    let run = |seed| {
        let mut round = party_on(town(), Rules::Assault, 1, seed);
        round.tuning().objectives.hold_ticks = 60;
        round.run(1);
        let opening = mission(&round).objective.as_ref().map(std::mem::discriminant);
        let site = goal(&round);
        let first_peak = round.until(30 * TICK_HZ, |round| mission(round).pace == Pace::Peak);
        let kinds = [(); 2].map(|()| win_wave(&mut round));
        assert_eq!(round.game.outcome(), None);
        [format!("{opening:?}"), format!("{site:?}"), format!("{kinds:?}"), format!("{first_peak}")]
    };
    let runs: Vec<_> = (0..8).map(run).collect();
    let variety = [0, 1, 2, 3].map(|part| runs.iter().map(|run| &run[part]).collect::<BTreeSet<_>>().len());
    assert!(variety[0] == 3 && variety[1..].iter().all(|&count| count >= 7), "{variety:?}");
    assert_eq!(run(0), runs[0]);
}

#[test]
fn a_swarmer_gives_its_killer_ammunition() {
    let mut round = party_on(town(), Rules::Assault, 1, 1);
    round.teleport(FIRST, Vec3::ZERO);
    round.tuning().rifle.reserve = 200;
    let swarmer = round.guard_at(GuardKind::Swarmer, at(0.0, 6.0));
    round.fire_at(FIRST, at(0.0, 6.0) + Vec3::Y * 0.4);
    round.until(10, |round| !round.guard(swarmer).is_alive());
    assert_eq!(round.player(FIRST).avatar.arsenal.rounds(Weapon::Rifle), Some((29, 184)));
}

#[test]
fn the_largest_wave_for_the_largest_party_enters_at_one_guard_a_tick() {
    let mut round = party_on(town(), Rules::Survival, 255, 1);
    round.tuning().assault.first_wave_guards = u8::MAX;
    round.tuning().assault.party_factor = 4.0;
    for _ in 0..2 * TICK_HZ {
        round.run(1);
        assert!(kill_guards(&mut round).len() <= 1);
    }
    assert!(round.game.world.squad.guards.len() > 10 && status(&round, FIRST).guards_left > 60_000);
}
