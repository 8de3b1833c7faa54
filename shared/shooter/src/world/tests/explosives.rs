//! Grenades, rockets and barrels.

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use sortie_core::{Angle, Between, Game, Outbox, PlayerId, PlayerKind, Replica, Rng, Team, Tick};
use sortie_map::Map;
use sortie_map_import::Blockout;

use crate::combat::CHEST_M;
use crate::testing::{TestRound, at};
use crate::{
    Blast, Cause, Effect, EntityKind, Explosive, Fighter, GuardKind, Look, OwnProjectiles, Rules, Stance,
    Weapon,
};

/// Low cover lies across the way this far ahead, 20 m to the right.
const COVER: Vec3 = Vec3::new(20.0, 0.0, -10.0);
/// The first of three barrels in a row. A fourth is as near, behind a wall.
pub(super) const BARREL: Vec3 = Vec3::new(-20.0, 0.0, -15.0);

fn quarry() -> Arc<Map> {
    static QUARRY: LazyLock<Arc<Map>> = LazyLock::new(|| {
        let blockout = Blockout::floor(80.0)
            .block([15.0, 0.0, -10.2], [25.0, 1.1, -10.0])
            .block([-35.0, 0.0, -17.2], [-10.0, 12.0, -17.0])
            .ramp([2.0, 0.0, 5.0], [12.0, 4.0, 15.0]);
        let mut map = blockout.build().unwrap();
        map.markers.pickups.clear();
        map.markers.barrels =
            [at(0.0, 0.0), at(-4.0, 0.0), at(-8.0, 0.0), at(0.0, 3.0)].map(|it| BARREL + it).into();
        Arc::new(map)
    });
    QUARRY.clone()
}

pub(super) fn sandbox(rules: Rules) -> TestRound {
    TestRound::sandbox_on(quarry(), rules)
}

/// Seats a player who has the launcher in hand.
pub(super) fn gunner_at(round: &mut TestRound, feet: Vec3) -> PlayerId {
    let id = round.player_at(feet);
    let tuning = round.game.world.client_tuning;
    round.player(id).avatar.arsenal.give(Weapon::Launcher, &tuning);
    round.intent(id).set_weapon(Weapon::Launcher);
    round.run(30);
    id
}

pub(super) fn blasts(round: &TestRound) -> Vec<(u32, Blast)> {
    round
        .log
        .iter()
        .filter_map(|&(tick, it)| if let Effect::Blast(it) = it { Some((tick, it)) } else { None })
        .collect()
}

fn kills(round: &TestRound) -> Vec<(Fighter, Fighter, Cause)> {
    let kill = |&(_, it): &_| {
        if let Effect::Kill { by, victim, cause } = it { Some((by, victim, cause)) } else { None }
    };
    round.log.iter().filter_map(kill).collect()
}

fn health(round: &mut TestRound, id: PlayerId) -> u8 {
    round.player(id).avatar.health
}

#[test]
fn a_grenade_bounces_off_a_wall_and_its_fuse_runs_from_the_press_however_long_it_is_cooked() {
    for cook_ticks in [0, 40, 80] {
        let mut round = sandbox(Rules::Deathmatch);
        let id = round.player_at(at(-13.0, 10.0));
        round.intent(id).throws.press();
        round.intent(id).cooking = true;
        round.run(cook_ticks);
        round.intent(id).cooking = false;
        round.run(200);
        let [(tick, blast)] = blasts(&round)[..] else { panic!("{:?}", round.log) };
        assert_eq!((tick, round.player(id).avatar.hands.grenades()), (151, 1));
        assert!((5.0..16.0).contains(&-blast.at.get().z) && blast.at.get().y < 0.5, "{}", blast.at.get());
    }
}

#[test]
fn a_grenade_that_is_held_too_long_kills_its_holder_and_one_whose_holder_dies_still_explodes() {
    let mut round = sandbox(Rules::Deathmatch);
    let [holder, victim] = [Vec3::ZERO, at(20.0, 0.0)].map(|feet| round.player_at(feet));
    for id in [holder, victim] {
        round.intent(id).throws.press();
        round.intent(id).cooking = true;
    }
    round.run(30);
    round.kill(victim);
    round.run(130);
    assert_eq!(kills(&round), [(Fighter::Player(holder), Fighter::Player(holder), Cause::Grenade)]);
    assert_eq!((blasts(&round).len(), round.game.score(holder).tallies), (2, [0, 1]));
}

