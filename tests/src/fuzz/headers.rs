//! Fuzzes the HTTP headers that say who sent a request, and from which page.

use std::net::{IpAddr, SocketAddr};

use sortie_server::Caller;
use tungstenite::http::{HeaderMap, HeaderValue};

const NAMES: [&str; 5] = ["x-forwarded-for", "x-forwarded-proto", "x-forwarded-host", "host", "origin"];
const PROXY: [u8; 4] = [10, 0, 0, 1];
const PLAYER: [u8; 4] = [192, 0, 2, 7];

/// Each line of the input is the value of the next header in [`NAMES`], which then repeat.
pub(super) fn run(bytes: &[u8]) {
    let mut sent = HeaderMap::new();
    for (name, line) in NAMES.iter().cycle().zip(bytes.split(|&byte| byte == b'\n')) {
        if let Ok(value) = HeaderValue::from_bytes(line) {
            sent.append(*name, value);
        }
    }
    let proxies = [IpAddr::from(PROXY).into()];
    let from = |peer| Caller::direct(SocketAddr::from((peer, 50_000)), ([10, 0, 0, 9], 7777).into(), false);

    // Nothing that a player sends directly is believed.
    let mut seen = sent.clone();
    assert_eq!(from(PLAYER).behind_proxies(&proxies, &mut seen), from(PLAYER));
    assert_eq!(seen, sent);

    // Nor is it once the proxy has added the player's address.
    seen.append(NAMES[0], HeaderValue::from_static("192.0.2.7"));
    let caller = from(PROXY).behind_proxies(&proxies, &mut seen);
    assert_eq!(caller.address, IpAddr::from(PLAYER));
    if caller.origin_is_this_site(&seen) && seen.contains_key("origin") {
        assert!(seen.contains_key("host"));
    }

    let claimed = from(PROXY).behind_proxies(&proxies, &mut sent).address;
    assert_eq!(claimed, claimed.to_canonical());
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let requests = [
        "198.51.100.1, 10.0.0.1\nhttps\ngame.example.org\ninside:7777\nhttps://game.example.org",
        "[2001:db8::1]:4000\nws\n\n[fd00::1]:7777\nhttp://[fd00::1]:7777\n::ffff:192.0.2.9",
    ];
    requests.map(Vec::from).into()
}
