//! Turns the instances of `EXT_mesh_gpu_instancing` into plain nodes, or into one mesh if they are too many.

use glam::{Quat, Vec3};

use super::accessor::AccessorReader;
use super::schema::{Instancing, entry};
use super::source::Source;
use super::{MeshPart, Model, Node, NodePose};
use crate::{Budget, Limit, MapError};

/// A node of the model that stands for many copies of its mesh.
pub(super) struct InstancedNode<'a> {
    pub(super) node: usize,
    pub(super) mesh: usize,
    /// The number of copies. Their triangles have been counted against the limit.
    pub(super) count: usize,
    pub(super) instancing: &'a Instancing,
}

impl Instancing {
    /// The number of instances, or `None` if there is no attribute to tell it.
    pub(super) fn count(&self, source: &Source) -> Result<Option<usize>, MapError> {
        let Some(&accessor) = self.attributes.values().next() else { return Ok(None) };
        Ok(Some(entry(&source.document.accessors, accessor, "accessor")?.count))
    }
}

impl InstancedNode<'_> {
    /// The transform from each instance's space to its node's.
    fn poses(&self, source: &Source) -> Result<Vec<NodePose>, MapError> {
        let translations = self.attribute(source, "TRANSLATION", [0.0; 3])?;
        let rotations = self.attribute(source, "ROTATION", Quat::IDENTITY.to_array())?;
        let scales = self.attribute(source, "SCALE", [1.0; 3])?;
        let pose = |index: usize| {
            NodePose::new(
                scales[index].into(),
                Quat::from_array(rotations[index]),
                translations[index].into(),
            )
        };
        Ok((0..self.count).map(pose).collect())
    }

    fn attribute<const WIDTH: usize>(
        &self,
        source: &Source,
        name: &str,
        default: [f32; WIDTH],
    ) -> Result<Vec<[f32; WIDTH]>, MapError> {
        let Some(&accessor) = self.instancing.attributes.get(name) else {
            return Ok(vec![default; self.count]);
        };
        let array = AccessorReader::new(source, accessor)?;
        if array.width != WIDTH || array.count != self.count {
            return Err(MapError::Unreadable(format!("the {name} has the wrong type or count")));
        }
        let numbers: Vec<f32> = (0..self.count).flat_map(|index| array.numbers(index)).collect();
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err(MapError::NotFinite(format!("the {name}")));
        }
        Ok(numbers.as_chunks().0.to_vec())
    }
}

impl Model {
    /// Gives each instance a node of its own, which costs a download little. Where the limits on nodes and
    /// parts leave no room for that, it joins a node's instances into one mesh, the smallest meshes first.
    pub(super) fn place_instances(
        &mut self,
        source: &Source,
        mut instanced_nodes: Vec<InstancedNode>,
    ) -> Result<(), MapError> {
        let mut node_count = self.nodes.len();
        let meshes_in_use = self.nodes.iter().filter_map(|node| node.mesh);
        let mut part_count: usize = meshes_in_use.map(|mesh| self.meshes[mesh].len()).sum();
        let mut joined_bytes = Budget::new(Limit::BYTES);
        instanced_nodes.sort_by_cached_key(|instanced| std::cmp::Reverse(self.mesh_bytes(instanced.mesh)));
        for instanced in instanced_nodes {
            let owner = format!("the instances of node {:?}", self.nodes[instanced.node].name);
            let poses = instanced.poses(source).map_err(|error| error.about(&owner))?;
            let more_parts = (instanced.count - 1) * self.meshes[instanced.mesh].len();
            let has_room = Limit::NODES.check(node_count + instanced.count).is_ok()
                && Limit::PARTS.check(part_count + more_parts).is_ok();
            if has_room {
                node_count += instanced.count;
                part_count += more_parts;
                self.add_instance_nodes(instanced.node, &poses);
            } else {
                self.join_instances(&instanced, &poses, &mut joined_bytes)
                    .map_err(|error| error.about(&owner))?;
            }
        }
        Ok(())
    }

    /// Each instance takes the node's name, and with it whatever the name means.
    fn add_instance_nodes(&mut self, parent: usize, poses: &[NodePose]) {
        let first_new = self.nodes.len();
        let parent = &mut self.nodes[parent];
        let mesh = parent.mesh.take();
        let name = parent.name.clone();
        // The parent keeps the name only if other children inherit from it. Otherwise it would be one more
        // marker, or a fan that swings its instances round.
        if parent.children.is_empty() {
            parent.name = "#instances".into();
        }
        parent.children.extend(first_new..first_new + poses.len());
        for &pose in poses {
            self.nodes.push(Node { name: name.clone(), mesh, light: None, children: Vec::new(), pose });
        }
    }

    fn join_instances(
        &mut self,
        instanced: &InstancedNode,
        poses: &[NodePose],
        joined_bytes: &mut Budget,
    ) -> Result<(), MapError> {
        joined_bytes.spend(self.mesh_bytes(instanced.mesh).saturating_mul(poses.len()))?;
        let parts = self.meshes[instanced.mesh].iter().map(|part| joined_copies(part, poses));
        let parts = parts.collect::<Result<_, _>>()?;
        self.nodes[instanced.node].mesh = Some(self.meshes.len());
        self.meshes.push(parts);
        Ok(())
    }
}

/// One part that holds a copy of `part` in each pose.
fn joined_copies(part: &MeshPart, poses: &[NodePose]) -> Result<MeshPart, MapError> {
    let mut attributes = part.attributes.clone();
    for attribute in &mut attributes {
        let copy_length = attribute.numbers.len();
        attribute.numbers = attribute.numbers.repeat(poses.len());
        for (copy, &pose) in attribute.numbers.chunks_mut(copy_length).zip(poses) {
            for element in copy.chunks_mut(attribute.width) {
                transform_element(attribute.name, element, pose);
            }
        }
        attribute.check_finite()?;
    }
    let vertex_count = part.vertex_count() as u32;
    let mut indices = Vec::with_capacity(part.indices.len() * poses.len());
    for (copy, &pose) in (0..).zip(poses) {
        for &[a, b, c] in part.triangles() {
            let corners = if is_mirrored(pose) { [a, c, b] } else { [a, b, c] };
            indices.extend(corners.map(|corner| copy * vertex_count + corner));
        }
    }
    Ok(MeshPart { attributes, indices, material: part.material })
}

/// Moves one vertex's value of the named attribute from an instance's space to its node's.
fn transform_element(name: &str, element: &mut [f32], pose: NodePose) {
    let NodePose { scale, rotation, translation } = pose;
    let direction = |stretch: Vec3| rotation * (Vec3::from_slice(element) * stretch).normalize_or(Vec3::Y);
    let moved = match name {
        "POSITION" => rotation * (Vec3::from_slice(element) * scale) + translation,
        "NORMAL" => direction(scale.recip()),
        "TANGENT" => direction(scale),
        _ => return,
    };
    moved.write_to_slice(element);
    if name == "TANGENT" && is_mirrored(pose) {
        element[3] = -element[3];
    }
}

fn is_mirrored(pose: NodePose) -> bool {
    pose.scale.element_product() < 0.0
}
