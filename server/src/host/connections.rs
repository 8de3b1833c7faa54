//! Accepts HTTP connections, plain or with TLS, within limits on their number and on their time.
//!
//! A connection carries one request. One that is upgraded to a WebSocket leaves these limits, so that no crowd of
//! requests can close a player's. Whatever route upgrades it must limit it from then on.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::{Request, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use ipnet::IpNet;
use sortie_protocol::{Reason, Refusal};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{self, AbortHandle, JoinSet};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::caller::Caller;
use super::lock;
use crate::admission::first_of_commonest_prefix;
use crate::{AddressPrefix, Limits};

/// On one port. `descriptors` makes room for this many.
const MAX_CONNECTIONS: usize = 768;
/// From one address, beyond its limit. They are kept only for as long as it takes to tell them so.
const MAX_REFUSED_CONNECTIONS: usize = 8;
/// For each of the handshake, the head of the request, and its body.
pub(super) const STEP_TIMEOUT: Duration = Duration::from_secs(5);
/// For the whole connection, which carries one request. It is long enough for 16 players to share
/// 15 Mbit/s in downloading the largest map.
pub(super) const LIFETIME: Duration = Duration::from_secs(600);
const MAX_HEAD_BYTES: usize = 16 << 10;
/// After a failure to accept, which comes at once and again while descriptors are short.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
/// What the kernel may hold for a connection, beyond all that is on its way.
#[cfg(target_os = "linux")]
const MAX_UNSENT_BYTES: u32 = 16 << 10;
/// The first byte of a TLS connection. No HTTP method begins with it.
const TLS_HANDSHAKE_RECORD: u8 = 0x16;

/// What a TCP port serves, and to whom.
#[derive(Default)]
pub(super) struct Site {
    pub(super) routes: Router,
    pub(super) limits: Limits,
    /// For the connections that begin with a TLS handshake. With none, the port speaks only plain HTTP.
    pub(super) tls: Option<TlsAcceptor>,
    pub(super) trusted_proxies: Vec<IpNet>,
}

struct Port {
    site: Site,
    slots: Mutex<Slots<AbortHandle>>,
}

trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}

impl<S: AsyncRead + AsyncWrite + Unpin + Send> Stream for S {}

/// An open connection.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Slot {
    prefix: AddressPrefix,
    /// Whether its address was over its limit, so that it gets only a refusal.
    is_refused: bool,
}

/// The open connections, oldest first, each with whatever closes it.
struct Slots<H> {
    open: Vec<(Slot, H)>,
}

impl<H> Slots<H> {
    /// The slot for a new connection, and the connection that must close to make room for it.
    ///
    /// When the port is full, the address with the most connections loses its oldest. So no few addresses can
    /// keep the others out.
    fn allocate(&mut self, prefix: AddressPrefix, limit: usize) -> (Slot, Option<H>) {
        let slot = Slot { prefix, is_refused: self.count(Slot { prefix, is_refused: false }) >= limit };
        let evicted = if slot.is_refused && self.count(slot) >= MAX_REFUSED_CONNECTIONS {
            self.open.iter().position(|(other, _)| *other == slot)
        } else if self.open.len() >= MAX_CONNECTIONS {
            first_of_commonest_prefix(self.open.iter().map(|(slot, _)| slot.prefix))
        } else {
            None
        };
        (slot, evicted.map(|index| self.open.remove(index).1))
    }

    /// Counts a proxy's connection against the player whose request it carries. Returns false if that player
    /// is at their limit.
    fn reassign(&mut self, is_it: impl Fn(&H) -> bool, prefix: AddressPrefix, limit: usize) -> bool {
        let counted = Slot { prefix, is_refused: false };
        let others = self.open.iter().filter(|(slot, handle)| *slot == counted && !is_it(handle)).count();
        let is_refused = others >= limit;
        if let Some((slot, _)) = self.open.iter_mut().find(|(_, handle)| is_it(handle)) {
            *slot = Slot { prefix, is_refused };
        }
        !is_refused
    }

    fn count(&self, slot: Slot) -> usize {
        self.open.iter().filter(|(other, _)| *other == slot).count()
    }
}

/// Serves for ever.
pub(super) async fn serve(listener: std::net::TcpListener, site: Site) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let listener = TcpListener::from_std(listener)?;
    let port = Arc::new(Port { site, slots: Mutex::new(Slots { open: Vec::new() }) });
    let mut tasks = JoinSet::new();
    loop {
        tokio::select! {
            biased;
            Some(ended) = tasks.join_next_with_id() => {
                let id = ended.map_or_else(|failure| failure.id(), |(id, _)| id);
                lock(&port.slots).open.retain(|(_, task)| task.id() != id);
            }
            accepted = listener.accept() => match accepted {
                Ok((tcp, from)) => port.admit(tcp, from, &mut tasks),
                Err(_) => sleep(ACCEPT_PAUSE).await,
            }
        }
    }
}

