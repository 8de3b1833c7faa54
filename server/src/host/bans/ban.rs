//! A ban, a list of bans, and the parser of the addresses that they cover.

use std::net::IpAddr;

use ipnet::IpNet;
use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, de};
use sortie_protocol::Reason;

use crate::AddressPrefix;

/// One entry of a server's bans.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ban {
    /// The addresses that the ban covers.
    #[serde(deserialize_with = "network")]
    pub address: IpNet,
    /// The name of the banned player, if they were playing.
    #[serde(default)]
    pub name: String,
    /// The reason that a banned player is shown.
    #[serde(default)]
    pub reason: String,
    /// When the ban ends, or `None` if it is permanent.
    pub until: Option<Timestamp>,
}

/// Bans in the order in which they were given. Some may have ended.
#[derive(Clone, Default)]
pub(in crate::host) struct BanList(pub(super) Vec<Ban>);

impl Ban {
    pub(in crate::host) fn covers(&self, address: IpAddr) -> bool {
        self.address.contains(&address.to_canonical())
    }

    /// Returns the disconnect reason that a banned player is sent.
    pub(in crate::host) fn as_reason(&self) -> Reason {
        Reason::Banned { until: self.until.map(|time| time.to_string()), note: self.reason.clone() }
    }

    pub(super) fn is_in_force(&self, now: Timestamp) -> bool {
        now < self.end()
    }

    fn end(&self) -> Timestamp {
        self.until.unwrap_or(Timestamp::MAX)
    }
}

impl BanList {
    /// Returns the ban in force on the address that ends last.
    pub(in crate::host) fn find(&self, address: IpAddr, now: Timestamp) -> Option<&Ban> {
        self.0.iter().filter(|ban| ban.covers(address) && ban.is_in_force(now)).max_by_key(|ban| ban.end())
    }

    pub(in crate::host) fn in_force(&self, now: Timestamp) -> Vec<Ban> {
        self.0.iter().filter(|ban| ban.is_in_force(now)).cloned().collect()
    }

    /// Adds a ban. A second ban on the same address can lengthen the first, but never shorten it. If the new
    /// ban has no name or no reason, it keeps the first one's.
    pub(super) fn add(&mut self, mut ban: Ban) {
        let address = ban.address;
        for earlier in self.0.extract_if(.., |other| other.address == address) {
            if earlier.end() > ban.end() {
                ban.until = earlier.until;
            }
            if ban.name.is_empty() {
                ban.name = earlier.name;
            }
            if ban.reason.is_empty() {
                ban.reason = earlier.reason;
            }
        }
        self.0.push(ban);
    }

    pub(super) fn remove(&mut self, address: IpNet) {
        self.0.retain(|ban| ban.address != address);
    }
}

/// Parses an address, with or without the port that logs show, or a range such as `10.0.0.0/8`.
pub(in crate::host) fn parse_network(text: &str) -> Option<IpNet> {
    let text = text.trim();
    let with_port = || text.parse::<std::net::SocketAddr>().map(|address| address.ip());
    let address = text.trim_matches(['[', ']']).parse().or_else(|_| with_port());
    address.map(|it| AddressPrefix::of(it).0).ok().or_else(|| text.parse().ok().map(canonical))
}

/// Clears a range's host bits, and converts an IPv6-mapped range to IPv4. Players' IPv4 addresses are never
/// in the mapped form, so a range in that form would cover nobody.
fn canonical(range: IpNet) -> IpNet {
    const MAPPED_PREFIX_BITS: u8 = 96;
    match (range, range.addr().to_canonical(), range.prefix_len().checked_sub(MAPPED_PREFIX_BITS)) {
        (IpNet::V6(_), v4 @ IpAddr::V4(_), Some(bits)) => IpNet::new_assert(v4, bits).trunc(),
        _ => range.trunc(),
    }
}

fn network<'de, D: Deserializer<'de>>(from: D) -> Result<IpNet, D::Error> {
    parse_network(&String::deserialize(from)?).ok_or_else(|| de::Error::custom("this is no address or range"))
}
