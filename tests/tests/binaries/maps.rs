//! Tests of how a host's own map is checked, served, downloaded and cached.

use std::fs;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sortie_core::{Attachment, FileId};
use sortie_map::{Limit, MapFile, Model};
use sortie_map_import::Blockout;
use sortie_netclient::{Client, ClientThread, FileFetcher, UdpClient};
use sortie_server::{Config, Host, Listen, Playlist, RoomConfig, Server};
use sortie_shooter::{BotSkill, MapChoice, Rules, Setup, Shooter};
use sortie_tests::{Finished, Guest, Served, server_command, write_map};

use crate::{dialler, join, number, wait_for};

pub(crate) fn check(map: &Path) -> Finished {
    Finished::of(server_command("check --json").arg(map))
}

pub(crate) fn run_bots(address: impl ToString, count: u8, data: &Path) -> Finished {
    let args = format!("bots --json --seconds 0.1 --count {count} --connect {}", address.to_string());
    Finished::of(server_command(&args).arg("--data-dir").arg(data))
}

/// Joins a room, and returns how far its map measures along x.
pub(crate) fn played_width_m(served: &Served, room: &str) -> f32 {
    let player = join(served.address, Guest::person("Ada").room(room));
    let (low, high) = player.with(|client, _| client.replica::<Shooter>().unwrap().map.solid.bounds());
    ((high.x - low.x) * 100.0).round() / 100.0
}

/// Starts a server in this process whose round names `id`. It serves `files`, which need not match their ids.
pub(crate) fn offering(id: FileId, files: &[(FileId, &[u8])]) -> Host {
    let (difficulty, tuning) = Default::default();
    let mut setup = Setup {
        map: "foundry".into(),
        rules: Rules::Deathmatch,
        difficulty,
        bot_skill: BotSkill::Mixed,
        tuning,
        chapter: None,
    };
    let map = setup.load().unwrap();
    setup.map = MapChoice::from_file("odd".into(), Attachment::new(id, Arc::new(())));
    let playlist = Playlist::of("deathmatch", "odd", move |_| Shooter::new(map.clone(), setup.clone(), 1));
    let playlist = files.iter().fold(playlist, |playlist, &(id, bytes)| playlist.serving(id, bytes.into()));
    let server = Server::new(Config::new(vec![RoomConfig::new("odd", playlist)], 1)).unwrap();
    Host::start(server, &Listen { bind: Some(Ipv4Addr::LOCALHOST.into()), ..Listen::default() }).unwrap()
}

#[test]
fn bots_download_a_map_and_keep_it_and_fetch_a_damaged_copy_again() {
    let [folder, data] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let map = write_map(folder.path());
    let checked = check(&map);
    let report = checked.json(0);
    assert_eq!(["triangles", "spawns"].map(|it| number(&report, it)), [2.0, 16.0]);
    assert!(matches!(report["warnings"].as_array().unwrap().as_slice(), [text] if text.is_string()));
    assert!(checked.stderr.contains("\"Spawn.lost\" at [50.0, 0.0, 0.0] is unreachable"), "{checked:?}");

    let served = Served::by(server_command("--bind 127.0.0.1 --port 0 --mode deathmatch --map").arg(&map));
    let cached = data.path().join("downloads").join(report["sha256"].as_str().unwrap());
    assert_eq!(run_bots(served.address, 8, data.path()).json(0)["joined"], 8);
    let bytes = fs::read(&cached).unwrap();

    let without_it = offering(FileId::of(&bytes), &[]);
    assert_eq!(run_bots(without_it.address(), 1, data.path()).json(0)["joined"], 1);

    fs::write(&cached, vec![0; bytes.len()]).unwrap();
    assert_eq!(run_bots(served.address, 1, data.path()).json(0)["joined"], 1);
    assert_eq!(fs::read(&cached).unwrap(), bytes);
}

