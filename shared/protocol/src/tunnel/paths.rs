//! Which of a tunnel's two paths a datagram takes.
//!
//! The server sends on the data channel only while it hears the client there. So whatever reaches the client on
//! the channel proves that it works both ways, and a fault in either direction makes it go quiet.

use std::time::Duration;

use super::{MAX_CHANNEL_MESSAGE_BYTES, MAX_CLIENT_BACKLOG_BYTES};

/// A path on which nothing has come for this long is taken to be broken. Netcode sends at least four datagrams a
/// second. A channel that fails on the way up takes twice this to give up, which is well within netcode's timeout.
pub const QUIET_AFTER: Duration = Duration::from_secs(1);
/// What a client sends to try the channel, and the server sends back on it. No netcode datagram begins with this
/// byte. It is of the greatest length, so that a path which drops large packets is never chosen.
pub const PROBE: &[u8] = &[0xFF; MAX_CHANNEL_MESSAGE_BYTES];

/// The wait doubles after each probe, so a channel that keeps failing is tried less and less often.
const FIRST_PROBE_INTERVAL: Duration = Duration::from_millis(250);
const MAX_PROBE_INTERVAL: Duration = Duration::from_secs(4);
/// While both paths are quiet, this many datagrams are copied to the channel, and then as many are not. With no such
/// pause, a channel that works only on the way up could always be the last that the server heard.
const RUN_OF_COPIES: u8 = 3;

/// One of a tunnel's two ways to carry a datagram.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Path {
    /// The WebSocket: ordered and reliable, so one lost packet holds up all that follow.
    #[default]
    Socket,
    /// The WebRTC data channel: unordered and unreliable, like UDP.
    Channel,
}

/// The bytes that wait to be sent on each path, which a browser calls `bufferedAmount`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Backlog {
    /// On the WebSocket.
    pub socket: usize,
    /// On the data channel, or `None` while that is not open.
    pub channel: Option<usize>,
}

/// The client's choice of path. Times are from any fixed moment.
#[derive(Clone, Debug, Default)]
pub struct PathChooser {
    socket_heard_at: Option<Duration>,
    channel_heard_at: Option<Duration>,
    probe_interval: Duration,
    next_probe_at: Duration,
    /// Its place in a run of copies and the pause that follows.
    sent_while_quiet: u8,
}

impl PathChooser {
    /// Notes a message that has come. Returns whether it is a datagram for netcode, and not a probe's echo.
    pub fn receive(&mut self, now: Duration, path: Path, message: &[u8]) -> bool {
        match path {
            Path::Socket => self.socket_heard_at = Some(now),
            Path::Channel => self.channel_heard_at = Some(now),
        }
        message != PROBE
    }

    /// Sends a datagram: `transmit` is called for each message that is to go out, with its path. That is usually
    /// one call. There is none if the path is backed up, and more while the channel is being tried.
    pub fn send(
        &mut self,
        now: Duration,
        backlog: Backlog,
        datagram: &[u8],
        mut transmit: impl FnMut(Path, &[u8]),
    ) {
        let channel_has_space = backlog.channel.is_some_and(|bytes| bytes < MAX_CLIENT_BACKLOG_BYTES);
        if backlog.channel.is_some() && self.path(now) == Path::Channel {
            if channel_has_space {
                transmit(Path::Channel, datagram);
            }
            return;
        }
        if backlog.socket < MAX_CLIENT_BACKLOG_BYTES {
            transmit(Path::Socket, datagram);
        }
        if !channel_has_space {
            return;
        }
        if self.channel_heard_at.is_some() && !is_recent(self.socket_heard_at, now) {
            // Both paths are quiet. After an outage TCP may wait seconds to try again, and the channel does not.
            if self.sent_while_quiet < RUN_OF_COPIES {
                transmit(Path::Channel, datagram);
            }
            self.sent_while_quiet = (self.sent_while_quiet + 1) % (2 * RUN_OF_COPIES);
        } else if now >= self.next_probe_at {
            self.probe_interval = (2 * self.probe_interval).clamp(FIRST_PROBE_INTERVAL, MAX_PROBE_INTERVAL);
            self.next_probe_at = now + self.probe_interval;
            transmit(Path::Channel, PROBE);
        }
    }

    /// The path that is in use.
    pub fn path(&self, now: Duration) -> Path {
        if is_recent(self.channel_heard_at, now) { Path::Channel } else { Path::Socket }
    }
}

/// The server's choice of path, for one tunnel.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReplyPath {
    last_heard_on: Path,
    heard_at: Option<Duration>,
}

impl ReplyPath {
    /// Notes that a datagram has come. A probe is not one.
    pub fn heard(&mut self, now: Duration, path: Path) {
        *self = Self { last_heard_on: path, heard_at: Some(now) };
    }

    /// The path that the client is using.
    pub fn last_heard_on(&self) -> Path {
        self.last_heard_on
    }

    /// The path to send on: the client's, or the WebSocket once the client has gone quiet.
    pub fn path(&self, now: Duration) -> Path {
        if is_recent(self.heard_at, now) { self.last_heard_on } else { Path::Socket }
    }
}

fn is_recent(moment: Option<Duration>, now: Duration) -> bool {
    moment.is_some_and(|moment| now.saturating_sub(moment) < QUIET_AFTER)
}
