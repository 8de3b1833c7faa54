//! Fades the scenery that stands between the camera and the player. A map is a few large meshes, so the
//! shader fades single pixels, with a dither that needs no sorting.

use std::collections::HashMap;

use bevy::asset::embedded_asset;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use super::Scenery;
use crate::model::Parts;
use crate::settings::{OcclusionMode, Settings};
use crate::shooter::camera::FollowCamera;
use crate::shooter::{ShooterRound, ShooterSystems};

const FADE_S: f32 = 0.12;

type SceneryMaterial = ExtendedMaterial<StandardMaterial, SeeThrough>;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "see_through.wgsl");
    app.add_plugins(MaterialPlugin::<SceneryMaterial>::default()).add_observer(replace_materials);
    app.add_systems(Update, fade.in_set(ShooterSystems::Draw));
}

#[derive(Asset, AsBindGroup, TypePath, Clone, Default)]
struct SeeThrough {
    #[uniform(100)]
    feet: Vec3,
    /// How much the scenery is faded, from 0 to 1.
    #[uniform(100)]
    strength: f32,
}

impl MaterialExtension for SeeThrough {
    fn fragment_shader() -> ShaderRef {
        "embedded://sortie/shooter/scene/see_through.wgsl".into()
    }
}

#[derive(Component)]
struct Fade {
    materials: Vec<Handle<SceneryMaterial>>,
    strength: f32,
}

fn replace_materials(
    added: On<Add, Parts>,
    maps: Query<(), With<Scenery>>,
    children: Query<&Children>,
    meshes: Query<(Entity, &MeshMaterial3d<StandardMaterial>)>,
    standard_materials: Res<Assets<StandardMaterial>>,
    mut scenery_materials: ResMut<Assets<SceneryMaterial>>,
    mut commands: Commands,
) {
    if !maps.contains(added.entity) {
        return;
    }
    let mut materials = HashMap::new();
    for (mesh, old) in meshes.iter_many(children.iter_descendants(added.entity)) {
        let new = materials.entry(old.id()).or_insert_with(|| {
            scenery_materials.add(ExtendedMaterial {
                base: standard_materials.get(old).cloned().unwrap_or_default(),
                extension: default(),
            })
        });
        commands
            .entity(mesh)
            .remove::<MeshMaterial3d<StandardMaterial>>()
            .insert(MeshMaterial3d(new.clone()));
    }
    commands
        .entity(added.entity)
        .insert(Fade { materials: materials.into_values().collect(), strength: 0.0 });
}

fn fade(
    round: Res<ShooterRound>,
    camera: Res<FollowCamera>,
    settings: Res<Settings>,
    time: Res<Time>,
    mut fade: Single<&mut Fade>,
    mut materials: ResMut<Assets<SceneryMaterial>>,
) {
    let is_wanted =
        settings.camera_cure == OcclusionMode::Fade && camera.is_obstructed(&round.replica.map.solid);
    // A changed material is uploaded again, so the materials are left alone while nothing is faded.
    if is_wanted || fade.strength > 0.0 {
        // The fade starts at full strength, as a wall that the camera has just gone behind fills the screen.
        fade.strength = if is_wanted { 1.0 } else { (fade.strength - time.delta_secs() / FADE_S).max(0.0) };
        for handle in &fade.materials {
            if let Some(mut material) = materials.get_mut(handle) {
                material.extension = SeeThrough { feet: camera.feet, strength: fade.strength };
            }
        }
    }
}
