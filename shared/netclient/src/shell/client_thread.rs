//! A client on a thread of its own, so that no hitch in the renderer costs the connection.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Client, DownloadProgress, UdpClient};

const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// The renderer's handle on a client that runs on the network thread. Dropping it disconnects.
pub struct ClientThread(Arc<Mutex<ThreadState>>);

struct ThreadState {
    /// It is `None` once the handle has been dropped, which stops the thread.
    udp_client: Option<UdpClient>,
    /// How long the client had run when it was last paused or unpaused.
    time_before: Duration,
    /// When that was, unless the client is paused now.
    running_since: Option<Instant>,
}

impl ThreadState {
    /// The client's time, which stands still while it is paused.
    fn now(&self) -> Duration {
        self.time_before + self.running_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// Polls the client. Returns false if it is gone.
    fn poll(&mut self) -> bool {
        let now = self.now();
        let Some(udp_client) = &mut self.udp_client else { return false };
        udp_client.poll(now);
        true
    }
}

impl ClientThread {
    /// Starts the thread, for a client that was made at time zero.
    pub fn spawn(udp_client: UdpClient) -> io::Result<Self> {
        let state = Arc::new(Mutex::new(ThreadState {
            udp_client: Some(udp_client),
            time_before: Duration::ZERO,
            running_since: Some(Instant::now()),
        }));
        let handle = Self(state.clone());
        thread::Builder::new().name("network".into()).spawn(move || {
            while lock(&state).poll() {
                thread::sleep(POLL_INTERVAL);
            }
        })?;
        Ok(handle)
    }

    /// Calls `act` with the client and its time. The network thread waits meanwhile, so be brief.
    pub fn with<T>(&self, act: impl FnOnce(&mut Client, Duration) -> T) -> T {
        let mut state = lock(&self.0);
        let now = state.now();
        act(&mut state.udp_client.as_mut().expect("it is taken only on drop").client, now)
    }

    /// The progress of the file that the round is waiting for.
    pub fn download_progress(&self) -> Option<DownloadProgress> {
        lock(&self.0).udp_client.as_ref()?.download_progress()
    }

    /// Stops or restarts the client's time, to match a server in the same process that is paused.
    pub fn set_paused(&self, paused: bool) {
        let mut state = lock(&self.0);
        state.time_before = state.now();
        state.running_since = (!paused).then(Instant::now);
    }
}

/// Disconnects on the calling thread, as the process may end before the network thread wakes again.
impl Drop for ClientThread {
    fn drop(&mut self) {
        lock(&self.0).udp_client = None;
    }
}

fn lock(state: &Mutex<ThreadState>) -> MutexGuard<'_, ThreadState> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
