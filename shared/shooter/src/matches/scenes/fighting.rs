//! Cover, corners, leading, grenades, barrels and strikes.

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use sortie_core::{Fine, TICK_HZ};
use sortie_map::Map;
use sortie_map_import::Blockout;

use super::{BOT, DUMMY, Duel, stage};
use crate::bot::Skill;
use crate::testing::at;
use crate::{Cause, Effect, Explosive, Gait, Gun, HandAction, Look, Shoulder, Weapon};

const ROCKET: Cause = Cause::Gun(Gun::Weapon(Weapon::Launcher));

/// An open floor, with low cover right across it 30 m ahead of the origin.
fn field() -> &'static Arc<Map> {
    static FIELD: LazyLock<Arc<Map>> = LazyLock::new(|| {
        Arc::new(stage(Blockout::floor(90.0).block([-45.0, 0.0, -30.3], [45.0, 1.15, -30.0])))
    });
    &FIELD
}

fn give_launcher(duel: &mut Duel) {
    let tuning = duel.round.game.world.client_tuning;
    duel.round.player(BOT).avatar.arsenal.give(Weapon::Launcher, &tuning);
}

#[test]
fn a_veteran_crouches_behind_low_cover_to_reload_and_pops_up_to_fire_and_a_novice_does_not() {
    for (skill, hides) in [(Skill::VETERAN, true), (Skill::NOVICE, false)] {
        let mut duel = Duel::new(field(), skill, [at(0.0, 28.5), at(0.0, 40.0)], 1);
        let mut hidden_ticks = 0;
        for _ in 0..8 * TICK_HZ {
            duel.step();
            let [bot, dummy] = [BOT, DUMMY].map(|id| duel.round.player(id).avatar);
            let crown = bot.position.get() + Vec3::Y * 1.05;
            let is_hidden = !field().solid.is_clear(dummy.muzzle(&duel.dummy), crown);
            let is_reloading = bot.arsenal.reloading_until().is_some();
            hidden_ticks += u32::from(is_reloading && bot.gait() == Gait::Crouching && is_hidden);
        }
        assert_eq!(hidden_ticks > 45, hides, "{hidden_ticks}");
        assert!(duel.round.player(BOT).performance.shots > 35);
    }
}

#[test]
fn a_regular_changes_shoulders_to_fire_round_a_corner_and_a_novice_does_not() {
    // The wall hides what is straight ahead from the right shoulder of a bot at the origin, and not from the left.
    let map = Arc::new(stage(Blockout::floor(40.0).block([0.0, 0.0, -2.0], [5.0, 4.0, -1.5])));
    let hold = |duel: &mut Duel, dummy: Vec3, ticks: u32| {
        for _ in 0..ticks {
            duel.round.player(BOT).avatar.position = Fine::new(Vec3::ZERO);
            duel.round.player(DUMMY).avatar.position = Fine::new(dummy);
            duel.step();
        }
    };
    let skills = [
        (Skill::VETERAN, Shoulder::Left),
        (Skill::REGULAR, Shoulder::Left),
        (Skill::NOVICE, Shoulder::Right),
    ];
    for (skill, shoulder) in skills {
        let mut duel = Duel::new(&map, skill, [Vec3::ZERO, at(-4.0, 12.0)], 1);
        hold(&mut duel, at(-4.0, 12.0), TICK_HZ / 2);
        assert_eq!(duel.round.player(BOT).avatar.shoulder, Shoulder::Right);
        hold(&mut duel, at(0.0, 12.0), TICK_HZ / 4);
        duel.round.log.clear();
        hold(&mut duel, at(0.0, 12.0), 2 * TICK_HZ);
        assert_eq!(duel.round.player(BOT).avatar.shoulder, shoulder);
        assert_eq!(duel.has_hurt(DUMMY, Cause::Gun(Gun::Weapon(Weapon::Rifle))), shoulder == Shoulder::Left);
    }
}

