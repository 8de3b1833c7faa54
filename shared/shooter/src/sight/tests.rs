use std::sync::{Arc, LazyLock};

use glam::Vec3;
use sortie_core::{Angle, Brain, Game, Interest, Observation, PlayerId, Rng, SearchBudget, Tick};
use sortie_map::{Builtin, Map, Occluders, Spawn, Supply};
use sortie_map_import::Blockout;

use super::cells::{Cell, Lead, RAYS_PER_TICK, Verdicts};
use super::{LINGER_TICKS, is_in_sight};
use crate::bot::Bot;
use crate::rig::{Rig, at};
use crate::{Effect, Fighter, Look, Rules, ShoulderCamera, Tuning};

/// A thin wall 8 m high across the whole map, 2 m ahead of the origin; and behind the origin another, with a
/// gap of 2 cm in its middle. A pickup lies behind the first.
fn walls() -> Arc<Map> {
    static WALLS: LazyLock<Arc<Map>> = LazyLock::new(|| {
        let first = Blockout::floor(80.0).block([-36.0, 0.0, -2.05], [36.0, 8.0, -2.0]);
        let second =
            first.block([-36.0, 0.0, 12.0], [-0.01, 8.0, 12.05]).block([0.01, 0.0, 12.0], [36.0, 8.0, 12.05]);
        let mut map = second.build().unwrap();
        map.markers.pickups = vec![(Supply::Shotgun, at(20.0, 20.0))];
        Arc::new(map)
    });
    WALLS.clone()
}

/// A viewer at the origin, and an opponent.
fn pair(rules: Rules, opponent: Vec3) -> (Rig, PlayerId, PlayerId) {
    let mut rig = Rig::round(walls(), rules, 1);
    let [viewer, other] = [Vec3::ZERO, opponent].map(|feet| rig.player_at(feet));
    rig.run(1 + LINGER_TICKS);
    (rig, viewer, other)
}

fn is_sent(rig: &Rig, viewer: PlayerId, other: PlayerId) -> bool {
    let (id, body) = rig.game.entities().find(|it| Fighter::of(it.0) == Fighter::Player(other)).unwrap();
    rig.game.interest(viewer, id, &body) != Interest::Hidden
}

/// All that `viewer` has been sent of the effects so far.
fn told(rig: &Rig, viewer: PlayerId) -> Vec<Effect> {
    let tell =
        |it: &Effect| if rig.game.notices(viewer, it) { Some(*it) } else { rig.game.overhears(viewer, it) };
    rig.log.iter().filter_map(|(_, effect)| tell(effect)).collect()
}

#[test]
fn an_opponent_is_sent_when_near_or_in_sight_on_any_side_or_through_the_narrowest_gap() {
    let cases = [
        (at(0.0, 9.9), true),
        (at(0.0, 10.1), false),
        (at(20.0, 30.0), false),
        (at(30.0, 0.0), true),
        (at(-30.0, -5.0), true),
        (at(0.0, -30.0), true),
        (at(30.0, -20.0), false),
    ];
    for (place, expected) in cases {
        let (rig, viewer, other) = pair(Rules::Deathmatch, place);
        assert_eq!([is_sent(&rig, viewer, other), is_sent(&rig, other, viewer)], [expected; 2], "{place}");
    }
}

#[test]
fn team_mates_are_never_withheld() {
    let (rig, viewer, other) = pair(Rules::Assault, at(0.0, 20.0));
    assert!(is_sent(&rig, viewer, other));
}

#[test]
fn the_dead_see_no_more_than_they_did_alive() {
    let (mut rig, viewer, other) = pair(Rules::Deathmatch, at(0.0, 20.0));
    rig.kill(viewer);
    rig.run(60);
    assert!(!is_sent(&rig, viewer, other));
}

#[test]
fn having_been_in_sight_does_not_give_away_a_respawn() {
    let (mut rig, viewer, other) = pair(Rules::Deathmatch, at(20.0, 0.0));
    rig.game.world.spawn_player(other, Spawn { position: at(0.0, 20.0), yaw: Angle(0) });
    rig.run(1);
    assert!(!is_sent(&rig, viewer, other));
}

#[test]
fn the_countdown_does_not_give_away_the_spawns() {
    let mut rig = Rig::round(Builtin::named("foundry").unwrap().load().unwrap(), Rules::Deathmatch, 1);
    let players = [(); 8].map(|()| rig.join());
    assert!(
        players.iter().any(|&viewer| players.iter().any(|&it| it != viewer && !is_sent(&rig, viewer, it)))
    );
}

#[test]
fn a_hidden_shot_is_a_bearing_that_is_the_same_from_many_places() {
    let heard = |place, mark| {
        let (mut rig, viewer, other) = pair(Rules::Deathmatch, place);
        rig.fire_at(other, mark);
        rig.run(30);
        assert_eq!((rig.shots_by(Fighter::Player(other)).len(), told(&rig, other).len()), (1, 0));
        let [Effect::Gunfire(heard)] = told(&rig, viewer)[..] else { panic!("{:?}", told(&rig, viewer)) };
        heard
    };
    let first = heard(at(14.0, 18.0), at(30.0, 30.0));
    assert_eq!(first, heard(at(30.0, 22.0), at(-20.0, 30.0)));
    assert!(first.bearing().abs_diff_eq(at(1.0, 1.0).normalize(), 1e-3) && first.lands.is_none());
    let wall = at(1.0, 2.05) + Vec3::Y;
    assert!(heard(at(14.0, 18.0), wall).lands.unwrap().get().abs_diff_eq(wall, 0.5));
}

