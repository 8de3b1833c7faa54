//! Draws the pickups. Each bobs over a ring, which stays to show where a taken one will return.

use bevy::prelude::*;
use sortie_map::Supply;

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

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn).add_systems(Update, bob.in_set(ShooterSystems::Draw));
}

#[derive(Component)]
struct Pickup {
    index: usize,
    ground: Vec3,
    is_overdrive: bool,
}

fn spawn(round: Res<ShooterRound>, mut commands: Commands) {
    let pickups = round.replica.map.markers.pickups.iter().enumerate();
    for (index, &(supply, ground)) in pickups.filter(|(_, (supply, _))| round.rules().offers(*supply)) {
        let (model, middle, size) = match supply {
            Supply::Health => ("health", Vec3::Y * 0.25, 1.1),
            Supply::Ammo => ("ammo", Vec3::Y * 0.25, 1.1),
            Supply::Shotgun => ("shotgun", Vec3::NEG_Z * 0.2, 1.4),
            Supply::Marksman => ("marksman", Vec3::NEG_Z * 0.35, 1.3),
            Supply::Launcher => ("launcher", vec3(0.0, 0.1, -0.15), 1.3),
            Supply::Armour => ("armour", Vec3::Y * 0.25, 1.3),
            Supply::Overdrive => ("overdrive", Vec3::Y * 0.25, 1.7),
        };
        commands.spawn((
            (
                Pickup { index, ground: to_bevy(ground), is_overdrive: supply == Supply::Overdrive },
                Transform::default(),
                Visibility::default(),
            ),
            children![(
                Model(model),
                Transform::from_translation(-middle * size).with_scale(Vec3::splat(size))
            )],
            DespawnOnExit(GAME),
        ));
    }
}

fn bob(
    round: Res<ShooterRound>,
    time: Res<Time>,
    mut pickups: Query<(&Pickup, &mut Transform, &mut Visibility)>,
    mut billboards: Billboards,
) {
    for (&Pickup { index, ground, is_overdrive }, mut transform, mut visibility) in &mut pickups {
        let phase = time.elapsed_secs_wrapped() + index as f32;
        let mut size = transform.scale.x;
        size.smooth_nudge(&f32::from(round.own().status.has_pickup(index)), GROWTH_RATE, time.delta_secs());
        *transform = Transform {
            translation: ground + Vec3::Y * (0.8 + 0.09 * (2.2 * phase).sin()),
            rotation: Quat::from_rotation_y(1.4 * phase),
            scale: Vec3::splat(size.max(0.01)),
        };
        let is_visible = size > 0.05;
        set_visible(&mut visibility, is_visible);
        let (colour, ring_m) = if is_overdrive { (VIOLET, 2.2) } else { (GOLD, 1.4) };
        billboards.on_ground(BillboardShape::Ring, colour.with_alpha(0.2 + 0.7 * size), ground, ring_m);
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
