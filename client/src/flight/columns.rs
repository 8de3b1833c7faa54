//! The fixed pool of columns, and the guide that shows how high the coming star is.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use sortie_flight::{Effect, Flight, Happening, POOL_COLUMNS, PoolColumn};

use super::moment::Moment;
use super::{GAME, InRound, Step};
use crate::easing::ramp;
use crate::model::Model;
use crate::round::{GameEffect, Round};
use crate::ui::set_visible;

const STAR_RADIANS_S: f32 = 2.6;
const BOMB_RADIANS_S: f32 = 0.9;
const STAR_SCALE: f32 = 1.25;
const BOMB_SCALE: f32 = 1.2;
const GUIDE_COLOUR: Color = Color::srgb(1.0, 0.68, 0.05);
const HOOP_RADIUS_M: f32 = 1.45;
/// Enough to reach from the first column to the start.
const DASHES: u8 = 34;
const DASH_GAP_M: f32 = 1.6;
const GUIDE_OPENS_S: f32 = 0.35;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), (spawn_pool, spawn_guide));
    let systems = ((note_touches, place).chain(), guide);
    app.add_systems(Update, systems.in_set(InRound).in_set(Step::Draw));
}

/// A star or a bomb.
#[derive(Component)]
struct Piece {
    slot: usize,
    rung: i8,
    /// The last column in which a watched pilot took it or set it off.
    touched_in: Option<u32>,
}

/// A hoop round the coming star, and a level line of dashes that leads to it.
#[derive(Component, Default)]
struct Guide {
    column: u32,
    age_s: f32,
}

fn spawn_pool(round: Res<Round<Flight>>, mut commands: Commands) {
    for slot in 0..POOL_COLUMNS {
        for rung in round.replica.tuning().rungs() {
            let model = Model(if rung == 0 { "star" } else { "bomb" });
            commands.spawn((Piece { slot, rung, touched_in: None }, model, DespawnOnExit(GAME)));
        }
    }
}

fn spawn_guide(
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    let paint = materials.add(StandardMaterial { unlit: true, ..StandardMaterial::from_color(GUIDE_COLOUR) });
    let hoop =
        meshes.add(Torus { minor_radius: 0.08, major_radius: HOOP_RADIUS_M }.mesh().minor_resolution(6));
    let dash = meshes.add(Capsule3d::new(0.045, 0.55).mesh().longitudes(6).latitudes(4));
    let part = |mesh: &Handle<Mesh>, z: f32| {
        let place = Transform::from_xyz(0.0, 0.0, z).with_rotation(Quat::from_rotation_x(FRAC_PI_2));
        (Mesh3d(mesh.clone()), MeshMaterial3d(paint.clone()), place)
    };
    let dashes = (1..=DASHES).map(|index| part(&dash, DASH_GAP_M * f32::from(index)));
    let parts: Vec<_> = dashes.chain([part(&hoop, 0.0)]).collect();
    commands.spawn((
        Guide::default(),
        Transform::default(),
        Visibility::default(),
        DespawnOnExit(GAME),
        Children::spawn(parts),
    ));
}

/// The pool tells what the player touched. What a watched pilot did is known only by its effects.
fn note_touches(
    mut happened: MessageReader<GameEffect<Flight>>,
    (moment, round): (Res<Moment>, Res<Round<Flight>>),
    mut pieces: Query<&mut Piece>,
) {
    let tuning = round.replica.tuning();
    for &GameEffect { effect: Effect { player, what, column, height_m }, .. } in happened.read() {
        let is_touch = matches!(what, Happening::Star | Happening::Bomb);
        let is_watched = !round.view.own.to.is_flying() && moment.follows(player);
        let standing = moment.columns.iter().find(|it| it.number == column);
        let Some(standing) = standing.filter(|_| is_touch && is_watched) else { continue };
        let rung = (f64::from(height_m - standing.centre_m) / tuning.bomb_spacing_m).round() as i8;
        for mut piece in pieces.iter_mut().filter(|it| (it.slot, it.rung) == (standing.slot, rung)) {
            piece.touched_in = Some(column);
        }
    }
}

fn place(
    (moment, round, time): (Res<Moment>, Res<Round<Flight>>, Res<Time>),
    mut pieces: Query<(&Piece, &mut Transform, &mut Visibility)>,
) {
    let tuning = round.replica.tuning();
    // Where a recycled column arrives. It grows from nothing, so that it does not pop into view.
    let front_m = (tuning.column_spacing_m * POOL_COLUMNS as f64 - tuning.recycle_behind_m) as f32;
    for (piece, mut transform, mut visibility) in &mut pieces {
        let Some(column) = moment.columns.iter().find(|column| column.slot == piece.slot) else { continue };
        let is_gone = column.gone == Some(piece.rung) || piece.touched_in == Some(column.number);
        set_visible(&mut visibility, !is_gone);

        let seconds = time.elapsed_secs_wrapped() + piece.slot as f32 + f32::from(piece.rung);
        let (rotation, scale) = if piece.rung == 0 {
            // It lingers face on and hurries through the edge, where it would not look like a star.
            let turn = STAR_RADIANS_S * seconds;
            (Quat::from_rotation_y(turn - 0.4 * (2.0 * turn).sin()), STAR_SCALE)
        } else {
            let nose_down = Quat::from_rotation_x(0.25 - FRAC_PI_2);
            (Quat::from_rotation_y(BOMB_RADIANS_S * seconds) * nose_down, BOMB_SCALE)
        };
        *transform = Transform {
            translation: star_of(column) + Vec3::Y * tuning.rung_m(piece.rung) as f32,
            rotation,
            scale: Vec3::splat(scale * ramp(front_m, 0.4 * front_m, column.ahead_m)),
        };
    }
}

fn guide(
    (moment, time): (Res<Moment>, Res<Time>),
    guide: Single<(&mut Guide, &mut Transform, &mut Visibility)>,
) {
    let (mut guide, mut transform, mut visibility) = guide.into_inner();
    let coming = moment.followed.and(moment.coming);
    set_visible(&mut visibility, coming.is_some());
    let Some(column) = coming else { return };
    if guide.column != column.number {
        *guide = Guide { column: column.number, age_s: 0.0 };
    }
    guide.age_s += time.delta_secs();
    transform.translation = star_of(&column);
    transform.scale = Vec3::splat(ramp(0.0, GUIDE_OPENS_S, guide.age_s));
}

fn star_of(column: &PoolColumn) -> Vec3 {
    Vec3::new(0.0, column.centre_m, -column.ahead_m)
}
