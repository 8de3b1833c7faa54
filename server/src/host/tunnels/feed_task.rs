//! The HTTP thread's work for a watcher's WebSocket, which carries a [feed](sortie_protocol::feed) and no datagram.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::ws::{Message, WebSocket};
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use sortie_core::TICK;
use sortie_protocol::Reason;
use sortie_protocol::feed::{FeedMessage, FeedRequest};
use sortie_protocol::tunnel::Seal;
use tokio::time::{Instant, sleep, timeout};

use crate::host::Shared;
use crate::host::caller::Caller;
use crate::host::connections::{LIFETIME, STEP_TIMEOUT};
use crate::host::downloads::MAX_STALL;
use crate::host::joins::unless_banned;
use crate::host::replays::ReplayDownload;
use crate::host::spectators::Spectator;

/// How often a spectator is sent what is new, and the room's status. So no proxy takes the connection for idle.
const SEND_INTERVAL: Duration = Duration::from_millis(500);
/// A spectator answers a ping only after reading all that came before it, so the answers show that they keep up.
const PING_INTERVAL: Duration = Duration::from_secs(10);
/// A spectator who answers no ping for this long is dropped.
const MAX_SILENCE: Duration = Duration::from_secs(40);

/// What a watcher has been granted. It holds their place among the spectators or the downloads.
pub(super) enum Feed {
    Room(Spectator),
    Replay(ReplayDownload),
}

/// A watcher's WebSocket, once its handshake is done.
pub(super) struct FeedSocket {
    writer: FeedWriter,
    reader: SplitStream<WebSocket>,
}

struct FeedWriter {
    sink: SplitSink<WebSocket, Message>,
    seal: Seal,
}

/// The connection has failed or stalled. That is not logged, as any stranger can cause it.
struct Broken;

impl Feed {
    /// Grants the request, or says why not. A replay opens in any release, so its request may be of any version.
    pub(super) async fn open(
        shared: &Arc<Shared>,
        request: &FeedRequest,
        caller: Caller,
    ) -> Result<Self, Reason> {
        let Some(name) = &request.replay else {
            return Spectator::admit(shared, request, caller.address).map(Self::Room);
        };
        let password = request.password.as_deref();
        unless_banned(shared, caller.address, |it| it.check_password(password, caller.address))?;
        ReplayDownload::open(shared, name, caller).await.map(Self::Replay)
    }
}

impl FeedSocket {
    pub(super) fn new(socket: WebSocket, seal: Seal) -> Self {
        let (sink, reader) = socket.split();
        Self { writer: FeedWriter { sink, seal }, reader }
    }

    /// Sends the feed until it is complete, or the watcher has gone.
    pub(super) async fn send(mut self, feed: Feed) {
        match feed {
            Feed::Room(mut spectator) => {
                let dismissal = tokio::select! {
                    dismissal = self.writer.send_room(&mut spectator) => dismissal,
                    () = read_pongs(&mut self.reader) => Err(Broken),
                };
                if let Ok(reason) = dismissal {
                    self.refuse(reason).await;
                }
            }
            Feed::Replay(ReplayDownload { size, slot, mut pieces }) => {
                let send_file = async {
                    self.writer.write(&FeedMessage::FileSize(size).encode()).await?;
                    while let Some(Ok(piece)) = pieces.next().await {
                        self.writer.write(&FeedMessage::FileData(piece.into()).encode()).await?;
                    }
                    self.close().await;
                    Ok::<_, Broken>(())
                };
                tokio::select! {
                    _ = timeout(LIFETIME, send_file) => {}
                    () = slot.evicted() => {}
                }
            }
        }
    }

    /// Tells the watcher why they get nothing more, and closes.
    pub(super) async fn refuse(mut self, reason: Reason) {
        let message = FeedMessage::Refused(reason.into()).encode();
        if let Ok(Ok(())) = timeout(STEP_TIMEOUT, self.writer.write(&message)).await {
            self.close().await;
        }
    }

    /// Waits for the watcher to close too. To close with a pong unread would reset the connection, which can lose the
    /// last messages.
    async fn close(mut self) {
        let close = async {
            _ = self.writer.sink.close().await;
            read_pongs(&mut self.reader).await;
        };
        _ = timeout(STEP_TIMEOUT, close).await;
    }
}

impl FeedWriter {
    /// Follows the room until the spectator is to be sent away, and gives the reason.
    async fn send_room(&mut self, spectator: &mut Spectator) -> Result<Reason, Broken> {
        let mut pinged_at = Instant::now();
        loop {
            let messages = match spectator.next_messages() {
                Ok(messages) => messages,
                Err(reason) => return Ok(reason),
            };
            for message in messages {
                self.write(&message).await?;
            }
            if pinged_at.elapsed() >= PING_INTERVAL {
                pinged_at = Instant::now();
                self.send(Message::Ping(Bytes::new())).await?;
            }
            sleep(SEND_INTERVAL).await;
        }
    }

    async fn write(&mut self, bytes: &[u8]) -> Result<(), Broken> {
        for piece in bytes.chunks(Seal::MAX_PLAIN_BYTES) {
            let sealed = self.seal.seal_bytes(piece).map_err(|_| Broken)?;
            self.send(Message::binary(sealed)).await?;
            // Players' WebSockets share this thread.
            tokio::task::yield_now().await;
        }
        Ok(())
    }

    async fn send(&mut self, message: Message) -> Result<(), Broken> {
        timeout(MAX_STALL, self.sink.send(message)).await.ok().and_then(Result::ok).ok_or(Broken)
    }
}

/// Resolves when the watcher closes, falls silent, or sends a message, which no watcher has any need to.
async fn read_pongs(reader: &mut SplitStream<WebSocket>) {
    while let Ok(Some(Ok(Message::Ping(_) | Message::Pong(_)))) = timeout(MAX_SILENCE, reader.next()).await {
        sleep(TICK).await;
    }
}
