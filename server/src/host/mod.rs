//! The shell round the core: sockets, HTTP, stored files, and the clock that ticks it.

mod admin;
mod bans;
mod connections;
mod downloads;
mod http;
mod identity;
mod metrics;
mod pool;
mod sockets;
mod store;
mod ticker;
mod udp;

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub use admin::{Admin, AdminOrder, AdminStatus, Refit};
pub use bans::Ban;
use bans::Bans;
pub use identity::{hosted_data_dir, own_certificates, usual_data_dir};
use metrics::Metrics;
pub use pool::Pool;
use prometheus::core::Collector;
use sortie_netclient::Fingerprint;
use ticker::Ticker;
use tokio::sync::watch;

use crate::{ConfigError, Server};

/// A server that has not finished a tick for this long is unhealthy.
const MAX_TICK_AGE: Duration = Duration::from_secs(2);

/// Where a server listens, and who it is.
#[derive(Clone, Default)]
pub struct Listen {
    /// The address; all of them if none.
    pub bind: Option<IpAddr>,
    /// For both TCP and UDP; any free one if 0.
    pub port: u16,
    /// The folder that keeps its certificate, bans and admin token. With none, it starts afresh each time.
    pub data_dir: Option<PathBuf>,
    /// Its admin port, if it is to have one.
    pub admin: Option<Admin>,
    /// How many threads its rooms tick on; one for each core if none.
    pub threads: Option<NonZeroUsize>,
}

/// Why a server cannot start. Each is one sentence for its host.
#[derive(Debug, thiserror::Error)]
pub enum HostError {
    /// Something else has the port.
    #[error("Port {0} is already in use; stop the program that has it, or choose another port.")]
    PortInUse(u16),
    /// Something else has the admin port.
    #[error("The admin port {0} is already in use; if by another server, choose one with --admin-port.")]
    AdminPortInUse(u16),
    /// The address is not this machine's, or the port is not ours to take.
    #[error("Cannot listen on {0}: {1}.")]
    Listen(SocketAddr, io::Error),
    /// The certificate cannot be kept or read.
    #[error("Cannot use the server's certificate {0}: {1}.")]
    Identity(PathBuf, String),
    /// The bans or the admin token cannot be kept or read.
    #[error(transparent)]
    File(#[from] ConfigError),
    /// The system has run out of something.
    #[error("Cannot start the server: {0}.")]
    System(#[from] io::Error),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Run,
    Pause,
    Stop,
}

/// What a host's threads share. Whoever needs both the bans and the core takes the bans first.
type Shared = Arc<Parts>;

struct Parts {
    server: Mutex<Server>,
    bans: Bans,
    metrics: Metrics,
    ticked_at: Mutex<Instant>,
}

impl Parts {
    fn lock(&self) -> MutexGuard<'_, Server> {
        lock(&self.server)
    }

    fn is_ticking(&self) -> bool {
        lock(&self.ticked_at).elapsed() < MAX_TICK_AGE
    }
}

/// How a running server fares.
pub struct Vitals(Shared);

impl Vitals {
    /// Whether it has ticked of late, as `/healthz` reports.
    pub fn is_healthy(&self) -> bool {
        self.0.is_ticking()
    }

    /// How many clients are seated. It waits for the tick in hand.
    pub fn clients(&self) -> u32 {
        self.0.lock().info().rooms.iter().map(|room| room.players).sum()
    }
}

/// A running server. Dropping it tells the players and stops it.
pub struct Host {
    address: SocketAddr,
    admin_address: Option<SocketAddr>,
    fingerprint: Fingerprint,
    shared: Shared,
    order: watch::Sender<Order>,
    threads: Vec<JoinHandle<()>>,
}

impl Host {
    /// Reads its files, then opens its ports. Each port has a thread apart from the tick's, so that no TLS
    /// handshake delays a tick and no crowd hides the server's health.
    pub fn start(server: Server, listen: &Listen) -> Result<Self, HostError> {
        let data_dir = listen.data_dir.as_deref();
        let (tls, fingerprint) = identity::tls(data_dir)?;
        let token = listen.admin.as_ref().map(|_| admin::token(data_dir)).transpose()?;
        let pool = Pool::new(listen.threads, server.info().rooms.len())?;
        let shared = Arc::new(Parts {
            server: Mutex::new(server),
            bans: data_dir.map(Bans::open).transpose()?.unwrap_or_default(),
            metrics: Metrics::new().map_err(io::Error::other)?,
            ticked_at: Mutex::new(Instant::now()),
        });
        let (tcp, udp) = sockets::open(listen.bind, listen.port)?;
        let (address, (order, orders)) = (udp.local_addr()?, watch::channel(Order::Run));
        let mut host = Self {
            address,
            admin_address: None,
            fingerprint,
            shared: shared.clone(),
            order,
            threads: Vec::new(),
        };
        if let Some((admin, token)) = listen.admin.clone().zip(token) {
            let tcp = TcpListener::bind(admin.address).map_err(|cause| match cause.kind() {
                io::ErrorKind::AddrInUse => HostError::AdminPortInUse(admin.address.port()),
                _ => HostError::Listen(admin.address, cause),
            })?;
            host.admin_address = Some(tcp.local_addr()?);
            let office = admin::Office { shared: shared.clone(), token, refit: admin.refit };
            host.spawn("admin", admin::serve(office, tcp))?;
        }
        host.spawn("https", http::serve(shared.clone(), tcp, tls))?;
        if data_dir.is_some() {
            host.spawn("bans", bans::follow_file(shared.clone()))?;
        }
        let ticker = Ticker { shared, udp, pool };
        host.threads.push(thread::Builder::new().name("tick".into()).spawn(move || ticker.run(&orders))?);
        Ok(host)
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where its admin port listens.
    pub fn admin_address(&self) -> Option<SocketAddr> {
        self.admin_address
    }

    /// That of its certificate.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// Serves a metric of the program's beside the server's own.
    pub fn add_metric(&self, metric: impl Collector + 'static) -> prometheus::Result<()> {
        self.shared.metrics.registry.register(Box::new(metric))
    }

    /// Where a client on the same machine reaches it.
    pub fn local_address(&self) -> SocketAddr {
        let is_everywhere =
            [IpAddr::from(Ipv4Addr::UNSPECIFIED), Ipv6Addr::UNSPECIFIED.into()].contains(&self.address.ip());
        if is_everywhere { (Ipv4Addr::LOCALHOST, self.address.port()).into() } else { self.address }
    }

    /// Stops or restarts time, for a game with one player.
    pub fn set_paused(&self, paused: bool) {
        self.order.send_replace(if paused { Order::Pause } else { Order::Run });
    }

    /// For watching it from another thread, which then cannot keep it from stopping.
    pub fn vitals(&self) -> Vitals {
        Vitals(self.shared.clone())
    }

    /// Resolves if one of its threads has died, after which it serves nobody.
    pub async fn failed(&self) {
        while !self.threads.iter().any(JoinHandle::is_finished) {
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }

    /// Runs a task on a thread of its own, until the order to stop.
    fn spawn(
        &mut self,
        name: &'static str,
        task: impl Future<Output = io::Result<()>> + Send + 'static,
    ) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let mut orders = self.order.subscribe();
        let thread = thread::Builder::new().name(name.into()).spawn(move || {
            runtime.block_on(async {
                tokio::select! {
                    result = task => tracing::error!(name, ?result, "a thread has failed"),
                    _ = orders.wait_for(|order| *order == Order::Stop) => {}
                }
            });
            runtime.shutdown_background();
        })?;
        self.threads.push(thread);
        Ok(())
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.order.send_replace(Order::Stop);
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
