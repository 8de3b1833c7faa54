//! What a viewer is sent of players, shots and pickups behind walls.

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use sortie_core::{Angle, Brain, Fine, Game, Interest, Observation, PlayerId, Rng, SearchBudget, Tick};
use sortie_map::{Builtin, Map, Occluders, Spawn, Supply};
use sortie_map_import::Blockout;

use super::cache::{Location, ViewLead, VisibilityCache};
use super::is_in_sight;
use super::reach::Reach;
use super::viewer::LINGER_TICKS;
use crate::bot::Bot;
use crate::budget::VISIBILITY_RAYS;
use crate::testing::{TestRound, at, replica_of};
use crate::{Avatar, ClientTuning, Effect, Fighter, Look, Rules, Shoulder, ShoulderCamera, Tuning};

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

/// Returns a round, a viewer at the origin, and an opponent.
fn pair(rules: Rules, opponent: Vec3) -> (TestRound, PlayerId, PlayerId) {
    let mut round = TestRound::refereed(walls(), rules, 1);
    let [viewer, other] = [Vec3::ZERO, opponent].map(|feet| round.player_at(feet));
    round.run(1 + LINGER_TICKS);
    (round, viewer, other)
}

fn is_sent(round: &TestRound, viewer: PlayerId, other: PlayerId) -> bool {
    let (id, body) =
        round.game.entities().find(|(_, body)| body.fighter() == Some(Fighter::Player(other))).unwrap();
    round.game.interest(viewer, id, &body) != Interest::Hidden
}

/// All that `viewer` has been sent of the effects so far.
fn told(round: &TestRound, viewer: PlayerId) -> Vec<Effect> {
    let tell = |it: &Effect| {
        if round.game.sends_effect(viewer, it) { Some(*it) } else { round.game.reduced_effect(viewer, it) }
    };
    round.log.iter().filter_map(|(_, effect)| tell(effect)).collect()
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
        let (round, viewer, other) = pair(Rules::Deathmatch, place);
        assert_eq!(
            [is_sent(&round, viewer, other), is_sent(&round, other, viewer)],
            [expected; 2],
            "{place}"
        );
    }
}

#[test]
fn team_mates_are_never_withheld() {
    let (round, viewer, other) = pair(Rules::Assault, at(0.0, 20.0));
    assert!(is_sent(&round, viewer, other));
}

#[test]
fn the_dead_see_no_more_than_they_did_alive() {
    let (mut round, viewer, other) = pair(Rules::Deathmatch, at(0.0, 20.0));
    round.kill(viewer);
    round.run(60);
    assert!(!is_sent(&round, viewer, other));
}

#[test]
fn having_been_in_sight_does_not_give_away_a_respawn() {
    let (mut round, viewer, other) = pair(Rules::Deathmatch, at(20.0, 0.0));
    round.game.world.spawn_player(other, Spawn { position: at(0.0, 20.0), yaw: Angle(0) });
    round.run(1);
    assert!(!is_sent(&round, viewer, other));
}

#[test]
fn the_countdown_does_not_give_away_the_spawns() {
    let mut round =
        TestRound::refereed(Builtin::named("foundry").unwrap().load().unwrap(), Rules::Deathmatch, 1);
    let players = [(); 8].map(|()| round.join());
    assert!(
        players.iter().any(|&viewer| players.iter().any(|&it| it != viewer && !is_sent(&round, viewer, it)))
    );
}

#[test]
fn a_hidden_shot_is_a_bearing_that_is_the_same_from_many_places() {
    let heard = |place, mark| {
        let (mut round, viewer, other) = pair(Rules::Deathmatch, place);
        round.fire_at(other, mark);
        round.run(30);
        assert_eq!((round.shots_by(Fighter::Player(other)).len(), told(&round, other).len()), (1, 0));
        let [Effect::Gunfire(heard)] = told(&round, viewer)[..] else { panic!("{:?}", told(&round, viewer)) };
        heard
    };
    let first = heard(at(14.0, 18.0), at(30.0, 30.0));
    assert_eq!(first, heard(at(30.0, 22.0), at(-20.0, 30.0)));
    assert!(first.bearing.direction().abs_diff_eq(at(1.0, 1.0).normalize(), 1e-3) && first.lands.is_none());
    let wall = at(1.0, 2.05) + Vec3::Y;
    assert!(heard(at(14.0, 18.0), wall).lands.unwrap().get().abs_diff_eq(wall, 0.5));
}

#[test]
fn a_hit_by_someone_who_is_hidden_by_then_points_only_roughly() {
    let (mut round, viewer, other) = pair(Rules::Deathmatch, at(30.0, -5.0));
    round.tuning().rifle.gun.speed_mps = 30.0;
    round.tuning().rifle.gun.spread_deg = 0.0;
    round.fire_at(other, Vec3::Y);
    round.run(1);
    round.teleport(other, at(30.0, 20.0));
    round.run(90);
    let yaws = [viewer, other].map(|player| match told(&round, player).last() {
        Some(Effect::Hit { from_yaw, .. }) => *from_yaw,
        last => panic!("{last:?}"),
    });
    assert_eq!(yaws, [-64, -70]);
}

