//! Draws the pickups. Each bobs over a ring, which stays to show where a taken one will return. One that the director
//! has dropped does not return, and stands under a short shaft of light.

use bevy::prelude::*;
use sortie_map::Supply;
use sortie_shooter::SupplyDrop;

use crate::easing_clock::EasingClock;
use crate::model::Model;
use crate::round::to_bevy;
use crate::shooter::billboards::{BillboardShape, Billboards};
use crate::shooter::{GAME, ShooterRound, ShooterSystems};
use crate::theme::{GOLD, VIOLET};
use crate::ui::set_visible;

/// How fast a pickup grows when it returns and shrinks when it is taken, per second.
const GROWTH_RATE: f32 = 14.0;
/// The overdrive is worth a fight, so a shaft of light this tall shows that it is there.
const OVERDRIVE_BEAM_M: f32 = 12.0;
const DROP_BEAM_M: f32 = 5.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn)
        .add_systems(Update, (spawn_drops, bob).in_set(ShooterSystems::Draw));
}

#[derive(Component)]
struct Pickup {
    source: Source,
    ground: Vec3,
    is_overdrive: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// The map's pickup of that index.
    Map(usize),
    Dropped(SupplyDrop),
}

fn spawn(round: Res<ShooterRound>, mut commands: Commands) {
    let pickups = round.replica.map.markers.pickups.iter().enumerate();
    for (index, &(supply, ground)) in pickups.filter(|(_, (supply, _))| round.rules().offers(*supply)) {
        commands.spawn(pickup(Source::Map(index), supply, to_bevy(ground)));
    }
}

fn spawn_drops(round: Res<ShooterRound>, pickups: Query<&Pickup>, mut commands: Commands) {
    for &drop in &round.replica.setup.mission.drops {
        if pickups.iter().all(|pickup| pickup.source != Source::Dropped(drop)) {
            commands.spawn(pickup(Source::Dropped(drop), drop.supply, to_bevy(drop.at.get())));
        }
    }
}

fn pickup(source: Source, supply: Supply, ground: Vec3) -> impl Bundle {
    let (model, middle, size) = match supply {
        Supply::Health => ("health", Vec3::Y * 0.25, 1.1),
        Supply::Ammo => ("ammo", Vec3::Y * 0.25, 1.1),
        Supply::Shotgun => ("shotgun", Vec3::NEG_Z * 0.2, 1.4),
        Supply::Marksman => ("marksman", Vec3::NEG_Z * 0.35, 1.3),
        Supply::Launcher => ("launcher", vec3(0.0, 0.1, -0.15), 1.3),
        Supply::Armour => ("armour", Vec3::Y * 0.25, 1.3),
        Supply::Overdrive => ("overdrive", Vec3::Y * 0.25, 1.7),
    };
    (
        Pickup { source, ground, is_overdrive: supply == Supply::Overdrive },
        Transform::from_translation(ground).with_scale(Vec3::splat(0.01)),
        Visibility::default(),
        children![(Model(model), Transform::from_translation(-middle * size).with_scale(Vec3::splat(size)))],
        DespawnOnExit(GAME),
    )
}

fn bob(
    round: Res<ShooterRound>,
    time: Res<Time>,
    easing: Res<EasingClock>,
    mut pickups: Query<(Entity, &Pickup, &mut Transform, &mut Visibility)>,
    mut billboards: Billboards,
    mut commands: Commands,
) {
    for (entity, &Pickup { source, ground, is_overdrive }, mut transform, mut visibility) in &mut pickups {
        let is_there = match source {
            Source::Map(index) => round.own().status.has_pickup(index),
            Source::Dropped(drop) => round.replica.setup.mission.drops.contains(&drop),
        };
        let phase = time.elapsed_secs_wrapped() + ground.x + ground.z;
        let mut size = transform.scale.x;
        size.smooth_nudge(&f32::from(is_there), GROWTH_RATE, easing.delta_s);
        *transform = Transform {
            translation: ground + Vec3::Y * (0.8 + 0.09 * (2.2 * phase).sin()),
            rotation: Quat::from_rotation_y(1.4 * phase),
            scale: Vec3::splat(size.max(0.01)),
        };
        let is_visible = size > 0.05;
        set_visible(&mut visibility, is_visible);
        let (colour, ring_m) = if is_overdrive { (VIOLET, 2.2) } else { (GOLD, 1.4) };
        billboards.on_ground(BillboardShape::Ring, colour.with_alpha(0.2 + 0.7 * size), ground, ring_m);
        if matches!(source, Source::Dropped(_)) {
            billboards.beam(colour.with_alpha(0.55 * size), ground + Vec3::Y * 1.2, DROP_BEAM_M, 0.4);
            if !is_there && !is_visible {
                commands.entity(entity).despawn();
            }
        }
        if is_visible && is_overdrive {
            // The beam begins above head height, so that it veils nobody who stands behind it.
            billboards.beam(colour.with_alpha(0.5 * size), ground + Vec3::Y * 2.4, OVERDRIVE_BEAM_M, 1.2);
        }
        if is_visible {
            billboards.facing_camera(
                BillboardShape::Orb,
                colour.with_alpha(0.25),
                transform.translation,
                1.9 * size,
                0.0,
            );
        }
    }
}
