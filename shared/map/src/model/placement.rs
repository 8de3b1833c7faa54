//! Where each of a model's nodes stands in the world, and what its name says about it.

use glam::{Mat4, Quat, Vec3};

use super::{MeshPart, Model, Node, NodePose};
use crate::limits::is_within;
use crate::{Map, MapError};

/// What a node's name says about it and its descendants. A node with no role is drawn, and collides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeRole {
    /// The name begins with `collision`: the node collides, and is not drawn.
    Collision,
    /// The name begins with `visual`: the node is drawn, and does not collide.
    Visual,
}

impl NodeRole {
    /// The start of the name of a mesh that is drawn as the sky. The host gives it to any sky box that it finds.
    pub const SKY_BOX_PREFIX: &str = "visual_skybox";

    /// The role that a node's own name gives it.
    pub fn from_name(name: &str) -> Option<Self> {
        let roles = [("collision", Self::Collision), ("visual", Self::Visual)];
        roles.into_iter().find(|(prefix, _)| name_starts_with(name, prefix)).map(|(_, role)| role)
    }
}

/// Whether a node's name begins with `prefix`, ignoring leading spaces and the case of letters.
pub fn name_starts_with(name: &str, prefix: &str) -> bool {
    name.trim_start().get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// A node, with all that it inherits from its ancestors.
pub struct PlacedNode<'a> {
    /// The node's index in its model.
    pub index: usize,
    /// Where its parent is in the list of placed nodes.
    pub parent: Option<usize>,
    /// The node's own name.
    pub name: &'a str,
    /// Its own role, or else that of its nearest ancestor with one.
    pub role: Option<NodeRole>,
    /// The transform from its own space to the world's.
    pub transform: Mat4,
    /// Whether it has neither a mesh nor a light.
    pub is_empty: bool,
    parts: &'a [MeshPart],
}

impl Model {
    /// Every node of the scene, depth first, so that each comes after its parent.
    pub fn placed_nodes(&self) -> Vec<PlacedNode<'_>> {
        let mut placed: Vec<PlacedNode> = Vec::new();
        let mut stack: Vec<_> = self.roots.iter().map(|&root| (root, None)).collect();
        while let Some((index, parent)) = stack.pop() {
            let (parent_transform, parent_role) = parent.map_or((Mat4::IDENTITY, None), |parent: usize| {
                (placed[parent].transform, placed[parent].role)
            });
            let node = &self.nodes[index];
            let transform = parent_transform * node.pose.to_matrix();
            let role = NodeRole::from_name(&node.name).or(parent_role);
            placed.push(PlacedNode {
                index,
                parent,
                name: &node.name,
                role,
                transform,
                is_empty: node.mesh.is_none() && node.light.is_none(),
                parts: node.mesh.map_or(&[], |mesh| &self.meshes[mesh]),
            });
            stack.extend(node.children.iter().map(|&child| (child, Some(placed.len() - 1))));
        }
        placed
    }

    /// Makes empties of the nodes with these indices.
    pub fn remove_meshes(&mut self, nodes: &[usize]) {
        for &index in nodes {
            self.nodes[index].mesh = None;
        }
    }

    /// Gives the mesh of the node with that index another name. If the node has children, the mesh moves to a new
    /// one, so that they do not take a role from that name.
    pub fn rename_mesh(&mut self, index: usize, name: String) {
        let new_index = self.nodes.len();
        let node = &mut self.nodes[index];
        if node.children.is_empty() {
            node.name = name;
            return;
        }
        node.children.push(new_index);
        let pose = NodePose::new(Vec3::ONE, Quat::IDENTITY, Vec3::ZERO);
        let child = Node { name, mesh: node.mesh.take(), light: None, children: Vec::new(), pose };
        self.nodes.push(child);
    }
}

impl PlacedNode<'_> {
    /// The node's origin in world space. Fails if that is beyond [`Map::MAX_REACH_M`].
    pub fn position(&self) -> Result<Vec3, MapError> {
        self.world_point(Vec3::ZERO)
    }

    /// Whether it has any triangles.
    pub fn has_mesh(&self) -> bool {
        !self.parts.is_empty()
    }

    /// The lowest and the highest corner of the box round its mesh in world space, if it has one.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        let points = self.parts.iter().flat_map(MeshPart::positions);
        let corners = points.map(|point| self.transform.transform_point3(point)).map(|point| (point, point));
        corners.reduce(|all, (low, high)| (all.0.min(low), all.1.max(high)))
    }

    /// The triangles of its mesh in world space, anticlockwise from outside. Fails if a corner is too far out
    /// for a float to hold.
    pub fn triangles(&self) -> Result<Vec<[Vec3; 3]>, MapError> {
        let is_mirrored = self.transform.determinant() < 0.0;
        let mut triangles = Vec::new();
        for part in self.parts {
            let points: Vec<Vec3> =
                part.positions().map(|point| self.transform.transform_point3(point)).collect();
            if !points.iter().all(|point| point.length_squared().is_finite()) {
                return Err(self.too_far());
            }
            for &[a, b, c] in part.triangles() {
                let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
                triangles.push(corners.map(|corner| points[corner as usize]));
            }
        }
        Ok(triangles)
    }

    /// Fails if any of its mesh is beyond [`Map::MAX_REACH_M`].
    pub fn check_reach(&self) -> Result<(), MapError> {
        for point in self.parts.iter().flat_map(MeshPart::positions) {
            self.world_point(point)?;
        }
        Ok(())
    }

    fn world_point(&self, local_point: Vec3) -> Result<Vec3, MapError> {
        let point = self.transform.transform_point3(local_point);
        if is_within(point, Map::MAX_REACH_M) { Ok(point) } else { Err(self.too_far()) }
    }

    fn too_far(&self) -> MapError {
        MapError::TooFar(format!("node {:?}", self.name), Map::MAX_REACH_M)
    }
}
