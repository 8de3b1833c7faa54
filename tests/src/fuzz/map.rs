//! Fuzzes a map's glTF as a host imports it and as a client downloads it, and plays briefly on the result.

use std::sync::Arc;

use serde_json::json;
use sortie_core::{Game, Outbox, PlayerId, PlayerKind, Record, Tick, UserCommand};
use sortie_map::{Map, MapError, MapFile, Model};
use sortie_map_import::PackedModel;
use sortie_shooter::{BotSkill, Difficulty, Endless, Intent, Rules, Setup, Shooter, Tuning};

use super::prepared_map::run_queries;
use super::script::{join, parts};

const PLAY_TICKS: u32 = 20;
/// An image of one pixel.
const PNG: &str = "data:image/png;base64,\
                   iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/// An input is a `.glb` or a `.gltf`, and then the bytes of any file that it refers to.
fn pack(bytes: &[u8]) -> Result<PackedModel, MapError> {
    let mut parts = parts(bytes);
    let file = parts.next().unwrap_or_default();
    let sidecar = parts.next();
    PackedModel::new(file, 1.0, &mut |path| {
        assert!(
            !path.contains(['\\', ':']) && !path.split('/').any(|name| ["", ".."].contains(&name)),
            "{path:?}"
        );
        sidecar.map(<[u8]>::to_vec).ok_or("there is none".into())
    })
}

pub(super) fn run(bytes: &[u8]) {
    if let Ok(download) = MapFile::load(bytes.into()) {
        run_queries(&download.map);
    }
    let Ok(model) = pack(bytes) else { return };
    Model::read_self_contained(model.bytes()).expect("a packed model can be read");
    if let Ok(imported) = model.import(&|_| ()) {
        play(imported.file.map.clone());
    }
}

fn play(map: Arc<Map>) {
    let markers = &map.markers;
    assert!(!markers.spawns.is_empty() && !markers.waypoints.is_empty() && !markers.pickups.is_empty());
    assert!(map.navmesh.path(markers.spawns[0].position, markers.waypoints[0]).is_some());
    let rules = Rules::Assault;
    let difficulty = Difficulty::default();
    let setup = Setup {
        map: "fuzzed".into(),
        rules,
        difficulty,
        bot_skill: BotSkill::Mixed,
        tuning: Tuning::default(),
        chapter: None,
    };
    let endless = Endless::new(2).expect("a round holds two guards");
    let mut game = Shooter::endless(map, setup, endless, 1);
    let mut out = Outbox::default();
    let player = PlayerId(0);
    game.join(player, PlayerKind::Person, &mut out);
    let command =
        UserCommand { player, input: Intent::load(&mut std::iter::repeat(100)), view_lag_ticks: 0.0 };
    for tick in 1..=PLAY_TICKS {
        game.step(Tick(tick), &[command], &mut out);
    }
    assert!(game.entities().all(|(_, body)| body.position.get().abs().max_element() <= Map::MAX_REACH_M));
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let square = [-1f32, 0., -1., -1., 0., 1., 1., 0., 1., 1., 0., -1.].map(f32::to_le_bytes);
    let buffer = [square.as_flattened(), &[0, 1, 2, 0, 2, 3]].concat();
    let mut gltf = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [
            {"mesh": 0, "scale": [3, 1, 3]},
            {"name": "collision", "mesh": 0, "translation": [3, 0.3, 0], "rotation": [0, 0, 0.15, 0.99]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 4}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
            {"bufferView": 0, "componentType": 5121, "type": "SCALAR", "count": 6, "byteOffset": 48},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": buffer.len()}],
        "buffers": [{"uri": "a%20b/c.bin", "byteLength": buffer.len()}],
    });
    let plain = join(&[gltf.to_string().into(), buffer.clone()]);
    add_details(&mut gltf);
    let detailed = join(&[gltf.to_string().into(), buffer.clone()]);
    add_extensions(&mut gltf);
    let extended = join(&[gltf.to_string().into(), buffer]);
    pack(&extended).expect("the seed's extensions are valid");
    let imported =
        pack(&detailed).expect("the seed is valid glTF").import(&|_| ()).expect("the seed is a map");
    vec![plain, detailed, extended, imported.file.bytes.to_vec()]
}

/// Adds markers, a texture and the rarer forms of geometry.
fn add_details(gltf: &mut serde_json::Value) {
    let mut push = |list: &str, items: serde_json::Value| {
        let old = gltf[list].as_array().into_iter().flatten();
        gltf[list] = old.chain(items.as_array().into_iter().flatten()).cloned().collect();
    };
    let marker = |name, x| json!({"name": name, "translation": [x, 0, 1]});
    let matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 1];
    let group = json!({"name": "visual", "mesh": 1, "matrix": matrix, "children": [3, 4, 5]});
    push("nodes", json!([group, marker("spawn", 1), marker("waypoint", -1), marker("pickup_ammo", 0)]));
    let attributes = json!({"POSITION": 2, "NORMAL": 0, "COLOR_0": 0, "TEXCOORD_0": 3});
    push("meshes", json!([{"primitives": [{"attributes": attributes, "material": 0, "mode": 6}]}]));
    let indices = json!({"bufferView": 0, "byteOffset": 48, "componentType": 5121});
    let sparse = json!({"count": 3, "indices": indices, "values": {"bufferView": 0}});
    push("accessors", json!([{"componentType": 5126, "type": "VEC3", "count": 4, "sparse": sparse}]));
    push(
        "accessors",
        json!([{"bufferView": 1, "componentType": 5123, "normalized": true, "type": "VEC2", "count": 4}]),
    );
    push("bufferViews", json!([{"buffer": 0, "byteLength": 48, "byteStride": 12}]));
    push(
        "materials",
        json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "alphaMode": "MASK"}]),
    );
    push("textures", json!([{"source": 0, "sampler": 0}]));
    push("samplers", json!([{"magFilter": 9728, "wrapS": 33071}]));
    push("images", json!([{"uri": PNG}]));
    gltf["scenes"][0]["nodes"] = json!([0, 1, 2]);
}

/// Adds to the details a skin, and each extension that is read and has no compressed stream.
fn add_extensions(gltf: &mut serde_json::Value) {
    gltf["skins"] = json!([{"joints": [3]}]);
    gltf["nodes"][0]["skin"] = 0.into();
    gltf["nodes"][1]["extensions"] = json!({"KHR_node_visibility": {"visible": false}});
    gltf["nodes"][2]["extensions"] = json!({
        "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "SCALE": 2}},
        "KHR_lights_punctual": {"light": 0},
    });
    let light = json!({"type": "spot", "intensity": 9, "range": 5, "spot": {"outerConeAngle": 1}});
    gltf["extensions"] = json!({"KHR_lights_punctual": {"lights": [light]}});
    let transformed = json!({"index": 0, "extensions": {"KHR_texture_transform": {"rotation": 1}}});
    gltf["materials"][0]["extensions"] = json!({"KHR_materials_pbrSpecularGlossiness": {
        "diffuseTexture": transformed,
        "specularGlossinessTexture": {"index": 0},
        "specularFactor": [0.5, 0.2, 0],
    }});
    gltf["extensionsRequired"] = json!(["KHR_materials_pbrSpecularGlossiness"]);
}
