//! What a viewer is sent of team-mates, pings, projectiles, barrels and blasts behind a wall.

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use sortie_core::{Angle, Audience, Coarse, Game, Interest, Outbox, PlayerId, PlayerKind, TICK_HZ};
use sortie_map::{Map, Spawn};
use sortie_map_import::Blockout;

use super::viewer::LINGER_TICKS;
use crate::testing::{TestRound, at};
use crate::{Body, Command, Effect, EntityKind, Event, Fighter, Rules, Stance};

const BARREL: Vec3 = Vec3::new(10.0, 0.0, -25.0);

/// A wall 10 m high across the map just ahead of the origin, with a barrel behind it.
fn divided() -> Arc<Map> {
    static DIVIDED: LazyLock<Arc<Map>> = LazyLock::new(|| {
        let mut map = Blockout::floor(90.0).block([-42.0, 0.0, -3.0], [42.0, 10.0, -2.0]).build().unwrap();
        map.markers.barrels = vec![BARREL];
        map.markers.pickups.clear();
        Arc::new(map)
    });
    DIVIDED.clone()
}

/// A round with a viewer at the origin, and a team-mate and an enemy behind the wall, in sight of each other.
fn trio() -> (TestRound, [PlayerId; 3]) {
    let mut round = TestRound::refereed(divided(), Rules::TeamDeathmatch, 1);
    let mut players = [(); 3].map(|()| round.join());
    let sizes =
        players.map(|id| players.iter().filter(|&&other| round.team(other) == round.team(id)).count());
    players.sort_by_key(|id| std::cmp::Reverse(sizes[usize::from(id.0)]));
    for (id, feet) in players.into_iter().zip([Vec3::ZERO, at(-20.0, 15.0), at(10.0, 15.0)]) {
        round.teleport(id, feet);
    }
    round.run(1 + LINGER_TICKS);
    (round, players)
}

fn sent(round: &TestRound, viewer: PlayerId) -> Vec<Body> {
    let sent =
        round.game.entities().filter(|(id, body)| round.game.interest(viewer, *id, body) != Interest::Hidden);
    sent.map(|(_, body)| body).collect()
}

fn is_sent(round: &TestRound, viewer: PlayerId, kind: EntityKind) -> bool {
    sent(round, viewer).iter().any(|body| body.kind == kind)
}

/// Runs until something explodes, and returns what each of the viewers is told of that.
fn told_of_blast<const N: usize>(round: &mut TestRound, viewers: [PlayerId; N]) -> [Option<Effect>; N] {
    round.until(300, |round| !round.game.world.new_blasts.is_empty());
    let blast = Effect::Blast(round.game.world.new_blasts[0]);
    viewers.map(|id| {
        if round.game.sends_effect(id, &blast) { Some(blast) } else { round.game.reduced_effect(id, &blast) }
    })
}

#[test]
fn a_team_mate_is_always_sent_but_not_an_enemy_whom_only_they_can_see() {
    let (round, [viewer, mate, enemy]) = trio();
    let pairs = [(viewer, mate), (mate, enemy), (viewer, enemy), (enemy, viewer)];
    assert_eq!(pairs.map(|(a, b)| is_sent(&round, a, EntityKind::Player(b))), [true, true, false, false]);
}

#[test]
fn a_change_of_team_withholds_the_old_team_at_once() {
    let (mut round, [viewer, mate, enemy]) = trio();
    round.choose_team(viewer, round.team(enemy)).unwrap();
    let pairs = [(viewer, mate), (mate, viewer), (viewer, enemy)];
    assert_eq!(pairs.map(|(a, b)| is_sent(&round, a, EntityKind::Player(b))), [false, false, true]);
}

#[test]
fn before_play_a_change_of_team_is_tested_in_full_however_few_rays_the_earlier_ones_have_left() {
    for rays_left in [0, 1] {
        let mut round = TestRound::refereed(divided(), Rules::TeamDeathmatch, 1);
        let players = [(); 5].map(|()| round.join());
        let size_of = |team| players.iter().filter(|&&id| round.team(id) == team).count();
        let mover = players.into_iter().find(|&id| size_of(round.team(id)) == 3).unwrap();
        let (stayers, hosts): (Vec<_>, Vec<_>) = players
            .into_iter()
            .filter(|&id| id != mover)
            .partition(|&id| round.team(id) == round.team(mover));
        // A new life makes each of them due for a test, on either side of the wall.
        for (team, ahead_m) in [(&stayers, -15.0), (&hosts, 15.0)] {
            for (&id, right_m) in team.iter().zip([0.0, 5.0]) {
                round.game.world.spawn_player(id, Spawn { position: at(right_m, ahead_m), yaw: Angle(0) });
            }
        }
        round.game.visibility.as_mut().unwrap().cache.rays_left = rays_left;
        round.choose_team(mover, round.team(hosts[0])).unwrap();
        for (&stayer, &host) in stayers.iter().zip(&hosts) {
            let pairs = [(mover, host), (host, mover), (stayer, host), (host, stayer)];
            assert_eq!(
                pairs.map(|(a, b)| is_sent(&round, a, EntityKind::Player(b))),
                [true, true, false, false]
            );
        }
    }
}

