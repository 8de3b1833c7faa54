//! Sprinting, crouching, sliding, mantling, jump pads, and jumps that are pressed a little early or late.

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use sortie_core::{Angle, PlayerId, Rng, TICK_HZ};
use sortie_map::{JumpPad, Map};
use sortie_map_import::Blockout;

use crate::combat::{CHEST_M, HEAD_M};
use crate::testing::{TestRound, at};
use crate::{Fighter, Gait, Height, Rules, Shoulder};

const PAD: JumpPad = JumpPad { position: Vec3::new(30.0, 0.0, 0.0), target: Vec3::new(30.0, 6.0, -20.0) };
/// The near faces of the course's blocks are this far ahead of the origin.
const BLOCKS_M: f32 = 10.0;
/// How far to the right each block is.
const LOW_COVER_M: f32 = -10.0;
const LEDGE_M: f32 = -20.0;
const HIGH_WALL_M: f32 = -30.0;

fn course() -> Arc<Map> {
    static COURSE: LazyLock<Arc<Map>> = LazyLock::new(|| {
        let mut blockout = Blockout::floor(90.0).block([26.0, 0.0, -24.0], [34.0, 6.0, -17.0]);
        for (x, height_m, depth_m) in [(LOW_COVER_M, 1.1, 0.4), (LEDGE_M, 2.2, 8.0), (HIGH_WALL_M, 2.5, 8.0)]
        {
            blockout = blockout.block([x - 3.0, 0.0, -BLOCKS_M - depth_m], [x + 3.0, height_m, -BLOCKS_M]);
        }
        let mut map = blockout.build().unwrap();
        map.markers.pickups.clear();
        map.markers.pads = vec![PAD];
        Arc::new(map)
    });
    COURSE.clone()
}

/// A player at `feet` who holds forward.
fn runner(feet: Vec3) -> (TestRound, PlayerId) {
    let mut round = TestRound::sandbox_on(course(), Rules::Deathmatch);
    let id = round.player_at(feet);
    round.intent(id).set_run(0.0, 1.0);
    (round, id)
}

/// A player at a full sprint.
fn sprinter() -> (TestRound, PlayerId) {
    let (mut round, id) = runner(at(0.0, -40.0));
    round.intent(id).sprinting = true;
    round.run(20);
    (round, id)
}

fn speed_mps(round: &mut TestRound, id: PlayerId) -> f32 {
    round.player(id).avatar.velocity.get().with_y(0.0).length()
}

#[test]
fn a_sprint_is_faster_than_a_run_but_only_forward_and_a_crouch_is_slower() {
    for (right, forward, crouching, expected_mps) in [
        (0.0, 1.0, false, 7.25),
        (1.0, 1.0, false, 7.25),
        (1.0, 0.0, false, 5.0),
        (0.0, -1.0, false, 3.75),
        (0.0, 1.0, true, 2.5),
    ] {
        let (mut round, id) = runner(Vec3::ZERO);
        round.intent(id).set_run(right, forward);
        round.intent(id).sprinting = true;
        round.intent(id).crouching = crouching;
        round.run(30);
        assert!((speed_mps(&mut round, id) - expected_mps).abs() < 0.01, "{right}, {forward}, {crouching}");
    }
}

#[test]
fn one_click_ends_a_sprint_and_fires_once_the_weapon_is_up() {
    for raise_ticks in [0, 7, 30] {
        let (mut round, id) = sprinter();
        round.tuning().movement.raise_ticks = raise_ticks;
        let clicked_at = round.now() + 1;
        round.fire_along(id, Vec3::NEG_Z);
        round.run(60);
        assert_eq!(round.shots_by(Fighter::Player(id)), [clicked_at + u32::from(raise_ticks)]);
        assert_eq!(round.player(id).avatar.gait(), Gait::Sprinting);
    }
}

#[test]
fn a_slide_gains_speed_from_a_sprint_can_fire_and_ends_in_a_crouch() {
    let (mut round, id) = sprinter();
    round.intent(id).crouching = true;
    round.run(8);
    assert_eq!((speed_mps(&mut round, id), round.player(id).avatar.height), (10.0, Height::CROUCHED));
    round.intent(id).firing = true;
    let start = round.player(id).feet();
    round.until(120, |round| round.player(id).avatar.gait() == Gait::Crouching);
    assert!((6.5..8.0).contains(&round.player(id).feet().distance(start)));
    assert!(round.shots_by(Fighter::Player(id)).len() >= 8);
}

#[test]
fn a_jump_out_of_a_slide_keeps_its_speed_unless_the_player_pulls_back() {
    for (forward, expected_mps) in [(1.0, 8.8..9.2), (0.0, 8.8..9.2), (-1.0, 1.0..2.5)] {
        let (mut round, id) = sprinter();
        round.intent(id).crouching = true;
        round.run(8);
        round.intent(id).jumps.press();
        round.run(1);
        round.intent(id).set_run(0.0, forward);
        round.until(60, |round| round.player(id).avatar.grounded);
        let landing_mps = speed_mps(&mut round, id);
        assert!(expected_mps.contains(&landing_mps), "{landing_mps} m/s for {forward}");
    }
}

#[test]
fn no_mashing_of_keys_goes_faster_than_a_fresh_slide() {
    for seed in 0..20 {
        let mut rng = Rng::new(seed);
        let (mut round, id) = sprinter();
        let mut top_mps: f32 = 0.0;
        for _ in 0..300 {
            let intent = round.intent(id);
            intent.crouching ^= rng.chance(0.1);
            intent.set_run(rng.between(-1.0, 1.0), 1.0);
            intent.yaw = Angle::from_radians(rng.between(-0.2, 0.2));
            if rng.chance(0.03) {
                intent.jumps.press();
            }
            round.run(1);
            top_mps = top_mps.max(speed_mps(&mut round, id));
        }
        assert!((7.0..10.01).contains(&top_mps), "{top_mps} m/s with seed {seed}");
    }
}

