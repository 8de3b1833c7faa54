//! One primitive of a mesh, as a plain list of triangles.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2, Vec3};

use super::accessor::AccessorReader;
use super::material::UvTransforms;
use super::schema::{Draco, Primitive, entry};
use super::source::Source;
use super::{DecodedAttribute, DracoAttribute};
use crate::{Budget, MapError};

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

const POSITION: &str = "POSITION";
const NORMAL: &str = "NORMAL";
const UV_SETS: [&str; 2] = ["TEXCOORD_0", "TEXCOORD_1"];
/// The vertex attributes that are kept, and how many numbers each may have.
const ATTRIBUTES: [(&str, &[usize]); 6] = [
    (POSITION, &[3]),
    (NORMAL, &[3]),
    ("TANGENT", &[4]),
    (UV_SETS[0], &[2]),
    (UV_SETS[1], &[2]),
    ("COLOR_0", &[3, 4]),
];

/// A part has at least one triangle. Every vertex is used, and every number is finite.
pub(super) struct MeshPart {
    /// The positions come first.
    pub(super) attributes: Vec<Attribute>,
    pub(super) indices: Vec<u32>,
    pub(super) material: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Attribute {
    pub(super) name: &'static str,
    pub(super) width: usize,
    pub(super) numbers: Vec<f32>,
}

impl Attribute {
    pub(super) fn check_finite(&self) -> Result<(), MapError> {
        let is_finite = self.numbers.iter().all(|number| number.is_finite());
        if is_finite { Ok(()) } else { Err(MapError::NotFinite(format!("the {}", self.name))) }
    }
}

impl MeshPart {
    /// Reads all but the material. Returns `None` for points and lines. The work is in proportion to what it
    /// spends of `triangles`.
    pub(super) fn read(
        source: &Source,
        primitive: &Primitive,
        triangles: &mut Budget,
    ) -> Result<Option<Self>, MapError> {
        let mode = primitive.mode.unwrap_or(TRIANGLES);
        if !primitive.attributes.contains_key(POSITION) || !(TRIANGLES..=FAN).contains(&mode) {
            return Ok(None);
        }
        let draco = primitive.extensions.as_ref().and_then(|extensions| extensions.draco.as_ref());
        let (corners, decoded) = match draco {
            Some(draco) => decode_draco(source, primitive, draco, triangles)?,
            None => (read_corners(source, primitive, mode, triangles)?, BTreeMap::new()),
        };
        let (used, indices) = compacted(corners);
        let Some(&last) = used.last() else { return Ok(None) };

        let mut attributes = Vec::new();
        for (name, widths) in ATTRIBUTES {
            let Some(&index) = primitive.attributes.get(name) else { continue };
            let array = match decoded.get(name) {
                Some(attribute) => AccessorReader::of_decoded(attribute),
                None => AccessorReader::new(source, index)?,
            };
            if last as usize >= array.count {
                return Err(MapError::Unreadable(format!("there is an index past the end of its {name}")));
            } else if !widths.contains(&array.width) {
                return Err(MapError::Unreadable(format!("the {name} has the wrong type")));
            }
            let numbers = used.iter().flat_map(|&vertex| array.numbers(vertex as usize)).collect();
            let attribute = Attribute { name, width: array.width, numbers };
            attribute.check_finite()?;
            // Normals of zero would be drawn black, whereas Bevy makes flat ones for a mesh that has none.
            if name != NORMAL || attribute.numbers.iter().any(|&number| number != 0.0) {
                attributes.push(attribute);
            }
        }
        Ok(Some(Self { attributes, indices, material: None }))
    }

    pub(super) fn transform_uvs(&mut self, transforms: UvTransforms) -> Result<(), MapError> {
        for (name, transform) in UV_SETS.into_iter().zip(transforms) {
            let uvs = self.attributes.iter_mut().find(|attribute| attribute.name == name);
            let Some(uvs) = uvs.filter(|_| transform != Affine2::IDENTITY) else { continue };
            for uv in uvs.numbers.chunks_mut(2) {
                transform.transform_point2(Vec2::from_slice(uv)).write_to_slice(uv);
            }
            uvs.check_finite()?;
        }
        Ok(())
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.attributes[0].numbers.len() / 3
    }