#[test]
fn an_enemys_grenade_and_its_blast_are_only_a_rumble_from_behind_a_wall() {
    let (mut round, [viewer, mate, enemy]) = trio();
    round.intent(enemy).set_aim(Vec3::new(-1.0, -0.5, -1.0));
    round.intent(enemy).throws.press();
    round.run(30);
    assert_eq!(
        [viewer, mate, enemy].map(|id| is_sent(&round, id, EntityKind::Grenade(enemy))),
        [false, true, false]
    );
    let told = told_of_blast(&mut round, [viewer, mate, enemy]);
    assert!(
        matches!(told, [Some(Effect::Rumble(_)), Some(Effect::Blast(_)), Some(Effect::Blast(_))]),
        "{told:?}"
    );
}

#[test]
fn a_barrel_that_explodes_out_of_sight_seems_to_be_there_until_one_looks() {
    let (mut round, [viewer, mate, enemy]) = trio();
    let barrels = |round: &TestRound, id| -> Vec<Stance> {
        sent(round, id)
            .iter()
            .filter(|body| body.kind == EntityKind::Barrel(0))
            .map(|body| body.stance)
            .collect()
    };
    round.tuning().rifle.gun.damage = 50;
    round.fire_at(enemy, BARREL + Vec3::Y * 0.5);
    round.run(8);
    assert_eq!(
        [viewer, mate].map(|id| barrels(&round, id)),
        [[Stance::empty()], [Stance::LOOSE | Stance::BURNING]]
    );
    assert!(matches!(told_of_blast(&mut round, [viewer]), [Some(Effect::Rumble(_))]));
    assert_eq!([viewer, mate].map(|id| barrels(&round, id).len()), [1, 0]);
    round.teleport(viewer, at(-20.0, 30.0));
    round.run(1);
    assert_eq!(barrels(&round, viewer), []);
}

#[test]
fn a_ping_reaches_only_its_makers_side_and_only_so_often() {
    let (mut round, [viewer, mate, enemy]) = trio();
    let ping = |round: &mut TestRound, place: Vec3, on: PlayerId| {
        let mut out = Outbox::default();
        round.game.command(
            mate,
            Command::Mark { at: Coarse::new(place), enemy: Some(Fighter::Player(on)) },
            &mut out,
        );
        let mark = |(audience, event)| {
            if let Event::Mark(mark) = event { Some((audience, mark.enemy)) } else { None }
        };
        out.events.into_iter().filter_map(mark).collect::<Vec<_>>()
    };
    let to_side = |marked| [viewer.min(mate), viewer.max(mate)].map(|id| (Audience::Only(id), marked));
    assert_eq!(ping(&mut round, BARREL, enemy), to_side(Some(Fighter::Player(enemy))));
    assert_eq!(ping(&mut round, BARREL, viewer), to_side(None));
    assert_eq!(ping(&mut round, Vec3::splat(1e6), enemy), []);
    assert_eq!((0..10).map(|_| ping(&mut round, BARREL, enemy).len()).sum::<usize>(), 2);
    round.run(TICK_HZ + 1);
    assert_eq!(ping(&mut round, BARREL, enemy).len(), 2);
    assert!(!is_sent(&round, viewer, EntityKind::Player(enemy)));
}

#[test]
fn a_fill_in_bot_is_sent_each_barrel_once() {
    let (mut round, [_, _, enemy]) = trio();
    let bot = round.join_as(PlayerKind::FillIn);
    round.teleport(bot, Vec3::ZERO);
    round.fire_at(enemy, BARREL + Vec3::Y * 0.5);
    round.run(8);
    assert_eq!(sent(&round, bot).iter().filter(|body| body.kind == EntityKind::Barrel(0)).count(), 1);
}

#[test]
fn a_blast_that_hurts_a_hidden_enemy_does_not_say_where_they_stand() {
    let told = [at(1.5, 0.0), at(-1.0, 1.0)].map(|offset| {
        let (mut round, [viewer, _, enemy]) = trio();
        round.teleport(enemy, BARREL + offset);
        round.run(3 * TICK_HZ);
        round.game.world.barrels.damage(0, 100, Fighter::Player(viewer), round.game.world.now);
        round.run(1);
        let &(_, hit) = round.log.iter().find(|(_, effect)| matches!(effect, Effect::Hit { .. })).unwrap();
        assert!(!round.game.sends_effect(viewer, &hit));
        round.game.reduced_effect(viewer, &hit).unwrap()
    });
    assert_eq!(told[0], told[1]);
}
