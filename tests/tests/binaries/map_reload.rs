//! Loading a room again when its map's files change, as a solo game does. The tests poll by hand.

use std::fs::{self, File};
use std::net::Ipv4Addr;
use std::path::Path;
use std::time::Duration;

use sortie_games::ModeName;
use sortie_netclient::Client;
use sortie_server::{
    Config, Host, Listen, MapImporter, MapReload, MapRequest, MapWatcher, RoomConfig, Server, Tunings,
};
use sortie_shooter::Shooter;
use sortie_tests::{Guest, eventually, write_floors};

use crate::{join, wait_for};

fn watch(mode: ModeName, path: &Path) -> (RoomConfig, MapWatcher) {
    let name = path.to_str().unwrap().to_owned();
    let load = move |importer: &MapImporter| {
        RoomConfig::load(mode, MapRequest::unscaled(Some(&name)), &Tunings::default(), importer)
    };
    MapWatcher::load(MapImporter::default(), load).unwrap()
}

/// Changes a file or a folder, and makes its time later than before, however coarse the disk's clock is.
fn change(path: &Path, write: impl FnOnce()) {
    let before = path.metadata().and_then(|it| it.modified());
    write();
    if let (Ok(before), Ok(file)) = (before, File::open(path)) {
        file.set_modified(before + Duration::from_secs(10)).unwrap();
    }
}

fn export(path: &Path, side_m: f32) {
    change(path, || write_floors(path, &[(side_m, 0.0)], &[]));
}

/// Polls until a change has settled, and says what came of it: the map that the room begins on, or the error.
fn settle(watcher: &mut MapWatcher) -> String {
    assert!(watcher.poll().is_none(), "the file may still be being written");
    let outcome = match watcher.poll().unwrap() {
        MapReload::Changed(room) => {
            Server::new(Config::new(vec![room], 1)).unwrap().coordinator.info().rooms.remove(0).map
        }
        MapReload::Unchanged => "unchanged".into(),
        MapReload::Failed(cause) => cause.to_string(),
    };
    assert!(watcher.poll().is_none() && watcher.poll().is_none(), "one change is loaded once");
    outcome
}

#[test]
fn a_player_gets_a_new_round_on_the_new_export() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("pit.gltf");
    export(&map, 20.0);
    let (room, watcher) = watch(ModeName::Deathmatch, &map);
    let listen = Listen { bind: Some(Ipv4Addr::LOCALHOST.into()), ..Listen::default() };
    let host = Host::start(Server::new(Config::new(vec![room], 1)).unwrap(), &listen).unwrap();
    let reloads = watcher.spawn().unwrap();
    let ada = join(host.address(), Guest::person("Ada"));
    let east_m = |client: &mut Client| Some(client.replica::<Shooter>()?.map.solid.bounds().1.x);
    assert_eq!(ada.with(|client, _| east_m(client)), Some(10.0));

    export(&map, 30.0);
    eventually(|| match reloads.take() {
        Some(MapReload::Changed(room)) => host.replace_room(room).is_ok(),
        _ => false,
    });
    wait_for(&ada, |client| east_m(client) == Some(15.0));
}

#[test]
fn a_bad_or_missing_file_is_reported_once_and_watched_until_it_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let [map, buffer] = ["pit.gltf", "pit.bin"].map(|name| folder.path().join(name));
    export(&map, 21.0);
    let (_room, mut watcher) = watch(ModeName::Assault, &map);
    assert!(watcher.poll().is_none() && watcher.poll().is_none());

    change(&map, || fs::write(&map, r#"{"asset": {"#).unwrap());
    assert!(settle(&mut watcher).contains("pit.gltf: the map is"));
    export(&map, 21.0);
    assert_eq!(settle(&mut watcher), "unchanged");

    fs::remove_file(&buffer).unwrap();
    assert!(settle(&mut watcher).contains("needs the file \"pit.bin\""));
    let corners: [f32; 12] = [-1., 0., -1., -1., 0., 1., 1., 0., 1., 1., 0., -1.];
    fs::write(&buffer, corners.map(f32::to_le_bytes).as_flattened()).unwrap();
    assert_eq!(settle(&mut watcher), "pit");
}

#[test]
fn a_file_that_keeps_growing_is_not_read() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("pit.gltf");
    export(&map, 22.0);
    let (_room, mut watcher) = watch(ModeName::Assault, &map);
    for length in 0..5 {
        fs::write(&map, " ".repeat(length)).unwrap();
        assert!(watcher.poll().is_none());
    }
}

#[test]
fn a_folder_or_a_campaign_goes_straight_to_the_map_that_is_new() {
    for mode in [ModeName::Deathmatch, ModeName::Campaign] {
        let folder = tempfile::tempdir().unwrap();
        let [first, second, third] = ["1.gltf", "2.gltf", "3.gltf"].map(|name| folder.path().join(name));
        export(&first, 15.0);
        export(&second, 16.0);
        let (_room, mut watcher) = watch(mode, folder.path());
        export(&second, 17.0);
        assert_eq!(settle(&mut watcher), "2");
        change(folder.path(), || export(&third, 18.0));
        assert_eq!(settle(&mut watcher), "3");
        change(folder.path(), || fs::write(folder.path().join("3.blend"), "").unwrap());
        assert_eq!(settle(&mut watcher), "unchanged");
    }
}
