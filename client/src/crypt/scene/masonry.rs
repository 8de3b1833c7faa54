//! The floor and walls, which never change, and the air round them.

use bevy::prelude::*;
use sortie_crypt::{Cell, Crypt, Direction, Level, Tile};

use super::laid;
use super::torches::sconces;
use crate::camera::Atmosphere;
use crate::crypt::GAME;
use crate::model::{Model, Parts};
use crate::round::Round;

pub(super) const WALL_M: f32 = 0.6;
/// A wall with something behind it is this much lower, so that it hides nothing.
const CUTAWAY_M: f32 = 0.16;
/// A few torches cannot light a room wider than this. There, and where no wall can hold any, the light
/// from above stands in for them.
const TORCHLIT_CELLS: usize = 14;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Stones>().add_systems(OnEnter(GAME), build).add_observer(finish);
}

/// What a tile's model is made of. Walls are cold and dark, so that the floor reads as the lit part.
#[derive(Component, Clone, Copy)]
pub(super) enum Stone {
    Floor,
    Wall,
    /// Burst floors are so pale that a torch would bleach them.
    Slab,
}

/// They have no sheen, which would show the foot of a pit as grey.
#[derive(Resource)]
struct Stones([Handle<StandardMaterial>; 3]);

impl FromWorld for Stones {
    fn from_world(world: &mut World) -> Self {
        let matte = |base_color| StandardMaterial {
            base_color,
            reflectance: 0.0,
            perceptual_roughness: 1.0,
            ..default()
        };
        let shades = [(0.92, 0.93, 0.88), (0.86, 0.9, 0.94), (0.72, 0.74, 0.76)];
        Self(shades.map(|(red, green, blue)| world.add_asset(matte(Color::srgb(red, green, blue)))))
    }
}

fn finish(
    added: On<Add, Parts>,
    (tiles, stones): (Query<&Stone>, Res<Stones>),
    children: Query<&Children>,
    mut meshes: Query<&mut MeshMaterial3d<StandardMaterial>>,
) {
    let Ok(&stone) = tiles.get(added.entity) else { return };
    let mut meshes = meshes.iter_many_mut(children.iter_descendants(added.entity));
    while let Some(mut material) = meshes.fetch_next() {
        material.0 = stones.0[stone as usize].clone();
    }
}

/// Whether a wall on `cell` stands between the camera and part of the room.
pub(super) fn is_cut_away(level: &Level, cell: Cell) -> bool {
    cell.y > 0 && level.tile(cell + Direction::North) != Tile::Wall
}

fn build(round: Res<Round<Crypt>>, mut commands: Commands) {
    let level = round.replica.level();
    for (cell, tile) in level.tiles() {
        let mut transform = laid(cell);
        let (model, stone) = match tile {
            Tile::Floor | Tile::Enemy(_) => ("tile_floor", Stone::Floor),
            Tile::Wall => ("tile_wall", Stone::Wall),
            Tile::Pit | Tile::Spikes(_) | Tile::Burst | Tile::Door => continue,
        };
        if tile == Tile::Wall && is_cut_away(level, cell) {
            transform.translation.y -= CUTAWAY_M;
        }
        commands.spawn((Model(model), stone, transform, DespawnOnExit(GAME)));
    }
    let is_torchlit = level.width().max(level.height()) <= TORCHLIT_CELLS && sconces(level).len() >= 2;
    commands.insert_resource(Atmosphere {
        background: Color::BLACK,
        sun: if is_torchlit { Color::srgb(0.85, 0.92, 1.0) } else { Color::srgb(1.0, 0.9, 0.75) },
        sun_lux: if is_torchlit { 1850.0 } else { 4500.0 },
        sun_direction: Vec3::new(0.45, -1.0, -0.12),
        shadow_m: if is_torchlit { 40.0 } else { 0.0 },
        shade: Color::srgb(0.6, 0.7, 1.0),
        shade_brightness: 330.0,
        fog: Color::BLACK,
        ..default()
    });
}
