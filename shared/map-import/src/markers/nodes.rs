//! Finds which of a model's nodes are markers.

use glam::Vec3;
use sortie_map::{MapError, PlacedNode};

use super::names::{MarkerKind, near_miss};
use super::{AuthoredMarker, yaw_of};
use crate::meshes::union;
use crate::warning::Warning;

/// A larger mesh is part of the level, whatever its name. Blender's cube fits, even when it is turned.
const MAX_MARKER_MESH_M: f32 = 3.0;

/// The markers of a model.
pub(crate) struct FoundMarkers {
    pub(crate) markers: Vec<AuthoredMarker>,
    /// For each placed node, whether its mesh only shows the author where a marker is.
    pub(crate) is_stand_in: Vec<bool>,
    pub(crate) near_misses: Vec<Warning>,
}

/// What a node has under it.
#[derive(Clone, Copy, Default)]
struct Contents {
    has_marker: bool,
    empty_children: usize,
    mesh_bounds: Option<(Vec3, Vec3)>,
}

/// `nodes` must have each parent before its children.
pub(crate) fn find(nodes: &[PlacedNode]) -> Result<FoundMarkers, MapError> {
    let mut found =
        FoundMarkers { markers: Vec::new(), is_stand_in: vec![false; nodes.len()], near_misses: Vec::new() };
    let mut contents = vec![Contents::default(); nodes.len()];
    let is_small = |(low, high): (Vec3, Vec3)| (high - low).max_element() <= MAX_MARKER_MESH_M;
    for (index, node) in nodes.iter().enumerate().rev() {
        let Contents { has_marker, empty_children, mesh_bounds } = contents[index];
        let exact_kind = MarkerKind::named_exactly(node.name);
        let own_bounds = node.bounds();
        let is_leaf = empty_children == 0 && mesh_bounds.is_none();
        let kind = match own_bounds {
            Some(bounds) => exact_kind.filter(|_| node.role.is_none() && is_small(bounds)),
            None if !node.is_empty || has_marker => None,
            None if is_leaf => MarkerKind::starting(node.name)
                .or_else(|| MarkerKind::of_group(nodes[node.parent?].name))
                .or_else(|| MarkerKind::of_bare_empty(node.name)),
            None if MarkerKind::of_group(node.name).is_some() || empty_children > 1 => None,
            None if mesh_bounds.is_none_or(is_small) => MarkerKind::starting(node.name),
            // "SpawnRoom" only groups the meshes of a room.
            None => exact_kind,
        };
        if let Some(kind) = kind {
            node.check_reach()?;
            // The middle of a mesh is at or above the floor, whether it stands on that or is half sunk in it.
            let position =
                own_bounds.map_or_else(|| node.position(), |(low, high)| Ok(low.midpoint(high)))?;
            let yaw = yaw_of(node.transform.transform_vector3(Vec3::NEG_Z));
            found.markers.push(AuthoredMarker { name: node.name.into(), kind, position, yaw });
            found.is_stand_in[index] = exact_kind.is_some() && mesh_bounds.is_none_or(is_small);
        } else if node.is_empty
            && is_leaf
            && let Some(nearest) = near_miss(node.name)
        {
            found.near_misses.push(Warning::NearMiss {
                name: node.name.into(),
                position: node.position()?,
                nearest,
            });
        }
        if let Some(parent) = node.parent {
            let parent = &mut contents[parent];
            parent.has_marker |= has_marker || kind.is_some();
            parent.empty_children += usize::from(node.is_empty && mesh_bounds.is_none());
            let boxes = [parent.mesh_bounds, mesh_bounds, own_bounds].into_iter().flatten();
            parent.mesh_bounds = boxes.reduce(|a, b| union([a, b].into_iter()));
        }
    }
    for (index, node) in nodes.iter().enumerate() {
        let is_part_of_stand_in =
            node.role.is_none() && node.parent.is_some_and(|parent| found.is_stand_in[parent]);
        found.is_stand_in[index] |= is_part_of_stand_in;
    }
    found.markers.reverse();
    Ok(found)
}
