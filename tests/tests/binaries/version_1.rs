//! The files that version 1 stored, and those that a later version might.

use std::fs;
use std::time::Duration;

use serde_json::json;
use sortie_core::Tick;
use sortie_netclient::Dialler;
use sortie_shooter::{Shooter, Weapon};
use sortie_tests::{Finished, Guest, Served, server_command};
use tempfile::TempDir;

use crate::{dialler, join, repository, write};

const SERVE: &str = "--bind 127.0.0.1 --port 0 --config";

fn copy_of(name: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    for file in repository().join("tests/version-1").join(name).read_dir().unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

#[test]
fn a_server_opens_its_files_whole_and_a_client_still_knows_it() {
    let (data, home) = (copy_of("server"), copy_of("client"));
    let mut served = Served::by(server_command(SERVE).arg(data.path().join("sortie.toml")));
    // The token that `admin` gives is the original, and not the server's copy.
    served.data_dir = repository().join("tests/version-1/server");
    assert_eq!(
        served.admin("bans --json").json(0)["bans"],
        json!([
            {"address": "192.0.2.7/32", "name": "Mallory", "reason": "spam", "until": null},
            {"address": "2001:db8::/56", "name": "", "reason": "", "until": "2999-01-01T00:00:00Z"},
        ])
    );

    let known = fs::read_to_string(home.path().join("known_servers")).unwrap();
    let known = known.replace("127.0.0.1:7777", &served.address.to_string());
    let file = write(&home, "known_servers", &known);
    let dialler = Dialler { known_servers: Some(file.clone()), ..dialler(served.address) };
    let mut request = Guest::person("Ada").request;
    request.password = Some("sesame".into());
    dialler.join(&request).unwrap();
    assert_eq!(fs::read_to_string(file).unwrap(), known, "it took the server for a new one");

    let info = dialler.info().unwrap();
    let rooms = info.rooms.iter().map(|it| (&*it.name, &*it.mode, &*it.map, it.max_players));
    assert_eq!((&*info.name, info.password), ("Ours", true));
    assert_eq!(
        rooms.collect::<Vec<_>>(),
        [("deathmatch", "deathmatch", "field", 12), ("party", "crypt", "The hall", 8)]
    );
}

#[test]
fn a_config_that_changes_every_tuning_key_is_played_as_it_says() {
    let data = copy_of("server");
    let served = Served::by(server_command(SERVE).arg(data.path().join("tuned.toml")));
    join(served.address, Guest::person("Ada")).with(|client, _| {
        let avatar = client.view::<Shooter>(Duration::ZERO).unwrap().own.to.avatar;
        assert_eq!((avatar.health, avatar.arsenal.rounds(Weapon::Rifle)), (101, Some((31, 181))));
        let replica = client.replica::<Shooter>().unwrap();
        assert_eq!((replica.score_limit(), replica.time_limit()), (Some(21), Some(Tick(18_001))));
        assert_eq!((replica.waves(), replica.reveals_guards()), (6, true));
    });
}

#[test]
fn a_level_and_a_map_mean_what_they_did() {
    let check = |name| {
        let file = repository().join("tests/version-1/server").join(name);
        Finished::of(server_command("check --json").arg(file)).json(0)
    };
    assert_eq!(check("hall.toml")["solution"], "EEEEEEEE");
    let map = check("field.gltf");
    // Both of its spawns are used, and they are topped up as they are so few.
    let counts = ["triangles", "placed_spawns", "spawns", "waypoints", "pickups"].map(|it| &map[it]);
    assert_eq!(counts, [4, 2, 8, 1, 4]);
}

#[test]
fn a_file_from_a_newer_version_stops_the_server_and_is_left_untouched() {
    for name in ["sortie.toml", "bans.toml", "hall.toml"] {
        let (data, text) = (copy_of("server"), "a_later_key = 1\nversion = 2\n");
        let file = write(&data, name, text);
        let finished = Finished::of(server_command(SERVE).arg(data.path().join("sortie.toml")));
        let words = [name, "line 2", "newer Sortie"];
        assert!(words.iter().all(|it| finished.complaint().contains(it)), "{finished:?}");
        assert_eq!(fs::read_to_string(file).unwrap(), text);
    }
}

#[test]
fn a_newer_list_of_known_servers_stops_a_join_and_is_left_untouched() {
    let (served, home) = (Served::start("--mode flight"), TempDir::new().unwrap());
    let file = write(&home, "known_servers", "version 2\n");
    let dialler = Dialler { known_servers: Some(file.clone()), ..dialler(served.address) };
    let refusal = dialler.join(&Guest::person("Ada").request).err().unwrap();
    assert!(refusal.to_string().contains("newer Sortie"), "{refusal}");
    assert_eq!(fs::read_to_string(file).unwrap(), "version 2\n");
}
