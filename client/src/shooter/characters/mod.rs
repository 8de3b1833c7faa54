//! Gives actors their models, and places them. The submodules animate, equip and colour them.

mod clips;
mod colours;
mod corpses;
mod fittings;
mod gear;
mod knockback;
mod marks;
mod posture;
mod resting_place;
mod swarmers;

use bevy::prelude::*;
use sortie_shooter::{GuardKind, ShoulderCamera};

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
/// A player's model. Its file has the clips that all soldiers share.
const TROOPER: &str = "trooper";

pub(super) fn plugin(app: &mut App) {
    app.add_observer(attach_model);
    app.add_plugins((posture::plugin, colours::plugin, gear::plugin, fittings::plugin, swarmers::plugin));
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

pub(super) fn guard_model(kind: GuardKind) -> &'static str {
    match kind {
        GuardKind::Rifleman => "rifleman",
        GuardKind::Rusher => "rusher",
        GuardKind::Heavy => "heavy",
        GuardKind::ShieldBearer => "shield_bearer",
        GuardKind::Sniper => "sniper",
        GuardKind::Medic => "medic",
        GuardKind::Swarmer => "swarmer",
        GuardKind::Warden => "warden",
    }
}

fn attach_model(added: On<Add, Actor>, actors: Query<&Actor>, mut commands: Commands) -> Result {
    let actor = actors.get(added.entity)?;
    if actor.is_swarmer() {
        commands.entity(added.entity).insert(swarmers::Swarmer::default());
        return Ok(());
    }
    commands.entity(added.entity).insert((
        Model(actor.guard_kind().map_or(TROOPER, guard_model)),
        Animator::new(&clips::STANDING, added.entity.to_bits()).borrowing_from(TROOPER),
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
            translation: actor.feet + corpse.offset - Vec3::Y * 0.4 * gone * actor.scale,
            rotation: corpse.turn * actor.facing(),
            scale: Vec3::splat(actor.scale * (1.0 - 0.5 * gone)),
        };
        let is_too_close = camera.eye().distance(actor.head()) < ShoulderCamera::TOO_CLOSE_M;
        let is_hidden = gone == 1.0
            || actor.is_concealed
            || (is_too_close && actor.is_alive() && actor.side != Side::Enemy);
        set_visible(&mut visibility, !is_hidden);
    }
}

/// Whether a model's file has a clip or a node of that name.
#[cfg(test)]
fn model_names(model: &str, name: &str) -> bool {
    String::from_utf8_lossy(crate::assets::model_file(model)).contains(&format!("\"name\":\"{name}\""))
}
