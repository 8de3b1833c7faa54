//! Tests of meshes that are compressed with Draco.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, GeometryMetadata, Mesh, MeshEncoder,
    PointAttribute,
};
use glam::Vec3;
use serde_json::json;
use sortie_map::MapError;

use crate::packed::{Packed, assert_contains, assert_near, assert_survives_damage, refusal};
use crate::sample::{PRIMITIVE, Sample, download, floats};

const EXTENSION: &str = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression";
const SIDE: u32 = 5;
/// The encoder's speeds that give each way to store the triangles: by valence, by edges, and as a list.
const SPEEDS: [i32; 3] = [0, 5, 10];

/// The position, normal, UV and colour of the vertex of a bumpy grid at `x` and `z`.
fn vertex(x: f32, z: f32) -> ([f32; 3], [f32; 3], [f32; 2], [u8; 3]) {
    let normal = Vec3::new(x, 4.0, -z).normalize().to_array();
    ([x, (x * z).sin() / 4.0, z], normal, [x / 4.0, z / 4.0], [x as u8 * 51, z as u8 * 51, 255])
}

fn grid() -> Mesh {
    let vertices = || (0..SIDE * SIDE).map(|index| vertex((index / SIDE) as f32, (index % SIDE) as f32));
    let mut mesh = Mesh::new();
    let mut add = |kind, width, data_type, bytes: Vec<u8>| {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, width, data_type, false, (SIDE * SIDE) as usize);
        attribute.buffer_mut().write(0, &bytes);
        mesh.add_attribute(attribute);
    };
    let float = DataType::Float32;
    add(GeometryAttributeType::Position, 3, float, vertices().flat_map(|it| floats(&it.0)).collect());
    add(GeometryAttributeType::Normal, 3, float, vertices().flat_map(|it| floats(&it.1)).collect());
    add(GeometryAttributeType::TexCoord, 2, float, vertices().flat_map(|it| floats(&it.2)).collect());
    add(GeometryAttributeType::Color, 3, DataType::Uint8, vertices().flat_map(|it| it.3).collect());
    for first in (0..SIDE * (SIDE - 1)).filter(|index| index % SIDE < SIDE - 1) {
        for steps in [[0, 1, SIDE + 1], [0, SIDE + 1, SIDE]] {
            mesh.add_face(steps.map(|step| (first + step).into()));
        }
    }
    mesh
}

fn encode(mesh: Mesh, speed: i32) -> Vec<u8> {
    let mut options = EncoderOptions::new();
    options.set_global_int("encoding_speed", speed);
    options.set_global_int("decoding_speed", speed);
    for attribute in 0..3 {
        options.set_attribute_quantization(attribute, 14);
    }
    let mut encoder = MeshEncoder::new();
    encoder.set_mesh(mesh);
    let mut stream = EncoderBuffer::new();
    encoder.encode(&options, &mut stream).unwrap();
    stream.data().to_vec()
}

