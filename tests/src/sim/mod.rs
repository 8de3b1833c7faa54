//! A server and its clients, on a virtual clock.

mod endpoint;
mod modelled_pool;
mod network;
mod stream;
mod tunnel;

use std::net::SocketAddr;
use std::ops::{Index, IndexMut};
use std::time::Duration;

use endpoint::Endpoint;
pub use modelled_pool::ModelledPool;
pub use network::SimNetwork;
pub(crate) use network::checked;
use sortie_core::{Game, Rng, TICK};
use sortie_netclient::{Client, Faults, View};
use sortie_protocol::tunnel::Path;
use sortie_protocol::{JoinAnswer, Phase, Refusal};
use sortie_server::{Config, Inspection, LockstepPool, RoomConfig, Server};
use tunnel::Tunnel;
pub use tunnel::UdpPath;

use crate::Guest;

/// How often clients update. It does not divide a tick, so they meet the server in every phase.
const STEP: Duration = Duration::from_micros(3_700);

/// One client of a [`Sim`]. `sim[peer]` is its [`Client`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Peer(usize);

/// A whole match in one thread. Times are in seconds.
pub struct Sim {
    /// The server.
    pub server: Server,
    /// The clients and their links.
    pub network: SimNetwork,
    /// Real threads for the server's rooms, if they are not to tick on this one.
    pub lockstep_pool: Option<LockstepPool>,
    /// If this is set, the rooms' ticks take time, and each keeps its own schedule. Otherwise all tick at once.
    pub modelled_pool: Option<ModelledPool>,
    rng: Rng,
    now: Duration,
    next_tick: Duration,
}

impl Peer {
    /// Where the server sees it. Nothing is ever sent there, as a simulation has no socket.
    pub fn address(self) -> SocketAddr {
        network::address(self.0, 0)
    }
}

impl Sim {
    /// An empty server. Its seed also picks the network's faults and the bots' habits.
    pub fn new(config: Config) -> Self {
        Self {
            rng: Rng::new(!config.seed),
            server: Server::new(config).expect("a test's config is valid"),
            network: SimNetwork::default(),
            lockstep_pool: None,
            modelled_pool: None,
            now: Duration::ZERO,
            next_tick: TICK,
        }
    }

    /// An empty server with one room.
    pub fn of(room: RoomConfig, seed: u64) -> Self {
        Self::new(Config::new(vec![room], seed))
    }

    /// The virtual time.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// Joins, and runs until the guest has had a snapshot.
    #[track_caller]
    pub fn join(&mut self, guest: Guest) -> Peer {
        let peer = self.dial(guest).expect("the guest is given a seat");
        self.until(5.0, |sim| sim[peer].stats().snapshots > 0 || sim[peer].ended().is_some());
        assert_eq!(self[peer].ended(), None);
        peer
    }

    /// Asks for a seat and begins to connect. No time passes.
    pub fn dial(&mut self, guest: Guest) -> Result<Peer, Refusal> {
        let Some(udp) = guest.browser else {
            let answer = self.server.coordinator.join(&guest.request, guest.address)?;
            return Ok(self.connect(guest, &answer));
        };
        let (answer, address) = self.server.coordinator.join_by_tunnel(&guest.request, guest.address)?;
        let tunnel = Tunnel::new(address, [guest.faults; 2], udp, self.now, self.rng.seed());
        let peer = self.connect(guest, &answer);
        self.network.endpoints[peer.0].tunnel = Some(tunnel);
        Ok(peer)
    }

    /// Begins to connect with a token, from an address of its own.
    pub fn connect(&mut self, guest: Guest, answer: &JoinAnswer) -> Peer {
        self.network.endpoints.push(Endpoint::new(guest, answer, self.now, &mut self.rng));
        Peer(self.network.endpoints.len() - 1)
    }

    /// Has a client disconnect.
    pub fn leave(&mut self, peer: Peer) {
        self.network.endpoints[peer.0].leave(self.now);
    }

    /// Changes a client's link, both ways.
    pub fn set_faults(&mut self, peer: Peer, faults: Faults) {
        self.set_faults_each_way(peer, faults, faults);
    }

    /// Changes a client's link to the server, and that from it.
    pub fn set_faults_each_way(&mut self, peer: Peer, up: Faults, down: Faults) {
        self.network.endpoints[peer.0].uplink.set_faults(up);
        self.network.endpoints[peer.0].downlink.set_faults(down);
    }

    /// Datagrams to a client are lost from now on if they are longer than this.
    pub fn narrow_path(&mut self, peer: Peer, max_bytes: usize) {
        self.network.endpoints[peer.0].max_down_bytes = max_bytes;
    }

    /// A client's datagrams come from elsewhere from now on, and those to its old address are lost.
    pub fn change_address(&mut self, peer: Peer) {
        self.network.endpoints[peer.0].change_address();
    }

