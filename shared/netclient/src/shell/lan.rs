//! LAN discovery: broadcasts a query on every network that this machine is on, from a thread of its own.

use std::collections::BTreeSet;
use std::io;
use std::net::{Ipv4Addr, UdpSocket};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use if_addrs::IfAddr;
use sortie_protocol::{DEFAULT_PORT, MAX_DATAGRAM_BYTES};

use crate::lan_search::{LanSearch, LanServer};

/// The usual port, and those that further servers on one machine are likely to take.
const PORTS: Range<u16> = DEFAULT_PORT..DEFAULT_PORT + 10;
const BROADCAST_INTERVAL: Duration = Duration::from_secs(1);
/// How long the thread waits for a datagram before it checks whether to broadcast or to stop.
const READ_TIMEOUT: Duration = Duration::from_millis(100);

/// A search for servers on the local network. It broadcasts until it is dropped.
pub struct LanBrowser(Arc<Mutex<LanSearch>>);

impl LanBrowser {
    /// Starts the thread.
    pub fn start() -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
        socket.set_broadcast(true)?;
        socket.set_read_timeout(Some(READ_TIMEOUT))?;
        let browser = Self(Arc::default());
        let search = Arc::downgrade(&browser.0);
        thread::Builder::new().name("lan".into()).spawn(move || run(&socket, &search))?;
        Ok(browser)
    }

    /// The servers that have answered lately, by name.
    pub fn servers(&self) -> Vec<LanServer> {
        lock(&self.0).servers()
    }
}

fn lock(search: &Mutex<LanSearch>) -> MutexGuard<'_, LanSearch> {
    search.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A send or a receive that fails counts as a lost datagram, as one network may be down while another works.
fn run(socket: &UdpSocket, search: &Weak<Mutex<LanSearch>>) {
    let start = Instant::now();
    let mut next_broadcast = Duration::ZERO;
    let mut buffer = [0; MAX_DATAGRAM_BYTES];
    while let Some(search) = search.upgrade() {
        if start.elapsed() >= next_broadcast {
            let addresses = broadcast_addresses();
            let query = lock(&search).broadcast(start.elapsed());
            for port in PORTS {
                for &address in &addresses {
                    _ = socket.send_to(&query, (address, port));
                }
            }
            next_broadcast = start.elapsed() + BROADCAST_INTERVAL;
        }
        if let Ok((length, from)) = socket.recv_from(&mut buffer) {
            let request = lock(&search).receive(from, &buffer[..length], start.elapsed());
            if let Some(request) = request {
                _ = socket.send_to(&request, from);
            }
        }
    }
}

/// Each network's broadcast address, as 255.255.255.255 leaves by one interface only. They are listed anew
/// for each broadcast, so that a cable can be plugged in meanwhile.
fn broadcast_addresses() -> BTreeSet<Ipv4Addr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let addresses = interfaces.into_iter().filter_map(|interface| match interface.addr {
        IfAddr::V4(ours) if ours.is_loopback() => Some(ours.ip),
        // Linux reports a broadcast address only where one was set by hand, though this one always works.
        IfAddr::V4(ours) => Some(ours.ip | !ours.netmask),
        IfAddr::V6(_) => None,
    });
    addresses.collect()
}
