//! Burst floors and spikes.

use bevy::prelude::*;
use sortie_crypt::{Cell, Crypt, Death, Effect, HeroState, Slab, Tile};

use super::laid;
use super::masonry::Stone;
use crate::crypt::aftermath::{Aftermath, Landed};
use crate::crypt::{GAME, Step};
use crate::easing::approach;
use crate::model::{Model, Parts};
use crate::round::Round;
use crate::ui::set_visible;

const FALL_S: f32 = 0.7;
const FALL_M: f32 = 3.0;

/// Heights of the spikes: at rest, about to strike, and striking.
const SHEATHED_M: f32 = -0.26;
const POISED_M: f32 = -0.14;
const STRUCK_M: f32 = 0.0;
const STRIKE_S: f32 = 0.3;
const RISING_MPS: f32 = 8.0;
const SINKING_MPS: f32 = 1.6;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), build).add_systems(Update, (crumble, thrust).in_set(Step::Pose));
}

/// One of a burst floor's two models. The cracked one is also the one that falls.
#[derive(Component)]
struct BurstFloor {
    cell: Cell,
    is_cracked: bool,
    /// From 0 in its place to 1 out of sight.
    fallen: f32,
}

#[derive(Component)]
struct Spikes {
    cell: Cell,
    period: u8,
    striking_s: f32,
    height_m: f32,
}

fn build(round: Res<Round<Crypt>>, mut commands: Commands) {
    for (cell, tile) in round.replica.level().tiles() {
        match tile {
            Tile::Burst => {
                for (model, is_cracked) in [("tile_burst", false), ("tile_cracked", true)] {
                    let floor = BurstFloor { cell, is_cracked, fallen: 1.0 };
                    commands.spawn((floor, Model(model), Stone::Slab, laid(cell), DespawnOnExit(GAME)));
                }
            }
            Tile::Spikes(period) => {
                let spikes = Spikes { cell, period, striking_s: 0.0, height_m: SHEATHED_M };
                commands.spawn((spikes, Model("tile_spikes"), Stone::Floor, laid(cell), DespawnOnExit(GAME)));
            }
            _ => {}
        }
    }
}

fn crumble(
    (board, time): (Res<Aftermath>, Res<Time>),
    mut floors: Query<(&mut BurstFloor, &mut Transform, &mut Visibility)>,
) {
    for (mut floor, mut transform, mut visibility) in &mut floors {
        let stage = board.slab(floor.cell);
        let is_gone = stage == Some(Slab::Collapsed);
        floor.fallen = if is_gone { approach(floor.fallen, 1.0, time.delta_secs() / FALL_S) } else { 0.0 };
        let is_shown = floor.fallen < 1.0 && floor.is_cracked == (stage != Some(Slab::Intact));
        set_visible(&mut visibility, is_shown);
        if is_shown {
            let tremor =
                if floor.is_cracked { 0.02 * (40.0 * time.elapsed_secs_wrapped()).sin() } else { 0.0 };
            let mut pose = laid(floor.cell).with_scale(Vec3::splat(1.0 - floor.fallen.powi(2)));
            pose.translation.y = -FALL_M * floor.fallen.powi(2);
            pose.rotate_local_x(tremor + floor.fallen);
            transform.set_if_neq(pose);
        }
    }
}

fn thrust(
    (board, time): (Res<Aftermath>, Res<Time>),
    mut landed: MessageReader<Landed>,
    mut traps: Query<(&mut Spikes, &Parts)>,
    mut transforms: Query<&mut Transform>,
) {
    let effects: Vec<_> = landed.read().map(|it| it.0).collect();
    for (mut spikes, parts) in &mut traps {
        let strikes = effects.contains(&Effect::SpikesStruck { period: spikes.period });
        spikes.striking_s = if strikes { STRIKE_S } else { spikes.striking_s - time.delta_secs() };
        let has_killed = board
            .heroes()
            .iter()
            .any(|it| it.cell == spikes.cell && it.state == HeroState::Dead(Death::Spikes));
        let goal_m = match board.spike_countdown(spikes.cell) {
            _ if has_killed || spikes.striking_s > 0.0 => STRUCK_M,
            Some(1) => POISED_M,
            _ => SHEATHED_M,
        };
        let speed = if goal_m > spikes.height_m { RISING_MPS } else { SINKING_MPS };
        spikes.height_m = approach(spikes.height_m, goal_m, speed * time.delta_secs());
        if let Some(mut points) = parts.get("spikes").and_then(|&it| transforms.get_mut(it).ok()) {
            points.set_if_neq(points.with_translation(Vec3::Y * spikes.height_m));
        }
    }
}
