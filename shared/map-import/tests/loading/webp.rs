//! Tests of WebP textures, and of textures in formats that are not read.

use base64::Engine;
use image::{Rgba, RgbaImage};
use image_webp::{ColorType, WebPEncoder};
use serde_json::{Value, json};
use sortie_core::Rng;
use sortie_map::Limit;

use crate::packed::{Packed, assert_contains, assert_near, assert_survives_damage, numbers, refusal};
use crate::sample::{Sample, data_uri, download, import, png};

const BASE_COLOR: &str = "/pbrMetallicRoughness/baseColorTexture";

pub(crate) fn lossless(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    WebPEncoder::new(&mut bytes).encode(image, image.width(), image.height(), ColorType::Rgba8).unwrap();
    bytes
}

/// What `cwebp -q 90` makes of 16 by 16 pixels that are `[200, 40, 40, 255]` on the left and
/// `[40, 40, 200, 128]` on the right. The crate has no lossy encoder.
fn lossy() -> Vec<u8> {
    let text = "UklGRm4AAABXRUJQVlA4WAoAAAAQAAAADwAADwAAQUxQSBMAAAABD/DA/4iIIBZM5i/dnUFE/0MXAFZQOCA0AAAA\
                kAEAnQEqEAAQAADAEiWgAnS6AAOYAP76zH//JRy/9GH/9qWf+GH/7Us//allw//aljugAA==";
    base64::engine::general_purpose::STANDARD.decode(text).unwrap()
}

fn gradient(side: u32, alpha: u8) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| Rgba([x as u8, y as u8, 90, alpha]))
}

/// The floor, with a texture that only the extension gives an image.
fn textured_by(extension: &str, bytes: &[u8]) -> Sample {
    let mut sample = Sample::textured("");
    let view = sample.view(bytes);
    sample
        .with("/extensionsRequired", [extension])
        .with("/textures/0", json!({"extensions": {extension: {"source": 0}}}))
        .with("/images/0", json!({"name": "Tiles", "bufferView": view}))
}

fn sample(webp: &[u8]) -> Sample {
    textured_by("EXT_texture_webp", webp)
}

#[test]
fn a_webp_image_that_is_small_or_has_alpha_keeps_every_pixel() {
    for image in [gradient(16, 255), gradient(200, 77)] {
        assert!(Packed::of(&sample(&lossless(&image))).texture(BASE_COLOR) == ("image/png", image));
    }
}

#[test]
fn a_large_opaque_webp_image_becomes_a_jpeg() {
    let packed = Packed::of(&sample(&lossless(&gradient(200, 255))));
    let (mime_type, image) = packed.texture(BASE_COLOR);
    assert_eq!(mime_type, "image/jpeg");
    assert_near(&image, &gradient(200, 255), 5.0);
}

#[test]
fn a_lossy_webp_image_keeps_its_colours_and_alpha_wherever_the_file_names_it() {
    for sample in [sample(&lossy()), Sample::textured(&data_uri(&lossy()))] {
        let (_, image) = Packed::of(&sample).texture(BASE_COLOR);
        assert_near(&image[(2, 8)].0, &[200, 40, 40, 255], 4.0);
        assert_near(&image[(13, 8)].0, &[40, 40, 200, 128], 4.0);
        let message = download(sample.glb()).err().unwrap().to_string();
        assert_contains(&message, "it is WebP, which only a host decodes");
    }
}

#[test]
fn a_fallback_is_used_as_it_is() {
    for extension in ["EXT_texture_webp", "KHR_texture_basisu"] {
        let mut sample = textured_by(extension, b"never read");
        let fallback = sample.push("images", json!({"uri": data_uri(&png(3, 5))}));
        let packed = Packed::of(&sample.with("/textures/0/source", fallback));
        assert_eq!(packed.texture(BASE_COLOR).1.dimensions(), (3, 5));
    }
}

