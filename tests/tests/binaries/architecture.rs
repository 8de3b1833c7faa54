//! Checks which crates and modules may depend on which.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::repository;

const GAMES: [&str; 3] = ["sortie-crypt", "sortie-flight", "sortie-shooter"];

/// Returns the direct dependencies of each crate in the workspace, leaving out those of its tests.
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

/// Returns the name of every package that `cargo tree` lists for the client, with those flags.
fn client_packages(flags: &[&str]) -> BTreeSet<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["tree", "--package=sortie", "--prefix=none", "--offline"]).args(flags);
    let output = cargo.current_dir(repository()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let lines = String::from_utf8(output.stdout).unwrap();
    lines.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned).collect()
}

/// Lists every file under `path`, or `path` itself if it is a file.
fn files_under(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.to_owned()];
    }
    path.read_dir().unwrap().flat_map(|entry| files_under(&entry.unwrap().path())).collect()
}

/// Reads a source file up to its unit tests.
fn code_of(file: &Path) -> String {
    let text = std::fs::read_to_string(file).unwrap();
    text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()
}

/// Fails if any of `words` appears under `folder`, other than in unit tests or under an `allowed` path.
#[track_caller]
fn assert_only_in(folder: &str, words: &[&str], allowed: &[&str]) {
    let folder = repository().join(folder);
    assert!(folder.exists(), "there is no {}", folder.display());
    let mut files = files_under(&folder);
    files.retain(|file| !allowed.iter().any(|path| file.starts_with(folder.join(path))));
    files.retain(|file| {
        let code = code_of(file);
        words.iter().any(|word| code.contains(word))
    });
    assert!(files.is_empty(), "one of {words:?} is in {files:?}");
}

/// For each top-level module of a crate, the other top-level modules that it names.
type ImportGraph = BTreeMap<String, BTreeSet<String>>;

/// Builds the client's import graph. Unit tests are left out.
fn client_imports() -> ImportGraph {
    let root = repository().join("client/src");
    let mut graph = ImportGraph::new();
    for file in files_under(&root) {
        if file.extension().is_none_or(|extension| extension != "rs") || file.ends_with("tests.rs") {
            continue;
        }
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let modules: Vec<_> = path.iter().filter(|part| *part != "mod").collect();
        let top_level = modules[0].to_str().unwrap();
        let mut names = names_at_crate_root(&code_of(&file), modules.len());
        names.remove(top_level);
        graph.entry(top_level.to_owned()).or_default().extend(names);
    }
    graph
}

/// Finds the first segment of each path that starts at the crate's root, in the code of a module that is
/// `depth` levels below the root. Such a path starts with `crate::`, or with `depth` times `super::`.
fn names_at_crate_root(code: &str, depth: usize) -> BTreeSet<String> {
    let lines: Vec<_> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = lines.join("\n").replace(&"super::".repeat(depth), "crate::");
    let first_segment = |path: &str| -> String {
        path.trim_start().chars().take_while(|letter| letter.is_alphanumeric() || *letter == '_').collect()
    };
    let mut names = BTreeSet::new();
    for path in code.split("crate::").skip(1) {
        // The path may be a group, such as `{a::{b, c}, d}`, each member of which starts at the root.
        names.insert(first_segment(path));
        let mut nesting = 0;
        for (index, letter) in path.char_indices() {
            match letter {
                '{' => nesting += 1,
                '}' => nesting -= 1,
                _ => {}
            }
            if nesting == 0 {
                break;
            }
            if nesting == 1 && matches!(letter, '{' | ',') {
                names.insert(first_segment(&path[index + 1..]));
            }
        }
    }
    names.remove("");
    names
}

/// Returns a shortest circle of imports that leads from `start` back to it, if there is one.
fn circle_through<'a>(graph: &'a ImportGraph, start: &'a str) -> Option<Vec<&'a str>> {
    let mut paths = VecDeque::from([vec![start]]);
    let mut visited = BTreeSet::new();
    while let Some(path) = paths.pop_front() {
        for next in &graph[*path.last().unwrap()] {
            let longer = [path.as_slice(), &[next.as_str()]].concat();
            if next == start {
                return Some(longer);
            }
            if visited.insert(next) {
                paths.push_back(longer);
            }
        }
    }
    None
}

