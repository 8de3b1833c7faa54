//! The door: a gate that sinks when it opens, and the glow behind it.

use bevy::prelude::*;
use sortie_crypt::Crypt;

use super::{DOOR_GLOW, DecalMesh, MOTE, decal_material, facing_camera};
use crate::crypt::delayed_board::DelayedBoard;
use crate::crypt::glyphs::Glyphs;
use crate::crypt::{CryptSystems, GAME, cell_centre};
use crate::easing::approach;
use crate::easing_clock::EasingClock;
use crate::model::{Model, Parts};
use crate::particles::Emitter;
use crate::round::Round;

const OPENING_S: f32 = 0.5;
const GATE_DROP_M: f32 = 0.75;
const HALO_M: f32 = 2.8;
const MOTES_PER_S: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, animate_door.in_set(CryptSystems::Scene));
}

#[derive(Component)]
struct CryptDoor {
    /// From 0 when the door is shut to 1 when it is open.
    openness: f32,
    halo: Entity,
}

fn spawn(
    round: Res<Round<Crypt>>,
    decal_mesh: Res<DecalMesh>,
    glyphs: Res<Glyphs>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let place = cell_centre(round.replica.level().door());
    let glow = materials.add(decal_material(&glyphs.halo, DOOR_GLOW.with_alpha(0.25), AlphaMode::Add));
    let halo = commands
        .spawn((decal_mesh.with_material(glow), facing_camera(place.with_y(0.2), 1.2), DespawnOnExit(GAME)))
        .id();
    let door = CryptDoor { openness: round.replica.board().door_is_open().into(), halo };
    commands.spawn((door, Model("door"), Transform::from_translation(place), DespawnOnExit(GAME)));
}

fn animate_door(
    board: Res<DelayedBoard>,
    time: Res<Time>,
    clock: Res<EasingClock>,
    door: Single<(&mut CryptDoor, &Parts)>,
    mut transforms: Query<&mut Transform>,
    mut emitter: Emitter,
) {
    let (mut door, parts) = door.into_inner();
    door.openness = approach(door.openness, board.door_is_open().into(), clock.delta_s / OPENING_S);
    if let Some(mut gate) = parts.get("gate").and_then(|&gate| transforms.get_mut(gate).ok()) {
        gate.translation.y = -GATE_DROP_M * EaseFunction::SmoothStep.sample_clamped(door.openness);
    }
    if let Ok(mut halo) = transforms.get_mut(door.halo) {
        let pulse = 1.0 + 0.06 * (2.0 * time.elapsed_secs_wrapped()).sin();
        halo.scale = Vec3::splat((HALO_M * door.openness * pulse).max(0.01));
    }
    if board.door_is_open()
        && (time.elapsed_secs_wrapped() * MOTES_PER_S).fract() < time.delta_secs() * MOTES_PER_S
    {
        emitter.burst(MOTE, cell_centre(board.level().door()), 1);
    }
}
