//! Gives actors their models and weapons, animates them, and draws the rings under them.

use bevy::app::AnimationSystems;
use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use sortie_shooter::{Effect, EntityKind, Fighter, GuardKind, ShoulderCamera, Stance, Weapon};

use super::actors::{Actor, ActorChange, ActorChanged, Side};
use super::billboards::{BillboardShape, Billboards};
use super::camera::FollowCamera;
use super::corpses::{CorpsePose, settle_corpses};
use super::due_effects::DueEffect;
use super::{ShooterRound, ShooterSystems};
use crate::animation::{AnimationParameters, Animator, ClipSet, Trigger};
use crate::model::{Model, Parts, Tint};
use crate::round::{Room, to_rules};
use crate::settings::{Quality, Settings};
use crate::theme::{GOLD, INK, ORANGE, WHITE};
use crate::ui::set_visible;

static SOLDIER: ClipSet = ClipSet {
    idles: &["idle", "idle_look", "idle_shift"],
    gaits: &[
        ("walk", vec2(0.0, 2.0)),
        ("run", vec2(0.0, 5.0)),
        ("run_back", vec2(0.0, -4.0)),
        ("strafe_left", vec2(-5.0, 0.0)),
        ("strafe_right", vec2(5.0, 0.0)),
    ],
    airborne: Some("jump"),
    upper_body: Some("spine"),
};
/// A dead guard begins to shrink away after this long, and is gone before the server stops sending it.
const FADE_DELAY_S: f32 = 3.8;
const FADE_S: f32 = 0.9;
const MAX_LEAN_RADIANS: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(attach_model);
    let is_low = |settings: Res<Settings>| settings.quality == Quality::Low;
    app.add_systems(
        Update,
        (
            (settle_corpses, place_models, draw_blob_shadows.run_if(is_low)).chain(),
            attach_weapons,
            animate,
            draw_ground_marks,
        )
            .in_set(ShooterSystems::Draw),
    );
    app.add_systems(
        PostUpdate,
        pitch_upper_bodies.after(AnimationSystems).before(TransformSystems::Propagate),
    );
}

/// The weapon in a trooper's hands, and its model.
#[derive(Component, Default)]
struct HeldWeapon(Option<(Weapon, Entity)>);

fn attach_model(
    added: On<Add, Actor>,
    actors: Query<&Actor>,
    room: Res<Room>,
    mut commands: Commands,
) -> Result {
    let actor = actors.get(added.entity)?;
    let model = match actor.kind() {
        EntityKind::Player(_) => "trooper",
        EntityKind::Guard(_, GuardKind::Rifleman) => "rifleman",
        EntityKind::Guard(_, GuardKind::Rusher) => "rusher",
        EntityKind::Guard(_, GuardKind::Heavy) => "heavy",
        _ => return Ok(()),
    };
    let mut entity = commands.entity(added.entity);
    entity.insert((Model(model), Animator::new(&SOLDIER, added.entity.to_bits()), CorpsePose::default()));
    if let Fighter::Player(player) = actor.who {
        entity.insert((
            HeldWeapon(None),
            Tint(if actor.side == Side::Enemy { ORANGE } else { room.colour_of(player) }),
        ));
    }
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
        let is_too_close = camera.eye().distance(actor.feet + Vec3::Y * 1.6) < ShoulderCamera::TOO_CLOSE_M;
        let is_hidden = gone == 1.0
            || actor.is_concealed
            || (is_too_close && actor.is_alive() && actor.side != Side::Enemy);
        set_visible(&mut visibility, !is_hidden);
    }
}

fn attach_weapons(mut troopers: Query<(&Actor, &Parts, &mut HeldWeapon)>, mut commands: Commands) {
    for (actor, parts, mut held) in &mut troopers {
        let weapon = actor.body.from.weapon;
        let Some(&hand) = parts.get("weapon").filter(|_| held.0.is_none_or(|(old, _)| old != weapon)) else {
            continue;
        };
        let model = match weapon {
            Weapon::Rifle => "rifle",
            Weapon::Shotgun => "shotgun",
            Weapon::Marksman => "marksman",
            Weapon::Launcher => "launcher",
        };
        if let Some((_, old)) = held.0.replace((weapon, commands.spawn((Model(model), ChildOf(hand))).id())) {
            commands.entity(old).despawn();
        }
    }
}

