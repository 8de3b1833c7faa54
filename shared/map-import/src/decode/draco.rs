//! Decodes the primitives of `KHR_draco_mesh_compression`.

use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, DracoError, ErrorKind, GeometryMetadata, Mesh, MeshDecoder,
};
use sortie_map::{Budget, DecodedAttribute, DecodedMesh, DracoAttribute, Limit, MapError};

/// What a stream that glTF allows begins with: the magic, version 2.2, and the code for a mesh.
const SIGNATURE: &[u8; 8] = b"DRACO\x02\x02\x01";
const EDGEBREAKER_METHOD: u8 = 1;
const METADATA_FLAG: u16 = 0x8000;
/// A corner table holds a vertex and an opposite corner for each corner.
const CORNER_TABLE_BYTES_PER_TRIANGLE: usize = 3 * 2 * size_of::<u32>();

pub(super) fn decode(
    data: &[u8],
    wanted: &[DracoAttribute],
    triangles: &mut Budget,
    decoded_bytes: &mut Budget,
) -> Result<DecodedMesh, MapError> {
    let header = Header::read(data)?;
    triangles.spend(header.triangles)?;
    // The stream's own length counts, as many primitives may name the same one.
    decoded_bytes.spend(data.len())?;
    decoded_bytes.spend(header.triangles * header.corner_tables * CORNER_TABLE_BYTES_PER_TRIANGLE)?;

    let max_bytes = (decoded_bytes.remaining() as u64).min(Limit::BYTES.max);
    let limits =
        DecodeLimits::default().with_max_faces(header.triangles as u64).with_max_decoded_bytes(max_bytes);
    let mut mesh = Mesh::new();
    let result = MeshDecoder::new().decode(&mut DecoderBuffer::new(data).with_limits(limits), &mut mesh);
    result.map_err(|error| match error.kind() {
        ErrorKind::LimitExceeded if max_bytes == Limit::BYTES.max => MapError::Over(Limit::BYTES),
        ErrorKind::LimitExceeded => MapError::Over(Limit::DECODED_BYTES),
        _ => damaged(error),
    })?;
    for index in 0..mesh.num_attributes() {
        let width = usize::from(mesh.attribute(index).num_components());
        decoded_bytes.spend(mesh.num_points() * width * size_of::<f32>())?;
    }

    let attributes = wanted.iter().map(|&attribute| read_attribute(&mesh, attribute));
    Ok(DecodedMesh {
        indices: mesh.faces().as_flattened().iter().map(|point| point.0).collect(),
        attributes: attributes.collect::<Result<_, _>>()?,
    })
}

/// What a stream claims to hold. A few bytes can stand for any amount of regular geometry, so its cost is
/// judged from this before it is decoded.
struct Header {
    triangles: usize,
    /// The decoder builds one for the positions, and one for each attribute that may have seams.
    corner_tables: usize,
}

impl Header {
    fn read(data: &[u8]) -> Result<Self, MapError> {
        let Some(rest) = data.strip_prefix(SIGNATURE) else {
            return Err(MapError::Unreadable(
                "the Draco data is not a mesh in version 2.2 of the format".into(),
            ));
        };
        let mut buffer = DecoderBuffer::new(rest);
        buffer.set_version(2, 2);
        let method = buffer.decode_u8().map_err(damaged)?;
        if buffer.decode_u16().map_err(damaged)? & METADATA_FLAG != 0 {
            GeometryMetadata::decode(&mut buffer).map_err(damaged)?;
        }
        if method == EDGEBREAKER_METHOD {
            let _traversal = buffer.decode_u8().map_err(damaged)?;
            let _vertices = read_count(&mut buffer)?;
            let triangles = read_count(&mut buffer)?;
            let corner_tables = 1 + usize::from(buffer.decode_u8().map_err(damaged)?);
            return Ok(Self { triangles, corner_tables });
        }
        let triangles = read_count(&mut buffer)?;
        // This method keeps vertices that no triangle uses. Real ones take at least a bit each.
        let vertices = read_count(&mut buffer)?;
        if vertices.saturating_sub(triangles.saturating_mul(3)) / 8 > data.len() {
            return Err(MapError::Unreadable(format!("the Draco data is too short for {vertices} vertices")));
        }
        Ok(Self { triangles, corner_tables: 1 })
    }
}

fn read_count(buffer: &mut DecoderBuffer) -> Result<usize, MapError> {
    Ok(usize::try_from(buffer.decode_varint().map_err(damaged)?).unwrap_or(usize::MAX))
}

fn read_attribute(mesh: &Mesh, wanted: DracoAttribute) -> Result<DecodedAttribute, MapError> {
    let attribute = mesh.attribute_by_unique_id(wanted.id);
    let Some(attribute) = attribute.filter(|attribute| (1..=4).contains(&attribute.num_components())) else {
        let cause = format!("the Draco data has no attribute {} of one to four numbers", wanted.id);
        return Err(MapError::Unreadable(cause));
    };
    let width = usize::from(attribute.num_components());
    let mut numbers = attribute.read_f32s(mesh.num_points(), width);
    if let Some(largest) = largest_value(attribute.data_type()).filter(|_| wanted.is_normalized) {
        for number in &mut numbers {
            *number = (*number / largest).max(-1.0);
        }
    }
    Ok(DecodedAttribute { width, bytes: numbers.into_iter().flat_map(f32::to_le_bytes).collect() })
}

/// The value that stands for 1, in a type that glTF can normalise.
fn largest_value(data_type: DataType) -> Option<f32> {
    match data_type {
        DataType::Int8 => Some(i8::MAX.into()),
        DataType::Uint8 => Some(u8::MAX.into()),
        DataType::Int16 => Some(i16::MAX.into()),
        DataType::Uint16 => Some(u16::MAX.into()),
        _ => None,
    }
}

fn damaged(error: DracoError) -> MapError {
    MapError::Unreadable(format!("the Draco data is damaged: {}", error.message().escape_debug()))
}
