//! Finding the way across maps.

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{PlayerId, Rng, TICK_S};
use sortie_map::{Builtin, Crossing, Map, PathStep, Walker};
use sortie_map_import::Blockout;

use super::stationary_guard;
use crate::GuardState::Attack;
use crate::chosen_maps::chosen_maps;
use crate::guards::behaviour::Behaviour;
use crate::random_house::{places_on_foot, random_house};
use crate::testing::{TestRound, at};
use crate::{GuardKind, Rules, Stance};

/// A random place on the navmesh, edges and corners included.
fn random_place(map: &Map, rng: &mut Rng) -> Vec3 {
    let polygon = rng.pick(map.navmesh.polygons()).unwrap();
    let centre = polygon.iter().sum::<Vec3>() / polygon.len() as f32;
    let place = map.navmesh.nearest(centre.lerp(*rng.pick(polygon).unwrap(), rng.between(0.0, 1.0))).unwrap();
    Walker::settle(&map.solid, place).unwrap_or(place)
}

/// How long the link of a step takes, if it has one.
fn crossing_s(map: &Map, step: PathStep) -> f32 {
    let PathStep::Cross(link) = step else { return 0.0 };
    let mut crossing = Crossing::new(link);
    while !crossing.is_over() {
        crossing.step(&map.solid);
    }
    crossing.ticks as f32 * TICK_S
}

/// Sends one guard on each trip, all at once. Each must arrive on foot, in little more than the time
/// that its path takes, plus `grace_s`.
fn send(name: &str, map: &Arc<Map>, trips: &[[Vec3; 2]], grace_s: f32) {
    let mut round = TestRound::sandbox_on(map.clone(), Rules::Assault);
    let mut travellers = Vec::new();
    for &[from, to] in trips {
        let kind = [GuardKind::Rifleman, GuardKind::Rusher][(from.x.to_bits() % 2) as usize];
        let path = map.navmesh.path(from, to).unwrap();
        let starts = [from].into_iter().chain(path.iter().map(|step| step.end()));
        let length_m: f32 = starts.zip(&path).map(|(start, step)| start.distance(step.corner())).sum();
        let links_s: f32 = path.iter().map(|&step| crossing_s(map, step)).sum();
        let due = (1.1 * length_m / round.tuning().guard(kind).run_mps + links_s + grace_s) / TICK_S;
        let number = round.guard_at(kind, from);
        round.guard(number).investigate(to, Default::default());
        travellers.push((number, round.guard(number).walker(), due as u32));
    }
    while !travellers.is_empty() {
        round.run(1);
        let now = round.now();
        travellers.retain_mut(|(index, last, due)| {
            let guard = round.guard(*index);
            let [from, to] = trips[usize::from(*index)];
            let feet = guard.feet;
            let is_clear_of_walls =
                |way: &Vec3| map.solid.is_clear(feet + Vec3::Y, feet + Vec3::Y + *way * 0.3);
            assert!(
                [Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z].iter().all(is_clear_of_walls),
                "{name}: in a wall at {feet}, on the way from {from} to {to}"
            );
            let is_falling = guard.body(0).stance.contains(Stance::AIRBORNE);
            let before = std::mem::replace(last, guard.walker());
            let stride = feet - before.feet;
            // Only a jump pad gives a guard a velocity that is worth more than the usual limit. A guard also
            // steps onto the start of its link.
            let flown_m = [before, *last].map(|it| it.velocity.with_y(0.0).length() * TICK_S + 0.11);
            assert!(now <= *due, "{name}: stuck at {feet} between {from} and {to}");
            assert!(
                stride.with_y(0.0).length() < flown_m.into_iter().fold(0.2, f32::max)
                    && (stride.y.abs() < 0.45 || is_falling),
                "{name}: leapt {stride} to {feet}"
            );
            let has_arrived = matches!(guard.behaviour, Behaviour::Search { arrived: Some(_), .. });
            assert!(!has_arrived || feet.distance(to) < 1.5, "{name}: stopped at {feet}, short of {to}");
            !has_arrived
        });
    }
}

