//! The part of glTF 2.0 that a map uses. What is not here is neither read nor written, and skins are only
//! read, so cameras, skins, morphs and animations never reach a client's renderer.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::light::Light;
use super::material::Material;
use super::{MeshoptFilter, MeshoptLayout, MeshoptMode};
use crate::MapError;

/// Blender's own limit is 63 bytes.
const MAX_NAME_CHARS: usize = 128;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub(super) asset: Asset,
    pub(super) extensions_used: Vec<String>,
    pub(super) extensions_required: Vec<String>,
    pub(super) scene: Option<usize>,
    pub(super) scenes: Vec<Scene>,
    pub(super) nodes: Vec<Node>,
    pub(super) meshes: Vec<Mesh>,
    pub(super) materials: Vec<Material>,
    pub(super) textures: Vec<Texture>,
    pub(super) samplers: Vec<Sampler>,
    pub(super) images: Vec<Image>,
    pub(super) accessors: Vec<Accessor>,
    pub(super) buffer_views: Vec<BufferView>,
    pub(super) buffers: Vec<Buffer>,
    #[serde(skip_serializing)]
    pub(super) skins: Lenient<Vec<Skin>>,
    pub(super) extensions: Lenient<DocumentExtensions>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct DocumentExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub(super) lights: LightList,
}

#[derive(Serialize, Deserialize)]
pub(super) struct LightList {
    pub(super) lights: Vec<Lenient<Light>>,
}

impl Document {
    /// The light at that index, if there is one and it can be understood.
    pub(super) fn light(&self, index: usize) -> Option<Light> {
        self.extensions.get()?.lights.lights.get(index)?.0
    }
}

/// Looks up one of the file's indices. `kind` names the list in the error.
pub(super) fn entry<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T, MapError> {
    list.get(index).ok_or_else(|| MapError::Unreadable(format!("there is no {kind} {index}")))
}

/// Cuts text from the file to the length of a name.
pub(super) fn shortened(text: &str) -> String {
    text.chars().take(MAX_NAME_CHARS).collect()
}

/// How a message refers to an entry of one of the file's lists.
pub(super) fn label(kind: &str, name: Option<&String>, index: usize) -> String {
    match name {
        Some(name) => format!("{kind} {:?}", shortened(name)),
        None => format!("{kind} {index}"),
    }
}

/// A value that a map plays without. If it is malformed, it counts as absent.
#[derive(Clone, Serialize)]
#[serde(transparent)]
pub(super) struct Lenient<T>(pub(super) Option<T>);

impl<T> Lenient<T> {
    pub(super) fn get(&self) -> Option<&T> {
        self.0.as_ref()
    }
}

impl<T> Default for Lenient<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(deserializer)?.get();
        Ok(Self(serde_json::from_slice(text.as_bytes()).ok()))
    }
}

/// A finite number. JSON can hold one that is too large for an `f32`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "f32")]
pub(super) struct Finite(pub(super) f32);

impl Finite {
    pub(super) fn floats<const N: usize>(numbers: [Self; N]) -> [f32; N] {
        numbers.map(|Self(number)| number)
    }
}

impl TryFrom<f32> for Finite {
    type Error = &'static str;

