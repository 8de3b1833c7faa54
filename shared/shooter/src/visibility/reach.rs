//! How far a player can get in a short time, from the way that they are moving now.

use glam::{I8Vec2, Vec2, Vec3Swizzles};
use sortie_core::TICK_S;
use sortie_map::{JumpPad, Map, Walker};

use crate::{Avatar, ClientTuning, Gait, Height};

/// Distances are rounded up to a multiple of this, and velocities to the nearest multiple of the next, so that
/// players share cached results.
const STEP_M: f32 = 0.0625;
const STEP_MPS: f32 = 0.5;

/// Where a body's head can be after some ticks, in a form that can be a cache's key. The default is for something
/// that stays where it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Reach {
    ticks: u8,
    /// The level velocity at the start.
    velocity: I8Vec2,
    /// Whether the player is sprinting or sliding, and so can soon be as fast as a fresh slide.
    may_slide: bool,
    /// How far the head can be in any level direction, whatever the velocity.
    around: u8,
    rise: u8,
    sink: u8,
}

impl Reach {
    /// The reach of a player in that time, whatever they press. A blast that has yet to throw them is not
    /// allowed for, nor is a mantle that has yet to begin, nor a slide out of a sprint that has yet to.
    pub(super) fn of(avatar: &Avatar, ticks: u8, tuning: &ClientTuning, map: &Map) -> Self {
        let body = avatar.body();
        let seconds = f32::from(ticks) * TICK_S;
        let gravity_mps2 = tuning.player.gravity_mps2;
        let rise_at = |up_mps: f32, seconds: f32| {
            let rising_s = seconds.min(up_mps.max(0.0) / gravity_mps2);
            (up_mps - gravity_mps2 * rising_s / 2.0) * rising_s
        };
        let climb_m = avatar.ledge_y().map_or(0.0, |ledge_y| ledge_y - body.feet.y);
        let mut rise_m = rise_at(body.velocity.y.max(tuning.player.jump_mps), seconds).max(climb_m);
        let may_slide = matches!(avatar.gait(), Gait::Sprinting | Gait::Sliding);
        let runner = Runner::new(body.velocity.xz(), may_slide, tuning);
        let mut around_m: f32 = 0.0;
        for pad in &map.markers.pads {
            let (direction, distance_m) = (pad.position - body.feet).xz().normalize_and_length();
            let gap_m = (distance_m - JumpPad::RADIUS_M).max(0.0);
            let run_m = runner.distance_m(body.velocity.xz().dot(direction), seconds);
            if gap_m <= run_m && (pad.position.y - body.feet.y).abs() <= Walker::HEIGHT_M {
                let flight_s = seconds * (1.0 - gap_m / run_m.max(STEP_M));
                let launch = pad.launch_velocity(pad.position, gravity_mps2);
                around_m = around_m.max(gap_m + launch.xz().length() * flight_s);
                rise_m = rise_m.max(rise_at(launch.y, flight_s));
            }
        }
        let sink_m = if avatar.height == Height::STANDING { 0.0 } else { Height::CROUCHED.camera_drop_m() };
        let [around, rise, sink] = [around_m, rise_m, sink_m].map(to_steps);
        Self {
            ticks,
            velocity: (body.velocity.xz() / STEP_MPS).round().as_i8vec2(),
            may_slide,
            around,
            rise,
            sink,
        }
    }

    /// A reach that holds this one, and is the same in every level direction. More players share such a one.
    pub(super) fn rounded(self, tuning: &ClientTuning) -> Self {
        Self { around: to_steps(self.bounds(tuning).farthest_m()), rise: self.rise, ..Self::default() }
    }

    pub(super) fn bounds(self, tuning: &ClientTuning) -> ReachBounds {
        let [around_m, rise_m, sink_m] = [self.around, self.rise, self.sink].map(|it| f32::from(it) * STEP_M);
        let velocity = self.velocity.as_vec2() * STEP_MPS;
        let seconds = f32::from(self.ticks) * TICK_S;
        ReachBounds {
            runner: Runner::new(velocity, self.may_slide, tuning),
            velocity,
            seconds,
            around_m,
            rise_m,
            sink_m,
        }
    }
}

/// A [`Reach`] in metres. The default is for something that stays where it is.
#[derive(Clone, Copy, Default)]
pub(super) struct ReachBounds {
    runner: Runner,
    velocity: Vec2,
    seconds: f32,
    around_m: f32,
    pub(super) rise_m: f32,
    pub(super) sink_m: f32,
}

impl ReachBounds {
    /// How far the head can get along a level unit vector. A player who runs one way cannot soon be far the other.
    pub(super) fn along_m(&self, direction: Vec2) -> f32 {
        self.at_speed_m(self.velocity.dot(direction))
    }

    /// The bounds of a player who keeps the speed that they have, and gains no more than a run's.
    pub(super) fn without_sprinting(self) -> Self {
        Self { runner: Runner { top_mps: self.runner.run_mps, ..self.runner }, ..self }
    }

    pub(super) fn farthest_m(&self) -> f32 {
        self.at_speed_m(self.velocity.length())
    }

    fn at_speed_m(&self, speed_mps: f32) -> f32 {
        if self.seconds == 0.0 {
            return self.around_m;
        }
        self.runner.distance_m(speed_mps + STEP_MPS / 2.0, self.seconds).max(self.around_m)
    }
}

/// A player who speeds up as hard as they can.
#[derive(Clone, Copy, Default)]
struct Runner {
    acceleration_mps2: f32,
    run_mps: f32,
    top_mps: f32,
}

impl Runner {
    fn new(velocity: Vec2, may_slide: bool, tuning: &ClientTuning) -> Self {
        let sprint_mps = tuning.player.run_mps * tuning.movement.sprint_factor;
        let gait_mps = if may_slide { tuning.slide_mps().max(sprint_mps) } else { sprint_mps };
        Self {
            acceleration_mps2: tuning.acceleration_mps2(),
            run_mps: tuning.player.run_mps,
            top_mps: gait_mps.max(velocity.length()),
        }
    }

    /// The distance that they gain in one direction, from a speed that way which may be negative. It is never
    /// under 0, since a wall may stop them.
    fn distance_m(self, speed_mps: f32, seconds: f32) -> f32 {
        let top_mps = self.top_mps.max(speed_mps);
        let gaining_s = seconds.min((top_mps - speed_mps) / self.acceleration_mps2);
        let gaining_m = (speed_mps + self.acceleration_mps2 * gaining_s / 2.0) * gaining_s;
        (gaining_m + top_mps * (seconds - gaining_s)).max(0.0)
    }
}

fn to_steps(distance_m: f32) -> u8 {
    (distance_m / STEP_M).ceil() as u8
}
