//! Which parts may know which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::repository;

const GAMES: [&str; 3] = ["sortie-crypt", "sortie-flight", "sortie-shooter"];

/// Each crate of the workspace, with what it names as a dependency outside its tests.
fn dependencies() -> BTreeMap<String, BTreeSet<String>> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--format-version=1", "--no-deps", "--offline"]).current_dir(repository());
    let metadata: Value = serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
    let name = |it: &Value| it["name"].as_str().unwrap().to_owned();
    let entry = |package: &Value| {
        let all = package["dependencies"].as_array().unwrap();
        (name(package), all.iter().filter(|it| it["kind"] != "dev").map(name).collect())
    };
    metadata["packages"].as_array().unwrap().iter().map(entry).collect()
}

/// The Rust files under a folder that hold any of `words` ahead of their unit tests.
fn files_with(path: &Path, words: &[&str]) -> Vec<PathBuf> {
    if path.is_dir() {
        return path
            .read_dir()
            .unwrap()
            .flat_map(|entry| files_with(&entry.unwrap().path(), words))
            .collect();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    words.iter().any(|word| code.contains(word)).then(|| path.to_owned()).into_iter().collect()
}

#[track_caller]
fn assert_only_in(folder: &str, words: &[&str], allowed: &[&str]) {
    let folder = repository().join(folder);
    let mut files = files_with(&folder, words);
    files.retain(|file| !allowed.iter().any(|path| file.starts_with(folder.join(path))));
    assert!(files.is_empty(), "one of {words:?} is in {files:?}");
}

#[test]
fn each_crate_depends_only_on_the_layers_below_it() {
    for (name, uses) in dependencies() {
        let is_allowed = |other: &str| match name.as_str() {
            "sortie-core" | "sortie-storage" => false,
            "sortie-map" | "sortie-protocol" | "sortie-flight" | "sortie-toml" => other == "sortie-core",
            "sortie-crypt" => ["sortie-core", "sortie-toml"].contains(&other),
            "sortie-shooter" | "sortie-map-import" => ["sortie-core", "sortie-map"].contains(&other),
            "sortie-games" => GAMES.contains(&other) || ["sortie-core", "sortie-netclient"].contains(&other),
            "sortie-netclient" => ["sortie-core", "sortie-protocol", "sortie-storage"].contains(&other),
            "sortie-server" | "sortie" | "sortie-tests" => !["sortie", "sortie-tests"].contains(&other),
            _ => panic!("{name} has no place among the layers"),
        };
        for other in uses {
            assert!(!other.starts_with("sortie") || is_allowed(&other), "{name} uses {other}");
            assert!(!other.starts_with("bevy") || name == "sortie", "{name} uses {other}");
        }
    }
}

#[test]
fn no_rule_can_reach_a_socket_a_clock_a_thread_or_ambient_randomness() {
    let pure = "arrayvec base64 bincode glam hashbrown icu_properties image landmass libm percent-encoding rand \
                rand_pcg rapier3d recast-rs serde serde_json sha2 smallvec thiserror toml unicase \
                serde_path_to_error strsim unicode-normalization unicode-security";
    let dependencies = dependencies();
    for name in GAMES.into_iter().chain(["sortie-core", "sortie-map", "sortie-toml"]) {
        for other in dependencies[name].iter().filter(|other| !other.starts_with("sortie")) {
            assert!(pure.split(' ').any(|it| it == other), "is {other}, which {name} uses, free of them?");
        }
        let impure = ["std::net", "std::fs", "std::thread", "Instant", "SystemTime", "RandomState"];
        assert_only_in(&format!("shared/{}/src", name.trim_start_matches("sortie-")), &impure, &[]);
    }
}

#[test]
fn only_the_shells_touch_sockets_clocks_and_threads() {
    let worldly = ["UdpSocket", "TcpListener", "Instant", "SystemTime", "thread::", "tokio"];
    assert_only_in("shared/protocol/src", &worldly, &[]);
    assert_only_in("shared/netclient/src", &worldly, &["shell"]);
    assert_only_in("server/src", &worldly, &["host", "cli"]);
}

#[test]
fn the_servers_rooms_and_gateway_name_no_game() {
    let games = GAMES.map(|name| name.replace('-', "_"));
    assert_only_in("server/src", &games.each_ref().map(String::as_str), &["content", "config", "cli"]);
}
