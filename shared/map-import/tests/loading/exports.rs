//! Tests that the many ways in which exporters write a model all import alike.

use glam::{Mat4, Quat, Vec3};
use image::{DynamicImage, ImageFormat};
use serde_json::{Value, json};
use sortie_map::{Builtin, Limit};

use crate::sample::{PRIMITIVE, SQUARE, Sample, data_uri, download, encoded, floats, import, pack, png};

/// The triangles that Bevy's parser, the `gltf` crate, reads from a file. Each starts at its lowest corner.
fn triangles(glb: &[u8]) -> Vec<[[i32; 3]; 3]> {
    let file = gltf::Gltf::from_slice(glb).unwrap();
    let mut all = Vec::new();
    for primitive in file.meshes().flat_map(|mesh| mesh.primitives()) {
        assert_eq!(primitive.mode(), gltf::mesh::Mode::Triangles);
        let reader = primitive.reader(|_| file.blob.as_deref());
        let points: Vec<_> = reader.read_positions().unwrap().map(|it| it.map(|x| x as i32)).collect();
        let corners: Vec<_> =
            reader.read_indices().unwrap().into_u32().map(|it| points[it as usize]).collect();
        for mut triangle in corners.as_chunks::<3>().0.iter().copied() {
            let lowest = (0..3).min_by_key(|&corner| triangle[corner]).unwrap();
            triangle.rotate_left(lowest);
            all.push(triangle);
        }
    }
    all.sort();
    all
}

#[test]
fn every_way_to_store_a_mesh_gives_the_same_triangles() {
    let indexed = |mode: u32, kind: u32, size: usize, indices: &[u32]| {
        let bytes: Vec<u8> = indices.iter().flat_map(|it| it.to_le_bytes().into_iter().take(size)).collect();
        let mut sample = Sample::floor();
        let indices = sample.accessor(&bytes, kind, "SCALAR", indices.len());
        sample.with(PRIMITIVE, json!({"attributes": {"POSITION": 0}, "indices": indices, "mode": mode}))
    };
    let interleaved = {
        let mut sample = Sample::floor();
        let view = sample.view(&floats(SQUARE.map(|[x, y, z]| [9., 9., x, y, z]).as_flattened()));
        let sample = sample.with("/accessors/0/bufferView", view).with("/accessors/0/byteOffset", 8);
        sample.with(&format!("/bufferViews/{view}/byteStride"), 20)
    };
    let sparse = |base: Option<[[f32; 3]; 4]>, replaced: &[u8]| {
        let mut sample = Sample::floor();
        let values: Vec<f32> = replaced.iter().flat_map(|&at| SQUARE[usize::from(at)]).collect();
        let base = base.map(|base| sample.view(&floats(base.as_flattened())));
        let sparse = json!({
            "count": replaced.len(),
            "indices": {"bufferView": sample.view(replaced), "componentType": 5121},
            "values": {"bufferView": sample.view(&floats(&values))},
        });
        sample.with("/accessors/0/bufferView", base).with("/accessors/0/sparse", sparse)
    };
    let expected = triangles(&pack(&Sample::floor().glb(), &[]).unwrap());
    assert_eq!(expected.len(), 2);
    for (way, sample) in [
        ("16-bit indices", indexed(4, 5123, 2, &[0, 1, 2, 0, 2, 3])),
        ("32-bit indices", indexed(4, 5125, 4, &[0, 1, 2, 0, 2, 3])),
        ("a strip", indexed(5, 5121, 1, &[1, 2, 0, 3])),
        ("a fan", Sample::floor().with(PRIMITIVE, json!({"attributes": {"POSITION": 0}, "mode": 6}))),
        ("interleaved", interleaved),
        ("sparse", sparse(Some([SQUARE[0], [7.; 3], SQUARE[2], [7.; 3]]), &[1, 3])),
        ("only sparse", sparse(None, &[0, 1, 2, 3])),
    ] {
        assert_eq!(triangles(&pack(&sample.glb(), &[]).unwrap()), expected, "{way}");
    }
}

