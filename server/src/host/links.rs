//! The links at which a browser finds a server.

use std::env;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;

use crate::AddressPrefix;

/// How the names begin of the interfaces that lead only to this machine's own containers and virtual machines.
const VIRTUAL_NETWORKS: [&str; 8] =
    ["cni", "docker", "lxcbr", "lxdbr", "podman", "vboxnet", "virbr", "vmnet"];
/// Docker names the bridge of a project `br-` and this many hexadecimal digits.
const DOCKER_BRIDGE_DIGITS: usize = 12;

/// A link that opens the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// Such as `http://192.168.1.5:7777/`.
    pub url: String,
    /// From where it can be opened.
    pub reach: Reach,
}

/// From where a link can be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Anywhere, if no firewall is in the way.
    Internet,
    /// A network that this machine is on.
    LocalNetwork,
    /// This machine alone.
    ThisMachine,
}

/// What is known of how a server is reached.
pub(super) struct Exposure {
    pub(super) bound: SocketAddr,
    /// Where the machine outside a container publishes the port.
    pub(super) published: Option<SocketAddr>,
    pub(super) public_url: Option<String>,
    /// The hosts that a certificate for browsers names.
    pub(super) certified_names: Vec<String>,
}

impl Exposure {
    /// The links on a machine with those addresses, the best one to send a friend first.
    pub(super) fn links(&self, machine: &[IpAddr]) -> Vec<Link> {
        let outside = self.published.unwrap_or(self.bound);
        let port = outside.port();
        let certified = self.certified_names.iter().map(|name| format!("https://{name}:{port}/"));
        let named = self.public_url.iter().cloned().chain(certified);
        let mut links: Vec<_> = named.map(|url| Link { url, reach: Reach::Internet }).collect();
        links.dedup();

        let ip = outside.ip().to_canonical();
        if ip.is_unspecified() {
            // The port is mapped on the machine outside, whose addresses are not these.
            let mut addresses = if self.published.is_some() { Vec::new() } else { machine.to_vec() };
            addresses.retain(|address| !address.is_loopback() && (address.is_ipv4() || ip.is_ipv6()));
            // A home router lets nothing in over IPv6 by default, and those links are the longest too.
            addresses.sort_by_key(|&address| (address.is_ipv6(), reach(address) != Reach::Internet));
            // An interface has several IPv6 addresses in one prefix, and one of them is enough.
            addresses.dedup_by_key(|address| AddressPrefix::of(*address));
            links.extend(addresses.into_iter().map(|address| link(address, port)));
            links.push(link(Ipv4Addr::LOCALHOST.into(), port));
        } else if ip.is_loopback() || self.published.is_some() || machine.contains(&ip) {
            links.push(link(ip, port));
        }
        links
    }
}

fn link(ip: IpAddr, port: u16) -> Link {
    let url = if ip == Ipv4Addr::LOCALHOST || ip == Ipv6Addr::LOCALHOST {
        format!("http://localhost:{port}/")
    } else {
        format!("http://{}/", SocketAddr::new(ip, port))
    };
    Link { url, reach: reach(ip) }
}

fn reach(ip: IpAddr) -> Reach {
    if ip.is_loopback() {
        Reach::ThisMachine
    } else if AddressPrefix::of(ip).is_private() {
        Reach::LocalNetwork
    } else {
        Reach::Internet
    }
}

/// Whether this program runs under Docker, Podman, Kubernetes or the like.
pub fn is_in_container() -> bool {
    let is_set = |name: &&str| env::var_os(name).is_some_and(|value| !value.is_empty());
    ["/.dockerenv", "/run/.containerenv"].iter().any(|marker| Path::new(marker).exists())
        || ["container", "KUBERNETES_SERVICE_HOST"].iter().any(is_set)
}

