//! Where a client's stream comes from, and where its inputs and messages go.
//!
//! The client, the state and the predictor never know which [`Transport`] is in use.

mod netcode;
mod playback;
mod ticket;

use std::time::Duration;

pub use playback::Playback;
use sortie_protocol::{ClientMessage, ServerMessage};
pub(crate) use ticket::ResumeCredentials;
pub use ticket::Ticket;

use crate::Ended;

/// One item of the stream that a room sends to a viewer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StreamItem {
    /// A reliable message. Each comes once, and in order.
    Message(ServerMessage),
    /// A delta snapshot, still encoded, as only the round's game can decode it. Snapshots may be lost or
    /// come out of order.
    Snapshot(Vec<u8>),
}

/// Something that a client sends to its room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outgoing {
    /// A message that must arrive once, and in order.
    Message(ClientMessage),
    /// An encoded [`InputPacket`](sortie_protocol::InputPacket), which also acknowledges snapshots. It may
    /// be lost.
    Inputs(Vec<u8>),
}

/// The source of a client's stream.
///
/// A transport does no I/O. Its datagrams come in through `receive`, and go out through the `transmit`
/// callbacks. One that has no peer, such as a recording, needs only `next_item`.
///
/// In each of its updates, a client takes every item that is ready, calls `update`, and then calls `flush`
/// if it is time to send. An error ends the stream.
pub trait Transport: Send {
    /// The next item, if one is ready at the local time `now`. Messages must come before snapshots that
    /// arrived with them, as a snapshot may belong to a round or a phase that a message announces.
    ///
    /// While the client `is_loading` a round's file, it discards snapshots. A live server copes, as it bases
    /// its deltas only on acknowledged ones. A source whose deltas are already fixed must wait instead.
    fn next_item(&mut self, now: Duration, is_loading: bool) -> Result<Option<StreamItem>, Ended>;

    /// Takes in a datagram, which may be from anyone and hold anything.
    fn receive(&mut self, _datagram: &mut [u8]) {}

    /// What the layers below add to each datagram, for the traffic figures.
    fn header_bytes(&self) -> usize {
        0
    }

    /// Queues something for the next `flush`.
    fn send(&mut self, _outgoing: Outgoing) {}

    /// Lets time pass, for handshakes, keep-alives and timeouts.
    fn update(&mut self, _elapsed: Duration, _transmit: &mut dyn FnMut(&[u8])) -> Result<(), Ended> {
        Ok(())
    }

    /// Transmits what is queued.
    fn flush(&mut self, _transmit: &mut dyn FnMut(&[u8])) {}

    /// Tells the peer that the client is leaving.
    fn close(&mut self, _transmit: &mut dyn FnMut(&[u8])) {}
}
