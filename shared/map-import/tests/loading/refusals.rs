//! Tests of files that cannot be played, and of what their authors are told.

use serde_json::{Value, json};
use sortie_core::Rng;
use sortie_map::{Limit, MapError, MapFile};
use sortie_map_import::{ImportError, PackedModel};

use crate::ground;
use crate::sample::{PRIMITIVE, Sample, data_uri, download, floats, import, pack, png};

#[track_caller]
fn error(bytes: &[u8]) -> ImportError {
    import(bytes).err().expect("the file is refused")
}

#[track_caller]
fn assert_says(bytes: &[u8], words: &str) {
    let message = error(bytes).to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

#[test]
fn a_file_that_is_cut_anywhere_says_so() {
    let sample = Sample::floor();
    for file in [sample.glb(), sample.gltf(&data_uri(&sample.bin))] {
        for length in 4..file.len() {
            assert_says(&file[..length], "cut short");
        }
    }
    let message = pack(&sample.gltf("a.bin"), &[("a.bin", &sample.bin[..20])]).unwrap_err().to_string();
    assert!(message.contains("\"a.bin\" is cut short"), "{message}");
}

#[test]
fn an_unplayable_file_says_why() {
    let floor = |pointer, value: Value| Sample::floor().with(pointer, value).glb();
    let mut not_a_number = Sample::floor();
    not_a_number.bin[4..8].copy_from_slice(&floats(&[f32::NAN]));
    let text = String::from_utf8(Sample::floor().gltf("a.bin")).unwrap();
    let image = png(64, 64);
    for (file, words) in [
        (b"solid cube".to_vec(), "not a glTF 2.0 file"),
        (Vec::new(), "it is empty"),
        (floor("/asset/version", json!("1.0")), "its version is \"1.0\""),
        (floor("/nodes/0/children", json!([0])), "contains itself"),
        (floor("/nodes/0/name", json!("visual")), "no floor"),
        (floor("/nodes/0/rotation", json!([1, 0, 0, 0])), "no floor"),
        (not_a_number.glb(), "the POSITION of the mesh of node \"Ground\" holds NaN"),
        (text.replace("[10,1,10]", "[10,NaN,10]").into_bytes(), "holds NaN"),
        (text.replace("[10,1,10]", "[10,-Infinity,10]").into_bytes(), "holds NaN or an infinite"),
        (floor("/nodes/0/scale", json!([1e39, 1, 1])), "an infinite number"),
        (floor("/extensionsRequired", json!(["KHR_draco_mesh_compression"])), "Draco"),
        (floor("/extensionsUsed", json!(["EXT_meshopt_compression"])), "meshopt"),
        (floor("/extensionsRequired", json!(["EXT_texture_webp"])), "EXT_texture_webp"),
        (floor("/nodes/0/scale", json!([500, 1, 5])), "measures 1000 m, over the limit of 400 m"),
        (floor("/nodes/0/translation", json!([5000, 0, 0])), "limit of 1000 m from the origin"),
        (floor("/nodes/0/scale", json!([3e38, 1, 3e38])), "limit of 20000 m from the origin"),
        (floor("/accessors/0/count", json!(3)), "an index past the end of its POSITION"),
        (floor("/accessors/0/count", json!(u64::MAX)), "accessor 0 does not fit"),
        (floor("/meshes/0/primitives/0/attributes/POSITION", json!(9)), "no accessor 9"),
        (text.into_bytes(), "needs the file \"a.bin\""),
        (Sample::textured(&data_uri(&image[..image.len() - 24])).glb(), "image \"0\" cannot be used"),
        (Sample::textured(&data_uri(b"GIF89a")).glb(), "it is Gif"),
    ] {
        assert_says(&file, words);
    }
}

#[test]
fn no_name_reaches_outside_the_folder() {
    for uri in [
        "../a",
        "a/../../a",
        "%2E%2E%2Fa",
        "..\\a",
        "/a",
        "%2Fa",
        "\\\\a\\b",
        "C:\\a",
        "file:a",
        "http://localhost/a",
    ] {
        let unused = Sample::floor().with("/images", json!([{"uri": uri}]));
        for file in [Sample::floor().gltf(uri), Sample::textured(uri).glb(), unused.glb()] {
            let packed = PackedModel::new(&file, 1.0, &mut |name| panic!("{uri} was read as {name}"));
            assert!(matches!(packed, Err(MapError::Outside(_))), "{uri}");
        }
    }
}

#[test]
fn each_limit_is_kept() {
    let many = |count: u64, node: Value| Sample::of(vec![node; count as usize]);
    // An accessor with no view is all zeros, and so takes no bytes.
    let strip = |sample: Sample, triangles: u64| {
        let corners = json!({"componentType": 5126, "type": "VEC3", "count": triangles + 2});
        sample
            .with("/accessors/0", corners)
            .with(PRIMITIVE, json!({"attributes": {"POSITION": 0}, "mode": 5}))
    };
    let chain = (1..=32).map(|next| json!({"children": [next]})).chain([ground()]).collect();
    let twice = json!({"attributes": {"POSITION": 0}, "indices": 1});
    let textured = |count: usize, image: Vec<u8>| {
        let slot = |index| json!({"emissiveTexture": {"index": index}});
        let part = |index| json!({"attributes": {"POSITION": 0}, "indices": 1, "material": index});
        Sample::floor()
            .with("/images", vec![json!({"uri": data_uri(&image)}); count])
            .with("/textures", Value::from_iter((0..count).map(|index| json!({"source": index}))))
            .with("/materials", Value::from_iter((0..count).map(slot)))
            .with("/meshes/0/primitives", Value::from_iter((0..count).map(part)))
    };
    for (limit, sample) in [
        (Limit::JSON_OBJECTS, Sample::floor().with("/extras", "{".repeat(1_000_000))),
        (Limit::NODES, many(20_001, json!({}))),
        (Limit::DEPTH, Sample::of(chain).with("/scenes/0/nodes", [0])),
        (Limit::PARTS, many(10_001, ground()).with("/meshes/0/primitives", vec![twice; 2])),
        (Limit::TRIANGLES, strip(Sample::floor(), u64::MAX - 2)),
        (Limit::TRIANGLES, strip(many(1001, json!({"name": "visual", "mesh": 0})), 1000)),
        (Limit::COLLIDING_TRIANGLES, strip(many(501, ground()), 1000)),
        (Limit::FLOOR_M2, many(2, json!({"mesh": 0, "scale": [199, 1, 199]}))),
        (Limit::SURFACE_M2, many(7, json!({"mesh": 0, "scale": [199, -1, 199]}))),
        (Limit::LAYERS, many(200, ground())),
        (Limit::TEXTURE_SIDE, textured(1, png(4097, 1))),
        (Limit::TEXTURES, textured(1025, png(1, 1))),
        (Limit::PIXELS, textured(513, png(512, 512))),
    ] {
        assert_eq!(error(&sample.glb()), MapError::Over(limit).into());
        // A client takes its collision from the prepared data, so it applies only the other limits to the
        // model.
        if ![Limit::COLLIDING_TRIANGLES, Limit::FLOOR_M2, Limit::SURFACE_M2, Limit::LAYERS].contains(&limit) {
            assert_eq!(download(sample.glb()).err(), Some(MapError::Over(limit)));
        }
    }
    let too_many_bytes = |limit: Limit| vec![0; limit.max as usize + 1];
    assert_eq!(error(&too_many_bytes(Limit::BYTES)), MapError::Over(Limit::BYTES).into());
    for limit in [Limit::BYTES, Limit::DOWNLOAD_BYTES] {
        assert_eq!(MapFile::load(too_many_bytes(limit).into()).err(), Some(MapError::Over(limit)));
    }
}

#[test]
fn a_client_refuses_a_model_that_is_unprepared_or_cannot_be_drawn() {
    assert_eq!(MapFile::load(Sample::floor().glb().into()).err(), Some(MapError::NotPrepared));
    let image = png(64, 64);
    for (sample, words) in [
        (Sample::floor().with("/nodes/0/scale", [3e38, 1.0, 3e38]), "limit of 20000 m from the origin"),
        (Sample::of(vec![json!({})]), "it has no meshes"),
        (Sample::textured("a.png"), "must hold all its files"),
        (Sample::textured(&data_uri(&image[..image.len() - 24])), "image \"0\" cannot be used"),
    ] {
        let message = download(sample.glb()).err().unwrap().to_string();
        assert!(message.contains(words), "{message:?} lacks {words:?}");
    }
}

/// Whatever is wrong with a file, it is refused, or packed into one that Bevy's parser accepts and reads
/// whole.
#[test]
fn no_damage_causes_a_panic_or_reaches_the_renderer() {
    fn pointers(value: &Value, at: &str) -> Vec<String> {
        let below: Vec<_> = match value {
            Value::Object(fields) => fields.iter().map(|(key, it)| (format!("{at}/{key}"), it)).collect(),
            Value::Array(list) => list.iter().enumerate().map(|(n, it)| (format!("{at}/{n}"), it)).collect(),
            _ => return vec![at.into()],
        };
        below.iter().flat_map(|(at, value)| pointers(value, at)).collect()
    }
    let valid = Sample::textured(&data_uri(&png(2, 2)))
        .with("/nodes/0/scale", [2, 1, 2])
        .with("/nodes/0/rotation", [0, 0, 0, 1])
        .with("/bufferViews/0/byteStride", 12)
        .with("/meshes/0/primitives/0/mode", 4)
        .with("/textures/0/sampler", 0)
        .with("/samplers", json!([{"wrapS": 10497, "magFilter": 9728}]));
    let values = json!([
        0,
        1,
        2,
        3,
        5,
        6,
        16,
        -1,
        0.5,
        1e30,
        u32::MAX,
        u64::MAX,
        5120,
        5125,
        5126,
        null,
        "VEC4",
        "MAT4"
    ]);
    let places = pointers(&valid.json, "");
    let values = values.as_array().unwrap();
    let mut rng = Rng::new(1);
    let mut accepted = 0;
    for _ in 0..2000 {
        let mut pick = |length: usize| rng.below(length as u32) as usize;
        let mut sample = valid.clone();
        for _ in 0..=pick(2) {
            sample = sample.with(&places[pick(places.len())], values[pick(values.len())].clone());
        }
        sample.bin[pick(valid.bin.len())] ^= (pick(2) * pick(256)) as u8;
        let is_imported = import(&sample.glb()).is_ok();
        let Ok(file) = download(sample.glb()) else {
            assert!(!is_imported, "a client refuses what a host accepts: {}", sample.json);
            continue;
        };
        let parsed = gltf::Gltf::from_slice(&file.render_glb).unwrap();
        for primitive in parsed.meshes().flat_map(|mesh| mesh.primitives()) {
            let reader = primitive.reader(|_| parsed.blob.as_deref());
            let count = reader.read_positions().unwrap().count();
            assert!(reader.read_indices().unwrap().into_u32().all(|index| (index as usize) < count));
            assert!(reader.read_tex_coords(0).is_none_or(|uv| uv.into_f32().count() == count));
        }
        accepted += 1;
    }
    assert!(accepted > 50, "{accepted}");
}
