//! Spawns a glTF model from the asset library under an entity, and tints it.

use std::collections::HashMap;

use bevy::gltf::{Gltf, GltfMaterialName};
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;

use crate::assets::Library;
use crate::shading::{ShadingSystems, Surface};

/// The name of the material, in a model's file, that takes a player's colour.
const TINT_MATERIAL: &str = "tint";

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<TintedMaterials>();
    app.add_observer(spawn_scene);
    app.add_observer(list_parts);
    app.add_systems(PostUpdate, apply_tints.before(ShadingSystems));
}

/// A model or a map, by its file's name without the extension. Its scene appears under the entity within a
/// frame.
#[derive(Component, Clone, Copy)]
#[require(Transform, Visibility)]
pub(crate) struct Model(pub(crate) &'static str);

/// The colour of a [`Model`]'s `tint` material.
#[derive(Component, Clone, Copy, PartialEq)]
pub(crate) struct Tint(pub(crate) Color);

/// A [`Model`]'s nodes by name. This component is added once the scene has appeared.
#[derive(Component, Deref)]
pub(crate) struct Parts(HashMap<String, Entity>);

/// One tinted material for each model and colour, so that models that look alike are drawn in one batch.
#[derive(Resource, Default)]
struct TintedMaterials(HashMap<(&'static str, [u8; 4]), Handle<StandardMaterial>>);

fn spawn_scene(
    added: On<Add, Model>,
    models: Query<&Model>,
    library: Res<Library>,
    files: Res<Assets<Gltf>>,
    mut commands: Commands,
) -> Result {
    let Model(name) = models.get(added.entity)?;
    let scene = library.models.get(name).and_then(|file| files.get(file)?.scenes.first().cloned());
    let scene = scene.ok_or(format!("the model {name} is not loaded"))?;
    commands.entity(added.entity).try_insert(WorldAssetRoot(scene));
    Ok(())
}

fn list_parts(
    ready: On<WorldInstanceReady>,
    children: Query<&Children>,
    names: Query<&Name, Without<Mesh3d>>,
    mut commands: Commands,
) {
    let named = children
        .iter_descendants(ready.entity)
        .filter_map(|part| Some((names.get(part).ok()?.to_string(), part)));
    commands.entity(ready.entity).try_insert(Parts(named.collect()));
}

type NeedsTint = (With<Parts>, Or<(Changed<Tint>, Added<Parts>)>);

fn apply_tints(
    models: Query<(Entity, &Model, &Tint), NeedsTint>,
    children: Query<&Children>,
    parents: Query<&ChildOf>,
    roots: Query<Entity, With<Model>>,
    mut meshes: Query<(&GltfMaterialName, &mut Surface)>,
    mut tints: ResMut<TintedMaterials>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (entity, model, &Tint(base_color)) in &models {
        // A model that is attached to this one, such as a carried flag, keeps its own tint.
        let is_own = |&part: &Entity| roots.iter_many(parents.iter_ancestors(part)).next() == Some(entity);
        let mut parts = meshes.iter_many_mut(children.iter_descendants(entity).filter(is_own));
        while let Some((name, mut surface)) = parts.fetch_next() {
            if name.0 == TINT_MATERIAL {
                let tinted =
                    tints.0.entry((model.0, base_color.to_srgba().to_u8_array())).or_insert_with(|| {
                        let untinted = materials.get(&surface.0).cloned().unwrap_or_default();
                        materials.add(StandardMaterial { base_color, ..untinted })
                    });
                surface.0 = tinted.clone();
            }
        }
    }
}
