//! Tests of the lights that a file brings.

use serde_json::{Value, json};
use sortie_map_import::PackedModel;

use crate::ground;
use crate::packed::{Packed, assert_contains};
use crate::sample::{Sample, import};

/// The floor, and for each light a node with its index in its name.
fn lit(lights: Vec<Value>) -> Sample {
    let lamp = |index| {
        let extensions = json!({"KHR_lights_punctual": {"light": index}});
        json!({"name": format!("Lamp {index}"), "extensions": extensions})
    };
    Sample::of((0..lights.len()).map(lamp).chain([ground()]).collect())
        .with("/extensions", json!({"KHR_lights_punctual": {"lights": lights}}))
}

/// The name and the light of each node that has one.
fn lights(packed: &Packed) -> Vec<(&str, Value)> {
    let list = &packed.json["extensions"]["KHR_lights_punctual"]["lights"];
    let nodes = packed.json["nodes"].as_array().unwrap().iter();
    let lit_nodes = nodes.filter_map(|node| {
        let index = node["extensions"]["KHR_lights_punctual"]["light"].as_u64()?;
        Some((node["name"].as_str()?, list[index as usize].clone()))
    });
    lit_nodes.collect()
}

fn one_of_each_kind(intensity: f32, range: f32) -> Vec<Value> {
    let white = [1.0; 3];
    let cone = json!({"innerConeAngle": 0.25, "outerConeAngle": 0.5});
    vec![
        json!({"type": "point", "color": [1.0, 0.5, 0.25], "intensity": intensity}),
        json!({"type": "spot", "color": white, "intensity": intensity, "range": range, "spot": cone}),
        json!({"type": "directional", "color": [0.5, 0.5, 1.0], "intensity": 3.0}),
    ]
}

#[test]
fn lights_reach_the_client_and_give_the_same_picture_at_any_scale() {
    let sample = lit(one_of_each_kind(40.0, 8.0));
    let expected = |lights| Vec::from_iter(["Lamp 0", "Lamp 1", "Lamp 2"].into_iter().zip(lights));
    assert_eq!(lights(&Packed::of(&sample)), expected(one_of_each_kind(40.0, 8.0)));
    let scaled = PackedModel::new(&sample.glb(), 0.25, &mut |_| unreachable!()).unwrap();
    assert_eq!(lights(&Packed::new(scaled.bytes().to_vec())), expected(one_of_each_kind(2.5, 2.0)));
}

#[test]
fn a_light_that_is_out_of_range_is_brought_into_it() {
    let wild = json!({"type": "spot", "color": [7, -1, 0.5], "intensity": 1e39, "range": 0});
    let mut inside_out = wild.clone();
    inside_out["spot"] = json!({"innerConeAngle": 9, "outerConeAngle": 3});
    for (_, light) in lights(&Packed::of(&lit(vec![wild, inside_out]))) {
        assert_eq!(light["color"], json!([1.0, 0.0, 0.5]));
        assert_eq!((light["intensity"].as_f64().unwrap() as f32, &light["range"]), (1e12, &Value::Null));
        let [inner, outer] =
            ["innerConeAngle", "outerConeAngle"].map(|key| light["spot"][key].as_f64().unwrap());
        assert!(0.0 <= inner && inner < outer && outer < std::f64::consts::FRAC_PI_2, "{light}");
    }
}

#[test]
fn a_light_that_is_dark_hidden_flattened_or_malformed_is_left_out_and_leaves_no_marker() {
    let point = || lit(vec![json!({"type": "point"})]);
    assert_eq!(lights(&Packed::of(&point())).len(), 1);
    for sample in [
        lit(vec![json!({"type": "point", "intensity": -5})]),
        lit(vec![json!({"type": "point", "color": [0, 0, 0]})]),
        lit(vec![json!({"type": "area"})]),
        lit(vec![json!("nonsense")]),
        point().with("/extensions", 7),
        point().with("/nodes/0/extensions/KHR_lights_punctual/light", 1),
        point().with("/nodes/0/extensions/KHR_node_visibility", json!({"visible": false})),
        point().with("/nodes/0/scale", [1, 1, 0]),
    ] {
        let json = Packed::of(&sample.with("/nodes/0/name", "Spawn light")).json.to_string();
        assert!(!json.contains("KHR_lights_punctual") && !json.contains("Spawn"), "{json}");
    }
}

#[test]
fn of_too_many_lights_the_brightest_of_each_kind_are_kept() {
    let lamps = (1..=300).map(|intensity| json!({"type": "point", "intensity": intensity}));
    let suns = (1..=6).map(|intensity| json!({"type": "directional", "intensity": intensity}));
    let sample = lit(lamps.chain(suns).collect());
    let packed = Packed::of(&sample);
    let intensities =
        lights(&packed).into_iter().map(|(_, light)| light["intensity"].as_f64().unwrap() as u32);
    assert_eq!(Vec::from_iter(intensities), Vec::from_iter((45..=300).chain(3..=6)));
    let warnings = import(&sample.glb()).unwrap().report.warnings.join("\n");
    assert_contains(&warnings, "the brightest 256 of the 300 point and spot lights are kept; \"Lamp 43\"");
}