fn send_1000(name: &str, at_once: usize, grace_s: f32) {
    let map = Builtin::named(name).unwrap().load().unwrap();
    let mut rng = Rng::new(at_once as u64);
    let trips: Vec<_> = (0..1000).map(|_| [(); 2].map(|()| random_place(&map, &mut rng))).collect();
    for trips in trips.chunks(at_once) {
        send(name, &map, trips, grace_s);
    }
}

#[test]
fn lone_guards_sent_between_1000_pairs_of_points_in_the_yard_all_arrive() {
    send_1000("yard", 1, 0.5);
}

#[test]
fn lone_guards_sent_between_1000_pairs_of_points_in_the_foundry_all_arrive() {
    send_1000("foundry", 1, 0.5);
}

#[test]
fn crowds_sent_between_1000_pairs_of_points_in_the_yard_all_arrive() {
    send_1000("yard", 40, 4.0);
}

#[test]
fn crowds_sent_between_1000_pairs_of_points_in_the_foundry_all_arrive() {
    send_1000("foundry", 40, 4.0);
}

#[test]
fn guards_get_round_the_ends_of_thin_walls_however_they_are_strewn() {
    let mut rng = Rng::new(1004);
    for layout in 0..8 {
        let strewn = (0..25).fold(Blockout::floor(30.0), |map, _| {
            let [x, z] = [(); 2].map(|()| rng.between(-14.0, 9.0));
            let [wide, deep] =
                if rng.chance(0.5) { [rng.between(0.1, 5.0), 0.05] } else { [0.05, rng.between(0.1, 5.0)] };
            map.block([x, 0.0, z], [x + wide, 3.0, z + deep])
        });
        let map = Arc::new(strewn.build().unwrap());
        for _ in 0..50 {
            send(&format!("layout {layout}"), &map, &[[(); 2].map(|()| random_place(&map, &mut rng))], 0.5);
        }
    }
}

#[test]
fn wherever_a_body_can_walk_in_a_random_house_a_guard_arrives() {
    let seeds = std::env::var("HOUSES").map_or(30, |count| count.parse().unwrap());
    let mut trips_between_storeys = 0;
    for seed in 0..seeds {
        let map = random_house(seed);
        let start = map.markers.spawns[0].position;
        assert!(
            !map.solid.is_clear(start + Vec3::Y, start + Vec3::Y * 9.0),
            "house {seed}: play is on the roof"
        );
        let places = places_on_foot(&map.solid, start);
        for &place in &places {
            // A body can stand with its axis past a ledge by its radius, which a guard does not.
            let nearest = map.navmesh.nearest(place);
            assert!(
                nearest.is_some_and(|point| point.distance(place) < 0.9),
                "house {seed}: {nearest:?} for {place}"
            );
        }
        let mut rng = Rng::new(seed);
        for _ in 0..20 {
            let [from, to] = [(); 2].map(|()| *rng.pick(&places).unwrap());
            let from = map.navmesh.nearest(from).unwrap();
            let from = Walker::settle(&map.solid, from).unwrap_or(from);
            trips_between_storeys += u64::from((from.y - to.y).abs() > 2.0);
            send(&format!("house {seed}"), &map, &[[from, to]], 0.5);
        }
    }
    assert!(trips_between_storeys > 5 * seeds, "{trips_between_storeys}");
}

#[test]
#[ignore = "plays the files in MAPS"]
fn chosen_maps_are_crossed_between_all_their_waypoints() {
    for (path, map) in chosen_maps() {
        for &from in &map.markers.waypoints {
            for &to in &map.markers.waypoints {
                send(&path, &map, &[[from, to]], 0.5);
            }
        }
    }
}

