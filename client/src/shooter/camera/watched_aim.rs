//! Points the camera by someone else's aim.
//!
//! A replay holds the line of fire, which starts at the muzzle. The camera is over the shoulder, so it has to choose the
//! point on that line at which to look.

use bevy::prelude::*;
use glam::Vec3;
use sortie_core::Angle;
use sortie_shooter::{Look, ShoulderCamera};

/// The distance of the point that is looked at when the line of fire meets nothing.
pub(super) const FAR_M: f32 = 300.0;
/// The camera looks no nearer than this for a target. At a wall in front of the muzzle it would swing across the body.
const MIN_TARGET_M: f32 = 4.0;
/// No shot leaves so steeply that it crosses the crosshair's line nearer than this.
const MIN_CROSSING_M: f32 = 0.3;
/// A line of fire that is turned less than this from the body was not aimed through a camera.
const MIN_TURN_RADIANS: f32 = 0.0005;
/// A camera that is nearer than this to straight behind the muzzle tells nothing of where the two lines cross.
const MIN_GAP_M: f32 = 0.1;
/// Each of these is the rate, per second, at which a gap decays.
const TARGET_RATE: f32 = 10.0;
const MATE_RATE: f32 = 16.0;
const MAX_PITCH_RADIANS: f32 = 1.4;
/// The camera swings round the head as it turns, so its look is corrected this many times.
const CORRECTIONS: u8 = 24;

/// How a watched player stands and aims.
#[derive(Clone, Copy)]
pub(super) struct LineOfFire {
    pub(super) feet: Vec3,
    pub(super) facing: Angle,
    pub(super) muzzle: Vec3,
    pub(super) aim: Look,
}

/// The state that smooths the view through someone else's eyes.
#[derive(Resource, Default)]
pub(super) struct WatchedAim {
    /// The inverse of the distance to the target. The camera's turn is in proportion to that.
    nearness_per_m: f32,
    /// The look along a team-mate's aim.
    mate_look: Look,
}

/// The point to put under the crosshair.
#[derive(Clone, Copy)]
pub(super) struct Focus {
    point: Vec3,
    /// The yaw of the player's own camera, if they had one.
    yaw: Option<Angle>,
}

impl LineOfFire {
    /// The inverse of the distance at which the line crosses the crosshair's, if it was aimed through a camera like this
    /// one. Such a camera faces the way that the body does, so the turn of the line gives the distance away.
    fn crossing_per_m(self, camera: &ShoulderCamera) -> Option<f32> {
        let right = Look::level(self.facing).right();
        let gap_m =
            (camera.eye - camera.pivot).dot(camera.look.right()) - (self.muzzle - self.feet).dot(right);
        let is_turned = self.facing.radians_to(self.aim.yaw).abs() >= MIN_TURN_RADIANS;
        let crossing_per_m = self.aim.forward().dot(right) / gap_m;
        (is_turned && gap_m.abs() >= MIN_GAP_M)
            .then(|| crossing_per_m.clamp(1.0 / FAR_M, 1.0 / MIN_CROSSING_M))
    }
}

impl WatchedAim {
    /// Finds what the player's own crosshair was on. A bot has none, so the focus eases along the line to `target_m`.
    pub(super) fn focus(
        &mut self,
        line: LineOfFire,
        camera: &ShoulderCamera,
        target_m: impl FnOnce() -> f32,
        seconds: f32,
    ) -> Focus {
        let crossing_per_m = line.crossing_per_m(camera);
        match crossing_per_m {
            Some(per_m) => self.nearness_per_m = per_m,
            None => {
                self.nearness_per_m.smooth_nudge(&target_m().max(MIN_TARGET_M).recip(), TARGET_RATE, seconds);
            }
        }
        let point = line.muzzle + line.aim.forward() / self.nearness_per_m.max(1.0 / FAR_M);
        Focus { point, yaw: crossing_per_m.map(|_| line.facing) }
    }

    /// Eases toward a team-mate's aim, which arrives in coarse steps.
    pub(super) fn follow_mate(&mut self, aim: Look, seconds: f32) -> Look {
        let share = 1.0 - (-MATE_RATE * seconds).exp();
        let eased =
            |from: Angle, to| Angle(from.0.wrapping_add(Angle::from_radians(from.radians_to(to) * share).0));
        self.mate_look =
            Look { yaw: eased(self.mate_look.yaw, aim.yaw), pitch: eased(self.mate_look.pitch, aim.pitch) };
        self.mate_look
    }
}

