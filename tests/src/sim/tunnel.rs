//! A simulated browser's tunnel. Both ends choose their paths with the product's own code, within its own limits.
//!
//! The WebSocket and the data channel cross the same faulty link. SCTP's congestion control is not modelled.

use std::net::SocketAddr;
use std::time::Duration;

use sortie_core::Rng;
use sortie_netclient::{Faults, Pipe};
use sortie_protocol::tunnel::{
    Backlog, MAX_CHANNEL_MESSAGE_BYTES, MAX_SERVER_BACKLOG_BYTES, PROBE, Path, PathChooser, ReplyPath,
};

use super::stream::Stream;

/// For netcode's handshake, and then ICE, DTLS and SCTP.
const ROUND_TRIPS_TO_OPEN: u32 = 7;

/// The longest message that a browser's UDP carries, each way. With 0 it is blocked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UdpPath {
    /// To the server.
    pub up_bytes: usize,
    /// From it.
    pub down_bytes: usize,
}

impl UdpPath {
    /// One that carries all that a data channel may.
    pub const OPEN: Self =
        Self { up_bytes: MAX_CHANNEL_MESSAGE_BYTES, down_bytes: MAX_CHANNEL_MESSAGE_BYTES };
    /// One that carries nothing.
    pub const BLOCKED: Self = Self { up_bytes: 0, down_bytes: 0 };
}

pub(super) struct Tunnel {
    pub(super) peer: SocketAddr,
    pub(super) client_paths: PathChooser,
    server_paths: ReplyPath,
    socket_up: Stream,
    socket_down: Stream,
    channel_up: Pipe,
    channel_down: Pipe,
    /// The faults of the link beneath, up and down.
    link: [Faults; 2],
    pub(super) udp: UdpPath,
    opens_at: Duration,
    is_channel_open: bool,
    /// Whether the client's address has changed, which neither path outlives.
    pub(super) is_broken: bool,
    next_seed: u64,
}

impl Tunnel {
    pub(super) fn new(peer: SocketAddr, link: [Faults; 2], udp: UdpPath, now: Duration, seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let mut tunnel = Self {
            peer,
            client_paths: PathChooser::default(),
            server_paths: ReplyPath::default(),
            socket_up: Stream::new([rng.seed(), rng.seed()]),
            socket_down: Stream::new([rng.seed(), rng.seed()]),
            channel_up: Pipe::new(link[0], rng.seed()),
            channel_down: Pipe::new(link[1], rng.seed()),
            link,
            udp,
            opens_at: now + ROUND_TRIPS_TO_OPEN * link[0].latency,
            is_channel_open: false,
            is_broken: false,
            next_seed: rng.seed(),
        };
        tunnel.set_link(link);
        tunnel
    }

    /// The tunnel through which this one's client resumes.
    pub(super) fn successor(&self, peer: SocketAddr, link: [Faults; 2], now: Duration) -> Self {
        Self::new(peer, link, self.udp, now, self.next_seed)
    }

    /// Lets time pass, over a link that now has these faults.
    pub(super) fn advance(&mut self, now: Duration, link: [Faults; 2]) {
        let link = if self.is_broken { link.map(|faults| Faults { loss: 1.0, ..faults }) } else { link };
        if link != self.link {
            self.set_link(link);
        }
        self.socket_up.advance(now);
        self.socket_down.advance(now);
        self.is_channel_open |= now >= self.opens_at && self.udp.up_bytes.min(self.udp.down_bytes) > 0;
    }

    /// `clock` is the client's own.
    pub(super) fn client_send(&mut self, now: Duration, clock: Duration, datagram: &[u8]) {
        let backlog =
            Backlog { socket: self.socket_up.backlog(), channel: self.is_channel_open.then_some(0) };
        self.client_paths.send(clock, backlog, datagram, |path, message| match path {
            Path::Socket => self.socket_up.push(now, message),
            Path::Channel => send_on_channel(&mut self.channel_up, self.udp.up_bytes, now, message),
        });
    }

    pub(super) fn client_say_goodbye(&mut self, now: Duration, datagram: &[u8]) {
        self.socket_up.push(now, datagram);
    }

    pub(super) fn client_receive(&mut self, now: Duration, clock: Duration) -> Option<Vec<u8>> {
        loop {
            let (path, message) = next_message(&mut self.socket_down, &mut self.channel_down, now)?;
            if self.client_paths.receive(clock, path, &message) {
                return Some(message);
            }
        }
    }

    pub(super) fn server_send(&mut self, now: Duration, datagram: &[u8]) {
        match self.server_paths.path(now) {
            Path::Channel => send_on_channel(&mut self.channel_down, self.udp.down_bytes, now, datagram),
            Path::Socket if self.socket_down.backlog() + datagram.len() > MAX_SERVER_BACKLOG_BYTES => {}
            Path::Socket => self.socket_down.push(now, datagram),
        }
    }

    pub(super) fn server_receive(&mut self, now: Duration) -> Option<Vec<u8>> {
        loop {
            let (path, message) = next_message(&mut self.socket_up, &mut self.channel_up, now)?;
            if message != PROBE {
                self.server_paths.heard(now, path);
                return Some(message);
            }
            send_on_channel(&mut self.channel_down, self.udp.down_bytes, now, PROBE);
        }
    }

    fn set_link(&mut self, link @ [up, down]: [Faults; 2]) {
        self.link = link;
        self.socket_up.set_faults(up, down);
        self.socket_down.set_faults(down, up);
        self.channel_up.set_faults(up);
        self.channel_down.set_faults(down);
    }
}

fn send_on_channel(pipe: &mut Pipe, path_bytes: usize, now: Duration, message: &[u8]) {
    assert!(message.len() <= MAX_CHANNEL_MESSAGE_BYTES, "a channel's message has {} bytes", message.len());
    if message.len() <= path_bytes {
        pipe.push(now, message);
    }
}

fn next_message(socket: &mut Stream, channel: &mut Pipe, now: Duration) -> Option<(Path, Vec<u8>)> {
    let on_socket = socket.pop().map(|message| (Path::Socket, message));
    on_socket.or_else(|| Some((Path::Channel, channel.pop(now)?)))
}
