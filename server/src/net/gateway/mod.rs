//! Netcode and the channels of one room's connections. The room sees none of it: it gets and gives plain
//! payloads.

mod handshakes;
mod peer;

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use handshakes::Handshakes;
use peer::Peer;
use renetcode::{
    ClientAuthentication, NetcodeClient, NetcodeServer, ServerAuthentication, ServerConfig, ServerResult,
};
use sortie_protocol::{NETCODE_ID, Reason};

use super::netcode_header::{self, PacketKind};
use super::tokens::TOKEN_ADDRESS;
use super::{Datagrams, TokenIssuer, TokenNonce};

/// Connections beyond two for each seat. Clients that have been told goodbye have no seat, but linger.
const SPARE_CONNECTIONS: usize = 4;

/// One attempt to connect, and the connection that comes of it. No two on a server have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ClientId(pub(crate) u64);

/// What a client did.
pub(crate) enum Incoming {
    Connected(SocketAddr),
    /// It sent an input packet, on the unreliable channel.
    Inputs(Vec<u8>),
    /// It sent a message on the reliable channel.
    Message(Vec<u8>),
    /// It broke the protocol. It keeps no seat, or that would be a way to vanish from a fight and return.
    ProtocolError,
    /// It said that it was going.
    Disconnected(SocketAddr),
    /// It timed out, or the server closed its connection.
    Lost(SocketAddr),
}

/// What a room has for a client.
pub(crate) enum Outgoing {
    Message(Vec<u8>),
    /// An encoded message that a client can do without, such as chat or a clip. It is dropped if their link is behind.
    Droppable(Vec<u8>),
    Snapshot(Vec<u8>),
    /// Ends the connection, and says why.
    Goodbye(Reason),
    /// Ends a connection that was given no seat, and says why.
    Refusal(Reason),
    /// Ends a connection at once, as nobody is listening to it.
    Disconnect,
}

/// One room's end of all its connections.
///
/// A tick calls [`set_time`](Self::set_time), [`receive`](Self::receive) for each datagram and
/// [`poll`](Self::poll). It then [`queue`](Self::queue)s what the room has to say, and calls
/// [`flush`](Self::flush) and [`send_datagrams`](Self::send_datagrams).
pub(crate) struct Gateway {
    netcode: NetcodeServer,
    peers: Peers,
    /// The time between the last tick and this one.
    elapsed: Duration,
}

/// All that netcode's results act on. It is a struct of its own because those results borrow netcode.
#[derive(Default)]
struct Peers {
    handshakes: Handshakes,
    connected: BTreeMap<ClientId, Peer>,
    inbox: Vec<(ClientId, Incoming)>,
    to_send: Datagrams,
    /// The gaps in the sequence numbers of clients' datagrams, since this was last taken.
    lost_datagrams: u64,
}

impl Gateway {
    pub(crate) fn new(seats: u8, tokens: &TokenIssuer) -> Self {
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: Duration::ZERO,
            max_clients: 2 * usize::from(seats) + SPARE_CONNECTIONS,
            protocol_id: NETCODE_ID,
            public_addresses: vec![TOKEN_ADDRESS],
            authentication: ServerAuthentication::Secure { private_key: tokens.key },
        });
        let mut gateway = Self { netcode, peers: Peers::default(), elapsed: Duration::ZERO };
        gateway.discard_first_challenge(tokens);
        gateway
    }

    /// Whether it has no connection, and expects none.
    pub(crate) fn is_idle(&self) -> bool {
        self.peers.connected.is_empty() && self.peers.handshakes.is_empty()
    }

    pub(crate) fn is_connected(&self, id: ClientId) -> bool {
        self.peers.connected.contains_key(&id)
    }

    /// How long a client has sent nothing.
    pub(crate) fn silence(&self, id: ClientId) -> Option<Duration> {
        self.netcode.time_since_last_received_packet(id.0)
    }

    pub(crate) fn take_lost_datagrams(&mut self) -> u64 {
        std::mem::take(&mut self.peers.lost_datagrams)
    }

    /// Sets netcode's clock to the server's time. It comes before the datagrams, so that those which waited out a
    /// slow tick count as fresh, and their senders do not time out.
    pub(crate) fn set_time(&mut self, now: Duration) {
        let before = self.netcode.current_time();
        self.elapsed = now.saturating_sub(before);
        self.netcode.update(self.elapsed);
        if now.as_secs() > before.as_secs() {
            self.peers.handshakes.expire(now);
        }
    }

    pub(crate) fn expect_token(&mut self, nonce: TokenNonce, id: ClientId) {
        self.peers.handshakes.expect(nonce, id, self.netcode.current_time());
    }

    /// Decrypts a datagram that the [`Router`](super::Router) has passed.
    pub(crate) fn receive(&mut self, from: SocketAddr, datagram: &mut [u8]) {
        self.peers.receive(&mut self.netcode, from, datagram);
    }

    /// Returns all that clients have done since the last call, and closes the connections that have ended.
    pub(crate) fn poll(&mut self) -> Vec<(ClientId, Incoming)> {
        for id in self.client_ids() {
            let Peers { connected, inbox, .. } = &mut self.peers;
            let deliver = |incoming| inbox.push((id, incoming));
            let stays = connected.get_mut(&id).is_some_and(|peer| peer.poll(self.elapsed, deliver));
            let result = if stays { self.netcode.update_client(id.0) } else { self.netcode.disconnect(id.0) };
            match result {
                ServerResult::PacketToSend { addr, payload } => self.peers.send(id, addr, payload),
                other => self.peers.on_connection_change(other),
            }
        }
        std::mem::take(&mut self.peers.inbox)
    }

    pub(crate) fn queue(&mut self, to: ClientId, outgoing: Outgoing) {
        if let Some(peer) = self.peers.connected.get_mut(&to) {
            peer.queue(outgoing);
        }
    }

    /// Packs what has been queued into datagrams, and encrypts them.
    pub(crate) fn flush(&mut self) {
        for (id, peer) in &mut self.peers.connected {
            for payload in peer.flush() {
                // Each call takes the next sequence number.
                while let Ok((to, datagram)) = self.netcode.generate_payload_packet(id.0, &payload) {
                    if !peer.would_reuse_nonce(datagram) {
                        self.peers.to_send.push(to, datagram);
                        break;
                    }
                }
            }
        }
    }

    pub(crate) fn send_datagrams(&mut self, mut send: impl FnMut(SocketAddr, &[u8])) {
        self.peers.to_send.drain(|to, datagram| send(to, datagram));
    }

    /// Tells every client the reason, and disconnects them at once.
    pub(crate) fn close(&mut self, reason: &Reason) {
        for id in self.client_ids() {
            self.queue(id, Outgoing::Goodbye(reason.clone()));
        }
        self.flush();
        for id in self.client_ids() {
            self.peers.on_connection_change(self.netcode.disconnect(id.0));
        }
    }

    fn client_ids(&self) -> Vec<ClientId> {
        self.peers.connected.keys().copied().collect()
    }

    /// A session's datagram 0 completes its handshake. The room's first client would have to skip that one, and
    /// wait a quarter of a second for the next. So challenge 0 goes to a token that never leaves this function.
    fn discard_first_challenge(&mut self, tokens: &TokenIssuer) {
        let connect_token = tokens.issue(ClientId(0), Duration::ZERO);
        let client = NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token });
        if let Some((request, _)) = client.expect("the token is secure").update(Duration::ZERO) {
            // No real client can have this address.
            self.netcode.process_packet((Ipv4Addr::UNSPECIFIED, 0).into(), request);
        }
    }
}

