//! What a bullet hits, and what that does.

use glam::Vec3;
use sortie_core::{Game, Outbox, Rng, TICK_S};

use crate::budget::MAX_BULLETS;
use crate::combat::{CHEST_M, HEAD_M};
use crate::testing::{TestRound, WALL, at};
use crate::{Effect, Fighter, GuardKind, Rules, Weapon};

/// Every speed from 15 to 600 m/s in steps of 15, each with 16 phases of a tick.
fn speeds_and_phases() -> impl Iterator<Item = (f32, f32)> {
    (1..=40).flat_map(|step| (0..16).map(move |phase| (15.0 * step as f32, phase as f32 / 16.0)))
}

fn duel(speed_mps: f32) -> TestRound {
    let mut round = TestRound::sandbox(Rules::Deathmatch);
    round.tuning().rifle.gun.speed_mps = speed_mps;
    round
}

#[test]
fn a_thin_wall_stops_a_bullet_of_any_speed_at_any_phase() {
    for (speed, phase) in speeds_and_phases() {
        for (lane, is_open) in [(WALL, false), (Vec3::ZERO, true)] {
            let mut round = duel(speed);
            let shooter = round.player_at(lane + at(0.0, -3.0 - (1.0 + phase) * speed * TICK_S));
            let target = round.player_at(lane + at(0.0, 0.452));
            round.fire_at(shooter, lane + at(0.0, 0.452).with_y(CHEST_M));
            round.run(30);
            let expected = Vec::from_iter(is_open.then_some(Fighter::Player(target)));
            assert_eq!(round.victims(), expected, "{speed} m/s, phase {phase}");
        }
    }
}

/// Whether a target is hit that leaps 4 m within one tick, and crosses the line of fire at `phase` of it,
/// `beyond_m` ahead of the bullet.
fn is_crossing_hit(speed: f32, phase: f32, beyond_m: f32) -> bool {
    const WAIT_TICKS: u32 = 12;
    let mut round = duel(speed);
    let flown_m = (WAIT_TICKS as f32 + phase) * speed * TICK_S;
    let shooter = round.player_at(at(0.0, -flown_m / 2.0));
    let crossing = round.muzzle(shooter) + at(0.0, flown_m + beyond_m);
    let feet = crossing.with_y(0.5);
    let target = round.player_at(feet - Vec3::X * 4.0 * phase);
    round.fire_along(shooter, Vec3::NEG_Z);
    round.run(1 + WAIT_TICKS);
    round.teleport(target, feet + Vec3::X * 4.0 * (1.0 - phase));
    round.run(20);
    !round.hits().is_empty()
}

#[test]
fn a_target_that_crosses_within_one_tick_is_hit_only_if_it_meets_the_bullet() {
    for (speed, phase) in speeds_and_phases() {
        assert!(is_crossing_hit(speed, phase, 0.0), "{speed} m/s, phase {phase}");
        // It starts and ends clear of the line, and crosses just before or just behind the bullet.
        let inner_phase = 0.1 + 0.8 * phase;
        let clear_m = 0.38 * (speed / 240.0).hypot(1.0);
        for beyond_m in [clear_m, -clear_m] {
            assert!(
                !is_crossing_hit(speed, inner_phase, beyond_m),
                "{speed} m/s, phase {phase}, {beyond_m} m"
            );
        }
    }
}

#[test]
fn the_nearest_of_several_in_line_is_hit() {
    let mut rng = Rng::new(1);
    for (speed, _) in speeds_and_phases() {
        let mut round = duel(speed);
        let shooter = round.player_at(at(-0.2, 0.0));
        let mut line =
            [(); 3].map(|()| rng.between(2.0, 9.0)).map(|far| (far, round.player_at(at(0.0, far))));
        line.sort_by(|a, b| a.0.total_cmp(&b.0));
        round.fire_along(shooter, Vec3::NEG_Z);
        round.run(45);
        assert!(line[1].0 - line[0].0 < 0.002 || round.victims() == [Fighter::Player(line[0].1)], "{line:?}");
    }
}

#[test]
fn the_head_takes_more_than_the_body_and_a_shot_over_it_misses() {
    for (height, head, health) in
        [(0.3, Some(false), 86), (CHEST_M, Some(false), 86), (HEAD_M, Some(true), 78), (1.83, None, 100)]
    {
        let mut round = duel(240.0);
        let shooter = round.player_at(Vec3::ZERO);
        let target = round.player_at(at(0.0, 20.0));
        round.fire_at(shooter, at(0.0, 20.0).with_y(height));
        round.run(20);
        assert_eq!(
            (round.hits().first().map(|hit| hit.1), round.player(target).avatar.health),
            (head, health)
        );
    }
}

