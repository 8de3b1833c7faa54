//! The settings that say how players reach the server, as hosts type them.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use url::Url;

/// The addresses and ranges of reverse proxies.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(try_from = "TypedList")]
pub(super) struct TrustedProxies(pub(super) Vec<IpNet>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "it must be a list of addresses, such as [\"127.0.0.1\"]")]
enum TypedList {
    Text(String),
    List(Vec<String>),
}

impl TryFrom<TypedList> for TrustedProxies {
    type Error = String;

    fn try_from(typed: TypedList) -> Result<Self, String> {
        match typed {
            TypedList::Text(text) => text.parse(),
            TypedList::List(entries) => entries.join(",").parse(),
        }
    }
}

impl FromStr for TrustedProxies {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let entries = text.split(|letter: char| letter == ',' || letter.is_whitespace());
        entries.filter(|entry| !entry.is_empty()).map(proxy_range).collect::<Result<_, _>>().map(Self)
    }
}

fn proxy_range(entry: &str) -> Result<IpNet, String> {
    let address = || entry.trim_matches(['[', ']']).parse::<IpAddr>().map(|ip| ip.to_canonical().into());
    match entry.parse::<IpNet>().or_else(|_| address()) {
        Ok(range) if range.prefix_len() == 0 => {
            Err(format!("{entry} would let anyone claim any address; give the proxy's own"))
        }
        Ok(range) => Ok(range),
        Err(_) => Err(format!("{entry:?} is not an IP address, or a range such as 10.0.0.0/24")),
    }
}

/// The link that a host hands out, or none if it was left empty.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct PublicUrl(pub(super) Option<String>);

impl TryFrom<String> for PublicUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const ADVICE: &str =
            "it must be a link such as http://203.0.113.5:7777/ or https://game.example.org/";
        let text = text.trim();
        if text.is_empty() {
            return Ok(Self(None));
        }
        let whole = if text.contains("://") { text.into() } else { format!("http://{text}") };
        let url = Url::parse(&whole).map_err(|_| ADVICE)?;
        // A bare host would mean port 80, which its writer is unlikely to mean.
        let is_bare_host = !text.contains("://") && url.port().is_none();
        if !["http", "https"].contains(&url.scheme()) || is_bare_host || text.contains(['@', '?', '#']) {
            return Err(ADVICE);
        }
        // The page's own links are relative, so its path must end as a folder's does.
        Ok(Self(Some(format!("{}/", url.as_str().trim_end_matches('/')))))
    }
}

/// The outer side of a port mapping as Docker takes it: `PORT` or `ADDRESS:PORT`. It is none if Docker picks the port.
pub(super) fn published_address(mapping: &str) -> Option<SocketAddr> {
    let mapping = mapping.trim();
    let on_every_address = |port: u16| SocketAddr::from((Ipv6Addr::UNSPECIFIED, port));
    let address = mapping.parse().map(on_every_address).ok().or_else(|| mapping.parse().ok());
    address.filter(|address| address.port() != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn proxies_are_addresses_or_ranges_but_never_everyone() {
        let proxies: TrustedProxies = " 127.0.0.1, [::1] 10.0.0.0/24,,::ffff:192.0.2.1\r".parse().unwrap();
        let ranges: Vec<_> = proxies.0.iter().map(ToString::to_string).collect();
        assert_eq!(ranges, ["127.0.0.1/32", "::1/128", "10.0.0.0/24", "192.0.2.1/32"]);
        for (typed, cause) in
            [("nginx", "not an IP"), ("10.0.0.0/33", "not an IP"), ("::1,0.0.0.0/0", "anyone")]
        {
            assert!(typed.parse::<TrustedProxies>().err().unwrap().contains(cause), "{typed}");
        }
    }

    #[test]
    fn a_public_link_is_completed_or_refused() {
        for (typed, meant) in [
            (" HTTPS://Game.Example.org ", "https://game.example.org/"),
            ("203.0.113.5:7777", "http://203.0.113.5:7777/"),
            ("[2001:db8::1]:7777", "http://[2001:db8::1]:7777/"),
            ("https://example.org/sortie", "https://example.org/sortie/"),
        ] {
            assert_eq!(typed.parse::<PublicUrl>().unwrap().0.unwrap(), meant);
        }
        for typed in
            ["example.org", "ftp://example.org", "http://", "http://me@example.org", "http://a/#room=b"]
        {
            assert!(typed.parse::<PublicUrl>().is_err(), "{typed}");
        }
    }

    #[test]
    fn a_port_mapping_gives_an_address_only_if_it_fixes_the_port() {
        let read = |mapping| published_address(mapping).map(|address| address.to_string());
        assert_eq!(read("9000").unwrap(), "[::]:9000");
        assert_eq!(read("127.0.0.1:9000").unwrap(), "127.0.0.1:9000");
        assert_eq!(["127.0.0.1:", "0", "9000-9010"].map(read), [None, None, None]);
    }
}
