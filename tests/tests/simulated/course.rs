//! An obstacle course that takes every way of moving, and a runner who knows the way through it.

use std::sync::LazyLock;

use glam::Vec3;
use sortie_core::Angle;
use sortie_map::{JumpPad, Supply};
use sortie_map_import::Blockout;
use sortie_shooter::{Avatar, Gait, Intent, Shoulder, Weapon};
use sortie_tests::Arena;

const START: Vec3 = Vec3::new(0.0, 0.0, 18.0);
const SLIDE_FROM_Z: f32 = 13.0;
const SLIDE_TO_Z: f32 = 9.0;
/// The near face and the height of a wall that is too high to jump onto.
const WALL_Z: f32 = 6.0;
const WALL_M: f32 = 2.0;
pub(crate) const TOWER_M: f32 = 4.0;

/// The course runs along −z from a spawn that has a launcher: open ground, a wall, a jump pad, and the tower that
/// the pad throws onto. Both flags stand on the way. A ramp and a high fence are there for those who stray.
pub(crate) static COURSE: LazyLock<Arena> = LazyLock::new(|| {
    let blockout = Blockout::floor(44.0)
        .block([-3.0, 0.0, 3.0], [3.0, WALL_M, WALL_Z])
        .block([-4.0, 0.0, -20.0], [4.0, TOWER_M, -10.0])
        .ramp([3.0, 0.0, 10.0], [8.0, 2.0, 16.0])
        .block([-9.0, 0.0, -21.0], [-8.0, 30.0, 21.0])
        .block([8.0, 0.0, -21.0], [9.0, 30.0, 21.0])
        .block([-9.0, 0.0, -21.0], [9.0, 30.0, -20.0])
        .block([-9.0, 0.0, 20.0], [9.0, 30.0, 21.0]);
    Arena::new(blockout, &[START], |markers| {
        markers.pickups = vec![(Supply::Launcher, START)];
        markers.pads = vec![JumpPad { position: Vec3::NEG_Z * 2.0, target: Vec3::new(0.0, TOWER_M, -13.0) }];
        markers.bases = [Vec3::Z * 15.0, Vec3::Z * 8.0];
    })
});

/// The stages of the course, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Start,
    Sprint,
    Slide,
    Approach,
    Mantle,
    Flight,
    Halt,
    RocketJump,
    Landing,
    Done,
}

/// Chooses the input that takes an avatar through the course, which takes about seven seconds.
#[derive(Default)]
pub(crate) struct Runner {
    pub(crate) intent: Intent,
    stage: Stage,
}

impl Runner {
    /// A runner who heads that far off the middle of the course.
    pub(crate) fn heading(yaw: Angle) -> Self {
        let mut runner = Self::default();
        runner.intent.yaw = yaw;
        runner
    }

    pub(crate) fn is_done(&self) -> bool {
        self.stage == Stage::Done
    }

    /// Returns the input for an avatar that is there now.
    pub(crate) fn steer(&mut self, avatar: &Avatar) -> Intent {
        let feet = avatar.position.get();
        let intent = &mut self.intent;
        self.stage = match self.stage {
            Stage::Start if avatar.arsenal.rounds(Weapon::Launcher).is_some() => {
                intent.set_weapon(Weapon::Launcher);
                intent.set_run(0.0, 1.0);
                intent.sprinting = true;
                Stage::Sprint
            }
            Stage::Sprint if feet.z < SLIDE_FROM_Z => {
                intent.crouching = true;
                Stage::Slide
            }
            Stage::Slide if feet.z < SLIDE_TO_Z => {
                intent.crouching = false;
                intent.shoulder = Shoulder::Left;
                Stage::Approach
            }
            Stage::Approach if feet.z < WALL_Z + 1.8 => {
                intent.jumps.press();
                Stage::Mantle
            }
            Stage::Mantle if avatar.gait() == Gait::Launched => Stage::Flight,
            Stage::Flight if avatar.grounded => {
                intent.set_run(0.0, 0.0);
                Stage::Halt
            }
            Stage::Halt if avatar.velocity.get() == Vec3::ZERO => {
                intent.set_aim(Vec3::NEG_Y);
                intent.jumps.press();
                intent.triggers.press();
                Stage::RocketJump
            }
            Stage::RocketJump if !avatar.grounded => Stage::Landing,
            Stage::Landing if avatar.grounded => Stage::Done,
            stage => stage,
        };
        self.intent
    }
}

/// Checks that a series of an avatar's states has every move of the course in it, in order.
#[track_caller]
pub(crate) fn assert_ran_the_course(states: impl Iterator<Item = Avatar> + Clone) {
    let mut gaits = states.clone().map(|avatar| avatar.gait());
    for gait in [Gait::Sprinting, Gait::Sliding, Gait::Mantling, Gait::Launched] {
        assert!(gaits.any(|it| it == gait), "the runner was never {gait:?}");
    }
    let after_flight = states.skip_while(|it| it.gait() != Gait::Launched).skip_while(|it| !it.grounded);
    let rise_m = after_flight.map(|avatar| avatar.position.get().y - TOWER_M).fold(0.0, f32::max);
    assert!(rise_m > 2.5, "the rocket jump rose only {rise_m} m");
}
