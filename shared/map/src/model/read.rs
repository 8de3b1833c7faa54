//! Reads a glTF file into a [`Model`].

use std::collections::BTreeMap;

use glam::Mat4;

use super::decoders::NoDecoders;
use super::images::PendingImages;
use super::instances::InstancedNode;
use super::json::Json;
use super::light::Light;
use super::material::Material;
use super::schema::{self, entry, shortened};
use super::skin::SkinPlacer;
use super::source::{SidecarReader, Source, UriResolver, sidecar_path};
use super::textures::MaterialReader;
use super::{Decoders, MeshPart, Model, Node, NodePose, NodeRole, container};
use crate::{Budget, Limit, MapError};

impl Model {
    /// Reads a host's `.glb` or `.gltf`, which may be any bytes, with the files that it refers to.
    pub fn read(
        bytes: &[u8],
        read_sidecar: SidecarReader,
        decoders: &dyn Decoders,
    ) -> Result<Self, MapError> {
        Limit::BYTES.check(bytes.len())?;
        let (json, bin) = container::open(bytes)?;
        let json = Json::new(json)?;
        let document = json.parse().map_err(|error| json.locate(error))?;
        let mut uris = UriResolver::new(read_sidecar);
        let source = Source::new(document, bin, &mut uris, decoders)?;
        let (mut model, instanced_nodes, pending_images) = SceneReader::read(&source, uris)?;
        let has_instances = !instanced_nodes.is_empty();
        model.place_instances(&source, instanced_nodes)?;
        model.convert_images(pending_images, decoders)?;
        if has_instances || source.document.materials.iter().any(Material::has_specular_glossiness) {
            // Reading it back puts the new nodes and textures in order, and drops each mesh that only joined
            // copies use.
            model = Self { warnings: model.warnings.clone(), ..Self::read_self_contained(&model.to_glb()?)? };
        }
        Ok(model)
    }

    /// The paths that [`Self::read`] may ask for: every file in the map's folder that it names, whether or
    /// not its scene uses that file, and whether or not it can be played.
    pub fn sidecar_paths(bytes: &[u8]) -> Vec<String> {
        let uris = container::open(bytes).and_then(|(json, _)| Ok(Json::new(json)?.uris()));
        uris.unwrap_or_default().iter().filter_map(|uri| sidecar_path(uri).ok()?).collect()
    }

    /// Reads a file that must be plain data and may refer to no other, such as a download. It may be any
    /// bytes.
    pub fn read_self_contained(bytes: &[u8]) -> Result<Self, MapError> {
        Limit::DOWNLOAD_BYTES.check(bytes.len())?;
        let (json, bin) = container::open(bytes)?;
        let document = Json::new(json)?.parse()?;
        let mut read_sidecar = |_: &str| Err("a map that is sent must hold all its files".into());
        let mut uris = UriResolver::new(&mut read_sidecar);
        let source = Source::new(document, bin, &mut uris, &NoDecoders)?;
        let (mut model, instanced_nodes, pending_images) = SceneReader::read(&source, uris)?;
        if !instanced_nodes.is_empty() {
            return Err(MapError::NotPlain("GPU instancing"));
        }
        model.convert_images(pending_images, &NoDecoders)?;
        Ok(model)
    }
}

/// Copies the nodes of a file's default scene, and their meshes, into a model.
struct SceneReader<'a> {
    source: &'a Source<'a>,
    model: Model,
    materials: MaterialReader<'a>,
    skins: SkinPlacer,
    visited: Vec<bool>,
    /// Maps the index of a mesh in the file to its index in the model, if it has triangles.
    meshes: BTreeMap<usize, Option<usize>>,
    instanced_nodes: Vec<InstancedNode<'a>>,
    triangles: Budget,
    parts: Budget,
}

/// What a node takes from its ancestors.
#[derive(Clone, Copy, Default)]
struct Inherited {
    depth: usize,
    role: Option<NodeRole>,
    is_hidden: bool,
    transform: Mat4,
}

impl<'a> SceneReader<'a> {
    /// Returns the model, and the instances and images that it still lacks.
    fn read(
        source: &'a Source,
        uris: UriResolver<'a>,
    ) -> Result<(Model, Vec<InstancedNode<'a>>, PendingImages), MapError> {
        let document = &source.document;
        let mut reader = Self {
            source,
            model: Model::default(),
            materials: MaterialReader::new(source, uris),
            skins: SkinPlacer::default(),
            visited: vec![false; document.nodes.len()],
            meshes: BTreeMap::new(),
            instanced_nodes: Vec::new(),
            triangles: Budget::new(Limit::TRIANGLES),
            parts: Budget::new(Limit::PARTS),
        };
        let scene = entry(&document.scenes, document.scene.unwrap_or(0), "scene")?;
        reader.model.roots = reader.nodes(&scene.nodes, Inherited::default(), "the scene")?;
        let Self { mut model, materials, instanced_nodes, .. } = reader;
        model.keep_brightest_lights();
        let pending_images = materials.finish(&mut model)?;
        Ok((model, instanced_nodes, pending_images))
    }

    /// Copies the nodes that `owner` holds, and returns their indices in the model.
    fn nodes(&mut self, indices: &[usize], parent: Inherited, owner: &str) -> Result<Vec<usize>, MapError> {
        let mut new_indices = Vec::new();
        for &index in indices {
            let node =
                entry(&self.source.document.nodes, index, "node").map_err(|error| error.about(owner))?;
            let new_index = self.node(index, node, parent)?;
            // A mesh that is hidden must not pass for an empty, which could be a marker or make a group of one.
            let is_hidden_mesh = node.mesh.is_some() && (parent.is_hidden || node.is_hidden());
            let kept = &self.model.nodes[new_index];
            if is_hidden_mesh && kept.mesh.is_none() && kept.children.is_empty() {
                self.model.nodes.pop();
            } else {
                new_indices.push(new_index);
            }
        }
        Ok(new_indices)
    }

