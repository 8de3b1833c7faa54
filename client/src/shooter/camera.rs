//! The view over the shoulder: whom it follows, and how it keeps out of walls.

use bevy::prelude::*;
use sortie_core::Angle;
use sortie_map::Solid;
use sortie_shooter::{Fighter, Look, ShoulderCamera, is_in_sight, is_near};

use super::cast::{Actor, Side};
use super::gaze::Gaze;
use super::{Fight, GAME, Step};
use crate::camera::Viewpoint;
use crate::controls::{Action, Controls};
use crate::round::{reset, to_bevy, to_rules};
use crate::settings::{CameraCure, Settings};

/// Wider than the near plane.
const CLEARANCE_M: f32 = 0.17;
/// The most that the camera trails a step or a jump.
const MAX_TRAIL_M: f32 = 0.25;
const STOOP_M: f32 = 0.7;
const LOWEST_PITCH_RADIANS: f32 = -1.5;
/// Each of these is the rate, per second, at which a gap decays.
const TRAIL_RATE: f32 = 14.0;
const BOOM_RATE: f32 = 6.0;
/// A downed player sees their own fall before they watch a team-mate.
const LINGER_S: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<Rig>)
        .add_systems(Update, (frame, veil).chain().in_set(Step::Frame));
}

/// The camera in this frame.
#[derive(Resource)]
pub(super) struct Rig {
    pub(super) camera: ShoulderCamera,
    /// Whom it follows.
    pub(super) subject: Option<(Entity, Fighter)>,
    /// Where the subject stands.
    pub(super) feet: Vec3,
    /// How far it has sunk with a fallen subject.
    stoop_m: f32,
    /// How far it has risen from its usual place, and tilted.
    lift: Vec3,
    tilt: f32,
    /// The share of the boom's length that is out.
    extent: f32,
    /// Where a cure has taken it from, if one has.
    uncured: Option<ShoulderCamera>,
}

impl Default for Rig {
    fn default() -> Self {
        let camera = ShoulderCamera::unobstructed(default(), default());
        Self {
            camera,
            subject: None,
            feet: Vec3::ZERO,
            stoop_m: 0.0,
            lift: Vec3::ZERO,
            tilt: 0.0,
            extent: 1.0,
            uncured: None,
        }
    }
}

impl Rig {
    pub(super) fn eye(&self) -> Vec3 {
        to_bevy(self.camera.eye)
    }

    /// Turning and running reach the camera at once, as any lag would spoil the aim. Only height and
    /// the cures are eased.
    fn advance(&mut self, solid: &Solid, feet: Vec3, look: Look, cure: CameraCure, seconds: f32) {
        let mut trail_m = self.feet.y - feet.y;
        trail_m.smooth_nudge(&0.0, TRAIL_RATE, seconds);
        self.feet = feet + Vec3::Y * trail_m.clamp(-MAX_TRAIL_M, MAX_TRAIL_M);

        let base = to_rules(self.feet - Vec3::Y * self.stoop_m);
        let usual = ShoulderCamera::unobstructed(base, look);
        let high = |look| ShoulderCamera::high(solid, base, look);
        let (lift, tilt) = match cure {
            CameraCure::Fade => (Vec3::ZERO, 0.0),
            // The tilt is that of a level look, so that a player with their back to a wall can still aim up.
            CameraCure::Rise => {
                (to_bevy(high(look).eye - usual.eye), high(Look::level(look.yaw)).look.pitch.radians())
            }
        };
        self.lift.smooth_nudge(&lift, BOOM_RATE, seconds);
        self.tilt.smooth_nudge(&tilt, BOOM_RATE, seconds);

        let (pivot, end) = (usual.pivot, usual.eye + to_rules(self.lift));
        let room = solid.sweep_ball(pivot, end, CLEARANCE_M).distance(pivot) / end.distance(pivot).max(0.01);
        let may_stand = |extent| cure == CameraCure::Fade && is_in_the_open(solid, pivot.lerp(end, extent));
        let most = if room < 1.0 && may_stand(1.0) { 1.0 } else { room };
        self.extent.smooth_nudge(&most, BOOM_RATE, seconds);
        // On its way out it skips the thickness of a wall.
        if self.extent > most || (self.extent > room && !may_stand(self.extent)) {
            self.extent = most;
        }
        let pitch = Angle::from_radians((look.pitch.radians() + self.tilt).max(LOWEST_PITCH_RADIANS));
        self.camera =
            ShoulderCamera { pivot, eye: pivot.lerp(end, self.extent), look: Look { pitch, ..look } };
        let is_cured = self.extent > room || self.lift.length() > CLEARANCE_M;
        self.uncured = is_cured.then(|| ShoulderCamera::new(solid, base, look));
    }

    /// The cures are for seeing oneself, and show no rival whom the plain camera or the head would not see.
    fn veils(&self, solid: &Solid, rival: Vec3) -> bool {
        let (feet, rival) = (to_rules(self.feet), to_rules(rival));
        self.uncured.is_some_and(|camera| !is_near(feet, rival) && !is_in_sight(solid, &camera, rival))
    }
}

