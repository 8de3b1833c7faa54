//! Writes a [`Model`] as a self-contained `.glb`.

use std::collections::BTreeMap;

use glam::Vec3;
use serde_json::Value;

use super::accessor::{ComponentType, ELEMENT_TYPES};
use super::mesh_part::Attribute;
use super::schema::{
    self, Accessor, Asset, Buffer, BufferView, Document, Finite, Mesh, Primitive, Scene, Texture,
};
use super::{MeshPart, Model, Node, NodePose, container, material};
use crate::{Limit, MapError};

impl Model {
    /// Writes a self-contained `.glb`. The same model always gives the same bytes.
    pub fn to_glb(&self) -> Result<Vec<u8>, MapError> {
        let document = Document {
            asset: Asset { version: "2.0".into() },
            extensions_used: material::EXTENSIONS.map(Into::into).into(),
            scene: Some(0),
            scenes: vec![Scene { nodes: self.roots.clone() }],
            nodes: self.nodes.iter().map(node).collect(),
            materials: self.material_set.materials.clone(),
            ..Document::default()
        };
        let mut writer = GlbWriter { document, bin: Vec::new() };
        for parts in &self.meshes {
            let primitives = parts.iter().map(|part| writer.part(part)).collect();
            writer.document.meshes.push(Mesh { primitives });
        }
        for image in &self.material_set.images {
            let name = Some(image.name().into());
            let mime_type = Some(image.format.to_mime_type().into());
            let buffer_view = Some(writer.view(image.bytes.iter().copied()));
            writer.document.images.push(schema::Image { name, uri: None, buffer_view, mime_type });
        }
        for (index, &(image, sampler)) in self.material_set.textures.iter().enumerate() {
            writer.document.textures.push(Texture { source: Some(image), sampler: Some(index) });
            writer.document.samplers.push(sampler);
        }
        writer.finish()
    }
}

fn node(node: &Node) -> schema::Node {
    let NodePose { scale, rotation, translation } = node.pose;
    schema::Node {
        name: Some(node.name.clone()),
        mesh: node.mesh,
        children: node.children.clone(),
        matrix: None,
        translation: Some(translation.to_array().map(Finite)),
        rotation: Some(rotation.to_array().map(Finite)),
        scale: Some(scale.to_array().map(Finite)),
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

        let is_small = positions.count < usize::from(u16::MAX);
        let (component, size) = if is_small { (ComponentType::U16, 2) } else { (ComponentType::U32, 4) };
        let bytes = part.indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size));
        let indices = Some(self.accessor(component, 1, part.indices.len(), bytes));
        Primitive { attributes, indices, material: part.material, mode: None }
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
        views.push(BufferView { buffer: 0, byte_offset, byte_length, byte_stride: None });
        views.len() - 1
    }

    fn finish(mut self) -> Result<Vec<u8>, MapError> {
        self.document.buffers.push(Buffer { uri: None, byte_length: self.bin.len() });
        let json = serde_json::to_value(&self.document);
        let mut json = json.map_err(|cause| MapError::Unreadable(cause.to_string()))?;
        prune(&mut json);
        let file = container::join(json.to_string().as_bytes(), &self.bin);
        Limit::BYTES.check(file.len())?;
        Ok(file)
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
