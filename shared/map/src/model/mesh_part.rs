//! One primitive of a mesh, as a plain list of triangles.

use glam::Vec3;

use super::accessor::AccessorReader;
use super::schema::Primitive;
use super::source::Source;
use crate::MapError;
use crate::limits::Budget;

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

const POSITION: &str = "POSITION";
/// The vertex attributes that are kept, and how many numbers each may have.
const ATTRIBUTES: [(&str, &[usize]); 6] = [
    (POSITION, &[3]),
    ("NORMAL", &[3]),
    ("TANGENT", &[4]),
    ("TEXCOORD_0", &[2]),
    ("TEXCOORD_1", &[2]),
    ("COLOR_0", &[3, 4]),
];

/// A part has at least one triangle. Every vertex is used, and every number is finite.
pub(super) struct MeshPart {
    /// The positions come first.
    pub(super) attributes: Vec<Attribute>,
    pub(super) indices: Vec<u32>,
    pub(super) material: Option<usize>,
}

pub(super) struct Attribute {
    pub(super) name: &'static str,
    pub(super) width: usize,
    pub(super) numbers: Vec<f32>,
}

impl MeshPart {
    /// Returns `None` for points and lines. The work is in proportion to what it spends of `triangles`.
    /// `owner` names the node in errors.
    pub(super) fn read(
        source: &Source,
        primitive: &Primitive,
        owner: &str,
        triangles: &mut Budget,
    ) -> Result<Option<Self>, MapError> {
        let invalid = |what: &str| MapError::Unreadable(format!("the mesh of {owner} has {what}"));
        let Some(&positions) = primitive.attributes.get(POSITION) else { return Ok(None) };
        let vertex_count = AccessorReader::new(source, positions)?.count;
        let index_list = primitive.indices.map(|index| AccessorReader::new(source, index)).transpose()?;
        if index_list.as_ref().is_some_and(|index_list| !index_list.holds_indices()) {
            return Err(invalid("indices that are not whole numbers"));
        }
        let length = index_list.as_ref().map_or(vertex_count, |index_list| index_list.count);
        let (count, corners) = topology(primitive.mode.unwrap_or(TRIANGLES), length);
        triangles.spend(count)?;
        let vertex = |at: usize| index_list.as_ref().map_or(at as u32, |index_list| index_list.index(at));
        let (used, indices) = compacted((0..count).flat_map(corners).map(vertex).collect());
        let Some(&last) = used.last() else { return Ok(None) };

        let mut attributes = Vec::new();
        for (name, widths) in ATTRIBUTES {
            let Some(&index) = primitive.attributes.get(name) else { continue };
            let array = AccessorReader::new(source, index)?;
            if last as usize >= array.count {
                return Err(invalid(&format!("an index past the end of its {name}")));
            } else if !widths.contains(&array.width) {
                return Err(invalid(&format!("a {name} of the wrong type")));
            }
            let numbers: Vec<f32> = used.iter().flat_map(|&vertex| array.numbers(vertex as usize)).collect();
            if !numbers.iter().all(|number| number.is_finite()) {
                return Err(MapError::NotFinite(format!("the {name} of the mesh of {owner}")));
            }
            attributes.push(Attribute { name, width: array.width, numbers });
        }
        Ok(Some(Self { attributes, indices, material: primitive.material }))
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.attributes[0].numbers.chunks(3).map(Vec3::from_slice)
    }

    /// The indices of each triangle, anticlockwise from outside.
    pub(super) fn triangles(&self) -> &[[u32; 3]] {
        self.indices.as_chunks().0
    }
}

/// How many triangles an index list of that length makes, and a function from a triangle's number to the
/// positions of its corners in the list.
fn topology(mode: u32, length: usize) -> (usize, fn(usize) -> [usize; 3]) {
    let list = |n| [3 * n, 3 * n + 1, 3 * n + 2];
    match mode {
        TRIANGLES => (length / 3, list),
        STRIP => (length.saturating_sub(2), |n| [n, n + 1 + n % 2, n + 2 - n % 2]),
        FAN => (length.saturating_sub(2), |n| [n + 1, n + 2, 0]),
        _ => (0, list),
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
