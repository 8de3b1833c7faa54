//! What one client or one address may cost the core. `docs/security.md` lists every limit.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::time::Duration;

use ipnet::IpNet;

/// Clients and promised seats, over all rooms.
pub(crate) const MAX_CLIENTS: usize = 1024;
/// How long a token is good for, and so how long its seat is held.
pub(crate) const TOKEN_LASTS_S: u32 = 6;
/// A client that has been silent for this long gives way to a newcomer. A live one sends 20 datagrams in it.
pub(crate) const PRESUMED_GONE_AFTER: Duration = Duration::from_secs(1);
/// The longest reliable message from a client.
pub(crate) const MAX_MESSAGE_BYTES: usize = 1024;
/// One client's datagrams in one tick. An honest one sends this many in a second.
pub(crate) const MAX_DATAGRAMS_PER_CLIENT: usize = 64;
/// One client's reliable messages in one tick.
pub(crate) const MAX_MESSAGES_PER_CLIENT: usize = 16;

const MINUTE: Duration = Duration::from_secs(60);
/// An IPv6 subscriber has at least this prefix to itself, and can send from any address in it.
const IPV6_SITE_BITS: u8 = 64;

/// What one address is allowed. A household, or all who come through a proxy, share one, so the defaults let
/// it fill the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Clients at once, with those that have been promised a seat.
    pub clients: NonZeroU32,
    /// Joins at once, earned back over a minute.
    pub joins: NonZeroU32,
    /// Wrong passwords at once, earned back over a minute.
    pub guesses: NonZeroU32,
    /// Open TCP connections.
    pub connections: NonZeroU32,
}

impl Default for Limits {
    fn default() -> Self {
        let [clients, joins, guesses, connections] =
            [MAX_CLIENTS as u32, 2048, 10, 128].map(|count| NonZeroU32::new(count).expect("none is 0"));
        Self { clients, joins, guesses, connections }
    }
}

/// What limits and bans take for one address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Site(pub(crate) IpNet);

impl Site {
    pub(crate) fn of(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            v6 @ IpAddr::V6(_) => IpNet::new_assert(v6, IPV6_SITE_BITS).trunc(),
            v4 => v4.into(),
        })
    }
}

/// An allowance for each site, which comes back evenly over a minute.
pub(crate) struct Throttle {
    cost: Duration,
    /// When each site that has spent any will have it all back.
    whole_at: BTreeMap<Site, Duration>,
}

impl Throttle {
    pub(crate) fn new(allowance: NonZeroU32) -> Self {
        Self { cost: MINUTE / allowance.get(), whole_at: BTreeMap::new() }
    }

    /// How long the site must wait before it can spend, if at all.
    pub(crate) fn wait(&self, site: Site, now: Duration) -> Option<Duration> {
        (*self.whole_at.get(&site)? + self.cost).checked_sub(now + MINUTE).filter(|wait| !wait.is_zero())
    }

    pub(crate) fn spend(&mut self, site: Site, now: Duration) {
        let whole_at = self.whole_at.entry(site).or_default();
        *whole_at = now.max(*whole_at) + self.cost;
    }

    pub(crate) fn forget(&mut self, now: Duration) {
        self.whole_at.retain(|_, whole_at| *whole_at > now);
    }
}
