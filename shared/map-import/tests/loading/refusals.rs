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
        (floor("/nodes/0/rotation", json!([1, 0, 0, 1])), "no floor to walk on, not even on \"Ground\""),
        (not_a_number.glb(), "the POSITION of the mesh of node \"Ground\" holds NaN"),
        (text.replace("[10,1,10]", "[10,NaN,10]").into_bytes(), "holds NaN"),
        (text.replace("[10,1,10]", "[10,-Infinity,10]").into_bytes(), "holds NaN or an infinite"),
        (floor("/nodes/0/scale", json!([1e39, 1, 1])), "an infinite number"),
        (floor("/extensionsRequired", json!(["ACME_mesh_compression"])), "\"ACME_mesh_compression\""),
        (floor("/nodes/0/scale", json!([500, 1, 5])), "over the limit of 400 m; it measures 1000 m"),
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
fn a_refusal_quotes_little_of_the_file_and_nothing_that_turns_text_round() {
    let mode = format!("\u{202e}odd\u{9b}{}", "A".repeat(100_000));
    let message = error(&Sample::floor().with("/materials", json!([{"alphaMode": mode}])).glb()).to_string();
    assert!(message.len() < 400 && message.is_ascii(), "{message:?}");
    assert!(message.contains("`oddAAA") && message.contains("A at line 1 column "), "{message}");
}

#[test]
fn a_refusal_names_the_object_at_fault() {
    let image = data_uri(&png(2, 2));
    let named = Sample::textured(&image)
        .with("/meshes/0/name", "Slab")
        .with("/materials/0/name", "Brick")
        .with("/images/0/name", "Tiles");
    let mesh = "in the mesh \"Slab\" of node \"Ground\", ";
    for (pointer, value, object, fault) in [
        ("/scenes/0/nodes/0", json!(9), "in the scene, ", "there is no node 9"),
        ("/nodes/0/children", json!([9]), "in node \"Ground\", ", "there is no node 9"),
        ("/nodes/0/mesh", json!(9), "in node \"Ground\", ", "there is no mesh 9"),
        ("/nodes/0/scale/1", json!("tall"), "in \"Ground\", at nodes[0].scale[1], ", "invalid type"),
        ("/accessors/1/count", json!(-1), "in accessors[1].count, ", "invalid value"),
        ("/accessors/1/componentType", json!(5120), mesh, "the indices are not whole numbers"),
        ("/bufferViews/0/byteLength", json!(999), mesh, "buffer view 0 runs past the end"),
        ("/meshes/0/primitives/0/material", json!(9), mesh, "there is no material 9"),
        ("/textures/0/sampler", json!(9), "in material \"Brick\", ", "there is no sampler 9"),
        ("/images/0/uri", json!("data:;base64,?"), "in image \"Tiles\", ", "a data: URI is not valid"),
        ("/buffers/0/uri", json!("data:;base64,?"), "in buffer 0, ", "a data: URI is not valid"),
    ] {
        assert_says(&named.clone().with(pointer, value).glb(), &format!("{object}{fault}"));
    }
}

#[test]
fn a_map_that_packs_to_too_many_bytes_names_its_largest_part() {
    // An accessor with no view takes no bytes in the file, and this one takes 18 MB once packed.
    let mut sample = Sample::textured("a.png");
    let strip = sample.push("accessors", json!({"componentType": 5126, "type": "VEC3", "count": 750_000}));
    sample.push("meshes", json!({"primitives": [{"attributes": {"POSITION": strip}, "mode": 5}]}));
    sample.push("nodes", json!({"mesh": 1}));
    let image = [png(1, 1), vec![0; 60 << 20]].concat();
    let error =
        pack(&sample.with("/scenes/0/nodes", [0, 1]).glb(), &[("a.png", &image)]).map(drop).unwrap_err();
    let object = format!("image \"a.png\", which is its largest part with {} bytes", image.len());
    assert_eq!(error, MapError::OverAt { limit: Limit::BYTES, object });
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
    let ground_mesh = "the mesh of node \"Ground\"";
    for (limit, object, sample) in [
        (Limit::NODES, "node \"#20000\"", many(20_001, json!({}))),
        (Limit::DEPTH, "node \"Ground\"", Sample::of(chain).with("/scenes/0/nodes", [0])),
        (Limit::PARTS, ground_mesh, many(10_001, ground()).with("/meshes/0/primitives", vec![twice; 2])),
        (Limit::TRIANGLES, ground_mesh, strip(Sample::floor(), u64::MAX - 2)),
        (Limit::TRIANGLES, ground_mesh, strip(many(1001, ground()), 1000)),
        (Limit::TEXTURE_SIDE, "image \"0\"", textured(1, png(4097, 1))),
        (Limit::TEXTURES, "image \"1024\"", textured(1025, png(1, 1))),
        (Limit::PIXELS, "image \"512\"", textured(513, png(512, 512))),
    ] {
        let expected = MapError::OverAt { limit, object: object.into() };
        assert_eq!(error(&sample.glb()), expected.clone().into());
        assert_eq!(download(sample.glb()).err(), Some(expected));
    }
    let braces = Sample::floor().with("/extras", "{".repeat(1_000_000)).glb();
    assert_eq!(error(&braces), MapError::Over(Limit::JSON_OBJECTS).into());
    assert_eq!(download(braces).err(), Some(MapError::Over(Limit::JSON_OBJECTS)));
    // A client takes its collision from the prepared data, so it does not apply these to the model.
    let field = |up: i32| json!({"name": "Ground", "mesh": 0, "scale": [199, up, 199]});
    for (limit, object, sample) in [
        (Limit::COLLIDING_TRIANGLES, "node \"Ground\"", strip(many(501, ground()), 1000)),
        (Limit::FLOOR_M2, "node \"Ground\"", many(2, field(1))),
        (Limit::SURFACE_M2, "node \"Ground\"", many(7, field(-1))),
        (Limit::LAYERS, "x = ", many(2 * Limit::LAYERS.max, json!({"mesh": 0, "scale": [7.9, 1, 7.9]}))),
    ] {
        assert_says(&sample.glb(), &format!("over the limit of {} {}, at {object}", limit.max, limit.unit));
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