#[test]
fn converted_images_are_scaled_down_until_the_map_fits() {
    let mut rng = Rng::new(3);
    let noise = RgbaImage::from_fn(512, 512, |_, _| Rgba([(); 4].map(|()| rng.below(256) as u8)));
    let mut sample = sample(&lossless(&noise));
    // The noise takes 1 MiB. It fits in the file, but not beside the meshes once they are unpacked.
    let padding = sample.view(&[png(1, 1), vec![0; Limit::BYTES.max as usize - (3 << 19)]].concat());
    sample.push("images", json!({"bufferView": padding}));
    sample.push("textures", json!({"source": 1}));
    let strip = sample.push("accessors", json!({"componentType": 5126, "type": "VEC3", "count": 50_000}));
    sample.push("meshes", json!({"primitives": [{"attributes": {"POSITION": strip}, "mode": 5}]}));
    sample.push("nodes", json!({"name": "visual", "mesh": 1}));
    let sample =
        sample.with("/scenes/0/nodes", [0, 1]).with("/materials/0/normalTexture", json!({"index": 1}));
    let imported = import(&sample.glb()).unwrap();
    assert_contains(
        &imported.report.warnings[0],
        "1 of the map's images are scaled down, such as image \"Tiles\"",
    );
    let packed = Packed::new(imported.file.bytes.to_vec());
    assert_eq!(packed.texture(BASE_COLOR).1.dimensions(), (256, 256));
}

#[test]
fn a_webp_image_that_claims_too_many_pixels_is_refused_from_its_header() {
    // These have no pixels after the header, so decoding one would give another error.
    let claiming = |side: u32| {
        let size = ((side - 1) << 14) | (side - 1);
        [b"RIFF\x12\0\0\0WEBPVP8L\x05\0\0\0\x2f".as_slice(), &size.to_le_bytes(), &[0]].concat()
    };
    assert_contains(&refusal(&sample(&claiming(16384))), "along a side of a texture, at image \"Tiles\"");

    let many = sample(&claiming(4096));
    let part = |index| json!({"attributes": {"POSITION": 0}, "indices": 1, "material": index});
    let many = (many.clone().with("/images", vec![many.json["images"][0].clone(); 9]))
        .with("/textures", Value::from_iter((0..9).map(|index| json!({"source": index}))))
        .with(
            "/materials",
            Value::from_iter((0..9).map(|index| json!({"emissiveTexture": {"index": index}}))),
        )
        .with("/meshes/0/primitives", Value::from_iter((0..9).map(part)));
    assert_contains(&refusal(&many), "pixels in all its textures, at image \"Tiles\"");

    let mut vast_frame = lossy();
    let frame = vast_frame.windows(4).position(|window| window == b"VP8 ").unwrap();
    vast_frame[frame + 14..][..4].copy_from_slice(&[0xff, 0x3f, 0xff, 0x3f]);
    assert_contains(&refusal(&sample(&vast_frame)), "its header and its frame differ in size");
}

#[test]
fn no_damage_to_a_webp_image_causes_a_panic() {
    for stream in [lossless(&gradient(12, 200)), lossy()] {
        assert_survives_damage(&stream, "\"Tiles\"", sample);
    }
}

#[test]
fn a_texture_that_is_only_ktx2_or_avif_gives_way_to_a_matte_colour_and_a_warning() {
    for extension in ["KHR_texture_basisu", "EXT_texture_avif"] {
        let texture = json!({"index": 0});
        let sample = textured_by(extension, b"never read")
            .with("/materials/0/pbrMetallicRoughness/baseColorFactor", [1.0, 0.5, 0.0, 0.8])
            .with("/materials/0/pbrMetallicRoughness/metallicRoughnessTexture", texture.clone())
            .with("/materials/0/emissiveTexture", texture)
            .with("/materials/0/emissiveFactor", [1, 1, 1]);
        let json = Packed::of(&sample).json;
        let material = &json["materials"][0];
        assert_near(
            &numbers(&material["pbrMetallicRoughness"]["baseColorFactor"]),
            &[0.35, 0.175, 0.0, 0.8],
            1e-6,
        );
        assert_eq!(material["pbrMetallicRoughness"]["metallicFactor"], 0.0);
        assert!(material["emissiveFactor"].is_null() && json["images"].is_null(), "{json}");
        let warnings = import(&sample.glb()).unwrap().report.warnings;
        assert_contains(
            &warnings[0],
            &format!("1 of the map's textures (image \"Tiles\" needs {extension:?})"),
        );
    }
}