#[test]
fn a_player_throws_only_the_grenades_that_they_carry_and_cannot_fire_meanwhile() {
    let mut round = sandbox(Rules::Deathmatch);
    let id = round.player_at(at(0.0, -20.0));
    round.intent(id).firing = true;
    for _ in 0..300 {
        round.intent(id).throws.press();
        round.run(1);
    }
    assert_eq!(blasts(&round).len(), 2);
    assert_eq!(round.shots_by(Fighter::Player(id))[0], 61);
}

#[test]
fn a_client_shows_its_own_projectile_at_once_and_exactly_where_the_server_has_it() {
    for seed in 0..12 {
        let mut rng = Rng::new(seed);
        let mut round = sandbox(Rules::Deathmatch);
        let id = gunner_at(&mut round, at(rng.between(0.0, 15.0), rng.between(-2.0, 5.0)));
        let look = Look { yaw: Angle(rng.seed() as i16), pitch: Angle::from_radians(rng.between(-0.3, 0.0)) };
        round.intent(id).set_aim(look.forward());
        round.intent(id).set_run(rng.between(-0.5, 0.5), 0.0);
        let intent = round.intent(id);
        if seed % 3 == 0 { &mut intent.triggers } else { &mut intent.throws }.press();
        let mut own = round.game.own(id);
        let mut projectiles = OwnProjectiles::default();
        let mut predicted = Vec::new();
        for _ in 0..260 {
            let (intent, tick) = (*round.intent(id), Tick(round.now() + 1));
            round.replica.predict(&mut own, &intent, tick, &mut Vec::new());
            predicted.extend(
                projectiles.update(&round.replica, &own.avatar, &[], tick).into_iter().map(|it| (tick.0, it)),
            );
            round.run(1);
            let real = round.game.entities().filter(|(_, body)| body.kind.launched_by().is_some());
            let real: Vec<_> = real.map(|(_, body)| body.position.get()).collect();
            let shown: Vec<_> = projectiles.iter(1.0).map(|it| it.position).collect();
            assert!(
                real.len() == shown.len() && real.iter().zip(&shown).all(|(a, b)| a.distance(*b) < 0.015),
                "{seed}"
            );
        }
        assert_eq!((predicted.len(), &predicted), (1, &blasts(&round)), "{seed}");
        assert!(!projectiles.confirm(&round.replica, &predicted[0].1));
    }
}

#[test]
fn a_client_ends_its_own_projectile_and_the_throw_arc_at_the_barrel_where_the_server_does() {
    for explosive in [Explosive::Grenade, Explosive::Rocket] {
        let mut round = sandbox(Rules::Deathmatch);
        let id = gunner_at(&mut round, BARREL + at(-0.2, -3.0));
        let intent = round.intent(id);
        if explosive == Explosive::Grenade {
            intent.set_aim(Vec3::new(0.0, -0.42, -1.0).normalize());
            intent.throws.press();
        } else {
            intent.set_aim(Vec3::new(0.0, -0.3, -1.0).normalize());
            intent.triggers.press();
        }
        let intent = *intent;
        let others: Vec<_> = round.game.entities().map(|(id, body)| (id, Between::at(body))).collect();
        let mut own = round.game.own(id);
        let arc = round.replica.throw_arc(&own.avatar, &intent, &others);
        let mut projectiles = OwnProjectiles::default();
        let mut predicted = Vec::new();
        while blasts(&round).is_empty() && round.now() < 120 {
            round.run(1);
            let tick = Tick(round.now());
            round.replica.predict(&mut own, &intent, tick, &mut Vec::new());
            predicted.extend(projectiles.update(&round.replica, &own.avatar, &others, tick));
        }
        let [(_, blast)] = blasts(&round)[..] else { panic!("{:?}", round.log) };
        let centre = blast.at.get();
        assert!(centre.distance(BARREL + Vec3::Y * 0.5) < 0.6, "{explosive:?} missed, at {centre}");
        assert!(matches!(predicted[..], [it] if it.at.get().distance(centre) < 0.05), "{predicted:?}");
        assert!(explosive == Explosive::Rocket || arc[arc.len() - 1].distance(centre) < 0.1, "{arc:?}");

        let corrected = round.game.own(id).avatar;
        assert_eq!(projectiles.update(&round.replica, &corrected, &others, Tick(round.now())), []);
        assert!(projectiles.iter(0.0).next().is_none() && !projectiles.confirm(&round.replica, &blast));
    }
}

