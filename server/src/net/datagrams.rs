//! Datagrams on their way between the socket and a room's thread.

use std::net::SocketAddr;

/// A queue of datagrams that share one buffer, so that each needs no allocation of its own.
#[derive(Default)]
pub(crate) struct Datagrams {
    bytes: Vec<u8>,
    /// Each datagram's peer and length, in order.
    entries: Vec<(SocketAddr, usize)>,
}

impl Datagrams {
    pub(crate) fn push(&mut self, peer: SocketAddr, datagram: &[u8]) {
        self.bytes.extend_from_slice(datagram);
        self.entries.push((peer, datagram.len()));
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn drain(&mut self, mut take: impl FnMut(SocketAddr, &mut [u8])) {
        let mut start = 0;
        for (peer, length) in self.entries.drain(..) {
            take(peer, &mut self.bytes[start..start + length]);
            start += length;
        }
        self.bytes.clear();
    }
}
