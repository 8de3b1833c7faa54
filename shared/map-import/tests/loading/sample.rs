//! Builds small glTF files, which tests then edit into valid and invalid forms.

use std::io::Cursor;
use std::sync::LazyLock;

use base64::Engine;
use image::{DynamicImage, ImageFormat};
use serde_json::{Value, json};
use sortie_map::{MapError, MapFile, PreparedMap};
use sortie_map_import::{Blockout, ImportError, ImportedMap, PackedModel};

/// A 2 m square that faces up, as a fan.
pub(crate) const SQUARE: [[f32; 3]; 4] = [[-1., 0., -1.], [-1., 0., 1.], [1., 0., 1.], [1., 0., -1.]];
pub(crate) const PRIMITIVE: &str = "/meshes/0/primitives/0";

#[derive(Clone)]
pub(crate) struct Sample {
    pub(crate) json: Value,
    pub(crate) bin: Vec<u8>,
}

impl Sample {
    /// A file whose scene has these nodes as its roots. Mesh 0 is the [`SQUARE`]; accessor 0 has its corners
    /// and 1 its indices.
    pub(crate) fn of(nodes: Vec<Value>) -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": (0..nodes.len()).collect::<Vec<_>>()}],
            "nodes": nodes,
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{}],
        });
        let mut sample = Self { json, bin: Vec::new() };
        sample.accessor(&floats(SQUARE.as_flattened()), 5126, "VEC3", 4);
        sample.accessor(&[0, 1, 2, 0, 2, 3], 5121, "SCALAR", 6);
        sample
    }

    /// A floor 20 m square.
    pub(crate) fn floor() -> Self {
        Self::of(vec![crate::ground()])
    }

    /// The floor, textured with the image at that URI.
    pub(crate) fn textured(uri: &str) -> Self {
        let mut sample = Self::floor();
        let uv = sample.accessor(&floats(&[0., 0., 0., 1., 1., 1., 1., 0.]), 5126, "VEC2", 4);
        sample
            .with("/meshes/0/primitives/0/attributes/TEXCOORD_0", uv)
            .with("/meshes/0/primitives/0/material", 0)
            .with("/materials", json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]))
            .with("/textures", json!([{"source": 0}]))
            .with("/images", json!([{"uri": uri}]))
    }

    /// Sets or adds the value at a JSON pointer.
    pub(crate) fn with(mut self, pointer: &str, value: impl Into<Value>) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match self.json.pointer_mut(parent).unwrap() {
            Value::Array(list) => list[key.parse::<usize>().unwrap()] = value.into(),
            object => object[key] = value.into(),
        }
        self
    }

    pub(crate) fn push(&mut self, list: &str, value: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(value);
        list.len() - 1
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bin.len(), "byteLength": bytes.len()});
        self.bin.extend(bytes);
        self.bin.resize(self.bin.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.bin.len().into();
        self.push("bufferViews", view)
    }

    pub(crate) fn accessor(&mut self, bytes: &[u8], kind: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": kind, "type": shape, "count": count}),
        )
    }

    pub(crate) fn glb(&self) -> Vec<u8> {
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let json = self.json.to_string().into_bytes().into();
        let bin = Some(self.bin.as_slice().into());
        gltf::Glb { header, json, bin }.to_vec().unwrap()
    }

    /// Writes the sample as a `.gltf` whose buffer is at that URI.
    pub(crate) fn gltf(&self, uri: &str) -> Vec<u8> {
        self.clone().with("/buffers/0/uri", uri).json.to_string().into_bytes()
    }
}

pub(crate) fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub(crate) fn data_uri(bytes: &[u8]) -> String {
    format!(
        "data:application/octet-stream;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(bytes)
    )
}

pub(crate) fn encoded(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    image.write_to(Cursor::new(&mut bytes), format).unwrap();
    bytes
}

pub(crate) fn png(width: u32, height: u32) -> Vec<u8> {
    encoded(&DynamicImage::new_luma8(width, height), ImageFormat::Png)
}

fn packed_model(bytes: &[u8], sidecars: &[(&str, &[u8])]) -> Result<PackedModel, MapError> {
    PackedModel::new(bytes, 1.0, &mut |name| {
        let file = sidecars.iter().find(|(other, _)| *other == name);
        file.map(|(_, bytes)| bytes.to_vec()).ok_or("there is none".into())
    })
}

/// Packs a file that has these files beside it.
pub(crate) fn pack(bytes: &[u8], sidecars: &[(&str, &[u8])]) -> Result<Vec<u8>, MapError> {
    Ok(packed_model(bytes, sidecars)?.bytes().to_vec())
}

/// Imports a self-contained file, as a host does.
pub(crate) fn import(bytes: &[u8]) -> Result<ImportedMap, ImportError> {
    packed_model(bytes, &[])?.import(&|_| ())
}

/// Loads a `.glb` as a client would if a hostile server sent it unchecked, with valid prepared data attached.
pub(crate) fn download(glb: Vec<u8>) -> Result<MapFile, MapError> {
    static PREPARED: LazyLock<PreparedMap> = LazyLock::new(|| Blockout::floor(8.0).prepare().unwrap());
    MapFile::load(MapFile::encode(glb, &PREPARED).into())
}
