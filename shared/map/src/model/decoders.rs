//! What a host lends the reader, so that it can turn a compressed file into plain data.
//!
//! The decoders themselves are in `sortie-map-import`. A client has none, and so refuses a download that
//! would need one.

use std::sync::Arc;

use serde::Deserialize;

use super::{EncodedImage, SpecularGlossiness};
use crate::{Budget, MapError};

/// Decodes what exporters compress. Every input may be any bytes. The reader adds the object's name to an
/// error, unless that is about an image.
pub trait Decoders {
    /// Decodes a buffer view into `count * byte_stride` bytes, a size that the reader has already allowed.
    fn decode_meshopt(&self, data: &[u8], layout: MeshoptLayout) -> Result<Vec<u8>, MapError>;

    /// Decodes a primitive. It pays for its triangles and its memory from the budgets, before it decodes.
    fn decode_draco(
        &self,
        data: &[u8],
        attributes: &[DracoAttribute],
        triangles: &mut Budget,
        decoded_bytes: &mut Budget,
    ) -> Result<DecodedMesh, MapError>;

    /// Reads the width and height of a WebP image from its header.
    fn webp_size(&self, bytes: &[u8]) -> Result<(u32, u32), String>;

    /// Decodes a WebP image whose size is within the limits, only to see whether it is damaged.
    fn check_webp(&self, bytes: &[u8]) -> Result<(), String>;

    /// Makes one image for each conversion. It scales some down if together they would pass `max_bytes`, or
    /// would take long to encode.
    fn convert_images(
        &self,
        conversions: &[ImageConversion],
        max_bytes: usize,
    ) -> Result<Vec<ConvertedImage>, MapError>;
}

/// How a buffer view was compressed with meshopt. These are the file's own claims.
#[derive(Clone, Copy, Debug)]
pub struct MeshoptLayout {
    /// The number of elements.
    pub count: usize,
    /// The size of an element.
    pub byte_stride: usize,
    /// The codec.
    pub mode: MeshoptMode,
    /// What is done to each element once it is decoded.
    pub filter: MeshoptFilter,
}

/// One of meshopt's codecs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum MeshoptMode {
    /// Elements of any kind.
    Attributes,
    /// The indices of a list of triangles.
    Triangles,
    /// Any other indices.
    Indices,
}

/// One of meshopt's filters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum MeshoptFilter {
    /// The elements are used as they are.
    #[default]
    None,
    /// For unit vectors.
    Octahedral,
    /// For rotations.
    Quaternion,
    /// For floats.
    Exponential,
    /// For colours.
    Color,
}

/// An attribute that the reader wants from a Draco stream.
#[derive(Clone, Copy, Debug)]
pub struct DracoAttribute {
    /// Its unique id in the stream.
    pub id: u32,
    /// Whether whole numbers stand for fractions of their type's largest value.
    pub is_normalized: bool,
}

/// A primitive that has been decoded.
pub struct DecodedMesh {
    /// Three for each triangle. The reader checks their range.
    pub indices: Vec<u32>,
    /// One for each attribute that was asked for, in that order.
    pub attributes: Vec<DecodedAttribute>,
}

/// The values of one attribute, for every vertex.
pub struct DecodedAttribute {
    /// How many numbers a vertex has, from 1 to 4.
    pub width: usize,
    /// The numbers, as little-endian `f32`.
    pub bytes: Vec<u8>,
}

/// An image that must be made before a client can draw it. Its sources are within the limits on pixels.
pub enum ImageConversion {
    /// The same picture as this WebP image.
    WebP(Arc<EncodedImage>),
    /// The base colour of a specular-glossiness material, with the alpha of its diffuse image.
    BaseColor(SpecularGlossinessImages),
    /// The roughness of such a material in green, and its metalness in blue.
    MetallicRoughness(SpecularGlossinessImages),
}

/// The images of a specular-glossiness material.
#[derive(Clone)]
pub struct SpecularGlossinessImages {
    /// The diffuse colour in sRGB, with alpha. Without it, that is white.
    pub diffuse: Option<Arc<EncodedImage>>,
    /// The specular colour in sRGB, with the glossiness in alpha.
    pub specular: Arc<EncodedImage>,
    /// What the linear values of those images are multiplied by.
    pub factors: SpecularGlossiness,
}

/// The result of an [`ImageConversion`].
pub struct ConvertedImage {
    /// A PNG or a JPEG, with no more pixels than its [original](ImageConversion::original).
    pub bytes: Vec<u8>,
    /// Whether it has fewer pixels than its original.
    pub is_scaled_down: bool,
}

/// Refuses whatever is not plain data.
pub(super) struct NoDecoders;

impl Decoders for NoDecoders {
    fn decode_meshopt(&self, _: &[u8], _: MeshoptLayout) -> Result<Vec<u8>, MapError> {
        Err(MapError::NotPlain("meshopt compression"))
    }

    fn decode_draco(
        &self,
        _: &[u8],
        _: &[DracoAttribute],
        _: &mut Budget,
        _: &mut Budget,
    ) -> Result<DecodedMesh, MapError> {
        Err(MapError::NotPlain("Draco compression"))
    }

    fn webp_size(&self, _: &[u8]) -> Result<(u32, u32), String> {
        Err("it is WebP, which only a host decodes".into())
    }

    fn check_webp(&self, bytes: &[u8]) -> Result<(), String> {
        self.webp_size(bytes).map(drop)
    }

    fn convert_images(&self, _: &[ImageConversion], _: usize) -> Result<Vec<ConvertedImage>, MapError> {
        Err(MapError::NotPlain("specular-glossiness textures"))
    }
}
