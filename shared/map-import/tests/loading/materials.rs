//! Tests of what becomes of a file's materials and UVs.

use std::f32::consts::FRAC_PI_2;

use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::packed::{Packed, assert_contains, assert_near, numbers, refusal};
use crate::sample::{Sample, data_uri, encoded, floats, import, pack, png};
use crate::webp::lossless;

const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

fn textured() -> Sample {
    Sample::textured(&data_uri(&png(1, 1)))
}

fn specular_glossiness(extension: Value) -> Sample {
    textured()
        .with("/extensionsRequired", [SPECULAR_GLOSSINESS])
        .with("/materials/0", json!({"extensions": {SPECULAR_GLOSSINESS: extension}}))
}

#[test]
fn specular_glossiness_factors_become_metal_and_roughness() {
    for (diffuse, specular, base_color, metallic) in [
        ([0.8, 0.2, 0.1], [0.04; 3], [0.8, 0.2, 0.1], 0.0),
        ([0.0; 3], [1.0, 0.77, 0.34], [1.0, 0.77, 0.34], 1.0),
        // A grey of 0.5 that is half metal reflects 0.27 and scatters 0.24, which is 0.3288 of the rest.
        ([0.3288; 3], [0.27; 3], [0.5; 3], 0.5),
    ] {
        let [red, green, blue] = diffuse;
        let packed = Packed::of(&specular_glossiness(json!({
            "diffuseFactor": [red, green, blue, 0.6],
            "diffuseTexture": {"index": 0},
            "specularFactor": specular,
            "glossinessFactor": 0.75,
        })));
        let pbr = &packed.json["materials"][0]["pbrMetallicRoughness"];
        assert_near(&numbers(&pbr["baseColorFactor"]), &[base_color.as_slice(), &[0.6]].concat(), 0.001);
        assert_near(
            &numbers(&json!([pbr["metallicFactor"], pbr["roughnessFactor"]])),
            &[metallic, 0.25],
            0.001,
        );
        assert_eq!(pbr["baseColorTexture"]["index"], 0);
        assert!(!packed.json.to_string().contains(SPECULAR_GLOSSINESS));
    }
}

#[test]
fn specular_glossiness_textures_are_converted_pixel_by_pixel() {
    // The left is brick, and the right is gold. 56 in sRGB is just under 0.04.
    let halves = |width: u32, left, right| {
        RgbaImage::from_fn(width, 1, |x, _| Rgba(if x < width / 2 { left } else { right }))
    };
    let diffuse = encoded(&halves(4, [180, 60, 40, 128], [0, 0, 0, 255]).into(), ImageFormat::Png);
    let specular = lossless(&halves(2, [56, 56, 56, 102], [255, 226, 155, 255]));
    let extension = json!({
        "diffuseTexture": {"index": 0},
        "specularGlossinessTexture": {"index": 1},
        "glossinessFactor": 0.5,
    });
    let mut sample = specular_glossiness(extension)
        .with("/textures", json!([{"source": 0}, {"source": 1}]))
        .with("/images", json!([{"uri": data_uri(&diffuse)}, {"uri": data_uri(&specular)}]));
    sample.push("materials", sample.json["materials"][0].clone());
    let part = |material| json!({"attributes": {"POSITION": 0}, "indices": 1, "material": material});
    let packed = Packed::of(&sample.with("/meshes/0/primitives", [0, 1].map(part)));
    let (_, base_color) = packed.texture("/pbrMetallicRoughness/baseColorTexture");
    assert_near(&base_color, &halves(4, [180, 60, 40, 128], [255, 226, 155, 255]), 1.0);
    let (_, metallic_roughness) = packed.texture("/pbrMetallicRoughness/metallicRoughnessTexture");
    assert_near(&metallic_roughness, &halves(2, [255, 204, 0, 255], [255, 128, 255, 255]), 1.0);
    assert_eq!(packed.json["images"].as_array().unwrap().len(), 2, "two materials that are alike share them");
}

#[test]
fn optional_specular_glossiness_gives_way_to_a_fallback_and_never_refuses_a_map() {
    let extension = json!({"diffuseTexture": {"index": 1}});
    let mut required = specular_glossiness(extension.clone());
    required.push("textures", json!({"source": 1}));
    required.push("images", json!({"uri": "absent.png"}));
    assert_contains(&refusal(&required), "\"absent.png\"");

    let optional = required.with("/extensionsRequired", json!([]));
    assert_contains(&import(&optional.glb()).unwrap().report.warnings[0], "\"absent.png\"");

    let fallback = textured().json["materials"][0]["pbrMetallicRoughness"].clone();
    let packed = Packed::of(&optional.with("/materials/0/pbrMetallicRoughness", fallback.clone()));
    assert_eq!(packed.json["materials"][0]["pbrMetallicRoughness"], fallback);
}