#[test]
fn a_jump_at_a_ledge_climbs_it_up_to_a_limit_and_nobody_fires_meanwhile() {
    for (right_m, top_m) in [(LEDGE_M, 2.2), (HIGH_WALL_M, 0.0)] {
        let (mut round, id) = runner(at(right_m, BLOCKS_M - 2.0));
        round.intent(id).firing = true;
        round.run(12);
        round.intent(id).jumps.press();
        for _ in 0..TICK_HZ {
            round.run(1);
            let has_fired = round.shots_by(Fighter::Player(id)).contains(&round.now());
            assert!(!has_fired || round.player(id).avatar.gait() != Gait::Mantling);
        }
        assert!((round.player(id).feet().y - top_m).abs() < 0.01, "{}", round.player(id).feet());
    }
}

#[test]
fn a_pad_lands_a_player_on_its_target_however_they_enter_it() {
    for (sprinting, crouching, aside_m) in [(false, false, 0.0), (true, false, 0.7), (false, true, -0.5)] {
        let (mut round, id) = runner(PAD.position + at(aside_m, -4.0));
        round.intent(id).sprinting = sprinting;
        round.intent(id).crouching = crouching;
        round.until(120, |round| round.player(id).avatar.gait() == Gait::Launched);
        round.until(180, |round| round.player(id).avatar.grounded);
        assert!(round.player(id).feet().distance(PAD.target) < 0.3, "{}", round.player(id).feet());
        assert!((speed_mps(&mut round, id) - if crouching { 10.0 } else { 5.0 }).abs() < 0.01);
    }
}

#[test]
fn a_jump_counts_just_after_an_edge_and_just_before_a_landing() {
    let jumps_after_edge = |ticks: u32| {
        let (mut round, id) = runner(at(LEDGE_M, BLOCKS_M + 6.0).with_y(2.2));
        round.until(120, |round| !round.player(id).avatar.grounded);
        round.run(ticks - 1);
        round.intent(id).jumps.press();
        round.run(1);
        round.player(id).avatar.velocity.get().y > 5.0
    };
    assert_eq!([1, 6, 7].map(jumps_after_edge), [true, true, false]);

    let jumps_before_landing = |ticks: u32| {
        let (mut round, id) = runner(Vec3::ZERO);
        round.intent(id).jumps.press();
        let air_ticks = round.until(60, |round| round.player(id).avatar.grounded);
        round.intent(id).jumps.press();
        round.run(air_ticks - ticks);
        round.intent(id).jumps.press();
        round.run(ticks + 2);
        !round.player(id).avatar.grounded
    };
    assert_eq!([1, 5, 7].map(jumps_before_landing), [true, true, false]);
}

#[test]
fn a_player_who_crouches_behind_low_cover_can_neither_be_hit_nor_fire_over_it() {
    let hiding_place = at(LOW_COVER_M, BLOCKS_M + 0.85);
    for (crouching, lag_ticks, range_m) in
        [(false, 0.0, 10.0), (true, 0.0, 10.0), (true, 20.0, 10.0), (true, 20.0, 40.0)]
    {
        let mut round = TestRound::sandbox_on(course(), Rules::Deathmatch);
        round.tuning().rifle.gun.damage = 1;
        round.lag_ticks = lag_ticks;
        let shooter = round.player_at(hiding_place + at(0.0, -range_m));
        let hider = round.player_at(hiding_place);
        round.intent(hider).crouching = crouching;
        round.run(30);
        for step in 0..25 {
            round.fire_at(shooter, hiding_place.with_y(HEAD_M - 0.04 * step as f32));
            round.fire_at(hider, hiding_place + at(0.0, -range_m).with_y(CHEST_M));
            round.run(8);
        }
        round.run(30);
        let is_hit = [shooter, hider].map(|id| round.victims().contains(&Fighter::Player(id)));
        assert_eq!(is_hit, [!crouching; 2], "{lag_ticks} ticks, {range_m} m");
    }
}

#[test]
fn the_left_shoulder_fires_round_a_corner_that_blocks_the_right() {
    let hits = [Shoulder::Right, Shoulder::Left].map(|shoulder| {
        let mut round = TestRound::sandbox_on(course(), Rules::Deathmatch);
        let corner_m = HIGH_WALL_M - 3.0;
        let shooter = round.player_at(at(corner_m, BLOCKS_M - 1.0));
        round.player_at(at(corner_m - 0.2, 30.0));
        round.intent(shooter).shoulder = shoulder;
        round.fire_at(shooter, at(corner_m - 0.2, 30.0).with_y(CHEST_M));
        round.run(20);
        round.hits().len()
    });
    assert_eq!(hits, [0, 1]);
}

#[test]
fn a_player_can_steer_off_a_pad_that_throws_them_at_a_wall() {
    let mut map = Blockout::floor(40.0).block([-5.0, 0.0, -1.0], [5.0, 20.0, -0.5]).build().unwrap();
    map.markers.pads = vec![JumpPad { position: Vec3::ZERO, target: at(0.0, 10.0) }];
    let mut round = TestRound::sandbox_on(Arc::new(map), Rules::Deathmatch);
    let id = round.player_at(Vec3::ZERO);
    round.run(5);
    round.intent(id).set_run(0.0, -1.0);
    round.until(120, |round| round.player(id).avatar.grounded);
}
