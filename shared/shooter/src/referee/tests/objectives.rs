//! Each objective, and the ways in which it could become impossible.

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{Game, Outbox, PlayerId, PlayerKind, TICK_HZ};
use sortie_map::{Builtin, Moves, Spawn};
use sortie_map_import::Blockout;

use super::party::{FIRST, SECOND, goal, kill_guards, mission, opening_with, party_on, town, win_wave};
use crate::random_house::random_house;
use crate::testing::TestRound;
use crate::{Cargo, Objective, Rules, Task};

/// Something that befalls a player.
type Mishap = fn(&mut TestRound);

fn task(round: &TestRound) -> Task {
    match mission(round).objective {
        Some(Objective::Hold(task) | Objective::Extract { task, .. }) => task,
        ref other => panic!("{other:?} has no single task"),
    }
}

fn cargo(round: &TestRound) -> Cargo {
    match mission(round).objective {
        Some(Objective::Carry { cargo, .. }) => cargo,
        ref other => panic!("{other:?} has no cargo"),
    }
}

fn go_to_goal(round: &mut TestRound, id: PlayerId) {
    round.teleport(id, goal(round).unwrap());
}

/// Runs with no guards about.
fn run_in_peace(round: &mut TestRound, ticks: u32) {
    for _ in 0..ticks {
        kill_guards(round);
        round.run(1);
    }
}

/// A party of two, of which the first has the cell.
fn carrying() -> TestRound {
    let mut round = opening_with(&town(), 2, |it| matches!(it, Objective::Carry { .. }));
    go_to_goal(&mut round, FIRST);
    round.run(1);
    assert!(
        cargo(&round) == Cargo::Carried(FIRST)
            && round.game.is_needed(FIRST)
            && !round.game.is_needed(SECOND)
    );
    round
}

fn extracting(size: usize) -> TestRound {
    let mut round = party_on(town(), Rules::Assault, size, 1);
    round.tuning().assault.waves = 2;
    round.run(1);
    round
}

#[test]
fn a_hold_advances_only_with_someone_in_the_zone_and_is_announced_three_times_a_second() {
    let mut round = opening_with(&town(), 1, |it| matches!(it, Objective::Hold(_)));
    let half_ticks = u32::from(round.tuning().objectives.hold_ticks) / 2;
    let start = round.player(FIRST).feet();
    assert!(goal(&round).unwrap().distance(start) > 25.0);
    go_to_goal(&mut round, FIRST);
    let mut changes = 0;
    for _ in 0..half_ticks {
        let before = task(&round);
        run_in_peace(&mut round, 1);
        changes += u32::from(task(&round) != before);
    }
    assert!(task(&round).is_advancing && changes <= 3 * half_ticks / TICK_HZ, "{changes} changes");
    round.teleport(FIRST, start);
    run_in_peace(&mut round, 5 * TICK_HZ);
    assert_eq!((task(&round).percent, task(&round).is_advancing), (50, false));
    go_to_goal(&mut round, FIRST);
    run_in_peace(&mut round, half_ticks + 1);
    assert_eq!(mission(&round).objective, Some(Objective::Clear));
}

#[test]
fn machines_stand_apart_and_are_sabotaged_in_any_order() {
    let mut round = opening_with(&town(), 1, |it| matches!(it, Objective::Sabotage(_)));
    let Some(Objective::Sabotage(machines)) = mission(&round).objective.clone() else { unreachable!() };
    let places: Vec<Vec3> = machines.iter().map(|machine| machine.zone.centre.get()).collect();
    assert!((0..3).all(|index| places[index].distance(places[(index + 1) % 3]) > 10.0), "{places:?}");
    for (index, percents) in [(2, [0, 0, 100]), (0, [100, 0, 100])] {
        round.teleport(FIRST, places[index]);
        run_in_peace(&mut round, 11 * TICK_HZ);
        let Some(Objective::Sabotage(machines)) = &mission(&round).objective else { panic!("it is over") };
        assert!(machines.iter().map(|machine| machine.percent).eq(percents));
    }
    round.teleport(FIRST, places[1]);
    round.until(11 * TICK_HZ, |round| mission(round).objective == Some(Objective::Clear));
}

#[test]
fn a_carrier_who_goes_down_idles_leaves_or_falls_drops_the_cell_for_another_to_deliver() {
    let mishaps: [Mishap; 4] = [
        |round| round.kill(FIRST),
        |round| round.game.set_idle(FIRST, true, &mut Outbox::default()),
        |round| drop(round.game.leave(FIRST, &mut Outbox::default())),
        |round| {
            round.teleport(FIRST, Vec3::new(45.0, 0.0, 0.0));
            round.player(FIRST).avatar.push(Vec3::Y);
        },
    ];
    for mishap in mishaps {
        let mut round = carrying();
        let edge = Vec3::new(38.0, 0.0, 0.0);
        round.teleport(FIRST, edge);
        round.run(1);
        mishap(&mut round);
        round.run(3 * TICK_HZ);
        assert!(
            matches!(cargo(&round), Cargo::Lying(at) if at.get().distance(edge) < 0.1),
            "{:?}",
            cargo(&round)
        );
        for _ in 0..2 {
            go_to_goal(&mut round, SECOND);
            round.run(2);
        }
        assert_eq!(mission(&round).objective, Some(Objective::Clear));
    }
}

#[test]
fn a_carrier_who_resumes_at_once_still_has_the_cell() {
    let mut round = carrying();
    let saved = round.game.leave(FIRST, &mut Outbox::default());
    round.game.rejoin(FIRST, PlayerKind::Person, saved, &mut Outbox::default());
    round.run(1);
    assert_eq!(cargo(&round), Cargo::Carried(FIRST));
}