#[test]
fn every_way_to_store_a_buffer_packs_to_the_same_bytes() {
    let sample = Sample::floor();
    let beside = [("my map/bühne.bin", sample.bin.as_slice())];
    let pretty =
        serde_json::to_string_pretty(&sample.clone().with("/buffers/0/uri", beside[0].0).json).unwrap();
    for file in [
        sample.gltf(&data_uri(&sample.bin)),
        sample.gltf("my%20map/b%C3%BChne.bin"),
        sample.gltf(".\\other\\..\\my map\\bühne.bin"),
        format!("\u{feff}\r\n{}\r\n", pretty.replace('\n', "\r\n")).into_bytes(),
        [sample.glb(), b"\n".to_vec()].concat(),
    ] {
        assert_eq!(pack(&file, &beside), pack(&sample.glb(), &[]), "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn nested_mirrored_and_shared_meshes_stand_where_their_matrices_say() {
    let mut rng = sortie_core::Rng::new(5);
    for _ in 0..12 {
        let mut nodes = Vec::new();
        let mut world = Mat4::IDENTITY;
        for depth in 1..=3 {
            let mut flip = || rng.between(1.5, 2.0) * [1.0, -1.0][rng.below(2) as usize];
            let scale = Vec3::new(flip(), 1.0, flip());
            let shift = Vec3::new(flip(), flip(), flip());
            let turn = Quat::from_rotation_y(rng.between(0.0, 6.0));
            let matrix = Mat4::from_scale_rotation_translation(scale, turn, shift);
            world *= matrix;
            nodes.push(match rng.below(2) {
                0 => json!({"matrix": matrix.to_cols_array(), "children": [depth]}),
                _ => json!({"scale": scale, "rotation": turn, "translation": shift, "children": [depth]}),
            });
        }
        nodes.push(json!({"mesh": 0, "children": [4]}));
        nodes.push(json!({"mesh": 0, "translation": [1.9, 0, 0]}));
        let file = import(&Sample::of(nodes).with("/scenes/0/nodes", [0]).glb()).unwrap().file;
        let ends = [-0.5, 2.4].map(|x| world.transform_point3(Vec3::X * x));
        let path = file.map.navmesh.path(ends[0], ends[1]).unwrap();
        assert!(path.last().unwrap().end().distance(ends[1]) < 0.2, "{path:?} for {ends:?}");
        assert!(file.render_glb == file.bytes, "packing twice changed it");
    }
}

#[test]
fn an_image_is_packed_once_as_what_it_really_is_and_in_8_bits() {
    let jpeg = encoded(&DynamicImage::new_rgb8(8, 8), ImageFormat::Jpeg);
    let deep = encoded(&DynamicImage::new_luma16(8, 8), ImageFormat::Png);
    for (bytes, mime) in [(png(8, 8), "image/png"), (jpeg, "image/jpeg"), (deep, "image/png")] {
        let sample = Sample::textured("art/floor%20tiles.png")
            .with("/textures", json!([{"source": 0}, {"source": 0}]))
            .with("/materials/0/emissiveTexture", json!({"index": 1}));
        let packed = pack(&sample.glb(), &[("art/floor tiles.png", &bytes)]).unwrap();
        let file = gltf::Gltf::from_slice(&import(&packed).unwrap().file.render_glb).unwrap();
        let [texture] = &file.textures().collect::<Vec<_>>()[..] else { panic!("{file:?}") };
        let gltf::image::Source::View { view, mime_type } = texture.source().source() else { panic!() };
        let image = image::load_from_memory(&file.blob.as_ref().unwrap()[view.offset()..][..view.length()]);
        let colour = image.unwrap().color();
        assert_eq!((mime_type, colour.bytes_per_pixel()), (mime, colour.channel_count()));
    }
}

#[test]
fn a_renderer_is_shown_only_the_meshes_of_the_scene_that_is_played() {
    let extras = json!({"mesh": 0, "scale": [9, 1, 9], "camera": 7, "skin": 7, "extensions": {"KHR_lights_punctual": {}}});
    let sample = Sample::of(vec![extras, json!({"name": "elsewhere", "mesh": 9})])
        .with("/scenes", json!([{"nodes": [1]}, {"nodes": [0]}]))
        .with("/scene", 1)
        .with("/animations", json!([{"channels": "nonsense"}]))
        .with("/extensionsRequired", ["KHR_lights_punctual"]);
    let render_glb = download(sample.glb()).unwrap().render_glb;
    let json: Value = serde_json::from_slice(&gltf::Glb::from_slice(&render_glb).unwrap().json).unwrap();
    for word in ["camera", "skin", "lights", "animations", "elsewhere", "uri"] {
        assert!(!json.to_string().contains(word), "{json}");
    }
    assert_eq!(triangles(&render_glb).len(), 2);
}

#[test]
fn a_builtin_map_plays_the_same_once_packed() {
    let glb = Builtin::named("foundry").unwrap().glb();
    let packed = &import(glb).unwrap().file.map;
    let map = crate::import_map(glb);
    assert_eq!(packed.markers, map.markers);
    assert_eq!(packed.navmesh.polygons(), map.navmesh.polygons());
}

#[test]
fn a_download_is_a_glb_that_other_programs_can_read() {
    let glb = Sample::floor().glb();
    assert_eq!(triangles(&import(&glb).unwrap().file.bytes), triangles(&pack(&glb, &[]).unwrap()));
}

/// A download of version 1 is the packed model alone.
#[test]
fn a_cached_download_can_be_hosted_with_or_without_its_prepared_data() {
    let glb = Sample::floor().glb();
    let original = import(&glb).unwrap();
    assert_eq!(import(&original.file.bytes).unwrap().id, original.id);
    assert_eq!(import(&pack(&glb, &[]).unwrap()).unwrap().id, original.id);
}

#[test]
fn a_model_at_the_limit_of_bytes_still_has_room_for_its_prepared_data() {
    let limit = Limit::BYTES.max as usize;
    let pack_padded = |padding: usize| {
        let image = [png(1, 1), vec![0; padding]].concat();
        pack(&Sample::textured("a.png").glb(), &[("a.png", &image)]).unwrap()
    };
    // The numbers in the JSON grow by a few digits.
    let packed = pack_padded(limit - pack_padded(0).len() - 32);
    assert!(import(&packed).unwrap().id.size > Limit::BYTES.max);
}
