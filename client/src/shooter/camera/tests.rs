//! The camera against walls, corners and ceilings, in both occlusion modes.

use std::f32::consts::PI;

use sortie_core::{Angle, Rng};
use sortie_map::{Builtin, Solid};
use sortie_map_import::Blockout;
use sortie_shooter::{Look, ShoulderCamera, is_in_sight, is_near};

use super::follow::{FollowCamera, is_in_the_open};
use crate::round::to_bevy;
use crate::settings::OcclusionMode;
use crate::shooter::testing::bump_into_something;

const MODES: [OcclusionMode; 2] = [OcclusionMode::Fade, OcclusionMode::Rise];

fn shows_the_trooper(camera: &ShoulderCamera) -> bool {
    camera.eye.distance(camera.pivot) >= ShoulderCamera::TOO_CLOSE_M
}

/// Whether the camera is too near to a surface for its near plane, which is 0.1 m ahead of it.
fn clips(solid: &Solid, camera: &ShoulderCamera) -> bool {
    solid.touches_box(camera.eye, glam::Quat::IDENTITY, glam::Vec3::splat(0.09))
}

#[test]
fn strafing_into_a_wall_on_either_side_keeps_the_trooper_in_every_frame() {
    let left = Blockout::floor(40.0).block([-5.4, 0.0, -6.0], [-3.0, 2.6, 6.0]);
    let map = left.block([3.0, 0.0, -6.0], [5.4, 2.6, 6.0]).build().unwrap();
    for mode in MODES {
        for side in [1.0, -1.0] {
            for yaw in [-0.3, 0.0, 0.3] {
                let look = Look { yaw: Angle::from_radians(yaw), pitch: Angle::from_radians(-0.06) };
                let mut follow = FollowCamera::default();
                for frame in 0..120 {
                    let feet = glam::Vec3::X * side * (frame as f32 * 5.0 / 60.0).min(2.598);
                    follow.advance(&map.solid, to_bevy(feet), look, mode, 1.0 / 60.0);
                    assert!(shows_the_trooper(&follow.shoulder), "{feet} {yaw} {:?}", follow.shoulder);
                    assert!(!clips(&map.solid, &follow.shoulder), "{feet} {yaw} {:?}", follow.shoulder);
                }
                assert!(!follow.is_obstructed(&map.solid), "{side} {yaw} {:?}", follow.shoulder);
            }
        }
    }
}

#[test]
fn against_anything_on_either_map_the_camera_is_clear_and_shows_the_trooper_if_there_is_room_behind() {
    let mut rng = Rng::new(2);
    for map in Builtin::all().iter().map(|map| map.load().unwrap()) {
        let solid = &map.solid;
        let mut rescued = 0;
        for _ in 0..8000 {
            let feet = bump_into_something(&map, &mut rng);
            let mode = *rng.pick(&MODES).unwrap();
            let yaw = Angle::from_radians(rng.between(-PI, PI));
            let look = Look { yaw, pitch: Angle::from_radians(rng.between(-0.5, 0.5)) };
            let mut follow = FollowCamera::at(to_bevy(feet));
            follow.advance(solid, follow.feet, look, mode, 10.0);
            let camera = follow.shoulder;
            assert!(!clips(solid, &camera), "{feet} {camera:?}");
            let may_fade = mode == OcclusionMode::Fade && is_in_the_open(solid, camera.eye);
            assert!(may_fade || solid.is_clear(camera.pivot, camera.eye), "{feet} {camera:?}");

            let behind = camera.pivot + glam::Vec3::Y * 0.3 - look.forward() * 1.5;
            if solid.sweep_ball(camera.pivot, behind, 0.3) == behind {
                assert!(shows_the_trooper(&camera), "{feet} {camera:?}");
                let usual = ShoulderCamera::unobstructed(feet, look);
                let drawn_in =
                    ShoulderCamera { eye: solid.sweep_ball(usual.pivot, usual.eye, 0.18), ..usual };
                rescued += u32::from(!shows_the_trooper(&drawn_in));
            }
        }
        assert!(rescued > 20, "{rescued}");
    }
}

#[test]
fn a_camera_that_trails_a_drop_stays_under_a_low_ceiling() {
    let map = Blockout::floor(40.0).block([-5.0, 1.82, -5.0], [5.0, 2.0, 5.0]).build().unwrap();
    let mut follow = FollowCamera::at(to_bevy(glam::Vec3::Y * 0.4));
    follow.advance(&map.solid, to_bevy(glam::Vec3::ZERO), Look::default(), OcclusionMode::Fade, 0.001);
    assert!(follow.shoulder.eye.y < 1.7 && !clips(&map.solid, &follow.shoulder), "{:?}", follow.shoulder);
}

#[test]
fn a_swinging_camera_stays_on_the_players_side_of_every_wall_or_fades_it_from_open_air() {
    let mut rng = Rng::new(1);
    let mut fades = 0;
    for map in Builtin::all().iter().map(|map| map.load().unwrap()) {
        let pickups = map.markers.pickups.iter().map(|&(_, place)| place);
        for feet in map.markers.waypoints.iter().copied().chain(pickups).map(to_bevy) {
            for mode in [OcclusionMode::Fade, OcclusionMode::Rise] {
                let mut follow = FollowCamera::at(feet);
                for frame in 0..60 {
                    let [yaw, pitch] =
                        [frame as f32 * 0.1 - 3.0, rng.between(-0.6, 0.6)].map(Angle::from_radians);
                    follow.advance(&map.solid, feet, Look { yaw, pitch }, mode, rng.between(0.004, 0.25));
                    let ShoulderCamera { pivot, eye, .. } = follow.shoulder;
                    if !map.solid.is_clear(pivot, eye) {
                        assert!(
                            mode == OcclusionMode::Fade && is_in_the_open(&map.solid, eye),
                            "{feet} {eye}"
                        );
                        fades += 1;
                    }
                }
            }
        }
    }
    assert!(fades > 0);
}

#[test]
fn neither_occlusion_mode_shows_a_rival_whom_the_plain_camera_and_the_head_cannot_see() {
    let map = Builtin::named("yard").unwrap().load().unwrap();
    for mode in [OcclusionMode::Fade, OcclusionMode::Rise] {
        let mut concealed = 0;
        let places = map.navmesh.centres().iter().step_by(4);
        for (feet, yaw) in places.flat_map(|&feet| [0, 1, 2, 3].map(|turn| (feet, Angle(turn << 14)))) {
            let mut follow = FollowCamera::at(to_bevy(feet));
            follow.advance(&map.solid, follow.feet, Look::level(yaw), mode, 10.0);
            let plain = ShoulderCamera::new(&map.solid, feet, Look::level(yaw));
            let is_shown =
                |it: &&glam::Vec3| map.solid.is_clear(follow.shoulder.eye, **it + glam::Vec3::Y * 1.1);
            for &rival in map.markers.waypoints.iter().filter(is_shown) {
                let is_hidden = !is_near(feet, rival) && !is_in_sight(&map.solid, &plain, rival);
                if follow.shoulder.eye.distance(plain.eye) > 0.5 && is_hidden {
                    assert!(follow.conceals(&map.solid, to_bevy(rival)), "{feet} {rival}");
                    concealed += 1;
                }
            }
        }
        assert!(concealed > 10, "{concealed}");
    }
}
