//! Reads glTF accessors, which are typed arrays. The `gltf` crate's reader panics on a malformed one, and can
//! only read one from end to end, although many primitives may each use a little of it.

use super::DecodedAttribute;
use super::schema::entry;
use super::source::Source;
use crate::MapError;

/// The type of a number, by glTF's code for it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ComponentType {
    I8 = 5120,
    U8 = 5121,
    I16 = 5122,
    U16 = 5123,
    U32 = 5125,
    F32 = 5126,
}

/// glTF's names for elements of one to four numbers.
pub(super) const ELEMENT_TYPES: [&str; 4] = ["SCALAR", "VEC2", "VEC3", "VEC4"];

impl ComponentType {
    fn from_code(code: u32) -> Option<Self> {
        [Self::I8, Self::U8, Self::I16, Self::U16, Self::U32, Self::F32]
            .into_iter()
            .find(|&component| component as u32 == code)
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn bits(self, bytes: &[u8]) -> u32 {
        bytes[..self.size()].iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte))
    }

    fn number(self, bytes: &[u8], is_normalized: bool) -> f32 {
        let bits = self.bits(bytes);
        let (value, full) = match self {
            Self::I8 => (f32::from(bits as i8), 127.0),
            Self::U8 => (bits as f32, 255.0),
            Self::I16 => (f32::from(bits as i16), 32767.0),
            Self::U16 => (bits as f32, 65535.0),
            Self::U32 => return bits as f32,
            Self::F32 => return f32::from_bits(bits),
        };
        if is_normalized { (value / full).max(-1.0) } else { value }
    }
}

/// Evenly spaced elements, all of which are known to lie within `bytes`.
#[derive(Clone, Copy)]
struct StridedSlice<'a> {
    bytes: &'a [u8],
    stride: usize,
    count: usize,
}

impl<'a> StridedSlice<'a> {
    fn new(
        (view, stride): (&'a [u8], Option<usize>),
        offset: usize,
        count: usize,
        size: usize,
    ) -> Option<Self> {
        let stride = stride.unwrap_or(size);
        let length =
            count.checked_sub(1).map_or(Some(0), |last| last.checked_mul(stride)?.checked_add(size))?;
        (stride >= size).then_some(Self { bytes: view.get(offset..)?.get(..length)?, stride, count })
    }

    fn get(self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..]
    }
}

/// An accessor that has been checked, so that any element below `count` can be read.
pub(super) struct AccessorReader<'a> {
    pub(super) count: usize,
    /// How many numbers an element has.
    pub(super) width: usize,
    component: ComponentType,
    is_normalized: bool,
    /// The stored elements. Without them, an element is zero unless `sparse` replaces it.
    dense: Option<StridedSlice<'a>>,
    sparse: Option<SparseElements<'a>>,
}

/// The elements that a sparse accessor replaces.
#[derive(Clone, Copy)]
struct SparseElements<'a> {
    index_type: ComponentType,
    /// The indices of those elements, in order.
    indices: StridedSlice<'a>,
    values: StridedSlice<'a>,
}

impl<'a> AccessorReader<'a> {
    pub(super) fn new(source: &'a Source, index: usize) -> Result<Self, MapError> {
        let accessor = entry(&source.document.accessors, index, "accessor")?;
        let invalid = |what: &str| MapError::Unreadable(format!("accessor {index} {what}"));
        let component_of =
            |code| ComponentType::from_code(code).ok_or_else(|| invalid("has an unknown component type"));
        let slice = |view, offset, count, size| {
            StridedSlice::new(source.view(view)?, offset, count, size)
                .ok_or_else(|| invalid("does not fit its view"))
        };
        let width = match ELEMENT_TYPES.iter().position(|&shape| shape == accessor.shape) {
            Some(position) => position + 1,
            None if accessor.shape == "MAT4" => 16,
            None => return Err(invalid("has an unknown type of element")),
        };
        let component = component_of(accessor.component_type)?;
        let count = accessor.count;
        let size = width * component.size();
        let dense =
            accessor.buffer_view.map(|view| slice(view, accessor.byte_offset, count, size)).transpose()?;
        let sparse = match &accessor.sparse {
            Some(super::schema::Sparse { count, indices, values }) => {
                let index_type = component_of(indices.component_type)?;
                let indices = slice(indices.buffer_view, indices.byte_offset, *count, index_type.size())?;
                let values = slice(values.buffer_view, values.byte_offset, *count, size)?;
                Some(SparseElements { index_type, indices, values })
            }
            None => None,
        };
        Ok(Self { count, width, component, is_normalized: accessor.normalized, dense, sparse })
    }

    /// Reads what a decoder has made as it would an accessor of floats.
    pub(super) fn of_decoded(&DecodedAttribute { width, ref bytes }: &'a DecodedAttribute) -> Self {
        let component = ComponentType::F32;
        let stride = width * component.size();
        let count = bytes.len() / stride;
        let dense = Some(StridedSlice { bytes, stride, count });
        Self { count, width, component, is_normalized: false, dense, sparse: None }
    }

    pub(super) fn holds_indices(&self) -> bool {
        self.width == 1
            && [ComponentType::U8, ComponentType::U16, ComponentType::U32].contains(&self.component)
    }

    pub(super) fn index(&self, at: usize) -> u32 {
        self.component.bits(self.element(at))
    }

    pub(super) fn numbers(&self, at: usize) -> impl Iterator<Item = f32> {
        let numbers = self.element(at).chunks(self.component.size()).take(self.width);
        numbers.map(|bytes| self.component.number(bytes, self.is_normalized))
    }

    fn element(&self, at: usize) -> &'a [u8] {
        self.replacement(at).or_else(|| Some(self.dense?.get(at))).unwrap_or(&[0; 64])
    }

    /// Finds an element among the sparse ones, by binary search.
    fn replacement(&self, at: usize) -> Option<&'a [u8]> {
        let SparseElements { index_type, indices, values } = self.sparse?;
        let mut low = 0;
        let mut high = indices.count;
        while low < high {
            let middle = low.midpoint(high);
            match (index_type.bits(indices.get(middle)) as usize).cmp(&at) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => return Some(values.get(middle)),
            }
        }
        None
    }
}
