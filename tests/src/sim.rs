//! A server and its clients, on a virtual clock.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::ops::{Index, IndexMut};
use std::time::Duration;

use sortie_core::{Game, Rng, TICK};
use sortie_netclient::{Client, Faults, Pipe, Ticket, View};
use sortie_protocol::{JoinAnswer, Phase, Refusal};
use sortie_server::{Config, Inspection, LockstepPool, RoomConfig, Server};

use crate::modelled_pool::{Sent, Socket};
use crate::{Guest, ModelledPool};

/// How often clients update. It does not divide a tick, so they meet the server in every phase.
const STEP: Duration = Duration::from_micros(3_700);
/// Every datagram of every scenario is held to this.
const MAX_DATAGRAM_BYTES: usize = 1232;

/// One client of a [`Sim`], which it indexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Peer(usize);

/// A whole match in one thread. Times are in seconds.
pub struct Sim {
    /// The server.
    pub server: Server,
    /// What the server has sent to addresses where no client is.
    pub strays: Vec<(SocketAddr, Vec<u8>)>,
    /// If this is set, it collects all that the server sends.
    pub wiretap: Option<Vec<(SocketAddr, Vec<u8>)>>,
    /// Real threads for the server's rooms, if they are not to tick on this one.
    pub lockstep_pool: Option<LockstepPool>,
    /// If this is set, the rooms' ticks take time, and each keeps its own schedule. Otherwise all tick at once.
    pub modelled_pool: Option<ModelledPool>,
    ends: Vec<End>,
    rng: Rng,
    now: Duration,
    next_tick: Duration,
}

/// A client and its link.
struct End {
    client: Client,
    up: Pipe,
    down: Pipe,
    drift: f64,
    loads_at_once: bool,
    ready_for: Option<u32>,
    /// Its address for joins, and how many sockets it has had before this one.
    home: IpAddr,
    sockets: u8,
    /// The answer to its resume request, and when that arrives.
    answer: Option<(Duration, Result<Ticket, Option<Refusal>>)>,
    hung_until: Duration,
    /// The longest datagram that reaches it.
    max_down_bytes: usize,
}

impl Peer {
    /// Where the server sees it. Nothing is ever sent there, as a simulation has no socket.
    pub fn address(self) -> SocketAddr {
        address(self.0, 0)
    }
}

impl Sim {
    /// An empty server. Its seed also picks the network's faults and the bots' habits.
    pub fn new(config: Config) -> Self {
        Self {
            rng: Rng::new(!config.seed),
            server: Server::new(config).expect("a test's config is valid"),
            strays: Vec::new(),
            wiretap: None,
            lockstep_pool: None,
            modelled_pool: None,
            ends: Vec::new(),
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
        let answer = self.server.coordinator.join(&guest.request, guest.address)?;
        Ok(self.connect(guest, &answer))
    }

    /// Begins to connect with a token, from an address of its own.
    pub fn connect(&mut self, guest: Guest, answer: &JoinAnswer) -> Peer {
        let client = Client::new(ticket(answer), guest.games, drifted(self.now, guest.drift));
        let client = if guest.resumes { client.with_resume() } else { client };
        self.ends.push(End {
            client: if guest.has_autopilot { client.with_autopilot(self.rng.seed()) } else { client },
            up: Pipe::new(guest.faults, self.rng.seed()),
            down: Pipe::new(guest.faults, self.rng.seed()),
            drift: guest.drift,
            loads_at_once: guest.loads_at_once && !guest.has_autopilot,
            ready_for: None,
            home: guest.address,
            sockets: 0,
            answer: None,
            hung_until: Duration::ZERO,
            max_down_bytes: MAX_DATAGRAM_BYTES,
        });
        Peer(self.ends.len() - 1)
    }

    /// Hangs up.
    pub fn leave(&mut self, peer: Peer) {
        let End { client, up, sockets, .. } = &mut self.ends[peer.0];
        client.leave(|datagram| up.push(self.now, &stamped(*sockets, datagram)));
    }

    /// Changes a client's link, both ways.
    pub fn set_faults(&mut self, peer: Peer, faults: Faults) {
        self.set_faults_each_way(peer, faults, faults);
    }

    /// Changes a client's link to the server, and that from it.
    pub fn set_faults_each_way(&mut self, peer: Peer, up: Faults, down: Faults) {
        self.ends[peer.0].up.set_faults(up);
        self.ends[peer.0].down.set_faults(down);
    }

    /// Datagrams to a client are lost from now on if they are longer than this.
    pub fn narrow_path(&mut self, peer: Peer, max_bytes: usize) {
        self.ends[peer.0].max_down_bytes = max_bytes;
    }

    /// A client's datagrams come from elsewhere from now on, and those to its old address are lost.
    pub fn change_address(&mut self, peer: Peer) {
        self.ends[peer.0].sockets += 1;
    }

    /// The server does nothing for a while, and gives up that time.
    pub fn stall_server(&mut self, seconds: f64) {
        self.next_tick += Duration::from_secs_f64(seconds);
    }

    /// A client does nothing for a while, and its datagrams wait for it.
    pub fn hang(&mut self, peer: Peer, seconds: f64) {
        self.ends[peer.0].hung_until = self.now + Duration::from_secs_f64(seconds);
    }

    /// Hands the server a datagram that no client sent.
    pub fn inject(&mut self, from: SocketAddr, datagram: &[u8]) {
        let mut sent = Vec::new();
        self.server
            .coordinator
            .receive(from, &mut datagram.to_vec(), |to, reply| sent.push((to, reply.to_vec())));
        let now = self.now;
        self.split().1.send(now, sent);
    }

    /// What a client would draw now.
    #[track_caller]
    pub fn view<G: Game>(&self, peer: Peer) -> View<G> {
        self.try_view(peer).expect("the client is in a round of that game")
    }

    /// What a client would draw now, if it is in a round of that game.
    pub fn try_view<G: Game>(&self, peer: Peer) -> Option<View<G>> {
        self[peer].view(drifted(self.now, self.ends[peer.0].drift))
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
        let (due, end) = (self.next_tick, self.now + TICK);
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
            let mut connected = sim.ends.iter().map(|end| &end.client).filter(|it| it.ended().is_none());
            connected.all(|client| matches!(client.room().phase, Phase::Playing { .. }))
        });
    }

    fn step(&mut self) {
        self.now += STEP;
        if let Some(mut pool) = self.modelled_pool.take() {
            let now = self.now;
            let (server, mut network) = self.split();
            pool.run_until(now, server, &mut network);
            self.modelled_pool = Some(pool);
        } else if self.next_tick <= self.now {
            self.tick_in_lockstep();
        }
        self.ends.iter_mut().for_each(|end| end.update(self.now, &mut self.server));
    }

    fn tick_in_lockstep(&mut self) {
        let at = self.next_tick;
        self.next_tick += TICK;
        let (server, mut network) = self.split();
        network.read(at, server);
        let mut sent = Vec::new();
        let send = |to, datagram: &[u8]| sent.push((to, datagram.to_vec()));
        match &self.lockstep_pool {
            Some(pool) => _ = self.server.tick_on(pool, send),
            None => self.server.tick(send),
        }
        self.split().1.send(at, sent);
    }

    fn split(&mut self) -> (&mut Server, Network<'_>) {
        (
            &mut self.server,
            Network { ends: &mut self.ends, strays: &mut self.strays, wiretap: &mut self.wiretap },
        )
    }
}

