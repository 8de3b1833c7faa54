//! Which room a datagram is for. One that is for none is dropped here, before any decryption.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use sortie_core::Tick;
use sortie_protocol::is_safe_datagram;

use crate::netcode_header::{self, PacketKind, TokenNonce};

/// Handshakes and connections are routed apart, so that a request with a forged sender cannot divert
/// that sender's connection.
#[derive(Default)]
pub(crate) struct Switchboard {
    tokens: BTreeMap<TokenNonce, Token>,
    handshakes: BTreeMap<SocketAddr, Token>,
    connections: BTreeMap<SocketAddr, usize>,
}

#[derive(Clone, Copy)]
struct Token {
    room: usize,
    until: Tick,
    /// Only the first address to show a token may use it.
    holder: Option<SocketAddr>,
}

impl Switchboard {
    pub(crate) fn expect(&mut self, nonce: TokenNonce, room: usize, until: Tick) {
        self.tokens.insert(nonce, Token { room, until, holder: None });
    }

    pub(crate) fn connect(&mut self, address: SocketAddr, room: usize) {
        self.connections.insert(address, room);
    }

    pub(crate) fn disconnect(&mut self, address: SocketAddr, room: usize) {
        if self.connections.get(&address) == Some(&room) {
            self.connections.remove(&address);
        }
    }

    pub(crate) fn expire(&mut self, now: Tick) {
        self.tokens.retain(|_, token| now <= token.until);
        self.handshakes.retain(|_, token| now <= token.until);
    }

    pub(crate) fn route(&mut self, from: SocketAddr, datagram: &[u8]) -> Option<usize> {
        if !is_safe_datagram(datagram) {
            return None;
        }
        match netcode_header::kind(datagram) {
            PacketKind::Request => {
                let token = self.tokens.get_mut(netcode_header::token_nonce(datagram)?)?;
                (*token.holder.get_or_insert(from) == from).then(|| {
                    self.handshakes.insert(from, *token);
                    token.room
                })
            }
            PacketKind::Response => self.handshakes.get(&from).map(|token| token.room),
            PacketKind::Other => self.connections.get(&from).copied(),
        }
    }
}