#[test]
fn a_predicted_throw_that_the_server_never_made_or_made_later_leaves_no_ghost() {
    for server_delay in [None, Some(2)] {
        let mut round = sandbox(Rules::Deathmatch);
        let id = round.player_at(Vec3::ZERO);
        let mut projectiles = OwnProjectiles::default();
        let mut own = round.game.own(id);
        let mut intent = *round.intent(id);
        intent.throws.press();
        for tick in (1..=20).map(Tick) {
            round.replica.predict(&mut own, &intent, tick, &mut Vec::new());
            projectiles.update(&round.replica, &own.avatar, &[], tick);
        }
        assert_eq!(projectiles.iter(0.0).count(), 1);
        if let Some(ticks) = server_delay {
            round.run(ticks);
            round.intent(id).throws.press();
        }
        round.run(20 - round.now());
        projectiles.update(&round.replica, &round.game.own(id).avatar, &[], Tick(20));
        let launches: Vec<_> = projectiles.iter(0.0).map(|it| it.launched_at.0).collect();
        assert_eq!(launches, Vec::from_iter(server_delay.map(|ticks| 11 + ticks)));
    }
}

#[test]
fn a_direct_hit_kills_and_a_blast_weakens_with_distance_and_throws_bodies_away() {
    let mut round = sandbox(Rules::Deathmatch);
    let gunner = gunner_at(&mut round, Vec3::ZERO);
    let others = [0.0, 1.5, -3.0, 5.0].map(|right_m| round.player_at(at(right_m, 20.0)));
    round.fire_at(gunner, at(0.0, 20.0).with_y(CHEST_M));
    round.run(90);
    let [hit, near, far, safe] = others.map(|id| health(&mut round, id));
    assert!(hit == 0 && (35..50).contains(&near) && (65..80).contains(&far) && safe == 100, "{near}, {far}");
    assert!(round.player(others[1]).feet().x > 2.5 && round.player(others[2]).feet().x < -3.1);
    assert_eq!(round.player(gunner).performance.accuracy_percent(), Some(100));
    assert_eq!((round.player(gunner).performance.hits, round.player(gunner).performance.blast_kills), (1, 1));
}

#[test]
fn a_blast_reaches_over_low_cover_only_to_someone_who_stands() {
    for (crouching, expected) in [(false, 70..100), (true, 100..101)] {
        let mut round = sandbox(Rules::Deathmatch);
        let hider = round.player_at(COVER + at(0.0, 0.65));
        round.intent(hider).crouching = crouching;
        let gunner = gunner_at(&mut round, COVER + at(0.0, -10.0));
        round.fire_at(gunner, COVER + at(0.0, -2.5));
        round.run(60);
        assert_eq!(blasts(&round).len(), 1);
        assert!(expected.contains(&health(&mut round, hider)), "{}", health(&mut round, hider));
    }
}

#[test]
fn a_rocket_jump_costs_health_rises_metres_and_is_predicted() {
    let mut round = sandbox(Rules::Deathmatch);
    let id = gunner_at(&mut round, Vec3::ZERO);
    round.intent(id).jumps.press();
    round.fire_along(id, Vec3::NEG_Y);
    let mut own = round.game.own(id);
    let mut top_m: f32 = 0.0;
    for _ in 0..120 {
        let intent = *round.intent(id);
        round.replica.predict(&mut own, &intent, Tick(round.now() + 1), &mut Vec::new());
        round.run(1);
        assert_eq!(own.avatar.position, round.player(id).avatar.position);
        top_m = top_m.max(own.avatar.position.get().y);
    }
    assert!((3.5..4.8).contains(&top_m) && (60..75).contains(&health(&mut round, id)), "{top_m}");
}

#[test]
fn a_blast_spares_team_mates_and_protected_players() {
    let mut round = sandbox(Rules::TeamDeathmatch);
    let gunner = gunner_at(&mut round, Vec3::ZERO);
    let others = [-1.0, 1.0, 1.2].map(|right_m| round.player_at(at(right_m, 20.0)));
    let [mate, protected, enemy] = others;
    for (id, team) in [(gunner, Team::Sun), (mate, Team::Sun), (protected, Team::Moon), (enemy, Team::Moon)] {
        round.game.world.hostility.set_team(id, team);
    }
    round.player(protected).protected_until = Tick(1000);
    round.fire_at(gunner, at(0.0, 20.0));
    round.run(90);
    assert_eq!(round.victims(), [Fighter::Player(enemy)]);
    assert_eq!([mate, protected].map(|id| round.player(id).feet()), [at(-1.0, 20.0), at(1.0, 20.0)]);
}

