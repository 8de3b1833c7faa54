//! Moves the camera from frame to frame, and keeps it out of walls.

use bevy::prelude::*;
use sortie_core::Angle;
use sortie_map::Solid;
use sortie_shooter::{CameraOffset, Fighter, Height, Look, Shoulder, ShoulderCamera, is_in_sight, is_near};

use crate::round::{to_bevy, to_rules};
use crate::settings::OcclusionMode;

/// The least clearance round the camera. It is wider than the near plane, and narrower than
/// [`ShoulderCamera::RADIUS_M`].
const CLEARANCE_M: f32 = 0.17;
/// The most that the camera lags behind the height of a step or a jump.
const MAX_HEIGHT_LAG_M: f32 = 0.25;
/// A mantle starts and stops at full speed, so there the camera lags further, and catches up more gently.
const MAX_MANTLE_LAG_M: f32 = 0.8;
/// Halfway between the shoulders the camera is this much higher, so that the helmet passes under the crosshair.
const SWAP_LIFT_M: f32 = 0.35;
/// A swap counts as over once the camera is within this share of the way from the middle to its shoulder.
const SWAP_END_SHARE: f32 = 0.02;
/// The camera sinks this far when its subject is down.
const SINK_M: f32 = 0.7;
const LOWEST_PITCH_RADIANS: f32 = -1.5;
/// Each of these is the rate, per second, at which a gap decays.
const HEIGHT_RATE: f32 = 14.0;
const MANTLE_RATE: f32 = 8.0;
const CROUCH_RATE: f32 = 16.0;
const OFFSET_RATE: f32 = 6.0;
const SWAP_RATE: f32 = 12.0;
/// A camera that scenery blocks is moved toward its goal in this many steps, until it is free.
const ESCAPE_STEPS: u8 = 24;
/// The camera counts as back in its plain place once the occlusion weight is under this.
const MIN_OCCLUSION_WEIGHT: f32 = 0.04;
/// The player is hidden if the camera cannot see them at one of these heights, standing and crouched.
const HEIGHTS_M: [(f32, f32); 2] = [(1.0, 0.5), (1.6, 0.85)];

/// The state of the body that the camera follows.
#[derive(Clone, Copy, Default)]
pub(super) struct SubjectPose {
    pub(super) feet: Vec3,
    pub(super) height: Height,
    pub(super) shoulder: Shoulder,
    pub(super) is_mantling: bool,
    pub(super) is_down: bool,
}

/// The camera that follows an actor, with the state that smooths its movement.
#[derive(Resource)]
pub(crate) struct FollowCamera {
    /// The camera's position and direction.
    pub(crate) shoulder: ShoulderCamera,
    /// The actor that the camera follows.
    pub(crate) subject: Option<(Entity, Fighter)>,
    /// The subject's position, with its height smoothed.
    pub(crate) feet: Vec3,
    /// How far the camera has sunk with a fallen subject.
    sunk_m: f32,
    /// How far the subject has crouched, from 0 to 1, smoothed.
    crouch_share: f32,
    /// The present limit on how far the camera lags behind the subject's height.
    max_lag_m: f32,
    /// The shoulder that the camera is over, smoothed: 1 is the right and −1 the left.
    side: f32,
    offset: CameraOffset,
    /// The pitch that is added while the camera is raised, in radians.
    tilt: f32,
    /// This is 1 while the occlusion mode places the camera, and decays as the camera comes back.
    occlusion_weight: f32,
    /// The camera as it would be with no occlusion mode. It is set only while that mode has moved the camera.
    plain_camera: Option<ShoulderCamera>,
}

impl Default for FollowCamera {
    fn default() -> Self {
        Self::at(SubjectPose::default())
    }
}

impl FollowCamera {
    pub(super) fn at(SubjectPose { feet, height, shoulder, .. }: SubjectPose) -> Self {
        Self {
            shoulder: ShoulderCamera::unobstructed(to_rules(feet), default(), shoulder),
            subject: None,
            feet,
            sunk_m: 0.0,
            crouch_share: height.crouch_share(),
            max_lag_m: MAX_HEIGHT_LAG_M,
            side: shoulder.sign(),
            offset: CameraOffset::USUAL.over(shoulder),
            tilt: 0.0,
            occlusion_weight: 0.0,
            plain_camera: None,
        }
    }

    /// A camera that follows nobody, and stands for a body whose head is at `eye`.
    pub(super) fn free(eye: Vec3, look: Look) -> Self {
        let head = Self::default().shoulder.pivot;
        let shoulder = ShoulderCamera { pivot: to_rules(eye), eye: to_rules(eye), look };
        Self { shoulder, feet: eye - to_bevy(head), ..default() }
    }

