//! The floor and wall tiles, which never change, and the room's lighting.

use bevy::prelude::*;
use sortie_crypt::{Cell, Crypt, Direction, Level, Tile};

use super::tile_transform;
use super::torches::torch_positions;
use crate::camera::Atmosphere;
use crate::crypt::GAME;
use crate::model::{Model, Parts};
use crate::round::Round;
use crate::shading::Surface;

pub(super) const WALL_M: f32 = 0.6;
/// A wall with part of the room behind it is lowered by this much, so that it hides nothing.
const CUTAWAY_M: f32 = 0.16;
/// The torches cannot light a room that is wider than this. In such a room, and in one with no walls for
/// torches, the sun is made brighter instead.
const TORCHLIT_CELLS: usize = 14;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<StoneMaterials>();
    app.add_systems(OnEnter(GAME), spawn);
    app.add_observer(apply_stone_material);
}

/// The material of a tile's model. Walls are cold and dark, so that the floor looks like the lit part.
#[derive(Component, Clone, Copy)]
pub(super) enum Stone {
    Floor,
    Wall,
    /// A darker material for burst floors, whose models are so pale that a torch would bleach them.
    Burst,
}

/// The material for each [`Stone`]. They are matte, because a sheen would show the bottom of a pit as grey.
#[derive(Resource)]
struct StoneMaterials([Handle<StandardMaterial>; 3]);

impl FromWorld for StoneMaterials {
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

/// Replaces a tile's materials once its model has appeared.
fn apply_stone_material(
    added: On<Add, Parts>,
    tiles: Query<&Stone>,
    stones: Res<StoneMaterials>,
    children: Query<&Children>,
    mut meshes: Query<&mut Surface>,
) {
    let Ok(&stone) = tiles.get(added.entity) else { return };
    let mut meshes = meshes.iter_many_mut(children.iter_descendants(added.entity));
    while let Some(mut surface) = meshes.fetch_next() {
        surface.0 = stones.0[stone as usize].clone();
    }
}

/// Whether a wall on `cell` stands between the camera and part of the room.
pub(super) fn is_cut_away(level: &Level, cell: Cell) -> bool {
    cell.y > 0 && level.tile(cell + Direction::North) != Tile::Wall
}

fn spawn(round: Res<Round<Crypt>>, mut commands: Commands) {
    let level = round.replica.level();
    for (cell, tile) in level.tiles() {
        let mut transform = tile_transform(cell);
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
    let is_torchlit =
        level.width().max(level.height()) <= TORCHLIT_CELLS && torch_positions(level).len() >= 2;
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