#[test]
fn each_crate_depends_only_on_the_layers_below_it() {
    for (name, uses) in dependencies() {
        let is_allowed = |other: &str| match name.as_str() {
            "sortie-core" | "sortie-storage" | "sortie-bundler" => false,
            "sortie-map" | "sortie-protocol" | "sortie-flight" | "sortie-toml" => other == "sortie-core",
            "sortie-crypt" => ["sortie-core", "sortie-toml"].contains(&other),
            "sortie-shooter" | "sortie-map-import" => ["sortie-core", "sortie-map"].contains(&other),
            "sortie-games" => GAMES.contains(&other) || ["sortie-core", "sortie-netclient"].contains(&other),
            "sortie-replay" => ["sortie-core", "sortie-storage"].contains(&other),
            "sortie-netclient" => {
                ["sortie-core", "sortie-protocol", "sortie-replay", "sortie-storage"].contains(&other)
            }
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
    let pure = "arrayvec base64 bincode bitflags glam hashbrown icu_properties image libm \
                percent-encoding rand rand_pcg rapier3d rustc-hash serde serde_json serde_path_to_error sha2 \
                smallvec strsim thiserror toml unicase unicode-normalization unicode-security";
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
    assert_only_in("shared/netclient/src", &worldly, &["shell", "browser"]);
    assert_only_in("server/src", &worldly, &["host", "cli"]);
}

#[test]
fn the_servers_rooms_and_gateway_name_no_game() {
    let games = GAMES.map(|name| name.replace('-', "_"));
    assert_only_in("server/src", &games.each_ref().map(String::as_str), &["content", "config", "cli"]);
}

#[test]
fn the_client_links_the_server_and_recast_only_with_the_hosting_feature() {
    let with_hosting = client_packages(&[]);
    let without_hosting = client_packages(&["--no-default-features"]);
    for package in ["sortie-server", "sortie-map-import", "recast-rs", "recastnavigation-sys"] {
        assert!(with_hosting.contains(package), "the default client lacks {package}");
        assert!(!without_hosting.contains(package), "the client has {package} without hosting");
    }
    assert_only_in("client/src", &["sortie_server"], &["session/hosting.rs"]);
}

#[test]
fn only_the_clients_platform_folder_knows_what_it_is_built_for() {
    let conditions = ["target_family", "target_arch", "target_os", "(unix", "(windows"];
    assert_only_in("client/src", &conditions, &["platform"]);
    let browser_only = ["web_sys", "js_sys", "wasm_bindgen", "gloo_", "BrowserClient"];
    assert_only_in("client/src", &browser_only, &["platform/browser"]);
    assert_only_in("shared/netclient/src", &browser_only, &["browser", "lib.rs"]);
    // These compile for a browser, and then fail or panic there.
    let desktop_only =
        ["std::fs", "std::thread", "std::time::Instant", "Duration, Instant", "SystemTime", ", Clipboard>"];
    assert_only_in(
        "client/src",
        &desktop_only,
        &["platform/desktop", "settings/tests.rs", "ghosts/tests.rs"],
    );
}

#[test]
fn the_clients_games_reach_the_network_only_through_round() {
    let network = ["sortie_netclient", "sortie_protocol", "sortie_server", "std::net"];
    let imports = client_imports();
    for game in GAMES.map(|name| name.trim_start_matches("sortie-")) {
        assert_only_in(&format!("client/src/{game}"), &network, &[]);
        assert!(imports[game].contains("round"), "{game} does not use round");
        for module in ["session", "screens"] {
            assert!(!imports[game].contains(module), "{game} uses {module}; add what it needs to round");
        }
    }
}

#[test]
fn the_clients_modules_import_each_other_in_no_circle() {
    let graph = client_imports();
    for (module, names) in &graph {
        for name in names {
            assert!(graph.contains_key(name), "{module} takes {name} from main.rs, which uses every module");
        }
    }
    let circles = graph.keys().filter_map(|module| circle_through(&graph, module));
    let circles: Vec<_> = circles.map(|circle| circle.join(" -> ")).collect();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn the_search_for_circles_follows_every_form_of_path() {
    let graph_with = |code_of_c: &str| {
        let sources = [
            ("a", "use crate::{\n    d::{c, e},\n    b,\n};", 1),
            ("b", "use super::a;\nfn f() { super::super::c::g(x, a); }", 2),
            ("c", code_of_c, 1),
            ("d", "", 1),
        ];
        ImportGraph::from(sources.map(|(name, code, depth)| (name.into(), names_at_crate_root(code, depth))))
    };
    assert_eq!(circle_through(&graph_with("/// See [`crate::a`]."), "a"), None);
    assert_eq!(circle_through(&graph_with("use crate::a::A;"), "a").unwrap(), ["a", "b", "c", "a"]);
    assert_eq!(circle_through(&graph_with("use super::{d, b};"), "b").unwrap(), ["b", "c", "b"]);
}
