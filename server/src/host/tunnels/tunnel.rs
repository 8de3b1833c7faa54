//! The part of a tunnel that the server tick and its room share: its two paths, and the choice between them.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use sortie_protocol::tunnel::{PROBE, Path, ReplyPath};
use tokio::sync::mpsc;

use super::channel::{Channel, Closed, WebRtc};
use super::outbox::{Outbox, Queued};
use crate::host::lock;

pub(super) struct Tunnel {
    /// Its address for the router and netcode.
    pub(super) peer: SocketAddr,
    webrtc: Arc<WebRtc>,
    opened_at: Instant,
    outbox: Outbox,
    /// The HTTP thread never locks this.
    paths: Mutex<Paths>,
}

#[derive(Default)]
struct Paths {
    reply: ReplyPath,
    /// None until its handshake has finished, and after it has ended.
    channel: Option<Box<Channel>>,
}

impl Tunnel {
    /// Also returns the other end of its outbox, which closes when the tunnel is dropped.
    pub(super) fn new(peer: SocketAddr, webrtc: Arc<WebRtc>) -> (Self, mpsc::UnboundedReceiver<Queued>) {
        let (outbox, queued) = Outbox::new();
        (Self { peer, webrtc, opened_at: Instant::now(), outbox, paths: Mutex::default() }, queued)
    }

    /// Sends a datagram, and returns the path that it took. With none, that path was backed up and it is lost.
    pub(super) fn send(&self, datagram: &[u8]) -> Option<Path> {
        let now = Instant::now();
        let path = lock(&self.paths).reply.path(now - self.opened_at);
        if path == Path::Channel
            && let Some(is_sent) = self.with_channel(|channel| channel.send(now, datagram))
        {
            return is_sent.then_some(Path::Channel);
        }
        self.outbox.try_push(datagram).then_some(Path::Socket)
    }

    /// Notes that a datagram has come.
    pub(super) fn heard(&self, now: Instant, path: Path) {
        lock(&self.paths).reply.heard(now - self.opened_at, path);
    }

    pub(super) fn last_heard_on(&self) -> Path {
        lock(&self.paths).reply.last_heard_on()
    }

    pub(super) fn set_channel(&self, channel: Box<Channel>) {
        lock(&self.paths).channel = Some(channel);
    }

    /// Gives a packet to the open channel, echoes any probe, and returns the datagrams.
    pub(super) fn receive_packet(&self, now: Instant, from: SocketAddr, packet: &[u8]) -> Vec<Vec<u8>> {
        let receive = |channel: &mut Channel| {
            let mut messages = channel.receive(now, from, packet)?;
            if messages.extract_if(.., |message| message == PROBE).count() > 0 {
                channel.send(now, PROBE)?;
            }
            Ok(messages)
        };
        self.with_channel(receive).unwrap_or_default()
    }

    /// Runs the channel's timers, if one is due.
    pub(super) fn poll_channel(&self, now: Instant) {
        self.with_channel(|channel| if channel.wake_at() <= now { channel.poll(now) } else { Ok(()) });
    }

    /// Acts on the channel if there is one, and drops it if that fails.
    fn with_channel<T>(&self, act: impl FnOnce(&mut Channel) -> Result<T, Closed>) -> Option<T> {
        let mut paths = lock(&self.paths);
        let result = act(paths.channel.as_mut()?);
        if let Err(cause) = &result {
            self.webrtc.report(self.peer, cause);
            paths.channel = None;
        }
        result.ok()
    }
}