    pub(crate) fn eye(&self) -> Vec3 {
        to_bevy(self.shoulder.eye)
    }

    /// Whether scenery hides the player, or stands under the crosshair between the camera and them.
    pub(crate) fn is_obstructed(&self, solid: &Solid) -> bool {
        let is_seen = |(standing_m, crouched_m): (f32, f32)| {
            let height_m = standing_m.lerp(crouched_m, self.crouch_share);
            solid.is_clear(self.shoulder.eye, to_rules(self.feet + Vec3::Y * height_m))
        };
        !HEIGHTS_M.into_iter().all(is_seen) || !self.shoulder.sees_ahead(solid, 0.0)
    }

    /// Moves the camera for a frame. Turning and running reach it at once, as any lag would spoil the aim.
    /// Only its height and its offset are eased.
    pub(super) fn advance(
        &mut self,
        solid: &Solid,
        pose: SubjectPose,
        look: Look,
        mode: OcclusionMode,
        seconds: f32,
    ) {
        let shoulder = pose.shoulder;
        self.follow_height(solid, pose, seconds);
        let base = to_rules(self.feet - Vec3::Y * self.sink(pose, seconds));
        let plain = ShoulderCamera::new(solid, base, look, shoulder);
        let moved = occlusion_camera(solid, base, &plain, shoulder, mode);
        self.side.smooth_nudge(&shoulder.sign(), SWAP_RATE, seconds);
        let is_swapping = (self.side - shoulder.sign()).abs() > SWAP_END_SHARE;

        let is_free =
            |camera: &ShoulderCamera| solid.sweep_ball(camera.pivot, camera.eye, CLEARANCE_M) == camera.eye;
        let may_stand = |offset: &CameraOffset| {
            let camera = ShoulderCamera::with_offset(base, look, *offset);
            is_free(&camera) || (mode == OcclusionMode::Fade && is_in_the_open(solid, camera.eye))
        };
        let goal = moved.unwrap_or(plain).offset();
        let rate = if is_swapping { SWAP_RATE } else { OFFSET_RATE };
        let eased = self.offset.lerp(goal, 1.0 - (-rate * seconds).exp());
        // Scenery pushes the camera toward its goal at once. On its way out, it skips the thickness of a
        // wall.
        let mut escape =
            (0..ESCAPE_STEPS).map(|step| eased.lerp(goal, f32::from(step) / f32::from(ESCAPE_STEPS)));
        self.offset = escape.find(may_stand).unwrap_or(goal);

        // The tilt is that of a level look, so that a player with their back to a wall can still aim up.
        let tilt = match (mode, moved) {
            (OcclusionMode::Rise, Some(_)) => {
                ShoulderCamera::high(solid, base, Look::level(look.yaw), shoulder).look.pitch.radians()
            }
            _ => 0.0,
        };
        self.tilt.smooth_nudge(&tilt, OFFSET_RATE, seconds);
        let pitch = Angle::from_radians((look.pitch.radians() + self.tilt).max(LOWEST_PITCH_RADIANS));
        self.shoulder = ShoulderCamera {
            look: Look { pitch, ..look },
            ..ShoulderCamera::with_offset(base, look, self.offset)
        };

        self.occlusion_weight.smooth_nudge(&0.0, OFFSET_RATE, seconds);
        if moved.is_some() || !is_free(&self.shoulder) {
            self.occlusion_weight = 1.0;
        } else if is_swapping {
            let lifted = self.shoulder.eye + glam::Vec3::Y * SWAP_LIFT_M * (1.0 - self.side * self.side);
            self.shoulder.eye = solid.sweep_ball(self.shoulder.pivot, lifted, CLEARANCE_M);
        }
        self.plain_camera = (self.occlusion_weight > MIN_OCCLUSION_WEIGHT).then_some(plain);
    }

    /// Whether a rival must be hidden. The occlusion modes are for seeing oneself, so they must not show a
    /// rival whom neither the plain camera nor the head would see.
    pub(super) fn conceals(&self, solid: &Solid, rival: Vec3, lowered_m: f32) -> bool {
        self.plain_camera.is_some() && !self.is_near_or_sees(solid, rival, lowered_m)
    }

    /// Whether a body is near enough to be heard, or else is [in sight](Self::sees).
    pub(crate) fn is_near_or_sees(&self, solid: &Solid, feet: Vec3, lowered_m: f32) -> bool {
        is_near(to_rules(self.feet), to_rules(feet)) || self.sees(solid, feet, lowered_m)
    }

