//! The server's core: joins, datagrams and ticks, each passed to the room that it is for.

mod joining;
mod orders;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

pub use orders::{OrderError, PlayerStatus};
use sortie_core::{Rng, TICK, TICK_HZ, Tick, clean_text, is_same_name};
use sortie_protocol::a2s::Request;
use sortie_protocol::{MAX_NAME_CHARS, MAX_NOTICE_CHARS, MAX_TITLE_CHARS, ServerInfo, VERSION};

use crate::door::Door;
use crate::queries::Responder;
use crate::resume_key::ResumeKey;
use crate::room::Room;
use crate::switchboard::Switchboard;
use crate::timing::Untimed;
use crate::wing::Wing;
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
    /// Every resume key of this run is its sibling.
    first_key: ResumeKey,
    is_shedding: bool,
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
}

impl Server {
    /// A server with nobody on it.
    pub fn new(config: Config) -> Result<Self, ConfigError> {
        if config.rooms.iter().all(|room| room.max_players == 0) {
            return Err(ConfigError::Setting("a server needs a room with a seat in it".into()));
        }
        let mut rng = Rng::new(config.seed);
        let greeting = clean_text(&config.greeting, MAX_NOTICE_CHARS);
        let wing = |room| Wing::new(Room::new(room, rng.seed(), config.snapshot_interval, greeting.clone()));
        Ok(Self {
            name: clean_text(&config.name, MAX_TITLE_CHARS),
            limits: config.limits,
            door: Door::new(config.password, &config.limits),
            switchboard: Switchboard::default(),
            queries: Responder::new(),
            wings: config.rooms.into_iter().map(wing).collect(),
            now: Tick(0),
            joins: 0,
            first_key: ResumeKey::random(),
            is_shedding: false,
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
            self.door.forget(TICK * self.now.0);
        }
        let mut busy: Vec<_> =
            self.wings.iter_mut().enumerate().filter(|(_, wing)| !wing.is_idle()).collect();
        workers.for_each(&mut busy, |(_, wing)| wing.tick(self.now, self.is_shedding, || workers.clock()));
        let ticked = workers.clock();
        let mut times = share_out(ticked - began, busy.iter().map(|(_, wing)| wing.times));
        for (index, wing) in busy {
            for (address, has_connected) in wing.changes.drain(..) {
                let change = if has_connected { Switchboard::connect } else { Switchboard::disconnect };
                change(&mut self.switchboard, address, index);
            }
            wing.gateway.lines.leaving.drain(|to, datagram| send(to, datagram));
        }
        times[TickPhase::Send as usize] += workers.clock() - ticked;
        times
    }

    /// While it sheds work, as an overloaded server does, clients get half their snapshots.
    pub fn set_shedding(&mut self, is_shedding: bool) {
        self.is_shedding = is_shedding;
    }

    /// Tells every client why the server is stopping, and disconnects them.
    pub(crate) fn close(&mut self, reason: &str, mut send: impl FnMut(SocketAddr, &[u8])) {
        for wing in &mut self.wings {
            wing.gateway.close(reason);
            wing.gateway.lines.leaving.drain(|to, datagram| send(to, datagram));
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
            self.mishaps.lost += std::mem::take(&mut wing.gateway.lines.lost);
            self.mishaps.panics += std::mem::take(&mut wing.room.panics);
        }
        std::mem::take(&mut self.mishaps)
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
