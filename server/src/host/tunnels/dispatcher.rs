//! Passes datagrams between the tunnels and the rest of the server, and ends a tunnel when its connection has ended.

use std::collections::{BTreeMap, HashMap};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Instant;

use axum::body::Bytes;
use sortie_core::{TICK_HZ, Tick};
use sortie_protocol::tunnel::{Credentials, Path};
use tokio::sync::mpsc::error::TryRecvError;
use tokio::sync::{mpsc, oneshot, watch};

use super::channel::{Channel, PacketKind, WebRtc};
use super::socket_task::{ChannelHandshake, SocketTask};
use super::tunnel::Tunnel;
use crate::host::{Shared, lock};
use crate::net::TOKEN_LIFETIME_S;
use crate::{Coordinator, TransportKind};

/// In one tick: one tunnel's WebSocket messages, and its channel's packets. An honest client sends about one.
const MAX_PER_TICK: usize = 64;
/// The same for a tunnel that has not connected, whose handshake needs four a second. An address may hold many
/// such tunnels, and together they must not fill a room's delivery and crowd out its players' inputs.
const MAX_PER_TICK_UNCONNECTED: usize = 2;
/// Packets that wait for a channel's handshake to begin, or to take them.
const MAX_HANDSHAKE_PACKETS: usize = 32;
/// The addresses that one channel may be reached from. A browser has one or two for each of its networks.
const MAX_SOURCES: usize = 16;
/// How long a tunnel waits for netcode to connect. It outlasts the token.
const CONNECT_WITHIN_TICKS: u32 = (TOKEN_LIFETIME_S + 2) * TICK_HZ;
/// How long a tunnel outlives its connection. A room reports the end before it has sent its last datagram.
const LINGER_TICKS: u32 = TICK_HZ / 2;

pub(in crate::host) struct Dispatcher {
    shared: Arc<Shared>,
    webrtc: Arc<WebRtc>,
    /// For the rooms to send by. Only the server tick writes it, as a tunnel comes or goes.
    tunnels: RwLock<BTreeMap<SocketAddr, Arc<Tunnel>>>,
    /// Only the server tick locks it.
    routes: Mutex<Routes>,
}

struct Routes {
    arrived: mpsc::Receiver<TunnelHandle>,
    /// By each tunnel's peer address, which is also what the other two maps give.
    handles: BTreeMap<SocketAddr, TunnelHandle>,
    by_ufrag: HashMap<String, SocketAddr>,
    /// The real addresses that have proved a channel's ICE password.
    by_source: HashMap<SocketAddr, SocketAddr>,
}

/// The server tick's end of one tunnel. Dropping it ends the tunnel.
pub(super) struct TunnelHandle {
    tunnel: Arc<Tunnel>,
    inbox: mpsc::Receiver<Bytes>,
    connected: watch::Sender<()>,
    has_connected: bool,
    /// It is put off for as long as the tunnel is connected.
    ends_at: Tick,
    /// The path that the coordinator was last told of.
    reported_path: Path,
    channel: Option<ChannelHandle>,
}

struct ChannelHandle {
    ours: Credentials,
    sources: Vec<SocketAddr>,
    packets_this_tick: usize,
    /// It closes when the handshake has ended, well or badly.
    handshake: mpsc::Sender<(SocketAddr, Vec<u8>)>,
    opened: oneshot::Receiver<Box<Channel>>,
}

/// Routes the UDP socket's WebRTC packets to their tunnels, during one server tick.
pub(in crate::host) struct PacketRouter<'a> {
    dispatcher: &'a Dispatcher,
    routes: MutexGuard<'a, Routes>,
    now: Instant,
}

impl Dispatcher {
    pub(super) fn new(
        shared: Arc<Shared>,
        webrtc: Arc<WebRtc>,
        arrived: mpsc::Receiver<TunnelHandle>,
    ) -> Self {
        let routes =
            Routes { arrived, handles: BTreeMap::new(), by_ufrag: HashMap::new(), by_source: HashMap::new() };
        Self { shared, webrtc, tunnels: RwLock::default(), routes: Mutex::new(routes) }
    }

