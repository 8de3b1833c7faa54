//! Cuts a map's large meshes into chunks, so that what is out of view is not drawn.
//!
//! Bevy culls whole meshes, and a map's one large mesh is always partly in view.

use std::collections::HashMap;

use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;

use super::Scenery;
use crate::model::Parts;
use crate::shading::Surface;

/// A mesh is halved until its chunks have no more triangles than this. Each chunk in view is a draw call.
const CHUNK_TRIANGLES: usize = 1024;
/// The most chunks that one mesh becomes.
const MAX_CHUNKS: usize = 64;

pub(super) fn split_large_meshes(
    scenery: Single<Entity, (With<Scenery>, Added<Parts>)>,
    children: Query<&Children>,
    parts: Query<(Entity, &Mesh3d, &Surface, Has<NotShadowCaster>)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) {
    // A map may use one mesh many times.
    let mut chunks_by_mesh = HashMap::<_, Vec<Handle<Mesh>>>::new();
    for (part, mesh, surface, is_unshadowed) in parts.iter_many(children.iter_descendants(*scenery)) {
        let chunks = chunks_by_mesh.entry(mesh.id()).or_insert_with(|| {
            let chunks = meshes.get(mesh).and_then(split).unwrap_or_default();
            chunks.into_iter().map(|chunk| meshes.add(chunk)).collect()
        });
        if !chunks.is_empty() {
            commands.entity(part).remove::<Mesh3d>();
        }
        for chunk in chunks {
            let mut chunk =
                commands.spawn((Mesh3d(chunk.clone()), Surface(surface.0.clone()), ChildOf(part)));
            if is_unshadowed {
                chunk.insert((NotShadowCaster, NotShadowReceiver));
            }
        }
    }
}

/// One triangle of the mesh that is being split.
#[derive(Clone, Copy)]
struct Triangle {
    /// The place of its first corner in the mesh's indices.
    first_index: usize,
    centre: [f32; 3],
}

/// Returns `None` for a mesh that is small, or is not a list of triangles such as glTF gives.
fn split(mesh: &Mesh) -> Option<Vec<Mesh>> {
    let is_large = mesh.indices()?.len() > 3 * 2 * CHUNK_TRIANGLES;
    if !is_large || mesh.primitive_topology() != PrimitiveTopology::TriangleList {
        return None;
    }
    let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3()?;
    let indices: Vec<usize> = mesh.indices()?.iter().collect();
    let mut triangles = Vec::new();
    for (number, corners) in indices.chunks_exact(3).enumerate() {
        let mut sum = Vec3::ZERO;
        for &corner in corners {
            sum += Vec3::from(*positions.get(corner)?);
        }
        triangles.push(Triangle { first_index: 3 * number, centre: (sum / 3.0).into() });
    }
    let most_triangles = CHUNK_TRIANGLES.max(triangles.len().div_ceil(MAX_CHUNKS));
    let mut chunks = Vec::new();
    let mut pending = vec![triangles.as_mut_slice()];
    while let Some(group) = pending.pop() {
        if group.len() > most_triangles {
            pending.extend(halve(group));
        } else {
            // Faces in one plane are drawn in the order in which the mesh had them.
            group.sort_unstable_by_key(|triangle| triangle.first_index);
            let corners = group.iter().flat_map(|triangle| &indices[triangle.first_index..][..3]);
            chunks.push(extract(mesh, corners.copied())?);
        }
    }
    Some(chunks)
}

/// Parts the triangles at their median, along the axis on which they spread furthest.
fn halve(triangles: &mut [Triangle]) -> [&mut [Triangle]; 2] {
    let mut min = Vec3::MAX;
    let mut max = Vec3::MIN;
    for triangle in &*triangles {
        min = min.min(triangle.centre.into());
        max = max.max(triangle.centre.into());
    }
    let axis = (max - min).max_position();
    let middle = triangles.len() / 2;
    triangles.select_nth_unstable_by(middle, |a, b| a.centre[axis].total_cmp(&b.centre[axis]));
    triangles.split_at_mut(middle).into()
}

/// A mesh of the triangles with these corners, and of only the vertices that they use.
fn extract(mesh: &Mesh, corners: impl Iterator<Item = usize>) -> Option<Mesh> {
    fn pick<T: Copy>(values: &[T], vertices: &[usize]) -> Option<Vec<T>> {
        vertices.iter().map(|&vertex| values.get(vertex).copied()).collect()
    }

    let mut vertices = Vec::new();
    let mut new_numbers = vec![None; mesh.count_vertices()];
    let mut indices = Indices::U16(Vec::new());
    for corner in corners {
        indices.push(*new_numbers.get_mut(corner)?.get_or_insert_with(|| {
            vertices.push(corner);
            vertices.len() as u32 - 1
        }));
    }
    let mut chunk =
        Mesh::new(PrimitiveTopology::TriangleList, mesh.asset_usage).with_inserted_indices(indices);
    for (attribute, values) in mesh.attributes() {
        let values = match values {
            VertexAttributeValues::Float32x2(all) => VertexAttributeValues::Float32x2(pick(all, &vertices)?),
            VertexAttributeValues::Float32x3(all) => VertexAttributeValues::Float32x3(pick(all, &vertices)?),
            VertexAttributeValues::Float32x4(all) => VertexAttributeValues::Float32x4(pick(all, &vertices)?),
            _ => return None,
        };
        chunk.insert_attribute(*attribute, values);
    }
    Some(chunk)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn floor(cells_per_side: u32) -> Mesh {
        Plane3d::default().mesh().size(100.0, 100.0).subdivisions(cells_per_side - 1).build()
    }

    /// The bytes of each triangle's three vertices, with all their attributes.
    fn triangles(mesh: &Mesh) -> Vec<Vec<u8>> {
        let bytes = mesh.clone().with_duplicated_vertices().create_packed_vertex_buffer_data();
        bytes.chunks(3 * mesh.get_vertex_size() as usize).map(Vec::from).collect()
    }

    #[test]
    fn chunks_hold_every_triangle_once_and_each_covers_a_small_part_of_the_map() {
        let whole = floor(64);
        let chunks = split(&whole).unwrap();
        let mut before = triangles(&whole);
        let mut after: Vec<_> = chunks.iter().flat_map(triangles).collect();
        before.sort();
        after.sort();
        assert!(before == after);
        assert_eq!(chunks.len(), 8);
        for chunk in chunks {
            let corners = chunk.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
            let area = corners.iter().fold(Rect::EMPTY, |area, &[x, _, z]| area.union_point(vec2(x, z)));
            assert!(area.width() * area.height() < 1500.0, "{area:?}");
        }
    }

    #[test]
    fn a_small_or_broken_mesh_is_left_whole_and_a_huge_one_has_few_chunks() {
        assert!(split(&floor(16)).is_none());
        assert!(split(&floor(64).with_inserted_indices(Indices::U32(vec![u32::MAX; 9000]))).is_none());
        assert_eq!(split(&floor(200)).unwrap().len(), MAX_CHUNKS);
    }
}
