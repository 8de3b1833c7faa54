//! Reads a glTF file into a [`Model`].

use std::collections::BTreeMap;

use glam::{Mat4, Quat, Vec3};

use super::schema::{self, Finite, entry};
use super::source::{SidecarReader, Source, UriResolver};
use super::textures::MaterialReader;
use super::{MeshPart, Model, Node, NodePose, container};
use crate::limits::Budget;
use crate::{Limit, MapError};

/// Blender's own limit is 63 bytes.
const MAX_NAME_CHARS: usize = 128;

impl Model {
    /// Reads a `.glb` or a `.gltf`, which may be any bytes, with the files that it refers to.
    pub fn read(bytes: &[u8], read_sidecar: SidecarReader) -> Result<Self, MapError> {
        Limit::BYTES.check(bytes.len())?;
        Self::parse(bytes, read_sidecar)
    }

    /// Reads a file that may refer to no other, such as a download. It may be any bytes.
    pub fn read_self_contained(bytes: &[u8]) -> Result<Self, MapError> {
        Limit::DOWNLOAD_BYTES.check(bytes.len())?;
        Self::parse(bytes, &mut |_| Err("a map that is sent must hold all its files".into()))
    }

    fn parse(bytes: &[u8], read_sidecar: SidecarReader) -> Result<Self, MapError> {
        let (document, bin) = container::open(bytes)?;
        let mut uris = UriResolver::new(read_sidecar);
        let source = Source::new(document, bin, &mut uris)?;
        let document = &source.document;
        let mut reader = SceneReader {
            source: &source,
            model: Self::default(),
            materials: MaterialReader::new(&source, uris),
            visited: vec![false; document.nodes.len()],
            meshes: BTreeMap::new(),
            triangles: Budget::new(Limit::TRIANGLES),
            parts: Budget::new(Limit::PARTS),
        };
        let scene = entry(&document.scenes, document.scene.unwrap_or(0), "scene")?;
        let roots = scene.nodes.iter().map(|&root| reader.node(root, 1)).collect::<Result<_, _>>()?;
        Ok(Self { roots, material_set: reader.materials.set, ..reader.model })
    }
}

/// Each method copies a node or a mesh from the file into the model, and returns its index there.
struct SceneReader<'a> {
    source: &'a Source<'a>,
    model: Model,
    materials: MaterialReader<'a>,
    visited: Vec<bool>,
    /// Maps the index of a mesh in the file to its index in the model, if it has triangles.
    meshes: BTreeMap<usize, Option<usize>>,
    triangles: Budget,
    parts: Budget,
}

impl SceneReader<'_> {
    fn node(&mut self, index: usize, depth: usize) -> Result<usize, MapError> {
        let node = entry(&self.source.document.nodes, index, "node")?;
        let name: String = match &node.name {
            Some(name) => name.chars().take(MAX_NAME_CHARS).collect(),
            None => format!("#{index}"),
        };
        let owner = format!("node {name:?}");
        if std::mem::replace(&mut self.visited[index], true) {
            return Err(MapError::Unreadable(format!("{owner} has two parents or contains itself")));
        }
        Limit::DEPTH.check(depth)?;
        let flattened = || MapError::Unreadable(format!("the matrix of {owner} flattens it"));
        let pose = pose(node).ok_or_else(flattened)?;
        let mesh = node.mesh.map(|mesh| self.mesh(mesh, &owner)).transpose()?.flatten();
        let children =
            node.children.iter().map(|&child| self.node(child, depth + 1)).collect::<Result<_, _>>()?;
        self.model.nodes.push(Node { name, mesh, children, pose });
        Limit::NODES.check(self.model.nodes.len())?;
        Ok(self.model.nodes.len() - 1)
    }

    /// Returns `None` if the mesh has no triangles. A shared mesh is read once, but counts at each use.
    fn mesh(&mut self, index: usize, owner: &str) -> Result<Option<usize>, MapError> {
        if let Some(&new_index) = self.meshes.get(&index) {
            for part in new_index.iter().flat_map(|&new_index| &self.model.meshes[new_index]) {
                self.parts.spend(1)?;
                self.triangles.spend(part.triangles().len())?;
            }
            return Ok(new_index);
        }
        let mut parts = Vec::new();
        for primitive in &entry(&self.source.document.meshes, index, "mesh")?.primitives {
            if let Some(mut part) = MeshPart::read(self.source, primitive, owner, &mut self.triangles)? {
                self.parts.spend(1)?;
                part.material =
                    part.material.map(|material| self.materials.material(material)).transpose()?;
                parts.push(part);
            }
        }
        let new_index = (!parts.is_empty()).then_some(self.model.meshes.len());
        if new_index.is_some() {
            self.model.meshes.push(parts);
        }
        self.meshes.insert(index, new_index);
        Ok(new_index)
    }
}

/// Bevy takes a node's matrix apart into a scale, a rotation and a translation. This does the same, so that
/// the collision matches what is drawn. Returns `None` if the matrix cannot be taken apart.
fn pose(node: &schema::Node) -> Option<NodePose> {
    fn floats<const N: usize>(numbers: [Finite; N]) -> [f32; N] {
        numbers.map(|Finite(number)| number)
    }
    let (scale, rotation, translation) = match node.matrix {
        Some(matrix) => Mat4::from_cols_array(&floats(matrix)).to_scale_rotation_translation(),
        None => (
            node.scale.map_or(Vec3::ONE, |scale| floats(scale).into()),
            node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(floats(rotation))),
            node.translation.map_or(Vec3::ZERO, |translation| floats(translation).into()),
        ),
    };
    if !scale.is_finite() || !rotation.is_finite() {
        return None;
    }
    // A rotation of unit length is left exactly as it is, so that packing twice changes nothing.
    let unit = || glam::Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
    let rotation = if rotation.is_normalized() { rotation } else { unit() };
    Some(NodePose { scale, rotation, translation })
}
