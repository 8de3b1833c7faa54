//! The shell round the server: sockets, HTTP, stored files, and the threads that tick it.

mod admin;
mod archive;
mod bans;
mod basic_auth;
mod caller;
mod certificate;
mod connections;
mod descriptors;
mod downloads;
mod error;
mod http;
mod identity;
mod joins;
mod links;
mod lockstep;
mod map_reload;
mod matches;
mod metrics;
mod pool;
mod replays;
mod sockets;
mod spectators;
mod store;
mod tunnels;
mod udp;
mod watchdog;
mod web;

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

pub use admin::{Admin, AdminCommand, AdminStatus, Console, RoomFactory};
use archive::Archive;
pub use archive::{ArchiveSettings, ListedMatch, MatchRecord, MatchResult, PlayerLine};
pub use bans::Ban;
use bans::Bans;
pub use basic_auth::password_in;
pub use caller::Caller;
pub use certificate::CertificateFiles;
use certificate::Certificates;
use connections::Site;
use downloads::DownloadSlots;
pub use error::HostError;
pub use identity::{hosted_data_dir, own_certificates, usual_data_dir};
use ipnet::IpNet;
use links::Exposure;
pub use links::{Link, Reach, is_in_container};
pub use lockstep::LockstepPool;
pub use map_reload::{MapReload, MapReloads, MapWatcher};
use metrics::Metrics;
use pool::Pool;
use prometheus::core::Collector;
use sortie_netclient::Fingerprint;
use spectators::Spectators;
pub use spectators::{SpectatorSettings, SpectatorStatus};
use tokio::sync::watch;
use watchdog::Watchdog;
use web::Bundle;

use crate::{Coordinator, Server};

/// The threads that one port may have waiting for the disk or for a room. Further work waits for them.
const MAX_BLOCKING_THREADS: usize = 32;

/// Where a server listens, where it stores its files, and how many threads it has.
#[derive(Clone, Default)]
pub struct Listen {
    /// The address; all of them if none.
    pub bind: Option<IpAddr>,
    /// For both TCP and UDP; any free one if 0.
    pub port: u16,
    /// The folder that keeps its certificate, bans and admin token. With none, it starts afresh each time.
    pub data_dir: Option<PathBuf>,
    /// Where the rounds of a [recorded](Server::recorded) server are stored. With none, no file is written of them.
    pub archive: Option<ArchiveSettings>,
    /// Who may watch the rounds of a [recorded](Server::recorded) server, and how late.
    pub spectators: SpectatorSettings,
    /// Its admin port, if it is to have one.
    pub admin: Option<Admin>,
    /// How many threads its rooms tick on; one for each core if none.
    pub threads: Option<NonZeroUsize>,
    /// The browser client's folder. With none, it is the `web` folder that came with this program.
    pub web: Option<PathBuf>,
    /// A certificate that browsers trust, if it has one.
    pub certificate: Option<CertificateFiles>,
    /// The reverse proxies whose `X-Forwarded-*` headers are believed.
    pub trusted_proxies: Vec<IpNet>,
    /// The link by which players reach it from the internet, if its host has said.
    pub public_url: Option<String>,
    /// Where the machine outside its container publishes its port, if that is known.
    pub published: Option<SocketAddr>,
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
    archive: Archive,
    spectators: Spectators,
    replay_slots: DownloadSlots,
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
    listen: Listen,
    bundle: Bundle,
    certificates: Arc<Certificates>,
    shared: Arc<Shared>,
    run_state: watch::Sender<RunState>,
    threads: Vec<JoinHandle<()>>,
    /// They end after the others, and play goes on without them.
    archive_threads: Vec<JoinHandle<()>>,
}

