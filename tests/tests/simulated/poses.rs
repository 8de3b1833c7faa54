//! Tests that the soldiers' models are posed as the client expects.

use glam::{Affine3A, Quat, Vec3};
use serde_json::Value;

fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

/// A `.glb` file's two chunks.
struct Model {
    json: Value,
    binary: Vec<u8>,
}

impl Model {
    fn read(name: &str) -> Self {
        let file =
            std::fs::read(format!("{}/../assets/models/{name}.glb", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let json_end = 20 + u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
        Self {
            json: serde_json::from_slice(&file[20..json_end]).unwrap(),
            binary: file[json_end + 8..].to_vec(),
        }
    }

    fn find(&self, list: &str, predicate: impl Fn(&Value) -> bool) -> Option<usize> {
        self.json[list].as_array().unwrap().iter().position(predicate)
    }

    /// The last key of a node's translation or rotation in a clip, if the clip moves the node.
    fn last_key<const N: usize>(&self, clip: &Value, node: usize, path: &str) -> Option<[f32; N]> {
        let mut channels = clip["channels"].as_array().unwrap().iter();
        let channel = channels.find(|it| it["target"]["node"] == node && it["target"]["path"] == path)?;
        let accessor =
            &self.json["accessors"][index(&clip["samplers"][index(&channel["sampler"])]["output"])];
        let view = &self.json["bufferViews"][index(&accessor["bufferView"])];
        let end = index(&view["byteOffset"]) + index(&view["byteLength"]);
        let (floats, _) = self.binary[end - 4 * N..end].as_chunks();
        Some(std::array::from_fn(|i| f32::from_le_bytes(floats[i])))
    }

    /// Returns a node's transform in model space at the end of a clip.
    fn last_pose(&self, clip: &Value, node: usize) -> Affine3A {
        let rotation = self.last_key(clip, node, "rotation").map_or(Quat::IDENTITY, Quat::from_array);
        let translation = self.last_key(clip, node, "translation").map_or(Vec3::ZERO, Vec3::from_array);
        let parent =
            self.find("nodes", |it| it["children"].as_array().is_some_and(|all| all.contains(&node.into())));
        let frame = parent.map_or(Affine3A::IDENTITY, |parent| self.last_pose(clip, parent));
        frame * Affine3A::from_rotation_translation(rotation, translation)
    }
}

/// The guards who play the trooper's clips.
const GUARDS: [&str; 6] = ["rifleman", "rusher", "heavy", "shield_bearer", "sniper", "medic"];

/// Where the trooper's bone is at the end of a clip.
fn last_place(clip: &str, bone: &str) -> Vec3 {
    let model = Model::read("trooper");
    let clip = &model.json["animations"][model.find("animations", |it| it["name"] == clip).unwrap()];
    model.last_pose(clip, model.find("nodes", |it| it["name"] == bone).unwrap()).translation.into()
}

#[test]
fn a_soldier_dies_flat_with_its_knees_down() {
    for bone in ["hips", "shin_l", "shin_r", "foot_l", "foot_r", "weapon"] {
        let place = last_place("die", bone);
        assert!((0.0..0.2).contains(&place.y), "{bone} is at {place}");
    }
    let head = last_place("die", "head");
    assert!(head.y < 0.3 && head.z > 0.7, "the head is at {head}");
}

#[test]
fn a_downed_player_is_on_their_knees_and_near_to_their_origin() {
    for clip in ["go_down", "downed", "crawl"] {
        for bone in ["shin_l", "shin_r", "weapon"] {
            let place = last_place(clip, bone);
            assert!(
                (-0.05..0.25).contains(&place.y) && place.length() < 0.8,
                "{bone} is at {place} in {clip}"
            );
        }
    }
}

#[test]
fn a_guard_who_borrows_clips_has_the_troopers_bones_and_a_clip_that_makes_bevy_animate_them() {
    let bones = |model: &Model| -> Vec<_> {
        let joints = model.json["skins"][0]["joints"].as_array().unwrap().iter();
        let nodes = joints.map(|joint| &model.json["nodes"][index(joint)]);
        nodes.map(|node| ["name", "translation", "rotation"].map(|key| node[key].clone())).collect()
    };
    let troopers = bones(&Model::read("trooper"));
    for name in GUARDS {
        let guard = Model::read(name);
        let own = bones(&guard);
        assert!(troopers.iter().all(|bone| own.contains(bone)), "{name}");
        assert!(guard.json["animations"][0].is_object(), "{name}");
    }
}