impl Port {
    /// Gives a new connection a slot, and starts its task.
    fn admit(self: &Arc<Self>, tcp: TcpStream, from: SocketAddr, tasks: &mut JoinSet<()>) {
        let Ok(local) = tcp.local_addr() else { return };
        let peer = Caller::direct(from, local, false);
        let prefix = AddressPrefix::of(peer.address);
        // A proxy's connection is held to a limit once its request has said whose it is.
        let limit =
            if peer.is_one_of(&self.site.trusted_proxies) { usize::MAX } else { self.limit_of(prefix) };
        let mut slots = lock(&self.slots);
        let (slot, evicted) = slots.allocate(prefix, limit);
        if let Some(task) = evicted {
            task.abort();
        }
        if slot.is_refused {
            log_refusal(peer);
        }
        let port = self.clone();
        let task = tasks.spawn(async move {
            _ = timeout(LIFETIME, port.serve_connection(tcp, peer, slot.is_refused)).await;
        });
        slots.open.push((slot, task));
    }

    fn limit_of(&self, prefix: AddressPrefix) -> usize {
        self.site.limits.of(prefix).connections.get() as usize
    }

    /// A connection's errors are not logged, as any stranger can cause them.
    async fn serve_connection(self: Arc<Self>, tcp: TcpStream, peer: Caller, is_refused: bool) {
        let Ok(Ok((stream, is_secure))) = timeout(STEP_TIMEOUT, self.handshake(tcp)).await else { return };
        let peer = Caller { is_secure, ..peer };
        let service = service_fn(move |request| self.clone().answer(request, peer, is_refused));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(STEP_TIMEOUT).max_buf_size(MAX_HEAD_BYTES);
        _ = http.keep_alive(false).serve_connection(TokioIo::new(stream), service).with_upgrades().await;
    }

    /// The stream that carries HTTP, and whether it has TLS.
    async fn handshake(&self, tcp: TcpStream) -> io::Result<(Box<dyn Stream>, bool)> {
        // A WebSocket's small messages must not wait for the ones before to be acknowledged.
        tcp.set_nodelay(true)?;
        // The kernel would otherwise keep minutes of stale datagrams for a WebSocket that is read slowly.
        #[cfg(target_os = "linux")]
        socket2::SockRef::from(&tcp).set_tcp_notsent_lowat(MAX_UNSENT_BYTES).ok();
        let mut first = [0];
        if let Some(tls) = &self.site.tls
            && tcp.peek(&mut first).await? == 1
            && first == [TLS_HANDSHAKE_RECORD]
        {
            return Ok((Box::new(tls.accept(tcp).await?), true));
        }
        Ok((Box::new(tcp), false))
    }

    async fn answer(
        self: Arc<Self>,
        mut request: Request<Incoming>,
        peer: Caller,
        is_refused: bool,
    ) -> Result<Response, Infallible> {
        let proxies = &self.site.trusted_proxies;
        let caller = peer.behind_proxies(proxies, request.headers_mut());
        if is_refused || (peer.is_one_of(proxies) && !self.count_against(caller)) {
            let refusal = Refusal::from(Reason::TooManyConnections);
            return Ok((StatusCode::TOO_MANY_REQUESTS, Json(refusal)).into_response());
        }
        request.extensions_mut().insert(caller);
        let response = TowerToHyperService::new(self.site.routes.clone()).call(request);
        response.await
    }

    /// Counts the running task's connection against that caller. Returns false if they are at their limit.
    fn count_against(&self, caller: Caller) -> bool {
        let prefix = AddressPrefix::of(caller.address);
        let id = task::id();
        let has_room = lock(&self.slots).reassign(|task| task.id() == id, prefix, self.limit_of(prefix));
        if !has_room {
            log_refusal(caller);
        }
        has_room
    }
}

fn log_refusal(caller: Caller) {
    tracing::info!(address = %caller.address, "too many connections");
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: usize = 128;

    /// Opens a connection from that host. Gives whether it is refused, and the host that loses one.
    fn connect(slots: &mut Slots<u8>, host: u8) -> (bool, Option<u8>) {
        let (slot, evicted) = slots.allocate(AddressPrefix::of([192, 0, 2, host].into()), LIMIT);
        slots.open.push((slot, host));
        (slot.is_refused, evicted)
    }

    #[test]
    fn every_connection_past_an_addresss_limit_is_kept_long_enough_to_be_refused_in_words() {
        let mut slots = Slots { open: Vec::new() };
        assert!((0..LIMIT).all(|_| connect(&mut slots, 1) == (false, None)));
        assert!((0..1000).all(|_| connect(&mut slots, 1).0));
        assert_eq!(slots.open.len(), LIMIT + MAX_REFUSED_CONNECTIONS);
        assert_eq!(slots.open.iter().filter(|(slot, _)| !slot.is_refused).count(), LIMIT);
    }

    #[test]
    fn addresses_that_fill_the_port_lose_their_own_connections_and_a_newcomer_keeps_theirs() {
        let mut slots = Slots { open: Vec::new() };
        for host in (1..=6).cycle().take(MAX_CONNECTIONS) {
            connect(&mut slots, host);
        }
        assert_eq!(connect(&mut slots, 99), (false, Some(1)));
        assert!((1..=20).cycle().take(5000).all(|host| connect(&mut slots, host).1 != Some(99)));
        assert_eq!(slots.open.len(), MAX_CONNECTIONS);
    }
}
