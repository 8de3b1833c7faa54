//! Netcode and the channels of one room's connections. The room sees none of it: it gets and gives plain
//! payloads.

mod handshakes;
mod peer;

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::time::Duration;

use handshakes::Handshakes;
use peer::Peer;
use renetcode::{
    ClientAuthentication, ConnectToken, NetcodeClient, NetcodeServer, ServerAuthentication, ServerConfig,
    ServerResult,
};
use sortie_core::TICK;
use sortie_protocol::{NETCODE_ID, Refusal, TIMEOUT_S};

use crate::datagrams::Datagrams;
use crate::limits::TOKEN_LASTS_S;
use crate::netcode_header::{self, PacketKind, TokenNonce};

/// Every token is for this address, and the client writes the one that it dialled over it. So the
/// server need not know its public address.
const TOKEN_ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 1));
/// Connections beyond two for each seat. Those who have been told goodbye have no seat, but linger.
const SPARE_CONNECTIONS: usize = 4;

/// One attempt to connect, and the connection that comes of it. No two on a server have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ClientId(pub(crate) u64);

/// What a client did.
pub(crate) enum Incoming {
    Connected(SocketAddr),
    Inputs(Vec<u8>),
    Message(Vec<u8>),
    /// It broke the protocol. It keeps no seat, or that would be a way to vanish from a fight and return.
    Fault,
    /// It said that it was going.
    HungUp(SocketAddr),
    /// It timed out, or was cut off.
    Lost(SocketAddr),
}

/// What a room has for a client.
pub(crate) enum Outgoing {
    Message(Vec<u8>),
    /// A message that a slow client can do without.
    Chat(Vec<u8>),
    Snapshot(Vec<u8>),
    /// The end of the connection, and why.
    Goodbye(String),
    /// The end of a connection that was given no seat.
    Refusal(Refusal),
    /// The end of a connection that nobody is listening to.
    Cut,
}

pub(crate) struct Gateway {
    netcode: NetcodeServer,
    key: [u8; 32],
    /// Datagrams that have passed [`is_safe_datagram`](sortie_protocol::is_safe_datagram).
    pub(crate) arrived: Datagrams,
    pub(crate) peers: Peers,
}

/// All that netcode's results act on. It stands apart from netcode because they borrow that.
#[derive(Default)]
pub(crate) struct Peers {
    handshakes: Handshakes,
    connected: BTreeMap<ClientId, Peer>,
    inbox: Vec<(ClientId, Incoming)>,
    pub(crate) leaving: Datagrams,
    /// Gaps in the numbers of clients' datagrams, since this was last taken.
    pub(crate) lost: u64,
}