#[test]
fn a_pickup_that_is_taken_out_of_sight_seems_to_be_there_until_one_looks() {
    let (mut round, viewer, other) = pair(Rules::Deathmatch, at(20.0, 20.0));
    let is_there =
        |round: &TestRound| [viewer, other].map(|player| round.game.own(player).status.has_pickup(0));
    assert_eq!(is_there(&round), [true, false]);
    round.teleport(viewer, at(-20.0, 20.0));
    round.run(1);
    assert_eq!(is_there(&round), [false, false]);
}

#[test]
fn a_crowd_keeps_to_the_budget_of_rays_by_sending_whom_it_has_not_looked_at_yet() {
    let mut round = TestRound::refereed(walls(), Rules::Deathmatch, 1);
    let place = |seat: u8| at(f32::from(seat / 2) - 30.0, if seat.is_multiple_of(2) { 20.0 } else { -5.0 });
    let players: Vec<_> = (0..120).map(|seat| round.player_at(place(seat))).collect();
    let withheld = |round: &TestRound| {
        let filter = round.game.visibility.as_ref().unwrap();
        players
            .iter()
            .map(|&a| players.iter().filter(|&&b| filter.withholds(a, b)).count() as u32)
            .sum::<u32>()
    };
    round.run(1);
    assert!((1..=VISIBILITY_RAYS).contains(&withheld(&round)));
    round.run(60);
    assert!(withheld(&round) > 4 * VISIBILITY_RAYS);
}

#[test]
fn no_move_or_look_within_the_lead_sees_a_cell_that_was_called_hidden() {
    let mut rng = Rng::new(1);
    let tuning = ClientTuning::from(&Tuning::default());
    for map in Builtin::all().iter().map(|map| map.load().unwrap()) {
        let mut cache = VisibilityCache::new();
        let mut hidden = 0;
        for _ in 0..3000 {
            let [from, to] = [(); 2].map(|()| *rng.pick(map.navmesh.centres()).unwrap());
            let lag_ticks = rng.between(4.0, 24.0);
            cache.rays_left = Occluders::MAX_RAYS;
            let lead = ViewLead::new(lag_ticks);
            let speed_mps = *rng.pick(&[0.0, tuning.player.run_mps, tuning.slide_mps()]).unwrap();
            let mut avatar = Avatar::default();
            avatar.position = Fine::new(from);
            avatar.velocity = Fine::new(Vec3::X * speed_mps);
            let shoulder = *rng.pick(&[Shoulder::Right, Shoulder::Left]).unwrap();
            let viewer = Location::new(from, Reach::of(&avatar, lead.ticks(), &tuning, &map), shoulder);
            if from.distance(to) < 13.0
                || cache.may_see(viewer, Location::at_rest(to), &map, &tuning).unwrap()
            {
                continue;
            }
            hidden += 1;
            for (lag_ticks, [yaw, pitch]) in [(0.0, [65.0, 30.0]), (lag_ticks, [46.0, 10.0])].repeat(6) {
                let direction = Look::level(Angle(rng.seed() as i16)).forward();
                let yaw_deg = rng.between(-yaw, yaw);
                let facing = (to - from).with_y(0.0).normalize().rotate_y(yaw_deg.to_radians());
                let factor = if direction.dot(facing) >= 0.5 { tuning.movement.sprint_factor } else { 1.0 };
                let wish = direction * tuning.player.run_mps * factor;
                let velocities = (1..=lag_ticks as u8)
                    .map(|tick| avatar.velocity.get().move_towards(wish, 0.5 * f32::from(tick)));
                let run = velocities.sum::<Vec3>() / 60.0;
                let head = from + Vec3::Y * 1.6;
                let feet =
                    from + map.solid.sweep_ball(head, head + run + Vec3::Y * lag_ticks / 24.0, 0.4) - head;
                let toward = Look::along(to - feet);
                let off = |angle: Angle, by: f32| Angle::from_radians(angle.radians() + by.to_radians());
                let look = Look {
                    yaw: off(toward.yaw, yaw_deg),
                    pitch: off(toward.pitch, rng.between(-pitch, pitch)),
                };
                let camera = ShoulderCamera::new(&map.solid, feet, look, shoulder);
                assert!(!is_in_sight(&map.solid, &camera, to), "{from} {to} {camera:?}");
            }
        }
        assert!(hidden > 400, "{hidden}");
    }
}

#[test]
fn a_fill_in_bot_is_handed_everyone_but_plays_exactly_as_it_would_on_what_a_client_is_sent() {
    let mut round =
        TestRound::refereed(Builtin::named("foundry").unwrap().load().unwrap(), Rules::Deathmatch, 1);
    let mut twins: Vec<_> = (0..6).map(|seed| (round.join(), [Bot::new(seed), Bot::new(seed)])).collect();
    let mut withheld = 0;
    for _ in 0..1800 {
        for (id, [told_all, told_less]) in &mut twins {
            let own = &round.game.own(*id);
            let all = round.others(*id);
            let mut less = all.clone();
            less.retain(|(other, body)| round.game.interest(*id, *other, &body.to) != Interest::Hidden);
            withheld += all.len() - less.len();
            let searches = SearchBudget::unlimited();
            let replica = replica_of(&round.game, *id);
            let seen = |others| Observation {
                tick: Tick(round.now() + 1),
                replica: &replica,
                own,
                others,
                searches: &searches,
            };
            let input = told_all.think(&seen(&all)).input;
            assert_eq!(told_less.think(&seen(&less)).input, input);
            *round.intent(*id) = input;
        }
        round.run(1);
    }
    assert!(withheld > 5000 && round.hits().len() > 30, "{withheld}");
}