    /// The size of an index once packed. The largest value of each size is reserved.
    pub(super) fn index_bytes(&self) -> usize {
        if self.vertex_count() < usize::from(u16::MAX) { 2 } else { 4 }
    }

    pub(super) fn packed_bytes(&self) -> usize {
        let numbers: usize = self.attributes.iter().map(|attribute| attribute.numbers.len()).sum();
        numbers * size_of::<f32>() + self.indices.len() * self.index_bytes()
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.attributes[0].numbers.chunks(3).map(Vec3::from_slice)
    }

    /// The indices of each triangle, anticlockwise from outside.
    pub(super) fn triangles(&self) -> &[[u32; 3]] {
        self.indices.as_chunks().0
    }
}

/// The vertex at each corner of each triangle of a primitive that is not compressed.
fn read_corners(
    source: &Source,
    primitive: &Primitive,
    mode: u32,
    triangles: &mut Budget,
) -> Result<Vec<u32>, MapError> {
    let vertex_count = AccessorReader::new(source, primitive.attributes[POSITION])?.count;
    let index_list = primitive.indices.map(|index| AccessorReader::new(source, index)).transpose()?;
    if index_list.as_ref().is_some_and(|index_list| !index_list.holds_indices()) {
        return Err(MapError::Unreadable("the indices are not whole numbers".into()));
    }
    let length = index_list.as_ref().map_or(vertex_count, |index_list| index_list.count);
    let (count, corners) = topology(mode, length);
    triangles.spend(count)?;
    let vertex = |at: usize| index_list.as_ref().map_or(at as u32, |index_list| index_list.index(at));
    Ok((0..count).flat_map(corners).map(vertex).collect())
}

/// The attributes that a Draco stream holds, by name. A primitive's others are in its accessors as usual.
type DecodedAttributes = BTreeMap<&'static str, DecodedAttribute>;

/// Returns the vertex at each corner of each triangle, and the attributes. The stream's own counts are used,
/// as the accessors often have those from before compression.
fn decode_draco(
    source: &Source,
    primitive: &Primitive,
    draco: &Draco,
    triangles: &mut Budget,
) -> Result<(Vec<u32>, DecodedAttributes), MapError> {
    let mut names = Vec::new();
    let mut wanted = Vec::new();
    for (name, _) in ATTRIBUTES {
        if let (Some(&id), Some(&accessor)) = (draco.attributes.get(name), primitive.attributes.get(name)) {
            let is_normalized = entry(&source.document.accessors, accessor, "accessor")?.normalized;
            names.push(name);
            wanted.push(DracoAttribute { id, is_normalized });
        }
    }
    let mesh = source.decode_draco(draco.buffer_view, &wanted, triangles)?;
    Ok((mesh.indices, names.into_iter().zip(mesh.attributes).collect()))
}

/// How many triangles an index list of that length makes, and a function from a triangle's number to the
/// positions of its corners in the list.
fn topology(mode: u32, length: usize) -> (usize, fn(usize) -> [usize; 3]) {
    match mode {
        STRIP => (length.saturating_sub(2), |n| [n, n + 1 + n % 2, n + 2 - n % 2]),
        FAN => (length.saturating_sub(2), |n| [n + 1, n + 2, 0]),
        _ => (length / 3, |n| [3 * n, 3 * n + 1, 3 * n + 2]),
    }
}

/// Returns the vertices that are used, in order, and the indices renumbered to point into that list.
fn compacted(mut indices: Vec<u32>) -> (Vec<u32>, Vec<u32>) {
    let mut used = indices.clone();
    used.sort_unstable();
    used.dedup();
    for index in &mut indices {
        *index = used.partition_point(|vertex| vertex < index) as u32;
    }
    (used, indices)
}
