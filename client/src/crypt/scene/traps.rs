//! Animates burst floors and spikes.

use bevy::prelude::*;
use sortie_crypt::{BurstFloorState, Cell, Crypt, Death, Effect, HeroState, Tile};

use super::tile_transform;
use super::tiles::Stone;
use crate::crypt::delayed_board::{DelayedBoard, DelayedEffect};
use crate::crypt::{CryptSystems, GAME};
use crate::easing::approach;
use crate::easing_clock::EasingClock;
use crate::model::{Model, Parts};
use crate::round::Round;
use crate::ui::set_visible;

const FALL_S: f32 = 0.7;
const FALL_M: f32 = 3.0;

/// Heights of the spikes: at rest, about to strike, and striking.
const RETRACTED_M: f32 = -0.26;
const READY_M: f32 = -0.14;
const EXTENDED_M: f32 = 0.0;
const STRIKE_S: f32 = 0.3;
const RISING_MPS: f32 = 8.0;
const SINKING_MPS: f32 = 1.6;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, (animate_burst_floors, animate_spikes).in_set(CryptSystems::Scene));
}

/// One of a burst floor's two models. The cracked one is also the one that falls.
#[derive(Component)]
struct BurstFloor {
    cell: Cell,
    is_cracked: bool,
    /// From 0 when the floor is in place to 1 when it has fallen out of sight.
    fallen: f32,
}

#[derive(Component)]
struct Spikes {
    cell: Cell,
    period: u8,
    striking_s: f32,
    height_m: f32,
}

fn spawn(round: Res<Round<Crypt>>, mut commands: Commands) {
    for (cell, tile) in round.replica.level().tiles() {
        match tile {
            Tile::Burst => {
                for (model, is_cracked) in [("tile_burst", false), ("tile_cracked", true)] {
                    let floor = BurstFloor { cell, is_cracked, fallen: 1.0 };
                    commands.spawn((
                        floor,
                        Model(model),
                        Stone::Burst,
                        tile_transform(cell),
                        DespawnOnExit(GAME),
                    ));
                }
            }
            Tile::Spikes(period) => {
                let spikes = Spikes { cell, period, striking_s: 0.0, height_m: RETRACTED_M };
                commands.spawn((
                    spikes,
                    Model("tile_spikes"),
                    Stone::Floor,
                    tile_transform(cell),
                    DespawnOnExit(GAME),
                ));
            }
            _ => {}
        }
    }
}

fn animate_burst_floors(
    board: Res<DelayedBoard>,
    time: Res<Time>,
    clock: Res<EasingClock>,
    mut floors: Query<(&mut BurstFloor, &mut Transform, &mut Visibility)>,
) {
    for (mut floor, mut transform, mut visibility) in &mut floors {
        let state = board.burst_floor_state(floor.cell);
        let is_gone = state == Some(BurstFloorState::Collapsed);
        floor.fallen = if is_gone { approach(floor.fallen, 1.0, clock.delta_s / FALL_S) } else { 0.0 };
        let is_shown = floor.fallen < 1.0 && floor.is_cracked == (state != Some(BurstFloorState::Intact));
        set_visible(&mut visibility, is_shown);
        if is_shown {
            let tremor =
                if floor.is_cracked { 0.02 * (40.0 * time.elapsed_secs_wrapped()).sin() } else { 0.0 };
            let mut pose = tile_transform(floor.cell).with_scale(Vec3::splat(1.0 - floor.fallen.powi(2)));
            pose.translation.y = -FALL_M * floor.fallen.powi(2);
            pose.rotate_local_x(tremor + floor.fallen);
            transform.set_if_neq(pose);
        }
    }
}

fn animate_spikes(
    board: Res<DelayedBoard>,
    clock: Res<EasingClock>,
    mut delayed_effects: MessageReader<DelayedEffect>,
    mut traps: Query<(&mut Spikes, &Parts)>,
    mut transforms: Query<&mut Transform>,
) {
    let effects: Vec<_> = delayed_effects.read().map(|delayed| delayed.0).collect();
    for (mut spikes, parts) in &mut traps {
        let strikes = effects.contains(&Effect::SpikesStruck { period: spikes.period });
        spikes.striking_s = if strikes { STRIKE_S } else { spikes.striking_s - clock.delta_s };
        let has_killed = board
            .heroes()
            .iter()
            .any(|hero| hero.cell == spikes.cell && hero.state == HeroState::Dead(Death::Spikes));
        let goal_m = match board.spike_countdown(spikes.cell) {
            _ if has_killed || spikes.striking_s > 0.0 => EXTENDED_M,
            Some(1) => READY_M,
            _ => RETRACTED_M,
        };
        let speed = if goal_m > spikes.height_m { RISING_MPS } else { SINKING_MPS };
        spikes.height_m = approach(spikes.height_m, goal_m, speed * clock.delta_s);
        if let Some(mut points) = parts.get("spikes").and_then(|&part| transforms.get_mut(part).ok()) {
            points.set_if_neq(points.with_translation(Vec3::Y * spikes.height_m));
        }
    }
}
