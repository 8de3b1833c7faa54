//! `--screen overview`: the whole map in one picture, for screenshots and for measuring a crowd.

use bevy::prelude::*;

use super::{ShooterOptions, ShooterRound, ShooterSystems};
use crate::camera::Viewpoint;

/// The camera's offset from the corner of the walkable ground. It is high enough to see over what stands
/// there.
const OFFSET_M: Vec3 = vec3(-2.0, 32.0, -2.0);
/// In a wide window, this vertical angle gives a horizontal one of over 90°.
const FIELD_OF_VIEW_DEG: f32 = 75.0;

pub(super) fn plugin(app: &mut App) {
    if app.world().resource::<ShooterOptions>().is_overview {
        app.add_systems(Update, look_over_map.in_set(ShooterSystems::Input));
    }
}

fn look_over_map(round: Res<ShooterRound>, mut viewpoint: ResMut<Viewpoint>) {
    let [low, high] = round.ground_bounds();
    let transform =
        Transform::from_translation(low + OFFSET_M).looking_at(low.lerp(high.with_y(low.y), 0.25), Vec3::Y);
    *viewpoint = Viewpoint { transform, field_of_view_deg: Some(FIELD_OF_VIEW_DEG) };
}
