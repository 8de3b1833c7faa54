//! Tests of buffer views that are compressed with meshopt, and of quantised attributes.

use bytemuck::cast_slice;
use glam::{Quat, Vec3};
use meshopt::EncodeExpMode;
use serde_json::{Value, json};
use sortie_map::MapError;

use crate::packed::{Packed, assert_contains, assert_near, assert_survives_damage, refusal};
use crate::sample::{PRIMITIVE, SQUARE, Sample, download};

const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
const INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// The floor, with one accessor's data taken from a stream. `layout` has the extension's other fields.
fn compressed(extension: &str, accessor: usize, stream: &[u8], mut layout: Value) -> Sample {
    let mut sample = Sample::floor();
    layout["buffer"] = 0.into();
    layout["byteOffset"] = sample.bin.len().into();
    layout["byteLength"] = stream.len().into();
    let stride = (layout["mode"] == "ATTRIBUTES").then(|| layout["byteStride"].clone());
    let view = sample.view(stream);
    sample.push("accessors", sample.json["accessors"][0].clone());
    let fallback = sample.push("buffers", json!({"byteLength": 4096}));
    let layout = json!({extension: layout});
    let fields = json!({"buffer": fallback, "byteLength": 4096, "byteStride": stride, "extensions": layout});
    sample
        .with("/extensionsRequired", [extension, "KHR_mesh_quantization"])
        .with(&format!("/bufferViews/{view}"), fields)
        .with(&format!("/accessors/{accessor}/bufferView"), view)
}

fn attributes(stride: usize, filter: &str) -> Value {
    json!({"mode": "ATTRIBUTES", "count": 4, "byteStride": stride, "filter": filter})
}

/// The floor, with accessor 2 holding these four elements.
fn filtered<Element>(elements: &[Element], filter: &str, kind: u32, shape: &str) -> Sample {
    let stream = meshopt::encode_vertex_buffer(elements).unwrap();
    compressed(EXTENSIONS[1], 2, &stream, attributes(size_of::<Element>(), filter))
        .with("/accessors/2/componentType", kind)
        .with("/accessors/2/type", shape)
        .with("/accessors/2/normalized", kind != 5126)
}

fn square_corners() -> Vec<Vec<f32>> {
    INDICES.map(|index| SQUARE[index as usize].to_vec()).into()
}

#[test]
fn meshopt_attributes_of_any_stride_and_version_are_decoded() {
    /// The position comes last in each element.
    fn check<const WORDS: usize>() {
        let elements = SQUARE.map(|point| {
            let mut element = [7.0; WORDS];
            element[WORDS - 3..].copy_from_slice(&point);
            element
        });
        for (version, extension) in (0..).zip(EXTENSIONS) {
            let stream = meshopt::encode_vertex_buffer_level(&elements, 2, Some(version)).unwrap();
            let sample = compressed(extension, 0, &stream, attributes(4 * WORDS, "NONE"));
            let sample = sample.with("/accessors/0/byteOffset", 4 * (WORDS - 3));
            assert_eq!(Packed::of(&sample).corners(0, "POSITION"), square_corners(), "{WORDS} {extension}");
        }
    }
    check::<3>();
    check::<5>();
    check::<33>();
    check::<64>();
}

#[test]
fn meshopt_indices_of_each_mode_and_width_are_decoded() {
    let triangles = meshopt::encode_index_buffer(&INDICES, 4).unwrap();
    let sequence = meshopt::encode_index_sequence(&INDICES, 4).unwrap();
    for (mode, stream) in [("TRIANGLES", triangles), ("INDICES", sequence)] {
        for (stride, kind) in [(2, 5123), (4, 5125)] {
            let layout = json!({"mode": mode, "count": 6, "byteStride": stride});
            let sample =
                compressed(EXTENSIONS[0], 1, &stream, layout).with("/accessors/1/componentType", kind);
            assert_eq!(Packed::of(&sample).corners(0, "POSITION"), square_corners(), "{mode} {stride}");
        }
    }
}

