//! Cover, flanks, grenades, retreats and callouts.

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{PlayerId, TICK_HZ};
use sortie_map_import::Blockout;

use super::harmless_round;
use crate::GuardKind::Rifleman;
use crate::GuardState::{Attack, Cover, CoveringFire, Flank, Grenade, Retreat};
use crate::guards::callouts::{PAUSE_TICKS, REPEAT_TICKS};
use crate::testing::{TestRound, WALL, at, range};
use crate::tuning::TacticsTuning;
use crate::{Callout, Cause, Effect, EntityKind, Fighter, Height, Stance};

/// Riflemen at those places against one player, with every tactic off but those that `switch_on` names.
fn skirmish(
    mut round: TestRound,
    posts: &[Vec3],
    player: Vec3,
    switch_on: impl Fn(&mut TacticsTuning),
) -> (TestRound, PlayerId) {
    let tactics = &mut round.tuning().tactics;
    *tactics = TacticsTuning {
        take_cover: false,
        flank: false,
        throw_grenades: false,
        fall_back: false,
        ..*tactics
    };
    switch_on(tactics);
    for &post in posts {
        round.guard_at(Rifleman, post);
    }
    let player = round.player_at(player);
    (round, player)
}

/// Two riflemen, of which guard 0 is just behind a wall of that height whose end is beside it.
fn beside_a_wall(height_m: f32) -> (TestRound, PlayerId) {
    let map = Blockout::floor(60.0).block([1.0, 0.0, -1.5], [4.0, height_m, -1.2]).build().unwrap();
    let posts = [Vec3::ZERO, at(-8.0, 4.0)];
    skirmish(harmless_round(Arc::new(map)), &posts, at(0.0, 9.5), |tactics| tactics.take_cover = true)
}

#[test]
fn a_rifleman_crouches_out_of_sight_and_comes_out_to_fire_from_low_and_tall_cover() {
    for height_m in [1.2, 3.0] {
        let (mut round, player) = beside_a_wall(height_m);
        round.until_state(30, Cover);
        round.until(120, |round| round.guard(0).body(0).height == Height::CROUCHED);
        let head = round.guard(0).feet + Vec3::Y * 0.85;
        round.log.clear();
        round.fire_at(player, head);
        round.run(20);
        assert!(
            !round.victims().contains(&Fighter::Guard(0)) && round.shots_by(Fighter::Guard(0)).is_empty()
        );
        round.until(150, |round| !round.shots_by(Fighter::Guard(0)).is_empty());
        assert_eq!((round.state(0), round.guard(0).height), (Cover, Height::STANDING));
        round.until(240, |round| round.guard(0).height == Height::CROUCHED);
        round.until(600, |round| round.state(0) != Cover);
    }
}

#[test]
fn a_guard_leaves_cover_that_a_player_has_got_round() {
    let (mut round, player) = beside_a_wall(1.2);
    round.tuning().tactics.hide_ticks = 600;
    round.tuning().senses.sight_cone_deg = 360.0;
    round.until(150, |round| round.guard(0).height == Height::CROUCHED);
    round.teleport(player, at(10.0, -2.0));
    round.until_state(30, Attack);
}

#[test]
fn one_guard_gives_covering_fire_while_another_goes_round_to_the_side() {
    for flanks in [false, true] {
        let target = at(0.0, 18.0);
        let posts = [Vec3::ZERO, at(1.0, -1.5)];
        let (mut round, _) = skirmish(harmless_round(range()), &posts, target, |it| it.flank = flanks);
        round.run(40);
        assert_eq!([round.state(0), round.state(1)] == [CoveringFire, Flank], flanks);
        round.run(500);
        let [front, side] = [0, 1].map(|number| (round.guard(number).feet - target).normalize());
        assert_eq!((front.dot(side) < 0.5, round.state(1)), (flanks, Attack), "{front} and {side}");
        let said: Vec<Callout> = round.callouts().into_iter().map(|(_, said)| said).collect();
        assert_eq!(
            said.starts_with(&[Callout::Contact, Callout::Flanking, Callout::CoveringFire]),
            flanks,
            "{said:?}"
        );
    }
}

#[test]
fn covering_fire_goes_on_at_the_place_where_the_player_was() {
    let posts = [Vec3::ZERO, at(1.0, -1.5)];
    let (mut round, player) = skirmish(harmless_round(range()), &posts, at(0.0, 18.0), |it| it.flank = true);
    round.until_state(40, CoveringFire);
    round.teleport(player, at(55.0, -55.0));
    round.run(12);
    round.log.clear();
    round.run(120);
    assert!(round.shots_by(Fighter::Guard(0)).len() >= 3);
}