/// The addresses at which another machine may reach this one.
pub(super) fn machine_addresses() -> Vec<IpAddr> {
    let is_contained = is_in_container();
    // A container sees a network card only if it shares the network of the machine outside.
    let is_card = |name: &str| Path::new("/sys/class/net").join(name).join("device").exists();
    let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.retain(|interface| interface.is_oper_up() && !interface.is_link_local());
    interfaces.retain(|interface| !is_virtual_network(&interface.name));
    interfaces.retain(|interface| !is_contained || is_card(&interface.name));
    interfaces.iter().map(if_addrs::Interface::ip).collect()
}

fn is_virtual_network(interface: &str) -> bool {
    let is_id =
        |id: &str| id.len() == DOCKER_BRIDGE_DIGITS && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    VIRTUAL_NETWORKS.iter().any(|start| interface.starts_with(start))
        || interface.strip_prefix("br-").is_some_and(is_id)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MACHINE: &str = "127.0.0.1 2001:db8::5 2001:db8::6 192.168.1.5 fd00::5 203.0.113.5 ::1";

    fn bound_to(address: &str) -> Exposure {
        let bound = address.parse().unwrap();
        Exposure { bound, published: None, public_url: None, certified_names: Vec::new() }
    }

    fn urls(exposure: &Exposure, machine: &str) -> Vec<String> {
        let machine: Vec<_> = machine.split_whitespace().map(|address| address.parse().unwrap()).collect();
        exposure.links(&machine).into_iter().map(|link| link.url).collect()
    }

    #[test]
    fn the_links_are_those_of_the_addresses_that_are_listened_on() {
        for (bound, hosts) in [
            ("[::]:7777", "203.0.113.5 192.168.1.5 [2001:db8::5] [fd00::5] localhost"),
            ("0.0.0.0:7777", "203.0.113.5 192.168.1.5 localhost"),
            ("192.168.1.5:7777", "192.168.1.5"),
            ("[fd00::5]:7777", "[fd00::5]"),
            ("127.0.0.1:7777", "localhost"),
            ("127.0.0.2:7777", "127.0.0.2"),
        ] {
            let expected: Vec<_> = hosts.split(' ').map(|host| format!("http://{host}:7777/")).collect();
            assert_eq!(urls(&bound_to(bound), MACHINE), expected);
        }
    }

    #[test]
    fn each_link_says_how_far_it_reaches() {
        let machine = ["192.168.1.5", "203.0.113.5"].map(|address| address.parse().unwrap());
        let reaches: Vec<_> = bound_to("[::]:7777").links(&machine).iter().map(|link| link.reach).collect();
        assert_eq!(reaches, [Reach::Internet, Reach::LocalNetwork, Reach::ThisMachine]);
    }

    #[test]
    fn what_the_host_has_named_comes_first() {
        let exposure = Exposure {
            public_url: Some("https://example.org/sortie/".into()),
            certified_names: vec!["game.example.org".into()],
            ..bound_to("127.0.0.1:7777")
        };
        let expected =
            ["https://example.org/sortie/", "https://game.example.org:7777/", "http://localhost:7777/"];
        assert_eq!(urls(&exposure, MACHINE), expected);
    }

    #[test]
    fn a_container_gives_where_it_is_published_and_never_its_own_address() {
        let published = |at: &str| Exposure { published: at.parse().ok(), ..bound_to("[::]:7777") };
        assert_eq!(urls(&published("0.0.0.0:9000"), "172.17.0.2"), ["http://localhost:9000/"]);
        assert_eq!(urls(&published("192.168.1.5:9000"), ""), ["http://192.168.1.5:9000/"]);
        assert!(urls(&bound_to("172.17.0.2:7777"), "").is_empty());
    }

    #[test]
    fn the_bridges_of_containers_lead_to_no_friend() {
        assert!(["docker0", "br-0123456789ab", "virbr0"].into_iter().all(is_virtual_network));
        assert!(!["eth0", "wlp2s0", "br-lan", "br0", "tailscale0"].into_iter().any(is_virtual_network));
    }
}
