//! Long runs over the built-in maps, by the step that server and client share, with the camera behind.

use glam::Vec3;
use sortie_core::{Angle, Fine, PlayerId, Rng, TICK_S, Tick};
use sortie_map::{Builtin, Link, Map, Solid, Walker};
use sortie_map_import::Blockout;

use super::StepContext;
use crate::{Avatar, ClientTuning, Gait, Intent, Look, Shoulder, ShoulderCamera, Tuning};

const STEPS: u32 = 100_000;
const STRIDE_M: f32 = 5.0 * TICK_S;
/// The harbour's sea lies north of this, behind a wall that is low enough to jump. No other map has a way out.
const QUAY_Z: f32 = -56.0;

/// Runs along paths to far places, which takes it up every ramp, and between them in blind straight lines,
/// which takes it into walls and off edges. It is teleported only out of the sea.
struct Runner<'a> {
    map: &'a Map,
    has_sea: bool,
    tuning: ClientTuning,
    rng: Rng,
    avatar: Avatar,
    intent: Intent,
    tick: Tick,
}

/// One tick of a run.
struct RunStep {
    before: Avatar,
    after: Avatar,
    /// The unit vector that the runner has been trying to run along, or zero if at rest.
    wish: Vec3,
    /// For how many ticks the runner has kept that direction while on the ground.
    held_ticks: u32,
}

impl Runner<'_> {
    fn go(&mut self, yaw: Angle, forward: f32, ticks: u32, steps: &mut Vec<RunStep>) {
        self.intent.yaw = yaw;
        self.intent.set_run(0.0, forward);
        let mut held_ticks = 0;
        for _ in 0..ticks {
            if forward > 0.0 && self.rng.chance(0.003) {
                self.intent.jumps.press();
            }
            let before = self.avatar;
            self.tick = self.tick + 1;
            let context = StepContext {
                intent: &self.intent,
                tick: self.tick,
                tuning: &self.tuning,
                map: self.map,
                can_crawl: false,
            };
            self.avatar.step(PlayerId(0), &context);
            let feet = self.avatar.position.get();
            if self.has_sea && feet.z < QUAY_Z && feet.y < -0.5 {
                return self.avatar.respawn(self.map.markers.spawns[0].position, &self.tuning);
            }
            held_ticks = if self.avatar.grounded { held_ticks + 1 } else { 0 };
            steps.push(RunStep {
                before,
                after: self.avatar,
                wish: Look::level(yaw).forward() * forward,
                held_ticks,
            });
        }
    }

    fn leg(&mut self, steps: &mut Vec<RunStep>) {
        let goal = *self.rng.pick(self.map.navmesh.centres()).unwrap();
        for step in self.map.navmesh.path(self.avatar.position.get(), goal).unwrap_or_default() {
            let corner = step.end();
            let way = (corner - self.avatar.position.get()).with_y(0.0);
            let yaw = Look::along(way).yaw;
            let ticks = (way.length() / STRIDE_M) as u32 + 3;
            let is_climb = (corner.y - self.avatar.position.get().y).abs() > 1.0;
            self.go(yaw, 1.0, ticks / 2, steps);
            self.go(yaw, 0.0, if is_climb { 40 } else { 0 }, steps);
            self.go(yaw, 1.0, ticks.div_ceil(2), steps);
        }
        for _ in 0..6 {
            let yaw = Angle(self.rng.below(65_536) as i16);
            let ticks = 20 + self.rng.below(160);
            self.go(yaw, 1.0, ticks, steps);
            self.go(yaw, 0.0, 20, steps);
        }
    }
}

fn run(builtin: &Builtin) -> Vec<RunStep> {
    let map = &*builtin.load().unwrap();
    let has_sea = builtin.name == "harbour";
    let mut avatar = Avatar::default();
    avatar.health = 100;
    avatar.position = Fine::new(map.markers.spawns[0].position);
    let tuning = ClientTuning::from(&Tuning::default());
    let mut runner =
        Runner { map, has_sea, tuning, rng: Rng::new(1), avatar, intent: Intent::default(), tick: Tick(0) };
    let mut steps = Vec::new();
    while steps.len() < STEPS as usize {
        runner.leg(&mut steps);
    }
    steps
}

/// Whether a body could be carried a little along `way`, with a little to spare all round. It is judged
/// by sweeping balls, so that the test does not rely on the code that it checks.
fn is_open(solid: &Solid, feet: Vec3, way: Vec3) -> bool {
    let radius_m = Walker::RADIUS_M + 0.001;
    (0..=14).all(|level| {
        let from = feet + Vec3::Y * (0.41 + 0.1 * level as f32);
        solid.sweep_ball(from, from + way * 0.25, radius_m) == from + way * 0.25
    })
}

