//! A bot's answer to each kind of guard, and to the boss.

use glam::Vec3;
use sortie_core::{
    Between, Brain, Coarse, EntityId, Game, Observation, SearchBudget, TICK_HZ, Tick, UserCommand,
};

use super::BOT;
use super::skirmish::{Skirmish, field, task};
use crate::bot::Skill;
use crate::testing::at;
use crate::{
    Body, BossAttack, BossState, Cause, Effect, EntityKind, Fighter, GuardKind, Look, Objective, Stance, Tell,
};

/// Shows a lone bot, which holds a small zone, a body that is not in the round. Returns the ticks until its
/// feet are clear.
fn ticks_to_leave(skill: Skill, seed: u64, body: Body, is_clear: impl Fn(Vec3) -> bool) -> u32 {
    let mut skirmish = Skirmish::on(field(), 1, skill, seed).with(Objective::Hold(task(Vec3::ZERO, 1)));
    skirmish.run(1);
    let round = &mut skirmish.round;
    let others = [(EntityId::default(), Between::at(body))];
    let left = (0..4 * TICK_HZ).find(|_| {
        round.now = round.now + 1;
        let (replica, bot) = &mut round.bots[0];
        let (own, searches) = (&round.game.own(BOT), &SearchBudget::unlimited());
        let input =
            bot.think(&Observation { tick: round.now, replica, own, others: &others, searches }).input;
        round.game.world.step(
            round.now,
            &[UserCommand { player: BOT, input, view_lag_ticks: 0.0 }],
            &mut Vec::new(),
        );
        is_clear(round.player(BOT).feet())
    });
    left.expect("it stayed")
}

#[test]
fn every_bot_runs_from_a_guards_grenade_and_a_better_one_sooner() {
    let place = at(0.5, 0.5) + Vec3::Y * 0.1;
    let grenade = Body { kind: EntityKind::GuardGrenade, position: Coarse::new(place), ..Body::default() };
    let ticks = [Skill::NOVICE, Skill::REGULAR, Skill::VETERAN].map(|skill| {
        (0..6)
            .map(|seed| ticks_to_leave(skill, seed, grenade, |feet| feet.distance(place) > 4.5))
            .sum::<u32>()
            / 6
    });
    assert!(ticks[0] < 2 * TICK_HZ && ticks[0] > ticks[1] && ticks[1] > ticks[2], "{ticks:?}");
}

#[test]
fn a_bot_steps_out_of_a_snipers_beam() {
    let place = at(0.0, 40.0);
    let sniper = Body {
        kind: EntityKind::Guard(0, GuardKind::Sniper),
        position: Coarse::new(place),
        yaw: Look::along(-place).yaw.to_coarse(),
        health_percent: 100,
        stance: Stance::AIMING,
        ..Body::default()
    };
    for seed in 0..4 {
        assert!(ticks_to_leave(Skill::REGULAR, seed, sniper, |feet| feet.x.abs() > 1.8) < 90);
    }
}

#[test]
fn a_bot_leaves_each_of_the_bosss_tells_in_time() {
    let zone = |place, radius_m| task(place, radius_m).zone;
    let attacks = [
        BossAttack::Slam(zone(at(1.0, 1.0), 5)),
        BossAttack::Barrage([zone(Vec3::ZERO, 3), zone(at(7.5, 0.0), 3), zone(at(0.0, 7.5), 3)]),
        BossAttack::Charge { from: Coarse::new(at(0.0, 10.0)), to: zone(at(0.0, -6.0), 2) },
    ];
    for (seed, attack) in (0..).zip(attacks) {
        let tell = Some(Tell { attack, since: Tick(0), lands_at: Tick(80) });
        let mut skirmish = Skirmish::on(field(), 1, Skill::REGULAR, seed).with(Objective::Boss(BossState {
            guard: 0,
            phase: 3,
            tell,
        }));
        for tick in 0..2 * TICK_HZ {
            skirmish.step();
            assert!(tick < 80 || !attack.covers(skirmish.feet(0)), "{attack:?} at {tick}");
        }
    }
}

