//! Who sent an HTTP request, and from which page.

use std::net::{IpAddr, SocketAddr};

use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderValue};
use ipnet::IpNet;
use url::Url;

const FORWARDED_FOR: &str = "x-forwarded-for";
const FORWARDED_PROTO: &str = "x-forwarded-proto";
const FORWARDED_HOST: &str = "x-forwarded-host";
/// Any of these shows that a request has been through a proxy, trusted or not.
const PROXY_HEADERS: [&str; 6] =
    [FORWARDED_FOR, FORWARDED_PROTO, FORWARDED_HOST, "forwarded", "x-real-ip", "via"];

/// The sender of a request. Every request has one, which a handler takes as `Extension<Caller>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caller {
    /// The player's address, through a trusted proxy too. An IPv4 address is never in IPv6's form.
    pub address: IpAddr,
    /// This machine's end of the connection.
    pub(super) local: SocketAddr,
    /// Whether the player's own connection has TLS.
    pub(super) is_secure: bool,
    /// Whether a trusted proxy passed the request on. The port in its `Host` is then the proxy's.
    pub(super) is_proxied: bool,
}

impl Caller {
    /// The other end of a connection.
    pub fn direct(peer: SocketAddr, local: SocketAddr, is_secure: bool) -> Self {
        let local = SocketAddr::new(local.ip().to_canonical(), local.port());
        Self { address: peer.ip().to_canonical(), local, is_secure, is_proxied: false }
    }

    /// If this caller is a trusted proxy, the player for whom it speaks. `Host` is set to the one that they asked for.
    pub fn behind_proxies(mut self, proxies: &[IpNet], headers: &mut HeaderMap) -> Self {
        if !self.is_one_of(proxies) {
            return self;
        }
        self.is_proxied = headers.contains_key(FORWARDED_FOR) || headers.contains_key(FORWARDED_PROTO);
        if let Some(scheme) = entries(headers, FORWARDED_PROTO).next() {
            self.is_secure = ["https", "wss"].iter().any(|secure| scheme.eq_ignore_ascii_case(secure));
        }
        // Each proxy adds its own caller at the end. All before the first stranger is that stranger's word.
        for entry in entries(headers, FORWARDED_FOR).rev() {
            let Some(address) = parse_address(entry) else { break };
            self.address = address;
            if !self.is_one_of(proxies) {
                break;
            }
        }
        let host = entries(headers, FORWARDED_HOST).next().and_then(|host| HeaderValue::from_str(host).ok());
        if let Some(host) = host {
            headers.insert(HOST, host);
        }
        self
    }

    pub(super) fn is_one_of(&self, ranges: &[IpNet]) -> bool {
        ranges.iter().any(|range| range.contains(&self.address))
    }

    /// Whether the request has crossed no network. One that a proxy on this machine has passed on also comes from
    /// loopback, but it names another host or says that it was forwarded.
    pub(super) fn stays_on_this_machine(&self, headers: &HeaderMap) -> bool {
        let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        let names_loopback = host.split(':').next() == Some("localhost")
            || parse_address(host).is_some_and(|address| address.is_loopback());
        let is_forwarded = PROXY_HEADERS.iter().any(|name| headers.contains_key(*name));
        self.address.is_loopback() && names_loopback && !is_forwarded
    }

    /// Whether a request comes from this server's own page, or from a program that is no browser and so sends no
    /// `Origin`. A page cannot forge that header.
    pub fn origin_is_this_site(&self, headers: &HeaderMap) -> bool {
        let Some(origin) = headers.get(ORIGIN) else { return true };
        let Some(origin) = origin.to_str().ok().and_then(|text| Url::parse(text).ok()) else { return false };
        let Some(host) = headers.get(HOST).and_then(|host| host.to_str().ok()) else { return false };
        // A secure page may be behind a proxy that we were not told of, so its requests may come as plain HTTP.
        let is_our_scheme = origin.scheme() == "https" || (origin.scheme() == "http" && !self.is_secure);
        let site = Url::parse(&format!("{}://{host}", origin.scheme()));
        is_our_scheme && site.is_ok_and(|site| site.origin() == origin.origin())
    }
}

/// The entries of a header that is a list, over all its lines. One that is not text is given as empty.
fn entries<'a>(headers: &'a HeaderMap, name: &'static str) -> impl DoubleEndedIterator<Item = &'a str> {
    let entries =
        headers.get_all(name).into_iter().flat_map(|line| line.as_bytes().split(|&byte| byte == b','));
    entries.map(|entry| str::from_utf8(entry).unwrap_or_default().trim())
}

