//! The third-person camera, and the choice of whom it follows.

mod field_of_view;
mod follow;
#[cfg(feature = "hosting")]
#[cfg(test)]
mod tests;

use bevy::prelude::*;
pub(super) use follow::FollowCamera;
use sortie_shooter::{Look, Stance};

use self::field_of_view::FieldOfView;
use self::follow::SubjectPose;
use super::actors::{Actor, Side};
use super::view_angles::ViewAngles;
use super::{GAME, ShooterRound, ShooterSystems};
use crate::camera::Viewpoint;
use crate::controls::{Action, Controls};
use crate::round::reset;
use crate::settings::Settings;
use crate::ui::UiViewport;

/// A dead player sees their own fall for this long, and then spectates a team-mate.
const SPECTATE_AFTER_S: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), (reset::<FollowCamera>, reset::<FieldOfView>));
    app.add_systems(
        Update,
        (choose_subject, move_camera, conceal_rivals).chain().in_set(ShooterSystems::Camera),
    );
}

/// Points the camera at the player. While they are dead, it follows a team-mate, and Fire switches to the
/// next. It stays with a player who is down in a co-operative round, as they can still crawl.
fn choose_subject(
    round: Res<ShooterRound>,
    controls: Res<Controls>,
    actors: Query<(Entity, &Actor)>,
    mut camera: ResMut<FollowCamera>,
) {
    let Some((my_entity, me)) = actors.iter().find(|(_, actor)| actor.side == Side::Me) else { return };
    let is_spectating = me.dead_for_s > SPECTATE_AFTER_S && !round.rules().is_cooperative();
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

#[expect(clippy::too_many_arguments, reason = "the camera depends on all of these")]
fn move_camera(
    round: Res<ShooterRound>,
    angles: Res<ViewAngles>,
    settings: Res<Settings>,
    viewport: Res<UiViewport>,
    time: Res<Time>,
    actors: Query<&Actor>,
    mut camera: ResMut<FollowCamera>,
    mut field_of_view: ResMut<FieldOfView>,
    mut viewpoint: ResMut<Viewpoint>,
) {
    let Some(subject) = camera.subject.and_then(|(entity, _)| actors.get(entity).ok()) else { return };
    let seconds = time.delta_secs();
    field_of_view.advance(subject.stance(), &settings, seconds);
    camera.advance(&round.replica.map.solid, pose_of(subject), angles.look(), settings.camera_cure, seconds);
    let Look { yaw, pitch } = camera.shoulder.look;
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw.radians(), pitch.radians(), 0.0);
    *viewpoint = Viewpoint {
        transform: Transform::from_translation(camera.eye()).with_rotation(rotation),
        field_of_view_deg: Some(field_of_view.degrees(&settings, viewport.size, angles.magnification)),
    };
}

/// Hides the rivals whom only the occlusion mode would show.
fn conceal_rivals(round: Res<ShooterRound>, camera: Res<FollowCamera>, mut actors: Query<&mut Actor>) {
    for mut actor in actors.iter_mut().filter(|actor| actor.is_rival()) {
        actor.is_concealed = camera.conceals(&round.replica.map.solid, actor.feet, actor.lowered_m());
    }
}
