//! The shell round the server: sockets, HTTP, stored files, and the threads that tick it.

mod admin;
mod bans;
mod connections;
mod downloads;
mod error;
mod http;
mod identity;
mod lockstep;
mod metrics;
mod pool;
mod sockets;
mod store;
mod udp;
mod watchdog;

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

pub use admin::{Admin, AdminCommand, AdminStatus, RoomFactory};
pub use bans::Ban;
use bans::Bans;
pub use error::HostError;
pub use identity::{hosted_data_dir, own_certificates, usual_data_dir};
pub use lockstep::LockstepPool;
use metrics::Metrics;
use pool::Pool;
use prometheus::core::Collector;
use sortie_netclient::Fingerprint;
use tokio::sync::watch;
use watchdog::Watchdog;

use crate::{Coordinator, Server};

/// Where a server listens, where it stores its files, and how many threads it has.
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum RunState {
    Running,
    Paused,
    Stopped,
}

/// What a host's threads share. Whoever needs both the bans and the coordinator locks the bans first.
struct Shared {
    coordinator: Mutex<Coordinator>,
    bans: Bans,
    metrics: Metrics,
    watchdog: Watchdog,
}

impl Shared {
    /// Locks the coordinator. It runs no game, so nobody holds it for long.
    fn coordinator(&self) -> MutexGuard<'_, Coordinator> {
        lock(&self.coordinator)
    }
}

/// A view of a running server's health.
pub struct Vitals(Arc<Shared>);

impl Vitals {
    /// Whether the server and its rooms are ticking, as `/healthz` reports.
    pub fn is_healthy(&self) -> bool {
        self.0.watchdog.check().is_ok()
    }

    /// How many clients are seated.
    pub fn clients(&self) -> u32 {
        self.0.coordinator().info().rooms.iter().map(|room| room.players).sum()
    }
}

/// A running server. Dropping it tells the players and stops it.
pub struct Host {
    address: SocketAddr,
    admin_address: Option<SocketAddr>,
    fingerprint: Fingerprint,
    shared: Arc<Shared>,
    run_state: watch::Sender<RunState>,
    threads: Vec<JoinHandle<()>>,
}

impl Host {
    /// Reads its files, then opens its ports. Each TCP port has a thread of its own, so that no TLS handshake
    /// delays a tick and no crowd hides the server's health.
    pub fn start(server: Server, listen: &Listen) -> Result<Self, HostError> {
        let Server { coordinator, workers } = server;
        let data_dir = listen.data_dir.as_deref();
        let (tls, fingerprint) = identity::tls(data_dir)?;
        let admin_token = listen.admin.as_ref().map(|_| admin::token(data_dir)).transpose()?;
        let room_names: Vec<_> = coordinator.info().rooms.into_iter().map(|room| room.name).collect();
        let shared = Arc::new(Shared {
            coordinator: Mutex::new(coordinator),
            bans: data_dir.map(Bans::open).transpose()?.unwrap_or_default(),
            metrics: Metrics::new(&room_names).map_err(io::Error::other)?,
            watchdog: Watchdog::new(&room_names),
        });
        shared.metrics.refresh(&mut shared.coordinator());

        let (tcp, udp) = sockets::open(listen.bind, listen.port)?;
        let mut host = Self {
            address: udp.local_addr()?,
            admin_address: None,
            fingerprint,
            shared: shared.clone(),
            run_state: watch::Sender::new(RunState::Running),
            threads: Vec::new(),
        };
        if let Some((admin, token)) = listen.admin.clone().zip(admin_token) {
            host.open_admin_port(admin, token)?;
        }
        host.spawn("https", http::serve(shared.clone(), tcp, tls))?;
        if data_dir.is_some() {
            host.spawn("bans", bans::follow_file(shared.clone()))?;
        }
        let threads = thread_count(listen.threads, workers.len())?;
        host.threads.extend(Pool::start(threads, workers, shared, udp, host.run_state.subscribe())?);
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

    /// The fingerprint of its certificate.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// Serves a metric of the program's beside the server's own.
    pub fn add_metric(&self, metric: impl Collector + 'static) -> prometheus::Result<()> {
        self.shared.metrics.registry.register(Box::new(metric))
    }

    /// Where a client on the same machine reaches it.
    pub fn local_address(&self) -> SocketAddr {
        if self.address.ip().is_unspecified() {
            (Ipv4Addr::LOCALHOST, self.address.port()).into()
        } else {
            self.address
        }
    }

    /// Stops or restarts time, for a game with one player.
    pub fn set_paused(&self, paused: bool) {
        self.run_state.send_replace(if paused { RunState::Paused } else { RunState::Running });
    }

    /// A view of its health for another thread. Holding one does not keep the server running.
    pub fn vitals(&self) -> Vitals {
        Vitals(self.shared.clone())
    }

    /// Resolves if one of its threads has died, after which it serves nobody.
    pub async fn failed(&self) {
        while !self.threads.iter().any(JoinHandle::is_finished) {
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }

    fn open_admin_port(&mut self, admin: Admin, token: String) -> Result<(), HostError> {
        let tcp = TcpListener::bind(admin.address).map_err(|cause| match cause.kind() {
            io::ErrorKind::AddrInUse => HostError::AdminPortInUse(admin.address.port()),
            _ => HostError::Listen(admin.address, cause),
        })?;
        self.admin_address = Some(tcp.local_addr()?);
        let state =
            admin::AdminState { shared: self.shared.clone(), token, room_factory: admin.room_factory };
        Ok(self.spawn("admin", admin::serve(state, tcp))?)
    }

    /// Runs a task on a thread of its own, until the host stops.
    fn spawn(
        &mut self,
        name: &'static str,
        task: impl Future<Output = io::Result<()>> + Send + 'static,
    ) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let mut run_state = self.run_state.subscribe();
        let thread = thread::Builder::new().name(name.into()).spawn(move || {
            runtime.block_on(async {
                tokio::select! {
                    result = task => tracing::error!(name, ?result, "a thread has failed"),
                    _ = run_state.wait_for(|state| *state == RunState::Stopped) => {}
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
        self.run_state.send_replace(RunState::Stopped);
        for thread in self.threads.drain(..) {
            _ = thread.join();
        }
    }
}

/// That many, or one for each core, but no more than there are rooms.
fn thread_count(wanted: Option<NonZeroUsize>, rooms: usize) -> io::Result<usize> {
    Ok(wanted.map_or_else(thread::available_parallelism, Ok)?.get().min(rooms))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