    fn node(&mut self, index: usize, node: &'a schema::Node, parent: Inherited) -> Result<usize, MapError> {
        let name = node.name.as_deref().map_or_else(|| format!("#{index}"), shortened);
        let owner = format!("node {name:?}");
        let at_node = |error: MapError| error.about(&owner);
        if std::mem::replace(&mut self.visited[index], true) {
            return Err(MapError::Unreadable(format!("{owner} has two parents or contains itself")));
        }
        let flattened = || MapError::Unreadable(format!("the matrix of {owner} flattens it"));
        let pose = self.skinned_pose(node, parent).or_else(|| node.pose()).ok_or_else(flattened)?;
        let inherited = Inherited {
            depth: parent.depth + 1,
            role: NodeRole::from_name(&name).or(parent.role),
            is_hidden: parent.is_hidden || node.is_hidden(),
            transform: parent.transform * pose.to_matrix(),
        };
        let instancing = node.instancing().filter(|_| node.mesh.is_some());
        // Instances become the node's children.
        Limit::DEPTH.check(inherited.depth + usize::from(instancing.is_some())).map_err(at_node)?;
        let instance_count = instancing.map(|instancing| instancing.count(self.source));
        let instance_count = instance_count.transpose().map_err(at_node)?.flatten();

        // Collision is never drawn, so an author who hides it still wants it.
        let is_in_play = !inherited.is_hidden || inherited.role == Some(NodeRole::Collision);
        let mesh = match node.mesh {
            Some(mesh) if is_in_play && instance_count != Some(0) => {
                self.use_mesh(mesh, instance_count.unwrap_or(1), &owner)?
            }
            _ => None,
        };
        let children = self.nodes(&node.children, inherited, &owner)?;
        let mut new_node = Node { name, mesh, light: None, children, pose };
        if let Some(light) = node.light() {
            match self.light(light, inherited) {
                Some(light) => new_node.light = Some(light),
                None => new_node.remove_light(),
            }
        }
        let new_index = self.model.nodes.len();
        self.model.nodes.push(new_node);
        Limit::NODES.check(self.model.nodes.len()).map_err(at_node)?;
        if let (Some(mesh), Some(count), Some(instancing)) = (mesh, instance_count, instancing) {
            self.instanced_nodes.push(InstancedNode { node: new_index, mesh, count, instancing });
        }
        Ok(new_index)
    }

    /// The pose that puts a skinned mesh where its joints would. A node with children keeps its own, as they
    /// depend on it.
    fn skinned_pose(&self, node: &schema::Node, parent: Inherited) -> Option<NodePose> {
        if node.mesh.is_none() || !node.children.is_empty() {
            return None;
        }
        let transform = self.skins.rest_transform(self.source, node)?;
        NodePose::from_matrix(parent.transform.inverse() * transform)
    }

    /// Returns `None` if the light is hidden, dark or not valid, or if its node has no direction.
    fn light(&self, index: usize, node: Inherited) -> Option<Light> {
        let has_direction = node.transform.is_finite() && node.transform.determinant().is_normal();
        self.source.document.light(index).filter(|_| has_direction && !node.is_hidden)?.sanitised()
    }

    /// Counts that many copies of a mesh against the limits. Returns its index in the model, or `None` if it
    /// has no triangles. `owner` names the node in errors.
    fn use_mesh(&mut self, index: usize, copies: usize, owner: &str) -> Result<Option<usize>, MapError> {
        let mesh = entry(&self.source.document.meshes, index, "mesh").map_err(|error| error.about(owner))?;
        self.count_copies(index, mesh, copies).map_err(|error| match mesh.name.get() {
            Some(name) => error.about(format_args!("the mesh {:?} of {owner}", shortened(name))),
            None => error.about(format_args!("the mesh of {owner}")),
        })
    }

    /// A shared mesh is read once, but counts at each use. Its parts count once for a node's instances, as
    /// those are joined if they would be too many.
    fn count_copies(
        &mut self,
        index: usize,
        mesh: &schema::Mesh,
        copies: usize,
    ) -> Result<Option<usize>, MapError> {
        let is_new = !self.meshes.contains_key(&index);
        if is_new {
            let new_index = self.read_mesh(mesh)?;
            self.meshes.insert(index, new_index);
        }
        let Some(new_index) = self.meshes[&index] else { return Ok(None) };
        // Reading a mesh has paid for one copy.
        let paid = usize::from(is_new);
        for part in &self.model.meshes[new_index] {
            self.parts.spend(1 - paid)?;
            self.triangles.spend(part.triangles().len().saturating_mul(copies - paid))?;
        }
        Ok(Some(new_index))
    }

    fn read_mesh(&mut self, mesh: &schema::Mesh) -> Result<Option<usize>, MapError> {
        let mut parts = Vec::new();
        for primitive in &mesh.primitives {
            let Some(mut part) = MeshPart::read(self.source, primitive, &mut self.triangles)? else {
                continue;
            };
            self.parts.spend(1)?;
            if let Some(material) = primitive.material {
                let (material, uv_transforms) = self.materials.material(material)?;
                part.material = Some(material);
                part.transform_uvs(uv_transforms)?;
            }
            parts.push(part);
        }
        if parts.is_empty() {
            return Ok(None);
        }
        self.model.meshes.push(parts);
        Ok(Some(self.model.meshes.len() - 1))
    }
}