    /// Changes what a browser's UDP carries. Its WebSocket is not affected.
    #[track_caller]
    pub fn set_udp_path(&mut self, peer: Peer, udp: UdpPath) {
        self.network.endpoints[peer.0].tunnel.as_mut().expect("it is a browser").udp = udp;
    }

    /// The path that a client is using, if it is a browser.
    pub fn path(&self, peer: Peer) -> Option<Path> {
        let endpoint = &self.network.endpoints[peer.0];
        Some(endpoint.tunnel.as_ref()?.client_paths.path(endpoint.clock(self.now)))
    }

    /// The server does nothing for a while, and gives up that time.
    pub fn stall_server(&mut self, seconds: f64) {
        self.next_tick += Duration::from_secs_f64(seconds);
    }

    /// A client does nothing for a while, and its datagrams wait for it.
    pub fn hang(&mut self, peer: Peer, seconds: f64) {
        self.network.endpoints[peer.0].hung_until = self.now + Duration::from_secs_f64(seconds);
    }

    /// Hands the server a datagram that no client sent.
    pub fn inject(&mut self, from: SocketAddr, datagram: &[u8]) {
        let mut sent = Vec::new();
        self.server
            .coordinator
            .receive(from, &mut datagram.to_vec(), |to, reply| sent.push((to, reply.to_vec())));
        self.network.send_from_server(self.now, sent);
    }

    /// What a client would draw now.
    #[track_caller]
    pub fn view<G: Game>(&self, peer: Peer) -> View<G> {
        self.try_view(peer).expect("the client is in a round of that game")
    }

    /// What a client would draw now, if it is in a round of that game.
    pub fn try_view<G: Game>(&self, peer: Peer) -> Option<View<G>> {
        self[peer].view(self.network.endpoints[peer.0].clock(self.now))
    }

    /// A look inside the server's first room.
    pub fn inspect(&self) -> Inspection<'_> {
        self.server.inspect().next().expect("a server has a room")
    }

    /// The first room's game, as the server has it.
    #[track_caller]
    pub fn game<G: Game>(&self) -> &G {
        self.inspect().game.and_then(|game| game.downcast_ref()).expect("the room is in a round of that game")
    }

    /// Lets time pass.
    pub fn run(&mut self, seconds: f64) {
        self.play(seconds, |_| {});
    }

    /// Runs until the server has ticked once or, if it is stalled, for as long as that would take.
    pub fn run_a_tick(&mut self) {
        let due = self.next_tick;
        let end = self.now + TICK;
        while self.next_tick == due && self.now < end {
            self.step();
        }
    }

    /// Lets time pass, and acts before each update of the clients.
    pub fn play(&mut self, seconds: f64, mut act: impl FnMut(&mut Self)) {
        let end = self.now + Duration::from_secs_f64(seconds);
        while self.now < end {
            act(self);
            self.step();
        }
    }

    /// Runs until something holds, and returns how long that took. It must within the limit.
    #[track_caller]
    pub fn until(&mut self, limit_s: f64, mut holds: impl FnMut(&mut Self) -> bool) -> f64 {
        let start = self.now;
        while !holds(self) {
            assert!((self.now - start).as_secs_f64() < limit_s, "it did not happen within {limit_s} s");
            self.step();
        }
        (self.now - start).as_secs_f64()
    }

    /// Runs until every client that is connected knows that play has begun.
    #[track_caller]
    pub fn until_playing(&mut self) {
        self.until(15.0, |sim| {
            let clients = sim.network.endpoints.iter().map(|endpoint| &endpoint.client);
            let mut connected = clients.filter(|client| client.ended().is_none());
            connected.all(|client| matches!(client.room().phase, Phase::Playing { .. }))
        });
    }

    fn step(&mut self) {
        self.now += STEP;
        if let Some(pool) = &mut self.modelled_pool {
            pool.run_until(self.now, &mut self.server, &mut self.network);
        } else if self.next_tick <= self.now {
            self.tick_in_lockstep();
        }
        for endpoint in &mut self.network.endpoints {
            endpoint.update(self.now, &mut self.server.coordinator);
        }
    }

    fn tick_in_lockstep(&mut self) {
        self.network.deliver_to_server(self.next_tick, &mut self.server.coordinator);
        let mut sent = Vec::new();
        let send = |to, datagram: &[u8]| sent.push((to, datagram.to_vec()));
        match &self.lockstep_pool {
            Some(pool) => _ = self.server.tick_on(pool, send),
            None => self.server.tick(send),
        }
        self.network.send_from_server(self.next_tick, sent);
        self.next_tick += TICK;
    }
}

impl Index<Peer> for Sim {
    type Output = Client;

    fn index(&self, peer: Peer) -> &Client {
        &self.network.endpoints[peer.0].client
    }
}

impl IndexMut<Peer> for Sim {
    fn index_mut(&mut self, peer: Peer) -> &mut Client {
        &mut self.network.endpoints[peer.0].client
    }
}
