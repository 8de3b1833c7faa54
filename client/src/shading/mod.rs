//! Chooses how each mesh is shaded, by the quality setting.
//!
//! The rest of the client describes a surface with a [`StandardMaterial`], and knows nothing of quality. On
//! medium and high, Bevy's own shader draws it. On low, a small shader that lights each vertex draws it
//! instead, at a small part of the cost for each pixel. On a host's own map, which a [`MapLighting`]
//! describes, a third shader draws every lit surface on every quality. A model with a [`Highlight`] has a
//! fourth, which gives it a light of its own, and one with a [`ModelOutline`] is drawn a second time.

mod highlight;
mod map_lighting;
mod map_lit;
mod outline;
mod scene_uniform;
mod see_through;
#[cfg(test)]
mod tests;
mod vertex_lit;

use std::collections::HashMap;
use std::hash::Hash;

use bevy::asset::AssetEventSystems;
use bevy::ecs::system::SystemParam;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::RenderPipelineDescriptor;
use bevy::shader::load_shader_library;

pub(crate) use self::highlight::Highlight;
use self::highlight::{HighlightMaterial, Highlighted, ReceivesShadows};
pub(crate) use self::map_lighting::{LampCone, MapLamp, MapLamps, MapLighting};
use self::map_lit::{MapLitMaterial, MapShader, MapVariant};
pub(crate) use self::outline::ModelOutline;
use self::see_through::SeeThroughMaterial;
pub(crate) use self::see_through::{SeeThrough, SightLine};
use self::vertex_lit::VertexLitMaterial;
use crate::settings::{Quality, Settings};

pub(crate) fn plugin(app: &mut App) {
    load_shader_library!(app, "placement.wgsl");
    app.add_plugins((
        scene_uniform::plugin,
        see_through::plugin,
        vertex_lit::plugin,
        map_lit::plugin,
        highlight::plugin,
        outline::plugin,
        choice_plugin,
    ));
}

/// The part of [`plugin`] that needs no renderer.
fn choice_plugin(app: &mut App) {
    app.init_resource::<Derivatives<VertexLitMaterial>>();
    app.init_resource::<Derivatives<SeeThroughMaterial>>();
    app.init_resource::<Derivatives<MapLitMaterial>>();
    app.init_resource::<Derivatives<HighlightMaterial>>();
    app.add_observer(adopt_mesh);
    app.add_systems(
        PostUpdate,
        (
            follow_sources::<VertexLitMaterial>,
            follow_sources::<SeeThroughMaterial>,
            follow_sources::<MapLitMaterial>,
            follow_sources::<HighlightMaterial>,
            highlight::pass_to_meshes,
            choose_materials,
        )
            .chain()
            .in_set(ShadingSystems)
            .before(AssetEventSystems),
    );
}

/// Gives meshes their materials, in `PostUpdate`. A [`Surface`] that changes before this shows in the same
/// frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ShadingSystems;

/// What a mesh looks like. A mesh that is spawned with a [`StandardMaterial`] gets this component. Change its
/// material here, since its `MeshMaterial3d` may be of another type.
#[derive(Component)]
#[require(SeeThrough, Highlighted)]
pub(crate) struct Surface(pub(crate) Handle<StandardMaterial>);

/// A material that stands in for a [`StandardMaterial`].
trait Derivative: Material {
    /// What else the material depends on.
    type Options: Clone + Eq + Hash + Send + Sync;

    fn derive(source: &StandardMaterial, options: &Self::Options) -> Self;
}

/// Defines, in both of a pipeline's shaders, each name whose switch is on.
fn define_switches(
    descriptor: &mut RenderPipelineDescriptor,
    switches: impl IntoIterator<Item = (&'static str, bool)>,
) {
    for (name, _) in switches.into_iter().filter(|&(_, is_on)| is_on) {
        descriptor.vertex.shader_defs.push(name.into());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.push(name.into());
        }
    }
}

/// Packs a colour and one more byte into a tag, by which meshes differ and still share a material.
pub(crate) fn colour_tag(colour: Color, extra: u8) -> MeshTag {
    let [red, green, blue] = colour.to_srgba().to_u8_array_no_alpha();
    MeshTag(u32::from_le_bytes([red, green, blue, extra]))
}