#[test]
fn a_guard_that_is_shot_in_a_drop_still_lands() {
    let deck = Blockout::floor(30.0)
        .ramp([-14.0, 0.0, -2.0], [-8.0, 4.0, 2.0])
        .block([-8.0, 0.0, -2.0], [9.0, 4.0, 2.0]);
    let mut round = TestRound::sandbox_on(Arc::new(deck.build().unwrap()), Rules::Assault);
    round.guard_at(GuardKind::Rifleman, Vec3::new(7.0, 4.0, 0.0));
    round.guard(0).investigate(Vec3::new(13.0, 0.0, 0.0), Default::default());
    round.until(120, |round| round.guard(0).body(0).stance.contains(Stance::AIRBORNE));
    round.guard(0).take_damage(u16::MAX, PlayerId(0), Vec3::ZERO, Default::default());
    round.run(90);
    assert_eq!((round.guard(0).feet.y, round.guard(0).body(0).stance), (0.0, Stance::DEAD));
}

#[test]
fn a_guard_shoved_off_a_ramp_does_not_take_the_floor_below_for_its_goal() {
    let deck = Blockout::floor(30.0)
        .ramp([0.0, 0.0, -1.5], [6.0, 3.0, 1.5])
        .block([6.0, 2.8, -1.5], [12.0, 3.0, 1.5]);
    let mut round = TestRound::sandbox_on(Arc::new(deck.build().unwrap()), Rules::Assault);
    let goal = Vec3::new(9.0, 3.0, 0.0);
    round.guard_at(GuardKind::Rifleman, Vec3::X * -2.0);
    round.guard(0).investigate(goal, Default::default());
    round.until(200, |round| round.guard(0).feet.x > 7.5);
    round.guard(0).feet.y = 0.0;
    round.until(600, |round| matches!(round.guard(0).behaviour, Behaviour::Search { arrived: Some(_), .. }));
    assert!(round.guard(0).feet.distance(goal) < 1.0);
}

#[test]
fn two_packs_that_swap_places_get_past_each_other() {
    for builtin in Builtin::all() {
        let map = builtin.load().unwrap();
        let mut rng = Rng::new(3);
        for _ in 0..15 {
            let [a, b] = [(); 2].map(|()| random_place(&map, &mut rng));
            send(builtin.name, &map, &[[a, b], [b, a]].repeat(6), 10.0);
        }
    }
}

#[test]
fn guards_keep_apart_from_each_other_and_from_the_player() {
    let mut round = stationary_guard(Vec3::ZERO);
    round.tuning().rusher.gun.damage = 0;
    round.tuning().tactics.flank = false;
    round.tuning().tactics.throw_grenades = false;
    for _ in 0..11 {
        round.guard_at(GuardKind::Rusher, Vec3::ZERO);
    }
    round.player_at(at(0.0, 19.0));
    round.run(480);
    assert!((0..12).all(|guard| round.state(guard) == Attack));
    let crowd: Vec<Vec3> = (0..12).map(|guard| round.guard(guard).feet).chain([at(0.0, 19.0)]).collect();
    for (index, one) in crowd.iter().enumerate() {
        assert!(
            crowd[..index].iter().all(|other| one.distance(*other) > 2.0 * Walker::RADIUS_M),
            "{crowd:?}"
        );
    }
}

#[test]
fn a_patrol_goes_from_waypoint_to_waypoint() {
    let map = Builtin::named("foundry").unwrap().load().unwrap();
    let mut round = TestRound::sandbox_on(map.clone(), Rules::Assault);
    round.guard_at(GuardKind::Rifleman, map.markers.spawns[0].position);
    let mut visited = Vec::new();
    round.until(12_000, |round| {
        if let Behaviour::Patrol { waypoint: Some(goal) } = round.guard(0).behaviour
            && goal.distance(round.guard(0).feet) < 1.0
            && !visited.contains(&goal)
        {
            visited.push(goal);
        }
        visited.len() == 5
    });
    assert!(visited.iter().all(|place| map.markers.waypoints.contains(place)));
}
