//! Which room a datagram is for. One that is for no room is dropped here, before any decryption.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use sortie_core::Tick;
use sortie_protocol::is_safe_datagram;

use super::netcode_header::{self, PacketKind, TokenNonce};
use super::tunnel_client;

/// Maps addresses to rooms, which it knows by their index.
///
/// Handshakes and connections are routed apart, so that a request with a forged sender cannot divert that
/// sender's connection.
#[derive(Default)]
pub(crate) struct Router {
    tokens: BTreeMap<TokenNonce, IssuedToken>,
    handshakes: BTreeMap<SocketAddr, IssuedToken>,
    connections: BTreeMap<SocketAddr, usize>,
}

#[derive(Clone, Copy)]
struct IssuedToken {
    room: usize,
    expires_at: Tick,
    /// The tunnel that the token was issued through, or else the first real address to show it. No other may use it.
    holder: Option<SocketAddr>,
}

impl Router {
    pub(crate) fn expect_token(
        &mut self,
        nonce: TokenNonce,
        room: usize,
        expires_at: Tick,
        tunnel: Option<SocketAddr>,
    ) {
        self.tokens.insert(nonce, IssuedToken { room, expires_at, holder: tunnel });
    }

    pub(crate) fn is_connected(&self, address: SocketAddr) -> bool {
        self.connections.contains_key(&address)
    }

    pub(crate) fn connect(&mut self, address: SocketAddr, room: usize) {
        self.connections.insert(address, room);
    }

    /// Forgets the address, unless it has connected to another room since.
    pub(crate) fn disconnect(&mut self, address: SocketAddr, room: usize) {
        if self.connections.get(&address) == Some(&room) {
            self.connections.remove(&address);
        }
    }

    pub(crate) fn expire(&mut self, now: Tick) {
        self.tokens.retain(|_, token| now <= token.expires_at);
        self.handshakes.retain(|_, token| now <= token.expires_at);
    }

    /// The room that a datagram is for, if it is safe for netcode to read.
    pub(crate) fn route(&mut self, from: SocketAddr, datagram: &[u8]) -> Option<usize> {
        if !is_safe_datagram(datagram) {
            return None;
        }
        match netcode_header::kind(datagram) {
            PacketKind::Request => {
                let token = self.tokens.get_mut(netcode_header::token_nonce(datagram)?)?;
                if token.holder.is_none() && tunnel_client(from).is_none() {
                    token.holder = Some(from);
                }
                if token.holder != Some(from) {
                    return None;
                }
                self.handshakes.insert(from, *token);
                Some(token.room)
            }
            PacketKind::Response => self.handshakes.get(&from).map(|token| token.room),
            PacketKind::Other => self.connections.get(&from).copied(),
        }
    }
}
