//! Bots as a person's allies: following, taking over, and answering pings.

use glam::Vec3;
use sortie_core::{Coarse, PlayerId};

use super::skirmish::{Skirmish, task};
use crate::testing::at;
use crate::{Answer, Cargo, Command, Fighter, GuardKind, Objective};

const ZONE: Vec3 = Vec3::new(35.0, 0.0, 0.0);

/// Three bots and a person, who have a zone to hold.
fn party() -> (Skirmish, PlayerId) {
    let mut skirmish = Skirmish::new(3).with(Objective::Hold(task(ZONE, 4)));
    let person = skirmish.add_person(at(-2.0, 0.0));
    (skirmish, person)
}

/// Has the person stand and look about.
fn look_about(skirmish: &mut Skirmish) {
    skirmish.lead(if skirmish.round.now.0 % 120 < 60 { Vec3::X } else { Vec3::Z }, 0.0);
}

fn mark(skirmish: &mut Skirmish, by: PlayerId, place: Vec3, enemy: Option<u16>) {
    let command = Command::Mark { at: Coarse::new(place), enemy: enemy.map(Fighter::Guard) };
    skirmish.round.commands.push((by, command));
}

fn answers(skirmish: &Skirmish) -> Vec<Answer> {
    skirmish.answers().into_iter().map(|(_, answer)| answer).collect()
}

#[test]
fn bots_follow_a_person_away_from_the_objective_and_join_in_once_they_come_to_it() {
    let (mut skirmish, person) = party();
    for (way, seconds) in [(Vec3::NEG_X, 5), (Vec3::X, 11)] {
        skirmish.lead(way, 1.0);
        for _ in 0..seconds {
            skirmish.run(1);
            assert_eq!(skirmish.bots_near(skirmish.feet(person.0), 16.0), 3);
        }
    }
    skirmish.lead(Vec3::X, 0.0);
    skirmish.until(5, |it| it.bots_near(ZONE, 4.0) == 3);
}

#[test]
fn bots_see_to_the_objective_soon_if_the_person_is_idle_and_later_if_they_only_dawdle() {
    let idle_s = party().0.until(20, |it| it.bots_near(ZONE, 4.0) == 3);
    let dawdling_s = party().0.until(45, |it| {
        look_about(it);
        it.bots_near(ZONE, 4.0) == 3
    });
    assert!(idle_s >= 8 && dawdling_s >= 30, "{idle_s} s and {dawdling_s} s");
}

#[test]
fn bots_leave_the_cargo_to_a_person_who_leads() {
    let cell = at(0.0, 14.0);
    let objective = Objective::Carry { cargo: Cargo::Lying(Coarse::new(cell)), to: task(ZONE, 3).zone };
    let mut skirmish = party().0.with(objective);
    let fetched_s = skirmish.until(40, |it| {
        look_about(it);
        it.bots_near(cell, 1.6) > 0
    });
    assert!(fetched_s >= 30, "{fetched_s} s");
}

#[test]
fn two_bots_answer_a_persons_ping_and_go_there_and_none_answers_a_bots() {
    let (mut skirmish, person) = party();
    let place = at(-25.0, 15.0);
    mark(&mut skirmish, PlayerId(0), place, None);
    skirmish.run(2);
    assert_eq!(answers(&skirmish), []);

    mark(&mut skirmish, person, place + Vec3::Y * 6.0, None);
    skirmish.until(8, |it| {
        look_about(it);
        it.bots_near(place, 3.0) == 2
    });
    assert_eq!(answers(&skirmish), [Answer::OnMyWay; 2]);
    assert_eq!(skirmish.bots_near(skirmish.feet(person.0), 7.0), 1);
}

#[test]
fn bots_go_round_a_wall_for_a_marked_guard() {
    let (mut skirmish, person) = party();
    skirmish.round.game.world.setup.tuning.rifleman.walk_mps = 0.5;
    let place = at(-12.0, -30.0);
    let guard = skirmish.add_guard(GuardKind::Rifleman, place);
    mark(&mut skirmish, person, place, Some(guard));
    skirmish.until(15, |it| {
        look_about(it);
        !it.is_alive(guard)
    });
    assert_eq!(answers(&skirmish), [Answer::Attacking; 2]);
}

#[test]
fn bots_answer_a_call_for_help_from_across_the_map() {
    let (mut skirmish, person) = party();
    let place = at(-42.0, 42.0);
    skirmish.round.place(person, place, Vec3::ZERO);
    skirmish.put_down(person);
    skirmish.run(1);
    assert_eq!(skirmish.bots_near(place, 55.0), 0);
    mark(&mut skirmish, person, place, None);
    skirmish.until(14, |it| it.bots_near(place, 2.0) == 2);
    assert_eq!(answers(&skirmish), [Answer::Reviving; 2]);
}
