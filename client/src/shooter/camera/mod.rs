//! The view over the shoulder, and whom it follows.

mod rig;
#[cfg(feature = "hosting")]
#[cfg(test)]
mod tests;

use bevy::prelude::*;
pub(super) use rig::Rig;
use sortie_shooter::Look;

use super::cast::{Actor, Side};
use super::gaze::Gaze;
use super::{Fight, GAME, Step};
use crate::camera::Viewpoint;
use crate::controls::{Action, Controls};
use crate::round::reset;
use crate::settings::Settings;

/// A downed player sees their own fall before they watch a team-mate.
const LINGER_S: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<Rig>)
        .add_systems(Update, (frame, conceal_rivals).chain().in_set(Step::Frame));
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
        *rig = Rig::at(subject.feet);
        rig.subject = Some((entity, subject.who));
    }
    rig.stoop(!subject.is_alive(), time.delta_secs());
    rig.advance(&fight.replica.map.solid, subject.feet, gaze.look(), settings.camera_cure, time.delta_secs());
    let Look { yaw, pitch } = rig.camera.look;
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw.radians(), pitch.radians(), 0.0);
    *viewpoint = Viewpoint {
        transform: Transform::from_translation(rig.eye()).with_rotation(rotation),
        field_of_view_deg: Some(settings.field_of_view_deg / gaze.magnification),
    };
}

fn conceal_rivals((fight, rig): (Res<Fight>, Res<Rig>), mut actors: Query<&mut Actor>) {
    for mut actor in actors.iter_mut().filter(|actor| actor.is_rival()) {
        actor.is_concealed = rig.conceals(&fight.replica.map.solid, actor.feet);
    }
}