#[test]
fn a_room_full_behind_one_address_gets_the_map_and_those_that_share_files_load_it_once() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = sortie_server::read_map(&write_map(folder.path())).unwrap().file.bytes.clone();
    let id = FileId::of(&bytes);
    let host = offering(id, &[(id, &bytes)]);
    let shared = FileFetcher::new(None);
    let arrive = |index: usize| {
        let guest = Guest::bot();
        let client =
            Client::new(dialler(host.address()).join(&guest.request).unwrap(), guest.games, Duration::ZERO);
        let files = if index < 2 { shared.clone() } else { FileFetcher::new(None) };
        ClientThread::spawn(UdpClient::new(client, host.address()).unwrap().with_files(files)).unwrap()
    };
    let map_of = |online: &ClientThread| {
        wait_for(online, |client| client.stats().snapshots > 0);
        online.with(|client, _| client.replica::<Shooter>().unwrap().map.clone())
    };
    let clients: Vec<_> = (0..16).map(arrive).collect();
    let maps: Vec<_> = clients.iter().map(map_of).collect();
    assert!(Arc::ptr_eq(&maps[0], &maps[1]) && !Arc::ptr_eq(&maps[1], &maps[2]));
}

#[test]
fn a_client_that_is_sent_a_bad_map_says_why_and_keeps_nothing() {
    let [folder, data] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let map = write_map(folder.path());
    let valid = sortie_server::read_map(&map).unwrap().file.bytes.clone();
    let text = fs::read_to_string(map).unwrap();
    let cut = &valid[..valid.len() - 9];
    let outside = text.replace("floor%20", "../");
    let id = FileId::of(&valid);
    let zeros = vec![0; valid.len()];
    let model = Model::read_self_contained(&valid).unwrap().to_glb().unwrap();
    let mut prepared = Blockout::floor(8.0).prepare().unwrap();
    prepared.navmesh.polygons[0].truncate(2);
    let forged = MapFile::encode(model.clone(), &prepared);
    for (id, bytes, words) in [
        (FileId::of(cut), Some(cut), "the map is cut short"),
        (FileId::of(outside.as_bytes()), Some(outside.as_bytes()), "outside its folder"),
        (FileId::of(text.as_bytes()), Some(text.as_bytes()), "must hold all its files"),
        (FileId::of(&model), Some(&model), "was not prepared"),
        (FileId::of(&forged), Some(&forged), "too few or too many corners"),
        (id, Some(&zeros), "does not match its SHA-256"),
        (id, Some(cut), "it stopped at"),
        (id, None, "404"),
        (FileId { size: 1 << 40, ..id }, None, "over the limit"),
    ] {
        let host = offering(id, bytes.map(|bytes| (id, bytes)).as_slice());
        let finished = run_bots(host.address(), 1, data.path());
        assert!(finished.complaint().contains(words), "{finished:?}");
    }
    assert!(!data.path().join("downloads").exists());
}

#[cfg(unix)]
#[test]
fn a_map_cannot_make_its_host_read_past_its_folder_or_its_limit() {
    let [folder, elsewhere] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let map = write_map(folder.path());
    let buffer = folder.path().join("floor data.bin");
    let assert_refused = |words: &str| {
        let hosted = Finished::of(server_command("--bind 127.0.0.1 --port 0 --map").arg(&map));
        for finished in [check(&map), hosted] {
            let complaint = finished.complaint();
            assert!(complaint.contains("Open field.gltf: ") && complaint.contains(words), "{complaint}");
        }
    };
    fs::rename(&buffer, elsewhere.path().join("secret")).unwrap();
    assert_refused("needs the file \"floor data.bin\"");
    std::os::unix::fs::symlink(elsewhere.path().join("secret"), &buffer).unwrap();
    assert_refused("leads outside the map's folder");
    fs::File::create(&map).unwrap().set_len(Limit::BYTES.max + 1).unwrap();
    assert_refused("bytes, over the limit");
}
