//! Browsers' tunnels, with a native stand-in for the browser. The tests use several addresses of loopback, which only
//! Linux has without being told.
#![cfg(target_os = "linux")]

mod addresses;
mod cost;
mod floods;
mod play;
mod secrets;

use std::net::IpAddr;

use serde_json::Value;
use sortie_protocol::tunnel::{ChannelOffer, Credentials, Path, TunnelRequest};
use sortie_tests::{Blocked, Guest, Served, Tab, eventually};

use crate::admin::http;

const HERE: IpAddr = loopback(1);
const OPEN: Blocked = Blocked { up: false, down: false };
const PATHS: [Path; 2] = [Path::Socket, Path::Channel];

const fn loopback(host: u8) -> IpAddr {
    IpAddr::V4(std::net::Ipv4Addr::new(127, 0, 0, host))
}

/// Opens a tab, and waits until it plays on that path.
#[track_caller]
fn play_on(path: Path, served: &Served, guest: Guest) -> Tab {
    let tab = Tab::open(served.address, guest, (path == Path::Channel).then_some(OPEN)).unwrap();
    tab.wait_to_play_on(path);
    tab
}

/// A request whose offer is valid, and has no WebRTC behind it.
fn request_with_offer() -> TunnelRequest {
    let credentials = Credentials { ufrag: "abcd".into(), password: "p".repeat(22), fingerprint: [7; 32] };
    TunnelRequest { join: Guest::person("Half").request, offer: Some(ChannelOffer(credentials)) }
}

fn transport_name(path: Path) -> &'static str {
    match path {
        Path::Socket => "websocket",
        Path::Channel => "webrtc",
    }
}

/// The player of that name in the status, or null.
fn player(served: &Served, name: &str) -> Value {
    let token = std::fs::read_to_string(served.data_dir.join("admin.token")).unwrap();
    let status: Value =
        serde_json::from_str(&http(served.admin, "GET /v1/admin/status", token.trim()).1).unwrap();
    status["players"]
        .as_array()
        .unwrap()
        .iter()
        .find(|player| player["name"] == name)
        .cloned()
        .unwrap_or_default()
}

#[track_caller]
fn wait_for_status(served: &Served, name: &str, path: Path) {
    eventually(|| player(served, name)["transport"] == transport_name(path));
}

#[track_caller]
fn metric(served: &Served, series: &str) -> f64 {
    let text = http(served.admin, "GET /metrics", "").1;
    let line = text.lines().find_map(|line| line.strip_prefix("sortie_")?.strip_prefix(series));
    line.unwrap_or_else(|| panic!("no {series} in {text}")).trim().parse().unwrap()
}

fn tunnels(served: &Served, stage: &str) -> f64 {
    metric(served, &format!("tunnels{{stage=\"{stage}\"}}"))
}
