//! Fuzzes each of a host's decoders. An input is the compressed stream alone, and goes into a file that is
//! otherwise valid, so that no mutation is spent on JSON and no time on a bake.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute,
};
use image_webp::{ColorType, WebPEncoder};
use serde_json::{Value, json};
use sortie_map::Model;
use sortie_map_import::PackedModel;

/// Each seed's mesh is a grid with this many vertices along a side.
const SIDE: u32 = 4;
const VERTICES: usize = (SIDE * SIDE) as usize;
const MESHOPT_MODES: [&str; 3] = ["ATTRIBUTES", "TRIANGLES", "INDICES"];
const MESHOPT_FILTERS: [&str; 5] = ["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"];
/// What `cwebp` makes of 16 by 16 pixels with alpha. The crate has no lossy encoder.
const LOSSY_WEBP: &[u8] = include_bytes!("../../fuzz/seeds/lossy.webp");

/// A file of one mesh, whose one buffer view holds a stream of that length. Accessor 0 is all zeros.
fn file_for(stream: &[u8]) -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"componentType": 5126, "type": "VEC3", "count": 3}],
        "bufferViews": [{"buffer": 0, "byteLength": stream.len()}],
        "buffers": [{"uri": "stream.bin", "byteLength": stream.len()}],
    })
}

/// Packs the file, and returns whether that worked. A client must be able to read the result.
fn pack(file: &Value, stream: &[u8]) -> bool {
    match PackedModel::new(file.to_string().as_bytes(), 1.0, &mut |_| Ok(stream.to_vec())) {
        Ok(model) => {
            Model::read_self_contained(model.bytes()).expect("a packed model is plain data");
            true
        }
        Err(error) => {
            super::assert_is_text(&error.to_string(), 1000);
            false
        }
    }
}

/// Returns the seeds, once it has seen that each is decoded.
fn checked(seeds: Vec<Vec<u8>>, decode: fn(&[u8]) -> bool) -> Vec<Vec<u8>> {
    assert!(seeds.iter().all(|seed| decode(seed)), "a seed is refused");
    seeds
}

fn grid_positions() -> Vec<[f32; 3]> {
    (0..SIDE * SIDE)
        .map(|index| [index / SIDE, index % 3, index % SIDE].map(|number| number as f32))
        .collect()
}

fn grid_indices() -> Vec<u32> {
    let squares = (0..SIDE * (SIDE - 1)).filter(|index| index % SIDE < SIDE - 1);
    squares.flat_map(|first| [0, 1, SIDE + 1, 0, SIDE + 1, SIDE].map(|step| first + step)).collect()
}

pub(super) fn run_draco(stream: &[u8]) {
    decode_draco(stream);
}

fn decode_draco(stream: &[u8]) -> bool {
    let mut file = file_for(stream);
    let ids = json!({"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2});
    file["meshes"][0]["primitives"][0] = json!({
        "attributes": {"POSITION": 0, "NORMAL": 0, "TEXCOORD_0": 0},
        "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": ids}},
    });
    pack(&file, stream)
}

pub(super) fn draco_seeds() -> Vec<Vec<u8>> {
    use GeometryAttributeType::{Normal, Position, TexCoord};
    let mut mesh = Mesh::new();
    for (kind, width) in [(Position, 3), (Normal, 3), (TexCoord, 2)] {
        let numbers = grid_positions().into_iter().flat_map(|point| point.into_iter().take(width.into()));
        let mut attribute = PointAttribute::new();
        attribute.init(kind, width, DataType::Float32, false, VERTICES);
        attribute.buffer_mut().write(0, &Vec::from_iter(numbers.flat_map(f32::to_le_bytes)));
        mesh.add_attribute(attribute);
    }
    for triangle in grid_indices().as_chunks::<3>().0 {
        mesh.add_face(triangle.map(Into::into));
    }
    // The speed chooses how the triangles are stored, and how each attribute is predicted.
    let encode = |speed| {
        let mut options = EncoderOptions::new();
        options.set_global_int("encoding_speed", speed);
        options.set_global_int("decoding_speed", speed);
        for attribute in 0..3 {
            options.set_attribute_quantization(attribute, 10);
        }
        let mut encoder = MeshEncoder::new();
        encoder.set_mesh(mesh.clone());
        let mut stream = EncoderBuffer::new();
        encoder.encode(&options, &mut stream).expect("the grid can be encoded");
        stream.data().to_vec()
    };
    checked([0, 3, 5, 8, 10].map(encode).into(), decode_draco)
}

