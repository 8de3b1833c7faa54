//! `--map-scale`, and `scale` beside a `map` key.

use std::process::Command;

use sortie_tests::{Finished, Guest, Served, client_command, server_command, write_floors};
use tempfile::TempDir;

use crate::maps::played_width_m;
use crate::{join, write};

const SERVE: &str = "--bind 127.0.0.1 --port 0";

/// A folder with `a.gltf`, which is 20 m across, and `b.gltf`, which is 24 m.
fn two_maps() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_floors(&folder.path().join("a.gltf"), &[(20.0, 0.0)], &[[4.0, 0.0, -6.0]]);
    write_floors(&folder.path().join("b.gltf"), &[(24.0, 0.0)], &[]);
    folder
}

fn server_in(folder: &TempDir, args: &str) -> Command {
    let mut command = server_command(args);
    command.current_dir(folder.path());
    command
}

#[test]
fn check_scales_a_maps_floor_and_its_markers() {
    let folder = two_maps();
    let report = Finished::of(&mut server_in(&folder, "check a.gltf --json --map-scale 0.5")).json(0);
    assert_eq!((&report["size_m"][0], &report["placed_spawns"]), (&10.0.into(), &1.into()));
    let spawns: Vec<[f32; 3]> = serde_json::from_value(report["spawn_points"].clone()).unwrap();
    assert_eq!((spawns[0], spawns.len().into()), ([2.0, 0.0, -3.0], report["spawns"].clone()));
    assert!((64.0..=100.0).contains(&report["floor_m2"].as_f64().unwrap()), "{report}");
}

#[test]
fn each_scale_in_a_config_file_is_for_the_map_beside_it() {
    let folder = two_maps();
    let text = "[[room]]\nname = 'half'\nmode = 'deathmatch'\nmap = 'a.gltf'\nscale = 0.5\n\
                [[room]]\nname = 'plain'\nmode = 'deathmatch'\nmap = 'a.gltf'\n\
                [[room]]\nname = 'list'\nmode = 'deathmatch'\n\
                playlist = [{ map = 'a.gltf', map_scale = '2' }, 'b.gltf']\n";
    write(&folder, "s.toml", text);
    let served = Served::by(&mut server_in(&folder, &format!("{SERVE} --config s.toml")));
    assert_eq!(["half", "plain", "list"].map(|room| played_width_m(&served, room)), [10.0, 20.0, 40.0]);
    // A room that empties goes back to its first map.
    let _resident = join(served.address, Guest::person("Ben").room("list"));
    served.admin("next --room list --json").json(0);
    assert_eq!(played_width_m(&served, "list"), 24.0);

    let map = folder.path().join("b.gltf");
    for (flag, width_m) in [("", 24.0), ("--map-scale 1.5", 36.0)] {
        served.admin(&format!("mode deathmatch --room half --json --map {} {flag}", map.display())).json(0);
        assert_eq!(played_width_m(&served, "half"), width_m);
    }
}

#[test]
fn a_flag_overrides_a_scale_and_another_map_does_not_inherit_one() {
    let folder = two_maps();
    write(&folder, "s.toml", "map = 'a.gltf'\nscale = 2");
    let both_variables = [("SORTIE_MAP", "a.gltf"), ("SORTIE_MAP_SCALE", "0.5\r\n")];
    for (args, variables, width_m) in [
        ("--config s.toml", &[][..], 40.0),
        ("--config s.toml --map-scale 3", &[], 60.0),
        ("--config s.toml --map b.gltf", &[], 24.0),
        ("", &both_variables, 10.0),
        ("--map b.gltf", &both_variables, 24.0),
        ("--map b.gltf --map-scale 2", &both_variables, 48.0),
        ("--map b.gltf", &both_variables[1..], 12.0),
    ] {
        let served = Served::by(server_in(&folder, &format!("{SERVE} {args}")).envs(variables.to_vec()));
        assert_eq!(played_width_m(&served, "assault"), width_m, "{args} with {variables:?}");
    }
}

#[test]
fn a_scale_that_is_no_positive_number_is_wrong_usage() {
    for (scale, words) in ["0", "-1", "NaN", "inf", "1e-60", "big"]
        .map(|scale| (scale, "a number above 0"))
        .into_iter()
        .chain([("0,01", "a decimal point")])
    {
        for mut command in [
            server_command("--map a.glb"),
            server_command("check a.glb"),
            server_command("admin mode assault --map a.glb"),
            client_command("--solo assault --map a.glb"),
        ] {
            let finished = Finished::of(command.args(["--map-scale", scale]));
            assert!(finished.code == Some(2) && finished.stderr.contains(words), "{finished:?}");
        }
    }
}

#[test]
fn a_scale_with_no_map_file_to_apply_to_is_refused() {
    let folder = two_maps();
    write(&folder, "level.toml", "name = 'A'\ngrid = '>.D'");
    for (args, words) in [
        ("--map yard", "\"yard\" is built in"),
        ("--mode campaign", "none is named"),
        ("--mode flight", "flight plays on none"),
        ("--mode crypt --map level.toml", "crypt plays on none"),
        ("", "--map-scale is for the file that --map names"),
    ] {
        let finished = Finished::of(&mut server_in(&folder, &format!("{SERVE} {args} --map-scale 2")));
        assert!(finished.complaint().contains(words), "{finished:?}");
    }
    let level = Finished::of(&mut server_in(&folder, "check level.toml --map-scale 2"));
    assert!(level.complaint().contains("are for a map"));
    let solo = Finished::of(&mut client_command("--solo assault --map yard --map-scale 2"));
    assert!(solo.complaint().contains("\"yard\" is built in"));

    for (text, words) in [
        ("map = 'a.gltf'\nscale = 0", "line 2: scale: it must be a number above 0"),
        ("map = 'a.gltf'\nscale = nan", "line 2: scale: it must be a number above 0"),
        ("map = 'a.gltf'\nscale = '0,5'", "line 2: scale: it must be a number, such as 2 or 0.5"),
        ("scale = 2\n[[room]]\nmode = 'assault'\nmap = 'a.gltf'", "line 1: scale: a scale is for one map"),
        ("[[room]]\nmode = 'assault'\nplaylist = ['a.gltf']\nscale = 2", "line 4: room[0].scale: a scale is"),
        ("[[room]]\nplaylist = [{ mode = 'flight', scale = 2 }]", "line 2: room[0].playlist[0].scale: "),
    ] {
        write(&folder, "s.toml", text);
        let finished = Finished::of(&mut server_in(&folder, "check --config s.toml"));
        assert!(finished.complaint().contains(words), "{finished:?}");
    }
}