/// A floor, and a mesh that does not collide with a part for each material. Each image has a texture. It does
/// not require the extension.
fn with_materials(images: &[Vec<u8>], materials: Vec<Value>) -> Sample {
    let part = |material| json!({"attributes": {"POSITION": 0}, "indices": 1, "material": material});
    let mut sample = Sample::of(vec![crate::ground(), json!({"name": "visual", "mesh": 1})]);
    sample.push("meshes", json!({"primitives": Value::from_iter((0..materials.len()).map(part))}));
    sample
        .with("/images", Value::from_iter(images.iter().map(|image| json!({"uri": data_uri(image)}))))
        .with("/textures", Value::from_iter((0..images.len()).map(|index| json!({"source": index}))))
        .with("/materials", materials)
}

fn diffuse_material(texture: usize) -> Value {
    json!({"extensions": {SPECULAR_GLOSSINESS: {"diffuseTexture": {"index": texture}}}})
}

/// Imports a sample. Returns its materials, and the warnings that speak of textures.
fn imported_materials(sample: &Sample) -> (Vec<Value>, Vec<String>) {
    let mut map = import(&sample.glb()).unwrap();
    map.report.warnings.retain(|warning| warning.contains("texture"));
    (
        Packed::new(map.file.render_glb.to_vec()).json["materials"].as_array().unwrap().clone(),
        map.report.warnings,
    )
}

fn has_texture(material: &Value, slot: &str) -> bool {
    material["pbrMetallicRoughness"][slot].is_object()
}

#[test]
fn an_optional_texture_that_is_too_wide_or_is_cut_short_is_left_out_alone() {
    let noise = RgbaImage::from_fn(64, 64, |x, y| Rgba((x * y * 7919).to_le_bytes()));
    let cut = |bytes: Vec<u8>| bytes[..bytes.len() / 2].to_vec();
    let cut_png = cut(encoded(&noise.clone().into(), ImageFormat::Png));
    for bad in [png(4097, 1), cut_png, cut(lossless(&noise))] {
        let extension = json!({"diffuseTexture": {"index": 1}, "specularGlossinessTexture": {"index": 0}});
        let materials = vec![diffuse_material(0), json!({"extensions": {SPECULAR_GLOSSINESS: extension}})];
        let sample = with_materials(&[bad, png(2, 2)], materials);
        let (materials, warnings) = imported_materials(&sample);
        assert_eq!([0, 1].map(|index| has_texture(&materials[index], "baseColorTexture")), [false, true]);
        assert!(!has_texture(&materials[1], "metallicRoughnessTexture"));
        assert_eq!(warnings.len(), 1);
        assert_contains(&warnings[0], "image \"0\"");
        assert!(import(&sample.with("/extensionsRequired", [SPECULAR_GLOSSINESS]).glb()).is_err());
    }
}

#[test]
fn optional_textures_get_only_the_pixels_that_the_others_leave() {
    let mut materials = vec![diffuse_material(0), diffuse_material(1)];
    materials.extend((2..9).map(|index| json!({"emissiveTexture": {"index": index}})));
    let sample = with_materials(&vec![png(4096, 4096); 9], materials);
    let packed = Packed::new(pack(&sample.glb(), &[]).unwrap());
    let has_colour = |index: usize| has_texture(&packed.json["materials"][index], "baseColorTexture");
    assert_eq!([0, 1].map(has_colour), [true, false]);
    assert_eq!(packed.json["images"].as_array().unwrap().len(), 8);
    assert_contains(&refusal(&sample.with("/extensionsRequired", [SPECULAR_GLOSSINESS])), "pixels in all");
}

/// Materials that share two images and differ in glossiness.
fn glossy_materials(count: u16) -> Vec<Value> {
    let material = |number: u16| {
        json!({"extensions": {SPECULAR_GLOSSINESS: {
            "diffuseTexture": {"index": 0},
            "specularGlossinessTexture": {"index": 1},
            "glossinessFactor": f32::from(number) / f32::from(count),
        }}})
    };
    (0..count).map(material).collect()
}

