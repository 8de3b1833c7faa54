//! How a client's datagrams reach the server.
//!
//! A browser's come through a tunnel, which has no address of its own. The router and netcode know it by one that is
//! made from its client's id, in the block that is reserved for packets to be discarded (100::/64, RFC 6666).

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use serde::{Deserialize, Serialize};

use super::ClientId;

const TUNNEL_PREFIX: u128 = 0x0100 << 112;

/// What carries a player's datagrams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TransportKind {
    /// The desktop client's.
    Udp,
    /// A browser's data channel.
    WebRtc,
    /// A browser's WebSocket, until its data channel works.
    WebSocket,
}

impl TransportKind {
    /// Every kind, in the order of their discriminants.
    pub const ALL: [Self; 3] = [Self::Udp, Self::WebRtc, Self::WebSocket];

    /// Its name in JSON and in metrics.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Udp => "udp",
            Self::WebRtc => "webrtc",
            Self::WebSocket => "websocket",
        }
    }
}

/// The peer address of that client's tunnel.
pub(crate) fn tunnel_address(client: ClientId) -> SocketAddr {
    (Ipv6Addr::from_bits(TUNNEL_PREFIX | u128::from(client.0)), 0).into()
}

/// The client whose tunnel has that address, if it is a tunnel's. A real datagram that claims one must be dropped.
pub(crate) fn tunnel_client(address: SocketAddr) -> Option<ClientId> {
    let IpAddr::V6(ip) = address.ip() else { return None };
    u64::try_from(ip.to_bits() ^ TUNNEL_PREFIX).ok().map(ClientId)
}