#[test]
fn over_100_000_steps_nobody_stalls_sticks_slides_floats_or_leaves_the_world() {
    for builtin in Builtin::all() {
        let map = builtin.load().unwrap();
        let name = builtin.name;
        let (low, high) = map.solid.bounds();
        let [mut sloped, mut rested_on_slope, mut slid, mut aloft, mut airborne] = [0; 5];
        let mut slow_ticks = 0;
        let mut fall_ticks = 0;
        for RunStep { before, after, wish, held_ticks } in run(builtin) {
            let from = before.position.get();
            let feet = after.position.get();
            assert!(feet.cmpge(low).all() && feet.with_y(high.y).cmple(high).all(), "{name}: left at {feet}");
            assert!(map.solid.is_clear(from + Vec3::Y, feet + Vec3::Y), "{name}: through a wall at {feet}");
            fall_ticks = if after.grounded { 0 } else { fall_ticks + 1 };
            let longest_ticks =
                if matches!(after.gait(), Gait::Launched | Gait::Thrown) { Link::MAX_TICKS } else { 120 };
            assert!(fall_ticks < longest_ticks, "{name}: hangs in the air at {feet}");
            let ground_m =
                |aside: Vec3| map.solid.ray(feet + aside + Vec3::Y, Vec3::NEG_Y, 9.0).map(|it| it - 1.0);
            assert!(ground_m(Vec3::ZERO).is_none_or(|gap| gap > -0.002), "{name}: sunk at {feet}");
            if after.grounded {
                // On stairs a rise can bring a higher step within reach, which the body takes in the next tick.
                let mut floors =
                    [feet.y, from.y].into_iter().filter_map(|y| Walker::floor(&map.solid, feet.with_y(y)));
                assert!(floors.any(|y| (y - feet.y).abs() < 0.005), "{name}: floats at {feet}");
            }
            (aloft, airborne) = (aloft + u32::from(feet.y > 2.5), airborne + u32::from(!after.grounded));
            sloped += u32::from(held_ticks > 1 && feet.y != from.y);
            if wish == Vec3::ZERO && held_ticks > 12 {
                assert_eq!(feet, from, "{name}: slides");
                let rises = [Vec3::X, Vec3::Z].map(|way| ground_m(way * 0.1).unwrap_or(0.0).abs());
                rested_on_slope += u32::from(rises.iter().any(|rise| (0.01..0.11).contains(rise)));
            }
            // With a free way within 60° of its wish, it must make headway: at full speed if straight ahead.
            let headway = (feet - from).dot(wish) / STRIDE_M;
            let is_free =
                |degrees: i32| is_open(&map.solid, from, wish.rotate_y((degrees as f32).to_radians()));
            let is_held_back = wish != Vec3::ZERO && held_ticks > 20 && headway < 0.98;
            slid += u32::from(is_held_back && headway > 0.2);
            let is_slow =
                is_held_back && (is_free(0) || headway < 0.1 && (-12..=12).any(|it| is_free(5 * it)));
            slow_ticks = if is_slow { slow_ticks + 1 } else { 0 };
            assert!(slow_ticks <= 10, "{name}: stalls at {feet}, wishing {wish}");
        }
        let coverage = [sloped, rested_on_slope, slid, aloft, airborne];
        assert!(coverage.iter().all(|&ticks| ticks >= 50), "{name}: the run saw too little: {coverage:?}");
    }
}

#[test]
fn the_camera_is_never_inside_or_beyond_a_wall() {
    for builtin in Builtin::all() {
        let map = builtin.load().unwrap();
        let mut rng = Rng::new(2);
        let mut drawn_in = 0;
        for feet in run(builtin).iter().step_by(5).map(|step| step.after.position.get()) {
            let [yaw, pitch] = [3.2, 1.5].map(|most| Angle::from_radians(rng.between(-most, most)));
            let look = Look { yaw, pitch };
            let shoulder = *rng.pick(&[Shoulder::Right, Shoulder::Left]).unwrap();
            let cameras =
                [ShoulderCamera::new, ShoulderCamera::high].map(|of| of(&map.solid, feet, look, shoulder));
            for ShoulderCamera { pivot, eye, .. } in cameras {
                let has_room =
                    |way: &Vec3| [0.15, -0.15].iter().all(|&by| map.solid.is_clear(eye, eye + *way * by));
                let is_fine = map.solid.is_clear(pivot, eye) && Vec3::AXES.iter().all(has_room);
                assert!(is_fine, "{}: at {eye}, from {feet} looking {look:?}", builtin.name);
            }
            drawn_in += u32::from(cameras[0].eye != ShoulderCamera::unobstructed(feet, look, shoulder).eye);
        }
        assert!(drawn_in > 2000, "{drawn_in}");
    }
}

#[test]
fn the_high_camera_rises_only_as_far_as_it_must_or_can_and_keeps_the_player_in_the_picture() {
    let walled = || Blockout::floor(30.0).block([-5.0, 0.0, 0.0], [5.0, 3.0, 0.2]);
    let open_air = walled().build().unwrap();
    let heights = [-4.0, -2.5, -1.5, -0.5].map(|z| {
        let camera = ShoulderCamera::high(&open_air.solid, Vec3::Z * z, Look::default(), Shoulder::Right);
        let to_head = camera.pivot - camera.eye;
        assert!(to_head.length() > 2.3 && to_head.angle_between(camera.look.forward()).to_degrees() < 28.0);
        camera.eye.y
    });
    assert!(heights[0] == 2.0 && heights.is_sorted_by(|a, b| a < b), "{heights:?}");

    let roofed = walled().block([-5.0, 3.0, -5.0], [5.0, 3.2, 0.2]).build().unwrap();
    let eye = ShoulderCamera::high(&roofed.solid, Vec3::Z * -0.5, Look::default(), Shoulder::Right).eye;
    assert!((2.7..2.85).contains(&eye.y) && eye.z < -0.17, "{eye}");
}
