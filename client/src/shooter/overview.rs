//! `--screen overview`: the whole map in one picture, for screenshots and for measuring a crowd.

use bevy::prelude::*;

use super::{Fight, Step};
use crate::args::{Args, StartScreen};
use crate::camera::Viewpoint;
use crate::round::to_bevy;

/// From the corner of the ground that can be walked on, and high enough to see over what stands there.
const OFFSET_M: Vec3 = vec3(-2.0, 32.0, -2.0);
/// In a wide window this takes in a right angle.
const FIELD_OF_VIEW_DEG: f32 = 75.0;

pub(super) fn plugin(app: &mut App) {
    if app.world().resource::<Args>().screen == Some(StartScreen::Overview) {
        app.add_systems(Update, look.in_set(Step::Aim));
    }
}

fn look(fight: Res<Fight>, mut viewpoint: ResMut<Viewpoint>) {
    let ground = || fight.replica.map.navmesh.centres().iter().copied().map(to_bevy);
    let (low, high) = (ground().fold(Vec3::MAX, Vec3::min), ground().fold(Vec3::MIN, Vec3::max));
    let transform =
        Transform::from_translation(low + OFFSET_M).looking_at(low.lerp(high.with_y(low.y), 0.25), Vec3::Y);
    *viewpoint = Viewpoint { transform, field_of_view_deg: Some(FIELD_OF_VIEW_DEG) };
}