impl Host {
    /// Reads its files, then opens its ports. Each TCP port has a thread of its own, so that no TLS handshake
    /// delays a tick and no crowd hides the server's health.
    pub fn start(server: Server, listen: &Listen) -> Result<Self, HostError> {
        let Server { coordinator, workers, recordings } = server;
        let data_dir = listen.data_dir.as_deref();
        let (identity, fingerprint) = identity::load(data_dir)?;
        let certificates = Arc::new(Certificates::new(identity, listen.certificate.as_ref())?);
        let admin_token = listen.admin.as_ref().map(|_| admin::token(data_dir)).transpose()?;
        let room_names: Vec<_> = coordinator.info().rooms.into_iter().map(|room| room.name).collect();
        let archive = Archive::new(listen, coordinator.info().password);
        let shared = Arc::new(Shared {
            coordinator: Mutex::new(coordinator),
            bans: data_dir.map(Bans::open).transpose()?.unwrap_or_default(),
            archive,
            spectators: Spectators::new(listen.spectators, &room_names),
            replay_slots: DownloadSlots::new(replays::MAX_REPLAY_DOWNLOADS),
            metrics: Metrics::new(&room_names).map_err(io::Error::other)?,
            watchdog: Watchdog::new(&room_names),
        });
        shared.metrics.refresh(&mut shared.coordinator());

        let (tcp, udp) = sockets::open(listen.bind, listen.port)?;
        let udp = Arc::new(udp);
        let (acceptor, dispatcher) = tunnels::open(&shared, &udp, listen)?;
        descriptors::raise_limit();
        let mut host = Self {
            address: udp.local_addr()?,
            admin_address: None,
            fingerprint,
            listen: listen.clone(),
            bundle: Bundle::find(listen.web.as_deref()),
            certificates: certificates.clone(),
            shared: shared.clone(),
            run_state: watch::Sender::new(RunState::Running),
            threads: Vec::new(),
            archive_threads: Vec::new(),
        };
        if let Some((admin, token)) = listen.admin.clone().zip(admin_token) {
            host.open_admin_port(admin, token)?;
        }
        let outside = listen.published.unwrap_or(host.address);
        let site = Site {
            routes: http::routes(shared.clone(), host.bundle.clone(), acceptor, outside.port()),
            limits: shared.coordinator().limits(),
            tls: Some(certificates.acceptor()?),
            trusted_proxies: listen.trusted_proxies.clone(),
        };
        host.spawn("http", connections::serve(tcp, site))?;
        if let Some(files) = listen.certificate.clone() {
            host.spawn("certificate", certificates.follow(files))?;
        }
        if data_dir.is_some() {
            host.spawn("bans", bans::follow_file(shared.clone()))?;
        }
        let threads = thread_count(listen.threads, workers.len())?;
        let run_state = host.run_state.subscribe();
        host.threads.extend(Pool::start(threads, workers, shared.clone(), udp, dispatcher, run_state)?);
        // These come last, as they end only when the rooms do, and so only once the pool has them.
        if let Some(recordings) = recordings {
            let watched = shared.clone();
            let relay = move |room, piece: &_| watched.spectators.pass_on(room, piece);
            host.archive_threads = archive::start(recordings, shared, relay)?;
        }
        Ok(host)
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The links at which a browser finds the game, the best one to send a friend first. It asks the system for
    /// its addresses, so call it now and then and not in each frame.
    pub fn links(&self) -> Vec<Link> {
        let exposure = Exposure {
            bound: self.address,
            published: self.listen.published,
            public_url: self.listen.public_url.clone(),
            certified_names: self.certificates.certified_names(),
        };
        exposure.links(&links::machine_addresses())
    }

    /// Whether it has the browser client. Without that, its links lead to a page that says how to get it.
    pub fn has_browser_client(&self) -> bool {
        self.bundle.is_present()
    }

    /// The folder in which it looks for the browser client.
    pub fn web_dir(&self) -> &Path {
        self.bundle.folder()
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
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.max_blocking_threads(MAX_BLOCKING_THREADS).enable_all().build()?;
        let mut run_state = self.run_state.subscribe();
        let shared = self.shared.clone();
        let thread = thread::Builder::new().name(name.into()).spawn(move || {
            runtime.block_on(async {
                tokio::select! {
                    result = task => tracing::error!(name, ?result, "a thread has failed"),
                    _ = run_state.wait_for(|state| *state == RunState::Stopped) => {}
                }
                tunnels::closed(&shared).await;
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
        archive::finish(std::mem::take(&mut self.archive_threads), archive::FINISH_WITHIN);
    }
}

/// That many, or one for each core, but no more than there are rooms.
fn thread_count(wanted: Option<NonZeroUsize>, rooms: usize) -> io::Result<usize> {
    Ok(wanted.map_or_else(thread::available_parallelism, Ok)?.get().min(rooms))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
