//! A server's address, as people type it.

use std::fmt;
use std::net::{Ipv6Addr, SocketAddr};
use std::str::FromStr;

use reqwest::Url;
use sortie_protocol::DEFAULT_PORT;

/// `HOST[:PORT]`, where the host is a name, an IPv4 address or an IPv6 address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// In lower case, with brackets if it is IPv6.
    host: String,
    port: u16,
}

/// Text that is not an address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{text:?} is not an address ({cause}); write HOST or HOST:PORT, such as example.org:7777 or [::1]:7777"
)]
pub struct AddressError {
    text: String,
    cause: String,
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let error = |cause: &dyn ToString| AddressError { text: text.into(), cause: cause.to_string() };
        let typed = text.trim();
        if let Ok(ip) = typed.parse::<Ipv6Addr>() {
            return Ok(SocketAddr::from((ip, DEFAULT_PORT)).into());
        }
        // A pasted link counts as its host. The port is read under a made-up scheme, as `Url` drops a port that
        // is the default of a scheme it knows, such as 443.
        let bare = typed.split_once("://").map_or(typed, |(_, rest)| rest).trim_end_matches('/');
        let port = Url::parse(&format!("sortie://{bare}")).map_err(|cause| error(&cause))?.port();
        let url = Url::parse(&format!("https://{bare}")).map_err(|cause| error(&cause))?;
        match (url.host_str(), port) {
            _ if bare.contains(['/', '@', '?', '#']) => Err(error(&"it has more than a host and a port")),
            (_, Some(0)) => Err(error(&"the port is 0")),
            (None, _) => Err(error(&"it has no host")),
            (Some(host), port) => Ok(Self { host: host.into(), port: port.unwrap_or(DEFAULT_PORT) }),
        }
    }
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
            ("me@host", "more than a host"),
            ("host/room", "more than a host"),
        ] {
            let message = typed.parse::<Address>().unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