impl Focus {
    pub(super) fn look_from(self, eye: Vec3) -> Look {
        let Look { yaw, pitch } = Look::along(self.point - eye);
        let pitch = Angle::from_radians(pitch.radians().clamp(-MAX_PITCH_RADIANS, MAX_PITCH_RADIANS));
        Look { yaw: self.yaw.unwrap_or(yaw), pitch }
    }

    /// The look that puts the point under the crosshair of `camera`, once that has moved by `shift` and turned.
    pub(super) fn look_for(self, camera: &ShoulderCamera, shift: Vec3) -> Look {
        let offset = camera.offset();
        let mut look = self.look_from(camera.pivot + shift);
        for _ in 0..CORRECTIONS {
            let turned = ShoulderCamera::with_offset(Vec3::ZERO, look, offset);
            look = self.look_from(camera.pivot + shift + turned.eye - turned.pivot);
        }
        look
    }
}

#[cfg(test)]
mod tests {
    use sortie_shooter::{Height, Shoulder, muzzle};

    use super::*;

    const FEET: Vec3 = Vec3::new(3.0, 1.0, -7.0);
    const FRAME_S: f32 = 1.0 / 60.0;

    fn look(yaw: f32, pitch: f32) -> Look {
        Look { yaw: Angle::from_radians(yaw), pitch: Angle::from_radians(pitch) }
    }

    fn line(facing: Angle, shoulder: Shoulder, aim: impl FnOnce(Vec3) -> Look) -> LineOfFire {
        let muzzle = muzzle(FEET, facing, Height::STANDING, shoulder);
        LineOfFire { feet: FEET, facing, muzzle, aim: aim(muzzle) }
    }

    /// The camera of a watcher who has just come to the line, after a frame of that length.
    fn watch(
        aim: &mut WatchedAim,
        line: LineOfFire,
        shoulder: Shoulder,
        target_m: f32,
        seconds: f32,
    ) -> ShoulderCamera {
        let camera = ShoulderCamera::unobstructed(FEET, Look::default(), shoulder);
        let look = aim.focus(line, &camera, || target_m, seconds).look_for(&camera, Vec3::ZERO);
        ShoulderCamera::unobstructed(FEET, look, shoulder)
    }

    #[test]
    fn a_persons_own_view_is_recovered_at_once_whatever_their_crosshair_was_on() {
        for shoulder in [Shoulder::Right, Shoulder::Left] {
            for own_look in [look(0.0, 0.0), look(2.0, 0.6), look(-3.1, -0.9)] {
                for distance_m in [4.5, 9.0, 40.0, 300.0] {
                    let own = ShoulderCamera::unobstructed(FEET, own_look, shoulder);
                    let target = own.eye + own_look.forward() * distance_m;
                    let line = line(own_look.yaw, shoulder, |muzzle| Look::along(target - muzzle));
                    let seen = watch(&mut default(), line, shoulder, 1.0, 0.0).look;
                    let error = seen.forward().distance(own_look.forward());
                    assert!(error < 0.003, "{error} at {distance_m} m");
                }
            }
        }
    }

    #[test]
    fn the_crosshair_comes_to_rest_on_a_bots_target_and_never_jumps_to_it() {
        let aim = look(1.0, -0.1);
        let line = line(aim.yaw, Shoulder::Right, |_| aim);
        let mut watched = WatchedAim::default();
        let mut camera = watch(&mut watched, line, Shoulder::Right, FAR_M, 10.0);
        for _ in 0..60 {
            let next = watch(&mut watched, line, Shoulder::Right, 6.0, FRAME_S);
            assert!(next.look.forward().distance(camera.look.forward()) < 0.025);
            camera = next;
        }
        let target = line.muzzle + aim.forward() * 6.0;
        assert!((target - camera.eye).reject_from(camera.look.forward()).length() < 0.01);
    }

    #[test]
    fn the_view_follows_a_team_mate_the_short_way_round() {
        let mut watched = WatchedAim::default();
        watched.follow_mate(look(3.0, 0.0), 10.0);
        let goal = look(-3.0, 0.4);
        assert!(watched.follow_mate(goal, FRAME_S).yaw.radians().abs() > 3.0);
        assert!(watched.follow_mate(goal, 1.0).forward().distance(goal.forward()) < 0.001);
    }
}
