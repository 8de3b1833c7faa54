//! The third-person camera, and the choice of whom it follows.

mod field_of_view;
mod follow;
#[cfg(feature = "hosting")]
#[cfg(test)]
mod tests;
mod watched_aim;

use bevy::prelude::*;
pub(super) use follow::FollowCamera;
use sortie_core::Angle;
use sortie_shooter::{Fighter, Look, Stance, muzzle};

use self::field_of_view::FieldOfView;
use self::follow::SubjectPose;
use self::watched_aim::{FAR_M, LineOfFire, WatchedAim};
use super::actors::{Actor, Side};
use super::cuts::reset_on_cut;
use super::view_angles::ViewAngles;
use super::{GAME, ShooterRound, ShooterSystems};
use crate::camera::Viewpoint;
use crate::controls::{Action, Controls};
use crate::easing_clock::EasingClock;
use crate::free_camera::{FreeCameraLimits, FreeCameraSystems};
use crate::round::to_rules;
use crate::settings::Settings;
use crate::ui::UiViewport;

/// A dead player sees their own fall for this long, and then spectates a team-mate.
const SPECTATE_AFTER_S: f32 = 2.0;
/// A watched bot is taken to aim at an enemy who is this near to its line of fire.
const NEAR_MISS_M: f32 = 1.2;
/// The free camera may go this far beyond the walkable ground, and stays this far above the lowest of it.
const FREE_MARGIN_M: Vec3 = vec3(30.0, 60.0, 30.0);
const FREE_FLOOR_M: f32 = 0.4;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((reset_on_cut::<FollowCamera>, reset_on_cut::<FieldOfView>, reset_on_cut::<WatchedAim>));
    app.add_systems(OnEnter(GAME), limit_free_camera);
    let follow = (choose_subject, move_camera, set_viewpoint).chain().before(FreeCameraSystems);
    let is_free = |round: Option<Res<ShooterRound>>| round.is_some_and(|round| round.is_free_camera);
    let adjust = (adopt_free_camera.run_if(is_free), conceal_rivals).chain().after(FreeCameraSystems);
    app.add_systems(Update, (follow, adjust).in_set(ShooterSystems::Camera));
}

fn limit_free_camera(round: Res<ShooterRound>, mut limits: ResMut<FreeCameraLimits>) {
    let [low, high] = round.ground_bounds();
    limits.area = Some([low - FREE_MARGIN_M.with_y(-FREE_FLOOR_M), high + FREE_MARGIN_M]);
}

/// Points the camera at the player. While they are dead, it follows a team-mate, and Fire switches to the
/// next. It stays with a player who is down in a co-operative round, as they can still crawl, and with
/// one who is watched.
fn choose_subject(
    round: Res<ShooterRound>,
    controls: Res<Controls>,
    actors: Query<(Entity, &Actor)>,
    mut watched_aim: ResMut<WatchedAim>,
    mut camera: ResMut<FollowCamera>,
) {
    let is_seated = |(_, actor): &(Entity, &Actor)| actor.who == Fighter::Player(round.replica.me);
    let Some((my_entity, me)) = actors.iter().find(is_seated) else { return };
    let is_spectating =
        me.dead_for_s > SPECTATE_AFTER_S && !round.rules().is_cooperative() && !round.is_watched();
    let can_be_watched = |actor: &Actor| is_spectating && actor.side == Side::Friend && actor.is_alive();
    let mut mates: Vec<_> = actors.iter().filter(|(_, actor)| can_be_watched(actor)).collect();
    mates.sort_by_key(|&(entity, _)| entity);
    let watched = mates.iter().position(|&(entity, mate)| camera.subject == Some((entity, mate.who)));
    let next =
        watched.map_or(0, |index| (index + usize::from(controls.was_pressed(Action::Fire))) % mates.len());
    let (entity, subject) = mates.get(next).copied().unwrap_or((my_entity, me));
    if camera.subject != Some((entity, subject.who)) {
        *camera = FollowCamera::at(pose_of(subject));
        camera.subject = Some((entity, subject.who));
        watched_aim.follow_mate(aim_of(subject), f32::INFINITY);
    }
}

fn pose_of(actor: &Actor) -> SubjectPose {
    SubjectPose {
        feet: actor.feet,
        height: actor.body.from.height,
        shoulder: actor.stance().shoulder(),
        is_mantling: actor.stance().contains(Stance::MANTLING),
        is_down: !actor.is_alive(),
    }
}

fn aim_of(actor: &Actor) -> Look {
    Look { yaw: Angle::from_radians(actor.yaw), pitch: Angle::from_radians(actor.pitch) }
}