    /// Sends a datagram into the tunnel with that peer address. It never waits: with no space, it is dropped.
    pub(in crate::host) fn send(&self, to: SocketAddr, datagram: &[u8]) {
        let tunnel = self.tunnels.read().unwrap_or_else(PoisonError::into_inner).get(&to).cloned();
        let Some(tunnel) = tunnel else { return };
        match tunnel.send(datagram) {
            Some(path) => self.shared.metrics.transport(path.into()).sent.count(datagram),
            None => self.shared.metrics.tunnels.dropped_datagrams.inc(),
        }
    }

    /// Begins a server tick: takes up new tunnels, ends old ones, and hands over what the WebSockets have brought.
    /// The result takes the channels' packets from the UDP socket.
    pub(in crate::host) fn begin_tick(&self, coordinator: &mut Coordinator) -> PacketRouter<'_> {
        let mut router = PacketRouter { dispatcher: self, routes: lock(&self.routes), now: Instant::now() };
        for _ in 0..router.routes.arrived.len() {
            if let Ok(handle) = router.routes.arrived.try_recv() {
                router.add(handle, coordinator.now());
            }
        }
        let now = router.now;
        let has_ended = |_: &SocketAddr, handle: &mut TunnelHandle| !self.poll(handle, now, coordinator);
        let ended: Vec<_> = router.routes.handles.extract_if(.., has_ended).collect();
        for (_, handle) in ended {
            router.forget(&handle);
        }
        router
    }

    /// Returns false once the tunnel has ended.
    fn poll(&self, handle: &mut TunnelHandle, now: Instant, coordinator: &mut Coordinator) -> bool {
        let tunnel = &*handle.tunnel;
        if coordinator.is_connected(tunnel.peer) {
            handle.ends_at = coordinator.now() + LINGER_TICKS;
            if !std::mem::replace(&mut handle.has_connected, true) {
                handle.connected.send_replace(());
            }
        }
        if let Some(channel) = &mut handle.channel {
            channel.packets_this_tick = 0;
            if let Ok(opened) = channel.opened.try_recv() {
                tunnel.set_channel(opened);
            }
            tunnel.poll_channel(now);
        }
        let path = tunnel.last_heard_on();
        if std::mem::replace(&mut handle.reported_path, path) != path {
            coordinator.set_transport(tunnel.peer, path.into());
        }
        let limit = if handle.has_connected { MAX_PER_TICK } else { MAX_PER_TICK_UNCONNECTED };
        for _ in 0..limit {
            match handle.inbox.try_recv() {
                Ok(datagram) => self.deliver(tunnel, now, Path::Socket, datagram.into(), coordinator),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return false,
            }
        }
        coordinator.now() < handle.ends_at
    }

    fn deliver(
        &self,
        tunnel: &Tunnel,
        now: Instant,
        path: Path,
        mut datagram: Vec<u8>,
        to: &mut Coordinator,
    ) {
        tunnel.heard(now, path);
        self.shared.metrics.transport(path.into()).received.count(&datagram);
        // The coordinator itself replies only to server browsers' queries, which have no place in a tunnel.
        to.receive(tunnel.peer, &mut datagram, |_, _| {});
    }
}

