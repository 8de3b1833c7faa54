//! A native stand-in for a browser's tab. It plays through a real tunnel, with the product's sealing and choice of
//! path.

mod channel;
mod socket;
mod watcher;

use std::net::{SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

pub use channel::Blocked;
use channel::OfferingPeer;
pub use socket::{RecordedStream, Recording, TunnelSocket, connect_from};
use sortie_netclient::{Client, Ticket};
use sortie_protocol::tunnel::{Backlog, Path, PathChooser, TunnelAnswer, TunnelRequest};
use sortie_protocol::{JoinAnswer, JoinRequest, Refusal};
use str0m::channel::ChannelConfig;
pub use watcher::WatchingTab;

use crate::{Guest, eventually};

const UPDATE_EVERY: Duration = Duration::from_millis(4);

/// A client in a tunnel, on a thread of its own. Dropping it closes its sockets with no goodbye.
pub struct Tab(Arc<Mutex<TabState>>);

/// A [`Tab`], held still.
pub struct TabState {
    /// Its client.
    pub client: Client,
    /// The time that it takes over each message from its WebSocket, as on a link that is too slow.
    pub read_interval: Duration,
    next_read_at: Duration,
    server: SocketAddr,
    guest: Guest,
    /// None if it has no WebRTC.
    udp: Option<Blocked>,
    tunnel: Tunnel,
    started: Instant,
}

struct Tunnel {
    socket: TunnelSocket,
    channel: Option<OfferingPeer>,
    paths: PathChooser,
    answer: JoinAnswer,
}

impl Tab {
    /// Joins from the guest's address. With `udp`, it also offers a data channel.
    #[track_caller]
    pub fn open(server: SocketAddr, guest: Guest, udp: Option<Blocked>) -> Result<Self, Refusal> {
        let tunnel = Tunnel::open(server, &guest, &guest.request, udp);
        let tunnel = tunnel.map_err(|refusal| refusal.expect("the server answers"))?;
        let mut client = Client::new(tunnel.ticket(server), guest.games.clone(), Duration::ZERO);
        if guest.has_autopilot {
            client = client.with_autopilot(1);
        }
        if guest.resumes {
            client = client.with_resume();
        }
        let state = TabState {
            client,
            read_interval: Duration::ZERO,
            next_read_at: Duration::ZERO,
            server,
            guest,
            udp,
            tunnel,
            started: Instant::now(),
        };
        let tab = Self(Arc::new(Mutex::new(state)));
        let state = Arc::downgrade(&tab.0);
        thread::spawn(move || {
            while state.upgrade().is_some_and(|state| state.lock().map(|mut state| state.update()).is_ok()) {
                thread::sleep(UPDATE_EVERY);
            }
        });
        Ok(tab)
    }

    /// Stops the tab until the result is dropped.
    pub fn state(&self) -> MutexGuard<'_, TabState> {
        self.0.lock().expect("the tab has not panicked")
    }

    /// Polls until the condition holds. Panics if it never does, or if the client ends first.
    #[track_caller]
    pub fn wait_for(&self, mut holds: impl FnMut(&mut TabState) -> bool) {
        let mut ended = None;
        eventually(|| {
            let mut state = self.state();
            if holds(&mut state) {
                return true;
            }
            ended = state.client.ended().cloned();
            ended.is_some()
        });
        assert_eq!(ended, None);
    }

    /// Waits until it is on that path, and has had half a second's snapshots since.
    #[track_caller]
    pub fn wait_to_play_on(&self, path: Path) {
        let mut before = 0;
        self.wait_for(|state| {
            let snapshots = state.client.stats().snapshots;
            if state.path() != path || before == 0 {
                before = snapshots;
            }
            snapshots >= before + 15
        });
    }
}

impl TabState {
    /// The path that it is using.
    pub fn path(&self) -> Path {
        self.tunnel.paths.path(self.started.elapsed())
    }

    /// The answer to its last join.
    pub fn answer(&self) -> &JoinAnswer {
        &self.tunnel.answer
    }

    /// Its WebSocket.
    pub fn socket(&mut self) -> &mut TunnelSocket {
        &mut self.tunnel.socket
    }

