//! One connection's reliable and unreliable channels, the same at both ends. Reliable messages go through
//! renet, once the packets that would make it panic have been filtered out. Unreliable messages need none of
//! its bookkeeping, and bypass it.

use std::collections::VecDeque;
use std::time::Duration;

use renet::{Bytes, ChannelConfig, ConnectionConfig, RenetClient, SendType};

/// The longest unreliable message. With our header and netcode's, its datagram is well under the
/// 1,232 bytes that every IPv6 path must carry whole.
pub const MAX_UNRELIABLE_BYTES: usize = 1150;
/// The longest fragment of a reliable message. renet would slice a longer one, and we refuse slices.
const FRAGMENT_BYTES: usize = 1100;
/// Reliable bytes that may await acknowledgement before the peer counts as gone.
const BACKLOG_BYTES: usize = 1 << 20;
/// How far ahead of the next expected fragment a fragment's number may be. renet keeps every early fragment,
/// and counts only their bytes against its limit, so empty ones would pile up without end.
const MAX_FRAGMENTS_AHEAD: u64 = 16_384;
/// The most reliable bytes in one flush. This spreads a long message over time.
const FLUSH_BYTES: u64 = 16_000;
const RESEND_AFTER: Duration = Duration::from_millis(120);
/// The longest payload: 1,232 bytes, less netcode's prefix, sequence number and tag.
const MAX_PAYLOAD_BYTES: usize = 1232 - 1 - 4 - 16;
/// Unreliable messages kept for a reader that is not taking them.
const MAX_UNREAD: usize = 256;

/// renet's only channel.
const RELIABLE: u8 = 0;

/// A packet's first byte is its kind. These two kinds are renet's, as are 2 and 3, which are its slices.
const RELIABLE_PACKET: u8 = 0;
const ACK_PACKET: u8 = 4;
/// The rest of such a packet is the message.
const UNRELIABLE_PACKET: u8 = 1;
/// A bundle holds two bytes of length, a packet of that length, and then another packet.
const BUNDLE: u8 = 5;
const BUNDLE_HEADER_BYTES: usize = 3;

/// Whether renetcode can be given this datagram. It panics on a sequence number of over eight bytes, on
/// one of eight that overflows, and on a datagram that ends before its tag.
pub fn is_safe_datagram(datagram: &[u8]) -> bool {
    const TAG_BYTES: usize = 16;
    let Some(&prefix) = datagram.first() else { return false };
    let (is_connection_request, sequence_bytes) = (prefix & 15 == 0, usize::from(prefix >> 4));
    is_connection_request || (sequence_bytes <= 7 && datagram.len() > sequence_bytes + TAG_BYTES)
}

/// Why a link cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    /// A reliable message was over the receiver's limit.
    #[error("a message was too long")]
    TooLong,
    /// More reliable data awaits acknowledgement than a link may hold.
    #[error("the connection is too slow")]
    Congested,
    /// The peer broke renet's protocol.
    #[error("{0}")]
    Broken(renet::DisconnectReason),
}

/// Turns messages into payloads for netcode, and the peer's payloads into messages.
pub struct Link {
    renet: RenetClient,
    max_message_bytes: usize,
    /// The fragments so far of the reliable message that is arriving.
    partial: Vec<u8>,
    fragments_read: u64,
    /// One past the highest number among the fragments that have arrived.
    fragments_seen: u64,
    unsent: Vec<Vec<u8>>,
    unread: VecDeque<Bytes>,
    /// Most ticks have no reliable traffic, so renet is called only when these two flags say that it may have
    /// something to send or to deliver.
    may_send: bool,
    may_deliver: bool,
    /// The time that has passed since renet was last updated.
    elapsed: Duration,
}

impl Link {
    /// A link that takes reliable messages of up to `max_message_bytes` from its peer.
    pub fn new(max_message_bytes: usize) -> Self {
        let channels = vec![ChannelConfig {
            channel_id: RELIABLE,
            max_memory_usage_bytes: BACKLOG_BYTES,
            send_type: SendType::ReliableOrdered { resend_time: RESEND_AFTER },
        }];
        let mut renet = RenetClient::new(ConnectionConfig {
            available_bytes_per_tick: FLUSH_BYTES,
            server_channels_config: channels.clone(),
            client_channels_config: channels,
        });
        renet.set_connected();
        Self {
            renet,
            max_message_bytes,
            partial: Vec::new(),
            fragments_read: 0,
            fragments_seen: 0,
            unsent: Vec::new(),
            unread: VecDeque::new(),
            may_send: false,
            may_deliver: false,
            elapsed: Duration::ZERO,
        }
    }

    /// Lets time pass.
    pub fn advance(&mut self, elapsed: Duration) {
        self.elapsed = self.elapsed.saturating_add(elapsed);
    }

    /// Queues a message that may be lost, of at most [`MAX_UNRELIABLE_BYTES`].
    pub fn send_unreliable(&mut self, mut message: Vec<u8>) {
        message.insert(0, UNRELIABLE_PACKET);
        self.unsent.push(message);
    }

