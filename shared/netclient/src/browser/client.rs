//! A [`Client`] on a tunnel.
//!
//! A page has no thread to give it. It is polled whenever a message arrives, from a timer, and when the renderer
//! looks at it. A hidden tab draws no frames and its timers slow to a crawl, but its messages still arrive, and they
//! alone keep the seat.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_channel::mpsc::Receiver;
use futures_util::StreamExt;
use gloo_events::EventListener;
use gloo_timers::callback::Interval;
use gloo_timers::future::sleep;
use send_wrapper::SendWrapper;
use sortie_protocol::JoinRequest;
use wasm_bindgen_futures::spawn_local;
use web_time::Instant;

use super::files::RoundFiles;
use super::tunnel::{Admission, Tunnel, TunnelEvent};
use super::{page_address, window};
use crate::{Client, DialError, DownloadProgress, Ticket};

/// Half a tick, so that an input is never a whole tick late.
const POLL_INTERVAL: Duration = Duration::from_millis(8);
/// A connection that breaks before its first round has no seat to resume, so the join is made again.
const MAX_JOIN_ATTEMPTS: usize = 3;
static HAS_LEFT_FOR_GOOD: AtomicBool = AtomicBool::new(false);

/// The event on `window` by which [`BrowserClient::leave_all`] reaches each client.
const LEAVE_EVENT: &str = "sortie:leave";

/// The renderer's handle on a client that plays on the page's server. Dropping it disconnects.
pub struct BrowserClient(SendWrapper<Handle>);

struct Handle {
    driver: Rc<RefCell<Driver>>,
    _timer: Interval,
    _leave_listeners: [EventListener; 2],
}

/// A client and its tunnel. It also fetches the client's files, and makes its resume requests.
struct Driver {
    client: Client,
    /// It is `None` between two tunnels, and once the client has ended.
    tunnel: Option<Tunnel>,
    files: RoundFiles,
    started_at: Instant,
    polled_at: Duration,
    this: Weak<RefCell<Driver>>,
}

impl BrowserClient {
    /// Asks for a seat, and waits until the room has announced a round or has sent the client away. `new_client`
    /// must make its client at time zero.
    pub async fn join(
        request: &JoinRequest,
        new_client: impl Fn(Ticket) -> Client,
    ) -> Result<Self, DialError> {
        for _ in (0..MAX_JOIN_ATTEMPTS).take_while(|_| !HAS_LEFT_FOR_GOOD.load(Ordering::Relaxed)) {
            let Admission { tunnel, events, ticket } = Tunnel::join(request.clone()).await?;
            let this = Self::start(new_client(ticket), tunnel, events);
            while this.with(|client, _| client.ended().is_none() && client.room().round.is_none()) {
                sleep(POLL_INTERVAL).await;
            }
            if !this.with(|client, _| client.ended().is_some_and(|ended| ended.is_network_failure())) {
                return Ok(this);
            }
        }
        Err(DialError::HungUp(page_address()))
    }

    /// Disconnects every client on the page, and fails every later join. It is for a game that has stopped for
    /// good, and so will never drop them.
    pub fn leave_all() {
        HAS_LEFT_FOR_GOOD.store(true, Ordering::Relaxed);
        if let Ok(event) = web_sys::Event::new(LEAVE_EVENT) {
            _ = window().dispatch_event(&event);
        }
    }

    fn start(client: Client, tunnel: Tunnel, events: Receiver<TunnelEvent>) -> Self {
        let driver = Rc::new_cyclic(|this| {
            RefCell::new(Driver {
                client,
                tunnel: None,
                files: RoundFiles::default(),
                started_at: Instant::now(),
                polled_at: Duration::ZERO,
                this: this.clone(),
            })
        });
        driver.borrow_mut().attach(tunnel, events);
        let polled = Rc::downgrade(&driver);
        let leave_on = |event| {
            let driver = Rc::downgrade(&driver);
            EventListener::new(&window(), event, move |_| drive(&driver, Driver::leave))
        };
        Self(SendWrapper::new(Handle {
            _leave_listeners: ["pagehide", LEAVE_EVENT].map(leave_on),
            driver,
            _timer: Interval::new(POLL_INTERVAL.as_millis() as u32, move || drive(&polled, Driver::poll)),
        }))
    }

