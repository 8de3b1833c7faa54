//! What a server tells its host at start: the links to open, and what friends need.

use sortie_server::{Host, Listen, Reach, is_in_container};

/// The ports from 1024 up to which browsers refuse to connect (the Fetch Standard's "bad ports").
const BLOCKED_BY_BROWSERS: [u16; 19] = [
    1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061, 6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679,
    6697, 10080,
];

pub(super) fn log(host: &Host, listen: &Listen) {
    if !host.has_browser_client() {
        tracing::warn!(
            "there is no browser client in {}, so only the desktop game can join; run `make web`, or give --web DIR",
            host.web_dir().display()
        );
    }
    let links = host.links();
    for link in &links {
        let place = match link.reach {
            Reach::Internet => "from anywhere",
            Reach::LocalNetwork => "on your network",
            Reach::ThisMachine => "on this machine",
        };
        tracing::info!(link = %link.url, "play {place}");
    }
    if listen.public_url.is_some() {
        return;
    }
    let outside = listen.published.unwrap_or(host.address());
    let port = outside.port();
    if BLOCKED_BY_BROWSERS.contains(&port) {
        tracing::warn!("browsers refuse to open port {port}; choose another");
    }
    if outside.ip().is_loopback() {
        tracing::info!("the port is open only to this machine, so friends cannot join");
        return;
    }
    if is_in_container() && links.iter().all(|link| link.reach == Reach::ThisMachine) {
        let unknown_port = if listen.published.is_none() { ", and the port that you published" } else { "" };
        tracing::info!(
            "a container cannot see its machine's address: friends put that in the link{unknown_port}; \
             SORTIE_PUBLIC_URL sets the link"
        );
    }
    tracing::info!(
        "friends beyond your router need your public address in the link, and port {port} forwarded for TCP and UDP"
    );
}