#[test]
fn each_meshopt_filter_is_undone() {
    let directions = SQUARE.map(|[x, _, z]| Vec3::new(x, 2.0 * z, 3.0).normalize().extend(-1.0).to_array());
    let colours = SQUARE.map(|[x, _, z]| [0.5 + x / 4.0, 0.4 - z / 4.0, 0.9, 0.6]);
    let far = SQUARE.map(|[x, _, z]| [x * 1234.5, z * 0.001, 0.0, 1.0]);
    let rotations = SQUARE.map(|[x, _, z]| (Quat::from_rotation_y(x) * Quat::from_rotation_x(z)).to_array());
    let exponential = meshopt::encode_filter_exp(&far, 24, EncodeExpMode::Separate);
    for (sample, expected, tolerance) in [
        (
            filtered(&meshopt::encode_filter_oct::<i8>(&directions, 8), "OCTAHEDRAL", 5120, "VEC4"),
            directions,
            0.02,
        ),
        (
            filtered(&meshopt::encode_filter_oct::<i16>(&directions, 12), "OCTAHEDRAL", 5122, "VEC4"),
            directions,
            0.002,
        ),
        (filtered(&meshopt::encode_filter_color::<u8>(&colours, 8), "COLOR", 5121, "VEC4"), colours, 0.01),
        (filtered(&meshopt::encode_filter_color::<u16>(&colours, 12), "COLOR", 5123, "VEC4"), colours, 0.001),
        (
            filtered(&meshopt::encode_filter_quat(&rotations, 16), "QUATERNION", 5122, "VEC4"),
            rotations,
            0.001,
        ),
        (filtered(&exponential, "EXPONENTIAL", 5126, "VEC4"), far, 0.0002),
    ] {
        let packed = Packed::of(&sample.with("/meshes/0/primitives/0/attributes/TANGENT", 2));
        let expected = INDICES.map(|index| expected[index as usize]);
        assert_near(&packed.corners(0, "TANGENT").concat(), expected.as_flattened(), tolerance);
    }
}

#[test]
fn the_fallback_of_a_meshopt_view_is_never_opened() {
    let stream = meshopt::encode_vertex_buffer(&SQUARE).unwrap();
    let sample = compressed(EXTENSIONS[0], 0, &stream, attributes(12, "NONE"));
    let sample = sample.with("/buffers/1/uri", "absent.fallback.bin");
    assert_eq!(Packed::of(&sample).corners(0, "POSITION"), square_corners());
    assert_eq!(download(sample.glb()).err(), Some(MapError::NotPlain("meshopt compression")));
}

#[test]
fn a_meshopt_layout_that_breaks_the_rules_or_claims_too_much_is_refused() {
    let stream = meshopt::encode_vertex_buffer(&SQUARE).unwrap();
    for (mode, filter, stride, count, words) in [
        ("ATTRIBUTES", "NONE", 0, 4, "cannot be 4 elements of 0 bytes"),
        ("ATTRIBUTES", "NONE", 6, 4, "cannot be"),
        ("ATTRIBUTES", "NONE", 260, 4, "cannot be"),
        ("ATTRIBUTES", "OCTAHEDRAL", 12, 4, "cannot be"),
        ("ATTRIBUTES", "QUATERNION", 4, 4, "cannot be"),
        ("ATTRIBUTES", "COLOR", 16, 4, "cannot be"),
        ("TRIANGLES", "NONE", 2, 4, "cannot be"),
        ("TRIANGLES", "NONE", 1, 6, "cannot be"),
        ("INDICES", "NONE", 8, 6, "cannot be"),
        ("INDICES", "EXPONENTIAL", 4, 6, "cannot be"),
        ("ATTRIBUTES", "NONE", 12, 0, "is damaged"),
        ("ATTRIBUTES", "NONE", 12, 1000, "is damaged"),
        ("ATTRIBUTES", "NONE", 12, 5_000_000, "too short for 5000000 elements"),
        ("ATTRIBUTES", "NONE", 12, u64::MAX, "over the limit of 67108864 bytes"),
    ] {
        let layout = json!({"mode": mode, "count": count, "byteStride": stride, "filter": filter});
        let message = refusal(&compressed(EXTENSIONS[0], 0, &stream, layout));
        assert_contains(&message, words);
        assert_contains(&message, "the mesh of node \"Ground\"");
    }
}

