//! Which of a map's floors is played on, and how large the map counts as.

use glam::Vec3;
use serde_json::{Value, json};
use sortie_map::{Model, NodeRole};
use sortie_map_import::{Blockout, ImportError};

use crate::level::{
    arena, assert_at, block, empty, floor, import_at, level, links_between, marker_positions, spawns,
};
use crate::packed::assert_contains;

fn roofed() -> Vec<Value> {
    [arena(3.0), vec![block("Roof", [-1.0, 3.0, -1.0], [32.0, 0.2, 32.0])]].concat()
}

fn backdrop(top_y: f32) -> Value {
    block("Ground", [-45.0, top_y - 0.2, -45.0], [120.0, 0.2, 120.0])
}

fn crates() -> Vec<Value> {
    let at = |index: u8| [2.0 + 5.0 * f32::from(index / 6), 0.0, 1.0 + 4.9 * f32::from(index % 6)];
    (0..36).map(|index| block("Crate", at(index), [1.5, 2.0, 1.5])).collect()
}

#[test]
fn with_no_spawns_play_is_in_the_level_and_not_on_its_roof_or_its_backdrop() {
    let with_parapet = [arena(4.5), vec![block("Roof", [0.0, 3.0, 0.0], [30.0, 0.2, 30.0])]].concat();
    let pavilion = vec![floor(), block("Roof", [-3.0, 6.0, -3.0], [36.0, 0.2, 36.0])];
    let ceiling = |y: f32| block("Ceiling", [0.0, y, 0.0], [30.0, 0.2, 30.0]);
    let roof_crates = crates().into_iter().map(|mut node| {
        node["translation"][1] = json!(3.2);
        node
    });
    let island = block("Island", [0.0, -9.0, 0.0], [30.0, 9.0, 30.0]);
    let plinth = block("Plinth", [-5.0, -8.0, -5.0], [40.0, 5.0, 40.0]);
    for (name, nodes) in [
        ("a closed building", roofed()),
        ("a roof with a parapet", with_parapet),
        ("a roof on no walls", pavilion),
        ("a closed building on the ground", [roofed(), vec![backdrop(0.0)]].concat()),
        ("an arena over the ground", [arena(3.0), vec![backdrop(-5.0)]].concat()),
        ("a deck over the ground", [crates(), vec![floor(), backdrop(-5.0)]].concat()),
        ("an arena over a hollow block", [arena(3.0), vec![plinth]].concat()),
        ("rooms under a cluttered roof", [roofed(), roof_crates.collect()].concat()),
        ("rooms under an attic", [arena(6.0), crates(), vec![ceiling(3.0), ceiling(6.0)]].concat()),
        (
            "a room whose walls face outward",
            [crates(), vec![block("Cube", [0.0; 3], [30.0, 5.0, 30.0])]].concat(),
        ),
        (
            "an island",
            vec![island.clone(), crates().swap_remove(7), crates().swap_remove(20), backdrop(-4.0)],
        ),
        ("a bare island", vec![island, block("Water", [-45.0, -4.0, -45.0], [120.0, 0.1, 120.0])]),
        ("the top of a thick slab", vec![block("Slab", [0.0, -6.0, 0.0], [30.0, 6.0, 30.0])]),
    ] {
        let is_on_floor = |place: &Vec3| {
            place.y.abs() < 0.01 && place.with_y(1.0).min_element() > 0.0 && place.max_element() < 30.0
        };
        let places = marker_positions(&level(nodes).file.map.markers);
        assert!(places.len() == 16 + 17 + 24 && places.iter().all(is_on_floor), "{name}: {places:?}");
    }
}

#[test]
fn a_sealed_hut_does_not_take_play_from_the_field_round_it() {
    let hut = json!({"children": [2, 3, 4, 5, 6, 7], "scale": [0.2, 1, 0.2]});
    let imported = import_at(1.0, [vec![backdrop(0.0), hut], roofed()].concat());
    assert!(imported.unwrap().report.floor_m2 > 14_000.0);
}

#[test]
fn a_building_with_a_way_out_keeps_its_markers_off_the_far_ground() {
    let mut nodes = [roofed(), vec![backdrop(0.0)]].concat();
    nodes[1]["scale"][2] = json!(28.5);
    let imported = level(nodes);
    assert!(imported.report.floor_m2 > 14_000.0);
    let places = marker_positions(&imported.file.map.markers);
    assert!(places.iter().all(|place| place.distance(Vec3::new(15.0, 0.0, 15.0)) < 40.0), "{places:?}");
}

