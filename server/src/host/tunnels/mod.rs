//! Browsers' connections. Each is a *tunnel* for netcode's datagrams: a WebSocket, and perhaps a WebRTC data channel
//! on the game's UDP socket. The coordinator and the rooms see a tunnel as one more peer address.
//!
//! | file | job | thread |
//! | --- | --- | --- |
//! | `route` | `GET /v1/play`: the sealed join, or a watcher's request | HTTP |
//! | `feed_task` | Sends a watcher a room or a replay. Their WebSocket carries no datagram | HTTP |
//! | `half_open` | The limits on tunnels that have yet to connect | HTTP |
//! | `candidates` | The addresses at which a browser may find the UDP socket | HTTP |
//! | `socket_task` | Reads and writes an admitted WebSocket, and runs its channel's handshake | HTTP |
//! | `dispatcher` | Hands each tunnel's datagrams to the coordinator, and ends tunnels | the server tick |
//! | `tunnel` | Sends a datagram by the right path | a room's |
//! | `outbox` | The queue from a room to a WebSocket | both |
//! | `supervisor` | Closes a channel that panics or is slow | the channel's |
//! | `channel` | One data channel, in str0m | HTTP until it opens, and then the tick's and a room's |
//!
//! So handshakes and TCP stay on the HTTP thread, which shares only queues with the others.

mod candidates;
mod channel;
mod dispatcher;
mod feed_task;
mod half_open;
mod outbox;
mod route;
mod socket_task;
mod supervisor;
mod tunnel;

use std::io;
use std::sync::Arc;
use std::time::Duration;

pub(super) use dispatcher::Dispatcher;
use prometheus::IntGauge;
pub(super) use route::TunnelAcceptor;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use super::udp::Udp;
use super::{Listen, Shared};

/// Tunnels that are being admitted, or that the next tick will take up. The limits on half-open ones come first.
const MAX_ARRIVALS: usize = 1024;
/// How long a server that is stopping waits for its goodbyes to be written to the WebSockets.
const STOP_WITHIN: Duration = Duration::from_millis(500);

/// Makes the HTTP thread's part and the ticks' part.
pub(super) fn open(
    shared: &Arc<Shared>,
    udp: &Arc<Udp>,
    listen: &Listen,
) -> io::Result<(TunnelAcceptor, Dispatcher)> {
    let (arrivals, arrived) = mpsc::channel(MAX_ARRIVALS);
    let webrtc = Arc::new(channel::WebRtc::new(shared.clone(), udp.clone())?);
    let candidates = candidates::Candidates::new(udp.local_addr()?, listen.published);
    let acceptor = TunnelAcceptor::new(shared.clone(), webrtc.clone(), candidates, arrivals);
    Ok((acceptor, Dispatcher::new(shared.clone(), webrtc, arrived)))
}

/// Resolves when the last player's WebSocket has closed, as they all do once the [`Dispatcher`] is dropped.
pub(super) async fn closed(shared: &Shared) {
    let wait = async {
        while shared.metrics.tunnels.live.get() > 0 {
            sleep(Duration::from_millis(5)).await;
        }
    };
    _ = timeout(STOP_WITHIN, wait).await;
}

/// Counts in a gauge for as long as it lives.
struct Counted(IntGauge);

impl Counted {
    fn new(gauge: &IntGauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}
