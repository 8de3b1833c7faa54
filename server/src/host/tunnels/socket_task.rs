//! The HTTP thread's work for a tunnel that has been admitted: its WebSocket, and its channel's handshake.

use std::future::pending;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::ws::{Message, WebSocket};
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use prometheus::IntGauge;
use sortie_core::TICK;
use sortie_protocol::MAX_DATAGRAM_BYTES;
use sortie_protocol::tunnel::Credentials;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{interval_at, sleep, timeout, timeout_at};

use super::Counted;
use super::channel::{Channel, Closed, WebRtc};
use super::half_open::Slot;
use super::outbox::Queued;

/// While play is on the data channel the WebSocket is silent, and a proxy or a NAT would forget it.
const PING_INTERVAL: Duration = Duration::from_secs(15);
/// How long a tunnel that has ended has, to write what it has queued.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
/// For ICE, DTLS and SCTP together. A browser gives up sooner.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct SocketTask {
    pub(super) inbox: mpsc::Sender<Bytes>,
    pub(super) outbox: mpsc::UnboundedReceiver<Queued>,
    /// It changes once, when netcode has connected, and closes when the tunnel has ended.
    pub(super) connected: watch::Receiver<()>,
    pub(super) handshake: Option<ChannelHandshake>,
}

pub(super) struct ChannelHandshake {
    pub(super) webrtc: Arc<WebRtc>,
    pub(super) peer: SocketAddr,
    pub(super) ours: Credentials,
    pub(super) theirs: Credentials,
    pub(super) packets: mpsc::Receiver<(SocketAddr, Vec<u8>)>,
    pub(super) opened: oneshot::Sender<Box<Channel>>,
}

impl SocketTask {
    /// Runs until the WebSocket closes or the tunnel ends. It holds the slot until netcode connects.
    pub(super) async fn run(self, socket: WebSocket, slot: Slot, live: &IntGauge) {
        let Self { inbox, outbox, mut connected, handshake } = self;
        let life = async {
            tokio::select! {
                biased;
                changed = connected.changed() => if changed.is_err() { return },
                () = slot.evicted() => return,
            }
            let _counted = Counted::new(live);
            // Only a connected tunnel begins its handshake, so a half-open one costs no DTLS.
            let open_channel = async {
                if let Some(handshake) = handshake {
                    handshake.run().await;
                }
                pending::<()>().await;
            };
            tokio::select! {
                _ = connected.changed() => sleep(CLOSE_TIMEOUT).await,
                () = open_channel => {}
            }
        };
        let (sink, stream) = socket.split();
        let writing = async {
            _ = write(sink, outbox).await;
            // The client's goodbye may still be there to read. And to close with data unread would reset the
            // connection, which can lose ours.
            pending::<()>().await;
        };
        tokio::select! {
            () = read(stream, inbox) => {}
            () = writing => {}
            () = life => {}
        }
    }
}

/// Waits while the inbox is full, so TCP holds a flood back, and a burst after a stall loses nothing.
async fn read(mut stream: SplitStream<WebSocket>, inbox: mpsc::Sender<Bytes>) {
    while let Some(Ok(message)) = stream.next().await {
        match message {
            Message::Binary(datagram) if datagram.len() <= MAX_DATAGRAM_BYTES => {
                _ = inbox.send(datagram).await;
            }
            // After a close, the next read sends the reply and ends the stream.
            Message::Ping(_) | Message::Pong(_) | Message::Close(_) => sleep(TICK).await,
            Message::Binary(_) | Message::Text(_) => return,
        }
    }
}

async fn write(
    mut sink: SplitSink<WebSocket, Message>,
    mut outbox: mpsc::UnboundedReceiver<Queued>,
) -> Result<(), axum::Error> {
    let mut pings = interval_at(tokio::time::Instant::now() + PING_INTERVAL, PING_INTERVAL);
    loop {
        tokio::select! {
            queued = outbox.recv() => {
                let Some((datagram, _share)) = queued else { return sink.close().await };
                sink.feed(Message::binary(datagram)).await?;
                if outbox.is_empty() {
                    sink.flush().await?;
                }
            }
            _ = pings.tick() => sink.send(Message::Ping(Bytes::new())).await?,
        }
    }
}

impl ChannelHandshake {
    /// Hands the channel to the server tick if it opens. A browser whose UDP is blocked never sends a packet.
    async fn run(mut self) {
        match timeout(HANDSHAKE_TIMEOUT, self.open()).await {
            Ok(Ok(channel)) => _ = self.opened.send(channel),
            Ok(Err(cause)) => self.webrtc.report(self.peer, &cause),
            Err(_) => {}
        }
    }

    async fn open(&mut self) -> Result<Box<Channel>, Closed> {
        let mut next = Some(self.packets.recv().await);
        let mut channel = Box::new(Channel::new(&self.webrtc, &self.ours, &self.theirs, Instant::now())?);
        loop {
            match next {
                Some(Some((from, packet))) => _ = channel.receive(Instant::now(), from, &packet)?,
                Some(None) => return Err(Closed::ByPeer),
                None => channel.poll(Instant::now())?,
            }
            if channel.is_open() {
                channel.end_handshake();
                return Ok(channel);
            }
            let wake_at = channel.wake_at().max(Instant::now() + TICK);
            next = timeout_at(wake_at.into(), self.packets.recv()).await.ok();
        }
    }
}