fn animate(
    mut changes: MessageReader<ActorChanged>,
    mut effects: MessageReader<DueEffect>,
    mut actors: Query<(&Actor, &mut Animator)>,
) {
    let shot_by = |due: &DueEffect| if let Effect::Shot(shot) = due.effect { Some(shot.by) } else { None };
    let shooters: Vec<Fighter> = effects.read().filter_map(shot_by).collect();
    for (actor, mut animator) in &mut actors {
        let velocity = actor.facing().inverse() * actor.velocity;
        animator.parameters = AnimationParameters {
            velocity: vec2(velocity.x, -velocity.z),
            is_airborne: actor.is_airborne,
            ending: (!actor.is_alive()).then_some("die"),
        };
        if shooters.contains(&actor.who) {
            animator.trigger(Trigger::Overlay("fire"));
        }
    }
    for ActorChanged { entity, actor, change } in changes.read() {
        let clip = match change {
            ActorChange::BeganReload => "reload",
            ActorChange::Flinched if !actor.stance().contains(Stance::RELOADING) => "flinch",
            _ => continue,
        };
        if let Ok((_, mut animator)) = actors.get_mut(*entity) {
            animator.trigger(Trigger::Overlay(clip));
        }
    }
}

/// Bends each spine to the pitch of the aim. Every clip sets the spine, so this rotation never builds up.
fn pitch_upper_bodies(
    frame: Res<FrameCount>,
    actors: Query<(&Actor, &Parts, &Animator)>,
    mut bones: Query<&mut Transform>,
) {
    for (actor, parts, _) in actors.iter().filter(|(.., animator)| animator.is_posed_in(&frame)) {
        if let Some(mut spine) = parts.get("spine").and_then(|&spine| bones.get_mut(spine).ok()) {
            spine.rotate_x(actor.pitch.clamp(-MAX_LEAN_RADIANS, MAX_LEAN_RADIANS));
        }
    }
}

/// Low quality has no real shadows, so every body gets a blob under its waist, whether it stands or lies.
fn draw_blob_shadows(
    round: Res<ShooterRound>,
    actors: Query<(&Actor, &Parts, &Transform, &Visibility)>,
    bones: Query<&GlobalTransform>,
    mut billboards: Billboards,
) {
    for (actor, parts, transform, _) in actors.iter().filter(|(.., shown)| **shown != Visibility::Hidden) {
        // A bone's place is a frame old, which only a body that lies still can afford.
        let spine = parts.get("spine").and_then(|&spine| bones.get(spine).ok()).filter(|_| !actor.is_alive());
        let above = spine.map_or(actor.chest(), |spine| spine.translation() + Vec3::Y * 0.5);
        if let Some(ground) = ground_under(&round, above) {
            let size_m = if actor.is_alive() { 1.4 } else { 2.0 * transform.scale.x };
            billboards.on_ground(BillboardShape::Puff, INK.with_alpha(0.75), ground, size_m);
        }
    }
}

fn ground_under(round: &ShooterRound, place: Vec3) -> Option<Vec3> {
    let drop_m = round.replica.map.solid.ray(to_rules(place), glam::Vec3::NEG_Y, 4.0)?;
    Some(place - Vec3::Y * drop_m)
}

/// Draws a blob shadow under a friend, unless everyone has one. Rings mark an enemy, even in deep shade, a player
/// with spawn protection, and the place to stand for a revive.
fn draw_ground_marks(
    round: Res<ShooterRound>,
    time: Res<Time>,
    settings: Res<Settings>,
    actors: Query<&Actor>,
    mut billboards: Billboards,
) {
    let pulse = (time.elapsed_secs_wrapped() * 5.0).sin();
    for actor in actors.iter().filter(|actor| !actor.is_concealed) {
        let Some(ground) = ground_under(&round, actor.chest()) else { continue };
        match actor.side {
            Side::Friend if !actor.is_alive() => {
                billboards.on_ground(BillboardShape::Ring, GOLD.with_alpha(0.7), ground, 3.6 + 0.1 * pulse);
            }
            _ if !actor.is_alive() => {}
            _ if actor.stance().contains(Stance::PROTECTED) => {
                billboards.facing_camera(
                    BillboardShape::Ring,
                    WHITE.with_alpha(0.3),
                    actor.feet + Vec3::Y * 0.95,
                    2.4 + 0.05 * pulse,
                    0.0,
                );
            }
            Side::Enemy => billboards.on_ground(BillboardShape::Ring, ORANGE.with_alpha(0.8), ground, 1.3),
            _ if settings.quality == Quality::Low => {}
            _ => billboards.on_ground(BillboardShape::Puff, INK.with_alpha(0.55), ground, 1.3),
        }
    }
}
