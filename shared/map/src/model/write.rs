//! Writes a [`Model`] as a self-contained `.glb`.

use std::collections::BTreeMap;

use glam::Vec3;
use serde_json::Value;

use super::accessor::{ComponentType, ELEMENT_TYPES};
use super::light::Light;
use super::mesh_part::Attribute;
use super::schema::{
    self, Accessor, Asset, Buffer, BufferView, Document, DocumentExtensions, Finite, Lenient, LightList,
    Mesh, NodeExtensions, Primitive, Scene, Texture,
};
use super::{MeshPart, Model, Node, NodePose, container, extensions, material};
use crate::{Limit, MapError};

impl Model {
    /// Writes a self-contained `.glb`. The same model always gives the same bytes.
    pub fn to_glb(&self) -> Result<Vec<u8>, MapError> {
        let mesh_bytes: usize = (0..self.meshes.len()).map(|mesh| self.mesh_bytes(mesh)).sum();
        let image_bytes: usize = self.material_set.images.iter().map(|image| image.bytes.len()).sum();
        let at_largest_part = |error: MapError| error.about(self.largest_part());
        Limit::BYTES.check(mesh_bytes + image_bytes).map_err(at_largest_part)?;

        let mut lights = Vec::new();
        let mut document = Document {
            asset: Asset { version: "2.0".into() },
            extensions_used: material::EXTENSIONS.map(Into::into).into(),
            scene: Some(0),
            scenes: vec![Scene { nodes: self.roots.clone() }],
            nodes: self.nodes.iter().map(|source| node(source, &mut lights)).collect(),
            materials: self.material_set.materials.clone(),
            ..Document::default()
        };
        if !lights.is_empty() {
            document.extensions_used.push(extensions::LIGHTS.into());
            document.extensions = Lenient(Some(DocumentExtensions { lights: LightList { lights } }));
        }
        let mut writer = GlbWriter { document, bin: Vec::with_capacity(mesh_bytes + image_bytes) };
        for parts in &self.meshes {
            let primitives = parts.iter().map(|part| writer.part(part)).collect();
            writer.document.meshes.push(Mesh { name: Lenient(None), primitives });
        }
        for image in &self.material_set.images {
            let name = Some(image.name.clone());
            let mime_type = Some(image.format.to_mime_type().into());
            let buffer_view = Some(writer.view(image.bytes.iter().copied()));
            writer.document.images.push(schema::Image { name, uri: None, buffer_view, mime_type });
        }
        for (index, &(image, sampler)) in self.material_set.textures.iter().enumerate() {
            writer.document.textures.push(Texture {
                source: Some(image),
                sampler: Some(index),
                extensions: Lenient(None),
            });
            writer.document.samplers.push(sampler);
        }
        let file = writer.finish()?;
        Limit::BYTES.check(file.len()).map_err(at_largest_part)?;
        Ok(file)
    }

    /// Names the mesh or image that takes most bytes.
    fn largest_part(&self) -> String {
        let meshes = self.nodes.iter().filter_map(|node| {
            Some((self.mesh_bytes(node.mesh?), format!("the mesh of node {:?}", node.name)))
        });
        let images = self.material_set.images.iter().map(|image| (image.bytes.len(), image.label()));
        let (bytes, name) = meshes.chain(images).max_by_key(|&(bytes, _)| bytes).unwrap_or_default();
        format!("{name}, which is its largest part with {bytes} bytes")
    }
}

/// Adds the node's light, if it has one, to `lights`.
fn node(node: &Node, lights: &mut Vec<Lenient<Light>>) -> schema::Node {
    let extensions = node.light.map(|light| {
        lights.push(Lenient(Some(light)));
        NodeExtensions::with_light(lights.len() - 1)
    });
    let NodePose { scale, rotation, translation } = node.pose;
    schema::Node {
        name: Some(node.name.clone()),
        mesh: node.mesh,
        children: node.children.clone(),
        matrix: None,
        translation: Some(translation.to_array().map(Finite)),
        rotation: Some(rotation.to_array().map(Finite)),
        scale: Some(scale.to_array().map(Finite)),
        skin: Lenient(None),
        extensions,
    }
}

struct GlbWriter {
    document: Document,
    bin: Vec<u8>,
}

impl GlbWriter {
    fn part(&mut self, part: &MeshPart) -> Primitive {
        let positions = self.document.accessors.len();
        let mut attributes = BTreeMap::new();
        for Attribute { name, width, numbers } in &part.attributes {
            let bytes = numbers.iter().flat_map(|number| number.to_le_bytes());
            let accessor = self.accessor(ComponentType::F32, *width, numbers.len() / width, bytes);
            attributes.insert(name.to_string(), accessor);
        }
        let positions = &mut self.document.accessors[positions];
        positions.min = part.positions().reduce(Vec3::min).map(Into::into);
        positions.max = part.positions().reduce(Vec3::max).map(Into::into);

        let size = part.index_bytes();
        let component = if size == 2 { ComponentType::U16 } else { ComponentType::U32 };
        let bytes = part.indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size));
        let indices = Some(self.accessor(component, 1, part.indices.len(), bytes));
        Primitive { attributes, indices, material: part.material, mode: None, extensions: None }
    }

    fn accessor(
        &mut self,
        kind: ComponentType,
        width: usize,
        count: usize,
        bytes: impl Iterator<Item = u8>,
    ) -> usize {
        let buffer_view = Some(self.view(bytes));
        let shape = ELEMENT_TYPES[width - 1].into();
        let accessors = &mut self.document.accessors;
        accessors.push(Accessor {
            buffer_view,
            component_type: kind as u32,
            count,
            shape,
            ..Accessor::default()
        });
        accessors.len() - 1
    }

    fn view(&mut self, bytes: impl Iterator<Item = u8>) -> usize {
        let byte_offset = self.bin.len().next_multiple_of(4);
        self.bin.resize(byte_offset, 0);
        self.bin.extend(bytes);
        let byte_length = self.bin.len() - byte_offset;
        let views = &mut self.document.buffer_views;
        views.push(BufferView { buffer: 0, byte_offset, byte_length, byte_stride: None, extensions: None });
        views.len() - 1
    }

    fn finish(mut self) -> Result<Vec<u8>, MapError> {
        self.document.buffers.push(Buffer { uri: None, byte_length: self.bin.len() });
        let json = serde_json::to_value(&self.document);
        let mut json = json.map_err(|cause| MapError::Unreadable(cause.to_string()))?;
        prune(&mut json);
        Ok(container::join(json.to_string().as_bytes(), &self.bin))
    }
}

/// Removes nulls and empty lists, as glTF allows neither.
fn prune(json: &mut Value) {
    match json {
        Value::Object(fields) => {
            fields
                .retain(|_, value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()));
            for value in fields.values_mut() {
                prune(value);
            }
        }
        Value::Array(list) => {
            for value in list {
                prune(value);
            }
        }
        _ => {}
    }
}
