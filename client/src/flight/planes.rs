//! Animates planes: the propeller, roll and pitch, and the spin of a wreck.

use bevy::prelude::*;

use super::FlightSystems;
use crate::easing::soft_limit;
use crate::easing_clock::EasingClock;
use crate::model::{Model, Parts};

const ROLL_RADIANS: f32 = 0.2;
const ROLL_RADIANS_S: f32 = 3.0;
const PITCH_RADIANS_PER_MPS: f32 = 0.12;
const MAX_PITCH_RADIANS: f32 = 0.8;
const PROPELLER_RADIANS_S: f32 = 37.0;
const WRECK_FALL_MPS2: f32 = 4.0;
/// A wreck glides ahead, so that it stays in view as it falls.
const WRECK_GLIDE_MPS: f32 = 4.0;
const WRECK_S: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (move_wrecks, tilt_planes, spin_propellers).chain().in_set(FlightSystems::Draw));
}

/// A plane's model. The system that spawns it sets its position and its rate of climb.
#[derive(Component, Default)]
#[require(Model = Model("plane"))]
pub(super) struct Aircraft {
    pub(super) climb_mps: f32,
    pub(super) is_smoking: bool,
    /// How far it has settled on its wheels, from 0 to 1. That stops its rolling.
    pub(super) grounded: f32,
    /// A time offset that keeps planes from rolling in step.
    pub(super) phase_s: f32,
}

/// Makes an [`Aircraft`] spin down and disappear.
#[derive(Component, Default)]
pub(super) struct Wreck {
    age_s: f32,
}

fn move_wrecks(
    clock: Res<EasingClock>,
    mut wrecks: Query<(Entity, &mut Wreck, &mut Aircraft, &mut Transform)>,
    mut commands: Commands,
) {
    for (entity, mut wreck, mut aircraft, mut transform) in &mut wrecks {
        wreck.age_s += clock.delta_s;
        aircraft.climb_mps -= WRECK_FALL_MPS2 * clock.delta_s;
        aircraft.is_smoking = true;
        transform.translation += Vec3::new(0.0, aircraft.climb_mps, -WRECK_GLIDE_MPS) * clock.delta_s;
        if wreck.age_s > WRECK_S {
            commands.entity(entity).despawn();
        }
    }
}

fn tilt_planes(time: Res<Time>, mut planes: Query<(&Aircraft, Option<&Wreck>, &mut Transform)>) {
    for (aircraft, wreck, mut transform) in &mut planes {
        let sway = ROLL_RADIANS * (ROLL_RADIANS_S * (time.elapsed_secs_wrapped() + aircraft.phase_s)).sin();
        let spin = wreck.map_or(0.0, |wreck| 2.5 * wreck.age_s.powi(2));
        let pitch = soft_limit(PITCH_RADIANS_PER_MPS * aircraft.climb_mps, MAX_PITCH_RADIANS);
        transform.rotation =
            Quat::from_rotation_x(pitch) * Quat::from_rotation_z(sway * (1.0 - aircraft.grounded) + spin);
    }
}

fn spin_propellers(time: Res<Time>, planes: Query<&Parts, With<Aircraft>>, mut nodes: Query<&mut Transform>) {
    let mut propellers = nodes.iter_many_mut(planes.iter().filter_map(|parts| parts.get("propeller")));
    while let Some(mut propeller) = propellers.fetch_next() {
        propeller.rotation = Quat::from_rotation_z(PROPELLER_RADIANS_S * time.elapsed_secs_wrapped());
    }
}
