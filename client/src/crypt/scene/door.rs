//! The way out: a cage that sinks, and the light that it lets out.

use bevy::prelude::*;
use sortie_crypt::Crypt;

use super::{Decals, ICE, MOTE, facing_camera, paint};
use crate::crypt::aftermath::Aftermath;
use crate::crypt::glyphs::Glyphs;
use crate::crypt::{GAME, Step, centre};
use crate::easing::approach;
use crate::model::{Model, Parts};
use crate::particles::Emitter;
use crate::round::Round;

const OPENING_S: f32 = 0.5;
const GATE_DROP_M: f32 = 0.75;
const HALO_M: f32 = 2.8;
const MOTES_PER_S: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), build).add_systems(Update, open.in_set(Step::Pose));
}

#[derive(Component)]
struct Door {
    /// From 0 when shut to 1.
    openness: f32,
    halo: Entity,
}

fn build(
    (round, decals, glyphs): (Res<Round<Crypt>>, Res<Decals>, Res<Glyphs>),
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let place = centre(round.replica.level().door());
    let glow = materials.add(paint(&glyphs.halo, ICE.with_alpha(0.25), AlphaMode::Add));
    let halo =
        commands.spawn((decals.of(glow), facing_camera(place.with_y(0.2), 1.2), DespawnOnExit(GAME))).id();
    let door = Door { openness: round.replica.board().door_is_open().into(), halo };
    commands.spawn((door, Model("door"), Transform::from_translation(place), DespawnOnExit(GAME)));
}

fn open(
    (board, time): (Res<Aftermath>, Res<Time>),
    door: Single<(&mut Door, &Parts)>,
    mut transforms: Query<&mut Transform>,
    mut emitter: Emitter,
) {
    let (mut door, parts) = door.into_inner();
    door.openness = approach(door.openness, board.door_is_open().into(), time.delta_secs() / OPENING_S);
    if let Some(mut gate) = parts.get("gate").and_then(|&gate| transforms.get_mut(gate).ok()) {
        gate.translation.y = -GATE_DROP_M * EaseFunction::SmoothStep.sample_clamped(door.openness);
    }
    if let Ok(mut halo) = transforms.get_mut(door.halo) {
        let breath = 1.0 + 0.06 * (2.0 * time.elapsed_secs_wrapped()).sin();
        halo.scale = Vec3::splat((HALO_M * door.openness * breath).max(0.01));
    }
    if board.door_is_open()
        && (time.elapsed_secs_wrapped() * MOTES_PER_S).fract() < time.delta_secs() * MOTES_PER_S
    {
        emitter.burst(MOTE, centre(board.level().door()), 1);
    }
}
