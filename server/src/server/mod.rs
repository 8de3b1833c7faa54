//! The server's core: joins, datagrams and ticks, each passed to the room that it is for.

mod evictions;
mod joining;
mod orders;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use joining::PendingJoin;
pub use orders::{OrderError, PlayerStatus};
use sortie_core::{Rng, TICK, TICK_HZ, Tick, clean_text, is_same_name};
use sortie_protocol::a2s::Request;
use sortie_protocol::{MAX_NAME_CHARS, MAX_NOTICE_CHARS, MAX_TITLE_CHARS, RefusalCode, ServerInfo, VERSION};

use crate::door::Door;
use crate::gateway::ClientId;
use crate::queries::Responder;
use crate::resume_key::ResumeKey;
use crate::room::{Room, RoomSettings};
use crate::switchboard::Switchboard;
use crate::timing::Untimed;
use crate::wing::{ConnectionChange, Wing};
use crate::{Config, ConfigError, Limits, PhaseTimes, TickPhase, Workers};

/// Every room and every connection.
pub struct Server {
    name: String,
    limits: Limits,
    door: Door,
    switchboard: Switchboard,
    queries: Responder,
    wings: Vec<Wing>,
    now: Tick,
    joins: u64,
    pending: BTreeMap<ClientId, PendingJoin>,
    /// The clients that connected in the last tick, each with its room. The next tick begins by seating them.
    unseated: Vec<(usize, ClientId)>,
    /// Every resume key of this run is its sibling.
    first_key: ResumeKey,
    host_plays: bool,
    mishaps: Mishaps,
}

/// What has gone wrong since the shell last asked.
#[derive(Default)]
pub(crate) struct Mishaps {
    /// Datagrams that were for no room.
    pub(crate) strays: u64,
    /// Clients' datagrams that did not come, or came after a later one.
    pub(crate) lost: u64,
    pub(crate) panics: u64,
    /// Of clients that connected and found their seat taken.
    pub(crate) refusals: Vec<RefusalCode>,
}

impl Server {
    /// A server with nobody on it.
    pub fn new(config: Config) -> Result<Self, ConfigError> {
        if config.rooms.iter().all(|room| room.max_players == 0) {
            return Err(ConfigError::Setting("a server needs a room with a seat in it".into()));
        }
        let mut rng = Rng::new(config.seed);
        let settings = RoomSettings {
            snapshot_interval: config.snapshot_interval.max(1),
            greeting: clean_text(&config.greeting, MAX_NOTICE_CHARS),
            idle_after_ticks: config.idle_after_s.map(|seconds| seconds.get().saturating_mul(TICK_HZ)),
            limits: config.limits,
        };
        let wing = |room| Wing::new(Room::new(room, rng.seed(), settings.clone()));
        Ok(Self {
            name: clean_text(&config.name, MAX_TITLE_CHARS),
            limits: config.limits,
            door: Door::new(config.password, config.limits),
            switchboard: Switchboard::default(),
            queries: Responder::new(),
            wings: config.rooms.into_iter().map(wing).collect(),
            now: Tick(0),
            joins: 0,
            first_key: ResumeKey::random(),
            pending: BTreeMap::new(),
            unseated: Vec::new(),
            host_plays: config.host_plays,
            mishaps: Mishaps::default(),
        })
    }

    /// What the server offers.
    pub fn info(&self) -> ServerInfo {
        ServerInfo {
            name: self.name.clone(),
            version: VERSION,
            password: self.door.has_password(),
            rooms: self.rooms().map(Room::info).collect(),
        }
    }

    /// The file with that hash, if a room's playlist names it.
    pub fn file(&self, sha256: [u8; 32]) -> Option<Arc<[u8]>> {
        self.rooms().find_map(|room| room.playlist().file(sha256))
    }

    /// Takes in a datagram, which may be anything. A server browser's query is answered at once.
    pub fn receive(
        &mut self,
        from: SocketAddr,
        datagram: &mut [u8],
        mut send: impl FnMut(SocketAddr, &[u8]),
    ) {
        if let Ok(request) = Request::decode(datagram) {
            if self.queries.admit(from, request, self.now, &mut send) {
                self.queries.answer(request.topic, self.info(), self.players(), |it| send(from, it));
            }
            return;
        }
        match self.switchboard.route(from, datagram) {
            Some(room) => self.wings[room].gateway.arrived.push(from, datagram),
            None => self.mishaps.strays += 1,
        }
    }