#[test]
fn a_veteran_leads_a_runner_with_a_rocket_at_the_feet_and_a_novice_fires_behind() {
    let mean_lag_m = |skill| {
        let lag_m = |seed| {
            let mut duel = Duel::new(field(), skill, [Vec3::ZERO, at(3.0, 11.0)], seed);
            give_launcher(&mut duel);
            duel.dummy.yaw = Look::along(Vec3::NEG_X).yaw;
            duel.dummy.set_run(0.0, 1.0);
            while duel.round.player(BOT).avatar.rocket.at.0 == 0 {
                duel.step();
                assert!(duel.round.now.0 < 2 * TICK_HZ);
            }
            // This is where the rocket crosses the runner's line, and where the runner is by then.
            let rocket = duel.round.player(BOT).avatar.rocket;
            let runner = duel.round.player(DUMMY).avatar;
            let seconds = (runner.position.get().z - rocket.origin.get().z) / rocket.velocity.get().z;
            let crossing = rocket.origin.get() + rocket.velocity.get() * seconds;
            assert!(crossing.y < 1.0, "{crossing}");
            crossing.x - (runner.position.get() + runner.velocity.get() * seconds).x
        };
        (0..8).map(lag_m).sum::<f32>() / 8.0
    };
    let [veteran_m, novice_m] = [Skill::VETERAN, Skill::NOVICE].map(mean_lag_m);
    assert!(veteran_m.abs() < 0.4 && novice_m > 1.0, "{veteran_m} m and {novice_m} m");
}

#[test]
fn a_bot_among_pillars_fires_no_rocket_into_one_beside_it() {
    let pillar = |blockout: Blockout, x: f32| blockout.block([x, 0.0, -2.0], [x + 0.8, 4.0, -1.5]);
    let map =
        Arc::new(stage((-8..8).map(|index| 2.0 * index as f32 + 0.6).fold(Blockout::floor(40.0), pillar)));
    let mut rockets = 0;
    for seed in 0..30 {
        let mut duel = Duel::new(&map, Skill::NOVICE, [Vec3::ZERO, at(0.0, 10.0)], seed);
        give_launcher(&mut duel);
        duel.run(4 * TICK_HZ);
        assert!(!duel.has_hurt(BOT, ROCKET), "seed {seed}");
        let is_rocket =
            |it: &&(_, Effect)| matches!(it.1, Effect::Blast(it) if it.explosive == Explosive::Rocket);
        rockets += duel.round.log.iter().filter(is_rocket).count();
    }
    assert!(rockets >= 10, "{rockets}");
}

#[test]
fn a_veteran_cooks_a_grenade_for_an_enemy_who_has_ducked_behind_cover() {
    let mut cooked_hits = 0;
    for seed in 0..12 {
        let mut duel = Duel::new(field(), Skill::VETERAN, [at(0.0, 19.0), at(0.0, 31.8)], seed);
        duel.run(30);
        duel.dummy.crouching = true;
        let mut cooking_ticks = 0;
        for _ in 0..4 * TICK_HZ {
            duel.step();
            cooking_ticks += u32::from(duel.round.player(BOT).avatar.hands.action() == HandAction::Cooking);
        }
        cooked_hits += u32::from(cooking_ticks > 20 && duel.has_hurt(DUMMY, Cause::Grenade));
        assert!(!duel.has_hurt(BOT, Cause::Grenade), "seed {seed}");
    }
    assert!(cooked_hits >= 3, "{cooked_hits}");
}

#[test]
fn a_veteran_runs_from_a_grenade_and_a_novice_does_not() {
    let damage = |skill| {
        let of_seed = |seed| {
            let mut duel = Duel::new(field(), skill, [Vec3::ZERO, at(0.0, 12.0)], seed);
            duel.dummy.set_aim(Vec3::new(0.0, -0.2, 1.0));
            duel.dummy.throws.press();
            duel.run(3 * TICK_HZ);
            duel.damage[0]
        };
        (0..10).map(of_seed).sum::<u32>()
    };
    let [veteran, novice] = [Skill::VETERAN, Skill::NOVICE].map(damage);
    assert!(novice > 200 && veteran < novice / 4, "{veteran} and {novice}");
}

#[test]
fn a_bot_shoots_a_barrel_beside_an_enemy_unless_it_stands_beside_it_too() {
    let mut map = stage(Blockout::floor(40.0));
    map.markers.barrels = vec![at(2.5, 14.0)];
    let map = Arc::new(map);
    for (bot, is_shot) in [(Vec3::ZERO, true), (at(-2.0, 12.0), false)] {
        let mut duel = Duel::new(&map, Skill::REGULAR, [bot, at(0.0, 14.0)], 1);
        duel.run(if is_shot { 2 * TICK_HZ } else { TICK_HZ });
        assert_eq!(duel.has_hurt(DUMMY, Cause::Barrel), is_shot);
        assert_eq!(duel.damage[0], 0);
    }
}

#[test]
fn a_bot_strikes_an_enemy_whose_back_is_in_reach() {
    let mut duel = Duel::new(field(), Skill::VETERAN, [Vec3::ZERO, at(0.0, 1.5)], 1);
    duel.dummy.yaw = Look::along(Vec3::NEG_Z).yaw;
    duel.run(TICK_HZ);
    assert!(duel.has_hurt(DUMMY, Cause::Melee));
}