    fn try_from(number: f32) -> Result<Self, Self::Error> {
        number.is_finite().then_some(Self(number)).ok_or("an infinite number")
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Asset {
    pub(super) version: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub(super) nodes: Vec<usize>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub(super) name: Option<String>,
    pub(super) mesh: Option<usize>,
    pub(super) children: Vec<usize>,
    pub(super) matrix: Option<[Finite; 16]>,
    pub(super) translation: Option<[Finite; 3]>,
    pub(super) rotation: Option<[Finite; 4]>,
    pub(super) scale: Option<[Finite; 3]>,
    #[serde(skip_serializing)]
    pub(super) skin: Lenient<usize>,
    pub(super) extensions: Option<NodeExtensions>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    pub(super) joints: Vec<usize>,
    pub(super) inverse_bind_matrices: Option<usize>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct NodeExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    light: Lenient<NodeLight>,
    #[serde(rename = "KHR_node_visibility", skip_serializing)]
    visibility: Lenient<Visibility>,
    #[serde(rename = "EXT_mesh_gpu_instancing", skip_serializing)]
    instancing: Option<Instancing>,
}

#[derive(Serialize, Deserialize)]
struct NodeLight {
    light: usize,
}

#[derive(Deserialize)]
struct Visibility {
    visible: bool,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    #[serde(default)]
    pub(super) attributes: BTreeMap<String, usize>,
}

impl NodeExtensions {
    pub(super) fn with_light(light: usize) -> Self {
        Self { light: Lenient(Some(NodeLight { light })), ..Self::default() }
    }
}

impl Node {
    pub(super) fn light(&self) -> Option<usize> {
        Some(self.extensions.as_ref()?.light.get()?.light)
    }

    pub(super) fn is_hidden(&self) -> bool {
        let visibility = self.extensions.as_ref().and_then(|extensions| extensions.visibility.get());
        visibility.is_some_and(|visibility| !visibility.visible)
    }

    pub(super) fn instancing(&self) -> Option<&Instancing> {
        self.extensions.as_ref()?.instancing.as_ref()
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Mesh {
    #[serde(default, skip_serializing)]
    pub(super) name: Lenient<String>,
    pub(super) primitives: Vec<Primitive>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Primitive {
    pub(super) attributes: BTreeMap<String, usize>,
    pub(super) indices: Option<usize>,
    pub(super) material: Option<usize>,
    pub(super) mode: Option<u32>,
    #[serde(skip_serializing)]
    pub(super) extensions: Option<PrimitiveExtensions>,
}

#[derive(Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(default, rename = "KHR_draco_mesh_compression")]
    pub(super) draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub(super) buffer_view: usize,
    /// The id that each attribute has in the stream.
    pub(super) attributes: BTreeMap<String, u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Texture {
    pub(super) source: Option<usize>,
    pub(super) sampler: Option<usize>,
    #[serde(default, skip_serializing)]
    pub(super) extensions: Lenient<BTreeMap<String, Lenient<TextureSource>>>,
}

#[derive(Deserialize)]
pub(super) struct TextureSource {
    source: usize,
}

impl Texture {
    /// The name of each extension that offers the texture in another format, with the index of its image.
    pub(super) fn other_sources(&self) -> impl Iterator<Item = (&str, usize)> {
        let extensions = self.extensions.get().into_iter().flatten();
        extensions.filter_map(|(name, extension)| Some((name.as_str(), extension.get()?.source)))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Sampler {
    pub(super) mag_filter: Option<u32>,
    pub(super) min_filter: Option<u32>,
    pub(super) wrap_s: Option<u32>,
    pub(super) wrap_t: Option<u32>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Image {
    pub(super) name: Option<String>,
    pub(super) uri: Option<String>,
    pub(super) buffer_view: Option<usize>,
    pub(super) mime_type: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub(super) buffer_view: Option<usize>,
    #[serde(default)]
    pub(super) byte_offset: usize,
    pub(super) component_type: u32,
    #[serde(default)]
    pub(super) normalized: bool,
    pub(super) count: usize,
    #[serde(rename = "type")]
    pub(super) shape: String,
    pub(super) sparse: Option<Sparse>,
    /// The bounds are only written. The file's own are not trusted.
    #[serde(skip_deserializing)]
    pub(super) min: Option<[f32; 3]>,
    #[serde(skip_deserializing)]
    pub(super) max: Option<[f32; 3]>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Sparse {
    pub(super) count: usize,
    pub(super) indices: SparseArray,
    pub(super) values: SparseArray,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseArray {
    pub(super) buffer_view: usize,
    #[serde(default)]
    pub(super) byte_offset: usize,
    /// Only the array of indices has this.
    #[serde(default)]
    pub(super) component_type: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    pub(super) buffer: usize,
    #[serde(default)]
    pub(super) byte_offset: usize,
    pub(super) byte_length: usize,
    pub(super) byte_stride: Option<usize>,
    #[serde(skip_serializing)]
    pub(super) extensions: Option<BufferViewExtensions>,
}

#[derive(Deserialize)]
pub(super) struct BufferViewExtensions {
    /// The Khronos extension only adds to the one that came before it.
    #[serde(default, rename = "KHR_meshopt_compression", alias = "EXT_meshopt_compression")]
    meshopt: Option<Meshopt>,
}

/// Where a view's compressed bytes are, and how to decode them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Meshopt {
    pub(super) buffer: usize,
    #[serde(default)]
    pub(super) byte_offset: usize,
    pub(super) byte_length: usize,
    count: usize,
    byte_stride: usize,
    mode: MeshoptMode,
    #[serde(default)]
    filter: MeshoptFilter,
}

impl BufferView {
    pub(super) fn meshopt(&self) -> Option<&Meshopt> {
        self.extensions.as_ref()?.meshopt.as_ref()
    }
}

impl Meshopt {
    pub(super) fn layout(&self) -> MeshoptLayout {
        let &Self { count, byte_stride, mode, filter, .. } = self;
        MeshoptLayout { count, byte_stride, mode, filter }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer {
    pub(super) uri: Option<String>,
    pub(super) byte_length: usize,
}