    /// Advances by one tick, on this thread.
    pub fn tick(&mut self, send: impl FnMut(SocketAddr, &[u8])) {
        self.tick_on(&Untimed, send);
    }

    /// Advances by one tick, with the rooms spread over `workers`. The result is the same on any number.
    pub fn tick_on(&mut self, workers: &impl Workers, mut send: impl FnMut(SocketAddr, &[u8])) -> PhaseTimes {
        let began = workers.clock();
        self.now = self.now + 1;
        if self.now.0.is_multiple_of(TICK_HZ) {
            self.switchboard.expire(self.now);
            self.door.forget(self.clock());
        }
        for (room, client) in std::mem::take(&mut self.unseated) {
            self.seat(room, client);
        }
        self.expire_tokens();
        let mut busy: Vec<_> =
            self.wings.iter_mut().enumerate().filter(|(_, wing)| !wing.is_idle()).collect();
        workers.for_each(&mut busy, |(_, wing)| wing.tick(|| workers.clock()));
        let ticked = workers.clock();
        let mut times = share_out(ticked - began, busy.iter().map(|(_, wing)| wing.times));
        for (room, wing) in busy {
            for change in wing.changes.drain(..) {
                match change {
                    ConnectionChange::Opened(client, address) => {
                        self.switchboard.connect(address, room);
                        self.unseated.push((room, client));
                    }
                    ConnectionChange::Closed(address) => self.switchboard.disconnect(address, room),
                }
            }
            wing.gateway.peers.leaving.drain(|to, datagram| send(to, datagram));
        }
        times[TickPhase::Send as usize] += workers.clock() - ticked;
        times
    }

    /// While it sheds work, as an overloaded server does, clients get half their snapshots.
    pub fn set_shedding(&mut self, is_shedding: bool) {
        for wing in &mut self.wings {
            wing.room.set_shedding(is_shedding);
        }
    }

    /// Tells every client why the server is stopping, and disconnects them.
    pub(crate) fn close(&mut self, reason: &str, mut send: impl FnMut(SocketAddr, &[u8])) {
        for wing in &mut self.wings {
            wing.gateway.close(reason);
            wing.gateway.peers.leaving.drain(|to, datagram| send(to, datagram));
        }
    }

    /// The longest that any entity had gone unsent to a client, at each client's last snapshot.
    pub fn stalest_ticks(&self) -> u32 {
        self.rooms().map(Room::stalest_ticks).max().unwrap_or(0)
    }

    /// A look inside each room.
    pub fn inspect(&self) -> impl Iterator<Item = crate::Inspection<'_>> {
        self.rooms().map(Room::inspect)
    }

    pub(crate) fn limits(&self) -> Limits {
        self.limits
    }

    pub(crate) fn take_mishaps(&mut self) -> Mishaps {
        for wing in &mut self.wings {
            self.mishaps.lost += std::mem::take(&mut wing.gateway.peers.lost);
            self.mishaps.panics += std::mem::take(&mut wing.room.panics);
        }
        std::mem::take(&mut self.mishaps)
    }

    /// The time since the first tick, by the count of ticks.
    fn clock(&self) -> Duration {
        TICK * self.now.0
    }

    fn rooms(&self) -> impl Iterator<Item = &Room> {
        self.wings.iter().map(|wing| &wing.room)
    }

    /// No name means the first.
    fn find_room(&self, name: Option<&str>) -> Result<usize, OrderError> {
        let name = clean_text(name.unwrap_or_default(), MAX_NAME_CHARS);
        self.rooms().position(|room| name.is_empty() || is_same_name(room.name(), &name)).ok_or_else(|| {
            let known = self.rooms().map(Room::name).collect::<Vec<_>>().join(", ");
            OrderError::Missing(format!("There is no room called {name:?}; the rooms are: {known}."))
        })
    }
}

fn share_out(passed: Duration, rooms: impl Iterator<Item = PhaseTimes>) -> PhaseTimes {
    let costs = rooms.fold(PhaseTimes::default(), |sum, room| std::array::from_fn(|at| sum[at] + room[at]));
    let total: Duration = costs.iter().sum();
    costs.map(|cost| if total.is_zero() { cost } else { passed.mul_f64(cost.div_duration_f64(total)) })
}
