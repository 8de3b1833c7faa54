//! Tests of the real binaries, on loopback and the real clock.
#![cfg(test)]

mod admin;
#[cfg(unix)]
mod agones;
mod architecture;
mod archive;
mod bake_cache;
mod bans;
mod browsers;
mod campaign;
mod certificates;
mod config;
mod config_typing;
mod console;
mod downloads;
mod endurance;
#[cfg(unix)]
mod finding_the_server;
mod hosting;
mod lan;
mod map_folders;
mod map_pictures;
mod map_reload;
mod map_scale;
mod maps;
mod matches;
mod narrow_paths;
mod page;
mod proxy;
mod refusals;
mod resilience;
mod teams;
mod tls;
mod tools;
mod tunnels;
mod version_1;
mod viewer_flags;
mod watchers;
mod watching;
mod web_client;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::Value;
use sortie_netclient::{Client, ClientThread, Dialler, UdpClient};
use sortie_tests::Guest;
use tempfile::TempDir;

fn dialler(address: SocketAddr) -> Dialler {
    Dialler::new(address.into())
}

/// Connects a client in this process, on its own thread as the game's is.
fn connect(address: SocketAddr, guest: Guest) -> ClientThread {
    let client = Client::new(dialler(address).join(&guest.request).unwrap(), guest.games, Duration::ZERO);
    let client = if guest.has_autopilot { client.with_autopilot(1) } else { client };
    let client = if guest.resumes { client.with_resume() } else { client };
    ClientThread::spawn(UdpClient::new(client, address).unwrap().with_dialler(dialler(address))).unwrap()
}

/// Connects a client, waits for its first snapshot, and reports it ready.
fn join(address: SocketAddr, guest: Guest) -> ClientThread {
    let online = connect(address, guest);
    wait_for(&online, |client| client.stats().snapshots > 0);
    online.with(|client, _| client.ready());
    online
}

/// Polls until the condition holds of the client. Panics if it never does, or if the client is disconnected.
#[track_caller]
fn wait_for(online: &ClientThread, mut holds: impl FnMut(&mut Client) -> bool) {
    let start = Instant::now();
    loop {
        let (held, ended) = online.with(|client, _| (holds(client), client.ended().cloned()));
        if held {
            return;
        }
        assert!(ended.is_none() && start.elapsed().as_secs() < 120, "it did not happen; ended: {ended:?}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
fn number(report: &Value, field: &str) -> f64 {
    report[field].as_f64().unwrap_or_else(|| panic!("no {field} in {report}"))
}

fn write(folder: &TempDir, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

fn repository() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..")
}