/// Some proxies write the port too.
fn parse_address(entry: &str) -> Option<IpAddr> {
    let with_port = || entry.parse::<SocketAddr>().ok().map(|address| address.ip());
    Some(entry.trim_matches(['[', ']']).parse().ok().or_else(with_port)?.to_canonical())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn caller(address: &str, is_secure: bool) -> Caller {
        let peer = SocketAddr::new(address.parse().unwrap(), 50_000);
        Caller::direct(peer, ([10, 0, 0, 9], 7777).into(), is_secure)
    }

    fn headers(lines: &[(&'static str, &str)]) -> HeaderMap {
        let mut headers = HeaderMap::new();
        for (name, value) in lines {
            headers.append(*name, HeaderValue::from_bytes(value.as_bytes()).unwrap());
        }
        headers
    }

    fn proxies() -> [IpNet; 1] {
        ["10.0.0.0/30".parse().unwrap()]
    }

    #[test]
    fn only_a_trusted_proxy_is_believed() {
        let sent = headers(&[
            ("host", "inside"),
            (FORWARDED_FOR, "192.0.2.7"),
            (FORWARDED_PROTO, "https"),
            (FORWARDED_HOST, "game.example.org"),
        ]);
        let mut seen = sent.clone();
        let stranger = caller("10.0.0.4", false);
        assert_eq!(stranger.behind_proxies(&proxies(), &mut seen), stranger);
        assert_eq!(seen, sent);

        let player = caller("::ffff:10.0.0.1", false).behind_proxies(&proxies(), &mut seen);
        assert_eq!(player, Caller { is_proxied: true, ..caller("192.0.2.7", true) });
        assert_eq!(seen[HOST], "game.example.org");
    }

    #[test]
    fn nothing_that_a_player_writes_before_the_proxys_entry_counts() {
        for (lines, player) in [
            (&["192.0.2.7"][..], "192.0.2.7"),
            (&["198.51.100.1, 192.0.2.7"], "192.0.2.7"),
            (&["10.0.0.2", "192.0.2.7:4000"], "192.0.2.7"),
            (&["é, 192.0.2.7 , 10.0.0.2"], "192.0.2.7"),
            (&["[2001:db8::1]:4000"], "2001:db8::1"),
            (&["::ffff:192.0.2.7"], "192.0.2.7"),
            (&["198.51.100.1, unknown"], "10.0.0.1"),
            (&[], "10.0.0.1"),
        ] {
            let mut sent = headers(&lines.iter().map(|line| (FORWARDED_FOR, *line)).collect::<Vec<_>>());
            let seen = caller("10.0.0.1", false).behind_proxies(&proxies(), &mut sent);
            assert_eq!(seen.address.to_string(), player, "{lines:?}");
        }
    }

    #[test]
    fn no_mix_of_claims_changes_whom_the_proxy_names_or_makes_another_page_ours() {
        let pieces =
            [",", " ", "10.0.0.1", "::1", "[", "]", ":", "80", "é", "@", "/", "http://", "example.net"];
        let mut rng = sortie_core::Rng::new(1);
        let mut claim = || (0..8).map(|_| pieces[rng.seed() as usize % pieces.len()]).collect::<String>();
        for _ in 0..2000 {
            let forwarded = format!("{}, 192.0.2.7", claim());
            let origin = format!("http://{}", claim());
            let mut sent =
                headers(&[(FORWARDED_FOR, &forwarded), ("origin", &origin), ("host", "example.org")]);
            let seen = caller("10.0.0.1", false).behind_proxies(&proxies(), &mut sent);
            assert_eq!(seen.address.to_string(), "192.0.2.7", "{forwarded}");
            assert!(!seen.origin_is_this_site(&sent), "{origin}");
        }
    }

    #[test]
    fn a_page_is_ours_only_if_it_has_the_host_and_port_that_were_asked() {
        for (origin, host, is_secure, is_ours) in [
            ("http://192.0.2.1:7777", "192.0.2.1:7777", false, true),
            ("http://[fd00::1]:7777", "[fd00::1]:7777", false, true),
            ("https://game.example.org", "Game.Example.org:443", true, true),
            ("https://game.example.org", "game.example.org", false, true),
            ("http://game.example.org:7777", "game.example.org:7777", true, false),
            ("http://game.example.org:8080", "game.example.org:7777", false, false),
            ("http://game.example.org.example.net", "game.example.org", false, false),
            ("file://game.example.org", "game.example.org", false, false),
            ("null", "game.example.org", false, false),
            ("", "", false, false),
        ] {
            let sent = headers(&[("origin", origin), ("host", host)]);
            assert_eq!(
                caller("192.0.2.7", is_secure).origin_is_this_site(&sent),
                is_ours,
                "{origin} at {host}"
            );
        }
        assert!(caller("192.0.2.7", true).origin_is_this_site(&headers(&[("host", "game.example.org")])));
    }
}
