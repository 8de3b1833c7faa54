//! Decodes the buffer views of `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use bytemuck::{cast_slice, cast_slice_mut};
use sortie_map::{MapError, MeshoptFilter, MeshoptLayout, MeshoptMode};

const MAX_STRIDE: usize = 256;
/// No stream expands further than one of equal attributes, where two bits stand for a byte of 256 elements.
const MAX_EXPANSION: usize = 1024;

pub(super) fn decode(data: &[u8], layout: MeshoptLayout) -> Result<Vec<u8>, MapError> {
    let MeshoptLayout { count, byte_stride, mode, filter } = layout;
    let invalid = |cause: &str| MapError::Unreadable(format!("the meshopt data {cause}"));
    if !is_allowed(layout) {
        return Err(invalid(&format!(
            "cannot be {count} elements of {byte_stride} bytes in mode {mode:?} with filter {filter:?}"
        )));
    }
    if count * byte_stride / MAX_EXPANSION > data.len() {
        return Err(invalid(&format!("is too short for {count} elements")));
    }
    let bytes = match (mode, byte_stride) {
        (MeshoptMode::Attributes, _) => decode_attributes(data, layout),
        (MeshoptMode::Triangles, 2) => meshopt::decode_index_buffer::<u16>(data, count).map(into_bytes),
        (MeshoptMode::Triangles, _) => meshopt::decode_index_buffer::<u32>(data, count).map(into_bytes),
        (MeshoptMode::Indices, 2) => meshopt::decode_index_sequence::<u16>(data, count).map(into_bytes),
        (MeshoptMode::Indices, _) => meshopt::decode_index_sequence::<u32>(data, count).map(into_bytes),
    };
    bytes.map_err(|_| invalid("is damaged"))
}

/// The extension's rules. The library takes them for granted: it aborts, or writes out of bounds, on a layout
/// that breaks one.
fn is_allowed(MeshoptLayout { count, byte_stride, mode, filter }: MeshoptLayout) -> bool {
    let suits_mode = match mode {
        MeshoptMode::Attributes => byte_stride.is_multiple_of(4) && (4..=MAX_STRIDE).contains(&byte_stride),
        MeshoptMode::Triangles => matches!(byte_stride, 2 | 4) && count.is_multiple_of(3),
        MeshoptMode::Indices => matches!(byte_stride, 2 | 4),
    };
    let suits_filter = match filter {
        MeshoptFilter::None => true,
        _ if mode != MeshoptMode::Attributes => false,
        MeshoptFilter::Octahedral | MeshoptFilter::Color => matches!(byte_stride, 4 | 8),
        MeshoptFilter::Quaternion => byte_stride == 8,
        MeshoptFilter::Exponential => true,
    };
    suits_mode && suits_filter
}

fn decode_attributes(data: &[u8], layout: MeshoptLayout) -> meshopt::Result<Vec<u8>> {
    let mut words = ELEMENT_DECODERS[layout.byte_stride / 4 - 1](data, layout.count)?;
    match (layout.filter, layout.byte_stride) {
        (MeshoptFilter::None, _) => {}
        (MeshoptFilter::Octahedral, 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(&mut words)),
        (MeshoptFilter::Octahedral, _) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(&mut words)),
        (MeshoptFilter::Quaternion, _) => meshopt::decode_filter_quat(cast_slice_mut(&mut words)),
        (MeshoptFilter::Exponential, _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut words)),
        (MeshoptFilter::Color, 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(&mut words)),
        (MeshoptFilter::Color, _) => meshopt::decode_filter_color::<u16>(cast_slice_mut(&mut words)),
    }
    Ok(into_bytes(words))
}

/// glTF is little-endian, as is every processor that a host runs on.
fn into_bytes<Number: bytemuck::Pod>(numbers: Vec<Number>) -> Vec<u8> {
    cast_slice(&numbers).to_vec()
}

/// The crate's safe decoder takes the stride from the size of a type, so each stride needs its own.
#[derive(Clone)]
#[repr(transparent)]
struct Element<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Default for Element<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

fn decode_elements<const WORDS: usize>(data: &[u8], count: usize) -> meshopt::Result<Vec<u32>> {
    let elements: Vec<Element<WORDS>> = meshopt::decode_vertex_buffer(data, count)?;
    Ok(elements.into_iter().map(|Element(words)| words).collect::<Vec<_>>().into_flattened())
}

type ElementDecoder = fn(&[u8], usize) -> meshopt::Result<Vec<u32>>;

macro_rules! element_decoders {
    ($($words:literal)+) => { [$(decode_elements::<$words>),+] };
}

/// The decoder for each stride, from one word up.
const ELEMENT_DECODERS: [ElementDecoder; MAX_STRIDE / 4] = element_decoders!(
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
);
