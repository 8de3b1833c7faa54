//! The cache of baked maps in the data folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use sortie_games::MapScale;
use sortie_server::{BakeProgress, ImportObserver, MapImporter};
use sortie_tests::{Running, Served, server_command, write_floors, write_map};
use tempfile::TempDir;

use crate::maps::{check, run_bots};
use crate::write;

/// What a server logged as it started.
#[derive(Debug, PartialEq)]
struct Start {
    bakes: usize,
    warnings: usize,
}

const BAKED: Start = Start { bakes: 1, warnings: 1 };
const CACHED: Start = Start { bakes: 0, warnings: 1 };

/// A folder with a map that has one warning, and a config file of six rooms on it.
fn six_rooms() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let map = write_map(folder.path());
    let room =
        |number| format!("[[room]]\nname = 'r{number}'\nmode = 'deathmatch'\nmap = 'Open field.gltf'\n");
    write(&folder, "s.toml", format!("data_dir = 'data'\n{}", (0..6).map(room).collect::<String>()));
    (folder, map)
}

fn start(folder: &Path) -> (Served, Start) {
    let mut command = server_command("--bind 127.0.0.1 --port 0 --config");
    let served = Served::by(command.arg(folder.join("s.toml")).env("SORTIE_LOG", "sortie_server=debug"));
    let log = fs::read_to_string(served.process.home().join("stderr")).unwrap();
    (
        served,
        Start { bakes: log.matches("baked the map").count(), warnings: log.matches("Spawn.lost").count() },
    )
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    folder.join("data/bakes").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn six_rooms_bake_a_map_once_and_a_second_start_serves_the_same_map_with_no_bake() {
    let (folder, map) = six_rooms();
    assert_eq!(start(folder.path()).1, BAKED);
    let (served, second) = start(folder.path());
    assert_eq!(second, CACHED);
    let downloads = tempfile::tempdir().unwrap();
    run_bots(served.address, 1, downloads.path()).json(0);
    let fresh_hash = check(&map).json(0)["sha256"].as_str().unwrap().to_owned();
    assert!(downloads.path().join("downloads").join(fresh_hash).exists());
}

#[test]
fn an_edit_to_a_file_beside_the_map_is_baked_afresh() {
    let (folder, _) = six_rooms();
    start(folder.path());
    let corners: [f32; 12] = [-9., 0., -9., -9., 0., 9., 9., 0., 9., 9., 0., -9.];
    write(&folder, "floor data.bin", corners.map(f32::to_le_bytes).as_flattened());
    assert_eq!((start(folder.path()).1, entries(folder.path()).len()), (BAKED, 2));

    // Neither entry passes for the other.
    let [one, other] = <[PathBuf; 2]>::try_from(entries(folder.path())).unwrap();
    let spare = folder.path().join("spare");
    for (from, to) in [(&one, &spare), (&other, &one), (&spare, &other)] {
        fs::rename(from, to).unwrap();
    }
    assert_eq!(start(folder.path()).1, BAKED);
}

#[test]
fn a_damaged_entry_is_baked_again_and_mended() {
    let (folder, _) = six_rooms();
    start(folder.path());
    let entry = entries(folder.path()).remove(0);
    let whole = fs::read(&entry).unwrap();
    let with_flip = |index: usize| [&whole[..index], &[whole[index] ^ 1], &whole[index + 1..]].concat();
    for damaged in [Vec::new(), whole[..whole.len() / 2].to_vec(), with_flip(140), with_flip(whole.len() - 9)]
    {
        fs::write(&entry, damaged).unwrap();
        assert_eq!(start(folder.path()).1, BAKED);
        assert_eq!(fs::read(&entry).unwrap(), whole);
    }
}

#[test]
fn a_cache_that_cannot_be_written_costs_only_a_bake() {
    let (folder, _) = six_rooms();
    fs::create_dir(folder.path().join("data")).unwrap();
    write(&folder, "data/bakes", "A file in the folder's place stops even root.");
    assert_eq!([(); 2].map(|()| start(folder.path()).1), [BAKED, BAKED]);
}

#[test]
fn check_makes_no_data_folder() {
    let (folder, map) = six_rooms();
    for (args, file) in [("check", map), ("check --config", folder.path().join("s.toml"))] {
        let mut process = Running::start(server_command(args).arg(file));
        assert_eq!(process.finish().code, Some(0));
        assert!(!process.home().join("data").exists() && !folder.path().join("data").exists());
    }
}

#[test]
fn a_bake_reports_its_progress_and_a_map_from_the_cache_has_the_same_report_with_none() {
    struct ProgressRecorder(Sender<f32>);

    impl ImportObserver for ProgressRecorder {
        fn will_bake(&self, _name: &str) -> BakeProgress {
            let shares = self.0.clone();
            Box::new(move |share| shares.send(share).unwrap())
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("roofed.gltf");
    write_floors(&map, &[(61.3, 0.0), (61.3, 4.0)], &[[1.0, 0.0, 1.0], [99.0, 0.0, 0.0]]);
    let import = || {
        let (sender, shares) = mpsc::channel();
        let importer = MapImporter::default().caching_in(folder.path());
        let imported =
            importer.observed_by(Arc::new(ProgressRecorder(sender))).import(&map, MapScale::default());
        let imported = imported.unwrap();
        (imported.id, imported.report, shares.try_iter().collect::<Vec<_>>())
    };
    let (id, report, shares) = import();
    assert!(
        shares.iter().any(|share| (0.1..0.9).contains(share)) && shares.last() == Some(&1.0),
        "{shares:?}"
    );
    assert!(!report.unreachable_floor.is_empty() && !report.unreachable_markers.is_empty());
    assert_eq!(import(), (id, report, Vec::new()));
}
