//! Aiming by the crosshair and by the classic controls, and what the shot then hits.

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{Angle, PlayerId, Rng};
use sortie_map_import::Blockout;

use crate::combat::{CHEST_M, HEAD_M};
use crate::testing::{TestRound, WALL, at};
use crate::{Effect, Fighter, Look, Pellet, Rules, Shoulder, ShoulderCamera};

/// Turns a player until the crosshair is on `point`, fires as a client does, and returns the camera.
fn fire_by_crosshair(round: &mut TestRound, id: PlayerId, point: Vec3) -> ShoulderCamera {
    let feet = round.player(id).feet();
    let map = round.replica.map.clone();
    let mut camera = ShoulderCamera::new(&map.solid, feet, Look::along(point - feet), Shoulder::Right);
    for _ in 0..200 {
        camera = ShoulderCamera::new(&map.solid, feet, Look::along(point - camera.eye), Shoulder::Right);
    }
    assert!(off_crosshair_m(&camera, point) < 0.02, "the crosshair cannot be put on {point}");
    round.intent(id).yaw = camera.look.yaw;
    let muzzle = round.muzzle(id);
    round.fire_along(id, round.replica.aim(&camera, muzzle, &round.others(id)));
    round.run(30);
    camera
}

fn off_crosshair_m(camera: &ShoulderCamera, point: Vec3) -> f32 {
    (point - camera.eye).reject_from(camera.look.forward()).length()
}

fn first_bullet(round: &TestRound) -> Pellet {
    let (_, Effect::Shot(shot)) = round.log[0] else { panic!("{:?}", round.log) };
    round.replica.pellets(shot).next().unwrap()
}

#[test]
fn a_shot_at_a_wall_lands_under_the_crosshair_at_1_10_and_50_m() {
    let mut rng = Rng::new(1);
    for distance in [1.0, 10.0, 50.0] {
        for _ in 0..50 {
            let mut round = TestRound::sandbox(Rules::Deathmatch);
            let shooter = round.player_at(WALL + at(0.0, -distance));
            let point = WALL + Vec3::new(rng.between(0.3, 1.0), rng.between(1.0, 2.2), 0.0);
            let camera = fire_by_crosshair(&mut round, shooter, point);
            let bullet = first_bullet(&round);
            let miss_m = off_crosshair_m(&camera, bullet.after(bullet.reach_m));
            assert!(bullet.strikes_map && miss_m < 0.03, "{miss_m} m off at {distance} m");
        }
    }
}

#[test]
fn a_shot_at_a_body_or_a_head_lands_under_the_crosshair_at_1_10_and_50_m() {
    let mut rng = Rng::new(2);
    for distance in [1.0, 10.0, 50.0] {
        for (height, is_head) in [(CHEST_M, false), (HEAD_M, true)].repeat(25) {
            let mut round = TestRound::sandbox(Rules::Deathmatch);
            let facing = Look::level(Angle::from_radians(rng.between(-0.5, 0.5)));
            let place = facing.forward() * (distance + 0.35);
            let shooter = round.player_at(Vec3::ZERO);
            let target = round.player_at(place);
            let camera = fire_by_crosshair(&mut round, shooter, place.with_y(height));
            let [(victim, head, point)] = round.hits()[..] else { panic!("a miss at {distance} m") };
            assert_eq!((victim, head), (Fighter::Player(target), is_head), "{distance} m");
            let miss_m = off_crosshair_m(&camera, point);
            assert!(miss_m < 0.04, "{miss_m} m off at {distance} m");
        }
    }
}

#[test]
fn cover_before_the_muzzle_stops_a_shot_that_the_camera_sees_past() {
    let low_wall = Blockout::floor(30.0).block([-3.0, 0.0, -0.55], [3.0, 1.45, -0.5]);
    let corner = Blockout::floor(30.0).block([-3.0, 0.0, -0.55], [0.35, 3.0, -0.5]);
    for cover in [low_wall, corner] {
        let mut round = TestRound::sandbox_on(Arc::new(cover.build().unwrap()), Rules::Deathmatch);
        let shooter = round.player_at(Vec3::ZERO);
        round.player_at(at(0.75, 12.0));
        let chest = at(0.75, 12.0).with_y(CHEST_M);
        let camera = fire_by_crosshair(&mut round, shooter, chest);
        assert!(round.replica.map.solid.is_clear(camera.eye, chest));
        assert!(round.hits().is_empty() && first_bullet(&round).reach_m < 0.3);
    }
}

#[test]
fn a_muzzle_pressed_to_a_thin_wall_stays_on_its_own_side() {
    for degrees in (-80..=80).step_by(5) {
        let mut round = TestRound::sandbox(Rules::Deathmatch);
        let shooter = round.player_at(WALL + at(0.0, -1.0));
        round.intent(shooter).set_run(0.0, 1.0);
        round.run(30);
        round.intent(shooter).yaw = Angle::from_radians((degrees as f32).to_radians());
        round.fire_along(shooter, Vec3::NEG_Z);
        round.run(1);
        assert!(first_bullet(&round).reach_m < 0.6, "{degrees}°");
    }
}

#[test]
fn automatic_pitch_meets_the_nearest_target_in_sight_ahead_and_is_otherwise_level() {
    let pitch_and_victims = |lane: Vec3, targets: &[Vec3]| {
        let mut round = TestRound::sandbox(Rules::Deathmatch);
        let shooter = round.player_at(lane + at(-0.2, -5.0));
        for &place in targets {
            round.player_at(lane + place);
        }
        let muzzle = round.muzzle(shooter);
        let direction = round.replica.auto_pitch(muzzle, Angle(0), &round.others(shooter));
        assert!(direction.x == 0.0 && direction.is_normalized());
        round.fire_along(shooter, direction);
        round.run(10);
        (Look::along(direction).pitch.radians().to_degrees().round(), round.victims())
    };
    let above = at(0.0, 5.3).with_y(6.0);
    let far = at(0.0, 20.0);
    assert_eq!(pitch_and_victims(Vec3::ZERO, &[far, above]), (30.0, vec![Fighter::Player(PlayerId(2))]));
    assert_eq!(pitch_and_victims(Vec3::ZERO, &[above + Vec3::X * 0.8]), (30.0, vec![]));
    assert_eq!(pitch_and_victims(Vec3::ZERO, &[above + Vec3::X * 2.0, above.with_z(15.0)]), (0.0, vec![]));
    assert_eq!(pitch_and_victims(WALL, &[at(0.0, 5.3).with_y(2.0)]), (0.0, vec![]));
}

#[test]
fn the_shapes_that_are_drawn_are_those_that_are_hit() {
    let mut round = TestRound::sandbox(Rules::Assault);
    let viewer = round.player_at(Vec3::ZERO);
    round.guard_at(crate::GuardKind::Heavy, at(3.0, 9.0));
    let (_, body) = round.others(viewer)[0];
    let shapes = round.replica.hit_shapes(&body).unwrap();
    let balls = shapes.body.map(|end| (end, shapes.body_radius_m));
    for (centre, radius) in balls.into_iter().chain([(shapes.head, shapes.head_radius_m)]) {
        let touches =
            |aside: Vec3| round.replica.touches(&body, centre + aside - Vec3::Z, centre + aside + Vec3::Z);
        assert_eq!([0.99, 1.01].map(|share| touches(Vec3::X * radius * share)), [true, false]);
    }
}
