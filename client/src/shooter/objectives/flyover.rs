//! The plane that answers a party's flare, by passing low over the landing zone.

use bevy::prelude::*;

use crate::model::{Model, Tint};
use crate::shooter::cuts::DespawnOnCut;
use crate::shooter::{GAME, ShooterSystems};
use crate::theme::TEAL;

const SPEED_MPS: f32 = 20.0;
/// The plane appears this long before it is overhead, and goes as long after.
const APPROACH_S: f32 = 3.0;
/// Its height over the zone, and how much higher it is at either end of its dive.
const LOWEST_M: f32 = 6.5;
const DIVE_M: f32 = 12.0;
/// It comes from this far to the side of the camera's view, as banners cover the top of the middle.
const ASIDE_RADIANS: f32 = 0.45;
const SCALE: f32 = 3.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, fly.in_set(ShooterSystems::Draw));
}

#[derive(Component)]
struct Flyover {
    zone: Vec3,
    /// The level direction of the flight.
    heading: Vec3,
    /// The time since the plane was overhead, which is negative before that.
    past_s: f32,
}

/// A plane that comes from ahead of a camera that faces that way, so that the player sees it.
pub(super) fn flyover(zone: Vec3, facing: Vec3) -> impl Bundle {
    let heading = Quat::from_rotation_y(ASIDE_RADIANS) * -facing.with_y(0.0).normalize_or(Vec3::NEG_Z);
    let flyover = Flyover { zone, heading, past_s: -APPROACH_S };
    (
        flyover,
        Model("plane"),
        Tint(TEAL),
        Transform::from_scale(Vec3::ZERO),
        DespawnOnExit(GAME),
        DespawnOnCut,
    )
}

fn fly(time: Res<Time>, mut planes: Query<(Entity, &mut Flyover, &mut Transform)>, mut commands: Commands) {
    for (entity, mut plane, mut transform) in &mut planes {
        plane.past_s += time.delta_secs();
        let share = plane.past_s / APPROACH_S;
        if share >= 1.0 {
            commands.entity(entity).despawn();
            continue;
        }
        let height_m = LOWEST_M + DIVE_M * share * share;
        let climb_mps = 2.0 * DIVE_M * share / APPROACH_S;
        let place = plane.zone + plane.heading * SPEED_MPS * plane.past_s + Vec3::Y * height_m;
        // It grows from nothing and shrinks to nothing, so that it does not pop.
        *transform = Transform::from_translation(place)
            .looking_to(plane.heading * SPEED_MPS + Vec3::Y * climb_mps, Vec3::Y)
            .with_scale(Vec3::splat(SCALE * (1.0 - share.powi(8))));
    }
}