/// The parts of a [`Sim`] that lie beyond the server's socket.
struct Network<'a> {
    ends: &'a mut [End],
    strays: &'a mut Sent,
    wiretap: &'a mut Option<Sent>,
}

impl Socket for Network<'_> {
    fn read(&mut self, at: Duration, server: &mut Server) {
        let mut replies = Vec::new();
        for (index, end) in self.ends.iter_mut().enumerate() {
            while let Some(mut datagram) = end.up.pop(at) {
                let from = address(index, datagram.pop().expect("it was stamped"));
                server
                    .coordinator
                    .receive(from, &mut datagram, |to, reply| replies.push((to, reply.to_vec())));
            }
        }
        self.send(at, replies);
    }

    fn send(&mut self, at: Duration, sent: Sent) {
        if let Some(wiretap) = &mut self.wiretap {
            wiretap.extend(sent.iter().cloned());
        }
        for (to, datagram) in sent {
            match self.ends.get_mut(usize::from(to.port())) {
                Some(end) if address(to.port().into(), end.sockets) == to => {
                    if checked(&datagram).len() <= end.max_down_bytes {
                        end.down.push(at, &datagram);
                    }
                }
                Some(_) => {}
                None => self.strays.push((to, datagram)),
            }
        }
    }
}

impl End {
    /// TCP gets through any link that is not cut, in three round trips with TLS. On one that is, it
    /// tries again a second later.
    fn redial(&mut self, now: Duration, server: &mut Server) {
        if let Some(request) = self.client.take_resume_request() {
            let (up, down) = (self.up.faults(), self.down.faults());
            let answer =
                (up.loss < 1.0 && down.loss < 1.0).then(|| server.coordinator.join(&request, self.home));
            let answer = answer.ok_or(None).and_then(|answer| answer.map(|it| ticket(&it)).map_err(Some));
            let takes = if matches!(answer, Err(None)) { Duration::from_secs(1) } else { 3 * up.latency };
            self.answer = Some((now + takes, answer));
        }
        if let Some((_, answer)) = self.answer.take_if(|(due, _)| *due <= now) {
            self.sockets += u8::from(answer.is_ok());
            self.client.resume(answer);
        }
    }

    fn update(&mut self, now: Duration, server: &mut Server) {
        if now < self.hung_until {
            return;
        }
        self.redial(now, server);
        while let Some(mut datagram) = self.down.pop(now) {
            self.client.receive(&mut datagram);
        }
        self.client
            .update(drifted(now, self.drift), |datagram| self.up.push(now, &stamped(self.sockets, datagram)));
        let round = self.client.room().round.map(|round| round.serial);
        if self.loads_at_once && std::mem::replace(&mut self.ready_for, round) != round {
            self.client.ready();
        }
    }
}

fn address(end: usize, socket: u8) -> SocketAddr {
    (Ipv4Addr::new(127, 0, socket, 1), end as u16).into()
}

/// With the number of the socket that sent it, which may have been replaced by the time that it arrives.
fn stamped(socket: u8, datagram: &[u8]) -> Vec<u8> {
    [checked(datagram), &[socket]].concat()
}

fn ticket(answer: &JoinAnswer) -> Ticket {
    Ticket::new(answer, (Ipv4Addr::LOCALHOST, 7777).into()).expect("the token is sound")
}

/// The time by a clock that runs fast by that share.
fn drifted(now: Duration, drift: f64) -> Duration {
    now.mul_f64(1.0 + drift)
}

pub(crate) fn checked(datagram: &[u8]) -> &[u8] {
    assert!(datagram.len() <= MAX_DATAGRAM_BYTES, "a datagram has {} bytes", datagram.len());
    datagram
}

impl Index<Peer> for Sim {
    type Output = Client;

    fn index(&self, peer: Peer) -> &Client {
        &self.ends[peer.0].client
    }
}

impl IndexMut<Peer> for Sim {
    fn index_mut(&mut self, peer: Peer) -> &mut Client {
        &mut self.ends[peer.0].client
    }
}