#[test]
fn a_hit_by_someone_who_is_hidden_by_then_points_only_roughly() {
    let (mut rig, viewer, other) = pair(Rules::Deathmatch, at(30.0, -5.0));
    (rig.tuning().rifle.gun.speed_mps, rig.tuning().rifle.gun.spread_deg) = (30.0, 0.0);
    rig.fire_at(other, Vec3::Y);
    rig.run(1);
    rig.carry(other, at(30.0, 20.0));
    rig.run(90);
    let yaws = [viewer, other].map(|player| match told(&rig, player).last() {
        Some(Effect::Hit { from_yaw, .. }) => *from_yaw,
        last => panic!("{last:?}"),
    });
    assert_eq!(yaws, [-64, -70]);
}

#[test]
fn a_pickup_that_is_taken_out_of_sight_seems_to_be_there_until_one_looks() {
    let (mut rig, viewer, other) = pair(Rules::Deathmatch, at(20.0, 20.0));
    let is_there = |rig: &Rig| [viewer, other].map(|player| rig.game.own(player).status.has_pickup(0));
    assert_eq!(is_there(&rig), [true, false]);
    rig.carry(viewer, at(-20.0, 20.0));
    rig.run(1);
    assert_eq!(is_there(&rig), [false, false]);
}

#[test]
fn a_crowd_keeps_to_the_budget_of_rays_by_sending_whom_it_has_not_looked_at_yet() {
    let mut rig = Rig::round(walls(), Rules::Deathmatch, 1);
    let place = |seat: u8| at(f32::from(seat / 2) - 30.0, if seat.is_multiple_of(2) { 20.0 } else { -5.0 });
    let players: Vec<_> = (0..120).map(|seat| rig.player_at(place(seat))).collect();
    let withheld = |rig: &Rig| {
        let lines = rig.game.sightlines.as_ref().unwrap();
        players
            .iter()
            .map(|&a| players.iter().filter(|&&b| lines.withholds(a, b)).count() as u32)
            .sum::<u32>()
    };
    rig.run(1);
    assert!((1..=RAYS_PER_TICK).contains(&withheld(&rig)));
    rig.run(60);
    assert!(withheld(&rig) > 4 * RAYS_PER_TICK);
}

#[test]
fn no_move_or_look_within_the_lead_sees_a_cell_that_was_called_hidden() {
    let (mut rng, row) = (Rng::new(1), Tuning::default().player);
    for map in Builtin::all().iter().map(|map| map.load().unwrap()) {
        let (mut verdicts, mut hidden) = (Verdicts::new(), 0);
        for _ in 0..3000 {
            let [from, to] = [(); 2].map(|()| *rng.pick(map.navmesh.centres()).unwrap());
            let lag_ticks = rng.between(4.0, 24.0);
            verdicts.rays_left = Occluders::MAX_RAYS;
            let eyes = (Cell::of(from), Lead::new(lag_ticks));
            if from.distance(to) < 13.0 || verdicts.may_see(eyes, Cell::of(to), &map, &row).unwrap() {
                continue;
            }
            hidden += 1;
            for (lag_ticks, [yaw, pitch]) in [(0.0, [65.0, 30.0]), (lag_ticks, [46.0, 10.0])].repeat(6) {
                let run = Look::level(Angle(rng.seed() as i16)).forward() * row.run_mps * lag_ticks / 60.0;
                let head = from + Vec3::Y * 1.6;
                let feet =
                    from + map.solid.sweep_ball(head, head + run + Vec3::Y * lag_ticks / 24.0, 0.4) - head;
                let toward = Look::along(to - feet);
                let off = |angle: Angle, by: f32| Angle::from_radians(angle.radians() + by.to_radians());
                let look = Look {
                    yaw: off(toward.yaw, rng.between(-yaw, yaw)),
                    pitch: off(toward.pitch, rng.between(-pitch, pitch)),
                };
                let camera = ShoulderCamera::new(&map.solid, feet, look);
                assert!(!is_in_sight(&map.solid, &camera, to), "{from} {to} {camera:?}");
            }
        }
        assert!(hidden > 400, "{hidden}");
    }
}

#[test]
fn a_fill_in_bot_is_handed_everyone_but_plays_exactly_as_it_would_on_what_a_client_is_sent() {
    let mut rig = Rig::round(Builtin::named("foundry").unwrap().load().unwrap(), Rules::Deathmatch, 1);
    let mut twins: Vec<_> = (0..6).map(|seed| (rig.join(), [Bot::new(seed), Bot::new(seed)])).collect();
    let mut withheld = 0;
    for _ in 0..1800 {
        for (id, [told_all, told_less]) in &mut twins {
            let (own, all) = (&rig.game.own(*id), rig.others(*id));
            let mut less = all.clone();
            less.retain(|(other, body)| rig.game.interest(*id, *other, &body.to) != Interest::Hidden);
            withheld += all.len() - less.len();
            let searches = SearchBudget::unlimited();
            let sight = |others| Observation {
                tick: Tick(rig.now() + 1),
                replica: &rig.arena,
                own,
                others,
                searches: &searches,
            };
            let input = told_all.think(&sight(&all)).input;
            assert_eq!(told_less.think(&sight(&less)).input, input);
            *rig.intent(*id) = input;
        }
        rig.run(1);
    }
    assert!(withheld > 5000 && rig.hits().len() > 30, "{withheld}");
}