#[test]
fn materials_that_differ_only_in_glossiness_share_their_base_colour() {
    let mut materials = glossy_materials(3);
    materials[2]["normalTexture"] = json!({"index": 0});
    let packed = Packed::of(&with_materials(&[png(2, 2), png(2, 2)], materials));
    let textures = |slot: &str| {
        [0, 1, 2].map(|index| packed.json["materials"][index]["pbrMetallicRoughness"][slot]["index"].clone())
    };
    assert_eq!(textures("baseColorTexture"), [0, 0, 0]);
    assert_eq!(textures("metallicRoughnessTexture"), [1, 2, 3]);
}

#[test]
fn conversions_never_take_a_map_past_the_limits_on_textures() {
    // Each of these maps has room for that many images of metal and roughness, beside the two base colours.
    for (count, side, large_images, converted) in [(1100, 1, 0, 1022), (8, 256, 8, 2)] {
        let mut images = vec![png(side, side); 2];
        let mut materials = glossy_materials(count);
        // Together these leave as many pixels as four images of 256 by 256 have.
        images.extend(vec![png(4096, 4088); large_images]);
        materials.extend((2..images.len()).map(|index| json!({"emissiveTexture": {"index": index}})));
        let sample = with_materials(&images, materials).with("/extensionsRequired", [SPECULAR_GLOSSINESS]);
        let (materials, warnings) = imported_materials(&sample);
        let count_with = |slot| materials.iter().filter(|material| has_texture(material, slot)).count();
        assert_eq!(
            ["baseColorTexture", "metallicRoughnessTexture"].map(count_with),
            [count.into(), converted]
        );
        let matte = usize::from(count) - converted;
        assert_contains(&warnings[0], &format!("{matte} of the map's materials are matte"));
    }
}

#[test]
fn a_texture_transform_moves_the_uvs_of_its_own_set_whichever_texture_has_it() {
    let transformed =
        |transform: Value| json!({"index": 0, "extensions": {"KHR_texture_transform": transform}});
    let mut sample = textured();
    let quantised =
        sample.accessor(bytemuck::cast_slice(&[0_u16, 0, 0, 4000, 4000, 4000, 4000, 0]), 5123, "VEC2", 4);
    let material = json!({
        "normalTexture": transformed(json!({"scale": [0.001, 0.002], "offset": [-1, 3]})),
        "occlusionTexture": transformed(json!({"rotation": FRAC_PI_2, "texCoord": 1})),
    });
    let attributes = json!({"POSITION": 0, "TEXCOORD_0": quantised, "TEXCOORD_1": 2});
    let packed = Packed::of(
        &sample.with("/meshes/0/primitives/0/attributes", attributes).with("/materials/0", material),
    );
    assert_near(&packed.corners(0, "TEXCOORD_0")[..3].concat(), &[-1.0, 3.0, -1.0, 11.0, 3.0, 11.0], 1e-5);
    assert_near(&packed.corners(0, "TEXCOORD_1")[..3].concat(), &[0.0, 0.0, 1.0, 0.0, 1.0, -1.0], 1e-5);
    let expected = json!({"normalTexture": {"index": 0}, "occlusionTexture": {"index": 0, "texCoord": 1}});
    assert_eq!(packed.json["materials"][0], expected);
}

#[test]
fn a_part_is_given_no_material_and_keeps_no_normals_that_are_all_zero() {
    let mut sample = Sample::floor();
    let normals = sample.accessor(&floats(&[0.0; 12]), 5126, "VEC3", 4);
    let packed = Packed::of(&sample.with("/meshes/0/primitives/0/attributes/NORMAL", normals));
    assert_eq!(
        packed.json["meshes"][0]["primitives"][0],
        json!({"attributes": {"POSITION": 0}, "indices": 1})
    );
}

#[test]
fn an_extension_that_leaves_the_shape_alone_may_be_required() {
    let names = [
        "KHR_materials_sheen",
        "KHR_materials_variants",
        "KHR_xmp_json_ld",
        "KHR_animation_pointer",
        "KHR_techniques_webgl",
        "EXT_lights_image_based",
        "MSFT_lod",
        "GODOT_single_root",
        "OMI_physics_body",
    ];
    assert!(
        Packed::of(&textured().with("/extensionsRequired", names)).bytes == Packed::of(&textured()).bytes
    );
}

#[test]
fn a_name_that_is_not_utf_8_does_no_harm() {
    let sample = textured().with("/materials/0/name", "Gr?n");
    let mut text = sample.gltf(&data_uri(&sample.bin));
    let question_mark = text.iter().position(|&byte| byte == b'?').unwrap();
    text[question_mark] = 0xfc;
    assert!(pack(&text, &[]).unwrap() == Packed::of(&textured()).bytes);
}