#[test]
fn extraction_needs_most_of_the_party_but_waits_for_nobody_who_is_idle_down_or_stuck() {
    let excuses: [(Mishap, u32); 4] = [
        (|round| go_to_goal(round, SECOND), 0),
        (|round| round.game.set_idle(SECOND, true, &mut Outbox::default()), 0),
        (|round| round.kill(SECOND), 0),
        (|_| {}, 14),
    ];
    for (excuse, wait_s) in excuses {
        let mut round = extracting(2);
        go_to_goal(&mut round, FIRST);
        round.run(TICK_HZ);
        assert!(matches!(mission(&round).objective, Some(Objective::Extract { missing: 1, .. })));
        assert_eq!(task(&round).percent, 0);
        excuse(&mut round);
        assert_eq!(round.until(20 * TICK_HZ, |round| task(round).is_advancing) / TICK_HZ, wait_s);
    }
}

#[test]
fn an_objective_follows_a_party_down_a_drop_that_has_no_way_back() {
    let map = Arc::new(Blockout::floor(60.0).block([30.0, -4.0, -10.0], [50.0, -3.0, 10.0]).build().unwrap());
    for seed in 0..6 {
        let mut round = party_on(map.clone(), Rules::Assault, 1, seed);
        round.run(1);
        assert!(goal(&round).unwrap().y > -0.1);
        round.teleport(FIRST, Vec3::new(35.0, -3.0, 0.0));
        round.until(4 * TICK_HZ, |round| goal(round).unwrap().y < -2.9);
    }
}

#[test]
fn an_objective_that_the_party_cannot_get_to_comes_to_it_in_the_end() {
    for seed in 0..6 {
        let mut round = party_on(town(), Rules::Assault, 1, seed);
        let objectives = &mut round.tuning().objectives;
        objectives.stall_ticks = 120;
        objectives.hold_ticks = 60;
        objectives.sabotage_ticks = 60;
        round.until(20 * TICK_HZ, |round| mission(round).objective == Some(Objective::Clear));
    }
}

#[test]
fn a_player_who_is_high_over_the_floor_as_a_wave_begins_still_gets_sites_on_it_and_apart() {
    for (seed, feet) in (0..6).zip(
        [Vec3::new(10.0, 5.0, 10.0), Vec3::new(0.0, 30.0, 0.0), Vec3::new(55.0, 9.0, 0.0)]
            .into_iter()
            .cycle(),
    ) {
        let mut round = party_on(town(), Rules::Assault, 1, seed);
        round.teleport(FIRST, feet);
        round.run(1);
        let site = goal(&round).unwrap();
        assert!(site.y < 1.0 && site.distance(feet.with_y(0.0)) > 10.0, "seed {seed}: {site}");
    }
}

#[test]
fn the_boss_is_as_tough_as_the_party_that_is_there_now_deserves() {
    let worth = |size_at_first: usize, size_later: usize| {
        let mut round = party_on(town(), Rules::Assault, size_at_first, 1);
        round.tuning().assault.waves = 1;
        round.until(TICK_HZ, |round| mission(round).objective.is_some());
        for _ in size_at_first..size_later {
            round.join();
        }
        for seat in size_later..size_at_first {
            round.player(PlayerId(seat as u8)).is_idle = true;
        }
        round.run(1);
        let Some(Objective::Boss(boss)) = mission(&round).objective else { panic!("there is no boss") };
        let body = round.guard(boss.guard);
        (f32::from(body.full_health) * body.toughness).round()
    };
    assert_eq!([worth(1, 8), worth(8, 1)], [worth(8, 8), worth(1, 1)]);
    assert!(worth(8, 8) > 4.0 * worth(1, 1));
}

#[test]
fn a_boss_that_is_stuck_out_of_sight_enters_again() {
    let mut round = party_on(town(), Rules::Assault, 1, 1);
    round.tuning().assault.waves = 1;
    round.until(TICK_HZ, |round| mission(round).objective.is_some());
    let Some(Objective::Boss(boss)) = mission(&round).objective else { panic!("there is no boss") };
    let inside_a_block = Vec3::new(10.0, 0.0, 10.0);
    round.game.world.move_guard(boss.guard, Spawn { position: inside_a_block, yaw: Default::default() });
    let ticks = round.until(23 * TICK_HZ, |round| {
        std::mem::replace(&mut round.guard(boss.guard).feet, inside_a_block).distance(inside_a_block) > 4.0
    });
    assert!(ticks > 15 * TICK_HZ && round.guard(boss.guard).is_alive());
}

#[test]
fn every_site_has_a_path_there_and_back_on_any_map() {
    let builtins = Builtin::all().iter().map(|builtin| builtin.load().unwrap());
    let tiny = Arc::new(Blockout::floor(8.0).build().unwrap());
    for (seed, map) in (0..).zip(builtins.chain([random_house(0), random_house(1), tiny])) {
        let mut round = party_on(map.clone(), Rules::Assault, 1, seed);
        let tuning = round.tuning();
        tuning.assault.break_ticks = 1;
        tuning.director.swarm_guards = 0;
        tuning.objectives.hold_ticks = 1;
        tuning.objectives.sabotage_ticks = 1;
        tuning.objectives.extract_ticks = 1;
        for _ in 0..4 {
            round.until(TICK_HZ, |round| goal(round).is_some());
            let ends = [round.player(FIRST).feet(), goal(&round).unwrap()];
            let [player, site] = ends.map(|feet| map.navmesh.locate(feet).unwrap());
            for (from, to) in [(player, site), (site, player)] {
                assert!(map.navmesh.is_within_reach(Moves::BASIC, from, to, 120.0), "map {seed}: {ends:?}");
            }
            win_wave(&mut round);
        }
    }
}