    /// Queues a message that will arrive once and in order. Each fragment begins with 1 if more follow.
    pub fn send_reliable(&mut self, message: &[u8]) {
        self.may_send = true;
        let mut fragments = message.chunks(FRAGMENT_BYTES).peekable();
        while let Some(fragment) = fragments.next() {
            self.renet.send_message(RELIABLE, [&[u8::from(fragments.peek().is_some())], fragment].concat());
        }
    }

    /// The reliable bytes that the peer has yet to acknowledge.
    pub fn backlog_bytes(&self) -> usize {
        BACKLOG_BYTES - self.renet.channel_available_memory(RELIABLE)
    }

    /// How many fragments of reliable messages have been read. It grows while the link makes progress.
    pub fn fragments_read(&self) -> u64 {
        self.fragments_read
    }

    /// Whether a fragment has arrived that cannot be read until an earlier one does.
    pub fn has_gap(&self) -> bool {
        self.fragments_seen > self.fragments_read
    }

    /// The payloads to send now.
    pub fn flush(&mut self) -> Vec<Vec<u8>> {
        let mut packets = std::mem::take(&mut self.unsent);
        if self.may_send {
            self.renet.update(std::mem::take(&mut self.elapsed));
            packets.extend(self.renet.get_packets_to_send());
            self.may_send = self.backlog_bytes() > 0;
        }
        bundle(&mut packets);
        packets
    }

    /// Takes in a payload from the peer.
    pub fn receive(&mut self, mut payload: &[u8]) {
        while let [BUNDLE, high, low, rest @ ..] = payload
            && let Some((packet, rest)) = rest.split_at_checked(u16::from_be_bytes([*high, *low]).into())
        {
            self.receive_packet(packet);
            payload = rest;
        }
        self.receive_packet(payload);
    }

    /// Drops renet's slice packets, as renet panics on one with a false index.
    fn receive_packet(&mut self, packet: &[u8]) {
        match packet {
            [UNRELIABLE_PACKET, message @ ..] if self.unread.len() < MAX_UNREAD => {
                self.unread.push_back(Bytes::copy_from_slice(message));
            }
            [RELIABLE_PACKET, rest @ ..] => {
                if let Ok(highest) = highest_fragment(rest)
                    && highest < self.fragments_read + MAX_FRAGMENTS_AHEAD
                {
                    self.fragments_seen = self.fragments_seen.max(highest + 1);
                    self.may_send = true;
                    self.may_deliver = true;
                    self.renet.process_packet(packet);
                }
            }
            // renet keeps a note of every packet until it next sends, so while it is idle it is given none.
            [ACK_PACKET, ..] if self.may_send => self.renet.process_packet(packet),
            _ => {}
        }
    }

    /// The next unreliable message that has arrived.
    pub fn next_unreliable(&mut self) -> Option<Bytes> {
        self.unread.pop_front()
    }

    /// The next reliable message that has arrived whole.
    pub fn next_reliable(&mut self) -> Result<Option<Vec<u8>>, LinkError> {
        while self.may_deliver
            && let Some(fragment) = self.renet.receive_message(RELIABLE)
        {
            self.fragments_read += 1;
            let Some((&more, bytes)) = fragment.split_first() else { continue };
            if self.partial.len() + bytes.len() > self.max_message_bytes {
                return Err(LinkError::TooLong);
            }
            self.partial.extend_from_slice(bytes);
            if more == 0 {
                return Ok(Some(std::mem::take(&mut self.partial)));
            }
        }
        self.may_deliver = false;
        match self.renet.disconnect_reason() {
            None => Ok(None),
            Some(renet::DisconnectReason::SendChannelError { .. }) => Err(LinkError::Congested),
            Some(reason) => Err(LinkError::Broken(reason)),
        }
    }
}

/// The highest fragment number in one of renet's reliable packets, given without its first byte. Such a packet
/// holds a sequence number, a channel, a count, and each fragment's number and bytes.
fn highest_fragment(packet: &[u8]) -> octets::Result<u64> {
    let mut bytes = octets::Octets::with_slice(packet);
    bytes.get_varint()?;
    bytes.get_u8()?;
    (0..bytes.get_u16()?).try_fold(0, |highest: u64, _| {
        let number = bytes.get_varint()?;
        bytes.get_bytes_with_varint_length()?;
        Ok(highest.max(number))
    })
}

/// Joins the packets that fit one payload. In a datagram of its own, an acknowledgement or a line of the
/// scoreboard would pay for about 50 bytes of headers.
fn bundle(packets: &mut Vec<Vec<u8>>) {
    for second in (1..packets.len()).rev() {
        if BUNDLE_HEADER_BYTES + packets[second - 1].len() + packets[second].len() <= MAX_PAYLOAD_BYTES {
            let rest = packets.remove(second);
            let first = &mut packets[second - 1];
            *first = [&[BUNDLE], &(first.len() as u16).to_be_bytes()[..], first, &rest].concat();
        }
    }
}

#[cfg(test)]
mod tests;