#[test]
fn whoever_throws_a_player_or_a_guard_off_the_map_gets_the_kill() {
    let mut round = sandbox(Rules::Deathmatch);
    round.tuning().launcher.blast.damage = 10;
    let gunner = gunner_at(&mut round, at(0.0, 25.0));
    let victim = round.player_at(at(0.0, 39.5));
    let guard = round.guard_at(GuardKind::Rifleman, at(0.5, 39.3));
    round.tuning().rifleman.run_mps = 0.0;
    round.fire_at(gunner, at(0.0, 38.0));
    round.run(240);
    let fall_of = |victim| (Fighter::Player(gunner), victim, Cause::Fall);
    let kills = kills(&round);
    assert!(
        [Fighter::Player(victim), Fighter::Guard(guard)].iter().all(|&it| kills.contains(&fall_of(it))),
        "{kills:?}"
    );
}

#[test]
fn barrels_explode_in_a_chain_that_a_wall_stops_and_come_back() {
    let mut round = sandbox(Rules::Deathmatch);
    let shooter = round.player_at(BARREL + at(0.0, -15.0));
    let victim = round.player_at(BARREL + at(-9.5, 0.0));
    for _ in 0..2 {
        round.fire_at(shooter, BARREL + Vec3::Y * 0.5);
        round.run(10);
    }
    assert!(round.game.entities().any(|(_, body)| body.stance.contains(Stance::BURNING)));
    round.run(120);
    let ticks: Vec<u32> = blasts(&round).iter().map(|&(tick, _)| tick - blasts(&round)[0].0).collect();
    assert_eq!(ticks, [0, 18, 36]);
    assert!(blasts(&round).iter().all(|(_, blast)| blast.explosive == Explosive::Barrel));
    assert_eq!(kills(&round), [(Fighter::Player(shooter), Fighter::Player(victim), Cause::Barrel)]);
    assert_eq!(round.game.world.barrels.loose(), 0b0111);
    round.run(1800);
    assert_eq!(round.game.world.barrels.loose(), 0);
}

#[test]
fn a_barrel_is_shoved_by_a_walker_and_kicked_by_a_strike() {
    for (kicks, expected_m) in [(false, 0.3..3.0), (true, 3.0..12.0)] {
        let mut round = sandbox(Rules::Deathmatch);
        let id = round.player_at(BARREL + at(-1.5, 0.0));
        round.intent(id).yaw = Look::along(Vec3::X).yaw;
        if kicks {
            round.intent(id).strikes.press();
        } else {
            round.intent(id).set_run(0.0, 0.4);
        }
        round.run(40);
        round.intent(id).set_run(0.0, 0.0);
        round.run(180);
        let is_loose =
            |body: &crate::Body| body.kind == EntityKind::Barrel(0) && body.stance.contains(Stance::LOOSE);
        let (_, barrel) = round.game.entities().find(|(_, body)| is_loose(body)).unwrap();
        let moved_m = barrel.position.get().x - BARREL.x;
        assert!(expected_m.contains(&moved_m) && blasts(&round).is_empty(), "{moved_m}");
        round.run(600);
        let resting: Vec<_> = round.game.entities().collect();
        round.run(60);
        assert!(round.game.entities().eq(resting));
    }
}

#[test]
fn a_grenade_scores_for_nobody_who_takes_its_seat_and_is_not_escaped_by_resuming() {
    for resumes in [false, true] {
        let mut round = sandbox(Rules::Deathmatch);
        let id = round.player_at(Vec3::ZERO);
        round.intent(id).throws.press();
        round.run(30);
        let out = &mut Outbox::default();
        let saved = round.game.leave(id, out);
        round.game.rejoin(id, PlayerKind::Person, saved.filter(|_| resumes), out);
        *round.intent(id) = Default::default();
        round.run(200);
        assert_eq!(blasts(&round).len(), usize::from(resumes));
    }
}

#[test]
fn a_guard_that_is_thrown_over_a_fence_is_back_in_play_when_it_lands() {
    let fenced = Blockout::floor(40.0).block([-20.0, 0.0, -15.2], [20.0, 2.0, -15.0]).build().unwrap();
    let mut round = TestRound::sandbox_on(Arc::new(fenced), Rules::Assault);
    let number = round.guard_at(GuardKind::Rifleman, at(0.0, 13.0));
    round.guard(number).throw(Vec3::new(0.0, 11.0, -4.0));
    round.until(60, |round| round.guard(number).feet.z < -15.5);
    round.until(60, |round| round.guard(number).walker().grounded);
    assert_eq!(round.guard(number).feet, at(0.0, 13.0));
}
