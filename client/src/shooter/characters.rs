//! Dresses actors as troopers and guards, and poses them.

use bevy::app::AnimationSystems;
use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use sortie_shooter::{Effect, Fighter, Figure, GuardKind, ShoulderCamera, Weapon};

use super::camera::Rig;
use super::cast::{Act, Acted, Actor, Side};
use super::corpses::{Sprawl, settle};
use super::cues::Cue;
use super::glow::{Brush, Shape};
use super::{Fight, Step};
use crate::animation::{AnimationParameters, Animator, ClipSet, Trigger};
use crate::model::{Model, Parts, Tint};
use crate::round::Room;
use crate::round::to_rules;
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
/// A dead guard begins to shrink away after this, and is gone before the server forgets it.
const LIES_S: f32 = 3.8;
const FADES_S: f32 = 0.9;
const MAX_LEAN_RADIANS: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(dress);
    app.add_systems(Update, ((settle, place).chain(), arm, animate, ground).in_set(Step::Draw));
    app.add_systems(PostUpdate, lean.after(AnimationSystems).before(TransformSystems::Propagate));
}

/// The weapon in a trooper's hands, and its model.
#[derive(Component, Default)]
struct Held(Option<(Weapon, Entity)>);

fn dress(added: On<Add, Actor>, actors: Query<&Actor>, room: Res<Room>, mut commands: Commands) -> Result {
    let actor = actors.get(added.entity)?;
    let model = match actor.figure() {
        Figure::Trooper => "trooper",
        Figure::Guard(GuardKind::Rifleman) => "rifleman",
        Figure::Guard(GuardKind::Rusher) => "rusher",
        Figure::Guard(GuardKind::Heavy) => "heavy",
    };
    let mut entity = commands.entity(added.entity);
    entity.insert((Model(model), Animator::new(&SOLDIER, added.entity.to_bits()), Sprawl::default()));
    if let Fighter::Player(player) = actor.who {
        entity.insert((
            Held(None),
            Tint(if actor.side == Side::Enemy { ORANGE } else { room.colour_of(player) }),
        ));
    }
    Ok(())
}

fn place(rig: Res<Rig>, mut actors: Query<(&Actor, &Sprawl, &mut Transform, &mut Visibility)>) {
    for (actor, sprawl, mut transform, mut visibility) in &mut actors {
        let fade =
            if actor.figure() == Figure::Trooper { 0.0 } else { (actor.dead_for_s - LIES_S) / FADES_S };
        let gone = fade.clamp(0.0, 1.0).powi(2);
        *transform = Transform {
            translation: actor.feet + sprawl.offset - Vec3::Y * 0.4 * gone,
            rotation: sprawl.turn * actor.facing(),
            scale: Vec3::splat(1.0 - 0.5 * gone),
        };
        let is_in_the_lens = rig.eye().distance(actor.feet + Vec3::Y * 1.6) < ShoulderCamera::TOO_CLOSE_M;
        let is_hidden = gone == 1.0
            || actor.is_concealed
            || (is_in_the_lens && actor.is_alive() && actor.side != Side::Enemy);
        set_visible(&mut visibility, !is_hidden);
    }
}

fn arm(mut troopers: Query<(&Actor, &Parts, &mut Held)>, mut commands: Commands) {
    for (actor, parts, mut held) in &mut troopers {
        let weapon = actor.body.from.weapon;
        let Some(&hand) = parts.get("weapon").filter(|_| held.0.is_none_or(|(old, _)| old != weapon)) else {
            continue;
        };
        let model = match weapon {
            Weapon::Rifle => "rifle",
            Weapon::Shotgun => "shotgun",
            Weapon::Marksman => "marksman",
        };
        if let Some((_, old)) = held.0.replace((weapon, commands.spawn((Model(model), ChildOf(hand))).id())) {
            commands.entity(old).despawn();
        }
    }
}

fn animate(
    (mut acted, mut cues): (MessageReader<Acted>, MessageReader<Cue>),
    mut actors: Query<(&Actor, &mut Animator)>,
) {
    let shot_by = |cue: &Cue| if let Effect::Shot(shot) = cue.effect { Some(shot.by) } else { None };
    let shooters: Vec<Fighter> = cues.read().filter_map(shot_by).collect();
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
    for Acted { entity, actor, act } in acted.read() {
        let clip = match act {
            Act::BeganReload => "reload",
            Act::Flinched if !actor.stance().is_reloading => "flinch",
            _ => continue,
        };
        if let Ok((_, mut animator)) = actors.get_mut(*entity) {
            animator.trigger(Trigger::Overlay(clip));
        }
    }
}

/// Every clip keys the spine, so the turn that is added here never builds up.
fn lean(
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

/// A patch of shade seats a friend on the ground at any quality. Rings tell of an enemy, even in deep
/// shadow, of protection, and of where to stand for a revive.
fn ground((fight, time): (Res<Fight>, Res<Time>), actors: Query<&Actor>, mut brush: Brush) {
    let pulse = (time.elapsed_secs_wrapped() * 5.0).sin();
    for actor in actors.iter().filter(|actor| !actor.is_concealed) {
        let Some(drop_m) = fight.replica.map.solid.ray(to_rules(actor.chest()), glam::Vec3::NEG_Y, 4.0)
        else {
            continue;
        };
        let ground = actor.chest() - Vec3::Y * drop_m;
        match actor.side {
            Side::Friend if !actor.is_alive() => {
                brush.mat(Shape::Ring, GOLD.with_alpha(0.7), ground, 3.6 + 0.1 * pulse);
            }
            _ if !actor.is_alive() => {}
            _ if actor.stance().is_protected => {
                brush.dot(
                    Shape::Ring,
                    WHITE.with_alpha(0.3),
                    actor.feet + Vec3::Y * 0.95,
                    2.4 + 0.05 * pulse,
                    0.0,
                );
            }
            Side::Enemy => brush.mat(Shape::Ring, ORANGE.with_alpha(0.8), ground, 1.3),
            _ => brush.mat(Shape::Puff, INK.with_alpha(0.55), ground, 1.3),
        }
    }
}