/// Whether a camera here is clear of all scenery. Anything that encloses it has a top, so it must see the sky.
fn is_in_the_open(solid: &Solid, eye: glam::Vec3) -> bool {
    use glam::Vec3 as V;
    let is_cramped = [V::X, V::NEG_X, V::Z, V::NEG_Z].iter().any(|&way| solid.ray(eye, way, 0.3).is_some());
    let has_floor = solid.ray(eye, V::NEG_Y, f32::MAX).is_some_and(|drop_m| drop_m > CLEARANCE_M);
    !is_cramped && has_floor && solid.ray(eye, V::Y, f32::MAX).is_none()
}

fn frame(
    (fight, gaze, controls, settings): (Res<Fight>, Res<Gaze>, Res<Controls>, Res<Settings>),
    time: Res<Time>,
    actors: Query<(Entity, &Actor)>,
    (mut rig, mut viewpoint): (ResMut<Rig>, ResMut<Viewpoint>),
) {
    let Some(me) = actors.iter().find(|(_, actor)| actor.side == Side::Me) else { return };
    let is_watching = me.1.dead_for_s > LINGER_S && fight.own().status.revive_percent == 0;
    let mut mates: Vec<_> =
        actors.iter().filter(|(_, it)| is_watching && it.side == Side::Friend && it.is_alive()).collect();
    mates.sort_by_key(|&(entity, _)| entity);
    let watched = mates.iter().position(|&(entity, it)| rig.subject == Some((entity, it.who)));
    let next =
        watched.map_or(0, |index| (index + usize::from(controls.was_pressed(Action::Fire))) % mates.len());
    let (entity, subject) = mates.get(next).copied().unwrap_or(me);

    if rig.subject != Some((entity, subject.who)) {
        *rig = Rig { subject: Some((entity, subject.who)), feet: subject.feet, ..default() };
    }
    rig.stoop_m.smooth_nudge(&if subject.is_alive() { 0.0 } else { STOOP_M }, BOOM_RATE, time.delta_secs());
    rig.advance(&fight.replica.map.solid, subject.feet, gaze.look(), settings.camera_cure, time.delta_secs());
    let Look { yaw, pitch } = rig.camera.look;
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw.radians(), pitch.radians(), 0.0);
    *viewpoint = Viewpoint {
        transform: Transform::from_translation(rig.eye()).with_rotation(rotation),
        field_of_view_deg: Some(settings.field_of_view_deg / gaze.magnification),
    };
}

fn veil((fight, rig): (Res<Fight>, Res<Rig>), mut actors: Query<&mut Actor>) {
    for mut actor in actors.iter_mut().filter(|actor| actor.is_rival()) {
        actor.is_veiled = rig.veils(&fight.replica.map.solid, actor.feet);
    }
}

#[cfg(test)]
mod tests {
    use sortie_core::Rng;
    use sortie_map::Builtin;

    use super::*;

    #[test]
    fn a_swinging_camera_stays_on_the_players_side_of_every_wall_or_fades_it_from_open_air() {
        let mut rng = Rng::new(1);
        let mut fades = 0;
        for map in Builtin::all().iter().map(|map| map.load().unwrap()) {
            let pickups = map.markers.pickups.iter().map(|&(_, place)| place);
            for feet in map.markers.waypoints.iter().copied().chain(pickups).map(to_bevy) {
                for cure in [CameraCure::Fade, CameraCure::Rise] {
                    let mut rig = Rig { feet, ..default() };
                    for frame in 0..60 {
                        let [yaw, pitch] =
                            [frame as f32 * 0.1 - 3.0, rng.between(-0.6, 0.6)].map(Angle::from_radians);
                        rig.advance(&map.solid, feet, Look { yaw, pitch }, cure, rng.between(0.004, 0.25));
                        let ShoulderCamera { pivot, eye, .. } = rig.camera;
                        if !map.solid.is_clear(pivot, eye) {
                            assert!(
                                cure == CameraCure::Fade && is_in_the_open(&map.solid, eye),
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
    fn neither_cure_shows_a_rival_whom_the_plain_camera_and_the_head_cannot_see() {
        let map = Builtin::named("yard").unwrap().load().unwrap();
        for cure in [CameraCure::Fade, CameraCure::Rise] {
            let mut veiled = 0;
            let places = map.navmesh.centres().iter().step_by(4);
            for (feet, yaw) in places.flat_map(|&feet| [0, 1, 2, 3].map(|turn| (feet, Angle(turn << 14)))) {
                let mut rig = Rig { feet: to_bevy(feet), ..default() };
                rig.advance(&map.solid, rig.feet, Look::level(yaw), cure, 10.0);
                let plain = ShoulderCamera::new(&map.solid, feet, Look::level(yaw));
                let is_shown =
                    |it: &&glam::Vec3| map.solid.is_clear(rig.camera.eye, **it + glam::Vec3::Y * 1.1);
                for &rival in map.markers.waypoints.iter().filter(is_shown) {
                    let is_hidden = !is_near(feet, rival) && !is_in_sight(&map.solid, &plain, rival);
                    if rig.camera.eye.distance(plain.eye) > 0.5 && is_hidden {
                        assert!(rig.veils(&map.solid, to_bevy(rival)), "{feet} {rival}");
                        veiled += 1;
                    }
                }
            }
            assert!(veiled > 10, "{veiled}");
        }
    }
}
