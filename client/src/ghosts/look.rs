//! Draws a model as a ghost: in one translucent colour, with no shadow.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use crate::model::Parts;
use crate::shading::{ShadingSystems, Surface};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (replace_materials, update_colours).chain().before(ShadingSystems));
}

/// Makes a ghost of the [`Model`](crate::model::Model) on the same entity. The colour's alpha is its opacity.
#[derive(Component, Clone, Copy, PartialEq)]
pub(crate) struct Translucent(pub(crate) Color);

impl Translucent {
    pub(crate) fn material(self) -> StandardMaterial {
        StandardMaterial { base_color: self.0, alpha_mode: AlphaMode::Blend, unlit: true, ..default() }
    }
}

/// The one material of all a ghost's meshes.
#[derive(Component)]
struct GhostMaterial(Handle<StandardMaterial>);

fn replace_materials(
    ghosts: Query<(Entity, &Translucent), Added<Parts>>,
    children: Query<&Children>,
    mut meshes: Query<(Entity, &mut Surface)>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    for (ghost, translucent) in &ghosts {
        let material = materials.add(translucent.material());
        let mut parts = meshes.iter_many_mut(children.iter_descendants(ghost));
        while let Some((mesh, mut surface)) = parts.fetch_next() {
            surface.0 = material.clone();
            commands.entity(mesh).try_insert(NotShadowCaster);
        }
        commands.entity(ghost).try_insert(GhostMaterial(material));
    }
}

fn update_colours(
    ghosts: Query<(&Translucent, &GhostMaterial), Changed<Translucent>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (translucent, GhostMaterial(handle)) in &ghosts {
        if let Some(mut material) = materials.get_mut(handle) {
            material.base_color = translucent.0;
        }
    }
}
