//! Bots at the party's objectives, supplies and revives.

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{Coarse, PlayerId, TICK_HZ};
use sortie_map::Supply;
use sortie_map_import::Blockout;

use super::skirmish::{Skirmish, task};
use super::{BOT, stage};
use crate::bot::Skill;
use crate::testing::at;
use crate::{Answer, Cargo, Command, GuardKind, Objective, SupplyDrop};

#[test]
fn bots_get_to_a_zone_and_hold_it_however_many_guards_come() {
    let task = task(at(5.0, -30.0), 4);
    for objective in [Objective::Hold(task), Objective::Extract { task, missing: 3 }] {
        let mut skirmish = Skirmish::new(3).with(objective);
        let mut ticks_held = 0;
        for second in 0..35 {
            let kind = [GuardKind::Rifleman, GuardKind::Swarmer, GuardKind::Rusher][second % 3];
            skirmish.add_guard(kind, skirmish.feet(0).with_z(25.0) + Vec3::X * 12.0);
            for _ in 0..TICK_HZ {
                skirmish.step();
                let inside = (0..3).filter(|&seat| task.zone.contains(skirmish.feet(seat))).count();
                ticks_held += if second >= 25 { inside as u32 } else { 0 };
            }
        }
        assert!(ticks_held > 3 * 10 * TICK_HZ * 3 / 4, "{ticks_held}");
        assert!(skirmish.shots_by_bots() > 50);
    }
}

#[test]
fn bots_spread_over_the_machines_and_then_join_at_the_last() {
    let mut tasks = [at(-20.0, 0.0), at(15.0, 0.0), at(0.0, 25.0)].map(|place| task(place, 2));
    let mut skirmish = Skirmish::new(3).with(Objective::Sabotage(tasks.to_vec()));
    skirmish.until(8, |it| tasks.iter().all(|task| it.bots_near(task.zone.centre.get(), 2.0) == 1));
    tasks[0].percent = 100;
    tasks[1].percent = 100;
    skirmish = skirmish.with(Objective::Sabotage(tasks.to_vec()));
    skirmish.until(10, |it| it.bots_near(tasks[2].zone.centre.get(), 2.0) == 3);
}

#[test]
fn one_bot_fetches_and_carries_the_cargo_while_the_others_escort_it() {
    let (cell, to) = (at(-25.0, 10.0), task(at(10.0, -30.0), 3).zone);
    let mut skirmish = Skirmish::new(3).with(Objective::Carry { cargo: Cargo::Lying(Coarse::new(cell)), to });
    skirmish.until(8, |it| it.bots_near(cell, 1.0) > 0);
    let carrier = (0..3).find(|&seat| skirmish.feet(seat).distance(cell) <= 1.0).unwrap();
    skirmish = skirmish.with(Objective::Carry { cargo: Cargo::Carried(PlayerId(carrier)), to });
    skirmish.until(20, |it| {
        assert_eq!(it.bots_near(it.feet(carrier), 18.0), 3);
        to.contains(it.feet(carrier))
    });
}

#[test]
fn a_bot_that_has_found_no_way_to_its_objective_keeps_trying() {
    let island = at(0.0, 20.0);
    let floor = || Blockout::floor(20.0);
    let bridged = Arc::new(stage(floor().block([-4.0, -1.0, -24.0], [4.0, 0.0, -10.0])));
    let mut skirmish = Skirmish::on(Arc::new(stage(floor())), 1, Skill::REGULAR, 1);
    skirmish = skirmish.with(Objective::Hold(task(island, 2)));
    skirmish.run(30);
    skirmish.round.game.world.map = bridged.clone();
    skirmish.round.bots[0].0.map = bridged;
    skirmish.until(10, |it| it.bots_near(island, 2.0) == 1);
}

#[test]
fn a_bot_that_cannot_reach_the_nearest_machine_sees_to_another() {
    let [overhead, far] = [at(2.0, 2.0) + Vec3::Y * 9.0, at(0.0, 25.0)];
    let mut skirmish = Skirmish::new(1).with(Objective::Sabotage(vec![task(far, 2), task(overhead, 2)]));
    skirmish.until(20, |it| it.bots_near(far, 2.0) == 1);
}

#[test]
fn a_bot_leaves_its_zone_for_a_dropped_supply_only_when_it_needs_one() {
    let place = at(0.0, 15.0);
    let mut skirmish = Skirmish::new(1).with(Objective::Hold(task(Vec3::ZERO, 3)));
    skirmish.mission.drops.push(SupplyDrop { supply: Supply::Health, at: Coarse::new(place) });
    skirmish.run(4);
    assert_eq!(skirmish.bots_near(Vec3::ZERO, 3.0), 1);
    skirmish.until(5, |it| {
        it.round.player(BOT).avatar.health = 30;
        it.bots_near(place, 1.2) == 1
    });
}

#[test]
fn a_downed_bot_calls_and_crawls_toward_help_and_only_the_nearest_come() {
    let fallen = at(0.0, 25.0);
    let mut skirmish = Skirmish::new(5).with(Objective::Hold(task(Vec3::ZERO, 4)));
    skirmish.round.place(BOT, fallen, Vec3::ZERO);
    skirmish.put_down(BOT);
    skirmish.until(6, |it| it.bots_near(it.feet(0), 2.0) == 3);
    assert!(skirmish.feet(0).length() < fallen.length() - 1.0);
    assert!(skirmish.said.iter().any(|&(id, it)| id == BOT && matches!(it, Command::Mark { .. })));
    assert!(matches!(skirmish.answers()[..], [(_, Answer::Reviving)]));
    assert_eq!(skirmish.bots_near(Vec3::ZERO, 4.0), 2);

    skirmish.add_guard(GuardKind::Heavy, skirmish.feet(0) + at(0.0, 12.0));
    for _ in 0..2 * TICK_HZ {
        skirmish.step();
        assert!(skirmish.bots_near(skirmish.feet(0), 2.0) >= 2, "the helpers have left to fight");
    }
}