#[test]
fn spawns_outrank_area() {
    let places = [[5.0, 0.0, 15.0], [11.0, 0.0, 15.0], [17.0, 0.0, 15.0], [23.0, 0.0, 15.0]];
    let markers = places.map(|place| empty("spawn", place)).to_vec();
    for (walls, warning_count) in [(arena(3.0), 0), (vec![floor()], 1)] {
        let imported = level([walls, vec![backdrop(-5.0)], markers.clone()].concat());
        assert_at(&spawns(&imported)[..imported.report.placed_spawns], &places);
        assert!(marker_positions(&imported.file.map.markers).iter().all(|place| place.y.abs() < 0.01));
        assert!((830.0..900.0).contains(&imported.report.floor_m2), "{}", imported.report.floor_m2);
        assert_eq!(imported.report.warnings.len(), warning_count);
        assert!(imported.report.warnings.iter().all(|it| it.starts_with("nothing leads back from the 14")));
    }
    let on_roof = level([roofed(), vec![empty("spawn", [5.0, 3.3, 5.0])]].concat());
    assert!(spawns(&on_roof).iter().all(|spawn| (spawn.y - 3.2).abs() < 0.01));
}

#[test]
fn a_few_spawns_are_topped_up_on_their_own_floor() {
    let imported = level([roofed(), vec![empty("spawn", [15.0, 0.1, 15.0])]].concat());
    let spawns = spawns(&imported);
    assert_eq!((imported.report.placed_spawns, spawns.len()), (1, 8));
    assert_at(&spawns[..1], &[[15.0, 0.0, 15.0]]);
    for (index, spawn) in spawns.iter().enumerate() {
        assert!(spawn.y.abs() < 0.01 && spawns[..index].iter().all(|other| other.distance(*spawn) > 8.0));
    }
}

#[test]
fn a_storey_that_can_only_be_left_keeps_its_spawns_and_is_warned_of() {
    let places = [[5.0, 0.0, 15.0], [5.0, 3.2, 10.0], [11.0, 3.2, 10.0]];
    let mut nodes = arena(7.0);
    nodes.push(block("Upper", [0.0, 3.0, 0.0], [30.0, 0.2, 26.0]));
    nodes.extend(places.map(|place| empty("spawn", place)));
    let imported = level(nodes);
    assert_at(&spawns(&imported)[..imported.report.placed_spawns], &places);
    let [low, high] = [places[0], places[1]].map(Vec3::from);
    let map = &imported.file.map;
    assert_eq!((links_between(map, high, low), links_between(map, low, high)), (Some(1), None));
    let [warning] = &imported.report.warnings[..] else { panic!("{:?}", imported.report.warnings) };
    assert_contains(warning, "nothing leads up to the 740 m² of floor at [");
}

#[test]
fn a_spawn_in_a_crate_or_on_a_perch_does_not_shut_play_in_there() {
    for (stand, spawn_y) in [([5.0, 0.0, 5.0], 0.0), ([5.0, -1.0, 5.0], 3.0)] {
        let nodes =
            vec![floor(), block("Crate", stand, [5.0, 4.0, 5.0]), empty("spawn", [7.5, spawn_y, 7.5])];
        let imported = level(nodes);
        assert!(imported.report.floor_m2 > 800.0);
        assert!(spawns(&imported)[1..].iter().all(|spawn| spawn.y.abs() < 0.01));
    }
}

#[test]
fn a_floor_whose_faces_are_flipped_is_still_a_floor() {
    let sheet = json!({"mesh": 0, "scale": [10, 1, 10], "rotation": [1, 0, 0, 0]});
    let imported = crate::sample::import(&crate::Sample::of(vec![sheet]).glb()).unwrap();
    assert!((380.0..400.0).contains(&imported.report.floor_m2));
}

#[test]
fn a_dense_stack_of_planks_is_only_an_obstacle() {
    let plank = |map: Blockout, index: u8| {
        let y = 0.04 * f32::from(index);
        map.block([-1.0, y, -1.0], [1.0, y + 0.03, 1.0])
    };
    let map = (0..120).fold(Blockout::floor(20.0), plank).build().unwrap();
    assert_eq!(links_between(&map, Vec3::X * -5.0, Vec3::X * 5.0), Some(0));
}

#[test]
fn a_sky_box_is_drawn_and_neither_collides_nor_counts_as_size() {
    let cube = |name: &str, side_m: f32| {
        block(name, [15.0 - side_m / 2.0, -side_m / 2.0, 15.0 - side_m / 2.0], [side_m; 3])
    };
    for (sky, names) in [
        (vec![cube("Sky", 1000.0)], &["Sky"][..]),
        (vec![cube("SM_SkyBox_01", 40.0)], &["SM_SkyBox_01"]),
        (vec![cube("Cube.004", 200.0)], &["Cube.004"]),
        (vec![cube("Cube", 50.0)], &["Cube"]),
        (vec![cube("Sky_Mesh", 32.0)], &["Sky_Mesh"]),
        (vec![block("Box", [-500.0, 0.0, -500.0], [1000.0; 3])], &["Box"]),
        (vec![cube("Stars", 5000.0), cube("Clouds", 3000.0)], &["Clouds", "Stars"]),
    ] {
        let imported = level([arena(3.0), sky].concat());
        let (low, high) = imported.file.map.solid.bounds();
        assert!(((high - low).max_element() - 30.4).abs() < 0.01, "{names:?}");
        let mut warnings = imported.report.warnings.clone();
        warnings.sort();
        let warning = |name| format!("{name:?} is taken for a sky box: it is drawn, and does not collide");
        assert_eq!(warnings, names.iter().map(warning).collect::<Vec<_>>());
        let model = Model::read_self_contained(&imported.file.render_glb).unwrap();
        let drawn_as_sky =
            model.placed_nodes().into_iter().filter(|node| node.name.starts_with("visual_skybox"));
        assert_eq!(drawn_as_sky.filter(|node| node.has_mesh()).count(), names.len());
    }
}

