//! Spectators, the fetching of replays, and the page of matches. The tests use several addresses of loopback, which only
//! Linux has without being told.
#![cfg(target_os = "linux")]

mod page;
mod replays;
mod spectators;

use std::net::{IpAddr, Ipv4Addr};
use std::path::Path;

use serde_json::Value;
use sortie_netclient::ClientThread;
use sortie_protocol::feed::FeedRequest;
use sortie_protocol::{Phase, VERSION};
use sortie_tests::{Guest, Served, WatchingTab, eventually, server_command, write_map};

use crate::web_client::{Answer, get, plain};
use crate::{join, wait_for};

const PASSWORD: &str = "open:sesame-0451";

/// A request for the first room, with the password.
fn request() -> FeedRequest {
    FeedRequest { version: VERSION, password: Some(PASSWORD.into()), ..FeedRequest::default() }
}

/// Sends a request through a plain WebSocket, from `127.0.0.host`.
fn watch_from(host: u8, served: &Served, request: FeedRequest) -> WatchingTab {
    WatchingTab::open(served.address, IpAddr::V4(Ipv4Addr::new(127, 0, 0, host)), request)
}

/// Starts a deathmatch on a host's own map, which it writes to that folder.
fn serve_own_map(folder: &Path, args: &str) -> Served {
    let mut command =
        server_command(&format!("--bind 127.0.0.1 --port 0 --seed 1 --mode deathmatch {args} --map"));
    Served::by(command.arg(write_map(folder)))
}

/// Joins under that name, and waits until the round has been played for a moment.
fn play(served: &Served, name: &str) -> ClientThread {
    let mut guest = Guest::person(name).on_autopilot();
    guest.request.password = Some(PASSWORD.into());
    let player = join(served.address, guest);
    wait_for(&player, |client| matches!(client.room().phase, Phase::Playing { .. }));
    let snapshots = player.with(|client, _| client.stats().snapshots);
    wait_for(&player, |client| client.stats().snapshots > snapshots + 15);
    player
}

/// Has the host end the round, and gives its record.
fn abandon_round(served: &Served) -> Value {
    served.admin("restart --json").json(0);
    let mut record = Value::Null;
    eventually(|| {
        record = served.admin("matches --json").json(0)["matches"][0].take();
        record["replay"].is_string()
    });
    record
}

/// Asks over plain HTTP, and under a public name, as a visitor from elsewhere does.
fn visit(served: &Served, path: &str) -> Answer {
    get(plain(served.address), path, &[])
}

fn holds(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}
