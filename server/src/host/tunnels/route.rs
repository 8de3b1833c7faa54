//! `GET /v1/play`: from a WebSocket's first message to the sealed answer to its join, or to a watcher's feed.

use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::HeaderMap;
use axum::http::header::HOST;
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
use futures_util::SinkExt;
use sortie_protocol::feed::{FeedRequest, WatchDocument};
use sortie_protocol::tunnel::{
    ChannelAnswer, MAX_MESSAGE_BYTES, MAX_SERVER_BACKLOG_BYTES, ROUTE, Seal, TunnelAnswer, TunnelRequest,
};
use sortie_protocol::{Reason, Refusal};
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::candidates::Candidates;
use super::channel::WebRtc;
use super::dispatcher::TunnelHandle;
use super::feed_task::{Feed, FeedSocket};
use super::half_open::{HalfOpen, Slot};
use super::socket_task::SocketTask;
use crate::host::caller::Caller;
use crate::host::connections::STEP_TIMEOUT;
use crate::host::joins::{admit, count_refusal, refuse};
use crate::host::{Shared, lock};
use crate::{AddressPrefix, Coordinator, Limits};

/// The WebSocket library clears this much for every read. It takes a few datagrams at a time.
const READ_BUFFER_BYTES: usize = 2 << 10;
/// Datagrams are gathered into writes of about this much.
const WRITE_BUFFER_BYTES: usize = 4 << 10;

/// Accepts WebSockets, and makes a tunnel of each whose join is admitted.
pub(in crate::host) struct TunnelAcceptor {
    shared: Arc<Shared>,
    limits: Limits,
    webrtc: Arc<WebRtc>,
    candidates: Candidates,
    /// Those that have yet to be admitted.
    unsealed: Mutex<HalfOpen>,
    /// Those that have a token, and have yet to connect with it.
    unconnected: Mutex<HalfOpen>,
    arrivals: mpsc::Sender<TunnelHandle>,
}

/// A WebSocket whose sealed request has been granted.
enum Admitted {
    Player(Box<(WebSocket, SocketTask)>),
    Watcher(Box<(FeedSocket, Feed)>),
}

impl TunnelAcceptor {
    pub(super) fn new(
        shared: Arc<Shared>,
        webrtc: Arc<WebRtc>,
        candidates: Candidates,
        arrivals: mpsc::Sender<TunnelHandle>,
    ) -> Self {
        let limits = shared.coordinator().limits();
        let unsealed = Mutex::new(HalfOpen::new(&shared.metrics.tunnels.unsealed));
        let unconnected = Mutex::new(HalfOpen::new(&shared.metrics.tunnels.unconnected));
        Self { shared, limits, webrtc, candidates, unsealed, unconnected, arrivals }
    }

    pub(in crate::host) fn into_routes<S>(self) -> Router<S> {
        Router::new().route(&format!("/{ROUTE}"), get(upgrade)).with_state(Arc::new(self))
    }

    /// A connection's errors are not logged, as any stranger can cause them.
    async fn serve(&self, mut socket: WebSocket, caller: Caller, host: &str, unsealed: Slot) {
        let admission = async {
            let (seal, request) = timeout(STEP_TIMEOUT, read_request(&mut socket)).await.ok()??;
            if let Ok(WatchDocument { watch }) = serde_json::from_slice(&request) {
                return self.watch(FeedSocket::new(socket, seal), &watch, caller).await;
            }
            let task = self.join(&mut socket, seal, &request, caller, host).await?;
            Some(Admitted::Player(Box::new((socket, task))))
        };
        let admitted = tokio::select! {
            admitted = admission => admitted,
            () = unsealed.evicted() => None,
        };
        match admitted {
            Some(Admitted::Player(player)) => {
                let (socket, task) = *player;
                let slot = self.enter(&self.unconnected, caller);
                task.run(socket, slot, &self.shared.metrics.tunnels.live).await;
            }
            Some(Admitted::Watcher(watcher)) => {
                let (socket, feed) = *watcher;
                socket.send(feed).await;
            }
            None => {}
        }
    }

