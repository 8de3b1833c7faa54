//! A folder of maps, as a rotation and for `check`.

use std::fs;

use sortie_tests::{Finished, Guest, Served, server_command, write_floors};
use tempfile::TempDir;

use crate::maps::{check, played_width_m};
use crate::{dialler, join, write};

const SERVE: &str = "--bind 127.0.0.1 --port 0 --mode deathmatch --map";
const IN_ORDER: [(&str, f32); 3] = [("map1.gltf", 21.0), ("Map2.GLTF", 22.0), ("map10.gltf", 23.0)];

/// The maps of [`IN_ORDER`], among files that are not to be played.
fn folder_of_maps() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, side_m) in IN_ORDER {
        write_floors(&folder.path().join(name), &[(side_m, 0.0)], &[]);
    }
    for other in ["._map1.gltf", ".hidden.glb", "map1.blend", "notes.txt"] {
        write(&folder, other, [0, 5, 22, 7]);
    }
    fs::create_dir(folder.path().join("old.glb")).unwrap();
    folder
}

#[test]
fn a_folder_is_played_in_the_natural_order_of_its_maps_at_one_scale() {
    let folder = folder_of_maps();
    let served = Served::by(server_command(SERVE).arg(folder.path()).args(["--map-scale", "2"]));
    // A room that empties goes back to its first map.
    let _resident = join(served.address, Guest::person("Ben"));
    for (name, side_m) in IN_ORDER.into_iter().cycle().take(4) {
        assert_eq!(played_width_m(&served, "deathmatch"), 2.0 * side_m);
        assert_eq!(dialler(served.address).info().unwrap().rooms[0].map, name[..name.len() - 5]);
        served.admin("next --json").json(0);
    }
}

#[test]
fn the_campaign_storms_a_folders_maps_in_turn_and_the_next_campaign_goes_on_from_there() {
    let folder = folder_of_maps();
    fs::remove_file(folder.path().join("map10.gltf")).unwrap();
    let served =
        Served::by(server_command("--bind 127.0.0.1 --port 0 --mode campaign --map").arg(folder.path()));
    for map in ["map1", "Map2", "map1", "Map2"] {
        let assault = served.admin("next").stdout;
        assert_eq!(assault, format!("The room \"campaign\" now plays assault on \"{map}\".\n"));
        for _ in 0..2 {
            served.admin("next --json").json(0);
        }
    }
}

#[test]
fn check_reports_on_each_map_of_a_folder_and_on_any_levels_among_them() {
    let folder = folder_of_maps();
    let config = write(&folder, "sortie.toml", "map = '.'");
    let rooms = Finished::of(server_command("check --config").arg(config));
    assert_eq!(rooms.stdout, "assault: assault on map1, 16 seats\n");

    let report = check(folder.path()).json(0);
    assert_eq!((report["maps"].as_array().unwrap().len(), report.get("levels")), (3, None));
    for (index, (name, side_m)) in IN_ORDER.into_iter().enumerate() {
        let map = &report["maps"][index];
        assert_eq!((&map["file"], &map["size_m"][0]), (&name.into(), &side_m.into()));
    }
    write(&folder, "level.toml", "name = 'A'\ngrid = '>.D'");
    assert_eq!(check(folder.path()).json(0)["levels"][0]["shortest"], 2);
}

#[test]
fn a_toml_file_that_is_no_level_does_not_keep_the_maps_from_being_checked() {
    let folder = folder_of_maps();
    write(&folder, "pack.toml", "[package]\nname = 'x'");
    write(&folder, "notes.toml", [0xff, b'[']);
    let report = check(folder.path()).json(0);
    assert_eq!((report["maps"].as_array().unwrap().len(), report.get("levels")), (3, None));

    write(&folder, "level.toml", "name = 'A'\ngrid = '>.D");
    let with_broken_level = check(folder.path());
    assert_eq!(with_broken_level.json(1)["maps"], report["maps"]);
    assert!(with_broken_level.stderr.contains("level.toml: "), "{with_broken_level:?}");
}

#[test]
fn one_bad_map_is_named_and_check_goes_on_past_it() {
    let folder = folder_of_maps();
    write(&folder, "map3.glb", "glTF");
    assert!(Finished::of(server_command(SERVE).arg(folder.path())).complaint().contains("map3.glb: "));
    let report = check(folder.path()).json(1);
    assert!(report["maps"][2]["error"].is_string() && report["maps"][3]["spawns"].is_number(), "{report}");
    let plain = Finished::of(server_command("check").arg(folder.path()));
    assert_eq!(plain.stdout.lines().count(), 3);
    assert!(plain.stderr.ends_with("map3.glb cannot be played\n"), "{plain:?}");
}

#[test]
fn a_folder_with_no_map_or_too_many_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let serve = || Finished::of(server_command(SERVE).arg(folder.path()));
    assert!(serve().complaint().ends_with("this folder has no .glb or .gltf map in it"));
    for number in 0..129 {
        write(&folder, &format!("{number}.glb"), "");
    }
    assert!(serve().complaint().ends_with("129 maps, over the limit of 128"));
}

#[cfg(unix)]
#[test]
fn a_files_name_cannot_control_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "a\u{1b}[2J\u{202e}é b.glb", "glTF");
    for finished in [check(folder.path()), Finished::of(server_command(SERVE).arg(folder.path()))] {
        assert!(finished.stderr.contains(r"a\u{1b}[2J\u{202e}é b.glb"), "{finished:?}");
        assert!(!finished.stderr.contains(['\u{1b}', '\u{202e}']));
    }
}