impl Gateway {
    pub(crate) fn new(seats: u8) -> Self {
        let key = renetcode::generate_random_bytes();
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: Duration::ZERO,
            max_clients: 2 * usize::from(seats) + SPARE_CONNECTIONS,
            protocol_id: NETCODE_ID,
            public_addresses: vec![TOKEN_ADDRESS],
            authentication: ServerAuthentication::Secure { private_key: key },
        });
        let mut gateway = Self { netcode, key, arrived: Datagrams::default(), peers: Peers::default() };
        gateway.discard_first_challenge();
        gateway
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.peers.connected.is_empty() && self.peers.handshakes.is_empty() && self.arrived.is_empty()
    }

    pub(crate) fn is_connected(&self, id: ClientId) -> bool {
        self.peers.connected.contains_key(&id)
    }

    /// How long a client has sent nothing.
    pub(crate) fn silence(&self, id: ClientId) -> Option<Duration> {
        self.netcode.time_since_last_received_packet(id.0)
    }

    pub(crate) fn issue_token(&mut self, id: ClientId) -> (TokenNonce, Vec<u8>) {
        let token = self.generate_token(id);
        self.peers.handshakes.expect(token.xnonce, id, self.netcode.current_time());
        let mut bytes = Vec::new();
        token.write(&mut bytes).expect("writing to memory cannot fail");
        (token.xnonce, bytes)
    }

    /// Lets a tick pass, and gives all that clients have done since the last.
    pub(crate) fn advance(&mut self) -> Vec<(ClientId, Incoming)> {
        self.arrived.drain(|from, datagram| self.peers.receive(&mut self.netcode, from, datagram));
        let second = self.netcode.current_time().as_secs();
        self.netcode.update(TICK);
        if self.netcode.current_time().as_secs() > second {
            self.peers.handshakes.expire(self.netcode.current_time());
        }
        for id in self.everyone() {
            let Peers { connected, inbox, .. } = &mut self.peers;
            let stays = connected.get_mut(&id).is_some_and(|peer| peer.read(|it| inbox.push((id, it))));
            let result = if stays { self.netcode.update_client(id.0) } else { self.netcode.disconnect(id.0) };
            match result {
                ServerResult::PacketToSend { addr, payload } => self.peers.send(id, addr, payload),
                other => self.peers.handle(other),
            }
        }
        std::mem::take(&mut self.peers.inbox)
    }

    pub(crate) fn post(&mut self, to: ClientId, outgoing: Outgoing) {
        if let Some(peer) = self.peers.connected.get_mut(&to) {
            peer.queue(outgoing);
        }
    }

    pub(crate) fn flush(&mut self) {
        for (id, peer) in &mut self.peers.connected {
            for payload in peer.flush() {
                // Each call takes the next sequence number.
                while let Ok((to, datagram)) = self.netcode.generate_payload_packet(id.0, &payload) {
                    if !peer.would_reuse_nonce(datagram) {
                        self.peers.leaving.push(to, datagram);
                        break;
                    }
                }
            }
        }
    }

    /// Tells everyone why, and cuts them off at once.
    pub(crate) fn close(&mut self, reason: &str) {
        for id in self.everyone() {
            self.post(id, Outgoing::Goodbye(reason.into()));
        }
        self.flush();
        for id in self.everyone() {
            self.peers.handle(self.netcode.disconnect(id.0));
        }
    }

    fn everyone(&self) -> Vec<ClientId> {
        self.peers.connected.keys().copied().collect()
    }

    fn generate_token(&self, id: ClientId) -> ConnectToken {
        let now = self.netcode.current_time();
        let hosts = vec![TOKEN_ADDRESS];
        ConnectToken::generate(now, NETCODE_ID, TOKEN_LASTS_S.into(), id.0, TIMEOUT_S, hosts, None, &self.key)
            .expect("it has one address")
    }

    /// A session's datagram 0 completes its handshake. The room's first client would have to skip that one, and
    /// wait a quarter of a second for the next. So challenge 0 goes to a token that never leaves this function.
    fn discard_first_challenge(&mut self) {
        let connect_token = self.generate_token(ClientId(0));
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
        // Netcode would deny the client for good. This way it repeats its packet, and gets in a moment later.
        if matches!(kind, PacketKind::Request | PacketKind::Response) && !self.make_space(netcode) {
            return;
        }
        if kind == PacketKind::Request {
            return self.challenge(netcode, from, datagram);
        }
        let sequence = netcode_header::sequence(datagram);
        match netcode.process_packet(from, datagram) {
            ServerResult::Payload { client_id, payload } => {
                if let Some(peer) = self.connected.get_mut(&ClientId(client_id)) {
                    self.lost += peer.receive(payload, sequence);
                }
            }
            other => self.handle(other),
        }
    }

    /// Makes sure of a free connection, if need be by cutting one that has been told goodbye.
    fn make_space(&mut self, netcode: &mut NetcodeServer) -> bool {
        if self.connected.len() < netcode.max_clients() {
            return true;
        }
        let Some((&id, _)) = self.connected.iter().find(|(_, peer)| peer.is_leaving()) else { return false };
        self.handle(netcode.disconnect(id.0));
        true
    }

    fn challenge(&mut self, netcode: &mut NetcodeServer, from: SocketAddr, request: &mut [u8]) {
        let token = netcode_header::token_nonce(request);
        let Some(handshake) = token.and_then(|token| self.handshakes.count_request(token)) else { return };
        if let ServerResult::PacketToSend { addr, payload } = netcode.process_packet(from, request) {
            handshake.challenges.push(netcode_header::sequence(payload));
            self.leaving.push(addr, payload);
        }
    }

    /// Acts on a connection's beginning or end.
    fn handle(&mut self, result: ServerResult) {
        match result {
            ServerResult::ClientConnected { client_id, addr, payload, .. } => {
                let id = ClientId(client_id);
                self.connected.insert(id, Peer::new(addr, self.handshakes.complete(id)));
                self.inbox.push((id, Incoming::Connected(addr)));
                self.send(id, addr, payload);
            }
            ServerResult::ClientDisconnected { client_id, addr, payload } => {
                let id = ClientId(client_id);
                // Netcode has a last word for the client unless it was the client that spoke last.
                let how = if payload.is_some() { Incoming::Lost } else { Incoming::HungUp };
                self.inbox.push((id, how(addr)));
                if let Some(payload) = payload {
                    self.send(id, addr, payload);
                }
                self.connected.remove(&id);
            }
            ServerResult::None | ServerResult::PacketToSend { .. } | ServerResult::Payload { .. } => {}
        }
    }

    /// Sends one of netcode's own datagrams in a session. One that would reuse a nonce counts as lost.
    fn send(&mut self, id: ClientId, to: SocketAddr, datagram: &[u8]) {
        if self.connected.get(&id).is_some_and(|peer| !peer.would_reuse_nonce(datagram)) {
            self.leaving.push(to, datagram);
        }
    }
}
