//! Accepts HTTP connections, within limits on their number and on their time.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use axum::extract::ConnectInfo;
use axum::http::StatusCode;
use axum::{Extension, Json, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use sortie_protocol::{Reason, Refusal};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::{sleep, timeout};

use crate::admission::first_of_commonest_prefix;
use crate::{AddressPrefix, Limits};

/// On one port. It leaves the rest of the server room under the usual limit of 1,024 descriptors.
const MAX_CONNECTIONS: usize = 768;
/// From one address, beyond its limit. They are kept only for as long as it takes to tell them so.
const MAX_REFUSED_CONNECTIONS: usize = 8;
/// For each of the handshake, the head of the request, and its body.
pub(super) const STEP_TIMEOUT: Duration = Duration::from_secs(5);
/// For the whole connection, which carries one request. It is long enough for 16 players to share
/// 15 Mbit/s in downloading the largest map.
const LIFETIME: Duration = Duration::from_secs(600);
const MAX_HEAD_BYTES: usize = 16 << 10;
/// After a failure to accept, which comes at once and again while descriptors are short.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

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

    fn count(&self, slot: Slot) -> usize {
        self.open.iter().filter(|(other, _)| *other == slot).count()
    }
}

/// Serves for ever. `handshake` turns a connection into the stream that carries HTTP.
pub(super) async fn serve<S, F>(
    listener: std::net::TcpListener,
    routes: Router,
    limits: Limits,
    handshake: impl Fn(TcpStream) -> F,
) -> io::Result<()>
where
    S: AsyncRead + AsyncWrite + Unpin + Send + 'static,
    F: Future<Output = io::Result<S>> + Send + 'static,
{
    listener.set_nonblocking(true)?;
    let listener = TcpListener::from_std(listener)?;
    let refusal = Router::new().fallback(too_many_connections);
    let mut tasks = JoinSet::new();
    let mut slots = Slots::<AbortHandle> { open: Vec::new() };
    loop {
        tokio::select! {
            biased;
            Some(ended) = tasks.join_next_with_id() => {
                let id = ended.map_or_else(|failure| failure.id(), |(id, _)| id);
                slots.open.retain(|(_, task)| task.id() != id);
            }
            accepted = listener.accept() => {
                let Ok((tcp, from)) = accepted else {
                    sleep(ACCEPT_PAUSE).await;
                    continue;
                };
                let prefix = AddressPrefix::of(from.ip());
                let (slot, evicted) = slots.allocate(prefix, limits.of(prefix).connections.get() as usize);
                if let Some(task) = evicted {
                    task.abort();
                }
                if slot.is_refused {
                    tracing::info!(address = %from.ip().to_canonical(), "too many connections");
                }
                let routes = if slot.is_refused { refusal.clone() } else { routes.clone() };
                slots.open.push((slot, tasks.spawn(timeout(LIFETIME, answer(handshake(tcp), from, routes)))));
            }
        }
    }
}

async fn too_many_connections() -> (StatusCode, Json<Refusal>) {
    (StatusCode::TOO_MANY_REQUESTS, Json(Reason::TooManyConnections.into()))
}

/// Serves one request. A connection's errors are not logged, as any stranger can cause them.
async fn answer<S>(handshake: impl Future<Output = io::Result<S>>, from: SocketAddr, routes: Router)
where
    S: AsyncRead + AsyncWrite + Unpin + Send + 'static,
{
    let Ok(Ok(stream)) = timeout(STEP_TIMEOUT, handshake).await else { return };
    let service = TowerToHyperService::new(routes.layer(Extension(ConnectInfo(from))));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(STEP_TIMEOUT).max_buf_size(MAX_HEAD_BYTES);
    _ = http.keep_alive(false).serve_connection(TokioIo::new(stream), service).await;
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
