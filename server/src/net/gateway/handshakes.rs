//! The tokens that have been issued and have not yet connected.
//!
//! renetcode numbers its challenges with one counter and each session's datagrams with another, both from 0. It
//! encrypts both under the token's key, with the number as the nonce. So each challenge's number is noted here,
//! and the session skips it. A token is forgotten as it connects, or a second session would count from 0 again.

use std::collections::BTreeMap;
use std::time::Duration;

use super::ClientId;
use crate::net::{TOKEN_LIFETIME_S, TokenNonce};

/// Netcode rounds a token's life up to whole seconds. This outlasts that, so every connection finds its entry.
const KEPT_FOR: Duration = Duration::from_secs(TOKEN_LIFETIME_S as u64 + 2);
/// The requests that are answered for one token. An honest client sends four a second.
const MAX_REQUESTS: u8 = 64;

#[derive(Default)]
pub(super) struct Handshakes(BTreeMap<TokenNonce, Handshake>);

pub(super) struct Handshake {
    client: ClientId,
    expires_at: Duration,
    requests: u8,
    /// The sequence number of each challenge that was sent under this token's key.
    pub(super) challenges: Vec<u64>,
}

impl Handshakes {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn expect(&mut self, token: TokenNonce, client: ClientId, now: Duration) {
        self.0.insert(
            token,
            Handshake { client, expires_at: now + KEPT_FOR, requests: 0, challenges: Vec::new() },
        );
    }

    /// The handshake that a request belongs to, if the request is to be answered.
    pub(super) fn count_request(&mut self, token: &TokenNonce) -> Option<&mut Handshake> {
        let handshake = self.0.get_mut(token).filter(|handshake| handshake.requests < MAX_REQUESTS)?;
        handshake.requests += 1;
        Some(handshake)
    }

    /// Forgets the token of a client that has connected, and gives the numbers that its session must skip.
    pub(super) fn complete(&mut self, client: ClientId) -> Vec<u64> {
        let completed = self.0.extract_if(.., |_, handshake| handshake.client == client).next();
        completed.map(|(_, handshake)| handshake.challenges).unwrap_or_default()
    }

    pub(super) fn expire(&mut self, now: Duration) {
        self.0.retain(|_, handshake| now < handshake.expires_at);
    }
}