impl Peers {
    fn receive(&mut self, netcode: &mut NetcodeServer, from: SocketAddr, datagram: &mut [u8]) {
        let kind = netcode_header::kind(datagram);
        // With no free connection, netcode would deny the client for good. If its packet is dropped, it sends
        // another, and gets in a moment later.
        if matches!(kind, PacketKind::Request | PacketKind::Response) && !self.try_free_connection(netcode) {
            return;
        }
        if kind == PacketKind::Request {
            return self.challenge(netcode, from, datagram);
        }
        let sequence = netcode_header::sequence(datagram);
        match netcode.process_packet(from, datagram) {
            ServerResult::Payload { client_id, payload } => {
                if let Some(peer) = self.connected.get_mut(&ClientId(client_id)) {
                    self.lost_datagrams += peer.receive(payload, sequence);
                }
            }
            other => self.on_connection_change(other),
        }
    }

    /// Makes sure that netcode has a free connection, if need be by closing one that has been told goodbye.
    /// Returns false if it cannot.
    fn try_free_connection(&mut self, netcode: &mut NetcodeServer) -> bool {
        if self.connected.len() < netcode.max_clients() {
            return true;
        }
        let Some((&id, _)) = self.connected.iter().find(|(_, peer)| peer.is_leaving()) else { return false };
        self.on_connection_change(netcode.disconnect(id.0));
        true
    }

    fn challenge(&mut self, netcode: &mut NetcodeServer, from: SocketAddr, request: &mut [u8]) {
        let token = netcode_header::token_nonce(request);
        let Some(handshake) = token.and_then(|token| self.handshakes.count_request(token)) else { return };
        if let ServerResult::PacketToSend { addr, payload } = netcode.process_packet(from, request) {
            handshake.challenges.push(netcode_header::sequence(payload));
            self.to_send.push(addr, payload);
        }
    }

    /// Acts on a connection's beginning or end, and ignores any other result.
    fn on_connection_change(&mut self, result: ServerResult) {
        match result {
            ServerResult::ClientConnected { client_id, addr, payload, .. } => {
                let id = ClientId(client_id);
                self.connected.insert(id, Peer::new(addr, self.handshakes.complete(id)));
                self.inbox.push((id, Incoming::Connected(addr)));
                self.send(id, addr, payload);
            }
            ServerResult::ClientDisconnected { client_id, addr, payload } => {
                let id = ClientId(client_id);
                // Netcode has a disconnect packet for the client, unless it was the client that disconnected.
                if let Some(payload) = payload {
                    self.inbox.push((id, Incoming::Lost(addr)));
                    self.send(id, addr, payload);
                } else {
                    self.inbox.push((id, Incoming::Disconnected(addr)));
                }
                self.connected.remove(&id);
            }
            ServerResult::None | ServerResult::PacketToSend { .. } | ServerResult::Payload { .. } => {}
        }
    }

    /// Sends one of netcode's own datagrams in a session. One that would reuse a nonce is dropped.
    fn send(&mut self, id: ClientId, to: SocketAddr, datagram: &[u8]) {
        if self.connected.get(&id).is_some_and(|peer| !peer.would_reuse_nonce(datagram)) {
            self.to_send.push(to, datagram);
        }
    }
}
