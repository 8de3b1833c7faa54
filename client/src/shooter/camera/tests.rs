//! The camera against walls, corners and ceilings, in both occlusion modes.

use std::f32::consts::PI;

use sortie_core::{Angle, Rng};
use sortie_map::{Builtin, Solid};
use sortie_map_import::Blockout;
use sortie_shooter::{Height, Look, Shoulder, ShoulderCamera, is_in_sight, is_near};

use super::follow::{FollowCamera, SubjectPose, is_in_the_open};
use crate::round::to_bevy;
use crate::settings::OcclusionMode;
use crate::shooter::testing::bump_into_something;

const MODES: [OcclusionMode; 2] = [OcclusionMode::Fade, OcclusionMode::Rise];
const SHOULDERS: [Shoulder; 2] = [Shoulder::Right, Shoulder::Left];
const FRAME_S: f32 = 1.0 / 60.0;

fn standing(feet: glam::Vec3) -> SubjectPose {
    SubjectPose { feet: to_bevy(feet), ..SubjectPose::default() }
}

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
                    follow.advance(&map.solid, standing(feet), look, mode, FRAME_S);
                    assert!(shows_the_trooper(&follow.shoulder), "{feet} {yaw} {:?}", follow.shoulder);
                    assert!(!clips(&map.solid, &follow.shoulder), "{feet} {yaw} {:?}", follow.shoulder);
                }
                assert!(!follow.is_obstructed(&map.solid), "{side} {yaw} {:?}", follow.shoulder);
            }
        }
    }
}

#[test]
fn against_anything_on_any_map_the_camera_is_clear_and_shows_the_trooper_if_there_is_room_behind() {
    const MIN_RESCUES: u32 = 20;
    let mut rng = Rng::new(2);
    for map in Builtin::all().iter().map(|map| map.load().unwrap()) {
        let solid = &map.solid;
        let mut rescued = 0;
        for tries in 0..40_000 {
            // An open map has few awkward places, so it takes more tries to meet enough of them.
            if tries >= 8000 && rescued > MIN_RESCUES {
                break;
            }
            let feet = bump_into_something(&map, &mut rng);
            let mode = *rng.pick(&MODES).unwrap();
            let yaw = Angle::from_radians(rng.between(-PI, PI));
            let look = Look { yaw, pitch: Angle::from_radians(rng.between(-0.5, 0.5)) };
            let shoulder = *rng.pick(&SHOULDERS).unwrap();
            let pose = SubjectPose { shoulder, ..standing(feet) };
            let mut follow = FollowCamera::at(pose);
            follow.advance(solid, pose, look, mode, 10.0);
            let camera = follow.shoulder;
            assert!(!clips(solid, &camera), "{feet} {camera:?}");
            let may_fade = mode == OcclusionMode::Fade && is_in_the_open(solid, camera.eye);
            assert!(may_fade || solid.is_clear(camera.pivot, camera.eye), "{feet} {camera:?}");

            let behind = camera.pivot + glam::Vec3::Y * 0.3 - look.forward() * 1.5;
            if solid.sweep_ball(camera.pivot, behind, 0.3) == behind {
                assert!(shows_the_trooper(&camera), "{feet} {camera:?}");
                let usual = ShoulderCamera::unobstructed(feet, look, shoulder);
                let drawn_in =
                    ShoulderCamera { eye: solid.sweep_ball(usual.pivot, usual.eye, 0.18), ..usual };
                rescued += u32::from(!shows_the_trooper(&drawn_in));
            }
        }
        assert!(rescued > MIN_RESCUES, "{rescued}");
    }
}

#[test]
fn a_camera_that_trails_a_drop_stays_under_a_low_ceiling() {
    let map = Blockout::floor(40.0).block([-5.0, 1.82, -5.0], [5.0, 2.0, 5.0]).build().unwrap();
    let mut follow = FollowCamera::at(standing(glam::Vec3::Y * 0.4));
    follow.advance(&map.solid, standing(glam::Vec3::ZERO), Look::default(), OcclusionMode::Fade, 0.001);
    assert!(follow.shoulder.eye.y < 1.7 && !clips(&map.solid, &follow.shoulder), "{:?}", follow.shoulder);
}

