//! Tests of nodes that are instanced, skinned or hidden.

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};
use sortie_core::Rng;
use sortie_map::MapError;

use crate::ground;
use crate::packed::{Packed, assert_contains, assert_near, refusal};
use crate::sample::{SQUARE, Sample, download, floats, import};

const ATTRIBUTES: &str = "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes";

/// A node "visual_grass", 5 m up, with that many instances of the square, of which half are mirrored. Also
/// returns the transform of each to the world.
fn instanced(count: usize) -> (Sample, Vec<Mat4>) {
    let mut rng = Rng::new(count as u64);
    let mut poses = Vec::new();
    for index in 0..count {
        let mut vector = |low, high| Vec3::from([(); 3].map(|()| rng.between(low, high)));
        let scale = vector(0.5, 2.0) * Vec3::new([1.0, -1.0][index % 2], 1.0, 1.0);
        poses.push((scale, Quat::from_scaled_axis(vector(-2.0, 2.0)), vector(-50.0, 50.0)));
    }
    let mut sample = Sample::of(vec![json!({"name": "visual_grass", "mesh": 0, "translation": [0, 5, 0]})]);
    let mut accessor = |shape, numbers: Vec<f32>| sample.accessor(&floats(&numbers), 5126, shape, count);
    let attributes = json!({
        "SCALE": accessor("VEC3", poses.iter().flat_map(|pose| pose.0.to_array()).collect()),
        "ROTATION": accessor("VEC4", poses.iter().flat_map(|pose| pose.1.to_array()).collect()),
        "TRANSLATION": accessor("VEC3", poses.iter().flat_map(|pose| pose.2.to_array()).collect()),
    });
    let sample = sample
        .with("/extensionsRequired", ["EXT_mesh_gpu_instancing"])
        .with("/nodes/0/extensions", json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}}));
    let to_world = |(scale, rotation, translation): (Vec3, Quat, Vec3)| {
        Mat4::from_scale_rotation_translation(scale, rotation, translation + 5.0 * Vec3::Y)
    };
    (sample, poses.into_iter().map(to_world).collect())
}

#[test]
fn thousands_of_instances_share_one_mesh_and_keep_their_name() {
    let (sample, transforms) = instanced(3000);
    let packed = Packed::of(&sample);
    let placed = packed.placed_meshes();
    assert_eq!(placed.len(), 3000);
    for ((name, mesh, found), expected) in placed.into_iter().zip(transforms) {
        assert_eq!((name, mesh), ("visual_grass", 0));
        assert!(found.abs_diff_eq(expected, 1e-4), "{found} is not {expected}");
    }
    assert_eq!(download(sample.glb()).err(), Some(MapError::NotPlain("GPU instancing")));
}

#[test]
fn more_instances_than_there_may_be_nodes_become_one_mesh() {
    let (mut sample, transforms) = instanced(25_000);
    let normal = Vec3::new(0.6, 0.8, 0.0);
    let normals = sample.accessor(&floats([normal.to_array(); 4].as_flattened()), 5126, "VEC3", 4);
    let packed = Packed::of(&sample.with("/meshes/0/primitives/0/attributes/NORMAL", normals));
    let [("visual_grass", 0, _)] = packed.placed_meshes()[..] else { panic!("{}", packed.json) };
    let corners = packed.world_corners();
    let normals = packed.corners(0, "NORMAL");
    assert_eq!(corners.len(), 25_000 * 6);
    for (index, transform) in transforms.into_iter().enumerate() {
        let order = if transform.determinant() < 0.0 { [0, 2, 1, 0, 3, 2] } else { [0, 1, 2, 0, 2, 3] };
        for (found, corner) in corners[6 * index..].iter().zip(order) {
            assert!(found.abs_diff_eq(transform.transform_point3(SQUARE[corner].into()), 1e-4));
        }
        let expected = transform.inverse().transpose().transform_vector3(normal).normalize();
        assert_near(&normals[6 * index], &expected.to_array(), 1e-4);
    }
}

#[test]
fn instances_collide_and_their_node_is_not_drawn_itself() {
    let mut sample = Sample::of(vec![json!({"mesh": 0, "translation": [0, 2, 0]}), ground()]);
    let places = sample.accessor(&floats(&[-5.0, 0.0, 0.0, 5.0, 1.0, 0.0]), 5126, "VEC3", 2);
    let extension = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
    let file = import(&sample.with("/nodes/0/extensions", extension).glb()).unwrap().file;
    let drops = [-5.0, 0.0, 5.0].map(|x| file.map.solid.ray(Vec3::new(x, 10.0, 0.1), Vec3::NEG_Y, 20.0));
    assert_eq!(drops, [Some(8.0), Some(10.0), Some(7.0)]);
}

