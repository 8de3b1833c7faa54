//! The addresses at which a browser may find the game's UDP socket.
//!
//! The server does not know its public address, and a browser takes no host name as an ICE candidate. But the
//! browser has just reached the server's TCP port, and its `Host` header says how.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use sortie_protocol::tunnel::MAX_CANDIDATES;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use url::{Host, Url};

use crate::AddressPrefix;
use crate::host::caller::Caller;

/// Lookups of names at once. Each holds a thread until the system's resolver gives up.
const MAX_LOOKUPS: usize = 4;
/// The join's answer waits for its lookup, so that cannot take long.
const LOOKUP_TIMEOUT: Duration = Duration::from_millis(750);
/// Of a name's addresses. More would crowd out the other candidates.
const MAX_RESOLVED: usize = 3;

pub(super) struct Candidates {
    /// Where the UDP socket is bound.
    bound: SocketAddr,
    /// Its port as seen from outside its container, as far as is known.
    public_port: u16,
    lookups: Arc<Semaphore>,
}

impl Candidates {
    pub(super) fn new(bound: SocketAddr, published: Option<SocketAddr>) -> Self {
        Self {
            bound,
            public_port: published.unwrap_or(bound).port(),
            lookups: Arc::new(Semaphore::new(MAX_LOOKUPS)),
        }
    }

    /// The addresses for a caller that has been admitted, the likeliest first. `host` is its `Host` header.
    pub(super) async fn for_caller(&self, caller: Caller, host: &str) -> Vec<SocketAddr> {
        let scheme = if caller.is_secure { "https" } else { "http" };
        let site = Url::parse(&format!("{scheme}://{host}")).ok();
        let dialled = match site.as_ref().and_then(Url::host) {
            Some(Host::Ipv4(ip)) => vec![ip.into()],
            Some(Host::Ipv6(ip)) => vec![ip.into()],
            // Browsers take these for loopback, whatever a resolver says.
            Some(Host::Domain(name)) if name.rsplit('.').next() == Some("localhost") => {
                vec![Ipv4Addr::LOCALHOST.into()]
            }
            Some(Host::Domain(name)) => {
                let resolved = timeout(LOOKUP_TIMEOUT, self.resolve(name.into())).await.ok().flatten();
                resolved.into_iter().flatten().filter(|ip| may_tell(caller, *ip)).take(MAX_RESOLVED).collect()
            }
            None => Vec::new(),
        };
        let own_port = self.public_port;
        let dialled_port = site.and_then(|site| site.port_or_known_default()).unwrap_or(own_port);
        // A port mapping takes UDP to the port that was dialled, and a proxy does not.
        let ports = if caller.is_proxied { [own_port, dialled_port] } else { [dialled_port, own_port] };

        let mut addresses = Vec::new();
        for port in ports {
            addresses.extend(dialled.iter().map(|ip| SocketAddr::new(*ip, port)));
        }
        let own = self.own_addresses(caller).into_iter().filter(|ip| may_tell(caller, *ip));
        addresses.extend(own.map(|ip| SocketAddr::new(ip, self.bound.port())));
        first_distinct(addresses)
    }

    /// Firefox tries no loopback address, so a browser on this machine is given the machine's others too.
    fn own_addresses(&self, caller: Caller) -> Vec<IpAddr> {
        let mut addresses = vec![caller.local.ip()];
        if caller.address.is_loopback() && self.bound.ip().is_unspecified() {
            let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
            let usable = interfaces.iter().filter(|it| !it.is_loopback() && !it.is_link_local());
            addresses.extend(usable.map(|it| it.ip()).filter(|ip| ip.is_ipv4() || self.bound.is_ipv6()));
        }
        addresses
    }

    async fn resolve(&self, name: String) -> Option<Vec<IpAddr>> {
        let permit = self.lookups.clone().acquire_owned().await.ok()?;
        let lookup = move || {
            let found = (name, 0).to_socket_addrs();
            drop(permit);
            Some(found.ok()?.map(|address| address.ip().to_canonical()).collect())
        };
        spawn_blocking(lookup).await.ok()?
    }
}

/// A private address is of no use to a caller from the internet, and is none of their business.
fn may_tell(caller: Caller, ip: IpAddr) -> bool {
    AddressPrefix::of(caller.address).is_private() || !AddressPrefix::of(ip).is_private()
}

fn first_distinct(addresses: Vec<SocketAddr>) -> Vec<SocketAddr> {
    let mut distinct = Vec::new();
    for address in addresses {
        let is_usable = address.port() != 0 && !address.ip().is_unspecified() && !address.ip().is_multicast();
        if is_usable && distinct.len() < MAX_CANDIDATES && !distinct.contains(&address) {
            distinct.push(address);
        }
    }
    distinct
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_caller_is_given_what_it_dialled_and_no_private_address_unless_it_has_one() {
        let local: SocketAddr = "172.17.0.2:7777".parse().unwrap();
        for (address, is_proxied, host, expected) in [
            ("192.0.2.7", false, "198.51.100.1:7777", "198.51.100.1:7777"),
            ("192.0.2.7", false, "198.51.100.1:9000", "198.51.100.1:9000 198.51.100.1:7777"),
            ("192.0.2.7", true, "198.51.100.1", "198.51.100.1:7777 198.51.100.1:80"),
            ("2001:db8::7", false, "[2001:db8::1]:7777", "[2001:db8::1]:7777"),
            ("172.17.0.1", false, "localhost:8080", "127.0.0.1:8080 127.0.0.1:7777 172.17.0.2:7777"),
            ("172.17.0.1", false, "0.0.0.0:0", "172.17.0.2:7777"),
            ("172.17.0.1", false, "[", "172.17.0.2:7777"),
            ("192.0.2.7", false, "", ""),
        ] {
            let caller = Caller { address: address.parse().unwrap(), local, is_secure: false, is_proxied };
            let given = Candidates::new(local, None).for_caller(caller, host).await;
            assert_eq!(
                given.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
                expected,
                "{host}"
            );
        }
    }
}