impl PacketRouter<'_> {
    /// Takes a datagram from the UDP socket if it is a channel's, and hands over what it carries. Returns false if
    /// it is not.
    pub(in crate::host) fn take(
        &mut self,
        from: SocketAddr,
        packet: &[u8],
        coordinator: &mut Coordinator,
    ) -> bool {
        let peer = match PacketKind::of(packet) {
            Some(PacketKind::Stun) => self.route_stun(from, packet),
            Some(PacketKind::Dtls) => self.routes.by_source.get(&from).copied(),
            None => None,
        };
        let handle = peer.and_then(|peer| self.routes.handles.get_mut(&peer));
        let Some(TunnelHandle { tunnel, channel: Some(channel), .. }) = handle else { return false };
        channel.packets_this_tick += 1;
        if channel.packets_this_tick > MAX_PER_TICK {
            return true;
        }
        if !channel.handshake.is_closed() {
            _ = channel.handshake.try_send((from, packet.into()));
            return true;
        }
        for datagram in tunnel.receive_packet(self.now, from, packet) {
            self.dispatcher.deliver(tunnel, self.now, Path::Channel, datagram, coordinator);
        }
        true
    }

    /// Finds the tunnel whose password a STUN request proves, and routes that source's DTLS to it from now on. A
    /// source stays with its first tunnel, so no player can divert another's packets by forging their address.
    fn route_stun(&mut self, from: SocketAddr, request: &[u8]) -> Option<SocketAddr> {
        let Routes { handles, by_ufrag, by_source, .. } = &mut *self.routes;
        let peer = self.dispatcher.webrtc.authenticate(request, |ufrag| {
            let peer = *by_ufrag.get(ufrag)?;
            Some((peer, handles.get(&peer)?.channel.as_ref()?.ours.password.as_str()))
        })?;
        let sources = &mut handles.get_mut(&peer)?.channel.as_mut()?.sources;
        if !by_source.contains_key(&from) && sources.len() < MAX_SOURCES {
            sources.push(from);
            by_source.insert(from, peer);
        }
        sources.contains(&from).then_some(peer)
    }

    fn add(&mut self, mut handle: TunnelHandle, now: Tick) {
        let peer = handle.tunnel.peer;
        handle.ends_at = now + CONNECT_WITHIN_TICKS;
        if let Some(channel) = &handle.channel {
            self.routes.by_ufrag.insert(channel.ours.ufrag.clone(), peer);
        }
        let tunnels = &self.dispatcher.tunnels;
        tunnels.write().unwrap_or_else(PoisonError::into_inner).insert(peer, handle.tunnel.clone());
        self.routes.handles.insert(peer, handle);
    }

    fn forget(&mut self, handle: &TunnelHandle) {
        self.dispatcher.tunnels.write().unwrap_or_else(PoisonError::into_inner).remove(&handle.tunnel.peer);
        if let Some(channel) = &handle.channel {
            self.routes.by_ufrag.remove(&channel.ours.ufrag);
            for source in &channel.sources {
                self.routes.by_source.remove(source);
            }
        }
    }
}

impl TunnelHandle {
    /// Makes both ends of a tunnel. `credentials` are ours and the browser's, if it is to have a channel.
    pub(super) fn new(
        peer: SocketAddr,
        webrtc: &Arc<WebRtc>,
        credentials: Option<(Credentials, Credentials)>,
    ) -> (Self, SocketTask) {
        let (tunnel, outbox) = Tunnel::new(peer, webrtc.clone());
        let (to_inbox, inbox) = mpsc::channel(MAX_PER_TICK);
        let (connected, on_connected) = watch::channel(());
        let channel_ends = credentials.map(|(ours, theirs)| {
            let (handshake, packets) = mpsc::channel(MAX_HANDSHAKE_PACKETS);
            let (on_opened, opened) = oneshot::channel();
            (
                ChannelHandle {
                    ours: ours.clone(),
                    sources: Vec::new(),
                    packets_this_tick: 0,
                    handshake,
                    opened,
                },
                ChannelHandshake { webrtc: webrtc.clone(), peer, ours, theirs, packets, opened: on_opened },
            )
        });
        let (channel, handshake) = channel_ends.unzip();
        let handle = Self {
            tunnel: Arc::new(tunnel),
            inbox,
            connected,
            has_connected: false,
            ends_at: Tick(0),
            reported_path: Path::Socket,
            channel,
        };
        (handle, SocketTask { inbox: to_inbox, outbox, connected: on_connected, handshake })
    }
}

impl From<Path> for TransportKind {
    fn from(path: Path) -> Self {
        match path {
            Path::Socket => Self::WebSocket,
            Path::Channel => Self::WebRtc,
        }
    }
}