#[test]
fn instances_that_are_too_many_or_malformed_are_refused_by_name() {
    let (sample, _) = instanced(2);
    let mut not_finite = sample.clone();
    let end = not_finite.bin.len();
    not_finite.bin[end - 4..].copy_from_slice(&floats(&[f32::INFINITY]));
    let claiming = |count: u64| {
        let no_data = json!({"componentType": 5126, "type": "VEC3", "count": count});
        sample.clone().with("/accessors/2", no_data).with(ATTRIBUTES, json!({"TRANSLATION": 2}))
    };
    for (sample, words) in [
        (claiming(500_001), "1000000 triangles"),
        (claiming(u64::MAX), "1000000 triangles"),
        (sample.clone().with("/accessors/2/count", 1), "the SCALE has the wrong type or count"),
        (sample.clone().with(ATTRIBUTES, json!({"ROTATION": 2})), "the ROTATION has the wrong type or count"),
        (sample.clone().with(ATTRIBUTES, json!({"SCALE": 9})), "there is no accessor 9"),
        (not_finite, "the TRANSLATION of the instances"),
    ] {
        assert_contains(&refusal(&sample), words);
        assert_contains(&refusal(&sample), "node \"visual_grass\"");
    }
}

#[test]
fn a_skinned_mesh_stands_where_its_joints_put_it() {
    let mut sample = Sample::of(vec![
        json!({"name": "Armature", "translation": [10, 0, 0], "children": [1, 2]}),
        json!({"name": "Bone", "translation": [0, 3, 0]}),
        json!({"name": "Flag", "mesh": 0, "skin": 0, "translation": [0, 0, 99]}),
    ]);
    let inverse_bind_matrix = floats(&Mat4::from_scale(Vec3::splat(0.5)).to_cols_array());
    let matrices = sample.accessor(&inverse_bind_matrix, 5126, "MAT4", 1);
    let first_corner = |skin: Value| {
        Packed::of(&sample.clone().with("/scenes/0/nodes", [0]).with("/skins", [skin])).world_corners()[0]
    };
    assert_eq!(
        first_corner(json!({"joints": [1], "inverseBindMatrices": matrices})),
        Vec3::new(9.5, 3.0, -0.5)
    );
    assert_eq!(first_corner(json!({"joints": [1]})), Vec3::new(9.0, 3.0, -1.0));
    for broken in [json!({}), json!({"joints": [9]}), json!({"joints": [1], "inverseBindMatrices": 0})] {
        assert_eq!(first_corner(broken), Vec3::new(9.0, 0.0, 98.0));
    }
}

#[test]
fn of_what_is_hidden_only_collision_and_markers_stay() {
    let with_visibility = |visible: bool, mut node: Value| {
        node["extensions"] = json!({"KHR_node_visibility": {"visible": visible}});
        node
    };
    let slab = |name: &str, x: i32| json!({"name": name, "mesh": 0, "translation": [x, 3, 0]});
    let sample = Sample::of(vec![
        with_visibility(true, ground()),
        with_visibility(false, slab("Cutter", -6)),
        with_visibility(false, json!({"name": "Drafts", "children": [3, 4, 6, 7]})),
        with_visibility(true, slab("Draft", -3)),
        json!({"name": "Collision", "children": [5]}),
        slab("Clip", 3),
        json!({"name": "Spawn", "translation": [1, 0, 7], "children": [8]}),
        json!({"name": "Broken", "mesh": 99}),
        slab("SpawnRoomDoor", 4),
    ]);
    let sample =
        sample.with("/scenes/0/nodes", [0, 1, 2]).with("/extensionsRequired", ["KHR_node_visibility"]);
    let packed = Packed::of(&sample);
    assert_eq!(Vec::from_iter(packed.placed_meshes().into_iter().map(|(name, ..)| name)), ["Ground", "Clip"]);
    let file = import(&sample.glb()).unwrap().file;
    let drops = [-6.0, -3.0, 3.0].map(|x| file.map.solid.ray(Vec3::new(x, 10.0, 0.1), Vec3::NEG_Y, 20.0));
    assert_eq!(drops, [Some(10.0), Some(10.0), Some(7.0)]);
    assert!(file.map.markers.spawns[0].position.abs_diff_eq(Vec3::new(1.0, 0.0, 7.0), 0.01));
}