#[test]
fn a_bot_shoots_a_medic_or_a_sniper_before_a_nearer_rifleman() {
    for kind in [GuardKind::Medic, GuardKind::Sniper] {
        let mut skirmish = Skirmish::new(1);
        let rifleman = skirmish.add_guard(GuardKind::Rifleman, at(-4.0, 12.0));
        let prize = skirmish.add_guard(kind, at(5.0, 17.0));
        skirmish.until(5, |it| {
            it.count(|effect| matches!(effect, Effect::Hit { by: Fighter::Player(_), .. })) > 0
        });
        let hits_on = |number| {
            skirmish.count(|it| matches!(*it, Effect::Hit { victim, .. } if victim == Fighter::Guard(number)))
        };
        assert_eq!([hits_on(prize), hits_on(rifleman)], [1, 0], "{kind:?}");
    }
}

#[test]
fn a_bot_beats_a_shield_bearer_without_wasting_bullets_on_the_shield() {
    for seed in 0..4 {
        let mut skirmish = Skirmish::on(field(), 1, Skill::REGULAR, seed);
        let guard = skirmish.add_guard(GuardKind::ShieldBearer, at(0.0, 18.0));
        skirmish.until(15, |it| !it.is_alive(guard));
        assert!(skirmish.shots_by_bots() < 15, "{} shots", skirmish.shots_by_bots());
    }
}

#[test]
fn a_bot_backs_away_from_a_swarm_and_shoots_it_down() {
    let mut skirmish = Skirmish::new(1);
    let swarm: Vec<u16> = (0..20u8)
        .map(|index| {
            skirmish.add_guard(GuardKind::Swarmer, at(f32::from(index % 5), f32::from(10 + index / 5)))
        })
        .collect();
    skirmish.until(20, |it| swarm.iter().all(|&number| !it.is_alive(number)));
    let shot = skirmish.count(|it| matches!(it, Effect::Kill { cause: Cause::Gun(_), .. }));
    assert!(shot >= 14 && skirmish.shots_by_bots() < 80, "{shot} of {}", skirmish.shots_by_bots());
    assert!(skirmish.feet(0).length() > 3.0);
}

#[test]
fn a_crowd_behind_a_wall_does_not_blind_a_bot_to_a_guard_in_the_open() {
    let post = at(0.0, -18.0);
    let mut skirmish = Skirmish::new(1).with(Objective::Hold(task(post, 1)));
    skirmish.round.place(BOT, post, Vec3::ZERO);
    let tuning = &mut skirmish.round.game.world.setup.tuning;
    (tuning.heavy.walk_mps, tuning.heavy.run_mps) = (0.5, 0.5);
    for index in 0..20u8 {
        skirmish.add_guard(
            GuardKind::Heavy,
            post + at(f32::from(index % 10) / 2.0 - 2.0, -3.6 - f32::from(index / 10)),
        );
    }
    let guard = skirmish.add_guard(GuardKind::Rifleman, post + at(0.0, 18.0));
    skirmish.until(6, |it| !it.is_alive(guard));
}

/// The seconds that a party takes to kill a boss that comes alone, and the share of their hits that are turned.
fn boss_fight(bots: u8, health_factor: f32, seed: u64) -> (u32, f32) {
    let mut skirmish = Skirmish::on(field(), bots, Skill::REGULAR, seed);
    skirmish.add_boss(at(0.0, 25.0), health_factor);
    let seconds = skirmish.until(200, |it| it.boss.as_ref().unwrap().is_dead(&it.round.game.world));
    let turned = skirmish.count(|it| matches!(it, Effect::Blocked { .. }));
    let weak_hits = skirmish.count(|it| matches!(it, Effect::Hit { head: true, .. }));
    (seconds, turned as f32 / (turned + weak_hits) as f32)
}

#[test]
fn a_lone_bot_kills_the_boss_by_its_weak_points_and_a_party_gains_by_surrounding_it() {
    // Nothing drops ammunition here, so the boss has no more health than one load can take.
    let (alone_s, turned_share) = boss_fight(1, 0.6, 1);
    assert!((40..100).contains(&alone_s) && turned_share < 0.25, "{alone_s} s, {turned_share} turned");
    let (together_s, _) = boss_fight(4, 2.4, 1);
    assert!(
        together_s * 10 < alone_s * 8,
        "four times the health took four bots {together_s} s, against {alone_s} s"
    );
}