    /// Whether the plain camera or the head has a line of sight to a body that a crouch has lowered by that much.
    pub(crate) fn sees(&self, solid: &Solid, feet: Vec3, lowered_m: f32) -> bool {
        let camera = self.plain_camera.unwrap_or(self.shoulder);
        let sees_standing_at = |feet| is_in_sight(solid, &camera, to_rules(feet));
        // The rule knows only standing bodies, so a crouched one is sunk into the floor. It must pass unsunk too,
        // or its legs would show under a thin floor.
        sees_standing_at(feet) && (lowered_m == 0.0 || sees_standing_at(feet - Vec3::Y * lowered_m))
    }

    /// Eases down with a crouch or a fall. Returns how far the camera is below its place for a standing body.
    fn sink(&mut self, pose: SubjectPose, seconds: f32) -> f32 {
        self.sunk_m.smooth_nudge(&if pose.is_down { SINK_M } else { 0.0 }, OFFSET_RATE, seconds);
        self.crouch_share.smooth_nudge(&pose.height.crouch_share(), CROUCH_RATE, seconds);
        self.sunk_m.max(self.crouch_share * Height::CROUCHED.camera_drop_m())
    }

    /// Follows the subject's height a little late, but never up into a ceiling.
    fn follow_height(
        &mut self,
        solid: &Solid,
        SubjectPose { feet, is_mantling, .. }: SubjectPose,
        seconds: f32,
    ) {
        self.max_lag_m.smooth_nudge(&MAX_HEIGHT_LAG_M, OFFSET_RATE, seconds);
        if is_mantling {
            self.max_lag_m = MAX_MANTLE_LAG_M;
        }
        let mantle_share = f32::inverse_lerp(MAX_HEIGHT_LAG_M, MAX_MANTLE_LAG_M, self.max_lag_m);
        let mut lag_m = self.feet.y - feet.y;
        lag_m.smooth_nudge(&0.0, HEIGHT_RATE.lerp(MANTLE_RATE, mantle_share), seconds);
        let head = ShoulderCamera::unobstructed(to_rules(feet), default(), default()).pivot;
        let lagging = head + glam::Vec3::Y * lag_m.clamp(-self.max_lag_m, self.max_lag_m);
        self.feet = feet + to_bevy(solid.sweep_ball(head, lagging, ShoulderCamera::RADIUS_M) - head);
    }
}

/// Returns where the occlusion mode puts the camera, if it does better than the plain camera.
///
/// The mode is for scenery behind the player. Beside a wall, the plain camera's step to the side gives the
/// better view, as a faded wall would still lie across the crosshair.
fn occlusion_camera(
    solid: &Solid,
    feet: glam::Vec3,
    plain: &ShoulderCamera,
    shoulder: Shoulder,
    mode: OcclusionMode,
) -> Option<ShoulderCamera> {
    let usual = ShoulderCamera::unobstructed(feet, plain.look, shoulder);
    let length_m = |camera: &ShoulderCamera| camera.eye.distance(camera.pivot);
    let has_stepped_aside =
        !usual.has_side_clearance(solid, shoulder) && length_m(plain) >= ShoulderCamera::TOO_CLOSE_M;
    if plain.eye.abs_diff_eq(usual.eye, 1e-3) || has_stepped_aside {
        return None;
    }
    match mode {
        OcclusionMode::Fade => is_in_the_open(solid, usual.eye).then_some(usual),
        OcclusionMode::Rise => {
            let high = ShoulderCamera {
                look: plain.look,
                ..ShoulderCamera::high(solid, feet, plain.look, shoulder)
            };
            let is_better = length_m(&high) > length_m(plain).max(ShoulderCamera::TOO_CLOSE_M) + CLEARANCE_M;
            is_better.then_some(high)
        }
    }
}

/// Whether a camera here is clear of all scenery. Anything that encloses it has a top, so it must see the
/// sky.
pub(super) fn is_in_the_open(solid: &Solid, eye: glam::Vec3) -> bool {
    let is_cramped = solid.touches_box(eye, glam::Quat::IDENTITY, glam::vec3(0.3, CLEARANCE_M, 0.3));
    let has_floor = solid.ray(eye, glam::Vec3::NEG_Y, f32::MAX).is_some();
    !is_cramped && has_floor && solid.ray(eye, glam::Vec3::Y, f32::MAX).is_none()
}
