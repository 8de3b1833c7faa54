//! All that lies beyond a simulated server's socket.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use sortie_server::Coordinator;

use super::endpoint::Endpoint;

/// Every datagram of every scenario is held to this.
pub(super) const MAX_DATAGRAM_BYTES: usize = 1232;

/// Datagrams from the server, each with where it goes.
pub(super) type Sent = Vec<(SocketAddr, Vec<u8>)>;

/// The clients of a [`Sim`](super::Sim), and their links.
#[derive(Default)]
pub struct SimNetwork {
    /// What the server has sent to addresses where no client is.
    pub strays: Sent,
    /// If this is set, it collects all that the server sends.
    pub wiretap: Option<Sent>,
    pub(super) endpoints: Vec<Endpoint>,
}

impl SimNetwork {
    /// Hands the server the datagrams that have arrived by `at`. As on a real host, that happens only as a tick begins.
    pub(super) fn deliver_to_server(&mut self, at: Duration, coordinator: &mut Coordinator) {
        let mut replies = Vec::new();
        for (index, endpoint) in self.endpoints.iter_mut().enumerate() {
            while let Some((socket, mut datagram)) = endpoint.pop_uplink(at) {
                let reply = |to, reply: &[u8]| replies.push((to, reply.to_vec()));
                coordinator.receive(address(index, socket), &mut datagram, reply);
            }
            if let Some(tunnel) = &mut endpoint.tunnel {
                while let Some(mut datagram) = tunnel.server_receive(at) {
                    coordinator.receive(tunnel.peer, &mut datagram, |_, _| {});
                }
            }
        }
        self.send_from_server(at, replies);
    }

    /// A datagram to a socket that its client has given up is lost.
    pub(super) fn send_from_server(&mut self, at: Duration, sent: Sent) {
        if let Some(wiretap) = &mut self.wiretap {
            wiretap.extend(sent.iter().cloned());
        }
        for (to, datagram) in sent {
            let mut tunnels = self.endpoints.iter_mut().filter_map(|endpoint| endpoint.tunnel.as_mut());
            if let Some(tunnel) = tunnels.find(|tunnel| tunnel.peer == to) {
                tunnel.server_send(at, checked(&datagram));
                continue;
            }
            let index = usize::from(to.port());
            let Some(endpoint) = self.endpoints.get_mut(index) else {
                self.strays.push((to, datagram));
                continue;
            };
            if address(index, endpoint.socket) == to && checked(&datagram).len() <= endpoint.max_down_bytes {
                endpoint.downlink.push(at, &datagram);
            }
        }
    }
}

/// The address of one socket of the endpoint with that index.
pub(super) fn address(endpoint: usize, socket: u8) -> SocketAddr {
    (Ipv4Addr::new(127, 0, socket, 1), endpoint as u16).into()
}

/// Fails the test if the datagram is too long.
pub(crate) fn checked(datagram: &[u8]) -> &[u8] {
    assert!(datagram.len() <= MAX_DATAGRAM_BYTES, "a datagram has {} bytes", datagram.len());
    datagram
}