#[test]
fn a_swinging_camera_stays_on_the_players_side_of_every_wall_or_fades_it_from_open_air() {
    let mut rng = Rng::new(1);
    let mut fades = 0;
    for map in Builtin::all().iter().map(|map| map.load().unwrap()) {
        let pickups = map.markers.pickups.iter().map(|&(_, place)| place);
        for feet in map.markers.waypoints.iter().copied().chain(pickups) {
            for mode in [OcclusionMode::Fade, OcclusionMode::Rise] {
                let mut follow = FollowCamera::at(standing(feet));
                for frame in 0..60 {
                    let [yaw, pitch] =
                        [frame as f32 * 0.1 - 3.0, rng.between(-0.6, 0.6)].map(Angle::from_radians);
                    let pose = SubjectPose { shoulder: SHOULDERS[frame / 15 % 2], ..standing(feet) };
                    follow.advance(&map.solid, pose, Look { yaw, pitch }, mode, rng.between(0.004, 0.25));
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
            let mut follow = FollowCamera::at(standing(feet));
            follow.advance(&map.solid, standing(feet), Look::level(yaw), mode, 10.0);
            let plain = ShoulderCamera::new(&map.solid, feet, Look::level(yaw), Shoulder::Right);
            let is_shown =
                |it: &&glam::Vec3| map.solid.is_clear(follow.shoulder.eye, **it + glam::Vec3::Y * 1.1);
            for &rival in map.markers.waypoints.iter().filter(is_shown) {
                let is_hidden = !is_near(feet, rival) && !is_in_sight(&map.solid, &plain, rival);
                if follow.shoulder.eye.distance(plain.eye) > 0.5 && is_hidden {
                    assert!(follow.conceals(&map.solid, to_bevy(rival), 0.0), "{feet} {rival}");
                    concealed += 1;
                }
            }
        }
        assert!(concealed > 10, "{concealed}");
    }
}

#[test]
fn a_rival_who_crouches_behind_low_cover_is_concealed_from_the_raised_camera() {
    let wall_behind = Blockout::floor(60.0).block([-5.0, 0.0, 0.5], [5.0, 6.0, 1.0]);
    let map = wall_behind.block([-5.0, 0.0, -14.6], [5.0, 1.1, -13.6]).build().unwrap();
    let mut follow = FollowCamera::default();
    follow.advance(&map.solid, SubjectPose::default(), Look::default(), OcclusionMode::Rise, 10.0);
    let rival = to_bevy(glam::Vec3::NEG_Z * 15.0);
    assert_eq!([0.0, 0.75].map(|lowered_m| follow.conceals(&map.solid, rival, lowered_m)), [false, true]);
    assert!(follow.sees(&map.solid, to_bevy(glam::Vec3::NEG_Z * 12.0), 0.75), "a crouch in the open shows");
}

/// The camera in each frame of a second in the open, which begins with a player standing at the origin.
fn cameras_in_the_open(look: Look, pose_at: impl Fn(f32) -> SubjectPose) -> Vec<ShoulderCamera> {
    let map = Blockout::floor(40.0).build().unwrap();
    let mut follow = FollowCamera::default();
    let advance = |frame: u8| {
        follow.advance(&map.solid, pose_at(f32::from(frame) * FRAME_S), look, OcclusionMode::Fade, FRAME_S);
        follow.shoulder
    };
    (0..60).map(advance).collect()
}

fn longest_step_m(cameras: &[ShoulderCamera]) -> f32 {
    cameras.windows(2).map(|pair| pair[0].eye.distance(pair[1].eye)).fold(0.0, f32::max)
}

#[test]
fn a_swap_eases_to_the_other_shoulder_and_the_helmet_never_crosses_the_crosshair() {
    const HELMET_M: f32 = 0.21;
    for pitch in [-0.6, -0.06, 0.4] {
        let look = Look { pitch: Angle::from_radians(pitch), ..Look::default() };
        let cameras =
            cameras_in_the_open(look, |_| SubjectPose { shoulder: Shoulder::Left, ..SubjectPose::default() });
        for camera in &cameras {
            let to_head = (camera.pivot - camera.eye).reject_from(look.forward());
            assert!(to_head.length() > 2.0 * HELMET_M && camera.look == look, "{camera:?}");
        }
        assert!(cameras[0].eye.x > 0.4 && cameras[20].eye.x < -0.7 && longest_step_m(&cameras) < 0.3);
        let settled = ShoulderCamera::unobstructed(glam::Vec3::ZERO, look, Shoulder::Left);
        assert!(cameras[59].eye.abs_diff_eq(settled.eye, 0.01), "{:?}", cameras[59]);
    }
}

#[test]
fn a_crouch_eases_the_camera_down_to_where_the_server_expects_it() {
    let crouched = SubjectPose { height: Height::CROUCHED, ..SubjectPose::default() };
    let cameras = cameras_in_the_open(Look::default(), |_| crouched);
    let lowered = glam::Vec3::NEG_Y * Height::CROUCHED.camera_drop_m();
    let settled = ShoulderCamera::unobstructed(lowered, Look::default(), Shoulder::Right);
    assert!(cameras[0].eye.y > settled.eye.y + 0.2 && longest_step_m(&cameras) < 0.08);
    assert!(cameras[20].eye.abs_diff_eq(settled.eye, 0.01), "{:?}", cameras[20]);
}

#[test]
fn the_camera_rises_through_a_mantle_with_no_jolt_at_either_end() {
    const CLIMB_MPS: f32 = 4.0;
    const LEDGE_M: f32 = 1.3;
    let cameras = cameras_in_the_open(Look::default(), |seconds| {
        let height_m = (CLIMB_MPS * (seconds - 0.1)).clamp(0.0, LEDGE_M);
        SubjectPose {
            is_mantling: height_m > 0.0 && height_m < LEDGE_M,
            ..standing(glam::Vec3::Y * height_m)
        }
    });
    let speeds_mps: Vec<f32> =
        cameras.windows(2).map(|pair| (pair[1].eye.y - pair[0].eye.y) / FRAME_S).collect();
    for pair in speeds_mps.windows(2) {
        assert!((pair[1] - pair[0]).abs() < CLIMB_MPS / 6.0, "{speeds_mps:?}");
    }
    assert!((cameras[59].eye.y - cameras[0].eye.y - LEDGE_M).abs() < 0.01);
}
