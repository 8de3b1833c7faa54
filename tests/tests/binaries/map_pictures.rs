//! `check --picture`.

use std::fs;
use std::path::Path;

use glam::Vec2;
use sortie_tests::{Finished, server_command, write_floors};

use crate::{repository, write};

const LOW_FLOOR: [u8; 3] = [0xA3, 0xE1, 0xD6];
const UNREACHABLE_FLOOR: [u8; 3] = [0xFB, 0xD5, 0xC6];
const SPAWN: [u8; 3] = [0x1F, 0x5B, 0xE0];
const UNREACHABLE_MARKER: [u8; 3] = [0xD8, 0x1E, 0x1E];
/// The title and the legend are above this row.
const HEADER_PX: u32 = 200;

fn draw(map: &Path, picture: &Path) -> Finished {
    Finished::of(server_command("check").arg(map).arg("--picture").arg(picture))
}

/// The corners of the box round the panels' pixels that have about that colour.
fn bounds_of(picture: &image::RgbImage, colour: [u8; 3]) -> (Vec2, Vec2) {
    let mut bounds = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    for (x, y, &image::Rgb([red, green, blue])) in picture.enumerate_pixels() {
        let difference = red.abs_diff(colour[0]).max(green.abs_diff(colour[1])).max(blue.abs_diff(colour[2]));
        if y > HEADER_PX && difference < 6 {
            let place = Vec2::new(x as f32, y as f32);
            bounds = (bounds.0.min(place), bounds.1.max(place));
        }
    }
    assert!(bounds.0.is_finite(), "no pixel has the colour {colour:?}");
    bounds
}

#[test]
fn a_roof_and_a_marker_that_are_out_of_reach_are_drawn_apart_from_the_floor_in_play() {
    let folder = tempfile::tempdir().unwrap();
    let [map, picture] = ["hall.gltf", "plan.PNG"].map(|name| folder.path().join(name));
    write_floors(&map, &[(20.0, 0.0), (20.0, 30.0)], &[[5.0, 0.0, -5.0], [25.0, 0.0, 0.0]]);
    assert_eq!(draw(&map, &picture).code, Some(0));
    let picture = image::open(picture).unwrap().into_rgb8();
    let (floor_low, floor_high) = bounds_of(&picture, LOW_FLOOR);
    let (roof_low, _) = bounds_of(&picture, UNREACHABLE_FLOOR);
    assert!(roof_low.cmpgt(floor_high).any(), "the roof has a panel of its own");

    // The floor in play ends about half a metre short of each edge.
    let in_metres = |pixel: Vec2| ((pixel - floor_low) / (floor_high - floor_low) - 0.5) * 19.0;
    let (marker_low, marker_high) = bounds_of(&picture, UNREACHABLE_MARKER);
    assert!(in_metres(marker_high).distance(Vec2::new(25.0, 0.0)) < 1.5, "{marker_low} to {marker_high}");
    let near_spawn = floor_low + (floor_high - floor_low) * (Vec2::new(5.0, -5.0) / 19.0 + 0.5);
    let is_blue = |(x, y)| picture[(near_spawn.x as u32 - 8 + x, near_spawn.y as u32 - 8 + y)].0 == SPAWN;
    assert!((0..16).flat_map(|x| (0..16).map(move |y| (x, y))).any(is_blue));
}

#[test]
fn the_picture_of_a_map_or_of_a_tower_has_a_bounded_size() {
    let folder = tempfile::tempdir().unwrap();
    let [tower, picture] = ["tower.gltf", "plan.png"].map(|name| folder.path().join(name));
    let floors: Vec<_> = (0..20_u8).map(|floor| (12.0, 3.0 * f32::from(floor))).collect();
    write_floors(&tower, &floors, &floors.iter().map(|&(_, y)| [0.0, y, 0.0]).collect::<Vec<_>>());
    for map in [tower, repository().join("assets/maps/foundry.glb")] {
        assert_eq!(draw(&map, &picture).code, Some(0));
        let (width, height) = image::image_dimensions(&picture).unwrap();
        assert!((960..=3000).contains(&width) && (400..=3000).contains(&height), "{width} x {height}");
    }
}

#[test]
fn each_map_of_a_folder_gets_a_picture() {
    let [maps, pictures] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    for name in ["a.gltf", "b.gltf", "b.glb"] {
        write_floors(&maps.path().join(name), &[(8.0, 0.0)], &[]);
    }
    assert_eq!(draw(maps.path(), &pictures.path().join("plan.png")).code, Some(0));
    for name in ["plan-a.png", "plan-b.gltf.png", "plan-b.glb.png"] {
        assert!(pictures.path().join(name).exists(), "{name}");
    }
}

#[test]
fn a_picture_never_replaces_a_map_or_a_file_that_it_uses() {
    let folder = tempfile::tempdir().unwrap();
    let [map, buffer, sidecar] = ["a.gltf", "a.bin", "a.png"].map(|name| folder.path().join(name));
    write_floors(&map, &[(20.0, 0.0)], &[]);
    fs::rename(buffer, &sidecar).unwrap();
    write(&folder, "a.gltf", fs::read_to_string(&map).unwrap().replace("a.bin", "a.png"));
    let contents = || [&map, &sidecar].map(|file| fs::read(file).unwrap());
    let before = contents();
    assert!(draw(&map, &map).complaint().ends_with("must end in .png"));
    assert!(draw(&map, &folder.path().join("./a.png")).complaint().contains("is part of a map"));
    assert_eq!(contents(), before);
    assert!(draw(&map, &folder.path().join("absent/a.png")).complaint().contains("cannot write the picture"));
}

#[test]
fn a_picture_never_replaces_a_file_that_a_map_names_but_does_not_show() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("a.gltf");
    write_floors(&map, &[(20.0, 0.0)], &[]);
    let images = r#"{"images": [{"uri": "old%20wall.png"}, {"uri": "absent.png"}, {"uri": "plan-a.png"}], "#;
    write(&folder, "a.gltf", fs::read_to_string(&map).unwrap().replacen('{', images, 1));
    let [wall, plan] = ["old wall.png", "plan-a.png"].map(|name| write(&folder, name, "bricks"));
    for picture in [&wall, &folder.path().join("absent.png")] {
        assert!(draw(&map, picture).complaint().contains("is part of a map"));
    }
    assert!(draw(folder.path(), &folder.path().join("plan.png")).stderr.contains("is part of a map"));
    assert_eq!([wall, plan].map(|file| fs::read_to_string(file).unwrap()), ["bricks"; 2]);
    assert_eq!(draw(&map, &folder.path().join("other.png")).code, Some(0));
}