    /// Blocks its UDP, or lets it through again.
    pub fn block_udp(&mut self, blocked: Blocked) {
        self.udp = Some(blocked);
        self.channel().blocked = blocked;
    }

    /// Its UDP socket, and the first packets that its channel sent from there.
    pub fn udp(&mut self) -> (UdpSocket, Vec<Vec<u8>>) {
        let channel = self.channel();
        (channel.udp.try_clone().expect("there is a spare descriptor"), channel.first_packets.clone())
    }

    /// Sends anything on the data channel.
    pub fn send_on_channel(&mut self, message: &[u8]) {
        self.channel().send(message);
    }

    /// Opens a second data channel, which no honest client does.
    pub fn open_another_channel(&mut self) {
        self.channel().rtc.direct_api().create_data_channel(ChannelConfig::default());
    }

    /// Says goodbye on the WebSocket and closes it, as a page does when it is closed.
    pub fn leave(&mut self) {
        self.client.leave(|datagram| self.tunnel.socket.send(datagram));
        _ = self.tunnel.socket.0.close(None);
    }

    /// Cuts its tunnel with no goodbye, as a lost network does.
    pub fn cut(&mut self) {
        _ = self.tunnel.socket.0.get_ref().tcp.shutdown(std::net::Shutdown::Both);
        self.tunnel.channel = None;
    }

    fn channel(&mut self) -> &mut OfferingPeer {
        self.tunnel.channel.as_mut().expect("the tab has a channel")
    }

    fn update(&mut self) {
        if let Some(request) = self.client.take_resume_request() {
            let opened = Tunnel::open(self.server, &self.guest, &request, self.udp);
            let ticket = opened.map(|tunnel| {
                self.tunnel = tunnel;
                self.tunnel.ticket(self.server)
            });
            self.client.resume(ticket);
        }
        let now = self.started.elapsed();
        let Tunnel { socket, channel, paths, .. } = &mut self.tunnel;
        let on_socket = std::iter::from_fn(|| {
            if now < self.next_read_at {
                return None;
            }
            self.next_read_at = now + self.read_interval;
            socket.receive()
        });
        let on_channel = channel.as_mut().map(OfferingPeer::poll).unwrap_or_default();
        let messages = on_socket
            .map(|it| (Path::Socket, it))
            .chain(on_channel.into_iter().map(|it| (Path::Channel, it)));
        for (path, mut message) in messages {
            if paths.receive(now, path, &message) {
                self.client.receive(&mut message);
            }
        }
        self.client.update(now, |datagram| {
            let backlog = Backlog { socket: 0, channel: channel.as_mut().and_then(OfferingPeer::backlog) };
            paths.send(now, backlog, datagram, |path, message| match (path, &mut *channel) {
                (Path::Channel, Some(channel)) => channel.send(message),
                _ => socket.send(message),
            });
        });
    }
}

impl Tunnel {
    /// An error is the refusal, if one came.
    fn open(
        server: SocketAddr,
        guest: &Guest,
        join: &JoinRequest,
        udp: Option<Blocked>,
    ) -> Result<Self, Option<Refusal>> {
        let mut channel = udp.map(|blocked| OfferingPeer::new(guest.address, blocked));
        let request = TunnelRequest { join: join.clone(), offer: channel.as_ref().map(OfferingPeer::offer) };
        let mut socket =
            TunnelSocket::open_as(server, guest.address, &format!("http://{server}")).map_err(|_| None)?;
        match socket.ask(&request).ok_or(None)? {
            TunnelAnswer::Refused(refusal) => Err(Some(refusal)),
            TunnelAnswer::Admitted { join: answer, channel: theirs } => {
                if let Some(channel) = &mut channel {
                    channel.accept(&theirs.expect("an offer is answered"));
                }
                socket.0.get_ref().tcp.set_nonblocking(true).expect("any socket can be");
                Ok(Self { socket, channel, paths: PathChooser::default(), answer })
            }
        }
    }

    fn ticket(&self, server: SocketAddr) -> Ticket {
        Ticket::new(&self.answer, server).expect("the token is valid")
    }
}