#[test]
fn a_grenade_is_called_and_shown_and_hurts_only_a_player_who_stays() {
    for runs in [false, true] {
        let posts = [Vec3::ZERO, at(3.0, 0.0)];
        let (mut round, player) =
            skirmish(harmless_round(range()), &posts, at(0.0, 9.0), |it| it.throw_grenades = true);
        let shows =
            |round: &mut TestRound, flag| (0..2).any(|it| round.guard(it).body(it).stance.contains(flag));
        assert!(round.until(300, |round| shows(round, Stance::COOKING)) >= 240);
        assert_eq!(round.callouts().last(), Some(&(round.now(), Callout::Grenade)));
        assert!(round.until(60, |round| shows(round, Stance::THROWING)) >= TICK_HZ / 2);
        assert!(round.others(player).iter().any(|(_, body)| body.to.kind == EntityKind::GuardGrenade));
        round.intent(player).set_run(f32::from(runs), 0.0);
        round.until(180, |round| round.log.iter().any(|(_, effect)| matches!(effect, Effect::Blast(_))));
        let health = round.player(player).avatar.health;
        assert!(if runs { health == 100 } else { (20..50).contains(&health) }, "{health}");
        assert!((0..2).all(|number| round.guard(number).lost_health() == 0));
    }
}

#[test]
fn a_player_who_fires_from_behind_a_wall_is_bombed_to_death_by_guards_that_only_hear_them() {
    let posts = [WALL + at(0.0, -12.0), WALL + at(2.0, -12.0), WALL + at(-2.0, -12.0)];
    let (mut round, player) =
        skirmish(harmless_round(range()), &posts, WALL + at(0.0, 3.0), |it| it.throw_grenades = true);
    round.tuning().rifleman.run_mps = 0.0;
    round.tuning().rifleman.walk_mps = 0.0;
    round.tuning().grenade.blast.push_mps = 0.0;
    round.until(30 * TICK_HZ, |round| {
        round.fire_along(player, Vec3::Y);
        !round.player(player).is_alive()
    });
    assert!(round.log.iter().any(|(_, it)| matches!(it, Effect::Kill { cause: Cause::Grenade, .. })));
}

#[test]
fn a_player_who_keeps_moving_draws_no_grenade() {
    let posts = [Vec3::ZERO, at(3.0, 0.0)];
    let (mut round, player) =
        skirmish(harmless_round(range()), &posts, at(0.0, 9.0), |it| it.throw_grenades = true);
    for leg in 0..8 {
        round.intent(player).set_run(if leg % 2 == 0 { 1.0 } else { -1.0 }, 0.0);
        for _ in 0..120 {
            round.run(1);
            assert!(round.state(0) != Grenade && round.state(1) != Grenade);
        }
    }
}

#[test]
fn a_guard_falls_back_when_it_is_hurt_or_left_alone_and_then_fights_on() {
    for (victim, damage) in [(0, 40), (1, 100)] {
        let target = at(0.0, 9.0);
        let posts = [Vec3::ZERO, at(3.0, 0.0)];
        let (mut round, player) = skirmish(harmless_round(range()), &posts, target, |it| it.fall_back = true);
        round.run(90);
        assert_eq!(round.state(0), Attack);
        let now = round.game.world.now;
        round.guard(victim).take_damage(damage, player, target, now);
        round.until_state(30, Retreat);
        round.until(240, |round| round.guard(0).feet.distance(target) > 12.5);
        assert!(round.callouts().iter().any(|&(_, said)| said == Callout::FallingBack));
        round.until_state(600, Attack);
    }
}

#[test]
fn a_crowd_calls_out_one_at_a_time_and_not_at_all_if_that_is_switched_off() {
    for calls_out in [false, true] {
        let posts: Vec<Vec3> = (0..20).map(|index| at(index as f32 - 10.0, 0.0)).collect();
        let (mut round, _) = skirmish(harmless_round(range()), &posts, at(0.0, 18.0), |tactics| {
            *tactics = TacticsTuning { call_out: calls_out, throw_grenades: false, ..Default::default() };
        });
        round.run(600);
        let said = round.callouts();
        assert_eq!(said.len() >= 2, calls_out, "{said:?}");
        assert_eq!(said.is_empty(), !calls_out);
        for (index, &(tick, callout)) in said.iter().enumerate() {
            for &(before, earlier) in &said[..index] {
                assert!(
                    tick - before >= if earlier == callout { REPEAT_TICKS } else { PAUSE_TICKS },
                    "{said:?}"
                );
            }
        }
    }
}
