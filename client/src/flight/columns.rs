//! Draws the fixed pool of columns, and the guide that shows the height of the next star.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use sortie_flight::{Effect, EffectKind, Flight, POOL_COLUMNS, PoolColumn};

use super::frame::FlightFrame;
use super::{FlightSystems, GAME, InRound};
use crate::easing::ramp;
use crate::easing_clock::EasingClock;
use crate::model::Model;
use crate::round::{GameEffect, Round};
use crate::ui::set_visible;

const STAR_RADIANS_S: f32 = 2.6;
const BOMB_RADIANS_S: f32 = 0.9;
const STAR_SCALE: f32 = 1.25;
const BOMB_SCALE: f32 = 1.2;
const GUIDE_COLOUR: Color = Color::srgb(1.0, 0.68, 0.05);
const HOOP_RADIUS_M: f32 = 1.45;
/// Enough dashes to reach from the first column back to the start.
const DASHES: u8 = 34;
const DASH_GAP_M: f32 = 1.6;
const GUIDE_OPENS_S: f32 = 0.35;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), (spawn_pool, spawn_guide));
    let systems = ((record_spectated_touches, place_items).chain(), update_guide);
    app.add_systems(Update, systems.in_set(InRound).in_set(FlightSystems::Draw));
}

/// A star or a bomb.
#[derive(Component)]
struct ColumnItem {
    slot: usize,
    rung: i8,
    /// The number of the last column in which a spectated pilot touched this star or bomb.
    touched_in: Option<u32>,
}

/// A hoop round the next star, and a level line of dashes that leads to it.
#[derive(Component, Default)]
struct StarGuide {
    column: u32,
    age_s: f32,
}

fn spawn_pool(round: Res<Round<Flight>>, mut commands: Commands) {
    for slot in 0..POOL_COLUMNS {
        for rung in round.replica.tuning().rungs() {
            let model = Model(if rung == 0 { "star" } else { "bomb" });
            commands.spawn((ColumnItem { slot, rung, touched_in: None }, model, DespawnOnExit(GAME)));
        }
    }
}

fn spawn_guide(
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let material =
        materials.add(StandardMaterial { unlit: true, ..StandardMaterial::from_color(GUIDE_COLOUR) });
    let hoop =
        meshes.add(Torus { minor_radius: 0.08, major_radius: HOOP_RADIUS_M }.mesh().minor_resolution(6));
    let dash = meshes.add(Capsule3d::new(0.045, 0.55).mesh().longitudes(6).latitudes(4));
    let part = |mesh: &Handle<Mesh>, z: f32| {
        let transform = Transform::from_xyz(0.0, 0.0, z).with_rotation(Quat::from_rotation_x(FRAC_PI_2));
        (Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()), transform)
    };
    let dashes = (1..=DASHES).map(|index| part(&dash, DASH_GAP_M * f32::from(index)));
    let parts: Vec<_> = dashes.chain([part(&hoop, 0.0)]).collect();
    commands.spawn((
        StarGuide::default(),
        Transform::default(),
        Visibility::default(),
        DespawnOnExit(GAME),
        Children::spawn(parts),
    ));
}

/// Hides the stars and bombs that a spectated pilot touches. The replica's pool only knows what the player
/// touched, so another pilot's touches are read from their effects.
fn record_spectated_touches(
    mut effects: MessageReader<GameEffect<Flight>>,
    frame: Res<FlightFrame>,
    round: Res<Round<Flight>>,
    clock: Res<EasingClock>,
    mut items: Query<&mut ColumnItem>,
) {
    if clock.has_jumped {
        for mut item in &mut items {
            item.touched_in = None;
        }
    }
    let tuning = round.replica.tuning();
    for &GameEffect { effect: Effect { player, kind, column, height_m }, .. } in effects.read() {
        let is_touch = matches!(kind, EffectKind::Star | EffectKind::Bomb);
        let is_spectated = !round.view.own.to.is_flying() && frame.follows(player);
        let pooled = frame.columns.iter().find(|pooled| pooled.number == column);
        let Some(pooled) = pooled.filter(|_| is_touch && is_spectated) else { continue };
        let rung = (f64::from(height_m - pooled.centre_m) / tuning.bomb_spacing_m).round() as i8;
        for mut item in items.iter_mut().filter(|item| (item.slot, item.rung) == (pooled.slot, rung)) {
            item.touched_in = Some(column);
        }
    }
}

fn place_items(
    frame: Res<FlightFrame>,
    round: Res<Round<Flight>>,
    time: Res<Time>,
    mut items: Query<(&ColumnItem, &mut Transform, &mut Visibility)>,
) {
    let tuning = round.replica.tuning();
    // A recycled column arrives this far ahead. It grows from nothing, so that it does not pop into view.
    let front_m = (tuning.column_spacing_m * POOL_COLUMNS as f64 - tuning.recycle_behind_m) as f32;
    for (item, mut transform, mut visibility) in &mut items {
        let Some(column) = frame.columns.iter().find(|column| column.slot == item.slot) else {
            set_visible(&mut visibility, false);
            continue;
        };
        let is_gone = column.touched_rung == Some(item.rung) || item.touched_in == Some(column.number);
        set_visible(&mut visibility, !is_gone);

        let seconds = time.elapsed_secs_wrapped() + item.slot as f32 + f32::from(item.rung);
        let (rotation, scale) = if item.rung == 0 {
            // A star spins slowly while face on and quickly while edge on, where it would not look like a
            // star.
            let turn = STAR_RADIANS_S * seconds;
            (Quat::from_rotation_y(turn - 0.4 * (2.0 * turn).sin()), STAR_SCALE)
        } else {
            let nose_down = Quat::from_rotation_x(0.25 - FRAC_PI_2);
            (Quat::from_rotation_y(BOMB_RADIANS_S * seconds) * nose_down, BOMB_SCALE)
        };
        *transform = Transform {
            translation: star_position(column) + Vec3::Y * tuning.rung_m(item.rung) as f32,
            rotation,
            scale: Vec3::splat(scale * ramp(front_m, 0.4 * front_m, column.ahead_m)),
        };
    }
}

fn update_guide(
    frame: Res<FlightFrame>,
    clock: Res<EasingClock>,
    guide: Single<(&mut StarGuide, &mut Transform, &mut Visibility)>,
) {
    let (mut guide, mut transform, mut visibility) = guide.into_inner();
    let next_column = frame.followed.and(frame.next_column);
    set_visible(&mut visibility, next_column.is_some());
    let Some(column) = next_column else { return };
    if guide.column != column.number {
        *guide = StarGuide { column: column.number, age_s: 0.0 };
    }
    guide.age_s += clock.delta_s;
    transform.translation = star_position(&column);
    transform.scale = Vec3::splat(ramp(0.0, GUIDE_OPENS_S, guide.age_s));
}

fn star_position(column: &PoolColumn) -> Vec3 {
    Vec3::new(0.0, column.centre_m, -column.ahead_m)
}
