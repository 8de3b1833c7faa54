//! How a browser, which has no UDP socket, carries netcode's datagrams: over a WebSocket, and over a WebRTC data
//! channel when that works.
//!
//! A client does this:
//!
//! 1. It makes an `RTCPeerConnection` with no ICE server, and on it a data channel labelled [`CHANNEL_LABEL`] with
//!    `{negotiated: true, id: CHANNEL_ID, ordered: false, maxRetransmits: 0}`. It sets an offer as the local
//!    description, and reads it with [`ChannelOffer::from_sdp`]. It need not wait for its own candidates. If any of
//!    this fails, it goes on with no offer.
//! 2. It opens a WebSocket to [`ROUTE`], and sends the message from [`Handshake::start`]. All messages are binary.
//! 3. It gives the first reply to [`Handshake::finish`], and sends a [`TunnelRequest`] through [`Seal::seal`].
//! 4. It reads the next reply as a [`TunnelAnswer`], through [`Seal::open`]. If that has a [`ChannelAnswer`], it
//!    sets [`ChannelAnswer::to_sdp`] as the remote description. That text has the server's addresses in it already.
//! 5. From then on each message, on either path, is one netcode datagram or a [`PROBE`]. A [`PathChooser`] says
//!    where each datagram goes. Play starts at once, and does not wait for the channel.
//!
//! The tunnel lasts as long as its WebSocket. When that closes, the client resumes through a new tunnel. A client
//! that leaves sends netcode's disconnect on the WebSocket, whichever path it was using, and then closes it. Sent
//! on the channel alone, the goodbye could lose the race with the close.

mod documents;
mod paths;
mod seal;
#[cfg(test)]
mod tests;

pub use documents::{ChannelAnswer, ChannelOffer, Credentials, TunnelAnswer, TunnelRequest};
pub use paths::{Backlog, PROBE, Path, PathChooser, QUIET_AFTER, ReplyPath};
pub use seal::{Handshake, Seal};

/// The WebSocket's path on the game port, relative to the page.
pub const ROUTE: &str = "v1/play";
/// The data channel's label.
pub const CHANNEL_LABEL: &str = "sortie";
/// The data channel's stream. Both ends know it in advance, so neither announces the channel.
pub const CHANNEL_ID: u16 = 0;
/// The longest WebSocket message, which bounds the sealed documents.
pub const MAX_MESSAGE_BYTES: usize = 8 << 10;
/// The longest message on the data channel. It is the longest datagram that either end sends.
pub const MAX_CHANNEL_MESSAGE_BYTES: usize = 1232;
/// The most addresses that a [`ChannelAnswer`] gives.
pub const MAX_CANDIDATES: usize = 8;
/// A client drops a datagram when this much waits to be sent on its path. An old input is of no use, and a
/// reliable message is sent again.
pub const MAX_CLIENT_BACKLOG_BYTES: usize = 4 << 10;
/// The same for the server, which sends bursts when a round begins.
pub const MAX_SERVER_BACKLOG_BYTES: usize = 32 << 10;