#[test]
fn meshopt_views_are_decoded_only_up_to_a_limit_on_them_all() {
    const COUNT: usize = 4 << 20;
    let stream = meshopt::encode_vertex_buffer_level(&vec![[0_u32; 4]; COUNT], 2, Some(1)).unwrap();
    let layout = json!({"mode": "ATTRIBUTES", "count": COUNT, "byteStride": 16});
    let mut sample = compressed(EXTENSIONS[1], 0, &stream, layout);
    let mut parts = Vec::new();
    for _ in 0..5 {
        let view = sample.push("bufferViews", sample.json["bufferViews"][2].clone());
        let accessor = json!({"bufferView": view, "componentType": 5126, "type": "VEC3", "count": 3});
        parts.push(json!({"attributes": {"POSITION": sample.push("accessors", accessor)}}));
    }
    Packed::of(&sample.clone().with("/meshes/0/primitives", &parts[..4]));
    assert_contains(&refusal(&sample.with("/meshes/0/primitives", parts)), "bytes to decode its meshes");
}

#[test]
fn no_damage_to_a_meshopt_stream_causes_a_panic() {
    for version in [0, 1] {
        let stream = meshopt::encode_vertex_buffer_level(&SQUARE, 3, Some(version)).unwrap();
        assert_survives_damage(&stream, "\"Ground\"", |stream| {
            compressed(EXTENSIONS[1], 0, stream, attributes(12, "EXPONENTIAL"))
        });
    }
    let triangles = meshopt::encode_index_buffer(&INDICES, 4).unwrap();
    let sequence = meshopt::encode_index_sequence(&INDICES, 4).unwrap();
    for (mode, stream) in [("TRIANGLES", triangles), ("INDICES", sequence)] {
        assert_survives_damage(&stream, "\"Ground\"", |stream| {
            let layout = json!({"mode": mode, "count": 6, "byteStride": 2});
            compressed(EXTENSIONS[1], 1, stream, layout).with("/accessors/1/componentType", 5123)
        });
    }
}

#[test]
fn quantised_positions_take_their_size_from_their_node() {
    let expected = Packed::of(&Sample::floor()).world_corners();
    let signed = SQUARE.map(|[x, y, z]| [x, y, z, 0.0].map(|number| number as i16 * i16::MAX));
    let unsigned = SQUARE.map(|[x, _, z]| [x, -1.0, z, 0.0].map(|number| (number * 100.0 + 100.0) as u8));
    for (bytes, kind, is_normalized, scale, offset) in
        [(cast_slice(&signed), 5122, true, 10.0, 0.0), (unsigned.as_flattened(), 5121, false, 0.1, -10.0)]
    {
        let node = json!({"mesh": 0, "scale": [scale, scale, scale], "translation": [offset, 0, offset]});
        let mut sample = Sample::of(vec![node]).with("/extensionsRequired", ["KHR_mesh_quantization"]);
        let positions = sample.accessor(bytes, kind, "VEC3", 4);
        let sample = sample
            .with("/bufferViews/2/byteStride", bytes.len() / 4)
            .with("/accessors/2/normalized", is_normalized)
            .with(&format!("{PRIMITIVE}/attributes/POSITION"), positions);
        assert_eq!(Packed::of(&sample).world_corners(), expected);
    }
}
