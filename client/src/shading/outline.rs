//! Draws a bright line round a skinned model, and a dark one round that. Whatever the background's brightness, one
//! of the two contrasts with it.
//!
//! The lines are an inverted hull: a swollen copy of the model that is drawn just behind it. That needs no
//! post-processing and no depth texture, so it works on WebGL2, and walls hide it as they hide the model.

use std::collections::HashMap;

use bevy::asset::embedded_asset;
use bevy::light::NotShadowCaster;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::mesh::{Indices, MeshTag, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use super::{ShadingSystems, colour_tag};

/// Corners that are nearer to each other than this are one corner of the hull.
const WELD_M: f32 = 0.001;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "outline.wgsl");
    app.add_plugins(MaterialPlugin::<OutlineMaterial>::default());
    app.init_resource::<HullAssets>();
    app.add_systems(PostUpdate, (spawn_hulls, update_hulls).chain().before(ShadingSystems));
}

/// Outlines the skinned model under this entity.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ModelOutline {
    /// The colour of the bright line. With `None`, there are no lines.
    pub(crate) colour: Option<Color>,
    /// The lines reach no higher than this over the model's origin, so that they do not show over its cover.
    /// From 2.55 m up, it limits nothing.
    pub(crate) ceiling_m: f32,
}

/// The entity that draws a [`ModelOutline`].
#[derive(Component)]
struct Hull(Entity);

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct OutlineMaterial {}

impl Material for OutlineMaterial {
    fn vertex_shader() -> ShaderRef {
        "embedded://sortie/shading/outline.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }
}

#[derive(Resource)]
struct HullAssets {
    material: Handle<OutlineMaterial>,
    /// Each model's hull, by the first of the model's meshes.
    meshes: HashMap<AssetId<Mesh>, Handle<Mesh>>,
}

impl FromWorld for HullAssets {
    fn from_world(world: &mut World) -> Self {
        Self { material: world.add_asset(OutlineMaterial {}), meshes: HashMap::new() }
    }
}

/// Gives a model its hull when it is first outlined. A model has one mesh for each material, under one node.
fn spawn_hulls(
    outlined: Query<(Entity, &ModelOutline), Without<Hull>>,
    children: Query<&Children>,
    skins: Query<(&Mesh3d, &SkinnedMesh, &ChildOf)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut assets: ResMut<HullAssets>,
    mut commands: Commands,
) {
    for (entity, _) in outlined.iter().filter(|(_, outline)| outline.colour.is_some()) {
        let Some((first, skin, node)) = skins.iter_many(children.iter_descendants(entity)).next() else {
            continue;
        };
        let mesh = assets.meshes.entry(first.id()).or_insert_with(|| {
            let parts = skins.iter_many(children.iter_descendants(node.parent()));
            let hull = hull_of(parts.filter_map(|(part, ..)| meshes.get(part)));
            meshes.add(hull)
        });
        let drawn = (Mesh3d(mesh.clone()), MeshMaterial3d(assets.material.clone()), MeshTag::default());
        let hull = commands.spawn((drawn, skin.clone(), NotShadowCaster, node.clone())).id();
        commands.entity(entity).insert(Hull(hull));
    }
}

type NeedsUpdate = Or<(Changed<ModelOutline>, Added<Hull>)>;

fn update_hulls(outlined: Query<(&ModelOutline, &Hull), NeedsUpdate>, mut commands: Commands) {
    for (outline, &Hull(hull)) in &outlined {
        let ceiling_cm = (outline.ceiling_m * 100.0) as u8;
        match outline.colour {
            Some(colour) => {
                commands.entity(hull).try_insert((colour_tag(colour, ceiling_cm), Visibility::Inherited))
            }
            None => commands.entity(hull).try_insert(Visibility::Hidden),
        };
    }
}

/// A corner of a hull.
struct Corner {
    position: [f32; 3],
    /// The sum of the normals of the faces that meet here.
    outward: Vec3,
    joints: [u16; 4],
    weights: [f32; 4],
}

/// Joins skinned meshes into one that holds their surface twice, once for each line. The first texture coordinate
/// is 0 for the bright line and 1 for the dark. The corners are welded, or flat faces would part as they swell.
fn hull_of<'a>(parts: impl Iterator<Item = &'a Mesh>) -> Mesh {
    let mut corners: Vec<Corner> = Vec::new();
    let mut welded = HashMap::new();
    let mut indices: Vec<u32> = Vec::new();
    for part in parts {
        let mut new_indices = Vec::new();
        for corner in corners_of(part).unwrap_or_default() {
            let key = ((Vec3::from(corner.position) / WELD_M).round().as_ivec3(), corner.joints);
            let index = *welded.entry(key).or_insert(corners.len());
            match corners.get_mut(index) {
                Some(shared) => shared.outward += corner.outward,
                None => corners.push(corner),
            }
            new_indices.push(index as u32);
        }
        indices.extend(
            part.indices().into_iter().flat_map(Indices::iter).filter_map(|old| new_indices.get(old)),
        );
    }
    let count = corners.len();
    let both_lines = [0, count as u32].into_iter().flat_map(|first| indices.iter().map(move |it| first + it));
    let twice = || corners.iter().chain(&corners);
    let normals: Vec<_> = twice().map(|corner| corner.outward.normalize_or(Vec3::Y)).collect();
    let joints = VertexAttributeValues::Uint16x4(twice().map(|corner| corner.joints).collect());
    Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, Vec::from_iter(twice().map(|it| it.position)))
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_UV_0,
            [vec![Vec2::ZERO; count], vec![Vec2::X; count]].concat(),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joints)
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, Vec::from_iter(twice().map(|it| it.weights)))
        .with_inserted_indices(Indices::U32(both_lines.collect()))
}

fn corners_of(mesh: &Mesh) -> Option<Vec<Corner>> {
    let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3()?;
    let normals = mesh.attribute(Mesh::ATTRIBUTE_NORMAL)?.as_float3()?;
    let VertexAttributeValues::Uint16x4(joints) = mesh.attribute(Mesh::ATTRIBUTE_JOINT_INDEX)? else {
        return None;
    };
    let VertexAttributeValues::Float32x4(weights) = mesh.attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT)? else {
        return None;
    };
    let corner = |index: usize| Corner {
        position: positions[index],
        outward: normals[index].into(),
        joints: joints[index],
        weights: weights[index],
    };
    Some((0..mesh.count_vertices()).map(corner).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cube_on(joint: u16) -> Mesh {
        let joints = VertexAttributeValues::Uint16x4(vec![[joint, 0, 0, 0]; 24]);
        Mesh::from(Cuboid::from_length(1.0))
            .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joints)
            .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![Vec4::X; 24])
    }

    #[test]
    fn a_hull_swells_without_cracks_and_never_welds_two_bones_together() {
        let hull = hull_of([cube_on(0), cube_on(1)].iter());
        let corners = corners_of(&hull).unwrap();
        assert_eq!((corners.len(), hull.indices().unwrap().len()), (2 * 2 * 8, 2 * 2 * 36));
        for corner in &corners {
            assert!(corner.outward.abs_diff_eq(Vec3::from(corner.position).normalize(), 1e-5));
        }
        let joints: Vec<_> = hull.indices().unwrap().iter().map(|index| corners[index].joints[0]).collect();
        assert_eq!(joints, [[0; 36], [1; 36], [0; 36], [1; 36]].concat());
    }
}
