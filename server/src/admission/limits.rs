//! What one address may cost the server. `docs/security.md` lists every limit.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr};
use std::num::NonZeroU32;
use std::time::Duration;

use ipnet::{IpNet, Ipv4Net};

/// Seated clients, over all rooms.
pub(crate) const MAX_CLIENTS: usize = 1024;
/// A client that has been silent for this long gives way to a joining player with its address and name, who is
/// likely to be the same player with a restarted game. A live client sends 20 datagrams in this time.
pub(crate) const PRESUMED_GONE_AFTER: Duration = Duration::from_secs(1);

/// An IPv6 subscriber has at least this prefix to itself, and can send from any address in it.
const IPV6_PREFIX_BITS: u8 = 64;
/// Carriers' and overlay VPNs' addresses, which the internet does not route (RFC 6598).
const SHARED_ADDRESS_SPACE: Ipv4Net = Ipv4Net::new_assert(Ipv4Addr::new(100, 64, 0, 0), 10);

/// A household's share. A browser loads the page over six connections, so all eight clients can do that at once.
const PUBLIC: AddressLimits =
    AddressLimits { clients: count(8), joins: count(30), guesses: count(10), connections: count(64) };
/// Enough to fill the server, for a load test, or a proxy that every player comes through.
const PRIVATE: AddressLimits = AddressLimits {
    clients: count(MAX_CLIENTS as u32),
    joins: count(2048),
    guesses: count(10),
    connections: count(128),
};

/// What the host allows one address. A limit that is not set depends on whether the address is public.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// Seated clients at once.
    pub clients: Option<NonZeroU32>,
    /// Joins at once, earned back over a minute.
    pub joins: Option<NonZeroU32>,
    /// Wrong passwords at once, earned back over a minute.
    pub guesses: Option<NonZeroU32>,
    /// Open TCP connections.
    pub connections: Option<NonZeroU32>,
}

/// The [`Limits`] that hold for one address.
#[derive(Clone, Copy)]
pub(crate) struct AddressLimits {
    pub(crate) clients: NonZeroU32,
    pub(crate) joins: NonZeroU32,
    pub(crate) guesses: NonZeroU32,
    pub(crate) connections: NonZeroU32,
}

impl Limits {
    pub(crate) fn of(&self, prefix: AddressPrefix) -> AddressLimits {
        let defaults = if prefix.is_private() { PRIVATE } else { PUBLIC };
        AddressLimits {
            clients: self.clients.unwrap_or(defaults.clients),
            joins: self.joins.unwrap_or(defaults.joins),
            guesses: self.guesses.unwrap_or(defaults.guesses),
            connections: self.connections.unwrap_or(defaults.connections),
        }
    }
}

/// What limits and bans take for one address: an IPv4 address, or an IPv6 prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AddressPrefix(pub(crate) IpNet);

impl AddressPrefix {
    /// The prefix that an address belongs to.
    pub fn of(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            v6 @ IpAddr::V6(_) => IpNet::new_assert(v6, IPV6_PREFIX_BITS).trunc(),
            v4 => v4.into(),
        })
    }

    /// Whether it is this machine, or on a network that the internet cannot send from.
    pub(crate) fn is_private(self) -> bool {
        match self.0.addr() {
            IpAddr::V4(v4) => {
                v4.is_loopback()
                    || v4.is_private()
                    || v4.is_link_local()
                    || SHARED_ADDRESS_SPACE.contains(&v4)
            }
            // The prefix of IPv6's loopback address is all zeros.
            IpAddr::V6(v6) => v6.is_unspecified() || v6.is_unique_local() || v6.is_unicast_link_local(),
        }
    }
}

/// The position of the first entry of whichever prefix has the most.
pub(crate) fn first_of_commonest_prefix(
    mut prefixes: impl Iterator<Item = AddressPrefix> + Clone,
) -> Option<usize> {
    let mut counts = BTreeMap::<AddressPrefix, usize>::new();
    for prefix in prefixes.clone() {
        *counts.entry(prefix).or_default() += 1;
    }
    let most = counts.values().max()?;
    prefixes.position(|prefix| counts[&prefix] == *most)
}

const fn count(count: u32) -> NonZeroU32 {
    NonZeroU32::new(count).expect("no limit is 0")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_public_address_is_held_to_a_households_share_and_a_setting_holds_for_all() {
        let private = "127.0.0.9 10.1.2.3 172.17.0.1 192.168.1.2 169.254.0.1 100.100.0.1 ::1 fd00::1 fe80::1 \
                       ::ffff:10.0.0.1";
        let public = "192.0.2.1 172.32.0.1 100.128.0.1 2001:db8::1 ::ffff:192.0.2.1";
        let set = Limits { clients: Some(count(3)), ..Limits::default() };
        for (addresses, seats) in [(private, 1024), (public, 8)] {
            for address in addresses.split(' ') {
                let prefix = AddressPrefix::of(address.parse().unwrap());
                assert_eq!(Limits::default().of(prefix).clients.get(), seats, "{address}");
                assert_eq!(set.of(prefix).clients.get(), 3);
            }
        }
    }
}
