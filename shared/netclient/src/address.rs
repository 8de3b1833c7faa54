//! A server's address, as people type it.

use std::fmt;
use std::net::{Ipv6Addr, SocketAddr};
use std::str::FromStr;

use sortie_protocol::DEFAULT_PORT;
use url::Url;

/// `HOST[:PORT]`, where the host is a name, an IPv4 address or an IPv6 address. It can also be read from the
/// link to a server's page, whose room and name only a [`JoinLink`](crate::JoinLink) keeps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// In lower case, with brackets if it is IPv6.
    host: String,
    port: u16,
}

/// Text that is not an address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{text:?} is not an address ({cause}); paste the host's link, or write HOST or HOST:PORT, such as \
     example.org:7777 or [::1]:7777"
)]
pub struct AddressError {
    text: String,
    cause: String,
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let error = |cause: &dyn ToString| AddressError { text: text.into(), cause: cause.to_string() };
        let (link, _fragment) = split_fragment(text);
        let (scheme, rest) = link.split_once("://").unwrap_or(("", link));
        let usual_port = match scheme.to_ascii_lowercase().as_str() {
            "http" => 80,
            "https" => 443,
            _ => DEFAULT_PORT,
        };
        // Chat programs add a query to the links that pass through them.
        let without_query = rest.split_once('?').map_or(rest, |(before, _)| before);
        let bare = without_query.trim_end_matches("/index.html").trim_end_matches('/');
        if let Ok(ip) = bare.parse::<Ipv6Addr>() {
            return Ok(SocketAddr::from((ip, usual_port)).into());
        }
        // The port is read under a made-up scheme, as `Url` drops a port that is the default of a scheme it knows.
        let port = Url::parse(&format!("sortie://{bare}")).map_err(|cause| error(&cause))?.port();
        let url = Url::parse(&format!("https://{bare}")).map_err(|cause| error(&cause))?;
        match (url.host_str(), port) {
            _ if bare.contains(['/', '\\', '@']) => Err(error(&"it has more than a host and a port")),
            (_, Some(0)) => Err(error(&"the port is 0")),
            (None, _) => Err(error(&"it has no host")),
            // `Url` lets quotes, commas and the like stand in a name.
            _ if url.domain().is_some_and(|name| !name.chars().all(is_name_character)) => {
                Err(error(&"a host's name has only letters, digits, dots, hyphens and underscores"))
            }
            (Some(host), port) => Ok(Self { host: host.into(), port: port.unwrap_or(usual_port) }),
        }
    }
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || ".-_".contains(character)
}

/// Cuts pasted text at its `#`. The spaces round it are dropped, as are the brackets or quotes that mail and chat
/// put round a link.
pub(crate) fn split_fragment(text: &str) -> (&str, &str) {
    let link = text.trim_matches(|letter: char| letter.is_whitespace() || "<>\"".contains(letter));
    link.split_once('#').unwrap_or((link, ""))
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Self {
        let host = if address.is_ipv6() { format!("[{}]", address.ip()) } else { address.ip().to_string() };
        Self { host, port: address.port() }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.host, self.port)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_type_them() {
        for (typed, meant) in [
            ("localhost", "localhost:7777"),
            ("  Game.Example.ORG:9000 \r\n", "game.example.org:9000"),
            ("127.0.0.1:443", "127.0.0.1:443"),
            ("https://example.org:9000/", "example.org:9000"),
            ("http://example.org/", "example.org:80"),
            ("HTTPS://example.org", "example.org:443"),
            ("http://example.org:443/index.html?from=chat#room=a/b", "example.org:443"),
            (" <http://[2001:db8::1]:7777/> ", "[2001:db8::1]:7777"),
            ("example.org/#room=flight", "example.org:7777"),
            ("my_pc-2.local", "my_pc-2.local:7777"),
            ("bücher.example", "xn--bcher-kva.example:7777"),
            ("::1", "[::1]:7777"),
            ("[::1]", "[::1]:7777"),
            ("[0:0:0:0:0:0:0:1]:80", "[::1]:80"),
        ] {
            assert_eq!(typed.parse::<Address>().unwrap().to_string(), meant);
        }
    }

    #[test]
    fn anything_else_is_refused_with_its_cause() {
        for (typed, cause) in [
            ("", "empty host"),
            ("host:70000", "invalid port"),
            ("host:0", "port is 0"),
            ("host 7777", "invalid"),
            ("1.2.3.256", "invalid IPv4"),
            ("http://\"191", "only letters"),
            ("example.org,", "only letters"),
            ("(example.org)", "only letters"),
            ("me@host", "more than a host"),
            ("host/room", "more than a host"),
            ("http://host/games/sortie/", "more than a host"),
            ("http://#room=flight", "empty host"),
        ] {
            let message = typed.parse::<Address>().unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