/// The materials of one type that have been derived. Meshes with one source share one, and so one batch.
#[derive(Resource)]
struct Derivatives<M: Derivative>(HashMap<AssetId<StandardMaterial>, HashMap<M::Options, Handle<M>>>);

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
    fn material(&mut self, surface: &Surface, options: M::Options) -> MeshMaterial3d<M> {
        let derived = self.derivatives.0.entry(surface.0.id()).or_default();
        let handle = derived.entry(options).or_insert_with_key(|options| {
            let source = self.sources.get(&surface.0).cloned().unwrap_or_default();
            self.materials.add(M::derive(&source, options))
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
        match *event {
            AssetEvent::Modified { id } => {
                let Some(source) = deriver.sources.get(id) else { continue };
                for (options, handle) in deriver.derivatives.0.get(&id).into_iter().flatten() {
                    if let Some(mut material) = deriver.materials.get_mut(handle) {
                        *material = M::derive(source, options);
                    }
                }
            }
            AssetEvent::Removed { id } => {
                deriver.derivatives.0.remove(&id);
            }
            _ => {}
        }
    }
}

type Standard = MeshMaterial3d<StandardMaterial>;
type VertexLit = MeshMaterial3d<VertexLitMaterial>;
type StandardSeeThrough = MeshMaterial3d<SeeThroughMaterial>;
type MapLit = MeshMaterial3d<MapLitMaterial>;
type SelfLit = MeshMaterial3d<HighlightMaterial>;

/// A mesh, and what it says about how it is to be drawn.
type MeshLook<'a> = (Entity, Ref<'a, Surface>, Ref<'a, SeeThrough>, Ref<'a, Highlighted>);

/// The part of the scene that the choice of every mesh's material depends on.
#[derive(Clone, Copy, Default, PartialEq)]
struct SceneStyle {
    is_low: bool,
    light_grid: Option<AssetId<Image>>,
}

#[expect(clippy::too_many_arguments, reason = "each kind of material has its own store")]
fn choose_materials(
    settings: Res<Settings>,
    lighting: Option<Res<MapLighting>>,
    mut last_style: Local<SceneStyle>,
    meshes: Query<MeshLook>,
    mut vertex_lit: Deriver<VertexLitMaterial>,
    mut standard_see_through: Deriver<SeeThroughMaterial>,
    mut map_lit: Deriver<MapLitMaterial>,
    mut self_lit: Deriver<HighlightMaterial>,
    mut commands: Commands,
) {
    let is_low = settings.quality == Quality::Low;
    let style = SceneStyle { is_low, light_grid: lighting.as_ref().map(|lighting| lighting.grid.id()) };
    let has_style_changed = std::mem::replace(&mut *last_style, style) != style;
    if has_style_changed {
        // The bodies' materials outlive a map, and would keep its grid in memory.
        map_lit.derivatives.0.clear();
    }
    for (entity, surface, see_through, highlighted) in &meshes {
        if !(has_style_changed
            || surface.is_changed()
            || see_through.is_changed()
            || highlighted.is_changed())
        {
            continue;
        }
        let mut mesh = commands.entity(entity);
        if *highlighted == Highlighted::Washed || (*highlighted == Highlighted::Rim && lighting.is_none()) {
            mesh.try_remove::<(Standard, VertexLit, StandardSeeThrough, MapLit)>();
            mesh.try_insert(self_lit.material(&surface, ReceivesShadows(!is_low)));
        } else if let Some(lighting) = &lighting
            && let Some(source) = map_lit.sources.get(&surface.0).filter(|source| map_lit::can_draw(source))
        {
            let variant = MapVariant {
                is_low_quality: is_low,
                is_greybox: lighting.greybox == Some(surface.0.id()),
                has_colour_texture: source.base_color_texture.is_some(),
                has_emissive_texture: source.emissive_texture.is_some(),
                lamp_count: lighting.lamps_at_once(settings.quality) as u32,
                see_through: *see_through,
            };
            mesh.try_remove::<(Standard, VertexLit, StandardSeeThrough, SelfLit)>();
            mesh.try_insert(map_lit.material(&surface, MapShader { grid: lighting.grid.clone(), variant }));
        } else if is_low {
            mesh.try_remove::<(Standard, StandardSeeThrough, MapLit, SelfLit)>();
            mesh.try_insert(vertex_lit.material(&surface, *see_through));
        } else if see_through.0 {
            mesh.try_remove::<(Standard, VertexLit, MapLit, SelfLit)>();
            mesh.try_insert(standard_see_through.material(&surface, ()));
        } else {
            mesh.try_remove::<(VertexLit, StandardSeeThrough, MapLit, SelfLit)>();
            mesh.try_insert(MeshMaterial3d(surface.0.clone()));
        }
    }
}
