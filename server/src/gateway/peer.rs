//! One connection, above netcode: its channels, and what it may send and be sent.

use std::net::SocketAddr;

use sortie_core::{TICK, TICK_HZ};
use sortie_protocol::{Link, LinkError, ServerMessage, TIMEOUT_S, encode};

use super::{Incoming, Outgoing};
use crate::limits::{MAX_DATAGRAMS_PER_CLIENT, MAX_MESSAGE_BYTES, MAX_MESSAGES_PER_CLIENT};
use crate::netcode_header;

/// How long a goodbye is repeated before the connection is cut.
const LINGER_TICKS: u8 = 30;
/// How long a goodbye waits for a client that has yet to finish its handshake, and so cannot read it.
const UNCONFIRMED_LINGER_TICKS: u8 = 120;
/// A client that has yet to acknowledge this much is sent no chat, so that the rest of its messages get through.
/// It is more than the most that a room can say at once.
const MAX_BACKLOG_FOR_CHAT_BYTES: usize = 20 << 10;

pub(super) struct Peer {
    address: SocketAddr,
    link: Link,
    /// The sequence numbers that its handshake has used, under the same key.
    used_sequences: Vec<u64>,
    /// The highest number among its payloads. Until it has sent one, it may have lost the last packet of
    /// the handshake. Netcode repeats that only while nothing else is sent, so nothing else is.
    newest: Option<u64>,
    /// Its payloads in this tick.
    payloads: usize,
    /// Each flush costs a datagram's headers, so there is one for each snapshot and no more.
    has_snapshot: bool,
    /// Ticks left, once it has been told goodbye.
    lingers: Option<u8>,
}

impl Peer {
    pub(super) fn new(address: SocketAddr, used_sequences: Vec<u64>) -> Self {
        let link = Link::new(MAX_MESSAGE_BYTES);
        Self { address, link, used_sequences, newest: None, payloads: 0, has_snapshot: false, lingers: None }
    }

    /// Whether it has been told goodbye.
    pub(super) fn is_leaving(&self) -> bool {
        self.lingers.is_some()
    }

    /// Whether to send this datagram would use a nonce twice.
    pub(super) fn would_reuse_nonce(&self, datagram: &[u8]) -> bool {
        self.used_sequences.contains(&netcode_header::sequence(datagram))
    }

    /// Takes in the payload of the datagram with that number, and returns how many were lost before it.
    pub(super) fn receive(&mut self, payload: &[u8], sequence: u64) -> u64 {
        let gap = self.newest.map_or(0, |newest| sequence.saturating_sub(newest + 1));
        self.newest = self.newest.max(Some(sequence));
        self.lingers = self.lingers.map(|ticks| ticks.min(LINGER_TICKS));
        self.payloads += 1;
        if self.payloads <= MAX_DATAGRAMS_PER_CLIENT {
            self.link.receive(payload);
        }
        // No honest gap is longer than a timeout, and a false one is not to swamp the count.
        gap.min(TIMEOUT_S as u64 * u64::from(TICK_HZ))
    }

    /// Lets a tick pass, and hands over its messages. Returns false if the connection is to be cut.
    pub(super) fn read(&mut self, mut deliver: impl FnMut(Incoming)) -> bool {
        self.link.advance(TICK);
        self.payloads = 0;
        if let Some(ticks) = &mut self.lingers {
            *ticks -= 1;
            return *ticks > 0;
        }
        // A datagram can hold hundreds of messages. Spare inputs are dropped, and reliable messages wait.
        for (index, bytes) in std::iter::from_fn(|| self.link.next_unreliable()).enumerate() {
            if index < MAX_DATAGRAMS_PER_CLIENT {
                deliver(Incoming::Inputs(bytes.into()));
            }
        }
        for _ in 0..MAX_MESSAGES_PER_CLIENT {
            match self.link.next_reliable() {
                Ok(Some(bytes)) => deliver(Incoming::Message(bytes)),
                Ok(None) => break,
                Err(error) => {
                    tracing::info!(address = %self.address.ip().to_canonical(), %error, "cut off a client");
                    // A slow link is no fault of the client's, so it keeps its seat and can resume.
                    if error != LinkError::Congested {
                        deliver(Incoming::Fault);
                    }
                    return false;
                }
            }
        }
        true
    }

    pub(super) fn queue(&mut self, outgoing: Outgoing) {
        if self.is_leaving() {
            return;
        }
        match outgoing {
            Outgoing::Chat(_) if self.link.backlog_bytes() > MAX_BACKLOG_FOR_CHAT_BYTES => {}
            Outgoing::Message(bytes) | Outgoing::Chat(bytes) => self.link.send_reliable(&bytes),
            Outgoing::Snapshot(_) if self.newest.is_none() => {}
            Outgoing::Snapshot(bytes) => {
                self.link.send_unreliable(bytes);
                self.has_snapshot = true;
            }
            Outgoing::Goodbye(reason) => self.end_with(&ServerMessage::Goodbye(reason)),
            Outgoing::Refusal(refusal) => self.end_with(&ServerMessage::Refused(refusal)),
            Outgoing::Cut => self.lingers = Some(1),
        }
    }

    /// The payloads to send in this tick.
    pub(super) fn flush(&mut self) -> Vec<Vec<u8>> {
        let is_due = std::mem::take(&mut self.has_snapshot) || (self.is_leaving() && self.newest.is_some());
        if is_due { self.link.flush() } else { Vec::new() }
    }

    fn end_with(&mut self, message: &ServerMessage) {
        self.link.send_reliable(&encode(message));
        self.lingers = Some(if self.newest.is_some() { LINGER_TICKS } else { UNCONFIRMED_LINGER_TICKS });
    }
}
