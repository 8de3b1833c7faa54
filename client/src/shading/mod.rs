//! Chooses how each mesh is shaded, by the quality setting.
//!
//! The rest of the client describes a surface with a [`StandardMaterial`], and knows nothing of quality. On
//! medium and high, Bevy's own shader draws it. On low, a small shader that lights each vertex draws it
//! instead, at a small part of the cost for each pixel.

mod scene_uniform;
mod see_through;
#[cfg(test)]
mod tests;
mod vertex_lit;

use std::collections::HashMap;

use bevy::asset::AssetEventSystems;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::shader::load_shader_library;

use self::see_through::SeeThroughMaterial;
pub(crate) use self::see_through::{SeeThrough, SightLine};
use self::vertex_lit::VertexLitMaterial;
use crate::settings::{Quality, Settings};

pub(crate) fn plugin(app: &mut App) {
    load_shader_library!(app, "placement.wgsl");
    app.add_plugins((scene_uniform::plugin, see_through::plugin, vertex_lit::plugin, choice_plugin));
}

/// The part of [`plugin`] that needs no renderer.
fn choice_plugin(app: &mut App) {
    app.init_resource::<Derivatives<VertexLitMaterial>>();
    app.init_resource::<Derivatives<SeeThroughMaterial>>();
    app.add_observer(adopt_mesh);
    app.add_systems(
        PostUpdate,
        (follow_sources::<VertexLitMaterial>, follow_sources::<SeeThroughMaterial>, choose_materials)
            .chain()
            .in_set(ShadingSystems)
            .before(AssetEventSystems),
    );
}

/// Gives meshes their materials, in `PostUpdate`. A [`Surface`] that changes before this shows in the same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ShadingSystems;

/// What a mesh looks like. A mesh that is spawned with a [`StandardMaterial`] gets this component. Change its
/// material here, since its `MeshMaterial3d` may be of another type.
#[derive(Component)]
#[require(SeeThrough)]
pub(crate) struct Surface(pub(crate) Handle<StandardMaterial>);

/// A material that stands in for a [`StandardMaterial`].
trait Derivative: Material {
    fn derive(source: &StandardMaterial, see_through: SeeThrough) -> Self;
}

/// The materials of one type that have been derived. Meshes with one source share one, and so one batch.
#[derive(Resource)]
struct Derivatives<M: Derivative>(HashMap<(AssetId<StandardMaterial>, SeeThrough), Handle<M>>);

impl<M: Derivative> Default for Derivatives<M> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

#[derive(SystemParam)]
struct Deriver<'w, M: Derivative> {
    sources: Res<'w, Assets<StandardMaterial>>,
    derivatives: ResMut<'w, Derivatives<M>>,
    materials: ResMut<'w, Assets<M>>,
}

impl<M: Derivative> Deriver<'_, M> {
    fn material(&mut self, surface: &Surface, see_through: SeeThrough) -> MeshMaterial3d<M> {
        let handle = self.derivatives.0.entry((surface.0.id(), see_through)).or_insert_with(|| {
            let source = self.sources.get(&surface.0).cloned().unwrap_or_default();
            self.materials.add(M::derive(&source, see_through))
        });
        MeshMaterial3d(handle.clone())
    }
}

fn adopt_mesh(
    added: On<Add, MeshMaterial3d<StandardMaterial>>,
    meshes: Query<&MeshMaterial3d<StandardMaterial>, Without<Surface>>,
    mut commands: Commands,
) {
    if let Ok(material) = meshes.get(added.entity) {
        commands.entity(added.entity).try_insert_if_new(Surface(material.0.clone()));
    }
}

/// Derives a material again when its source changes, and drops it when its source is gone.
fn follow_sources<M: Derivative>(
    mut events: MessageReader<AssetEvent<StandardMaterial>>,
    mut deriver: Deriver<M>,
) {
    for event in events.read() {
        for see_through in [SeeThrough(false), SeeThrough(true)] {
            match *event {
                AssetEvent::Modified { id } => {
                    if let Some(source) = deriver.sources.get(id)
                        && let Some(handle) = deriver.derivatives.0.get(&(id, see_through))
                        && let Some(mut material) = deriver.materials.get_mut(handle)
                    {
                        *material = M::derive(source, see_through);
                    }
                }
                AssetEvent::Removed { id } => {
                    deriver.derivatives.0.remove(&(id, see_through));
                }
                _ => {}
            }
        }
    }
}

type Standard = MeshMaterial3d<StandardMaterial>;
type VertexLit = MeshMaterial3d<VertexLitMaterial>;
type StandardSeeThrough = MeshMaterial3d<SeeThroughMaterial>;

fn choose_materials(
    settings: Res<Settings>,
    mut was_low: Local<bool>,
    meshes: Query<(Entity, Ref<Surface>, Ref<SeeThrough>)>,
    mut vertex_lit: Deriver<VertexLitMaterial>,
    mut standard_see_through: Deriver<SeeThroughMaterial>,
    mut commands: Commands,
) {
    let is_low = settings.quality == Quality::Low;
    let has_quality_changed = std::mem::replace(&mut *was_low, is_low) != is_low;
    for (entity, surface, see_through) in &meshes {
        if !(has_quality_changed || surface.is_changed() || see_through.is_changed()) {
            continue;
        }
        let mut mesh = commands.entity(entity);
        if is_low {
            mesh.try_remove::<(Standard, StandardSeeThrough)>();
            mesh.try_insert(vertex_lit.material(&surface, *see_through));
        } else if see_through.0 {
            mesh.try_remove::<(Standard, VertexLit)>();
            mesh.try_insert(standard_see_through.material(&surface, *see_through));
        } else {
            mesh.try_remove::<(VertexLit, StandardSeeThrough)>();
            mesh.try_insert(MeshMaterial3d(surface.0.clone()));
        }
    }
}
