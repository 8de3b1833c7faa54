//! One connection's two channels, the same at both ends. Reliable messages go through renet, less the
//! inputs that make it panic. Unreliable ones need none of its bookkeeping, and go round it.

use std::collections::VecDeque;
use std::time::Duration;

use renet::{Bytes, ChannelConfig, ConnectionConfig, RenetClient, SendType};

/// The longest unreliable message. With our header and netcode's, its datagram is well under the
/// 1,232 bytes that every IPv6 path must carry whole.
pub const MAX_UNRELIABLE_BYTES: usize = 1150;
/// The longest piece of a reliable message. renet would slice a longer one, and we refuse slices.
const PIECE_BYTES: usize = 1100;
/// Reliable bytes that may await acknowledgement before the peer counts as gone.
const BACKLOG_BYTES: usize = 1 << 20;
/// How far past the next piece that is due another may be numbered. renet keeps every early piece, and
/// charges only their bytes to the backlog, so empty ones would pile up without end.
const MAX_PIECES_AHEAD: u64 = 16_384;
/// Bytes in one flush, which paces a long message.
const FLUSH_BYTES: u64 = 16_000;
const RESEND_AFTER: Duration = Duration::from_millis(120);
/// The longest payload: 1,232 bytes, less netcode's prefix, sequence number and tag.
const MAX_PAYLOAD_BYTES: usize = 1232 - 1 - 4 - 16;
/// Unreliable messages kept for a reader that is not taking them.
const MAX_UNREAD: usize = 256;

/// renet's only channel.
const RELIABLE: u8 = 0;

/// The first byte of a packet. These two are renet's, as are kinds 2 and 3, which are slices.
const RELIABLE_PACKET: u8 = 0;
const ACK_PACKET: u8 = 4;
/// The rest is the message.
const UNRELIABLE_PACKET: u8 = 1;
/// Two bytes of length, a packet of that length, and the rest of the payload.
const BUNDLE: u8 = 5;
const BUNDLE_HEAD_BYTES: usize = 3;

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

/// Messages in, payloads for netcode out, and the reverse.
pub struct Link {
    renet: RenetClient,
    max_message_bytes: usize,
    /// The pieces so far of the reliable message that is arriving.
    partial: Vec<u8>,
    pieces_taken: u64,
    /// One past the highest number among the pieces that have arrived.
    pieces_seen: u64,
    unsent: Vec<Vec<u8>>,
    unread: VecDeque<Bytes>,
    /// Most ticks have no reliable traffic, so renet is called only when these say that it has work, and
    /// learns then of the time that has passed.
    may_send: bool,
    may_deliver: bool,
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
        let (partial, unsent, unread, may_send, may_deliver, elapsed) = Default::default();
        Self {
            renet,
            max_message_bytes,
            partial,
            pieces_taken: 0,
            pieces_seen: 0,
            unsent,
            unread,
            may_send,
            may_deliver,
            elapsed,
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

    /// Queues a message that will arrive once and in order. Each piece begins with 1 if more follow.
    pub fn send_reliable(&mut self, message: &[u8]) {
        self.may_send = true;
        let mut pieces = message.chunks(PIECE_BYTES).peekable();
        while let Some(piece) = pieces.next() {
            self.renet.send_message(RELIABLE, [&[u8::from(pieces.peek().is_some())], piece].concat());
        }
    }

    /// The reliable bytes that the peer has yet to acknowledge.
    pub fn backlog_bytes(&self) -> usize {
        BACKLOG_BYTES - self.renet.channel_available_memory(RELIABLE)
    }

    /// How many pieces of reliable messages have been read, which grows for as long as the link makes progress.
    pub fn pieces_taken(&self) -> u64 {
        self.pieces_taken
    }

    /// Whether a piece has arrived that cannot be read until an earlier one does.
    pub fn has_gap(&self) -> bool {
        self.pieces_seen > self.pieces_taken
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

    /// A slice is dropped: renet panics on one with a false index.
    fn receive_packet(&mut self, packet: &[u8]) {
        match packet {
            [UNRELIABLE_PACKET, message @ ..] if self.unread.len() < MAX_UNREAD => {
                self.unread.push_back(Bytes::copy_from_slice(message));
            }
            [RELIABLE_PACKET, rest @ ..] => {
                if let Ok(highest) = highest_piece(rest)
                    && highest < self.pieces_taken + MAX_PIECES_AHEAD
                {
                    self.pieces_seen = self.pieces_seen.max(highest + 1);
                    (self.may_send, self.may_deliver) = (true, true);
                    self.renet.process_packet(packet);
                }
            }
            // renet notes every packet until it next sends, so an idle link must not be fed any.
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
            && let Some(piece) = self.renet.receive_message(RELIABLE)
        {
            self.pieces_taken += 1;
            let Some((&more, bytes)) = piece.split_first() else { continue };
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

/// Of one of renet's reliable packets, after its first byte: a sequence number, a channel, a count, and
/// each piece's number and bytes.
fn highest_piece(packet: &[u8]) -> octets::Result<u64> {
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
        if BUNDLE_HEAD_BYTES + packets[second - 1].len() + packets[second].len() <= MAX_PAYLOAD_BYTES {
            let (rest, first) = (packets.remove(second), &mut packets[second - 1]);
            *first = [&[BUNDLE], &(first.len() as u16).to_be_bytes()[..], first, &rest].concat();
        }
    }
}

#[cfg(test)]
mod tests;