/// How the followed player of a watched round aims.
fn line_of_fire(subject: &Actor, round: &ShooterRound) -> LineOfFire {
    let input = round.view.input;
    let aim = if input.is_blank() { aim_of(subject) } else { input.aim() };
    let facing = if input.is_blank() { aim.yaw } else { input.yaw };
    let muzzle =
        muzzle(to_rules(subject.feet), facing, subject.body.from.height, subject.stance().shoulder());
    LineOfFire { feet: to_rules(subject.feet), facing, muzzle, aim }
}

/// The distance along a line of fire to the first enemy whom it passes closely, or else to the scenery.
fn target_m(line: LineOfFire, round: &ShooterRound, actors: &Query<&Actor>) -> f32 {
    let direction = line.aim.forward();
    let wall_m = round.replica.map.solid.ray(line.muzzle, direction, FAR_M).unwrap_or(FAR_M);
    let enemies = actors.iter().filter(|actor| actor.is_alive() && round.replica.is_hostile(actor.who));
    let passed = enemies.filter_map(|enemy| {
        let way = to_rules(enemy.chest()) - line.muzzle;
        let along_m = way.dot(direction);
        (along_m > 0.0 && way.distance(direction * along_m) < NEAR_MISS_M * enemy.scale).then_some(along_m)
    });
    passed.fold(wall_m, f32::min)
}

/// Moves the camera with its subject, and turns it by the player's own angles, or by the aim of whoever is watched.
#[expect(clippy::too_many_arguments, reason = "the camera depends on all of these")]
fn move_camera(
    round: Res<ShooterRound>,
    angles: Res<ViewAngles>,
    settings: Res<Settings>,
    easing: Res<EasingClock>,
    real_time: Res<Time<Real>>,
    actors: Query<&Actor>,
    mut camera: ResMut<FollowCamera>,
    mut watched_aim: ResMut<WatchedAim>,
    mut field_of_view: ResMut<FieldOfView>,
) {
    let Some(subject) = camera.subject.and_then(|(entity, _)| actors.get(entity).ok()) else { return };
    let seconds = easing.delta_s;
    field_of_view.advance(subject.stance(), &settings, seconds);
    let focus = round.is_watched().then(|| {
        let line = line_of_fire(subject, &round);
        // The crosshair goes on to its target even in a pause.
        let seconds = seconds.max(real_time.delta_secs());
        watched_aim.focus(line, &camera.shoulder, || target_m(line, &round, &actors), seconds)
    });
    let look = match focus {
        Some(focus) => focus.look_for(&camera.shoulder, to_rules((subject.feet - camera.feet).with_y(0.0))),
        None if subject.side == Side::Me => angles.look(),
        None => watched_aim.follow_mate(aim_of(subject), seconds),
    };
    camera.advance(&round.replica.map.solid, pose_of(subject), look, settings.camera_cure, seconds);
    if let Some(focus) = focus {
        camera.shoulder.look = focus.look_from(camera.shoulder.eye);
    }
}

fn set_viewpoint(
    round: Res<ShooterRound>,
    angles: Res<ViewAngles>,
    settings: Res<Settings>,
    viewport: Res<UiViewport>,
    camera: Res<FollowCamera>,
    field_of_view: Res<FieldOfView>,
    mut viewpoint: ResMut<Viewpoint>,
) {
    let Look { yaw, pitch } = camera.shoulder.look;
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw.radians(), pitch.radians(), 0.0);
    let magnification = if round.is_watched() { 1.0 } else { angles.magnification };
    *viewpoint = Viewpoint {
        transform: Transform::from_translation(camera.eye()).with_rotation(rotation),
        field_of_view_deg: Some(field_of_view.degrees(&settings, viewport.size, magnification)),
    };
}

/// Has the radar, the markers and the lines of sight start from the free camera.
fn adopt_free_camera(viewpoint: Res<Viewpoint>, mut camera: ResMut<FollowCamera>) {
    let transform = viewpoint.transform;
    *camera = FollowCamera::free(transform.translation, Look::along(to_rules(*transform.forward())));
}

/// Hides the rivals whom only the occlusion mode would show. Nobody is hidden from a watcher.
fn conceal_rivals(round: Res<ShooterRound>, camera: Res<FollowCamera>, mut actors: Query<&mut Actor>) {
    for mut actor in actors.iter_mut().filter(|actor| actor.is_rival()) {
        actor.is_concealed =
            !round.is_watched() && camera.conceals(&round.replica.map.solid, actor.feet, actor.lowered_m());
    }
}
