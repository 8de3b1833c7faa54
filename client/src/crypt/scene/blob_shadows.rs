//! A soft disc under each body, which grounds it on low quality, where nothing casts a real shadow.

use bevy::prelude::*;

use super::{DecalMesh, decal_material};
use crate::crypt::CryptSystems;
use crate::crypt::glyphs::Glyphs;
use crate::settings::{Quality, Settings};
use crate::ui::set_visible;

const WIDTH_M: f32 = 0.95;
const OPACITY: f32 = 0.6;
/// Just above the floor, and under the markers.
const HEIGHT_M: f32 = 0.012;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(attach);
    app.add_systems(Update, show_on_low.in_set(CryptSystems::Scene));
}

/// A body whose feet are at its origin.
#[derive(Component)]
pub(super) struct CastsBlobShadow;

#[derive(Component)]
struct BlobShadow;

fn attach(
    added: On<Add, CastsBlobShadow>,
    decal_mesh: Res<DecalMesh>,
    glyphs: Res<Glyphs>,
    mut material: Local<Option<Handle<StandardMaterial>>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let material = material.get_or_insert_with(|| {
        materials.add(decal_material(&glyphs.blob, Color::BLACK.with_alpha(OPACITY), AlphaMode::Blend))
    });
    commands.spawn((
        BlobShadow,
        decal_mesh.with_material(material.clone()),
        Transform::from_xyz(0.0, HEIGHT_M, 0.0).with_scale(Vec3::splat(WIDTH_M)),
        Visibility::Hidden,
        ChildOf(added.entity),
    ));
}

fn show_on_low(settings: Res<Settings>, mut shadows: Query<&mut Visibility, With<BlobShadow>>) {
    for mut visibility in &mut shadows {
        set_visible(&mut visibility, settings.quality == Quality::Low);
    }
}