    /// Calls `act` with the client and its time. No timer runs during a frame, so this polls too if that is due.
    pub fn with<T>(&self, act: impl FnOnce(&mut Client, Duration) -> T) -> T {
        let mut driver = self.0.driver.borrow_mut();
        if driver.now().saturating_sub(driver.polled_at) >= POLL_INTERVAL {
            driver.poll();
        }
        let now = driver.now();
        act(&mut driver.client, now)
    }

    /// The progress of the file that the round is waiting for.
    pub fn download_progress(&self) -> Option<DownloadProgress> {
        let driver = self.0.driver.borrow();
        driver.client.required_file().and(driver.files.progress())
    }
}

/// Calls `act` unless the driver is gone, or is still borrowed because a panic has stopped the game.
fn drive(driver: &Weak<RefCell<Driver>>, act: impl FnOnce(&mut Driver)) {
    let Some(driver) = driver.upgrade() else { return };
    if let Ok(mut driver) = driver.try_borrow_mut() {
        act(&mut driver);
    }
}

impl Driver {
    fn now(&self) -> Duration {
        self.started_at.elapsed()
    }

    fn attach(&mut self, tunnel: Tunnel, mut events: Receiver<TunnelEvent>) {
        self.tunnel = Some(tunnel);
        let this = self.this.clone();
        spawn_local(async move {
            while let Some(event) = events.next().await {
                drive(&this, |driver| driver.on_event(event));
            }
        });
    }

    fn on_event(&mut self, event: TunnelEvent) {
        let now = self.now();
        let Some(tunnel) = &mut self.tunnel else { return };
        match event {
            TunnelEvent::Message(path, mut message) => {
                if tunnel.receive(now, path, &message) {
                    self.client.receive(&mut message);
                }
            }
            TunnelEvent::Closed => self.client.on_carrier_closed(),
            TunnelEvent::Opened => {}
        }
        self.poll();
    }

    fn poll(&mut self) {
        let now = self.now();
        self.polled_at = now;
        let mut datagrams = Vec::new();
        self.client.update(now, |datagram| datagrams.push(datagram.to_vec()));
        if self.client.ended().is_some() {
            return self.close_tunnel(&datagrams);
        }
        if let Some(tunnel) = &mut self.tunnel {
            for datagram in datagrams {
                tunnel.send(now, &datagram);
            }
        }
        self.poll_file();
        self.poll_resume();
    }

    fn leave(&mut self) {
        let mut goodbye = Vec::new();
        self.client.leave(|datagram| goodbye.push(datagram.to_vec()));
        self.close_tunnel(&goodbye);
    }

    fn close_tunnel(&mut self, last_datagrams: &[Vec<u8>]) {
        if let Some(tunnel) = self.tunnel.take() {
            for datagram in last_datagrams {
                tunnel.send_on_socket(datagram);
            }
        }
    }

    /// Asks for the seat back through a new tunnel, if an attempt is due.
    fn poll_resume(&mut self) {
        let Some(request) = self.client.take_resume_request() else { return };
        self.tunnel = None;
        let this = self.this.clone();
        spawn_local(async move {
            let answer = Tunnel::join(request).await;
            drive(&this, |driver| driver.on_resume_answer(answer));
        });
    }

    fn on_resume_answer(&mut self, answer: Result<Admission, DialError>) {
        // The new transport must not be charged with time that passed before it was made.
        self.poll();
        let answer = match answer {
            Ok(Admission { tunnel, events, ticket }) => {
                self.attach(tunnel, events);
                Ok(ticket)
            }
            Err(DialError::Refused(refusal)) => Err(Some(refusal)),
            Err(_) => Err(None),
        };
        self.client.resume(answer);
        self.poll();
    }

    /// Requests the file that the round is waiting for, and gives it to the client once it has loaded.
    fn poll_file(&mut self) {
        if let Some(result) = self.client.required_file().and_then(|file| self.files.poll(file)) {
            self.client.supply_file(result);
        }
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.leave();
    }
}
