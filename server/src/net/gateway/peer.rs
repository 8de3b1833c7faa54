//! One connection, above netcode: its channels, and what it may send and be sent.

use std::net::SocketAddr;
use std::time::Duration;

use sortie_core::TICK_HZ;
use sortie_protocol::{Link, LinkError, ServerMessage, TIMEOUT_S, encode};

use super::{Incoming, Outgoing};
use crate::net::{netcode_header, tunnel_client};

/// The longest reliable message from a client.
const MAX_MESSAGE_BYTES: usize = 1024;
/// One client's datagrams in one tick. An honest client sends about 30 in a second.
const MAX_DATAGRAMS_PER_CLIENT: usize = 64;
/// One client's reliable messages in one tick.
const MAX_MESSAGES_PER_CLIENT: usize = 16;
/// How long a goodbye is repeated before the connection is closed.
const LINGER_TICKS: u8 = 30;
/// How long a goodbye waits for a client that has yet to finish its handshake, and so cannot read it.
const UNCONFIRMED_LINGER_TICKS: u8 = 120;
/// A client that has yet to acknowledge this much is sent no chat and no clip, so that the rest of its messages get
/// through. It is more than the most that a room can say at once, and more than the largest clip.
const MAX_BACKLOG_FOR_DROPPABLE_BYTES: usize = 20 << 10;

pub(super) struct Peer {
    address: SocketAddr,
    link: Link,
    /// The sequence numbers that its handshake has used, under the same key.
    used_sequences: Vec<u64>,
    /// The highest sequence number among the payloads that it has sent.
    newest_sequence: Option<u64>,
    payloads_this_tick: usize,
    /// Each flush costs a datagram's headers, so there is one for each snapshot and no more.
    has_snapshot_queued: bool,
    /// The ticks until the connection is closed, once the client has been told goodbye.
    linger_ticks: Option<u8>,
}

impl Peer {
    pub(super) fn new(address: SocketAddr, used_sequences: Vec<u64>) -> Self {
        Self {
            address,
            link: Link::new(MAX_MESSAGE_BYTES),
            used_sequences,
            newest_sequence: None,
            payloads_this_tick: 0,
            has_snapshot_queued: false,
            linger_ticks: None,
        }
    }

    /// Whether it has been told goodbye.
    pub(super) fn is_leaving(&self) -> bool {
        self.linger_ticks.is_some()
    }

    /// Whether to send this datagram would use a nonce twice.
    pub(super) fn would_reuse_nonce(&self, datagram: &[u8]) -> bool {
        self.used_sequences.contains(&netcode_header::sequence(datagram))
    }

    /// Takes in the payload of the datagram with that number, and returns how many were lost before it.
    pub(super) fn receive(&mut self, payload: &[u8], sequence: u64) -> u64 {
        let gap = self.newest_sequence.map_or(0, |newest| sequence.saturating_sub(newest + 1));
        self.newest_sequence = self.newest_sequence.max(Some(sequence));
        self.linger_ticks = self.linger_ticks.map(|ticks| ticks.min(LINGER_TICKS));
        self.payloads_this_tick += 1;
        if self.payloads_this_tick <= MAX_DATAGRAMS_PER_CLIENT {
            self.link.receive(payload);
        }
        // No honest gap is longer than a timeout, and a false one is not to swamp the count.
        gap.min(TIMEOUT_S as u64 * u64::from(TICK_HZ))
    }

    /// Begins a tick, `elapsed` after the last, and hands over the client's messages. Returns false if the
    /// connection is to be closed.
    pub(super) fn poll(&mut self, elapsed: Duration, mut deliver: impl FnMut(Incoming)) -> bool {
        self.link.advance(elapsed);
        self.payloads_this_tick = 0;
        if let Some(ticks) = &mut self.linger_ticks {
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
                    // A tunnel's address would mean nothing to the reader, and its id leads to the real one.
                    match tunnel_client(self.address) {
                        Some(client) => tracing::info!(id = client.0, %error, "cut off a client"),
                        None => {
                            tracing::info!(address = %self.address.ip().to_canonical(), %error, "cut off a client");
                        }
                    }
                    // A slow link is no fault of the client's, so it keeps its seat and can resume.
                    if error != LinkError::Congested {
                        deliver(Incoming::ProtocolError);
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
            Outgoing::Droppable(_) if self.link.backlog_bytes() > MAX_BACKLOG_FOR_DROPPABLE_BYTES => {}
            Outgoing::Message(bytes) | Outgoing::Droppable(bytes) => self.link.send_reliable(&bytes),
            Outgoing::Snapshot(_) if !self.is_confirmed() => {}
            Outgoing::Snapshot(bytes) => {
                self.link.send_unreliable(bytes);
                self.has_snapshot_queued = true;
            }
            Outgoing::Goodbye(reason) => self.end_with(&ServerMessage::Goodbye(reason)),
            Outgoing::Refusal(reason) => self.end_with(&ServerMessage::Refused(reason)),
            Outgoing::Disconnect => self.linger_ticks = Some(1),
        }
    }

    /// The payloads to send in this tick.
    pub(super) fn flush(&mut self) -> Vec<Vec<u8>> {
        let has_snapshot = std::mem::take(&mut self.has_snapshot_queued);
        let has_goodbye = self.is_leaving() && self.is_confirmed();
        if has_snapshot || has_goodbye { self.link.flush() } else { Vec::new() }
    }

    /// Whether the client has sent a payload. Until then it may have lost the last packet of the handshake.
    /// Netcode repeats that packet only while nothing else is sent, so an unconfirmed client is sent nothing else.
    fn is_confirmed(&self) -> bool {
        self.newest_sequence.is_some()
    }

    fn end_with(&mut self, message: &ServerMessage) {
        self.link.send_reliable(&encode(message));
        self.linger_ticks = Some(if self.is_confirmed() { LINGER_TICKS } else { UNCONFIRMED_LINGER_TICKS });
    }
}