#[test]
fn a_level_that_is_the_child_of_its_sky_is_not_drawn_as_sky() {
    let mut sky = block("Sky", [-500.0; 3], [1000.0; 3]);
    sky["children"] = json!([1]);
    let imported = level(vec![sky, block("Floor", [0.5; 3], [0.03, 0.0002, 0.03])]);
    let model = Model::read_self_contained(&imported.file.render_glb).unwrap();
    let drawn =
        model.placed_nodes().into_iter().filter(|node| node.has_mesh()).map(|node| (node.name, node.role));
    assert_eq!(Vec::from_iter(drawn), [("visual_skybox Sky", Some(NodeRole::Visual)), ("Floor", None)]);
}

#[test]
fn a_close_guess_is_warned_of() {
    let twin = json!({"children": [1, 2, 3, 4, 5], "translation": [40, 0, 0]});
    let warnings = level([vec![twin], arena(3.0), arena(3.0)].concat()).report.warnings;
    assert_contains(&warnings.concat(), "with no spawns to go by, play is on the floor at [");
}

#[test]
fn a_stray_spawn_does_not_draw_the_added_markers_onto_the_backdrop() {
    let spawns = [[5.0, 0.0, 5.0], [9.0, 0.0, 5.0], [-3.0, 0.0, 5.0]].map(|place| empty("spawn", place));
    let imported = level([vec![floor(), backdrop(-5.0)], spawns.into()].concat());
    let places = marker_positions(&imported.file.map.markers);
    assert_eq!(places.iter().filter(|place| place.y < -1.0).count(), 1);
}

#[test]
fn a_spawn_that_is_sunk_in_a_thick_floor_stands_on_it() {
    let imported =
        level(vec![block("Slab", [0.0, -1.0, 0.0], [30.0, 2.0, 30.0]), empty("spawn", [5.0, 0.0, 5.0])]);
    assert_at(&spawns(&imported)[..imported.report.placed_spawns], &[[5.0, 1.0, 5.0]]);
}

#[test]
fn a_hall_or_a_bridge_is_not_taken_for_the_sky() {
    let hall = block("Hall", [-50.0, -0.1, -50.0], [130.0, 60.0, 130.0]);
    for part in [hall, block("Sky_bridge", [0.0, 5.0, 10.0], [30.0, 0.3, 3.0])] {
        let imported = level(vec![floor(), part, empty("spawn", [5.0, 0.0, 5.0])]);
        assert_eq!((imported.file.map.solid.triangle_count(), imported.report.warnings), (24, vec![]));
    }
}

#[test]
fn a_map_in_other_units_is_refused_with_a_scale_at_which_it_plays() {
    for (given, words, suggested) in [
        (100.0, "it measures 3040 m, so check its scale: with --map-scale 0.01 it would measure 30 m", 0.01),
        (1000.0, "it measures 30400 m", 0.001),
        (40.0, "it measures 1216 m", 0.0254),
        (0.01, "it measures 0.30 m, so check its scale: with --map-scale 100 it would measure 30 m", 100.0),
        (0.05, "it measures 1.5 m", 30.0),
    ] {
        let root = json!({"children": [1, 2, 3, 4, 5], "scale": [given, given, given]});
        let nodes = [vec![root], arena(3.0)].concat();
        let error = import_at(1.0, nodes.clone()).err().unwrap();
        assert_contains(&error.to_string(), words);
        let (ImportError::TooLarge { advice, .. } | ImportError::NoFloor { advice: Some(advice), .. }) =
            error
        else {
            panic!("{error}")
        };
        assert_eq!(advice.scale, suggested);
        assert!(import_at(suggested, nodes).unwrap().report.floor_m2 > 800.0);
    }
}

#[test]
fn advice_allows_for_the_scale_that_was_given_and_names_what_sticks_out() {
    assert_contains(
        &import_at(50.0, arena(3.0)).err().unwrap().to_string(),
        "with --map-scale 1 it would measure 30 m",
    );
    let ocean = block("Ocean", [-900.0, -3.0, -900.0], [1800.0, 1.0, 1800.0]);
    let error = import_at(1.0, [arena(3.0), vec![ocean]].concat()).err().unwrap();
    assert_contains(&error.to_string(), "if \"Ocean\" is scenery, begin its name with \"visual\"");
    let toy = level(vec![block("Island", [0.0; 3], [28.0, 1.0, 10.0])]).report.warnings;
    assert_contains(
        &toy.concat(),
        "it measures 28 m, so check its scale: with --map-scale 2 it would measure 56 m",
    );
    let [warning] = &import_at(0.2, arena(3.0)).unwrap().report.warnings[..] else { panic!() };
    assert_contains(
        warning,
        "of floor in play; it measures 6.1 m, so check its scale: with --map-scale 1 it",
    );
}
