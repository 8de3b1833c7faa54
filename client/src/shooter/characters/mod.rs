//! Gives actors their models, and places them. The submodules animate, equip and colour them.

mod clips;
mod colours;
mod corpses;
mod gear;
mod knockback;
mod marks;
mod posture;
mod resting_place;

use bevy::prelude::*;
use sortie_shooter::{EntityKind, GuardKind, ShoulderCamera};

use self::corpses::CorpsePose;
use super::ShooterSystems;
use super::actors::{Actor, Side};
use super::camera::FollowCamera;
use crate::animation::Animator;
use crate::model::Model;
use crate::ui::set_visible;

/// A dead guard begins to shrink away after this long, and is gone before the server stops sending it.
const FADE_DELAY_S: f32 = 3.8;
const FADE_S: f32 = 0.9;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(attach_model);
    app.add_plugins((posture::plugin, colours::plugin, gear::plugin));
    app.add_systems(
        Update,
        (
            knockback::record_blows,
            corpses::settle_corpses,
            place_models,
            posture::ease_postures,
            clips::choose_clips,
            (marks::draw_blob_shadows, marks::draw_ground_marks, marks::draw_friend_chevrons),
        )
            .chain()
            .in_set(ShooterSystems::Draw),
    );
}

fn attach_model(added: On<Add, Actor>, actors: Query<&Actor>, mut commands: Commands) -> Result {
    let actor = actors.get(added.entity)?;
    let model = match actor.kind() {
        EntityKind::Guard(_, GuardKind::Rifleman) => "rifleman",
        EntityKind::Guard(_, GuardKind::Rusher) => "rusher",
        EntityKind::Guard(_, GuardKind::Heavy) => "heavy",
        _ => "trooper",
    };
    commands.entity(added.entity).insert((
        Model(model),
        Animator::new(&clips::STANDING, added.entity.to_bits()),
        CorpsePose::default(),
        knockback::Knockback::default(),
        posture::Posture::of(actor),
    ));
    Ok(())
}

fn place_models(
    camera: Res<FollowCamera>,
    mut actors: Query<(&Actor, &CorpsePose, &mut Transform, &mut Visibility)>,
) {
    for (actor, corpse, mut transform, mut visibility) in &mut actors {
        let fade = if actor.kind().is_player() { 0.0 } else { (actor.dead_for_s - FADE_DELAY_S) / FADE_S };
        let gone = fade.clamp(0.0, 1.0).powi(2);
        *transform = Transform {
            translation: actor.feet + corpse.offset - Vec3::Y * 0.4 * gone,
            rotation: corpse.turn * actor.facing(),
            scale: Vec3::splat(1.0 - 0.5 * gone),
        };
        let is_too_close = camera.eye().distance(actor.head()) < ShoulderCamera::TOO_CLOSE_M;
        let is_hidden = gone == 1.0
            || actor.is_concealed
            || (is_too_close && actor.is_alive() && actor.side != Side::Enemy);
        set_visible(&mut visibility, !is_hidden);
    }
}
