//! Draws one of everything behind the loading screen, so that no shader is first compiled in a fight. Bevy draws
//! nothing with a shader that is not ready, and a browser stalls while it compiles one.

use bevy::prelude::*;
use sortie_shooter::GuardKind;

use super::billboards::{BillboardShape, Billboards};
use super::characters::guard_model;
use super::{GAME, ShooterRound, ShooterSystems};
use crate::camera::Viewpoint;
use crate::model::Model;
use crate::particles::{Emitter, ParticleKind};
use crate::round::SceneStatus;
use crate::shading::{Highlight, ModelOutline};

/// The samples are too small to see, and this far in front of the camera.
const SIZE_M: f32 = 0.001;
const AHEAD_M: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn_samples);
    app.add_systems(Update, show_samples.in_set(ShooterSystems::Draw));
}

#[derive(Component)]
#[require(Transform, Visibility)]
struct Samples;

/// A shader is compiled for each way of shading, with a skin and without. Each kind of guard also needs the hull
/// of its outline built.
fn spawn_samples(round: Res<ShooterRound>, mut commands: Commands) {
    let rim = Highlight::rim(Color::WHITE);
    let washed = Highlight { wash: 0.5, ..rim };
    let outline = ModelOutline { colour: Some(Color::WHITE), ceiling_m: 0.0 };
    let mut samples = commands.spawn((
        Samples,
        DespawnOnExit(GAME),
        children![
            Model("grenade"),
            (Model("grenade"), rim),
            (Model("grenade"), washed),
            (Model("flag"), rim),
            (Model("flag"), washed, outline),
        ],
    ));
    if round.rules().is_cooperative() {
        for kind in GuardKind::ALL {
            samples.with_child((Model(guard_model(kind)), washed, outline));
        }
    }
}

fn show_samples(
    samples: Single<(Entity, &mut Transform), With<Samples>>,
    status: Res<SceneStatus>,
    viewpoint: Res<Viewpoint>,
    mut billboards: Billboards,
    mut emitter: Emitter,
    mut commands: Commands,
) {
    let (entity, mut transform) = samples.into_inner();
    if status.is_ready() {
        commands.entity(entity).despawn();
        return;
    }
    let place = viewpoint.transform.transform_point(Vec3::NEG_Z * AHEAD_M);
    *transform = Transform::from_translation(place).with_scale(Vec3::splat(SIZE_M));
    billboards.facing_camera(BillboardShape::Puff, Color::NONE, place, SIZE_M, 0.0);
    for kind in [ParticleKind::SOLID, ParticleKind::billow(0, 1.0)] {
        emitter.burst(ParticleKind { size_m: SIZE_M, lifetime_s: 0.1, ..kind }, place, 1);
    }
}
