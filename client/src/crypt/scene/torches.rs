//! Torches on the walls. All of them glow, but only a few are real lights, since each light costs time in
//! every pixel.

use bevy::prelude::*;
use sortie_crypt::{Cell, Crypt, Direction, Level, Tile};

use super::tiles::{WALL_M, is_cut_away};
use super::{DecalMesh, decal_material, facing_camera};
use crate::crypt::glyphs::Glyphs;
use crate::crypt::{CryptSystems, GAME, cell_centre};
use crate::model::Model;
use crate::particles::{Emitter, ParticleKind};
use crate::round::Round;
use crate::settings::Settings;

const MAX_TORCHES: usize = 16;
const MAX_LIGHTS: usize = 4;
const MIN_GAP_M: f32 = 2.9;
const FLAME_M: f32 = 0.5;
const LUMENS: f32 = 380_000.0;
const HALO_M: f32 = 1.8;
const FLAME: Color = Color::srgb_u8(0xFF, 0x9A, 0x2E);
const EMBER: ParticleKind = ParticleKind {
    colour: Color::linear_rgb(3.0, 0.97, 0.08),
    size_m: 0.056,
    speed_mps: 0.6,
    drift_mps: vec3(0.0, 0.5, 0.0),
    lifetime_s: 1.3,
    ..ParticleKind::SOLID
};
const EMBERS_PER_S: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, animate_flames.in_set(CryptSystems::Scene));
}

/// A flame's light or halo. Those of one torch have the same phase.
#[derive(Component, Clone, Copy)]
struct Flicker {
    phase: f32,
}

/// Chooses the walls that get torches. Only full-height walls that line the room qualify, and each is as far
/// as possible from those chosen before it.
pub(super) fn torch_positions(level: &Level) -> Vec<Vec3> {
    let is_wall = |cell: Cell| level.tile(cell) == Tile::Wall;
    let is_ground = |cell: Cell| !matches!(level.tile(cell), Tile::Wall | Tile::Pit);
    let can_hold_torch = |&cell: &Cell| {
        let lines_room = Direction::ALL
            .iter()
            .any(|&side| is_ground(cell + side) || is_ground(cell + side + side.right()));
        let is_by_door = Direction::ALL.iter().any(|&side| cell + side == level.door());
        is_wall(cell) && lines_room && !is_by_door && !is_cut_away(level, cell)
    };
    let walls: Vec<_> = level.tiles().map(|(cell, _)| cell).filter(can_hold_torch).map(cell_centre).collect();
    let mut chosen = Vec::from_iter(walls.first().copied());
    while chosen.len() < MAX_TORCHES {
        let gap = |wall: Vec3| chosen.iter().map(|torch| torch.distance(wall)).fold(f32::MAX, f32::min);
        match walls.iter().copied().max_by(|&a, &b| gap(a).total_cmp(&gap(b))) {
            Some(wall) if gap(wall) >= MIN_GAP_M => chosen.push(wall),
            _ => break,
        }
    }
    chosen
}

fn spawn(
    round: Res<Round<Crypt>>,
    decal_mesh: Res<DecalMesh>,
    glyphs: Res<Glyphs>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let level = round.replica.level();
    let middle = Vec3::new(level.width() as f32 - 1.0, 0.0, level.height() as f32 - 1.0) / 2.0;
    let halo = materials.add(decal_material(&glyphs.halo, FLAME.with_alpha(0.4), AlphaMode::Add));
    for (index, wall) in torch_positions(level).into_iter().enumerate() {
        let foot = wall.with_y(WALL_M);
        let flicker = Flicker { phase: 2.4 * index as f32 };
        let flame = foot + Vec3::Y * FLAME_M;
        commands.spawn((Model("torch"), Transform::from_translation(foot), DespawnOnExit(GAME)));
        commands.spawn((
            decal_mesh.with_material(halo.clone()),
            facing_camera(flame, 0.5),
            flicker,
            DespawnOnExit(GAME),
        ));
        if index < MAX_LIGHTS {
            // The light is above the flame and toward the room's middle, or the wall would take all of it and
            // the floor none.
            let place = flame + Vec3::Y + ((middle - wall) * 0.3).clamp_length_max(1.4);
            let light = PointLight { color: Color::srgb(1.0, 0.68, 0.32), range: 7.0, ..default() };
            commands.spawn((light, Transform::from_translation(place), flicker, DespawnOnExit(GAME)));
        }
    }
}

fn animate_flames(
    time: Res<Time>,
    settings: Res<Settings>,
    mut flames: Query<(&Flicker, &mut Transform, Option<&mut PointLight>)>,
    mut emitter: Emitter,
) {
    let depth = if settings.reduce_flashes { 0.01 } else { 0.06 };
    for (flicker, mut transform, light) in &mut flames {
        let now_s = time.elapsed_secs_wrapped() + flicker.phase;
        let strength = 1.0 + depth * [3.1, 7.7, 13.3].map(|rate| (rate * now_s).sin()).iter().sum::<f32>();
        if let Some(mut light) = light {
            light.intensity = LUMENS * strength;
            continue;
        }
        transform.scale = Vec3::splat(HALO_M * strength);
        if (now_s * EMBERS_PER_S).fract() < time.delta_secs() * EMBERS_PER_S {
            emitter.burst(EMBER, transform.translation, 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shipped_room_has_torches() {
        for shipped in sortie_crypt::builtin() {
            assert!(torch_positions(&shipped.level).len() >= 2, "{}", shipped.id);
        }
    }
}