    /// Grants a watcher's request, or tells them why not.
    async fn watch(&self, socket: FeedSocket, request: &FeedRequest, caller: Caller) -> Option<Admitted> {
        match Feed::open(&self.shared, request, caller).await {
            Ok(feed) => Some(Admitted::Watcher(Box::new((socket, feed)))),
            Err(reason) => {
                count_refusal(&self.shared, caller, &reason.clone().into());
                socket.refuse(reason).await;
                None
            }
        }
    }

    /// Answers a sealed join. Gives the rest of the work if the caller was admitted.
    async fn join(
        &self,
        socket: &mut WebSocket,
        mut seal: Seal,
        request: &[u8],
        caller: Caller,
        host: &str,
    ) -> Option<SocketTask> {
        let (answer, task) = match self.admit(request, caller, host).await {
            Ok((answer, task)) => (answer, Some(task)),
            Err(refusal) => {
                count_refusal(&self.shared, caller, &refusal);
                (TunnelAnswer::Refused(refusal), None)
            }
        };
        let answer = Message::binary(seal.seal(&answer).ok()?);
        let reply = async {
            socket.send(answer).await?;
            if task.is_none() {
                socket.close().await?;
            }
            Ok::<_, axum::Error>(())
        };
        timeout(STEP_TIMEOUT, reply).await.ok()?.ok()?;
        task
    }

    async fn admit(
        &self,
        request: &[u8],
        caller: Caller,
        host: &str,
    ) -> Result<(TunnelAnswer, SocketTask), Refusal> {
        let TunnelRequest { join, offer } = serde_json::from_slice(request).map_err(|cause| {
            // The parser quotes what it could not read, which might not fit in the answer.
            Reason::MalformedRequest { cause: cause.to_string().chars().take(200).collect() }
        })?;
        let arrival = self.arrivals.try_reserve().map_err(|_| Reason::ServerFull)?;
        let issue = |coordinator: &mut Coordinator| coordinator.join_by_tunnel(&join, caller.address);
        let (join, peer) = admit(&self.shared, caller.address, issue).await?;

        let theirs = offer.map(|offer| offer.0).filter(|theirs| theirs.is_valid());
        let credentials = theirs.map(|theirs| (self.webrtc.new_credentials(), theirs));
        let (handle, task) = TunnelHandle::new(peer, &self.webrtc, credentials.clone());
        arrival.send(handle);
        let mut channel = None;
        if let Some((credentials, _)) = credentials {
            channel = Some(ChannelAnswer {
                credentials,
                addresses: self.candidates.for_caller(caller, host).await,
            });
        }
        Ok((TunnelAnswer::Admitted { join, channel }, task))
    }

    fn enter(&self, stage: &Mutex<HalfOpen>, caller: Caller) -> Slot {
        let prefix = AddressPrefix::of(caller.address);
        lock(stage).enter(prefix, self.limits.of(prefix).connections.get() as usize)
    }
}

async fn upgrade(
    State(acceptor): State<Arc<TunnelAcceptor>>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    // A browser lets any page open a WebSocket to any server, and only says which page it was.
    if !caller.origin_is_this_site(&headers) {
        return refuse(&acceptor.shared, caller, Reason::OtherSite.into());
    }
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default().to_owned();
    let slot = acceptor.enter(&acceptor.unsealed, caller);
    upgrade
        .max_message_size(MAX_MESSAGE_BYTES)
        .max_frame_size(MAX_MESSAGE_BYTES)
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(WRITE_BUFFER_BYTES)
        .max_write_buffer_size(MAX_SERVER_BACKLOG_BYTES)
        .on_upgrade(move |socket| async move { acceptor.serve(socket, caller, &host, slot).await })
}

/// Runs the handshake, and decrypts the message that follows it.
async fn read_request(socket: &mut WebSocket) -> Option<(Seal, Vec<u8>)> {
    let (mut seal, reply) = Seal::accept(&next_binary(socket).await?).ok()?;
    socket.send(Message::binary(reply)).await.ok()?;
    let request = seal.open_bytes(&next_binary(socket).await?).ok()?;
    Some((seal, request))
}

async fn next_binary(socket: &mut WebSocket) -> Option<Bytes> {
    loop {
        match socket.recv().await?.ok()? {
            Message::Binary(bytes) => return Some(bytes),
            Message::Ping(_) | Message::Pong(_) => tokio::time::sleep(sortie_core::TICK).await,
            Message::Text(_) | Message::Close(_) => return None,
        }
    }
}