pub(super) fn run_meshopt(bytes: &[u8]) {
    decode_meshopt(bytes);
}

/// An input is the mode, the filter, two bytes each for the stride and the count, and then the stream.
fn decode_meshopt(bytes: &[u8]) -> bool {
    let Some((&[mode, filter, a, b, c, d], stream)) = bytes.split_first_chunk() else { return false };
    let mode = MESHOPT_MODES[usize::from(mode) % MESHOPT_MODES.len()];
    let [stride, count] = [[a, b], [c, d]].map(u16::from_le_bytes);
    let mut file = file_for(stream);
    file["bufferViews"][0]["extensions"]["KHR_meshopt_compression"] = json!({
        "buffer": 0,
        "byteLength": stream.len(),
        "mode": mode,
        "filter": MESHOPT_FILTERS[usize::from(filter) % MESHOPT_FILTERS.len()],
        "byteStride": stride,
        "count": count,
    });
    if mode == "ATTRIBUTES" {
        file["bufferViews"][0]["byteStride"] = stride.into();
        file["accessors"] = json!([{"bufferView": 0, "componentType": 5120, "type": "VEC3", "count": count}]);
    } else {
        let kind = if stride == 2 { 5123 } else { 5125 };
        let indices = json!({"bufferView": 0, "componentType": kind, "type": "SCALAR", "count": count});
        file["accessors"] = json!([{"componentType": 5126, "type": "VEC3", "count": VERTICES}, indices]);
        file["meshes"][0]["primitives"][0]["indices"] = 1.into();
    }
    pack(&file, stream)
}

pub(super) fn meshopt_seeds() -> Vec<Vec<u8>> {
    let seed = |mode: u8, filter: u8, stride: u8, count: usize, stream: meshopt::Result<Vec<u8>>| {
        [vec![mode, filter, stride, 0, count as u8, 0], stream.expect("the grid can be encoded")].concat()
    };
    let elements: Vec<[f32; 2]> = grid_positions().into_iter().map(|[x, _, z]| [x, z]).collect();
    let mut seeds = Vec::new();
    for filter in 0..MESHOPT_FILTERS.len() as u8 {
        for version in [0, 1] {
            let stream = meshopt::encode_vertex_buffer_level(&elements, 3, Some(version));
            seeds.push(seed(0, filter, 8, VERTICES, stream));
        }
    }
    let indices = grid_indices();
    seeds.push(seed(1, 0, 2, indices.len(), meshopt::encode_index_buffer(&indices, VERTICES)));
    seeds.push(seed(2, 0, 4, indices.len(), meshopt::encode_index_sequence(&indices, VERTICES)));
    checked(seeds, decode_meshopt)
}

pub(super) fn run_webp(stream: &[u8]) {
    // Encoding a large image takes seconds in this build, and exercises nothing more of the decoder.
    let decoder = image_webp::WebPDecoder::new(std::io::Cursor::new(stream));
    let side = decoder.map_or(0, |decoder| decoder.dimensions().0.max(decoder.dimensions().1));
    if !(256..=sortie_map::Limit::TEXTURE_SIDE.max).contains(&side.into()) {
        decode_webp(stream);
    }
}

fn decode_webp(stream: &[u8]) -> bool {
    let mut file = file_for(stream);
    file["meshes"][0]["primitives"][0]["material"] = 0.into();
    file["materials"] = json!([{"emissiveTexture": {"index": 0}}]);
    file["textures"] = json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]);
    file["images"] = json!([{"bufferView": 0}]);
    pack(&file, stream)
}

pub(super) fn webp_seeds() -> Vec<Vec<u8>> {
    let lossless = |color_type, channels: usize| {
        let pixels: Vec<u8> = (0..8 * 8 * channels).map(|index| (index * index / 7) as u8).collect();
        let mut bytes = Vec::new();
        WebPEncoder::new(&mut bytes).encode(&pixels, 8, 8, color_type).expect("the pixels can be encoded");
        bytes
    };
    checked(vec![lossless(ColorType::Rgba8, 4), lossless(ColorType::Rgb8, 3), LOSSY_WEBP.into()], decode_webp)
}