/// A file whose one mesh is that stream. Its accessors have no data, and the wrong counts.
fn sample(stream: &[u8]) -> Sample {
    let mut sample = Sample::floor();
    let view = sample.view(stream);
    let accessor = |kind, shape| json!({"componentType": kind, "type": shape, "count": 3});
    let attributes = json!({"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "COLOR_0": 3});
    let extension = json!({"KHR_draco_mesh_compression": {"bufferView": view, "attributes": attributes}});
    let accessors = [(5126, "VEC3"), (5126, "VEC3"), (5126, "VEC2"), (5121, "VEC3"), (5123, "SCALAR")];
    sample
        .with("/extensionsRequired", ["KHR_draco_mesh_compression"])
        .with("/accessors", accessors.map(|(kind, shape)| accessor(kind, shape)))
        .with("/accessors/3/normalized", true)
        .with(PRIMITIVE, json!({"attributes": attributes, "indices": 4, "extensions": extension}))
}

#[test]
fn every_method_of_draco_gives_the_mesh_that_was_encoded() {
    let mut with_metadata = grid();
    with_metadata.set_metadata(Some(GeometryMetadata::default()));
    for stream in SPEEDS.map(|speed| encode(grid(), speed)).into_iter().chain([encode(with_metadata, 5)]) {
        let packed = Packed::of(&sample(&stream));
        let [positions, normals, uvs, colours] =
            ["POSITION", "NORMAL", "TEXCOORD_0", "COLOR_0"].map(|name| packed.corners(0, name));
        for (corner, position) in positions.iter().enumerate() {
            let expected = vertex(position[0].round(), position[2].round());
            assert_near(position, &expected.0, 0.001);
            assert_near(&normals[corner], &expected.1, 0.001);
            assert_near(&uvs[corner], &expected.2, 0.001);
            assert_near(&colours[corner], &expected.3.map(|channel| f32::from(channel) / 255.0), 0.0);
        }
        let upward_area = |[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).y / 2.0;
        let areas: Vec<f32> = packed.world_corners().as_chunks().0.iter().map(upward_area).collect();
        assert_near(&areas, &[50.0; 32], 0.1);
    }
}

#[test]
fn an_attribute_that_is_not_in_the_draco_stream_comes_from_its_accessor() {
    let mut sample = sample(&encode(grid(), 5));
    let uvs = sample.accessor(&floats(&[0.25; 50]), 5126, "VEC2", 25);
    let packed = Packed::of(&sample.with("/meshes/0/primitives/0/attributes/TEXCOORD_1", uvs));
    assert_eq!(packed.corners(0, "TEXCOORD_1"), [[0.25; 2]; 96]);
}

#[test]
fn a_draco_stream_that_claims_too_much_is_refused_from_its_header() {
    // Each count is a varint. There is no data after them, so only the header can be the cause.
    let million: &[u8] = &[0xc0, 0x84, 0x3d];
    let billion: &[u8] = &[0x80, 0x94, 0xeb, 0xdc, 0x03];
    let by_edges: &[u8] = b"DRACO\x02\x02\x01\x01\0\0\0";
    let as_a_list: &[u8] = b"DRACO\x02\x02\x01\0\0\0";
    for (parts, words) in [
        ([by_edges, million, billion, &[0]], "1000000 triangles, at the mesh of node \"Ground\""),
        ([by_edges, million, million, &[255]], "bytes to decode its meshes, at the mesh of node \"Ground\""),
        ([as_a_list, billion, million, &[0]], "1000000 triangles, at the mesh of node \"Ground\""),
        ([as_a_list, &[1], billion, &[0]], "too short for 1000000000 vertices"),
    ] {
        assert_contains(&refusal(&sample(&parts.concat())), words);
    }
}

#[test]
fn a_draco_mesh_that_cannot_be_read_is_named() {
    let stream = encode(grid(), 5);
    let sample = |stream: &[u8]| sample(stream).with("/meshes/0/name", "Hill");
    for (sample, words) in [
        (sample(&stream[..stream.len() / 2]), "the Draco data is damaged"),
        (sample(b"DRACO\x01\x03\x01\x01\0\0"), "not a mesh in version 2.2"),
        (sample(&stream).with(&format!("{EXTENSION}/attributes/NORMAL"), 9), "has no attribute 9"),
        (sample(&stream).with(&format!("{EXTENSION}/attributes/NORMAL"), 2), "the NORMAL has the wrong type"),
    ] {
        assert_contains(&refusal(&sample), "in the mesh \"Hill\" of node \"Ground\"");
        assert_contains(&refusal(&sample), words);
    }
}

#[test]
fn a_client_refuses_draco_even_if_the_file_does_not_declare_it() {
    let undeclared = sample(&encode(grid(), 5)).with("/extensionsRequired", json!([]));
    assert_eq!(download(undeclared.glb()).err(), Some(MapError::NotPlain("Draco compression")));
}

#[test]
fn no_damage_to_a_draco_stream_causes_a_panic() {
    for speed in SPEEDS {
        assert_survives_damage(&encode(grid(), speed), "\"Ground\"", sample);
    }
}
