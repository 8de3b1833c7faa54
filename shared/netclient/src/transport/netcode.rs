//! The transport for UDP: netcode's encrypted session, carrying a [`Link`]'s two channels.

use std::time::Duration;

use renetcode::{ClientAuthentication, ConnectToken, DisconnectReason, NetcodeClient};
use sortie_protocol::{
    DATAGRAM_HEADER_BYTES, Link, ServerMessage, TIMEOUT_S, decode, encode, is_safe_datagram,
};

use super::{Outgoing, StreamItem, Transport};
use crate::Ended;

/// The server has just answered over TCP, so this much silence on UDP means a firewall and not a slow network.
const UDP_BLOCKED_AFTER: Duration = Duration::from_secs(3);
/// How long reliable messages may be overdue while other datagrams arrive. No loss that can be played through
/// lasts this long, so the path must be dropping the large datagrams.
const STALLED_AFTER: Duration = Duration::from_secs(10);
/// The most that one update counts toward a timeout, so that a hitch on this side is not taken for the
/// server's silence.
const MAX_STEP: Duration = Duration::from_millis(500);
/// The longest reliable message from a server, which is a round's set-up document.
const MAX_MESSAGE_BYTES: usize = 512 << 10;
/// The disconnect packet is not acknowledged, so it is sent this many times.
const DISCONNECT_COPIES: usize = 3;

pub(super) struct NetcodeTransport {
    netcode: NetcodeClient,
    link: Link,
    /// Whether an input packet has been queued since the last flush.
    has_queued_inputs: bool,
    /// A server opens every connection with a few messages that end in a round, so one is due until then.
    has_received_round: bool,
    /// How many fragments the link had read when it last made progress.
    fragments_read: u64,
    /// How long the next fragment has been due.
    overdue: Duration,
}

impl NetcodeTransport {
    pub(super) fn new(connect_token: ConnectToken) -> Self {
        let netcode = NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token });
        Self {
            netcode: netcode.expect("only making an unsecure token can fail"),
            link: Link::new(MAX_MESSAGE_BYTES),
            has_queued_inputs: false,
            has_received_round: false,
            fragments_read: 0,
            overdue: Duration::ZERO,
        }
    }

    /// Fails if netcode has disconnected, or if its handshake has gone unanswered for too long.
    fn check_session(&self) -> Result<(), Ended> {
        let blocked = Ended::UdpBlocked(self.netcode.server_addr().port());
        match self.netcode.disconnect_reason() {
            None if self.netcode.is_connecting()
                && self.netcode.time_since_last_received_packet() > UDP_BLOCKED_AFTER =>
            {
                Err(blocked)
            }
            None => Ok(()),
            Some(DisconnectReason::ConnectionRequestTimedOut) => Err(blocked),
            Some(DisconnectReason::DisconnectedByClient) => Err(Ended::Left),
            Some(DisconnectReason::DisconnectedByServer | DisconnectReason::ConnectionDenied) => {
                Err(Ended::Closed)
            }
            Some(
                DisconnectReason::ConnectionTimedOut
                | DisconnectReason::ConnectionResponseTimedOut
                | DisconnectReason::ConnectTokenExpired,
            ) => Err(Ended::TimedOut),
        }
    }

    /// Fails once a reliable message has long been overdue. One is due until the first round has come, and
    /// whenever a later message has overtaken it.
    fn check_reliable_progress(&mut self, elapsed: Duration) -> Result<(), Ended> {
        let is_due = self.netcode.is_connected() && (!self.has_received_round || self.link.has_gap());
        if is_due && self.link.fragments_read() == self.fragments_read {
            self.overdue += elapsed.min(MAX_STEP);
        } else {
            self.fragments_read = self.link.fragments_read();
            self.overdue = Duration::ZERO;
        }
        // If nothing at all arrives, it is a blackout, which ends in a timeout and a resume.
        let is_server_heard = self.netcode.time_since_last_received_packet() < MAX_STEP;
        if self.overdue >= STALLED_AFTER && is_server_heard { Err(Ended::Stalled) } else { Ok(()) }
    }
}

impl Transport for NetcodeTransport {
    fn next_item(&mut self, _now: Duration, _is_loading: bool) -> Result<Option<StreamItem>, Ended> {
        let Some(bytes) = self.link.next_reliable().map_err(Ended::unplayable)? else {
            return Ok(self.link.next_unreliable().map(|bytes| StreamItem::Snapshot(bytes.into())));
        };
        let message = decode(&bytes).map_err(Ended::unplayable)?;
        self.has_received_round |= matches!(message, ServerMessage::Round(_));
        Ok(Some(StreamItem::Message(message)))
    }

    fn receive(&mut self, datagram: &mut [u8]) {
        if is_safe_datagram(datagram)
            && let Some(payload) = self.netcode.process_packet(datagram)
        {
            self.link.receive(payload);
        }
    }

    fn header_bytes(&self) -> usize {
        DATAGRAM_HEADER_BYTES
    }

    fn send(&mut self, outgoing: Outgoing) {
        match outgoing {
            Outgoing::Message(message) => self.link.send_reliable(&encode(&message)),
            Outgoing::Inputs(packet) => {
                self.link.send_unreliable(packet);
                self.has_queued_inputs = true;
            }
        }
    }

    fn update(&mut self, elapsed: Duration, transmit: &mut dyn FnMut(&[u8])) -> Result<(), Ended> {
        // The server has timed out a client that hung for this long, and its disconnect may have been lost.
        if elapsed.as_secs_f64() > TIMEOUT_S.into() {
            return Err(Ended::TimedOut);
        }
        self.link.advance(elapsed);
        if let Some((datagram, _)) = self.netcode.update(elapsed.min(MAX_STEP)) {
            transmit(datagram);
        }
        self.check_session()?;
        self.check_reliable_progress(elapsed)
    }

    fn flush(&mut self, transmit: &mut dyn FnMut(&[u8])) {
        if !std::mem::take(&mut self.has_queued_inputs) {
            // The server waits for a first payload, as proof that the handshake has ended on this side too.
            self.link.send_unreliable(Vec::new());
        }
        for payload in self.link.flush() {
            if let Ok((_, datagram)) = self.netcode.generate_payload_packet(&payload) {
                transmit(datagram);
            }
        }
    }

    /// The server then frees the seat at once, and not after its timeout.
    fn close(&mut self, transmit: &mut dyn FnMut(&[u8])) {
        if let Ok((_, datagram)) = self.netcode.disconnect() {
            for _ in 0..DISCONNECT_COPIES {
                transmit(datagram);
            }
        }
    }
}