#[test]
fn a_blast_is_one_hit_and_one_kill_and_counts_as_a_head_shot_if_any_pellet_is() {
    for shot in 0..20 {
        let mut round = duel(240.0);
        round.tuning().shotgun.gun.pellets = 16;
        round.tuning().shotgun.gun.damage = 0;
        let shooter = round.player_at(Vec3::ZERO);
        let target = round.player_at(at(0.0, 2.0));
        let tuning = round.game.world.client_tuning;
        round.player(shooter).avatar.arsenal.give(Weapon::Shotgun, &tuning);
        round.intent(shooter).set_weapon(Weapon::Shotgun);
        round.run(30);
        round.fire_at(shooter, at(0.0, 2.0).with_y(1.47 + 0.001 * shot as f32));
        round.run(60);
        assert!(matches!(round.hits()[..], [(_, true, _)]), "{:?}", round.hits());
        round.tuning().shotgun.gun.damage = 50;
        round.fire_at(shooter, at(0.0, 2.0).with_y(CHEST_M));
        round.run(10);
        assert_eq!((round.game.score(shooter).tallies, round.game.score(target).tallies), ([1, 0], [0, 1]));
    }
}

#[test]
fn in_assault_bullets_pass_through_friends_on_both_sides() {
    let mut round = TestRound::sandbox(Rules::Assault);
    let shooter = round.player_at(Vec3::ZERO);
    let friend = round.player_at(at(0.0, -3.0));
    let guard = round.guard_at(GuardKind::Rifleman, at(0.0, -6.0));
    round.tuning().rifleman.gun.damage = 0;
    round.fire_at(shooter, at(0.0, -6.0).with_y(CHEST_M));
    round.run(10);
    assert_eq!((round.victims(), round.player(friend).avatar.health), (vec![Fighter::Guard(guard)], 100));

    let mut round = TestRound::sandbox(Rules::Assault);
    round.tuning().rifleman.gun.spread_deg = 0.0;
    let player = round.player_at(at(0.0, 9.0));
    let [behind, _] = [0.0, 4.0].map(|ahead| round.guard_at(GuardKind::Rifleman, at(0.0, ahead)));
    round.run(70);
    assert_eq!((round.shots_by(Fighter::Guard(behind)).len(), round.player(player).avatar.health), (1, 50));
    assert_eq!(round.victims(), [Fighter::Player(player); 2]);
}

#[test]
fn a_bullet_ends_at_its_range() {
    for (range_m, hits) in [(19.0, 0), (20.0, 1)] {
        let mut round = duel(600.0);
        round.tuning().rifle.gun.range_m = range_m;
        let shooter = round.player_at(Vec3::ZERO);
        round.player_at(at(0.0, 20.0));
        round.fire_at(shooter, at(0.0, 20.0).with_y(CHEST_M));
        round.run(10);
        assert_eq!(round.hits().len(), hits);
    }
}

#[test]
fn a_leavers_bullets_go_with_them() {
    let mut round = duel(15.0);
    let shooter = round.player_at(Vec3::ZERO);
    round.player_at(at(0.0, 5.0));
    round.fire_at(shooter, at(0.0, 5.0).with_y(CHEST_M));
    round.run(2);
    round.game.leave(shooter, &mut Outbox::default());
    round.run(60);
    assert!(matches!(round.log[..], [(_, Effect::Shot(_))]), "{:?}", round.log);
}

#[test]
fn beyond_the_budget_the_oldest_bullets_are_removed_and_a_new_shot_still_hits() {
    let mut round = TestRound::sandbox(Rules::Assault);
    round.tuning().rifle.gun.pellets = 16;
    round.tuning().rifle.gun.cadence_ticks = 2;
    round.tuning().rifle.gun.speed_mps = 5.0;
    round.tuning().rifleman.walk_mps = 0.0;
    round.tuning().senses.hearing_m = 0.0;
    round.tuning().senses.sight_m = 0.0;
    for _ in 0..40 {
        let sprayer = round.player_at(at(-20.0, 0.0));
        round.intent(sprayer).set_aim(Vec3::Y);
        round.intent(sprayer).firing = true;
    }
    round.until(60, |round| round.game.world.bullets.len() >= MAX_BULLETS);

    let shooter = round.player_at(Vec3::ZERO);
    let guard = round.guard_at(GuardKind::Rifleman, at(0.0, 1.5));
    round.fire_at(shooter, at(0.0, 1.5).with_y(CHEST_M));
    round.until(20, |round| {
        assert!(round.game.world.bullets.len() <= MAX_BULLETS);
        !round.victims().is_empty()
    });
    assert_eq!(round.victims()[0], Fighter::Guard(guard));
    let fired = 16 * round.log.iter().filter(|(_, effect)| matches!(effect, Effect::Shot(_))).count();
    let farthest_m = round.game.world.bullets.iter().map(|bullet| bullet.flown_m).fold(0.0, f32::max);
    assert!(fired > MAX_BULLETS + 2000 && farthest_m < 5.0 * 27.0 * TICK_S, "{fired}, {farthest_m} m");
}
